//! Reads and writes YAML as go-yaml does.
