//! Reading code that has preprocessor directives, without running them.
//!
//! Every directive but `#define` is blanked out, each byte keeping its offset. Of an `#if`, the
//! branches stay one after the other while each holds whole statements. After one that does not,
//! such as one of two headers of a function, the rest are blanked too.

use super::code::{CDialect, MacroRewriter};
use crate::code::extract::lexical::{is_word_char, tokens};

/// An `#if` whose `#endif` is still to come.
struct Conditional<'a> {
    /// The open brackets and the last token before it.
    depth: i32,
    before: &'a str,
    is_dropped: bool,
    /// No later branch may stay.
    is_settled: bool,
}

pub fn simplify(text: &str, dialect: CDialect) -> Vec<u8> {
    let mut code = MacroRewriter::new(text, dialect);
    let mut conditionals: Vec<Conditional> = Vec::new();
    let mut tokens = tokens(text).peekable();
    let mut resume = 0;
    while let Some((start, token)) = tokens.next() {
        if token == "#" {
            let mut end = line_end(text, start);
            let directive = text[start + 1..end].trim();
            let is_macro = directive.starts_with("define") && dialect != CDialect::CSharp;
            branch(directive, &code, &mut conditionals);
            let mut kept = start;
            let mut next = Some((start, token));
            while let Some((start, token)) = next {
                let token_end = start + token.len();
                if is_macro && !is_misread_in_macro(text, start, token) {
                    kept = token_end;
                } else {
                    code.blank(start, token_end);
                }
                // A comment may carry the directive on to another line.
                end = if token_end > end { line_end(text, token_end) } else { end };
                next = tokens.next_if(|(start, _)| *start < end);
            }
            // After trailing spaces, the grammars would take the next line for the macro's body.
            if is_macro && kept < end && !text[..kept].ends_with('\\') {
                code.simple[kept] = b'\n';
            }
        } else if conditionals.last().is_some_and(|conditional| conditional.is_dropped) {
            code.blank(start, start + token.len());
        } else if start >= resume && !is_comment(token) {
            resume = code.token(start, token);
        }
    }
    code.simple
}

fn is_comment(token: &str) -> bool {
    token.len() > 1 && token.starts_with('/')
}

/// The grammars end a macro at a comment, and do not know `#define f(rest...)`.
fn is_misread_in_macro(text: &str, start: usize, token: &str) -> bool {
    let is_named_rest = || {
        let before = text[..start]
            .strip_suffix("..")
            .or(text[..start].strip_suffix('.'))
            .unwrap_or(&text[..start]);
        before.ends_with(is_word_char)
            && ["...)", "..)", ".)"].iter().any(|end| text[start..].starts_with(end))
    };
    is_comment(token) || (token == "." && is_named_rest())
}

fn branch<'a>(directive: &str, code: &MacroRewriter<'a>, conditionals: &mut Vec<Conditional<'a>>) {
    let (depth, last) = (code.depth, code.previous[0]);
    if directive.starts_with("if") {
        let is_settled = conditionals.last().is_some_and(|outer| outer.is_dropped);
        let is_dropped = is_settled
            || matches!(directive.split_whitespace().nth(1), Some("0" | "false"))
                && !directive.contains("||");
        conditionals.push(Conditional { depth, before: last, is_dropped, is_settled });
    } else if directive.starts_with("endif") {
        conditionals.pop();
    } else if directive.starts_with("el")
        && let Some(open) = conditionals.last_mut()
    {
        let is_empty = std::ptr::eq(last, open.before);
        let starts_within = matches!(open.before, "=" | ">")
            || (open.before == ")" && code.dialect == CDialect::CSharp);
        let is_whole = !starts_within && matches!(last, ";" | "}" | "," | "]");
        open.is_settled |= depth != open.depth || !(is_empty || is_whole);
        open.is_dropped = open.is_settled;
    }
}

/// The end of the line at `from`, with the lines that backslashes join to it.
fn line_end(text: &str, from: usize) -> usize {
    let mut ends = memchr::memchr_iter(b'\n', &text.as_bytes()[from..]).map(|end| from + end);
    ends.find(|end| !text[..*end].trim_end_matches('\r').ends_with('\\')).unwrap_or(text.len())
}
