//! Semantic versions.

use bstr::ByteSlice;
use whelm_engine::{Arg, Error, Field, Func, Int, Object, Result, This, Value, funcs};
use whelm_semver::{Constraint, Version};

use crate::World;

pub(crate) static VERSIONS: &[Func] = funcs! {
    "semver" => semver,
    "semverCompare" => semver_compare,
};

fn parse(world: &World, text: &[u8]) -> Result<Version> {
    let text = text.to_str_lossy();
    Version::parse_with(&text, world.behaviours().semver_limits)
        .map_err(|error| Error::failed(format!("{error}: {text:?}")))
}

/// Reads a version, whose methods give its parts, compare it and make the next one.
///
/// `{{ $v := semver "v1.2" }}{{ $v }} {{ $v.Minor }} {{ $v.IncMajor }}` gives `1.2.0 2 2.0.0`.
fn semver(world: &World, text: &[u8]) -> Result<Value> {
    Ok(Value::object(Semver { version: parse(world, text)?, is_pointer: true }))
}

/// Whether a version meets a constraint. A prerelease meets only one that names a prerelease.
///
/// `{{ semverCompare ">=1.21-0" "v1.30.2-gke.1" }} {{ semverCompare ">=1.21" "v1.30.2-gke.1" }}` gives `true false`.
fn semver_compare(world: &World, constraint: &[u8], version: &[u8]) -> Result<bool> {
    let constraint = Constraint::parse_with(&constraint.to_str_lossy(), world.behaviours().semver_limits);
    Ok(constraint.map_err(Error::failed)?.matches(&parse(world, version)?))
}

/// `semver` gives a pointer. Its methods give plain structs, which lack the methods that need one.
struct Semver {
    version: Version,
    is_pointer: bool,
}

/// A `*semver.Version` argument.
struct Pointer<'a>(&'a Version);

impl<'a> Arg<'a> for Pointer<'a> {
    const TYPE: &'static str = "*semver.Version";

    fn from_value(value: &'a Value) -> Option<Self> {
        value.downcast::<Semver>().filter(|semver| semver.is_pointer).map(|semver| Self(&semver.version))
    }
}

fn by_value(version: Version) -> Value {
    Value::object(Semver { version, is_pointer: false })
}

fn changed(version: Result<Version, whelm_semver::Error>) -> Result<Value> {
    version.map(by_value).map_err(Error::failed)
}

static METHODS: &[Func] = funcs! {
    "String" => |v: This<Semver>| v.version.to_string(),
    "Major" => |v: This<Semver>| Value::Uint64(v.version.major()),
    "Minor" => |v: This<Semver>| Value::Uint64(v.version.minor()),
    "Patch" => |v: This<Semver>| Value::Uint64(v.version.patch()),
    "Prerelease" => |v: This<Semver>| Value::from(v.version.prerelease()),
    "Metadata" => |v: This<Semver>| Value::from(v.version.metadata()),
    "IncMajor" => |v: This<Semver>| by_value(v.version.next_major()),
    "IncMinor" => |v: This<Semver>| by_value(v.version.next_minor()),
    "IncPatch" => |v: This<Semver>| by_value(v.version.next_patch()),
    "SetPrerelease" => |v: This<Semver>, text: &[u8]| changed(v.version.with_prerelease(&text.to_str_lossy())),
    "SetMetadata" => |v: This<Semver>, text: &[u8]| changed(v.version.with_metadata(&text.to_str_lossy())),
    "Value" => |v: This<Semver>| v.version.to_string(),
    "MarshalText" => |v: This<Semver>| Value::Bytes(v.version.to_string().as_bytes().into()),
    "MarshalJSON" => |v: This<Semver>| Value::Bytes(format!("\"{}\"", v.version).as_bytes().into()),
    "Original" => |v: Pointer| Value::from(v.0.original()),
    "Compare" => |a: Pointer, b: Pointer| Int(a.0.cmp(b.0) as i64),
    "Equal" => |a: Pointer, b: Pointer| a.0 == b.0,
    "LessThan" => |a: Pointer, b: Pointer| a.0 < b.0,
    "LessThanEqual" => |a: Pointer, b: Pointer| a.0 <= b.0,
    "GreaterThan" => |a: Pointer, b: Pointer| a.0 > b.0,
    "GreaterThanEqual" => |a: Pointer, b: Pointer| a.0 >= b.0,
};

impl Object for Semver {
    fn type_name(&self) -> &'static str {
        if self.is_pointer { Pointer::TYPE } else { "semver.Version" }
    }

    fn fields(&self) -> Vec<Field> {
        let version = &self.version;
        vec![
            Field::new("major", Value::Uint64(version.major())),
            Field::new("minor", Value::Uint64(version.minor())),
            Field::new("patch", Value::Uint64(version.patch())),
            Field::new("pre", version.prerelease()),
            Field::new("metadata", version.metadata()),
            Field::new("original", version.original()),
        ]
    }

    fn methods(&self) -> &'static [Func] {
        METHODS
    }

    fn string(&self) -> Option<Vec<u8>> {
        Some(self.version.to_string().into())
    }

    fn marshalled(&self) -> Option<Value> {
        self.string().map(Value::from)
    }

    fn copied(&self) -> Option<Value> {
        Some(Value::object(Self { version: Version::default(), is_pointer: self.is_pointer }))
    }
}
