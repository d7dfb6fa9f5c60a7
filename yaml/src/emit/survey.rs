//! Works out which styles can hold a text.

use super::Dialect;
use crate::Style;

const SPACE: u8 = 1;
const NEWLINE: u8 = 1 << 1;
const TAB: u8 = 1 << 2;
/// `:` and `#`, which are syntax beside a space.
const SIGN: u8 = 1 << 3;
/// Syntax anywhere between brackets.
const FLOW: u8 = 1 << 4;
/// Control characters and everything past ASCII.
const RARE: u8 = 1 << 5;
/// Syntax at the start of a scalar, at least sometimes.
const LEADER: u8 = 1 << 6;

static CLASSES: [u8; 256] = {
    let mut classes = [0; 256];
    let mut byte = 0;
    while byte < 256 {
        classes[byte] = match byte as u8 {
            b' ' => SPACE,
            b'\n' => NEWLINE,
            b'\t' => TAB,
            b':' => SIGN | FLOW | LEADER,
            b'#' => SIGN | LEADER,
            b',' | b'?' | b'[' | b']' | b'{' | b'}' => FLOW | LEADER,
            b'-' | b'.' | b'&' | b'*' | b'!' | b'|' | b'>' | b'\'' | b'"' | b'%' | b'@' | b'`' => LEADER,
            b'!'..=b'~' => 0,
            _ => RARE,
        };
        byte += 1;
    }
    classes
};

/// The kinds of bytes in a text.
#[derive(Clone, Copy)]
pub struct Survey(u8);

impl Survey {
    #[inline]
    pub fn of(text: &[u8]) -> Self {
        Self(text.iter().fold(0, |classes, &byte| classes | CLASSES[usize::from(byte)]))
    }

    /// Whether the text can stand unquoted anywhere, and has no place to fold.
    #[inline]
    pub fn is_word(self, text: &[u8]) -> bool {
        self.0 & !LEADER == 0 && text.first().is_some_and(|&first| CLASSES[usize::from(first)] == 0)
    }

    /// Whether the text is printable ASCII, tabs and newlines.
    pub fn is_ordinary(self) -> bool {
        !self.has(RARE)
    }

    pub fn has_newline(self) -> bool {
        self.has(NEWLINE)
    }

    pub fn is_multiline(self, text: &[u8]) -> bool {
        self.has(NEWLINE) || self.has(RARE) && crate::chars::find_break(text, 0) < text.len()
    }

    /// The `wanted` style if it can hold the text, or else the nearest that can.
    pub fn choose(self, text: &[u8], wanted: Style, dialect: Dialect, flow: bool, key: bool) -> Style {
        let multiline = self.is_multiline(text);
        let unprintable =
            self.has(RARE) && !String::from_utf8_lossy(text).chars().all(|c| c == '\t' || is_printable(c));
        if wanted == Style::DoubleQuoted || unprintable || multiline && self.touches_break(text, " ", "") {
            return Style::DoubleQuoted;
        }
        if matches!(wanted, Style::Literal | Style::Folded) {
            let tab_refused = self.has(TAB) && dialect != Dialect::GoV3;
            let refused = flow || key || tab_refused || matches!(text, [] | [.., b' ']);
            return if refused { Style::DoubleQuoted } else { wanted };
        }
        if self.has(TAB) || multiline && self.touches_break(text, "", " ") {
            return Style::DoubleQuoted;
        }
        let plain = if text.is_empty() { !flow && !key } else { !multiline && !self.has_syntax(text, flow) };
        if plain && wanted == Style::Plain { Style::Plain } else { Style::SingleQuoted }
    }

    fn has_syntax(self, text: &[u8], flow: bool) -> bool {
        let at_an_end = match text {
            [b' ', ..] | [.., b' ' | b':'] | [b'-', b'-', b'-', ..] | [b'.', b'.', b'.', ..] => true,
            [b'-' | b'?'] | [b'-' | b'?', b' ', ..] => true,
            [b'-' | b'?' | b':' | b'.', ..] | [] => false,
            [first, ..] => CLASSES[usize::from(*first)] & LEADER != 0,
        };
        at_an_end
            || flow && self.has(FLOW)
            || self.has(SIGN) && self.has(SPACE) && (has_pair(text, *b": ") || has_pair(text, *b" #"))
    }

    /// Whether some line break has `before` and `after` around it, of which one is a space and the other empty.
    fn touches_break(self, text: &[u8], before: &str, after: &str) -> bool {
        let beside = |line_break| memchr::memmem::find(text, [before, line_break, after].concat().as_bytes()).is_some();
        has_pair(text, if after.is_empty() { *b" \n" } else { *b"\n " })
            || self.has(RARE) && (beside("\u{2028}") || beside("\u{2029}"))
    }

    #[inline]
    fn has(self, class: u8) -> bool {
        self.0 & class != 0
    }
}

/// Does not stop early, so that it compiles to vector code.
fn has_pair(text: &[u8], [first, second]: [u8; 2]) -> bool {
    let pairs = text.iter().zip(text.get(1..).unwrap_or_default());
    pairs.fold(false, |found, (&a, &b)| found | (a == first) & (b == second))
}

/// Whether libyaml writes `c` unescaped. It knows nothing beyond the basic plane, so emoji are escaped.
pub fn is_printable(c: char) -> bool {
    matches!(c, '\n' | ' '..='~' | '\u{A0}'..='\u{FFFD}') && c != '\u{FEFF}'
}
