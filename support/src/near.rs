//! "Did you mean".

/// The candidate that `name` is most likely a slip for, if any is close.
///
/// ```
/// assert_eq!(whelm_support::near::nearest("replcias", ["replicas", "release"]), Some("replicas"));
/// assert_eq!(whelm_support::near::nearest("image", ["replicas", "release"]), None);
/// ```
pub fn nearest<T: AsRef<str>>(name: &str, candidates: impl IntoIterator<Item = T>) -> Option<T> {
    nearest_within((name.len() / 3).clamp(1, 4), name, candidates)
}

/// As [`nearest`], where `allowed` letters may be added, dropped, changed or swapped. Case does not count.
pub fn nearest_within<T: AsRef<str>>(allowed: usize, name: &str, candidates: impl IntoIterator<Item = T>) -> Option<T> {
    let wanted = name.to_lowercase();
    let possible =
        candidates.into_iter().filter(|one| one.as_ref() != name && one.as_ref().len().abs_diff(name.len()) <= allowed);
    let measured = possible.map(|one| (strsim::osa_distance(&wanted, &one.as_ref().to_lowercase()), one));
    let close = measured.filter(|&(distance, _)| distance <= allowed && distance < name.len());
    close.min_by(|a, b| (a.0, a.1.as_ref()).cmp(&(b.0, b.1.as_ref()))).map(|(_, one)| one)
}
