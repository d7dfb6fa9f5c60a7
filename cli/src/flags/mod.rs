//! Groups of flags that several commands share. Each turns into validated settings in one step.

mod globals;

pub use globals::Globals;

/// Reads a boolean as Go's `strconv.ParseBool` does.
pub fn parse_switch(text: &str) -> Result<bool, &'static str> {
    match text {
        "1" | "t" | "T" | "true" | "TRUE" | "True" => Ok(true),
        "0" | "f" | "F" | "false" | "FALSE" | "False" => Ok(false),
        _ => Err("expected true or false"),
    }
}
