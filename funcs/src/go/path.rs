//! Go's `path` package: slash-separated paths, handled as text.

use bstr::ByteSlice;

/// The shortest equivalent path, found without looking at any file.
///
/// `{{ clean "a//b/../../../c/" }} {{ osClean "" }}` gives `../c .`.
pub fn clean(path: &[u8]) -> Vec<u8> {
    let rooted = path.starts_with(b"/");
    let mut parts: Vec<&[u8]> = Vec::new();
    for part in path.split_str("/") {
        match part {
            b"" | b"." => {}
            b".." if rooted || parts.last().is_some_and(|last| last != b"..") => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    match (rooted, parts.join(&b'/')) {
        (true, joined) => [b"/", &joined[..]].concat(),
        (false, joined) if joined.is_empty() => b".".to_vec(),
        (false, joined) => joined,
    }
}

/// The last element, ignoring trailing slashes.
///
/// `{{ base "a/b.txt" }} {{ osBase "a/b/" }}` gives `b.txt b`.
pub fn base(path: &[u8]) -> &[u8] {
    path.rsplit_str("/").find(|part| !part.is_empty()).unwrap_or(if path.is_empty() { b"." } else { b"/" })
}

/// All that precedes the last slash, cleaned.
///
/// `{{ dir "a/b/c" }} {{ osDir "c" }}` gives `a/b .`.
pub fn dir(path: &[u8]) -> Vec<u8> {
    clean(&path[..path.rfind_byte(b'/').map_or(0, |slash| slash + 1)])
}

/// The last element's suffix, from its last dot on.
///
/// `{{ ext "a.tar.gz" }}{{ osExt "a.d/b" }}` gives `.gz`.
pub fn ext(path: &[u8]) -> &[u8] {
    path.rfind_byteset("./").map(|start| &path[start..]).filter(|suffix| suffix.starts_with(b".")).unwrap_or_default()
}
