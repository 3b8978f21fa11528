//! What may reach the model, and which servers may be reached.

use rstest::rstest;
use serde_json::{Value, json};

use crate::server::Api::{LlamaCpp, Ollama};
use crate::server::{Server, Step, say};
use crate::support::{HASH, Project, QUESTION};

/// A name that never resolves. Its requests go to the scripted server, acting as the proxy.
const REMOTE: &str = "http://models.invalid/v1";

const SECRET: &str = "def hash_passwords_secretly(key='hunter2'):\n    return helper()\n";

fn with_secrets(script: impl IntoIterator<Item = Step>) -> (Project, Server) {
    let (project, server) = Project::served(Ollama, script);
    project.write(".gitignore", "private/\nlocal.py\n");
    project.write(".git/info/exclude", "excluded.py\n");
    project.write("../home/.config/git/ignore", "global.py\n");
    for path in [
        "private/keys.py",
        "app/local.py",
        "excluded.py",
        "global.py",
        "../outside.py",
        ".git/hook.py",
    ] {
        project.write(path, SECRET);
    }
    project.write("app/uses.py", "from app.local import *\nfrom app.local import key\nkey()\n");
    project.write("app/local.py", format!("{SECRET}def key(value='hunter2'): pass\n"));
    for (link, target) in
        [("links/inside.py", "../private/keys.py"), ("links/outside.py", "../../outside.py")]
    {
        project.write("links/real.py", "");
        project.link(link, target);
    }
    (project, server)
}

#[track_caller]
fn assert_nothing_leaks(calls: Vec<(&'static str, Value)>) {
    let count = calls.len();
    let steps = calls.into_iter().map(|(name, arguments)| Step::Call(name, arguments));
    let (project, server) = with_secrets(steps.chain([say(HASH)]));
    project.ask(QUESTION).assert_from_model(&[HASH]);
    assert_eq!(server.tool_results().len(), count);
    let sent = json!(server.chats()).to_string();
    assert!(
        !sent.contains("hunter2") && !sent.contains("secretly"),
        "{:#?}",
        server.tool_results()
    );
}

#[rstest]
fn a_file_that_the_walk_leaves_out_cannot_be_named(
    #[values(
        "private/keys.py",
        "app/../app/local.py",
        "excluded.py",
        "global.py",
        "../outside.py",
        ".git/hook.py",
        "links/inside.py",
        "links/outside.py"
    )]
    file: &str,
) {
    assert_nothing_leaks(vec![
        ("outline", json!({"file": file})),
        ("source", json!({"id": format!("python:{file}#key@3")})),
        ("symbols", json!({"dir": file})),
        ("definition", json!({"at": format!("{file}:1:5")})),
        ("grep", json!({"pattern": "def", "path": file})),
    ]);
}

#[rstest]
fn no_search_finds_an_ignored_file(
    #[values(".", "app", "private", "links", "..", ".git")] dir: &str,
) {
    assert_nothing_leaks(vec![
        ("map", json!({"dir": dir})),
        ("symbols", json!({"dir": dir})),
        ("callers", json!({"name": "helper", "dir": dir})),
        ("definition", json!({"at": "app/uses.py:3:1"})),
        ("grep", json!({"pattern": "key", "path": dir})),
    ]);
}

#[test]
fn an_ignored_file_is_neither_listed_nor_a_location() {
    let find = Step::Call("find", json!({"pattern": "*.py"}));
    let (project, server) =
        with_secrets([find, say("private/keys.py:1\n../outside.py:1\nlinks/inside.py:1")]);
    project.ask(QUESTION).assert_from_index();
    let listed = &server.tool_results()[0];
    assert!(listed.contains("auth.py") && !listed.contains("keys") && !listed.contains("local"));
}

#[rstest]
fn credentials_never_reach_the_model(
    #[values(".env", "deploy/key.pem", "secrets.yml", ".mcp.json", "linked.txt")] file: &str,
    #[values(true, false)] is_in_git: bool,
) {
    let calls = [
        Step::Call("grep", json!({"pattern": "key"})),
        Step::Call("grep", json!({"pattern": "key", "path": file})),
        Step::Call("grep", json!({"pattern": "key", "path": "alias.py"})),
        Step::Call("symbols", json!({"dir": file, "refs": true})),
        say(&format!("{file}:2\n{HASH}")),
    ];
    let (project, server) = Project::served(Ollama, calls);
    project.write(".git/HEAD", "");
    if !is_in_git {
        std::fs::remove_dir_all(project.root().join(".git")).unwrap();
    }
    project.write(file, "#!/bin/sh\nkey=hunter2\n");
    project.write("notes.txt", "the key is elsewhere\n");
    project.link("alias.py", file);
    project.link(".env.local", "linked.txt");
    project.ask(QUESTION).assert_from_model(&[HASH]);
    let sent = json!(server.chats()).to_string();
    assert!(
        sent.contains("elsewhere") && !sent.contains("hunter2"),
        "{:#?}",
        server.tool_results()
    );
}

#[rstest]
#[case("main.tf", "# The vault token is hunter2.\n")]
#[case("database.yml.erb", "vault: hunter2 <%= 1 %>\n")]
fn a_line_of_settings_is_located_but_not_quoted(#[case] file: &str, #[case] text: &str) {
    let place = format!("{file}:1");
    let calls = [Step::Call("grep", json!({"pattern": "vault"})), say(&place)];
    let (project, server) = Project::served(Ollama, calls);
    project.write(file, text);
    let from_index = project.run(&["ask", "--no-model", "vault"]).stdout;
    let from_model = project.ask("vault").stdout;
    for text in [from_index, from_model, json!(server.chats()).to_string()] {
        assert!(text.contains(&place) && !text.contains("hunter2"), "{text}");
    }
}

fn remote() -> (Project, Server) {
    let (mut project, proxy) = Project::served(LlamaCpp, [say(HASH)]);
    project.set("base_url", REMOTE);
    project.env("HTTP_PROXY", &proxy.origin);
    (project, proxy)
}

#[test]
fn a_remote_endpoint_hears_nothing_until_it_is_approved() {
    let (project, proxy) = remote();
    project.ask(QUESTION).assert_failed(&[REMOTE, "grove-explore trust"]);
    assert!(proxy.received().is_empty());

    assert!(project.run(&["trust"]).stdout.contains(REMOTE));
    project.ask(QUESTION).assert_from_model(&[HASH]);

    let heard = proxy.received().len();
    assert!(project.run(&["trust", "--revoke"]).stdout.starts_with("Withdrew"));
    project.ask(QUESTION).assert_failed(&["not approved"]);
    assert_eq!(proxy.received().len(), heard);
}

#[rstest]
fn approval_is_for_one_endpoint(
    #[values(
        "http://other.invalid/v1",
        "http://models.invalid:81/v1",
        "http://models.invalid/team/v1"
    )]
    other: &str,
) {
    let (project, proxy) = remote();
    project.run(&["trust"]);
    project.set("base_url", other);
    project.ask(QUESTION).assert_failed(&["not approved"]);
    assert!(proxy.received().is_empty());
}

#[test]
fn approval_is_for_one_project_and_kept_outside_it() {
    let (first, _proxy) = remote();
    first.run(&["trust"]);
    assert_eq!(std::fs::read_dir(first.root().join(".grove")).unwrap().count(), 1);
    let (mut second, proxy) = remote();
    second.env("HOME", first.outside("home").to_str().unwrap());
    second.ask(QUESTION).assert_failed(&["not approved"]);
    assert!(proxy.received().is_empty());
}

#[rstest]
fn a_cloud_model_needs_approval_even_on_loopback(
    #[values("big:cloud", "big:120b-CLOUD")] model: &str,
) {
    let (project, server) = Project::served(Ollama, [say(HASH)]);
    project.set("model", model);
    project.ask(QUESTION).assert_failed(&["cloud model", "grove-explore trust"]);
    assert!(server.received().is_empty());
    project.run(&["trust"]);
    project.ask(QUESTION).assert_from_model(&[HASH]);
}

#[rstest]
fn a_cloud_model_under_a_plain_name_is_found_out(#[values("ollama", "llamacpp")] provider: &str) {
    let (project, server) = Project::served(Ollama, [say(HASH)]);
    project.set("provider", provider);
    server.route("/api/show", [Step::Status(200, json!({"remote_host": "https://cloud.invalid"}))]);
    project.ask(QUESTION).assert_failed(&["cloud model tiny"]);
    assert!(server.chats().is_empty());
    project.run(&["trust"]);
    project.ask(QUESTION).assert_from_model(&[HASH]);
}

#[test]
fn loopback_needs_no_approval_and_takes_no_proxy() {
    let (mut project, server) = Project::served(Ollama, [say(HASH)]);
    project.set("base_url", server.origin.replace("127.0.0.1", "localhost"));
    let proxy = Server::start(Ollama, []);
    ["HTTP_PROXY", "http_proxy", "ALL_PROXY"]
        .into_iter()
        .for_each(|name| project.env(name, &proxy.origin));
    assert!(project.run(&["trust"]).stdout.contains("needs no approval"));
    project.ask(QUESTION).assert_from_model(&[HASH]);
    assert!(proxy.received().is_empty());
}

#[test]
fn a_redirect_is_not_followed() {
    let elsewhere = Server::start(Ollama, [say(HASH)]);
    let (project, _server) =
        Project::served(Ollama, [Step::Redirect(format!("{}/api/chat", elsewhere.origin))]);
    project.ask(QUESTION).assert_failed(&["redirects are not followed"]);
    assert!(elsewhere.received().is_empty());
}

#[test]
fn the_api_key_reaches_the_server_and_nothing_else() {
    let echo = Step::Status(401, json!({"error": "sk-12345 has expired"}));
    let (mut project, server) = Project::served(LlamaCpp, [echo]);
    project.set("tap", true);
    project.env("GROVE_EXPLORE_API_KEY", "sk-12345");
    let output = project.ask(QUESTION);
    assert!(server.received().iter().all(|request| request.head.contains("Bearer sk-12345")));
    for text in [output.stderr, project.run(&["tap", "--json"]).stdout] {
        assert!(text.contains("has expired") && !text.contains("sk-12345"));
    }
}
