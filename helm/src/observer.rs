//! A way to watch values being read.

use whelm_engine::Value;
use whelm_yaml::Node;

use crate::ValuesFile;

/// Sees each piece of values before it is merged, and may mark its keys with their origins.
pub trait Observer {
    /// One document of a file was read as `values`. It begins at the byte `start` of the file's text.
    /// `is_default` tells a chart's own `values.yaml` from the user's files.
    fn decoded(&mut self, file: &ValuesFile, is_default: bool, start: usize, root: Node, values: &Value);

    /// A flag such as `--set` has changed `values`, replacing each key on the way to what it set.
    fn assigned(&mut self, flag: &'static str, values: &Value);
}

/// Watches nothing.
impl Observer for () {
    fn decoded(&mut self, _: &ValuesFile, _: bool, _: usize, _: Node, _: &Value) {}

    fn assigned(&mut self, _: &'static str, _: &Value) {}
}
