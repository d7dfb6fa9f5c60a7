//! A version, a newline and a constraint. A version must read back as itself.
#![no_main]

use whelm_semver::{Constraint, SizeLimits, Version};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let (version, constraint) = text.split_once('\n').unwrap_or((text, "*"));
    let _ = Version::parse_strict(version);
    let Ok(version) = Version::parse(version) else { return };
    assert!(Version::parse_with(&version.to_string(), SizeLimits::Ignored).is_ok_and(|again| again == version));
    let _ = (version.with_prerelease(constraint), version.with_metadata(constraint));
    if let Ok(constraint) = Constraint::parse_with(constraint, SizeLimits::Ignored) {
        for version in [version.next_major(), version.next_minor(), version.next_patch(), version] {
            constraint.matches(&version);
        }
    }
});
