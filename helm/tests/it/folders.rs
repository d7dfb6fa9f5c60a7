use std::fs;
use std::path::Path;

use whelm_helm::{Chart, LoadOptions, Options, Release, Result, Selection};

use crate::{CHART_YAML, chart, template};

fn folder(files: &[(&str, &str)]) -> tempfile::TempDir {
    let root = tempfile::tempdir().unwrap();
    for (name, text) in [CHART_YAML].iter().chain(files) {
        let path = root.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    root
}

fn write_to(chart: &Chart, out: &Path) -> Result<()> {
    let rendered = Release::new(chart, &Options::default(), Default::default())?.render()?;
    rendered.manifests()?.write_to(out.to_str().unwrap(), None, &Selection::default(), &mut Vec::new())
}

#[test]
fn a_file_is_read_only_when_used_and_then_must_be_readable() {
    let root =
        folder(&[("data", "x"), ("templates/a.yaml", "a: {{ if .Values.use }}{{ .Files.Get \"data\" }}{{ end }}")]);
    let chart = Chart::load(root.path(), &LoadOptions::default()).unwrap();
    fs::remove_file(root.path().join("data")).unwrap();
    assert!(template(&chart, "use=false").is_ok());
    assert!(template(&chart, "use=true").unwrap_err().to_string().contains("data: "));
}

#[test]
fn an_oversized_file_is_refused_even_if_unused() {
    let root = folder(&[]);
    let load_with = |size| {
        fs::File::create(root.path().join("README.md")).unwrap().set_len(size).unwrap();
        Chart::load(root.path(), &LoadOptions::default())
    };
    assert!(load_with(5 << 20).is_ok());
    assert!(load_with((5 << 20) + 1).unwrap_err().to_string().contains("README.md: larger than the 5 MiB"));
}

#[test]
fn a_charts_name_cannot_lead_out_of_the_output_folder() {
    let files = [("Chart.yaml", "name: ..\nversion: 1.0.0"), ("templates/a.yaml", "a: 1")];
    let options = LoadOptions { helm: "3.19".parse().unwrap(), ..LoadOptions::default() };
    let root = tempfile::tempdir().unwrap();
    let error = write_to(&Chart::from_files("app", files, &options).unwrap(), &root.path().join("out")).unwrap_err();
    assert!(error.to_string().contains("leads out of the output folder"), "{error}");
    assert_eq!(fs::read_dir(root.path()).unwrap().count(), 0);
}

#[cfg(unix)]
#[test]
fn a_link_cannot_lead_out_of_the_output_folder() {
    let chart = chart(&[("templates/a.yaml", "a: 1")]).unwrap();
    let (out, elsewhere) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    std::os::unix::fs::symlink(elsewhere.path(), out.path().join("app")).unwrap();
    assert!(write_to(&chart, out.path()).is_err());
    assert_eq!(fs::read_dir(elsewhere.path()).unwrap().count(), 0);
    // The folder itself may be a link.
    write_to(&chart, &out.path().join("app")).unwrap();
    assert!(elsewhere.path().join("app/templates/a.yaml").exists());
}
