//! TOML, as BurntSushi's library reads and writes it.

mod read;
mod scalars;
mod tables;
mod write;

use whelm_engine::{Context, Error, Result, Value};

use super::Target;

/// The library's minor version.
#[derive(Clone, Copy, PartialEq)]
pub enum Edition {
    /// Reads TOML 1.0, and writes floats without exponents.
    V1_5,
    /// Reads TOML 1.1.
    V1_6,
}

/// The zones of times that have no offset, with their layouts.
const LOCAL_ZONES: [(&str, &str); 3] = [
    ("datetime-local", "2006-01-02T15:04:05.999999999"),
    ("date-local", "2006-01-02"),
    ("time-local", "15:04:05.999999999"),
];
const OFFSET_LAYOUT: &str = "2006-01-02T15:04:05.999999999Z07:00";

impl Edition {
    /// TOML, or the reason why there is none.
    ///
    /// `{{ dict "a" (list 1.0) | toToml | quote }}` gives `"a = [1.0]\n"`.
    pub fn to_toml(self, cx: &Context, value: &Value) -> Result<Vec<u8>> {
        if value.is_nil() {
            return self.must_to_toml(cx, value);
        }
        let as_text = |error: Error| if error.is_limit() { Err(error) } else { Ok(error.to_string().into()) };
        self.must_to_toml(cx, value).or_else(as_text)
    }

    pub fn must_to_toml(self, cx: &Context, value: &Value) -> Result<Vec<u8>> {
        write::encode(cx, value, self)
    }

    /// A document's tables. A failure gives a map with the key `Error`.
    ///
    /// `{{ fromToml "[a]\nb = 0x10" }}` gives `map[a:map[b:16]]`.
    pub fn read_toml(self, cx: &Context, text: &[u8]) -> Result<Value> {
        let parsed = super::read(cx, text, |text| read::parse(cx, text, self))?;
        parsed.or_else(|error| if error.is_limit() { Err(error) } else { Ok(Target::Map.failure(error.to_string())) })
    }
}
