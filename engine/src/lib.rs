//! Go's `text/template`, with Go's values and printing.

mod builtins;
mod context;
mod error;
mod function;
mod source;
mod stack;
mod value;

pub use context::{Context, Limit, Limits};
pub use error::{Activity, Block, Error, ErrorKind, Frame, Result};
pub use function::{
    AnyList, Arg, Args, Body, Callable, Func, Int, Int64, Library, Outcome, Param, This, Uint32, Variadic,
};
pub use source::{Source, Span};
pub use value::{Bytes, Entries, Field, List, ListType, Map, MapType, Object, Origin, Str, Value};
