//! A pattern in Go's syntax, a newline and a text to search.
#![no_main]

use whelm_funcs::go::regex::Regex;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let mut parts = input.splitn(2, |byte| *byte == b'\n');
    let (pattern, text) = (parts.next().unwrap_or_default(), parts.next().unwrap_or_default());
    match Regex::new(pattern) {
        Ok(regex) => drop(regex.is_match(text)),
        // Whatever the translation accepts, the engine must accept too, unless it repeats a great deal.
        Err(error) => assert!(pattern.contains(&b'{') || !error.to_string().contains("too large"), "{error}"),
    }
});
