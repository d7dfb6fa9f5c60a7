//! The names that Fleet gives bundles and releases.

use std::path::Path;

const LONGEST_RELEASE_NAME: usize = 53;

/// The name of a bundle that gives none: its GitRepo's, then its path in the repository.
///
/// The repository is the Git checkout around `folder`, or else the current folder. Without a GitRepo, only the
/// folder's own name is known.
pub(crate) fn bundle_name(repo_name: &str, folder: &Path) -> String {
    let folder = folder.canonicalize().unwrap_or_else(|_| folder.into());
    let own_name = Path::new(folder.file_name().unwrap_or_default());
    if repo_name.is_empty() {
        return release_name(&own_name.to_string_lossy());
    }
    let checkout = folder.ancestors().find(|above| above.join(".git").exists()).unwrap_or(Path::new("."));
    let below = checkout.canonicalize().ok().and_then(|root| folder.strip_prefix(root).ok()).unwrap_or(own_name);
    let parts = below.iter().map(|part| part.to_string_lossy());
    release_name(&Vec::from_iter(std::iter::once(repo_name.into()).chain(parts)).join("/"))
}

/// A name that Helm accepts. Where cleaning loses anything, a hash keeps different names apart.
pub(crate) fn release_name(bundle_name: &str) -> String {
    let is_plain = |letter: char| letter.is_ascii_lowercase() || letter.is_ascii_digit();
    let mut name = bundle_name.replace('/', "-");
    if name.contains(|letter| !is_plain(letter) && letter != '-') {
        name = format!("{name}-{}", hash(&name, 8)).to_lowercase();
    }
    let name = Vec::from_iter(name.split(|letter| !is_plain(letter)).filter(|word| !word.is_empty())).join("-");
    match name.len() {
        0 => hash(bundle_name, 24),
        1..=LONGEST_RELEASE_NAME => name,
        _ => format!("{}-{}", name[..LONGEST_RELEASE_NAME - 6].trim_end_matches('-'), hash(&name, 5)),
    }
}

fn hash(text: &str, digits: usize) -> String {
    format!("{:x}", md5::compute(text))[..digits].into()
}

#[cfg(test)]
mod tests {
    use super::release_name;

    /// The hashes are from `md5sum`.
    #[test]
    fn names_are_cleaned_and_cut() {
        assert_eq!(release_name("apps/shop--web/"), "apps-shop-web");
        assert_eq!(release_name("shop.web"), "shop-web-57ad33e4");
        assert_eq!(release_name("Apps/shop"), "apps-shop-e54969af");
        assert_eq!(release_name("--"), "cfab1ba8c67c7c838db98d66");
        assert_eq!(release_name(&"warehouse".repeat(7)), "warehousewarehousewarehousewarehousewarehousewa-ad869");
        let (head, tail) = ("a".repeat(46), "b".repeat(10));
        assert_eq!(release_name(&format!("{head}-{tail}")), format!("{head}-feb21"));
    }
}
