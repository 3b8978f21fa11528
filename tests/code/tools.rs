//! The tools' arguments and answers.

use serde_json::json;

use crate::common::Sandbox;

fn shop() -> Sandbox {
    let models = "class User:\n    def save(self):\n        log()\n\n    def rename(self):\n        self.save()\n\n\
        class Order:\n    def save(self):\n        self.save()\n\nclass Admin(User):\n    pass\n\nLIMIT = 3\nfrom .log import log\n";
    let views = "from shop.models import Order, LIMIT\nfrom shop.log import log as note\n\n\
        def show(user):\n    # user.save()\n    user.save()\n    Order.save('save()')\n    note(LIMIT)\n";
    Sandbox::new()
        .with("shop/models.py", models)
        .with("shop/views.py", views)
        .with("shop/log.py", "def log(): pass\n")
}

#[test]
fn json_has_the_documented_fields() {
    let sandbox = shop();
    let first = |arguments: &str| sandbox.ok(&format!("{arguments} --json")).json()[0].clone();
    let (id, signature) = ("python:shop/models.py#User.save@2", "def save(self):");
    assert_eq!(
        first("outline shop/models.py --kind method"),
        json!({"id": id, "name": "save", "kind": "method", "line": 2, "col": 9, "parent": "User", "signature": signature})
    );
    assert_eq!(
        first("outline shop/log.py --detail 0"),
        json!({"name": "log", "kind": "function", "line": 1})
    );
    let symbol = json!({
        "id": id, "name": "save", "kind": "method", "is_definition": true, "file": "shop/models.py",
        "line": 2, "col": 9, "start_byte": 16, "end_byte": 45, "signature": signature, "parent": "User",
    });
    assert_eq!(first("symbols . --name save"), symbol);
    assert_eq!(first("definition User.save"), symbol);
    assert_eq!(first("outline shop/models.py --kind method --detail 2"), symbol);
    assert_eq!(
        first("callers save"),
        json!({"file": "shop/models.py", "line": 6, "col": 14, "in_function": "User::rename", "text": "self.save()", "source": "structural", "certainty": "resolved", "target": id})
    );
    let entry = json!({"id": id, "name": "save", "kind": "method", "parent": "User", "row": 2, "signature": signature, "references": ["log"], "targets": ["python:shop/log.py#log@1"]});
    assert_eq!(
        first("map . --name User.save"),
        json!({"file": "shop/models.py", "entries": [entry]})
    );
}

#[test]
fn text_is_grouped_by_file() {
    let sandbox = shop();
    let commands = [
        "outline shop/models.py",
        "symbols . --name LIMIT --refs",
        "source shop/models.py rename",
        "callers save",
        "map shop",
        "definition save",
    ];
    insta::assert_snapshot!(
        commands
            .map(|command| format!("$ grove {command}\n{}", sandbox.ok(command).stdout))
            .join("\n")
    );
}

#[test]
fn names_match_exactly_or_in_part() {
    let sandbox = shop();
    assert_eq!(sandbox.column("symbols . --name USER", "name"), ["User"]);
    assert_eq!(sandbox.column("symbols . --name use", "name"), [""; 0]);
    for form in [
        "symbols . --name-contains NAM",
        "symbols . --name nam --name-contains",
        "symbols --name nam --name-contains shop",
    ] {
        assert_eq!(sandbox.column(form, "name"), ["rename"]);
    }
}

#[test]
fn kinds_include_their_relatives() {
    let sandbox =
        Sandbox::new().with("a.rs", "struct S;\nenum E {}\ntrait T { fn m(); }\nfn f() {}\n");
    assert_eq!(sandbox.column("symbols . --kind class", "name"), ["S", "E"]);
    assert_eq!(sandbox.column("symbols . --kind function", "name"), ["m", "f"]);
    assert_eq!(sandbox.column("symbols . --kind trait", "name"), ["T"]);
    sandbox.grove("symbols . --kind thing").exits(1).says("the kinds are function, method");
}

#[test]
fn a_qualifier_rules_out_other_receivers() {
    let sandbox = shop();
    assert_eq!(sandbox.column("callers save", "line"), ["6", "10", "6", "7"]);
    assert_eq!(sandbox.column("callers User.save", "text"), ["self.save()", "user.save()"]);
}

#[test]
fn a_qualifier_may_be_a_module_or_inherit() {
    let sandbox = shop();
    assert_eq!(sandbox.column("definition shop.models.Order.save", "line"), ["9"]);
    assert_eq!(sandbox.column("definition Admin.save", "parent"), ["User"]);
    assert_eq!(sandbox.column("definition Order.rename", "id"), [""; 0]);
}

#[test]
fn callers_follows_an_alias() {
    assert_eq!(shop().column("callers log", "text"), ["log()", "note(LIMIT)"]);
}

#[test]
fn a_call_in_unparsed_code_is_textual() {
    let sandbox =
        Sandbox::new().with("a.c", "#define A() run(\"run()\")\nvoid f(void) { run(); }\n");
    assert_eq!(sandbox.column("callers run", "source"), ["textual", "structural"]);
}

#[test]
fn a_signature_is_cut_at_200_characters() {
    let sandbox =
        Sandbox::new().with("a.py", format!("def f(\n{}):\n    pass\n", "    é,\n".repeat(500)));
    let signature = &sandbox.column("outline a.py", "signature")[0];
    assert!(signature.starts_with("def f(é, é, ") && signature.ends_with('…'));
    assert_eq!(signature.chars().count(), 200);
}

#[test]
fn a_limit_says_what_it_left_out() {
    let sandbox = shop();
    assert_eq!(sandbox.column("callers save --limit 1", "line"), ["6"]);
    sandbox.ok("callers save --limit 1").says("showing 1 of 4 calls");
}

#[test]
fn paths_are_relative_to_the_working_folder() {
    let sandbox = shop().with("top.py", "def top(): pass\n");
    assert_eq!(sandbox.column("-C shop definition top -d ..", "id"), ["python:../top.py#top@1"]);
    assert_eq!(sandbox.column("-C shop definition --at views.py:8:5", "file"), ["log.py"]);
}

#[test]
fn control_characters_do_not_reach_the_terminal() {
    Sandbox::new()
        .with("a.py", "x = '\x1b[2J'\n")
        .ok("outline a.py")
        .never_says("\x1b")
        .says("[2J");
}
