//! A team's own servers, rules and skills.

pub mod audit;
mod clones;
mod fleets;
mod histories;
mod hooks;
mod import;
mod limits;
mod merges;
mod modules;
#[cfg(unix)]
mod real;
mod rules;
mod servers;
mod skills;

use std::fs;

use serde_json::{Value, json};

use crate::common::{CONFIG, Run, Sandbox};

const FIVE: &str = "claude-code,codex,gemini,opencode,qwen";
const STYLE: &str = "# Style\n\nName things after what they are *for*.\n";
const API: &str =
    "---\npaths:\n  - \"src/api/**/*.{ts,tsx}\"\n---\n\nEvery handler checks its input.\n";
const SCRIPT: &str = "#!/bin/sh\nif true; then\n  echo released\nfi\n";

fn skill(name: &str) -> String {
    format!(
        "---\nname: {name}\ndescription: Use it to {name}.\n---\n\n# Steps\n\n1. Run `run.sh`.\n"
    )
}

fn db() -> Value {
    json!({"command": "db-mcp", "args": ["--read-only"], "env": {"DB_TOKEN": "${DB_TOKEN}", "LOG": "warn"}})
}

fn docs() -> Value {
    json!({"url": "https://docs.example/mcp", "headers": {"Authorization": "Bearer ${DOCS_TOKEN}"}})
}

impl Sandbox {
    /// With a config in mode `team` that has these `agents` and the keys of `declared`.
    fn declaring(self, agents: &str, declared: Value) -> Self {
        self.declare("mode", "team".into());
        self.declare(
            "harnesses",
            match agents {
                "all" => grove::internals::agent_names().into(),
                _ => agents.split(',').collect(),
            },
        );
        declared
            .as_object()
            .unwrap()
            .iter()
            .for_each(|(key, value)| self.declare(key, value.clone()));
        self
    }

    /// Edits the config by hand.
    fn declare(&self, key: &str, value: Value) {
        if !self.has(CONFIG) {
            self.write(CONFIG, "{}");
        }
        self.edit_json(CONFIG, |config| config[key] = value);
    }

    /// Two servers, two rules and a skill, none of them applied yet.
    fn with_team(self, agents: &str) -> Self {
        let project = self
            .with(".grove/rules/style.md", STYLE)
            .with(".grove/rules/api.md", API)
            .with(".grove/skills/release/SKILL.md", skill("release"))
            .with(".grove/skills/release/run.sh", SCRIPT);
        project.set_mode(".grove/skills/release/run.sh", 0o755);
        let declared = json!({"servers": {"db": db(), "docs": docs()}, "rules": [".grove/rules"], "skills": [".grove/skills"]});
        project.declaring(agents, declared)
    }

    fn applied(self) -> Self {
        self.ok("apply");
        self.assert_converged();
        self
    }

    #[cfg(unix)]
    fn is_executable(&self, path: &str) -> bool {
        self.mode(path) & 0o100 != 0
    }

    fn remove(&self, path: &str) {
        fs::remove_file(self.path(path)).or_else(|_| fs::remove_dir_all(self.path(path))).unwrap();
    }

    /// The files outside `.grove/` that have `text` in them.
    fn files_with(&self, text: &str) -> Vec<String> {
        let mut files = self.host_files();
        files.retain(|_, bytes| bytes.to_string().contains(text));
        files.into_keys().collect()
    }

    fn backups(&self) -> Vec<String> {
        let files = self.files().into_iter().filter(|(path, _)| path.ends_with(".bak"));
        files.map(|(_, bytes)| bytes.to_string()).collect()
    }

    /// Runs a command line in the shell, so that it can have quotes and variables.
    fn sh(&self, line: &str) -> Run {
        let mut shell = self.command("sh");
        for role in ["AUTHOR", "COMMITTER"] {
            shell
                .env(format!("GIT_{role}_NAME"), "Test")
                .env(format!("GIT_{role}_EMAIL"), "test@example.test");
        }
        Run::of(shell.args(["-c", line]))
    }
}

#[test]
fn a_teams_plan_shows_each_text_once() {
    let project = Sandbox::lived_in().with_team(&format!("{FIVE},cursor"));
    let plan = project.ok("plan").stdout;
    assert_eq!(plan.matches("Name things after").count(), 1);
    insta::with_settings!({ snapshot_path => "../../../plans", prepend_module_to_snapshot => false, omit_expression => true }, {
        insta::assert_snapshot!("a-teams-first-plan", plan);
    });
    let markdown =
        project.ok("plan --format markdown").says("**new command: db-mcp --read-only**").stdout;
    assert_eq!(markdown.matches("Name things after").count(), 1);
    assert_eq!(project.changes("").iter().filter(|row| row.ends_with(".db")).count(), 6);

    let project = project.applied();
    project.edit_json(CONFIG, |config| {
        config["servers"]["db"]["args"] = json!(["--read-write"]);
        config["servers"].as_object_mut().unwrap().remove("docs");
    });
    project.replace(".grove/rules/style.md", "after", "a\u{200b}fter");
    project.replace(".grove/skills/release/run.sh", "  echo", "    echo");
    project.replace(".cursor/rules/api.mdc", "Every", "Some");
    insta::with_settings!({ snapshot_path => "../../../plans", prepend_module_to_snapshot => false, omit_expression => true }, {
        insta::assert_snapshot!("a-teams-later-plan", project.refuses("plan", 3).stdout);
    });
}

#[test]
fn the_config_has_the_second_version_only_while_it_needs_it() {
    let project = Sandbox::lived_in().in_mode("mcp");
    let before = project.files();
    assert_eq!(project.json(CONFIG)["version"], 1);
    project.sh(r#"grove config set servers.db '{"command": "db-mcp"}'"#).exits(0).says("pending");
    assert_eq!(project.json(CONFIG)["version"], 2);
    project.ok("apply");
    assert_eq!(project.ok("config get servers.db.command").stdout, "db-mcp\n");
    project.ok("config unset servers.db");
    assert_eq!(project.json(CONFIG)["version"], 2);
    project.ok("apply");
    assert_eq!(project.files(), before);
}

#[test]
fn every_mode_but_grammars_has_the_teams_resources() {
    let project = Sandbox::lived_in().with_team(FIVE);
    for mode in ["mcp", "skill", "both", "mcp-llm", "team"] {
        project.ok(&format!("apply --as {mode}"));
        assert_eq!(project.files_with("db-mcp").len(), 5, "{mode}");
        assert_eq!(project.files_with("<!-- grove:start -->").is_empty(), mode == "team");
    }
    project.ok("apply --as grammars");
    assert_eq!(project.host_files(), Sandbox::lived_in().host_files());
    assert_eq!(project.read(".grove/rules/style.md"), STYLE);
}

/// Records are committed, so a change to how a team's content is hashed would be drift everywhere.
#[test]
fn the_record_of_a_team_keeps_its_form_and_hashes() {
    let rule = "- *a*\n  1. [b](c)\n\n```ts\nf('d', 0.50);\n```\n\n```yaml\ne: [g]\n```\n";
    let project = Sandbox::new().with_team("claude-code,codex").with(".grove/rules/style.md", rule);
    insta::assert_snapshot!(project.applied().read(CONFIG));
}
