//! The namespace that Helm uses when none is given, by the rules of Kubernetes' client library.

use std::path::{Path, PathBuf};
use std::{env, fs};

use whelm_yaml::{Document, Node};

const SERVICE_ACCOUNT: &str = "/var/run/secrets/kubernetes.io/serviceaccount";

/// The namespace of the kubeconfig's context, or else of the pod that this runs in, or else `default`.
pub fn implied(kubeconfig: Option<&str>, context: Option<String>) -> String {
    let paths: Vec<PathBuf> = match (kubeconfig, setting("KUBECONFIG")) {
        (Some(path), _) if !Path::new(path).exists() => return "default".into(),
        (Some(path), _) => vec![path.into()],
        (None, Some(list)) => env::split_paths(&list).collect(),
        (None, None) => env::home_dir().iter().map(|home| home.join(".kube/config")).collect(),
    };
    let files: Vec<_> = paths.into_iter().filter_map(|path| Some((fs::read(&path).ok()?, path))).collect();
    let found = match of_context(&files, context) {
        Ok(found) => found.or_else(of_pod),
        Err(Unusable) => None,
    };
    found.unwrap_or_else(|| "default".into())
}

/// An environment variable that is set and not empty.
pub fn setting(name: &str) -> Option<String> {
    env::var(name).ok().filter(|value| !value.is_empty())
}

/// A file is broken, or the context is missing or could not be used to connect. Helm passes over that in silence.
#[derive(Debug, PartialEq)]
struct Unusable;

/// Of several files, the first to name a current context or to define something wins.
fn of_context(files: &[(Vec<u8>, PathBuf)], context: Option<String>) -> Result<Option<String>, Unusable> {
    let documents: Result<Vec<_>, _> = files.iter().map(|(text, _)| Document::first(text)).collect();
    let documents = documents.map_err(|_| Unusable)?;
    let roots =
        || documents.iter().zip(files).filter_map(|(document, (text, path))| Some((document.root(text)?, path)));
    // `kind` is `context`, `cluster` or `user`.
    let find = |kind: &str, name: &str| {
        roots().find_map(|(root, path)| {
            let mut entries = root.get(&format!("{kind}s"))?.children();
            Some((entries.find(|entry| text_of(*entry, "name").as_deref() == Some(name))?.get(kind)?, path))
        })
    };
    let Some(wanted) = context.or_else(|| roots().find_map(|(root, _)| text_of(root, "current-context"))) else {
        return Ok(None);
    };
    let (context, _) = find("context", &wanted).ok_or(Unusable)?;
    for (kind, key) in [("cluster", "certificate-authority"), ("user", "client-certificate"), ("user", "client-key")] {
        if let Some((settings, path)) = text_of(context, kind).and_then(|name| find(kind, &name))
            && let Some(file) = text_of(settings, key)
            && (text_of(settings, &format!("{key}-data")).is_some() || !path.with_file_name(file).exists())
        {
            return Err(Unusable);
        }
    }
    Ok(text_of(context, "namespace"))
}

fn text_of(map: Node, key: &str) -> Option<String> {
    Some(map.get(key)?.resolve().ok()?.into_text().into_owned()).filter(|text| !text.is_empty())
}

fn of_pod() -> Option<String> {
    setting("KUBERNETES_SERVICE_HOST").and(setting("KUBERNETES_SERVICE_PORT"))?;
    let account = Some(Path::new(SERVICE_ACCOUNT)).filter(|account| account.join("token").is_file())?;
    let mounted = || Some(fs::read_to_string(account.join("namespace")).ok()?.trim().to_owned());
    setting("POD_NAMESPACE").or_else(mounted).filter(|namespace| !namespace.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_file_wins() {
        let first = "contexts: [{name: a, context: {namespace: first}}, {name: bare, context: {}}]";
        let second = "current-context: a\ncontexts: [{name: a, context: {namespace: second}}]";
        let texts = [first, second].map(|text| (text.into(), PathBuf::new()));
        assert_eq!(of_context(&texts, None), Ok(Some("first".into())));
        assert_eq!(of_context(&texts, Some("bare".into())), Ok(None));
        assert_eq!(of_context(&texts, Some("absent".into())), Err(Unusable));
    }

    #[test]
    fn a_context_whose_certificate_is_gone_gives_no_namespace() {
        let text = "contexts: [{name: a, context: {namespace: x, user: u}}]\n\
                    users: [{name: u, user: {client-certificate: gone.crt}}]";
        assert_eq!(of_context(&[(text.into(), "config".into())], Some("a".into())), Err(Unusable));
    }
}
