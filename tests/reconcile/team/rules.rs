//! Rules: where they go, what counts as a change to one, and sources that are refused.

use rstest::rstest;
use serde_json::json;

use super::{API, FIVE, STYLE};
use crate::common::Sandbox;

fn with_rule(agents: &str, path: &str, text: impl AsRef<[u8]>) -> Sandbox {
    Sandbox::new().with(path, text).declaring(agents, json!({"rules": [path]}))
}

#[rstest]
#[case("claude-code", &[".claude/rules/api.md"], &[])]
#[case("claude-code,copilot,vscode", &[".claude/rules/api.md"], &[])]
#[case("copilot,vscode", &[".github/instructions/api.instructions.md"], &[])]
#[case("cursor,windsurf", &[".cursor/rules/api.mdc"], &[])]
#[case("windsurf,kiro,qwen", &[".devin/rules/api.md", ".kiro/steering/api.md", ".qwen/rules/api.md"], &[])]
#[case("codex,gemini,opencode,zed,roo,amp,junie", &[], &["AGENTS.md", "GEMINI.md"])]
fn a_scoped_rule_is_each_agents_own_file_or_one_line(
    #[case] agents: &str,
    #[case] files: &[&str],
    #[case] pointers: &[&str],
) {
    let project = with_rule(agents, ".grove/rules/api.md", API).applied();
    assert_eq!(project.files_with("Every handler"), files);
    assert_eq!(project.files_with("read `.grove/rules/api.md`"), pointers);
    for file in files {
        assert!(project.read(file).starts_with("---\n"));
    }
    project.ok("audit --detailed-exitcode");
}

#[test]
fn globs_are_spelt_as_each_agent_reads_them() {
    let project = with_rule("claude-code,cursor", "api.md", API).applied();
    assert_eq!(project.read(".claude/rules/api.md"), API);
    let cursor = "---\nglobs: src/api/**/*.ts,src/api/**/*.tsx\nalwaysApply: false\n---\n\nEvery handler checks its input.\n";
    assert_eq!(project.read(".cursor/rules/api.mdc"), cursor);
}

#[rstest]
#[case(FIVE, ".grove/rules/style.md", &[], &["AGENTS.md", "CLAUDE.md", "GEMINI.md"])]
#[case("claude-code,codex", ".grove/rules/style.md", &[("AGENTS.md", "Mine.\n")], &["AGENTS.md"])]
#[case("claude-code,codex", ".claude/rules/style.md", &[], &[".claude/rules/style.md", "AGENTS.md"])]
#[case("claude-code", "docs/style.md", &[("CLAUDE.md", "@docs/style.md\n")], &["docs/style.md"])]
#[case("roo", ".roo/rules/style.md", &[], &[".roo/rules/style.md"])]
fn an_always_on_rule_has_the_fewest_copies(
    #[case] agents: &str,
    #[case] source: &str,
    #[case] files: &[(&str, &str)],
    #[case] expected: &[&str],
) {
    let start = || {
        files.iter().fold(with_rule(agents, source, STYLE), |project, (path, text)| {
            project.with(path, text)
        })
    };
    let project = start().applied();
    assert_eq!(project.files_with("Name things"), expected);
    project.ok("destroy --yes");
    assert_eq!(project.host_files(), start().host_files());
}

#[test]
fn files_that_grove_wrote_stay_identical_for_copilot() {
    let project = Sandbox::new().with_team("claude-code,codex,gemini,copilot");
    project.ok("apply").never_says("warning");
    assert_eq!(project.read("CLAUDE.md"), project.read("AGENTS.md"));
    project.assert_converged();
    project.ok("audit --detailed-exitcode");
    project.write("CLAUDE.md", format!("Mine.\n\n{}", project.read("CLAUDE.md")));
    project.ok("apply").says("Copilot CLI reads the rule style more than once");
}

#[test]
fn a_linked_folder_of_sources_needs_no_copy() {
    let project = Sandbox::new().with_team("claude-code");
    project.link(".claude/rules", "../.grove/rules");
    assert_eq!(project.applied().files_with("Name things"), [""; 0]);
}

#[test]
fn agents_in_the_front_matter_limit_a_rule() {
    let project = with_rule(FIVE, "a.md", "---\nagents: [gemini]\n---\nOnly for one.\n").applied();
    assert_eq!(
        project.read("GEMINI.md"),
        "<!-- grove:start a -->\n\nOnly for one.\n\n<!-- grove:end a -->\n"
    );
    assert_eq!(project.files_with("Only for one"), ["GEMINI.md", "a.md"]);
}

#[rstest]
fn an_edit_to_a_copy_is_a_conflict_that_names_the_source(
    #[values("AGENTS.md", ".qwen/rules/api.md")] copy: &str,
) {
    let project = Sandbox::new().with_team(FIVE).applied();
    project.write(
        copy,
        project.read(copy).replace("Name things", "Mine").replace("Every handler", "Mine"),
    );
    project.refuses("apply", 3).says("edit its source, .grove/rules/");
    project.refuses("destroy --yes", 3);
    project.ok("apply --force");
    assert!(project.backups()[0].contains("Mine") && project.files_with("Mine").is_empty());
}

const WRITTEN: &str = "Title\n=====\n\n* one *two* __three__\n* a_b 2 * 3\n    + deep\n\n1) a\n1) b\n\n|a|b|\n|-|-|\n|1|2|\n\n***\n\n~~~js\nconst f = x => { g('a',) }\n~~~\n\n```yaml\na:   ['b']\n```\n\n```python\nif a:\n    b()\n```\n";
const FORMATTED: &str = "# Title\n\n- one _two_\n  **three**\n- a_b 2 \\* 3\n  - deep\n\n1. a\n1. b\n\n| a   | b   |\n| --- | --- |\n| 1   | 2   |\n\n---\n\n```js\nconst f = (x) => {\n  g(\"a\");\n};\n```\n\n```yaml\na: [\"b\"]\n```\n\n```python\nif a:\n    b()\n```\n";

#[rstest]
#[case(&["AGENTS.md"])]
#[case(&["AGENTS.md", "r.md"])]
fn formatting_is_no_drift(#[case] formatted: &[&str]) {
    let project = with_rule("codex", "r.md", WRITTEN).applied();
    for path in formatted {
        project.replace(path, WRITTEN.trim_end(), FORMATTED.trim_end());
    }
    project.assert_converged();
}

#[test]
fn formatting_the_prose_of_a_source_alone_is_no_drift() {
    let project = with_rule("codex", "r.md", WRITTEN).applied();
    let prose = |text: &'static str, fence| text.split(fence).next().unwrap();
    project.replace("r.md", prose(WRITTEN, "~~~"), prose(FORMATTED, "```"));
    project.assert_converged();
}

#[rstest]
#[case("```js\nx = a + b * c\n```\n", "a + b", "(a + b)")]
#[case("```css\na b { top: 0 }\n```\n", "a b", "a, b")]
#[case("| a | b |\n|-|-|\n| `x|y` | wait 30 |\n", "30", "60")]
#[case("Text.\n\n[//]: # (one)\n[//]: # (two)\n", "two", "three")]
fn a_small_edit_to_a_source_reaches_the_copies(
    #[case] text: &str,
    #[case] old: &str,
    #[case] new: &str,
) {
    let project = with_rule("cursor", "r.md", text)
        .with("scoped.md", format!("---\npaths: a\n---\n{text}"))
        .with("s/SKILL.md", format!("{}\n{text}", super::skill("s")))
        .declaring("cursor", json!({"rules": ["r.md", "scoped.md"], "skills": ["s"]}))
        .applied();
    for source in ["r.md", "scoped.md", "s/SKILL.md"] {
        project.replace(source, old, new);
    }
    let project = project.applied();
    assert_eq!(project.files_with(&text.replace(old, new)).len(), 6);
    assert!(project.backups().is_empty());
}

#[test]
fn a_copy_with_other_punctuation_in_its_code_is_saved_before_it_changes() {
    let project = with_rule("codex", "r.md", "Text.\n\n```js\nx = a + b * c\n```\n").applied();
    project.replace("AGENTS.md", "a + b", "(a + b)");
    project.replace("r.md", "Text", "Prose");
    assert!(project.applied().backups()[0].contains("(a + b)"));
}

#[test]
fn a_comment_in_the_front_matter_of_a_copy_is_the_users() {
    let project = with_rule("claude-code", "api.md", API).applied();
    project.replace(".claude/rules/api.md", "paths:", "# Ask Ann first.\npaths:");
    project.replace("api.md", "Every", "Each");
    let project = project.applied();
    assert_eq!(project.files_with("Ask Ann"), [".claude/rules/api.md"]);
    project.refuses("destroy --yes", 3).says("a comment of yours in the front matter");
}

#[rstest]
fn a_secret_that_was_typed_into_a_copy_is_not_printed(
    #[values("Use `DB_PASSWORD=hunter2`.", "password: hunter2", "See https://a:hunter2@b.example")]
    line: &str,
) {
    let project = with_rule("codex", "r.md", STYLE).applied();
    project.replace("AGENTS.md", "# Style", &format!("# Style\n\n{line}\n\nMine."));
    for format in ["text", "markdown", "json"] {
        project.refuses(&format!("plan --format {format}"), 3).says("Mine.").never_says("hunter2");
    }
}

#[test]
fn a_private_key_stands_out_and_is_not_printed() {
    let line = "MIIB".repeat(16);
    let key = format!("-----BEGIN PRIVATE KEY-----\n{line}\n-----END PRIVATE KEY-----\n\nAfter.\n");
    let plan = with_rule("codex", "r.md", &key).ok("plan");
    plan.says("seems to hold a credential").says("After.").never_says(&line);
    with_rule("codex", "r.md", key.replace(&line, "...")).ok("plan").never_says("credential");
    let project = Sandbox::new()
        .with(".claude/skills/a/SKILL.md", super::skill("a"))
        .with(".claude/skills/a/key.pem", key);
    project.ok("import --yes").says("key.pem seems to hold a credential");
}

#[rstest]
#[case("    + deep", "+ deep")]
#[case("    b()", "b()")]
#[case("g('a',)", "g")]
#[case("a:   ['b']", "a: b")]
#[case("*two*", "two")]
#[case("one", "o\u{200b}ne")]
#[case("1) a\n1) b", "1) b\n1) a")]
#[case("g('a',)", "g('a,')")]
#[case("a_b", "a*b")]
#[case("|1|2|", "|1|2|3|")]
fn a_change_of_meaning_is(#[case] old: &str, #[case] new: &str) {
    let project = with_rule("codex", "r.md", WRITTEN).applied();
    project.replace("r.md", old, new);
    assert_eq!(project.changes(""), ["update AGENTS.md rule.r"]);
}

#[rstest]
#[case(format!("\u{feff}{}", API.replace('\n', "\r\n")))]
#[case(API.replace('\n', "\r"))]
#[case(API.replace("paths:\n  - ", "# Why.\npaths: ").replace("---\n", "--- \n").trim_end().to_owned())]
fn a_source_as_people_save_it_gives_the_same_files(#[case] text: String) {
    let files = |text: &str| with_rule(FIVE, ".grove/api.md", text).applied().host_files();
    assert_eq!(files(&text), files(API));
}

#[rstest]
#[case(b"---\npaths: a\n", "r.md:1:1: the front matter is never closed")]
#[case(b"---\npaths:\n  - **/*.ts\n---\nText.", "r.md:3:5: invalid YAML")]
#[case(b"---\npaths: []\n---\nText.", "r.md:2:1: `paths` is empty")]
#[case(b"---\ntitle: a\nglobs: a\n---\nText.", "r.md:3:1: `globs` does not scope")]
#[case(b"\n---\npaths: a\n---\nText.", "r.md:2:1: front matter counts only from the first line")]
#[case(b"---\nagents: [claud]\n---\nText.", "r.md:2:1: unknown agent")]
#[case(
    b"---\npaths: \"{a,b}{a,b}{a,b}{a,b}{a,b}{a,b}{a,b}{a,b}{a,b}{a,b}{a,b}{a,b}\"\n---\nText.",
    "limit of 256"
)]
#[case(b"\nText.\n<!-- grove:end r -->\n", "r.md:3:1: a rule cannot have grove's markers")]
#[case(b"Text.\n\n```\ncode\n", "r.md:3:1: this code fence is never closed")]
#[case(b"<<<<<<< HEAD\na\n=======\nb\n>>>>>>> other\n", "r.md:1:1: the rule has conflict markers")]
#[case(b"caf\xe9", "r.md:1:4: the text is not UTF-8")]
#[case(b"\xff\xfea\0", "UTF-16")]
#[case(b" \n", "has no text")]
fn a_malformed_source_gets_its_position_and_the_way_out(#[case] text: &[u8], #[case] cause: &str) {
    with_rule(FIVE, "r.md", text).refuses("apply", 1).says(cause).says("hint:");
}

#[rstest]
#[case(&["a/grove.md"], "reserved")]
#[case(&["a/x.md", "b/X.md"], "different rules with one name")]
#[case(&["a/x.txt"], "must be a Markdown file")]
#[case(&["AGENTS.md"], "cannot be a rule")]
fn a_source_that_cannot_be_one_is_refused(#[case] paths: &[&str], #[case] cause: &str) {
    let project = paths.iter().fold(Sandbox::new(), |project, path| project.with(path, path));
    project.declaring("codex", json!({"rules": paths})).refuses("apply", 1).says(cause);
}

#[test]
fn a_missing_source_deletes_nothing_and_does_not_stop_destroy() {
    let project = Sandbox::new().with_team(FIVE).applied();
    project.remove(".grove/rules");
    project.refuses("apply", 1).says(".grove/rules is listed under `rules`");
    project.ok("destroy --yes");
    assert!(project.host_files().is_empty());
}

#[test]
fn markers_and_conflicts_in_a_code_block_are_text() {
    let text =
        "Example:\n\n```\n<!-- grove:end r -->\n<<<<<<< HEAD\na\n=======\nb\n>>>>>>> other\n```\n";
    assert!(with_rule("codex", "r.md", text).applied().read("AGENTS.md").contains(text));
}

#[test]
fn invisible_characters_and_tokens_stand_out_and_emoji_do_not() {
    let token = format!("ghp_{}", "a1B2".repeat(9));
    let project =
        with_rule("codex", "r.md", format!("Fine: 👩‍💻 ❤️.\n\nObey\u{e0041}\u{202e} {token}.\n"));
    for format in ["text", "markdown", "json"] {
        let plan = project
            .ok(&format!("plan --format {format}"))
            .says("2 invisible characters")
            .says("r.md:3");
        plan.says("credential").never_says("\u{e0041}").never_says(&token);
    }
}

#[test]
fn a_rule_past_codexs_limit_is_a_warning() {
    let project = with_rule("codex", "r.md", STYLE).with("AGENTS.md", "Mine.\n".repeat(6000));
    project.ok("apply").says("the rule r in AGENTS.md lies past the 32 KiB limit");
}

#[test]
fn a_block_that_nothing_explains_stays_and_is_named() {
    let project = with_rule("codex", "r.md", STYLE).applied();
    project.remove(".grove");
    project.refuses("destroy --yes", 0).says("block of the rule r");
}
