//! Python's `pprint.pformat`.

use super::{Dict, Flavor, Value, compare, repr, text};
use crate::error::Result;
use crate::limits;

const WIDTH: usize = 80;

pub fn pformat(value: &Value) -> Result<String> {
    let mut out = String::new();
    write(&mut out, &sort_dicts(value)?, 0, 0)?;
    Ok(out)
}

fn sort_dicts(value: &Value) -> Result<Value> {
    let all = |items: Vec<Value>| items.iter().map(sort_dicts).collect::<Result<Vec<_>>>();
    limits::nested(|| {
        Ok(match value {
            Value::List(items) => Value::list(all(items.to_vec())?),
            Value::Tuple(items) => Value::tuple(all(items.to_vec())?),
            Value::Dict(dict) => {
                let pairs = compare::sorted(dict.pairs(), false, |(key, _)| Ok(key.clone()))?;
                Dict::try_from_pairs(pairs.into_iter().map(|(key, value)| Ok((key, sort_dicts(&value)?))))?.into()
            }
            _ => value.clone(),
        })
    })
}

fn width(text: &str) -> usize {
    text.chars().count()
}

/// Writes a value that starts in column `indent`, and is followed by `allowance` closing characters.
fn write(out: &mut String, value: &Value, indent: usize, allowance: usize) -> Result<()> {
    let flat = repr::repr(value)?;
    let fits = width(&flat) + indent + allowance <= WIDTH;
    let unlabelled = |items: Vec<Value>| items.into_iter().map(|item| (String::new(), item)).collect();
    let (open, entries, close): (_, Vec<(String, Value)>, _) = match value {
        Value::List(items) if !fits => ("[", unlabelled(items.to_vec()), "]"),
        Value::Tuple(items) if !fits => ("(", unlabelled(items.to_vec()), if items.len() == 1 { ",)" } else { ")" }),
        Value::Dict(dict) if !fits => {
            let labelled = dict.pairs().into_iter().map(|(key, value)| Ok((repr::repr(&key)? + ": ", value)));
            ("{", labelled.collect::<Result<_>>()?, "}")
        }
        Value::Str(text) if !fits && !text.is_empty() && !text.is_unsafe() && text.flavor != Flavor::Markup => {
            write_string(out, text, indent, allowance);
            return Ok(());
        }
        _ => (flat.as_str(), Vec::new(), ""),
    };
    out.push_str(open);
    for (index, (label, item)) in entries.iter().enumerate() {
        if index > 0 {
            out.push_str(",\n");
            out.extend(std::iter::repeat_n(' ', indent + 1));
        }
        out.push_str(label);
        let allowance = if index + 1 == entries.len() { allowance + close.len() } else { 1 };
        limits::nested(|| write(out, item, indent + 1 + width(label), allowance))?;
    }
    out.push_str(close);
    Ok(())
}

/// A long string becomes adjacent literals, broken after line ends and spaces.
fn write_string(out: &mut String, whole: &str, indent: usize, allowance: usize) {
    // Alone, the pieces need parentheses.
    let outermost = indent == 0;
    let (indent, allowance) = (indent + usize::from(outermost), allowance + usize::from(outermost));
    let mut pieces: Vec<String> = Vec::new();
    let mut remaining = whole.len();
    for (line, ending) in text::lines(whole) {
        let line = [line, ending].concat();
        let (mut rest, mut current) = (line.as_str(), String::new());
        while !rest.is_empty() {
            let after = rest.trim_start_matches(|c| !text::is_space(c)).trim_start_matches(text::is_space);
            let word = &rest[..rest.len() - after.len()];
            (rest, remaining) = (after, remaining - word.len());
            let reserved = indent + if remaining == 0 { allowance } else { 0 };
            if !current.is_empty() && width(&repr::quote(&[&current, word].concat())) + reserved > WIDTH {
                pieces.push(repr::quote(&std::mem::take(&mut current)));
            }
            current.push_str(word);
        }
        pieces.push(repr::quote(&current));
    }
    let joined = pieces.join(&format!("\n{}", " ".repeat(indent)));
    out.push_str(&if outermost && pieces.len() > 1 { format!("({joined})") } else { joined });
}
