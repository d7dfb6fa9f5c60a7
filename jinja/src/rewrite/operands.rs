//! What operators work on: literals and names, with their attributes, subscripts, calls, filters and tests.

use minijinja::machinery::Token;

use super::{Rewriter, emit};
use crate::error::{ErrorKind, Result, fail};
use crate::plugins::{self, Kind};
use crate::python::{literal, repr};

pub(super) const CONSTANTS: [&str; 6] = ["true", "True", "false", "False", "none", "None"];

impl Rewriter<'_> {
    /// `primary ("." name | "." integer | subscript | call)*`
    pub(super) fn postfix(&mut self) -> Result<()> {
        self.primary()?;
        loop {
            if self.tokens.eat(&Token::Dot) {
                if let Some(Token::Int(_)) = self.tokens.peek(0) {
                    self.operation("item")?;
                    self.primary()?;
                    self.push(")");
                } else {
                    self.attributes()?;
                }
            } else if self.tokens.eat(&Token::BracketOpen) {
                self.subscript()?;
            } else if self.tokens.sees(0, &Token::ParenOpen) {
                self.call()?;
            } else {
                return Ok(());
            }
        }
    }

    /// `name ("." name)*`
    fn attributes(&mut self) -> Result<()> {
        self.operation("get")?;
        loop {
            self.out.extend(["'", self.tokens.name()?, "',"]);
            if !matches!(self.tokens.peek(1), Some(Token::Ident(_))) || !self.tokens.eat(&Token::Dot) {
                self.close();
                return Ok(());
            }
        }
    }

    /// An index is one argument, and a slice is two or three.
    fn subscript(&mut self) -> Result<()> {
        self.operation("item")?;
        for part in 0..3 {
            let omitted = self.tokens.sees(0, &Token::Colon) || part > 0 && self.tokens.sees(0, &Token::BracketClose);
            if omitted {
                self.push("none")
            } else {
                self.tuple(Self::expression)?
            }
            if part == 2 || !self.tokens.eat(&Token::Colon) {
                break;
            }
            self.push(",");
        }
        self.push(")");
        self.tokens.expect(&Token::BracketClose)
    }

    pub(super) fn call(&mut self) -> Result<()> {
        self.keep_line();
        let start = self.out.len();
        self.operation("call")?;
        self.arguments()?;
        self.last_call = start..self.out.len();
        Ok(())
    }

    /// Items with commas between them, up to and including `close`.
    pub(super) fn separated(&mut self, close: &Token<'_>, mut item: impl FnMut(&mut Self) -> Result<()>) -> Result<()> {
        while !self.tokens.eat(close) {
            item(self)?;
            if !self.tokens.eat(&Token::Comma) {
                return self.tokens.expect(close);
            }
        }
        Ok(())
    }

    /// The arguments in parentheses, if any come next. Closes the open operation.
    fn arguments(&mut self) -> Result<()> {
        let mut after_keyword = false;
        if self.tokens.eat(&Token::ParenOpen) {
            self.separated(&Token::ParenClose, |this| {
                let closing = if this.tokens.eat(&Token::Mul) {
                    "|spread,"
                } else if this.tokens.eat(&Token::Pow) {
                    "|spread_keywords,"
                } else if this.tokens.sees(1, &Token::Assign) {
                    after_keyword = true;
                    emit!(this, "'{}'|keyword(", this.tokens.name()?);
                    this.tokens.next();
                    "),"
                } else if after_keyword {
                    fail!("a positional argument follows a keyword argument");
                } else {
                    ","
                };
                this.expression().map(|()| this.push(closing))
            })?;
        }
        self.close();
        Ok(())
    }

    /// Starts the operation for the filter or test that is named next.
    fn plugin(&mut self, kind: Kind, operation: &str) -> Result<()> {
        let mut name = self.tokens.name()?.to_owned();
        while self.tokens.eat(&Token::Dot) {
            name.extend([".", self.tokens.name()?]);
        }
        // One that only whelm lacks may stand in a branch that is never taken.
        if let Err(error) = plugins::find(kind, &name)
            && error.kind() != ErrorKind::Unsupported
        {
            return Err(error);
        }
        if plugins::COMMON.contains(&(kind, &name)) {
            return self.operation(&name);
        }
        self.operation(operation)?;
        self.out.extend(["'", &name, "',"]);
        Ok(())
    }

    pub(super) fn filter(&mut self) -> Result<()> {
        self.plugin(Kind::Filter, "filter")?;
        self.arguments()
    }

    /// `("|" filter)*`
    pub(super) fn filters(&mut self) -> Result<()> {
        while self.tokens.eat(&Token::Pipe) {
            self.filter()?;
        }
        Ok(())
    }

    /// `"is" "not"? name (arguments | postfix)?`
    pub(super) fn test(&mut self) -> Result<()> {
        self.tokens.next();
        let negated = self.tokens.eat_word("not");
        self.plugin(Kind::Test, "test")?;
        match self.tokens.peek(0) {
            Some(Token::Ident("else" | "or" | "and")) => self.close(),
            Some(Token::Ident("is")) => fail!("tests cannot be chained with `is`"),
            Some(
                Token::Ident(_)
                | Token::Str(_)
                | Token::Int(_)
                | Token::Int128(_)
                | Token::Float(_)
                | Token::BracketOpen
                | Token::BraceOpen,
            ) => {
                self.postfix()?;
                self.push(")");
            }
            _ => self.arguments()?,
        }
        if negated { self.apply("negate") } else { Ok(()) }
    }

    fn primary(&mut self) -> Result<()> {
        let number = match self.tokens.peek(0) {
            Some(Token::Int(number)) => number.to_string(),
            Some(Token::Int128(number)) => number.to_string(),
            Some(Token::Float(number)) => format!("{number:e}").replace("inf", "1e999"),
            Some(Token::Ident(_)) => return self.variable(),
            Some(Token::Str(_)) => return self.strings(),
            _ => return self.brackets(),
        };
        self.tokens.next();
        self.push(&number);
        Ok(())
    }

    fn variable(&mut self) -> Result<()> {
        let name = self.tokens.name()?;
        self.keep_line();
        self.names_read += usize::from(!CONSTANTS.contains(&name));
        let no_arguments = [Token::ParenOpen, Token::ParenClose];
        match name {
            _ if CONSTANTS.contains(&name) => self.push(name),
            "super" if self.tokens.eat_all(&no_arguments) => self.push("super()"),
            "self" if self.tokens.eat(&Token::Dot) => {
                emit!(self, "self.{}()", self.tokens.name()?);
                no_arguments.iter().try_for_each(|token| self.tokens.expect(token))?;
            }
            _ => {
                self.frames.load(name, self.tokens.line());
                self.out.extend([&self.frames.prefix, name]);
            }
        }
        Ok(())
    }

    /// Adjacent string literals.
    fn strings(&mut self) -> Result<()> {
        let mut text = String::new();
        while let Some(&Token::Str(written)) = self.tokens.peek(0) {
            self.tokens.next();
            let body = written[1..written.len() - 1].replace('\n', &self.settings.newline);
            if !(self.settings.literal_backslashes && self.in_tag_that_prints) {
                // Jinja2 goes through ASCII, which shows after a backslash.
                text.push_str(&literal::unescape(&repr::escape_non_ascii(&body))?);
            } else if body.contains(&written[..1]) {
                fail!("inside a variable, Ansible does not let a backslash escape a quote");
            } else {
                text.push_str(&body);
            }
        }
        self.string_literal(&text);
        Ok(())
    }

    /// Lists, dicts, tuples and parentheses.
    fn brackets(&mut self) -> Result<()> {
        let element = |this: &mut Self| this.expression().map(|()| this.push(","));
        if self.tokens.eat_all(&[Token::ParenOpen, Token::ParenClose]) {
            self.push("[]");
            self.apply("tuple")
        } else if self.tokens.eat(&Token::ParenOpen) {
            self.tuple(Self::expression)?;
            self.tokens.expect(&Token::ParenClose)
        } else if self.tokens.eat(&Token::BracketOpen) {
            self.push("[");
            self.separated(&Token::BracketClose, element)?;
            self.push("]");
            self.apply("list")
        } else if self.tokens.eat(&Token::BraceOpen) {
            self.push("[");
            self.separated(&Token::BraceClose, |this| {
                element(this)?;
                this.tokens.expect(&Token::Colon)?;
                element(this)
            })?;
            self.push("]");
            self.apply("dict")
        } else {
            Err(self.tokens.unexpected("an expression"))
        }
    }
}
