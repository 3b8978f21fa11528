//! What `grove serve` and `grove-explore serve` have in common: the folder, and the protocol.

use std::fs;
use std::path::Path;

use rstest::rstest;
use serde_json::{Value, json};

use crate::client::Client;
use crate::common::{CONFIG, GROVE, Run};
use crate::server::{Api, Server, say};
use crate::support::{EXPLORE, HASH, Project, QUESTION};

/// The sample with a model. Its code and its config are also in the home folder.
fn sample() -> (Project, Server) {
    let (project, server) = Project::served(Api::Ollama, [say(HASH)]);
    for file in ["app/auth.py", CONFIG] {
        project.write(&format!("../home/{file}"), project.read(file));
    }
    (project, server)
}

fn serve(project: &Project, program: &str, started_in: &Path, dir: Option<&str>) -> Client {
    Client::of((**project).command(program).current_dir(started_in).arg("serve").args(dir))
}

/// A tool of `program`, and an argument for it, that lead to [`HASH`].
fn question_for(program: &str) -> (&'static str, &'static str, &'static str) {
    if program == GROVE {
        ("definition", "name", "hash_password")
    } else {
        ("explore", "question", QUESTION)
    }
}

fn ask(client: &mut Client, program: &str) -> (bool, String) {
    let (tool, key, value) = question_for(program);
    client.call(tool, json!({ key: value }))
}

#[track_caller]
fn assert_serves(mut client: Client, program: &str) {
    let (is_error, text) = ask(&mut client, program);
    assert!(!is_error && text.starts_with(HASH), "{text}");
}

#[rstest]
#[case("home", None, "is the home folder")]
#[case("home", Some("."), "is the home folder")]
#[case("home/app", Some(".."), "is the home folder")]
#[case("home", Some(""), "is the home folder")]
#[case("home", Some("${workspaceFolder}"), "is the home folder")]
#[case("link-to-home", None, "is the home folder")]
#[case("", None, "holds the home folder")]
#[case("/", None, "the root of the file system")]
fn a_folder_that_is_no_project_is_refused_at_each_call(
    #[values(GROVE, EXPLORE)] program: &str,
    #[case] started_in: &str,
    #[case] dir: Option<&str>,
    #[case] cause: &str,
) {
    let (project, server) = sample();
    project.link("../link-to-home", "home");
    fs::create_dir(project.outside("home/.git")).unwrap();
    let mut client = serve(&project, program, &project.outside(started_in), dir);
    assert!(client.request("tools/list", json!({}))["tools"][0].is_object());
    for _ in 0..2 {
        let (is_error, text) = ask(&mut client, program);
        assert!(
            is_error && text.contains(cause) && text.contains("serve PROJECT_FOLDER"),
            "{text}"
        );
    }
    assert!(server.received().is_empty());
}

#[rstest]
fn the_home_folder_is_served_if_it_is_named(#[values(GROVE, EXPLORE)] program: &str) {
    let (project, _server) = sample();
    let home = project.outside("home");
    for name in [home.to_str().unwrap(), "~"] {
        assert_serves(serve(&project, program, &home, Some(name)), program);
    }
}

#[rstest]
fn a_server_started_at_home_serves_the_project_that_it_is_given(
    #[values(GROVE, EXPLORE)] program: &str,
) {
    let (project, _server) = Project::served(Api::Ollama, [say(HASH)]);
    for name in [project.root().to_str().unwrap(), "~/../my projèct"] {
        assert_serves(serve(&project, program, &project.outside("home"), Some(name)), program);
    }
}

#[rstest]
fn a_variable_that_was_not_expanded_means_the_working_folder(
    #[values(GROVE, EXPLORE)] program: &str,
    #[values("${workspaceFolder}", "")] dir: &str,
) {
    let (project, _server) = sample();
    assert_serves(serve(&project, program, &project.root(), Some(dir)), program);
}

#[rstest]
#[case("nowhere", "cannot open nowhere")]
#[case("deploy.toml", "not a folder")]
fn a_name_that_is_no_folder_is_an_error(
    #[values(GROVE, EXPLORE)] program: &str,
    #[case] dir: &str,
    #[case] cause: &str,
) {
    Run::of((*Project::sample()).command(program).args(["serve", dir])).exits(1).says(cause);
}

#[rstest]
fn a_call_with_text_that_is_not_unicode_is_answered(
    #[values(GROVE, EXPLORE)] program: &str,
    #[values(br"\ud83d".as_slice(), br"\udc00".as_slice(), b"\xff".as_slice())] fault: &[u8],
) {
    let (project, _server) = sample();
    let mut client = serve(&project, program, &project.root(), None);
    let (tool, key, value) = question_for(program);
    let start = format!(
        r#"{{"method":"tools/call","params":{{"name":"{tool}","arguments":{{"{key}":"{value}"#
    );
    client.write(&[start.as_bytes(), fault, b"\"}},\"jsonrpc\":\"2.0\",\"id\":9}\n"].concat());
    let reply = client.receive();
    assert!(reply["id"] == 9 && reply["result"]["content"][0]["text"].is_string(), "{reply}");
}

fn ping_with(value: &str) -> String {
    format!(r#"{{"jsonrpc":"2.0","id":9,"method":"ping","params":{{"a":{value}}}}}"#)
}

#[rstest]
fn a_line_that_cannot_be_served_gets_an_error(#[values(GROVE, EXPLORE)] program: &str) {
    let (parse_error, invalid_request) = (-32700, -32600);
    let cases = [
        ("hello".to_owned(), parse_error, Value::Null),
        (r#"{"jsonrpc":"2.0","id":9,"method":"#.to_owned(), parse_error, Value::Null),
        ("[]".to_owned(), invalid_request, Value::Null),
        (r#"{"id":"a","method":"ping"}"#.to_owned(), invalid_request, json!("a")),
        (r#"{"jsonrpc":"2.0","id":9}"#.to_owned(), invalid_request, json!(9)),
        (r#"{"jsonrpc":"2.0","id":1.5,"method":"ping"}"#.to_owned(), invalid_request, json!(1.5)),
        (r#"{"jsonrpc":"2.0","id":null,"method":"ping"}"#.to_owned(), invalid_request, Value::Null),
        (ping_with("1e999"), invalid_request, json!(9)),
        (ping_with(&("[".repeat(500) + &"]".repeat(500))), invalid_request, json!(9)),
        (ping_with(&format!("\"{}\"", "x".repeat(17 << 20))), invalid_request, json!(9)),
    ];
    let (project, _server) = sample();
    let mut client = serve(&project, program, &project.root(), None);
    for (line, code, id) in cases {
        client.write(format!("{line}\n").as_bytes());
        let reply = client.receive();
        assert_eq!(
            (&reply["error"]["code"], reply.get("id")),
            (&json!(code), Some(&id)),
            "{line:.80}"
        );
    }
    assert_serves(client, program);
}

#[test]
fn what_is_no_request_gets_no_reply() {
    let project = Project::sample();
    let mut client = Client::start(&project);
    client.write(b"\r\n");
    client.send(json!({"method": "notifications/cancelled", "params": 3}));
    client.send(json!({"id": null, "error": {"code": -32700, "message": "an echo"}}));
    client.request("ping", json!({}));
    assert_eq!(client.notifications, [] as [Value; 0]);
}

#[test]
fn the_last_request_needs_no_line_feed() {
    let project = Project::sample();
    let mut client = Client::start(&project);
    client.write(ping_with("1").as_bytes());
    client.close_input();
    assert_eq!(client.receive()["id"], 9);
}
