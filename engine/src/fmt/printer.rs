//! Applying a directive to a value of any type. It reaches each element of a container.

use std::sync::LazyLock;

use super::directive::Directive;
use crate::{Context, List, ListType, Map, Object, Result, Value};

/// Go prints a pointer's address, which differs from run to run. This one looks the same and does not.
const ADDRESS: u64 = 0xc0_0000_0000;

pub(super) struct Printer<'a> {
    pub cx: &'a Context,
    pub out: &'a mut Vec<u8>,
    pub directive: Directive,
}

/// Where a value stands, which Go's printing depends on.
#[derive(Clone, Copy, PartialEq)]
enum Place {
    Argument,
    Element,
    /// In an unexported field, whose methods are out of reach.
    Hidden,
}

impl Printer<'_> {
    pub fn put(&mut self, text: impl AsRef<[u8]>) {
        self.out.extend_from_slice(text.as_ref());
    }

    /// Prints with another directive for a moment.
    pub fn with<T>(&mut self, directive: Directive, print: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.directive, directive);
        let result = print(self);
        self.directive = outer;
        result
    }

    pub fn separated<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        separator: &str,
        mut print: impl FnMut(&mut Self, T) -> Result<()>,
    ) -> Result<()> {
        let cx = self.cx;
        cx.descend(|| {
            for (position, item) in items.into_iter().enumerate() {
                if position > 0 {
                    self.put(separator);
                }
                print(self, item)?;
                cx.reserve(self.out.len())?;
            }
            Ok(())
        })
    }

    pub fn argument(&mut self, value: &Value) -> Result<()> {
        match self.directive.verb {
            'T' | 'v' if value.is_nil() => self.padded(b"<nil>"),
            _ if value.is_nil() => self.bad_verb(value)?,
            'T' => self.text(value.type_name().as_bytes()),
            'p' if matches!(value.kind(), "map" | "slice" | "ptr") => self.address(),
            'p' | 'w' => self.bad_verb(value)?,
            _ => self.value(value, Place::Argument)?,
        }
        Ok(())
    }

    /// `int=1`
    pub fn typed_argument(&mut self, value: &Value) -> Result<()> {
        self.put(value.type_name());
        if value.is_nil() {
            return Ok(());
        }
        self.put("=");
        self.argument(value)
    }

    /// `%!d(string=x)`
    fn bad_verb(&mut self, value: &Value) -> Result<()> {
        self.put(format!("%!{}(", self.directive.verb));
        self.with(Directive { verb: 'v', is_complaint: true, ..self.directive }, |printer| {
            printer.typed_argument(value)
        })?;
        self.put(")");
        Ok(())
    }

    fn value(&mut self, value: &Value, place: Place) -> Result<()> {
        let inside = if place == Place::Hidden { Place::Hidden } else { Place::Element };
        match value {
            Value::Nil | Value::NoValue => {
                self.put(if self.directive.go_syntax { "interface {}(nil)" } else { "<nil>" })
            }
            Value::Bytes(bytes) if matches!(self.directive.verb, 's' | 'q' | 'x' | 'X') => _ = self.string(bytes),
            Value::Bytes(bytes) if self.directive == Directive::PLAIN => self.plain_bytes(bytes)?,
            Value::Bytes(_) | Value::List(_) => {
                let is_bytes_argument = place == Place::Argument && value.type_name() == ListType::BYTES.0;
                let type_name = if is_bytes_argument { "[]byte" } else { value.type_name() };
                value.to_list().map_or(Ok(()), |list| self.list(&list, type_name, inside))?;
            }
            Value::Map(map) => self.map(map, value.type_name(), inside)?,
            Value::Object(object) => self.object(value, &**object, place, inside)?,
            _ if self.scalar(value) => {}
            _ => self.bad_verb(value)?,
        }
        Ok(())
    }

    /// Prints items between brackets, or as a Go literal under `%#v`.
    fn container<T>(
        &mut self,
        type_name: &str,
        [open, close]: [&str; 2],
        items: Option<impl IntoIterator<Item = T>>,
        print: impl FnMut(&mut Self, T) -> Result<()>,
    ) -> Result<()> {
        let [name, open, separator, close] = match (self.directive.go_syntax, &items) {
            (false, _) => ["", open, " ", close],
            (true, None) => [type_name, "(nil", "", ")"],
            (true, Some(_)) => [type_name, "{", ", ", "}"],
        };
        self.put(name);
        self.put(open);
        self.separated(items.into_iter().flatten(), separator, print)?;
        self.put(close);
        Ok(())
    }

    /// `[1 2 3]`, quickly. Charts that print their whole `$`, if only to test it, print every file this way.
    fn plain_bytes(&mut self, bytes: &[u8]) -> Result<()> {
        /// Each number with a space after it, and the length of that.
        static TEXTS: LazyLock<[([u8; 4], usize); 256]> = LazyLock::new(|| {
            std::array::from_fn(|byte| {
                let (digits, mut text) = (byte.to_string(), [b' '; 4]);
                text[..digits.len()].copy_from_slice(digits.as_bytes());
                (text, digits.len() + 1)
            })
        });
        self.put("[");
        let (texts, mut end) = (&*TEXTS, self.out.len());
        self.cx.reserve(end + 4 * bytes.len())?;
        self.out.resize(end + 4 * bytes.len(), 0);
        let out = &mut self.out[..];
        for &byte in bytes {
            let (text, length) = texts[usize::from(byte)];
            out[end..end + 4].copy_from_slice(&text);
            end += length;
        }
        self.out.truncate(end - usize::from(!bytes.is_empty()));
        self.put("]");
        Ok(())
    }

    fn list(&mut self, list: &List, type_name: &str, inside: Place) -> Result<()> {
        let items = list.items();
        let items = (!list.is_nil()).then_some(items.iter());
        self.container(type_name, ["[", "]"], items, |printer, item| printer.value(item, inside))
    }

    fn map(&mut self, map: &Map, type_name: &str, inside: Place) -> Result<()> {
        let entries = map.entries();
        let pairs = (!map.is_nil()).then(|| entries.sorted());
        self.container(type_name, ["map[", "]"], pairs, |printer, (key, value)| {
            printer.value(&key.into(), inside)?;
            printer.put(":");
            printer.value(value, inside)
        })
    }

    fn object(&mut self, value: &Value, object: &dyn Object, place: Place, inside: Place) -> Result<()> {
        let Directive { verb, go_syntax, is_complaint, .. } = self.directive;
        if go_syntax
            && place != Place::Hidden
            && let Some(text) = object.go_string()
        {
            self.text(text.as_bytes());
            return Ok(());
        }
        let wants_string = matches!(verb, 'v' | 's' | 'q' | 'x' | 'X') && !go_syntax && !is_complaint;
        if wants_string && place != Place::Hidden && object.string().is_some_and(|text| self.string(&text)) {
            return Ok(());
        }
        match object.underlying() {
            Some(Value::List(list)) => return self.list(&list, object.type_name(), inside),
            Some(Value::Map(map)) => return self.map(&map, object.type_name(), inside),
            Some(scalar) if self.scalar(&scalar) => {}
            Some(_) => return self.bad_verb(value),
            None if !object.is_pointer() => return self.fields(object, inside),
            None if place == Place::Argument => {
                self.put("&");
                return self.fields(object, inside);
            }
            None if verb == 'v' => self.address(),
            None if self.integer(ADDRESS.into(), false) => {}
            None => return self.bad_verb(value),
        }
        Ok(())
    }

    /// Prints an object without calling `String()` or showing that it is a pointer.
    pub fn struct_fields(&mut self, object: &dyn Object) -> Result<()> {
        match object.underlying() {
            Some(inner) => self.argument(&inner),
            None => self.fields(object, Place::Element),
        }
    }

    fn fields(&mut self, object: &dyn Object, inside: Place) -> Result<()> {
        let type_name = object.type_name().trim_start_matches('*');
        self.container(type_name, ["{", "}"], Some(object.fields()), |printer, field| {
            if printer.directive.field_names || printer.directive.go_syntax {
                printer.put(field.name);
                printer.put(":");
            }
            printer.value(&field.value, if field.is_exported() { inside } else { Place::Hidden })
        })
    }

    fn address(&mut self) {
        let directive = Directive { verb: 'x', sharp: !self.directive.sharp, ..self.directive };
        self.with(directive, |printer| printer.integer(ADDRESS.into(), false));
    }
}
