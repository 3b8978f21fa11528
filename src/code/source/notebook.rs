//! The notebooks that would take too much memory to translate.

use jsonc_parser::tokens::Token;
use jsonc_parser::{Scanner, ScannerOptions};

use crate::code::translation::{Origins, Translation};

/// Each value is a node of the JSON's tree, and each escape in the code is a piece of the
/// translation. Either takes up to some 150 bytes.
const MAX_VALUES_AND_ESCAPES: usize = 2_000_000;

pub fn is_too_dense(text: &str) -> bool {
    text.len() > MAX_VALUES_AND_ESCAPES && values_and_escapes(text) > MAX_VALUES_AND_ESCAPES
}

/// The count stops at a wrong token, as the translation's parser does.
fn values_and_escapes(text: &str) -> usize {
    let json = text.replacen('\u{feff}', " ", 1);
    let mut scanner = Scanner::new(&json, &ScannerOptions::default());
    let mut count = memchr::memchr_iter(b'\\', text.as_bytes()).count();
    while let Ok(Some(token)) = scanner.scan() {
        if !matches!(token, Token::Comma | Token::Colon | Token::CloseBrace | Token::CloseBracket) {
            count += 1;
        }
    }
    count
}

/// Without a translation, the outputs cannot be told from the code, so no line may be shown.
pub fn all_withheld(text: &str) -> Translation {
    let mut origins = Origins::default();
    origins.withheld.push(0..text.len());
    origins.unescaped = Some(String::new());
    Translation { language: None, code: String::new(), origins }
}
