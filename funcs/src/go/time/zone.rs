//! Time zones, read from the system's database when first needed.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::{LazyLock, Mutex, PoisonError};

use jiff::Timestamp;
use jiff::tz::TimeZone;

use super::calendar::CYCLE_SECONDS;

/// Where Go looks for zone files, after `$ZONEINFO`.
const DATABASES: [&str; 4] = ["/usr/share/zoneinfo", "/usr/share/lib/zoneinfo", "/usr/lib/locale/TZ", "/etc/zoneinfo"];

/// The machine's zone. Go takes only a name or a file from `$TZ`, and UTC if that fails.
static LOCAL: LazyLock<Option<TimeZone>> = LazyLock::new(|| {
    let setting = std::env::var("TZ").unwrap_or_else(|_| "/etc/localtime".into());
    match setting.strip_prefix(':').unwrap_or(&setting) {
        "" | "UTC" => None,
        file if file.starts_with('/') => read(Path::new(file)),
        name => find(name),
    }
});

/// Go's `time.Location`.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Zone {
    Utc,
    Local,
    Fixed { name: String, offset: i64 },
    Named(TimeZone),
}

/// How a zone's clocks stand at some instant.
pub(crate) struct Reading {
    /// Such as `CET`; may be empty.
    pub(crate) abbreviation: String,
    /// Seconds east of UTC.
    pub(crate) offset: i64,
    pub(crate) daylight_saving: bool,
}

impl Zone {
    /// Looks up a name such as `Asia/Tokyo`. No name leads outside the database.
    pub(crate) fn named(name: &str) -> Option<Self> {
        static LOADED: Mutex<BTreeMap<String, TimeZone>> = Mutex::new(BTreeMap::new());
        match name {
            "" | "UTC" => Some(Self::Utc),
            "Local" => Some(Self::Local),
            _ if name.contains("..") || name.starts_with(['/', '\\']) => None,
            _ => {
                let mut loaded = LOADED.lock().unwrap_or_else(PoisonError::into_inner);
                if !loaded.contains_key(name) {
                    loaded.insert(name.into(), find(name)?);
                }
                loaded.get(name).cloned().map(Self::Named)
            }
        }
    }

    pub(crate) fn name(&self) -> &str {
        match self {
            Self::Utc => "UTC",
            Self::Local => LOCAL.as_ref().and_then(TimeZone::iana_name).unwrap_or("UTC"),
            Self::Fixed { name, .. } => name,
            Self::Named(rules) => rules.iana_name().unwrap_or_default(),
        }
    }

    /// The offset that an abbreviation means when clocks show `shown`, or else the first that it ever meant.
    pub(super) fn offset_called(&self, abbreviation: &str, shown: i64) -> Option<i64> {
        // A zone with daylight saving changes for ever. This many changes cover its history.
        let changes = self.rules()?.following(Timestamp::MIN).take(500);
        let named = changes.filter(|change| change.abbreviation() == abbreviation);
        let first = Some(self.at(i64::MIN))
            .filter(|reading| reading.abbreviation == abbreviation)
            .map(|reading| reading.offset);
        let offsets: Vec<i64> = first.into_iter().chain(named.map(|change| change.offset().seconds().into())).collect();
        let mut readings = offsets.iter().map(|offset| self.at(shown - offset));
        let in_force = readings.find(|reading| reading.abbreviation == abbreviation);
        in_force.map(|reading| reading.offset).or(offsets.first().copied())
    }

    fn rules(&self) -> Option<&TimeZone> {
        match self {
            Self::Utc | Self::Fixed { .. } => None,
            Self::Local => LOCAL.as_ref(),
            Self::Named(rules) => Some(rules),
        }
    }

    pub(crate) fn at(&self, seconds: i64) -> Reading {
        let fixed = |name: &str, offset| Reading { abbreviation: name.into(), offset, daylight_saving: false };
        if let Self::Fixed { name, offset } = self {
            return fixed(name, *offset);
        }
        let Some(rules) = self.rules() else { return fixed("UTC", 0) };
        // Far in the future, the rules repeat with the calendar.
        let seconds = if seconds > CYCLE_SECONDS { CYCLE_SECONDS + seconds % CYCLE_SECONDS } else { seconds };
        let info = rules.to_offset_info(Timestamp::from_second(seconds).unwrap_or(Timestamp::MIN));
        Reading { daylight_saving: info.dst().is_dst(), ..fixed(info.abbreviation(), info.offset().seconds().into()) }
    }
}

fn find(name: &str) -> Option<TimeZone> {
    let mut databases =
        std::env::var_os("ZONEINFO").filter(|path| !path.is_empty()).into_iter().chain(DATABASES.map(Into::into));
    databases.find_map(|database| TimeZone::tzif(name, &std::fs::read(Path::new(&database).join(name)).ok()?).ok())
}

fn read(file: &Path) -> Option<TimeZone> {
    TimeZone::tzif("Local", &std::fs::read(file).ok()?).ok()
}
