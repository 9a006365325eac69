//! The XSDs offer editors just what the readers take. `.ci/run` validates the examples by them.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use mbt::load;
use quick_xml::events::Event;

use crate::support::ROOT;

/// The attributes of each element in a schema.
fn attributes(schema: &str) -> BTreeMap<String, BTreeSet<String>> {
    let text = std::fs::read_to_string(Path::new(ROOT).join("docs/schema").join(schema)).unwrap();
    let (mut reader, mut found, mut element) =
        (quick_xml::Reader::from_str(&text), BTreeMap::<_, BTreeSet<_>>::new(), None);
    loop {
        let (Event::Start(tag) | Event::Empty(tag)) = (match reader.read_event().unwrap() {
            Event::Eof => return found,
            event => event,
        }) else {
            continue;
        };
        let name = ["name", "ref"]
            .iter()
            .find_map(|key| tag.try_get_attribute(key).unwrap())
            .map(|name| name.value.into_owned());
        match (tag.local_name().into_inner(), &element) {
            ("complexType", _) => element = name,
            ("attribute", Some(element)) => found.entry(element.clone()).or_default().extend(name),
            _ => {}
        }
    }
}

/// The attributes that a reader offers for an element in place of a wrong one.
fn offered(ancestors: &[&str], element: &str) -> BTreeSet<String> {
    let open: String = ancestors.iter().map(|name| format!("<{name}>")).collect();
    let text = format!("{open}<{element} zzzzzzzz=''>");
    let Err(load::Error::Invalid(found)) =
        load::bytes(Path::new("m.xml"), text.into(), &load::Options::default())
    else {
        panic!()
    };
    let remedy = &found
        .sorted()
        .into_iter()
        .find(|problem| problem.message.contains("zzzzzzzz"))
        .unwrap()
        .remedy;
    remedy.split('`').skip(1).step_by(2).map(str::to_owned).collect()
}

#[test]
fn each_element_has_the_attributes_that_its_reader_takes() {
    for (element, in_schema) in attributes("model.xsd") {
        let ancestors: &[&str] = match element.as_str() {
            "Model" => &[],
            "State" | "Arc" => &["Model"],
            _ => &["Model", "Arc"],
        };
        assert_eq!(offered(ancestors, &element), in_schema, "{element}");
    }
    let of_scripts = attributes("script.xsd");
    assert_eq!(of_scripts.len(), 13);
    for (element, in_schema) in of_scripts {
        let ancestors: &[&str] = match element.as_str() {
            "TestGenerator" => &[],
            "Step" => &["TestGenerator", "Test"],
            _ => &["TestGenerator"],
        };
        assert_eq!(offered(ancestors, &element), in_schema, "{element}");
    }
}
