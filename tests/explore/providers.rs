//! The ways in which real servers differ, misbehave and fail.

use std::time::{Duration, Instant};

use rstest::rstest;
use serde_json::{Value, json};

use crate::server::Api::{self, LlamaCpp, Ollama};
use crate::server::{Step, say, tools_in};
use crate::support::{HASH, LOGIN, Project, QUESTION};

const VLLM_WITHOUT_TOOLS: &str =
    r#""auto" tool choice requires --enable-auto-tool-choice and --tool-call-parser to be set"#;

fn look_up() -> Step {
    Step::Call("callers", json!({"name": "hash_password"}))
}

fn overflow(api: Api) -> Step {
    let error = match api {
        Ollama => json!("the input length exceeds the context length"),
        LlamaCpp => {
            json!({"type": "exceed_context_size_error", "message": "request (9000 tokens) exceeds"})
        }
    };
    Step::Status(400, json!({ "error": error }))
}

fn has_question(chat: &Value, question: &str) -> bool {
    chat["messages"][1]["content"].as_str().unwrap().contains(question)
}

#[rstest]
fn a_tool_result_goes_back_in_the_servers_own_form(#[values(Ollama, LlamaCpp)] api: Api) {
    let (project, server) = Project::served(api, [look_up(), say(LOGIN)]);
    project.ask(QUESTION).assert_from_model(&[LOGIN]);
    let messages = &server.chats()[1]["messages"];
    assert!(messages[1]["content"].as_str().unwrap().contains(HASH), "the candidates are offered");
    assert!(server.tool_results()[0].contains("login"));
    let call = &messages[2]["tool_calls"][0];
    if api == Ollama {
        assert_eq!(call["function"]["arguments"], json!({"name": "hash_password"}));
    } else {
        assert_eq!(call["function"]["arguments"], r#"{"name":"hash_password"}"#);
        assert_eq!(call["id"], messages[3]["tool_call_id"]);
    }
}

#[rstest]
fn a_call_written_as_bare_json_is_run(#[values(Ollama, LlamaCpp)] api: Api) {
    let bare = say(r#"{"name": "callers", "arguments": {"name": "hash_password"}}"#);
    let (project, server) = Project::served(api, [bare, say(LOGIN)]);
    project.ask(QUESTION).assert_from_model(&[LOGIN]);
    assert!(server.tool_results()[0].contains("login"));
}

#[rstest]
fn ollama_is_told_never_to_drop_messages(#[values("ollama", "llamacpp")] provider: &str) {
    let (project, server) = Project::served(Ollama, [say(LOGIN)]);
    project.set("provider", provider);
    project.ask(QUESTION).assert_from_model(&[LOGIN]);
    let chat = &server.chats()[0];
    assert_eq!((&chat["truncate"], &chat["shift"]), (&json!(false), &json!(false)));
    assert_eq!(chat["options"]["num_ctx"], 16_384);
}

#[test]
fn ollamas_context_grows_for_a_long_question() {
    let (project, server) = Project::served(Ollama, [say(LOGIN)]);
    let question = "Passwords are hashed twice. ".repeat(2000) + "Where?";
    project.ask(&question).assert_from_model(&[LOGIN]);
    assert_eq!(server.chats()[0]["options"]["num_ctx"], 32_768);
    assert!(has_question(&server.chats()[0], &question));
}

#[rstest]
fn after_an_overflow_the_request_shrinks_and_the_question_stays(
    #[values(Ollama, LlamaCpp)] api: Api,
) {
    let (project, server) = Project::served(api, [look_up(), look_up(), overflow(api), say(LOGIN)]);
    project.ask(QUESTION).assert_from_model(&[LOGIN]);
    let chats = server.chats();
    assert!(chats[3].to_string().len() < chats[2].to_string().len());
    assert!(has_question(&chats[3], QUESTION));
}

#[rstest]
fn a_small_context_loses_the_tools_before_the_question(#[values(Ollama, LlamaCpp)] api: Api) {
    let (project, server) = Project::served(api, [say(HASH)]);
    server.describe(2048, true);
    let question = "Passwords are hashed twice. ".repeat(120) + "Where?";
    project.ask(&question).assert_from_model(&[HASH]);
    assert!(has_question(&server.chats()[0], &question) && tools_in(&server.chats()[0]).is_empty());
}

#[rstest]
fn a_question_that_cannot_fit_is_refused_and_not_cut(#[values(Ollama, LlamaCpp)] api: Api) {
    let (project, server) = Project::served(api, [overflow(api)]);
    project.ask(QUESTION).assert_failed(&["too long for the model's context"]);
    let sent = server.chats().len();
    server.describe(2048, true);
    project.ask(&format!("{QUESTION}\n").repeat(1000)).assert_failed(&["2048 tokens"]);
    assert_eq!(server.chats().len(), sent);
}

#[rstest]
fn a_model_without_tools_chooses_through_a_schema(#[values(Ollama, LlamaCpp)] api: Api) {
    let (project, server) =
        Project::served(api, [say(&json!({"locations": [LOGIN, HASH]}).to_string())]);
    server.describe(8192, false);
    project.ask(QUESTION).assert_from_model(&[LOGIN, HASH]);
    let chat = &server.chats()[0];
    let schema = if api == Ollama {
        &chat["format"]
    } else {
        &chat["response_format"]["json_schema"]["schema"]
    };
    assert_eq!(schema["properties"]["locations"]["items"]["enum"][0], HASH);
    assert!(chat.get("tools").is_none());
}

#[rstest]
#[case::ollama(Ollama, json!({"error": "library/tiny:latest does not support tools"}))]
#[case::vllm(LlamaCpp, json!({"error": {"message": VLLM_WITHOUT_TOOLS, "code": 400}}))]
#[case::older_vllm(LlamaCpp, json!({"object": "error", "message": VLLM_WITHOUT_TOOLS}))]
fn tools_that_are_refused_late_are_withdrawn(#[case] api: Api, #[case] refusal: Value) {
    let (project, server) = Project::served(api, [Step::Status(400, refusal), say(HASH)]);
    project.ask(QUESTION).assert_from_model(&[HASH]);
    assert!(server.chats()[1].get("tools").is_none());
}

#[rstest]
#[case(Ollama, "ollama pull huge")]
#[case(LlamaCpp, "explore.model")]
fn an_unknown_model_is_named_with_those_that_exist(#[case] api: Api, #[case] fix: &str) {
    let (project, server) = Project::served(api, [say(HASH)]);
    project.set("model", "huge");
    server.route("/api/show", [Step::Status(404, json!({"error": "model 'huge' not found"}))]);
    project.ask(QUESTION).assert_failed(&["no model huge", "tiny", fix]);
    assert!(server.chats().is_empty());
}

#[test]
fn llama_cpps_model_may_be_named_by_its_file() {
    let (project, server) = Project::served(LlamaCpp, [say(HASH)]);
    server.route("/v1/models", [Step::Status(200, json!({"data": [{"id": "models/Tiny.gguf"}]}))]);
    project.ask(QUESTION).assert_from_model(&[HASH]);
}

#[test]
fn a_model_that_is_loading_is_waited_for() {
    let loading = || Step::Status(503, json!({"error": {"message": "Loading model", "code": 503}}));
    let (project, server) = Project::served(LlamaCpp, [loading(), say(HASH)]);
    server.route("/v1/models", [loading(), Step::Status(200, json!({"data": [{"id": "tiny"}]}))]);
    project.ask(QUESTION).assert_from_model(&[HASH]);
}

#[rstest]
fn a_busy_server_is_asked_again_no_sooner_than_it_says(
    #[values(Ollama, LlamaCpp)] api: Api,
    #[values(429, 503)] status: u16,
) {
    let script = [Step::Raw(status, String::new()), Step::Busy(status, "2"), say(LOGIN)];
    let (project, server) = Project::served(api, script);
    let started = Instant::now();
    project.ask(QUESTION).assert_from_model(&[LOGIN]);
    assert!(started.elapsed() >= Duration::from_secs(2));
    assert_eq!(server.chats()[0], server.chats()[2]);
}

#[rstest]
#[case(Step::Busy(429, "600"), "ask again in 600 s")]
#[case(Step::Busy(503, "Fri, 01 Jan 2100 00:00:00 GMT"), "503")]
#[case(Step::Raw(503, "the queue is full".into()), "the queue is full")]
fn a_server_that_stays_busy_is_given_up_with_its_own_words(
    #[case] busy: Step,
    #[case] cause: &str,
) {
    let (mut project, _server) = Project::served(Ollama, [busy]);
    project.env("GROVE_EXPLORE_TIMEOUT", "3");
    project.ask(QUESTION).assert_failed(&["busy", cause]);
}

#[test]
fn a_gateway_that_answers_503_for_unknown_routes_is_usable() {
    let (project, server) = Project::served(LlamaCpp, [say(LOGIN)]);
    server.route("/props", [Step::Raw(503, "no backend".into())]);
    project.ask(QUESTION).assert_from_model(&[LOGIN]);
}

#[test]
fn a_rate_limit_does_not_hide_that_the_server_is_ollama() {
    let (project, server) = Project::served(Ollama, [say(LOGIN)]);
    project.set("provider", "llamacpp");
    server.route("/api/version", [Step::Busy(429, "600")]);
    project.ask(QUESTION).assert_failed(&["429"]);
    assert!(server.chats().is_empty());
}

#[rstest]
fn only_parameters_that_both_servers_honour_are_sent(#[values(Ollama, LlamaCpp)] api: Api) {
    let (project, server) = Project::served(api, [say(HASH)]);
    project.set("steering", "strict");
    project.ask(QUESTION).assert_from_model(&[HASH]);
    let chat = &server.chats()[0];
    assert_eq!(
        if api == Ollama { &chat["options"]["num_predict"] } else { &chat["max_tokens"] },
        512
    );
    assert!(chat.get("tool_choice").is_none() && chat.get("max_completion_tokens").is_none());
}

#[rstest]
#[case::cut_arguments(LlamaCpp, Step::Call("grep", json!(r#"{"pattern": "BROKEN"#)))]
#[case::arguments_of_another_type(Ollama, Step::Call("grep", json!(["BROKEN"])))]
#[case::empty_message(Ollama, say(""))]
#[case::unparsed_by_the_server(Ollama, Step::Status(500, json!({"error": "error parsing tool call: BROKEN"})))]
fn a_broken_call_is_retried_and_never_sent_back(#[case] api: Api, #[case] broken: Step) {
    let (project, server) = Project::served(api, [broken, say(HASH)]);
    project.ask(QUESTION).assert_from_model(&[HASH]);
    let retry = server.chats()[1].to_string();
    assert!(retry.contains("cut off") && !retry.contains("BROKEN"));
}

#[rstest]
fn the_twelfth_turn_has_no_tools_and_is_the_last(#[values(Ollama, LlamaCpp)] api: Api) {
    let searches = (0..20).map(|number| Step::Call("find", json!({"pattern": number.to_string()})));
    let (project, server) = Project::served(api, searches);
    project.ask(QUESTION).assert_from_index();
    let with_tools: Vec<bool> =
        server.chats().iter().map(|chat| chat.get("tools").is_some()).collect();
    assert_eq!(with_tools, [[true; 11].as_slice(), &[false]].concat());
}

#[test]
fn a_model_that_repeats_one_call_is_made_to_answer() {
    let (project, server) = Project::served(Ollama, [look_up(), look_up(), look_up(), say(LOGIN)]);
    project.ask(QUESTION).assert_from_model(&[LOGIN]);
    let last = &server.chats()[3];
    assert!(last.get("tools").is_none() && last["format"].is_object());
}

#[test]
fn a_server_that_is_down_gives_the_fix_and_the_candidates() {
    // Bound, so that no other program has the port, but not listening.
    let socket = tokio::net::TcpSocket::new_v4().unwrap();
    socket.bind("127.0.0.1:0".parse().unwrap()).unwrap();
    let project = Project::sample();
    project.set("base_url", format!("http://{}/v1", socket.local_addr().unwrap()));
    project.ask(QUESTION).assert_failed(&["cannot reach", "ollama serve"]);
}

#[rstest]
#[case(Ollama, "/api/show")]
#[case(Ollama, "/api/chat")]
#[case(LlamaCpp, "/v1/chat/completions")]
fn a_server_that_hangs_is_given_up(#[case] api: Api, #[case] route: &'static str) {
    let (mut project, server) = Project::served(api, []);
    server.route(route, [Step::Hang]);
    project.env("GROVE_EXPLORE_TIMEOUT", "1");
    project.ask(QUESTION).assert_failed(&["timed out"]);
}

#[rstest]
#[case(Step::Raw(200, "<html>\u{1b}[2J welcome</html>".into()), "not a model server's reply")]
#[case(Step::Status(200, json!({"choices": [], "message": 3})), "not a model server's reply")]
#[case(Step::Raw(200, "x".repeat(5 << 20)), "more than 4 MiB")]
#[case(Step::Status(500, json!({"error": "out of memory"})), "out of memory")]
#[case(Step::Status(401, json!({"error": {"message": "no key"}})), "GROVE_EXPLORE_API_KEY")]
fn nonsense_from_the_server_is_explained(
    #[values(Ollama, LlamaCpp)] api: Api,
    #[case] nonsense: Step,
    #[case] cause: &str,
) {
    let output = Project::served(api, [nonsense]).0.ask(QUESTION);
    output.assert_failed(&[cause]);
    assert!(!output.stderr.contains('\u{1b}'));
}

#[test]
fn a_wrong_setting_gives_the_candidates_too() {
    let (project, _server) = Project::served(Ollama, [say(HASH)]);
    project.set("steering", "wild");
    project.ask(QUESTION).assert_failed(&["steering"]);
}
