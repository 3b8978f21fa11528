//! Which files are read, and what hostile ones cost.

use std::fs;

use grove::internals::{Project, SourceFile};
use rstest::rstest;

use crate::common::Sandbox;

const CODE: &str = "def f(): pass\n";

/// What a walk of `folder` passes over, each as "path cause".
pub fn skipped(sandbox: &Sandbox, folder: &str) -> Vec<String> {
    let listing = Project::at(&sandbox.root()).unwrap().walk(folder.as_ref()).unwrap();
    let describe = |skipped: &grove::internals::Skipped| {
        let cause = format!("{:?}", skipped.cause);
        format!("{} {}", skipped.path, cause.split('(').next().unwrap())
    };
    listing.skipped.iter().map(describe).collect()
}

fn outside_git() -> Sandbox {
    let sandbox = Sandbox::new();
    fs::remove_dir(sandbox.path(".git")).unwrap();
    sandbox
}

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
fn debians_packaging_rules_count_only_in_a_repository() {
    let sandbox = Sandbox::new().with(".gitignore", "made.py\n/*\n!/debian/\n");
    let sandbox = sandbox.with("src/a.py", CODE).with("src/made.py", CODE);
    assert!(sandbox.column("symbols .", "file").is_empty());
    fs::remove_dir(sandbox.path(".git")).unwrap();
    assert_eq!(sandbox.column("symbols .", "file"), ["src/a.py"]);
}

#[rstest]
#[case(".gitignore", "*\n!*/\n!*.py\n")]
#[case(".gitignore", "/*\n!/src/\n*.pyi\n")]
#[case(".hgignore", "# made\n\\.pyi$\n")]
#[case(".hgignore", "syntax: glob\nb.py? # made\n")]
#[case(".hgignore", "rootglob:src/*.pyi\n")]
fn ignore_files_count_outside_git(#[case] path: &str, #[case] rules: &str) {
    let sandbox = outside_git().with(".hg/hook.py", CODE).with(path, rules);
    let sandbox = sandbox.with("src/a.py", CODE).with("src/b.pyi", CODE);
    assert_eq!(sandbox.column("symbols", "file"), ["src/a.py"]);
    assert_eq!(sandbox.column("-C src symbols", "file"), ["a.py"]);
}

#[test]
fn a_link_is_named_unless_its_target_is_read_anyway() {
    let sandbox = Sandbox::new().with(".gitignore", "made/\n").with("../away/x.py", CODE);
    let sandbox = sandbox.with("app/a.py", CODE).with("lib/b.py", CODE).with("made/c.py", CODE);
    sandbox.write("app/.env", CODE);
    for (link, target) in [
        ("away", "../../away"),
        ("away.py", "../../away/x.py"),
        ("b.py", "../lib/b.py"),
        ("env.py", ".env"),
        ("gone.png", "nothing"),
        ("gone.py", "nothing"),
        ("lib", "../lib"),
        ("made", "../made"),
        ("made.py", "../made/c.py"),
        ("same.py", "a.py"),
    ] {
        sandbox.link(&format!("app/{link}"), target);
    }
    let mut expected = vec![
        "app/away LinkLeavesProject",
        "app/away.py LinkLeavesProject",
        "app/env.py Credentials",
        "app/gone.py DanglingLink",
        "app/made LinkToIgnored",
        "app/made.py LinkToIgnored",
    ];
    assert_eq!(skipped(&sandbox, "."), expected);
    assert_eq!(sandbox.column("symbols", "file"), ["app/a.py", "lib/b.py"]);
    expected.insert(4, "app/lib LinkToOtherFolder");
    assert_eq!(skipped(&sandbox, "app"), expected);
    assert_eq!(sandbox.column("symbols app", "file"), ["app/a.py", "app/b.py"]);
}

#[cfg(unix)]
#[test]
fn a_name_that_is_not_utf_8_gets_no_id() {
    use std::ffi::OsStr;
    use std::os::unix::ffi::OsStrExt;

    let sandbox = Sandbox::new().with("\u{fffd}.py", CODE);
    let named = |name: &[u8]| sandbox.root().join(OsStr::from_bytes(name));
    // Some file systems refuse such names.
    if fs::create_dir(named(b"d\xe9")).is_err() {
        return;
    }
    fs::write(named(b"d\xe9/a.py"), CODE).unwrap();
    fs::write(named(b"caf\xe9.py"), CODE).unwrap();
    assert_eq!(sandbox.column("symbols", "file"), ["\u{fffd}.py"]);
    assert_eq!(skipped(&sandbox, "."), ["caf\u{fffd}.py NameNotUtf8", "d\u{fffd} NameNotUtf8"]);
    for name in [&b"d\xe9"[..], b"caf\xe9.py"] {
        crate::common::Run::of(sandbox.command("grove").arg("symbols").arg(named(name)))
            .exits(1)
            .says("UTF-8");
    }
}

#[test]
fn a_folder_past_the_depth_limit_is_named() {
    let deepest = "d/".repeat(256);
    let sandbox = Sandbox::new().with(&format!("{deepest}a.py"), CODE);
    sandbox.write(&format!("{deepest}e/b.py"), CODE);
    assert_eq!(sandbox.column("symbols", "file"), [format!("{deepest}a.py")]);
    assert_eq!(skipped(&sandbox, "."), [format!("{deepest}e TooDeep")]);
}

/// A lone inner folder is walked by the main thread, and one of two by a worker.
#[cfg(target_os = "linux")]
#[rstest]
fn deep_folders_fit_a_stack_of_1_mib(#[values(false, true)] has_siblings: bool) {
    let sandbox = Sandbox::new().with(&format!("{}a.py", "d/".repeat(256)), CODE);
    if has_siblings {
        for depth in 0..256 {
            fs::create_dir(sandbox.path(&format!("{}e", "d/".repeat(depth)))).unwrap();
        }
    }
    let script = "ulimit -s 1024 && grove symbols";
    crate::common::Run::of(sandbox.command("sh").args(["-c", script])).exits(0).says("d/a.py");
}

#[test]
fn a_path_past_260_characters_is_inside_the_project() {
    let path = format!("{}a.py", "a-folder-with-a-long-name/".repeat(12));
    let sandbox = Sandbox::new().with(&path, CODE);
    assert_eq!(sandbox.column("symbols", "file"), [&path[..]]);
    sandbox.ok(&format!("source python:{path}#f@1")).says("pass");
    let as_a_server_sees_it = Project::at(&sandbox.root()).unwrap().confined();
    assert!(as_a_server_sees_it.read(path.as_ref()).is_ok());
}

#[test]
fn files_of_credentials_are_listed_apart() {
    let mut secret =
        vec![".ENV.local", ".npmrc", "a.key.bak", "a.tfvars", "prod.txt", "secrets/db"];
    secret.extend(grove::internals::AGENTS.iter().flat_map(|agent| agent.configs));
    let open = [".env.example", "config.toml", "secrets/store.py", "secrets.py"];
    let sandbox = Sandbox::new();
    for path in secret.iter().chain(&open) {
        sandbox.write(path, "#!/bin/sh\n");
    }
    sandbox.link(".env", "prod.txt");
    sandbox.write(".git/info/exclude", "/.env\n");
    let listing = Project::at(&sandbox.root()).unwrap().walk_all(".".as_ref()).unwrap();
    let paths =
        |files: &[SourceFile]| files.iter().map(|file| file.path.clone()).collect::<Vec<_>>();
    assert_eq!(paths(&listing.files), open);
    assert!(secret.iter().all(|path| paths(&listing.credentials).contains(&path.to_string())));
    sandbox.grove("outline .ENV.local").exits(1).says("holds credentials");
    sandbox.grove("symbols .env").exits(1).says("holds credentials");
}

#[test]
fn a_script_is_known_by_its_first_line() {
    let sandbox = Sandbox::new().with("bin/run", format!("#!/usr/bin/env python3\n{CODE}"));
    sandbox.set_mode("bin/run", 0o755);
    assert_eq!(sandbox.column("symbols .", "id"), ["python:bin/run#f@2"]);
    sandbox.ok("source python:bin/run#f@2").says("pass");
}

#[cfg(unix)]
pub fn hostile() -> Sandbox {
    let sandbox = Sandbox::new()
        .with("good.py", CODE)
        .with("binary.py", b"def f():\0")
        .with("minified.js", "function f(){};".repeat(350_000))
        .with("huge.py", CODE.repeat(1_300_000));
    std::fs::write(sandbox.outside("secret.py"), CODE).unwrap();
    sandbox.link("link.py", sandbox.outside("secret.py"));
    sandbox.link("loop", ".");
    crate::common::Run::of(sandbox.command("mkfifo").arg("fifo.py")).exits(0);
    sandbox
}

#[cfg(unix)]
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

#[cfg(unix)]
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
