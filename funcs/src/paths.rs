//! Slash-separated paths. The `os` twins do the same, as they do in Helm on Linux and macOS.

use whelm_engine::{Func, funcs};

use crate::go::path;

pub(crate) static PATHS: &[Func] = funcs! {
    "base" => path::base,
    "osBase" => path::base,
    "dir" => path::dir,
    "osDir" => path::dir,
    "clean" => path::clean,
    "osClean" => path::clean,
    "ext" => path::ext,
    "osExt" => path::ext,
    "isAbs" => is_abs,
    "osIsAbs" => is_abs,
};

/// Whether a path starts with a slash.
///
/// `{{ isAbs "/a" }} {{ osIsAbs "a" }}` gives `true false`.
fn is_abs(path: &[u8]) -> bool {
    path.starts_with(b"/")
}
