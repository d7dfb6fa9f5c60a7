//! Go's `text/template`, with Go's values and printing.
//!
//! Parse each file once into a [`Template`], link the files of a render in a [`Namespace`], and run them with an
//! [`Executor`]. [`render`] does all three for a single text:
//!
//! ```
//! use whelm_engine::{Context, Library, Map, MissingKey, Source, Syntax, Value};
//!
//! static BUILTINS: Library = Library::new(&[]);
//!
//! let source = Source::new("greeting", r#"{{ printf "%q" .name }} has {{ len .name }} bytes"#);
//! let dot = Value::Map(Map::from_iter([("name", "é")]));
//! let text = whelm_engine::render(&Context::default(), &source, &Syntax::new(&BUILTINS), MissingKey::Zero, &dot)?;
//! assert_eq!(text, "\"é\" has 2 bytes".as_bytes());
//! # Ok::<(), whelm_engine::Error>(())
//! ```

mod builtins;
mod context;
mod error;
mod exec;
pub mod fmt;
mod function;
mod namespace;
mod parse;
mod source;
pub mod spare_core;
pub mod strconv;
mod template;
pub mod trace;
pub mod unicode;
pub mod utf8;
mod value;

pub use context::{Context, Limit, Limits};
pub use error::{Activity, Block, DeadEnd, Error, ErrorKind, Frame, Result};
pub use exec::{Executor, MissingKey};
pub use function::{
    AnyList, Arg, Args, Body, Callable, Func, Int, Int64, Library, Outcome, Param, This, Uint32, Variadic,
};
pub use namespace::Namespace;
pub use source::{Source, Span};
pub use template::{Syntax, Template};
pub use value::{Bytes, Entries, Field, Growth, List, ListType, Map, MapType, Object, Origin, Str, Value};

/// Parses and runs one template that stands alone.
pub fn render(cx: &Context, source: &Source, syntax: &Syntax, missing_key: MissingKey, dot: &Value) -> Result<Vec<u8>> {
    let (mut namespace, mut out) = (Namespace::default(), Vec::new());
    namespace.add(source.name.clone(), Template::parse(source, syntax)?.into());
    Executor::new(cx, &namespace, missing_key).render(&*source.name, dot, &mut out)?;
    Ok(out)
}
