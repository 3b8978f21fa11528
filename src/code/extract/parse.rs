//! Running tree-sitter within bounds of time and memory.

use std::cell::RefCell;
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use cpu_time::ThreadTime;
use tree_sitter::{Language, ParseOptions, ParseState, Parser, Range, Tree};

use super::memory;
use crate::code::source::Refusal;
use crate::code::{Cancellation, Skip};

/// Error recovery can take quadratic time. Ordinary code needs a thirtieth of this allowance.
/// It counts processor time, so a suspended process or a busy machine does not use it up.
const TIME_TO_START: Duration = Duration::from_secs(5);
const TIME_PER_BYTE: Duration = Duration::from_micros(3);
const QUICK: Duration = Duration::from_millis(100);

thread_local! {
    static PARSER: RefCell<Parser> = {
        memory::count_tree_bytes();
        RefCell::new(Parser::new())
    };
}

/// Parses `text`: a whole file, or what stands at the range `part` of one.
pub fn parse(
    grammar: &Language,
    text: &[u8],
    part: Option<Range>,
    cancellation: &Cancellation,
) -> Result<Tree, Skip> {
    let mut allowance = Allowance::new(text.len(), cancellation);
    let mut watch = |_: &ParseState| {
        if allowance.is_over() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    };
    let tree = PARSER.with_borrow_mut(|parser| {
        parser.set_language(grammar).expect("the grammars are built for this tree-sitter");
        parser.set_included_ranges(part.as_slice()).expect("one range is always in order");
        let start = part.map_or(0, |part| part.start_byte);
        let mut read =
            |offset: usize, _| text.get(offset.wrapping_sub(start)..).unwrap_or_default();
        let options = ParseOptions::new().progress_callback(&mut watch);
        let tree = parser.parse_with_options(&mut read, None, Some(options));
        // A parser keeps what it had built when it was stopped, and the room of its stacks.
        if tree.is_none() || part.is_none() && memory::is_tree_large() {
            *parser = Parser::new();
        }
        tree
    });
    tree.ok_or_else(|| allowance.cause())
}

/// The processor time and the memory that one pass over a text may take.
pub struct Allowance<'a> {
    limit: Duration,
    started: Instant,
    used: Option<ThreadTime>,
    is_out_of_memory: bool,
    cancellation: &'a Cancellation,
}

impl<'a> Allowance<'a> {
    pub fn new(bytes: usize, cancellation: &'a Cancellation) -> Self {
        let limit = TIME_TO_START + TIME_PER_BYTE * bytes as u32;
        Self { limit, started: Instant::now(), used: None, is_out_of_memory: false, cancellation }
    }

    pub fn is_over(&mut self) -> bool {
        if memory::is_tree_large() {
            memory::take_turn();
            self.is_out_of_memory = memory::tree_bytes() > memory::MAX_TREE_BYTES;
        }
        // Reading the processor's clock is a system call, which a quick pass is spared.
        let is_late = self.started.elapsed() > QUICK
            && self.used.get_or_insert_with(ThreadTime::now).elapsed() > self.limit;
        is_late || self.is_out_of_memory || self.cancellation.is_requested()
    }

    /// Why a pass was stopped.
    pub fn cause(&self) -> Skip {
        if self.cancellation.is_requested() {
            Skip::Cancelled
        } else if self.is_out_of_memory {
            Skip::Refused(Refusal::TooDense)
        } else {
            Skip::Refused(Refusal::TooHard)
        }
    }
}
