//! Python's `date`, `datetime` and `timedelta`.

use std::cmp::Ordering;
use std::fmt;

use jiff::SignedDuration;
use jiff::civil::{Date, DateTime};
use jiff::tz::{Offset, TimeZone};

use super::arithmetic::Operator;
use super::{Args, Optional, Value, strftime};
use crate::error::{Error, Result, fail};

const MICROS: i64 = 1_000_000;
const DAY: i64 = 86_400 * MICROS;
const FIELDS: [&str; 7] = ["year", "month", "day", "hour", "minute", "second", "microsecond"];

#[derive(Debug, Clone, Copy)]
pub enum Time {
    Date(Date),
    /// A `datetime`: naive, or at a fixed offset.
    Moment(DateTime, Option<Offset>),
    /// In microseconds.
    Delta(i64),
}

impl Time {
    /// A `datetime` from the values of [`FIELDS`].
    pub fn from_fields(fields: [i64; 7], offset: Option<Offset>) -> Result<Self> {
        let build = || {
            let [year, rest @ .., micros] = fields;
            let [month, day, hour, minute, second] = rest.map(|field| i8::try_from(field).unwrap_or(-1));
            let nanos = i32::try_from(micros).ok()?.checked_mul(1000)?;
            DateTime::new(i16::try_from(year).ok().filter(|year| *year > 0)?, month, day, hour, minute, second, nanos)
                .ok()
        };
        Ok(Self::Moment(build().ok_or_else(|| Error::new("no such date or time"))?, offset))
    }

    /// The naive time that a clock in `zone` shows at `instant`.
    pub fn on_clock(instant: jiff::Timestamp, zone: &TimeZone) -> Self {
        let whole_micros = jiff::Timestamp::from_microsecond(instant.as_microsecond()).unwrap_or(instant);
        Self::Moment(zone.to_datetime(whole_micros), None)
    }

    pub fn type_name(&self) -> &'static str {
        match self {
            Self::Date(_) => "date",
            Self::Moment(..) => "datetime",
            Self::Delta(_) => "timedelta",
        }
    }

    pub fn is_zero(&self) -> bool {
        matches!(self, Self::Delta(0))
    }

    /// What the calendar and the clock show, unless this is a duration.
    pub fn civil(&self) -> Option<DateTime> {
        match self {
            Self::Date(date) => Some((*date).into()),
            Self::Moment(civil, _) => Some(*civil),
            Self::Delta(_) => None,
        }
    }

    pub fn offset(&self) -> Option<Offset> {
        if let Self::Moment(_, offset) = self { *offset } else { None }
    }

    /// `self - other` in microseconds, if they are of one kind.
    fn minus(&self, other: &Self) -> Option<i64> {
        if let (Self::Delta(a), Self::Delta(b)) = (self, other) {
            return a.checked_sub(*b);
        }
        if self.type_name() != other.type_name() || self.offset().is_some() != other.offset().is_some() {
            return None;
        }
        let east = |time: &Self| time.offset().map_or(0, |offset| i64::from(offset.seconds()) * MICROS);
        Some(self.civil()?.duration_since(other.civil()?).as_micros() as i64 - east(self) + east(other))
    }

    fn plus(&self, micros: i64) -> Option<Self> {
        let moved = |civil: DateTime, micros| civil.checked_add(SignedDuration::from_micros(micros)).ok();
        Some(match *self {
            Self::Date(date) => Self::Date(moved(date.into(), micros.div_euclid(DAY).checked_mul(DAY)?)?.date()),
            Self::Moment(civil, offset) => Self::Moment(moved(civil, micros)?, offset),
            Self::Delta(own) => Self::Delta(own.checked_add(micros)?),
        })
    }

    pub fn compare(&self, other: &Self) -> Option<Ordering> {
        self.minus(other).map(|difference| difference.cmp(&0))
    }

    fn fields(&self) -> Vec<(&'static str, i64)> {
        let Some(civil) = self.civil() else {
            let micros = if let Self::Delta(micros) = self { *micros } else { 0 };
            let rest = micros.rem_euclid(DAY);
            return vec![("days", micros.div_euclid(DAY)), ("seconds", rest / MICROS), ("microseconds", rest % MICROS)];
        };
        let clock = [civil.month(), civil.day(), civil.hour(), civil.minute(), civil.second()].map(i64::from);
        let values =
            [civil.year().into()].into_iter().chain(clock).chain([i64::from(civil.subsec_nanosecond() / 1000)]);
        FIELDS.into_iter().zip(values).take(if matches!(self, Self::Date(_)) { 3 } else { 7 }).collect()
    }

    pub fn field(&self, name: &str) -> Option<Value> {
        if let (Self::Moment(_, None), "tzinfo") = (self, name) {
            return Some(Value::None);
        }
        self.fields().into_iter().find(|field| field.0 == name).map(|field| field.1.into())
    }

    pub fn methods(&self) -> &'static [&'static str] {
        const ALL: &[&str] = &[
            "isoformat",
            "strftime",
            "ctime",
            "weekday",
            "isoweekday",
            "toordinal",
            "replace",
            "isocalendar",
            "timetuple",
            "date",
            "timestamp",
            "utcoffset",
            "time",
            "astimezone",
            "fromtimestamp",
            "strptime",
            "tzname",
            "utcnow",
        ];
        match self {
            Self::Date(_) => &ALL[..9],
            Self::Moment(..) => ALL,
            Self::Delta(_) => &["total_seconds"],
        }
    }

    pub fn call(&self, name: &str, args: Args) -> Result<Value> {
        let civil = match self {
            Self::Delta(micros) => return args.none().map(|()| Value::Float(*micros as f64 / 1e6)),
            _ => self.civil().unwrap_or_default(),
        };
        Ok(match name {
            "strftime" => strftime::format_time(self, args.required(["format"])?[0].text()?)?.into(),
            "replace" => self.replace(args)?.into(),
            "isoformat" => {
                let [separator, timespec] = args.optional(["sep", "timespec"])?;
                let clock = match timespec.str_or("auto")? {
                    "auto" => return Ok(self.iso_format(separator.str_or("T")?).into()),
                    "hours" => 2,
                    "minutes" => 5,
                    "seconds" => 8,
                    "milliseconds" => 12,
                    "microseconds" => 15,
                    other => fail!("unknown timespec `{other}`"),
                };
                self.iso_with_clock(separator.str_or("T")?, clock).into()
            }
            "ctime" => args.none().and_then(|()| strftime::format_time(self, "%c"))?.into(),
            "weekday" => args.none().map(|()| Value::Int(civil.weekday().to_monday_zero_offset().into()))?,
            "isoweekday" => args.none().map(|()| Value::Int(civil.weekday().to_monday_one_offset().into()))?,
            "toordinal" => args
                .none()
                .map(|()| Value::Int(civil.date().duration_since(Date::constant(1, 1, 1)).as_hours() / 24 + 1))?,
            "date" => args.none().map(|()| Self::Date(civil.date()).into())?,
            "utcoffset" => {
                args.none().map(|()| self.offset().map(|o| Self::Delta(i64::from(o.seconds()) * MICROS)).into())?
            }
            "timestamp" => {
                args.none().and_then(|()| Ok(Value::Float(self.instant()?.as_microsecond() as f64 / 1e6)))?
            }
            _ => return Err(Error::unsupported("this method of dates")),
        })
    }

    /// The moment, taking a naive time as local.
    pub fn instant(&self) -> Result<jiff::Timestamp> {
        let zone = self.offset().map_or_else(TimeZone::system, TimeZone::fixed);
        zone.to_timestamp(self.civil().unwrap_or_default()).map_err(Error::new)
    }

    fn replace(&self, args: Args) -> Result<Self> {
        let mut fields = [0; 7];
        let [year, month, day, hour, minute, second, micros, zone] =
            args.optional(["year", "month", "day", "hour", "minute", "second", "microsecond", "tzinfo"])?;
        for ((field, old), new) in
            fields.iter_mut().zip(self.fields()).zip([year, month, day, hour, minute, second, micros])
        {
            *field = new.int_or(old.1)?;
        }
        if zone.given().is_some() {
            return Err(Error::unsupported("time zone objects"));
        }
        Ok(match (self, Self::from_fields(fields, self.offset().filter(|_| zone.is_none()))?) {
            (Self::Date(_), Self::Moment(civil, _)) => Self::Date(civil.date()),
            (_, replaced) => replaced,
        })
    }

    pub fn iso_format(&self, separator: &str) -> String {
        self.iso_with_clock(
            separator,
            if self.civil().is_some_and(|civil| civil.subsec_nanosecond() > 0) { 15 } else { 8 },
        )
    }

    /// The ISO form, with the first `width` characters of `HH:MM:SS.ffffff`.
    fn iso_with_clock(&self, separator: &str, width: usize) -> String {
        let civil = self.civil().unwrap_or_default();
        if let Self::Date(date) = self {
            return date.to_string();
        }
        let offset = self.offset().map(|offset| strftime::offset_text(offset, ":")).unwrap_or_default();
        format!("{}{separator}{:.width$}{offset}", civil.date(), format!("{:.6}", civil.time()))
    }

    pub fn repr(&self) -> String {
        let mut fields = self.fields();
        let mut parts: Vec<String> = if let Self::Delta(_) = self {
            fields.iter().filter(|field| field.1 != 0).map(|(name, value)| format!("{name}={value}")).collect()
        } else {
            while fields.len() > 5 && fields.pop_if(|field| field.1 == 0).is_some() {}
            fields.iter().map(|field| field.1.to_string()).collect()
        };
        parts.extend(self.offset().map(|offset| match i64::from(offset.seconds()) {
            0 => "tzinfo=datetime.timezone.utc".to_owned(),
            seconds => format!("tzinfo=datetime.timezone({})", Self::Delta(seconds * MICROS).repr()),
        }));
        format!("datetime.{}({})", self.type_name(), if parts.is_empty() { "0".to_owned() } else { parts.join(", ") })
    }
}

impl fmt::Display for Time {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self::Delta(micros) = self else { return out.write_str(&self.iso_format(" ")) };
        let (days, rest) = (micros.div_euclid(DAY), micros.rem_euclid(DAY));
        if days != 0 {
            write!(out, "{days} day{}, ", if days.abs() == 1 { "" } else { "s" })?;
        }
        let seconds = rest / MICROS;
        write!(out, "{}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60)?;
        if rest % MICROS == 0 { Ok(()) } else { write!(out, ".{:06}", rest % MICROS) }
    }
}

/// Arithmetic on dates and durations, where Python has it.
pub fn apply(operator: Operator, left: &Value, right: &Value) -> Result<Option<Value>> {
    let time = |value: &Value| if let Value::Time(time) = value { Some(**time) } else { None };
    let to_delta = |micros: Value| match micros {
        Value::Float(micros) => (micros.abs() < 9e18).then(|| Time::Delta(micros.round_ties_even() as i64)),
        _ => micros.as_int().map(Time::Delta),
    };
    let result = match (operator, time(left), time(right)) {
        (Operator::Add, Some(time), Some(Time::Delta(micros)))
        | (Operator::Add, Some(Time::Delta(micros)), Some(time)) => time.plus(micros),
        (Operator::Subtract, Some(date @ Time::Date(_)), Some(Time::Delta(micros))) => {
            micros.div_euclid(DAY).checked_mul(-DAY).and_then(|micros| date.plus(micros))
        }
        (Operator::Subtract, Some(time), Some(Time::Delta(micros))) => {
            micros.checked_neg().and_then(|back| time.plus(back))
        }
        (Operator::Subtract, Some(a), Some(b)) => a.minus(&b).map(Time::Delta),
        (Operator::Divide | Operator::FloorDivide, Some(Time::Delta(a)), Some(Time::Delta(b))) => {
            return operator.apply(&a.into(), &b.into()).map(Some);
        }
        (Operator::Modulo, Some(Time::Delta(a)), Some(Time::Delta(b))) => {
            to_delta(operator.apply(&a.into(), &b.into())?)
        }
        (Operator::Multiply, None, Some(Time::Delta(_))) => return apply(operator, right, left),
        (Operator::Multiply | Operator::Divide | Operator::FloorDivide, Some(Time::Delta(micros)), None)
            if right.is_number() =>
        {
            to_delta(operator.apply(&micros.into(), right)?)
        }
        _ => None,
    };
    Ok(result.map(Value::from))
}
