//! Routes, on the projects in `fixtures/routes`, and functions without names.
//!
//! A line `--- PATH` starts a file. `=== routes` lists the signature of every route, so whatever
//! else looks like one is a decoy. Each line after `=== requests` gives a request and its handler.

use std::fs;
use std::path::{Path, PathBuf};

use grove::internals::{Project, ShowSource, routes_mentioned};
use rstest::rstest;
use serde_json::Value;

use crate::common::{GROVE, Run, Sandbox};

fn unpack(files: &str, change: fn(&str) -> String) -> Sandbox {
    let sandbox = Sandbox::new();
    for file in format!("\n{files}").split("\n--- ").skip(1) {
        let (path, text) = file.split_once('\n').unwrap_or((file, ""));
        sandbox.write(path, change(&format!("{text}\n")));
    }
    sandbox
}

/// The files, the routes and the requests.
fn sections(fixture: &Path) -> [String; 3] {
    let text = fs::read_to_string(fixture).unwrap();
    let (files, rest) = text.split_once("=== routes\n").unwrap();
    let (routes, requests) = rest.split_once("=== requests\n").unwrap();
    [files, routes, requests].map(str::to_owned)
}

fn ask(sandbox: &Sandbox, tool: &str, argument: &str) -> Vec<Value> {
    let run = Run::of(sandbox.command(GROVE).args([tool, argument, "--json"]));
    run.json().as_array().unwrap().clone()
}

#[rstest]
fn every_route_is_found_and_none_is_invented(#[files("fixtures/routes/*")] fixture: PathBuf) {
    let [files, routes, _] = sections(&fixture);
    let windows = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    for sandbox in [unpack(&files, str::to_owned), unpack(&files, windows)] {
        let found = sandbox.column("symbols . --kind route", "signature");
        assert_eq!(found, Vec::from_iter(routes.lines()));
    }
}

#[rstest]
fn a_request_leads_to_its_handler_and_back(#[files("fixtures/routes/*")] fixture: PathBuf) {
    let [files, _, requests] = sections(&fixture);
    let sandbox = unpack(&files, str::to_owned);
    for (request, handler) in requests.lines().map(|line| line.split_once(" -> ").unwrap()) {
        let rows = ask(&sandbox, "definition", request);
        let [route, found] = &rows[..] else { panic!("{request}: {rows:#?}") };
        assert_eq!(
            (&route["kind"], &route["certainty"]),
            (&"route".into(), &Value::Null),
            "{request}"
        );
        let id = found["id"].as_str().unwrap();
        assert!(id.contains(&format!(":{handler}@")), "{request}: {id}");
        if route["signature"].as_str().unwrap().contains(" => ") {
            let callers = ask(&sandbox, "callers", id);
            assert!(
                callers.iter().any(|row| row["in_function"] == route["name"]),
                "{id}: {callers:#?}"
            );
        }
    }
}

#[test]
fn a_question_about_a_request_gets_the_route_and_then_its_handler() {
    let [files, ..] = sections(Path::new("fixtures/routes/express.txt"));
    let sandbox = unpack(&files, str::to_owned);
    let project = Project::at(&sandbox.root()).unwrap();
    let answer =
        grove::internals::ask_index(&project, "which handler serves POST /api/orders/7?").unwrap();
    let ids: Vec<_> = answer.locations.iter().map(|location| &*location.id).take(2).collect();
    assert_eq!(ids, ["javascript:orders.js#POST /orders/:id@3", "javascript:orders.js#pay@2"]);
    assert_eq!(routes_mentioned(&project, "who reads /status at boot?").unwrap(), []);
    let source = Run::of(sandbox.command(GROVE).args(["source", ids[0]]));
    assert!(
        source.all().contains("its handler is javascript:orders.js#pay@2"),
        "{}",
        source.stdout
    );
}

#[test]
fn a_prefix_that_nothing_explains_makes_a_route_possible() {
    let sandbox = Sandbox::new().with("a.js", "app.get('/orders', (req, res) => {})\n");
    assert_eq!(ask(&sandbox, "definition", "GET /proxy/orders")[0]["certainty"], "possible");
    assert_eq!(ask(&sandbox, "definition", "POST /orders"), [] as [Value; 0]);
}

#[test]
fn routers_in_a_ring_and_long_chains_are_read() {
    let ring =
        "const a = Router(), b = Router();\na.use('/b', b);\nb.use('/a', a);\na.get('/x', f);\n";
    let chain = format!("new Hono(){}", ".get('/x', (c) => c)".repeat(300).replace(").", ")\n."));
    let sandbox = Sandbox::new().with("ring.js", ring).with("chain.js", chain);
    assert_eq!(sandbox.rows("outline chain.js").len(), 300);
    assert_eq!(sandbox.rows("outline ring.js --kind route").len(), 1);
}

#[test]
fn a_function_without_a_name_is_the_caller_of_what_it_calls() {
    let files = fs::read_to_string("fixtures/callbacks.txt").unwrap();
    let sandbox = unpack(&files, str::to_owned);
    let rows = sandbox.rows("callers audit");
    assert_eq!(rows.len(), files.matches("audit").count());
    for row in rows {
        let (_, caller) = row["text"].as_str().unwrap().rsplit_once(" in ").unwrap();
        assert_eq!(row["in_function"], caller, "{row}");
    }
}

#[test]
fn source_and_callers_take_its_id() {
    let sandbox = unpack(&fs::read_to_string("fixtures/callbacks.txt").unwrap(), str::to_owned);
    let project = Project::at(&sandbox.root()).unwrap();
    let mut ids = sandbox.column("symbols .", "id");
    ids.retain(|id| id.contains('"'));
    assert_eq!(ids.len(), 17);
    for id in ids {
        let question = ShowSource { id: Some(id.clone()), ..Default::default() };
        let found = question.find(&project).unwrap().0.remove(0);
        assert!(found.id == id && found.source.contains("audit"), "{id}: {}", found.source);
        assert_eq!(ask(&sandbox, "callers", &id)[0]["target"], id);
    }
}

#[test]
fn a_function_in_a_variable_is_called_through_that() {
    let code = "package a\nfunc walk() {}\nfunc A() {\n\twalk := func() {\n\t}\n\twalk()\n}\nfunc B() { walk() }\n";
    let sandbox = Sandbox::new().with("a.go", code);
    assert_eq!(sandbox.column("callers go:a.go#A.walk@4", "line"), ["6"]);
    assert_eq!(sandbox.column("callers go:a.go#walk@2", "line"), ["8"]);
}

#[test]
fn a_definition_in_a_callback_keeps_its_id() {
    let sandbox =
        Sandbox::new().with("a.js", "describe('cart', () => {\n  function fill() {}\n})\n");
    let ids = ["javascript:a.js#describe \"cart\"@1", "javascript:a.js#fill@2"];
    assert_eq!(sandbox.column("symbols .", "id"), ids);
}

#[test]
fn the_macros_of_rails_define_methods() {
    let code = "class Post\n  has_many :replies\n  scope :visible, -> { all }\n  def count = replies.size\nend\nPost.visible\n";
    let sandbox = Sandbox::new().with("post.rb", code);
    assert_eq!(sandbox.column("callers Post.replies", "certainty"), ["resolved"]);
    assert_eq!(sandbox.column("callers Post.visible", "certainty"), ["resolved"]);
}

#[rstest]
#[case("GET /orders/7", &["GET /orders/:id => loader", "GET /orders/:id => Order"])]
#[case("DELETE /orders/7", &["DELETE /orders/:id => action"])]
#[case("GET /orders/new", &["GET /orders/new => Blank"])]
#[case("POST /api/cart", &["POST /api/cart => pay"])]
#[case("PUT /api/cart", &[])]
#[case("GET /carts", &[])]
#[case("GET /acme/orders/new", &[])]
fn the_path_of_a_file_gives_a_route_to_what_it_exports(
    #[case] request: &str,
    #[case] signatures: &[&str],
) {
    let files = "--- package.json\n{\"dependencies\": {\"@remix-run/node\": \"2\"}}\n\
        --- next/package.json\n{\"dependencies\": {\"next\": \"15\"}}\n\
        --- express/app/routes/carts.js\nexport default function carts() {}\n\
        --- app/routes/orders.$id.tsx\nexport const loader = async () => {};\n\
        export function action() {}\nexport default function Order() {}\n\
        --- app/routes/orders.new.tsx\nfunction loader() {}\nexport default function Blank() {}\n\
        --- next/app/api/cart/route.ts\nfunction pay() {}\nexport { pay as POST };";
    let rows = ask(&unpack(files, str::to_owned), "definition", request);
    assert_eq!(Vec::from_iter(rows.iter().map(|row| &row["signature"])), signatures);
}

#[test]
fn a_handler_without_a_name_is_not_passed_over_for_a_worse_route() {
    let files = "--- package.json\n{\"dependencies\": {\"next\": \"15\"}}\n\
        --- pages/api/[id].js\nexport default function one() {}\n\
        --- pages/api/me.js\nimport wrap from 'lib';\nexport default wrap(1);";
    let sandbox = unpack(files, str::to_owned);
    Run::of(sandbox.command(GROVE).args(["definition", "GET /api/me"]))
        .exits(1)
        .says("pages/api/me.js serves");
}

#[test]
fn a_handler_that_only_hands_over_shows_what_that_calls() {
    let code = "const app = require('express')();\nfunction save() {}\nfunction pay() { save(); }\n\
        app.post('/pay', (req, res) => pay(req));\n";
    Sandbox::new().with("a.js", code).ok("definition /pay").says("a.js#pay@3\n calls save:3");
}

#[test]
fn a_query_needs_no_value_and_an_unknown_handler_is_called_so() {
    let code = "package a\nimport \"net/http\"\nfunc routes(mux *http.ServeMux, feed http.Handler) {\n\tmux.Handle(\"/feed/\", feed)\n}\n";
    Sandbox::new()
        .with("a.go", code)
        .ok("definition /feed/?all")
        .says("its handler is not resolved");
}
