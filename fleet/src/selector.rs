//! Kubernetes' label selectors, and Fleet's criteria for choosing clusters.

use whelm_helm::record::{self, Entry, Fault, Result, folded, is_null};
use whelm_yaml::Node;

use crate::fields::{Labels, Notes, Strings, items};
use crate::inventory::{Cluster, Group};

/// Requirements that must all hold. With none, everything matches.
#[derive(Clone, Default)]
pub(crate) struct Selector(Vec<Requirement>);

#[derive(Clone)]
struct Requirement {
    key: String,
    /// With none, any value will do.
    values: Vec<String>,
    is_negated: bool,
}

impl Selector {
    /// Reads a selector. Null is none, which differs from an empty one.
    pub(crate) fn read(name: &str, node: Node, strings: Strings, notes: &mut Notes) -> Result<Option<Self>> {
        let mut requirements = Vec::new();
        for entry @ (key, value) in &record::entries(name, node)? {
            match &*folded(entry) {
                "matchlabels" => {
                    for (key, label) in strings.map(key, *value)? {
                        requirements.push(Requirement { key, values: vec![label], is_negated: false }.checked(*value)?);
                    }
                }
                "matchexpressions" => {
                    for expression in items(key, *value)? {
                        requirements.push(Requirement::read(expression, strings)?.checked(expression)?);
                    }
                }
                _ => notes.warn(
                    *value,
                    format_args!("Fleet ignores {key} in {name}, which then matches more; labels go under matchLabels"),
                ),
            }
        }
        Ok((!is_null(node)).then_some(Self(requirements)))
    }

    pub(crate) fn matches(&self, labels: &Labels) -> bool {
        self.0.iter().all(|Requirement { key, values, is_negated }| {
            labels.get(key).is_some_and(|label| values.is_empty() || values.contains(label)) != *is_negated
        })
    }
}

impl Requirement {
    fn read(node: Node, strings: Strings) -> Result<Self> {
        let (mut key, mut operator, mut values) = <(String, String, Vec<String>)>::default();
        for entry @ (name, value) in &record::entries("each item of matchExpressions", node)? {
            match &*folded(entry) {
                "key" => key = strings.text(name, *value)?,
                "operator" => operator = strings.text(name, *value)?,
                "values" => values = strings.list(name, *value)?,
                _ => {}
            }
        }
        let fault = match (&*operator, values.is_empty()) {
            ("In", false) | ("Exists", true) => return Ok(Self { key, values, is_negated: false }),
            ("NotIn", false) | ("DoesNotExist", true) => return Ok(Self { key, values, is_negated: true }),
            ("In" | "NotIn", _) => "needs values",
            ("Exists" | "DoesNotExist", _) => "takes no values",
            _ => "is not one of In, NotIn, Exists and DoesNotExist",
        };
        Err(Fault::at(node, format!("the operator {operator:?} {fault}")))
    }

    /// Kubernetes refuses a selector for a label that could not exist.
    fn checked(self, node: Node) -> Result<Self> {
        const RULE: &str = "at most 63 letters, digits, - _ and dots, with a letter or digit at each end";
        let is_key = match self.key.split_once('/') {
            Some((prefix, name)) => is_domain(prefix) && is_label_word(name),
            None => is_label_word(&self.key),
        };
        if !is_key {
            return Err(Fault::at(node, format!("invalid label key {:?}: after any DOMAIN/, use {RULE}", self.key)));
        }
        match self.values.iter().find(|value| !value.is_empty() && !is_label_word(value)) {
            Some(value) => Err(Fault::at(node, format!("invalid label value {value:?}: use {RULE}"))),
            None => Ok(self),
        }
    }
}

fn is_label_word(word: &str) -> bool {
    word.len() <= 63 && is_word(word, |letter| letter.is_ascii_alphanumeric(), "-_.")
}

/// Whether this is a DNS subdomain, which is also what an object's name must be.
pub(crate) fn is_domain(name: &str) -> bool {
    let is_plain = |letter: char| letter.is_ascii_lowercase() || letter.is_ascii_digit();
    name.len() <= 253 && name.split('.').all(|part| is_word(part, is_plain, "-"))
}

fn is_word(word: &str, is_plain: fn(char) -> bool, inside: &str) -> bool {
    word.starts_with(is_plain)
        && word.ends_with(is_plain)
        && word.chars().all(|one| is_plain(one) || inside.contains(one))
}

/// One entry of a list of targets. Every criterion given must hold, and an entry with none matches nothing.
#[derive(Clone, Default)]
pub(crate) struct Criteria {
    cluster_name: String,
    cluster_selector: Option<Selector>,
    group_name: String,
    group_selector: Option<Selector>,
}

impl Criteria {
    pub(crate) const KEYS: &[&str] = &["clusterName", "clusterSelector", "clusterGroup", "clusterGroupSelector"];

    pub(crate) fn every_cluster() -> Self {
        Self { cluster_selector: Some(Selector::default()), ..Self::default() }
    }

    /// What Fleet falls back on when it is given no targets.
    pub(crate) fn default_group() -> Self {
        Self { group_name: "default".into(), ..Self::default() }
    }

    /// Reads a list whose entries hold criteria alone.
    pub(crate) fn read_list(name: &str, node: Node, strings: Strings, notes: &mut Notes) -> Result<Vec<Self>> {
        let read = |item| Self::read(&record::entries(&format!("each item of {name}"), item)?, strings, notes);
        items(name, node)?.into_iter().map(read).collect()
    }

    pub(crate) fn read(entries: &[Entry], strings: Strings, notes: &mut Notes) -> Result<Self> {
        let mut criteria = Self::default();
        for entry @ (name, value) in entries {
            match &*folded(entry) {
                "clustername" => criteria.cluster_name = strings.text(name, *value)?,
                "clustergroup" => criteria.group_name = strings.text(name, *value)?,
                "clusterselector" => criteria.cluster_selector = Selector::read(name, *value, strings, notes)?,
                "clustergroupselector" => criteria.group_selector = Selector::read(name, *value, strings, notes)?,
                _ => notes.unread_key(entry, Self::KEYS),
            }
        }
        Ok(criteria)
    }

    /// Whether this chooses a cluster that is a member of `groups`.
    pub(crate) fn matches(&self, cluster: &Cluster, groups: &[&Group]) -> bool {
        let Self { cluster_name, cluster_selector, group_name, group_selector } = self;
        let allows = |selector: &Option<Selector>, labels| selector.as_ref().is_none_or(|one| one.matches(labels));
        let fits_group =
            |name: &str, labels| (group_name.is_empty() || group_name == name) && allows(group_selector, labels);
        static NO_LABELS: Labels = Labels::new();

        let is_named = [&cluster.name, &cluster.display_name].contains(&cluster_name);
        let is_empty = group_name.is_empty() && group_selector.is_none() && cluster_selector.is_none();
        (if cluster_name.is_empty() { !is_empty } else { is_named })
            && allows(cluster_selector, &cluster.labels)
            && match groups {
                // Fleet tests a cluster without a group as if its group had no name and no labels.
                [] => fits_group("", &NO_LABELS),
                _ => groups.iter().any(|group| fits_group(&group.name, &group.labels)),
            }
    }
}
