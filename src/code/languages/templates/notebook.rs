//! Jupyter's notebooks: the code cells, one after the other, without IPython's magics.

use std::ops::Range;
use std::path::Path;

use jsonc_parser::ast::{Object, Value};
use jsonc_parser::common::Ranged;
use jsonc_parser::{CollectOptions, ParseOptions, parse_to_ast};

use super::brackets::{is_name_byte, line_end, skip};
use crate::code::languages::python::PYTHON;
use crate::code::translation::{Translation, TranslationDraft};

/// The magics that run the Python after them.
const RUNNING_MAGICS: [&str; 5] = ["time", "timeit", "prun", "capture", "debug"];

/// A cell's text without JSON's escapes.
#[derive(Default)]
struct Cell {
    text: String,
    /// For each byte, what the file has for its character.
    origins: Vec<Range<u32>>,
}

/// The cells as Python, and byte for byte beside that, as they were written.
#[derive(Default)]
struct Program {
    draft: TranslationDraft,
    written: String,
}

impl Program {
    /// Puts a bit of Python, padded to the same length, in the place of a magic.
    fn replace(&mut self, magic: &str, python: &str) {
        self.written += magic;
        self.draft.glue(python);
        self.draft.glue(&" ".repeat(magic.len().saturating_sub(python.len())));
    }
}

pub fn translate(_: &Path, text: &str) -> Translation {
    let json = text.replacen('\u{feff}', "   ", 1);
    let mut program = Program::default();
    let parsed = parse_to_ast(&json, &CollectOptions::default(), &ParseOptions::default());
    let root = parsed.as_ref().ok().and_then(|parsed| parsed.value.as_ref()?.as_object());
    let cells = root.and_then(|root| root.get_array("cells"));
    match &parsed {
        Err(error) => {
            program.draft.fault(error.range().start, format!("not JSON: {}", error.kind()))
        }
        Ok(_) if cells.is_none() => {
            program.draft.fault(0, "no notebook of format 4: it has no `cells`")
        }
        Ok(_) => {}
    }
    let (mut starts, mut withheld, mut shown_to) = (Vec::new(), Vec::new(), 0);
    for cell in cells.iter().flat_map(|cells| &cells.elements).filter_map(Value::as_object) {
        starts.push(cell.start() as u32);
        let Some(source) = cell.get("source").map(|source| &source.value) else { continue };
        withheld.push(shown_to..source.start());
        shown_to = source.end();
        if cell.get_string("cell_type").is_some_and(|kind| kind.value == "code") {
            Cell::decode(text, source).write(&mut program);
        } else {
            program.draft.comment(source.start()..source.end());
        }
    }
    withheld.push(shown_to..text.len());
    for range in &withheld {
        program.draft.comment(range.clone());
    }
    let mut translation = program.draft.finish(&PYTHON);
    if root.and_then(kernel).is_some_and(|kernel| !kernel.to_lowercase().contains("python")) {
        translation.language = None;
    }
    let origins = &mut translation.origins;
    (origins.cells, origins.withheld, origins.unescaped) =
        (starts, withheld, Some(program.written));
    translation
}

fn kernel<'j>(root: &'j Object) -> Option<&'j str> {
    let metadata = root.get_object("metadata")?;
    let field = |object, name| Some(&*metadata.get_object(object)?.get_string(name)?.value);
    field("language_info", "name").or_else(|| field("kernelspec", "language"))
}

impl Cell {
    /// `source` is one string, or a list of them.
    fn decode(text: &str, source: &Value) -> Self {
        let parts = source.as_array().map_or(std::slice::from_ref(source), |list| &list.elements);
        let mut cell = Self::default();
        for part in parts.iter().filter_map(Value::as_string_lit) {
            let mut at = part.start() + 1;
            for letter in part.value.chars() {
                let length = match text.as_bytes().get(at..).unwrap_or_default() {
                    [b'\\', b'u', ..] => r"\u0000".len() * letter.len_utf16(),
                    [b'\\', ..] => 2,
                    _ => letter.len_utf8(),
                };
                cell.text.push(letter);
                cell.origins.resize(cell.text.len(), at as u32..(at + length) as u32);
                at += length;
            }
        }
        cell
    }

    fn write(&self, program: &mut Program) {
        let text = self.text.as_str();
        let mut at = 0;
        if let Some(magic) = text.trim_start().strip_prefix("%%") {
            if !RUNNING_MAGICS.contains(&&magic[..skip(magic, 0, is_name_byte)]) {
                return;
            }
            at = line_end(text, text.len() - magic.len());
        }
        // IPython takes the first line's indentation off every line.
        let first_line =
            text[at..].lines().find(|line| !line.trim().is_empty()).unwrap_or_default();
        let margin = skip(first_line, 0, |byte| byte == b' ');
        while at < text.len() {
            let start = skip(text, at, |byte| byte.is_ascii_whitespace());
            let indent = start - at - text[at..start].trim_end_matches(' ').len();
            self.copy(program, at..start - indent.min(margin));
            at = self.statement(program, start);
        }
        program.replace("\n", "\n");
    }

    /// Writes the statement or the magic at `start`, and returns where it ends.
    fn statement(&self, program: &mut Program, start: usize) -> usize {
        let text = self.text.as_str();
        let mut end = line_end(text, start);
        let line = text[start..end].trim_end();
        if let Some((magic, code)) = line.strip_prefix('%').and_then(|line| line.split_once(' '))
            && RUNNING_MAGICS.contains(&magic)
            && !code.trim_start().starts_with(['-', '%', '!'])
        {
            let code_start = start + line.len() - code.trim_start().len();
            // Blanks alone would indent the code, and a loop cannot follow a semicolon.
            if program.written.ends_with([' ', '\t']) {
                program.replace(&text[start..code_start], "_;");
            }
            let end = statement_end(text, code_start);
            self.copy(program, code_start..end);
            return end;
        }
        let is_path = |byte| is_name_byte(byte) || b".*?".contains(&byte);
        let asks_for_help = line.ends_with('?') && line.bytes().all(is_path);
        let names_end = skip(line, 0, |byte| is_name_byte(byte) || b"., ".contains(&byte));
        let assigned = line[names_end..].strip_prefix('=').map(str::trim_start);
        let mut magic_start = start;
        if assigned.is_some_and(|value| value.starts_with(['%', '!'])) {
            magic_start += line.len() - assigned.unwrap_or_default().len();
            self.copy(program, start..magic_start);
        } else if !line.starts_with(['%', '!', '?']) && !asks_for_help && !is_bare_magic(line) {
            end = statement_end(text, start);
            self.copy(program, start..end);
            return end;
        }
        while text[..end].trim_end_matches('\r').ends_with('\\') && end < text.len() {
            end = line_end(text, end + 1);
        }
        program.replace(&text[magic_start..end], "_");
        end
    }

    fn copy(&self, program: &mut Program, range: Range<usize>) {
        program.written += &self.text[range.clone()];
        for (offset, letter) in self.text[range.clone()].char_indices() {
            let Range { start, end } = self.origins[range.start + offset];
            program.draft.stand_in(letter.encode_utf8(&mut [0; 4]), start as usize..end as usize);
        }
    }
}

/// IPython also takes its commonest magics without their `%`, as in `pip install x`.
fn is_bare_magic(line: &str) -> bool {
    line.split_once(' ').is_some_and(|(word, rest)| {
        ["pip", "conda", "cd", "ls", "cat", "run"].contains(&word)
            && rest.starts_with(|first: char| first.is_alphabetic() || "./~".contains(first))
    })
}

/// The end of the line that no bracket, string or backslash continues.
fn statement_end(text: &str, mut at: usize) -> usize {
    let (bytes, mut depth, mut quote) = (text.as_bytes(), 0usize, &b""[..]);
    while let Some(rest @ [byte, ..]) = bytes.get(at..) {
        match byte {
            b'\\' => at += 1 + usize::from(rest.starts_with(b"\\\r")),
            b'\n' if quote.len() < 3 && depth == 0 => return at,
            _ if !quote.is_empty() && rest.starts_with(quote) => {
                (at, quote) = (at + quote.len() - 1, b"")
            }
            _ if !quote.is_empty() => {}
            b'"' | b'\'' => {
                quote = &rest[..if rest.starts_with(&[*byte; 3]) { 3 } else { 1 }];
                at += quote.len() - 1;
            }
            b'#' => at = line_end(text, at) - 1,
            b'(' | b'[' | b'{' => depth += 1,
            b')' | b']' | b'}' => depth = depth.saturating_sub(1),
            _ => {}
        }
        at += 1;
    }
    text.len()
}
