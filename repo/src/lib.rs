//! Chart repositories and OCI registries, sharing Helm's configuration and caches.
//!
//! ```no_run
//! use whelm_repo::{ChartRef, Client, Locations, Silent};
//!
//! let client = Client::new(Locations::from_env(), Silent);
//! let wanted = ChartRef { chart: "oci://registry.example/app".into(), version: "^1.2".into(), ..ChartRef::default() };
//! let archive = client.fetch(&wanted)?;
//! # Ok::<(), whelm_repo::Error>(())
//! ```

mod access;
mod archive;
mod client;
mod dependencies;
mod digest;
mod error;
mod files;
mod http;
mod index;
mod locations;
mod marshal;
mod oci;
mod repositories;
mod search;
mod versions;
mod yaml;

pub use access::{Access, Observer, Silent, Tls};
pub use archive::Archive;
pub use client::{ChartRef, Client};
pub use dependencies::{DependencyOptions, charts_folder, dependency_status, stray_charts};
pub use error::{Error, Result};
pub use files::{replace_file, replace_files};
pub use http::{download, redact, require_own_scheme};
pub use locations::Locations;
pub use marshal::{chart_yaml, to_json, to_yaml};
pub use repositories::Repository;
pub use search::Found;

/// Maps `items` through `work`, a few at a time, for work that mostly waits on the network.
fn side_by_side<T: Sync, R: Send>(items: &[T], work: impl Fn(&T) -> R + Sync) -> Vec<R> {
    const THREADS: usize = 6;
    std::thread::scope(|scope| {
        let shares = items.chunks(items.len().div_ceil(THREADS).max(1));
        let threads: Vec<_> = shares.map(|share| scope.spawn(|| share.iter().map(&work).collect::<Vec<_>>())).collect();
        threads.into_iter().flat_map(|thread| thread.join().unwrap_or_else(|p| std::panic::resume_unwind(p))).collect()
    })
}
