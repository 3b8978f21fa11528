//! Random sequences of declarations, agents, modes and the user's own edits.

use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use super::{API, SCRIPT, skill};
use crate::common::{MODES, Sandbox};
use crate::random_edits::{edit_own_words, project};

/// Of three servers, three rules and two skills, the form that each has, or none.
#[derive(Debug, Clone)]
struct Declared {
    mode: &'static str,
    agents: Vec<&'static str>,
    /// Whether the agents change by `--agents`, or by an edit of the config.
    by_flag: bool,
    servers: [Option<usize>; 3],
    rules: [Option<usize>; 3],
    skills: [Option<usize>; 2],
}

#[derive(Debug, Clone)]
enum Move {
    Declare(Declared),
    Edit,
    Destroy,
}

fn declared() -> impl Strategy<Value = Declared> {
    let names = grove::internals::agent_names();
    let agents = prop_oneof![1 => Just(names.clone()), 3 => subsequence(names, 1..5)];
    let form = || proptest::option::weighted(0.6, 0..4_usize);
    let forms = ([form(), form(), form()], [form(), form(), form()], [form(), form()]);
    (select(&MODES[..]), agents, any::<bool>(), forms).prop_map(
        |(mode, agents, by_flag, (servers, rules, skills))| Declared {
            mode,
            agents,
            by_flag,
            servers,
            rules,
            skills,
        },
    )
}

fn server(form: usize) -> Value {
    let agents = ["claude-code", "codex", "gemini", "opencode", "cursor"];
    match form {
        0 => json!({"command": "a"}),
        1 => json!({"command": "b", "args": ["${workspaceFolder}"], "env": {"LOG": "warn"}}),
        2 => json!({"command": "a", "env": {"T": "${T}"}, "agents": agents}),
        _ => {
            json!({"url": "https://a.example", "headers": {"Authorization": "Bearer ${T}"}, "agents": agents})
        }
    }
}

fn declare(project: &Sandbox, declared: &Declared) {
    for folder in [".grove/rules", ".grove/skills"] {
        project.write(&format!("{folder}/.keep"), "");
        project.remove(folder);
        project.write(&format!("{folder}/.keep"), "");
    }
    let named = |forms: &[Option<usize>]| -> Vec<_> {
        ["a", "m", "z"]
            .into_iter()
            .zip(forms)
            .filter_map(|(name, form)| Some((name, (*form)?)))
            .collect()
    };
    for (name, form) in named(&declared.rules) {
        let texts = [
            "Always.\n",
            "- One\n\n```\n@AGENTS.md\n```\n",
            API,
            "---\nagents: [claude-code, zed]\n---\nFor two.",
        ];
        project.write(&format!(".grove/rules/{name}.md"), texts[form]);
    }
    for (name, form) in named(&declared.skills) {
        project.write(
            &format!(".grove/skills/{name}/SKILL.md"),
            skill(name) + &"More.\n".repeat(form % 2),
        );
        if form > 1 {
            // What is a file in one form is a folder in the other.
            project
                .write(&format!(".grove/skills/{name}/bin/run{}", "/it".repeat(form - 2)), SCRIPT);
        }
    }
    project.declare(
        "servers",
        named(&declared.servers).into_iter().map(|(name, form)| (name, server(form))).collect(),
    );
    project.declare("rules", json!([".grove/rules"]));
    project.declare("skills", json!([".grove/skills"]));
    let mut command = format!("apply --as {}", declared.mode);
    match declared.by_flag {
        true => command += &format!(" --agents {}", declared.agents.join(",")),
        false => project.declare("harnesses", json!(declared.agents)),
    }
    project.ok(&command);
    project.assert_converged();
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, rng_seed: RngSeed::Fixed(1), failure_persistence: None, max_shrink_iters: 200, ..ProptestConfig::default() })]

    #[test]
    fn any_history_of_a_team_ends_like_a_fresh_install_and_destroy_restores(
        files in project(),
        history in proptest::collection::vec(prop_oneof![5 => declared().prop_map(Move::Declare), 2 => Just(Move::Edit), 1 => Just(Move::Destroy)], 1..5),
        last in declared(),
    ) {
        let start = || files.iter().fold(Sandbox::new(), |project, (path, content)| project.with(path, content));
        let (project, twin) = (start(), start());
        for step in &history {
            match step {
                Move::Declare(declared) => declare(&project, declared),
                Move::Edit => [&project, &twin].into_iter().for_each(edit_own_words),
                Move::Destroy => drop(project.ok("destroy --yes")),
            }
        }
        let without_grove = twin.host_files();
        declare(&project, &last);
        declare(&twin, &last);
        prop_assert_eq!(project.host_files(), twin.host_files());
        project.ok("destroy --yes");
        prop_assert_eq!(project.host_files(), without_grove);
    }
}
