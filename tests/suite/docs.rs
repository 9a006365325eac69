//! The examples in the manual are run, and their output compared. `TRYCMD=overwrite` updates it.

use std::path::{Path, PathBuf};

use mbt::load;

use crate::support::{Folder, ROOT};

fn pages() -> Vec<PathBuf> {
    let docs =
        std::fs::read_dir(Path::new(ROOT).join("docs")).unwrap().map(|entry| entry.unwrap().path());
    docs.filter(|path| path.extension().is_some_and(|end| end == "md"))
        .chain([Path::new(ROOT).join("README.md")])
        .collect()
}

#[test]
fn every_command_prints_what_the_manual_shows() {
    let cases = trycmd::TestCases::new();
    cases
        .register_bin("mbt", Path::new(env!("CARGO_BIN_EXE_mbt")))
        .case("README.md")
        .case("docs/*.md");
}

#[test]
fn every_model_and_script_in_the_manual_is_valid() {
    let mut checked = 0;
    for page in pages() {
        let text = std::fs::read_to_string(&page).unwrap();
        for example in text
            .split("```")
            .filter_map(|block| block.strip_prefix("xml\n").or(block.strip_prefix("tml\n")))
        {
            let loaded = load::bytes(
                &Path::new(ROOT).join("example"),
                example.into(),
                &load::Options::default(),
            );
            assert!(
                loaded.as_ref().is_ok_and(|loaded| loaded.warnings.warnings() == 0),
                "{page:?}: {loaded:?}"
            );
            checked += 1;
        }
    }
    assert!(checked > 3);
}

#[test]
fn the_readme_shows_the_model_that_it_runs() {
    let read = |name| std::fs::read_to_string(Path::new(ROOT).join(name)).unwrap();
    assert!(read("README.md").contains(&read("models/door.xml")));
}

#[test]
fn every_example_file_is_clean_and_yields_tests() {
    let folder = Folder::with_examples();
    for kind in ["models", "tgl"] {
        for entry in std::fs::read_dir(folder.path().join(kind)).unwrap().flatten() {
            let name = format!("{kind}/{}", entry.file_name().display());
            assert_eq!(folder.json(&format!("check {name}"))["warnings"], 0, "{name}");
            assert!(!folder.tests(&format!("{name} --seed 1")).is_empty(), "{name}");
        }
    }
}
