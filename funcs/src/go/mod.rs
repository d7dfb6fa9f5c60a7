//! The parts of Go's libraries that show through the functions. Nothing here knows of templates.

pub(crate) mod decimal;
pub mod path;
pub mod regex;
pub mod time;
pub mod url;
