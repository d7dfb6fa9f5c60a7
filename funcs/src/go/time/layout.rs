//! Layouts, which show how `Mon Jan 2 15:04:05 MST 2006` would be written, and formatting by them.

use super::{MONTHS, Time, WEEKDAYS};

/// A number in a layout.
#[derive(Clone, Copy)]
pub(super) enum Field {
    Year,
    ShortYear,
    Month,
    Day,
    DayOfYear,
    Hour,
    Hour12,
    Minute,
    Second,
}

/// How a number is brought to a width.
#[derive(Clone, Copy)]
pub(super) enum Pad {
    None,
    Zeros(usize),
    Spaces(usize),
}

#[derive(Clone, Copy)]
pub(super) enum Token {
    Literal(u8),
    Number(Field, Pad),
    MonthName {
        short: bool,
    },
    WeekdayName {
        short: bool,
    },
    /// The words for before and after noon.
    HalfDay([&'static str; 2]),
    ZoneName,
    /// `parts` counts hours, minutes and seconds; `zulu` writes UTC as `Z`.
    Offset {
        zulu: bool,
        colons: bool,
        parts: usize,
    },
    /// `trim` drops trailing zeros.
    Fraction {
        separator: u8,
        digits: usize,
        trim: bool,
    },
}

/// Longer spellings come before their prefixes.
const SPELLINGS: [(&str, Token); 23] = [
    ("January", Token::MonthName { short: false }),
    ("Jan", Token::MonthName { short: true }),
    ("Monday", Token::WeekdayName { short: false }),
    ("Mon", Token::WeekdayName { short: true }),
    ("MST", Token::ZoneName),
    ("PM", Token::HalfDay(["AM", "PM"])),
    ("pm", Token::HalfDay(["am", "pm"])),
    ("2006", Token::Number(Field::Year, Pad::Zeros(4))),
    ("002", Token::Number(Field::DayOfYear, Pad::Zeros(3))),
    ("__2", Token::Number(Field::DayOfYear, Pad::Spaces(3))),
    ("_2", Token::Number(Field::Day, Pad::Spaces(2))),
    ("01", Token::Number(Field::Month, Pad::Zeros(2))),
    ("02", Token::Number(Field::Day, Pad::Zeros(2))),
    ("03", Token::Number(Field::Hour12, Pad::Zeros(2))),
    ("04", Token::Number(Field::Minute, Pad::Zeros(2))),
    ("05", Token::Number(Field::Second, Pad::Zeros(2))),
    ("06", Token::Number(Field::ShortYear, Pad::Zeros(2))),
    ("15", Token::Number(Field::Hour, Pad::Zeros(2))),
    ("1", Token::Number(Field::Month, Pad::None)),
    ("2", Token::Number(Field::Day, Pad::None)),
    ("3", Token::Number(Field::Hour12, Pad::None)),
    ("4", Token::Number(Field::Minute, Pad::None)),
    ("5", Token::Number(Field::Second, Pad::None)),
];

const OFFSETS: [(&str, usize); 5] = [("070000", 3), ("07:00:00", 3), ("0700", 2), ("07:00", 2), ("07", 1)];

pub(super) fn tokens(mut layout: &[u8]) -> impl Iterator<Item = Token> + Clone {
    std::iter::from_fn(move || {
        let literal = (Token::Literal(*layout.first()?), 1);
        let (token, length) = special(layout).unwrap_or(literal);
        layout = &layout[length..];
        Some(token)
    })
}

/// The token that starts `layout` and its length, unless it is plain text.
fn special(layout: &[u8]) -> Option<(Token, usize)> {
    match *layout {
        [sign @ (b'-' | b'Z'), ref rest @ ..] => {
            let (spelling, parts) = OFFSETS.into_iter().find(|(spelling, _)| rest.starts_with(spelling.as_bytes()))?;
            Some((Token::Offset { zulu: sign == b'Z', colons: spelling.contains(':'), parts }, 1 + spelling.len()))
        }
        [separator @ (b'.' | b','), digit @ (b'0' | b'9'), ..] => {
            let digits = layout[1..].iter().take_while(|&&byte| byte == digit).count();
            let ends = !layout.get(1 + digits).is_some_and(u8::is_ascii_digit);
            ends.then_some((Token::Fraction { separator, digits, trim: digit == b'9' }, 1 + digits))
        }
        [b'_', b'2', b'0', b'0', b'6', ..] => None,
        _ => {
            let (spelling, token) =
                SPELLINGS.into_iter().find(|(spelling, _)| layout.starts_with(spelling.as_bytes()))?;
            let in_word = matches!(spelling, "Jan" | "Mon") && layout.get(3).is_some_and(u8::is_ascii_lowercase);
            (!in_word).then_some((token, spelling.len()))
        }
    }
}

pub(super) fn shorten(name: &str, short: bool) -> &str {
    if short { &name[..3] } else { name }
}

impl Time {
    pub(crate) fn format(&self, layout: &[u8]) -> Vec<u8> {
        let (civil, reading) = (self.civil(), self.zone.at(self.seconds));
        let mut out = Vec::new();
        for token in tokens(layout) {
            let text = match token {
                Token::Literal(byte) => {
                    out.push(byte);
                    continue;
                }
                Token::Number(field, pad) => padded(
                    match field {
                        Field::Year => civil.year,
                        Field::ShortYear => (civil.year % 100).abs(),
                        Field::Month => civil.month,
                        Field::Day => civil.day,
                        Field::DayOfYear => civil.day_of_year(),
                        Field::Hour => civil.hour,
                        Field::Hour12 => (civil.hour + 11) % 12 + 1,
                        Field::Minute => civil.minute,
                        Field::Second => civil.second,
                    },
                    pad,
                ),
                Token::MonthName { short } => shorten(MONTHS[civil.month as usize - 1], short).into(),
                Token::WeekdayName { short } => shorten(WEEKDAYS[civil.weekday() as usize], short).into(),
                Token::HalfDay(words) => words[usize::from(civil.hour >= 12)].into(),
                Token::ZoneName if reading.abbreviation.is_empty() => offset(reading.offset, false, 2),
                Token::ZoneName => reading.abbreviation.clone(),
                Token::Offset { zulu: true, .. } if reading.offset == 0 => "Z".into(),
                Token::Offset { colons, parts, .. } => offset(reading.offset, colons, parts),
                Token::Fraction { separator, digits, trim } => {
                    let mut text = format!("{}{:09}", char::from(separator), self.nanos);
                    text.truncate(1 + digits);
                    if trim { text.trim_end_matches('0').trim_end_matches(['.', ',']).into() } else { text }
                }
            };
            out.extend(text.bytes());
        }
        out
    }
}

fn padded(number: i64, pad: Pad) -> String {
    match pad {
        Pad::None => number.to_string(),
        Pad::Zeros(width) => format!("{number:0width$}", width = width + usize::from(number < 0)),
        Pad::Spaces(width) => format!("{number:width$}"),
    }
}

fn offset(seconds: i64, colons: bool, parts: usize) -> String {
    let (sign, size) = if seconds <= -60 { ('-', -seconds) } else { ('+', seconds) };
    let numbers = [size / 3600, size / 60 % 60, size % 60].map(|number| padded(number, Pad::Zeros(2)));
    format!("{sign}{}", numbers[..parts].join(if colons { ":" } else { "" }))
}
