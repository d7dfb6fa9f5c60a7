//! Function tables, built by the compiler so that they cost nothing at start-up.

use std::fmt;

use super::Func;
use crate::builtins;
use crate::value::is_same;

const SLOTS: usize = 512;

/// The functions that templates can call by name.
pub struct Library {
    /// An open-addressed hash table.
    slots: [Option<&'static Func>; SLOTS],
}

/// Looks at three bytes only, which needs no loop and spreads the names well enough.
const fn first_slot(name: &[u8]) -> usize {
    let [first, .., last] = *name else { return 0 };
    let sample = u32::from_le_bytes([first, name[name.len() / 2], last, name.len() as u8]);
    (sample.wrapping_mul(0x9E37_79B1) >> (u32::BITS - SLOTS.ilog2())) as usize
}

const fn same(a: &str, b: &str) -> bool {
    let (a, b) = (a.as_bytes(), b.as_bytes());
    let mut at = 0;
    while at < a.len() && at < b.len() && a[at] == b[at] {
        at += 1;
    }
    at == a.len() && at == b.len()
}

impl Library {
    /// Go's built-in functions, and then `families`. A later function replaces an earlier one of its name.
    ///
    /// Call it in a `static`.
    pub const fn new(families: &[&'static [Func]]) -> Self {
        let mut library = Self { slots: [None; SLOTS] }.with(builtins::LAZY).with(builtins::PLAIN);
        let mut at = 0;
        while at < families.len() {
            library = library.with(families[at]);
            at += 1;
        }
        library
    }

    const fn with(mut self, mut family: &'static [Func]) -> Self {
        while let [func, rest @ ..] = family {
            let mut slot = first_slot(func.name.as_bytes());
            while matches!(self.slots[slot], Some(taken) if !same(taken.name, func.name)) {
                slot = (slot + 1) % SLOTS;
            }
            self.slots[slot] = Some(func);
            family = rest;
        }
        self
    }

    /// The names of all functions, in no promised order.
    pub fn names(&self) -> impl Iterator<Item = &'static str> {
        self.slots.iter().flatten().map(|func| func.name)
    }

    /// The function of this name.
    #[inline]
    pub fn get(&self, name: &[u8]) -> Option<&'static Func> {
        let mut slot = first_slot(name);
        loop {
            let func = self.slots[slot]?;
            if is_same(func.name.as_bytes(), name) {
                return Some(func);
            }
            slot = (slot + 1) % SLOTS;
        }
    }
}

impl fmt::Debug for Library {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Library").finish_non_exhaustive()
    }
}
