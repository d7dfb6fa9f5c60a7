//! A small arena in front of the system's allocator.
//!
//! A render makes many small blocks, and is over before reusing them well would pay. Blocks come from the arena until
//! it is used up; after that, and for large blocks, the system's allocator takes over. A freed block waits on a list
//! of the freeing thread for the next request of its size. None is ever given back, so the arena's size bounds the
//! waste.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::{Cell, UnsafeCell};
use std::mem::MaybeUninit;
use std::ptr;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

const HUGE_PAGE: usize = 2 << 20;
const ARENA_SIZE: usize = 8 * HUGE_PAGE;
/// Large blocks come only from this first part, since those that pass between threads are not used again.
const PART_FOR_LARGE_BLOCKS: usize = 3 * HUGE_PAGE;
/// Each block's size is a multiple of this, and so is its address.
const GRAIN: usize = 16;
const LARGEST_BLOCK: usize = 256 << 10;
/// How much a thread takes from the arena at once for its small blocks.
const CHUNK: usize = 32 << 10;
const CLASSES: usize = class_of(LARGEST_BLOCK).0 + 1;

/// The arena begins with this much on ordinary pages, so that a small job does not wait for a huge one to be cleared.
const LEAD: usize = 128 << 10;
static WANTS_HUGE_PAGES: AtomicBool = AtomicBool::new(true);

/// The arena, with room to align its huge pages.
struct Reserve(UnsafeCell<MaybeUninit<[u8; ARENA_SIZE + HUGE_PAGE]>>);

// SAFETY: it is reached only through raw pointers, and `TAKEN` hands each byte to one thread.
unsafe impl Sync for Reserve {}

static RESERVE: Reserve = Reserve(UnsafeCell::new(MaybeUninit::uninit()));
static TAKEN: AtomicUsize = AtomicUsize::new(0);

/// One thread's share. It has no destructor, so using it never allocates.
struct Local {
    /// For each class, a list of free blocks, linked through their first word.
    free: [Cell<*mut u8>; CLASSES],
    /// The start and the length of the unused part of a chunk.
    chunk: Cell<(*mut u8, usize)>,
}

thread_local! {
    static LOCAL: Local = const {
        Local { free: [const { Cell::new(ptr::null_mut()) }; CLASSES], chunk: Cell::new((ptr::null_mut(), 0)) }
    };
}

/// The class of a request and the size of its blocks: steps of `GRAIN` up to 256, then four steps to each doubling.
#[inline]
const fn class_of(size: usize) -> (usize, usize) {
    if size <= 256 {
        return (size.div_ceil(GRAIN), size.next_multiple_of(GRAIN));
    }
    let step_bits = (size - 1).ilog2() as usize - 2;
    let steps = ((size - 1) >> step_bits) + 1;
    (4 * step_bits + steps - 12, steps << step_bits)
}

#[inline]
fn is_in_arena(block: *mut u8) -> bool {
    block.addr().wrapping_sub(RESERVE.0.get().addr()) < size_of::<Reserve>()
}

#[inline]
fn suits_arena(layout: Layout) -> bool {
    layout.size() <= LARGEST_BLOCK && layout.align() <= GRAIN
}

/// Bytes that nobody has had yet, if that many are left before `limit`.
fn take_from_arena(size: usize, limit: usize) -> Option<*mut u8> {
    let grown = |taken: usize| Some(taken + size).filter(|&end| end <= limit.min(ARENA_SIZE));
    let offset = TAKEN.try_update(Ordering::Relaxed, Ordering::Relaxed, grown).ok()?;
    let first_huge_page = RESERVE.0.get().cast::<u8>().map_addr(|address| (address + LEAD).next_multiple_of(HUGE_PAGE));
    if (offset..offset + size).contains(&LEAD) && WANTS_HUGE_PAGES.load(Ordering::Relaxed) {
        // SAFETY: the range lies within `RESERVE`, and keeps its contents. The advice may be refused.
        unsafe { libc::madvise(first_huge_page.cast(), ARENA_SIZE - HUGE_PAGE, libc::MADV_HUGEPAGE) };
    }
    Some(first_huge_page.wrapping_sub(LEAD).wrapping_add(offset))
}

/// For a run of a few milliseconds. A huge page saves it 0.1 ms, but a virtual machine that gives free memory back to
/// its host takes 4 ms to get one, in a few runs of a hundred and often after a pause.
pub fn keep_to_small_pages() {
    WANTS_HUGE_PAGES.store(false, Ordering::Relaxed);
}

impl Local {
    #[inline]
    fn block(&self, request: usize) -> Option<*mut u8> {
        let (class, size) = class_of(request);
        let first = self.free[class].get();
        if !first.is_null() {
            // SAFETY: `dealloc` put the block on this list and wrote the link, and nobody has had it since.
            self.free[class].set(unsafe { first.cast::<*mut u8>().read() });
            return Some(first);
        }
        let (start, length) = match self.chunk.get() {
            chunk if chunk.1 >= size => chunk,
            _ if size > CHUNK / 8 => return take_from_arena(size, PART_FOR_LARGE_BLOCKS),
            _ => (take_from_arena(CHUNK, ARENA_SIZE)?, CHUNK),
        };
        self.chunk.set((start.wrapping_add(size), length - size));
        Some(start)
    }
}

/// Running out of memory is an error like any other, where Rust would abort.
#[inline]
fn or_exit(block: *mut u8) -> *mut u8 {
    const MESSAGE: &[u8] = b"Error: the input needs more memory than the limit allows\n";
    if block.is_null() {
        // SAFETY: the message is static, and neither call allocates.
        unsafe {
            libc::write(libc::STDERR_FILENO, MESSAGE.as_ptr().cast(), MESSAGE.len());
            libc::_exit(1);
        }
    }
    block
}

pub struct Allocator;

// SAFETY: a block in the arena is at least as large as its request, and aligned to `GRAIN`, since the arena's start and
// every size are multiples of that. Fresh blocks never overlap, as `TAKEN` and each chunk only move forward. A block is
// on at most one list, from `dealloc` until `block` takes it, and it returns to its own class: callers pass the layout
// that they allocated with, and `realloc` keeps a block only within its class. Any block outside the arena came from
// `System` with the caller's layout, and goes back there. Nothing here allocates or unwinds.
unsafe impl GlobalAlloc for Allocator {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let block = if suits_arena(layout) { LOCAL.with(|local| local.block(layout.size())) } else { None };
        // SAFETY: the caller's promises are the ones that `System` needs.
        block.unwrap_or_else(|| or_exit(unsafe { System.alloc(layout) }))
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        if is_in_arena(block) {
            let next = LOCAL.with(|local| local.free[class_of(layout.size()).0].replace(block));
            // SAFETY: the caller has given up the block, which is aligned and has room for a pointer.
            unsafe { block.cast::<*mut u8>().write(next) }
        } else {
            // SAFETY: it came from `System` with this layout.
            unsafe { System.dealloc(block, layout) }
        }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, new_size: usize) -> *mut u8 {
        if !is_in_arena(block) {
            // SAFETY: it came from `System` with this layout.
            return or_exit(unsafe { System.realloc(block, layout, new_size) });
        }
        if class_of(new_size) == class_of(layout.size()) {
            return block;
        }
        // SAFETY: the caller promises that the new size makes a valid layout. `alloc` never returns null. The two
        // blocks are distinct, and both hold the smaller of the sizes.
        unsafe {
            let moved = self.alloc(Layout::from_size_align_unchecked(new_size, layout.align()));
            ptr::copy_nonoverlapping(block, moved, layout.size().min(new_size));
            self.dealloc(block, layout);
            moved
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_class_has_one_size_that_holds_its_requests() {
        let mut previous = (0, 0);
        for request in 1..=LARGEST_BLOCK {
            let (class, size) = class_of(request);
            assert!(size >= request && size % GRAIN == 0 && class < CLASSES);
            assert!((class, size) == previous || (class == previous.0 + 1 && size > previous.1), "{request}");
            previous = (class, size);
        }
    }

    /// The tests run on this allocator, and these use up its arena.
    #[test]
    fn blocks_keep_their_contents_as_they_grow_and_change_threads() {
        let fill = |seed: usize| {
            let mut blocks = vec![Vec::new(); 64];
            for step in 0..4000 {
                let at = (step * 7 + seed) % blocks.len();
                let length = (step * step + seed) % (1 << (step % 20));
                blocks[at].resize(length, at as u8);
                blocks[at].shrink_to_fit();
            }
            blocks
        };
        for thread in [1, 2, 3].map(|seed| std::thread::spawn(move || fill(seed))) {
            for (at, block) in thread.join().unwrap().into_iter().enumerate() {
                assert!(block.iter().all(|&byte| byte == at as u8));
            }
        }
    }
}
