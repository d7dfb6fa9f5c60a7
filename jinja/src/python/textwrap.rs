//! Python's `textwrap.wrap`, as Jinja calls it.

use super::text;

pub struct Wrapper {
    /// At least 1.
    pub width: usize,
    pub break_long_words: bool,
    pub break_on_hyphens: bool,
}

fn is_space(c: char) -> bool {
    matches!(c, ' ' | '\t'..='\r')
}

/// Whether a word that began at `start` may break before `at`: after a hyphen between letters, or around a dash.
fn breaks_at(line: &[char], start: usize, at: usize) -> bool {
    let get = |offset: isize| at.checked_add_signed(offset).and_then(|index| line.get(index)).copied().unwrap_or(' ');
    let letter = |offset| text::is_word(get(offset)) && !text::is_decimal(get(offset));
    let dash_at = |index: usize| {
        let ends_word = index > 0 && (text::is_word(line[index - 1]) || "!\"'&.,?".contains(line[index - 1]));
        let end = || index + line[index..].iter().take_while(|c| **c == '-').count();
        ends_word && end() >= index + 2 && line.get(end()).is_some_and(|c| text::is_word(*c))
    };
    let after_letters = at > start + 1 && letter(-2) && (letter(-3) || get(-3) == '-' && letter(-4));
    let before_letters = letter(0) && (letter(1) || get(1) == '-' && letter(2));
    get(-1) == '-' && after_letters && before_letters
        || dash_at(at)
        || get(0) != '-' && line[start] == '-' && dash_at(start)
}

impl Wrapper {
    /// The runs of spaces and the unbreakable pieces between them.
    fn chunks<'a>(&self, line: &'a [char]) -> Vec<&'a [char]> {
        let (mut chunks, mut start) = (Vec::new(), 0);
        for at in 1..=line.len() {
            let in_word = !is_space(line[start]);
            if line.get(at).is_none_or(|c| is_space(*c) == in_word)
                || self.break_on_hyphens && in_word && breaks_at(line, start, at)
            {
                chunks.push(&line[start..at]);
                start = at;
            }
        }
        chunks
    }

    pub fn wrap(&self, line: &str) -> Vec<String> {
        let line: Vec<char> = line.chars().collect();
        let is_blank = |chunk: &mut &[char]| chunk.iter().copied().all(text::is_space);
        let mut pending = self.chunks(&line);
        pending.reverse();
        let mut lines = Vec::new();
        while !pending.is_empty() {
            pending.pop_if(|chunk| !lines.is_empty() && is_blank(chunk));
            let (mut current, mut room) = (Vec::new(), self.width);
            while let Some(chunk) = pending.pop_if(|chunk| chunk.len() <= room) {
                room -= chunk.len();
                current.push(chunk);
            }
            if let Some(long) =
                pending.pop_if(|chunk| chunk.len() > self.width && (self.break_long_words || current.is_empty()))
            {
                let (head, tail) =
                    long.split_at(if self.break_long_words { self.cut(&long[..room]) } else { long.len() });
                current.push(head);
                pending.extend((!tail.is_empty()).then_some(tail));
            }
            current.pop_if(is_blank);
            if !current.is_empty() {
                lines.push(current.concat().into_iter().collect());
            }
        }
        lines
    }

    /// How much of the fitting part of a long word to keep on the line.
    fn cut(&self, fitting: &[char]) -> usize {
        let hyphen = fitting.iter().rposition(|c| *c == '-');
        let usable = |at: &usize| self.break_on_hyphens && fitting[..*at].iter().any(|c| *c != '-');
        hyphen.filter(usable).map_or(fitting.len(), |at| at + 1)
    }
}
