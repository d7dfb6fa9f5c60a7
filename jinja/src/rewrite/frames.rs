//! Jinja2's scoping.
//!
//! The template, and each loop body, macro, block and `with`, is a frame. A name belongs to the outermost frame
//! that mentions it anywhere, and gets its first value when that frame starts. This is why a loop sees a fresh copy
//! of a variable that only the loop uses, and why a broken variable fails even in a branch that is not taken.

use std::fmt::Write;

use indexmap::{IndexMap, IndexSet};
use itertools::Itertools;

type Hasher = foldhash::fast::FixedState;

/// Text that depends on names further down, for one frame.
#[derive(Clone, Copy)]
pub enum Hole {
    /// The first value of each name.
    Declarations(usize),
    /// A list of names and values: what an included template sees.
    Locals(usize),
    /// A mention of every name that a macro uses, as minijinja misses some when it builds the closure.
    Closure(usize),
}

enum Origin {
    /// Looked up in the context; first used on this line.
    Context(usize),
    /// Assigned before any use in this frame.
    Unset,
    /// Set by the tag that opens the frame.
    Parameter,
    /// An expression, as for `loop` and a macro's parameters.
    Defined(String),
}

struct Symbol {
    origin: Origin,
    assigned: bool,
}

#[derive(Default)]
struct Frame<'a> {
    parent: Option<usize>,
    symbols: IndexMap<&'a str, Symbol, Hasher>,
    /// The names in this frame and in all frames inside it.
    mentioned: IndexSet<&'a str, Hasher>,
    /// Open `if` tags.
    conditions: usize,
}

pub struct Frames<'a> {
    frames: Vec<Frame<'a>>,
    pub current: usize,
    /// What every name starts with in the rewritten template.
    pub prefix: String,
}

impl<'a> Frames<'a> {
    pub fn new(template: usize) -> Self {
        Self { frames: vec![Frame::default()], current: 0, prefix: format!("v{template}_") }
    }

    fn frame(&mut self) -> &mut Frame<'a> {
        &mut self.frames[self.current]
    }

    /// Starts a frame, and returns the one to go back to. A block's frame does not see those around it.
    pub fn enter(&mut self, sees_outer: bool) -> usize {
        self.frames.push(Frame { parent: sees_outer.then_some(self.current), ..Frame::default() });
        std::mem::replace(&mut self.current, self.frames.len() - 1)
    }

    pub fn leave(&mut self, outer: usize) {
        let mentioned: Vec<_> = self.frame().mentioned.iter().copied().collect();
        self.current = outer;
        self.frame().mentioned.extend(mentioned);
    }

    pub fn is_top_level(&self) -> bool {
        self.current == 0
    }

    pub fn open_condition(&mut self) {
        self.frame().conditions += 1;
    }

    pub fn close_condition(&mut self) {
        self.frame().conditions -= 1;
    }

    /// What `name` is called in the rewritten template.
    pub fn local(&self, name: &str) -> String {
        [&self.prefix, name].concat()
    }

    fn mention(&mut self, name: &'a str, origin: Origin) -> &mut Symbol {
        self.frame().mentioned.insert(name);
        self.frame().symbols.entry(name).or_insert(Symbol { origin, assigned: false })
    }

    pub fn load(&mut self, name: &'a str, line: usize) {
        self.mention(name, Origin::Context(line));
    }

    pub fn store(&mut self, name: &'a str, line: usize) {
        let origin = if self.frame().conditions > 0 { Origin::Context(line) } else { Origin::Unset };
        self.mention(name, origin).assigned = true;
    }

    pub fn parameter(&mut self, name: &'a str) {
        self.frame().symbols.insert(name, Symbol { origin: Origin::Parameter, assigned: true });
    }

    /// Gives the frame the variable `name`, with the value of `expression`.
    pub fn define(&mut self, name: &'a str, expression: String) {
        self.frame().symbols.insert(name, Symbol { origin: Origin::Defined(expression), assigned: true });
    }

    /// Defines `name` if anything in the frame uses it without setting it first, and says whether so.
    pub fn provide(&mut self, name: &'a str, expression: String) -> bool {
        let frame = self.frame();
        let is_own = |symbol: &Symbol| !matches!(symbol.origin, Origin::Context(_));
        let wanted = frame.mentioned.contains(name) && !frame.symbols.get(name).is_some_and(is_own);
        if wanted {
            self.define(name, expression);
        }
        wanted
    }

    /// Counts `name` as used, without this frame needing its value.
    pub fn expose(&mut self, name: &'a str) {
        self.frame().mentioned.insert(name);
    }

    fn outwards(&self, frame: usize) -> impl Iterator<Item = &Frame<'a>> {
        std::iter::successors(self.frames.get(frame), |frame| self.frames.get(frame.parent?))
    }

    pub fn assigned(&self) -> Vec<String> {
        let symbols = self.frames.iter().flat_map(|frame| &frame.symbols);
        symbols.filter(|(_, symbol)| symbol.assigned).map(|(name, _)| (*name).to_owned()).collect()
    }

    /// Completes the rewritten template.
    pub fn fill(&self, code: &str, holes: &[(usize, Hole)]) -> String {
        let (mut out, mut copied) = (String::with_capacity(code.len() + 1024), 0);
        for &(offset, hole) in holes {
            out.push_str(&code[copied..offset]);
            copied = offset;
            match hole {
                Hole::Declarations(frame) => self.declare(&mut out, frame),
                Hole::Locals(frame) => {
                    let symbols = self.outwards(frame).flat_map(|frame| &frame.symbols);
                    let names = symbols.filter(|(_, symbol)| symbol.assigned).map(|(name, _)| name);
                    _ = write!(out, "[{}]", names.map(|name| format!("'{name}',{}", self.local(name))).join(","));
                }
                Hole::Closure(frame) => {
                    let names = self.frames[frame].mentioned.iter().map(|name| self.local(name));
                    _ = write!(out, "{{%if false%}}{{{{[context,{}]}}}}{{%endif%}}", names.format(","));
                }
            }
        }
        out + &code[copied..]
    }

    fn declare(&self, out: &mut String, frame: usize) {
        let prefix = &self.prefix;
        for (name, symbol) in &self.frames[frame].symbols {
            let is_outer = self.outwards(frame).skip(1).any(|outer| outer.symbols.contains_key(name));
            _ = match &symbol.origin {
                Origin::Parameter => Ok(()),
                Origin::Defined(expression) => write!(out, "{{%set {prefix}{name}={expression}%}}"),
                // Without this, a macro in a loop would see what the previous pass assigned.
                _ if is_outer && symbol.assigned => write!(out, "{{%set {prefix}{name}={prefix}{name}%}}"),
                _ if is_outer => Ok(()),
                Origin::Unset => write!(out, "{{%set {prefix}{name}=unset%}}"),
                Origin::Context(line) => write!(out, "{{%set {prefix}{name}=context|resolve('{name}',{line})%}}"),
            };
        }
    }
}
