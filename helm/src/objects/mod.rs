//! What templates find in `.`, with the types and methods that Helm gives it.

mod capabilities;
mod chart;
mod files;
mod glob;
mod values;

pub use capabilities::KubeVersion;
pub(crate) use capabilities::{BuildInfo, capabilities};
pub(crate) use chart::chart;
pub(crate) use files::files;
pub(crate) use values::values_type;
use whelm_engine::{Map, Value};

use crate::Options;

/// `.Release`
pub(crate) fn release(options: &Options) -> Value {
    Value::Map(Map::from_iter([
        ("Name", Value::from(&*options.name)),
        ("Namespace", options.namespace.as_str().into()),
        ("Service", "Helm".into()),
        ("Revision", Value::Int(1)),
        ("IsInstall", (!options.is_upgrade).into()),
        ("IsUpgrade", options.is_upgrade.into()),
    ]))
}
