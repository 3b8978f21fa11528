//! Source files that stay out of answers: those that set secrets, and those that Mercurial ignores.

use rstest::rstest;

use crate::common::Sandbox;

#[rstest]
#[case("secrets.sh", "export TOKEN=hunter2\n")]
#[case(".env.sh", "export TOKEN=hunter2\n")]
#[case(".ssh/keys.py", "TOKEN = 'hunter2'\n")]
#[case("app/.env.js", "export const TOKEN = 'hunter2';\n")]
fn a_source_file_that_sets_secrets_is_named_and_never_read(#[case] path: &str, #[case] text: &str) {
    let sandbox = Sandbox::new().with(path, text).with("secrets.py", "TOKEN = read()\n");
    let cause = format!("{path} usually holds credentials");
    for question in ["symbols", "definition TOKEN"] {
        sandbox.ok(question).says("read()").says(&cause).never_says("hunter2");
    }
    sandbox.grove(&format!("outline {path}")).exits(1).says(&cause);
}

fn in_mercurial(files: &[&str]) -> Sandbox {
    let sandbox = Sandbox::new().with(".hg/requires", "");
    std::fs::remove_dir(sandbox.path(".git")).unwrap();
    for file in files {
        sandbox.write(file, "def f(): pass\n");
    }
    sandbox
}

#[test]
fn a_file_that_mercurial_tracks_is_read_though_a_rule_matches_it() {
    let sandbox = in_mercurial(&["out/copy.py", "out/gone.py", "out/in/kept.py", "out/made.py"]);
    let mut dirstate = vec![0; 40];
    for (state, name) in
        [(b'a', "out/copy.py\0a.py"), (b'r', "out/gone.py"), (b'n', "out/in/kept.py")]
    {
        let length = (name.len() as u32).to_be_bytes();
        dirstate.extend([&[state][..], &[0; 12], &length, name.as_bytes()].concat());
    }
    let sandbox = sandbox.with(".hg/dirstate", dirstate).with(".hgignore", "^out$\n");
    assert_eq!(sandbox.column("symbols", "file"), ["out/copy.py", "out/in/kept.py"]);
}

#[test]
fn mercurials_includes_are_followed() {
    let sandbox = in_mercurial(&["local.py", "made.py", "web/in/made.py", "web/made.py"])
        .with(".hgignore", "include:rules/more\nsubinclude:web/.hgignore\ninclude:absent\n")
        .with("rules/more", "glob:local.py\ninclude:.hgignore\n")
        .with("web/.hgignore", "^made\\.py$\n");
    assert_eq!(sandbox.column("symbols", "file"), ["made.py", "web/in/made.py"]);
}

#[test]
fn an_included_file_is_not_quoted() {
    let sandbox =
        in_mercurial(&[]).with(".hgignore", "include:.env\n").with(".env", "\nA=(hunter2");
    sandbox.grove("symbols").exits(1).says(".env:2: this pattern").never_says("hunter2");
}
