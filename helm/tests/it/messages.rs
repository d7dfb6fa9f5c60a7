use whelm_engine::Limits;
use whelm_helm::{Options, Selection, UserValues};

use crate::{chart, template};

#[test]
fn messages_name_the_file_the_line_and_the_fix() {
    let utf_16: String = "a: 1\n".chars().flat_map(|next| [next, '\0']).collect();
    for (file, text, place, advice) in [
        ("values.yaml", "a:\n\tb: 1\n", "app/values.yaml:2: ", "use spaces"),
        ("values.yaml", "a: 1\n---\nb: 1\n c: 2\n", "app/values.yaml:4: ", "mapping values"),
        ("values.yaml", "a: 1\n<<<<<<< HEAD\nb: 1\n", "app/values.yaml:", "merge conflict"),
        ("values.yaml", "a:\u{a0}1\nb: 2\n", "app/values.yaml:2: ", "line before has a no-break space"),
        ("values.yaml", "```yaml\na: 1\n```\n", "app/values.yaml:1: ", "Markdown code fence"),
        ("values.yaml", "- a\n", "app/values.yaml:1: ", "must be a map"),
        ("values.yaml", &utf_16, "app/values.yaml:1: ", "save it as UTF-8"),
        ("Chart.yaml", "name: app\nkeywords: web\n", "app/Chart.yaml:2: ", "keywords must be a list"),
        ("values.schema.json", "{\n“type”: 1}", "app/values.schema.json:2: ", "typographic quotes"),
        ("templates/a.yaml", "\na: {{ print “x” }}", "app/templates/a.yaml:2", "typographic quotes"),
        ("templates/a.yaml", "a:\n\tb: 1", "app/templates/a.yaml: line 2", "use spaces"),
    ] {
        let message = chart(&[(file, text)]).and_then(|chart| template(&chart, "")).unwrap_err().to_string();
        assert!(message.contains(place) && message.contains(advice), "{message}");
    }
}

#[test]
fn a_runaway_glob_is_refused() {
    let name = "a".repeat(60);
    let render = |pattern: &str| {
        let text = format!("n: {{{{ .Files.Glob {pattern:?} | len }}}}");
        let chart = chart(&[("templates/a.yaml", &text), (&name, "")])?;
        let options = Options { limits: Limits { steps: 100_000, ..Limits::DEFAULT }, ..Options::default() };
        chart.template(&UserValues::default(), &options, &Selection::default())
    };
    assert!(render(&format!("{}a*{}", "{".repeat(199), "}".repeat(199))).unwrap().text.ends_with(b"n: 1\n"));
    for (pattern, cause) in
        [("{".repeat(201), "more than 200 wildcards"), (format!("[!a]{}", "*a".repeat(30)), "steps")]
    {
        let message = render(&pattern).unwrap_err().to_string();
        assert!(message.contains("app/templates/a.yaml:1") && message.contains(cause), "{message}");
    }
}
