//! Turns an error into the source lines behind it, and a likely fix.

mod missing_end;
mod output;
mod repair;
mod schema;
mod template;

use whelm_helm::{Chart, Error, Options, UserValues};

use crate::{Report, Resolved, secrets};

/// Explains an error that rendering this release gave. It may render again, with the tracer on.
pub fn diagnose(chart: &Chart, values: &UserValues, options: &Options, error: &Error) -> Report {
    let resolved = || Resolved::new(chart, values, options).ok();
    let report = match error {
        Error::Template(cause) => {
            let resolved = resolved();
            let report = template::report(cause, resolved.as_ref());
            let secret_values = resolved.iter().filter(|_| template::may_quote_values(cause)).flat_map(secret_values);
            Some(match secrets::without_quoted(&error.headline(), secret_values) {
                // A suggestion would give the word away too.
                headline @ Some(_) => Report { headline, help: Vec::new(), ..report },
                None => report,
            })
        }
        Error::Schema(violations) => resolved().map(|resolved| schema::report(&resolved, violations)),
        Error::InvalidOutput(_) => resolved().and_then(|resolved| output::report(&resolved.render().ok()?)),
        _ => None,
    };
    report.unwrap_or_default()
}

fn secret_values<'r>(resolved: &'r Resolved) -> impl Iterator<Item = &'r [u8]> {
    let texts = resolved.entries.iter().filter_map(|entry| Some((entry, entry.value.as_str()?)));
    texts.filter(|(entry, _)| resolved.path(entry).is_secret()).map(|(_, text)| text.as_bytes())
}

/// Explains the error of a template that is not part of a chart.
pub fn diagnose_template(error: &whelm_engine::Error) -> Report {
    template::report(error, None)
}

/// Enough to find the way in; endless recursion has thousands.
const CALLERS_SHOWN: usize = 8;

/// Notes for a chain of calls, innermost first.
fn call_notes<T>(callers: &[T], locate: impl Fn(&T) -> crate::Location) -> Vec<String> {
    let (skipped, outermost) = callers.split_at(callers.len().saturating_sub(CALLERS_SHOWN));
    let summary = (!skipped.is_empty()).then(|| format!("{} inner calls are not shown", skipped.len()));
    summary.into_iter().chain(outermost.iter().map(|caller| format!("called from {}", locate(caller)))).collect()
}
