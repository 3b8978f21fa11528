//! The first part of a record: the definitions, and what else it takes to list them.

use super::coder::Coder;
use super::signature::signature;
use crate::code::cache::bits::Bits;
use crate::code::{Definition, Facts, Kind, Place, Span};

pub fn outline<'a>(coder: &mut Coder<'a, impl Bits<'a>>, facts: &mut Facts<'a>) {
    coder.literal(&mut facts.language);
    definitions(coder, &mut facts.definitions);
    if let Some(Place { byte, line, col }) = coder.optional(&mut facts.first_error) {
        for number in [byte, line, col] {
            coder.small(number);
        }
    }
    coder.flag(&mut facts.is_surely_valid);
    for start in coder.items(&mut facts.cells) {
        coder.byte(start);
    }
}

/// All but their expressions.
pub fn definitions<'a>(coder: &mut Coder<'a, impl Bits<'a>>, list: &mut Vec<Definition<'a>>) {
    let (blank, mut pieces) = (Definition::default(), Vec::new());
    let mut previous = &blank;
    for (index, definition) in coder.items(list).iter_mut().enumerate() {
        let Definition {
            name,
            kind,
            place,
            end_line,
            span,
            doc,
            signature: _,
            enclosing,
            owner,
            mark,
            shape,
        } = definition;
        coder.optional_index(enclosing, previous.enclosing);
        let is_in_previous = enclosing.is_some_and(|outer| outer as usize + 1 == index);
        let (byte_before, line_before) = if is_in_previous {
            (previous.place.byte, previous.place.line)
        } else {
            (previous.span.end, previous.end_line)
        };
        coder.near(&mut span.start, byte_before, 4);
        coder.after(&mut place.byte, span.start, 3);
        coder.line_and_column(place, previous.place, line_before + 1);
        coder.cursor = place.byte;
        coder.name(name, 0);
        coder.after(&mut span.end, place.byte, 6);
        coder.after(end_line, place.line, 0);
        if coder.bits.flag(*doc != Span::default()) {
            coder.after(&mut doc.start, span.start, 4);
            coder.after(&mut doc.end, doc.start, 7);
        }
        if coder.bits.flag((*kind, shape.marks) == (previous.kind, previous.shape.marks)) {
            (*kind, shape.marks) = (previous.kind, previous.shape.marks);
        } else {
            coder.choice(kind, &Kind::ALL, 3);
            coder.small(&mut shape.marks);
        }
        if coder.bits.flag(*owner == previous.owner) {
            *owner = previous.owner;
        } else if let Some(owner) = coder.optional(owner) {
            coder.name(owner, 6);
        }
        if let Some(mark) = coder.optional(mark) {
            *mark = coder.bits.fixed((*mark).into(), u16::BITS) as u16;
        }
        coder.optional_index(&mut shape.container, None);
        signature(coder, definition, &mut pieces);
        previous = definition;
    }
}
