//! Rows as compact text, whole or cut to a size.

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::{Group, Remarks, Row};
use crate::code::page_history::{PageEnd, PageHistory};
use crate::text::{count, printable};

/// Room for the lines that say how to go on.
const ENDING_BYTES: usize = 400;
/// The remarks may take up to this part of a result.
const REMARKS_SHARE: usize = 4;

/// Writes rows, each after the section and the heading that it starts.
#[derive(Default)]
pub struct Lines {
    section: String,
    heading: String,
}

impl Lines {
    pub fn next<R: Row>(&mut self, group: &Group<R>, row: &R) -> String {
        let mut text = String::new();
        if self.section != group.section {
            self.section.clone_from(&group.section);
            self.heading.clear();
            text = format!("{}\n", group.section);
        }
        if self.heading != group.heading {
            self.heading.clone_from(&group.heading);
            if !group.heading.is_empty() {
                text += &format!("{}\n", group.heading);
            }
        }
        text += &row.text();
        text.push('\n');
        printable(&text).into_owned()
    }
}

/// Which part of which answer is asked for.
#[derive(Clone, Copy)]
pub struct PageRequest<'a> {
    /// A hash of the tool and its arguments, the offset aside.
    pub question: u64,
    pub offset: Option<usize>,
    pub max_bytes: usize,
    pub history: &'a PageHistory,
}

/// The words with which a page speaks of its question.
pub struct PageWording {
    /// What a row is called.
    pub unit: &'static str,
    /// What to say when there are no rows.
    pub nothing: String,
    /// How to ask for fewer rows.
    pub narrow: &'static str,
}

/// Keeps the rows that fit, from an offset on, and counts the rest.
pub struct Page<'a> {
    request: PageRequest<'a>,
    offset: usize,
    /// A hash of the rows before the offset.
    passed_digest: u64,
    /// The text of each kept row, with the hash of all rows up to it.
    kept: Vec<(String, u64)>,
    kept_bytes: usize,
    total: usize,
    lines: Lines,
}

impl<'a> Page<'a> {
    pub fn new(request: PageRequest<'a>) -> Self {
        let offset = request.offset.unwrap_or(0);
        Self {
            request,
            offset,
            passed_digest: 0,
            kept: Vec::new(),
            kept_bytes: 0,
            total: 0,
            lines: Lines::default(),
        }
    }

    /// The bytes that are left for rows beside these remarks.
    pub fn room_beside(&self, remarks: &Remarks) -> usize {
        self.request.max_bytes.saturating_sub(ENDING_BYTES + size_in_json(&self.footer(remarks)))
    }

    pub fn rows_kept(&self) -> usize {
        self.kept.len()
    }

    pub fn fits_beside(&self, remarks: &Remarks) -> bool {
        self.kept_bytes <= self.room_beside(remarks)
    }

    pub fn add<R: Row>(&mut self, group: &Group<R>) {
        for row in &group.rows {
            let digest = |before| {
                xxh3_64_with_seed(
                    row.text().as_bytes(),
                    xxh3_64_with_seed(group.heading.as_bytes(), before),
                )
            };
            if self.total < self.offset {
                self.passed_digest = digest(self.passed_digest);
            } else if self.kept_bytes <= self.request.max_bytes {
                let before = self.kept.last().map_or(self.passed_digest, |(_, digest)| *digest);
                let text = self.lines.next(group, row);
                self.kept_bytes += size_in_json(&text);
                self.kept.push((text, digest(before)));
            }
            self.total += 1;
        }
    }

    pub fn finish(mut self, wording: &PageWording, remarks: &Remarks) -> String {
        self.cut_to(self.room_beside(remarks));
        let PageRequest { question: key, history, .. } = self.request;
        let mut text: String = self.kept.iter().map(|(text, _)| text.as_str()).collect();
        if history.digest_before(key, self.offset).is_some_and(|then| then != self.passed_digest) {
            text += "the files have changed since the page before, so rows may be missing or repeated: start again with offset=0\n";
        }
        let (next, total) =
            (self.offset.saturating_add(self.kept.len()), count(self.total, wording.unit));
        match self.kept.last() {
            _ if self.total == 0 => text += &line_within(&wording.nothing, ENDING_BYTES / 2),
            None => text += &format!("the offset is past the end: there are {total}\n"),
            Some((_, digest)) if next < self.total => {
                history.remember(PageEnd { question: key, offset: next, digest: *digest });
                let (first, narrow) = (self.offset + 1, wording.narrow);
                text += &format!(
                    "cut: {first}-{next} of {total}. Continue with offset={next}, or {narrow}.\n"
                );
            }
            Some(_) => {}
        }
        self.with_footer(text, remarks)
    }

    fn cut_to(&mut self, room: usize) {
        while self.kept_bytes > room && self.kept.len() > 1 {
            self.kept_bytes -= self.kept.pop().map_or(0, |(text, _)| size_in_json(&text));
        }
        // Without one row, no offset could lead on.
        if let [(only, _)] = &mut self.kept[..] {
            *only = line_within(only.strip_suffix('\n').unwrap_or(only), room);
        }
    }

    pub fn with_footer(&self, mut text: String, remarks: &Remarks) -> String {
        text += &self.footer(remarks);
        text.pop();
        text
    }

    /// Long remarks give way to short ones, so that each has a line.
    fn footer(&self, remarks: &Remarks) -> String {
        let room = self.request.max_bytes / REMARKS_SHARE;
        let summary =
            remarks.summary.as_ref().map(|summary| line_within(summary, room)).unwrap_or_default();
        let within =
            |room| -> String { remarks.notes.iter().map(|note| line_within(note, room)).collect() };
        let whole = within(room);
        let notes =
            if size_in_json(&whole) <= room { whole } else { within(room / remarks.notes.len()) };
        notes + &summary
    }
}

/// A printable line that takes at most about `room` bytes of a result.
fn line_within(text: &str, room: usize) -> String {
    let text = printable(text);
    if size_in_json(&text) + 2 <= room {
        return format!("{text}\n");
    }
    format!("{}…\n", &text[..text.floor_char_boundary(room.saturating_sub(5) / 2)])
}

/// The size of printable text as a JSON string, which is how a result travels.
pub fn size_in_json(text: &str) -> usize {
    text.len() + text.bytes().filter(|byte| matches!(byte, b'"' | b'\\' | b'\n' | b'\t')).count()
}
