//! Host names with ranges and ports.

use crate::error::{Error, Result, fail};
use crate::python::text;

const LETTERS: &str = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
const MAX_HOSTS: usize = 1_000_000;

/// The names that a pattern stands for, and its port.
pub fn expand(pattern: &str) -> Result<(Vec<String>, Option<i64>)> {
    let (mut rest, port) = split_port(pattern);
    let mut names = vec![String::new()];
    while let Some((head, after)) = rest.split_once('[') {
        let Some((range, tail)) = after.split_once(']') else { fail!("`{pattern}` has an unclosed `[`") };
        let steps = steps(range)
            .ok_or_else(|| Error::new(format!("`[{range}]` is not a range such as [01:10], [a:f] or [0:8:2]")))?;
        if names.len() * steps.len() > MAX_HOSTS {
            return Err(Error::limit(format!("`{pattern}` stands for more than {MAX_HOSTS} hosts")));
        }
        names = names.iter().flat_map(|name| steps.iter().map(move |step| format!("{name}{head}{step}"))).collect();
        rest = tail;
    }
    Ok((names.into_iter().map(|name| name + rest).collect(), port))
}

/// A port follows the only colon outside brackets. An IPv6 address needs brackets of its own to have one.
fn split_port(pattern: &str) -> (&str, Option<i64>) {
    let Some((host, port)) = pattern.rsplit_once(':').filter(|(_, port)| text::is_digits(port)) else {
        return (pattern, None);
    };
    let has_bare_colon =
        host.split('[').any(|part| part.rsplit(']').next().is_some_and(|outside| outside.contains(':')));
    match host.strip_prefix('[').and_then(|host| host.strip_suffix(']')) {
        Some(address) => (address, port.parse().ok()),
        None if has_bare_colon => (pattern, None),
        None => (host, port.parse().ok()),
    }
}

/// The members of `first:last` or `first:last:step`, but no more than one too many.
fn steps(range: &str) -> Option<Vec<String>> {
    let (first, rest) = range.split_once(':')?;
    let (last, step) = rest.split_once(':').unwrap_or((rest, "1"));
    let step = step.parse().ok().filter(|step| *step > 0)?;
    let letter = |text: &str| LETTERS.find(text).filter(|_| text.len() == 1);
    if let (Some(first), Some(last)) = (letter(first), letter(last)) {
        return Some(LETTERS.get(first..=last)?.chars().step_by(step).map(String::from).collect());
    }
    let width = if first.len() > 1 && first.starts_with('0') { first.len() } else { 0 };
    let numbers = if first.is_empty() { 0 } else { first.parse::<u64>().ok()? }..=last.parse().ok()?;
    (width == 0 || width == last.len())
        .then(|| numbers.step_by(step).take(MAX_HOSTS + 1).map(|number| format!("{number:0width$}")).collect())
}
