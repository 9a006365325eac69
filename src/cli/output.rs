//! Where a command's data goes: standard output, or a file that is replaced only by a whole one.

use std::fs::{self, File};
use std::io::{self, BufReader, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use atomic_write_file::AtomicWriteFile;
use clap::ValueEnum;

use super::common::{Common, STANDARD};

const BUFFER_BYTES: usize = 1 << 16;
/// These may lead to a file that the shell is appending to, which must not be replaced.
const OPEN_STREAMS: [&str; 4] = ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc/self/fd"];

pub struct Output {
    target: Target,
    name: String,
}

enum Target {
    Standard(io::Stdout),
    /// A device or a pipe, which cannot be replaced.
    Direct(File),
    Replacement(AtomicWriteFile),
}

/// The file that `-o` names.
pub fn path(common: &Common) -> Option<&Path> {
    common.output.as_deref().filter(|path| *path != Path::new(STANDARD))
}

/// `--format`, or else the format that the extension of `-o` stands for, or else the default.
pub fn format<F: ValueEnum + Default>(asked: Option<F>, common: &Common) -> Result<F> {
    let extension =
        path(common).and_then(Path::extension).map(|end| end.to_string_lossy().to_lowercase());
    match (asked, extension) {
        (Some(format), _) => Ok(format),
        (None, None) => Ok(F::default()),
        (None, Some(end)) => match F::from_str(&end, true) {
            Ok(format) => Ok(format),
            Err(_)
                if ["json", "jsonl", "xml", "csv", "html", "md", "svg", "tml", "tgl"]
                    .contains(&end.as_str()) =>
            {
                let formats: Vec<_> =
                    F::value_variants().iter().filter_map(F::to_possible_value).collect();
                let names: Vec<&str> = formats.iter().map(|format| format.get_name()).collect();
                bail!(
                    "this command does not write `.{end}` files; choose a --format from {}",
                    names.join(", ")
                )
            }
            Err(_) => Ok(F::default()),
        },
    }
}

impl Output {
    /// Opens the output. Do so before any long work, so that a bad path is refused at once.
    pub fn open(common: &Common, inputs: &[PathBuf]) -> Result<Self> {
        let Some(path) = path(common) else {
            return Ok(Self {
                target: Target::Standard(io::stdout()),
                name: "standard output".to_owned(),
            });
        };
        let name = format!("`{}`", path.display());
        let cannot_write = || format!("cannot write {name}");
        let is_stream = OPEN_STREAMS.iter().any(|stream| path.starts_with(stream));
        if is_stream || fs::metadata(path).is_ok_and(|found| !found.is_file()) {
            let file = File::options().append(true).open(path).with_context(cannot_write)?;
            return Ok(Self { target: Target::Direct(file), name });
        }
        // Following a link keeps it a link.
        let existing = fs::canonicalize(path).ok();
        if let Some(existing) = &existing {
            if inputs.iter().flat_map(fs::canonicalize).any(|input| input == *existing) {
                bail!("{name} is an input of this command; write to another file");
            }
            if !common.force
                && File::open(path)
                    .map(BufReader::new)
                    .and_then(mbt::record::holds_verdicts)
                    .with_context(cannot_write)?
            {
                bail!(
                    "{name} holds test results; write to another file, or replace them with --force"
                );
            }
        }
        let file = AtomicWriteFile::open(existing.as_deref().unwrap_or(path))
            .with_context(cannot_write)?;
        Ok(Self { target: Target::Replacement(file), name })
    }

    /// Lets `write` fill the output. Only if it succeeds does a file appear. If the reader of a
    /// pipe has had enough, that is no error, and there is no result.
    pub fn write<T>(
        mut self,
        write: impl FnOnce(&mut BufWriter<&mut (dyn Write + Send)>) -> Result<T>,
    ) -> Result<Option<T>> {
        let target: &mut (dyn Write + Send) = match &mut self.target {
            Target::Standard(out) => out,
            Target::Direct(file) => file,
            Target::Replacement(file) => file,
        };
        let mut buffered = BufWriter::with_capacity(BUFFER_BYTES, target);
        let written =
            write(&mut buffered).and_then(|result| Ok(buffered.flush().map(|()| result)?));
        drop(buffered);
        let committed = written.and_then(|result| match self.target {
            Target::Replacement(file) => Ok(file.commit().map(|()| result)?),
            _ => Ok(result),
        });
        committed.map(Some).or_else(|error| match error.root_cause().downcast_ref::<io::Error>() {
            Some(cause) if cause.kind() == io::ErrorKind::BrokenPipe => Ok(None),
            Some(_) => Err(error.context(format!("cannot write {}", self.name))),
            None => Err(error),
        })
    }
}
