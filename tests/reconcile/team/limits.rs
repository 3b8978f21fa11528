//! Limits as resources: the settings and hooks that a plan writes, beside the user's own.

use rstest::rstest;
use serde_json::{Value, json};

use super::FIVE;
use crate::common::{CONFIG, Sandbox};

const CLAUDE: &str = ".claude/settings.json";
const CODEX: &str = ".codex/config.toml";
const SETTINGS: [&str; 6] = [
    "limits.rotationThreshold 60%",
    "limits.maxAgents 3",
    "limits.safety.tokenCeilingPerAgent 5M",
    "checkAfterEdit on",
    "limits.autoRotation off",
    "limits.safety.autoRotate off",
];

impl Sandbox {
    fn limited(self, settings: &[&str]) -> Self {
        settings.iter().for_each(|setting| drop(self.ok(&format!("config set {setting}"))));
        self.applied()
    }

    fn for_agents(self, mode: &str, agents: &str) -> Self {
        self.ok(&format!("init --as {mode} --agents {agents}"));
        self
    }
}

#[test]
fn each_agent_gets_its_own_settings_and_hooks() {
    let project = Sandbox::new().for_agents("team", FIVE).limited(&SETTINGS[..4]);
    assert_eq!(project.json(CONFIG)["version"], 2);
    let files = project.host_files().into_iter().filter(|(path, _)| !path.ends_with('/'));
    insta::assert_snapshot!(
        files.map(|(path, text)| format!("== {path}\n{text}")).collect::<String>()
    );
    let project = project.limited(&SETTINGS[4..]);
    assert_eq!(project.json(".gemini/settings.json")["model"]["compressionThreshold"], 2);
    assert_eq!(project.json("opencode.json"), json!({"compaction": {"auto": false}}));
    assert!(!project.read(CLAUDE).contains("PCT"));
}

const JSON_FILES: [&str; 4] =
    [CLAUDE, ".codex/hooks.json", ".gemini/settings.json", ".qwen/settings.json"];

/// Every key is set on its own, and then unset in the order that starts at `first`.
#[rstest]
#[case::absent(None, None)]
#[case::empty(Some(""), Some(""))]
#[case::bare(Some("{}"), Some("[agents]\n"))]
#[case::empty_containers(
    Some("{\n\t\"env\": {},\n\t\"hooks\": {\"PreToolUse\": [], \"PostToolUse\": [\n\t]}\n}"),
    Some("agents = {}")
)]
#[case::own_hooks(
    Some(
        "{\r\n  \"hooks\": {\r\n    \"PreToolUse\": [\r\n      {\"hooks\": [{\"command\": \"KEY=s3cret lint\"}]}\r\n    ]\r\n  }\r\n}\r\n"
    ),
    Some("\u{feff}#:schema x\r\n\r\n[agents] # mine\r\nmax_depth = 1\r\n")
)]
#[case::compact(
    Some(r#"{"env":{"KEY":"s3cret"},"hooks":{"AfterTool":[{"hooks":[]}]}}"#),
    Some("\n[agents.reviewer]\na = 1")
)]
#[case::as_declared(
    Some(r#"{"autoCompactEnabled": false, "agents": {"maxParallelAgents": 3}}"#),
    Some("agents.max_depth = 1\n[other]\n")
)]
fn unset_and_destroy_restore_every_file(
    #[case] json: Option<&str>,
    #[case] toml: Option<&str>,
    #[values(("team", 0), ("mcp", 2))] (mode, first): (&str, usize),
) {
    let project = Sandbox::new();
    JSON_FILES.iter().zip([json; 4]).chain([(&CODEX, toml)]).for_each(|(path, text)| {
        text.into_iter().for_each(|text| project.write(path, text));
    });
    let original = project.files();
    let project = project.for_agents(mode, FIVE);
    let before = project.files();
    for setting in SETTINGS {
        project.ok(&format!("config set {setting}"));
        project.ok("apply").never_says("s3cret");
    }
    for setting in SETTINGS.iter().cycle().skip(first).take(SETTINGS.len()) {
        project.ok(&format!("config unset {}", setting.split(' ').next().unwrap()));
        project.ok("apply").never_says("s3cret");
    }
    assert_eq!(project.files(), before);

    let project = project.limited(&SETTINGS[..4]);
    project.ok("apply --as team");
    project.ok("apply --as mcp");
    project.ok("destroy --yes");
    project.remove(".grove");
    assert_eq!(project.files(), original);
}

#[test]
fn a_hook_that_the_user_puts_beside_groves_stays() {
    let project = Sandbox::new().for_agents("team", "claude-code").limited(&["checkAfterEdit on"]);
    let own = json!({"type": "command", "command": "format"});
    project.edit_json(CLAUDE, |file| {
        file["hooks"]["PostToolUse"][0]["hooks"].as_array_mut().unwrap().insert(0, own.clone())
    });
    project.assert_converged();
    project.ok("destroy --yes");
    assert_eq!(
        project.json(CLAUDE)["hooks"]["PostToolUse"],
        json!([{"matcher": "Edit|Write|NotebookEdit", "hooks": [own]}])
    );
}

#[test]
fn an_edited_hook_and_a_value_of_the_users_are_conflicts() {
    let project = Sandbox::new()
        .with(CLAUDE, r#"{"autoCompactEnabled": true}"#)
        .for_agents("team", "claude-code");
    let project = project.limited(&["checkAfterEdit on"]);
    project.replace(CLAUDE, "grove hook", "KEY=s3cret grove hook");
    project.ok("config set limits.autoRotation off");
    project.refuses("apply", 3).says("2 conflicts").never_says("s3cret");
    project.ok("apply --force");
    project.edit_json(CLAUDE, |file| {
        file["hooks"]["PostToolUse"][0]["hooks"][0]["timeout"] = 5.into()
    });
    project.assert_converged();
    project.refuses("destroy --yes", 3).says("fields of yours: timeout");
    project.ok("destroy --yes --force");
    assert_eq!(project.json(CLAUDE), json!({"autoCompactEnabled": true}));
}

#[test]
fn dropping_an_agent_takes_its_limits_out() {
    let project = Sandbox::new().for_agents("team", FIVE).limited(&SETTINGS);
    project.ok("apply --agents cursor");
    assert_eq!(project.host_files(), Sandbox::new().files());
}

#[rstest]
#[case(CLAUDE, r#"{"hooks": {"PreToolUse": {}}}"#, "is not a list")]
#[case(CODEX, "agents = 2\n", "is not a table")]
fn a_file_that_cannot_take_a_limit_is_named(
    #[case] path: &str,
    #[case] text: &str,
    #[case] cause: &str,
) {
    let project = Sandbox::new().with(path, text).for_agents("team", FIVE);
    project.ok(r#"config set limits {"maxAgents":3,"safety":{"tokenCeilingPerAgent":9}}"#);
    project.refuses("apply", 1).says(path).says(cause);
}

#[test]
fn the_plan_and_the_doctor_say_what_keeps_a_hook_from_running() {
    let project =
        Sandbox::new().with(CLAUDE, r#"{"disableAllHooks": true}"#).for_agents("team", FIVE);
    project.ok("config set limits.safety.roleMultipliers.backend 2");
    project.ok("plan").says("no effect without limits.safety.tokenCeilingPerAgent");
    project.ok("config set limits.safety.tokenCeilingPerAgent 5M");
    project.ok("apply").says("approve it under /hooks").says("Claude Code runs no hook");
    project.grove("doctor").exits(1).says("disableAllHooks").says("grove on PATH is this one");
    assert_eq!(
        project.ok("config get limits.safety.effectiveCeiling.backend").stdout,
        "10000000\n"
    );
}

#[test]
fn a_key_of_grooves_points_to_its_twin_under_limits() {
    let project = Sandbox::new().in_mode("team");
    for key in ["maxAgents", "safety.tokenCeilingPerAgent", "safety.roleMultipliers.docs"] {
        project
            .ok(&format!("config set groove.{key} 2"))
            .says(&format!("set limits.{key} instead"));
    }
    project.ok("config set groove.port 2").never_says("limits.");
}

#[test]
fn the_plan_agrees_with_the_table_in_the_manual() {
    let table = include_str!("../../../docs/limits.md")
        .lines()
        .skip_while(|line| !line.starts_with("| Key | `claude-code`"));
    let cells = |line: &str| {
        line.split('|')
            .skip(1)
            .map(|cell| cell.trim().trim_matches('`').to_owned())
            .collect::<Vec<_>>()
    };
    let rows: Vec<_> = table.take_while(|line| line.starts_with('|')).map(cells).collect();
    let values = ["0.5", "off", "3", "5M", r#"{"a":2}"#, "off", "on"];
    assert_eq!(rows.len(), 2 + values.len());
    for (row, value) in rows[2..].iter().zip(values) {
        let key =
            if row[0] == "checkAfterEdit" { row[0].clone() } else { format!("limits.{}", row[0]) };
        let project = Sandbox::new()
            .declaring("all", json!({"limits": {"safety": {"tokenCeilingPerAgent": 9}}}));
        project.ok(&format!("config set {key} {value}"));
        let notices = project.ok("plan --json").json()["projects"][0]["notices"].clone();
        let notices = notices
            .as_array()
            .unwrap()
            .iter()
            .filter_map(|notice| notice.as_str()?.strip_prefix(&format!("{key}: ")));
        for agent in grove::internals::agent_names() {
            let cell =
                rows[0].iter().position(|head| head == agent).map_or("no", |column| &row[column]);
            let notice =
                notices.clone().find(|notice| notice.split([' ', ',']).any(|word| word == agent));
            match cell {
                "yes" => assert_eq!(notice, None, "{key}"),
                "no" => assert!(notice.unwrap().ends_with("cannot honour it"), "{key} {agent}"),
                caveat => assert!(notice.unwrap().ends_with(caveat), "{key} {agent}: {notice:?}"),
            }
        }
    }
}

#[test]
fn a_hook_of_the_users_with_like_words_is_not_groves() {
    let commands = ["mangrove hook check", "grove hook checkout", "grove hook check-all"];
    let own = json!({"hooks": commands.map(|command| json!({"command": command}))});
    let project = Sandbox::new().with(CLAUDE, json!({"hooks": {"PostToolUse": [own]}}).to_string());
    let project = project.for_agents("team", "claude-code").limited(&["checkAfterEdit on"]);
    assert_eq!(project.json(CLAUDE)["hooks"]["PostToolUse"][0], own);
}

#[rstest]
#[case("codex", CODEX, "= 60", "= 60 # mine")]
#[case("gemini", ".gemini/settings.json", "0.6", "/* mine */ 0.6")]
fn a_comment_on_a_setting_is_not_removed_with_it(
    #[case] agent: &str,
    #[case] path: &str,
    #[case] plain: &str,
    #[case] commented: &str,
) {
    let project = Sandbox::new().for_agents("team", agent).limited(&SETTINGS[..1]);
    project.replace(path, plain, commented);
    let project = project.limited(&["limits.rotationThreshold 70%"]);
    assert!(project.read(path).contains("mine"));
    project.ok("config unset limits");
    project.refuses("apply", 3).says("comment");
}

#[rstest]
fn a_replaced_toml_value_comes_back_as_it_was_spelt(#[values("1_0", "+8", "'8'")] value: &str) {
    let text = format!("[agents]\nmax_concurrent_threads_per_session = {value} # mine\n");
    let project = Sandbox::new().with(CODEX, &text).for_agents("team", "codex");
    project.ok("config set limits.maxAgents 3");
    project.ok("apply --force");
    project.ok("destroy --yes");
    assert_eq!(project.read(CODEX), text);
}

#[rstest]
#[case(json!({"key": "s3cret"}))]
#[case(json!("sk-ant-api03-s3cretQ7x9Lm2Zp4Rt8Vw1Yb6Nc3Hd5"))]
fn a_replaced_value_that_may_be_a_secret_is_neither_shown_nor_recorded(#[case] value: Value) {
    let text = json!({"env": {"CLAUDE_CODE_MAX_CONCURRENT_SUBAGENTS": value}}).to_string();
    let project = Sandbox::new().with(CLAUDE, text).for_agents("team", "claude-code");
    project.ok("config set limits.maxAgents 3");
    project.ok("apply --force").never_says("s3cret");
    assert!(!project.read(CONFIG).contains("s3cret"));
}

#[test]
fn a_teammates_ignored_settings_follow_a_changed_limit() {
    let project = Sandbox::new().with(".gitignore", ".claude/\n");
    project.sh("git init -q").exits(0);
    let project = project.for_agents("team", "claude-code").limited(&["limits.maxAgents 3"]);
    let teammates = project.read(CLAUDE);
    let project = project.limited(&["limits.maxAgents 5"]);
    let (settings, config) = (project.read(CLAUDE), project.read(CONFIG));
    let project = project.with(CLAUDE, teammates).applied();
    assert_eq!((project.read(CLAUDE), project.read(CONFIG)), (settings, config));
}

#[test]
fn the_nearest_setting_decides_whether_hooks_are_off() {
    let (local, warning) = (".claude/settings.local.json", "runs no hook");
    let project = Sandbox::new()
        .with("../home/.claude/settings.json", r#"{"disableAllHooks": true}"#)
        .for_agents("team", "claude-code");
    project.ok("config set checkAfterEdit on");
    project.ok("plan").says(warning);
    project.write(local, r#"{"disableAllHooks": false}"#);
    project.ok("plan").never_says(warning);
}

#[test]
fn two_agents_whose_hooks_are_one_file_are_told_so() {
    let project = Sandbox::new().with(CLAUDE, "{}").with(CODEX, "");
    project.link(".codex/hooks.json", "../.claude/settings.json");
    let project = project.for_agents("team", "claude-code,codex");
    project.ok("config set checkAfterEdit on");
    project.ok("plan").says("Codex gets the hooks of Claude Code");
}
