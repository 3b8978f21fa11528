//! An apply that is cut short, or fails, at each of its steps.

use std::collections::BTreeMap;
use std::fs;

use rstest::rstest;
use tempfile::TempDir;

use super::*;
use crate::config::Mode;
use crate::reconcile::report::Status;
use crate::reconcile::{Plan, Request};

fn to(mode: Option<Mode>) -> Request {
    Request { mode, destroy: mode.is_none(), ..Request::default() }
}

struct Project {
    locked: Locked,
    folder: TempDir,
}

impl Project {
    fn new(files: &[(&str, &str)], mode: Option<Mode>) -> Self {
        let folder = TempDir::new().unwrap();
        for (path, content) in files {
            fs::create_dir_all(folder.path().join(path).parent().unwrap()).unwrap();
            fs::write(folder.path().join(path), content).unwrap();
        }
        let project =
            Self { locked: Locked::new(Tree::open(folder.path()).unwrap()).unwrap(), folder };
        if mode.is_some() {
            project.converge(mode);
        }
        project
    }

    fn plan(&self, mode: Option<Mode>) -> Plan {
        let plan = Plan::make(&self.locked.tree, &to(mode)).unwrap();
        assert_ne!(plan.summary.status(), Status::Conflict, "{:#?}", plan.summary);
        plan
    }

    fn converge(&self, mode: Option<Mode>) {
        self.locked.commit(&self.plan(mode).transaction).unwrap();
    }

    fn files(&self) -> BTreeMap<String, Option<String>> {
        let entries =
            ignore::WalkBuilder::new(self.folder.path()).standard_filters(false).build().flatten();
        let name = |path: &Path| platform::slashed(path.strip_prefix(self.folder.path()).unwrap());
        entries.map(|entry| (name(entry.path()), fs::read_to_string(entry.path()).ok())).collect()
    }

    /// Everything but the config, which keeps settings from modes that it has been in.
    fn other_files(&self) -> BTreeMap<String, Option<String>> {
        self.files().into_iter().filter(|(path, _)| path != config::PATH).collect()
    }
}

const LIVED_IN: &[(&str, &str)] = &[("CLAUDE.md", "Mine."), (".mcp.json", "{\n}")];
const OLD: &[(&str, &str)] = &[(".grove/explore.json", r#"{"mode": "standard"}"#)];
const GROOVE: &[(&str, &str)] = &[
    (
        ".grove/config.json",
        r#"{"mode": "grammars", "managed": {}, "groove": {"port": 1, "maxAgents": 2}}"#,
    ),
    (".groove/config.json", r#"{"port": 31415}"#),
];

/// A server and a skill of which Codex has its own already, and a rule of each kind.
const TEAM: &[(&str, &str)] = &[
    (
        ".grove/config.json",
        r#"{"mode": "grammars", "harnesses": ["claude-code", "codex"], "managed": {},
            "servers": {"db": {"command": "db", "env": {"T": "${T}"}}}, "rules": ["r"], "skills": ["s"]}"#,
    ),
    (".codex/config.toml", "[mcp_servers.db]\ncommand = 'db'\nenv_vars = ['T']\n"),
    ("r/always.md", "Always."),
    ("r/scoped.md", "---\npaths: [a]\n---\nSometimes."),
    ("s/x/SKILL.md", "---\nname: x\ndescription: d\n---\n"),
    ("s/x/bin/run", "run"),
    (".agents/skills/x/SKILL.md", "---\nname: x\ndescription: d\n---\n"),
    (".agents/skills/x/bin/run", "run"),
];

#[rstest]
#[case::team(TEAM, None, Some(Mode::Team))]
#[case::team_destroyed(TEAM, Some(Mode::Team), None)]
#[case::first_install(&[], None, Some(Mode::Both))]
#[case::first_install_lived_in(LIVED_IN, None, Some(Mode::McpLlm))]
#[case::switch(LIVED_IN, Some(Mode::Both), Some(Mode::McpLlm))]
#[case::destroy(&[], Some(Mode::Both), None)]
#[case::migration(OLD, None, Some(Mode::McpLlm))]
#[case::settings(GROOVE, None, Some(Mode::Mcp))]
#[case::settings_removed(GROOVE, Some(Mode::Mcp), None)]
fn a_kill_at_any_step_converges_and_a_failure_changes_nothing(
    #[case] files: &[(&str, &str)],
    #[case] from: Option<Mode>,
    #[case] goal: Option<Mode>,
) {
    let nexts: Vec<_> = Mode::all().map(Some).chain([None]).collect();
    let fresh = |next| {
        let project = Project::new(files, None);
        project.converge(next);
        project.other_files()
    };
    let expected: Vec<_> = nexts.iter().copied().map(fresh).collect();
    for done in 0.. {
        let project = Project::new(files, from);
        let (before, plan) = (project.files(), project.plan(goal));
        let all = steps::list(&project.locked.tree, config::FOLDER, &plan.transaction).unwrap();
        let Some(first) = all.get(..done) else { return assert!(done > 10) };

        let failure = Step::Verify { path: "absent".into(), bytes: Some(b"") };
        project.locked.run(&[first, &[failure]].concat()).unwrap_err();
        assert_eq!(project.files(), before, "failure after {:?}", first.last());

        for (next, expected) in nexts.iter().zip(&expected) {
            let project = Project::new(files, from);
            // The steps name paths within a project, so they serve for this copy too.
            project.locked.run(first).unwrap();
            project.converge(*next);
            assert_eq!(
                project.other_files(),
                *expected,
                "{next:?} after a kill after {:?}",
                first.last()
            );
            assert!(project.plan(*next).summary.changes.is_empty());
        }
    }
}

#[test]
fn a_kill_while_a_teams_resources_change_converges_on_the_old_ones_or_the_new() {
    let config = TEAM[0].1.replace("grammars", "team");
    let new_config = config.replace(r#""env": {"T": "${T}"}"#, r#""env": {"U": "1"}"#);
    let old = [(config::PATH, &config[..]), TEAM[2], TEAM[3], TEAM[4]];
    let new = [
        (config::PATH, &new_config[..]),
        ("r/always.md", "---\npaths: [b]\n---\nNo longer always."),
        ("r/scoped.md", "No longer sometimes."),
        ("s/x/SKILL.md", "---\nname: x\ndescription: new\n---\n"),
    ];
    let declare = |project: &Project, files: &[(&str, &str)]| {
        let servers =
            config::SYNTAX.get(files[0].1.as_bytes(), &["servers"]).unwrap().unwrap().value;
        let path = project.folder.path().join(config::PATH);
        fs::write(&path, config::set(&fs::read(&path).unwrap(), &["servers"], &servers).unwrap())
            .unwrap();
        for (path, text) in &files[1..] {
            fs::write(project.folder.path().join(path), text).unwrap();
        }
    };
    for next in [&old, &new] {
        let expected = Project::new(next, Some(Mode::Team)).other_files();
        for done in 0.. {
            let project = Project::new(&old, Some(Mode::Team));
            declare(&project, &new);
            let plan = project.plan(Some(Mode::Team));
            let all = steps::list(&project.locked.tree, config::FOLDER, &plan.transaction).unwrap();
            let Some(first) = all.get(..done) else {
                assert!(done > 20);
                break;
            };
            project.locked.run(first).unwrap();
            declare(&project, next);
            project.converge(Some(Mode::Team));
            assert_eq!(project.other_files(), expected, "after {:?}", first.last());
        }
    }
}

#[test]
fn a_file_that_changes_after_it_was_observed_is_not_overwritten() {
    let project = Project::new(LIVED_IN, None);
    let plan = project.plan(Some(Mode::Mcp));
    fs::write(project.folder.path().join("CLAUDE.md"), "Just typed.").unwrap();
    let before = project.files();
    assert!(
        project.locked.commit(&plan.transaction).unwrap_err().message.contains("CLAUDE.md changed")
    );
    assert_eq!(project.files(), before);
}

#[rstest]
fn a_rollback_keeps_an_edit_that_came_after_groves_write(
    #[values(&[], LIVED_IN)] files: &[(&str, &str)],
) {
    let project = Project::new(files, None);
    let (before, plan) = (project.files(), project.plan(Some(Mode::Both)));
    let mut undo = Vec::new();
    for step in steps::list(&project.locked.tree, config::FOLDER, &plan.transaction).unwrap() {
        project.locked.perform(&step, &mut undo).unwrap();
    }
    let path = project.folder.path().join("CLAUDE.md");
    let edited = format!("Just typed.\n\n{}", fs::read_to_string(&path).unwrap());
    fs::write(&path, &edited).unwrap();

    let error = rollback::after(Error::new("it failed"), &project.locked.tree, &undo);
    assert!(error.message.ends_with("not put back: CLAUDE.md"), "{error}");
    assert_eq!(fs::read_to_string(&path).unwrap(), edited);
    assert_eq!(project.files().get(".mcp.json"), before.get(".mcp.json"));
    project.converge(None);
    let left = fs::read_to_string(&path).unwrap();
    assert!(left.starts_with("Just typed.") && !left.contains("grove"), "{left}");
}

#[test]
fn an_edit_of_the_config_during_an_apply_is_not_overwritten() {
    let project = Project::new(LIVED_IN, Some(Mode::Mcp));
    let plan = project.plan(Some(Mode::Skill));
    let all = steps::list(&project.locked.tree, config::FOLDER, &plan.transaction).unwrap();
    let halfway = all.iter().position(|step| matches!(step, Step::IntentIsOnRecord)).unwrap();
    project.locked.run(&all[..halfway]).unwrap();
    let path = project.folder.path().join(config::PATH);
    fs::write(&path, "// Just typed.").unwrap();
    project.locked.run(&all[halfway..]).unwrap_err();
    assert_eq!(fs::read_to_string(path).unwrap(), "// Just typed.");
}

#[test]
fn a_copy_that_a_kill_left_on_another_mount_is_swept() {
    let project = Project::new(&[], Some(Mode::Mcp));
    let before = project.files();
    fs::create_dir(project.folder.path().join(config::FOLDER).join(STAGING)).unwrap();
    fs::write(project.folder.path().join(files::copy_beside(".mcp.json")), "{").unwrap();
    project.converge(Some(Mode::Mcp));
    assert_eq!(project.files(), before);
}
