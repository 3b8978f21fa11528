//! SQL's tokens, in any dialect.

use std::ops::Range;

use crate::code::languages::scanned::Scanned;

#[derive(Clone, Copy, PartialEq)]
pub enum SqlTokenSort {
    Word,
    /// Its text is what stands between the quotes.
    QuotedName,
    Literal,
    Sign,
    /// `GO`, or what `DELIMITER` has chosen. It ends even a statement that holds others.
    Terminator,
}

pub struct SqlToken<'a> {
    pub text: &'a str,
    pub start: usize,
    pub sort: SqlTokenSort,
    /// It lies between dollar quotes, which mostly hold a routine's body.
    pub is_quoted_code: bool,
}

impl SqlToken<'_> {
    pub fn range(&self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }

    /// With a closing quote.
    pub fn end(&self) -> usize {
        self.range().end + usize::from(self.sort == SqlTokenSort::QuotedName)
    }

    pub fn is(&self, word: &str) -> bool {
        matches!(self.sort, SqlTokenSort::Word | SqlTokenSort::Sign)
            && self.text.eq_ignore_ascii_case(word)
    }

    pub fn is_among(&self, words: &str) -> bool {
        self.sort == SqlTokenSort::Word && words.split(' ').any(|word| self.is(word))
    }

    pub fn is_name(&self) -> bool {
        matches!(self.sort, SqlTokenSort::Word | SqlTokenSort::QuotedName)
    }
}

#[derive(Default)]
struct Lexer<'a> {
    tokens: Vec<SqlToken<'a>>,
    found: Scanned,
    has_escapes: bool,
    /// How many strings run straight into a word or never end, which suggests that they were misread.
    doubts: usize,
    delimiter: Option<&'a str>,
    is_quoted_code: bool,
    has_unclosed_dollars: bool,
}

/// Dialects disagree on whether `\'` ends a string, so the reading that fits better is taken.
pub fn read<'a>(text: &'a str, scanned: &mut Scanned) -> Vec<SqlToken<'a>> {
    let reading = |has_escapes| {
        let mut lexer = Lexer { has_escapes, ..Lexer::default() };
        lexer.read(text, text.len() - text.trim_start_matches('\u{feff}').len());
        lexer
    };
    let misfit = |lexer: &Lexer| (lexer.found.errors.len(), lexer.doubts);
    let mut best = reading(true);
    let with_escapes = misfit(&best);
    if with_escapes != (0, 0) {
        // The tokens of a dump take half a gigabyte, so only one reading is held at a time.
        drop(best);
        best = reading(false);
        if misfit(&best) >= with_escapes {
            drop(best);
            best = reading(true);
        }
    }
    scanned.comments.extend(best.found.comments);
    scanned.strings.extend(best.found.strings);
    scanned.errors.extend(best.found.errors);
    best.tokens
}

pub fn is_word_char(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

pub fn word_length(text: &str) -> usize {
    text.find(|c| !is_word_char(c)).unwrap_or(text.len())
}

fn first_line(text: &str) -> &str {
    text.lines().next().unwrap_or_default()
}

impl<'a> Lexer<'a> {
    fn read(&mut self, text: &'a str, mut at: usize) {
        while let Some(first) = text[at..].chars().next() {
            at +=
                if first.is_whitespace() { first.len_utf8() } else { self.token(text, at, first) };
        }
    }

    /// Gives the length of what was read.
    fn token(&mut self, text: &'a str, at: usize, first: char) -> usize {
        let rest = &text[at..];
        if let Some(delimiter) = self.delimiter
            && rest.starts_with(delimiter)
        {
            return self.push(delimiter, at, SqlTokenSort::Terminator);
        }
        let starts_line = || {
            let before = text[..at].trim_end_matches([' ', '\t', '\u{feff}']);
            before.is_empty() || before.ends_with('\n')
        };
        match first {
            '-' if rest.starts_with("--") => self.comment(at, first_line(rest).len()),
            // MySQL's comments, and the commands of psql.
            '#' | '\\' if starts_line() => self.comment(at, first_line(rest).len()),
            '#' if rest.starts_with("# ") => self.comment(at, first_line(rest).len()),
            '/' if rest.starts_with("/*") => match rest[2..].find("*/") {
                Some(length) => self.comment(at, length + 4),
                None => self.unclosed(rest, at, "the comment is never closed"),
            },
            '\'' | '"' | '`' => self.quoted(rest, at),
            '[' if let Some(name) = bracketed_name(text, at) => {
                self.push(name, at + 1, SqlTokenSort::QuotedName) + 2
            }
            '$' if let Some(length) = self.dollar_quoted(text, at) => length,
            _ if is_word_char(first) => self.word(rest, at, starts_line()),
            _ => self.push(&rest[..first.len_utf8()], at, SqlTokenSort::Sign),
        }
    }

    fn word(&mut self, rest: &'a str, at: usize, starts_line: bool) -> usize {
        let word = &rest[..word_length(rest)];
        let line = if starts_line { first_line(rest) } else { "" };
        let argument = line.get(word.len()..).unwrap_or_default().trim();
        if word.eq_ignore_ascii_case("delimiter") && (1..=2).contains(&argument.len()) {
            self.delimiter = if argument == ";" { None } else { Some(argument) };
            return self.push(line, at, SqlTokenSort::Terminator);
        }
        if starts_line && word.eq_ignore_ascii_case("go") && argument.is_empty() {
            return self.push(word, at, SqlTokenSort::Terminator);
        }
        // The rows that follow `COPY … FROM stdin;` are data.
        if word.eq_ignore_ascii_case("stdin") && rest[word.len()..].starts_with(';') {
            self.push(";", at + word.len(), SqlTokenSort::Sign);
            let length = rest.find("\n\\.").map_or(rest.len(), |end| end + 3);
            self.found.strings.push(at..at + length);
            return length;
        }
        let is_number = word.starts_with(|c: char| c.is_ascii_digit());
        self.push(word, at, if is_number { SqlTokenSort::Literal } else { SqlTokenSort::Word })
    }

    fn quoted(&mut self, rest: &'a str, at: usize) -> usize {
        let is_triple = ["'''", "\"\"\""].iter().any(|quote| rest.starts_with(quote))
            && rest[3..].starts_with(['\r', '\n']);
        let (bytes, quote) = (rest.as_bytes(), &rest.as_bytes()[..if is_triple { 3 } else { 1 }]);
        let mut end = quote.len();
        while !bytes.get(end..).is_some_and(|tail| tail.starts_with(quote)) {
            match bytes.get(end) {
                Some(b'\\') if self.has_escapes => end += 2,
                Some(_) => end += 1,
                None => return self.unclosed(rest, at, "the quote is never closed"),
            }
        }
        let (inner, length) = (&rest[quote.len()..end], end + quote.len());
        self.doubts += usize::from(rest[length..].starts_with(is_word_char));
        // BigQuery quotes a whole path at once.
        let name = inner.rsplit('.').next().unwrap_or(inner);
        if quote == b"'" || is_triple || name.is_empty() || name.contains('\n') {
            self.found.strings.push(at..at + length);
            return self.push(&rest[..length], at, SqlTokenSort::Literal);
        }
        self.push(name, at + end - name.len(), SqlTokenSort::QuotedName);
        length
    }

    fn dollar_quoted(&mut self, text: &'a str, at: usize) -> Option<usize> {
        if self.is_quoted_code || self.has_unclosed_dollars || text[..at].ends_with(is_word_char) {
            return None;
        }
        let quote = text[at..].get(..word_length(&text[at + 1..]) + 2)?;
        let start = at + quote.strip_suffix('$')?.len() + 1;
        let Some(length) = text[start..].find(quote) else {
            self.has_unclosed_dollars = true;
            return None;
        };
        self.push(quote, at, SqlTokenSort::Literal);
        self.is_quoted_code = true;
        self.read(&text[..start + length], start);
        self.is_quoted_code = false;
        Some(self.push(quote, start + length, SqlTokenSort::Literal) * 2 + length)
    }

    fn push(&mut self, text: &'a str, start: usize, sort: SqlTokenSort) -> usize {
        self.tokens.push(SqlToken { text, start, sort, is_quoted_code: self.is_quoted_code });
        text.len()
    }

    fn comment(&mut self, at: usize, length: usize) -> usize {
        self.found.comments.push(at..at + length);
        length
    }

    /// Dollar quotes may hold any text, so nothing in them is an error.
    fn unclosed(&mut self, rest: &str, at: usize, cause: &'static str) -> usize {
        if self.is_quoted_code {
            self.doubts += 1;
        } else {
            self.found.errors.push((at..at + 1, cause));
        }
        rest.len()
    }
}

/// T-SQL's `[Order Lines]`, as opposed to an index into an array.
fn bracketed_name(text: &str, at: usize) -> Option<&str> {
    let rest = &text[at + 1..];
    let length = rest.find(|c| !is_word_char(c) && c != ' ')?;
    let is_name = rest.starts_with(|c: char| c.is_alphabetic() || c == '_')
        && rest[length..].starts_with(']')
        && !text[..at].ends_with(is_word_char);
    if is_name { Some(&rest[..length]) } else { None }
}
