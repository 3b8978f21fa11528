//! `callers`, on the small projects in `fixtures/calls`. Each file there is one language's.
//!
//! A line `=== FAMILY` starts a project, and `--- PATH` one of its files. A comment that ends a
//! line of code with `-> NAME` says that the line has a resolved call of `NAME`, and one with
//! `?> NAME` a possible call. Several are joined by spaces. The answer for each such name must be
//! exactly the lines that are marked with it, so every unmarked namesake is a decoy.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::PathBuf;

use rstest::rstest;
use serde_json::Value;

use crate::common::Sandbox;

const FAMILIES: [&str; 5] = ["imports", "renames", "inheritance", "receivers", "constructors"];

/// The families whose construct a language lacks.
const LACKING: &[(&str, &[&str])] = &[
    ("java", &["renames"]),
    ("bash", &["renames", "inheritance", "receivers", "constructors"]),
    ("c", &["renames", "inheritance", "constructors"]),
    ("elixir", &["receivers", "constructors"]),
    ("julia", &["inheritance", "receivers"]),
    ("sql", &["renames", "inheritance", "receivers", "constructors"]),
    ("lua", &["constructors"]),
];

/// The rows that each name must give, as `path:line certainty`.
type Expected = BTreeMap<String, BTreeSet<String>>;

fn unpack(project: &str) -> (Sandbox, Expected) {
    let (sandbox, mut expected) = (Sandbox::new(), Expected::new());
    for file in project.split("\n--- ").skip(1) {
        let (path, text) = file.split_once('\n').unwrap();
        sandbox.write(path, format!("{text}\n"));
        for (line, number) in text.lines().zip(1..) {
            let words: Vec<_> = line.split(' ').collect();
            let comment = words
                .iter()
                .position(|word| ["//", "#", "--"].contains(word))
                .unwrap_or(words.len());
            for pair in words[comment..].windows(2) {
                let certainty = match pair[0] {
                    "->" => "resolved",
                    "?>" => "possible",
                    _ => continue,
                };
                expected
                    .entry(pair[1].into())
                    .or_default()
                    .insert(format!("{path}:{number} {certainty}"));
            }
        }
    }
    (sandbox, expected)
}

fn rows(sandbox: &Sandbox, name: &str) -> BTreeSet<String> {
    let row = |row: &Value| {
        format!(
            "{}:{} {}",
            row["file"].as_str().unwrap(),
            row["line"],
            row["certainty"].as_str().unwrap()
        )
    };
    // A manifest may hold the name too, but its rows have no text.
    let rows = sandbox.rows(&format!("callers {name}"));
    rows.iter().filter(|row| row["text"].is_string()).map(row).collect()
}

#[rstest]
fn callers_gives_exactly_the_marked_lines(#[files("fixtures/calls/*.txt")] fixture: PathBuf) {
    let text = format!("\n{}", fs::read_to_string(&fixture).unwrap());
    let (mut families, mut wrong) = (BTreeSet::new(), Vec::new());
    for project in text.split("\n=== ").skip(1) {
        let title = project.lines().next().unwrap();
        families.insert(title.split(':').next().unwrap());
        let (sandbox, expected) = unpack(project);
        assert!(!expected.is_empty(), "`{title}` marks no call");
        for (name, wanted) in expected {
            let got = rows(&sandbox, &name);
            wrong.extend(wanted.difference(&got).map(|row| format!("{title}: {name} lacks {row}")));
            wrong.extend(got.difference(&wanted).map(|row| format!("{title}: {name} has {row}")));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));

    let language = fixture.file_stem().unwrap();
    let lacking = LACKING
        .iter()
        .find(|(name, _)| *name == language)
        .map_or(&[][..], |(_, families)| families);
    for family in FAMILIES {
        assert!(
            families.contains(family) || lacking.contains(&family),
            "no project tests {family}"
        );
    }
}

#[test]
fn every_language_has_its_fixture() {
    for language in crate::templates::plain_languages() {
        let fixture = format!("{}/fixtures/calls/{language}.txt", env!("CARGO_MANIFEST_DIR"));
        // TSX has TypeScript's rules, and the other two cannot define a function that is called.
        let needs_none = ["tsx", "hcl", "protobuf"].contains(&language.as_str());
        assert!(needs_none || fs::exists(&fixture).unwrap(), "{fixture} is missing");
    }
}
