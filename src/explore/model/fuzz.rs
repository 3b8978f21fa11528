//! Seeded property tests of everything that reads a model's words.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use serde_json::{Value, json};

use super::reply::{self, Reply, RequestedCall};
use super::{VisibleProject, verify};
use crate::code::Project;

/// `PROPTEST_CASES` makes the run longer.
fn runner() -> TestRunner {
    TestRunner::new(Config {
        rng_seed: RngSeed::Fixed(4),
        failure_persistence: None,
        ..Config::default()
    })
}

/// Random text seldom looks like an answer, so most of it is made of the pieces of one.
fn noise() -> impl Strategy<Value = String> {
    const PIECES: &[&str] = &[
        "a.py",
        "a.py:",
        "a.py#",
        "b.py",
        "python:",
        "Café.open",
        "open",
        "ghost_name",
        "@",
        "~00ff",
        ":",
        "::",
        "#",
        "0",
        "1",
        "3",
        "99999999999",
        " line ",
        "\n",
        "\r\n",
        " ",
        "`",
        "{",
        "}",
        "[",
        "]",
        "\"",
        ",",
        "\\",
        "../",
        "\0",
        "é",
        "\"name\":",
        "\"arguments\":",
        "\"file\":",
        "\"line\":",
        "\"locations\":",
        "<think>",
        "</think>",
        "<tool_call>",
    ];
    let piece = prop_oneof![9 => select(PIECES).prop_map(str::to_owned), 1 => "\\PC{0,4}"];
    prop::collection::vec(piece, 0..30).prop_map(|pieces| pieces.concat())
}

fn any_json() -> impl Strategy<Value = Value> {
    let key = select(
        &["content", "tool_calls", "function", "name", "arguments", "text", "file", "line", "id"][..],
    );
    let leaf = prop_oneof![
        Just(Value::Null),
        any::<i64>().prop_map(Value::from),
        noise().prop_map(Value::from)
    ];
    leaf.prop_recursive(4, 24, 4, move |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..4).prop_map(Value::from),
            prop::collection::vec((key.clone(), inner), 0..4).prop_map(Value::from_iter),
        ]
    })
}

#[test]
fn any_message_is_read_and_no_empty_reply_passes() {
    let outcome = runner().run(&any_json(), |message| {
        prop_assert!(
            ![Reply::Calls(Vec::new()), Reply::Text(String::new())]
                .contains(&reply::read(&message))
        );
        Ok(())
    });
    outcome.unwrap();
}

#[test]
fn a_call_in_text_keeps_every_byte_and_a_cut_one_is_no_call() {
    let outcome = runner().run(&(noise(), any::<prop::sample::Index>()), |(pattern, cut)| {
        let arguments = serde_json::Map::from_iter([("pattern".to_owned(), json!(pattern))]);
        let text = json!({"name": "grep", "arguments": arguments}).to_string();
        let expected = Reply::Calls(vec![RequestedCall { name: "grep".into(), arguments }]);
        prop_assert_eq!(reply::read(&json!({"content": format!("Next: {text}")})), expected);
        let start = &text[..text.floor_char_boundary(cut.index(text.len()))];
        prop_assert!(
            !matches!(reply::read(&json!({"content": start})), Reply::Calls(_)),
            "{}",
            start
        );
        Ok(())
    });
    outcome.unwrap();
}

#[test]
fn whatever_the_answer_only_real_places_pass() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir(folder.path().join(".git")).unwrap();
    std::fs::write(folder.path().join("a.py"), "import é\nclass Café:\n    def open(self): pass\n")
        .unwrap();
    let view = VisibleProject::of(Project::at(folder.path()).unwrap()).unwrap();
    let real = ["a.py:1", "python:a.py#Café@2", "python:a.py#Café.open@3"];
    let passed = std::cell::Cell::new(0);
    let answers = prop_oneof![3 => noise(), 1 => any_json().prop_map(|value| value.to_string())];
    let outcome = runner().run(&answers, |answer| {
        for location in verify::locations(&view, &answer, &[]) {
            prop_assert!(real.contains(&&*location.id), "{}", location);
            passed.set(passed.get() + 1);
        }
        Ok(())
    });
    outcome.unwrap();
    assert!(passed.get() > 0, "the answers never came near a real place");
}
