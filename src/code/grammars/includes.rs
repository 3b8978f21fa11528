//! Which files of a grammar the compiler reads. Any but the system's must lie in the hashed folder.
//!
//! Conditions are not evaluated, so an include counts in whichever branch it stands.

use std::fs;
use std::path::Path;

use bstr::ByteSlice;

use super::contents::{join_within, leaves_the_folder};
use super::manifest::DeclaredGrammar;
use crate::error::{Error, Result};

const DIRECTIVES: [&[u8]; 4] = [b"include", b"include_next", b"import", b"embed"];
/// The most bytes of a path, with its quotes.
const MAX_PATH: usize = 4096;

/// The files that the compiler is given, relative to the folder.
pub fn units(folder: &Path, shown: &str, grammar: &DeclaredGrammar) -> Result<Vec<String>> {
    let [parser, scanner, cpp_scanner] = ["parser.c", "scanner.c", "scanner.cc"]
        .map(|name| format!("{}/{name}", grammar.source_folder));
    if !folder.join(&parser).is_file() {
        return Err(Error::new(format!("{shown}/{parser} is missing"))
            .hint("copy a published release, or run `tree-sitter generate` there"));
    }
    if folder.join(&scanner).is_file() {
        return Ok(vec![parser, scanner]);
    }
    if folder.join(&cpp_scanner).is_file() {
        return Err(Error::new(format!("{shown}/{cpp_scanner} is in C++"))
            .hint("use a release of the grammar whose scanner is in C"));
    }
    Ok(vec![parser])
}

/// The units, and all that they include from the folder.
pub fn files_compiled(
    folder: &Path,
    shown: &str,
    grammar: &DeclaredGrammar,
) -> Result<Vec<String>> {
    let mut files = units(folder, shown, grammar)?;
    let mut done = 0;
    while let Some(file) = files.get(done).cloned() {
        done += 1;
        let text = fs::read(folder.join(&file))
            .map_err(|cause| Error::io("read", format!("{shown}/{file}"), &cause))?;
        let beside = file.rsplit_once('/').map_or("", |(parent, _)| parent);
        for operand in included(&text) {
            let Some(path) = operand else {
                return Err(Error::new(format!(
                    "{shown}/{file} has an include that names no file"
                ))
                .hint("write the path out, so that grove can tell that it stays in the folder"));
            };
            let leaves = || leaves_the_folder(&format!("the include of {path} in {shown}/{file}"));
            let mut found = vec![join_within(beside, &path).ok_or_else(leaves)?];
            found.extend(join_within(&grammar.source_folder, &path));
            found.retain(|candidate| folder.join(candidate).is_file());
            // What the folder lacks is looked for among the system's headers, and `..` leaves those.
            if found.is_empty() && path.contains("..") {
                return Err(leaves());
            }
            for header in found {
                if !files.contains(&header) {
                    files.push(header);
                }
            }
        }
    }
    Ok(files)
}

/// The path of each include, or `None` for one that a macro supplies.
fn included(text: &[u8]) -> Vec<Option<String>> {
    let text = with_joined_lines(text.strip_prefix(b"\xef\xbb\xbf").unwrap_or(text));
    let mut paths = Vec::new();
    for sign in ["#", "%:"] {
        for at in text.find_iter(sign) {
            let before = text[..at].iter().rposition(|byte| !is_blank(*byte));
            let before = before.map_or(&[][..], |last| &text[..=last]);
            if !matches!(before, [] | [.., b'\n' | b'\r'] | [.., b'*', b'/']) {
                continue;
            }
            let rest = after_blanks(&text[at + sign.len()..]);
            let is_letter = |byte: &&u8| byte.is_ascii_alphanumeric() || **byte == b'_';
            let (word, rest) = rest.split_at(rest.iter().take_while(is_letter).count());
            if DIRECTIVES.contains(&word) {
                paths.push(quoted_path(after_blanks(rest)));
            }
        }
    }
    paths
}

/// A backslash at the end of a line joins it to the next, even within a word.
fn with_joined_lines(text: &[u8]) -> Vec<u8> {
    let (mut joined, mut rest) = (Vec::with_capacity(text.len()), text);
    while let Some((before, after)) = rest.split_once_str("\\") {
        joined.extend_from_slice(before);
        rest = match &after[after.iter().take_while(|byte| is_blank(**byte)).count()..] {
            [b'\r', b'\n', next @ ..] | [b'\n' | b'\r', next @ ..] => next,
            _ => {
                joined.push(b'\\');
                after
            }
        };
    }
    joined.extend_from_slice(rest);
    joined
}

fn is_blank(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | 0x0b | 0x0c | 0)
}

/// Comments count as blanks.
fn after_blanks(mut text: &[u8]) -> &[u8] {
    loop {
        text = match text {
            [first, rest @ ..] if is_blank(*first) => rest,
            [b'/', b'*', rest @ ..] => rest.split_once_str("*/").map_or(&[], |(_, after)| after),
            _ => return text,
        };
    }
}

fn quoted_path(text: &[u8]) -> Option<String> {
    let (path, _) = match &text[..text.len().min(MAX_PATH)] {
        [b'"', rest @ ..] => rest.split_once_str("\"")?,
        [b'<', rest @ ..] => rest.split_once_str(">")?,
        _ => return None,
    };
    String::from_utf8(path.to_vec()).ok()
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    #[rstest]
    #[case("\u{feff}#include \"a.h\"")]
    #[case("int a;\r  # /* why */ include <a.h>")]
    #[case("/* a\n*/ #inc\\\r\nlude\"a.h\"")]
    #[case("%:embed \"a.h\"")]
    fn every_spelling_of_an_include_is_seen(#[case] text: &str) {
        assert_eq!(super::included(text.as_bytes()), [Some("a.h".to_owned())]);
    }

    #[test]
    fn a_token_of_the_parsed_language_is_no_include() {
        assert_eq!(super::included(b"  [sym_include] = \"#include\",\n"), []);
    }
}
