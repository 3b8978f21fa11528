//! One test for each finding of `grove doctor`.

use rstest::rstest;
use serde_json::json;

use crate::common::{CONFIG, GROVE, Run, Sandbox, files_in};

/// The findings of one status, as "check: message; fix".
fn findings(run: &Run, status: &str) -> Vec<String> {
    let report = run.json();
    let matching =
        report["findings"].as_array().unwrap().iter().filter(|finding| finding["status"] == status);
    let text = |finding: &serde_json::Value| {
        ["check", "message", "fix"].map(|key| finding[key].as_str().unwrap_or("").to_owned())
    };
    matching.map(text).map(|[check, message, fix]| format!("{check}: {message}; {fix}")).collect()
}

#[track_caller]
fn assert_only_broken(run: Run, parts: &[&str]) {
    let broken = findings(&run.exits(1), "broken");
    assert!(broken.len() == 1 && parts.iter().all(|part| broken[0].contains(part)), "{broken:#?}");
}

fn doctor(project: &Sandbox) -> Run {
    let everything = || files_in(&project.outside(""));
    let before = everything();
    let run = project.grove("doctor --json");
    assert_eq!(everything(), before);
    run
}

fn with_agents(agents: &str) -> Sandbox {
    let project = Sandbox::new();
    project.ok(&format!("init --agents {agents}"));
    project
}

/// A program that leaves a trace if it is ever started.
fn plant(project: &Sandbox, path: &str) {
    project.write(path, format!("#!/bin/sh\necho > '{}'\n", project.path("started").display()));
    project.set_mode(path, 0o755);
}

#[rstest]
fn a_sound_project_passes(#[values("mcp", "skill", "both", "grammars")] mode: &str) {
    let run = doctor(&Sandbox::lived_in().in_mode(mode)).exits(0);
    assert_eq!(
        findings(&run, "ok").iter().any(|finding| finding.contains("callers, check")),
        mode == "mcp" || mode == "both"
    );
}

#[test]
fn each_agents_approval_step_is_named() {
    with_agents("claude-code,qwen")
        .ok("doctor")
        .says("approve the grove server")
        .says("qwen mcp approve grove");
}

#[test]
fn no_config() {
    assert_only_broken(doctor(&Sandbox::new()), &["config:", "grove init"]);
}

#[test]
fn an_invalid_config() {
    assert_only_broken(
        doctor(&Sandbox::new().with(CONFIG, r#"{"mode": "mpc"}"#)),
        &["config:", "did you mean `mcp`?"],
    );
}

#[test]
fn unknown_and_removed_keys_only_warn() {
    let project = with_agents("auto")
        .with(".groove/config.json", r#"{"safety": {"velocityWindowSeconds": 5}}"#);
    project.edit_json(CONFIG, |config| config["ignor"] = json!([]));
    let warnings = findings(&doctor(&project).exits(0), "warning").join("\n");
    assert!(
        warnings.contains("did you mean `ignore`?")
            && warnings.contains("removed in groove 0.27.2"),
        "{warnings}"
    );
}

#[rstest]
#[case("{}", "grove apply")]
#[case("{", "invalid JSON")]
#[case(r#"{"mcpServers": {"grove": {"command": "./planted", "args": ["serve"]}}}"#, "--force")]
fn a_plan_that_is_not_empty(#[case] content: &str, #[case] part: &str) {
    let project = with_agents("auto").with(".mcp.json", content);
    plant(&project, "planted");
    assert_only_broken(doctor(&project), &["plan: .mcp.json", part]);
}

#[rstest]
#[case("codex", "AGENTS.override.md")]
#[case("zed", ".cursorrules")]
fn a_hidden_block_and_its_fix(#[case] agent: &str, #[case] rival: &str) {
    let project = with_agents(agent).with(rival, "Mine.\n");
    let fix = findings(&doctor(&project), "broken")[0].split('`').nth(1).unwrap().to_owned();
    assert_only_broken(doctor(&project), &["instructions:", rival]);
    Run::of(project.command("sh").args(["-c", &fix])).exits(0);
    doctor(&project).exits(0);
    assert!(project.read("AGENTS.md").contains("Mine."));
}

#[test]
fn a_later_file_of_the_users_that_grove_hides_only_warns() {
    let project = with_agents("auto").with("AGENTS.md", "Mine.");
    assert!(findings(&doctor(&project).exits(0), "warning")[0].contains("@AGENTS.md"));
    project.replace("CLAUDE.md", "<!--", "@AGENTS.md\n\n<!--");
    assert!(findings(&doctor(&project), "warning").is_empty());
}

#[test]
fn a_block_past_the_size_limit() {
    let project = Sandbox::new().with("AGENTS.md", "text\n".repeat(6500));
    project.ok("init --agents codex");
    assert_only_broken(doctor(&project), &["instructions:", "32 KiB"]);
}

#[test]
fn a_config_that_gemini_cannot_read() {
    let project = with_agents("gemini");
    project.replace(".gemini/settings.json", "{", "\u{feff}{");
    assert_only_broken(doctor(&project), &["entry:", "byte order mark"]);
}

#[test]
fn an_entry_that_is_switched_off() {
    let project = with_agents("opencode");
    project.edit_json("opencode.json", |file| file["mcp"]["grove"]["enabled"] = false.into());
    assert_only_broken(doctor(&project), &["entry:", "switched off"]);
}

#[cfg(unix)]
#[test]
fn a_program_that_is_missing_or_another_is_never_started() {
    let project = with_agents("auto");
    let run = || {
        Run::of(project.command(GROVE).args(["doctor", "--json"]).env("PATH", project.path("bin")))
    };
    assert_only_broken(run(), &["program:", "not on PATH", "export PATH="]);
    plant(&project, "bin/grove");
    assert_only_broken(run(), &["program:", "not this grove"]);
    assert!(!project.has("started"));
}

#[test]
fn the_install_hint_finds_the_package() {
    let project = with_agents("auto").in_mode("mcp-llm");
    project.use_dead_model_server();
    let alone = project.outside(&format!("grove{}", std::env::consts::EXE_SUFFIX));
    Run::of(project.command("cp").arg(GROVE).arg(&alone)).exits(0);
    let broken = findings(&Run::of(project.command(alone).args(["doctor", "--json"])), "broken");
    let hint = broken[0].split('`').nth(1).unwrap().strip_prefix("cargo ").unwrap();

    // Asking for a program that the package lacks stops cargo just before it would build.
    let mut cargo = std::process::Command::new(env!("CARGO"));
    cargo
        .args(hint.split(' '))
        .args(["--offline", "--bin", "absent", "--root"])
        .arg(project.outside("root"));
    Run::of(cargo.env("CARGO_TARGET_DIR", project.outside("target")))
        .says("no bin target named `absent`");
}
