//! The project's own grammars, with a tiny one that the machine's C compiler builds.

use std::fs;

use rexpect::session::spawn_command;
use rstest::rstest;
use serde_json::json;

use crate::common::{CONFIG, GROVE, MODES, Run, Sandbox, files_in};
use crate::server::Server;

const FOLDER: &str = ".grove/grammars/tiny";
const PARSER: &str = ".grove/grammars/tiny/src/parser.c";
const QUERY: &str = ".grove/grammars/tiny/queries/tags.scm";
const MANIFEST: &str = ".grove/grammars/tiny/tree-sitter.json";

fn project() -> Sandbox {
    Sandbox::new()
        .with(PARSER, include_str!("../../fixtures/grammars/tiny/src/parser.c"))
        .with(QUERY, include_str!("../../fixtures/grammars/tiny/queries/tags.scm"))
        .with(MANIFEST, include_str!("../../fixtures/grammars/tiny/tree-sitter.json"))
        .with(&format!("{FOLDER}/src/tree_sitter/parser.h"), tree_sitter::PARSER_HEADER)
        .with("cart.tiny", "# Adds up.\nfn total {}\nfn pay { total! }\nfn map total { total! }\n")
        .with("shop.tiny", "fn sell { Cart.total! }\nfn guess { total! }\n")
        .with("other.py", "def other(): pass\n")
}

/// Runs `grove trust` on a terminal, and gives what it printed last.
fn trust(project: &Sandbox, answer: Option<&str>) -> String {
    let mut command = project.command(GROVE);
    command.arg("trust").env("NO_COLOR", "1").stdin(std::process::Stdio::inherit());
    let mut session = spawn_command(command, Some(60_000)).unwrap();
    if let Some(answer) = answer {
        session.exp_string("[y/N]").unwrap();
        session.send_line(answer).unwrap();
    }
    session.exp_eof().unwrap()
}

fn libraries(project: &Sandbox) -> Vec<String> {
    let files = files_in(&project.outside("home")).into_keys();
    files.filter(|path| path.ends_with(std::env::consts::DLL_SUFFIX)).collect()
}

#[test]
fn a_trusted_grammar_works_in_every_tool_and_mode() {
    let project = project();
    assert!(trust(&project, Some("y")).contains("The tools now read tiny."));
    project.ok("languages").says("(from .grove/grammars/tiny)");
    project.grove("doctor").says("is trusted, and loads");
    assert_eq!(project.column("outline cart.tiny", "name"), ["total", "pay", "map"]);
    project.ok("source tiny:cart.tiny#total@2").says("# Adds up.\nfn total {}");
    project.ok("symbols").says("sell").never_says("ts_lex");
    project.ok("map").says("pay");
    project.ok("definition --at shop.tiny:1:16").says("tiny:cart.tiny#total@2");
    assert_eq!(
        project.column("callers total", "certainty"),
        ["resolved", "possible", "resolved", "possible"]
    );
    project.ok("check cart.tiny");
    project.write("broken.tiny", "fn a {\n b }\n");
    project.grove("check broken.tiny").exits(1).says(" 2:");
    for mode in MODES {
        project.write(CONFIG, json!({ "mode": mode }).to_string());
        project.ok("outline shop.tiny").says("sell");
    }
}

#[test]
fn without_a_yes_on_a_terminal_files_are_only_searched_as_text() {
    let project = project();
    project.grove("trust").exits(1).says("asks on a terminal");
    trust(&project, Some("not yet"));
    project.ok("callers total").says("(textual)").says("`grove trust`");
    project.ok("symbols").says("other").says("`grove trust`");
    project.grove("outline cart.tiny").exits(1).says("`grove trust`");
    project.grove("doctor").says("`grove trust`");
    project.ok("languages").says("is not trusted");
    assert_eq!(libraries(&project), [""; 0]);
}

#[test]
fn a_running_server_follows_every_change_of_grammar_and_trust() {
    let project = project();
    let mut server = Server::start(&project);
    let mut ask = || server.call("symbols", json!({ "kind": "function" })).unwrap();
    assert!(ask().contains("is not trusted"));
    trust(&project, Some("y"));
    assert!(ask().contains("sell"));

    project.replace(QUERY, "definition.function", "definition.class");
    let answer = ask();
    assert!(answer.contains("has changed") && !answer.contains("sell"), "{answer}");
    assert_eq!(libraries(&project).len(), 1);
    trust(&project, Some("y"));
    assert!(!ask().contains("sell"), "the old grammar's facts are still cached");
    project.ok("symbols --kind class").says("sell");

    project.ok("trust --revoke");
    assert!(ask().contains("is not trusted"));
}

#[test]
fn changes_since_a_commit_follow_a_change_of_the_query() {
    let project = project();
    for arguments in ["init -q --template=", "add --all", "commit -q -m all"] {
        let mut git = project.command("git");
        git.args(["-c", "user.name=t", "-c", "user.email=t@example.test"]);
        Run::of(git.args(arguments.split(' '))).exits(0);
    }
    project.replace("cart.tiny", "fn map total { total! }", "fn map total { pay! }");
    trust(&project, Some("y"));
    project.ok("callers --since HEAD").says("body map");

    project.replace(
        QUERY,
        "(function name: (name) @name)",
        "(function name: (name) @name (#eq? @name \"pay\"))",
    );
    trust(&project, Some("y"));
    project.ok("callers --since HEAD").never_says("body map");
}

#[rstest]
#[case(PARSER, "LANGUAGE_VERSION 14", "LANGUAGE_VERSION 9", "has ABI version 9")]
#[case(PARSER, "#define LANGUAGE_VERSION", "#error no\n#define A", "does not compile")]
#[case(QUERY, "(call ", "(cal ", "queries/tags.scm:2 is broken")]
#[case(MANIFEST, "\"name\": \"tiny\"", "\"name\": \"small\"", "tree_sitter_small")]
fn a_broken_grammar_is_explained_and_the_other_languages_answer(
    #[case] file: &str,
    #[case] old: &str,
    #[case] new: &str,
    #[case] cause: &str,
) {
    let project = project();
    project.replace(file, old, new);
    assert!(trust(&project, Some("y")).contains(cause));
    project.ok("symbols").says("other").says(cause);
    project.grove("outline cart.tiny").exits(1).says(cause);
}

#[test]
fn a_damaged_library_is_built_again_if_there_is_a_compiler() {
    let project = project();
    trust(&project, Some("y"));
    fs::write(project.outside("home").join(&libraries(&project)[0]), "\x7fELF").unwrap();
    let without_compiler = Run::of(project.command(GROVE).arg("symbols").env("PATH", ""));
    without_compiler.exits(0).says("other").says("needs a C compiler");
    project.ok("symbols").says("sell");
}

#[rstest]
#[case("#include \"../../../../mine.h\"", "leaves the grammar's folder")]
#[case("#include <../mine.h>", "leaves the grammar's folder")]
#[case("#include \"/mine.h\"", "leaves the grammar's folder")]
#[case("#include HEADER", "names no file")]
fn an_include_that_may_leave_the_folder_is_refused(#[case] line: &str, #[case] cause: &str) {
    let project = project().with("mine.h", "").with(&format!("{FOLDER}/src/scanner.c"), line);
    assert!(trust(&project, None).contains(cause));
}

#[test]
fn only_a_link_that_leaves_the_folder_is_refused() {
    let project = project();
    project.link(&format!("{FOLDER}/inner"), "queries");
    assert!(trust(&project, Some("y")).contains("now read"));
    project.link(&format!("{FOLDER}/outer"), "../../../other.py");
    assert!(trust(&project, None).contains("leaves the grammar's folder"));
    project.grove("outline cart.tiny").exits(1).says("leaves the grammar's folder");
}
