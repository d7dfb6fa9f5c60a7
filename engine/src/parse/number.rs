//! The values of number literals.

use bstr::BStr;

use super::{Parser, syntax_error};
use crate::Result;
use crate::strconv::{parse_float, parse_int, parse_uint, unquote_char};
use crate::template::{Mistake, Op};

impl Parser<'_> {
    pub(super) fn number(&mut self) -> Result<()> {
        let (text, span) = (self.lexer.word(), self.lexer.span);
        let illegal = || syntax_error(format_args!("illegal number syntax: {:?}", BStr::new(text)));
        if let Some(parts) = text.strip_suffix(b"i") {
            let (real, imaginary) = complex(parts).ok_or_else(illegal)?;
            self.emit(Op::Float(real), span);
            self.emit(Op::Imaginary(imaginary), span);
        } else {
            self.emit(real(text).ok_or_else(illegal)?, span);
        }
        Ok(())
    }

    pub(super) fn character(&mut self) -> Result<()> {
        let inside = &self.lexer.word()[1..];
        let (character, _) = unquote_char(inside, b'\'')
            .filter(|&(_, len)| len + 1 == inside.len())
            .ok_or_else(|| syntax_error("malformed character constant"))?;
        self.emit(Op::Int(u32::from(character).into()), self.lexer.span);
        Ok(())
    }
}

fn real(text: &[u8]) -> Option<Op> {
    // Go tells floats by their letters, and overlooks that `-0x1e` is hexadecimal.
    let is_hex_integer = matches!(text, [b'0', b'x' | b'X', ..]) && !text.iter().any(|byte| b"pP".contains(byte));
    let is_float = !is_hex_integer && text.iter().any(|byte| b".eEpP".contains(byte));
    match parse_int(text, 0) {
        Ok(n) if is_float => Some(Op::Float(n as f64)),
        Ok(n) => Some(Op::Int(n)),
        Err(_) if is_float => parse_float(text).ok().map(Op::Float),
        Err(_) => parse_uint(text, 0).ok().map(|_| Op::Fail(Mistake::IntOverflow)),
    }
}

fn complex(text: &[u8]) -> Option<(f64, f64)> {
    if let Ok(imaginary) = parse_float(text) {
        return Some((0.0, imaginary));
    }
    let mut signs = (1..text.len()).filter(|&at| matches!(text[at], b'+' | b'-'));
    signs.find_map(|at| Some((parse_float(&text[..at]).ok()?, parse_float(&text[at..]).ok()?)))
}
