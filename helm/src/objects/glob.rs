//! The patterns of `.Files.Glob`, which are those of the Go library gobwas/glob.

use std::iter::Peekable;
use std::str::Chars;

/// Braces nested deeper than this make a pattern invalid.
const DEEPEST: usize = 100;

pub(super) struct Glob(Vec<Part>);

enum Part {
    Text(String),
    /// `?`
    One,
    /// `*`
    Segment,
    /// `**`
    Anything,
    /// `[a-z]` or `[!abc]`
    Class {
        ranges: Vec<(char, char)>,
        negated: bool,
    },
    /// `{a,b}`
    Either {
        choices: Vec<Vec<Part>>,
        length: Option<usize>,
    },
    /// `prefix**suffix` where the library lets the two overlap, so that `d/**/a` matches `d/a`.
    Ends(String, String),
}

impl Glob {
    /// Helm takes an invalid pattern to match everything.
    pub(super) fn new(pattern: &str) -> Self {
        Self(sequence(&mut pattern.chars().peekable(), 0).unwrap_or_else(|| vec![Part::Anything]))
    }

    pub(super) fn matches(&self, name: &str) -> bool {
        advance(&self.0, name, vec![0]).contains(&name.len())
    }
}

type Input<'a> = Peekable<Chars<'a>>;

fn sequence(input: &mut Input, depth: usize) -> Option<Vec<Part>> {
    let is_special = |next: &char| matches!(next, '?' | '*' | '[' | '{') || (depth > 0 && matches!(next, ',' | '}'));
    let mut parts = Vec::new();
    loop {
        let text = literal(input, is_special);
        if !text.is_empty() {
            parts.push(Part::Text(text));
        }
        parts.push(match input.next_if(|next| !matches!(next, ',' | '}')) {
            None => break,
            Some('?') => Part::One,
            Some('*') if input.next_if_eq(&'*').is_some() => Part::Anything,
            Some('*') => Part::Segment,
            Some('[') => class(input)?,
            Some(_) if depth == DEEPEST => return None,
            Some(_) => {
                let mut choices = vec![sequence(input, depth + 1)?];
                while input.next() == Some(',') {
                    choices.push(sequence(input, depth + 1)?);
                }
                Part::Either { length: assumed_length(&choices), choices }
            }
        });
    }
    Some(with_overlaps(parts))
}

fn literal(input: &mut Input, ends: impl Fn(&char) -> bool) -> String {
    let mut text = String::new();
    while let Some(next) = input.next_if(|next| !ends(next)) {
        text.extend(if next == '\\' { input.next() } else { Some(next) });
    }
    text
}

/// A class is one range or one list, never a mix.
fn class(input: &mut Input) -> Option<Part> {
    let negated = input.next_if_eq(&'!').is_some();
    let ranges: Vec<_> = if input.clone().nth(1) == Some('-') {
        let (low, high) = (input.next()?, input.nth(1)?);
        (low <= high).then_some((low, high)).into_iter().collect()
    } else {
        literal(input, |next| *next == ']').chars().map(|member| (member, member)).collect()
    };
    (input.next()? == ']' && !ranges.is_empty()).then_some(Part::Class { ranges, negated })
}

/// The number of characters that the library takes all choices to have. It overlooks any leading choices of open
/// length, so `d/{*.yaml,abc}` finds no YAML file.
fn assumed_length(choices: &[Vec<Part>]) -> Option<usize> {
    let length_of = |part: &Part| match part {
        Part::Text(text) => Some(text.chars().count()),
        Part::One | Part::Class { .. } => Some(1),
        Part::Either { length, .. } => *length,
        Part::Segment | Part::Anything | Part::Ends(..) => None,
    };
    let mut lengths = choices.iter().map(|choice| choice.iter().map(length_of).sum()).skip_while(Option::is_none);
    lengths.next()?.filter(|&first| lengths.all(|other| other == Some(first)))
}

/// The library tests exactly `prefix**suffix` by its two ends alone.
fn with_overlaps(parts: Vec<Part>) -> Vec<Part> {
    match &parts[..] {
        [Part::Text(prefix), Part::Anything, Part::Text(suffix)] => vec![Part::Ends(prefix.clone(), suffix.clone())],
        _ => parts,
    }
}

/// Every position of `name` that `parts` can lead to from one of `starts`.
fn advance(parts: &[Part], name: &str, mut starts: Vec<usize>) -> Vec<usize> {
    for part in parts {
        let mut ends = Vec::new();
        if let Part::Either { choices, length } = part {
            for choice in choices {
                match length.filter(|_| parts.len() > 1) {
                    None => ends.extend(advance(choice, name, starts.clone())),
                    Some(length) => starts.iter().for_each(|&start| {
                        let reached = advance(choice, name, vec![start]).into_iter();
                        ends.extend(reached.filter(|&end| name[start..end].chars().count() == length));
                    }),
                }
            }
        }
        for &start in &starts {
            let rest = &name[start..];
            let lengths = (0..=rest.len()).filter(|&length| rest.is_char_boundary(length));
            let one = |fits: &dyn Fn(char) -> bool| rest.chars().next().filter(|&c| fits(c)).map(char::len_utf8);
            let mut reach = |lengths: &mut dyn Iterator<Item = usize>| ends.extend(lengths.map(|by| start + by));
            match part {
                Part::Text(text) => reach(&mut rest.starts_with(text).then_some(text.len()).into_iter()),
                Part::One => reach(&mut one(&|next| next != '/').into_iter()),
                Part::Class { ranges, negated } => {
                    let holds = |next| ranges.iter().any(|&(low, high)| (low..=high).contains(&next)) != *negated;
                    reach(&mut one(&holds).into_iter());
                }
                Part::Segment => reach(&mut lengths.take_while(|&length| !rest[..length].ends_with('/'))),
                Part::Anything => reach(&mut lengths.into_iter()),
                Part::Ends(prefix, suffix) => {
                    reach(&mut lengths.filter(|&by| rest[..by].starts_with(prefix) && rest[..by].ends_with(suffix)));
                }
                Part::Either { .. } => {}
            }
        }
        ends.sort_unstable();
        ends.dedup();
        starts = ends;
    }
    starts
}
