use tree_sitter::{Node, Tree};

use super::lint::{Faults, stray_closers};
use super::repair::patched;
use super::rules::*;
use super::{Language, Modules, Scoping};
use crate::code::Kind::*;
use crate::code::extract::field_text;
use crate::code::semantics::Import;

pub static BASH: Language = Language {
    interpreters: &["bash", "sh", "dash", "ksh"],
    accessors: &[],
    scoping: Scoping {
        modules: Modules::Shell,
        selves: &[],
        supers: &[],
        keeps_functions_apart: true,
        ..Scoping::SCRIPTS
    },
    repair: Some(|text| {
        patched(
            text,
            &[(r"\d(<)>", b'>'), (r"\b(\d+#)\$", b' '), (r" (!\([^()\s]*\|[^()\s]*\))", b'_')],
        )
    }),
    lint: Some(lint),
    is_false_error: is_beyond_the_grammar,
    ..Language::new("bash", &["sh", "bash", "ksh"], || tree_sitter_bash::LANGUAGE.into(), &[RULES])
};

/// Where the grammar has lost its way, as it can in backticks, a closer only seems to be stray.
fn lint<'tree>(tree: &'tree Tree, text: &str) -> Faults<'tree> {
    if tree.root_node().has_error() || text.contains("\"`") {
        return Vec::new();
    }
    stray_closers(tree, text, "command_name", &["fi", "done", "esac", "}"])
}

/// The grammar knows only the simpler forms of `${…}` and `((…))`, and no `<<<` after a compound command.
fn is_beyond_the_grammar(fault: Node, text: &str) -> bool {
    let (before, after) = text.split_at_checked(fault.start_byte()).unwrap_or_default();
    let (before, after) =
        (before.rsplit('\n').next().unwrap_or(before), after.lines().next().unwrap_or(after));
    let is_within = |open, close| {
        before.rsplit(close).next().is_some_and(|rest| rest.contains(open)) && after.contains(close)
    };
    is_within("${", "}") || is_within("((", "))") || after.starts_with("<<<")
}

const RULES: &[NodeRule] = &[
    define("function_definition", Function),
    define("variable_assignment", Constant).when("..:declaration_command/*=readonly,-r"),
    // In `A=1 command` the variable is the command's.
    define("variable_assignment", Variable).unless("..:command,c_style_for_statement"),
    call("command", "name/^:word"),
    call("word", ".")
        .when("@argument/../name=trap,time,coproc")
        .also("../argument:word")
        .unless(".=EXIT,ERR,INT,TERM,HUP,DEBUG,RETURN,-"),
    import("command", includes).when("name=source,."),
    quoted("string_content raw_string heredoc_content"),
    bind("for_statement", "variable"),
    comment("comment"),
    statement("declaration_command"),
    word("word variable_name"),
];

/// Only the end of a path is known if it starts with a variable or a command.
fn includes<'a>(command: Node, text: &'a str, imports: &mut Vec<Import<'a>>) {
    let Some(written) = field_text(command, "argument", text) else { return };
    let path = match written.rfind(['$', ')', '}', '`']) {
        Some(computed) => written[computed..].split_once('/').map_or("", |(_, rest)| rest),
        None => written,
    };
    if !path.is_empty() {
        imports.push(Import::new(command, Import::INCLUDE, path.replace(['"', '\''], ""), None));
    }
}
