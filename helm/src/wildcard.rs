//! Go's `filepath.Match`, which `.helmignore` and `--show-only` use.

use std::str::Chars;

/// A pattern with an unclosed or empty class, or a backslash at its end.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("syntax error in pattern")]
pub struct BadPattern;

/// Whether all of `name` matches. `*` and `?` stop at slashes.
/// As in Go, a fault in the pattern is noticed only if matching gets that far.
pub fn matches(mut pattern: &str, mut name: &str) -> Result<bool, BadPattern> {
    while !pattern.is_empty() {
        let after_stars = pattern.trim_start_matches('*');
        let reach = if after_stars.len() < pattern.len() { name.find('/').unwrap_or(name.len()) } else { 0 };
        let (piece, later) = after_stars.split_at(next_star(after_stars));
        let mut found = None;
        for skipped in (0..=reach).filter(|&at| name.is_char_boundary(at)) {
            found = strip_piece(piece, &name[skipped..])?.filter(|rest| rest.is_empty() || !later.is_empty());
            if found.is_some() {
                break;
            }
        }
        let Some(rest) = found else { return Ok(false) };
        (pattern, name) = (later, rest);
    }
    Ok(name.is_empty())
}

fn next_star(pattern: &str) -> usize {
    let (mut in_class, mut bytes) = (false, pattern.bytes().enumerate());
    while let Some((at, byte)) = bytes.next() {
        match byte {
            b'\\' => _ = bytes.next(),
            b'[' | b']' => in_class = byte == b'[',
            b'*' if !in_class => return at,
            _ => {}
        }
    }
    pattern.len()
}

/// What is left of `name` after a piece of pattern without stars.
fn strip_piece<'n>(piece: &str, name: &'n str) -> Result<Option<&'n str>, BadPattern> {
    let (mut piece, mut name, mut all_fit) = (piece.chars(), name.chars(), true);
    while let Some(wanted) = piece.next() {
        let got = name.next();
        all_fit &= match wanted {
            '?' => got.is_some_and(|got| got != '/'),
            '[' => class_holds(&mut piece, got.unwrap_or_default())? && got.is_some(),
            '\\' => got == Some(piece.next().ok_or(BadPattern)?),
            _ => got == Some(wanted),
        };
    }
    Ok(all_fit.then_some(name.as_str()))
}

fn class_holds(class: &mut Chars, got: char) -> Result<bool, BadPattern> {
    let take = |class: &mut Chars, mark: char| class.as_str().starts_with(mark) && class.next().is_some();
    let member = |class: &mut Chars| match class.next() {
        None | Some('-' | ']') => Err(BadPattern),
        Some('\\') => class.next().ok_or(BadPattern),
        Some(member) => Ok(member),
    };
    let (negated, mut holds) = (take(class, '^'), false);
    loop {
        let low = member(class)?;
        let high = if take(class, '-') { member(class)? } else { low };
        holds |= (low..=high).contains(&got);
        if take(class, ']') {
            return Ok(holds != negated);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn matches_as_go_does() {
        for (pattern, name, want) in [
            ("*.yaml", "a.yaml.yaml", Ok(true)),
            ("*.yaml", "x/a.yaml", Ok(false)),
            ("a*/?[^b-d]", "ax/éa", Ok(true)),
            ("a*", "a/b", Ok(false)),
            (r"\*[*]", "**", Ok(true)),
            ("[", "abc", Err(BadPattern)),
            ("x[]", "abc", Err(BadPattern)),
            ("x*[", "abc", Ok(false)),
        ] {
            assert_eq!(matches(pattern, name), want, "{pattern} on {name}");
        }
    }
}
