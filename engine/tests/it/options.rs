use whelm_engine::{Context, ErrorKind, MissingKey, Syntax};

use crate::{LIBRARY, run, run_with};

#[test]
fn delimiters_can_be_changed() {
    let syntax = Syntax { left: "${", right: "}", library: &LIBRARY };
    let text = r#"{{ kept }} ${- .name -} ${/* note */}${"${HOME}"} $x"#;
    assert_eq!(run_with(&Context::default(), &syntax, MissingKey::Zero, text).unwrap(), "{{ kept }}web${HOME} $x");
}

#[test]
fn a_missing_key_follows_the_option() {
    let read = |missing_key| run_with(&Context::default(), &Syntax::new(&LIBRARY), missing_key, "{{ .a.b }}");
    assert_eq!(read(MissingKey::Invalid).unwrap(), "<no value>");
    assert!(matches!(read(MissingKey::Zero).unwrap_err().kind(), ErrorKind::NilPointer(name) if name == "b"));
    assert!(matches!(read(MissingKey::Error).unwrap_err().kind(), ErrorKind::NoKey(name) if name == "a"));
}

#[test]
fn the_builtin_slice_takes_strings() {
    assert_eq!(run(&Context::default(), "{{ slice .name 1 }} {{ slice (list 1 2 3) 1 2 }}").unwrap(), "eb [2]");
}

#[test]
fn an_error_has_a_frame_for_each_template() {
    let text = "{{ define \"a\" }}\n  {{ .missing.x }}{{ end }}\n{{ template \"a\" . }}";
    let error = run(&Context::default(), text).unwrap_err();
    let places: Vec<_> = error.frames().iter().map(ToString::to_string).collect();
    assert_eq!(places, ["t:2:5", "t:3:12"]);
    assert_eq!(error.dead_end().unwrap().keys, ["name"]);
}
