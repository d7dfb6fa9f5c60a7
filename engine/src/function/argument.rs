//! Go's rules for passing arguments. Nothing is converted, except constants written in the template.

use std::ops::Deref;

use crate::{Context, ErrorKind, List, ListType, Map, MapType, Object, Result, Str, Value};

/// The arguments of one call that no parameter has taken yet.
pub struct Args<'a> {
    cx: &'a Context,
    values: &'a [Value],
    /// One bit for each of the first values: whether it is a number literal, or a nil without a type.
    untyped: u32,
}

impl<'a> Args<'a> {
    #[inline]
    pub(crate) fn new(cx: &'a Context, values: &'a [Value], untyped: u32) -> Self {
        Self { cx, values, untyped }
    }

    /// The render that makes the call.
    #[inline]
    pub fn context(&self) -> &'a Context {
        self.cx
    }

    #[inline]
    pub(super) fn len(&self) -> usize {
        self.values.len()
    }

    #[inline]
    fn bind<T: Arg<'a>>(&mut self) -> Result<T> {
        let (value, rest) = self.values.split_first().unwrap_or((&Value::Nil, &[]));
        let is_untyped = self.untyped & 1 == 1;
        (self.values, self.untyped) = (rest, self.untyped >> 1);
        let bound = T::from_value(value).or_else(|| T::from_untyped(value).filter(|_| is_untyped));
        bound.ok_or_else(|| {
            let got = if value.is_nil() { "interface {}" } else { value.type_name() };
            ErrorKind::WrongType { want: T::TYPE, got }.into()
        })
    }
}

/// A parameter of a template function.
///
/// | Rust | Go |
/// |---|---|
/// | `&[u8]`, `&Str` | `string` |
/// | `bool`, `f64`, [`Int`], [`Int64`], [`Uint32`] | `bool`, `float64`, `int`, `int64`, `uint32` |
/// | `&Value` | `interface {}` |
/// | [`Map`], [`AnyList`] | `map[string]interface {}`, `[]interface {}` |
/// | [`This<T>`] | the [`Object`] `T` |
/// | `&[Value]`, [`Variadic<T>`] | `...interface {}`, `...T` |
/// | `&Context` | nothing |
pub trait Param<'a>: Sized {
    /// How many arguments it needs.
    const COUNT: usize;
    /// Whether it takes all that are left.
    const VARIADIC: bool = false;

    /// Takes its arguments from the front.
    fn take(args: &mut Args<'a>) -> Result<Self>;
}

/// A [`Param`] that stands for one Go argument.
pub trait Arg<'a>: Sized {
    /// The Go type, for messages.
    const TYPE: &'static str;

    /// Accepts a value of that type.
    fn from_value(value: &'a Value) -> Option<Self>;

    /// Accepts a number literal of another type, or a nil without a type.
    fn from_untyped(_: &'a Value) -> Option<Self> {
        None
    }
}

impl<'a, T: Arg<'a>> Param<'a> for T {
    const COUNT: usize = 1;

    #[inline]
    fn take(args: &mut Args<'a>) -> Result<Self> {
        args.bind()
    }
}

impl<'a> Param<'a> for &'a Context {
    const COUNT: usize = 0;

    #[inline]
    fn take(args: &mut Args<'a>) -> Result<Self> {
        Ok(args.cx)
    }
}

impl<'a> Param<'a> for &'a [Value] {
    const COUNT: usize = 0;
    const VARIADIC: bool = true;

    #[inline]
    fn take(args: &mut Args<'a>) -> Result<Self> {
        Ok(std::mem::take(&mut args.values))
    }
}

/// All remaining arguments, each a `T`.
pub struct Variadic<T>(pub Vec<T>);

impl<'a, T: Arg<'a>> Param<'a> for Variadic<T> {
    const COUNT: usize = 0;
    const VARIADIC: bool = true;

    fn take(args: &mut Args<'a>) -> Result<Self> {
        (0..args.len()).map(|_| args.bind()).collect::<Result<_>>().map(Self)
    }
}

impl<'a> Arg<'a> for &'a Value {
    const TYPE: &'static str = "interface {}";

    #[inline]
    fn from_value(value: &'a Value) -> Option<Self> {
        Some(value)
    }
}

impl<'a> Arg<'a> for &'a Str {
    const TYPE: &'static str = "string";

    #[inline]
    fn from_value(value: &'a Value) -> Option<Self> {
        value.as_str()
    }
}

impl<'a> Arg<'a> for &'a [u8] {
    const TYPE: &'static str = "string";

    #[inline]
    fn from_value(value: &'a Value) -> Option<Self> {
        value.as_str().map(Str::as_bytes)
    }
}

impl Arg<'_> for bool {
    const TYPE: &'static str = "bool";

    #[inline]
    fn from_value(value: &Value) -> Option<Self> {
        if let Value::Bool(truth) = *value { Some(truth) } else { None }
    }
}

impl Arg<'_> for f64 {
    const TYPE: &'static str = "float64";

    #[inline]
    fn from_value(value: &Value) -> Option<Self> {
        if let Value::Float(x) = *value { Some(x) } else { None }
    }

    fn from_untyped(literal: &Value) -> Option<Self> {
        match *literal {
            Value::Int(n) => Some(n as f64),
            Value::Complex(real, 0.0) => Some(real),
            _ => None,
        }
    }
}

/// The value of a number literal that is whole, such as `3.0`.
fn whole_literal(literal: &Value) -> Option<i64> {
    match *literal {
        Value::Int(n) => Some(n),
        Value::Float(x) | Value::Complex(x, 0.0) => {
            (x.fract() == 0.0 && (i64::MIN as f64..i64::MAX as f64).contains(&x)).then_some(x as i64)
        }
        _ => None,
    }
}

macro_rules! signed {
    ($name:ident, $go:literal) => {
        #[doc = concat!("A Go `", $go, "`, as a parameter or a result.")]
        #[derive(Clone, Copy, Debug)]
        pub struct $name(pub i64);

        impl Arg<'_> for $name {
            const TYPE: &'static str = $go;

            #[inline]
            fn from_value(value: &Value) -> Option<Self> {
                if let Value::$name(n) = *value { Some(Self(n)) } else { None }
            }

            fn from_untyped(literal: &Value) -> Option<Self> {
                whole_literal(literal).map(Self)
            }
        }

        impl From<$name> for Value {
            #[inline]
            fn from(number: $name) -> Self {
                Self::$name(number.0)
            }
        }
    };
}

signed!(Int, "int");
signed!(Int64, "int64");

/// A Go `uint32`. No function returns one, so only a literal fits.
#[derive(Clone, Copy, Debug)]
pub struct Uint32(pub u32);

impl Arg<'_> for Uint32 {
    const TYPE: &'static str = "uint32";

    fn from_value(_: &Value) -> Option<Self> {
        None
    }

    fn from_untyped(literal: &Value) -> Option<Self> {
        // Go keeps the low bits of a larger literal.
        whole_literal(literal).filter(|&n| n >= 0).map(|n| Self(n as u32))
    }
}

/// A named map loses its name on the way in, so `set .Values "k" 1` returns a plain map.
impl Arg<'_> for Map {
    const TYPE: &'static str = "map[string]interface {}";

    #[inline]
    fn from_value(value: &Value) -> Option<Self> {
        value.as_map().filter(|map| map.map_type().holds_any()).map(|map| map.with_type(MapType::ANY))
    }

    fn from_untyped(value: &Value) -> Option<Self> {
        value.is_nil().then(|| Map::nil(MapType::ANY))
    }
}

/// A `[]interface {}`, and no other slice.
pub struct AnyList(pub List);

impl Arg<'_> for AnyList {
    const TYPE: &'static str = ListType::ANY.0;

    fn from_value(value: &Value) -> Option<Self> {
        value.as_list().filter(|list| list.list_type() == ListType::ANY).cloned().map(Self)
    }

    fn from_untyped(value: &Value) -> Option<Self> {
        value.is_nil().then(|| Self(List::nil(ListType::ANY)))
    }
}

/// An [`Object`] of type `T`: a method's receiver, or an argument.
pub struct This<'a, T>(pub &'a T);

impl<'a, T: Object> Arg<'a> for This<'a, T> {
    const TYPE: &'static str = "a value of another type";

    #[inline]
    fn from_value(value: &'a Value) -> Option<Self> {
        value.downcast().map(Self)
    }
}

impl<T> Deref for This<'_, T> {
    type Target = T;

    fn deref(&self) -> &T {
        self.0
    }
}
