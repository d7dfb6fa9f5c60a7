//! One release of a chart.

use std::sync::Arc;
use std::time::SystemTime;

use whelm_engine::trace::{Flow, Trace};
use whelm_engine::{Context, Limits, Map, Source};
use whelm_funcs::Cluster;
use whelm_semver::{Constraint, Version};

use crate::render::{TracedFile, Tracing};
use crate::schema::SchemaCheck;
use crate::values::{ROOT, Tree};
use crate::{Chart, Error, KubeVersion, Observer, Rendered, Result, Selection, UserValues, render};

const LONGEST_NAME: usize = 53;

/// Everything about a release but its chart and its values.
#[derive(Clone)]
pub struct Options {
    /// `.Release.Name`
    pub name: String,
    /// `.Release.Namespace`
    pub namespace: String,
    /// `--is-upgrade`
    pub is_upgrade: bool,
    /// `--kube-version`
    pub kube_version: Option<KubeVersion>,
    /// `--api-versions`, which add to the built-in ones.
    pub api_versions: Vec<String>,
    /// `--include-crds`
    pub include_crds: bool,
    /// `--skip-schema-validation`
    pub skip_schema_validation: bool,
    /// What stops a runaway template.
    pub limits: Limits,
    /// Makes random functions repeat. Whoever knows the seed knows every secret made from it.
    pub seed: Option<String>,
    /// A time at which the clock stands still.
    pub now: Option<SystemTime>,
    /// Answers `lookup`, which otherwise finds nothing.
    pub cluster: Option<Arc<dyn Cluster>>,
    /// `--enable-dns`: lets `getHostByName` ask the system's resolver.
    pub enable_dns: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            name: "release-name".into(),
            namespace: "default".into(),
            is_upgrade: false,
            kube_version: None,
            api_versions: Vec::new(),
            include_crds: false,
            skip_schema_validation: false,
            limits: Limits::DEFAULT,
            seed: None,
            now: None,
            cluster: None,
            enable_dns: false,
        }
    }
}

/// What `helm template` prints.
#[derive(Clone, Debug)]
pub struct Output {
    /// Its standard output.
    pub text: Vec<u8>,
    /// The release's warnings. Those of the chart alone are in [`Chart::warnings`].
    pub warnings: Vec<String>,
}

impl Chart {
    /// Does all that `helm template` does.
    pub fn template(&self, values: &UserValues, options: &Options, selection: &Selection) -> Result<Output> {
        let mut release = Release::new(self, options, values.build(self.helm(), options.limits)?)?;
        let rendered = release.render()?;
        let manifests = rendered.manifests()?;
        Ok(Output { text: manifests.print(selection)?, warnings: [release.warnings(), &manifests.warnings].concat() })
    }
}

/// One enabled chart of a release.
#[derive(Clone, Debug)]
pub struct Section<'c> {
    /// The keys that lead to its values from the top chart's.
    pub keys: Vec<&'c str>,
    /// The chart.
    pub chart: &'c Chart,
}

/// A chart with its subcharts chosen and its values final.
pub struct Release<'c> {
    pub(crate) chart: &'c Chart,
    pub(crate) options: &'c Options,
    pub(crate) tree: Tree<'c>,
    pub(crate) cx: Context,
    values: Map,
    warnings: Vec<String>,
}

impl<'c> Release<'c> {
    /// Resolves the chart's dependencies, and fills in `values` with the defaults.
    ///
    /// The map is changed in place, here and by templates, so no part of it may be used for another release.
    pub fn new(chart: &'c Chart, options: &'c Options, values: Map) -> Result<Self> {
        Self::observed(chart, options, values, &mut ())
    }

    /// As [`Release::new`], showing each chart's defaults to `observer`.
    pub fn observed(chart: &'c Chart, options: &'c Options, values: Map, observer: &mut dyn Observer) -> Result<Self> {
        let (metadata, missing) = (chart.metadata(), chart.missing_dependencies());
        if metadata.is_library() {
            return Err(Error::Usage(format!("{} is a library chart, and those are not installable", metadata.name)));
        }
        if !missing.is_empty() {
            return Err(Error::MissingDependencies(missing));
        }
        check_release_name(&options.name)?;
        let mut warnings =
            Vec::from_iter(metadata.deprecated.then(|| format!("chart {} is deprecated", metadata.name)));
        // Templates get all the steps that the limit allows, however many the values took.
        let tree = Tree::resolve(&Context::new(options.limits), chart, &values, &mut warnings, observer)?;
        Ok(Self { chart, options, tree, cx: render::context(options, chart.helm()), values, warnings })
    }

    /// `.Values` of the top chart, with each subchart's under its name.
    pub fn values(&self) -> &Map {
        &self.values
    }

    /// The enabled charts, parents first.
    pub fn sections(&self) -> Vec<Section<'c>> {
        let (mut sections, mut pending) = (Vec::new(), vec![(ROOT, Vec::new())]);
        while let Some((id, keys)) = pending.pop() {
            let node = self.tree.node(id);
            pending.extend(
                node.children.iter().map(|&child| (child, [&keys[..], &[self.tree.node(child).name]].concat())),
            );
            sections.push(Section { keys, chart: node.chart });
        }
        sections
    }

    /// The name that Helm gives each template of the enabled charts, and its text under its path on disk.
    pub fn template_sources(&self) -> Result<Vec<(Arc<str>, Source)>> {
        render::sources(self)
    }

    /// What resolving the release gave cause to mention.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// Checks each enabled chart's values against its schema, unless the options say not to.
    pub fn check_schema(&self) -> Result<()> {
        self.schema_check()?.run()
    }

    /// Checks the schemas and the chart's `kubeVersion`, and runs the templates.
    ///
    /// Templates may change the values, so to render again, make a new release.
    pub fn render(&mut self) -> Result<Rendered> {
        self.render_with(None)
    }

    /// As [`Release::render`], with the tracer on. Also gives all that each template wrote, notes included.
    pub fn render_traced(&mut self, trace: &mut Trace, flow: Flow) -> Result<(Rendered, Vec<TracedFile>)> {
        let mut written = Vec::new();
        Ok((self.render_with(Some(Tracing { trace, flow, written: &mut written }))?, written))
    }

    fn render_with(&self, tracing: Option<Tracing>) -> Result<Rendered> {
        let check = self.schema_check()?;
        let run_templates = || self.check_kube_version().and_then(|()| render::release(self, tracing));
        if check.uncompiled().next().is_none() {
            return check.run().and_then(|()| run_templates());
        }
        // Templates run while the schemas compile, but a violation still comes first.
        check.uncompiled().for_each(|schema| self.chart.preparer.compile(schema));
        let rendered = run_templates();
        check.run().and(rendered)
    }

    fn schema_check(&self) -> Result<SchemaCheck<'c>> {
        if self.options.skip_schema_validation {
            return Ok(SchemaCheck::default());
        }
        SchemaCheck::new(&Context::new(self.options.limits), &self.tree, &self.values)
    }

    fn check_kube_version(&self) -> Result<()> {
        let (required, sizes) = (&self.chart.metadata().kube_version, self.chart.behaviours().functions.semver_limits);
        if required.is_empty() {
            return Ok(());
        }
        let actual = KubeVersion::of(self.options, self.chart.helm()).plain();
        match (Constraint::parse_with(required, sizes), Version::parse_with(&actual, sizes)) {
            (Ok(constraint), Ok(version)) if constraint.matches(&version) => Ok(()),
            _ => Err(Error::KubeVersion { required: required.clone(), actual }),
        }
    }
}

/// Fails unless Helm accepts this as the name of a release.
pub fn check_release_name(name: &str) -> Result<()> {
    let is_label = |label: &str| {
        let is_plain = label.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-'));
        is_plain && !label.is_empty() && label.trim_matches('-') == label
    };
    if name.len() <= LONGEST_NAME && name.split('.').all(is_label) {
        return Ok(());
    }
    Err(Error::Usage(format!(
        "invalid release name {name:?}: use at most {LONGEST_NAME} lowercase letters, digits, hyphens and dots, \
         with a letter or digit at each end"
    )))
}
