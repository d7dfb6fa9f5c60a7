//! What `range` walks over.

use crate::{Error, List, Origin, Result, Str, Value};

pub(super) struct Loop {
    items: Items,
    position: usize,
    len: usize,
    /// The slots of its dot and of its variable, if it has one.
    pub holders: (usize, Option<usize>),
}

enum Items {
    List(List),
    /// A snapshot, so the body may change the map.
    Entries(Vec<(Str, Value)>),
    /// The numbers from 0, in the type of the bound.
    Numbers(fn(usize) -> Value),
}

impl Loop {
    pub fn over(value: Value, wants_keys: bool) -> Result<Self> {
        let numbers = |convert, bound: i128| {
            if wants_keys {
                return Err(Error::failed(format_args!("can't use {bound} to iterate over more than one variable")));
            }
            Ok(Self::new(Items::Numbers(convert), bound.try_into().unwrap_or(0)))
        };
        let (len, items) = match value {
            Value::Nil | Value::NoValue => (0, Items::Entries(Vec::new())),
            Value::List(list) => (list.len(), Items::List(list)),
            Value::Map(map) => (map.len(), Items::Entries(map.snapshot())),
            Value::Int(n) => return numbers(|n| Value::Int(n as i64), n.into()),
            Value::Int64(n) => return numbers(|n| Value::Int64(n as i64), n.into()),
            Value::Uint8(n) => return numbers(|n| Value::Uint8(n as u8), n.into()),
            Value::Uint64(n) => return numbers(|n| Value::Uint64(n as u64), n.into()),
            _ => {
                let inner = value.underlying().or_else(|| value.to_list().map(Value::List));
                let unfit =
                    || Error::failed(format_args!("range can't iterate over a value of type {}", value.type_name()));
                return Self::over(inner.ok_or_else(unfit)?, wants_keys);
            }
        };
        Ok(Self::new(items, len))
    }

    fn new(items: Items, len: usize) -> Self {
        Self { items, position: 0, len, holders: (0, None) }
    }

    /// In Go the dot and the variable refer to a place in a `[]string`, so they change when it is sorted in place.
    pub fn follow_element(&self, slots: &mut [Value]) {
        let Items::List(list) = &self.items else { return };
        let (Some(Value::Str(element)), (dot, variable)) = (list.get(self.position.wrapping_sub(1)), self.holders)
        else {
            return;
        };
        let former = std::mem::replace(&mut slots[dot], Value::from(&element));
        if let Some(variable) = variable.filter(|&variable| slots[variable].as_str() == former.as_str()) {
            slots[variable] = element.into();
        }
    }

    #[inline]
    pub fn is_done(&self) -> bool {
        self.position >= self.len
    }

    /// The origin of the next entry of a map.
    pub fn next_origin(&self) -> Option<Origin> {
        if let Items::Entries(pairs) = &self.items { pairs.get(self.position)?.0.origin() } else { None }
    }

    /// The next key and element.
    #[inline]
    pub fn advance(&mut self) -> (Value, Value) {
        let position = self.position;
        self.position += 1;
        match &mut self.items {
            Items::List(list) => (Value::Int(position as i64), list.get(position).unwrap_or_default()),
            Items::Entries(pairs) => {
                let (key, element) = pairs.get_mut(position).map(std::mem::take).unwrap_or_default();
                (Value::Str(key), element)
            }
            Items::Numbers(convert) => (Value::Nil, convert(position)),
        }
    }
}
