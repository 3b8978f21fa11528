//! A signature as pieces of the file's text.
//!
//! Most signatures are one piece. One that was put on a single line has several, with or without a
//! space between them. Whatever is not found in the text is spelt out at the end.

use std::borrow::Cow;

use super::coder::Coder;
use crate::code::cache::bits::Bits;
use crate::code::{Definition, Span};

/// A piece is looked for within this many bytes.
const REACH: usize = 512;

#[derive(Clone, Copy, Default)]
pub struct Piece {
    follows_space: bool,
    span: Span,
}

/// The definition's name and place must be known. `pieces` is only room to work in.
#[inline(always)]
pub fn signature<'a, B: Bits<'a>>(
    coder: &mut Coder<'a, B>,
    definition: &mut Definition<'a>,
    pieces: &mut Vec<Piece>,
) {
    pieces.clear();
    let mut rest = if B::IS_WRITING { cut(coder, definition, pieces) } else { "" };
    let mut count = pieces.len() as u32;
    coder.near(&mut count, 1, 0);
    pieces.resize(count as usize, Piece::default());
    if let Some((first, others)) = pieces.split_first_mut() {
        coder.near(&mut first.span.start, definition.place.byte, 3);
        coder.near(&mut first.span.end, definition.place.byte + definition.name.len() as u32, 4);
        let mut end = first.span.end;
        for Piece { follows_space, span } in others {
            coder.flag(follows_space);
            coder.after(&mut span.start, end, 4);
            coder.after(&mut span.end, span.start, 4);
            end = span.end;
        }
    }
    if coder.bits.flag(!rest.is_empty()) {
        rest = coder.bits.string(rest);
    }
    if !B::IS_WRITING {
        definition.signature = joined(coder.text, pieces, rest);
    }
}

#[inline(always)]
fn joined<'a>(text: &'a str, pieces: &[Piece], rest: &str) -> Cow<'a, str> {
    if let ([only], "") = (pieces, rest) {
        return only.span.of(text).into();
    }
    let length: u32 = pieces.iter().map(|piece| piece.span.end - piece.span.start + 1).sum();
    let mut signature = String::with_capacity(length as usize + rest.len());
    for piece in pieces {
        if piece.follows_space {
            signature.push(' ');
        }
        signature += piece.span.of(text);
    }
    (signature + rest).into()
}

/// Finds the pieces, and gives the end of the signature that they do not cover.
fn cut<'a, 'd, B: Bits<'a>>(
    coder: &Coder<'a, B>,
    definition: &'d Definition,
    pieces: &mut Vec<Piece>,
) -> &'d str {
    let (text, mut rest) = (coder.text, &*definition.signature);
    let first = coder.start_of(rest).map(|start| start as usize);
    let mut next = first.or_else(|| likely_start(text, definition));
    let mut follows_space = false;
    while let Some(start) = next {
        let wanted = &rest[usize::from(follows_space)..];
        let same = wanted.bytes().zip(text[start..].bytes()).take_while(|(a, b)| a == b).count();
        let end = start + wanted.floor_char_boundary(same);
        pieces.push(Piece { follows_space, span: (start..end).into() });
        rest = &wanted[end - start..];
        follows_space = rest.starts_with(' ');
        let ahead = &text[end..text.floor_char_boundary(end + REACH)];
        let following = rest.chars().nth(follows_space.into());
        next = following.and_then(|following| Some(end + ahead.find(following)?));
    }
    rest
}

/// The last place where the signature's first word leaves room for the rest before the name.
fn likely_start(text: &str, definition: &Definition) -> Option<usize> {
    let Definition { signature, name, place, .. } = definition;
    let first_word = signature.split([' ', '(']).next()?;
    let latest = (place.byte as usize).saturating_sub(signature.find(name).unwrap_or(0));
    let start = text.floor_char_boundary(latest.saturating_sub(REACH));
    let end = text.floor_char_boundary(latest + first_word.len());
    Some(start + text[start..end].rfind(first_word)?)
}
