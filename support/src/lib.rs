//! Small pieces that several crates share, and that know nothing of templates or YAML.

pub mod lines;
pub mod near;
pub mod stack;
