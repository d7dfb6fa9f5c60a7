//! Expressions: pipelines, commands and operands.

use bstr::BStr;

use super::lexer::Token;
use super::{MOST_PARENTHESES, Parser, syntax_error};
use crate::template::{Mistake, NO_SLOT, Op, Operands, Slot};
use crate::{Body, ErrorKind, Func, Result, Span};

/// The variables that a pipeline sets.
#[derive(Clone, Copy)]
pub(super) struct Targets {
    pub count: usize,
    pub slots: [Slot; 2],
}

impl<'t> Parser<'t> {
    /// `pipeline = [variable ["," variable] (":=" | "=")] command {"|" command}`
    ///
    /// Leaves the value on the stack, and stops at `end`.
    pub(super) fn pipeline(&mut self, context: &'static str, end: Token) -> Result<Targets> {
        let mut names = [Span::default(); 2];
        let (count, assigns) = self.declarations(context, &mut names)?;
        if self.lexer.token == end {
            return Err(syntax_error(format_args!("missing value for {context}")));
        }
        let mut piped = false;
        while self.lexer.token != end {
            if !self.at_operand() {
                return Err(match self.lexer.token {
                    Token::Close => syntax_error("unclosed left paren"),
                    _ => self.unexpected(context),
                });
            }
            self.command(piped)?;
            if self.lexer.token == Token::Pipe {
                self.lexer.advance()?;
            }
            piped = true;
        }
        let mut slots = [NO_SLOT; 2];
        for (slot, &span) in slots.iter_mut().zip(&names[..count]) {
            let name = &self.lexer.text[span.range()];
            let found = if assigns { self.scope.find(name) } else { Some(self.scope.declare(name)) };
            self.emit(found.map_or(Op::Fail(Mistake::UndefinedVariable), Op::Store), span);
            *slot = found.unwrap_or(NO_SLOT);
        }
        Ok(Targets { count, slots })
    }

    /// Returns how many variables there are, and whether they are assigned rather than declared.
    fn declarations(&mut self, context: &str, names: &mut [Span; 2]) -> Result<(usize, bool)> {
        let mut count = 0;
        while self.lexer.token == Token::Variable {
            let variable = self.lexer;
            self.lexer.advance()?;
            let operator = self.lexer.token;
            if !matches!(operator, Token::Declare | Token::Assign | Token::Comma) {
                self.lexer = variable;
                break;
            }
            names[count] = variable.span;
            count += 1;
            self.scope.mention(variable.word());
            self.lexer.advance()?;
            if operator != Token::Comma {
                return Ok((count, operator == Token::Assign));
            } else if context != "range" || count == names.len() {
                return Err(syntax_error(format_args!("too many declarations in {context}")));
            } else if self.lexer.token != Token::Variable {
                return Err(syntax_error("range can only initialize variables"));
            }
        }
        Ok((count, false))
    }

    #[inline]
    fn at_operand(&self) -> bool {
        self.at_constant()
            || matches!(self.lexer.token, Token::Identifier | Token::Fields | Token::Variable | Token::LeftParen)
    }

    /// Whether the token is an operand that takes neither fields nor arguments.
    #[inline]
    fn at_constant(&self) -> bool {
        use Token::{Bool, Character, Dot, Nil, Number, String};
        matches!(self.lexer.token, Bool(_) | Character | Dot | Nil | Number | String { .. })
    }

    /// Whether the command has another operand.
    #[inline]
    fn has_operand(&self) -> Result<bool> {
        match self.lexer.token {
            Token::Close | Token::RightParen | Token::Pipe => Ok(false),
            _ if self.lexer.follows_space && self.at_operand() => Ok(true),
            _ => Err(self.unexpected("operand")),
        }
    }

    /// The span from `start` to the end of the last token taken.
    fn since(&self, start: Span) -> Span {
        Span { start: start.start, end: self.lexer.previous_end }
    }

    /// `command = operand {space operand}`
    fn command(&mut self, piped: bool) -> Result<()> {
        let (token, start) = (self.lexer.token, self.lexer.span);
        if piped && self.at_constant() {
            return Err(syntax_error("non executable command in pipeline"));
        }
        let has_fields = if token == Token::Identifier {
            let function = self.function_name()?;
            if !self.at_fields() {
                return self.call(function, piped, start);
            }
            self.call_without_arguments(function, start);
            self.follow_fields(start, true)?
        } else {
            self.operand(true)?
        };
        if !piped && !self.has_operand()? {
            if token == Token::Nil {
                self.emit(Op::Fail(Mistake::NilCommand), start);
            }
            return Ok(());
        }
        let method = if has_fields { self.take_last_field() } else { None };
        if method.is_none() {
            self.emit(Op::Fail(Mistake::NotAFunction), self.since(start));
        }
        let operands = self.arguments(1, piped)?;
        self.emit(Op::Method(operands, method.unwrap_or_default()), self.since(start));
        Ok(())
    }

    /// Takes the last field away from the op just emitted, since it turned out to be a method with arguments.
    fn take_last_field(&mut self) -> Option<Span> {
        let (Op::Load { fields, ends_command, .. } | Op::Follow { fields, ends_command }) = self.ops.last_mut()? else {
            return None;
        };
        let dot = fields.start + memchr::memrchr(b'.', &self.lexer.text[fields.range()])? as u32;
        let name = Span { start: dot + 1, end: fields.end };
        (fields.end, *ends_command) = (dot, false);
        Some(name)
    }

    fn function_name(&mut self) -> Result<&'static Func> {
        let (name, library) = (self.lexer.word(), self.library);
        let function = library.get(name).ok_or_else(|| ErrorKind::UnknownFunction { name: name.into(), library })?;
        self.lexer.advance()?;
        Ok(function)
    }

    fn arguments(&mut self, mut count: u32, piped: bool) -> Result<Operands> {
        let mut literals = 0;
        while self.has_operand()? {
            if matches!(self.lexer.token, Token::Number | Token::Character) {
                literals |= 1_u16.unbounded_shl(count);
            }
            self.operand(false)?;
            count += 1;
        }
        Ok(Operands { count: count + u32::from(piped), literals, piped })
    }

    fn call(&mut self, function: &'static Func, piped: bool, start: Span) -> Result<()> {
        if let Body::StopsAt(truth) = function.body {
            return self.lazy_call(truth, piped, start);
        }
        let operands = self.arguments(0, piped)?;
        self.emit(Op::Call(operands, function), self.since(start));
        Ok(())
    }

    fn call_without_arguments(&mut self, function: &'static Func, span: Span) {
        let is_lazy = matches!(function.body, Body::StopsAt(_));
        self.emit(if is_lazy { Op::Fail(Mistake::NoOperands) } else { Op::Call(Operands::default(), function) }, span);
    }

    /// `and` or `or`. A piped value counts as the last operand, though it is already on the stack.
    fn lazy_call(&mut self, truth: bool, piped: bool, start: Span) -> Result<()> {
        if !piped && !self.has_operand()? {
            self.emit(Op::Fail(Mistake::NoOperands), start);
        }
        // Until its target is known, each jump holds the address of the one before.
        let mut last_jump = 0;
        while self.has_operand()? {
            let operand = self.lexer.span;
            self.operand(true)?;
            if piped || self.has_operand()? {
                last_jump = self.emit(Op::StopAt { truth, target: last_jump }, self.since(operand));
            }
        }
        if piped {
            self.emit(Op::Duplicate, start);
        }
        while let Some(&Op::StopAt { target: earlier, .. }) = self.ops.get(last_jump as usize) {
            self.land(last_jump);
            last_jump = earlier;
        }
        if piped {
            self.emit(Op::PopSecond, start);
        }
        Ok(())
    }

    fn at_fields(&self) -> bool {
        self.lexer.token == Token::Fields && !self.lexer.follows_space
    }

    /// The fields that directly follow a term, or an empty span.
    fn fields(&mut self) -> Result<Span> {
        if !self.at_fields() {
            return Ok(Span::default());
        }
        let fields = self.lexer.span;
        self.lexer.advance()?;
        Ok(fields)
    }

    fn follow_fields(&mut self, start: Span, ends_command: bool) -> Result<bool> {
        let has_fields = self.at_fields();
        if has_fields {
            let fields = self.fields()?;
            self.emit(Op::Follow { fields, ends_command }, self.since(start));
        }
        Ok(has_fields)
    }

    /// `operand = constant | fields | (variable | function | "(" pipeline ")") [fields]`
    ///
    /// Tells whether it ends in a field.
    fn operand(&mut self, ends_command: bool) -> Result<bool> {
        let start = self.lexer.span;
        match self.lexer.token {
            Token::Fields => {
                self.emit(Op::Load { slot: self.scope.dot, fields: start, ends_command }, start);
                self.lexer.advance()?;
                return Ok(true);
            }
            Token::Variable => return self.variable(ends_command),
            Token::Identifier => {
                let function = self.function_name()?;
                self.call_without_arguments(function, start);
                return self.follow_fields(start, ends_command);
            }
            Token::LeftParen => {
                self.parenthesized()?;
                return self.follow_fields(start, ends_command);
            }
            Token::Dot => {
                _ = self.emit(Op::Load { slot: self.scope.dot, fields: Span::default(), ends_command }, start)
            }
            Token::Nil => _ = self.emit(Op::Nil, start),
            Token::Bool(truth) => _ = self.emit(Op::Bool(truth), start),
            Token::String { has_escapes } => {
                let literal = self.string_literal(has_escapes)?;
                self.emit(Op::Str(literal), start);
            }
            Token::Number => self.number()?,
            Token::Character => self.character()?,
            _ => return Err(self.unexpected("operand")),
        }
        self.lexer.advance()?;
        Ok(false)
    }

    fn variable(&mut self, ends_command: bool) -> Result<bool> {
        let (name, start) = (self.lexer.word(), self.lexer.span);
        let slot = self.scope.find(name);
        if slot.is_none() && !self.scope.is_mentioned(name) {
            return Err(syntax_error(format_args!("undefined variable {:?}", BStr::new(name))));
        }
        self.lexer.advance()?;
        let fields = self.fields()?;
        match slot {
            Some(slot) => self.emit(Op::Load { slot, fields, ends_command }, self.since(start)),
            None => self.emit(Op::Fail(Mistake::UndefinedVariable), start),
        };
        Ok(fields.start < fields.end)
    }

    fn parenthesized(&mut self) -> Result<()> {
        if self.parentheses >= MOST_PARENTHESES {
            return Err(syntax_error(format_args!("exceeded the limit of {MOST_PARENTHESES} nested parentheses")));
        }
        self.parentheses += 1;
        self.lexer.advance()?;
        self.nested(|parser| parser.pipeline("parenthesized pipeline", Token::RightParen))?;
        self.parentheses -= 1;
        self.lexer.advance()
    }
}
