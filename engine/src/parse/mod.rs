//! Parses a template straight into instructions, in one pass and without a tree.
//!
//! It accepts what Go's `text/template/parse` accepts. Each function states its grammar rule.

mod control;
mod lexer;
mod number;
mod pipeline;
mod scope;

use bstr::BStr;
use whelm_support::stack;

use self::lexer::{Lexer, Token};
use self::scope::Scope;
use crate::template::{Address, Definition, Literal, Op};
use crate::{Activity, Block, Error, ErrorKind, Frame, Library, Result, Source, Span, Syntax, Template, strconv};

/// Go's limit. It has none for blocks, which get ten times as much.
const MOST_PARENTHESES: usize = 10_000;
const MOST_LEVELS: usize = 10 * MOST_PARENTHESES;

pub(crate) fn template(source: &Source, syntax: &Syntax) -> Result<Template> {
    let mut parser = Parser::new(&source.text, syntax);
    let main = if source.text.len() < i32::MAX as usize {
        parser.file()
    } else {
        Err(syntax_error("the template is larger than 2 GiB"))
    };
    match main {
        Ok(main) => Ok(Template {
            text: source.text.clone(),
            ops: parser.ops,
            spans: parser.spans,
            decoded: parser.decoded,
            main,
            definitions: parser.definitions,
            library: syntax.library,
        }),
        Err(error) => {
            Err(error.within(Frame { source: source.clone(), span: parser.lexer.span, activity: Activity::Parsing }))
        }
    }
}

#[cold]
fn syntax_error(message: impl ToString) -> Error {
    ErrorKind::Syntax(message.to_string()).into()
}

struct Parser<'t> {
    lexer: Lexer<'t>,
    library: &'static Library,
    ops: Vec<Op>,
    spans: Vec<Span>,
    decoded: Vec<u8>,
    definitions: Vec<Definition>,
    /// Positions in `definitions`, by name.
    defined: hashbrown::HashTable<usize>,
    scope: Scope<'t>,
    blocks: Vec<Block>,
    depth: usize,
    parentheses: usize,
}

impl<'t> Parser<'t> {
    fn new(text: &'t [u8], syntax: &Syntax<'t>) -> Self {
        // Real templates have about four ops for every action.
        let capacity = 8 + (text.len() / 16).min(5 * memchr::memchr_iter(b'}', text).count() / 2);
        Self {
            lexer: Lexer::new(text, syntax),
            library: syntax.library,
            ops: Vec::with_capacity(capacity),
            spans: Vec::with_capacity(capacity),
            decoded: Vec::new(),
            definitions: Vec::new(),
            defined: hashbrown::HashTable::new(),
            scope: Scope::default(),
            blocks: Vec::new(),
            depth: 0,
            parentheses: 0,
        }
    }

    #[inline]
    fn emit(&mut self, op: Op, span: Span) -> Address {
        let address = self.here();
        self.ops.push(op);
        self.spans.push(span);
        address
    }

    fn here(&self) -> Address {
        self.ops.len() as Address
    }

    /// Points the jump at `from` to the next op.
    fn land(&mut self, from: Address) {
        let here = self.here();
        if let Op::Jump(target)
        | Op::JumpUnless(target)
        | Op::StopAt { target, .. }
        | Op::Range { otherwise: target, .. }
        | Op::Break(target) = &mut self.ops[from as usize]
        {
            *target = here;
        }
    }

    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth >= MOST_LEVELS {
            return Err(syntax_error(format_args!("exceeded the limit of {MOST_LEVELS} nested blocks")));
        }
        self.depth += 1;
        let result = stack::grow(self.depth, || parse(self));
        self.depth -= 1;
        result
    }

    /// The current token, which is a string.
    fn string_literal(&mut self, has_escapes: bool) -> Result<Literal> {
        let Span { start, end } = self.lexer.span;
        if !has_escapes {
            return Ok(Literal::InText(Span { start: start + 1, end: end - 1 }));
        }
        let bytes =
            strconv::unquote(self.lexer.word()).ok_or_else(|| syntax_error("invalid syntax in quoted string"))?;
        let start = self.decoded.len();
        self.decoded.extend(bytes);
        Ok(Literal::Decoded(Span::new(start, self.decoded.len())))
    }

    #[cold]
    fn unexpected(&self, context: &str) -> Error {
        syntax_error(format_args!("unexpected {:?} in {context}", BStr::new(self.lexer.word())))
    }

    fn expect_close(&self, context: &str) -> Result<()> {
        if self.lexer.token == Token::Close { Ok(()) } else { Err(self.unexpected(context)) }
    }
}
