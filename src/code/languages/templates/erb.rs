//! ERB: the Ruby between `<%` and `%>`.

use std::path::Path;

use super::brackets::{find, skip, starts};
use crate::code::languages::ruby::RUBY;
use crate::code::translation::{Translation, TranslationDraft};

pub fn translate(_: &Path, text: &str) -> Translation {
    let (mut draft, mut at) = (TranslationDraft::default(), 0);
    while let Some(open) = find(text, at, "<%") {
        at = open + 2;
        if starts(text, at, "%") {
            continue;
        }
        let Some(close) = find(text, at, "%>") else {
            draft.fault(open, "<% is never closed");
            break;
        };
        if starts(text, at, "#") {
            draft.comment(at..close);
        } else {
            let start = skip(text, at, |byte| byte == b'=' || byte == b'-');
            let end = close - usize::from(text[..close].ends_with(['-', '=']));
            draft.wrap("", text, start..end, "\n");
        }
        at = close + 2;
    }
    draft.finish(&RUBY)
}
