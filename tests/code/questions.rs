//! Whole questions in one call: depth, implementations, related code and the tests to run.

use rstest::rstest;

use crate::common::Sandbox;

fn shop() -> Sandbox {
    let store =
        "def write(row): pass\ndef save(order):\n    write(order)\n    write(order.lines)\n";
    let views = "from store import save\ndef checkout(order):\n    save(order)\n    order.notify()\n\
        def retry(order):\n    checkout(order)\n    save(order)\n    retry(order)\ndef main():\n    retry(1)\n";
    Sandbox::new()
        .with("store.py", store)
        .with("views.py", views)
        .with("other.py", "def save(): pass\ndef idle():\n    save()\n")
        .with("tests/test_a_other.py", "from other import idle\ndef test_idle():\n    idle()\n")
        .with("tests/test_far.py", "from views import main\ndef test_main():\n    main()\n")
        .with("tests/test_near.py", "from store import write\ndef test_write():\n    write(1)\n")
}

#[test]
fn a_tree_has_each_function_once_at_its_least_depth() {
    let sandbox = shop();
    let question = "callers write --depth 3";
    let (callers, depths) =
        (sandbox.column(question, "in_function"), sandbox.column(question, "depth"));
    let mut found: Vec<_> =
        callers.iter().zip(&depths).map(|(caller, depth)| format!("{caller} {depth}")).collect();
    found.sort();
    assert_eq!(found, ["checkout 2", "main 3", "retry 2", "save 1", "test_write 1"]);
    insta::assert_snapshot!(sandbox.ok(question).says("[checkout] <- retry").stdout);
}

#[test]
fn a_wide_tree_keeps_its_nearest_rows_and_says_how_to_go_on() {
    let mut code = String::from("def leaf(): pass\ndef near(): leaf()\n");
    code.extend((0..3000).map(|number| format!("def far{number}(): near()\n")));
    code += "def last(): leaf()\n";
    let sandbox = Sandbox::new().with("a.py", code);
    sandbox
        .ok("callers leaf --depth 2 --limit 20")
        .says("[last]")
        .says("cut at depth 2")
        .says("To go on");
    assert_eq!(sandbox.rows("callers leaf --depth 2").len(), 3002);
}

#[rstest]
#[case("callers", "<NAME>")]
#[case("callers save --depth 0", "starts at 1")]
#[case("callers save --depth 2 --all", "one of them")]
#[case("callers save --since HEAD", "takes no name")]
#[case("source nothing", "nothing")]
#[case("definition nothing --implementations", "nothing")]
fn a_question_without_an_answer_says_why(#[case] question: &str, #[case] cause: &str) {
    assert!(
        !shop()
            .command(crate::common::GROVE)
            .args(question.split(' '))
            .output()
            .unwrap()
            .status
            .success()
    );
    shop().grove(question).says(cause);
}

#[test]
fn source_takes_several_names_and_no_file() {
    let run = shop().ok("source write checkout missing");
    run.says("def write(row)").says("order.notify()").says("missing").never_says("def retry");
}

#[test]
fn related_code_is_what_a_function_calls_and_what_calls_it() {
    let sandbox = shop();
    let found = sandbox.ok("source checkout --related --json").json();
    assert_eq!(found["calls"][0]["id"], "python:store.py#save@2");
    assert_eq!(found["unresolved_calls"][0], "notify");
    assert_eq!(found["callers"][0]["id"], "python:views.py#retry@5");
    insta::assert_snapshot!(sandbox.ok("source checkout --related").stdout);
}

#[test]
fn the_nearest_test_file_comes_first() {
    assert_eq!(
        shop().column("callers write --tests", "file"),
        ["tests/test_near.py", "tests/test_far.py"]
    );
}

#[rstest]
#[case::python(
    "a.py",
    "class Shape:\n  def area(self): pass\nclass Box(Shape): pass\nclass Cube(Box):\n  def area(self): pass\n\
        class Field:\n  def area(self): pass\n",
    ["3", "4"],
    "5"
)]
#[case::typescript(
    "a.ts",
    "interface Shape { area(): number }\ninterface Box extends Shape {}\nclass Cube implements Box {\n  area() { return 1 }\n}\n\
        class Field { size() {} }\n",
    ["2", "3"],
    "4"
)]
#[case::java(
    "A.java",
    "interface Shape { int area(); }\nabstract class Box implements Shape {}\nclass Cube extends Box {\n  public int area() { return 1; }\n\
        int area(int scale) { return 1; }\n}\nclass Field { int area() { return 1; } }\n",
    ["2", "3"],
    "4"
)]
#[case::go(
    "a.go",
    "package a\ntype Shape interface { area() int }\ntype Cube struct{}\nfunc (Cube) area() int { return 1 }\n\
        type Box struct{ Cube }\ntype Field struct{}\nfunc (Field) area(scale int) int { return 1 }\ntype Sizes []int\n",
    ["3", "5"],
    "4"
)]
#[case::rust(
    "lib.rs",
    "trait Shape { fn area(&self); }\ntrait Solid: Shape {}\nstruct Cube;\nimpl Shape for Cube {\n  fn area(&self) {}\n}\n\
        struct Field;\nimpl Field { fn area(&self) {} }\n",
    ["2", "3"],
    "5"
)]
fn implementations_include_indirect_ones_and_no_namesake(
    #[case] path: &str,
    #[case] code: &str,
    #[case] subtypes: [&str; 2],
    #[case] method: &str,
) {
    let sandbox = Sandbox::new().with(path, code);
    assert_eq!(sandbox.column("definition Shape --implementations", "line"), subtypes);
    assert_eq!(sandbox.column("definition Shape.area --implementations", "line"), [method]);
}
