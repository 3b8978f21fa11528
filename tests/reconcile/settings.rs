//! `grove config`.

use grove::internals::SETTINGS;
use rstest::rstest;
use serde_json::json;

use crate::common::{CONFIG, GROVE, MODES, Run, Sandbox};

#[rstest]
#[case("ignore", &["a.md,b.md", r#"["a.md","b.md"]"#], r#"["a.md","b.md"]"#)]
#[case("explore.provider", &["llamacpp", "LlamaCpp"], "llamacpp")]
#[case("explore.base_url", &["http://127.0.0.1:9/v1"], "http://127.0.0.1:9/v1")]
#[case("explore.model", &["007"], "007")]
#[case("explore.model", &["a\"b\\"], "a\"b\\")]
#[case("explore.steering", &["STRICT"], "strict")]
#[case("explore.allowed_tools", &["Grove,rg", r#"["grove","RG"]"#], r#"["grove","rg"]"#)]
#[case("explore.tap", &["true", "True", "yes", "on"], "true")]
#[case("explore.trace_retain", &["0"], "0")]
#[case("groove.port", &["65535", "65,535"], "65535")]
#[case("groove.journalistInterval", &["1k"], "1000")]
#[case("groove.rotationThreshold", &["0.07", "7%", ".07"], "0.07")]
#[case("groove.autoRotation", &["false", "No", "OFF"], "false")]
#[case("groove.qcThreshold", &["1"], "1")]
#[case("groove.maxAgents", &["6"], "6")]
#[case("groove.defaultProvider", &["Codex"], "codex")]
#[case("groove.safety.autoRotate", &["off"], "false")]
#[case("groove.safety.tokenCeilingPerAgent", &["1100000", "1_100_000", "1,100,000", "1.1M"], "1100000")]
#[case("groove.safety.roleMultipliers.backend", &["2.5"], "2.5")]
fn a_setting_is_set_read_and_unset(
    #[case] key: &str,
    #[case] spellings: &[&str],
    #[case] expected: &str,
) {
    let project = Sandbox::new().in_mode("mcp");
    let (original, default) = (project.files(), project.ok(&format!("config get {key}")).stdout);
    let validator = jsonschema::validator_for(&project.ok("config schema").json()).unwrap();
    for spelling in spellings {
        project.ok(&format!("config set {key} {spelling}"));
        assert_eq!(project.ok(&format!("config get {key}")).stdout.trim_end(), expected);
        validator.validate(&project.json(CONFIG)).unwrap();
        project.ok(&format!("config unset {key}"));
        assert_eq!(project.ok(&format!("config get {key}")).stdout, default);
        assert_eq!(project.files(), original);
    }
}

#[rstest]
#[case("groove.port 70000", "from 1 to 65535")]
#[case("groove.maxAgents -1", "at least 1")]
#[case("groove.maxAgents 1.5", "whole number")]
#[case("groove.maxAgents 1,5", "whole number")]
#[case("groove.rotationThreshold 75", "up to 1")]
#[case("groove.rotationThreshold NaN", "up to 1")]
#[case("groove.safety.roleMultipliers.a 0", "over 0")]
#[case("groove.defaultProvider codx", "did you mean `codex`?")]
#[case("explore.provider openai", "one of ollama, llamacpp")]
#[case("explore.base_url localhost:1", "http://")]
#[case("explore.allowed_tools grove,bash", "a list of grove, rg")]
#[case("explore.modle x", "did you mean `explore.model`?")]
#[case("maxAgents 3", "did you mean `limits.maxAgents`?")]
#[case(r#"groove {"version":"9"}"#, "groove.version cannot be changed")]
#[case("version 2", "cannot be changed")]
#[case("managed {}", "not a setting")]
#[case("mode skill", "grove plan --as")]
#[case("harnesses codex", "grove plan --agents")]
#[case("groove.safety.velocityWindowSeconds 5", "removed in groove 0.27.2")]
#[case("groove.safety.velocityTokenThreshold 5", "removed in groove 0.27.2")]
fn a_wrong_key_or_value_changes_nothing(#[case] arguments: &str, #[case] cause: &str) {
    Sandbox::new().in_mode("mcp").refuses(&format!("config set {arguments}"), 1).says(cause);
}

#[test]
fn set_needs_a_config() {
    Sandbox::new().refuses("config set explore.tap on", 1).says("grove init");
}

#[test]
fn show_marks_what_differs_and_lists_each_roles_ceiling() {
    let project = Sandbox::new()
        .in_mode("mcp")
        .with(".groove/config.json", r#"{"port": 4000, "token": "s3cret"}"#);
    project
        .ok(r#"config set groove.safety.roleMultipliers {"backend":2}"#)
        .says("Changes are pending");
    insta::assert_snapshot!(project.ok("config show").stdout);
    let ceilings = &project.ok("config show --json").never_says("s3cret").json()["groove"]["safety"]
        ["effectiveCeiling"];
    assert_eq!([&ceilings["planner"], &ceilings["backend"]], [50_000_000, 10_000_000]);
    assert_eq!(project.ok("config get groove.safety.effectiveCeiling.unheard").stdout, "5000000\n");
}

#[test]
fn set_keeps_formatting_comments_and_unknown_keys() {
    let config = "\u{feff}{\r\n\t// ours\r\n\t\"mode\": \"mcp\",\r\n\t\"team\": [1,2],\r\n\t\"explore\": {\"tap\":false},\r\n}";
    let project = Sandbox::new().with(CONFIG, config);
    project.ok("config set explore.tap yes");
    assert_eq!(project.read(CONFIG), config.replace("false", "true"));
    project.ok("apply");
    assert!(
        project
            .read(CONFIG)
            .starts_with(config.replace("false", "true").trim_end_matches(['}', '\r', '\n']))
    );
}

#[test]
fn a_hand_edited_file_is_checked_by_the_same_rules() {
    let project = Sandbox::new().in_mode("mcp");
    project
        .edit_json(CONFIG, |config| config["explore"] = json!({"modle": "x", "trace_retain": -1}));
    project
        .refuses("apply", 1)
        .says(".grove/config.json:")
        .says("\"trace_retain\": -1")
        .says("at least 0");
    project.ok("config set explore.trace_retain 5");
    project.refuses("apply", 0).says("did you mean `explore.model`?");
    project.ok("config unset explore.modle");
    project.refuses("apply", 0).never_says("warning");

    project.replace(CONFIG, "\"mode\"", "\"mdoe\"");
    project.refuses("init", 1).says("declares no mode").says("did you mean `mode`?");
}

#[test]
fn twenty_sets_at_once_lose_none() {
    let project = Sandbox::new().in_mode("mcp");
    std::thread::scope(|threads| {
        for role in 1..=20 {
            let project = &project;
            threads.spawn(move || {
                project.ok(&format!("config set groove.safety.roleMultipliers.r{role} {role}"))
            });
        }
    });
    assert_eq!(
        project.json(CONFIG)["groove"]["safety"]["roleMultipliers"].as_object().unwrap().len(),
        20
    );
}

#[test]
fn the_schema_accepts_what_grove_writes_and_no_wrong_value() {
    let project = Sandbox::lived_in().with(".zed/settings.json", "{\n}").in_mode("mcp");
    let validator = jsonschema::validator_for(&project.ok("config schema").json()).unwrap();
    project.ok("config set groove.maxAgents 3");
    for mode in MODES {
        project.ok(&format!("init --as {mode} --agents all"));
        validator.validate(&project.json(CONFIG)).unwrap();
    }
    for wrong in
        [json!({"mode": "x"}), json!({"groove": {"port": 0}}), json!({"managed": {"a": 1}})]
    {
        assert!(!validator.is_valid(&wrong));
    }
}

#[test]
fn text_with_spaces_and_line_ends_stays_one_value() {
    let project = Sandbox::new().in_mode("mcp");
    Run::of(project.command(GROVE).args([
        "config",
        "set",
        "explore.model",
        "a\", \"mode\": \"x\n\u{1b}",
    ]))
    .exits(0)
    .never_says("\u{1b}");
    assert_eq!(project.json(CONFIG)["explore"]["model"], "a\", \"mode\": \"x\n\u{1b}");
}

#[test]
fn the_reference_in_the_docs_is_the_table_of_settings() {
    let reference = include_str!("../../docs/configuration.md");
    let row = |setting: &grove::internals::Setting| {
        let allowed =
            if setting.locked.is_some() { "not with `set`".into() } else { setting.kind.allowed() };
        format!(
            "| `{}` | `{}` | {allowed} | {} |\n",
            setting.key,
            setting.default(),
            setting.description
        )
    };
    let table =
        format!("| --- | --- | --- | --- |\n{}\n", SETTINGS.iter().map(row).collect::<String>());
    assert!(reference.contains(&table), "docs/configuration.md should have:\n{table}");
}

#[test]
fn setting_a_section_keeps_its_other_keys() {
    let project =
        Sandbox::new().with(CONFIG, r#"{"mode": "mcp", "explore": {"mine": 1, "tap": true}}"#);
    project.ok(r#"config set explore {"model":"m"}"#);
    assert_eq!(project.json(CONFIG)["explore"], json!({"mine": 1, "tap": true, "model": "m"}));
    project.ok("config unset explore");
    assert_eq!(project.json(CONFIG)["explore"], json!({"mine": 1}));
}

#[test]
fn an_error_quotes_no_line_that_has_a_key_of_the_users() {
    let project =
        Sandbox::new().with(CONFIG, r#"{"explore": {"api_key": "s3cret", "tap": "maybe"}}"#);
    project.refuses("plan", 1).says("config.json:1:42").never_says("s3cret");
}

#[test]
fn a_comment_that_cannot_stay_is_backed_up() {
    let config = r#"{"mode": "mcp", "harnesses": ["zed" /* for now */]}"#;
    let project = Sandbox::new().with(CONFIG, config);
    project.ok("init --agents codex").says("first saved as .grove/backups/");
    assert!(project.files().values().any(|bytes| bytes == config));
}
