//! One module in many projects.

use crate::common::Sandbox;
#[cfg(unix)]
use crate::terminal::{DOWN, answer, exit_code, start};

/// Fifty projects with the module at `v1`, of which every fifth has other agents, and their names.
fn fleet() -> (Sandbox, String) {
    let fleet = Sandbox::new().with_module();
    let names: Vec<_> = (0..50).map(|number| format!("p{number:02}")).collect();
    for (number, name) in names.iter().enumerate() {
        let agents = if number % 5 == 0 { r#"["codex", "cursor"]"# } else { r#"["claude-code"]"# };
        fleet.write(
            &format!("{name}/.grove/config.json"),
            format!(r#"{{"mode": "team", "harnesses": {agents}}}"#),
        );
    }
    let names = names.join(" ");
    fleet.ok(&format!("module add platform {} {names} --ref v1", fleet.module_url()));
    (fleet, names)
}

#[test]
fn an_update_fetches_once_shows_each_change_once_and_a_conflict_stops_only_its_project() {
    let (fleet, names) = fleet();
    fleet.replace("p07/CLAUDE.md", "things", "my things");
    let plan = fleet
        .sh(&format!(
            "GIT_TRACE=$HOME/trace grove module update platform {names} --ref v2 --dry-run"
        ))
        .exits(3);
    assert_eq!(fleet.read("../home/trace").matches("built-in: git upload-pack").count(), 1);
    assert!(plan.all().lines().count() <= 200, "{}", plan.all());
    assert_eq!(plan.stdout.matches("-Name things after").count(), 1);
    assert_eq!(plan.stdout.lines().filter(|line| line.starts_with('p')).count(), 50);
    plan.says("update in AGENTS.md, CLAUDE.md (all but p07)")
        .says("conflict in CLAUDE.md (p07)")
        .never_says("Not shown");

    let update = format!("module update platform {names} --ref v2");
    fleet.grove(&update).exits(3).says("50 projects: 49 changed, 1 in conflict.");
    fleet.ok("module list p07").says("v1 (commit");
    fleet.ok("module list p08").says("v2 (commit");
}

#[cfg(unix)]
#[test]
fn on_a_terminal_a_project_in_conflict_can_be_skipped_even_after_an_answer() {
    let fleet = Sandbox::new().with_module().with("a/x", "").with("b/x", "");
    fleet.ok("module add platform ../module a b --ref v1");
    fleet.replace("a/CLAUDE.md", "things", "my things");
    fleet.write("a/.claude/skills/release/run.sh", "mine\n");
    let mut session = start(&fleet, "module update platform a b --ref v2");
    answer(&mut session, "CLAUDE.md is in conflict", &DOWN.repeat(2));
    answer(&mut session, "run.sh is in conflict", "");
    answer(&mut session, "[y/N]", "y");
    assert_eq!(exit_code(session), 3);
    assert!(fleet.read("a/CLAUDE.md").contains("my things"));
    assert!(fleet.read("b/CLAUDE.md").contains("Name everything"));
}

#[test]
fn a_long_change_to_many_projects_is_cut_and_says_so() {
    let (fleet, names) = fleet();
    for number in 0..40 {
        fleet.write(
            &format!("../module/rules/r{number}.md"),
            "- A line of this rule.\n".repeat(300),
        );
    }
    let update = format!("module add platform ../module {names} --force --dry-run");
    let plan = fleet.ok(&update).says("Not shown:").says("> changed command: db-mcp --read-write");
    assert!(plan.all().lines().count() <= 200, "{}", plan.all());
    for words in [update.as_str(), "module add platform ../module p01 --force --dry-run"] {
        let plan =
            fleet.ok(&format!("{words} --format markdown")).says("Left out, to fit a comment");
        assert!(plan.stdout.len() < 65_536);
        assert_eq!(
            plan.stdout.matches("<details").count(),
            plan.stdout.matches("</details>").count()
        );
    }
}

#[test]
fn the_markdown_of_thousands_of_projects_fits_a_comment_and_keeps_the_failed_one() {
    let fleet = Sandbox::new().with("a-project-with-a-long-name/x", "");
    let names = "a-project-with-a-long-name ".repeat(600);
    let plan =
        fleet.grove(&format!("plan --as grammars --format markdown {names} missing")).exits(1);
    assert!(plan.stdout.len() < 65_536);
    plan.says("of the projects' rows").says("| `missing` | failed |");
}

#[test]
fn doctor_audit_and_config_set_take_many_folders() {
    let fleet = Sandbox::new().with("a/x", "").with("b/x", "").with("new/x", "");
    fleet.ok("init --as team a b");
    fleet
        .grove(r#"config set servers.web {"url":"https://web.example"} a new b"#)
        .exits(1)
        .says("in 2 of 3 projects")
        .says("new: this project has no");
    let doctor = fleet
        .grove("doctor a b")
        .exits(1)
        .says("in a, b")
        .says("2 projects: 2 with something to fix");
    assert_eq!(doctor.stdout.matches("the server web in .mcp.json").count(), 1);
    fleet.ok("apply a");
    let projects = &fleet.grove("doctor --json a b").json()["projects"];
    assert_eq!([0, 1].map(|at| projects[at]["ok"].as_bool()), [Some(true), Some(false)]);
    fleet.grove("audit --detailed-exitcode a b").exits(2).says("Project: b");
    assert_eq!(
        fleet.ok("config unset servers.web a b --json").json()["projects"][0]["plan_pending"],
        true
    );
}
