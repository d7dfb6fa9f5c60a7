//! Groups of flags that several commands share. Each turns into validated settings in one step.

mod chart;
mod connection;
mod globals;
mod install;
mod limits;
mod release;
mod repository;
mod selection;
mod usual;
mod values;

use anyhow::{Result, bail};
pub use chart::{ChartArgs, ChartSettings};
pub use connection::{CertificateFlags, ConnectionFlags, SignatureFlags};
pub use globals::Globals;
pub use install::InstallFlags;
pub use limits::{LimitFlags, limit_advice};
pub use release::ReleaseFlags;
pub use repository::{ANY_VERSION, RepositoryFlags};
pub use selection::SelectionFlags;
pub use usual::{Field, POSITIONAL, Usual, read_usual};
pub use values::{ValueFlags, read_input};

/// Reads a boolean as Go's `strconv.ParseBool` does.
pub fn parse_switch(text: &str) -> Result<bool, &'static str> {
    match text {
        "1" | "t" | "T" | "true" | "TRUE" | "True" => Ok(true),
        "0" | "f" | "F" | "false" | "FALSE" | "False" => Ok(false),
        _ => Err("expected true or false"),
    }
}

/// The items of a flag that takes lists. Helm reads each argument as one line of CSV.
pub fn comma_separated(flag: &str, arguments: &[String]) -> Result<Vec<String>> {
    let mut items = Vec::new();
    for argument in arguments.iter().filter(|argument| !argument.is_empty()) {
        let mut rest = Some(argument.as_str());
        while let Some(text) = rest {
            let Some((item, after)) = csv_field(text) else {
                bail!("invalid argument {argument:?} for {flag}: quote a whole item, and double the quotes within it");
            };
            items.push(item);
            rest = after.strip_prefix(',');
        }
    }
    Ok(items)
}

/// The first field, and the text from its delimiter on.
fn csv_field(text: &str) -> Option<(String, &str)> {
    let Some(mut rest) = text.strip_prefix('"') else {
        let (field, after) = text.split_at(text.find([',', '\n']).unwrap_or(text.len()));
        return (!field.contains('"')).then(|| (field.into(), after));
    };
    let mut field = String::new();
    loop {
        let (part, after) = rest.split_once('"')?;
        field.push_str(part);
        match after.strip_prefix('"') {
            Some(more) => (field, rest) = (field + "\"", more),
            None => return (after.is_empty() || after.starts_with([',', '\n'])).then_some((field, after)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::comma_separated;

    #[test]
    fn lists_are_csv() {
        let read = |argument: &str| comma_separated("-f", &[argument.into()]);
        assert_eq!(read(r#"a, b,"c,""d""","#).unwrap(), ["a", " b", "c,\"d\"", ""]);
        assert!(read("").unwrap().is_empty());
        assert!(read(r#"a"b"#).is_err() && read(r#""a"b"#).is_err() && read(r#""a"#).is_err());
    }
}
