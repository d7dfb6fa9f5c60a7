//! The table behind a map: a vector, with a hash index once it is long.

use std::hash::BuildHasher;

use hashbrown::HashTable;

use super::{Str, Value, heap};

type Pair = (Str, Value);

/// Up to this many entries, a scan beats hashing.
const SCAN_LIMIT: usize = 16;

/// The entries of a map, in no promised order.
#[derive(Default)]
pub struct Entries {
    pairs: Vec<Pair>,
    /// Positions in `pairs`, once there are too many to scan.
    index: Option<Box<HashTable<u32>>>,
}

#[inline]
pub(crate) fn hash(key: &[u8]) -> u64 {
    foldhash::fast::FixedState::default().hash_one(key)
}

/// Most keys are short, and two overlapping loads compare them faster than a call to `memcmp`.
#[inline(always)]
pub(crate) fn is_same(a: &[u8], b: &[u8]) -> bool {
    match a.len() {
        length if length != b.len() => false,
        2..=3 => a.first_chunk::<2>() == b.first_chunk() && a.last() == b.last(),
        4..=8 => a.first_chunk::<4>() == b.first_chunk() && a.last_chunk::<4>() == b.last_chunk(),
        9..=16 => a.first_chunk::<8>() == b.first_chunk() && a.last_chunk::<8>() == b.last_chunk(),
        17..=32 => a.first_chunk::<16>() == b.first_chunk() && a.last_chunk::<16>() == b.last_chunk(),
        _ => a == b,
    }
}

impl Entries {
    /// Room for `capacity` entries.
    #[inline]
    pub fn with_capacity(capacity: usize) -> Self {
        Self { pairs: Vec::with_capacity(capacity), index: None }
    }

    /// The number of entries.
    #[inline]
    pub fn len(&self) -> usize {
        self.pairs.len()
    }

    /// Whether there are no entries.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.pairs.is_empty()
    }

    /// The entries, in no promised order.
    #[inline]
    pub fn pairs(&self) -> &[(Str, Value)] {
        &self.pairs
    }

    /// The entries in byte order of their keys.
    pub fn sorted(&self) -> Vec<&(Str, Value)> {
        let mut pairs: Vec<_> = self.pairs.iter().collect();
        pairs.sort_unstable_by(|a, b| a.0.cmp(&b.0));
        pairs
    }

    /// The values, to change in place.
    pub fn values_mut(&mut self) -> impl Iterator<Item = &mut Value> {
        self.pairs.iter_mut().map(|pair| &mut pair.1)
    }

    /// The value under `key`.
    #[inline]
    pub fn get(&self, key: impl AsRef<[u8]>) -> Option<&Value> {
        self.pair(key).map(|pair| &pair.1)
    }

    /// The value under `key`, with the stored key, which carries the entry's origin.
    #[inline]
    pub fn pair(&self, key: impl AsRef<[u8]>) -> Option<&(Str, Value)> {
        self.pairs.get(self.position(key.as_ref())?)
    }

    /// Whether there is an entry under `key`, even a nil one.
    #[inline]
    pub fn contains(&self, key: impl AsRef<[u8]>) -> bool {
        self.position(key.as_ref()).is_some()
    }

    fn position(&self, key: &[u8]) -> Option<usize> {
        let is_key = |pair: &Pair| is_same(&pair.0, key);
        match &self.index {
            None => self.pairs.iter().position(is_key),
            Some(index) => index.find(hash(key), |&at| is_key(&self.pairs[at as usize])).map(|&at| at as usize),
        }
    }

    /// Stores an entry. An older one is replaced together with its key, so that the origin is the new one's.
    pub fn insert(&mut self, key: impl Into<Str>, value: impl Into<Value>) {
        let pair = (key.into(), value.into());
        match self.position(&pair.0) {
            Some(at) => self.pairs[at] = pair,
            None => self.push(pair),
        }
    }

    fn push(&mut self, pair: Pair) {
        heap::charge(size_of::<Pair>());
        self.pairs.push(pair);
        let pairs = &self.pairs;
        if pairs.len() > SCAN_LIMIT || self.index.is_some() {
            let index = self.index.get_or_insert_with(|| Box::new(HashTable::with_capacity(pairs.capacity())));
            let hash_at = |&at: &u32| hash(&pairs[at as usize].0);
            for at in index.len() as u32..pairs.len() as u32 {
                index.insert_unique(hash_at(&at), at, hash_at);
            }
        }
    }

    /// Takes out the entry under `key`.
    pub fn remove(&mut self, key: impl AsRef<[u8]>) -> Option<Value> {
        let at = self.position(key.as_ref())?;
        heap::refund(size_of::<Pair>());
        let (key, value) = self.pairs.swap_remove(at);
        if let Some(index) = &mut self.index {
            if let Ok(entry) = index.find_entry(hash(&key), |&other| other as usize == at) {
                entry.remove();
            }
            if let Some((moved, _)) = self.pairs.get(at)
                && let Some(position) = index.find_mut(hash(moved), |&other| other as usize == self.pairs.len())
            {
                *position = at as u32;
            }
        }
        Some(value)
    }

    /// The same keys with other values, without hashing them again.
    pub fn try_map_values<E>(&self, mut convert: impl FnMut(&Value) -> Result<Value, E>) -> Result<Self, E> {
        let mut pairs = Vec::with_capacity(self.len());
        for (key, value) in &self.pairs {
            pairs.push((key.clone(), convert(value)?));
        }
        heap::charge(size_of_val(&pairs[..]));
        Ok(Self { pairs, index: self.index.clone() })
    }
}

impl Clone for Entries {
    fn clone(&self) -> Self {
        heap::charge(size_of_val(&self.pairs[..]));
        Self { pairs: self.pairs.clone(), index: self.index.clone() }
    }
}

impl Drop for Entries {
    fn drop(&mut self) {
        heap::refund(size_of_val(&self.pairs[..]));
        heap::drop_nested(&mut self.pairs);
    }
}

impl<K: Into<Str>, V: Into<Value>> FromIterator<(K, V)> for Entries {
    fn from_iter<I: IntoIterator<Item = (K, V)>>(pairs: I) -> Self {
        let pairs = pairs.into_iter();
        let mut entries = Self::with_capacity(pairs.size_hint().0);
        pairs.for_each(|(key, value)| entries.insert(key, value));
        entries
    }
}
