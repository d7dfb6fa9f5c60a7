//! The functions that every Go template has.

mod access;
mod compare;
mod escape;

use crate::{Body, Context, Error, Func, Result, Value, fmt, funcs};

pub(crate) const LAZY: &[Func] =
    &[Func { name: "and", body: Body::StopsAt(false) }, Func { name: "or", body: Body::StopsAt(true) }];

pub(crate) const PLAIN: &[Func] = funcs! {
    "not" => not,
    "eq" => compare::eq,
    "ne" => compare::ne,
    "lt" => compare::lt,
    "le" => compare::le,
    "gt" => compare::gt,
    "ge" => compare::ge,
    "len" => access::len,
    "index" => access::index,
    "slice" => access::slice,
    "call" => call,
    "print" => print,
    "printf" => printf,
    "println" => println,
    "html" => escape::html,
    "js" => escape::js,
    "urlquery" => escape::urlquery,
};

/// Enough for most names and labels, so that the buffer does not grow.
const USUAL_LENGTH: usize = 96;

fn not(value: &Value) -> bool {
    !value.is_true()
}

/// No value is a function, so this always fails.
fn call(function: &Value, _arguments: &[Value]) -> Result<Value> {
    Err(Error::failed(format_args!("non-function of type {}", function.type_name())))
}

fn print(cx: &Context, values: &[Value]) -> Result<Vec<u8>> {
    let mut out = Vec::with_capacity(USUAL_LENGTH);
    fmt::print(cx, &mut out, values)?;
    Ok(out)
}

fn printf(cx: &Context, format: &[u8], arguments: &[Value]) -> Result<Vec<u8>> {
    let mut out = Vec::with_capacity(USUAL_LENGTH);
    fmt::printf(cx, &mut out, format, arguments)?;
    Ok(out)
}

fn println(cx: &Context, values: &[Value]) -> Result<Vec<u8>> {
    let mut out = Vec::with_capacity(USUAL_LENGTH);
    for (position, value) in values.iter().enumerate() {
        if position > 0 {
            out.push(b' ');
        }
        fmt::write_value(cx, &mut out, value)?;
        cx.reserve(out.len())?;
    }
    out.push(b'\n');
    Ok(out)
}
