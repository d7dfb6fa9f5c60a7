//! Decides which entry each comment belongs to, which fixes where go-yaml v3 writes it again.
//!
//! A run of comment lines is the *head* of what follows. It is the *foot* of what precedes if it hangs directly below
//! that with an empty line after it, or if it is indented differently from a following line that closes a block.

use std::mem::take;
use std::ops::Range;

use bstr::ByteSlice;
use whelm_yaml::{Node, Style};

/// Whole lines from `#` on. An empty one stands for an empty line.
type Lines<'a> = Vec<&'a [u8]>;

/// The comments of one entry of a block collection.
#[derive(Clone, Default)]
pub struct Comments<'a> {
    pub head: Lines<'a>,
    pub beside: Option<&'a [u8]>,
    pub foot: Lines<'a>,
}

/// An entry that is about to be read.
pub struct Place {
    /// Where its key is, if it is in a map.
    pub key: Option<Range<usize>>,
    pub is_first: bool,
}

/// A block collection and its latest entry.
#[derive(Clone, Copy)]
struct Block {
    column: usize,
    is_map: bool,
    entry: usize,
}

/// The last thing before a stretch of comments.
#[derive(Clone, Copy, PartialEq)]
enum Last {
    Nothing,
    Dash,
    Colon,
    Value,
}

/// Follows a walk through a document, and reads the text that lies between its nodes.
pub struct Collector<'a> {
    source: &'a [u8],
    at: usize,
    last: Last,
    open: Vec<Block>,
    /// The blocks that ended since the last entry began, innermost first.
    closed: Vec<Block>,
    entries: Vec<Comments<'a>>,
    /// What waits for an entry to take it.
    waiting: Comments<'a>,
    before_root: Lines<'a>,
}

impl<'a> Collector<'a> {
    pub fn new(source: &'a [u8]) -> Self {
        let (open, closed, entries, waiting, before_root) = Default::default();
        Self { source, at: 0, last: Last::Nothing, open, closed, entries, waiting, before_root }
    }

    /// Starts an entry, and returns the index of its comments.
    pub fn enter(&mut self, place: Place) -> usize {
        let span = place.key.clone().unwrap_or_else(|| self.next_dash());
        let column = self.column_of(span.start);
        self.read_up_to(span.start, column);
        let (entry, is_map) = (self.entries.len(), place.key.is_some());
        let mut comments = Comments { head: take(&mut self.waiting.head), ..Comments::default() };
        if self.last == Last::Nothing && !self.source.starts_with(b"---") {
            let last_gap = comments.head.iter().rposition(|line| line.is_empty());
            self.before_root = comments.head.drain(..last_gap.map_or(0, |at| at + 1)).collect();
        }
        comments.head.pop_if(|line| line.is_empty());
        match self.open.last_mut().filter(|_| !place.is_first) {
            Some(block) => {
                if is_map && !self.waiting.foot.is_empty() {
                    self.entries[block.entry].foot = take(&mut self.waiting.foot);
                }
                block.entry = entry;
            }
            None => self.open.push(Block { column, is_map, entry }),
        }
        if is_map {
            comments.foot = take(&mut self.waiting.foot);
        }
        self.entries.push(comments);
        (self.at, self.last) = (span.end, if is_map { Last::Colon } else { Last::Dash });
        entry
    }

    /// Ends the innermost block collection.
    pub fn leave(&mut self) {
        self.closed.extend(self.open.pop());
    }

    /// Moves past a value that is not a block collection.
    pub fn pass(&mut self, node: Node<'a>) {
        let span = node.span();
        if span.is_empty() {
            return;
        }
        self.read_up_to(span.start, self.column_of(span.start));
        if let Some(entry) = self.entries.last_mut() {
            if self.last == Last::Dash {
                entry.head.append(&mut self.waiting.head);
                entry.head.pop_if(|line| line.is_empty());
                entry.foot = take(&mut self.waiting.foot);
            }
            if matches!(node.style(), Style::Literal | Style::Folded) {
                entry.beside = self.source[span.clone()].lines().next().and_then(comment_in).or(entry.beside);
            }
        } else {
            self.before_root = take(&mut self.waiting.head);
        }
        (self.at, self.last) = (span.end, Last::Value);
    }

    /// Each entry's comments, and those around the root.
    pub fn finish(mut self) -> (Vec<Comments<'a>>, Comments<'a>) {
        self.read_up_to(self.source.len(), usize::MAX);
        let mut foot = if self.waiting.foot.is_empty() { self.waiting.head } else { self.waiting.foot };
        foot.pop_if(|line| line.is_empty());
        (self.entries, Comments { head: self.before_root, beside: None, foot })
    }

    /// Sorts the comments before `end`, where something starts at `next_column`.
    fn read_up_to(&mut self, end: usize, next_column: usize) {
        let gap = self.source.get(self.at..end).unwrap_or_default();
        if gap.contains(&b'#') {
            self.sort(gap, next_column);
        }
        self.closed.clear();
    }

    fn sort(&mut self, gap: &'a [u8], next_column: usize) {
        let mut lines = gap.split_str("\n").peekable();
        let starts_mid_line = self.column_of(self.at) > 0;
        let mut run = Run::default();
        if let Some(comment) = lines.next_if(|_| starts_mid_line).and_then(comment_in) {
            match self.entries.last_mut().filter(|_| self.last != Last::Dash) {
                Some(entry) => entry.beside = Some(comment),
                None => run.lines.push(comment),
            }
        }
        let indent = self.closed.first().or(self.open.last()).map_or(0, |block| block.column);
        let mut is_adjacent = starts_mid_line || !self.source[..self.at].lines().next_back().is_some_and(is_blank);
        let mut is_first_foot = true;
        while let Some(line) = lines.next() {
            let comment = comment_in(line);
            let is_next_token = lines.peek().is_none() && comment.is_none() && next_column != usize::MAX;
            if comment.is_none() && !is_next_token {
                let hangs_below = is_first_foot && matches!(self.last, Last::Value | Last::Dash);
                if is_adjacent && !run.lines.is_empty() && (hangs_below || run.column < indent) {
                    let is_own = take(&mut is_first_foot) && run.column >= indent;
                    self.add_foot(take(&mut run), is_own);
                } else if run.lines.last().is_some_and(|line| !line.is_empty()) && is_blank(line) {
                    run.lines.push(b"");
                }
                is_adjacent &= !is_blank(line);
                continue;
            }
            let column = comment.map_or(next_column, |comment| line.len() - comment.len());
            if !run.lines.is_empty() && column < indent && column != run.column {
                self.add_foot(take(&mut run), take(&mut is_first_foot));
            }
            if run.lines.is_empty() {
                run.column = column;
            }
            run.lines.extend(comment);
        }
        self.waiting.head.extend(run.lines);
    }

    /// A foot belongs to the last entry if `is_own`, and otherwise to the block that ends at its column.
    fn add_foot(&mut self, mut run: Run<'a>, is_own: bool) {
        run.lines.pop_if(|line| line.is_empty());
        let by_column = self.closed.iter().skip_while(|block| block.column != run.column).find(|block| block.is_map);
        let owner = if is_own { self.entries.len().checked_sub(1) } else { by_column.map(|block| block.entry) };
        owner.map_or(&mut self.waiting.foot, |entry| &mut self.entries[entry].foot).extend(run.lines);
    }

    /// Only white space, comments, a colon and a collection's anchor or tag can precede it.
    fn next_dash(&self) -> Range<usize> {
        let mut start = self.at;
        for line in self.source[self.at..].lines_with_terminator() {
            let code = &line[..line.len() - comment_in(line).map_or(0, <[u8]>::len)];
            let indent = code.len() - code.trim_ascii_start().len();
            if matches!(code[indent..], [b'-'] | [b'-', b' ' | b'\t' | b'\n', ..]) {
                return start + indent..start + indent + 1;
            }
            start += line.len();
        }
        self.at..self.at
    }

    fn column_of(&self, offset: usize) -> usize {
        offset - self.source[..offset].rfind_byte(b'\n').map_or(0, |newline| newline + 1)
    }
}

/// Comment lines that stay together.
#[derive(Default)]
struct Run<'a> {
    column: usize,
    lines: Lines<'a>,
}

fn comment_in(line: &[u8]) -> Option<&[u8]> {
    let start = line.find_iter("#").find(|&at| at == 0 || line[at - 1].is_ascii_whitespace())?;
    Some(&line[start..])
}

fn is_blank(line: &[u8]) -> bool {
    line.trim_ascii().is_empty()
}
