//! Following `.a.b` through maps, structs and methods without arguments.

use bstr::BString;

use super::machine::Running;
use super::{Executor, MissingKey};
use crate::template::{Op, ROOT};
use crate::value::is_same;
use crate::{Args, Body, DeadEnd, ErrorKind, Func, Result, Span, Value};

/// The names in text such as `.a.b`.
#[inline]
pub(super) fn names(fields: &[u8]) -> impl Iterator<Item = &[u8]> {
    fields.split(|&byte| byte == b'.').skip(1)
}

#[inline]
pub(super) fn method_of(receiver: &Value, name: &[u8]) -> Option<&'static Func> {
    let methods = match receiver {
        // Only exported methods can be called, and most keys are not capitalised.
        _ if !name.first().is_some_and(u8::is_ascii_uppercase) => return None,
        Value::Map(map) => map.map_type().methods,
        Value::Object(object) => object.methods(),
        _ => return None,
    };
    methods.iter().find(|method| is_same(method.name.as_bytes(), name))
}

/// Longer chains take the general way, which does not recurse.
const QUICK_DEPTH: usize = 12;

/// The usual case, without copying anything: every field but perhaps the last is a key that exists.
#[inline(always)]
pub(super) fn through_maps<T>(
    value: &Value,
    fields: &[u8],
    missing_key: MissingKey,
    visit: impl FnOnce(&Value) -> T,
) -> Option<T> {
    fn walk<T>(
        value: &Value,
        fields: &[u8],
        reads_zero: bool,
        depth: usize,
        visit: impl FnOnce(&Value) -> T,
    ) -> Option<T> {
        let rest = fields.get(1..)?;
        let (name, rest) = rest.split_at(rest.iter().position(|&byte| byte == b'.').unwrap_or(rest.len()));
        let map = value.as_map().filter(|_| depth > 0 && method_of(value, name).is_none())?;
        match map.entries().get(name) {
            Some(inner) if rest.is_empty() => Some(visit(inner)),
            Some(inner) => walk(inner, rest, reads_zero, depth - 1, visit),
            None => (rest.is_empty() && reads_zero).then(|| visit(&(map.map_type().zero)())),
        }
    }
    if fields.is_empty() {
        Some(visit(value))
    } else {
        walk(value, fields, missing_key == MissingKey::Zero, QUICK_DEPTH, visit)
    }
}

impl Executor<'_> {
    #[inline]
    pub(super) fn follow(&self, start: &Value, fields: Span, running: &Running) -> Result<Value> {
        let text = running.template.slice(fields);
        if let Some(found) = through_maps(start, text, self.missing_key, Value::clone) {
            return Ok(found);
        }
        self.follow_names(start, text).map_err(|error| error.with_dead_end(self.dead_end(start, fields, running)))
    }

    #[inline]
    fn follow_names(&self, start: &Value, fields: &[u8]) -> Result<Value> {
        let mut names = names(fields);
        let Some(first) = names.next() else { return Ok(start.clone()) };
        names.try_fold(self.field(start, first)?, |value, name| self.field(&value, name))
    }

    pub(super) fn field(&self, receiver: &Value, name: &[u8]) -> Result<Value> {
        if let Some(Func { body: Body::Plain(method), .. }) = method_of(receiver, name) {
            return method(Args::new(self.cx, std::slice::from_ref(receiver), 0));
        }
        let no_field = || ErrorKind::NoField { name: name.into(), type_name: receiver.type_name() }.into();
        let missing = |zero: fn() -> Value| match self.missing_key {
            MissingKey::Zero => Ok(zero()),
            MissingKey::Invalid => Ok(Value::NoValue),
            MissingKey::Error => Err(ErrorKind::NoKey(name.into()).into()),
        };
        match receiver {
            Value::Map(map) => map.get(name).map_or_else(|| missing(map.map_type().zero), Ok),
            Value::NoValue => missing(|| Value::NoValue),
            Value::Nil => Err(ErrorKind::NilPointer(name.into()).into()),
            Value::Object(object) => object.field(name).map_or_else(
                || match object.underlying() {
                    Some(map @ Value::Map(_)) => self.field(&map, name),
                    _ => Err(no_field()),
                },
                Ok,
            ),
            _ => Err(no_field()),
        }
    }

    /// Follows a failed chain again, to say where it stopped.
    #[cold]
    fn dead_end(&self, start: &Value, fields: Span, running: &Running) -> DeadEnd {
        let keys_of = |value: &Value| -> Vec<BString> {
            match value {
                Value::Map(map) => map.entries().sorted().iter().map(|pair| pair.0.as_bytes().into()).collect(),
                Value::Object(object) => {
                    object.fields().iter().filter(|f| f.is_exported()).map(|f| f.name.into()).collect()
                }
                _ => Vec::new(),
            }
        };
        let text = running.template.slice(fields);
        let (mut holder, mut field, mut is_null) = (start.clone(), Span { end: fields.start, ..fields }, false);
        for name in names(text).take_while(|_| !start.is_nil()) {
            field = Span { start: field.end + 1, end: field.end + 1 + name.len() as u32 };
            match self.field(&holder, name) {
                Ok(value) if !value.is_nil() => holder = value,
                _ => {
                    is_null = holder.as_map().is_some_and(|map| map.entries().contains(name));
                    break;
                }
            }
        }
        let starts_from_dot = matches!(running.template.ops[running.address], Op::Load { .. })
            && running.template.spans[running.address].start == fields.start;
        let root = &self.slots[running.slot(ROOT)];
        let root_has_it =
            names(text).next().is_some_and(|first| self.field(root, first).is_ok_and(|found| !found.is_nil()));
        DeadEnd {
            field,
            keys: keys_of(&holder),
            is_null,
            start_type: start.type_name(),
            start_keys: keys_of(start),
            works_from_root: starts_from_dot && root_has_it && self.follow_names(root, text).is_ok(),
        }
    }
}
