//! Operators, one function for each level of Jinja2's grammar.
//!
//! Each level writes an operand followed by filters, so the next level up only has to append its own.

use minijinja::machinery::Token;

use super::{Rewriter, emit};
use crate::error::Result;
use crate::limits;

const FOLD: &str = "|constant(context)";

pub(super) type Rule<'a> = fn(&mut Rewriter<'a>) -> Result<()>;

impl<'a> Rewriter<'a> {
    /// Starts a filter. The caller adds any arguments, and closes it.
    pub(super) fn operation(&mut self, filter: &str) -> Result<()> {
        self.height += 1;
        self.check_chain(self.height)?;
        self.keep_line();
        self.out.extend(["|", filter, "("]);
        Ok(())
    }

    /// Ends a filter. minijinja's parser is the slowest stage, so it gets no token that it does not need.
    pub(super) fn close(&mut self) {
        if self.out.ends_with(',') {
            self.out.pop();
        }
        if self.out.ends_with('(') { _ = self.out.pop() } else { self.out.push(')') }
    }

    pub(super) fn apply(&mut self, filter: &str) -> Result<()> {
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
}
