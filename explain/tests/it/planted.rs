//! Plants one mistake at a time in real charts, and counts how often the report leads with the planted line.

use std::ops::Range;
use std::path::Path;

use bstr::ByteSlice;
use fastrand::Rng;
use whelm_engine::{ErrorKind, Source, Syntax, Template};
use whelm_helm::{Chart, LoadOptions, Options, UserValues};

use crate::{Fixture, corpus};

/// For each chart and kind of mistake. A mistake in a branch that does not run makes nothing fail.
const TRIES: usize = 6;
/// Charts that generate keys are slow, and no different.
const SLOW_WORDS: [&str; 3] = ["genPrivateKey", "genCA", "genSelfSignedCert"];

struct Mistake {
    range: Range<usize>,
    replacement: String,
    /// A byte of the line that the report must name.
    blame: usize,
}

impl Mistake {
    fn new(range: Range<usize>, replacement: &str) -> Self {
        Self { blame: range.start, range, replacement: replacement.into() }
    }
}

type Files = Vec<(String, Vec<u8>)>;

fn read_files(root: &Path, folder: &Path, files: &mut Files) {
    for path in std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            read_files(root, &path, files);
        } else {
            files.push((path.strip_prefix(root).unwrap().to_str().unwrap().into(), std::fs::read(&path).unwrap()));
        }
    }
}

fn fixture(files: Files) -> Option<Fixture> {
    let chart = Chart::from_files("c", files, &LoadOptions::default()).ok()?;
    Some(Fixture { chart, values: UserValues::default(), options: Options::default() })
}

/// Fails unless the line is named in `least` percent of the renders that fail.
fn measure(what: &str, least: usize, is_target: fn(&str) -> bool, places: fn(&[u8]) -> Vec<Mistake>) {
    let seed = std::env::var("WHELM_SEED").map_or(1, |seed| seed.parse().unwrap());
    let (mut rng, mut failed, mut named) = (Rng::with_seed(seed), 0, 0);
    for case in corpus::cases().iter().filter(|case| !case.id.contains('+')) {
        let mut files = Vec::new();
        read_files(&case.chart, &case.chart, &mut files);
        files.sort();
        let is_slow = |(name, text): &(String, Vec<u8>)| {
            name.starts_with("templates/") && SLOW_WORDS.iter().any(|word| text.contains_str(word))
        };
        if files.iter().any(is_slow) || fixture(files.clone()).is_none_or(|clean| clean.failure().is_some()) {
            continue;
        }
        let targets = files.iter().enumerate().filter(|(_, (name, _))| is_target(name));
        let mut mistakes: Vec<_> =
            targets.flat_map(|(at, (_, text))| places(text).into_iter().map(move |one| (at, one))).collect();
        rng.shuffle(&mut mistakes);
        let has_schema = files.iter().any(|(name, _)| name == "values.schema.json");
        let tries = if is_target("values.yaml") { 10 * TRIES * usize::from(has_schema) } else { TRIES };
        for (at, mistake) in mistakes.into_iter().take(tries) {
            let (file, line) = (format!("c/{}", files[at].0), 1 + files[at].1[..mistake.blame].find_iter("\n").count());
            let mut broken = files.clone();
            broken[at].1.splice(mistake.range, mistake.replacement.bytes());
            let Some(report) = fixture(broken).and_then(|broken| broken.failure()) else { continue };
            // Where the schema lets a value through, a template may fail on it instead.
            let blamed = report.excerpts.first().map(|excerpt| &excerpt.location);
            if is_target("values.yaml") && blamed.is_some_and(|location| location.file.contains("templates/")) {
                continue;
            }
            failed += 1;
            if blamed.is_some_and(|location| location.file == file && location.line == line) {
                named += 1;
            } else if std::env::var_os("WHELM_SHOW_MISSES").is_some() {
                println!("{what}: {} {file}:{line}\n{}\n", case.id, report.render(false));
            }
        }
    }
    println!("{what}: named in {named} of {failed} ({:.1}%)", 100.0 * named as f64 / failed as f64);
    assert!(failed > 0 && named * 100 >= failed * least);
}

fn is_template(name: &str) -> bool {
    name.starts_with("templates/")
}

fn each(text: &[u8], word: &str, replacement: &str) -> Vec<Mistake> {
    text.find_iter(word).map(|at| Mistake::new(at..at + word.len(), replacement)).collect()
}

fn line_starts(text: &[u8]) -> impl Iterator<Item = (usize, &[u8])> {
    text.lines().map(|line| (line.as_ptr().addr() - text.as_ptr().addr(), line))
}

#[test]
#[ignore = "needs WHELM_CORPUS"]
fn indent_for_nindent() {
    measure("indent for nindent", 95, is_template, |text| each(text, "| nindent", "| indent"));
}

fn stray_spaces(text: &[u8]) -> Vec<Mistake> {
    let has_key = |line: &[u8]| line.contains_str(":") && !matches!(line.trim_ascii(), [b'#' | b'{', ..]);
    line_starts(text).filter(|(_, line)| has_key(line)).map(|(at, _)| Mistake::new(at..at, "  ")).collect()
}

#[test]
#[ignore = "needs WHELM_CORPUS"]
fn stray_spaces_in_a_helper() {
    measure("stray spaces in a helper", 95, |name| name.contains("templates/_"), stray_spaces);
}

#[test]
#[ignore = "needs WHELM_CORPUS"]
fn stray_spaces_in_a_template() {
    measure("stray spaces in a template", 95, is_template, stray_spaces);
}

#[test]
#[ignore = "needs WHELM_CORPUS"]
fn misspelt_value() {
    measure("misspelt value", 95, is_template, |text| each(text, ".Values.", ".Values.x"));
}

#[test]
#[ignore = "needs WHELM_CORPUS"]
fn unknown_function() {
    measure("unknown function", 95, is_template, |text| {
        ["| quote", "toYaml", "printf"]
            .iter()
            .flat_map(|word| each(text, word, &word[..word.len() - 1].replace("print", "prnt")))
            .collect()
    });
}

#[test]
#[ignore = "needs WHELM_CORPUS"]
fn unknown_template() {
    measure("unknown template", 95, is_template, |text| {
        ["include \"", "template \""].iter().flat_map(|word| each(text, word, &format!("{word}x"))).collect()
    });
}

#[test]
#[ignore = "needs WHELM_CORPUS"]
fn schema_violation() {
    measure(
        "schema violation",
        95,
        |name| name == "values.yaml",
        |text| {
            let values = [": true\n", ": false\n", ": 1\n", ": {}\n", ": []\n"];
            values.iter().flat_map(|value| each(text, value, ": wrong\n")).collect()
        },
    );
}

#[test]
#[ignore = "needs WHELM_CORPUS"]
fn missing_end() {
    measure("missing end", 80, is_template, |text| {
        // With one more block left open, the error lists all the others.
        let source = Source::new("", [text, b"{{ if 1 }}"].concat());
        let error = Template::parse(&source, &Syntax::new(&whelm_funcs::HELM_4)).err().unwrap();
        let ErrorKind::MissingEnd { blocks, .. } = error.kind() else { return Vec::new() };
        let without_end = |block: &whelm_engine::Block| {
            let end = block.end?.range();
            let (start, line) = line_starts(text).take_while(|(start, _)| *start <= end.start).last()?;
            let range =
                if line.trim_ascii().len() == end.len() { start..text.len().min(start + line.len() + 1) } else { end };
            Some(Mistake { range, replacement: String::new(), blame: block.opening.start as usize })
        };
        blocks.iter().filter_map(without_end).collect()
    });
}
