//! Numbers as distances from a guess, and strings as places in the file's text.

use rustc_hash::FxHashMap;

use crate::code::cache::bits::Bits;
use crate::code::cache::word_hashes::is_word_byte;
use crate::code::{Place, Span};

/// How a string is stored.
const WHOLE_WORD: u32 = 0;
const LITERAL: u32 = 1;
const SLICE: u32 = 2;

/// Each method writes the value that it is given, or replaces it with the one that it reads. A
/// `width` is the number of bits that the distance usually takes, and only affects the size.
pub struct Coder<'a, B> {
    pub bits: B,
    pub text: &'a str,
    /// The byte near which the next thing is expected.
    pub cursor: u32,
    /// The strings so far that are not in the text.
    literals: Vec<&'a str>,
    literal_numbers: FxHashMap<&'a str, u32>,
}

impl<'a, B: Bits<'a>> Coder<'a, B> {
    pub fn new(bits: B, text: &'a str) -> Self {
        Self { bits, text, cursor: 0, literals: Vec::new(), literal_numbers: FxHashMap::default() }
    }

    #[inline(always)]
    pub fn flag(&mut self, value: &mut bool) {
        *value = self.bits.flag(*value);
    }

    #[inline(always)]
    pub fn small<N: Copy + Default + Into<u32> + TryFrom<u32>>(&mut self, value: &mut N) {
        *value = N::try_from(self.bits.number((*value).into(), 0)).unwrap_or_default();
    }

    /// One of `choices`, of which the earlier ones take fewer bits.
    #[inline(always)]
    pub fn choice<T: Copy + PartialEq>(&mut self, value: &mut T, choices: &[T], width: u32) {
        let position = if B::IS_WRITING {
            choices.iter().position(|choice| choice == value).expect("every choice is listed")
        } else {
            0
        };
        *value = choices[self.bits.number(position as u32, width) as usize];
    }

    /// For a value that is hardly ever below `least`.
    #[inline(always)]
    pub fn after(&mut self, value: &mut u32, least: u32, width: u32) {
        *value = least.wrapping_add(self.bits.number(value.wrapping_sub(least), width));
    }

    /// For a value on either side of `guess`.
    #[inline(always)]
    pub fn near(&mut self, value: &mut u32, guess: u32, width: u32) {
        let distance = value.wrapping_sub(guess) as i32;
        let folded = self.bits.number((distance << 1 ^ distance >> 31) as u32, width);
        *value = guess.wrapping_add(folded >> 1 ^ (folded & 1).wrapping_neg());
    }

    #[inline(always)]
    pub fn optional_index(&mut self, index: &mut Option<u32>, guess: Option<u32>) {
        let from_one = |index: Option<u32>| index.map_or(0, |index| index + 1);
        let mut number = from_one(*index);
        self.near(&mut number, from_one(guess), 0);
        *index = number.checked_sub(1);
    }

    /// Gives the value to go on with, if there is one.
    #[inline(always)]
    pub fn optional<'v, T: Default>(&mut self, value: &'v mut Option<T>) -> Option<&'v mut T> {
        if self.bits.flag(value.is_some()) { Some(value.get_or_insert_default()) } else { None }
    }

    /// Gives the items to go on with, and starts again from the top of the file.
    pub fn items<'v, T: Clone + Default>(&mut self, items: &'v mut Vec<T>) -> &'v mut [T] {
        items.resize(self.bits.number(items.len() as u32, 0) as usize, T::default());
        self.cursor = 0;
        items
    }

    #[inline(always)]
    pub fn byte(&mut self, byte: &mut u32) {
        self.near(byte, self.cursor, 4);
        self.cursor = *byte;
    }

    /// It leaves the cursor at the start, since what comes next mostly lies within.
    pub fn span(&mut self, span: &mut Span) {
        self.byte(&mut span.start);
        self.after(&mut span.end, span.start, 5);
    }

    /// The line and the column of a place whose byte is known.
    #[inline(always)]
    pub fn line_and_column(&mut self, place: &mut Place, previous: Place, line_guess: u32) {
        self.near(&mut place.line, line_guess, 2);
        let line_start = if place.line == previous.line {
            previous.byte.wrapping_sub(previous.col).wrapping_add(1)
        } else {
            let before = self.text.as_bytes().get(..place.byte as usize).unwrap_or_default();
            memchr::memrchr(b'\n', before).map_or(0, |end| end as u32 + 1)
        };
        self.near(&mut place.col, place.byte.wrapping_sub(line_start).wrapping_add(1), 0);
    }

    /// A string that may well be a word near the cursor, which then moves past it. The result is
    /// where it starts, or else the cursor.
    #[inline(always)]
    pub fn name(&mut self, name: &mut &'a str, width: u32) -> u32 {
        let (form, mut start) = if B::IS_WRITING { self.form_of(name) } else { (LITERAL, 0) };
        let form = self.bits.number(form, 0);
        if form == LITERAL {
            self.literal(name);
            return self.cursor;
        }
        self.near(&mut start, self.cursor, width);
        let length = match form {
            WHOLE_WORD => self.word_length_at(start),
            _ => self.bits.number(name.len() as u32, 4),
        };
        self.cursor = start + length;
        *name = Span { start, end: self.cursor }.of(self.text);
        start
    }

    fn form_of(&self, name: &str) -> (u32, u32) {
        let is_at_cursor = || {
            !name.is_empty()
                && self.text.get(self.cursor as usize..).is_some_and(|rest| rest.starts_with(name))
        };
        let start = match self.start_of(name) {
            Some(start) => start,
            None if is_at_cursor() => self.cursor,
            None => return (LITERAL, 0),
        };
        let next = self.text.as_bytes().get(start as usize + name.len());
        let is_whole = name.bytes().all(is_word_byte) && !next.copied().is_some_and(is_word_byte);
        (if is_whole { WHOLE_WORD } else { SLICE }, start)
    }

    /// Where a string starts, if it is borrowed from the text.
    #[inline(always)]
    pub fn start_of(&self, part: &str) -> Option<u32> {
        let start = part.as_ptr().addr().checked_sub(self.text.as_ptr().addr())?;
        if !part.is_empty() && start < self.text.len() { Some(start as u32) } else { None }
    }

    #[inline(always)]
    fn word_length_at(&self, start: u32) -> u32 {
        let rest = self.text.as_bytes().get(start as usize..).unwrap_or_default();
        rest.iter().position(|byte| !is_word_byte(*byte)).unwrap_or(rest.len()) as u32
    }

    /// A string that is spelt out the first time, and numbered from then on.
    pub fn literal(&mut self, literal: &mut &'a str) {
        let mut number = 0;
        if B::IS_WRITING {
            let next = self.literals.len() as u32;
            number = *self.literal_numbers.entry(literal).or_insert(next);
        }
        let number = self.bits.number(number, 2) as usize;
        if number == self.literals.len() {
            self.literals.push(self.bits.string(literal));
        }
        *literal = self.literals[number];
    }
}
