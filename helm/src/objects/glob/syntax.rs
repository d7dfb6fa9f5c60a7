//! A pattern as it is written.

use std::iter::Peekable;
use std::str::Chars;

#[derive(PartialEq, Eq, Hash)]
pub(super) enum Element {
    Text(String),
    /// `?` or `[…]`
    One(Class),
    /// `*`
    Star,
    /// `**`
    Stars,
    /// `{a,b}`
    Braces(Vec<Vec<Element>>),
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Class {
    Among(String),
    Except(String),
    Range {
        low: char,
        high: char,
        negated: bool,
    },
    /// `?`, which acts as `[!/]` but does not count as the same element.
    Any,
}

impl Class {
    pub(super) fn holds(&self, character: char) -> bool {
        match self {
            Self::Among(members) => members.contains(character),
            Self::Except(members) => !members.contains(character),
            Self::Range { low, high, negated } => (low..=high).contains(&&character) != *negated,
            Self::Any => character != '/',
        }
    }
}

type Input<'a> = Peekable<Chars<'a>>;

/// None if the pattern is invalid.
pub(super) fn parse(pattern: &[u8]) -> Option<Vec<Element>> {
    let pattern = str::from_utf8(pattern).ok().filter(|text| !text.contains(char::REPLACEMENT_CHARACTER))?;
    sequence(&mut pattern.chars().peekable(), false)
}

fn sequence(input: &mut Input, in_braces: bool) -> Option<Vec<Element>> {
    let is_special = |next: &char| matches!(next, '?' | '*' | '[' | '{') || (in_braces && matches!(next, ',' | '}'));
    let mut elements = Vec::new();
    loop {
        let text = literal(input, is_special);
        if !text.is_empty() {
            elements.push(Element::Text(text));
        }
        elements.push(match input.next_if(|next| !matches!(next, ',' | '}')) {
            None => return Some(elements),
            Some('?') => Element::One(Class::Any),
            Some('*') if input.next_if_eq(&'*').is_some() => Element::Stars,
            Some('*') => Element::Star,
            Some('[') => Element::One(class(input)?),
            Some(_) => {
                let mut choices = vec![sequence(input, true)?];
                while input.next() == Some(',') {
                    choices.push(sequence(input, true)?);
                }
                Element::Braces(choices)
            }
        });
    }
}

fn literal(input: &mut Input, ends: impl Fn(&char) -> bool) -> String {
    let mut text = String::new();
    while let Some(next) = input.next_if(|next| !ends(next)) {
        text.extend(if next == '\\' { input.next() } else { Some(next) });
    }
    text
}

/// A class is one range or one list, never a mix.
fn class(input: &mut Input) -> Option<Class> {
    let negated = input.next_if_eq(&'!').is_some();
    let class = if input.clone().nth(1) == Some('-') {
        let (low, high) = (input.next()?, input.nth(1)?);
        (low <= high).then_some(Class::Range { low, high, negated })
    } else {
        let members = Some(literal(input, |next| *next == ']')).filter(|members| !members.is_empty());
        members.map(if negated { Class::Except } else { Class::Among })
    };
    class.filter(|_| input.next() == Some(']'))
}
