//! `time.Time` and the types that its methods return, as template values.

use whelm_engine::{Arg, Field, Func, Int, Int64, Object, This, Value, funcs};

use crate::go::time::{Civil, Duration, MONTHS, Time, WEEKDAYS, Zone};

const RFC_3339: &[u8] = b"2006-01-02T15:04:05.999999999Z07:00";

macro_rules! into_value {
    ($($object:ty),*) => {$(
        impl From<$object> for Value {
            fn from(object: $object) -> Self {
                Self::object(object)
            }
        }
    )*};
}

into_value!(Time, Duration, Zone, Named);

impl<'a> Arg<'a> for &'a Time {
    const TYPE: &'static str = "time.Time";

    fn from_value(value: &'a Value) -> Option<Self> {
        value.downcast()
    }
}

static TIME_METHODS: &[Func] = funcs! {
    "Year" => |t: &Time| Int(t.civil().year),
    "Month" => |t: &Time| Named::Month(t.civil().month),
    "Day" => |t: &Time| Int(t.civil().day),
    "Hour" => |t: &Time| Int(t.civil().hour),
    "Minute" => |t: &Time| Int(t.civil().minute),
    "Second" => |t: &Time| Int(t.civil().second),
    "Nanosecond" => |t: &Time| Int(t.nanos.into()),
    "Weekday" => |t: &Time| Named::Weekday(t.civil().weekday()),
    "YearDay" => |t: &Time| Int(t.civil().day_of_year()),
    "Unix" => |t: &Time| Int64(t.seconds),
    "UnixMilli" => |t: &Time| Int64(t.unix_nanos().div_euclid(Duration::MILLISECOND.into()) as i64),
    "UnixMicro" => |t: &Time| Int64(t.unix_nanos().div_euclid(Duration::MICROSECOND.into()) as i64),
    "UnixNano" => |t: &Time| Int64(t.unix_nanos() as i64),
    "UTC" => |t: &Time| t.in_zone(Zone::Utc),
    "Local" => |t: &Time| t.in_zone(Zone::Local),
    "In" => |t: &Time, zone: This<Zone>| t.in_zone(zone.clone()),
    "Location" => |t: &Time| t.zone.clone(),
    "IsDST" => |t: &Time| t.zone.at(t.seconds).daylight_saving,
    "IsZero" => |t: &Time| t.unix_nanos() == Time::ZERO.unix_nanos(),
    "Add" => |t: &Time, duration: Duration| t.plus(duration),
    "AddDate" => add_date,
    "Sub" => Time::since,
    "Round" => |t: &Time, unit: Duration| t.round(unit, true),
    "Truncate" => |t: &Time, unit: Duration| t.round(unit, false),
    "After" => |a: &Time, b: &Time| a.unix_nanos() > b.unix_nanos(),
    "Before" => |a: &Time, b: &Time| a.unix_nanos() < b.unix_nanos(),
    "Equal" => |a: &Time, b: &Time| a.unix_nanos() == b.unix_nanos(),
    "Compare" => |a: &Time, b: &Time| Int(a.unix_nanos().cmp(&b.unix_nanos()) as i64),
    "Format" => Time::format,
    "String" => |t: &Time| t.to_string(),
    "GoString" => go_syntax,
    "MarshalText" => |t: &Time| Value::Bytes(t.format(RFC_3339)[..].into()),
    "MarshalJSON" => |t: &Time| Value::Bytes([b"\"", &t.format(RFC_3339)[..], b"\""].concat()[..].into()),
};

fn add_date(time: &Time, Int(years): Int, Int(months): Int, Int(days): Int) -> Time {
    let civil = time.civil();
    let (year, month, day) =
        (civil.year.wrapping_add(years), civil.month.wrapping_add(months), civil.day.wrapping_add(days));
    Time::from_civil(Civil { year, month, day, ..civil }, time.nanos, time.zone.clone())
}

fn go_syntax(time: &Time) -> String {
    let Civil { year, month, day, hour, minute, second } = time.civil();
    let zone = match &time.zone {
        Zone::Utc => "UTC".into(),
        Zone::Local => "Local".into(),
        other => format!("Location({:?})", other.name()),
    };
    let (month, nanos) = (Named::Month(month).name(), time.nanos);
    format!("time.Date({year}, time.{month}, {day}, {hour}, {minute}, {second}, {nanos}, time.{zone})")
}

impl Object for Time {
    fn type_name(&self) -> &'static str {
        <&Self>::TYPE
    }

    fn fields(&self) -> Vec<Field> {
        vec![
            Field::new("wall", Value::Uint64(self.nanos.into())),
            Field::new("ext", Int64(self.seconds.wrapping_sub(Self::ZERO.seconds))),
            Field::new("loc", self.zone.name()),
        ]
    }

    fn methods(&self) -> &'static [Func] {
        TIME_METHODS
    }

    fn string(&self) -> Option<Vec<u8>> {
        Some(self.to_string().into())
    }

    fn go_string(&self) -> Option<String> {
        Some(go_syntax(self))
    }

    fn marshalled(&self) -> Option<Value> {
        Some(self.format(RFC_3339).into())
    }
}

/// An integer literal counts nanoseconds.
impl Arg<'_> for Duration {
    const TYPE: &'static str = "time.Duration";

    fn from_value(value: &Value) -> Option<Self> {
        value.downcast().copied()
    }

    fn from_untyped(literal: &Value) -> Option<Self> {
        Int64::from_untyped(literal).map(|Int64(nanos)| Self(nanos))
    }
}

fn in_units(Duration(nanos): Duration, unit: i64) -> f64 {
    (nanos / unit) as f64 + (nanos % unit) as f64 / unit as f64
}

static DURATION_METHODS: &[Func] = funcs! {
    "Hours" => |d: Duration| in_units(d, Duration::HOUR),
    "Minutes" => |d: Duration| in_units(d, Duration::MINUTE),
    "Seconds" => |d: Duration| in_units(d, Duration::SECOND),
    "Milliseconds" => |d: Duration| Int64(d.0 / Duration::MILLISECOND),
    "Microseconds" => |d: Duration| Int64(d.0 / Duration::MICROSECOND),
    "Nanoseconds" => |d: Duration| Int64(d.0),
    "Abs" => |d: Duration| Duration(d.0.saturating_abs()),
    "Round" => |d: Duration, unit: Duration| d.round(unit.0),
    "Truncate" => |d: Duration, unit: Duration| Duration(d.0 - d.0 % unit.0.max(1)),
    "String" => |d: Duration| d.to_string(),
};

impl Object for Duration {
    fn type_name(&self) -> &'static str {
        Self::TYPE
    }

    fn methods(&self) -> &'static [Func] {
        DURATION_METHODS
    }

    fn underlying(&self) -> Option<Value> {
        Some(Value::Int64(self.0))
    }

    fn string(&self) -> Option<Vec<u8>> {
        Some(self.to_string().into())
    }
}

/// The only method of zones, months and weekdays.
static STRING_METHOD: &[Func] = funcs! {
    "String" => |cx: &whelm_engine::Context, value: &Value| whelm_engine::fmt::to_str(cx, value),
};

impl Object for Zone {
    fn type_name(&self) -> &'static str {
        "*time.Location"
    }

    fn fields(&self) -> Vec<Field> {
        vec![Field::new("name", self.name())]
    }

    fn methods(&self) -> &'static [Func] {
        STRING_METHOD
    }

    fn string(&self) -> Option<Vec<u8>> {
        Some(self.name().into())
    }
}

/// An integer that prints as a name.
#[derive(Clone, Copy)]
enum Named {
    Month(i64),
    Weekday(i64),
}

impl Named {
    fn name(self) -> &'static str {
        match self {
            Self::Month(month) => MONTHS[month as usize - 1],
            Self::Weekday(day) => WEEKDAYS[day as usize],
        }
    }
}

impl Object for Named {
    fn type_name(&self) -> &'static str {
        if matches!(self, Self::Month(_)) { "time.Month" } else { "time.Weekday" }
    }

    fn methods(&self) -> &'static [Func] {
        STRING_METHOD
    }

    fn underlying(&self) -> Option<Value> {
        let (Self::Month(number) | Self::Weekday(number)) = *self;
        Some(Value::Int(number))
    }

    fn string(&self) -> Option<Vec<u8>> {
        Some(self.name().into())
    }
}
