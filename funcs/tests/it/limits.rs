use whelm_engine::Limits;
use whelm_funcs::{HELM_4, Settings, World};

use crate::render_in;

const SMALL: Limits = Limits { nesting: 200, steps: 1_000_000, memory: 8 << 20 };

fn render_small(template: &str) -> whelm_engine::Result<String> {
    render_in(&World::context(Settings::default(), SMALL), template)
}

#[test]
fn runaway_calls_meet_a_limit() {
    let setup = r#"{{ $big := repeat 100000 "a " }}{{ $cycle := dict }}{{ $_ := set $cycle "a" $cycle }}
        {{ $tree := list }}{{ range 60 }}{{ $tree = list $tree $tree }}{{ end }}"#;
    let calls = [
        "repeat 9e18 `abc`",
        "indent 9e18 `a\nb\nc`",
        "until 9e18",
        "untilStep 9e18 -9e18 -1",
        "seq 9e18",
        "randAscii 9e18",
        "randBytes 9e18",
        "replace `a` $big $big",
        "regexReplaceAll `` $big $big",
        "wrapWith 1 $big $big",
        "join $big (until 1000)",
        "splitList `` (repeat 20 $big)",
        "deepCopy $cycle",
        "deepCopy $tree",
        "deepEqual $tree $tree",
        "merge $cycle $cycle",
        "toStrings $tree",
        "range 100 }}{{ genCA `a` 1 | kindOf }}{{ end",
    ];
    for call in calls {
        assert!(render_small(&format!("{setup}{{{{ {call} }}}}")).is_err_and(|error| error.is_limit()), "{call}");
    }
}

#[test]
fn long_lists_take_linear_steps() {
    let template = r#"{{ $all := list }}{{ range until 10000 }}{{ $all = append $all (dict "id" .) }}{{ end }}
        {{- concat $all $all | uniq | len }}"#;
    assert_eq!(render_small(template).unwrap(), "10000");
}

#[test]
fn no_arguments_cause_a_panic() {
    #[rustfmt::skip]
    let arguments = [
        "nil", "true", "0", "1", "-1", "5", "9223372036854775807", "-9223372036854775808", "1e308", "(float64 `NaN`)",
        "``", "`a`", "`a b-C1`", r#""\xffé ""#, "`(a*)|$1`", "`====`", "`2006-01-02 .000 Z07:00 MST`", "`-1h`", "`1.x`",
        "`//[%`", "(list)", "(until 3)", "(dict `a` (dict))", "(split `` `ab`)", "(semver `1`)", "now", "(int64 -9e18)",
    ];
    let mut rng = fastrand::Rng::with_seed(1);
    let is_slow = |name: &&str| name.starts_with("gen") || ["bcrypt", "htpasswd"].contains(name);
    let mut succeeded = 0;
    for name in HELM_4.names().filter(|name| !is_slow(name)) {
        for _ in 0..300 {
            let chosen: Vec<_> = (0..rng.usize(1..=3)).map(|_| rng.choice(arguments).unwrap()).collect();
            succeeded += usize::from(render_small(&format!("{{{{ {name} {} }}}}", chosen.join(" "))).is_ok());
        }
    }
    assert!(succeeded > 5000, "only {succeeded} calls got past their argument checks");
}
