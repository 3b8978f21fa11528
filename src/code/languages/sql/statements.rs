//! What SQL's statements define.

use super::tokens::{SqlToken, SqlTokenSort};
use crate::code::Kind;
use crate::code::languages::scanned::{Scanned, ScannedDefinition};

const CREATED: [(&str, Kind); 5] = [
    ("table view", Kind::Struct),
    ("function procedure proc trigger aggregate macro", Kind::Function),
    ("type domain", Kind::Type),
    ("index sequence policy", Kind::Variable),
    ("schema package", Kind::Module),
];
/// How many tokens, such as `OR REPLACE DEFINER = a@b`, may come before the word for the kind.
const MAX_MODIFIERS: usize = 16;
/// How far the header of a routine, or a list of column names, is searched for its end.
const MAX_HEADER: usize = 400;
/// The extractor refuses a file with so many definitions, so further columns would only take memory.
const MAX_DEFINITIONS: usize = 1_000_000;
const CONSTRAINTS: &str = "check constraint exclude foreign fulltext like period primary unique";

pub fn define(tokens: &[SqlToken], scanned: &mut Scanned) {
    let closers = closers(tokens);
    let has_batches = tokens.iter().any(|token| token.sort == SqlTokenSort::Terminator);
    let mut at = 0;
    while at < tokens.len() {
        let Some((kind, name)) = created(tokens, at) else {
            at += 1;
            continue;
        };
        let end = statement_end(tokens, name, kind == Kind::Function, has_batches);
        let whole = tokens[at].start..tokens[end - 1].end();
        let mut definition = ScannedDefinition::new(tokens[name].range(), kind, whole);
        definition.header_end = tokens[name].end();
        if matches!(kind, Kind::Function | Kind::Variable) {
            let ends_header = |token: &&SqlToken| !token.is_among("as begin is language");
            let header = tokens[name..end].iter().take(MAX_HEADER).take_while(ends_header);
            definition.header_end = header.last().map_or(definition.header_end, SqlToken::end);
        } else if name + 1 < end && tokens[name + 1].is("(") {
            define_columns(tokens, name + 1, &closers, scanned);
        }
        scanned.definitions.push(definition);
        at = end;
    }
    for at in 1..tokens.len() {
        scanned.definitions.extend(named_query(tokens, at, &closers));
    }
}

/// For each token, its own position, or that of its closer if it opens a bracket.
fn closers(tokens: &[SqlToken]) -> Vec<usize> {
    let (mut closers, mut open) = (Vec::from_iter(0..tokens.len()), Vec::new());
    for (at, token) in tokens.iter().enumerate() {
        if token.is("(") {
            open.push(at);
        } else if token.is(")")
            && let Some(opener) = open.pop()
        {
            closers[opener] = at;
        }
    }
    closers
}

/// The kind that a `CREATE` at `at` makes, and the position of its name.
fn created(tokens: &[SqlToken], at: usize) -> Option<(Kind, usize)> {
    let is_privilege =
        matches!(&tokens[..at], [.., last] if last.is_among("grant revoke show") || last.is(","));
    if !tokens[at].is("create") || is_privilege {
        return None;
    }
    let kind_of = |token: &SqlToken| CREATED.iter().find(|(words, _)| token.is_among(words));
    let head = tokens[at..].iter().zip(at..).take(MAX_MODIFIERS);
    let mut head = head.take_while(|(token, _)| !token.is(";") && !token.is("("));
    let (kind, word) = head.find_map(|(token, word)| Some((kind_of(token)?.1, word)))?;
    let mut name = word + 1;
    while tokens.get(name)?.is_among("body concurrently exists function if not") {
        name += 1;
    }
    // A project's name in BigQuery may have hyphens.
    while tokens.get(name + 1).is_some_and(|sign| sign.is(".") || sign.is("-")) {
        name += 2;
    }
    let kind = if tokens[word + 1].is("function") { Kind::Function } else { kind };
    if tokens.get(name)?.is_name() && !tokens[name].is("on") { Some((kind, name)) } else { None }
}

/// The position after the last token of the statement that defines the name at `name`.
fn statement_end(tokens: &[SqlToken], name: usize, is_routine: bool, has_batches: bool) -> usize {
    let mut blocks = 0;
    for (token, at) in tokens[name + 1..].iter().zip(name + 1..) {
        let next_is = |words| tokens.get(at + 1).is_some_and(|next| next.is_among(words));
        if token.is_quoted_code {
            continue;
        } else if token.sort == SqlTokenSort::Terminator || blocks <= 0 && token.is("create") {
            return at;
        } else if token.is(";") && blocks <= 0 && !(is_routine && has_batches) {
            return at + 1;
        } else if !is_routine || tokens[at - 1].is("end") {
            continue;
        } else if token.is_among("begin case") && !next_is("tran transaction") {
            blocks += 1;
        } else if token.is("end") && !next_is("for if loop repeat while") {
            blocks -= 1;
        }
    }
    tokens.len()
}

fn define_columns(tokens: &[SqlToken], opener: usize, closers: &[usize], scanned: &mut Scanned) {
    let mut start = opener + 1;
    while start < closers[opener] && scanned.definitions.len() < MAX_DEFINITIONS {
        // The commas in `STRUCT<a INT, b INT>` part no columns.
        let (mut end, mut angles) = (start, 0);
        while end < closers[opener] && !(tokens[end].is(",") && angles <= 0) {
            angles += i32::from(tokens[end].is("<")) - i32::from(tokens[end].is(">"));
            end = closers[end] + 1;
        }
        if let [name, rest @ ..] = &tokens[start..end]
            && name.is_name()
            && !name.is_among(CONSTRAINTS)
            && !is_index(name, rest)
        {
            let start = name.start - usize::from(name.sort == SqlTokenSort::QuotedName);
            let whole = start..rest.last().unwrap_or(name).end();
            let column = ScannedDefinition::new(name.range(), Kind::Field, whole.clone());
            scanned.definitions.push(ScannedDefinition { header_end: whole.end, ..column });
        }
        start = end + 1;
    }
}

/// MySQL's `KEY by_name (name)`, as opposed to a column `key VARCHAR(9)`.
fn is_index(first: &SqlToken, rest: &[SqlToken]) -> bool {
    let lists_names = |pair: &[SqlToken]| pair[0].is("(") && pair[1].is_name();
    first.is_among("index key") && rest.windows(2).take(2).any(lists_names)
}

/// `name AS (…)` in a `WITH` clause, whose name is at `at`.
fn named_query(tokens: &[SqlToken], at: usize, closers: &[usize]) -> Option<ScannedDefinition> {
    let (before, name) = (&tokens[at - 1], &tokens[at]);
    if !name.is_name() || !(before.is(",") || before.is_among("with recursive")) {
        return None;
    }
    let keyword = if tokens.get(at + 1)?.is("(") { closers[at + 1] + 1 } else { at + 1 };
    let mut opener = keyword + 1;
    while tokens.get(opener)?.is_among("materialized not") {
        opener += 1;
    }
    if !tokens[keyword].is("as") || !tokens[opener].is("(") {
        return None;
    }
    let whole = name.start..tokens[closers[opener]].end();
    let query = ScannedDefinition::new(name.range(), Kind::Struct, whole);
    Some(ScannedDefinition { is_file_private: true, ..query })
}
