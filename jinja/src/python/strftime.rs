//! Printing and reading times with `%` directives, in the C locale.

use jiff::ZonedDateTime;
use jiff::civil::Date;
use jiff::fmt::strtime;
use jiff::tz::{Offset, TimeZone};

use super::datetime::Time;
use super::text;
use crate::error::{Error, Result, fail};

const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];
const WEEKDAYS: [&str; 7] = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];

pub fn offset_text(offset: Offset, separator: &str) -> String {
    let minutes = offset.seconds().abs() / 60;
    format!("{}{:02}{separator}{:02}", if offset.is_negative() { '-' } else { '+' }, minutes / 60, minutes % 60)
}

/// The directives that stand for several others.
fn expansion(directive: char) -> Option<&'static str> {
    match directive {
        'c' => Some("%a %b %e %H:%M:%S %Y"),
        'x' => Some("%m/%d/%y"),
        'X' => Some("%H:%M:%S"),
        'r' => Some("%I:%M:%S %p"),
        _ => None,
    }
}

/// Python's `datetime.strftime`.
pub fn format_time(time: &Time, format: &str) -> Result<String> {
    let Some(civil) = time.civil() else { fail!("a timedelta cannot be formatted") };
    let zoned = civil.to_zoned_datetime(TimeZone::UTC).map_err(Error::new)?;
    expand(&zoned, format, &|directive| {
        Ok(match (directive, time.offset()) {
            ('f', _) => Some(format!("{:06}", civil.subsec_nanosecond() / 1000)),
            ('s', _) => Some(Time::Moment(civil, None).instant()?.as_second().to_string()),
            ('z' | 'Z', None) => Some(String::new()),
            ('z', Some(offset)) => Some(offset_text(offset, "")),
            ('Z', Some(offset)) if offset.is_zero() => Some("UTC".to_owned()),
            ('Z', Some(offset)) => Some(format!("UTC{}", offset_text(offset, ":"))),
            _ => None,
        })
    })
}

/// C's `strftime`, after `special` has had its say on each directive.
pub fn expand(zoned: &ZonedDateTime, format: &str, special: &dyn Fn(char) -> Result<Option<String>>) -> Result<String> {
    let (mut out, mut rest) = (String::new(), format);
    while let Some(start) = rest.find('%') {
        out.push_str(&rest[..start]);
        rest = &rest[start..];
        let mut after = rest[1..].trim_start_matches(|c| "-_^#0123456789".contains(c)).chars();
        let letter = after.next().unwrap_or(' ');
        let directive = &rest[..rest.len() - after.as_str().len()];
        rest = after.as_str();
        // jiff ignores `#`, and widths on anything but numbers.
        let has_width = directive.contains(|c| matches!(c, '1'..='9'));
        if "EO+".contains(letter) || directive.contains('#') || has_width && !"dejmyYHIMS".contains(letter) {
            return Err(Error::unsupported(format!("the directive `{directive}`")));
        }
        match (special(letter)?, expansion(letter)) {
            (Some(text), _) => out.push_str(&text),
            (None, Some(format)) => out.push_str(&expand(zoned, format, special)?),
            _ if "%aAbBCdDeFgGhHIjklmMnpPRsStTuUVwWyYzZ".contains(letter) => {
                out.push_str(&strtime::format(directive, zoned).map_err(Error::unsupported)?);
            }
            _ => out.push_str(directive),
        }
    }
    Ok(out + rest)
}

/// Python's `datetime.strptime`.
pub fn parse(text: &str, format: &str) -> Result<Time> {
    let mut reader = Reader { rest: text, fields: [1900, 1, 1, 0, 0, 0, 0], ..Reader::default() };
    let mismatch = || Error::new(format!("`{text}` does not match the format `{format}`"));
    let mut format = format.chars();
    let mut pending = "".chars();
    while let Some(c) = pending.next().or_else(|| format.next()) {
        let matched = if c != '%' {
            reader.literal(c)
        } else {
            let directive = pending.next().or_else(|| format.next()).unwrap_or(' ');
            match expansion(directive) {
                Some(more) => {
                    pending = more.chars();
                    Some(())
                }
                None if "%aAbBdefHIjmMpSuwyYzZ".contains(directive) => reader.directive(directive),
                None => return Err(Error::unsupported(format!("reading `%{directive}`"))),
            }
        };
        matched.ok_or_else(mismatch)?;
    }
    if reader.rest.is_empty() { reader.finish() } else { Err(mismatch()) }
}

#[derive(Default)]
struct Reader<'a> {
    rest: &'a str,
    fields: [i64; 7],
    twelve_hour: Option<i64>,
    afternoon: bool,
    day_of_year: Option<i64>,
    offset: Option<Offset>,
    after_space: bool,
}

impl Reader<'_> {
    fn literal(&mut self, wanted: char) -> Option<()> {
        let is_space = text::is_space(wanted);
        if !is_space {
            self.rest = self.rest.strip_prefix(|c: char| c.eq_ignore_ascii_case(&wanted))?;
        } else if !self.after_space {
            self.rest = self.rest.strip_prefix(text::is_space)?.trim_start_matches(text::is_space);
        }
        self.after_space = is_space;
        Some(())
    }

    /// The longest number of at most `width` digits that is in range.
    fn number(&mut self, width: usize, range: std::ops::RangeInclusive<i64>) -> Option<i64> {
        (1..=width).rev().find_map(|width| {
            let (digits, rest) = self.rest.split_at_checked(width).filter(|(digits, _)| text::is_digits(digits))?;
            let number = digits.parse().ok().filter(|number| range.contains(number))?;
            self.rest = rest;
            Some(number)
        })
    }

    /// The position of the name that comes next, with each cut to `width` letters.
    fn name(&mut self, names: &[&str], width: usize) -> Option<i64> {
        let index = names.iter().position(|name| {
            let name = text::substring(name, 0, width);
            let split = self.rest.split_at_checked(name.len()).filter(|(word, _)| word.eq_ignore_ascii_case(name));
            split.map(|(_, rest)| self.rest = rest).is_some()
        });
        Some(index? as i64)
    }

    fn directive(&mut self, directive: char) -> Option<()> {
        self.after_space = false;
        let name_width = if directive.is_ascii_lowercase() { 3 } else { usize::MAX };
        match directive {
            'Y' => {
                self.fields[0] =
                    self.rest.get(..4).filter(|year| text::is_digits(year)).and_then(|_| self.number(4, 0..=9999))?
            }
            'y' => self.fields[0] = self.number(2, 0..=99).map(|year| year + if year < 69 { 2000 } else { 1900 })?,
            'm' => self.fields[1] = self.number(2, 1..=12)?,
            'b' | 'B' => self.fields[1] = self.name(&MONTHS, name_width)? + 1,
            'd' | 'e' => self.fields[2] = self.number(2, 1..=31)?,
            'H' => self.fields[3] = self.number(2, 0..=23)?,
            'M' => self.fields[4] = self.number(2, 0..=59)?,
            'S' => self.fields[5] = self.number(2, 0..=61)?,
            'f' => {
                let before = self.rest.len();
                let digits = self.number(6, 0..=999_999)?;
                self.fields[6] = digits * 10_i64.pow((6 + self.rest.len() - before) as u32);
            }
            'I' => self.twelve_hour = Some(self.number(2, 1..=12)?),
            'p' => self.afternoon = self.name(&["am", "pm"], 2)? == 1,
            'j' => self.day_of_year = Some(self.number(3, 1..=366)?),
            'a' | 'A' => _ = self.name(&WEEKDAYS, name_width)?,
            'u' | 'w' => _ = self.number(1, 0..=7)?,
            'Z' => _ = self.name(&["utc", "gmt"], 3)?,
            'z' if self.literal('Z').is_some() => self.offset = Some(Offset::UTC),
            'z' => {
                let sign = self.name(&["-", "+"], 1)? * 2 - 1;
                let hours = self.number(2, 0..=23)?;
                self.literal(':');
                let minutes = hours * 60 + self.number(2, 0..=59)?;
                self.offset = Offset::from_seconds((sign * minutes * 60) as i32).ok();
            }
            _ => self.literal('%')?,
        }
        Some(())
    }

    fn finish(mut self) -> Result<Time> {
        if let Some(hour) = self.twelve_hour {
            self.fields[3] = hour % 12 + if self.afternoon { 12 } else { 0 };
        }
        if let Some(day) = self.day_of_year {
            let date =
                Date::new(self.fields[0] as i16, 1, 1).and_then(|date| date.with().day_of_year(day as i16).build());
            let date = date.map_err(Error::new)?;
            (self.fields[1], self.fields[2]) = (date.month().into(), date.day().into());
        }
        Time::from_fields(self.fields, self.offset)
    }
}
