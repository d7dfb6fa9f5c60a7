//! Python's `re`, on fancy-regex.

mod translate;

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use fancy_regex::{Regex, RegexBuilder};
use foldhash::HashMap;

use self::translate::Translated;
use super::{Value, literal, text};
use crate::error::{Error, Result, fail};
use crate::limits;

const CACHE_SIZE: usize = 256;

pub type Captures<'t> = fancy_regex::Captures<'t, str>;

#[derive(Clone, Copy, Default)]
pub struct Flags {
    pub ignore_case: bool,
    pub multiline: bool,
}

/// Where a match must lie.
#[derive(Clone, Copy)]
pub enum Anchor {
    Anywhere,
    Start,
    Whole,
}

struct Compiled {
    regex: Regex,
    /// The same, matching only where the search starts and never matching nothing. None if it always would.
    advancing: OnceCell<Option<Regex>>,
}

/// A pattern, prepared for one subject.
pub struct Search<'t> {
    compiled: Rc<Compiled>,
    subject: &'t str,
    repeats_empty_group: bool,
}

fn compile(pattern: &str) -> Result<Regex> {
    Regex::new(pattern).map_err(|error| Error::new(format!("invalid regular expression: {error}")))
}

/// Whether `pattern` matches `subject`.
pub fn is_match(pattern: &str, anchor: Anchor, subject: &str) -> Result<bool> {
    Ok(Search::new(pattern, Flags::default(), anchor, subject)?.first()?.is_some())
}

impl<'t> Search<'t> {
    pub fn new(pattern: &str, flags: Flags, anchor: Anchor, subject: &'t str) -> Result<Self> {
        thread_local!(static CACHE: RefCell<HashMap<String, Rc<Compiled>>> = RefCell::default());
        let Translated { pattern: translated, repeats_empty_group } =
            translate::translate(pattern, flags, anchor, subject)?;
        let compiled = CACHE.with_borrow_mut(|cache| {
            if let Some(compiled) = cache.get(&translated) {
                return Ok(compiled.clone());
            } else if cache.len() >= CACHE_SIZE {
                cache.clear();
            }
            let compiled = Rc::new(Compiled { regex: compile(&translated)?, advancing: OnceCell::new() });
            cache.insert(translated, compiled.clone());
            Ok(compiled)
        })?;
        Ok(Self { compiled, subject, repeats_empty_group })
    }

    fn run(&self, regex: &Regex, start: usize) -> Result<Option<Captures<'t>>> {
        regex
            .captures_from_pos(self.subject, start)
            .map_err(|error| Error::limit(format!("regular expression: {error}")))
    }

    pub fn first(&self) -> Result<Option<Captures<'t>>> {
        self.run(&self.compiled.regex, 0)
    }

    /// Unlike Rust, Python allows an empty match right after another match, and retries in place after an empty one.
    fn after(&self, previous: &Captures<'t>) -> Result<Option<Captures<'t>>> {
        let Compiled { regex, advancing } = &*self.compiled;
        let span = span(previous);
        if !span.is_empty() {
            return self.run(regex, span.end);
        }
        let Some(next) = self.subject[span.end..].chars().next() else { return Ok(None) };
        let build = || RegexBuilder::new(&format!(r"\G(?:{})", regex.as_str())).find_not_empty(true).build().ok();
        match advancing.get_or_init(build).as_ref().map_or(Ok(None), |advancing| self.run(advancing, span.end))? {
            None => self.run(regex, span.end + next.len_utf8()),
            found => Ok(found),
        }
    }

    fn all(&self) -> impl Iterator<Item = Result<Captures<'t>>> {
        std::iter::successors(self.first().transpose(), |previous| self.after(previous.as_ref().ok()?).transpose())
    }

    fn group_count(&self) -> usize {
        self.compiled.regex.captures_len() - 1
    }

    /// Python lets a repeated group match once more, with nothing; Rust does not. What the group holds then differs.
    fn check_groups(&self) -> Result<()> {
        if self.repeats_empty_group && self.group_count() > 0 {
            return Err(Error::unsupported("reading groups where a repeated group can be empty, as in `(a*)*`"));
        }
        Ok(())
    }

    /// The index of a group given by number or by name.
    pub fn group_index(&self, group: &str) -> Result<usize> {
        if group != "0" {
            self.check_groups()?;
        }
        let numbered = group.parse().ok().filter(|index| *index <= self.group_count());
        let named = || self.compiled.regex.capture_names().position(|name| name == Some(group));
        numbered.or_else(named).ok_or_else(|| Error::new(format!("the pattern has no group `{group}`")))
    }

    /// `re.findall`.
    pub fn find_all(&self) -> Result<Value> {
        self.check_groups()?;
        Value::try_list(self.all().map(|captures| {
            let captures = captures?;
            let text = |index| Value::from(group(&captures, index).unwrap_or(""));
            Ok(match self.group_count() {
                count @ (0 | 1) => text(count),
                count => Value::tuple((1..=count).map(text)),
            })
        }))
    }

    /// `re.subn`: the new text, and how many of at most `limit` matches were replaced.
    pub fn replace(&self, replacement: &str, limit: usize) -> Result<(String, usize)> {
        let parts = self.parse_replacement(replacement)?;
        let (mut out, mut copied, mut count) = (String::new(), 0, 0);
        for captures in self.all().take(limit) {
            let captures = captures?;
            out.push_str(self.subject.get(copied..span(&captures).start).unwrap_or(""));
            for (text, index) in &parts {
                out.push_str(text);
                out.extend(index.and_then(|index| group(&captures, index)));
            }
            (copied, count) = (span(&captures).end, count + 1);
            limits::check_text(out.len(), 1)?;
        }
        Ok((out + &self.subject[copied..], count))
    }

    /// Pieces of text, each followed by a group or by nothing.
    fn parse_replacement(&self, mut rest: &str) -> Result<Vec<(String, Option<usize>)>> {
        let mut parts = Vec::new();
        while let Some(start) = rest.find('\\') {
            let (before, escape) = (&rest[..start], &rest[start + 1..]);
            let (width, name) = match escape.as_bytes() {
                [b'g', b'<', ..] if let Some(end) = escape.find('>') => (end + 1, Some(&escape[2..end])),
                [b'0'..=b'7', b'0'..=b'7', b'0'..=b'7', ..] => (3, None),
                [b'0', b'0'..=b'7', ..] => (2, None),
                [b'1'..=b'9', b'0'..=b'9', ..] => (2, Some(&escape[..2])),
                [b'1'..=b'9', ..] => (1, Some(&escape[..1])),
                [b'0' | b'a' | b'b' | b'f' | b'n' | b'r' | b't' | b'v' | b'\\', ..] => (1, None),
                [letter, ..] if !letter.is_ascii_alphabetic() => (0, None),
                _ => fail!("bad escape `\\{}` in the replacement", text::substring(escape, 0, 1)),
            };
            parts.push(match name {
                Some(name) => (before.to_owned(), Some(self.group_index(name)?)),
                None => (literal::unescape(&rest[..start + 1 + width])?, None),
            });
            rest = &escape[width..];
        }
        parts.push((rest.to_owned(), None));
        Ok(parts)
    }
}

fn span(captures: &Captures<'_>) -> std::ops::Range<usize> {
    captures.get(0).map_or(0..0, |whole| whole.range())
}

pub fn group<'t>(captures: &Captures<'t>, index: usize) -> Option<&'t str> {
    captures.get(index).map(|group| group.as_str())
}
