//! `grove-explore serve`.

use std::fs;

use serde_json::json;

use crate::client::Client;
use crate::server::Api::Ollama;
use crate::server::{Server, Step, say};
use crate::support::{HASH, LOGIN, Project, QUESTION, eventually};

/// Asks [`QUESTION`] as request 7, without waiting for the reply.
fn begin_call(client: &mut Client) {
    let params = json!({"name": "explore", "arguments": {"question": QUESTION}, "_meta": {"progressToken": 7}});
    client.send(json!({"id": 7, "method": "tools/call", "params": params}));
}

fn cancel_call(client: &mut Client) {
    client.send(json!({"method": "notifications/cancelled", "params": {"requestId": 7}}));
}

/// The sample, with so much code in `bulk/` that one thread scans it for far longer than a test runs.
fn with_a_long_scan() -> (Project, Server) {
    let (mut project, server) = Project::served(Ollama, [say(HASH)]);
    project.write("bulk/0.py", "def f(a):\n    return g(a)\n".repeat(1000));
    for number in 1..10_000 {
        fs::hard_link(project.path("bulk/0.py"), project.path(&format!("bulk/{number}.py")))
            .unwrap();
    }
    project.env("RAYON_NUM_THREADS", "1");
    (project, server)
}

#[test]
fn the_one_tool_is_listed_without_a_word_to_the_provider() {
    let (project, server) = Project::served(Ollama, []);
    let mut client = Client::start(&project);
    assert_eq!(client.hello["serverInfo"]["name"], "grove-explore");
    let listed = client.request("tools/list", json!({}));
    insta::assert_snapshot!(format!("{:#}", listed["tools"]));
    assert!(server.received().is_empty());
}

#[test]
fn a_call_reports_progress_and_reads_the_settings_afresh() {
    let (project, server) =
        Project::served(Ollama, [Step::Call("find", json!({"pattern": "a"})), say(LOGIN)]);
    let mut client = Client::start(&project);
    let (is_error, text) = client.explore(json!({"question": QUESTION}));
    assert!(!is_error && text.starts_with(LOGIN) && text.lines().count() == 1, "{text}");
    let steps: Vec<f64> = client
        .notifications
        .iter()
        .map(|note| note["params"]["progress"].as_f64().unwrap())
        .collect();
    assert!(steps.len() >= 3 && steps.is_sorted_by(|a, b| a < b), "{steps:?}");

    project.set("model", "other");
    client.explore(json!({"question": QUESTION}));
    assert_eq!(server.chats().last().unwrap()["model"], "other");
}

#[test]
fn a_failure_has_the_cause_the_fix_and_the_candidates_in_ten_lines() {
    let (project, _server) = Project::served(Ollama, [Step::Raw(500, "out of\nmemory".into())]);
    (0..20).for_each(|number| project.write(&format!("f{number}.py"), "def password(): pass\n"));
    let (is_error, text) = Client::start(&project).explore(json!({"question": QUESTION}));
    assert!(
        is_error && ["out of memory", "hint:", HASH].iter().all(|part| text.contains(part)),
        "{text}"
    );
    assert_eq!(text.lines().count(), 10);
}

#[test]
fn a_file_that_could_not_be_read_is_named() {
    let (project, _server) = Project::served(Ollama, [say("none")]);
    project.write("wide.py", "def quaternion():\0");
    let (_, text) = Client::start(&project).explore(json!({"question": "quaternion"}));
    assert!(text.contains("\nskipped: wide.py"), "{text}");
    let run = project.run(&["ask", "--no-model", QUESTION]).says("skipped: wide.py");
    assert!(!run.stdout.contains("wide.py"));
}

#[test]
fn wrong_arguments_do_not_stop_the_server() {
    let (project, _server) = Project::served(Ollama, [say(HASH)]);
    let mut client = Client::start(&project);
    for arguments in [json!({}), json!({"question": 3}), json!({"question": " "})] {
        let (is_error, text) = client.explore(arguments);
        assert!(is_error && text.contains("question"), "{text}");
    }
    assert!(!client.explore(json!({"question": QUESTION})).0);
}

#[test]
fn cancelling_a_call_closes_its_request_to_the_model() {
    let (project, server) = Project::served(Ollama, [Step::Hang, say(HASH)]);
    let mut client = Client::start(&project);
    begin_call(&mut client);
    eventually(|| server.chats().len() == 1);
    cancel_call(&mut client);
    eventually(|| server.abandoned() == 1);
    assert!(client.explore(json!({"question": QUESTION})).1.starts_with(HASH));
}

#[test]
fn cancelling_a_call_stops_its_scan() {
    let (mut project, _server) = with_a_long_scan();
    project.env("GROVE_EXPLORE_TIMEOUT", "20");
    let mut client = Client::start(&project);
    begin_call(&mut client);
    while !client.receive()["params"]["message"].to_string().contains("indexing") {}
    cancel_call(&mut client);
    // Calls scan in turn, so this one is answered in time only if the first scan has stopped.
    project.write(".gitignore", "bulk/\n");
    let (is_error, text) = client.explore(json!({"question": QUESTION}));
    assert!(!is_error && text.starts_with(HASH), "{text}");
}

#[test]
fn closing_the_input_ends_a_call_to_a_model_that_hangs() {
    let (project, server) = Project::served(Ollama, [Step::Hang]);
    let mut client = Client::start(&project);
    begin_call(&mut client);
    eventually(|| server.chats().len() == 1);
    client.close_input();
    let mut reply = client.receive();
    while reply["id"] != 7 {
        reply = client.receive();
    }
    assert!(reply["result"].to_string().contains("input was closed"), "{reply}");
    eventually(|| server.abandoned() == 1);
}

#[test]
fn the_time_limit_covers_the_first_scan_which_then_goes_on() {
    let (mut project, server) = with_a_long_scan();
    project.env("GROVE_EXPLORE_TIMEOUT", "2");
    let mut client = Client::start(&project);
    for _ in 0..2 {
        let (is_error, text) = client.explore(json!({"question": QUESTION}));
        assert!(
            is_error && text.contains("still being indexed") && text.contains("ask again"),
            "{text}"
        );
        // Now only the first call's scan can hold up the second.
        project.write(".gitignore", "bulk/\n");
    }
    assert!(server.received().is_empty());
}

#[test]
fn a_wait_that_would_outlast_an_agents_patience_is_not_begun() {
    let (project, _server) = Project::served(Ollama, [Step::Busy(429, "55"), say(LOGIN)]);
    let (is_error, text) = Client::start(&project).explore(json!({"question": QUESTION}));
    assert!(is_error && text.contains("ask again in 55 s") && text.contains(HASH), "{text}");
}

#[test]
fn a_wrong_time_limit_still_gives_the_candidates() {
    let (mut project, _server) = Project::served(Ollama, [say(LOGIN)]);
    project.env("GROVE_EXPLORE_TIMEOUT", "soon");
    let (is_error, text) = Client::start(&project).explore(json!({"question": QUESTION}));
    assert!(is_error && text.contains("GROVE_EXPLORE_TIMEOUT") && text.contains(HASH), "{text}");
}
