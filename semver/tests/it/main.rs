use whelm_semver::{Constraint, Error, SizeLimits, Version};

/// The file's first line lists versions. Each other line has a constraint, after one mark for each version: `x` where
/// `semverCompare` was true in Helm 4.2.0.
#[test]
fn constraints_admit_what_helm_admits() {
    let mut lines = include_str!("constraints.txt").lines();
    let versions: Vec<_> = lines.next().unwrap().split(' ').map(|text| Version::parse(text).unwrap()).collect();
    for line in lines {
        let (want, text) = line.split_once(' ').unwrap();
        let constraint = Constraint::parse(text).unwrap();
        let got: String = versions.iter().map(|version| if constraint.matches(version) { 'x' } else { '.' }).collect();
        assert_eq!(got, want, "{text}");
    }
}

#[test]
fn malformed_constraints_are_refused() {
    for text in
        ["", "==1", ">=1<2", "1 ||", ">=1 && <2", ">=1.2+", "1,", "1 | 2", "1.2.3.4", ">=1 - 2", "1 2 - 3", "1-01"]
    {
        assert!(matches!(Constraint::parse(text), Err(Error::Constraint(_))), "{text}");
    }
}

#[test]
fn loose_versions_are_normalised() {
    for (text, normal) in [("v1", "1.0.0"), ("01.02", "1.2.0"), ("1.2-a.1+b-c", "1.2.0-a.1+b-c")] {
        let version = Version::parse(text).unwrap();
        assert_eq!((version.to_string().as_str(), version.original()), (normal, text));
        assert!(Version::parse_strict(text).is_err());
        assert_eq!(Version::parse_strict(normal), Ok(version));
    }
    for text in ["", "V1", "1.x", "1.2.3.4", "1-", "1+", " 1", "1-a..b", "1-01", "18446744073709551616"] {
        assert!(Version::parse(text).is_err(), "{text}");
    }
}

#[test]
fn versions_sort_by_precedence() {
    let texts = ["1-2", "1-10", "1--1", "1-99999999999999999999", "1-B", "1-a", "1-a.1", "1-a10", "1-a2", "1", "1.0.1"];
    assert!(texts.map(|text| Version::parse(text).unwrap()).is_sorted_by(|a, b| a < b));
}

#[test]
fn size_limits_are_optional() {
    let version = format!("1.2.3-{}", "a".repeat(251));
    assert_eq!(Version::parse(&version), Err(Error::VersionTooLong));
    assert!(Version::parse_with(&version, SizeLimits::Ignored).is_ok());
    for (text, error) in
        [("1 ".repeat(257), Error::ConstraintTooLong), (["1"; 33].join("||"), Error::TooManyAlternatives)]
    {
        assert_eq!(Constraint::parse(&text).unwrap_err(), error);
        assert!(Constraint::parse_with(&text, SizeLimits::Ignored).is_ok());
    }
}

#[test]
fn any_version_satisfies_itself_and_nothing_panics() {
    let pieces = ["1", "0", ".", ".", "-", " - ", "+", "v", "x", "|", " ", ",", ">", "=", "a", "é"];
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..20_000 {
        let text: String = (0..rng.usize(..9)).map(|_| rng.choice(pieces).unwrap()).collect();
        let constraint = Constraint::parse(&text);
        if let Ok(version) = Version::parse(&text) {
            assert!(constraint.unwrap().matches(&version), "{text}");
        }
    }
}
