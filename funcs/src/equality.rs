//! Go's `reflect.DeepEqual`, and sets of values under it.

use std::hash::BuildHasher;

use foldhash::fast::FixedState;
use foldhash::{HashMap, HashSet};
use whelm_engine::{Context, List, Map, Object, Result, Value};

/// Whether two values have the same type and contents.
///
/// `{{ deepEqual (list 1) (list 1) }} {{ deepEqual 1 1.0 }}` gives `true false`.
pub(crate) fn deep_equal(cx: &Context, a: &Value, b: &Value) -> Result<bool> {
    Comparison { cx, entered: HashSet::default() }.values(a, b)
}

struct Comparison<'a> {
    cx: &'a Context,
    /// Pairs of maps already met. Taking them for equal ends cycles; a difference shows where they were first met.
    entered: HashSet<(usize, usize)>,
}

impl Comparison<'_> {
    fn values(&mut self, a: &Value, b: &Value) -> Result<bool> {
        let cx = self.cx;
        Ok(match (a, b) {
            (Value::Str(a), Value::Str(b)) => a == b,
            _ if a.type_name() != b.type_name() => false,
            (Value::Bool(a), Value::Bool(b)) => a == b,
            (Value::Float(a), Value::Float(b)) => a == b,
            (Value::Complex(a, i), Value::Complex(b, j)) => a == b && i == j,
            (Value::Bytes(a), Value::Bytes(b)) => a[..] == b[..],
            (Value::List(a), Value::List(b)) => cx.descend(|| self.lists(a, b))?,
            (Value::Map(a), Value::Map(b)) => cx.descend(|| self.maps(a, b))?,
            (Value::Object(a), Value::Object(b)) => {
                std::rc::Rc::ptr_eq(a, b) || cx.descend(|| self.lists(&parts(&**a), &parts(&**b)))?
            }
            _ => a.as_integer() == b.as_integer(),
        })
    }

    fn lists(&mut self, a: &List, b: &List) -> Result<bool> {
        if a.len() != b.len() || a.is_nil() != b.is_nil() {
            return Ok(false);
        }
        for (a, b) in a.items().iter().zip(b.items().iter()) {
            if !self.values(a, b)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn maps(&mut self, a: &Map, b: &Map) -> Result<bool> {
        if a.len() != b.len() || a.is_nil() != b.is_nil() {
            return Ok(false);
        }
        if a.identity() == b.identity() || !self.entered.insert((a.identity(), b.identity())) {
            return Ok(true);
        }
        let others = b.entries();
        for (key, value) in a.entries().pairs() {
            match others.get(key) {
                Some(other) if self.values(value, other)? => {}
                _ => return Ok(false),
            }
        }
        Ok(true)
    }
}

fn parts(object: &dyn Object) -> List {
    object.fields().into_iter().map(|field| field.value).chain(object.underlying()).collect()
}

/// Values, to be found again without comparing against each.
#[derive(Default)]
pub(crate) struct ValueSet<'a>(HashMap<u64, Vec<&'a Value>>);

impl<'a> ValueSet<'a> {
    pub(crate) fn insert(&mut self, value: &'a Value) {
        self.0.entry(fingerprint(value, FINGERPRINT_DEPTH)).or_default().push(value);
    }

    pub(crate) fn contains(&self, cx: &Context, value: &Value) -> Result<bool> {
        let candidates = self.0.get(&fingerprint(value, FINGERPRINT_DEPTH));
        is_among(cx, value, candidates.into_iter().flatten().copied())
    }
}

pub(crate) fn is_among<'a>(cx: &Context, value: &Value, others: impl IntoIterator<Item = &'a Value>) -> Result<bool> {
    for other in others {
        cx.spend(1)?;
        if deep_equal(cx, value, other)? {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Deep enough to tell manifests apart by `metadata.name`, and shallow enough for cyclic maps.
const FINGERPRINT_DEPTH: u32 = 3;

/// A number that equal values share.
fn fingerprint(value: &Value, depth: u32) -> u64 {
    let hasher = FixedState::default();
    match value {
        Value::Str(text) => hasher.hash_one(text),
        // Adding zero turns minus zero into zero.
        Value::Float(x) => hasher.hash_one((x + 0.0).to_bits()),
        Value::List(list) if depth > 0 => {
            list.items().iter().fold(0, |hash, item| hasher.hash_one((hash, fingerprint(item, depth - 1))))
        }
        Value::Map(map) if depth > 0 => {
            let hash_pair = |(key, value): &(_, Value)| hasher.hash_one((key, fingerprint(value, depth - 1)));
            map.entries().pairs().iter().map(hash_pair).fold(0, u64::wrapping_add)
        }
        _ => hasher.hash_one((value.as_integer(), value.is_true())),
    }
}
