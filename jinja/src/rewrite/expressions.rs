//! Expressions, one function for each level of Jinja2's grammar.
//!
//! Each level writes an operand followed by filters, so the next level up only has to append its own.

use minijinja::machinery::Token;

use super::{Rewriter, emit};
use crate::error::{ErrorKind, Result, fail};
use crate::limits;
use crate::plugins::{self, Kind};
use crate::python::{literal, repr};

pub(super) const CONSTANTS: [&str; 6] = ["true", "True", "false", "False", "none", "None"];
const FOLD: &str = "|constant(context)";

pub(super) type Rule<'a> = fn(&mut Rewriter<'a>) -> Result<()>;

impl<'a> Rewriter<'a> {
    /// Starts a filter. The caller adds any arguments, and closes it.
    fn operation(&mut self, filter: &str) -> Result<()> {
        self.height += 1;
        self.check_chain(self.height)?;
        self.keep_line();
        self.out.extend(["|", filter, "("]);
        Ok(())
    }

    /// Ends a filter. minijinja's parser is the slowest stage, so it gets no token that it does not need.
    fn close(&mut self) {
        if self.out.ends_with(',') {
            self.out.pop();
        }
        if self.out.ends_with('(') { _ = self.out.pop() } else { self.out.push(')') }
    }

    fn apply(&mut self, filter: &str) -> Result<()> {
        self.operation(filter).map(|()| self.close())
    }

    /// Makes sure that what was just written can be tested for truth.
    pub(super) fn condition(&mut self) -> Result<()> {
        if self.out.ends_with("|defined") || self.out.ends_with("|negate") { Ok(()) } else { self.apply("usable") }
    }

    /// Marks what was just written as constant, if no name was read since `names_read` and the template could tell.
    fn fold(&mut self, names_read: usize) {
        if self.notices_sharing
            && self.names_read == names_read
            && (self.out.ends_with(')') || self.out.ends_with("|tuple"))
            && !self.out.ends_with(FOLD)
        {
            self.push(FOLD);
        }
    }

    /// `item`, or several with commas between them.
    pub(super) fn tuple(&mut self, item: Rule<'a>) -> Result<()> {
        let start = self.out.len();
        item(self)?;
        if !self.tokens.sees(0, &Token::Comma) {
            return Ok(());
        }
        self.out.insert(start, '[');
        let ends =
            [Token::VariableEnd, Token::BlockEnd, Token::ParenClose, Token::BracketClose, Token::Ident("recursive")];
        while self.tokens.eat(&Token::Comma) && !ends.iter().any(|end| self.tokens.sees(0, end)) {
            self.push(",");
            item(self)?;
        }
        self.push("]");
        self.apply("tuple")
    }

    /// `or ("if" or ("else" expression)?)*`
    pub(super) fn expression(&mut self) -> Result<()> {
        self.operand(|this| {
            let start = this.out.len();
            this.or()?;
            while this.tokens.eat_word("if") {
                this.out.insert(start, '(');
                this.push(" if ");
                this.or()?;
                this.condition()?;
                this.push(" else ");
                if this.tokens.eat_word("else") {
                    this.expression()?
                } else {
                    this.push("0|nothing")
                }
                this.push(")");
            }
            Ok(())
        })
    }

    /// A part that is beside others in the tree, so that their heights do not add up.
    fn operand(&mut self, rule: Rule<'a>) -> Result<()> {
        let beside = std::mem::take(&mut self.height);
        limits::nested(|| rule(self))?;
        self.height = beside.max(self.height + 1);
        Ok(())
    }

    pub(super) fn or(&mut self) -> Result<()> {
        self.short_circuit("or", |this| this.short_circuit("and", Self::not))
    }

    fn short_circuit(&mut self, word: &str, operand: Rule<'a>) -> Result<()> {
        let start = self.out.len();
        operand(self)?;
        if !self.tokens.sees(0, &Token::Ident(word)) {
            return Ok(());
        }
        self.out.insert(start, '(');
        while self.tokens.eat_word(word) {
            self.condition()?;
            self.out.extend([" ", word, " "]);
            operand(self)?;
        }
        self.push(")");
        Ok(())
    }

    fn not(&mut self) -> Result<()> {
        if !self.tokens.eat_word("not") {
            return self.comparison();
        }
        limits::nested(|| self.not())?;
        self.apply("negate")
    }

    /// `sum (comparison sum)*`
    fn comparison(&mut self) -> Result<()> {
        self.sum()?;
        let mut is_first = true;
        while let Some(operator) = self.comparison_operator() {
            if std::mem::take(&mut is_first) {
                self.operation("compare")?;
            }
            self.out.extend(["'", operator, "',"]);
            self.sum()?;
            self.push(",");
        }
        if !is_first {
            self.close();
        }
        Ok(())
    }

    fn comparison_operator(&mut self) -> Option<&'static str> {
        let operator = match self.tokens.peek(0)? {
            Token::Eq => "==",
            Token::Ne => "!=",
            Token::Lt => "<",
            Token::Lte => "<=",
            Token::Gt => ">",
            Token::Gte => ">=",
            Token::Ident("in") => "in",
            _ => return self.tokens.eat_all(&[Token::Ident("not"), Token::Ident("in")]).then_some("not in"),
        };
        self.tokens.next().map(|_| operator)
    }

    /// Left-associative operators, as even `**` is in Jinja2.
    fn binary(&mut self, operators: &[(Token<'_>, &str)], operand: Rule<'a>) -> Result<()> {
        operand(self)?;
        while let Some((_, filter)) = operators.iter().find(|(token, _)| self.tokens.eat(token)) {
            self.operation(filter)?;
            operand(self)?;
            self.push(")");
        }
        Ok(())
    }

    fn sum(&mut self) -> Result<()> {
        self.binary(&[(Token::Plus, "add"), (Token::Minus, "subtract")], Self::concatenation)
    }

    /// One operation for the whole chain, which Jinja2 escapes as a whole unless it is constant.
    fn concatenation(&mut self) -> Result<()> {
        let names_read = self.names_read;
        self.product()?;
        if self.tokens.sees(0, &Token::Tilde) {
            self.operation("concatenate")?;
            self.push("[");
            while self.tokens.eat(&Token::Tilde) {
                self.operand(Self::product)?;
                self.push(",");
            }
            emit!(self, "],{})", self.names_read == names_read);
        }
        Ok(())
    }

    fn product(&mut self) -> Result<()> {
        let operators = [
            (Token::Mul, "multiply"),
            (Token::Div, "divide"),
            (Token::FloorDiv, "floor_divide"),
            (Token::Mod, "modulo"),
        ];
        let names_read = self.names_read;
        self.binary(&operators, |this| this.binary(&[(Token::Pow, "power")], Self::filtered))?;
        self.fold(names_read);
        Ok(())
    }

    /// `unary ("|" filter | "is" test | call)*`
    fn filtered(&mut self) -> Result<()> {
        let names_read = self.names_read;
        self.unary()?;
        loop {
            if self.tokens.eat(&Token::Pipe) {
                self.fold(names_read);
                self.filter()?;
                continue;
            }
            match self.tokens.peek(0) {
                Some(Token::Ident("is")) => self.test()?,
                Some(Token::ParenOpen) => self.call()?,
                _ => return Ok(()),
            }
        }
    }

    fn unary(&mut self) -> Result<()> {
        for (token, filter) in [(Token::Minus, "minus"), (Token::Plus, "plus")] {
            if self.tokens.eat(&token) {
                limits::nested(|| self.unary())?;
                return self.apply(filter);
            }
        }
        self.postfix()
    }

    /// `primary ("." name | "." integer | subscript | call)*`
    fn postfix(&mut self) -> Result<()> {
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

    fn call(&mut self) -> Result<()> {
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
    fn test(&mut self) -> Result<()> {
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
