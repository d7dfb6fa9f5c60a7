//! Finds and updates image references in YAML.
