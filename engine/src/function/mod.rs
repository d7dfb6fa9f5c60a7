//! Plain Rust functions as template functions.

mod argument;
mod library;

pub use argument::{AnyList, Arg, Args, Int, Int64, Param, This, Uint32, Variadic};
pub use library::Library;

use crate::{ErrorKind, Executor, Result, Str, Value};

/// A template function or a method. Tables of them come from [`funcs!`](crate::funcs).
pub struct Func {
    /// The name in templates.
    pub name: &'static str,
    /// What a call does.
    pub body: Body,
}

/// What calling a [`Func`] does.
#[derive(Clone, Copy)]
pub enum Body {
    /// Computes a value from its arguments.
    Plain(fn(Args) -> Result<Value>),
    /// Stops at the first argument with this truth: `and` and `or`, the only lazy functions.
    StopsAt(bool),
    /// Runs more templates, given a string and a dot, as Helm's `include` and `tpl` do.
    Nested(fn(&mut Executor, &Str, &Value) -> Result<Value>),
}

/// Makes a `&'static [Func]` from names and plain functions.
///
/// A function's Rust signature is its Go signature: see [`Param`] for what it may take.
/// It returns anything that converts into a [`Value`], or a [`Result`] of that.
///
/// ```
/// use whelm_engine::{Func, Int, funcs};
///
/// fn head(Int(count): Int, text: &[u8]) -> &[u8] {
///     text.get(..count as usize).unwrap_or(text)
/// }
///
/// static STRINGS: &[Func] = funcs! { "head" => head };
/// ```
#[macro_export]
macro_rules! funcs {
    ($($name:literal => $function:expr),* $(,)?) => {
        &[$($crate::Func {
            name: $name,
            body: $crate::Body::Plain(|args| $crate::Callable::invoke($function, args)),
        }),*]
    };
}

/// What a function may return.
pub trait Outcome {
    /// The value, or the failure.
    fn into_result(self) -> Result<Value>;
}

impl<T: Into<Value>> Outcome for T {
    #[inline]
    fn into_result(self) -> Result<Value> {
        Ok(self.into())
    }
}

impl<T: Into<Value>> Outcome for Result<T> {
    #[inline]
    fn into_result(self) -> Result<Value> {
        self.map(Into::into)
    }
}

/// A Rust function whose parameters are all [`Param`]s.
pub trait Callable<'a, Params> {
    /// Checks the arguments by Go's rules, and calls the function.
    fn invoke(self, args: Args<'a>) -> Result<Value>;
}

#[inline]
pub(crate) fn check_count(want: usize, variadic: bool, got: usize) -> Result<()> {
    if got == want || (variadic && got > want) {
        Ok(())
    } else {
        Err(ErrorKind::WrongCount { want, variadic, got }.into())
    }
}

macro_rules! callable {
    ($($param:ident)*) => {
        impl<'a, Function, Returned: Outcome, $($param: Param<'a>),*> Callable<'a, ($($param,)*)> for Function
        where
            Function: FnOnce($($param),*) -> Returned,
        {
            #[inline]
            #[allow(unused_mut, reason = "a function without parameters takes nothing")]
            fn invoke(self, mut args: Args<'a>) -> Result<Value> {
                check_count(0 $(+ $param::COUNT)*, false $(|| $param::VARIADIC)*, args.len())?;
                self($($param::take(&mut args)?),*).into_result()
            }
        }
    };
}

callable!();
callable!(A);
callable!(A B);
callable!(A B C);
callable!(A B C D);
callable!(A B C D E);
callable!(A B C D E F);
callable!(A B C D E F G);
callable!(A B C D E F G H);
