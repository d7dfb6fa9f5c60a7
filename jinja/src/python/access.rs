//! Looking inside values: length, iteration, attributes, items and slices.

use std::sync::Arc;

use super::{Range, Seq, Undefined, Value, methods, text};
use crate::error::{Error, Result, fail};
use crate::limits;

impl Value {
    /// Python's `len`.
    pub fn len(&self) -> Result<usize> {
        Ok(match self {
            Self::Str(text) => text.chars().count(),
            Self::Bytes(bytes) => bytes.len(),
            Self::List(items) | Self::Tuple(items) => items.len(),
            Self::Dict(dict) | Self::View(_, dict) => dict.len(),
            Self::Range(range) => range.len(),
            Self::Mapping(mapping) => mapping.len()?,
            Self::Undefined(undefined) if undefined.is_lenient() => 0,
            _ => return Err(self.expected("something with a length")),
        })
    }

    /// Python's `list`.
    pub fn to_vec(&self) -> Result<Vec<Value>> {
        Ok(match self {
            Self::List(items) | Self::Tuple(items) => items.to_vec(),
            Self::Dict(dict) => dict.keys(),
            Self::View(view, dict) => view.of(dict),
            Self::Mapping(mapping) => mapping.keys()?,
            Self::Undefined(undefined) if undefined.is_lenient() => Vec::new(),
            _ if !self.is_iterable() => return Err(self.expected("something to iterate over")),
            _ => {
                limits::check_items(self.len()?)?;
                match self {
                    Self::Str(text) => text.chars().map(|c| text.derive(&*c.encode_utf8(&mut [0; 4])).into()).collect(),
                    _ => (0..self.len()?).filter_map(|index| self.nth(index)).collect(),
                }
            }
        })
    }

    /// Exactly `N` items, as in `a, b = value`.
    pub fn unpack<const N: usize>(&self) -> Result<[Value; N]> {
        self.to_vec()?
            .try_into()
            .map_err(|items: Vec<_>| Error::new(format!("expected {N} items, not {}", items.len())))
    }

    /// The item of a sequence at a position.
    pub fn nth(&self, index: usize) -> Option<Value> {
        match self {
            Self::List(items) | Self::Tuple(items) => items.get(index),
            Self::Str(text) => text.chars().nth(index).map(|c| text.derive(c.to_string()).into()),
            Self::Bytes(bytes) => bytes.get(index).map(|byte| Self::Int((*byte).into())),
            Self::Range(range) => (index < range.len()).then(|| Self::Int(range.at(index))),
            _ => None,
        }
    }

    /// Python's `value[key]`, or nothing where that raises an error.
    pub fn subscript(&self, key: &Value) -> Result<Option<Value>> {
        Ok(match (self, key) {
            (Self::Dict(dict), Self::Str(name)) => dict.get(name),
            (Self::Mapping(mapping), Self::Str(name)) => mapping.get(name)?,
            (Self::Dict(_) | Self::Mapping(_), Self::Undefined(_) | Self::Vault(_)) => {
                key.check_usable().map(|()| None)?
            }
            (Self::Dict(dict), _) => dict.find(key).unwrap_or(None),
            (Self::Vault(_), _) => self.check_usable().map(|()| None)?,
            _ => match key.as_int() {
                Some(index) if self.is_iterable() => position(index, self.len()?).and_then(|index| self.nth(index)),
                _ => None,
            },
        })
    }

    /// Python's `value[key]`.
    pub fn index(&self, key: &Value) -> Result<Value> {
        self.subscript(key)?.ok_or_else(|| {
            self.unusable().unwrap_or_else(|| Undefined::member(self.clone(), key.clone()).error().fatal())
        })
    }

    /// Jinja's `value.name`: an attribute, or else an item.
    pub fn attribute(&self, name: &Value) -> Result<Value> {
        self.member(name, || match methods::attribute(self, name.text()?)? {
            Some(found) => Ok(Some(found)),
            None => self.subscript(name),
        })
    }

    /// Jinja's `value[key]`: an item, or else an attribute.
    pub fn item(&self, key: &Value) -> Result<Value> {
        self.member(key, || match (self.subscript(key)?, key.as_str()) {
            (None, Some(name)) => methods::attribute(self, name),
            (found, _) => Ok(found),
        })
    }

    fn member(&self, key: &Value, find: impl FnOnce() -> Result<Option<Value>>) -> Result<Value> {
        match self {
            Self::Undefined(undefined) if undefined.is_lenient() => Err(undefined.error()),
            Self::Undefined(_) => Ok(self.clone()),
            _ => match (find()?, key.as_str()) {
                (Some(found), _) => Ok(found),
                (None, Some(name)) if name.starts_with("__") && name.ends_with("__") && !self.is_mapping() => {
                    Err(Error::unsupported(format!("the attribute `{name}`")))
                }
                (None, _) => Ok(Undefined::member(self.clone(), key.clone()).into()),
            },
        }
    }

    /// Python's `value[start:stop:step]`.
    pub fn slice(&self, start: &Value, stop: &Value, step: &Value) -> Result<Value> {
        match self {
            Self::Undefined(undefined) if !undefined.is_lenient() => return Ok(self.clone()),
            Self::Str(_) | Self::Bytes(_) | Self::List(_) | Self::Tuple(_) | Self::Range(_) => {}
            _ => return Err(self.expected("something to slice")),
        }
        let indices = slice_indices(self.len()?, bound(start)?, bound(stop)?, bound(step)?)?;
        let positions = || indices.iter().map(|index| index as usize);
        Ok(match self {
            Self::Str(whole) if indices.step == 1 => {
                whole.derive(text::substring(whole, indices.start as usize, indices.stop as usize)).into()
            }
            Self::Str(whole) => {
                let chars: Vec<char> = whole.chars().collect();
                whole.derive(positions().filter_map(|index| chars.get(index)).collect::<String>()).into()
            }
            Self::Bytes(bytes) => Self::Bytes(positions().filter_map(|index| bytes.get(index).copied()).collect()),
            Self::Range(range) => {
                let at = |index: i64| range.step.checked_mul(index)?.checked_add(range.start);
                let (Some(start), Some(stop), Some(step)) =
                    (at(indices.start), at(indices.stop), range.step.checked_mul(indices.step))
                else {
                    fail!("the range is too large to slice");
                };
                Self::Range(Arc::new(Range { start, stop, step }))
            }
            _ => {
                let items = Seq::new(positions().filter_map(|index| self.nth(index)).collect());
                if matches!(self, Self::List(_)) { Self::List(items) } else { Self::Tuple(items) }
            }
        })
    }
}

fn bound(value: &Value) -> Result<Option<i64>> {
    if value.is_none() { Ok(None) } else { value.int().map(Some) }
}

/// Where an index points, counting negative ones from the end.
pub fn position(index: i64, len: usize) -> Option<usize> {
    let distance = usize::try_from(index.unsigned_abs()).ok()?;
    if index < 0 { len.checked_sub(distance) } else { (distance < len).then_some(distance) }
}

/// The indices that a slice selects from `len` items.
pub fn slice_indices(len: usize, start: Option<i64>, stop: Option<i64>, step: Option<i64>) -> Result<Range> {
    let (len, step) = (i64::try_from(len).unwrap_or(i64::MAX), step.unwrap_or(1));
    let (low, high) = if step < 0 { (-1, len - 1) } else { (0, len) };
    let clamp = |index: i64| if index < 0 { index + len } else { index }.clamp(low, high);
    let (first, last) = if step < 0 { (high, low) } else { (low, high) };
    Range::new(start.map_or(first, clamp), stop.map_or(last, clamp), step)
}
