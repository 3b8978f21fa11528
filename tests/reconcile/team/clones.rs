//! A config, record or source that came with a clone reaches nothing that it should not.

use rstest::rstest;
use serde_json::json;

use super::skill;
use crate::common::{CONFIG, Sandbox, files_in};

const VICTIM: &str = "Not a copy of anything.\n";

#[rstest]
fn a_listed_path_stays_inside_the_project(
    #[values("rules", "skills")] key: &str,
    #[values(
        "../outside",
        "a/../../outside",
        "..\\outside",
        "/etc",
        "~/notes",
        "C:\\notes",
        ".git",
        ".",
        "link",
        "in-git"
    )]
    path: &str,
) {
    let project = Sandbox::new().with("../outside/a.md", "s3cret").with(".git/a.md", "s3cret");
    project.link("link", "../outside");
    project.link("in-git", ".git");
    project
        .declaring("codex", json!({key: [path]}))
        .refuses("apply --force", 1)
        .never_says("s3cret");
}

#[rstest]
#[case("../../../../outside.md", "leads outside the project")]
#[case("../../../.git/config.md", "leads into .git")]
#[case("../../../private.md", "which git ignores")]
#[case("../../../.env", "")]
#[case("..", "limit")]
fn a_link_in_a_source_brings_in_nothing_private(
    #[values("rules/web", "skills/release")] folder: &str,
    #[case] target: &str,
    #[case] cause: &str,
) {
    let project = Sandbox::new().with_team("codex").with(".gitignore", "private.md\n");
    for path in ["../outside.md", ".git/config.md", "private.md", ".env"] {
        project.write(path, "s3cret");
    }
    project.link(&format!(".grove/{folder}/link.md"), target);
    project.refuses("apply --force", 1).says(cause).never_says("s3cret");
}

/// Puts the file at `path` on record as a copy, with its true hash.
fn forge(project: &Sandbox, path: &str, resource: &str) {
    let hash = match resource.starts_with("rule") {
        true => grove::internals::hash_of_rule_file(VICTIM, grove::internals::RuleForm::Paths),
        false => grove::internals::hash_of_skill_file(VICTIM.as_bytes(), path.ends_with(".md")),
    };
    project.edit_json(CONFIG, |config| {
        config["managed"][path] =
            json!({"origin": {"file": "absent"}, "resources": {resource: {"hash": hash}}});
    });
}

#[rstest]
#[case("src/main.md", "skill.src", None)]
#[case("src/main.md", "rule.main", None)]
#[case("../outside/main.md", "skill.outside", None)]
#[case(".claude/skills/x/../../../src/main.md", "skill.x", None)]
#[case(".claude/skills/../../src/main.md", "skill.../../src", None)]
#[case(".claude/rules/../../src/main.md", "rule.src-main", None)]
#[case(".claude/skills/x/main.md", "skill.x", Some((".claude/skills/x", "../../src")))]
#[case(".claude/skills/x/main.md", "skill.x", Some((".claude/skills/x/main.md", "../../../src/main.md")))]
#[case(".claude/skills/x/main.md", "skill.x", Some((".claude/skills/x", "../../../outside")))]
#[case("src/main.md", "skill.src", Some((".claude/skills", "..")))]
#[case("src/main.md", "rule.main", Some((".claude/rules", "../src")))]
#[case(".claude/rules/main.md", "rule.main", Some((".claude/rules", "../src")))]
fn a_forged_record_deletes_nothing(
    #[case] path: &str,
    #[case] resource: &str,
    #[case] link: Option<(&str, &str)>,
    #[values("apply --force", "destroy --yes --force")] command: &str,
) {
    let project = Sandbox::new()
        .with("src/main.md", VICTIM)
        .with("../outside/main.md", VICTIM)
        .in_mode("team");
    link.into_iter().for_each(|(link, target)| project.link(link, target));
    forge(&project, path, resource);
    let before = (project.host_files(), files_in(&project.outside("outside")));
    project.ok(command).says("forget");
    assert_eq!((project.host_files(), files_in(&project.outside("outside"))), before);
}

#[rstest]
fn what_only_the_record_calls_a_copy_is_saved_first(
    #[values((".kiro/skills/x/a.md", "skill.x"), (".qwen/rules/x.md", "rule.x"))] forged: (
        &str,
        &str,
    ),
) {
    let project = Sandbox::new().with(forged.0, VICTIM).in_mode("team");
    forge(&project, forged.0, forged.1);
    project.ok("apply");
    assert_eq!(project.backups(), [VICTIM]);
}

#[rstest]
#[case(".claude/skills", "../src")]
#[case(".claude/skills/release", "../../src")]
#[case(".claude/skills/release/SKILL.md", "../../../src/SKILL.md")]
#[case(".claude/skills", "../../outside")]
#[case(".claude/skills/release", "../../.git")]
fn no_copy_is_written_through_a_link_that_leads_elsewhere(
    #[case] link: &str,
    #[case] target: &str,
) {
    let project = Sandbox::new()
        .with("s/release/SKILL.md", skill("release"))
        .with("src/SKILL.md", VICTIM)
        .with("../outside/a", "");
    project.link(link, target);
    let project = project.declaring("claude-code", json!({"skills": ["s"]}));
    project.refuses("apply --force", 1).says("link");
    forge(&project, ".claude/skills/release/SKILL.md/a", "skill.release");
    project.refuses("apply --force", 1).says("link");
    assert!(!project.has(".git/SKILL.md"));
}
