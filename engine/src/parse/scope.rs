//! Gives each variable of a routine its slot.
//!
//! Go checks names when it parses, but finds variables again as it runs, and the two disagree: the parser
//! already knows `$x` in `$x := $x`, in the `else` of the branch that declared it, and after `$x = 1`.

use crate::template::{Address, FIRST_DOT, ROOT, Slot};
use crate::value::is_same;

pub(super) struct Scope<'t> {
    variables: Vec<Variable<'t>>,
    pub dot: Slot,
    next_slot: Slot,
    pub most_slots: u32,
    /// Whether the routine has had only white space so far.
    pub is_blank: bool,
    /// The `range` blocks that are open, innermost last.
    pub loops: Vec<Loop>,
}

struct Variable<'t> {
    name: &'t [u8],
    /// None where only the parser knows the name.
    slot: Option<Slot>,
}

/// The jumps out of one `range`, which wait for their targets.
#[derive(Default)]
pub(super) struct Loop {
    pub breaks: Vec<Address>,
    pub continues: Vec<Address>,
    pub is_in_else: bool,
}

/// What was in scope when a block began.
#[derive(Clone, Copy)]
pub(super) struct Mark {
    variables: usize,
    dot: Slot,
    next_slot: Slot,
}

impl Default for Scope<'_> {
    fn default() -> Self {
        let slots = FIRST_DOT + 1;
        Self {
            variables: Vec::new(),
            dot: FIRST_DOT,
            next_slot: slots,
            most_slots: slots,
            is_blank: true,
            loops: Vec::new(),
        }
    }
}

impl<'t> Scope<'t> {
    pub fn new_slot(&mut self) -> Slot {
        self.next_slot += 1;
        self.most_slots = self.most_slots.max(self.next_slot);
        self.next_slot - 1
    }

    /// Makes a name parse, without making it exist.
    pub fn mention(&mut self, name: &'t [u8]) {
        self.variables.push(Variable { name, slot: None });
    }

    pub fn declare(&mut self, name: &'t [u8]) -> Slot {
        let slot = self.new_slot();
        self.variables.push(Variable { name, slot: Some(slot) });
        slot
    }

    pub fn is_mentioned(&self, name: &[u8]) -> bool {
        self.variables.iter().any(|variable| is_same(variable.name, name))
    }

    pub fn find(&self, name: &[u8]) -> Option<Slot> {
        let declared =
            self.variables.iter().rev().filter(|variable| is_same(variable.name, name)).find_map(|found| found.slot);
        declared.or((name == b"$").then_some(ROOT))
    }

    pub fn mark(&self) -> Mark {
        Mark { variables: self.variables.len(), dot: self.dot, next_slot: self.next_slot }
    }

    /// Leaves a branch for its `else`.
    pub fn leave_branch(&mut self, mark: Mark) {
        self.variables[mark.variables..].iter_mut().for_each(|variable| variable.slot = None);
        (self.dot, self.next_slot) = (mark.dot, mark.next_slot);
    }

    pub fn leave_block(&mut self, mark: Mark) {
        self.variables.truncate(mark.variables);
        (self.dot, self.next_slot) = (mark.dot, mark.next_slot);
    }
}
