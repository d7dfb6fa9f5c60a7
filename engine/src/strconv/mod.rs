//! Numbers and quoted strings, read and written as Go's `strconv` does.

mod float;
mod number;
mod quoting;

pub use float::{write_float, write_float32};
pub use number::{NumberError, parse_float, parse_int, parse_uint};
pub(crate) use quoting::{Escaping, can_backquote, quote_with, unquote_char};
pub use quoting::{is_print, quote, unquote};
