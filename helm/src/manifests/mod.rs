//! From templates' output to checked and sorted manifests.

mod head;
mod known;
mod output_dir;
mod print;
mod split;

use std::ops::Range;
use std::sync::Arc;

use whelm_yaml::Document;

pub use print::Selection;
pub(crate) use split::{documents as documents_of, separator_lines};

use crate::{Behaviours, Error, InvalidOutput, Result};
use head::Head;
use known::Sample;
pub(crate) use known::{Known, Recorder};

/// The order of installation. Other kinds follow, by name.
#[rustfmt::skip]
const KINDS: &[&str] = &[
    "PriorityClass", "Namespace", "NetworkPolicy", "ResourceQuota", "LimitRange", "PodSecurityPolicy",
    "PodDisruptionBudget", "ServiceAccount", "Secret", "SecretList", "ConfigMap", "StorageClass", "PersistentVolume",
    "PersistentVolumeClaim", "CustomResourceDefinition", "ClusterRole", "ClusterRoleList", "ClusterRoleBinding",
    "ClusterRoleBindingList", "Role", "RoleList", "RoleBinding", "RoleBindingList", "Service", "DaemonSet", "Pod",
    "ReplicationController", "ReplicaSet", "Deployment", "HorizontalPodAutoscaler", "StatefulSet", "Job", "CronJob",
    "IngressClass", "Ingress", "APIService",
];
const WEBHOOK_KINDS: &[&str] = &["MutatingWebhookConfiguration", "ValidatingWebhookConfiguration"];

#[rustfmt::skip]
const HOOK_EVENTS: &[&str] = &[
    "pre-install", "post-install", "pre-delete", "post-delete", "pre-upgrade", "post-upgrade", "pre-rollback",
    "post-rollback",
];
const TEST_EVENTS: &[&str] = &["test", "test-success"];

/// What one template wrote, or one file of `crds/`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RenderedFile {
    /// The path that `# Source:` shows, such as `app/charts/db/templates/service.yaml`.
    pub name: String,
    /// The bytes.
    pub text: Vec<u8>,
}

/// The output of a release's templates, not yet known to be YAML.
#[derive(Clone, Debug)]
pub struct Rendered {
    /// Each template's output, by name. Partials and notes are left out.
    pub templates: Vec<RenderedFile>,
    /// The files of each enabled chart's `crds/`, if [`Options::include_crds`](crate::Options::include_crds) is set.
    pub crds: Vec<RenderedFile>,
    pub(crate) behaviours: Behaviours,
    pub(crate) known: Arc<Known>,
}

/// One YAML document of the output.
#[derive(Clone, Debug)]
pub struct Manifest<'r> {
    /// The template that wrote it.
    pub file: &'r RenderedFile,
    /// Its bytes in that template's output.
    pub range: Range<usize>,
    /// Its `kind`, which may be empty.
    pub kind: String,
    /// Whether it is a hook that `helm test` runs.
    pub is_test: bool,
}

impl<'r> Manifest<'r> {
    /// The document's bytes.
    pub fn text(&self) -> &'r [u8] {
        &self.file.text[self.range.clone()]
    }

    fn whole(file: &'r RenderedFile) -> Self {
        Self { file, range: 0..file.text.len(), kind: String::new(), is_test: false }
    }
}

/// A release's documents, in the order of printing.
#[derive(Clone, Debug)]
pub struct Manifests<'r> {
    /// Each file of `crds/` whole. They are neither cut nor checked.
    pub crds: Vec<Manifest<'r>>,
    /// The documents that are not hooks, in the order of installation.
    pub resources: Vec<Manifest<'r>>,
    /// The hooks, in the same order.
    pub hooks: Vec<Manifest<'r>>,
    /// What was left out, and why.
    pub warnings: Vec<String>,
    /// What a Helm 3 post-renderer made of [`Self::block`], which is printed in its place.
    pub post_rendered: Option<Vec<u8>>,
    is_checked: bool,
    behaviours: Behaviours,
}

impl Rendered {
    /// Cuts the output into documents, checks that each could be a Kubernetes object, and sorts them.
    pub fn manifests(&self) -> Result<Manifests<'_>> {
        let (mut manifests, outcome) = self.documents();
        outcome?;
        manifests.is_checked = true;
        manifests.crds = self.crds.iter().map(Manifest::whole).collect();
        let webhooks = if self.behaviours.orders_webhooks { WEBHOOK_KINDS } else { &[] };
        for list in [&mut manifests.resources, &mut manifests.hooks] {
            list.sort_by_cached_key(|manifest| {
                let place = KINDS.iter().chain(webhooks).position(|kind| *kind == manifest.kind);
                place.ok_or_else(|| manifest.kind.clone())
            });
        }
        Ok(manifests)
    }

    /// Whether [`Rendered::manifests`] would accept `text` as a template's output.
    pub fn accepts(&self, text: &[u8]) -> bool {
        let mut tape = Document::default();
        split::documents(text, self.behaviours.splitter)
            .into_iter()
            .all(|range| Head::read(&mut tape, &text[range]).is_ok())
    }

    /// What `--debug` shows of invalid output: every template's output whole, then the hooks found before the fault.
    pub fn unchecked(&self) -> Manifests<'_> {
        let written = self.templates.iter().filter(|file| !split::trim_start(&file.text).is_empty());
        Manifests { resources: written.map(Manifest::whole).collect(), ..self.documents().0 }
    }

    /// The documents up to the first fault.
    fn documents(&self) -> (Manifests<'_>, Result<()>) {
        let (crds, resources, hooks, warnings) = Default::default();
        let mut manifests = Manifests {
            crds,
            resources,
            hooks,
            warnings,
            post_rendered: None,
            is_checked: false,
            behaviours: self.behaviours,
        };
        let mut tape = Document::default();
        let outcome =
            self.templates.iter().try_for_each(|file| manifests.add(file, self.known.sample(&file.name), &mut tape));
        (manifests, outcome)
    }
}

impl<'r> Manifests<'r> {
    fn add(&mut self, file: &'r RenderedFile, sample: Option<&Sample>, tape: &mut Document) -> Result<()> {
        for (position, range) in split::documents(&file.text, self.behaviours.splitter).into_iter().enumerate() {
            let text = &file.text[range.clone()];
            let known = sample.and_then(|sample| sample.head(position, text, tape));
            let head = known.map_or_else(|| Head::read(tape, text), Ok).map_err(|fault| {
                let (template, output) = (file.name.clone(), file.text.clone());
                let fault = fault.after(range.start);
                let (offset, cause) = (fault.offset, fault.explained(&file.text));
                Error::InvalidOutput(Box::new(InvalidOutput { template, output, offset, cause }))
            })?;
            let manifest = Manifest { file, range, kind: head.kind, is_test: false };
            let Some(hook) = head.hook else {
                self.resources.push(manifest);
                continue;
            };
            let events: Vec<_> = hook.split(',').map(|event| event.trim().to_lowercase()).collect();
            let is_test = |event: &String| TEST_EVENTS.contains(&event.as_str());
            if events.iter().all(|event| is_test(event) || HOOK_EVENTS.contains(&event.as_str())) {
                self.hooks.push(Manifest { is_test: events.iter().any(is_test), ..manifest });
            } else {
                self.warnings.push(format!("{}: skipping unknown hook {hook:?}", file.name));
            }
        }
        Ok(())
    }
}
