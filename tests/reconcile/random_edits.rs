//! Random sequences of modes, agent lists and the user's own edits.

use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use proptest::test_runner::RngSeed;

use crate::common::{MODES, Sandbox, files_in};

const FILES: [(&str, &[&str]); 8] = [
    ("CLAUDE.md", &["# Mine", "# Mine\r\n\r\n", "\u{feff}# Mine\n```\n<!-- grove:end -->\n```\n"]),
    ("AGENTS.md", &["", "# Mine\n", "# Mine\n\ntext"]),
    ("GEMINI.md", &["# Mine\n"]),
    (
        ".mcp.json",
        &[
            "{ }",
            "{\n\t\"mcpServers\": {\n\t\t\"Mine\": {}\n\t}\n}",
            r#"{"Mine":1,"mcpServers":{}}"#,
        ],
    ),
    (".codex/config.toml", &["", "# Mine", "mcp_servers = { Mine = {} }\r\n"]),
    ("opencode.jsonc", &["{\n  \"Mine\": 1, // note\n}\n"]),
    (".zed/settings.json", &["// Mine\n", "{ /* Mine */ }"]),
    (".claude/settings.json", &["{}"]),
];

#[derive(Debug, Clone)]
enum Move {
    Init(&'static str, Vec<&'static str>),
    /// The user changes a word of their own in every file.
    Edit,
    Destroy,
}

pub fn project() -> impl Strategy<Value = Vec<(&'static str, &'static str)>> {
    let files = FILES.map(|(path, forms)| proptest::option::of((Just(path), select(forms))));
    files.prop_map(|files| files.into_iter().flatten().collect())
}

fn init() -> impl Strategy<Value = Move> {
    let names = grove::internals::agent_names();
    let agents = prop_oneof![Just(vec!["all"]), Just(vec!["auto"]), subsequence(names, 1..5)];
    (select(&MODES[..]), agents).prop_map(|(mode, agents)| Move::Init(mode, agents))
}

fn play(project: &Sandbox, step: &Move) {
    match step {
        Move::Init(mode, agents) => {
            drop(project.ok(&format!("init --as {mode} --agents {}", agents.join(","))))
        }
        Move::Destroy => drop(project.ok("destroy --yes")),
        Move::Edit => edit_own_words(project),
    }
}

pub fn edit_own_words(project: &Sandbox) {
    for (path, _) in FILES.into_iter().filter(|(path, _)| project.has(path)) {
        project.write(path, project.read(path).replace("Mine", "Mine2"));
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_history_ends_like_a_fresh_install_and_destroy_restores(
        files in project(),
        history in proptest::collection::vec(prop_oneof![4 => init(), 2 => Just(Move::Edit), 1 => Just(Move::Destroy)], 1..6),
        last in init(),
    ) {
        let start = || files.iter().fold(Sandbox::new(), |project, (path, content)| project.with(path, content));
        let (project, twin) = (start(), start());
        for step in &history {
            play(&project, step);
            if matches!(step, Move::Edit) {
                play(&twin, step);
            }
        }
        let without_grove = twin.files();
        play(&project, &last);
        play(&twin, &last);
        prop_assert_eq!(project.host_files(), twin.host_files());
        play(&project, &Move::Destroy);
        prop_assert_eq!(project.files(), without_grove);
        prop_assert!(files_in(&project.outside("home")).is_empty());
    }
}
