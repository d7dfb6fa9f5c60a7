//! Versions and constraints under the rules that Helm uses.
