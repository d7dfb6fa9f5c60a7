//! Tests of paths on this machine.

use std::io::Read;
use std::path::Path;

use super::answer;
use crate::error::{Error, Result};
use crate::filters::vault;
use crate::plugins::{Table, table};
use crate::python::{Args, Value};

pub const TESTS: Table = table! {
    "abs" | "is_abs" => |value, args| answer(args, value.text()?.starts_with('/')),
    "exists" => |value, args| answer(args, path(value)?.exists()),
    "link_exists" => |value, args| answer(args, path(value)?.symlink_metadata().is_ok()),
    "file" | "is_file" => |value, args| answer(args, path(value)?.is_file()),
    "directory" | "is_dir" => |value, args| answer(args, path(value)?.is_dir()),
    "link" | "is_link" => |value, args| answer(args, path(value)?.is_symlink()),
    "mount" | "is_mount" => |value, args| answer(args, is_mount(path(value)?)),
    "same_file" | "is_same_file" => same_file,
    "vaulted_file" => |value, args| answer(args, is_vaulted(path(value)?)?),
};

fn path(value: &Value) -> Result<&Path> {
    Ok(Path::new(&**value.text()?))
}

/// The device and the inode.
#[cfg(unix)]
fn identity(path: &Path) -> Result<(u64, u64)> {
    use std::os::unix::fs::MetadataExt;
    path.metadata().map(|file| (file.dev(), file.ino())).map_err(|error| Error::io(path, &error))
}

#[cfg(not(unix))]
fn identity(_path: &Path) -> Result<(u64, u64)> {
    Err(Error::unsupported("comparing files on this system"))
}

fn same_file(value: &Value, args: Args) -> Result<Value> {
    let [other] = args.required(["f2"])?;
    Ok((identity(path(value)?)? == identity(path(&other)?)?).into())
}

/// A mount point is on another device than its parent, or is its own parent.
fn is_mount(path: &Path) -> bool {
    let (Ok(own), Ok(parent)) = (identity(path), identity(&path.join(".."))) else { return false };
    !path.is_symlink() && (own.0 != parent.0 || own == parent)
}

fn is_vaulted(path: &Path) -> Result<bool> {
    let mut start = Vec::new();
    let read = std::fs::File::open(path).and_then(|file| file.take(vault::HEADER.len() as u64).read_to_end(&mut start));
    read.map(|_| start == vault::HEADER.as_bytes()).map_err(|error| Error::io(path, &error))
}
