//! Loads and renders Helm charts, byte for byte as `helm template` does.
//!
//! ```
//! use whelm_helm::{Chart, LoadOptions, Options, Selection, UserValues};
//!
//! let files = [
//!     ("Chart.yaml", "apiVersion: v2\nname: hello\nversion: 1.0.0\n"),
//!     ("values.yaml", "who: world\n"),
//!     ("templates/greeting.yaml", "greeting: {{ .Release.Name }} greets {{ .Values.who | upper }}\n"),
//! ];
//! let chart = Chart::from_files("hello", files, &LoadOptions::default())?; // or Chart::load(path, ..)
//! let values = UserValues { set: vec!["who=you".into()], ..UserValues::default() };
//! let options = Options { name: "demo".into(), ..Options::default() };
//!
//! let output = chart.template(&values, &options, &Selection::default())?;
//! assert_eq!(output.text, b"---\n# Source: hello/templates/greeting.yaml\ngreeting: demo greets YOU\n");
//! # Ok::<(), whelm_helm::Error>(())
//! ```
//!
//! [`Chart::template`] runs these stages, each of which is public:
//!
//! | Stage | Gives |
//! |---|---|
//! | [`UserValues::build`] | the user's values as one map |
//! | [`Release::new`] | the enabled subcharts and the final values |
//! | [`Release::render`] | each template's output, once [`Release::check_schema`] passes |
//! | [`Rendered::manifests`] | the documents, checked and sorted |
//! | [`Manifests::print`] or [`Manifests::write_to`] | the text or the files |
//!
//! A [`Chart`], [`UserValues`] and [`Options`] can be shared between threads; a [`Release`] stays on its own.
//! Nothing here prints, reads the environment or uses the network, unless [`Options::enable_dns`] is set.

pub mod batch;
mod chart;
mod cluster;
mod error;
mod manifests;
mod objects;
mod observer;
mod post_render;
pub mod record;
mod release;
mod render;
mod saved_as;
mod schema;
mod values;
mod version;
pub mod wildcard;

pub use chart::{Chart, Dependency, Fetch, HeadStart, LoadOptions, Lock, Maintainer, Metadata, RawFile, sanitized};
pub use cluster::Objects;
pub use error::{Error, InvalidOutput, Result, Violation};
pub use manifests::{Manifest, Manifests, Rendered, RenderedFile, Selection};
pub use objects::KubeVersion;
pub use observer::Observer;
pub use release::{Options, Output, Release, Section, check_release_name};
pub use render::{TracedFile, context, render_name, render_text, render_version};
pub use saved_as::yaml_hint;
pub use values::{SetFile, UserValues, ValuesFile, overlay};
pub use version::{Behaviours, HelmVersion, NestedNull, Splitter};
pub use whelm_engine::Limits;

/// Go's `path.Clean`.
pub fn clean_path(path: &str) -> String {
    String::from_utf8_lossy(&whelm_funcs::go::path::clean(path.as_bytes())).into_owned()
}
