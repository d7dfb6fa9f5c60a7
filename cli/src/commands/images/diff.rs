//! A unified diff of an update.

use similar::udiff::UnifiedHunkHeader;
use similar::{DiffOp, group_diff_ops};

const CONTEXT: usize = 3;

pub fn unified(file: &str, before: &[u8], after: &[u8]) -> Vec<u8> {
    let [old, new] = [before, after].map(|text| text.split_inclusive(|&byte| byte == b'\n').collect::<Vec<_>>());
    let mut diff = format!("--- {file}\n+++ {file}\n").into_bytes();
    for hunk in group_diff_ops(align(&old, &new), CONTEXT) {
        diff.extend(format!("{}\n", UnifiedHunkHeader::new(&hunk)).bytes());
        for change in hunk.iter().flat_map(|op| op.iter_changes(&old, &new)) {
            diff.extend(change.tag().to_string().bytes());
            diff.extend(change.value());
            if !change.value().ends_with(b"\n") {
                diff.extend(b"\n\\ No newline at end of file\n");
            }
        }
    }
    diff
}

/// An update only rewrites lines and adds single ones, so one pass finds them. A general diff takes quadratic time.
fn align(old: &[&[u8]], new: &[&[u8]]) -> Vec<DiffOp> {
    let (mut ops, mut old_index, mut new_index) = (Vec::new(), 0, 0);
    loop {
        let (old, new) = (&old[old_index..], &new[new_index..]);
        let len = old.iter().zip(new).take_while(|(old, new)| old == new).count();
        let op = match (old, new) {
            ([], []) => return ops,
            _ if len > 0 => DiffOp::Equal { old_index, new_index, len },
            ([kept, ..], [_, next, ..]) if kept == next && new.len() > old.len() => {
                DiffOp::Insert { old_index, new_index, new_len: 1 }
            }
            ([_, _, ..], [_, ..]) => DiffOp::Replace { old_index, old_len: 1, new_index, new_len: 1 },
            _ => DiffOp::Replace { old_index, old_len: old.len(), new_index, new_len: new.len() },
        };
        (old_index, new_index) = (op.old_range().end, op.new_range().end);
        ops.push(op);
    }
}
