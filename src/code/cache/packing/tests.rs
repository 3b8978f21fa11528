use std::path::Path;
use std::sync::LazyLock;

use regex::{Captures, Regex};
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64;

use super::{LoadedFacts, RecordPart, pack};
use crate::code::extract::Depth;
use crate::code::languages::PRELUDES;
use crate::code::semantics::{Expr, ExprId, ExprList};
use crate::code::{Facts, Project, Source};

const PYTHON: &str = "def add(\n    a,  # first\n    b,\n):\n    return a.plus(b)\n";

fn python(text: &str) -> Source {
    let prelude = PRELUDES.iter().find(|prelude| prelude.language().name == "python").unwrap();
    Source { text: text.to_owned(), ..prelude.source() }
}

fn record_of(source: &Source) -> Vec<u8> {
    pack(source.extract(Depth::Semantics).unwrap().facts, &source.text)
}

/// Every field of the facts. Ids are not kept, so a hash of the expression stands for each.
fn described(facts: &Facts) -> String {
    static REFERENCE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"ExprId\(\d+\)|ExprList \{ start: (\d+), length: (\d+) \}").unwrap()
    });
    let table = &facts.semantics.table;
    let with_hashes = |text: &str, hashes: &FxHashMap<String, u64>| {
        let hash = |id: &str| format!("#{}", hashes.get(id).unwrap_or(&0));
        let replace = |found: &Captures| match (found.get(1), found.get(2)) {
            (Some(start), Some(length)) => {
                let (start, length) = (start.as_str().parse(), length.as_str().parse());
                let items = table.list(ExprList::at(start.unwrap(), length.unwrap()));
                items.iter().map(|id| hash(&format!("{id:?}"))).collect()
            }
            _ => hash(&found[0]),
        };
        REFERENCE.replace_all(text, replace).into_owned()
    };
    // Each round takes one more level of parts into the hashes.
    let mut hashes = FxHashMap::default();
    for _ in 0..3 {
        let hashed = |(id, expr): (ExprId, Expr)| {
            (format!("{id:?}"), xxh3_64(with_hashes(&format!("{expr:?}"), &hashes).as_bytes()))
        };
        hashes = table.added().map(hashed).collect();
    }
    let all = format!("{facts:?}").replace(&format!("{table:?}"), "");
    with_hashes(all.split(", by_name:").next().unwrap(), &hashes)
}

#[test]
fn the_facts_of_every_fixture_read_back() {
    let project = Project::at(Path::new("fixtures")).unwrap();
    let files = project.walk(Path::new(".")).unwrap().files;
    let mut sources: Vec<_> = files.iter().filter_map(|file| file.read(&project).ok()).collect();
    assert!(sources.len() > 20);
    sources.extend(PRELUDES.map(|prelude| prelude.source()));
    for source in sources {
        let loaded =
            LoadedFacts::unpack(record_of(&source), source.text.clone(), RecordPart::Whole);
        let extracted = source.extract(Depth::Semantics).unwrap().facts;
        assert_eq!(described(loaded.unwrap().facts()), described(&extracted), "{}", source.path);
    }
}

#[test]
fn a_long_chain_of_variables_reads_back_whole() {
    let links: String = (1..20_000).map(|link| format!("    v{link} = v{}\n", link - 1)).collect();
    let source = python(&format!("def f():\n    v0 = origin\n{links}    return v19999\n"));
    let loaded = LoadedFacts::unpack(record_of(&source), source.text, RecordPart::Whole).unwrap();
    let facts = loaded.facts();
    let mut expr = facts.semantics.expr(facts.definitions[0].shape.value);
    while let Expr::Local { value, .. } = expr {
        expr = facts.semantics.expr(value);
    }
    assert!(matches!(expr, Expr::Name { name: "origin", .. }), "{expr:?}");
}

#[test]
fn a_record_holds_no_name_and_fits_no_other_text() {
    let record = record_of(&python(PYTHON));
    assert!(!String::from_utf8_lossy(&record).contains("add"));
    let loaded = LoadedFacts::unpack(record.clone(), PYTHON.into(), RecordPart::Outline).unwrap();
    assert_eq!(loaded.facts().definitions[0].signature, "def add(a, b):");
    assert!(
        LoadedFacts::unpack(record, PYTHON.replace("add", "sum"), RecordPart::Outline).is_none()
    );
}
