//! From a target to its objects.

use whelm_helm::batch::Shared;
use whelm_helm::{Chart, LoadOptions, Manifest, Options, Release};

use crate::content::{Content, Plan, Source};
use crate::files::Files;
use crate::{Bundle, Object, Result, Target, kustomize};

/// What Fleet's agent would learn from its cluster or bring with it.
pub struct Settings<'a> {
    /// Fetches remote charts and missing dependencies.
    pub client: &'a whelm_repo::Client,
    /// How to load charts.
    pub load: LoadOptions,
    /// The options of every release. Each gets its own name and namespace.
    pub release: Options,
    /// Leave out the chart's hooks. Test hooks are always left out, since Fleet never runs them.
    pub no_hooks: bool,
}

/// Renders a bundle for many clusters. Each chart is loaded and parsed once, and freed after its last cluster.
pub struct Renderer<'a> {
    files: Files,
    settings: &'a Settings<'a>,
    contents: Shared<Source<'a>, Result<Content>>,
}

impl<'a> Renderer<'a> {
    /// Prepares for one call of [`Self::objects`] with each of `targets`.
    pub fn new(
        bundle: &Bundle,
        targets: &[Target<'a>],
        settings: &'a Settings<'a>,
        warnings: &mut Vec<String>,
    ) -> Result<Self> {
        let files = Files::list(bundle, warnings)?;
        let contents = Shared::new(targets.iter().map(|target| Plan::new(target, &files, warnings).source));
        Ok(Self { files, settings, contents })
    }

    /// What reaches the cluster, without the label and annotation by which Fleet tracks it.
    pub fn objects(&self, target: &Target<'a>, warnings: &mut Vec<String>) -> Result<Vec<Object>> {
        let Plan { source, filter } = Plan::new(target, &self.files, &mut Vec::new());
        let content = self.contents.take(&source, || source.load(target.bundle, &self.files, self.settings));
        // Fleet preprocesses the values, and fails with them, even if there is no chart to use them.
        let values = target.values(self.settings, warnings)?;
        let content = (*content).as_ref().map_err(Clone::clone)?;
        warnings.extend_from_slice(&content.warnings);

        let mut output = match &content.chart {
            Some(chart) => self.release(chart, target, values, filter.as_deref(), warnings)?,
            None => ChartOutput::default(),
        };
        for (name, file) in &content.manifests {
            output.resources.extend(Object::parse_raw(&file.path, name, &file.text, warnings)?);
        }
        output.resources.iter().for_each(|object| object.finish(target, warnings));
        Ok([output.crds, output.resources, output.hooks].into_iter().flatten().collect())
    }

    fn release(
        &self,
        chart: &Chart,
        target: &Target,
        values: whelm_engine::Map,
        filter: Option<&str>,
        warnings: &mut Vec<String>,
    ) -> Result<ChartOutput> {
        let options = Options {
            name: target.release_name(),
            namespace: target.namespace().into(),
            skip_schema_validation: target.bundle.spec.root.helm.skip_schema_validation,
            ..self.settings.release.clone()
        };
        let mut release = Release::new(chart, &options, values)?;
        warnings.extend_from_slice(release.warnings());
        let rendered = release.render()?;
        let mut manifests = rendered.manifests()?;
        warnings.append(&mut manifests.warnings);
        manifests.hooks.retain(|hook| !hook.is_test && !self.settings.no_hooks);

        let mut resources = objects_of(&manifests.resources)?;
        if let Some(dir) = filter {
            let documents = manifests.resources.iter().filter(|_| !resources.is_empty());
            let text = Vec::from_iter(documents.flat_map(|one| [b"---\n", one.text(), b"\n"])).concat();
            let source = crate::files::clean(&format!("{dir}/{}", kustomize::KUSTOMIZATION));
            resources = Object::parse_output(&source, &kustomize::build(&self.files, dir, &text)?.text)?;
        }
        Ok(ChartOutput { crds: objects_of(&manifests.crds)?, resources, hooks: objects_of(&manifests.hooks)? })
    }
}

/// Helm installs `crds/` and runs hooks by itself. Only the resources pass through Fleet's hands.
#[derive(Default)]
struct ChartOutput {
    crds: Vec<Object>,
    resources: Vec<Object>,
    hooks: Vec<Object>,
}

fn objects_of(manifests: &[Manifest]) -> Result<Vec<Object>> {
    let mut objects = Vec::with_capacity(manifests.len());
    for manifest in manifests {
        // Helm prints a line break after each, which belongs to a block scalar at its end.
        objects.extend(Object::parse_output(&manifest.file.name, &[manifest.text(), b"\n"].concat())?);
    }
    Ok(objects)
}
