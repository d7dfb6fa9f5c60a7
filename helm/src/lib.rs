//! Loads and renders Helm charts, byte for byte as Helm does.
