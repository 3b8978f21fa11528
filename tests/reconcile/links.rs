//! Links inside the project are followed and stay links. Any other is refused.

use rstest::rstest;

use crate::common::Sandbox;

#[rstest]
fn two_names_for_one_file_get_one_block(#[values("relative", "absolute", "flattened")] form: &str) {
    let project = Sandbox::new().with("AGENTS.md", "Mine.\n");
    match form {
        "relative" => project.link("CLAUDE.md", "AGENTS.md"),
        "absolute" => project.link("CLAUDE.md", project.path("AGENTS.md")),
        _ => project.write("CLAUDE.md", "AGENTS.md"),
    }
    let before = project.files();
    for mode in ["mcp-llm", "mcp", "skill"] {
        project.ok(&format!("init --as {mode}"));
        assert_eq!(project.read("AGENTS.md").matches("grove:start").count(), 1);
        assert_eq!(project.files()["CLAUDE.md"], before["CLAUDE.md"]);
        project.assert_converged();
    }
    project.ok("destroy --yes");
    assert_eq!(project.files(), before);
}

#[test]
fn a_linked_folder_of_skills_gets_one_skill() {
    let project = Sandbox::new();
    std::fs::create_dir_all(project.path(".agents/skills")).unwrap();
    project.link(".claude/skills", "../.agents/skills");
    let before = project.files();
    project.ok("init --as skill --agents claude-code,codex");
    project.ok("init --agents claude-code");
    assert!(project.has(".claude/skills/grove/SKILL.md"));
    project.ok("destroy --yes");
    assert_eq!(project.files(), before);
}

#[rstest]
#[case(".claude/skills", "../.agents/skills", ".agents/skills/grove/SKILL.md")]
#[case(".claude", ".agents", ".agents/skills/grove/SKILL.md")]
#[case("CLAUDE.md", "AGENTS.md", "AGENTS.md")]
#[case(".mcp.json", ".roo/mcp.json", ".roo/mcp.json")]
#[case(".claude/skills/grove/SKILL.md", "../../../.agents/skills/grove/SKILL.md", ".agents/skills")]
fn a_link_may_lead_to_what_grove_is_about_to_create(
    #[case] link: &str,
    #[case] target: &str,
    #[case] created: &str,
    #[values("claude-code", "claude-code,codex")] agents: &str,
) {
    let project = Sandbox::new();
    project.link(link, target);
    let before = project.files();
    project.ok(&format!("init --as both --agents {agents}"));
    assert!(project.has(created) && project.path(link).is_symlink() && project.path(link).exists());
    project.assert_converged();
    project.ok("destroy --yes");
    assert_eq!(project.files(), before);
}

#[test]
fn parting_a_hard_link_is_announced() {
    let project = Sandbox::new().with("notes.md", "Mine.\n");
    std::fs::hard_link(project.path("notes.md"), project.path("CLAUDE.md")).unwrap();
    project.ok("plan").says("CLAUDE.md is a hard link");
}

#[rstest]
#[case(".claude", "../outside/missing", "leads outside the project")]
#[case(".claude", ".git/missing", "leads into .git")]
#[case(".claude", ".claude", "cannot be followed")]
#[case(".grove", "missing", "dangling")]
#[case("CLAUDE.md", "../outside/file", "leads outside the project")]
#[case(".claude", "../outside", "leads outside the project")]
#[case(".grove", "../outside", "leads outside the project")]
#[case("CLAUDE.md", ".git/config", "leads into .git")]
#[case("CLAUDE.md", "missing.md", "dangling")]
#[case("CLAUDE.md", "CLAUDE.md", "cannot be followed")]
#[case("CLAUDE.md", ".mcp.json", "different formats")]
fn a_link_that_cannot_be_followed_safely_is_refused(
    #[case] link: &str,
    #[case] target: &str,
    #[case] cause: &str,
) {
    let project = Sandbox::new()
        .with("../outside/file", "x")
        .with(".git/config", "x")
        .with(".mcp.json", "{}");
    project.link(link, target);
    project.refuses("init --as both --force", 1).says(cause);
    assert_eq!([project.read("../outside/file"), project.read(".git/config")], ["x", "x"]);
    assert_eq!(std::fs::read_dir(project.outside("outside")).unwrap().count(), 1);
}

#[test]
fn backups_are_not_written_through_a_link() {
    let project = Sandbox::new()
        .with(".mcp.json", r#"{"mcpServers": {"grove": {"url": "x"}}}"#)
        .with("docs/a", "");
    project.link(".grove/backups", "../docs");
    project.refuses("init --force", 1).says("not written through a link");
}
