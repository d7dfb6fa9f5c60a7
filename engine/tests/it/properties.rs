use std::collections::BTreeMap;

use fastrand::Rng;
use whelm_engine::strconv::{parse_float, quote, unquote, write_float};
use whelm_engine::{Context, Entries, Limits, Value};

use crate::run;

const PIECES: &str = r#"{{ {{ {{ }} }} }} {{- -}} {{end}} {{end}} {{else}} if with range else define block template
    break continue ( ) | , := = $ $x $y . .name .a.b nil true 1 -2 0x1p 1e3 2i 'a' "t" "%[2]*.3v%" `r` /* */ é and or
    not eq lt len index slice printf print html js list dict set append \ " '"#;

#[test]
fn any_sequence_of_tokens_renders_or_fails_without_a_panic() {
    let pieces: Vec<_> = PIECES.split_whitespace().collect();
    let (mut rng, mut rendered) = (Rng::with_seed(1), 0);
    for _ in 0..20_000 {
        let mut text = String::from("{{ $x := 1 }}{{");
        for _ in 0..rng.usize(1..8) {
            text += rng.choice([" ", " ", ""]).unwrap();
            text += rng.choice(&pieces).unwrap();
        }
        let cx = Context::new(Limits { steps: 1000, ..Limits::DEFAULT });
        match run(&cx, text + rng.choice(["}}", "}}x{{end}}", ""]).unwrap()) {
            Ok(_) => rendered += 1,
            Err(error) => assert!(error.to_string().starts_with("t:1"), "{error}"),
        }
    }
    assert!(rendered > 200, "only {rendered} were well formed");
}

#[test]
fn quoted_strings_and_floats_read_back() {
    let mut rng = Rng::with_seed(2);
    for _ in 0..5000 {
        let (bytes, mut quoted): (Vec<u8>, _) = ((0..rng.usize(..12)).map(|_| rng.u8(..)).collect(), Vec::new());
        quote(&mut quoted, &bytes);
        assert_eq!(unquote(&quoted), Some(bytes));

        let x = f64::from_bits(rng.u64(..));
        for verb in b"efgx".iter().filter(|_| x.is_finite()) {
            let mut text = Vec::new();
            write_float(&mut text, x, *verb, None);
            assert_eq!(parse_float(&text), Ok(x), "{}", text.escape_ascii());
        }
    }
}

#[test]
fn entries_agree_with_a_btree_map() {
    let (mut rng, mut entries, mut model) = (Rng::with_seed(3), Entries::default(), BTreeMap::new());
    for step in 0..20_000 {
        let key = rng.u8(..40).to_string();
        if rng.bool() {
            entries.insert(key.as_str(), Value::Int(step));
            model.insert(key, i128::from(step));
        } else {
            assert_eq!(entries.remove(&key).and_then(|value| value.as_integer()), model.remove(&key));
        }
        assert_eq!(entries.len(), model.len());
    }
}
