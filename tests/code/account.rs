//! `callers` accounts for every occurrence of a name, and ends quickly on code that has no end.

use std::collections::BTreeSet;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rstest::rstest;

use crate::common::{Run, Sandbox};

fn shop() -> Sandbox {
    let models = "class Order:\n    def cancel(self): pass\nclass Rush(Order):\n    def cancel(self): pass\n\
        class Job:\n    def cancel(self): pass\n";
    let views = "from models import *\ndef checkout(order: Order, rush: Rush, job: Job):\n    rush.cancel()\n    \
        job.cancel()\n    later(order.cancel, job.cancel)  # cancel it\n    order.cancel()\n";
    Sandbox::new()
        .with("models.py", models)
        .with("views.py", views)
        .with("expire.py", "def run(item):\n    item.cancel()\n")
        .with("order.j2", "{% if order.cancel %}\n")
        .with("hooks.yaml", "cancel: hunter2\n")
        .with("README.md", "How to cancel()\n")
        .with(".env", "cancel=hunter3\n")
}

#[test]
fn the_surest_rows_come_first_and_the_last_line_counts_the_rest() {
    insta::assert_snapshot!(shop().ok("callers Order.cancel").stdout);
}

#[test]
fn all_lists_each_occurrence_with_its_role() {
    insta::assert_snapshot!(shop().ok("callers Order.cancel --all").never_says("hunter").stdout);
}

#[test]
fn a_resolved_row_has_the_id_of_its_target() {
    let sandbox = shop();
    let targets = sandbox.column("callers Rush.cancel -d views.py", "target");
    assert_eq!(targets, ["python:models.py#Rush.cancel@4", "python:models.py#Order.cancel@2"]);
    assert_eq!(sandbox.column(&format!("callers {} -d views.py", targets[1]), "line"), ["6"]);
    for tool in ["definition", "symbols . --name"] {
        assert_eq!(sandbox.column(&format!("{tool} {}", targets[0]), "id"), targets[..1]);
    }
    sandbox.grove("callers python:views.py#Rush.cancel@4").exits(1).says("has no definition");
}

#[test]
fn a_qualifier_that_occurs_nowhere_gives_the_nearest_names() {
    let sandbox = shop();
    assert_eq!(sandbox.column("callers Ordre.cancel", "line"), [""; 0]);
    sandbox.ok("callers Ordre.cancel").says("the nearest names are Order.cancel");
}

#[test]
fn a_name_from_outside_the_project_is_known_by_its_path() {
    let code = "import requests as web\nfrom pathlib import Path\nweb.get()\n{}.get()\nthing.get()\nPath().exists()\nthing.exists()\n";
    let sandbox = Sandbox::new().with("a.py", code);
    assert_eq!(sandbox.column("callers requests.get", "line"), ["3"]);
    assert_eq!(sandbox.column("callers Path.exists", "line"), ["6", "7"]);
    assert_eq!(sandbox.column("callers get", "certainty"), ["resolved", "resolved", "possible"]);
}

#[test]
fn only_a_few_lines_of_unparsed_files_are_shown() {
    let sandbox = shop().with("page.j2", "{{ order.cancel() }}\n".repeat(50));
    sandbox
        .ok("callers Order.cancel")
        .says(" 20:10 ")
        .never_says(" 21:10 ")
        .says("30 in files that are not parsed");
}

#[test]
fn a_folder_limits_the_rows_but_not_what_is_resolved() {
    let sandbox = shop()
        .with("jobs/run.py", "from models import Job, Order\nJob().cancel()\nOrder().cancel()\n");
    assert_eq!(
        sandbox.column("-C jobs callers Order.cancel", "target"),
        ["python:../models.py#Order.cancel@2"]
    );
}

fn chain(links: usize, link: impl Fn(usize) -> String) -> String {
    (1..=links).map(link).collect()
}

#[rstest]
#[case::cyclic_imports("a.py", "from a import *\nfrom b import x\nclass T:\n def f(self): pass\nx.f()\n".into())]
#[case::cyclic_bases("a.java", "class T { void f() {} }\nclass A extends B {}\nclass B extends A { void g() { this.f(); } }\n".into())]
#[case::cyclic_aliases("a.ts", "class T { f() {} }\ntype A = B\ntype B = A\nfunction g(a: A) { a.f() }\n".into())]
#[case::bases("a.py", format!("class T:\n def f(self): pass\nclass C0(T): pass\n{}C10000().f()\n", chain(10_000, |n| format!("class C{n}(C{}): pass\n", n - 1))))]
#[case::variables("a.js", format!("class T {{ f() {{}} }}\nconst v0 = new T()\n{}v10000.f()\n", chain(10_000, |n| format!("const v{n} = v{}\n", n - 1))))]
#[case::renames("a.js", format!("class T {{ static f() {{}} }}\nconst f0 = T.f\n{}f10000()\n", chain(10_000, |n| format!("const f{n} = f{}\n", n - 1))))]
fn what_cannot_be_followed_to_its_end_is_possible(#[case] path: &str, #[case] code: String) {
    let sandbox = Sandbox::new().with(path, code).with("b.py", "from a import x\n");
    assert_eq!(sandbox.column("callers T.f", "certainty"), ["possible"]);
}

#[test]
fn a_long_chain_of_renaming_exports_loses_no_call() {
    let sandbox = Sandbox::new()
        .with("m0.ts", "export function f0() {}\n")
        .with("use.ts", "import { f200 } from './m200'\nf200()\n");
    for n in 1..=200 {
        sandbox.write(
            &format!("m{n}.ts"),
            format!("export {{ f{0} as f{n} }} from './m{0}'\n", n - 1),
        );
    }
    assert_eq!(sandbox.column("callers f0", "certainty"), ["possible"]);
}

const FILE_ENDINGS: &str =
    "py ts jsx go rs java cs rb php c cpp kt swift scala ex lua jl sh vue md json min.js x";
const PIECES: [&str; 32] = [
    "ping",
    "ping",
    "ping()",
    "a.ping(1)",
    "a::ping",
    "$ping",
    "ping?",
    "pings",
    "_ping",
    "é",
    "2ping",
    "\n",
    "\n",
    "\r\n",
    " ",
    " ",
    "def ",
    "fn ",
    "function ",
    "class ",
    "import ",
    "// ",
    "# ",
    "/* ",
    " */",
    "\"",
    "'",
    "{",
    "}",
    "(",
    ")",
    "=",
];

fn generated_file() -> impl Strategy<Value = (&'static str, String)> {
    let text = prop::collection::vec(prop::sample::select(&PIECES[..]), 0..60)
        .prop_map(|pieces| pieces.concat());
    (prop::sample::select(Vec::from_iter(FILE_ENDINGS.split(' '))), text)
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 12,
        rng_seed: RngSeed::Fixed(11),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn every_line_that_git_grep_finds_is_listed_or_counted(files in prop::collection::vec(generated_file(), 40)) {
        let sandbox = Sandbox::new();
        for (number, (ending, text)) in files.iter().enumerate() {
            sandbox.write(&format!("f{number}.{ending}"), text);
        }
        let found = Run::of(sandbox.command("git").args(["grep", "--no-index", "-nwo", "ping"])).stdout;
        let lines: BTreeSet<_> = found.lines().map(|line| line.trim_end_matches(":ping").to_owned()).collect();
        let all = sandbox.rows("callers ping --all");
        let listed: BTreeSet<_> = all.iter().map(|row| format!("{}:{}", row["file"].as_str().unwrap(), row["line"])).collect();
        prop_assert!(!lines.is_empty());
        prop_assert_eq!(Vec::from_iter(lines.difference(&listed)), [""; 0]);

        let answer = sandbox.ok("callers ping").stdout;
        let rows = answer.lines().filter(|line| line.starts_with(' ')).count();
        let summary = answer.lines().last().and_then(|line| line.strip_prefix("also: ")).unwrap_or_default();
        let counted: usize = summary.split(' ').filter_map(|word| word.parse::<usize>().ok()).sum();
        prop_assert_eq!(rows + counted, all.len());
    }
}

#[test]
fn a_request_file_shows_no_text() {
    let sandbox = Sandbox::new();
    sandbox.write("login.bru", "password: hunter2\n");
    sandbox.write("login.http", "password=hunter2\n");
    let rows = sandbox.rows("callers password --all");
    assert_eq!(rows.len(), 2);
    assert!(rows.iter().all(|row| row["text"].is_null()));
}
