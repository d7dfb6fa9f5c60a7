//! Any bytes as a template, parsed and run with all of Helm's functions under small limits.
#![no_main]

use whelm_engine::{Limits, Map, Source};
use whelm_helm::{HelmVersion, Options, render_text};

/// Functions that are slow on purpose.
const SLOW: [&str; 6] = ["genCA", "genS", "genPrivateKey", "bcrypt", "htpasswd", "derivePassword"];

libfuzzer_sys::fuzz_target!(|text: &[u8]| {
    if SLOW.iter().any(|name| String::from_utf8_lossy(text).contains(name)) {
        return;
    }
    let limits = Limits { nesting: 100, steps: 2000, memory: 1 << 18 };
    let options = Options { limits, seed: Some(String::new()), ..Options::default() };
    let values = Map::from_iter([("s", "text")]);
    if let Err(error) = render_text(Source::new("t", text), &values, &options, HelmVersion::DEFAULT) {
        assert!(!error.to_string().is_empty());
    }
});
