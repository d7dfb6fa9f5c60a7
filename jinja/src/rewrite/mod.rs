//! Rewrites a Jinja2 template into one that minijinja runs the way Jinja2 would.
//!
//! minijinja has no hooks for operators, attribute access or scoping. So its tokens are read here by Jinja2's
//! grammar, and written out again with only control flow left to it:
//!
//! - Every operation becomes a filter from `runtime::primitives`: `a.b + 1` turns into `a|get('b')|add(1)`.
//! - Every name is declared at the top of its frame, as Jinja2's compiler does; see [`frames`].
//! - Whitespace control and custom delimiters are applied, so the result always has the default syntax.
//!
//! Each operation stays on the line it came from, so minijinja's line numbers hold for the original.

mod composition;
mod expressions;
mod frames;
mod operands;
mod statements;
mod tokens;

use std::fmt::Write;
use std::sync::Arc;

use minijinja::machinery::Token;

use self::frames::{Frames, Hole};
use self::tokens::Tokens;
use crate::error::{Error, Result, Source};
use crate::settings::Settings;
use crate::{files, limits};

/// minijinja counts so few steps for text that repeating a longer piece could exhaust memory first.
const LONG_TEXT: usize = 256;
const SHORT_CHAIN: usize = 40;
const MAX_CHAIN: usize = 1000;

/// A template, ready for minijinja.
#[derive(Debug)]
pub struct Rewritten {
    pub code: String,
    /// The names that the template assigns, for suggestions.
    pub assigned: Vec<String>,
    /// Whether minijinja may recurse far: along a long chain, or into other templates.
    pub needs_stack: bool,
}

/// Rewrites `body`, which is the end of `source`. `id` keeps its names apart from those of other templates.
pub fn rewrite(source: &Arc<Source>, body: &str, settings: &Settings, id: usize) -> Result<Rewritten> {
    files::check_template(source)?;
    let first_line = 1 + usize::from(body.len() < source.text.len());
    let (text, masked) = tokens::prepare(body);
    let tokens = Tokens::read(&text, &masked, settings, first_line).map_err(|(error, line)| error.at(source, line))?;
    let notices_sharing = tokens.words().any(notices_sharing);
    let mut rewriter = Rewriter {
        tokens,
        settings,
        frames: Frames::new(id),
        out: String::with_capacity(body.len() * 3 / 2),
        holes: Vec::new(),
        line: 1,
        serial: 0,
        height: 0,
        names_read: 0,
        notices_sharing,
        last_call: 0..0,
        in_tag_that_prints: false,
        capturing: 0,
        extends: false,
        needs_stack: false,
    };
    rewriter.template().map_err(|error| error.at(source, rewriter.tokens.line()))?;
    let Rewriter { frames, out, holes, needs_stack, .. } = rewriter;
    Ok(Rewritten { code: frames.fill(&out, &holes), assigned: frames.assigned(), needs_stack })
}

/// Whether a template with this word may change a list or a dict, or notice that two are one object.
fn notices_sharing(word: &str) -> bool {
    matches!(word, "append" | "extend" | "insert" | "pop" | "remove" | "sort" | "reverse" | "clear")
        || matches!(word, "update" | "setdefault" | "popitem" | "__setitem__" | "__delitem__")
        || matches!(word, "sameas" | "to_yaml" | "to_nice_yaml" | "import")
}

struct Rewriter<'a> {
    tokens: Tokens<'a>,
    settings: &'a Settings,
    frames: Frames<'a>,
    out: String,
    /// What can only be written once every frame is known, and where.
    holes: Vec<(usize, Hole)>,
    /// The line that `out` has reached.
    line: usize,
    /// Numbers the helper variables.
    serial: usize,
    /// The height of the expression being written.
    height: usize,
    /// An expression is constant if this does not grow while it is read.
    names_read: usize,
    notices_sharing: bool,
    /// Where the latest call is in `out`.
    last_call: std::ops::Range<usize>,
    in_tag_that_prints: bool,
    /// How many enclosing tags collect their output as a value.
    capturing: usize,
    extends: bool,
    needs_stack: bool,
}

/// Writes to the rewritten template.
macro_rules! emit {
    ($rewriter:expr, $($text:tt)*) => {{
        let text = format!($($text)*);
        $rewriter.out.push_str(&text);
    }};
}
use emit;

impl Rewriter<'_> {
    fn template(&mut self) -> Result<()> {
        self.hole(Hole::Declarations);
        self.push(if self.settings.autoescape { "{%autoescape true%}" } else { "" });
        self.body(&[])?;
        self.push(if self.settings.autoescape { "{%endautoescape%}" } else { "" });
        Ok(())
    }

    fn push(&mut self, text: &str) {
        self.out.push_str(text);
    }

    fn hole(&mut self, kind: fn(usize) -> Hole) {
        self.holes.push((self.out.len(), kind(self.frames.current)));
    }

    /// minijinja walks chains of filters and of `elif` by recursion.
    fn check_chain(&mut self, length: usize) -> Result<()> {
        self.needs_stack |= length > SHORT_CHAIN;
        if length > MAX_CHAIN {
            return Err(Error::limit(format!("more than {MAX_CHAIN} operations or branches are chained")));
        }
        Ok(())
    }

    fn next_serial(&mut self) -> usize {
        self.serial += 1;
        self.serial
    }

    /// Catches up with the line of the latest token. Only valid inside a tag.
    fn keep_line(&mut self) {
        let missing = self.tokens.line().saturating_sub(self.line);
        self.out.extend(std::iter::repeat_n('\n', missing));
        self.line += missing;
    }

    /// Starts a tag.
    fn open(&mut self, delimiter: &str, text: &str) {
        self.height = 0;
        self.push(delimiter);
        self.keep_line();
        self.push(text);
    }

    /// Returns what `write` wrote, on one line, for use further on.
    fn detached<T>(&mut self, write: impl FnOnce(&mut Self) -> Result<T>) -> Result<(String, T)> {
        let (start, line) = (self.out.len(), std::mem::replace(&mut self.line, usize::MAX));
        let result = write(self)?;
        self.line = line;
        Ok((self.out.split_off(start), result))
    }

    fn string_literal(&mut self, text: &str) {
        self.out.push('\'');
        for c in text.chars() {
            match c {
                '\'' | '\\' | '\n' => _ = write!(self.out, "\\x{:02x}", u32::from(c)),
                _ => self.out.push(c),
            }
        }
        self.out.push('\'');
    }

    fn text(&mut self, text: &str) {
        if text.len() >= LONG_TEXT && !self.frames.is_top_level() {
            emit!(self, "{{{{{}|charge}}}}", text.len());
        }
        let looks_like_tag = text.contains('{') && (text.ends_with('{') || Settings::default().might_be_template(text));
        if looks_like_tag || self.settings.newline != "\n" {
            self.push("{{");
            self.string_literal(&text.replace('\n', &self.settings.newline));
            self.push("}}");
        } else {
            self.line += text.bytes().filter(|byte| *byte == b'\n').count();
            self.push(text);
        }
    }

    /// Rewrites text and tags up to one of the keywords in `ends`, and returns that keyword.
    fn body(&mut self, ends: &[&'static str]) -> Result<&'static str> {
        let opened = self.tokens.position();
        loop {
            match self.tokens.next() {
                Some(&Token::TemplateData(text)) => self.text(text),
                Some(Token::VariableStart) => {
                    self.in_tag_that_prints = true;
                    self.print(|this| this.tuple(Self::expression))?;
                    self.in_tag_that_prints = false;
                    self.tokens.expect(&Token::VariableEnd)?;
                }
                Some(_) => {
                    let keyword = self.tokens.name()?;
                    if let Some(end) = ends.iter().find(|end| **end == keyword) {
                        return Ok(end);
                    }
                    limits::nested(|| self.statement(keyword, ends))?;
                    self.tokens.expect(&Token::BlockEnd)?;
                }
                None => {
                    let Some(end) = ends.last() else { return Ok("") };
                    self.tokens.rewind(opened);
                    return Err(Error::new(format!("this tag is never closed; expected `{end}`")));
                }
            }
        }
    }

    fn print(&mut self, value: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        // After `extends`, Jinja2 does not even evaluate what stands outside blocks.
        let is_skipped = self.extends && self.frames.is_top_level();
        self.push(if is_skipped { "{%if not extending%}" } else { "" });
        self.open("{{", "");
        value(self)?;
        self.push(if self.capturing > 0 { "|printed}}" } else { "}}" });
        self.push(if is_skipped { "{%endif%}" } else { "" });
        Ok(())
    }
}
