//! Rewriting what the Kotlin grammar misreads, each byte keeping its offset.

use crate::code::extract::lexical::{arguments_length, is_word_char, tokens};

/// Words that the grammar never takes for a variable's name.
const MODIFIERS: [&str; 9] =
    ["final", "open", "data", "value", "inner", "actual", "expect", "operator", "external"];

/// How far ahead a form is looked for.
const MAX_LINE: usize = 300;

pub fn simplify(text: &str) -> Vec<u8> {
    let mut simple = text.as_bytes().to_vec();
    // The start of a class whose primary constructor may still come.
    let mut header = None;
    let mut is_in_class_head = false;
    // For each open brace, whether it holds members.
    let mut is_class_body = Vec::new();
    let mut previous_end = 0;
    for (start, token) in tokens(text) {
        if start < previous_end || token.starts_with("//") || token.starts_with("/*") {
            continue;
        }
        let mut end = start + token.len();
        let (before, after) = (&text[..start], &text[end..]);
        match token {
            "class" | "object" | "interface" if !before.ends_with("::") => {
                (header, is_in_class_head) = (Some(start), true)
            }
            // It allows no line break between a class and its primary constructor,
            "constructor" => {
                if let Some(header) = header.take() {
                    join_lines(&mut simple[header..start]);
                }
            }
            "{" => {
                is_class_body.push(std::mem::take(&mut is_in_class_head));
                header = None;
            }
            // and demands one between a member and the closing brace.
            "}" if is_class_body.pop() == Some(true) && &text[previous_end..start] == " " => {
                simple[previous_end] = b'\n'
            }
            "fun" => (header, is_in_class_head) = (None, false),
            "val" | "var" => header = None,
            // It reads `@A enum class B` as an expression, so annotations become comments.
            "@" if !before.ends_with(is_word_char) => {
                end += annotation_length(after);
                comment_out(&mut simple[start..end]);
                // A comment before a declaration on its line would join that to the one above.
                if simple.get(end) == Some(&b' ') {
                    simple[end] = b'\n';
                }
            }
            // It reads `f<T>(x)` as two comparisons. `f!!(x)` is a call whose result is unknown.
            "<" if before.ends_with(is_word_char) && !ends_in_type(before, is_in_class_head) => {
                end += type_arguments_length(after).unwrap_or(0);
                if end > start + 1 {
                    simple[start..end].fill(b' ');
                    simple[start..start + 2].fill(b'!');
                }
            }
            // It lacks Kotlin 2.2's `$$"…"` and `is A if b ->`.
            "$$" | "$$$" if after.starts_with('"') => simple[start..end].fill(b' '),
            "if" => {
                end += guard_length(before, after).unwrap_or(0);
                if end > start + token.len() {
                    simple[start..end].fill(b' ');
                }
            }
            // It reads a call of `get` as the getter of the variable above.
            "get" if after.starts_with('(') && !after.starts_with("()") => simple[start] = b'_',
            _ if after.starts_with(" = ") && MODIFIERS.contains(&token) => simple[start] = b'_',
            _ => {}
        }
        previous_end = end;
    }
    simple
}

/// The length of `get:a.B(c)`.
fn annotation_length(text: &str) -> usize {
    let rest = text.trim_start_matches(|c| is_word_char(c) || c == '.' || c == ':');
    text.len() - rest.len() + if rest.starts_with('(') { arguments_length(rest) } else { 0 }
}

/// Whether the name at the end of the text stands where a type is declared or written.
fn ends_in_type(text: &str, is_in_class_head: bool) -> bool {
    let before = text.trim_end_matches(|c| is_word_char(c) || c == '.').trim_end();
    before.ends_with(':') && !before.ends_with("?:")
        || [" is", " as", " as?"].iter().any(|word| before.ends_with(word))
        || is_in_class_head && !before.ends_with(['=', '(']) && !before.ends_with(" by")
        || before.ends_with(") ->")
}

/// The length of the rest of the type arguments of a call.
fn type_arguments_length(text: &str) -> Option<usize> {
    let mut depth = 1;
    let mut bytes = text
        .bytes()
        .take(MAX_LINE)
        .take_while(|byte| byte.is_ascii_alphanumeric() || b"_<>,.?* ".contains(byte));
    let length = 1 + bytes.position(|byte| {
        depth += i32::from(byte == b'<') - i32::from(byte == b'>');
        depth == 0
    })?;
    let call = &text[length..];
    let has_arguments = call.starts_with('(') && !call.starts_with("()") || call.starts_with(" {");
    if has_arguments { Some(length) } else { None }
}

/// The length of the condition after an `if`, if that guards a branch of `when`.
fn guard_length(before: &str, after: &str) -> Option<usize> {
    let mut words = before.strip_suffix(' ')?.rsplit(' ');
    let is_guard = words
        .next()
        .is_some_and(|name| name.starts_with(char::is_uppercase) && !name.ends_with('\n'))
        && words.next() == Some("is");
    if !is_guard {
        return None;
    }
    after[..after.floor_char_boundary(MAX_LINE)].lines().next()?.find("->")
}

fn comment_out(code: &mut [u8]) {
    code.fill(b' ');
    if let [first, second, .., third, last] = code {
        [*first, *second, *third, *last] = *b"/**/";
    }
}

fn join_lines(header: &mut [u8]) {
    let mut is_comment = false;
    for at in 0..header.len() {
        is_comment = header[at] != b'\n' && (is_comment || header[at..].starts_with(b"//"));
        if is_comment || header[at].is_ascii_whitespace() {
            header[at] = b' ';
        }
    }
}
