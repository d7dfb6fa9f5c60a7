//! The Gregorian calendar, for any year: Go's range is far wider than jiff's.

use jiff::Timestamp;
use jiff::civil::{DateTime, date};
use jiff::tz::Offset;

pub(crate) const MONTHS: [&str; 12] = [
    "January",
    "February",
    "March",
    "April",
    "May",
    "June",
    "July",
    "August",
    "September",
    "October",
    "November",
    "December",
];
pub(crate) const WEEKDAYS: [&str; 7] = ["Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"];

const DAY: i64 = 86_400;
/// The calendar, weekdays included, repeats after this many years, which are this many seconds.
const CYCLE_YEARS: i64 = 400;
pub(super) const CYCLE_SECONDS: i64 = 146_097 * DAY;

/// A date and a time of day. Fields that are out of range carry over into the next larger one.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Civil {
    pub(crate) year: i64,
    pub(crate) month: i64,
    pub(crate) day: i64,
    pub(crate) hour: i64,
    pub(crate) minute: i64,
    pub(crate) second: i64,
}

impl Civil {
    pub(super) fn from_seconds(seconds: i64) -> Self {
        let within = within_cycle(seconds);
        Self {
            year: i64::from(within.year()) + seconds.div_euclid(CYCLE_SECONDS) * CYCLE_YEARS,
            month: within.month().into(),
            day: within.day().into(),
            hour: within.hour().into(),
            minute: within.minute().into(),
            second: within.second().into(),
        }
    }

    /// Seconds since 1970, in the same zone.
    pub(super) fn to_seconds(self) -> i64 {
        let months = i128::from(self.year) * 12 + i128::from(self.month) - 1;
        let (year, month) = (months.div_euclid(12), months.rem_euclid(12) + 1);
        let first = date(year.rem_euclid(CYCLE_YEARS.into()) as i16, month as i8, 1).duration_since(date(1970, 1, 1));
        let parts =
            [(self.day, DAY), (self.hour, 3600), (self.minute, 60), (self.second, 1), (first.as_secs() - DAY, 1)];
        let within: i128 = parts.into_iter().map(|(count, unit)| i128::from(count) * i128::from(unit)).sum();
        (year.div_euclid(CYCLE_YEARS.into()) * i128::from(CYCLE_SECONDS) + within) as i64
    }

    /// From 0 for Sunday.
    pub(crate) fn weekday(self) -> i64 {
        within_cycle(self.to_seconds()).weekday().to_sunday_zero_offset().into()
    }

    /// From 1.
    pub(crate) fn day_of_year(self) -> i64 {
        within_cycle(self.to_seconds()).day_of_year().into()
    }
}

/// The matching moment in the cycle that starts in 1970.
fn within_cycle(seconds: i64) -> DateTime {
    Offset::UTC.to_datetime(Timestamp::from_second(seconds.rem_euclid(CYCLE_SECONDS)).unwrap_or_default())
}
