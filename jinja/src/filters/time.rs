//! Filters for dates and times.

use jiff::Timestamp;
use jiff::tz::TimeZone;

use crate::error::{Error, Result};
use crate::plugins::{Table, table};
use crate::python::{Args, Optional, Value, number, strftime};

pub const FILTERS: Table = table! {
    "to_datetime" => |value, args| {
        strftime::parse(value.text()?, args.optional(["format"])?[0].str_or("%Y-%m-%d %H:%M:%S")?).map(Value::from)
    },
    "strftime" => format_epoch,
};

/// Formats seconds since 1970, or the present.
fn format_epoch(format: &Value, args: Args) -> Result<Value> {
    let [seconds, utc] = args.optional(["second", "utc"])?;
    let instant = match seconds.given() {
        Some(seconds) => {
            Timestamp::from_second(number::truncate(number::to_float(seconds)?.floor())?.int()?).map_err(Error::new)?
        }
        None => Timestamp::now(),
    };
    let utc = utc.flag()?;
    let zoned = instant.to_zoned_datetime(if utc { TimeZone::UTC } else { TimeZone::system() });
    strftime::expand(&zoned, format.text()?, &|directive| Ok((utc && directive == 'Z').then(|| "GMT".to_owned())))
        .map(Value::from)
}
