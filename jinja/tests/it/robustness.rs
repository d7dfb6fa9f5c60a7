//! No input makes whelm panic, or shows the rewritten template's insides.

use crate::render;

const TOKENS: &[&str] = &[
    "{{",
    "}}",
    "{%",
    "%}",
    "{#",
    "#}",
    "-",
    "+",
    " ",
    "\n",
    "é",
    "\\",
    "'",
    "\"",
    "(",
    ")",
    "[",
    "]",
    "{",
    "}",
    ",",
    ":",
    ".",
    "|",
    "~",
    "*",
    "=",
    "x",
    "1",
    "'a'",
    " if ",
    " else ",
    " is ",
    " not ",
    " in ",
    " or ",
    "loop",
    "{{ x }}",
    "{% if x %}",
    "{% endif %}",
    "{% for x in x %}",
    "{% else %}",
    "{% endfor %}",
    "{% set x %}",
    "{% endset %}",
    "{% set x = ",
    "{% raw %}",
    "{% endraw %}",
    "{% macro x(x) %}",
    "{% endmacro %}",
    "{% call x(1) %}",
    "{% endcall %}",
    "{% with %}",
    "{% endwith %}",
];

const VALUES: &[&str] = &[
    "0",
    "-1",
    "3",
    "9223372036854775807",
    "(-9223372036854775807 - 1)",
    "2 ** 70",
    "0.5",
    "1e999",
    "none",
    "true",
    "''",
    "'é'",
    "'%'",
    "'{:é'",
    "'\\\\'",
    "'[é'",
    "'a b\\n'",
    "'::/0'",
    "[]",
    "[1, 'a']",
    "[[1, 2]]",
    "{}",
    "{'a': {}}",
    "range(3)",
    "u",
    "day",
];

const OPERATIONS: &str = "\
    + - * / // % ** < in |batch |slice |center |indent |truncate |wordwrap |round |int |format |sum |sort |replace \
    |split |comment |regex_replace |regex_search |regex_findall |strftime |to_datetime |json_query |ipaddr \
    |ipsubnet |nthhost |ipmath |random |to_yaml |to_nice_json |from_yaml |from_json |human_readable \
    |human_to_bytes |filesizeformat |relpath |win_splitdrive |expandvars |urlsplit |urlize |striptags |b64decode \
    |combinations |flatten |union |pprint |log .find .rsplit .zfill .expandtabs .format .insert .pop .index \
    .strftime .replace .isoformat";

fn pick<'a>(random: &mut fastrand::Rng, choices: &[&'a str]) -> &'a str {
    choices[random.usize(..choices.len())]
}

#[test]
fn any_text_renders_or_is_refused() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..3000 {
        let template: String = (0..random.usize(1..9)).map(|_| pick(&mut random, TOKENS)).collect();
        let message = render(&template, "x: [1]").err().unwrap_or_default();
        assert!(!message.contains("combination of tags") && !message.contains("v0_"), "{template:?}: {message}");
    }
}

#[test]
fn any_arguments_give_a_result_or_an_error_with_its_place() {
    let (mut random, operations) = (fastrand::Rng::with_seed(2), OPERATIONS.split_whitespace().collect::<Vec<_>>());
    for _ in 0..6000 {
        let arguments: Vec<_> = (0..random.usize(..3)).map(|_| pick(&mut random, VALUES)).collect();
        let (value, operation) = (pick(&mut random, VALUES), pick(&mut random, &operations));
        let template = format!("{{{{ ({value}) {operation}({}) }}}}", arguments.join(", "));
        if let Err(message) = render(&template, "day: 2020-01-02") {
            assert!(message.contains("<stdin>:1:"), "{template}: {message}");
        }
    }
}
