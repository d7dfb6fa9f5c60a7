//! Recognises the timestamps that go-yaml does, which are those that four layouts of Go's `time.Parse` accept.

use std::ops::RangeInclusive;

/// Whether `text` is a date, a date and time with `T` and a zone, or a date and time with a space and no zone.
pub fn is_timestamp(text: &[u8]) -> bool {
    text.get(4) == Some(&b'-') && Fields(text).timestamp() == Some(true)
}

/// The text not yet read.
struct Fields<'a>(&'a [u8]);

impl Fields<'_> {
    fn timestamp(&mut self) -> Option<bool> {
        self.date()?;
        if self.skip(b"Tt").is_some() {
            self.time()?;
            self.zone()?;
        } else if self.skip(b" ").is_some() {
            while self.skip(b" ").is_some() {}
            self.time()?;
        }
        Some(self.0.is_empty())
    }

    fn date(&mut self) -> Option<()> {
        let year = self.number(4..=4, 0..=9999)?;
        self.skip(b"-")?;
        let days = match self.number(1..=2, 1..=12)? {
            2 if year % 4 == 0 && (year % 100 != 0 || year % 400 == 0) => 29,
            2 => 28,
            4 | 6 | 9 | 11 => 30,
            _ => 31,
        };
        self.skip(b"-")?;
        self.number(1..=2, 1..=days).map(drop)
    }

    fn time(&mut self) -> Option<()> {
        self.number(1..=2, 0..=23)?;
        for _ in ["minute", "second"] {
            self.skip(b":")?;
            self.number(1..=2, 0..=59)?;
        }
        if self.skip(b".,").is_some() {
            self.number(1..=1, 0..=9)?;
            while self.skip(b"0123456789").is_some() {}
        }
        Some(())
    }

    fn zone(&mut self) -> Option<()> {
        if self.skip(b"Z").is_none() {
            self.skip(b"+-")?;
            self.number(2..=2, 0..=24)?;
            self.skip(b":")?;
            self.number(2..=2, 0..=60)?;
        }
        Some(())
    }

    fn number(&mut self, widths: RangeInclusive<usize>, values: RangeInclusive<u32>) -> Option<u32> {
        let width = self.0.iter().take(*widths.end()).take_while(|byte| byte.is_ascii_digit()).count();
        let value = self.0.split_off(..width)?.iter().fold(0, |sum, digit| sum * 10 + u32::from(digit - b'0'));
        (widths.contains(&width) && values.contains(&value)).then_some(value)
    }

    fn skip(&mut self, any_of: &[u8]) -> Option<()> {
        self.0 = self.0.split_first().filter(|(first, _)| any_of.contains(first))?.1;
        Some(())
    }
}
