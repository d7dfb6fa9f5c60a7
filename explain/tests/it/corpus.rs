//! Tests on a folder of real charts, named by `WHELM_CORPUS`. Its `cases.jsonl` has one `{"id", "args"}` a line,
//! with the arguments of `helm template NAME CHART`. Run them with `cargo test --release -- --ignored`.

use std::path::PathBuf;
use std::time::SystemTime;

use whelm_helm::{Chart, HelmVersion, LoadOptions, Options, Release, UserValues, ValuesFile};

use crate::Fixture;

pub struct Case {
    pub id: String,
    pub chart: PathBuf,
    pub values_files: Vec<PathBuf>,
}

pub fn cases() -> Vec<Case> {
    let folder = PathBuf::from(std::env::var_os("WHELM_CORPUS").expect("WHELM_CORPUS names a folder of charts"));
    let read = |line: &str| {
        let case: serde_json::Value = serde_json::from_str(line).unwrap();
        let args: Vec<_> = case["args"].as_array().unwrap().iter().map(|arg| arg.as_str().unwrap()).collect();
        let values_files = args.windows(2).filter(|pair| pair[0] == "-f").map(|pair| folder.join(pair[1])).collect();
        Case { id: case["id"].as_str().unwrap().into(), chart: folder.join(args[2]), values_files }
    };
    std::fs::read_to_string(folder.join("cases.jsonl")).unwrap().lines().map(read).collect()
}

fn load(case: &Case) -> Option<Fixture> {
    let parse = |path| ValuesFile::parse(path, std::fs::read(path).unwrap(), HelmVersion::DEFAULT).ok();
    let values =
        UserValues { files: case.values_files.iter().map(parse).collect::<Option<_>>()?, ..UserValues::default() };
    let options = Options { seed: Some("test".into()), now: Some(SystemTime::UNIX_EPOCH), ..Options::default() };
    Some(Fixture { chart: Chart::load(&case.chart, &LoadOptions::default()).ok()?, values, options })
}

#[test]
#[ignore = "needs WHELM_CORPUS"]
fn the_tracer_changes_no_byte_and_gives_each_an_origin() {
    let mut compared = 0;
    for (case, fixture) in cases().iter().filter_map(|case| Some((case, load(case)?))) {
        let Fixture { chart, values, options } = &fixture;
        let release =
            values.build(chart.helm(), options.limits).and_then(|values| Release::new(chart, options, values));
        let Ok(plain) = release.and_then(|mut release| release.render()) else { continue };
        let traced = fixture.traced();
        assert!(traced.rendered().templates == plain.templates, "{}: the output differs", case.id);
        assert!(traced.is_complete(), "{}: some output has no origin", case.id);
        compared += 1;
    }
    println!("{compared} renders are identical with the tracer on");
    assert!(compared > 0);
}
