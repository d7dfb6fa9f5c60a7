//! The order in which CPython's sets yield their members.
//!
//! Numbers hash the same in every run, so Ansible's order for them can be matched. Strings do not:
//! Ansible's order then changes from run to run, and whelm keeps the order of first appearance.

use num_traits::{Float, ToPrimitive};

use super::{Key, Value};

const MODULUS: u128 = (1 << 61) - 1;

/// CPython's hash, for the values where it does not vary.
fn stable_hash(value: &Value) -> Option<u64> {
    let (negative, magnitude) = match value {
        Value::Tuple(items) => return tuple_hash(&items.to_vec()),
        Value::Float(number) if number.is_finite() => {
            let (mantissa, exponent, sign) = number.integer_decode();
            (sign < 0, (u128::from(mantissa) << exponent.rem_euclid(61)) % MODULUS)
        }
        _ => {
            let number = value.as_big_int()?;
            (number.sign() == num_bigint::Sign::Minus, (number.magnitude() % MODULUS).to_u128()?)
        }
    };
    Some(match if negative { -(magnitude as i64) } else { magnitude as i64 } {
        -1 => -2,
        hash => hash,
    } as u64)
}

/// The xxHash variant of CPython 3.8 and later.
fn tuple_hash(items: &[Value]) -> Option<u64> {
    const PRIMES: [u64; 3] = [11400714785074694791, 14029467366897019727, 2870177450012600261];
    let mixed = items.iter().try_fold(PRIMES[2], |state, item| {
        Some(state.wrapping_add(stable_hash(item)?.wrapping_mul(PRIMES[1])).rotate_left(31).wrapping_mul(PRIMES[0]))
    })?;
    Some(mixed.wrapping_add(items.len() as u64 ^ PRIMES[2] ^ 3527539))
}

#[derive(Clone)]
enum Slot {
    Empty,
    Removed,
    Used(u64, Key),
}

/// An open-addressed table that probes and grows as CPython's does.
#[derive(Clone)]
pub struct Set {
    slots: Vec<Slot>,
    used: usize,
    /// Used and removed slots.
    filled: usize,
}

impl Set {
    fn empty() -> Self {
        Self { slots: vec![Slot::Empty; 8], used: 0, filled: 0 }
    }

    /// `set(keys)`, if every key has a stable hash.
    pub fn new(keys: &[Key]) -> Option<Self> {
        let mut set = Self::empty();
        for key in keys {
            set.add(stable_hash(key.value())?, key);
        }
        Some(set)
    }

    fn members(&self) -> impl Iterator<Item = (u64, &Key)> {
        self.slots.iter().filter_map(|slot| if let Slot::Used(hash, key) = slot { Some((*hash, key)) } else { None })
    }

    pub fn to_list(&self) -> Value {
        Value::list(self.members().map(|(_, key)| key.value().clone()))
    }

    /// Where `key` is, or else where it would go.
    fn locate(&self, hash: u64, key: &Key) -> Result<usize, usize> {
        let mask = self.slots.len() - 1;
        let (mut start, mut perturb, mut reusable) = (hash as usize & mask, hash as usize, None);
        loop {
            let last = if start + 9 <= mask { start + 9 } else { start };
            for (index, slot) in (start..).zip(&self.slots[start..=last]) {
                match slot {
                    Slot::Empty => return Err(reusable.unwrap_or(index)),
                    Slot::Removed => reusable = Some(index),
                    Slot::Used(_, other) if other == key => return Ok(index),
                    Slot::Used(..) => {}
                }
            }
            perturb >>= 5;
            start = (start * 5 + 1).wrapping_add(perturb) & mask;
        }
    }

    /// Adds without growing, and says whether an empty slot was taken.
    fn place(&mut self, hash: u64, key: &Key) -> bool {
        let Err(index) = self.locate(hash, key) else { return false };
        let was_empty = matches!(std::mem::replace(&mut self.slots[index], Slot::Used(hash, key.clone())), Slot::Empty);
        self.used += 1;
        self.filled += usize::from(was_empty);
        was_empty
    }

    fn add(&mut self, hash: u64, key: &Key) {
        if self.place(hash, key) && self.filled * 5 >= (self.slots.len() - 1) * 3 {
            self.resize(self.used * if self.used > 50_000 { 2 } else { 4 });
        }
    }

    fn remove(&mut self, hash: u64, key: &Key) -> bool {
        let Ok(index) = self.locate(hash, key) else { return false };
        self.slots[index] = Slot::Removed;
        self.used -= 1;
        true
    }

    fn resize(&mut self, more_than: usize) {
        let slots = vec![Slot::Empty; (more_than + 1).next_power_of_two().max(8)];
        let old = std::mem::replace(self, Self { slots, used: 0, filled: 0 });
        old.members().for_each(|(hash, key)| _ = self.place(hash, key));
    }

    fn merge(mut self, other: &Self) -> Self {
        if other.used > 0 && (self.filled + other.used) * 5 >= (self.slots.len() - 1) * 3 {
            self.resize((self.used + other.used) * 2);
        }
        if self.filled == 0 && self.slots.len() == other.slots.len() {
            return other.clone();
        }
        other.members().for_each(|(hash, key)| self.add(hash, key));
        self
    }

    fn copy(&self) -> Self {
        Self::empty().merge(self)
    }

    /// The members for which being in `other` equals `shared`.
    fn select(&self, other: &Self, shared: bool) -> Self {
        let mut result = Self::empty();
        let chosen = self.members().filter(|(hash, key)| other.locate(*hash, key).is_ok() == shared);
        chosen.for_each(|(hash, key)| result.add(hash, key));
        result
    }

    pub fn union(&self, other: &Self) -> Self {
        self.copy().merge(other)
    }

    pub fn intersection(&self, other: &Self) -> Self {
        if other.used > self.used { self.select(other, true) } else { other.select(self, true) }
    }

    pub fn difference(&self, other: &Self) -> Self {
        if self.used >> 2 <= other.used {
            return self.select(other, false);
        }
        let mut result = self.copy();
        other.members().for_each(|(hash, key)| _ = result.remove(hash, key));
        if result.filled - result.used > (result.slots.len() - 1) / 4 {
            result.resize(result.used * if result.used > 50_000 { 2 } else { 4 });
        }
        result
    }

    pub fn symmetric_difference(&self, other: &Self) -> Self {
        let mut result = other.copy();
        for (hash, key) in self.members() {
            if !result.remove(hash, key) {
                result.add(hash, key);
            }
        }
        result
    }
}
