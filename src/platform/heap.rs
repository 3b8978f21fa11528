//! The C library's heap. Only glibc's needs tuning.

use std::ffi::c_void;

/// The size of a block of the heap.
///
/// # Safety
///
/// The block must come from `malloc` or its kin, and not have been freed.
pub unsafe fn block_size(block: *mut c_void) -> usize {
    unsafe extern "C" {
        #[cfg_attr(target_vendor = "apple", link_name = "malloc_size")]
        #[cfg_attr(windows, link_name = "_msize")]
        fn malloc_usable_size(block: *mut c_void) -> usize;
    }
    // SAFETY: The caller vouches for the block.
    unsafe { malloc_usable_size(block) }
}

/// Only the part of a step that is used takes memory.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
const STEP_BYTES: usize = 24 << 20;

/// Applies to the threads that allocate for the first time after this.
pub fn grow_heaps_in_large_steps() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: These only set two numbers, under the heap's lock.
    unsafe {
        libc::mallopt(libc::M_TOP_PAD, STEP_BYTES as i32);
        libc::mallopt(libc::M_MMAP_THRESHOLD, STEP_BYTES as i32);
    }
}

/// Asks for huge pages for what this thread allocates next, by way of a block that covers it.
pub fn prefer_huge_pages_in_heap() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    {
        const HUGE_PAGE_BYTES: usize = 2 << 20;
        let mut block = Vec::<u8>::with_capacity(STEP_BYTES - HUGE_PAGE_BYTES);
        let skipped = block.as_ptr().addr().wrapping_neg() % HUGE_PAGE_BYTES;
        let aligned = &mut block.spare_capacity_mut()[skipped..];
        // SAFETY: The advice is about this block alone, and changes nothing that it holds.
        unsafe { libc::madvise(aligned.as_mut_ptr().cast(), aligned.len(), libc::MADV_HUGEPAGE) };
    }
}

/// Hands freed memory back to the system. Glibc would keep it for the thread that had it.
pub fn release_free_memory() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: It touches only free blocks, under the heap's locks.
    unsafe {
        libc::malloc_trim(0);
    }
}
