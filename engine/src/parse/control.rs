//! Text, actions and blocks.

use bstr::BStr;

use super::lexer::{Keyword, Token};
use super::scope::Loop;
use super::{Parser, syntax_error};
use crate::template::{Address, Definition, Literal, NO_SLOT, Op, Routine};
use crate::value::hash;
use crate::{Block, Error, ErrorKind, Result, Span};

/// What ended a list. The lexer stands after the keyword.
#[derive(Clone, Copy)]
enum Ending {
    EndOfText,
    /// With the start of the action.
    End(u32),
    /// With the start of the action.
    Else(u32),
}

impl Parser<'_> {
    /// `file = list`
    pub(super) fn file(&mut self) -> Result<Routine> {
        match self.list()? {
            Ending::EndOfText => Ok(self.finish_routine(0)),
            Ending::End(start) => Err(self.stray("{{end}}", start)),
            Ending::Else(start) => Err(self.stray("{{else}}", start)),
        }
    }

    fn finish_routine(&mut self, start: Address) -> Routine {
        self.emit(Op::Return, self.lexer.span);
        Routine { start, slots: self.scope.most_slots, is_blank: self.scope.is_blank }
    }

    fn stray(&mut self, action: &str, start: u32) -> Error {
        self.lexer.span.start = start;
        syntax_error(format_args!("unexpected {action}"))
    }

    /// `list = {text | comment | action}`
    fn list(&mut self) -> Result<Ending> {
        loop {
            let (text, has_action) = self.lexer.text_run();
            if text.start < text.end {
                self.emit(Op::Text, text);
                self.scope.is_blank = self.scope.is_blank && is_white_space(&self.lexer.text[text.range()]);
            }
            if !has_action {
                return Ok(Ending::EndOfText);
            }
            let start = self.lexer.span.start;
            if self.lexer.skip_comment()? {
                continue;
            }
            self.lexer.advance()?;
            if let Some(ending) = self.action(start)? {
                return Ok(ending);
            }
        }
    }

    /// The action that began at `start`, up to the current token.
    fn action_span(&self, start: u32) -> Span {
        Span { start, end: self.lexer.span.end }
    }

    /// `action = "{{" (pipeline | keyword ...) "}}"`
    fn action(&mut self, start: u32) -> Result<Option<Ending>> {
        let Token::Keyword(keyword) = self.lexer.token else {
            self.scope.is_blank = false;
            let targets = self.pipeline("command", Token::Close)?;
            self.emit(if targets.count == 0 { Op::Print } else { Op::Pop }, self.action_span(start));
            return Ok(None);
        };
        if keyword == Keyword::Define && self.depth > 0 {
            return Err(self.missing_end("<define> in command", start));
        }
        self.lexer.advance()?;
        match keyword {
            Keyword::End => return self.expect_close("end").map(|()| Some(Ending::End(start))),
            Keyword::Else => return Ok(Some(Ending::Else(start))),
            Keyword::Define => return self.define(start).map(|()| None),
            Keyword::If | Keyword::With => self.conditional(keyword, start)?,
            Keyword::Range => self.range(start)?,
            Keyword::Break | Keyword::Continue => self.loop_exit(keyword, start)?,
            Keyword::Template | Keyword::Block => self.invocation(keyword, start)?,
        }
        self.scope.is_blank = false;
        Ok(None)
    }

    fn open_block(&mut self, start: u32) -> usize {
        self.blocks.push(Block { opening: self.action_span(start), end: None });
        self.blocks.len() - 1
    }

    fn close_block(&mut self, block: usize, ending: Ending) -> Result<()> {
        match ending {
            Ending::End(start) => self.blocks[block].end = Some(self.action_span(start)),
            Ending::Else(start) => return Err(self.missing_end("{{else}}", start)),
            Ending::EndOfText => return Err(self.missing_end("EOF", self.lexer.span.start)),
        }
        Ok(())
    }

    /// For something that cannot stand inside the open block, in the action that began at `start`.
    fn missing_end(&mut self, found: &'static str, start: u32) -> Error {
        self.lexer.span.start = start;
        ErrorKind::MissingEnd { found, blocks: std::mem::take(&mut self.blocks) }.into()
    }

    /// `conditional = keyword pipeline list {"else" keyword pipeline list} ["else" list] "end"`,
    /// where the keyword is `if` or `with`.
    fn conditional(&mut self, keyword: Keyword, mut start: u32) -> Result<()> {
        let outside = self.scope.mark();
        let (mut block, mut exits) = (None, Vec::new());
        let ending = loop {
            self.pipeline(if keyword == Keyword::If { "if" } else { "with" }, Token::Close)?;
            block = block.or_else(|| Some(self.open_block(start)));
            let (span, branch) = (self.action_span(start), self.scope.mark());
            if keyword == Keyword::With {
                self.scope.dot = self.scope.new_slot();
                self.emit(Op::Store(self.scope.dot), span);
            }
            let test = self.emit(Op::JumpUnless(0), span);
            let ending = self.nested(Self::list)?;
            let Ending::Else(else_start) = ending else {
                self.land(test);
                break ending;
            };
            exits.push(self.emit(Op::Jump(0), span));
            self.land(test);
            self.scope.leave_branch(branch);
            if self.lexer.token != Token::Keyword(keyword) {
                break self.else_list(else_start)?;
            }
            start = else_start;
            self.lexer.advance()?;
        };
        exits.into_iter().for_each(|exit| self.land(exit));
        self.scope.leave_block(outside);
        self.close_block(block.unwrap_or_default(), ending)
    }

    fn else_list(&mut self, start: u32) -> Result<Ending> {
        if self.lexer.token == Token::Keyword(Keyword::If) {
            return Err(self.missing_end("{{else if}} in a with or range", start));
        }
        self.expect_close("else")?;
        self.nested(Self::list)
    }

    /// `range = "range" pipeline list ["else" list] "end"`
    fn range(&mut self, start: u32) -> Result<()> {
        let outside = self.scope.mark();
        let targets = self.pipeline("range", Token::Close)?;
        let (block, span, branch) = (self.open_block(start), self.action_span(start), self.scope.mark());
        let wants_keys = targets.count == 2;
        let [key, element] = if wants_keys { targets.slots } else { [NO_SLOT, targets.slots[0]] };

        self.scope.dot = self.scope.new_slot();
        let begin = self.emit(Op::Range { wants_keys, otherwise: 0 }, span);
        let next = self.emit(Op::Next { dot: self.scope.dot, key, element }, span);
        self.scope.loops.push(Loop::default());
        let mut ending = self.nested(Self::list)?;
        let mut jumps = self.scope.loops.pop().unwrap_or_default();
        jumps.continues.drain(..).for_each(|jump| self.land(jump));
        self.emit(Op::Repeat(next), span);

        if let Ending::Else(else_start) = ending {
            jumps.breaks.push(self.emit(Op::Jump(0), span));
            self.land(begin);
            self.scope.leave_branch(branch);
            self.scope.loops.push(Loop { is_in_else: true, ..jumps });
            ending = self.else_list(else_start)?;
            jumps = self.scope.loops.pop().unwrap_or_default();
        } else {
            self.land(begin);
        }
        jumps.breaks.into_iter().for_each(|jump| self.land(jump));
        self.scope.leave_block(outside);
        self.close_block(block, ending)
    }

    /// `break` or `continue`. In the `else` of an inner range, `break` ends only that range.
    fn loop_exit(&mut self, keyword: Keyword, start: u32) -> Result<()> {
        let action = if keyword == Keyword::Break { "{{break}}" } else { "{{continue}}" };
        self.expect_close(action)?;
        let running = self.scope.loops.iter().rposition(|open| !open.is_in_else);
        let running = running.ok_or_else(|| syntax_error(format_args!("{action} outside {{{{range}}}}")))?;
        let innermost = self.scope.loops.len() - 1;
        let ends_loop = keyword == Keyword::Break && running == innermost;
        let jump = self.emit(if ends_loop { Op::Break(0) } else { Op::Jump(0) }, self.action_span(start));
        match keyword {
            Keyword::Break => self.scope.loops[innermost].breaks.push(jump),
            _ => self.scope.loops[running].continues.push(jump),
        }
        Ok(())
    }

    fn template_name(&mut self, context: &str) -> Result<Literal> {
        let Token::String { has_escapes } = self.lexer.token else { return Err(self.unexpected(context)) };
        let name = self.string_literal(has_escapes)?;
        self.lexer.advance()?;
        Ok(name)
    }

    /// `invocation = "template" string [pipeline] | "block" string pipeline list "end"`
    fn invocation(&mut self, keyword: Keyword, start: u32) -> Result<()> {
        let context = if keyword == Keyword::Block { "block clause" } else { "template clause" };
        let name_start = self.lexer.span.start;
        let name = self.template_name(context)?;
        if keyword == Keyword::Template && self.lexer.token == Token::Close {
            self.emit(Op::Nil, self.lexer.span);
        } else {
            self.pipeline(context, Token::Close)?;
        }
        self.emit(Op::Invoke(name), Span { start: name_start, end: self.lexer.previous_end });
        if keyword == Keyword::Block { self.definition(name, start) } else { Ok(()) }
    }

    /// `define = "define" string list "end"`
    fn define(&mut self, start: u32) -> Result<()> {
        let name = self.template_name("define clause")?;
        self.expect_close("define clause")?;
        self.definition(name, start)
    }

    /// Compiles a body in place, behind a jump.
    fn definition(&mut self, name: Literal, start: u32) -> Result<()> {
        let block = self.open_block(start);
        let skip = self.emit(Op::Jump(0), self.action_span(start));
        let outside = std::mem::take(&mut self.scope);
        let ending = self.nested(Self::list)?;
        self.close_block(block, ending)?;
        let routine = self.finish_routine(skip + 1);
        self.scope = outside;
        self.land(skip);
        self.register(Definition { name, routine }).inspect_err(|_| self.lexer.span = self.blocks[block].opening)
    }

    /// Within one file, only a blank definition may share its name with another.
    fn register(&mut self, definition: Definition) -> Result<()> {
        if !definition.routine.is_blank {
            let resolve = |name: Literal| name.resolve(self.lexer.text, &self.decoded);
            let (name, name_at) = (resolve(definition.name), |&at: &usize| resolve(self.definitions[at].name));
            if self.defined.find(hash(name), |at| name_at(at) == name).is_some() {
                return Err(syntax_error(format_args!("multiple definition of template {:?}", BStr::new(name))));
            }
            self.defined.insert_unique(hash(name), self.definitions.len(), |at| hash(name_at(at)));
        }
        self.definitions.push(definition);
        Ok(())
    }
}

fn is_white_space(text: &[u8]) -> bool {
    crate::utf8::chars(text.trim_ascii_start()).all(char::is_whitespace)
}
