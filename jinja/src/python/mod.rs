//! The parts of Python that templates can see: its values, operators, methods and library.
//! Nothing here knows about templates.

pub mod access;
mod args;
pub mod arithmetic;
pub mod codecs;
pub mod compare;
pub mod configparser;
mod containers;
pub mod datetime;
pub mod format;
pub mod json;
pub mod literal;
pub mod methods;
pub mod number;
pub mod path;
mod pending;
pub mod pprint;
pub mod random;
pub mod regex;
pub mod repr;
pub mod set;
pub mod strftime;
pub mod text;
pub mod textwrap;
mod undefined;
pub mod url;
mod value;

pub use args::{Args, Optional};
pub use containers::{Dict, Key, Range, Seq, View};
pub use text::{Flavor, Text};
pub use undefined::Undefined;
pub use value::{Mapping, Object, Value};
