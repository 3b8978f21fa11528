//! `definition --at`, on the small projects in `fixtures/resolve`. A comment `^ ID` asks for the
//! name above the caret, and gives the end of the id that must come first.

use std::fs;
use std::path::PathBuf;

use rstest::rstest;

use crate::common::{Sandbox, files_in};

#[rstest]
fn each_marked_use_resolves(
    #[dirs]
    #[files("fixtures/resolve/*")]
    project: PathBuf,
) {
    let sandbox = Sandbox::new();
    let files: Vec<_> =
        files_in(&project).into_keys().filter(|path| !path.ends_with('/')).collect();
    files.iter().for_each(|path| sandbox.write(path, fs::read(project.join(path)).unwrap()));
    let (mut asked, mut wrong) = (0, Vec::new());
    for path in files {
        let mut code_line = 0;
        for (index, line) in sandbox.read(&path).lines().enumerate() {
            let Some((before, wanted)) = line.split_once("^ ") else {
                code_line = index + 1;
                continue;
            };
            asked += 1;
            let position = format!("{path}:{code_line}:{}", before.len() + 1);
            let ids = sandbox.column(&format!("definition --at {position}"), "id");
            let is_wanted = |id: &String| {
                id.ends_with(wanted) || id.rsplit_once('@').unwrap().0.ends_with(wanted)
            };
            // A lucky first among all definitions of the name is no resolution.
            if !matches!(&ids[..], [only] if is_wanted(only)) {
                wrong.push(format!("{position}: wanted {wanted}, got {ids:?}"));
            }
        }
    }
    assert!(asked > 0 && wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn an_unknown_receiver_ranks_by_nearness() {
    let method = "class A:\n    def run(self): pass\n";
    let sandbox = Sandbox::new()
        .with("far/a.py", method)
        .with("near/b.py", method)
        .with("near/c.py", "def f(x):\n    x.run()\n");
    assert_eq!(sandbox.column("definition --at near/c.py:2:7", "file"), ["near/b.py", "far/a.py"]);
}

#[test]
fn cycles_of_imports_and_bases_end() {
    let sandbox = Sandbox::new()
        .with("a.py", "from b import *\nfrom b import x\nclass A(B): pass\nA.x(x)\n")
        .with("b.py", "from a import *\nfrom a import x\nclass B(A): pass\n");
    assert_eq!(sandbox.column("definition --at a.py:4:3", "id"), [""; 0]);
    assert_eq!(sandbox.column("definition --at a.py:4:5", "id"), [""; 0]);
}

#[test]
fn a_local_variable_has_an_id_that_source_takes() {
    let sandbox = Sandbox::new().with("a.py", "def f():\n    x = 1\n    return x\n");
    let ids = sandbox.column("definition --at a.py:3:12", "id");
    sandbox.ok(&format!("source {}", ids[0])).says("x = 1");
}

#[test]
fn a_bad_position_is_explained() {
    let sandbox = Sandbox::new().with("a.py", "x = 1  # x\n");
    sandbox.grove("definition --at a.py:1").exits(1).says("FILE:LINE:COL");
    sandbox.grove("definition --at a.py:1:10").exits(1).says("no name at a.py:1:10");
    sandbox.grove("definition --at a.py:9:1").exits(1).says("no name at a.py:9:1");
}

#[test]
fn a_name_from_another_package_is_no_method_of_this_one() {
    let sandbox = Sandbox::new()
        .with("a.py", "import shutil\nclass A:\n    def copy(self): pass\nshutil.copy()\n");
    assert_eq!(sandbox.column("definition --at a.py:4:8", "id"), [""; 0]);
    sandbox.ok("definition --at a.py:4:8").says("copy comes from outside the project: shutil.copy");
}

#[test]
fn a_crate_is_known_by_the_name_in_its_manifest() {
    let sandbox = Sandbox::new()
        .with("Cargo.toml", "[package]\nname = \"my-lib\"\n")
        .with("src/lib.rs", "fn work() {}\npub use self::work as job;\n")
        .with("tests/a.rs", "fn a() { my_lib::job(); }\n");
    assert_eq!(sandbox.column("definition --at tests/a.rs:1:18", "name"), ["work"]);
}
