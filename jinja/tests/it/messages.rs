//! Errors show the line, name the cause and suggest a way out.

use whelm_jinja::Options;

use crate::{assert_says, render, render_with};

#[test]
fn an_undefined_variable_is_shown_with_a_near_name() {
    let expected = "\
`replicsa` is undefined
 --> <stdin>:4:14
  |
4 | replicas: {{ replicsa }}
  |              ^^^^^^^^
  |
  = help: did you mean `replicas`?";
    let template = "#jinja2: trim_blocks: True\n{% if true %}\n{# a comment #}\nreplicas: {{ replicsa }}\n{% endif %}";
    assert_eq!(render(template, "replicas: 1").unwrap_err(), expected);
}

#[test]
fn suggestions_cover_keys_locals_filters_and_tags() {
    assert_says(render("{{ pod.imgae.tag }}", "pod: {image: x}"), &["`imgae` is undefined", "did you mean `image`?"]);
    assert_says(render("{% for port in [1] %}{{ prot }}{% endfor %}", ""), &["did you mean `port`?"]);
    assert_says(render("{{ 1 | to_jsno }}", ""), &["unknown filter `to_jsno`", "did you mean `to_json`?"]);
    assert_says(render("{{ 'a' | match('a') }}", ""), &["write `is match`"]);
    assert_says(render("{% if 1 %}\n{% endfi %}", ""), &["<stdin>:2:", "did you mean `endif`?"]);
}

#[test]
fn lines_survive_rewriting() {
    assert_says(render("{{ [\n1,\n2 + 'a',\n3] }}", ""), &["<stdin>:3:", "cannot apply `+` to int and str"]);
    assert_says(render("{% raw %}\n{{\n{% endraw %}\r\n{{ 'a\nb' }}\n{{ 1 / 0 }}", ""), &["<stdin>:6:"]);
    assert_says(render("{% macro m() %}\n{{ 1 / 0 }}\n{% endmacro %}\n\n{{ m() }}", ""), &["<stdin>:2:"]);
}

#[test]
fn syntax_errors_point_at_their_start() {
    assert_says(render("a\n{% for x in y %}\nb\n\n", ""), &["<stdin>:2:", "expected `endfor`"]);
    assert_says(render("a\n{{ 'open }}\nb\nc\n", ""), &["<stdin>:2:", "unexpected end of string"]);
    assert_says(render("a\n{{ x y }}", ""), &["<stdin>:2:6", "found `y`"]);
}

#[test]
fn an_error_inside_a_variable_shows_both_places() {
    assert_says(
        render("\n\n{{ url }}", "url: 'http://{{ hots }}', host: a"),
        &["-e, variable url:1:11", "did you mean `host`?", "<stdin>:3:"],
    );
    assert_says(render("\n\n{{ n }}", "n: '{{ 1 / 0 }}'"), &["variable n", "division by zero", "<stdin>:3:4"]);
}

#[test]
fn lookups_that_reach_outside_are_refused_by_name_even_when_errors_are_ignored() {
    for (name, reason) in
        [("pipe", "runs a command"), ("ansible.builtin.lines", "runs a command"), ("url", "uses the network")]
    {
        assert_says(render(&format!("{{{{ lookup('{name}', 'x', errors='ignore') }}}}"), ""), &[name, reason]);
    }
}

#[test]
fn what_cannot_be_matched_is_not_hidden_by_a_default() {
    assert_says(render("{{ a | default('x') }}", "a: '{{ [missing] | string }}'"), &["`missing` is undefined"]);
    assert_says(render("{{ secret | default('x') }}", "secret: !vault x"), &["vault"]);
    assert_says(render("{{ d.items }}", "d: {items: 1}"), &["write `['items']` for the key"]);
}

#[test]
fn mistakes_on_the_command_line_are_named() {
    let extra = |text: &str| render_with("", &Options { extra_vars: vec![text.into()], ..Options::default() });
    assert_says(extra("vars.yml"), &["`vars.yml` in -e is not key=value", "@FILE"]);
    assert_says(extra("{a: {{ b }}}"), &["must be in quotes"]);
    let host = |host: Option<&str>| {
        render_with(
            "",
            &Options { inventories: vec!["web1,db1".into()], host: host.map(Into::into), ..Options::default() },
        )
    };
    assert_says(host(None), &["--host", "web1, db1"]);
    assert_says(host(Some("web2")), &["did you mean `web1`?"]);
}
