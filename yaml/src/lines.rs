//! Line numbers for many offsets in one source.

use crate::chars::{break_len, find_break};

/// Where each line of a source ends. For a single node, [`Node::position`](crate::Node::position) is cheaper.
pub struct Lines {
    ends: Vec<usize>,
}

impl Lines {
    /// Reads the source once.
    pub fn of(source: &[u8]) -> Self {
        let next_end = |&start: &usize| {
            let end = find_break(source, start);
            (end < source.len()).then(|| end + break_len(source, end))
        };
        Self { ends: std::iter::successors(next_end(&0), next_end).collect() }
    }

    /// The line that holds `offset`, from 1.
    pub fn line_at(&self, offset: usize) -> usize {
        self.ends.partition_point(|&end| end <= offset) + 1
    }
}
