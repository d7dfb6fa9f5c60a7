//! Tags for control flow and assignment.
//!
//! Each function starts after its keyword, and stops before the `%}` of its last tag. A value on its way to a
//! target is kept in the helper variable `value`.

use minijinja::machinery::Token;

use super::expressions::Rule;
use super::frames::Hole;
use super::operands::CONSTANTS;
use super::{Rewriter, emit};
use crate::error::{Error, Result, fail};
use crate::limits;

const KEYWORDS: &[&str] = &[
    "if",
    "for",
    "set",
    "with",
    "filter",
    "autoescape",
    "print",
    "macro",
    "call",
    "block",
    "extends",
    "include",
    "import",
    "from",
    "raw",
];

/// The left side of an assignment.
pub(super) enum Target<'a> {
    Name(&'a str),
    Attribute { namespace: &'a str, name: &'a str },
    Tuple(Vec<Target<'a>>),
}

/// What makes an assignment.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Binding {
    Statement,
    /// An import, whose names are not passed on to importers of this template.
    Import,
    /// The tag that opens the frame.
    Parameter,
}

impl<'a> Rewriter<'a> {
    pub(super) fn statement(&mut self, keyword: &str, ends: &[&str]) -> Result<()> {
        if self.extends && self.frames.is_top_level() && matches!(keyword, "include" | "call" | "filter") {
            return Err(Error::unsupported(format!(
                "`{keyword}` outside the blocks of a template that extends another"
            )));
        }
        match keyword {
            "if" => self.branches(),
            "for" => self.for_loop(),
            "set" => self.set(),
            "with" => self.with(),
            "filter" => self.filter_block(),
            "autoescape" => self.autoescape(),
            "print" => self.print_each(),
            "macro" => self.macro_definition(),
            "call" => self.call_block(),
            "block" => self.block(),
            "extends" => self.extends(),
            "include" => self.include(),
            "import" => self.import(),
            "from" => self.import_names(),
            _ => {
                let expected = ends.last().map(|end| format!("; the open tag ends with `{end}`")).unwrap_or_default();
                let error = Error::new(format!("unknown tag `{keyword}`{expected}")).about(keyword);
                Err(match keyword {
                    "do" | "break" | "continue" => {
                        error.with_help("Ansible does not enable this Jinja extension by default")
                    }
                    _ => error.suggest(keyword, ends.iter().chain(KEYWORDS)),
                })
            }
        }
    }

    /// The end of an opening tag, and the body after it.
    pub(super) fn tag_body(&mut self, ends: &[&'static str]) -> Result<&'static str> {
        self.tokens.eat(&Token::Colon);
        self.tokens.expect(&Token::BlockEnd)?;
        self.body(ends)
    }

    /// A body in a frame of its own, which `prologue` may give parameters.
    fn scope(&mut self, end: &'static str, prologue: impl FnOnce(&mut Self)) -> Result<()> {
        let outer = self.frames.enter(true);
        self.push("{%with%}");
        prologue(self);
        self.hole(Hole::Declarations);
        self.tag_body(&[end])?;
        self.push("{%endwith%}");
        self.frames.leave(outer);
        Ok(())
    }

    /// Runs `write` for a body whose output becomes a value.
    pub(super) fn captured<T>(&mut self, write: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.capturing += 1;
        let result = write(self);
        self.capturing -= 1;
        result
    }

    /// Writes a whole tag: `before`, an expression, and `after`.
    pub(super) fn tag(&mut self, before: &str, value: Rule<'a>, after: &str) -> Result<()> {
        self.open("{%", before);
        value(self)?;
        self.out.extend([after, "%}"]);
        Ok(())
    }

    fn branches(&mut self) -> Result<()> {
        self.frames.open_condition();
        let mut keyword = "if";
        for count in 0.. {
            self.check_chain(count)?;
            keyword = match keyword {
                "endif" => break,
                "else" => {
                    self.push("{%else%}");
                    self.tag_body(&["endif"])?
                }
                _ => {
                    self.tag(
                        if keyword == "if" { "if " } else { "elif " },
                        |this| this.tuple(Self::or).and_then(|()| this.condition()),
                        "",
                    )?;
                    self.tag_body(&["elif", "else", "endif"])?
                }
            };
        }
        self.push("{%endif%}");
        self.frames.close_condition();
        Ok(())
    }

    /// The loop itself is a `runtime::Loop`; minijinja's only repeats the body. Its condition is a macro, as Jinja2
    /// tests each item just before it is needed.
    fn for_loop(&mut self) -> Result<()> {
        let id = self.next_serial();
        let target = self.targets(false)?;
        if matches!(target, Target::Name("loop")) {
            fail!("a loop's own variable cannot be called `loop`");
        }
        self.tokens.expect(&Token::Ident("in"))?;
        self.open("{%", &format!("set loop{id}="));
        self.tuple(Self::or)?;
        if !matches!(self.tokens.peek(0), Some(Token::Ident("if" | "recursive"))) {
            self.push("|start_loop%}");
            return self.loop_body(id, &target);
        }
        self.push("%}");
        let mut condition = "none".to_owned();
        if self.tokens.eat_word("if") {
            condition = format!("condition{id}");
            let outer = self.frames.enter(true);
            emit!(self, "{{%macro {condition}(value)%}}");
            self.hole(Hole::Closure);
            self.assign(&target, "value", Binding::Parameter);
            self.hole(Hole::Declarations);
            self.tag("if ", Self::expression, "|usable")?;
            self.push("1{%endif%}{%endmacro%}");
            self.frames.leave(outer);
        }
        if !self.tokens.eat_word("recursive") {
            emit!(self, "{{%set loop{id}=loop{id}|start_loop({condition})%}}");
            return self.loop_body(id, &target);
        }
        let outer = self.frames.enter(true);
        emit!(self, "{{%macro again{id}(items,depth)%}}");
        self.hole(Hole::Closure);
        emit!(self, "{{%set loop{id}=items|start_loop({condition},again{id},depth)%}}");
        self.captured(|this| this.loop_body(id, &target))?;
        emit!(self, "{{%endmacro%}}{{{{again{id}(loop{id},0)}}}}");
        self.frames.leave(outer);
        Ok(())
    }

    fn loop_body(&mut self, id: usize, target: &Target<'a>) -> Result<()> {
        let outer = self.frames.enter(true);
        emit!(self, "{{%for _ in loop{id}|passes%}}{{%if loop{id}|advance%}}");
        self.assign(target, &format!("loop{id}|current"), Binding::Parameter);
        self.hole(Hole::Declarations);
        let end = self.tag_body(&["else", "endfor"])?;
        self.push("{%endif%}{%endfor%}");
        self.frames.provide("loop", format!("loop{id}"));
        self.frames.leave(outer);
        if end == "else" {
            emit!(self, "{{%if loop{id}|was_empty%}}");
            self.scope("endfor", |_| {})?;
            self.push("{%endif%}");
        }
        Ok(())
    }

    /// One target, or several with commas between them.
    fn targets(&mut self, with_namespace: bool) -> Result<Target<'a>> {
        let first = self.target(with_namespace)?;
        if !self.tokens.sees(0, &Token::Comma) {
            return Ok(first);
        }
        let mut targets = vec![first];
        while self.tokens.eat(&Token::Comma) && !self.tokens.sees(0, &Token::ParenClose) {
            targets.push(self.target(with_namespace)?);
        }
        Ok(Target::Tuple(targets))
    }

    fn target(&mut self, with_namespace: bool) -> Result<Target<'a>> {
        if self.tokens.eat(&Token::ParenOpen) {
            let targets = limits::nested(|| self.targets(false))?;
            return self.tokens.expect(&Token::ParenClose).map(|()| targets);
        }
        match self.tokens.name()? {
            name if CONSTANTS.contains(&name) => fail!("cannot assign to `{name}`"),
            namespace if with_namespace && self.tokens.eat(&Token::Dot) => {
                Ok(Target::Attribute { namespace, name: self.tokens.name()? })
            }
            name => Ok(Target::Name(name)),
        }
    }

    /// Writes the tags that store the expression `value` in `target`.
    pub(super) fn assign(&mut self, target: &Target<'a>, value: &str, binding: Binding) {
        match *target {
            Target::Name(name) => {
                self.out.extend(["{%set ", &self.frames.prefix, name, "=", value]);
                self.end_assignment(name, binding);
            }
            Target::Attribute { namespace, name } => {
                self.frames.load(namespace, self.tokens.line());
                emit!(self, "{{%set _={}|set_attribute('{name}',{value})%}}", self.frames.local(namespace));
            }
            Target::Tuple(ref targets) => {
                let id = self.next_serial();
                emit!(self, "{{%set parts{id}={value}|unpack({})%}}", targets.len());
                for (index, target) in targets.iter().enumerate() {
                    self.assign(target, &format!("parts{id}[{index}]"), binding);
                }
            }
        }
    }

    /// What is assigned at the top level also goes to the context, for blocks and importers to see.
    fn end_assignment(&mut self, name: &'a str, binding: Binding) {
        match binding {
            Binding::Parameter => self.frames.parameter(name),
            Binding::Statement | Binding::Import => self.frames.store(name, self.tokens.line()),
        }
        if self.frames.is_top_level() {
            emit!(self, "|export(context,'{name}',{})", binding == Binding::Statement && !name.starts_with('_'));
        }
        self.push("%}");
    }

    fn set(&mut self) -> Result<()> {
        let target = self.targets(true)?;
        if let Target::Name(name) = target
            && self.tokens.eat(&Token::Assign)
        {
            self.open("{%", &format!("set {}=", self.frames.local(name)));
            self.tuple(Self::expression)?;
            self.end_assignment(name, Binding::Statement);
            return Ok(());
        } else if self.tokens.eat(&Token::Assign) {
            self.tag("set value=", |this| this.tuple(Self::expression), "")?;
        } else {
            self.open("{%", "set value|captured(context)");
            self.filters()?;
            self.push("%}");
            self.captured(|this| this.scope("endset", |_| {}))?;
            self.push("{%endset%}");
        }
        self.assign(&target, "value", Binding::Statement);
        Ok(())
    }

    /// All values are computed before any is bound.
    fn with(&mut self) -> Result<()> {
        let mut bindings = Vec::new();
        while !self.tokens.sees(0, &Token::BlockEnd) {
            if !bindings.is_empty() {
                self.tokens.expect(&Token::Comma)?;
            }
            let (target, value) = (self.targets(false)?, format!("value{}", self.next_serial()));
            self.tokens.expect(&Token::Assign)?;
            self.tag(&format!("set {value}="), Self::expression, "")?;
            bindings.push((target, value));
        }
        self.scope("endwith", |this| {
            bindings.iter().for_each(|(target, value)| this.assign(target, value, Binding::Parameter))
        })
    }

    fn filter_block(&mut self) -> Result<()> {
        self.open("{%", "filter captured(context)");
        self.filter()?;
        self.filters()?;
        self.push("|filter_output%}");
        self.captured(|this| this.scope("endfilter", |_| {}))?;
        self.push("{%endfilter%}");
        Ok(())
    }

    fn autoescape(&mut self) -> Result<()> {
        self.tag("autoescape ", Self::expression, "|negate|negate")?;
        self.scope("endautoescape", |_| {})?;
        self.push("{%endautoescape%}");
        Ok(())
    }

    fn print_each(&mut self) -> Result<()> {
        self.print(Self::expression)?;
        while self.tokens.eat(&Token::Comma) {
            self.print(Self::expression)?;
        }
        Ok(())
    }
}
