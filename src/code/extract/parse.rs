//! Running tree-sitter within bounds of time and memory.

use std::cell::RefCell;
use std::ops::ControlFlow;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use cpu_time::ThreadTime;
use tree_sitter::{Language, ParseOptions, ParseState, Parser, Range, Tree};

use crate::code::source::Refusal;
use crate::code::{Cancellation, Skip};

/// A tree takes up to 50 times the memory of its text, so files above this size take turns.
const LARGE_BYTES: usize = 2 << 20;

/// Error recovery can take quadratic time. Ordinary code needs a thirtieth of this allowance.
/// It counts processor time, so a suspended process or a busy machine does not use it up.
const TIME_TO_START: Duration = Duration::from_secs(5);
const TIME_PER_BYTE: Duration = Duration::from_micros(3);
const QUICK: Duration = Duration::from_millis(100);

thread_local! {
    static PARSER: RefCell<Parser> = RefCell::new(Parser::new());
}

/// To be held for as long as the tree of `text` lives.
pub fn take_turn(text: &str) -> Option<MutexGuard<'static, ()>> {
    static TURN: Mutex<()> = Mutex::new(());
    (text.len() > LARGE_BYTES).then(|| TURN.lock().unwrap_or_else(PoisonError::into_inner))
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
        // This also resets a parser that was stopped halfway.
        parser.set_language(grammar).expect("the grammars are built for this tree-sitter");
        parser.set_included_ranges(part.as_slice()).expect("one range is always in order");
        let start = part.map_or(0, |part| part.start_byte);
        let mut read =
            |offset: usize, _| text.get(offset.wrapping_sub(start)..).unwrap_or_default();
        let options = ParseOptions::new().progress_callback(&mut watch);
        parser.parse_with_options(&mut read, None, Some(options))
    });
    tree.ok_or_else(|| allowance.cause())
}

/// The processor time that one pass over a text may take.
pub struct Allowance<'a> {
    limit: Duration,
    started: Instant,
    used: Option<ThreadTime>,
    cancellation: &'a Cancellation,
}

impl<'a> Allowance<'a> {
    pub fn new(bytes: usize, cancellation: &'a Cancellation) -> Self {
        let limit = TIME_TO_START + TIME_PER_BYTE * bytes as u32;
        Self { limit, started: Instant::now(), used: None, cancellation }
    }

    pub fn is_over(&mut self) -> bool {
        // Reading the processor's clock is a system call, which a quick pass is spared.
        let is_late = self.started.elapsed() > QUICK
            && self.used.get_or_insert_with(ThreadTime::now).elapsed() > self.limit;
        is_late || self.cancellation.is_requested()
    }

    /// Why a pass was stopped.
    pub fn cause(&self) -> Skip {
        if self.cancellation.is_requested() {
            Skip::Cancelled
        } else {
            Skip::Refused(Refusal::TooHard)
        }
    }
}
