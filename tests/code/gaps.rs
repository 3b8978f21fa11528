//! An answer names each file that it could not read and that could have changed it.

use rstest::rstest;

use crate::common::Sandbox;

const QUESTIONS: [&str; 6] = [
    "definition later",
    "callers later",
    "symbols . --name LATER",
    "symbols . --name later --refs",
    "symbols .",
    "map .",
];

#[rstest]
#[case(
    "a.py",
    b"def broken(:\n    x = [1, 2\n\ndef later():\n    pass\n",
    "a.py has a syntax error from line 1"
)]
#[case("a.rs", b"fn a() {\n  if x {\n}\nfn later() {}\n", "a.rs has a syntax error from line 1")]
#[case("a.py", b"def later():\0", "a.py is a binary file")]
#[case("a.py", b"l\0a\0t\0e\0r\0", "a.py is a binary file")]
#[case("a.min.js", b"function later(){}", "a.min.js is minified")]
fn a_file_is_named_when_it_holds_the_name(
    #[case] name: &str,
    #[case] text: &[u8],
    #[case] cause: &str,
) {
    let sandbox = Sandbox::new().with(name, text).with("b.py", "def other(): pass\n");
    for question in QUESTIONS {
        sandbox.ok(question).says(cause);
    }
    for question in ["definition other", "callers other", "symbols . --name other --refs"] {
        sandbox.ok(question).never_says(name);
    }
}

#[test]
fn many_such_files_are_counted_after_the_first() {
    let sandbox = Sandbox::new();
    (10..35).for_each(|number| sandbox.write(&format!("m{number}.min.js"), "f()"));
    sandbox.ok("symbols .").says("m19.min.js").never_says("m20").says("skipped 15 more files");
}

#[rstest]
#[case(u16::to_le_bytes)]
#[case(u16::to_be_bytes)]
fn utf_16_with_a_mark_is_ordinary_source(#[case] order: fn(u16) -> [u8; 2]) {
    let text = "\u{feff}def café():\r\n    helper()\r\n";
    let sandbox = Sandbox::new().with("a.py", Vec::from_iter(text.encode_utf16().flat_map(order)));
    assert_eq!(sandbox.column("definition café", "id"), ["python:a.py#café@1"]);
    assert_eq!(sandbox.column("callers helper", "text"), ["helper()"]);
}

#[test]
fn a_lone_carriage_return_ends_a_line_where_most_do() {
    let sandbox = Sandbox::new()
        .with("a.py", "# header\rdef a():\r    helper()\r")
        .with("b.py", "x = '\r'\n\ndef b(): pass\n");
    assert_eq!(sandbox.column("symbols . --kind function", "line"), ["2", "3"]);
}

/// With a quadratic parse, these files would be refused as too hard.
#[rstest]
#[case("a.py", "def f():\n    g()\n", "# a comment\n", "\n# About h.\ndef h(): pass\n")]
#[case(
    "a.py",
    "def f():\r\n    g()\r\n",
    "  # a\r\n\r\n# b\r\n",
    "\r\n# About h.\r\ndef h(): pass\r\n"
)]
#[case(
    "a.php",
    "<?php\nfunction f() { g(); }\n$a = 1;\n",
    "// a comment\n",
    "\n// About h.\nfunction h() {}\n"
)]
fn a_long_run_of_comments_is_read(
    #[case] name: &str,
    #[case] start: &str,
    #[case] comment: &str,
    #[case] end: &str,
) {
    let sandbox = Sandbox::new().with(name, format!("{start}{}{end}", comment.repeat(50_000)));
    sandbox.ok(&format!("check {name}"));
    let shown = sandbox.ok(&format!("source {name} h --json")).json();
    assert_eq!(shown["source"], end.trim());
}

#[rstest]
#[case::tree("a.js", "(".repeat(99) + "\n", 60_000)]
#[case::facts("a.c", "#define A ".to_owned() + &"f(".repeat(100) + "\n", 12_000)]
fn a_file_that_takes_too_much_memory_is_named(
    #[case] name: &str,
    #[case] line: String,
    #[case] lines: usize,
) {
    let sandbox = Sandbox::new().with(name, line.repeat(lines) + "later();\n");
    sandbox.ok("definition later").says(&format!("{name} takes too much memory to parse"));
}

#[test]
fn the_code_around_a_huge_table_of_numbers_is_read() {
    let table = ("1,".repeat(99) + "\n").repeat(30_000);
    let sandbox = Sandbox::new().with("a.py", format!("T = [{table}first()]\ndef later(): pass\n"));
    sandbox.ok("map .").says("later").says("first").says("30002").never_says("skipped");
}

#[test]
fn a_notebook_of_too_many_values_is_named_and_never_quoted() {
    let cell = r#"{"cell_type": "code", "source": "later()", "outputs": ["later(hunter2)","#;
    let notebook = format!("{{\"cells\": [{cell}\n{}0]}}]}}", "[[[[]]]],".repeat(500_000));
    let sandbox = Sandbox::new().with("a.ipynb", notebook).with("b.py", "def later(): pass\n");
    let answer = sandbox.ok("callers later --all");
    answer.says("a.ipynb takes too much memory to parse").never_says("hunter2");
    let project = grove::internals::Project::at(&sandbox.root()).unwrap();
    assert!(project.walk("a.ipynb".as_ref()).unwrap().files[0].text().is_err());
}
