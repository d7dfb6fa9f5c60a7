//! Rewrites a Python pattern in fancy-regex's syntax.

use std::fmt::Write;

use super::{Anchor, Flags};
use crate::error::{Result, fail};
use crate::python::{literal, text};

pub struct Translated {
    pub pattern: String,
    /// Whether a group that can match nothing may repeat.
    pub repeats_empty_group: bool,
}

/// The subject decides two shortcuts: ASCII classes, which compile much faster, and `$` without lookahead.
pub fn translate(pattern: &str, flags: Flags, anchor: Anchor, subject: &str) -> Result<Translated> {
    let mut translator = Translator {
        rest: pattern,
        out: String::new(),
        mode: Mode { multiline: flags.multiline, verbose: false, ascii: subject.is_ascii() },
        outer: Vec::new(),
        ends_in_newline: subject.ends_with('\n'),
        can_repeat: false,
        emptiness: Emptiness::NEW,
        repeats_empty_group: false,
    };
    while let Some(c) = translator.next() {
        translator.token(c)?;
    }
    let (before, after) = match anchor {
        Anchor::Anywhere => ("", ""),
        Anchor::Start => (r"\A", ""),
        Anchor::Whole => (r"\A", r"\z"),
    };
    let pattern = format!("{before}(?{}:{}){after}", if flags.ignore_case { "i" } else { "" }, translator.out);
    Ok(Translated { pattern, repeats_empty_group: translator.repeats_empty_group })
}

#[derive(Clone, Copy)]
struct Mode {
    multiline: bool,
    verbose: bool,
    ascii: bool,
}

/// Which parts of the open group can match nothing.
#[derive(Clone, Copy)]
struct Emptiness {
    earlier_branch: bool,
    /// This branch, without its last item.
    start: bool,
    last: bool,
}

impl Emptiness {
    const NEW: Self = Self { earlier_branch: false, start: true, last: true };

    fn push(&mut self, item: bool) {
        (self.start, self.last) = (self.start && self.last, item);
    }

    fn whole(self) -> bool {
        self.earlier_branch || self.start && self.last
    }
}

struct Translator<'a> {
    rest: &'a str,
    out: String,
    mode: Mode,
    emptiness: Emptiness,
    /// The state outside each open group.
    outer: Vec<(Mode, Emptiness)>,
    repeats_empty_group: bool,
    ends_in_newline: bool,
    /// Whether a quantifier may come next.
    can_repeat: bool,
}

impl<'a> Translator<'a> {
    fn next(&mut self) -> Option<char> {
        let c = self.rest.chars().next()?;
        self.rest = &self.rest[c.len_utf8()..];
        Some(c)
    }

    fn eat(&mut self, token: &str) -> bool {
        self.rest.strip_prefix(token).map(|rest| self.rest = rest).is_some()
    }

    fn until(&mut self, end: char) -> Result<&'a str> {
        let Some((text, rest)) = self.rest.split_once(end) else { fail!("the regular expression lacks a `{end}`") };
        self.rest = rest;
        Ok(text)
    }

    fn literal(&mut self, c: char) {
        if c.is_ascii_alphanumeric() { self.out.push(c) } else { _ = write!(self.out, r"\x{{{:x}}}", u32::from(c)) }
    }

    fn token(&mut self, c: char) -> Result<()> {
        match c {
            ' ' | '\t'..='\r' if self.mode.verbose => return Ok(()),
            '#' if self.mode.verbose => {
                self.rest = self.rest.trim_start_matches(|c| c != '\n');
                return Ok(());
            }
            '*' | '+' | '?' => return self.repeat(&c.to_string()),
            '{' if let Some(bounds) = self.bounds() => return self.repeat(&bounds),
            '(' => {
                self.can_repeat = self.rest.starts_with("?P=");
                return self.group();
            }
            ')' => {
                let can_be_empty = self.emptiness.whole();
                self.close_group()?;
                self.emptiness.push(can_be_empty);
                self.out.push(')');
            }
            '|' => {
                self.emptiness = Emptiness { earlier_branch: self.emptiness.whole(), ..Emptiness::NEW };
                self.out.push('|');
            }
            '[' => self.class()?,
            '\\' => self.escape(false)?,
            '^' => self.out.push_str(if self.mode.multiline { "(?m:^)" } else { r"\A" }),
            '$' if self.mode.multiline => self.out.push_str("(?m:$)"),
            '$' => self.out.push_str(if self.ends_in_newline { r"(?=\n?\z)" } else { r"\z" }),
            '.' => self.out.push(c),
            _ => self.literal(c),
        }
        self.can_repeat = !matches!(c, '|' | '^' | '$');
        if self.can_repeat && c != ')' {
            self.emptiness.push([r"\A", r"\b", r"\B", r"\z"].iter().any(|anchor| self.out.ends_with(anchor)));
        }
        Ok(())
    }

    /// Reads `m,n}`. Anything else after a brace makes it an ordinary character.
    fn bounds(&mut self) -> Option<String> {
        let after = self.rest.trim_start_matches(|c: char| c.is_ascii_digit() || c == ',');
        let inside = &self.rest[..self.rest.len() - after.len()];
        self.rest = after.strip_prefix('}').filter(|_| !inside.is_empty() && inside.matches(',').count() <= 1)?;
        Some(format!("{{{}{inside}}}", if inside.starts_with(',') { "0" } else { "" }))
    }

    fn repeat(&mut self, quantifier: &str) -> Result<()> {
        if !std::mem::take(&mut self.can_repeat) {
            fail!("the regular expression has nothing for `{quantifier}` to repeat");
        }
        self.repeats_empty_group |= self.emptiness.last && quantifier != "?";
        self.emptiness.last |= matches!(quantifier, "*" | "?") || quantifier.starts_with("{0");
        self.out.push_str(quantifier);
        let modifier = ["?", "+"].into_iter().find(|modifier| self.eat(modifier));
        self.out.extend(modifier);
        Ok(())
    }

    fn close_group(&mut self) -> Result<()> {
        let Some(outer) = self.outer.pop() else { fail!("the regular expression has a stray `)`") };
        (self.mode, self.emptiness) = outer;
        Ok(())
    }

    fn group(&mut self) -> Result<()> {
        if self.eat("?#") {
            return self.until(')').map(drop);
        }
        self.outer.push((self.mode, std::mem::replace(&mut self.emptiness, Emptiness::NEW)));
        self.out.push('(');
        if self.eat("?P=") {
            let name = self.until(')')?;
            self.close_group()?;
            self.emptiness.push(true);
            _ = write!(self.out, "?P={name})");
        } else if self.eat("?P<") {
            let name = self.until('>')?;
            _ = write!(self.out, "?P<{name}>");
        } else if self.eat("?(") {
            let group = self.until(')')?;
            _ = if text::is_digits(group) { write!(self.out, "?({group})") } else { write!(self.out, "?(<{group}>)") };
        } else if let Some(kind) = ["?:", "?=", "?!", "?<=", "?<!", "?>"].into_iter().find(|kind| self.eat(kind)) {
            self.out.push_str(kind);
        } else if self.eat("?") {
            self.flags()?;
        }
        Ok(())
    }

    /// The rest of `(?flags)` or `(?flags:`.
    fn flags(&mut self) -> Result<()> {
        let (mut on, mut kept) = (true, String::new());
        let end = loop {
            match self.next() {
                Some('-') => on = false,
                Some('m') => self.mode.multiline = on,
                Some('x') => self.mode.verbose = on,
                Some('a') => self.mode.ascii = true,
                Some('u') => {}
                Some(flag @ ('i' | 's')) => {
                    kept.extend((!on && !kept.contains('-')).then_some('-'));
                    kept.push(flag);
                }
                Some(end @ (':' | ')')) => break end,
                _ => fail!("the regular expression has an unknown `(?` extension"),
            }
        };
        if end == ')' && !self.out.trim_start_matches(|c| "(?is)".contains(c)).is_empty() {
            fail!("flags for the whole regular expression must stand at its start");
        } else if end == ')' {
            self.outer.pop();
        }
        if end == ')' && kept.is_empty() {
            _ = self.out.pop()
        } else {
            _ = write!(self.out, "?{kept}{end}")
        }
        Ok(())
    }

    fn class(&mut self) -> Result<()> {
        let open = if self.eat("^") { "[^" } else { "[" };
        self.out.push_str(open);
        loop {
            self.class_member()?;
            if !self.rest.starts_with("-]") && self.eat("-") {
                if self.out.ends_with(']') {
                    fail!("the regular expression has a range that starts at a class such as `\\w`");
                }
                self.out.push('-');
                self.class_member()?;
            }
            if self.eat("]") {
                self.out.push(']');
                return Ok(());
            }
        }
    }

    fn class_member(&mut self) -> Result<()> {
        match self.next() {
            Some('\\') => return self.escape(true),
            Some(c) => self.literal(c),
            None => fail!("the regular expression lacks a `]`"),
        }
        Ok(())
    }

    fn escape(&mut self, in_class: bool) -> Result<()> {
        let escape = self.rest;
        let width = match escape.as_bytes() {
            [b'0'..=b'7', b'0'..=b'7', b'0'..=b'7', ..] | [b'x', ..] => 3,
            [first @ b'0'..=b'7', b'0'..=b'7', ..] if in_class || *first == b'0' => 2,
            [first @ b'0'..=b'7', ..] if in_class || *first == b'0' => 1,
            [b'u', ..] => 5,
            [b'U', ..] => 9,
            [b'a' | b'f' | b'n' | b'r' | b't' | b'v' | b'N', ..] => 1,
            [b'b', ..] if in_class => 1,
            _ => return self.special(in_class),
        };
        let code = text::substring(escape, 0, width);
        self.rest = &escape[code.len()..];
        literal::unescape(&format!("\\{code}"))?.chars().for_each(|c| self.literal(c));
        Ok(())
    }

    /// An escape that is not a character code.
    fn special(&mut self, in_class: bool) -> Result<()> {
        let Some(c) = self.next() else { fail!("the regular expression ends in a backslash") };
        let members = match (c.to_ascii_lowercase(), self.mode.ascii) {
            ('d', true) => "0-9",
            ('d', false) => r"\p{Nd}",
            ('w', true) => "0-9A-Za-z_",
            ('w', false) => r"\p{L}\p{N}_",
            ('s', true) => r"\t-\r\x1c-\x20",
            ('s', false) => r"\s\x1c-\x1f",
            _ => "",
        };
        match c {
            _ if !members.is_empty() => _ = write!(self.out, "[{}{members}]", if c.is_uppercase() { "^" } else { "" }),
            'A' | 'b' | 'B' if !in_class => self.out.extend(['\\', c]),
            'Z' if !in_class => self.out.push_str(r"\z"),
            '1'..='9' if !in_class => {
                let second = self.rest.starts_with(|c: char| c.is_ascii_digit()).then(|| self.next()).flatten();
                _ = write!(self.out, r"(?:\{c}{})", String::from_iter(second));
            }
            _ if c.is_ascii_alphanumeric() => fail!("bad escape `\\{c}` in the regular expression"),
            _ => self.literal(c),
        }
        Ok(())
    }
}
