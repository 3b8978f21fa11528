//! Numbers in as few bits as their size takes.

/// A stream that is being written or read. A writer stores the value that a method is given, and
/// returns it. A reader ignores it, and returns what was stored. So one function can lay out a
/// record for both:
///
/// ```text
/// fn span(bits: &mut impl Bits, span: &mut Span) {
///     span.start = bits.number(span.start, 8);
///     span.end = span.start + bits.number(span.end - span.start, 4);
/// }
/// ```
pub trait Bits<'a> {
    const IS_WRITING: bool;

    /// A number of at most `width` bits, which is 32 or less.
    fn fixed(&mut self, value: u32, width: u32) -> u32;

    /// Any number, in an Exp-Golomb code. One that fits `usual_width` bits takes one more than
    /// that, and each doubling beyond takes another two.
    fn number(&mut self, value: u32, usual_width: u32) -> u32;

    fn string<'s>(&mut self, value: &'s str) -> &'s str
    where
        'a: 's;

    #[inline(always)]
    fn flag(&mut self, value: bool) -> bool {
        self.fixed(value.into(), 1) == 1
    }
}

#[derive(Default)]
pub struct BitWriter {
    bytes: Vec<u8>,
    /// Fewer than 32 bits that are not in `bytes` yet. The earliest is the lowest.
    pending: u64,
    pending_width: u32,
}

impl BitWriter {
    pub fn finish(mut self) -> Vec<u8> {
        self.end_byte();
        self.bytes
    }

    fn end_byte(&mut self) {
        self.bytes.extend(&self.pending.to_le_bytes()[..self.pending_width.div_ceil(8) as usize]);
        (self.pending, self.pending_width) = (0, 0);
    }
}

impl<'a> Bits<'a> for BitWriter {
    const IS_WRITING: bool = true;

    #[inline]
    fn fixed(&mut self, value: u32, width: u32) -> u32 {
        self.pending |= low_bits(value.into(), width) << self.pending_width;
        self.pending_width += width;
        if self.pending_width >= 32 {
            self.bytes.extend((self.pending as u32).to_le_bytes());
            (self.pending, self.pending_width) = (self.pending >> 32, self.pending_width - 32);
        }
        value
    }

    #[inline]
    fn number(&mut self, value: u32, usual_width: u32) -> u32 {
        let raised = u64::from(value) + (1 << usual_width);
        let width = raised.ilog2();
        self.fixed(0, width - usual_width);
        self.fixed(1, 1);
        self.fixed(raised as u32, width);
        value
    }

    fn string<'s>(&mut self, value: &'s str) -> &'s str
    where
        'a: 's,
    {
        self.number(value.len() as u32, 3);
        self.end_byte();
        self.bytes.extend(value.as_bytes());
        value
    }
}

/// It finds only zeros past the end.
pub struct BitReader<'a> {
    bytes: &'a [u8],
    /// In bits.
    position: usize,
}

impl<'a> BitReader<'a> {
    /// So many of the bits that [`Self::peek`] gives are sure to be the stream's.
    const PEEKED: u32 = 57;

    pub fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, position: 0 }
    }

    #[inline(always)]
    fn peek(&self) -> u64 {
        let start = self.position / 8;
        let word = match self.bytes.get(start..start + 8).and_then(<[u8]>::first_chunk) {
            Some(bytes) => u64::from_le_bytes(*bytes),
            None => self.last_bytes(),
        };
        word >> (self.position % 8)
    }

    #[cold]
    fn last_bytes(&self) -> u64 {
        let rest = self.bytes.get(self.position / 8..).unwrap_or_default();
        rest.iter().rfold(0, |word, byte| word << 8 | u64::from(*byte))
    }
}

impl<'a> Bits<'a> for BitReader<'a> {
    const IS_WRITING: bool = false;

    #[inline(always)]
    fn fixed(&mut self, _: u32, width: u32) -> u32 {
        let value = low_bits(self.peek(), width);
        self.position += width as usize;
        value as u32
    }

    #[inline(always)]
    fn number(&mut self, _: u32, usual_width: u32) -> u32 {
        let ahead = self.peek();
        let zeros = (ahead | 1 << 32).trailing_zeros();
        let width = zeros + usual_width;
        self.position += zeros as usize + 1;
        let digits = if zeros + width < Self::PEEKED { ahead >> (zeros + 1) } else { self.peek() };
        self.position += width as usize;
        (low_bits(digits, width) + (1 << width) - (1 << usual_width)) as u32
    }

    fn string<'s>(&mut self, _: &'s str) -> &'s str
    where
        'a: 's,
    {
        let length = self.number(0, 3) as usize;
        let start = self.position.div_ceil(8);
        self.position = (start + length) * 8;
        str::from_utf8(self.bytes.get(start..start + length).unwrap_or_default()).unwrap_or("")
    }
}

#[inline(always)]
fn low_bits(value: u64, width: u32) -> u64 {
    value & ((1 << width) - 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_of_every_size_read_back_between_strings() {
        let near_powers = (0..32).flat_map(|shift| [(1 << shift) - 1, 1 << shift]);
        let values: Vec<u32> = near_powers.chain([u32::MAX]).collect();
        for usual_width in [0, 1, 5, 13] {
            let mut writer = BitWriter::default();
            for value in &values {
                writer.string(&value.to_string());
                writer.fixed(*value, value % 9);
                writer.number(*value, usual_width);
            }
            let bytes = writer.finish();
            let mut reader = BitReader::new(&bytes);
            for value in &values {
                assert_eq!(reader.string(""), value.to_string());
                assert_eq!(reader.fixed(0, value % 9), value % (1 << (value % 9)));
                assert_eq!(reader.number(0, usual_width), *value);
            }
        }
    }
}
