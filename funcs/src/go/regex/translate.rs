//! Rewrites a Go pattern in the syntax that `regex` and `regex-lite` share.
//!
//! Flags are applied here and classes are spelled out, so neither engine's own idea of `\d` or of case matters.

use std::fmt::Write;

use regex_syntax::hir::ClassUnicode;

use super::class;

/// What is wrong with a pattern, in Go's words.
pub(super) type Problem = &'static str;

/// How deep groups may nest. The engines compile recursively.
pub(super) const MAX_NESTING: usize = 250;
/// The largest count in `{n,m}`, and the largest product of nested counts.
const MAX_COPIES: u32 = 1000;

const ANCHORS: [(&str, &str); 4] = [(r"\A", r"\A"), (r"\z", r"\z"), (r"\b", r"(?-u:\b)"), (r"\B", r"(?-u:\B)")];

#[derive(Clone, Copy, Default)]
struct Flags {
    fold: bool,
    multi_line: bool,
    dot_newline: bool,
    lazy: bool,
}

/// Something that can be repeated, or a group that is still open.
#[derive(Clone, Copy, Default)]
struct Item {
    /// Where it starts in the output.
    start: usize,
    /// The most copies of any part that counted repetitions make.
    copies: u32,
    repeated: bool,
}

#[derive(Default)]
struct Translator<'a> {
    rest: &'a str,
    out: String,
    names: Vec<String>,
    flags: Flags,
    /// Each open group, with the flags in force outside it.
    open: Vec<(Item, Flags)>,
    last: Option<Item>,
}

/// Returns the translated pattern and the names of its groups.
pub(super) fn translate(pattern: &str) -> Result<(String, Vec<String>), Problem> {
    let mut translator = Translator { rest: pattern, ..Translator::default() };
    while !translator.rest.is_empty() {
        translator.token()?;
    }
    if translator.open.is_empty() { Ok((translator.out, translator.names)) } else { Err("missing closing )") }
}

/// Takes `prefix` off `rest` if it is there.
pub(super) fn eat(rest: &mut &str, prefix: &str) -> bool {
    rest.strip_prefix(prefix).map(|after| *rest = after).is_some()
}

/// Takes one character off `rest`.
pub(super) fn next(rest: &mut &str) -> Option<char> {
    rest.chars().next().inspect(|c| *rest = &rest[c.len_utf8()..])
}

impl Translator<'_> {
    fn token(&mut self) -> Result<(), Problem> {
        let Flags { fold, multi_line, dot_newline, .. } = self.flags;
        let rest = &mut self.rest;
        if let Some(counts) = repetition(rest) {
            self.repeat(counts)?;
        } else if eat(rest, "(") {
            self.open_group()?;
        } else if eat(rest, ")") {
            let (group, flags) = self.open.pop().ok_or("unexpected )")?;
            self.flags = flags;
            self.out.push(')');
            self.finish(group);
        } else if eat(rest, "|") {
            self.out.push('|');
            self.last = None;
        } else if eat(rest, "^") {
            self.atom(if multi_line { "(?m:^)" } else { r"\A" });
        } else if eat(rest, "$") {
            self.atom(if multi_line { "(?m:$)" } else { r"\z" });
        } else if eat(rest, ".") {
            self.atom(if dot_newline { "(?s:.)" } else { "." });
        } else if eat(rest, "[") {
            let set = class::bracketed(rest, fold)?;
            self.set(&set);
        } else if eat(rest, r"\Q") {
            let quoted;
            (quoted, self.rest) = rest.split_once(r"\E").unwrap_or((rest, ""));
            quoted.chars().for_each(|c| self.literal(c.into()));
        } else if let Some((_, anchor)) = ANCHORS.iter().find(|(spelling, _)| eat(rest, spelling)) {
            self.atom(anchor);
        } else if let Some(set) = class::named(rest, fold)? {
            self.set(&set);
        } else {
            let code = class::character(rest)?;
            self.literal(code);
        }
        Ok(())
    }

    fn open_group(&mut self) -> Result<(), Problem> {
        let outer = self.flags;
        let name = if eat(&mut self.rest, "?P<") || eat(&mut self.rest, "?<") {
            let is_word = |name: &str| !name.is_empty() && name.bytes().all(|b| b == b'_' || b.is_ascii_alphanumeric());
            let (name, rest) =
                self.rest.split_once('>').filter(|(name, _)| is_word(name)).ok_or("invalid named capture")?;
            self.rest = rest;
            Some(name)
        } else if eat(&mut self.rest, "?") {
            if self.read_flags().ok_or("invalid or unsupported Perl syntax")? == ')' {
                return Ok(());
            }
            None
        } else {
            Some("")
        };
        if self.open.len() == MAX_NESTING {
            return Err("expression nests too deeply");
        }
        self.open.push((Item { start: self.out.len(), copies: 1, repeated: false }, outer));
        self.out.push_str(if name.is_some() { "(" } else { "(?:" });
        self.names.extend(name.map(String::from));
        self.last = None;
        Ok(())
    }

    /// Applies flags such as `i-s`, and returns the `:` or `)` that ends them.
    fn read_flags(&mut self) -> Option<char> {
        let mut on = true;
        loop {
            match next(&mut self.rest)? {
                'i' => self.flags.fold = on,
                'm' => self.flags.multi_line = on,
                's' => self.flags.dot_newline = on,
                'U' => self.flags.lazy = on,
                '-' if on && !self.rest.starts_with([':', ')']) => on = false,
                end @ (':' | ')') => return Some(end),
                _ => return None,
            }
        }
    }

    fn repeat(&mut self, (min, max): (u32, Option<u32>)) -> Result<(), Problem> {
        let lazy = eat(&mut self.rest, "?") != self.flags.lazy;
        let item = self.last.ok_or("missing argument to repetition operator")?;
        if repetition(&mut self.rest).is_some() {
            return Err("invalid nested repetition operator");
        }
        let copies = item.copies.max(1).saturating_mul(max.unwrap_or(min.max(1)));
        if copies > MAX_COPIES || max.is_some_and(|max| max < min) {
            return Err("invalid repeat count");
        }
        // Only something invisible, such as `(?i)`, lets one repetition follow another.
        if item.repeated {
            self.out.insert_str(item.start, "(?:");
            self.out.push(')');
        }
        let max = max.map(|max| max.to_string()).unwrap_or_default();
        let _ = write!(self.out, "{{{min},{max}}}{}", if lazy { "?" } else { "" });
        self.finish(Item { copies, repeated: true, ..item });
        Ok(())
    }

    fn literal(&mut self, code: u32) {
        match char::from_u32(code).filter(|_| !self.flags.fold) {
            Some(c) => {
                self.start_atom();
                push_escaped(&mut self.out, c);
            }
            None => self.set(&class::range(code, code, self.flags.fold)),
        }
    }

    fn set(&mut self, set: &ClassUnicode) {
        if set.ranges().is_empty() {
            return self.atom(r"[^\x00-\x{10FFFF}]");
        }
        self.atom("[");
        for range in set.iter() {
            push_escaped(&mut self.out, range.start());
            self.out.push('-');
            push_escaped(&mut self.out, range.end());
        }
        self.out.push(']');
    }

    fn atom(&mut self, text: &str) {
        self.start_atom();
        self.out.push_str(text);
    }

    fn start_atom(&mut self) {
        self.last = Some(Item { start: self.out.len(), copies: 1, repeated: false });
    }

    fn finish(&mut self, item: Item) {
        if let Some((group, _)) = self.open.last_mut() {
            group.copies = group.copies.max(item.copies);
        }
        self.last = Some(item);
    }
}

fn push_escaped(out: &mut String, c: char) {
    if regex_syntax::is_meta_character(c) {
        out.push('\\');
    }
    out.push(c);
}

/// Takes `*`, `+`, `?` or `{n,m}` off `rest`, as its least and greatest count. Any other `{` is a plain character.
fn repetition(rest: &mut &str) -> Option<(u32, Option<u32>)> {
    let mut ahead = *rest;
    let counts = match next(&mut ahead)? {
        '*' => (0, None),
        '+' => (1, None),
        '?' => (0, Some(1)),
        '{' => {
            let min = count(&mut ahead)?;
            let max = if eat(&mut ahead, ",") { count(&mut ahead) } else { Some(min) };
            eat(&mut ahead, "}").then_some((min, max))?
        }
        _ => return None,
    };
    *rest = ahead;
    Some(counts)
}

fn count(rest: &mut &str) -> Option<u32> {
    let (digits, after) = rest.split_at(rest.bytes().take_while(u8::is_ascii_digit).count());
    if digits.is_empty() || (digits.len() > 1 && digits.starts_with('0')) {
        return None;
    }
    *rest = after;
    Some(digits.parse().unwrap_or(u32::MAX))
}
