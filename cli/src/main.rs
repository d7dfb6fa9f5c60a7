//! A fast drop-in for helm template.

fn main() {}
