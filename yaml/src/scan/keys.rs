//! Keys without `?`, which are known to be keys only once their colon is found.

use super::{Scanned, Scanner, TOO_DEEP, Token, TokenKind};
use crate::MAX_DEPTH;
use crate::chars::count_chars;

/// How many characters may lie between the start of a key and its colon.
pub const MAX_KEY_LEN: usize = 1024;
const NO_COLON: &str = "could not find expected ':'";

/// A token that starts a key if a colon follows on its line. Each level of flow nesting has at most one.
#[derive(Clone, Copy, Default)]
pub struct Candidate {
    live: bool,
    /// It stands in its block collection's column, where only a key can.
    required: bool,
    /// The parser must wait for the verdict.
    holds: bool,
    /// Counted from the start of the stream.
    token: usize,
    start: usize,
}

impl Scanner<'_> {
    /// Notes that the token about to be scanned may start a key, and that the one after it may not.
    #[inline(always)]
    pub(super) fn propose_key(&mut self) -> Scanned {
        if std::mem::take(&mut self.key_allowed) {
            self.drop_candidate()?;
            self.set_candidate(self.at, self.column());
        }
        Ok(())
    }

    #[inline(always)]
    pub(super) fn set_candidate(&mut self, start: usize, column: isize) {
        let required = !self.in_flow() && self.indent == column;
        self.candidate = Candidate { live: true, required, holds: true, token: self.next_token_number(), start };
    }

    #[inline(always)]
    pub(super) fn drop_candidate(&mut self) -> Scanned {
        if std::mem::take(&mut self.candidate.live) && self.candidate.required { Err(NO_COLON) } else { Ok(()) }
    }

    pub(super) fn open_flow(&mut self, kind: TokenKind) -> Scanned {
        self.propose_key()?;
        let inner = Candidate { token: self.next_token_number(), ..Candidate::default() };
        self.outer_candidates.push(std::mem::replace(&mut self.candidate, inner));
        if self.outer_candidates.len() > MAX_DEPTH {
            return Err(TOO_DEEP);
        }
        self.key_allowed = true;
        self.take(kind, 1);
        Ok(())
    }

    pub(super) fn close_flow(&mut self, kind: TokenKind) -> Scanned {
        self.indicator(kind, false)?;
        if let Some(mut outer) = self.outer_candidates.pop() {
            // go-yaml loses track of a collection that had no candidate inside, such as `{}`.
            outer.holds &= outer.token != self.candidate.token;
            self.candidate = outer;
            self.settled = self.settled.min(self.outer_candidates.len());
        }
        Ok(())
    }

    /// Takes a colon, and marks the start of its key.
    pub(super) fn value(&mut self) -> Scanned {
        let key = self.candidate;
        if key.live && !self.is_out_of_reach(key.start) {
            self.candidate.live = false;
            self.insert_before(key, TokenKind::Key);
            if !self.in_flow() && self.indent_to((key.start - self.line_start) as isize)? {
                self.insert_before(key, TokenKind::BlockMappingStart);
            }
            self.key_allowed = false;
        } else {
            self.drop_candidate()?;
            self.open_block_here(TokenKind::BlockMappingStart, "mapping values are not allowed in this context")?;
            self.key_allowed = !self.in_flow();
        }
        self.take(TokenKind::Value, 1);
        Ok(())
    }

    fn insert_before(&mut self, key: Candidate, kind: TokenKind) {
        // If the key's first token is gone already, go-yaml puts this one last.
        let place = key.token.checked_sub(self.dropped).filter(|&place| place >= self.released);
        self.tokens.insert(place.unwrap_or(self.tokens.len()), Token::new(kind, key.start, key.start));
    }

    /// Lets the parser see every token before the first candidate that may still become a key.
    #[inline(always)]
    pub(super) fn release(&mut self) -> Scanned {
        if self.candidate.live || self.in_flow() {
            return self.release_to_candidate();
        }
        self.released = self.tokens.len();
        Ok(())
    }

    fn release_to_candidate(&mut self) -> Scanned {
        loop {
            let key = *self.outer_candidates.get(self.settled).unwrap_or(&self.candidate);
            if key.live && key.holds {
                self.released = key.token.saturating_sub(self.dropped).max(self.released);
                if !self.is_out_of_reach(key.start) {
                    return Ok(());
                }
                if key.required {
                    return Err(NO_COLON);
                }
                self.outer_candidates.get_mut(self.settled).unwrap_or(&mut self.candidate).live = false;
            }
            if self.settled == self.outer_candidates.len() {
                self.released = self.tokens.len();
                return Ok(());
            }
            self.settled += 1;
        }
    }

    /// Whether a colon here would be too far from a key at `start`.
    fn is_out_of_reach(&self, start: usize) -> bool {
        start < self.line_start
            || self.at - start > MAX_KEY_LEN && count_chars(&self.text[start..self.at]) > MAX_KEY_LEN
    }

    fn next_token_number(&self) -> usize {
        self.dropped + self.tokens.len()
    }
}
