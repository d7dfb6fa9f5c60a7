//! A short cut for usual command lines, since setting up clap takes as long as rendering a small chart.
//!
//! It knows only flags whose values need no checking. Any other word sends the whole line to clap.

use std::ffi::OsString;

/// Where a flag's value goes.
pub enum Field<'a> {
    Switch(&'a mut bool),
    /// The last one counts.
    One(&'a mut Option<String>),
    Many(&'a mut Vec<String>),
}

/// A group of flags whose `Default` is what clap makes of a line without any of them.
pub trait Usual: Default {
    /// `flag` has its dashes. Words that are not flags go to the field of [`POSITIONAL`].
    fn field(&mut self, flag: &str) -> Option<Field<'_>>;
}

pub const POSITIONAL: &str = "";

impl<A: Usual, B: Usual> Usual for (A, B) {
    fn field(&mut self, flag: &str) -> Option<Field<'_>> {
        self.0.field(flag).or_else(|| self.1.field(flag))
    }
}

/// What clap would make of `words`, or nothing. At least one of them must be positional.
pub fn read_usual<T: Usual>(words: &[OsString]) -> Option<T> {
    let (mut flags, mut words, mut has_positional) = (T::default(), words.iter(), false);
    while let Some(word) = words.next() {
        let word = word.to_str()?;
        let (flag, attached) = match word.split_once('=') {
            _ if !word.starts_with('-') => (POSITIONAL, Some(word)),
            Some((long, value)) if long.starts_with("--") => (long, Some(value)),
            _ => (word, None),
        };
        has_positional |= flag == POSITIONAL;
        let mut value = || attached.or_else(|| words.next()?.to_str()).map(String::from);
        match flags.field(flag)? {
            Field::Switch(switch) => *switch = attached.map_or(Ok(true), super::parse_switch).ok()?,
            Field::One(one) => *one = Some(value()?),
            Field::Many(many) => many.push(value()?),
        }
    }
    has_positional.then_some(flags)
}
