//! Paths into values and objects, written as `--set` takes them: `a[0].b`, with `\.` for a dot in a key.

use std::fmt;

use whelm_engine::Str;

use crate::secrets;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Step {
    Key(Str),
    Index(usize),
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Path(pub Vec<Step>);

impl Path {
    /// Also takes a leading dot, as `kubectl` and `yq` write paths.
    pub fn parse(text: &str) -> Option<Self> {
        let (mut steps, mut key, mut chars) = (Vec::new(), String::new(), text.chars());
        loop {
            let next = chars.next();
            if matches!(next, None | Some('.' | '[')) && !key.is_empty() {
                steps.push(Step::Key(std::mem::take(&mut key).into()));
            }
            match next {
                None => return Some(Self(steps)),
                Some('.') => {}
                Some('[') => {
                    let (index, rest) = chars.as_str().split_once(']')?;
                    steps.push(Step::Index(index.parse().ok()?));
                    chars = rest.chars();
                }
                Some('\\') => key.push(chars.next()?),
                Some(other) => key.push(other),
            }
        }
    }

    pub fn of_keys<'k>(keys: impl IntoIterator<Item = &'k Str>) -> Self {
        Self(keys.into_iter().cloned().map(Step::Key).collect())
    }

    pub fn keys(&self) -> impl DoubleEndedIterator<Item = &Str> {
        self.0.iter().filter_map(|step| if let Step::Key(key) = step { Some(key) } else { None })
    }

    pub fn is_secret(&self) -> bool {
        self.keys().any(|key| secrets::is_secret_key(key))
    }
}

impl fmt::Display for Path {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.iter().enumerate().try_for_each(|(position, step)| match step {
            Step::Index(index) => write!(f, "[{index}]"),
            Step::Key(key) => {
                let escaped = key.to_string().replace('\\', "\\\\").replace('.', "\\.").replace('[', "\\[");
                write!(f, "{}{escaped}", if position > 0 { "." } else { "" })
            }
        })
    }
}

#[cfg(test)]
mod tests {
    use super::Path;

    #[test]
    fn a_path_reads_back() {
        let text = r"spec.ports[0][1].app\.kubernetes\.io/name";
        assert_eq!(Path::parse(&format!(".{text}")).unwrap().to_string(), text);
        assert_eq!(Path::parse(text).unwrap().0.len(), 5);
        assert_eq!(Path::parse("a[x]"), None);
    }
}
