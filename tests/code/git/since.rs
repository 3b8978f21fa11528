//! `callers --since`: the definitions that differ from a commit.

use std::fs;

use rstest::rstest;

use super::Repository;
use crate::common::Sandbox;

const STORE: &str =
    "def save(order):\n    return write(order, 'row')\n\ndef write(order, kind):\n    pass\n";
const VIEWS: &str = "from store import save\ndef checkout(order):\n    save(order)\n";

fn committed() -> Repository {
    let repository = Repository::new("");
    repository.sandbox.write("store.py", STORE);
    repository.sandbox.write("views.py", VIEWS);
    repository.commit_all();
    repository
}

/// Each change with its definition, and the files of its callers.
fn changes(sandbox: &Sandbox, reference: &str) -> Vec<String> {
    let describe = |row: &serde_json::Value| {
        let id =
            row["id"].as_str().unwrap().trim_start_matches("python:").split('@').next().unwrap();
        let callers =
            row["callers"].as_array().unwrap().iter().map(|site| site["file"].as_str().unwrap());
        format!("{} {id} {:?}", row["change"].as_str().unwrap(), Vec::from_iter(callers))
            .replace('"', "")
    };
    sandbox.rows(&format!("callers --since {reference}")).iter().map(describe).collect()
}

#[test]
fn a_caller_that_a_new_signature_left_behind_comes_first() {
    let sandbox = committed().sandbox;
    sandbox.replace("store.py", "def save(order)", "def save(order, user)");
    sandbox.replace("store.py", "    pass", "    print(kind)");
    sandbox.write("admin.py", "from store import save\ndef fix(order):\n    save(order, None)\n");
    let expected = [
        "signature store.py#save [views.py, admin.py]",
        "body store.py#write [store.py]",
        "added admin.py#fix []",
    ];
    assert_eq!(changes(&sandbox, "HEAD"), expected);
    insta::assert_snapshot!(sandbox.ok("callers --since HEAD").stdout);
}

#[rstest]
fn a_change_counts_wherever_it_has_got_to(
    #[values("status", "add -A", "commit -qam edit")] command: &str,
) {
    let repository = committed();
    repository.git("tag start");
    repository.sandbox.replace("store.py", "'row'", "'line'");
    repository.git(command);
    assert_eq!(changes(&repository.sandbox, "start"), ["body store.py#save [views.py]"]);
}

#[test]
fn what_the_other_branch_gained_since_the_fork_is_no_change() {
    let repository = committed();
    repository.git("branch feature");
    repository.sandbox.replace("store.py", "'row'", "'line'");
    repository.commit_all();
    repository.git("checkout -q feature");
    assert_eq!(changes(&repository.sandbox, "work/main"), [""; 0]);
}

#[test]
fn comments_and_layout_are_no_change() {
    let sandbox = committed().sandbox;
    let formatted = "\u{feff}# The store.\r\ndef save(\r\n\torder,\r\n):\r\n\treturn write(order, \"row\")  # Why.\r\n\
        def write(order, kind): pass\r\n";
    sandbox.write("store.py", formatted);
    sandbox.ok("callers --since HEAD").says("no definition has changed");
}

#[rstest]
fn a_deleted_file_shows_who_still_calls_into_it(#[values("status", "add -A")] command: &str) {
    let repository = committed();
    fs::remove_file(repository.sandbox.path("store.py")).unwrap();
    repository.git(command);
    assert_eq!(
        changes(&repository.sandbox, "HEAD"),
        ["removed store.py#save [views.py]", "removed store.py#write []"]
    );
}

#[test]
fn a_renamed_file_matters_until_its_callers_follow() {
    let repository = committed();
    repository.git("mv store.py storage.py");
    assert_eq!(changes(&repository.sandbox, "HEAD"), ["removed store.py#save [views.py]"]);
    repository.sandbox.replace("views.py", "from store", "from storage");
    assert_eq!(changes(&repository.sandbox, "HEAD"), [""; 0]);
}

#[test]
fn a_moved_function_counts_only_if_it_changed_on_the_way() {
    let sandbox = committed().sandbox;
    sandbox.write(
        "store.py",
        "from disk import write\ndef save(order):\n    return write(order, 'row')\n",
    );
    sandbox.write("disk.py", "def write(order, kind):\n    pass\n");
    assert_eq!(changes(&sandbox, "HEAD"), [""; 0]);
    sandbox.replace("disk.py", "pass", "print(kind)");
    assert_eq!(changes(&sandbox, "HEAD"), ["body disk.py#write [store.py]"]);
    assert_eq!(sandbox.column("callers --since HEAD", "moved_from"), ["python:store.py#write@4"]);
}

#[test]
fn the_tests_of_a_change_are_those_that_reach_it() {
    let repository = committed();
    repository
        .sandbox
        .write("tests/test_shop.py", "import views\ndef test_it():\n    views.checkout(1)\n");
    repository.sandbox.write("tests/test_else.py", "def test_it(): pass\n");
    repository.commit_all();
    repository.sandbox.replace("store.py", "'row'", "'line'");
    assert_eq!(
        repository.sandbox.column("callers --since HEAD --tests", "file"),
        ["tests/test_shop.py"]
    );
}

#[test]
fn a_commit_that_cannot_be_had_is_an_error_with_the_way_out() {
    let repository = committed();
    repository.sandbox.refuses("callers --since nowhere", 1).says("`nowhere` is no commit");
    repository.sandbox.refuses("callers --since=--output=made", 1).says("is no commit");

    repository.commit_all();
    repository.git("clone -q --depth 1 --no-local . ../shallow");
    repository
        .sandbox
        .grove("-C ../shallow callers --since HEAD~1")
        .exits(1)
        .says("git fetch --unshallow");
    Sandbox::new().with("a.py", STORE).refuses("callers --since HEAD", 1).says("git repository");
}

#[test]
fn no_command_from_the_repository_runs() {
    let repository = committed();
    repository.sandbox.write(".gitattributes", "*.py filter=x diff=x\n");
    let settings = "[core]\nfsmonitor = touch ran\npager = touch ran\n[diff]\nexternal = touch ran\n\
        [diff \"x\"]\ntextconv = touch ran\ncommand = touch ran\n[filter \"x\"]\nclean = touch ran\nsmudge = touch ran\n";
    repository.append(".git/config", settings);
    repository.sandbox.replace("store.py", "'row'", "'line'");
    assert_eq!(changes(&repository.sandbox, "HEAD"), ["body store.py#save [views.py]"]);
    assert!(!repository.sandbox.has("ran") && !repository.sandbox.has(".git/ran"));
}

#[rstest]
#[case("a.vue", "<script>\nfunction total() { return 1 }\n</script>\n")]
#[case("a.sql", "create view total as select 1;\n")]
fn code_without_a_tree_of_its_own_is_compared_too(#[case] path: &str, #[case] code: &str) {
    let repository = Repository::new("");
    repository.sandbox.write(path, code);
    repository.commit_all();
    repository.sandbox.replace(path, "1", "2");
    assert_eq!(repository.sandbox.column("callers --since HEAD", "change"), ["body"]);
}

#[test]
fn what_nothing_calls_has_its_other_uses_listed() {
    let repository = Repository::new("");
    let limits = |value: u32| String::from_iter((0..20).map(|it| format!("MAX{it} = {value}\n")));
    repository.sandbox.write("limits.py", limits(1));
    let uses = String::from_iter((0..20).map(|it| format!("print(limits.MAX{it})\n")));
    repository.sandbox.write("main.py", format!("import limits\n{uses}"));
    repository.sandbox.write("test_limits.py", "def test_it():\n    pass\n");
    repository.commit_all();
    let sandbox = repository.sandbox;
    sandbox.write("limits.py", limits(2));
    sandbox.replace("test_limits.py", "pass", "assert 1");
    assert_eq!(sandbox.rows("callers --since HEAD")[0]["references"][0]["line"], 2);
    sandbox.ok("callers --since HEAD").says("used at main.py:21").says("test_limits.py (1)");
}

#[test]
fn a_use_of_what_is_gone_or_has_moved_is_a_suspect() {
    let repository = Repository::new("");
    let sandbox = &repository.sandbox;
    sandbox.write(
        "a.py",
        "KEY = 'hunter2'\nLIMIT = 3\nclass Cart:\n    def __init__(self, size): pass\n",
    );
    sandbox.write("old.py", "def hook(): pass\n");
    sandbox.write(
        "u.py",
        "from a import LIMIT, Cart\nfrom old import hook\nprint(LIMIT, hook, Cart(1))\n",
    );
    repository.commit_all();
    sandbox.write("a.py", "class Cart:\n    pass\n");
    fs::rename(sandbox.path("old.py"), sandbox.path("new.py")).unwrap();
    let rows = sandbox.rows("callers --since HEAD");
    let lines = |name: &str, field: &str| {
        let row = rows.iter().find(|row| row["id"].as_str().unwrap().contains(name)).unwrap();
        Vec::from_iter(row[field].as_array().unwrap().iter().map(|it| it["line"].as_u64().unwrap()))
    };
    assert_eq!(lines("#LIMIT", "references"), [1, 3]);
    assert_eq!(lines("#hook", "references"), [2, 3]);
    assert_eq!(lines("__init__", "callers"), [3]);
    sandbox.ok("callers --since HEAD").says("removed KEY@1 KEY").never_says("hunter2");
}

#[test]
fn a_caller_in_a_renamed_file_or_another_folder_is_still_untouched() {
    let repository = Repository::new("");
    let sandbox = &repository.sandbox;
    sandbox.write("lib/store.py", STORE);
    sandbox.write("views.py", VIEWS.replace("store", "lib.store"));
    repository.commit_all();
    sandbox.replace("lib/store.py", "def save(order)", "def save(order, user)");
    sandbox.ok("callers --since HEAD -d lib").says("views.py:3 [checkout] save(order) (untouched)");
    sandbox.replace("views.py", "save(order)", "save(order, 1)");
    sandbox.ok("callers --since HEAD -d lib").says("views.py:3").never_says("untouched");
    sandbox.replace("views.py", "save(order, 1)", "save(order)");
    fs::rename(sandbox.path("views.py"), sandbox.path("pages.py")).unwrap();
    sandbox.ok("callers --since HEAD").says("pages.py:3 [checkout] save(order) (untouched)");
}

#[test]
fn a_name_that_is_imported_from_elsewhere_is_a_change() {
    let sandbox = committed().sandbox;
    sandbox.replace("views.py", "from store", "from other");
    sandbox.ok("callers --since HEAD").says("have changed in views.py");
}

#[test]
fn a_caller_that_takes_a_new_result_differently_is_touched() {
    let repository = Repository::new("");
    let code = "package a\nfunc has(id int) bool { return true }\nfunc f() {\n\tok := has(1)\n}\nfunc g() {\n\tfound := has(2)\n}\n";
    repository.sandbox.write("a.go", code);
    repository.commit_all();
    let sandbox = repository.sandbox;
    sandbox.replace("a.go", "int) bool", "int) (bool, error)");
    sandbox.replace("a.go", "ok :=", "ok, err :=");
    let run = sandbox.ok("callers --since HEAD");
    run.says("found := has(2) (untouched)").never_says("has(1) (untouched)");
}

#[test]
fn a_method_that_only_a_framework_calls_has_the_users_of_its_class() {
    let repository = Repository::new("");
    let job = "from airflow import Base\nclass Job(Base):\n    def execute(self): return 1\n";
    repository.sandbox.write("job.py", job);
    repository.sandbox.write("dag.py", "from job import Job\nJob.partial()\n");
    repository.sandbox.write("jobs.yml", "class: Job\n");
    repository.commit_all();
    repository.sandbox.replace("job.py", "return 1", "return 2");
    repository
        .sandbox
        .ok("callers --since HEAD")
        .says("its class is named at dag.py:2, jobs.yml:1");
}

#[test]
fn a_call_that_the_diff_has_touched_shows_its_code() {
    let sandbox = committed().sandbox;
    sandbox.replace("store.py", "def save(order)", "def save(order, user)");
    sandbox.replace("views.py", "    save(order)", "    save(order.id)");
    sandbox.ok("callers --since HEAD").says("views.py:3 [checkout] save(order.id)\n");
}

#[rstest]
#[case::a_lost_import("views.py", "def checkout(order):\n    save(order)\n")]
#[case::a_new_script("job.py", "import store\nstore.save(1)\n")]
#[case::a_lost_export("index.js", "export { one } from './lib';\n")]
fn a_change_outside_every_definition_is_named(#[case] path: &str, #[case] text: &str) {
    let repository = committed();
    repository.sandbox.write("index.js", "export { one, two } from './lib';\n");
    repository.commit_all();
    repository.sandbox.write(path, text);
    repository.sandbox.ok("callers --since HEAD").says(&format!("have changed in {path}"));
}

#[test]
fn a_folder_selects_a_change_that_has_moved_into_it() {
    let sandbox = committed().sandbox;
    fs::remove_file(sandbox.path("store.py")).unwrap();
    sandbox.write("db/store.py", STORE.replace("def save(order)", "def save(order, user)"));
    assert_eq!(changes(&sandbox, "HEAD -d db")[0], "signature db/store.py#save [views.py]");
}

#[rstest]
#[case::java(
    "A.java",
    "class A { void f(int a) {} }\nclass B extends A { void f(int a) { } }\n",
    "f(int a) {}",
    "f(int a, int b) {}",
    "A.java#B.f@2"
)]
#[case::go(
    "a.go",
    "package a\ntype S interface { Put(a int) }\ntype M struct{}\nfunc (m M) Put(a int) {}\n",
    "int) {}",
    "int, b int) {}",
    "a.go#S.Put@2"
)]
#[case::java_interface(
    "A.java",
    "interface S { void f(int a); }\nclass B implements S { public void f(int a) {} }\n",
    "f(int a);",
    "f(int a, int b);",
    "A.java#B.f@2"
)]
#[case::typescript_interface(
    "a.ts",
    "interface S { f(a: Map<X, Y>): void }\nclass B implements S { f(b: X) {} }\n",
    "f(b: X)",
    "f(b: X, c: X)",
    "a.ts#S.f@1"
)]
#[case::rust_trait(
    "lib.rs",
    "trait S { fn f(&self, a: u8); }\nstruct B;\nimpl S for B { fn f(&self, b: u8,) {} }\n",
    "a: u8",
    "a: u8, c: u8",
    "lib.rs#B.f@3"
)]
#[case::go_interface(
    "a.go",
    "package a\ntype S interface { Put(a int); Get() }\ntype M struct{}\nfunc (m M) Put(a int) {}\n\
     func (m M) Get() {}\ntype N struct{}\nfunc (n N) Put(a int) {}\n",
    "int); Get",
    "int, b int); Get",
    "a.go#M.Put@4"
)]
#[case::rust_lifetimes(
    "lib.rs",
    "trait S { fn f(&self, a: P<'a, 'b, 'c>); }\nstruct B;\nimpl S for B { fn f(&self, b: P<'a, 'b, 'c>) {} }\n",
    "a: P",
    "c: u8, a: P",
    "lib.rs#B.f@3"
)]
#[case::cpp_void(
    "a.cpp",
    "struct A { virtual int f(void); };\nstruct B : A { int f() { return 1; } };\n",
    "(void)",
    "(int a)",
    "a.cpp#B.f@2"
)]
#[case::typed_object(
    "a.ts",
    "interface H { run(a: number): void }\nconst o: H = { run(a) {} };\nconst p = { run(a) {} };\n",
    "a: number",
    "a: number, b: number",
    "a.ts#o.run@2"
)]
#[case::python_alias(
    "a.py",
    "class A:\n  def f(self, a): pass\nB = A\nclass C(B):\n  def f(self, a: dict[str, int]): pass\n",
    "a): pass",
    "a, b): pass",
    "a.py#C.f@5"
)]
#[case::brackets_in_generics(
    "a.rs",
    "trait T { fn f<F: Fn() -> u8>(&self, a: F); }\nstruct S;\nimpl T for S { fn f<F: Fn() -> u8>(&self, a: F) {} }\n",
    "a: F);",
    "a: F, b: u8);",
    "a.rs#S.f@3"
)]
#[case::ruby_without_brackets(
    "a.rb",
    "class A\n  def run a\n  end\nend\nclass B < A\n  def run x\n  end\nend\n",
    "run a",
    "run a, b",
    "a.rb#B.run@6"
)]
#[case::a_long_signature(
    "a.py",
    &format!("class A:\n  def f(self, {0}, a): pass\nclass B(A):\n  def f(self, {0}, x): pass\n", "p".repeat(300)),
    ", a)",
    ", a, b)",
    "a.py#B.f@4"
)]
fn a_base_or_an_override_with_the_old_parameters_is_named(
    #[case] path: &str,
    #[case] code: &str,
    #[case] old: &str,
    #[case] new: &str,
    #[case] relative: &str,
) {
    let repository = committed();
    repository.sandbox.write(path, code);
    repository.commit_all();
    repository.sandbox.replace(path, old, new);
    repository.sandbox.ok("callers --since HEAD").says(&format!("old parameters: {relative}\n"));
}

#[test]
fn an_old_default_is_not_shown() {
    let repository = committed();
    repository.sandbox.write("login.py", "def login(user, pw='hunter2', mode='a'): pass\n");
    repository.commit_all();
    repository.sandbox.write("login.py", "def login(user, pw, mode='a'): pass\n");
    repository.sandbox.ok("callers --since HEAD").says("was def login(user, pw=…, mode='a')");
    repository.sandbox.ok("callers --since HEAD --json").never_says("hunter2");
}

#[rstest]
#[case("a.c", "#define KEY hunter2\n#define SIGN(x) hmac(x, \"hunter2\")\n", "#define SIGN(x)")]
#[case("a.rb", "def m(k: 'hunter2', l: %q(hunter2))\nend\n", "def m(k: …, l: …")]
#[case("a.ts", "function h(k = `hunter2`) {}\n", "function h(k = …)")]
#[case("a.php", "<?php\ndefine('KEY', 'hunter2');\n", "removed KEY@2 KEY (")]
#[case("A.java", "enum A { X(hunter2); }\n", "X@1 X (")]
#[case("a.cpp", "const int A{hunter2}, B{2};\n# define d hunter2\n", "# define d (")]
#[case("a.kt", "val pin by lazy { hunter2 }\n", "val pin (")]
#[case("a.py", "def f(a='x', b=\"\"\"{\"pw\": \"hunter2\"}\"\"\"): pass\n", "def f(a=…, b=…")]
#[case("a.cs", "class A { void F(string a = @\"C:\\\", string b = \"hunter2\") {} }", "a = @…")]
#[case("a.ts", "function f(a = /'/, b = 'hunter2') {}\n", "function f(a = …")]
#[case("a.ts", "function f(a = `x${g(`, `, `hunter2`)}`) {}\n", "function f(a = …")]
#[case("a.rs", "extern \"C\" fn f<'a>(x: &'a str) {}\n", "extern … fn f<'a>(x: &'a str)")]
#[case("a.rs", "const K: &str = \"hunter2\";\nfn f<'a>(x: &'a str) {}\n", "fn f<'a>(x: &'a str)")]
#[case("a.js", "db.connect('a://b:hunter2@c', function () {\n  go();\n});\n", "connect \"…\"@1")]
#[case(
    "a.js",
    "it('logs in', () => {\n  hash('hunter2', () => {\n  });\n});\n",
    "it \"logs in\"@1"
)]
#[case("a.rb", "def f\n  PG.connect('hunter2') do |c|\n    c.go\n  end\nend\n", "connect \"…\"@2")]
#[case("a.js", "const app = express();\napp.post('/v1/bot1:hunter2', go);\n", "POST /v1/…@2")]
#[case("a.js", "const PIN = hunter2, get = (u) => u;\n", "get@1 get = (u)")]
#[case("a.js", "function f(a = [/hunter2/]) {}\n", "function f(a = […")]
#[case("a.sql", "CREATE FUNCTION f(a text DEFAULT $$hunter2$$) RETURNS int AS 'x';\n", "DEFAULT …")]
#[case("a.php", "<?php\nfunction f($a = <<<X\nhunter2\nX) {}\n", "f($a = …")]
#[case("a.ex", "defmodule M do\n  def f(%{a: a}, b), do: a\nend\n", "def f(%{a: a}, b)")]
#[case("a.cpp", "struct A { ~A() {} };\n", "@1 ~A()")]
#[case("a.py", "def f(a, /, b): pass\n", "def f(a, /, b)")]
fn an_old_value_is_not_shown(#[case] path: &str, #[case] code: &str, #[case] shown: &str) {
    let repository = committed();
    repository.sandbox.write(path, code);
    repository.commit_all();
    repository.sandbox.write(path, "");
    repository.sandbox.ok("callers --since HEAD").says(shown).never_says("hunter2");
    repository.sandbox.ok("callers --since HEAD --json").never_says("hunter2");
}

#[rstest]
#[case::a_new_parameter("total(self)", "total(self, tax)")]
#[case::a_new_name("def total", "def sum")]
#[case::a_new_body("return 1", "return 2")]
fn a_template_that_uses_a_method_is_named(#[case] old: &str, #[case] new: &str) {
    let repository = committed();
    repository.sandbox.write("cart.py", "class Cart:\n    def total(self): return 1\n");
    repository.sandbox.write("cart.html", "<p>The total is\n{{ cart.total }}</p>\n");
    repository.sandbox.write("cart.j2", "{{ cart.total() }}\n");
    repository.sandbox.write("style.css", ".total { color: red }\n");
    repository.commit_all();
    repository.sandbox.replace("cart.py", old, new);
    repository.sandbox.ok("callers --since HEAD").says("text of cart.html:2, cart.j2:1\n");
}

#[rstest]
#[case("a.tmpl", "{{ .total }}")]
#[case("a.j2", "{{ cart | total }}")]
#[case("a.j2", "{{ carts[0].total }}")]
#[case("a.tpl", "{$cart->total}")]
#[case("a.haml", "= cart&.total")]
#[case("templates/mail.txt", "Your cart.total is {{ cart.total }}")]
#[case("templates/docs/mail.txt", "It is <%= cart.total %>")]
#[case("templates/sitemap.xml", "<url>{{ cart.total }}</url>")]
fn each_form_of_a_use_in_a_template_counts(#[case] path: &str, #[case] text: &str) {
    let repository = committed();
    repository.sandbox.write("cart.py", "class Cart:\n    def total(self): return 1\n");
    repository.sandbox.write(path, text);
    repository.sandbox.write("page.j2", "{{ a }}. total | total\n");
    repository.sandbox.write("style.css", "td.total { color: red }\n");
    repository.commit_all();
    repository.sandbox.write("cart.py", "class Cart: pass\n");
    repository.sandbox.ok("callers --since HEAD").says(&format!("text of {path}:1\n"));
}

#[test]
fn a_deleted_script_is_known_by_its_first_line() {
    let repository = committed();
    repository.sandbox.write("tool", "#!/usr/bin/env python3\ndef run(): pass\n");
    repository.sandbox.write("LICENSE", "Use it.\n");
    repository.commit_all();
    repository.git("rm -q tool LICENSE");
    let answer = repository.sandbox.ok("callers --since HEAD");
    answer.says("tool\n removed run@2").never_says("LICENSE");
}

#[test]
fn a_template_that_cannot_be_read_is_named() {
    let repository = committed();
    repository.sandbox.write("huge.j2", "{{ order.save }}\n".repeat(1000));
    let huge = fs::File::options().write(true).open(repository.sandbox.path("huge.j2")).unwrap();
    huge.set_len(1 << 30).unwrap();
    repository.sandbox.write("store.py", "");
    repository.sandbox.ok("callers --since HEAD").says("skipped: huge.j2");
}

#[rstest]
#[case("a.ts", "export const LIMIT = 1, OTHER = 2;\n")]
#[case("a.ts", "/** The most. */\nconst LIMIT = 1, OTHER = 2,\n  THIRD = 3;\n")]
#[case("a.py", "LIMIT, OTHER = 1, 2\n")]
#[case("a.py", "LIMIT = OTHER = 1\n")]
#[case("A.java", "class A {\n  int LIMIT = 1, OTHER = 2;\n}\n")]
fn the_first_name_of_a_statement_changes_too(#[case] path: &str, #[case] code: &str) {
    let repository = committed();
    repository.sandbox.write(path, code);
    repository.commit_all();
    repository.sandbox.replace(path, "= 1", "= 5");
    repository.sandbox.ok("callers --since HEAD").says("LIMIT@").never_says("THIRD");
}

#[test]
fn a_function_keeps_its_signature_when_a_later_one_of_the_statement_changes() {
    let repository = committed();
    repository.sandbox.write("a.js", "const f = (a) => 1, g = (b) => 2;\nf(1);\n");
    repository.commit_all();
    repository.sandbox.replace("a.js", "(b)", "(b, c)");
    repository.sandbox.ok("callers --since HEAD").says("signature g@1").never_says("signature f@");
    repository.sandbox.replace("a.js", "(a)", "(a, c)");
    repository.sandbox.ok("callers --since HEAD").says("signature f@1");
}

#[test]
fn a_plain_name_in_another_language_is_no_use_of_what_is_gone() {
    let repository = committed();
    repository.sandbox.write("a.go", "package a\nfunc init() {}\n");
    repository.sandbox.write("x.min.js", "a.init();".repeat(2000));
    repository.commit_all();
    repository.sandbox.write("a.go", "package a\n");
    repository.sandbox.ok("callers --since HEAD").says("func init() (no use is left)");
}

#[rstest]
#[case("a.py", "from b import STEP\n", "def f(n): return n // STEP\n", "have changed in a.py")]
#[case("a.ts", "import { h } from './b';\n", "const u = `http://${h}`;\n", "have changed in a.ts")]
#[case("a.rs", "use std::io::Write;\n", "fn f() { out.flush(); }\n", "taken out of a.rs")]
#[case("__init__.py", "from .m import thing\n", "", "taken out of __init__.py")]
#[case("a.ts", "export ", "const host = 1;\n", "signature host@1")]
fn a_lost_import_or_export_is_named(
    #[case] path: &str,
    #[case] lost: &str,
    #[case] rest: &str,
    #[case] answer: &str,
) {
    let repository = committed();
    repository.sandbox.write(path, format!("{lost}{rest}"));
    repository.commit_all();
    repository.sandbox.write(path, rest);
    repository.sandbox.ok("callers --since HEAD").says(answer);
}

#[test]
fn a_class_is_named_beside_its_namesake() {
    let repository = committed();
    let job = "from airflow import Base\nclass CleanUp(Base):\n    def execute(self): return 1\n";
    repository.sandbox.write("new.py", job);
    repository.sandbox.write("old.py", job);
    repository.sandbox.write("plan.py", "import new, old\nold.CleanUp()\nJOBS = [new.CleanUp]\n");
    repository.commit_all();
    repository.sandbox.replace("new.py", "return 1", "return 2");
    repository.sandbox.ok("callers --since HEAD").says("its class is named at plan.py:3\n");
}

#[cfg(unix)]
#[test]
fn the_action_adds_the_changes_to_the_summary_as_code() {
    let sandbox = committed().sandbox;
    sandbox.replace("store.py", "def save(order)", "def save(order, user)");
    let mut script = sandbox.command("bash");
    script.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/.github/actions/grove-plan/changes.sh"));
    let script = script.env("GROVE_SINCE", "HEAD").env("GITHUB_STEP_SUMMARY", "../summary");
    crate::common::Run::of(script).exits(0);
    let summary = sandbox.read("../summary");
    assert!(summary.contains("\n\n    store.py\n     signature save@1"), "{summary}");
}
