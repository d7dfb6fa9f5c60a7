//! Times and durations. Layouts show how `Mon Jan 2 15:04:05 MST 2006` would be written.

mod objects;

use bstr::{BStr, ByteSlice};
use whelm_engine::{Error, Func, Result, Value, funcs};

use crate::World;
use crate::casts::atoi;
use crate::go::time::{Duration, Time, Zone};

pub(crate) static DATES: &[Func] = funcs! {
    "now" => now,
    "date" => date,
    "dateInZone" => date_in_zone,
    "date_in_zone" => date_in_zone,
    "htmlDate" => html_date,
    "htmlDateInZone" => html_date_in_zone,
    "toDate" => to_date,
    "mustToDate" => must_to_date,
    "dateModify" => date_modify,
    "date_modify" => date_modify,
    "mustDateModify" => must_date_modify,
    "must_date_modify" => must_date_modify,
    "unixEpoch" => unix_epoch,
    "ago" => ago,
    "duration" => duration,
    "durationRound" => duration_round,
};

const HTML_LAYOUT: &[u8] = b"2006-01-02";

/// A time, or an integer as Unix seconds. Anything else, even a float or a string, means now.
fn time_or_now(world: &World, value: &Value) -> Time {
    match *value {
        Value::Int(seconds) | Value::Int64(seconds) => Time::from_unix(seconds, 0, Zone::Local),
        _ => value.downcast().cloned().unwrap_or_else(|| world.now()),
    }
}

/// The current time.
///
/// `{{ now | typeOf }}` gives `time.Time`.
fn now(world: &World) -> Time {
    world.now()
}

/// Formats a time in the machine's zone.
///
/// `{{ date "Jan 2006" 1686830400 }}` gives `Jun 2023`.
fn date(world: &World, layout: &[u8], time: &Value) -> Vec<u8> {
    date_in_zone(world, layout, time, b"Local")
}

/// Formats a time in a zone. An unknown zone means UTC.
///
/// `{{ dateInZone "15:04 MST" 0 "UTC" }}, {{ date_in_zone "3PM" 0 "No/Where" }}` gives `00:00 UTC, 12AM`.
fn date_in_zone(world: &World, layout: &[u8], time: &Value, zone: &[u8]) -> Vec<u8> {
    time_or_now(world, time).in_zone(Zone::named(&zone.to_str_lossy()).unwrap_or(Zone::Utc)).format(layout)
}

/// The date in the machine's zone, as HTML forms write it.
///
/// `{{ htmlDate 1686830400 | trunc 7 }}` gives `2023-06`.
fn html_date(world: &World, time: &Value) -> Vec<u8> {
    date(world, HTML_LAYOUT, time)
}

/// The date in a zone, as HTML forms write it.
///
/// `{{ htmlDateInZone 86400 "UTC" }}` gives `1970-01-02`.
fn html_date_in_zone(world: &World, time: &Value, zone: &[u8]) -> Vec<u8> {
    date_in_zone(world, HTML_LAYOUT, time, zone)
}

/// Reads a time. A text that does not fit the layout gives the start of year 1.
///
/// `{{ (toDate "2006-01-02" "2021-03-07").Weekday }} {{ (toDate "2006" "x").Year }}` gives `Sunday 1`.
fn to_date(layout: &[u8], text: &[u8]) -> Time {
    Time::parse(layout, text, Zone::Local).unwrap_or(Time::ZERO)
}

/// Reads a time, which is in the machine's zone unless it names one.
///
/// `{{ mustToDate "2006-01-02 -0700" "2021-03-07 +0200" | unixEpoch }}` gives `1615068000`.
fn must_to_date(layout: &[u8], text: &[u8]) -> Result<Time> {
    let time = Time::parse(layout, text, Zone::Local);
    time.ok_or_else(|| Error::failed(format!("cannot parse time {:?} as {:?}", BStr::new(text), BStr::new(layout))))
}

/// Adds a duration such as `-1.5h`. A bad one adds nothing.
///
/// `{{ toDate "15:04Z07" "10:00Z" | dateModify "-1.5h" | date_modify "1d" }}` gives `0000-01-01 08:30:00 +0000 UTC`.
fn date_modify(change: &[u8], time: &Time) -> Time {
    time.plus(Duration::parse(change).unwrap_or_default())
}

/// Adds a duration, whose largest unit is the hour.
///
/// `{{ toDate "2006Z07" "1970Z" | mustDateModify "1h" | must_date_modify "1s" | unixEpoch }}` gives `3601`.
fn must_date_modify(change: &[u8], time: &Time) -> Result<Time> {
    let invalid = || Error::failed(format!("time: invalid duration {:?}", BStr::new(change)));
    Ok(time.plus(Duration::parse(change).ok_or_else(invalid)?))
}

/// The seconds since 1970, as a string.
///
/// `{{ toDate "2006Z07" "1971Z" | unixEpoch }}` gives `31536000`.
fn unix_epoch(time: &Time) -> String {
    time.seconds.to_string()
}

/// How long ago a time was, to the second.
///
/// `{{ now | dateModify "-2h" | ago | trunc 4 }}` gives `2h0m`.
fn ago(world: &World, time: &Value) -> String {
    let then = time_or_now(world, time);
    world.now().since(&then).round(Duration::SECOND).to_string()
}

/// Formats seconds, given as a string or an `int64`. Any other type, even `int`, counts as zero.
///
/// `{{ duration "95" }} {{ duration 95 }}` gives `1m35s 0s`.
fn duration(seconds: &Value) -> String {
    let seconds = match seconds {
        Value::Str(text) => atoi(text).0,
        Value::Int64(seconds) => *seconds,
        _ => 0,
    };
    Duration(seconds.wrapping_mul(Duration::SECOND)).to_string()
}

/// The size of a duration, of `int64` nanoseconds or of the time since a time, in the largest unit that it exceeds.
///
/// `{{ durationRound "2h10m" }} {{ durationRound "1h" }}` gives `2h 60m`.
fn duration_round(world: &World, value: &Value) -> String {
    const DAY: i64 = 24 * Duration::HOUR;
    const UNITS: [(i64, &str); 6] = [
        (365 * DAY, "y"),
        (30 * DAY, "mo"),
        (DAY, "d"),
        (Duration::HOUR, "h"),
        (Duration::MINUTE, "m"),
        (Duration::SECOND, "s"),
    ];
    let duration = match value {
        Value::Str(text) => Duration::parse(text),
        Value::Int64(nanos) => Some(Duration(*nanos)),
        _ => value.downcast().map(|time| world.now().since(time)),
    };
    let nanos = duration.unwrap_or_default().0.saturating_abs();
    UNITS.iter().find(|(unit, _)| nanos > *unit).map_or("0s".into(), |(unit, name)| format!("{}{name}", nanos / unit))
}
