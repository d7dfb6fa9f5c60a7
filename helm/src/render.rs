//! Runs templates.

use std::cmp::Reverse;
use std::rc::Rc;
use std::sync::Arc;

use whelm_engine::trace::{Flow, Segment, Trace};
use whelm_engine::{Context, Executor, Map, MapType, MissingKey, Namespace, Source, Str, Syntax, Value};
use whelm_funcs::{Settings, World};

use crate::chart::ChartFile;
use crate::manifests::Recorder;
use crate::values::{NodeId, ROOT, lookup};
use crate::{HeadStart, HelmVersion, Options, Release, Rendered, RenderedFile, Result, objects};

/// One template under one name.
struct Job<'c> {
    name: Arc<str>,
    template: &'c ChartFile,
    scope: Rc<Scope>,
}

/// What the templates of one chart share. Their changes to it last.
struct Scope {
    dot: Map,
    base_path: Str,
}

struct Plan<'r, 'c> {
    release: &'r Release<'c>,
    release_object: Value,
    capabilities: Value,
    values_type: &'static MapType,
    jobs: Vec<Job<'c>>,
}

/// What one template wrote with the tracer on.
#[derive(Clone, Debug)]
pub struct TracedFile {
    /// The name that Helm gives the template.
    pub name: String,
    /// The bytes, before `<no value>` is deleted.
    pub text: Vec<u8>,
    /// Where each of them came from.
    pub segments: Vec<Segment>,
}

/// Where a traced render records.
pub(crate) struct Tracing<'t> {
    pub trace: &'t mut Trace,
    pub flow: Flow,
    pub written: &'t mut Vec<TracedFile>,
}

/// Every template of a release, in the order of parsing and running.
fn jobs<'c>(release: &Release<'c>) -> Vec<Job<'c>> {
    let Release { chart, options, .. } = release;
    let values_type = objects::values_type(chart.helm());
    let (release_object, capabilities) = (objects::release(options), objects::capabilities(options, chart.helm()));
    let mut plan = Plan { release, release_object, capabilities, values_type, jobs: Vec::new() };
    plan.add(ROOT, release.values());

    // Deepest first, and then against the alphabet. The last `define` wins, as does the last file of one name.
    let mut jobs = plan.jobs;
    jobs.reverse();
    jobs.sort_by_cached_key(|job| Reverse((job.name.bytes().filter(|&byte| byte == b'/').count(), job.name.clone())));
    jobs.dedup_by(|a, b| a.name == b.name);
    jobs
}

pub(crate) fn sources(release: &Release) -> Result<Vec<(Arc<str>, Source)>> {
    let source =
        |file: &ChartFile| Ok(Source { name: file.path.to_string_lossy().into(), text: file.contents()?.clone() });
    jobs(release).into_iter().map(|job| source(job.template).map(|source| (job.name, source))).collect()
}

pub(crate) fn release(release: &Release, tracing: Option<Tracing>) -> Result<Rendered> {
    let Release { chart, options, cx, .. } = release;
    let (jobs, values_type) = (jobs(release), objects::values_type(chart.helm()));
    // The spare core works from the far end.
    chart.preparer.parse_only(jobs.iter().rev().map(|job| job.template));
    let mut namespace = Namespace::default();
    for job in &jobs {
        namespace.add(job.name.clone(), chart.preparer.parser.parse(job.template, &job.name)?.clone());
    }

    chart.check_template_sizes()?;

    let executor = Executor::new(cx, &namespace, MissingKey::Zero);
    let (mut executor, mut traced) = match tracing {
        Some(Tracing { trace, flow, written }) => (executor.traced(trace, flow), Some(written)),
        None => (executor, None),
    };
    let (mut templates, mut written) = (Vec::new(), 0);
    let mut recorder = chart.known_documents.recorder(chart.preparer.head_start >= HeadStart::Templates);
    for Job { name, scope, template: file } in jobs.iter().filter(|job| !is_partial(&job.name)) {
        let template = Map::from_iter([("Name", Str::from(&**name)), ("BasePath", scope.base_path.clone())]);
        scope.dot.entries_mut().insert("Template", template.with_type(values_type));
        cx.host::<World>().inspect(|world| world.start_template(&options.name, name));
        let mut text = Vec::with_capacity(file.contents()?.len());
        executor.render(&**name, &scope.dot.with_type(values_type).into(), &mut text)?;
        if let Some(traced) = &mut traced {
            traced.push(TracedFile { name: name.to_string(), text: text.clone(), segments: executor.take_segments() });
        }
        if !name.ends_with("NOTES.txt") {
            whelm_funcs::delete_no_value(&mut text, 0);
            written += text.len();
            cx.reserve(written).map_err(|limit| crate::Error::file(name, limit))?;
            recorder.iter_mut().for_each(|recorder| recorder.add(name, &text));
            templates.push(RenderedFile { name: name.to_string(), text });
        }
    }
    recorder.into_iter().for_each(Recorder::finish);
    templates.sort_unstable_by(|a, b| a.name.cmp(&b.name));
    let mut crds = Vec::new();
    finish(release, ROOT, &mut crds)?;
    Ok(Rendered { templates, crds, behaviours: chart.behaviours(), known: chart.known_documents.clone() })
}

impl Plan<'_, '_> {
    /// Adds the templates of a chart and all below it, and gives their `.`.
    fn add(&mut self, id: NodeId, values: &Map) -> Map {
        let tree = &self.release.tree;
        let (node, path, subcharts) = (tree.node(id), tree.path(id), Map::default());
        for &child in &node.children {
            let name = tree.node(child).name;
            // Helm reads the name as a path, so a subchart with a dot in its name loses its values.
            let section = lookup(values, name.split('.')).and_then(|found| found.as_map().cloned());
            let dot = self.add(child, &section.unwrap_or_default());
            subcharts.entries_mut().insert(name, dot);
        }
        let dot = Map::from_iter([
            ("Values", values.with_type(self.values_type).into()),
            ("Release", self.release_object.clone()),
            ("Chart", objects::chart(node, id == ROOT)),
            ("Capabilities", self.capabilities.clone()),
            ("Files", objects::files(node.chart)),
            ("Subcharts", subcharts.into()),
        ]);
        let scope = Rc::new(Scope { dot: dot.clone(), base_path: join(&path, "templates").into() });
        let is_library = node.chart.metadata().is_library();
        for template in node.chart.templates.iter().filter(|one| !is_library || is_partial(&one.name)) {
            self.jobs.push(Job { name: join(&path, &template.name).into(), template, scope: scope.clone() });
        }
        dot
    }
}

/// Collects the CRDs, and fails if a template asked for a file that could not be read.
fn finish(release: &Release, id: NodeId, crds: &mut Vec<RenderedFile>) -> Result<()> {
    let node = release.tree.node(id);
    if let Some(failure) = node.chart.files.iter().find_map(|file| file.failure()) {
        return Err(failure.clone());
    }
    for file in node.chart.crds.iter().filter(|_| release.options.include_crds) {
        crds.push(RenderedFile { name: join(&release.tree.path(id), &file.name), text: file.contents()?.to_vec() });
    }
    node.children.iter().try_for_each(|&child| finish(release, child, crds))
}

fn join(folder: &str, name: &str) -> String {
    let path = [folder, "/", name].concat();
    // Only charts called `.`, `..` or `/` make paths that need cleaning.
    let is_odd = |part: &[u8]| matches!(part, b"" | b"." | b"..");
    if folder.as_bytes().split(|&byte| byte == b'/').any(is_odd) { crate::clean_path(&path) } else { path }
}

fn is_partial(name: &str) -> bool {
    name.rsplit('/').next().is_some_and(|base| base.starts_with('_'))
}

/// Renders one template outside any chart, with Helm's functions, `.Values`, `.Release` and `.Capabilities`.
pub fn render_text(mut source: Source, values: &Map, options: &Options, helm: HelmVersion) -> Result<Vec<u8>> {
    source.text = crate::chart::without_mark(Arc::unwrap_or_clone(source.text));
    let values_type = objects::values_type(helm);
    let template = Map::from_iter([("Name", &*source.name), ("BasePath", "")]);
    let dot = Map::from_iter([
        ("Values", values.with_type(values_type).into()),
        ("Release", objects::release(options)),
        ("Capabilities", objects::capabilities(options, helm)),
        ("Template", template.with_type(values_type).into()),
    ]);
    let (syntax, dot) = (Syntax::new(helm.behaviours().library), dot.with_type(values_type).into());
    let mut text = whelm_engine::render(&context(options, helm), &source, &syntax, MissingKey::Zero, &dot)?;
    whelm_funcs::delete_no_value(&mut text, 0);
    Ok(text)
}

/// Renders `--name-template`, which has sprig's functions and no data.
pub fn render_name(template: &str, options: &Options, helm: HelmVersion) -> Result<String> {
    render_flag("--name-template", template, &context(options, helm), &Value::Nil)
}

/// Renders the template of `helm version`, with `build` as the version's build metadata.
pub fn render_version(template: &str, helm: HelmVersion, build: &'static str) -> Result<String> {
    let info = Value::object(crate::objects::BuildInfo { helm, build: Some(build) });
    render_flag("--template", template, &context(&Options::default(), helm), &info)
}

fn render_flag(flag: &str, template: &str, cx: &Context, dot: &Value) -> Result<String> {
    let source = Source { name: flag.into(), text: Arc::new(template.into()) };
    let text = whelm_engine::render(cx, &source, &Syntax::new(&whelm_funcs::SPRIG), MissingKey::Invalid, dot)?;
    Ok(String::from_utf8_lossy(&text).into_owned())
}

/// The context in which templates run with these options.
pub fn context(options: &Options, helm: HelmVersion) -> Context {
    let (seed, cluster, behaviours) = (options.seed.clone(), options.cluster.clone(), helm.behaviours().functions);
    let settings = Settings { behaviours, now: options.now, seed, cluster, enable_dns: options.enable_dns };
    World::context(settings, options.limits)
}
