//! Go's `time` package: instants, durations, zones and layouts.

mod calendar;
mod duration;
mod layout;
mod parse;
mod zone;

pub(crate) use calendar::{Civil, MONTHS, WEEKDAYS};
pub use duration::Duration;
pub(crate) use zone::Zone;

const NANOS_PER_SECOND: i64 = 1_000_000_000;
/// Go's zero time, the start of year 1, in Unix seconds.
const YEAR_ONE: i64 = -62_135_596_800;

/// An instant, and the zone in which it is shown.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Time {
    /// Since 1970.
    pub(crate) seconds: i64,
    pub(crate) nanos: u32,
    pub(crate) zone: Zone,
    /// The age of the process, which Go records in `now` and prints with it.
    pub(crate) monotonic: Option<Duration>,
}

impl Time {
    pub(crate) const ZERO: Self = Self::from_unix(YEAR_ONE, 0, Zone::Utc);

    pub(crate) const fn from_unix(seconds: i64, nanos: u32, zone: Zone) -> Self {
        Self { seconds, nanos, zone, monotonic: None }
    }

    pub(crate) fn from_unix_nanos(nanos: i128, zone: Zone) -> Self {
        let second = i128::from(NANOS_PER_SECOND);
        Self::from_unix(nanos.div_euclid(second) as i64, nanos.rem_euclid(second) as u32, zone)
    }

    /// The instant at which clocks in `zone` show `civil`.
    pub(crate) fn from_civil(civil: Civil, nanos: u32, zone: Zone) -> Self {
        let shown = civil.to_seconds();
        let corrected = |guess| shown.wrapping_sub(zone.at(guess).offset);
        Self::from_unix(corrected(corrected(shown)), nanos, zone)
    }

    /// What the clocks of its zone show.
    pub(crate) fn civil(&self) -> Civil {
        Civil::from_seconds(self.seconds.wrapping_add(self.zone.at(self.seconds).offset))
    }

    pub(crate) fn in_zone(&self, zone: Zone) -> Self {
        Self::from_unix(self.seconds, self.nanos, zone)
    }

    pub(crate) fn unix_nanos(&self) -> i128 {
        i128::from(self.seconds) * i128::from(NANOS_PER_SECOND) + i128::from(self.nanos)
    }

    pub(crate) fn plus(&self, duration: Duration) -> Self {
        let monotonic = self.monotonic.and_then(|age| age.0.checked_add(duration.0)).map(Duration);
        Self { monotonic, ..Self::from_unix_nanos(self.unix_nanos() + i128::from(duration.0), self.zone.clone()) }
    }

    pub(crate) fn since(&self, earlier: &Self) -> Duration {
        Duration::saturating(self.unix_nanos() - earlier.unix_nanos())
    }

    /// Rounds down, or to the nearest, to a multiple of `unit` counted from the zero time.
    pub(crate) fn round(&self, Duration(unit): Duration, nearest: bool) -> Self {
        let excess = (self.unix_nanos() - Self::ZERO.unix_nanos()).rem_euclid(unit.max(1).into()) as i64;
        let step = if nearest && excess >= unit.max(1) - excess { unit - excess } else { -excess };
        Self { monotonic: None, ..self.plus(Duration(step)) }
    }
}

impl std::fmt::Display for Time {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(&String::from_utf8_lossy(&self.format(b"2006-01-02 15:04:05.999999999 -0700 MST")))?;
        let Some(Duration(age)) = self.monotonic else { return Ok(()) };
        let (seconds, nanos) = ((age / NANOS_PER_SECOND).abs(), (age % NANOS_PER_SECOND).abs());
        write!(f, " m={}{seconds}.{nanos:09}", if age < 0 { '-' } else { '+' })
    }
}
