//! Compares with the real Helm that `HELM` names, on generated inputs. `SEED` picks others.

use std::process::Command;
use std::{env, fs};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use fastrand::Rng;
use serde_json::{Value, json};
use whelm_yaml::{Layout, Style};

use crate::{generate, read, write};

fn rng() -> Rng {
    Rng::with_seed(env::var("SEED").map_or(0, |seed| seed.parse().unwrap()))
}

/// What Helm's `expression` gives for each input, which it knows as `$in`.
fn helm(expression: &str, inputs: &[Vec<u8>]) -> Vec<Value> {
    let chart = tempfile::tempdir().unwrap();
    let lines: Vec<_> = inputs.iter().map(|input| format!("={}", BASE64_STANDARD.encode(input))).collect();
    let each = r#"{{ range .Files.Lines "inputs" }}{{ $in := trimPrefix "=" . | b64dec }}"#;
    fs::create_dir(chart.path().join("templates")).unwrap();
    for (name, text) in [
        ("Chart.yaml", "{apiVersion: v2, name: probe, version: 1.0.0}".into()),
        ("inputs", lines.join("\n")),
        ("templates/a.yaml", [each, "\n#={{ ", expression, " | toJson | b64enc }}{{ end }}"].concat()),
    ] {
        fs::write(chart.path().join(name), text).unwrap();
    }
    let output = Command::new(env::var_os("HELM").unwrap()).arg("template").arg(chart.path()).output().unwrap();
    let answer = |line: &str| serde_json::from_slice(&BASE64_STANDARD.decode(line.strip_prefix("#=")?).ok()?).ok();
    let answers: Vec<_> = String::from_utf8_lossy(&output.stdout).lines().filter_map(answer).collect();
    assert_eq!(answers.len(), inputs.len(), "{}", String::from_utf8_lossy(&output.stderr));
    answers
}

/// Helm makes every number a float.
fn with_floats(value: &Value) -> Value {
    match value {
        Value::Number(number) => number.as_f64().into(),
        Value::Array(items) => items.iter().map(with_floats).collect(),
        Value::Object(map) => map.iter().map(|(key, value)| (key, with_floats(value))).collect(),
        other => other.clone(),
    }
}

#[test]
#[ignore = "needs Helm"]
fn reading_matches() {
    let mut rng = rng();
    let sources: Vec<_> = (0..20_000).map(|_| generate::source(&mut rng)).collect();
    for (source, theirs) in sources.iter().zip(helm("list (fromYaml $in) (fromYamlArray $in)", &sources)) {
        let (ours, theirs) = match read(source) {
            Ok(map @ Value::Object(_)) => (map, &theirs[0]),
            Ok(list @ Value::Array(_)) => (list, &theirs[1]),
            Ok(Value::Null) => (json!({}), &theirs[0]),
            Ok(_) => (true.into(), &theirs[0].to_string().contains("cannot unmarshal").into()),
            Err(error) => (json!({"Error": error.unmarshal_message()}), &theirs[0]),
        };
        assert_eq!(with_floats(&ours), with_floats(theirs), "{}", source.escape_ascii());
    }
}

#[test]
#[ignore = "needs Helm"]
fn writing_matches() {
    let mut rng = rng();
    let values: Vec<_> = (0..20_000).map(|_| generate::map(&mut rng, 4)).collect();
    let inputs: Vec<_> = values.iter().map(|value| value.to_string().into_bytes()).collect();
    for (value, theirs) in
        values.iter().zip(helm("list (fromJson $in | toYaml) (fromJson $in | toYamlPretty)", &inputs))
    {
        let ours = [Layout::GO_V2, Layout::GO_V3].map(|layout| {
            let text = String::from_utf8(write(value, layout, Style::Block)).unwrap();
            text.strip_suffix('\n').unwrap_or(&text).to_owned()
        });
        assert_eq!(json!(ours), theirs, "{value}");
    }
}
