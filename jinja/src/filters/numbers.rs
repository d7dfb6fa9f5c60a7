//! Filters for numbers and sizes.

use crate::error::{Error, Result, fail};
use crate::plugins::{Table, table};
use crate::python::arithmetic::{self, Operator};
use crate::python::datetime::Time;
use crate::python::{Args, Optional, Value, compare, number, text};

pub const FILTERS: Table = table! {
    "abs" => abs,
    "int" => int,
    "float" => float,
    "round" => round,
    "log" => log,
    "pow" => pow,
    "root" => root,
    "filesizeformat" => filesizeformat,
    "human_readable" => human_readable,
    "human_to_bytes" => human_to_bytes,
};

/// Each unit's letter and the start of its name, in steps of 1024.
const UNITS: [(char, &str); 9] = [
    ('B', ""),
    ('K', "kilo"),
    ('M', "mega"),
    ('G', "giga"),
    ('T', "tera"),
    ('P', "peta"),
    ('E', "exa"),
    ('Z', "zeta"),
    ('Y', "yotta"),
];

fn abs(value: &Value, args: Args) -> Result<Value> {
    args.none()?;
    let zero = match value {
        Value::Float(number) => return Ok(number.abs().into()),
        Value::Time(_) => Time::Delta(0).into(),
        _ => Value::Int(0),
    };
    arithmetic::signed(value, if compare::less(value, &zero)? { -1 } else { 1 })
}

/// Python reads digits of any script. Falling back to the default for them would give a wrong number.
fn check_convertible(value: &Value) -> Result<()> {
    match value {
        Value::Str(text) if text.contains(|c: char| !c.is_ascii() && text::is_decimal(c)) => {
            Err(Error::unsupported("digits outside ASCII"))
        }
        _ => value.unusable().map_or(Ok(()), Err),
    }
}

fn int(value: &Value, args: Args) -> Result<Value> {
    let [default, base] = args.optional(["default", "base"])?;
    check_convertible(value)?;
    let converted = match value {
        Value::Str(text) => {
            number::parse_int(text, base.int_or(10)?).or_else(|| number::truncate(number::parse_float(text)?).ok())
        }
        Value::Float(number) if number.is_infinite() => fail!("infinity is not an integer"),
        _ => number::to_int(value).ok(),
    };
    Ok(converted.or(default).unwrap_or(Value::Int(0)))
}

fn float(value: &Value, args: Args) -> Result<Value> {
    let [default] = args.optional(["default"])?;
    check_convertible(value)?;
    Ok(number::to_float(value).ok().map(Value::Float).or(default).unwrap_or(Value::Float(0.0)))
}

fn round(value: &Value, args: Args) -> Result<Value> {
    let [precision, method] = args.optional(["precision", "method"])?;
    let to_whole = match method.str_or("common")? {
        "common" if matches!(precision, Some(Value::None)) => return number::to_int(&number::round(value, 0)?),
        "common" => return number::round(value, precision.int_or(0)?),
        "ceil" => f64::ceil,
        "floor" => f64::floor,
        _ => fail!("the method must be common, ceil or floor"),
    };
    let scale = Operator::Power.apply(&Value::Int(10), &precision.int_or(0)?.into())?;
    let scaled = match Operator::Multiply.apply(&arithmetic::signed(value, 1)?, &scale)? {
        Value::Float(number) => number::truncate(to_whole(number))?,
        whole => whole,
    };
    Operator::Divide.apply(&scaled, &scale)
}

fn log(value: &Value, args: Args) -> Result<Value> {
    let [base] = args.optional(["base"])?;
    let (number, base) = (value.float()?, base.map_or(Ok(std::f64::consts::E), |base| base.float())?);
    if number <= 0.0 || base <= 0.0 {
        fail!("the number and the base must be positive");
    }
    Ok(if base == 10.0 { number.log10() } else { Operator::Divide.on_floats(number.ln(), base.ln())? }.into())
}

fn pow(value: &Value, args: Args) -> Result<Value> {
    Operator::Power.on_floats(value.float()?, args.required(["y"])?[0].float()?).map(Value::Float)
}

fn root(value: &Value, args: Args) -> Result<Value> {
    let [degree] = args.optional(["base"])?;
    Ok(Value::Float(match (value.float()?, degree.map_or(Ok(2.0), |degree| number::to_float(&degree))?) {
        (number @ 0.0.., 2.0) => number.sqrt(),
        (number, degree) => Operator::Power.on_floats(number, Operator::Divide.on_floats(1.0, degree)?)?,
    }))
}

fn filesizeformat(value: &Value, args: Args) -> Result<Value> {
    let (bytes, binary) = (number::to_float(value)?, args.optional(["binary"])?[0].flag()?);
    let base: f64 = if binary { 1024.0 } else { 1000.0 };
    if bytes < base {
        return Ok(
            format!("{} Byte{}", number::truncate(bytes)?.to_text()?, if bytes == 1.0 { "" } else { "s" }).into()
        );
    }
    let power = (1..8).find(|power| bytes < base.powi(power + 1)).unwrap_or(8);
    let letter = if power == 1 && !binary { 'k' } else { UNITS[power as usize].0 };
    Ok(format!("{:.1} {letter}{}", base * bytes / base.powi(power + 1), if binary { "iB" } else { "B" }).into())
}

fn unit_size(power: usize) -> f64 {
    1024_f64.powi(power as i32)
}

fn human_readable(value: &Value, args: Args) -> Result<Value> {
    let [bits, unit] = args.optional(["isbits", "unit"])?;
    let (size, noun) = (value.float()?, if bits.flag()? { "bits" } else { "Bytes" });
    let unit = unit.given().map(|unit| unit.text().map(|unit| unit.to_uppercase())).transpose()?;
    let fits =
        |power: &usize| unit.as_ref().map_or(size >= unit_size(*power), |unit| unit.parse() == Ok(UNITS[*power].0));
    Ok(match (1..UNITS.len()).rfind(fits) {
        Some(power) => format!("{:.2} {}{}", size / unit_size(power), UNITS[power].0, &noun[..1]),
        None => format!("{size:.2} {noun}"),
    }
    .into())
}

fn human_to_bytes(value: &Value, args: Args) -> Result<Value> {
    let [default_unit, bits] = args.optional(["default_unit", "isbits"])?;
    let text = value.to_text()?;
    let (digits, unit) = text.split_at(text.find(|c: char| !c.is_ascii_digit() && c != '.').unwrap_or(text.len()));
    let Some(number) = digits.parse::<f64>().ok().filter(|_| !digits.ends_with('.')) else {
        fail!("`{text}` is not a size")
    };
    let unit = if unit.trim().is_empty() { default_unit.str_or("B")? } else { unit.trim() };
    let noun = if bits.flag()? { ("b", "bit") } else { ("B", "byte") };
    let power = UNITS.iter().position(|(letter, prefix)| {
        let symbol = if prefix.is_empty() { noun.0.to_owned() } else { format!("{letter}{}", noun.0) };
        unit.eq_ignore_ascii_case(&letter.to_string())
            || unit == symbol
            || unit.eq_ignore_ascii_case(&[prefix, noun.1].concat())
    });
    let Some(power) = power else { fail!("`{unit}` is not a unit of {}s", noun.1) };
    number::truncate((number * unit_size(power)).round_ties_even())
}
