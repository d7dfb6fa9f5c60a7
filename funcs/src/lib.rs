//! The template functions of sprig and Helm, one module for each family.
//!
//! Parse a template with one of the libraries, and run it in the context of a [`World`].

mod cases;
mod casts;
mod crypto;
mod dates;
mod defaults;
mod dicts;
mod encodings;
mod equality;
pub mod formats;
pub mod go;
mod hashes;
mod lists;
mod math;
mod merge;
mod outside;
mod paths;
mod random;
mod reflection;
mod regexes;
mod sequences;
mod strings;
mod templating;
mod urls;
mod versions;
mod world;
mod wrapping;

use whelm_engine::Library;

pub use self::crypto::KeyIdHash;
pub use self::go::url::HostRules;
pub use self::reflection::deep_copy;
pub use self::templating::{TPL_NAME, delete_no_value};
pub use self::world::{Behaviours, Cluster, Settings, World};

/// Sprig's families, and then the given ones.
macro_rules! sprig_with {
    ($($family:expr),*) => {
        Library::new(&[
            cases::CASES,
            casts::CASTS,
            crypto::CRYPTO,
            dates::DATES,
            defaults::DEFAULTS,
            dicts::DICTS,
            encodings::ENCODINGS,
            formats::SPRIG_FORMATS,
            hashes::HASHES,
            lists::LISTS,
            math::MATH,
            merge::MERGE,
            paths::PATHS,
            random::RANDOM,
            reflection::REFLECTION,
            regexes::REGEXES,
            sequences::SEQUENCES,
            strings::STRINGS,
            templating::FAIL,
            urls::URLS,
            versions::VERSIONS,
            wrapping::WRAPPING,
            $($family),*
        ])
    };
}

/// Sprig alone, without `env` and `expandenv`: no template reads the environment.
pub static SPRIG: Library = sprig_with![outside::NETWORK];

/// [`SPRIG`] without `getHostByName`, as Fleet has it.
pub static SPRIG_OFFLINE: Library = sprig_with![];

/// What every Helm has, and then the given families.
macro_rules! helm_with {
    ($($family:expr),*) => {
        sprig_with![
            templating::TEMPLATING, templating::REQUIRED, outside::CLUSTER, outside::NETWORK, formats::HELM_FORMATS
            $(, $family)*
        ]
    };
}

/// The functions of Helm 3.
pub static HELM_3: Library = helm_with![];

/// The functions of Helm 4.0.
pub static HELM_4_0: Library = helm_with![formats::HELM_4_FORMATS];

/// The functions of Helm 4.1.
pub static HELM_4_1: Library = helm_with![formats::HELM_4_FORMATS, formats::HELM_4_1_FORMATS];

/// The functions of Helm 4.2 and later.
pub static HELM_4: Library = helm_with![formats::HELM_4_FORMATS, formats::HELM_4_1_FORMATS, formats::HELM_4_2_FORMATS];
