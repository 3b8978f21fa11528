//! SQL. Its dialects share no grammar, and a template may leave out any part of a statement, so
//! it is read by its tokens.

mod jinja;
mod statements;
mod tokens;

use super::scanned::{Scanned, ScannedWord};
use super::{Language, Scoping};
use tokens::{SqlToken, SqlTokenSort};

pub static SQL: Language = Language {
    scoping: Scoping { selves: &[], supers: &[], ignores_case: true, ..Scoping::PLAIN },
    check_caveat: Some("of SQL, only the brackets, quotes and comments are checked"),
    ..Language::scanned("sql", &["sql", "ddl", "psql", "pgsql"], scan)
};

/// Words that name nothing, though a bracket follows them or `FROM` precedes them.
const KEYWORDS: &str = "all and any array as between by cascade case char check decimal default \
    distinct else except exists filter from function if in intersect into join key lateral like \
    not numeric nvarchar of on only or over primary procedure restrict return returns select set \
    struct table then union unique using values varchar when where with";
/// The name after one of these is a table or a routine that the statement uses.
const USING_WORDS: &str = "call exec execute from into join references table truncate update";
/// In the brackets of these, `FROM` comes before a value.
const FUNCTIONS_WITH_FROM: &str = "extract overlay substring trim";
/// Each byte of a file can be an error, and noting them all would take gigabytes.
const MAX_ERRORS: usize = 10_000;

fn scan(text: &str) -> Scanned {
    let mut scanned = Scanned::default();
    let plain = jinja::take_out(text, &mut scanned);
    let tokens = tokens::read(&plain, &mut scanned);
    // The branches of a template need not balance one by one.
    if !text.contains("{%") {
        check_brackets(&tokens, &mut scanned);
    }
    statements::define(&tokens, &mut scanned);
    add_words(&tokens, &mut scanned);
    scanned
}

fn check_brackets(tokens: &[SqlToken], scanned: &mut Scanned) {
    let mut open = Vec::new();
    for token in tokens.iter().filter(|token| !token.is_quoted_code) {
        if token.is("(") {
            open.push(token);
        } else if token.is(")") && open.pop().is_none() && scanned.errors.len() < MAX_ERRORS {
            scanned.errors.push((token.range(), "this closes nothing"));
        }
    }
    scanned.errors.extend(open.pop().map(|bracket| (bracket.range(), "`(` is never closed")));
}

fn add_words(tokens: &[SqlToken], scanned: &mut Scanned) {
    // For each open bracket, whether `FROM` comes before a value there.
    let mut takes_values = Vec::new();
    let mut path_start = 0;
    for (at, token) in tokens.iter().enumerate() {
        let before = |steps: usize| tokens.get(at.wrapping_sub(steps));
        if token.is("(") {
            takes_values.push(before(1).is_some_and(|name| name.is_among(FUNCTIONS_WITH_FROM)));
        } else if token.is(")") {
            takes_values.pop();
        }
        if !token.is_name() {
            continue;
        }
        let is_qualified = before(1).is_some_and(|sign| sign.is("."));
        if !is_qualified || !before(2).is_some_and(SqlToken::is_name) {
            path_start = at;
        }
        let next = tokens.get(at + 1);
        let is_used = matches!(&tokens[..path_start], [.., word] if word.is_among(USING_WORDS))
            && !matches!(&tokens[..path_start], [.., word, from] if word.is("distinct") && from.is("from"))
            && takes_values.last() != Some(&true)
            && !next.is_some_and(|next| next.is("."));
        let has_arguments =
            token.sort == SqlTokenSort::Word && next.is_some_and(|next| next.is("("));
        let is_call = (is_used || has_arguments) && (is_qualified || !token.is_among(KEYWORDS));
        scanned.words.push(ScannedWord { name: token.range(), is_call, is_qualified });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_first_errors_are_noted() {
        assert_eq!(scan(&")".repeat(2 * MAX_ERRORS)).errors.len(), MAX_ERRORS);
    }
}
