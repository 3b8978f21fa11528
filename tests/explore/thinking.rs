//! Models that think before they answer.

use rstest::rstest;
use serde_json::{Value, json};

use crate::server::Api::{self, LlamaCpp, Ollama};
use crate::server::{Server, Step, say};
use crate::support::{LOGIN, Project, QUESTION, SEND};

/// A reply that ends at the limit of tokens.
fn cut(api: Api, message: Value) -> Step {
    let body = match api {
        Ollama => json!({"message": message, "done_reason": "length"}),
        LlamaCpp => json!({"choices": [{"message": message, "finish_reason": "length"}]}),
    };
    Step::Status(200, body)
}

fn only_thought() -> Step {
    cut(LlamaCpp, json!({"content": "", "reasoning_content": "Let me see"}))
}

fn reply_limits(server: &Server) -> Vec<u64> {
    let limit =
        |chat: &Value| chat["max_tokens"].as_u64().or(chat["options"]["num_predict"].as_u64());
    server.chats().iter().filter_map(limit).collect()
}

/// Makes the server one that says nothing of itself.
fn disguise(server: &Server) {
    server.route("/props", []);
    server.route("/v1/models", [Step::Status(200, json!({"data": [{"id": "tiny"}]}))]);
}

#[rstest]
#[case::qwen3(json!({"details": {"family": "qwen3"}}), json!(false))]
#[case::gpt_oss(json!({"details": {"family": "gptoss"}}), json!("low"))]
#[case::a_switch(json!({"thinking": {"values": [true, false]}}), json!(false))]
#[case::levels(json!({"thinking": {"values": ["high", "low"]}}), json!("low"))]
#[case::no_choice(json!({"thinking": {"values": [true]}}), json!(true))]
fn ollama_is_asked_for_the_least_thought_and_given_room(
    #[case] mut shown: Value,
    #[case] think: Value,
) {
    let (project, server) = Project::served(Ollama, [say(LOGIN)]);
    shown["capabilities"] = json!(["completion", "tools", "thinking"]);
    server.route("/api/show", [Step::Status(200, shown)]);
    project.ask(QUESTION).assert_from_model(&[LOGIN]);
    assert_eq!(server.chats()[0]["think"], think);
    assert_eq!(reply_limits(&server), [4096]);
}

#[rstest]
#[case::llama_cpp(json!({"id": "tiny", "meta": {}}))]
#[case::vllm(json!({"id": "tiny", "max_model_len": 32_768}))]
fn a_known_server_is_asked_to_switch_thinking_off(#[case] listed: Value) {
    let (project, server) = Project::served(LlamaCpp, [say(LOGIN)]);
    disguise(&server);
    server.route("/v1/models", [Step::Status(200, json!({"data": [listed]}))]);
    project.ask(QUESTION).assert_from_model(&[LOGIN]);
    let switches = json!({"enable_thinking": false, "reasoning_effort": "low"});
    assert_eq!(server.chats()[0]["chat_template_kwargs"], switches);
}

#[test]
fn another_server_gets_the_switches_only_when_needed_and_until_it_refuses_them() {
    let refusal = Step::Status(400, json!({"error": {"message": "Unrecognized request argument"}}));
    let search = Step::Call("find", json!({"pattern": "a"}));
    let (project, server) =
        Project::served(LlamaCpp, [only_thought(), refusal, search, say(LOGIN)]);
    disguise(&server);
    project.ask(QUESTION).assert_from_model(&[LOGIN]);
    for field in ["chat_template_kwargs", "reasoning_effort"] {
        let sent: Vec<bool> = server.chats().iter().map(|chat| chat.get(field).is_some()).collect();
        assert_eq!(sent, [false, true, false, false]);
    }
}

#[rstest]
#[case(Ollama, json!({"content": "", "thinking": SEND}))]
#[case(Ollama, json!({"content": format!("<think>Perhaps {SEND}")}))]
#[case(LlamaCpp, json!({"content": "", "reasoning_content": SEND}))]
#[case(LlamaCpp, json!({"content": null, "reasoning": SEND}))]
#[case(LlamaCpp, json!({"content": null}))]
fn a_reply_spent_on_thought_gets_more_room_once_and_is_then_explained(
    #[case] api: Api,
    #[case] message: Value,
) {
    let (project, server) = Project::served(api, [cut(api, message.clone()), say(LOGIN)]);
    project.ask(QUESTION).assert_from_model(&[LOGIN]);
    assert_eq!(reply_limits(&server), [512, 4096]);

    let (project, server) = Project::served(api, [cut(api, message)]);
    project.ask(QUESTION).assert_failed(&["tiny spent its whole reply on thinking", "4096"]);
    assert_eq!(server.chats().len(), 2);
}

#[test]
fn room_for_thought_is_no_more_than_half_of_a_small_context() {
    let (project, server) = Project::served(LlamaCpp, [only_thought(), say(LOGIN)]);
    server.describe(4096, true);
    project.ask(QUESTION).assert_from_model(&[LOGIN]);
    assert!((1024..=2048).contains(&reply_limits(&server)[1]));
}

#[test]
fn a_model_that_only_ever_thinks_is_explained_though_nothing_was_cut() {
    let reply = json!({"message": {"content": "", "thinking": "Done."}, "done_reason": "stop"});
    let (project, _server) = Project::served(Ollama, [Step::Status(200, reply)]);
    project.ask(QUESTION).assert_failed(&["on thinking"]);
}

#[test]
fn a_place_that_was_only_thought_of_is_no_answer() {
    let thought = format!("It could be\n{SEND}\n");
    let (project, _server) = Project::served(Ollama, [say(&format!("{thought}</think>\n{LOGIN}"))]);
    project.ask(QUESTION).assert_from_model(&[LOGIN]);

    let (project, server) = Project::served(Ollama, [cut(Ollama, json!({"content": thought}))]);
    server.route("/api/show", [Step::Status(200, json!({"capabilities": ["tools", "thinking"]}))]);
    project.ask(QUESTION).assert_failed(&["on thinking"]);
}

#[test]
fn a_timeout_after_thought_names_the_thinking() {
    let (mut project, _server) = Project::served(LlamaCpp, [only_thought(), Step::Hang]);
    project.env("GROVE_EXPLORE_TIMEOUT", "4");
    project.ask(QUESTION).assert_failed(&["timed out", "thinking"]);
}
