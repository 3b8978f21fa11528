//! What a code block in Markdown says. Prettier formats those in the languages of the web, so they
//! are compared by their words. Every other is compared exactly, with its indentation.

use std::fmt::Write;

use yaml_rust2::parser::{Event, Parser};

const SCRIPTS: &[&str] = &[
    "js",
    "javascript",
    "mjs",
    "cjs",
    "jsx",
    "ts",
    "typescript",
    "mts",
    "cts",
    "tsx",
    "json",
    "jsonc",
    "json5",
    "graphql",
    "gql",
    "html",
    "vue",
    "handlebars",
    "hbs",
];
const STYLES: &[&str] = &["css", "scss", "less", "postcss"];
/// Brackets after one of these only group, and a formatter may add or drop them.
const KEYWORDS: &[&str] = &[
    "async", "await", "case", "default", "else", "extends", "in", "new", "of", "return", "throw",
    "typeof", "yield",
];

/// Adds to `out` a form of `code` that a formatter does not change.
pub fn describe(out: &mut String, language: &str, code: &str) {
    if SCRIPTS.contains(&language) {
        tokens(out, code, false);
    } else if STYLES.contains(&language) {
        tokens(out, &code.to_lowercase(), true);
    } else if matches!(language, "yaml" | "yml")
        && let Some(structure) = yaml_structure(code)
    {
        // The structure has what the indentation means, and the tokens have the comments.
        out.push_str(&structure);
        tokens(out, code, false);
    } else {
        for line in code.trim_end().lines() {
            out.push_str(line.trim_end());
            out.push('\n');
        }
    }
}

fn yaml_structure(code: &str) -> Option<String> {
    let (mut parser, mut structure) = (Parser::new_from_str(code), String::new());
    loop {
        match parser.next_token().ok()?.0 {
            Event::StreamEnd => return Some(structure),
            Event::Scalar(text, ..) => write!(structure, "{text:?}").ok()?,
            Event::MappingStart(..) => structure.push('{'),
            Event::SequenceStart(..) => structure.push('['),
            Event::MappingEnd | Event::SequenceEnd => structure.push('.'),
            _ => {}
        }
    }
}

/// The words and signs, without the quotes, separators and grouping brackets that are a matter of style.
fn tokens(out: &mut String, code: &str, respells_numbers: bool) {
    let is_in_word = |c: char| c.is_alphanumeric() || c == '_' || (respells_numbers && c == '.');
    let code = code.replace("{\" \"}", " ").replace("{' '}", " ").replace("/>", ">");
    let mut rest = &code[..];
    let (mut previous, mut quote) = ("", None);
    // For each bracket that is open, whether it is a call's.
    let mut open = Vec::new();
    while let Some(first) = rest.chars().next() {
        let length = match is_in_word(first) {
            true => rest.find(|c| !is_in_word(c)).unwrap_or(rest.len()),
            false => first.len_utf8(),
        };
        let token;
        (token, rest) = rest.split_at(length);
        let counts = match token {
            "\n" => {
                quote = None;
                continue;
            }
            _ if first.is_ascii_whitespace() => continue,
            "\"" | "'" | "\\" | "," | ";" => false,
            // A union that is broken over lines gets a bar before its first member.
            "|" if matches!(previous, "=" | ":" | "<" | "(") => false,
            "(" => {
                let is_call = previous.starts_with(is_in_word)
                    && !KEYWORDS.contains(&previous)
                    && !starts_a_line(&code[..code.len() - rest.len() - 1]);
                open.push(is_call);
                is_call
            }
            ")" => open.pop().unwrap_or(true),
            _ => true,
        };
        let is_fraction = previous == "." && token.bytes().all(|byte| byte.is_ascii_digit());
        match (token, quote) {
            ("\"" | "'", None) => quote = Some(first),
            (_, Some(open)) if first == open && previous != "\\" => quote = None,
            _ => {}
        }
        previous = token;
        if counts && respells_numbers && (first.is_ascii_digit() || first == '.') {
            let (number, unit) = token.split_at(token.find(char::is_alphabetic).unwrap_or(length));
            let _ = match number.parse::<f64>() {
                Ok(value) if number.contains('.') => write!(out, "{value}{unit} "),
                _ => write!(out, "{token} "),
            };
        } else if is_fraction && quote.is_none() {
            let _ = write!(out, "{} ", token.trim_end_matches('0'));
        } else if counts {
            out.push_str(token);
            out.push(' ');
        }
    }
}

fn starts_a_line(before: &str) -> bool {
    before.trim_end_matches([' ', '\t']).ends_with('\n')
}
