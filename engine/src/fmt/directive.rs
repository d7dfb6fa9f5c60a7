//! One `%` directive of a format.

/// A verb with its flags, width and precision.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Directive {
    pub verb: char,
    pub width: Option<usize>,
    pub precision: Option<usize>,
    pub plus: bool,
    pub minus: bool,
    pub sharp: bool,
    pub space: bool,
    pub zero: bool,
    /// `%+v`, which names struct fields.
    pub field_names: bool,
    /// `%#v`, which prints Go syntax.
    pub go_syntax: bool,
    /// Set while reporting a bad verb, when Go does not call `String()`.
    pub is_complaint: bool,
}

impl Directive {
    /// `%v`
    pub const PLAIN: Self = Self {
        verb: 'v',
        width: None,
        precision: None,
        plus: false,
        minus: false,
        sharp: false,
        space: false,
        zero: false,
        field_names: false,
        go_syntax: false,
        is_complaint: false,
    };

    /// Takes `byte` as a flag, if it is one.
    pub fn set_flag(&mut self, byte: u8) -> bool {
        match byte {
            b'+' => self.plus = true,
            b'-' => self.minus = true,
            b'#' => self.sharp = true,
            b' ' => self.space = true,
            b'0' => self.zero = true,
            _ => return false,
        }
        true
    }

    /// Sets the verb. With `v`, the flags `+` and `#` mean something else.
    pub fn set_verb(&mut self, verb: char) {
        self.verb = verb;
        if matches!(verb, 'v' | 'w') {
            self.field_names = std::mem::take(&mut self.plus);
            self.go_syntax = std::mem::take(&mut self.sharp);
        }
    }

    /// Whether the width is filled with zeros.
    pub fn pads_with_zeros(&self) -> bool {
        self.zero && !self.minus
    }

    /// What goes before a number.
    pub fn sign(&self, is_negative: bool) -> Option<u8> {
        [(is_negative, b'-'), (self.plus, b'+'), (self.space, b' ')].into_iter().find(|s| s.0).map(|s| s.1)
    }
}
