use whelm_engine::{Context, ErrorKind, Limit, Limits};

use crate::run;

const SMALL: Limits = Limits { nesting: 200, steps: 1_000_000, memory: 1 << 20 };

fn limit_reached(text: &str) -> Limit {
    match run(&Context::new(SMALL), text).unwrap_err().kind() {
        ErrorKind::Limit(limit) => *limit,
        other => panic!("{other}"),
    }
}

#[test]
fn runaway_templates_stop_at_their_limit() {
    assert_eq!(limit_reached("{{ range 1000000000000 }}{{ end }}"), Limit::Steps(SMALL.steps));
    assert_eq!(
        limit_reached("{{ $s := 1 }}{{ range 60 }}{{ $s = print $s $s }}{{ end }}"),
        Limit::Memory(SMALL.memory)
    );
    assert_eq!(limit_reached("{{ range 1000000 }}text{{ end }}"), Limit::Memory(SMALL.memory));
    assert_eq!(limit_reached(r#"{{ set . "self" . }}"#), Limit::Nesting(SMALL.nesting));
    assert!(matches!(limit_reached(r#"{{ template "t" }}"#), Limit::Invocations(_)));
}

#[test]
fn memory_is_reclaimed_during_a_render() {
    let text = r#"{{ $s := "" }}{{ range 5000 }}{{ $s = print $s "0123456789" }}{{ end }}{{ len $s }}"#;
    assert_eq!(run(&Context::new(SMALL), text).unwrap(), "50000");
}

#[test]
fn cycles_are_freed_when_the_render_ends() {
    let free = Context::default().memory_left();
    let text =
        r#"{{ $d := dict }}{{ $_ := set $d "list" (append (list) $d) }}{{ $l := list }}{{ len (append $l $l) }}"#;
    assert_eq!(run(&Context::default(), text).unwrap(), "1");
    assert_eq!(Context::default().memory_left(), free);
}

#[test]
fn deep_values_and_blocks_do_not_overflow_the_stack() {
    let nested_lists = "{{ $l := list }}{{ range 200000 }}{{ $l = list $l }}{{ end }}{{ len $l }}";
    assert_eq!(run(&Context::default(), nested_lists).unwrap(), "1");
    let nested_blocks = format!("{}x{}", "{{if 1}}".repeat(20_000), "{{end}}".repeat(20_000));
    assert_eq!(run(&Context::default(), nested_blocks).unwrap(), "x");
}

#[test]
fn appending_leaves_the_original_alone() {
    let text = "{{ $a := list 1 }}{{ $b := append $a 2 }}{{ $c := append $a 3 }}{{ $a }}{{ $b }}{{ $c }}";
    assert_eq!(run(&Context::default(), text).unwrap(), "[1][1 2][1 3]");
}
