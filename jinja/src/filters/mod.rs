//! The filters of Jinja2 and Ansible, one module for each family.

mod dicts;
mod encoding;
mod general;
mod hashing;
mod html;
mod itertools;
mod json;
mod json_query;
mod lists;
mod network;
mod numbers;
mod passwords;
mod paths;
mod random;
mod regex;
mod selection;
mod sets;
mod strings;
mod time;
pub mod vault;
mod yaml;

pub use self::itertools::{product, zip_longest};
pub use self::regex::flags as regex_flags;

use crate::plugins::Table;

pub const TABLES: &[Table] = &[
    dicts::FILTERS,
    encoding::FILTERS,
    general::FILTERS,
    hashing::FILTERS,
    html::FILTERS,
    itertools::FILTERS,
    json::FILTERS,
    json_query::FILTERS,
    lists::FILTERS,
    network::FILTERS,
    numbers::FILTERS,
    passwords::FILTERS,
    paths::FILTERS,
    random::FILTERS,
    regex::FILTERS,
    selection::FILTERS,
    sets::FILTERS,
    strings::FILTERS,
    time::FILTERS,
    vault::FILTERS,
    yaml::FILTERS,
];

/// Whether a filter comes from the `ansible.utils` collection.
pub fn is_network(name: &str) -> bool {
    network::FILTERS.iter().any(|filter| filter.0 == name)
}
