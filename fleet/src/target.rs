//! Which clusters get a bundle, and with which options.

use crate::inventory::Cluster;
use crate::options::Options;
use crate::{Bundle, Inventory, names};

/// A bundle on one cluster.
pub struct Target<'a> {
    pub(crate) bundle: &'a Bundle,
    pub(crate) cluster: &'a Cluster,
    /// The customizations that apply, in their order.
    pub(crate) customizations: Vec<&'a Options>,
}

impl Bundle {
    /// The clusters that get this bundle, in the order of their names.
    pub fn targets<'a>(&'a self, inventory: &'a Inventory, warnings: &mut Vec<String>) -> Vec<Target<'a>> {
        let (spec, workspace) = (&self.spec, &self.repo.namespace);
        let wanted = spec.override_targets.as_ref().unwrap_or(&self.repo.targets);
        let most_applied = if spec.applies_all_matches { usize::MAX } else { 1 };
        let mut targets = Vec::new();
        for cluster in inventory.clusters.iter().filter(|one| workspace.is_empty() || one.namespace == *workspace) {
            let groups = inventory.groups_of(cluster);
            if wanted.iter().any(|criteria| criteria.matches(cluster, &groups)) {
                let matching = spec.customizations.iter().filter(|(criteria, _)| criteria.matches(cluster, &groups));
                let customizations = matching.map(|(_, options)| options).take(most_applied).collect();
                targets.push(Target { bundle: self, cluster, customizations });
            }
        }
        if targets.is_empty() {
            let place = if workspace.is_empty() { String::new() } else { format!(" in the namespace {workspace}") };
            warnings.push(format!("no cluster{place} matches the bundle's targets"));
        }
        targets.retain(|target| !target.customizations.iter().any(|options| options.do_not_deploy));
        targets
    }
}

impl<'a> Target<'a> {
    /// The cluster's name, or `namespace/name` if the inventory has several of that name.
    pub fn cluster(&self) -> &'a str {
        &self.cluster.id
    }

    /// The name of the Helm release.
    pub fn release_name(&self) -> String {
        match self.setting(|options| &options.helm.release_name) {
            "" => names::release_name(&self.bundle.spec.name),
            given => given.into(),
        }
    }

    /// The namespace of the Helm release.
    pub fn namespace(&self) -> &'a str {
        let choices = [self.forced_namespace(), self.setting(|options| &options.default_namespace)];
        choices.into_iter().find(|namespace| !namespace.is_empty()).unwrap_or("default")
    }

    /// Why this cluster's values may not be what the bundle's author expects.
    pub fn warnings(&self) -> impl Iterator<Item = &'static str> {
        let unlabelled = self.cluster.is_unlabelled().then_some(
            "no labels, so Fleet leaves templates and label references in the values as they are, and drops templateValues",
        );
        let has_values_from = self.options().any(|options| options.helm.has_values_from);
        let skipped = has_values_from.then_some("valuesFrom is skipped, since only the live cluster has those values");
        unlabelled.into_iter().chain(skipped)
    }

    /// The namespace that every object is moved to, or nothing.
    pub(crate) fn forced_namespace(&self) -> &'a str {
        match &*self.bundle.repo.target_namespace {
            "" => self.setting(|options| &options.namespace),
            of_repo => of_repo,
        }
    }

    /// The root's options, and then those laid over them.
    pub(crate) fn options(&self) -> impl DoubleEndedIterator<Item = &'a Options> {
        std::iter::once(&self.bundle.spec.root).chain(self.customizations.iter().copied())
    }

    /// The last value given for an option, or nothing.
    pub(crate) fn setting(&self, pick: fn(&Options) -> &String) -> &'a str {
        self.options().rev().map(pick).find(|text| !text.is_empty()).map_or("", String::as_str)
    }
}
