//! Which files are read, and what hostile ones cost.

use rstest::rstest;

use crate::common::{Run, Sandbox};

const CODE: &str = "def f(): pass\n";

#[test]
fn ignored_files_are_left_out() {
    let sandbox = Sandbox::new()
        .with(".gitignore", "build/\n*_gen.py\n")
        .with("app/.gitignore", "!kept_gen.py\n")
        .with(".git/info/exclude", "mine.py\n");
    for path in [
        "build/a.py",
        "app/a_gen.py",
        "app/kept_gen.py",
        "mine.py",
        ".git/hook.py",
        ".github/ci.py",
        "my app/é.py",
    ] {
        sandbox.write(path, CODE);
    }
    assert_eq!(
        sandbox.column("symbols .", "file"),
        [".github/ci.py", "app/kept_gen.py", "my app/é.py"]
    );
    assert_eq!(sandbox.column("symbols app", "file"), ["app/kept_gen.py"]);
    assert_eq!(sandbox.column("symbols build", "file"), ["build/a.py"]);
}

#[test]
fn a_project_within_a_repository_follows_the_rules_above_it() {
    let sandbox =
        Sandbox::new().with(".gitignore", "secret.py\n").with("app/.grove/config.json", "{}");
    let sandbox = sandbox.with("app/secret.py", CODE).with("app/a.py", CODE);
    assert_eq!(sandbox.column("-C app symbols .", "file"), ["a.py"]);
}

#[rstest]
#[case::repository(".git/config", "[core]\n\texcludesFile = \"~/my rules\"\n")]
#[case::included("../home/.gitconfig", "[include]\n\tpath = more\n")]
#[case::any_case(".git/config", "[core]\n\tignorecase = true\n")]
fn gits_configuration_adds_to_the_rules(#[case] path: &str, #[case] config: &str) {
    let sandbox =
        Sandbox::new().with("../home/my rules", "secret.py\n").with(".gitignore", "SECRET.PY\n");
    sandbox.write("../home/more", "[core]\nexcludesfile = ~/my rules\n");
    let sandbox = sandbox.with(path, config).with("secret.py", CODE).with("a.py", CODE);
    assert_eq!(sandbox.column("symbols .", "file"), ["a.py"]);
}

#[test]
fn a_gitignore_that_hides_everything_counts_only_in_a_repository() {
    let sandbox = Sandbox::new().with(".gitignore", "/*\n!/debian/\n").with("src/a.py", CODE);
    assert!(sandbox.column("symbols .", "file").is_empty());
    std::fs::remove_dir(sandbox.path(".git")).unwrap();
    assert_eq!(sandbox.column("symbols .", "file"), ["src/a.py"]);
}

#[test]
fn a_script_is_known_by_its_first_line() {
    let sandbox = Sandbox::new().with("bin/run", format!("#!/usr/bin/env python3\n{CODE}"));
    Run::of(sandbox.command("chmod").args(["+x", "bin/run"])).exits(0);
    assert_eq!(sandbox.column("symbols .", "id"), ["python:bin/run#f@2"]);
    sandbox.ok("source python:bin/run#f@2").says("pass");
}

pub fn hostile() -> Sandbox {
    let sandbox = Sandbox::new()
        .with("good.py", CODE)
        .with("binary.py", b"def f():\0")
        .with("minified.js", "function f(){};".repeat(350_000))
        .with("huge.py", CODE.repeat(1_300_000));
    std::fs::write(sandbox.outside("secret.py"), CODE).unwrap();
    sandbox.link("link.py", sandbox.outside("secret.py"));
    sandbox.link("loop", ".");
    Run::of(sandbox.command("mkfifo").arg("fifo.py")).exits(0);
    sandbox
}

#[test]
fn hostile_files_are_skipped_and_named() {
    let sandbox = hostile();
    for command in ["definition f", "symbols .", "symbols . --refs"] {
        assert_eq!(sandbox.column(command, "file"), ["good.py"]);
        let run = sandbox.ok(command).says("binary.py is a binary file").says("huge.py is over");
        run.says("fifo.py is not a regular")
            .says("link.py is a link")
            .says("minified.js is minified");
    }
}

#[test]
fn a_hostile_file_that_is_named_is_an_error() {
    let sandbox = hostile().with("notes.txt", "");
    let causes = [
        ("binary.py", "is a binary file"),
        ("minified.js", "is minified"),
        ("huge.py", "limit of 16 MiB"),
        ("fifo.py", "not a regular file"),
        ("notes.txt", "no language"),
        ("missing.py", "cannot read missing.py"),
    ];
    for (file, cause) in causes {
        sandbox.grove(&format!("outline {file}")).exits(1).says(cause);
    }
    sandbox.grove("symbols missing").exits(1).says("cannot read missing");
}

#[rstest]
#[case("a.py", "f(\n", ")\n")]
#[case("a.js", "f(\n", ")\n")]
#[case("a.js", "function g() { f();\n", "}\n")]
#[case("a.rs", "f!{ fn g() {\n", "}}\n")]
#[case("a.rb", "f(\n", ")")]
#[case("a.ex", "f(\n", ")\n")]
fn deep_nesting_needs_no_stack(#[case] name: &str, #[case] open: &str, #[case] close: &str) {
    let sandbox = Sandbox::new().with(name, open.repeat(30_000) + &close.repeat(30_000));
    sandbox.ok("callers f --limit 1").says("showing 1 of 30000 calls");
}
