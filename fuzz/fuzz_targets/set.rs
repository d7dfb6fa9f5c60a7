//! One flag of the `--set` family on each line, whose first character picks the flag.
#![no_main]

use whelm_helm::{HelmVersion, Limits, SetFile, UserValues};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let mut values = UserValues::default();
    for (flag, argument) in text.lines().filter_map(|line| line.split_at_checked(1)) {
        match flag {
            "f" => values.set_file.extend(SetFile::read(argument, |name| Ok(name.into()))),
            "j" => values.set_json.push(argument.into()),
            "l" => values.set_literal.push(argument.into()),
            "s" => values.set_string.push(argument.into()),
            _ => values.set.push(argument.into()),
        }
    }
    for helm in [HelmVersion::DEFAULT, "3.19".parse().expect("this is a version")] {
        let _ = values.build(helm, Limits::DEFAULT);
    }
});
