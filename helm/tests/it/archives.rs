use flate2::Compression;
use flate2::write::GzEncoder;
use whelm_helm::{Chart, Error, LoadOptions, Result};

use crate::{CHART_YAML, template};

fn archive(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut builder = tar::Builder::new(GzEncoder::new(Vec::new(), Compression::fast()));
    for (name, contents) in [("app/Chart.yaml", CHART_YAML.1.as_bytes())].iter().chain(files) {
        let mut header = tar::Header::new_gnu();
        // The builder's own way to set a name refuses those that these tests need.
        header.as_old_mut().name[..name.len()].copy_from_slice(name.as_bytes());
        header.set_size(contents.len() as u64);
        header.set_cksum();
        builder.append(&header, *contents).unwrap();
    }
    builder.into_inner().unwrap().finish().unwrap()
}

fn load(bytes: &[u8], archive_size: u64) -> Result<Chart> {
    Chart::from_archive("app.tgz", bytes, &LoadOptions { archive_size, ..LoadOptions::default() })
}

#[test]
fn an_entry_cannot_leave_the_chart() {
    let error = load(&archive(&[("app/templates/../../x.yaml", b"a: 1")]), 1 << 20).unwrap_err();
    assert!(error.to_string().contains("parent directory"), "{error}");
}

#[test]
fn nested_archives_share_the_size_limit() {
    let inner = archive(&[("app/zeros", &[0; 400_000])]);
    let outer = archive(&[("app/charts/a.tgz", &inner), ("app/charts/b.tgz", &inner), ("app/charts/c.tgz", &inner)]);
    assert_eq!(load(&outer, 2 << 20).unwrap().subcharts().len(), 3);
    assert!(matches!(load(&outer, 1 << 20), Err(Error::ArchiveSize { .. })));
}

#[test]
fn endless_nesting_is_refused() {
    let nested = (0..70).fold(archive(&[]), |inner, _| archive(&[("app/charts/a.tgz", &inner)]));
    assert!(load(&nested, 100 << 20).unwrap_err().to_string().contains("nest deeper"));
}

#[test]
fn a_cut_archive_never_gives_part_of_a_chart() {
    let whole = archive(&[("app/templates/a.yaml", b"a: 1"), ("app/templates/b.yaml", b"b: 2")]);
    let want = template(&load(&whole, 1 << 20).unwrap(), "").unwrap();
    for length in 0..whole.len() {
        if let Ok(chart) = load(&whole[..length], 1 << 20) {
            assert_eq!(template(&chart, "").unwrap(), want, "{length} bytes");
        }
    }
}
