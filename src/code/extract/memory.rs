//! Keeping the memory that one file takes below a gigabyte.
//!
//! A tree takes from 10 to 300 times the memory of its text, and only parsing tells which. So
//! tree-sitter's allocations are counted, for each thread.

use std::cell::{Cell, RefCell};
use std::ffi::c_void;
use std::sync::{Mutex, MutexGuard, Once, PoisonError};

use crate::platform;

/// A parse is stopped at this size. Ordinary code stays below it up to the limit on a file's size.
pub const MAX_TREE_BYTES: usize = 560 << 20;
/// Only one thread at a time goes on with a larger tree or larger facts, or with a longer text.
pub const LARGE_BYTES: usize = 24 << 20;
const LARGE_TEXT_BYTES: usize = 2 << 20;

thread_local! {
    static TREE_BYTES: Cell<isize> = const { Cell::new(0) };
    static TURN: RefCell<Option<MutexGuard<'static, ()>>> = const { RefCell::new(None) };
}

/// To be held for as long as a file is worked on. If the file proves to be large, this thread has
/// the turn until then. It must not wait for another thread meanwhile.
pub struct Workspace {
    /// A workspace around this one has the turn already, and keeps it.
    had_turn: bool,
}

impl Workspace {
    pub fn for_bytes(bytes: usize) -> Self {
        let had_turn = TURN.with_borrow(Option::is_some);
        if bytes > LARGE_TEXT_BYTES {
            take_turn();
        }
        Self { had_turn }
    }
}

impl Drop for Workspace {
    fn drop(&mut self) {
        if !self.had_turn
            && let Some(_turn) = TURN.take()
        {
            // The next thread could not use what this one has freed.
            platform::release_free_memory();
        }
    }
}

/// Waits until no other thread works on a large file. There must be a [`Workspace`].
pub fn take_turn() {
    static LARGE_FILE: Mutex<()> = Mutex::new(());
    TURN.with_borrow_mut(|turn| {
        turn.get_or_insert_with(|| LARGE_FILE.lock().unwrap_or_else(PoisonError::into_inner));
    });
}

/// What this thread's trees and parser take.
pub fn tree_bytes() -> usize {
    TREE_BYTES.get().max(0) as usize
}

pub fn is_tree_large() -> bool {
    tree_bytes() > LARGE_BYTES
}

pub fn count_tree_bytes() {
    static COUNTING: Once = Once::new();
    let allocator = tree_sitter::Allocator {
        malloc: counted_malloc,
        calloc: counted_calloc,
        realloc: counted_realloc,
        free: counted_free,
    };
    // SAFETY: These hand out the C library's own blocks, as the functions that they replace do. So
    // either set can free a block of the other, and it does not matter which one a thread sees.
    COUNTING.call_once(|| unsafe { tree_sitter::set_allocator(Some(allocator)) });
}

unsafe extern "C" {
    fn malloc(size: usize) -> *mut c_void;
    fn calloc(count: usize, size: usize) -> *mut c_void;
    fn realloc(block: *mut c_void, size: usize) -> *mut c_void;
    fn free(block: *mut c_void);
}

unsafe extern "C" fn counted_malloc(size: usize) -> *mut c_void {
    // SAFETY: The block is fresh from the C library.
    unsafe { allocated(malloc(size.max(1))) }
}

unsafe extern "C" fn counted_calloc(count: usize, size: usize) -> *mut c_void {
    // SAFETY: The block is fresh from the C library.
    unsafe { allocated(calloc(count.max(1), size.max(1))) }
}

unsafe extern "C" fn counted_realloc(block: *mut c_void, size: usize) -> *mut c_void {
    // SAFETY: Tree-sitter passes null or a live block of the C library, as `realloc` asks.
    unsafe { allocated(realloc(given_back(block), size.max(1))) }
}

unsafe extern "C" fn counted_free(block: *mut c_void) {
    // SAFETY: Tree-sitter passes null or a live block of the C library, as `free` asks.
    unsafe { free(given_back(block)) }
}

unsafe fn allocated(block: *mut c_void) -> *mut c_void {
    // Tree-sitter does not check for a failure.
    assert!(!block.is_null(), "out of memory");
    // SAFETY: The caller has just got the block from the C library.
    TREE_BYTES.set(TREE_BYTES.get() + unsafe { platform::block_size(block) } as isize);
    block
}

unsafe fn given_back(block: *mut c_void) -> *mut c_void {
    if !block.is_null() {
        // SAFETY: The caller has not freed the block yet.
        TREE_BYTES.set(TREE_BYTES.get() - unsafe { platform::block_size(block) } as isize);
    }
    block
}
