//! Writes comments between the entries of block collections.

use super::{Emitter, Line};

impl Emitter {
    /// The column at which the innermost open collection's entries start.
    pub fn indent(&self) -> usize {
        self.parent.indent
    }

    /// Writes `text`, which starts with `#`, where the next entry would start.
    pub fn comment(&mut self, text: &[u8]) {
        self.indent_to(self.parent.indent);
        self.token(text);
    }

    /// Writes `text` at the end of the current line, or of the line that holds the offset `on_line_of`.
    pub fn comment_beside(&mut self, text: &[u8], on_line_of: Option<usize>) {
        let line_end = on_line_of.and_then(|start| Some(start + memchr::memchr(b'\n', self.out.get(start..)?)?));
        match line_end {
            Some(end) => {
                self.out.splice(end..end, [b" ", text].concat());
                self.line_start += text.len() + 1;
            }
            None => self.token(text),
        }
    }

    /// Leaves one line empty.
    pub fn empty_line(&mut self) {
        if self.line != Line::Indented {
            self.line_break(b"\n");
        }
        self.line_break(b"\n");
    }
}
