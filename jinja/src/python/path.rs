//! Python's `posixpath`, `glob` and `pwd`.

use std::path::Path;

use super::text;
use crate::error::{Error, Result};

/// The folder and the last name. The folder keeps its trailing separators only if it is the root.
pub fn split<'a>(path: &'a str, separators: &[char]) -> (&'a str, &'a str) {
    let (head, tail) = path.split_at(path.rfind(separators).map_or(0, |at| at + 1));
    let trimmed = head.trim_end_matches(separators);
    (if trimmed.is_empty() { head } else { trimmed }, tail)
}

pub fn dirname(path: &str) -> &str {
    split(path, &['/']).0
}

pub fn basename(path: &str) -> &str {
    split(path, &['/']).1
}

pub fn split_extension(path: &str) -> (&str, &str) {
    let name = basename(path).trim_start_matches('.');
    path.split_at(path.len() - name.rfind('.').map_or(0, |dot| name.len() - dot))
}

pub fn join(base: &str, name: &str) -> String {
    Path::new(base).join(name).to_string_lossy().into_owned()
}

/// The names in a path, without empty ones and `.`.
pub fn names(path: &str) -> impl Iterator<Item = &str> {
    path.split('/').filter(|name| !matches!(*name, "" | "."))
}

pub fn normalize(path: &str) -> String {
    let root = match path.len() - path.trim_start_matches('/').len() {
        0 => "",
        2 => "//",
        _ => "/",
    };
    let mut kept = Vec::new();
    for name in names(path) {
        if name != ".." || kept.pop_if(|last| *last != "..").is_none() && root.is_empty() {
            kept.push(name);
        }
    }
    if root.is_empty() && kept.is_empty() { ".".to_owned() } else { format!("{root}{}", kept.join("/")) }
}

pub fn absolute(path: impl AsRef<Path>) -> Result<String> {
    let path = Path::new(".").join(path);
    Ok(normalize(&std::path::absolute(&path).map_err(|error| Error::io(&path, &error))?.to_string_lossy()))
}

/// Resolves the links in as much of the path as exists.
pub fn real(path: &str) -> Result<String> {
    let start = if path.starts_with('/') { "/".to_owned() } else { absolute("")? };
    Ok(names(path).fold(start, |folder, name| {
        let path = join(&folder, name);
        let dangling = || std::fs::read_link(&path).map(|target| Path::new(&folder).join(target));
        let target = std::fs::canonicalize(&path).or_else(|_| dangling());
        normalize(&target.map_or_else(|_| path.clone(), |target| target.to_string_lossy().into_owned()))
    }))
}

/// The fields of the first line of `/etc/passwd` whose field number `field` is `wanted`.
pub fn find_user(field: usize, wanted: &str) -> Option<Vec<String>> {
    let users = std::fs::read_to_string("/etc/passwd").ok()?;
    let line = users.lines().find(|line| line.split(':').nth(field) == Some(wanted))?;
    Some(line.split(':').map(str::to_owned).collect())
}

pub fn expand_user(path: &str) -> String {
    let Some(rest) = path.strip_prefix('~') else { return path.to_owned() };
    let (user, rest) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
    let home = match user {
        "" => std::env::home_dir().map(|home| home.to_string_lossy().into_owned()),
        _ => find_user(0, user).and_then(|fields| fields.into_iter().nth(5)),
    };
    match home.map(|home| format!("{}{rest}", home.trim_end_matches('/'))) {
        Some(expanded) if expanded.is_empty() => "/".to_owned(),
        Some(expanded) => expanded,
        None => path.to_owned(),
    }
}

pub fn expand_variables(path: &str) -> String {
    let (mut out, mut rest) = (String::new(), path);
    while let Some((before, after)) = rest.split_once('$') {
        let braced = after.strip_prefix('{').and_then(|inside| inside.split_once('}'));
        let bare = || after.split_at(after.find(|c: char| !c.is_ascii() || !text::is_word(c)).unwrap_or(after.len()));
        let (name, following) = braced.unwrap_or_else(bare);
        out.push_str(before);
        out.push_str(
            &std::env::var(name).unwrap_or_else(|_| rest[before.len()..rest.len() - following.len()].to_owned()),
        );
        rest = following;
    }
    out + rest
}

/// The files that match a pattern. Like Python, it lists them in the file system's order.
pub fn glob_files(pattern: &str) -> Vec<String> {
    let mut found = vec![if pattern.starts_with('/') { "/" } else { "" }.to_owned()];
    for name in pattern.split('/').filter(|name| !name.is_empty()) {
        let matcher = name.contains(['*', '?', '[']).then(|| wildcard(name)).flatten();
        let expand = |folder: &String| -> Vec<String> {
            let Some(matcher) = &matcher else { return vec![join(folder, name)] };
            let entries = std::fs::read_dir(Path::new(".").join(folder)).into_iter().flatten().flatten();
            let entries = entries.filter_map(|entry| entry.file_name().into_string().ok());
            let visible = entries.filter(|entry| name.starts_with('.') || !entry.starts_with('.'));
            visible.filter(|entry| matcher.matches(entry)).map(|entry| join(folder, &entry)).collect()
        };
        found = found.iter().flat_map(expand).collect();
    }
    found.retain(|path| !pattern.ends_with('/') && Path::new(path).is_file());
    found
}

/// An `fnmatch` pattern, where several stars mean the same as one.
pub fn wildcard(pattern: &str) -> Option<glob::Pattern> {
    let mut chars: Vec<char> = pattern.chars().collect();
    chars.dedup_by(|a, b| *a == '*' && *b == '*');
    glob::Pattern::new(&String::from_iter(chars)).ok()
}
