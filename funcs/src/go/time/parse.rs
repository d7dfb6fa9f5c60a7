//! Reading a time by a layout, as Go's `time.ParseInLocation` does.

use super::layout::{Field, Pad, Token, shorten, tokens};
use super::{Civil, MONTHS, Time, WEEKDAYS, Zone};

/// What has been read so far, and what is left.
#[derive(Default)]
struct Reader<'a> {
    rest: &'a [u8],
    /// Its month and day are unused: those may be missing, or follow from the day of the year.
    civil: Civil,
    month: Option<i64>,
    day: Option<i64>,
    day_of_year: Option<i64>,
    afternoon: Option<bool>,
    nanos: u32,
    utc: bool,
    offset: Option<i64>,
    zone_name: String,
}

impl Time {
    /// Reads `text`, which is in the `local` zone unless it says otherwise.
    pub(crate) fn parse(layout: &[u8], text: &[u8], local: Zone) -> Option<Self> {
        let mut reader = Reader { rest: text, ..Reader::default() };
        let mut tokens = tokens(layout);
        let mut after_space = false;
        while let Some(token) = tokens.next() {
            let is_space = matches!(token, Token::Literal(b' '));
            if !(is_space && after_space) {
                reader.read(token)?;
            }
            after_space = is_space;
            // Seconds may have a fraction that the layout does not mention.
            let mut coming = tokens.clone().filter(|token| !matches!(token, Token::Literal(_)));
            if matches!(token, Token::Number(Field::Second, _))
                && !matches!(coming.next(), Some(Token::Fraction { .. }))
            {
                reader.optional_fraction();
            }
        }
        let civil = reader.date().filter(|_| reader.rest.is_empty())?;
        Some(reader.place(civil, local))
    }
}

impl Reader<'_> {
    fn read(&mut self, token: Token) -> Option<()> {
        match token {
            Token::Literal(b' ') => (self.skip_spaces(usize::MAX) > 0 || self.rest.is_empty()).then_some(())?,
            Token::Literal(byte) => self.eat(&[byte]).then_some(())?,
            Token::Number(field, pad) => self.field(field, pad)?,
            Token::MonthName { short } => self.month = Some(self.name(&MONTHS, short)? + 1),
            Token::WeekdayName { short } => drop(self.name(&WEEKDAYS, short)?),
            Token::HalfDay(words) => {
                self.afternoon = Some(words.iter().position(|word| self.eat(word.as_bytes()))? == 1)
            }
            Token::ZoneName if self.eat(b"UTC") => self.utc = true,
            Token::ZoneName => {
                self.zone_name = String::from_utf8_lossy(self.rest.split_off(..zone_name_length(self.rest)?)?).into();
            }
            Token::Offset { zulu: true, .. } if self.eat(b"Z") => self.utc = true,
            Token::Offset { colons, parts, .. } => self.offset = Some(self.utc_offset(colons, parts)?),
            Token::Fraction { trim: true, .. } => self.optional_fraction(),
            Token::Fraction { digits, .. } => self.fraction(digits)?,
        }
        Some(())
    }

    fn field(&mut self, field: Field, pad: Pad) -> Option<()> {
        let (least, most) = match (field, pad) {
            (Field::Hour, _) | (_, Pad::None) => (1, 2),
            (_, Pad::Zeros(width)) => (width, width),
            (_, Pad::Spaces(width)) => {
                self.skip_spaces(width - 1);
                (1, width)
            }
        };
        let number = self.number(least, most)?;
        let at_most = |limit| (number <= limit).then_some(number);
        match field {
            Field::Year => self.civil.year = number,
            Field::ShortYear => self.civil.year = number + if number >= 69 { 1900 } else { 2000 },
            Field::Month => self.month = Some(at_most(12).filter(|&month| month > 0)?),
            Field::Day => self.day = Some(number),
            Field::DayOfYear => self.day_of_year = Some(number),
            Field::Hour => self.civil.hour = at_most(23)?,
            Field::Hour12 => self.civil.hour = at_most(12)?,
            Field::Minute => self.civil.minute = at_most(59)?,
            Field::Second => self.civil.second = at_most(59)?,
        }
        Some(())
    }

    fn utc_offset(&mut self, colons: bool, parts: usize) -> Option<i64> {
        let sign = if self.eat(b"-") { -1 } else { self.eat(b"+").then_some(1)? };
        let mut seconds = 0;
        for (unit, limit) in [(3600, 24), (60, 60), (1, 60)].into_iter().take(parts) {
            if colons && unit != 3600 && !self.eat(b":") {
                return None;
            }
            seconds += unit * self.number(2, 2).filter(|&number| number <= limit)?;
        }
        Some(sign * seconds)
    }

    fn optional_fraction(&mut self) {
        if let [b'.' | b',', digits @ ..] = self.rest
            && let length @ 1.. = count_digits(digits)
        {
            self.fraction(length);
        }
    }

    fn fraction(&mut self, digits: usize) -> Option<()> {
        (self.eat(b".") || self.eat(b",")).then_some(())?;
        let kept = digits.min(9);
        self.nanos = self.number(kept, kept)? as u32 * 10u32.pow(9 - kept as u32);
        self.rest.split_off(..digits - kept).map(drop)
    }

    fn number(&mut self, least: usize, most: usize) -> Option<i64> {
        let length = self.rest.iter().take(most).take_while(|byte| byte.is_ascii_digit()).count();
        let digits = self.rest.split_off(..length).filter(|_| length >= least)?;
        Some(digits.iter().fold(0, |number, digit| number * 10 + i64::from(digit - b'0')))
    }

    fn name(&mut self, names: &[&str], short: bool) -> Option<i64> {
        let mut spellings = (0..).zip(names.iter().map(|name| shorten(name, short).as_bytes()));
        let (index, name) = spellings
            .find(|(_, name)| self.rest.get(..name.len()).is_some_and(|text| text.eq_ignore_ascii_case(name)))?;
        self.rest = &self.rest[name.len()..];
        Some(index)
    }

    fn eat(&mut self, text: &[u8]) -> bool {
        self.rest.strip_prefix(text).map(|rest| self.rest = rest).is_some()
    }

    fn skip_spaces(&mut self, most: usize) -> usize {
        (0..most).take_while(|_| self.eat(b" ")).count()
    }

    /// The date and time that were read, if they exist and agree with each other.
    fn date(&self) -> Option<Civil> {
        let hour = match (self.afternoon, self.civil.hour) {
            (Some(true), hour @ 0..12) => hour + 12,
            (Some(false), 12) => 0,
            (_, hour) => hour,
        };
        let (month, day) = match self.day_of_year {
            Some(day) => (1, day),
            None => (self.month.unwrap_or(1), self.day.unwrap_or(1)),
        };
        let date = Civil::from_seconds(Civil { month, day, hour, ..self.civil }.to_seconds());
        let agrees = self.month.is_none_or(|month| month == date.month) && self.day.is_none_or(|day| day == date.day);
        (agrees && date.year == self.civil.year).then_some(date)
    }

    /// Finds the zone: `local` wherever it fits what was read, else a made-up one.
    fn place(self, civil: Civil, local: Zone) -> Time {
        let (shown, name) = (civil.to_seconds(), self.zone_name);
        let (offset, zone) = if self.utc {
            (0, Zone::Utc)
        } else if let Some(offset) = self.offset {
            let reading = local.at(shown - offset);
            let fits = reading.offset == offset && (name.is_empty() || name == reading.abbreviation);
            (offset, if fits { local } else { Zone::Fixed { name, offset } })
        } else if name.is_empty() {
            return Time::from_civil(civil, self.nanos, local);
        } else if let Some(offset) = local.offset_called(&name, shown) {
            (offset, local)
        } else {
            // Go shows `GMT+3` three hours ahead, but reads it as UTC.
            let hours = name.strip_prefix("GMT").and_then(|hours| hours.parse().ok()).unwrap_or(0);
            (0, Zone::Fixed { name, offset: hours * 3600 })
        };
        Time::from_unix(shown - offset, self.nanos, zone)
    }
}

fn count_digits(text: &[u8]) -> usize {
    text.iter().take_while(|byte| byte.is_ascii_digit()).count()
}

/// How much of `text` looks like a zone's abbreviation.
fn zone_name_length(text: &[u8]) -> Option<usize> {
    let signed_hours = |text: &[u8]| {
        let [b'+' | b'-', rest @ ..] = text else { return None };
        let digits = &rest[..count_digits(rest)];
        (str::from_utf8(digits).ok()?.parse::<u8>().ok()? <= 23).then_some(1 + digits.len())
    };
    match text {
        [] | [_] | [_, _] => None,
        [b'C', b'h', b'S', b'T', ..] | [b'M', b'e', b'S', b'T', ..] => Some(4),
        [b'G', b'M', b'T', rest @ ..] => Some(3 + signed_hours(rest).unwrap_or(0)),
        [b'+' | b'-', ..] => signed_hours(text),
        _ => match &text[..text.iter().take(6).take_while(|byte| byte.is_ascii_uppercase()).count()] {
            name @ ([_, _, _] | [_, _, _, b'T'] | [_, _, _, _, b'T'] | b"WITA") => Some(name.len()),
            _ => None,
        },
    }
}
