//! `inventory_hostnames`: host patterns such as `web:&prod:!web3`, over the variable `groups`.

use indexmap::{IndexMap, IndexSet};
use itertools::Itertools;

use super::{Request, lists};
use crate::error::Result;
use crate::python::access::position;
use crate::python::regex::{self, Anchor};
use crate::python::{Value, path};

type Groups = IndexMap<String, Vec<String>>;

pub fn inventory_hostnames(request: &Request<'_>) -> Result<Vec<Value>> {
    let mut groups = Groups::new();
    for (name, hosts) in Value::from(request.scope.written("groups")?).dict()?.pairs() {
        groups.insert(
            name.text()?.to_string(),
            hosts.to_vec()?.iter().map(|host| Ok(host.text()?.to_string())).collect::<Result<_>>()?,
        );
    }
    let terms = lists::flatten(&request.terms).iter().map(Value::to_text).collect::<Result<Vec<_>>>()?;
    let mut patterns = terms.iter().flat_map(|term| split(term)).collect_vec();
    if patterns.iter().all(|pattern| pattern.starts_with(['&', '!'])) {
        patterns.push("all");
    }
    let mut hosts = IndexSet::new();
    // Unions come first, wherever they are written.
    for pattern in patterns.into_iter().sorted_by_key(|pattern| pattern.starts_with(['&', '!'])) {
        match pattern.strip_prefix(['&', '!']) {
            None => hosts.extend(select(&groups, pattern)?),
            Some(condition) => {
                let selected = select(&groups, condition)?;
                hosts.retain(|host| selected.contains(host) == pattern.starts_with('&'));
            }
        }
    }
    Ok(hosts.into_iter().map(Value::from).collect())
}

/// Splits at commas, or else at colons outside brackets.
fn split(term: &str) -> impl Iterator<Item = &str> {
    let (has_commas, is_address, mut in_brackets) =
        (term.contains(','), term.parse::<std::net::IpAddr>().is_ok(), false);
    let separates = move |c: char| {
        in_brackets = c == '[' || in_brackets && c != ']';
        if has_commas { c == ',' } else { !is_address && !in_brackets && (c == ':' || c.is_whitespace()) }
    };
    term.split(separates).map(str::trim).filter(|pattern| !pattern.is_empty())
}

/// The hosts of one pattern, which may end in `[index]` or in the inclusive `[first:last]`.
fn select<'a>(groups: &'a Groups, pattern: &str) -> Result<IndexSet<&'a str>> {
    let subscript = || {
        let (base, inside) = pattern.strip_suffix(']').filter(|_| !pattern.starts_with('~'))?.rsplit_once('[')?;
        let (first, last) = inside.split_once(':').unwrap_or((inside, inside));
        Some((base, first.parse::<i64>().ok()?, if last.is_empty() { -1 } else { last.parse().ok()? }))
    };
    let (base, first, last) = subscript().unwrap_or((pattern, 0, -1));
    let matches = |name: &str| match base.strip_prefix('~') {
        Some(expression) => regex::is_match(expression, Anchor::Start, name),
        None => Ok(path::wildcard(base).is_some_and(|wildcard| wildcard.matches(name))),
    };
    let mut hosts = IndexSet::new();
    for (name, members) in groups {
        hosts.extend(matches(name)?.then_some(members).into_iter().flatten().map(String::as_str));
    }
    if hosts.is_empty() || base.contains(['~', '.', '?', '*', '[']) {
        for host in groups.values().flatten() {
            hosts.extend(matches(host)?.then_some(host.as_str()));
        }
    }
    let (first, last) =
        (position(first, hosts.len()).unwrap_or(hosts.len()), position(last, hosts.len()).unwrap_or(hosts.len()));
    Ok(hosts.into_iter().take(last + 1).skip(first).collect())
}
