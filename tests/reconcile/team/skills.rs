//! Skills: copied whole to where agents look, and compared exactly.

use rstest::rstest;
use serde_json::json;

use super::{SCRIPT, skill};
use crate::common::Sandbox;

const SOURCE: &str = ".grove/skills/release";
const COPY: &str = ".claude/skills/release";

fn with_skill(agents: &str, folder: &str) -> Sandbox {
    Sandbox::new()
        .with(&format!("{folder}/release/SKILL.md"), skill("release"))
        .declaring(agents, json!({"skills": [folder]}))
}

#[rstest]
#[case("all", ".grove/skills", &[".agents", ".claude", ".kiro"])]
#[case("claude-code,opencode,cursor", ".grove/skills", &[".claude"])]
#[case("claude-code,codex", ".agents/skills", &[".agents", ".claude"])]
#[case("codex,gemini", ".agents/skills", &[".agents"])]
#[case("cursor,codex", ".cursor/skills", &[".agents", ".cursor"])]
fn a_skill_has_the_fewest_copies(
    #[case] agents: &str,
    #[case] source: &str,
    #[case] expected: &[&str],
) {
    let project = with_skill(agents, source).applied();
    let expected: Vec<_> =
        expected.iter().map(|top| format!("{top}/skills/release/SKILL.md")).collect();
    assert_eq!(project.files_with("Use it to release"), expected);
    project.ok("destroy --yes");
    assert_eq!(project.host_files(), with_skill(agents, source).host_files());
}

#[rstest]
#[case(".claude/skills", "../.agents/skills")]
#[case(".claude/skills/release", "../../.agents/skills/release")]
#[case(".claude/skills/release/SKILL.md", "../../../.agents/skills/release/SKILL.md")]
fn a_source_that_is_linked_from_there_needs_no_copy(#[case] link: &str, #[case] target: &str) {
    let project = with_skill("claude-code,codex", ".agents/skills");
    project.link(link, target);
    let before = project.host_files();
    assert_eq!(project.applied().host_files(), before);
}

#[cfg(unix)]
#[test]
fn binary_files_and_executable_bits_are_copied_and_kept_true() {
    let project = Sandbox::new()
        .with_team("claude-code")
        .with(&format!("{SOURCE}/a/logo.png"), b"\x89\0\r\n")
        .with(&format!("{SOURCE}/empty"), "")
        .applied();
    assert_eq!(project.files()[&format!("{COPY}/a/logo.png")], b"\x89\0\r\n"[..]);
    assert!(project.has(&format!("{COPY}/empty")));
    let script = format!("{COPY}/run.sh");
    assert!(project.is_executable(&script) && !project.is_executable(&format!("{COPY}/SKILL.md")));

    project.set_mode(&format!("{SOURCE}/run.sh"), 0o644);
    project.write(&format!("{SOURCE}/a/logo.png"), b"\x89\0\n");
    project.remove(&format!("{SOURCE}/empty"));
    assert_eq!(project.changes("").len(), 3);
    let project = project.applied();
    assert!(!project.is_executable(&script) && !project.has(&format!("{COPY}/empty")));
}

#[test]
fn a_file_can_become_a_folder_and_a_file_again() {
    let project = with_skill("claude-code", ".grove/skills");
    for path in ["notes", "notes/deep/a", "notes"] {
        project.write(&format!("{SOURCE}/{path}"), path);
        project.ok("apply");
        assert_eq!(project.files_with("notes"), [format!("{COPY}/{path}")]);
        project.remove(&format!("{SOURCE}/notes"));
    }
}

#[test]
fn indentation_counts_and_line_ends_do_not() {
    let project = Sandbox::new().with_team("claude-code").applied();
    let script = format!("{COPY}/run.sh");
    project.write(&script, SCRIPT.replace('\n', "\r\n"));
    project.assert_converged();
    project.write(&script, SCRIPT.replace("  echo", "echo"));
    project.refuses("apply", 3).says(&format!("edit its source, {SOURCE}/run.sh"));
    project.write(&script, format!("KEY=s3cret\n{SCRIPT}"));
    project.refuses("plan --json", 3).never_says("s3cret");
}

#[test]
fn what_git_ignores_and_files_of_secrets_are_not_copied() {
    let project = with_skill("claude-code", ".grove/skills").with(".gitignore", "*.log\n");
    for name in
        ["a.log", ".env", "prod.env", ".envrc", ".DS_Store", "__pycache__/a.pyc", ".env.example"]
    {
        project.write(&format!("{SOURCE}/{name}"), "private");
    }
    assert_eq!(project.applied().files_with("private"), [format!("{COPY}/.env.example")]);
}

#[test]
fn a_file_of_the_users_in_a_copy_stays() {
    let project = with_skill("claude-code", ".grove/skills")
        .applied()
        .with(&format!("{COPY}/notes.txt"), "Mine.");
    project.assert_converged();
    project.ok("destroy --yes");
    assert_eq!(project.files_with("Mine."), [format!("{COPY}/notes.txt")]);
}

#[test]
fn a_copy_is_never_a_source_and_is_saved_if_it_looks_like_one() {
    let project = with_skill("claude-code,codex", ".agents/skills")
        .with(".claude/skills/own/SKILL.md", skill("own"));
    project.declare("skills", json!([".agents/skills", ".claude/skills"]));
    project.ok("apply --as both");
    project.assert_converged();
    project.remove(".agents/skills/release");
    let project = project.applied();
    assert!(!project.has(COPY) && project.has(".agents/skills/own"));
    assert_eq!(project.backups(), [skill("release")]);
    project.declare("skills", json!([".agents/skills/own"]));
    project.refuses("apply", 1).says("on record as a copy");
}

#[rstest]
#[case(".grove/skills/release", "../../.claude/skills/release")]
#[case(".grove/skills/release/run.sh", "../../../.claude/skills/release/run.sh")]
#[case(".grove/rules/api.md", "../../.claude/rules/api.md")]
fn a_source_that_has_become_a_link_to_its_copy_deletes_nothing(
    #[case] source: &str,
    #[case] copy: &str,
) {
    let project = Sandbox::new().with_team("claude-code").applied();
    project.remove(source);
    project.link(source, copy);
    project.refuses("apply", 1).says(source).says("on record as a copy");
}

#[test]
fn a_main_file_with_carriage_returns_alone_is_copied_with_line_feeds() {
    let project = with_skill("claude-code", ".grove/skills")
        .with(&format!("{SOURCE}/SKILL.md"), skill("release").replace('\n', "\r"));
    assert_eq!(project.applied().read(&format!("{COPY}/SKILL.md")), skill("release"));
}

#[test]
fn after_a_lost_record_copies_are_adopted_again() {
    let project = with_skill("claude-code,codex", ".agents/skills");
    project.declare("skills", json!([".agents/skills", ".claude/skills"]));
    project.write(".claude/skills/.keep", "");
    let project = project.applied();
    project.declare("managed", json!({}));
    assert_eq!(project.changes(""), [format!("adopt {COPY}/SKILL.md skill.release")]);
}

#[rstest]
#[case("release", "No front matter.".into(), "SKILL.md:1:1: the skill has no `name`")]
#[case("release", "---\nname: release\n---\n".into(), "has no `description`")]
#[case("release", "---\nname: release\ndescription: Use when: asked\n---\n".into(), "SKILL.md:3:22: invalid YAML")]
#[case("release", skill("other"), "SKILL.md:2:1: the skill is named `other`")]
#[case("Release", skill("Release"), "not every agent accepts")]
#[case("grove", skill("grove"), "reserved")]
#[case("release", skill("release").replace("Use", &"x".repeat(1024)), "SKILL.md:3:1: a description must")]
fn a_malformed_skill_gets_its_position_and_the_way_out(
    #[case] name: &str,
    #[case] text: String,
    #[case] cause: &str,
) {
    let project = Sandbox::new()
        .with(&format!("s/{name}/SKILL.md"), text)
        .declaring("codex", json!({"skills": ["s"]}));
    project.refuses("apply", 1).says(cause).says("hint:");
}

#[test]
fn a_skill_of_many_files_is_one_entry() {
    let project = with_skill("claude-code,codex", ".grove/skills");
    (0..100)
        .for_each(|number| project.write(&format!("{SOURCE}/references/{number}.md"), "Text.\n"));
    let plan = project.ok("plan").says("101 files").stdout;
    assert!(plan.lines().count() < 20, "{plan}");
    assert_eq!(project.changes("").len(), 203);
    assert_eq!(project.applied().files_with("Text.").len(), 200);
}

#[test]
fn a_source_that_is_checked_out_in_part_deletes_nothing() {
    let project =
        with_skill("claude-code", "skills").with("skills/other/SKILL.md", skill("other")).applied();
    project.sh("git init -q && git add -A && git commit -qm a && git sparse-checkout set .grove .claude skills/other").exits(0);
    project.refuses("apply", 1).says("git sparse-checkout add skills");
}
