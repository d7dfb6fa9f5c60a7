//! The `%` operator on strings.

use super::spec::Spec;
use super::{convert, take_number, take_one_of};
use crate::error::{Error, Result, fail};
use crate::limits;
use crate::python::{Text, Value, number};

pub fn percent(template: &Text, operand: &Value) -> Result<Text> {
    let mut values = match operand {
        Value::Tuple(items) => items.to_vec(),
        _ => vec![operand.clone()],
    }
    .into_iter();
    let mut next = || values.next().ok_or_else(|| Error::new("not enough arguments for the format string"));
    let (mut out, mut rest) = (String::new(), &**template);
    while let Some((before, after)) = rest.split_once('%') {
        out.push_str(before);
        rest = after;
        if take_one_of(&mut rest, "%").is_some() {
            out.push('%');
            continue;
        }
        let mut named = None;
        if let Some((name, after)) = rest.strip_prefix('(').and_then(|rest| rest.split_once(')')) {
            named = Some(operand.index(&name.into())?);
            rest = after;
        }
        let spec = parse(&mut rest, &mut next)?;
        let value = named.map_or_else(&mut next, Ok)?;
        out.push_str(&lay_out(template, spec, &value)?);
        limits::check_text(out.len(), 1)?;
    }
    // Anything with `[]` might be meant as a mapping, so Python lets it go unused.
    if values.next().is_some() && !operand.is_mapping() && !matches!(operand, Value::List(_) | Value::Undefined(_)) {
        fail!("not all arguments were used by the format string");
    }
    Ok(template.derive(out + rest))
}

fn parse(rest: &mut &str, next: &mut impl FnMut() -> Result<Value>) -> Result<Spec> {
    let mut spec = Spec::default();
    while let Some(flag) = take_one_of(rest, "-+ #0") {
        match flag {
            '-' => spec.align = Some('<'),
            '#' => spec.alternate = true,
            '0' => spec.zero = true,
            _ => spec.sign = spec.sign.max(Some(flag)),
        }
    }
    spec.width = take_number(rest).unwrap_or(0);
    if take_one_of(rest, "*").is_some() {
        let width = next()?.int()?;
        spec.width = width.unsigned_abs() as usize;
        spec.align = spec.align.or((width < 0).then_some('<'));
    }
    if take_one_of(rest, ".").is_some() {
        let starred = take_one_of(rest, "*").is_some();
        spec.precision = Some(if starred { next()?.count()? } else { take_number(rest).unwrap_or(0) });
    }
    take_one_of(rest, "hlL");
    spec.zero &= spec.align.is_none();
    spec.kind = take_one_of(rest, "srdiuoxXeEfFgGca");
    Ok(spec)
}

fn lay_out(template: &Text, spec: Spec, value: &Value) -> Result<String> {
    let as_text = Spec { align: spec.align.or(Some('>')), width: spec.width, ..Spec::default() };
    let whole = |value: &Value| value.as_big_int().map(|n| n.into_owned()).ok_or_else(|| value.expected("an integer"));
    match (spec.kind, value) {
        (None, _) => fail!("the format string has an unknown or incomplete `%` conversion"),
        (Some(kind @ ('s' | 'r' | 'a')), _) => {
            Spec { precision: spec.precision, ..as_text }.string(&template.admit(&convert(value, kind)?))
        }
        (Some('c'), Value::Str(text)) if text.chars().count() == 1 => as_text.string(text),
        (Some('c'), _) => Spec { kind: spec.kind, ..as_text }.integer(&whole(value)?),
        (Some('d' | 'i' | 'u'), Value::Float(number)) => lay_out(template, spec, &number::truncate(*number)?),
        (Some('d' | 'i' | 'u'), _) => Spec { kind: None, ..spec }.integer(&whole(value)?),
        (Some('o' | 'x' | 'X'), _) => spec.integer(&whole(value)?),
        _ => spec.float(value.float()?),
    }
}
