//! Runaway input gets a short refusal, and large input renders.

use crate::{assert_says, render};

#[test]
fn recursion_without_end_is_refused() {
    assert_says(render("{% macro m() %}{{ m() }}{% endmacro %}{{ m() }}", ""), &["recursion limit"]);
    assert_says(render("{% for x in [1] recursive %}{{ loop([1]) }}{% endfor %}", ""), &["recursion limit"]);
    assert_says(render("{{ a }}", "a: '{{ b }}', b: '{{ a }}'"), &["`a` refers to itself"]);
    assert_says(render("{{ a }}", "a: \"{{ lookup('vars', 'a') }}\""), &["levels of nesting"]);
    assert_says(render("{% set l = [] %}{{ l.append(l) }}{{ l | to_json }}", ""), &["levels of nesting"]);
    assert_says(render("{{ a }}", "a: &a [*a]"), &["levels of nesting"]);
}

#[test]
fn huge_values_are_refused_before_they_are_built() {
    for expression in [
        "'x' * 10000000000",
        "[0] * 10000000000",
        "range(10000000000) | list",
        "9 ** 999999999",
        "'x' | center(10000000000)",
        "'%10000000000d' % 1",
        "range(30) | permutations",
        "range(1000) | product(repeat=9)",
        "q('sequence', 'end=10000000000')",
    ] {
        let message = render(&format!("{{{{ {expression} }}}}"), "").unwrap_err();
        assert!(message.contains("would"), "{message}");
    }
}

#[test]
fn multiplying_aliases_are_refused() {
    let levels = (1..12).map(|level| format!(", a{level}: &a{level} [{}]", format!("*a{}, ", level - 1).repeat(9)));
    assert_says(render("", &format!("a0: &a0 x{}", levels.collect::<String>())), &["aliases expand"]);
}

#[test]
fn deep_templates_are_refused() {
    for (start, end) in [("(", ")"), ("[", "]"), ("not ", ""), ("-", ""), ("1 + ", ""), ("1 if 1 else ", "")] {
        assert!(render(&format!("{{{{ {}1{} }}}}", start.repeat(5000), end.repeat(5000)), "").is_err(), "{start}");
    }
    assert!(render(&"{% if 1 %}".repeat(5000), "").is_err());
}

#[test]
fn long_chains_and_deep_data_need_no_large_stack() {
    assert_eq!(render(&format!("{{{{ 0{} }}}}", " + 1".repeat(900)), "").unwrap(), "900");
    assert_eq!(
        render(&format!("{{% if 0 %}}{}{{% else %}}x{{% endif %}}", "{% elif 0 %}".repeat(900)), "").unwrap(),
        "x"
    );
    let nest = "{% set ns = namespace(l=[]) %}{% for _ in range(20000) %}{% set ns.l = [{'k': ns.l}] %}{% endfor %}ok";
    assert_eq!(render(nest, "").unwrap(), "ok");
}

#[test]
fn large_variables_are_not_copied_for_each_pass_of_a_loop() {
    let items: Vec<_> = (0..20_000).map(|n| format!("{{n: {}}}", n / 2)).collect();
    let template =
        "{% set l = [] %}{% for i in range(20000) %}{{ l.append(big[i]) }}{% endfor %}{{ l | unique | length }}";
    assert_eq!(render(template, &format!("big: [{}]", items.join(","))).unwrap(), "10000");
}
