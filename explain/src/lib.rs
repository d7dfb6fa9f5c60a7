//! Says where each byte of a rendered chart came from, and what is wrong with it.
//!
//! One mechanism serves all of it. [`Resolved`] marks every value with the file or flag that set it, and
//! [`Resolved::render`] runs the templates with the engine's tracer on.
//!
//! ```
//! use whelm_explain::{Resolved, Target};
//! use whelm_helm::{Chart, LoadOptions, Options, Selection, UserValues};
//!
//! let files = [
//!     ("Chart.yaml", "apiVersion: v2\nname: web\nversion: 1.0.0\n"),
//!     ("values.yaml", "replicas: 1\n"),
//!     ("templates/app.yaml", "kind: Deployment\nreplicas: {{ .Values.replicas }}\n"),
//! ];
//! let chart = Chart::from_files("web", files, &LoadOptions::default())?;
//! let (values, options) = (UserValues { set: vec!["replicas=3".into()], ..UserValues::default() }, Options::default());
//!
//! let traced = Resolved::new(&chart, &values, &options)?.render()?;
//! let explanation = traced.explain(&Target::Line(4), &Selection::default())?;
//! assert_eq!(explanation.written_by[0].location.to_string(), "web/templates/app.yaml:2:1");
//! assert_eq!(explanation.values[0].set_by.to_string(), "--set");
//! # Ok::<(), whelm_helm::Error>(())
//! ```

mod check;
mod diagnose;
mod explanation;
mod flow;
mod leaves;
mod path;
mod printed;
mod report;
mod resolved;
mod secrets;
mod settings;
mod traced;

pub use check::{Finding, Rule};
pub use diagnose::{diagnose, diagnose_template};
pub use explanation::{Explanation, Input, Target, Writer};
pub use leaves::{Assignment, Leaf};
pub use report::{Excerpt, Location, Report};
pub use resolved::Resolved;
pub use settings::SetBy;
pub use traced::Traced;
