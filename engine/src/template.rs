//! A parsed template: flat instructions for a stack machine.

use std::sync::Arc;

use crate::{Func, Library, Result, Source, Span, Str, parse};

/// How template text is read.
#[derive(Clone, Copy, Debug)]
pub struct Syntax<'a> {
    /// The functions that may be called.
    pub library: &'static Library,
    /// What opens an action.
    pub left: &'a str,
    /// What closes an action.
    pub right: &'a str,
}

impl Syntax<'_> {
    /// The usual `{{` and `}}`.
    pub const fn new(library: &'static Library) -> Self {
        Self { library, left: "{{", right: "}}" }
    }
}

/// One parsed file. It is immutable and does not know its name, so threads and identical files can share it.
pub struct Template {
    pub(crate) text: Arc<Vec<u8>>,
    pub(crate) ops: Vec<Op>,
    /// The expression behind each op.
    pub(crate) spans: Vec<Span>,
    /// String literals that had escapes.
    pub(crate) decoded: Vec<u8>,
    pub(crate) main: Routine,
    pub(crate) definitions: Vec<Definition>,
    pub(crate) library: &'static Library,
}

impl Template {
    /// Parses a file. The source's name is only for errors.
    pub fn parse(source: &Source, syntax: &Syntax) -> Result<Self> {
        parse::template(source, syntax)
    }

    /// The text that was parsed.
    pub fn text(&self) -> &Arc<Vec<u8>> {
        &self.text
    }

    #[inline]
    pub(crate) fn slice(&self, span: Span) -> &[u8] {
        &self.text[span.range()]
    }

    #[inline]
    pub(crate) fn literal(&self, literal: Literal) -> &[u8] {
        literal.resolve(&self.text, &self.decoded)
    }

    #[inline(always)]
    pub(crate) fn string(&self, literal: Literal) -> Str {
        match literal {
            Literal::InText(span) => Str::within(&self.text, span.range()),
            Literal::Decoded(_) => self.literal(literal).into(),
        }
    }
}

/// Where the bytes of a string literal are.
#[derive(Clone, Copy)]
pub(crate) enum Literal {
    InText(Span),
    Decoded(Span),
}

impl Literal {
    #[inline]
    pub fn resolve<'t>(self, text: &'t [u8], decoded: &'t [u8]) -> &'t [u8] {
        match self {
            Self::InText(span) => &text[span.range()],
            Self::Decoded(span) => &decoded[span.range()],
        }
    }
}

/// A file's top level, or the body of a `define` or `block`.
#[derive(Clone, Copy, Default)]
pub(crate) struct Routine {
    pub start: Address,
    pub slots: u32,
    /// Only white space and comments. Such a definition never replaces another.
    pub is_blank: bool,
}

pub(crate) struct Definition {
    pub name: Literal,
    pub routine: Routine,
}

/// A position in [`Template::ops`].
pub(crate) type Address = u32;

/// A variable of the running routine. The dot of each `with` and `range` gets one too.
pub(crate) type Slot = u32;

/// The slot of `$`.
pub(crate) const ROOT: Slot = 0;
/// The slot of the routine's first dot, which is apart from `$` because `$` can be assigned.
pub(crate) const FIRST_DOT: Slot = 1;
/// For a `range` variable that is not declared.
pub(crate) const NO_SLOT: Slot = Slot::MAX;

/// The arguments of a call, which lie on top of the stack.
#[derive(Clone, Copy, Default)]
#[repr(C, packed)]
pub(crate) struct Operands {
    pub count: u32,
    /// One bit for each of the first arguments: whether it is a number literal.
    pub literals: u16,
    /// Whether the last argument came through a pipe, and so lies beneath the others.
    pub piped: bool,
}

#[derive(Clone, Copy)]
pub(crate) enum Op {
    /// Writes the op's span.
    Text,
    /// Pops a value and writes it.
    Print,
    Pop,
    /// Pushes a copy of the top.
    Duplicate,
    /// Removes the value beneath the top.
    PopSecond,

    Nil,
    Bool(bool),
    Int(i64),
    Float(f64),
    /// Turns the float on top into a complex number with this imaginary part.
    Imaginary(f64),
    Str(Literal),

    /// Pushes a variable, after following `fields`, which is text such as `.a.b` and may be empty.
    /// At the end of a command, a nil interface becomes "no value".
    Load {
        slot: Slot,
        fields: Span,
        ends_command: bool,
    },
    /// Follows `fields` from the top.
    Follow {
        fields: Span,
        ends_command: bool,
    },
    /// Copies the top into a variable.
    Store(Slot),
    Call(Operands, &'static Func),
    /// Calls the method named by the span, on the first operand.
    Method(Operands, Span),
    /// Pops a dot, and runs the named template on it.
    Invoke(Literal),

    Jump(Address),
    /// Pops a value, and jumps if it is false.
    JumpUnless(Address),
    /// Jumps if the truth of the top is `truth`; otherwise pops it.
    StopAt {
        truth: bool,
        target: Address,
    },
    /// Pops what to iterate over, and begins a loop; or jumps, if there is nothing in it.
    Range {
        wants_keys: bool,
        otherwise: Address,
    },
    /// Puts the next element of the loop in its variables.
    Next {
        dot: Slot,
        key: Slot,
        element: Slot,
    },
    /// Jumps back if the loop has more elements; otherwise ends it.
    Repeat(Address),
    /// Ends the loop, and jumps.
    Break(Address),
    Return,
    /// A mistake that Go reports only when it is reached.
    Fail(Mistake),
}

#[derive(Clone, Copy)]
pub(crate) enum Mistake {
    NilCommand,
    NotAFunction,
    UndefinedVariable,
    IntOverflow,
    NoOperands,
}

#[cfg(test)]
mod tests {
    #[test]
    fn an_op_is_two_words() {
        assert_eq!(size_of::<super::Op>(), 16);
    }
}
