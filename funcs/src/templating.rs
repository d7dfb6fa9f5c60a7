//! Helm's functions that run other templates, or stop the render.

use whelm_engine::{Body, ErrorKind, Executor, Func, Result, Str, Value, funcs};

/// The name under which `tpl` parses its text, as it appears in errors.
pub const TPL_NAME: &str = "gotpl";

/// How often Helm lets one template be included within itself.
const MOST_NESTED_INCLUDES: usize = 1001;

const NO_VALUE: &[u8] = b"<no value>";

pub(crate) const TEMPLATING: &[Func] =
    &[Func { name: "include", body: Body::Nested(include) }, Func { name: "tpl", body: Body::Nested(tpl) }];

pub(crate) const REQUIRED: &[Func] = funcs! { "required" => required };

/// Sprig has this one too.
pub(crate) const FAIL: &[Func] = funcs! { "fail" => fail };

/// The text of a named template. Unlike `tpl`, it keeps `<no value>`.
///
/// `{{ define "a" }}[{{ . }}]{{ end }}{{ include "a" 1 | len }}` gives `3`.
fn include(executor: &mut Executor, name: &Str, dot: &Value) -> Result<Value> {
    executor.include(name, dot, MOST_NESTED_INCLUDES).map(Value::Str)
}

/// Runs a string as a template.
///
/// `{{ tpl "{{ .a }}{{ .b }}" (dict "a" 1) }}` gives `1`.
fn tpl(executor: &mut Executor, text: &Str, dot: &Value) -> Result<Value> {
    let expanded = executor.expand(TPL_NAME, text, dot)?;
    if find_no_value(&expanded).is_none() {
        return Ok(expanded.into());
    }
    let mut cleaned = expanded.to_vec();
    delete_no_value(&mut cleaned, 0);
    Ok(cleaned.into())
}

/// A `<` is rare in manifests, so this beats setting up a search for all of it.
fn find_no_value(text: &[u8]) -> Option<usize> {
    memchr::memchr_iter(b'<', text).find(|&at| text[at..].starts_with(NO_VALUE))
}

/// Deletes each `<no value>` after the offset `from`, in one pass, even where a template wrote it on purpose.
pub fn delete_no_value(text: &mut Vec<u8>, from: usize) {
    let Some(first) = text.get(from..).and_then(find_no_value) else { return };
    let tail = text.split_off(from + first);
    bstr::ByteSlice::split_str(&tail[..], NO_VALUE).for_each(|kept| text.extend_from_slice(kept));
}

/// Passes a value on, unless it is nil or an empty string.
///
/// `{{ required "set a count" 0 }}` gives `0`.
fn required(message: &[u8], value: &Value) -> Result<Value> {
    if value.is_nil() || value.as_str().is_some_and(|text| text.is_empty()) { fail(message) } else { Ok(value.clone()) }
}

/// Stops the render with a message.
///
/// `{{ if false }}{{ fail "set a name" }}{{ end }}ok` gives `ok`.
fn fail(message: &[u8]) -> Result<Value> {
    Err(ErrorKind::Raised(message.into()).into())
}
