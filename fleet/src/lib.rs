//! Works out offline what Rancher Fleet would deploy to each cluster.
//!
//! | Stage | Gives |
//! |---|---|
//! | [`Bundle::read`] | a folder's `fleet.yaml`, with its values files |
//! | [`Bundle::targets`] | the clusters of an [`Inventory`] that get it, each with its merged options |
//! | [`Target::values`] | the values that Fleet hands to Helm |
//! | [`Renderer::objects`] | the objects that reach the cluster |
//!
//! Targets and the renderer can be shared between threads. Each stage adds Fleet's silent surprises to `warnings`.

mod bundle;
mod content;
mod fields;
mod files;
mod git_repo;
mod inventory;
mod kustomize;
mod names;
mod objects;
mod options;
mod patch;
mod raw;
mod render;
mod selector;
mod target;
mod values;

pub use bundle::Bundle;
pub use git_repo::GitRepo;
pub use inventory::Inventory;
pub use objects::Object;
pub use render::{Renderer, Settings};
pub use target::Target;
pub use values::Dialect;
pub use whelm_helm::{Error, Result};
