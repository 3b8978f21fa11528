//! Rewriting the uses of macros, and the few other forms, that the C and C++ grammars reject.

use super::macros::{is_attribute, is_in_capitals, is_listed, is_loop, is_qt_word, starts_section};

use crate::code::extract::lexical::{arguments_length, is_word_char, leading_word, trailing_word};

const BUILTIN_TYPES: &str = "void int char long short unsigned bool float double size_t ssize_t";
const DECLARATION_STARTS: &str =
    "static struct union enum const typedef extern class namespace template";
/// Words before a bracket that holds no arguments.
const NOT_CALLS: &str = "if for while switch return sizeof else do case alignof _Alignof";

#[derive(Clone, Copy, PartialEq)]
pub enum CDialect {
    C,
    Cpp,
    /// Has conditionals, but no macros.
    CSharp,
}

pub struct MacroRewriter<'a> {
    text: &'a str,
    pub dialect: CDialect,
    /// The text as the parser will see it.
    pub simple: Vec<u8>,
    /// The last token that stayed, and the one before.
    pub previous: [&'a str; 2],
    /// How many brackets are open.
    pub depth: i32,
}

impl<'a> MacroRewriter<'a> {
    pub fn new(text: &'a str, dialect: CDialect) -> Self {
        Self { text, dialect, simple: text.as_bytes().to_vec(), previous: ["", ""], depth: 0 }
    }

    pub fn blank(&mut self, start: usize, end: usize) {
        self.simple[start..end].fill(b' ');
    }

    /// Returns the offset up to which the text is dealt with.
    pub fn token(&mut self, start: usize, token: &'a str) -> usize {
        let end = start + token.len();
        let after = self.text[end..].trim_start();
        let starts_statement =
            matches!(self.previous[0], "" | ";" | "{" | "}" | ")" | ":" | "else");
        match token {
            "(" | "{" | "[" => self.depth += 1,
            ")" | "}" | "]" => self.depth -= 1,
            _ if self.dialect == CDialect::CSharp => {}
            // The grammars lack `a->*b`, `new T*[n]`, `case 1 ... 9` and `offsetof(T, a.b)`.
            "*" if self.text[..start].ends_with("->") => self.blank(start, end),
            "*" if after.starts_with('[') && self.previous[1] == "new" => self.blank(start, end),
            "." if self.text[end..].starts_with(".. ")
                && matches!(self.previous[1], "case" | "[")
                && self.dialect == CDialect::C =>
            {
                self.simple[start..start + 3].copy_from_slice(b" - ");
            }
            // Nor do they take `{}` as a parameter's default.
            "=" if ["{})", "{},"].iter().any(|empty| after.starts_with(empty))
                && self.dialect == CDialect::Cpp =>
            {
                self.simple[self.text.len() - after.len()..][..2].copy_from_slice(b"00");
            }
            "offsetof" => self.simple[start] = b'_',
            // As a call, `static DEFINE_X(a, b);` parses.
            "static"
                if macro_call(after)
                    .is_some_and(|rest| rest.trim_start().starts_with([';', '='])) =>
            {
                self.blank(start, end);
            }
            _ if !token.starts_with(is_word_char) => {}
            _ if self.dialect == CDialect::Cpp && is_qt_word(token, self.previous[0], after) => {
                let end = end + arguments_length(&self.text[end..]);
                self.blank(start, end);
                return end;
            }
            // The section of a class's signals is a public one.
            "signals" | "Q_SIGNALS" if starts_statement && starts_section(after) => {
                self.blank(start, end);
                self.simple[start..start + 6].copy_from_slice(b"public");
            }
            _ if is_attribute(token, self.previous[0], after)
                || self.is_before_type(token, after) =>
            {
                let end = end + arguments_length(&self.text[end..]);
                self.blank(start, end);
                return end;
            }
            _ if starts_statement && after.starts_with('(') => self.end_macro_statement(token, end),
            _ if matches!(self.previous[0], "(" | ",") => self.type_argument(start),
            _ => {}
        }
        self.previous = [token, self.previous[0]];
        end
    }

    /// Whether an unknown word opens a declaration that has a type of its own.
    fn is_before_type(&self, word: &str, after: &str) -> bool {
        matches!(self.previous[0], "" | ";" | "}" | "static" | "extern" | "inline")
            && word.contains('_')
            && starts_declaration(after)
            && !after.starts_with("const")
    }

    /// Puts the `;` that makes a call of a loop macro, or of a macro that holds its own `;`.
    fn end_macro_statement(&mut self, name: &str, end: usize) {
        let close = end + arguments_length(&self.text[end..]);
        let rest = self.text[close..].trim_start();
        let ends_line = self.text[close..].starts_with(['\r', '\n']);
        let has_body = rest.starts_with(|c| is_word_char(c) || matches!(c, '{' | '/'));
        let is_indented =
            || indentation(self.text, self.text.len() - rest.len()) > indentation(self.text, end);
        // In C++ the same shapes may be a constructor.
        let has_shape = self.dialect == CDialect::C
            && (rest.starts_with('{') || ends_line && is_indented())
            && !is_listed(NOT_CALLS, name);
        let is_loop = self.depth > 0 && has_body && (has_shape || is_loop(name));
        // Within braces it may be an element of an initializer.
        let is_statement =
            self.depth == 0 || self.previous[0] == ";" || self.dialect == CDialect::Cpp;
        let is_complete = is_statement
            && is_in_capitals(name)
            && ends_line
            && (starts_declaration(rest) || macro_call(rest).is_some());
        if (is_loop || is_complete) && close > end && self.simple[close].is_ascii_whitespace() {
            self.simple[close] = b';';
        }
    }

    /// Makes a plain name of a type that stands as an argument, as in
    /// `container_of(p, struct item, list)`. As a parameter, that parses too.
    fn type_argument(&mut self, start: usize) {
        let rest = &self.text[start..];
        let length = rest
            .bytes()
            .take(80)
            .take_while(|byte| byte.is_ascii_alphanumeric() || b"_* ".contains(byte))
            .count();
        let argument = &rest[..length];
        let words = argument.trim_end_matches(['*', ' ']);
        let last = trailing_word(words);
        let last_start = start + words.len() - last.len();
        let is_tagged = matches!(
            trailing_word(self.text[start..last_start].trim_end()),
            "struct" | "union" | "enum"
        );
        let is_argument = match (self.previous, rest.as_bytes().get(length)) {
            (_, Some(b',')) | ([",", _], Some(b')')) => true,
            ([_, callee], Some(b')')) => {
                is_tagged && callee.starts_with(is_word_char) && !is_listed(NOT_CALLS, callee)
            }
            _ => false,
        };
        let is_builtin =
            || is_listed(BUILTIN_TYPES, last) || (last.ends_with("_t") && last.contains("int"));
        if is_argument && (is_tagged || argument.ends_with('*') || is_builtin()) {
            self.blank(start, last_start);
            self.blank(start + words.len(), start + length);
            self.simple[last_start] = b'_';
        }
    }
}

/// The number of blanks before the word that starts or ends at `at`.
fn indentation(text: &str, at: usize) -> usize {
    let before = text[..at].trim_end_matches(is_word_char);
    before.len() - before.trim_end_matches([' ', '\t']).len()
}

fn starts_declaration(text: &str) -> bool {
    let word = leading_word(text);
    !word.is_empty() && (is_listed(BUILTIN_TYPES, word) || is_listed(DECLARATION_STARTS, word))
}

/// What follows the call of a macro in capitals that `text` starts with.
fn macro_call(text: &str) -> Option<&str> {
    let name = leading_word(text);
    if !is_in_capitals(name) {
        return None;
    }
    let rest = text.strip_prefix(name)?;
    match arguments_length(rest) {
        0 => None,
        length => Some(&rest[length..]),
    }
}
