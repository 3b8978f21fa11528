//! What each language's fixture defines and calls.

use std::fs;
use std::path::{Path, PathBuf};

use rstest::rstest;

use crate::common::Sandbox;

fn sandbox_with(fixture: &Path, change: impl Fn(String) -> Vec<u8>) -> (Sandbox, String) {
    let name = fixture.file_name().unwrap().to_str().unwrap().to_owned();
    (Sandbox::new().with(&name, change(fs::read_to_string(fixture).unwrap())), name)
}

/// Every definition with the first line of its text, and every call.
fn describe(sandbox: &Sandbox, name: &str) -> String {
    let text = fs::read(sandbox.path(name)).unwrap();
    let rows = sandbox.ok("symbols . --refs --json").json();
    let mut lines = String::new();
    for row in rows.as_array().unwrap() {
        let field = |key: &str| row[key].as_str().unwrap_or_default();
        let anchor = field("id").split_once('#').unwrap().1;
        lines += &format!("{:9} {anchor}:{}", field("kind"), row["col"]);
        if row["is_definition"] == true {
            let line = |key: &str| 1 + line_breaks(&text[..row[key].as_u64().unwrap() as usize]);
            lines +=
                &format!("  [{}-{}]  {}", line("start_byte"), line("end_byte"), field("signature"));
        }
        lines.push('\n');
    }
    lines
}

fn line_breaks(text: &[u8]) -> usize {
    memchr::memchr_iter(b'\n', text).count()
}

#[rstest]
fn definitions_and_calls(#[files("fixtures/languages/*")] fixture: PathBuf) {
    let (sandbox, name) = sandbox_with(&fixture, String::into_bytes);
    sandbox.ok(&format!("check {name}"));
    insta::assert_snapshot!(name.to_lowercase(), describe(&sandbox, &name));
}

#[rstest]
fn a_bom_and_crlf_change_nothing(#[files("fixtures/languages/*")] fixture: PathBuf) {
    let (clean, name) = sandbox_with(&fixture, String::into_bytes);
    let (windows, _) = sandbox_with(&fixture, |text| {
        format!("\u{feff}{}", text.replace('\n', "\r\n")).into_bytes()
    });
    windows.ok(&format!("check {name}"));
    assert_eq!(describe(&windows, &name), describe(&clean, &name));
}

#[rstest]
fn every_id_gives_its_own_definition(#[files("fixtures/languages/*")] fixture: PathBuf) {
    let (sandbox, _) = sandbox_with(&fixture, String::into_bytes);
    let project = grove::internals::Project::at(&sandbox.root()).unwrap();
    for id in sandbox.column("symbols .", "id") {
        let question = grove::internals::ShowSource { id: Some(id.clone()), ..Default::default() };
        assert_eq!(question.find(&project).unwrap().0[0].id, id);
    }
}

/// As while someone types.
#[rstest]
fn a_file_cut_off_anywhere_is_still_read(#[files("fixtures/languages/*")] fixture: PathBuf) {
    let text = fs::read_to_string(&fixture).unwrap();
    let language = grove::internals::Language::of_name(fixture.to_str().unwrap()).unwrap();
    for end in (0..text.len()).step_by(7) {
        let source = grove::internals::Source {
            composed: Default::default(),
            embedded: None,
            path: "cut".into(),
            text: format!("{}é", &text[..end]),
            language,
            cancellation: Default::default(),
        };
        for definition in source.facts().unwrap().definitions {
            assert!(
                source.text[definition.place.byte as usize..].starts_with(definition.name),
                "at {end}"
            );
        }
    }
}

#[test]
fn every_language_has_a_fixture() {
    let sandbox = Sandbox::new();
    let fixtures = sandbox
        .column(concat!("symbols ", env!("CARGO_MANIFEST_DIR"), "/fixtures/languages"), "id");
    for language in crate::templates::plain_languages() {
        assert!(fixtures.iter().any(|id| id.starts_with(&format!("{language}:"))), "{language}");
    }
}

#[test]
fn latin_1_gives_the_same_names() {
    let sandbox = Sandbox::new().with("a.py", b"# d\xe9j\xe0\ndef caf\xe9():\n    pass\n");
    assert_eq!(sandbox.column("definition café", "id"), ["python:a.py#café@2"]);
}

#[test]
fn a_header_is_read_as_the_language_that_it_is_in() {
    let sandbox = Sandbox::new().with("a.h", "int new(void);\n").with("b.h", "class Cart {\n};\n");
    assert_eq!(sandbox.column("symbols .", "id"), ["c:a.h#new@1", "cpp:b.h#Cart@1"]);
}

#[test]
fn c_is_read_through_its_conditionals() {
    let text = "#ifdef OLD\nint open(int a) {\n#else\nint open(int a, int b) {\n#endif\n\
        \treturn container_of(a, struct item, list);\n}\n#if 0\nnot code\n#endif\nint close(void) {}\n";
    let sandbox = Sandbox::new().with("a.c", text);
    sandbox.ok("check a.c");
    assert_eq!(sandbox.column("outline a.c", "name"), ["open", "close"]);
    assert_eq!(sandbox.column("callers container_of", "source"), ["structural"]);
}

#[test]
fn every_branch_of_a_conditional_is_searched() {
    let text = "class A {\n#if X\n  void A1() {}\n#else\n  void A2() {}\n#endif\n\
        void B() {\n#if X\n  if (Run(1)) {\n#else\n  if (Run(2)) {\n#endif\n  }\n}\n}\n";
    let sandbox = Sandbox::new().with("a.cs", text);
    assert_eq!(sandbox.column("outline a.cs", "name"), ["A", "A1", "A2", "B"]);
    assert_eq!(sandbox.column("callers Run", "source"), ["structural", "textual"]);
    assert_eq!(sandbox.column("callers Run", "in_function"), ["A::B", "A::B"]);
}

#[test]
fn a_shell_function_may_have_a_qualified_name() {
    let sandbox = Sandbox::new().with("a.sh", "log::info() { :; }\nlog::info a\nnet::info b\n");
    assert_eq!(sandbox.column("definition log::info", "line"), ["1"]);
    assert_eq!(sandbox.column("callers log::info", "line"), ["2"]);
}

/// The grammars read each of these as something else.
#[rstest]
#[case("a.ts", "async function g() { await api.f<User>('/'); }\n", "f")]
#[case("a.kt", "val y = a.f<Foo>(b)\n", "f")]
#[case("a.go", "package a\nvar y = a.f[int]()\n", "f")]
#[case("a.py", "type(x).a = 1\n", "type")]
#[case("a.cpp", "void g() { F lock(mutex); }\n", "F")]
fn a_call_in_disguise_is_found(#[case] name: &str, #[case] text: &str, #[case] called: &str) {
    let sandbox = Sandbox::new().with(name, text);
    assert_eq!(sandbox.column(&format!("callers {called}"), "source"), ["structural"]);
}

#[test]
fn chained_assignments_are_siblings() {
    let sandbox = Sandbox::new().with("a.py", "a = b = 1\n");
    assert_eq!(sandbox.column("outline a.py", "id"), ["python:a.py#a@1", "python:a.py#b@1"]);
}

#[test]
fn an_outline_says_when_it_may_be_incomplete() {
    let sandbox = Sandbox::new().with("a.py", "def f():\n    x = (1,\n\ndef g():\n    pass\n");
    sandbox.ok("outline a.py").says("a.py has a syntax error");
}
