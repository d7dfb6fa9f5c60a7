//! Properties of the formats. What Helm gives for particular inputs is in the recorded cases.

use fastrand::Rng;
use whelm_engine::{Context, Limits, Map, Result, Value};

use super::toml::Edition;
use super::*;

type Encoder = fn(&Context, &Value) -> Result<Vec<u8>>;

const ENCODERS: [Encoder; 5] =
    [encode_json, must_to_pretty_json, encode_yaml, to_yaml_pretty, |cx, value| Edition::V1_6.must_to_toml(cx, value)];

fn text(rng: &mut Rng, rare: &[&[u8]]) -> Vec<u8> {
    let common = ["a", "no", "1", ".", " ", ": ", "#", "\n", "\"", "'", "\\", "<b>", "é", "😀", "\u{2028}", "\x01"];
    let pieces: Vec<_> = common.map(str::as_bytes).into_iter().chain(rare.iter().copied()).collect();
    (0..rng.usize(..5)).flat_map(|_| pieces[rng.usize(..pieces.len())]).copied().collect()
}

fn map(rng: &mut Rng, depth: usize, rare: &[&[u8]]) -> Value {
    Map::from_iter((0..rng.usize(..3)).map(|_| (text(rng, rare), value(rng, depth, rare)))).into()
}

fn value(rng: &mut Rng, depth: usize, rare: &[&[u8]]) -> Value {
    match rng.u8(if depth == 0 { 2 } else { 0 }..7) {
        0 => map(rng, depth - 1, rare),
        1 => Value::List((0..rng.usize(..3)).map(|_| value(rng, depth - 1, rare)).collect()),
        2 => (f64::from(rng.i32(1..)) * 10f64.powi(rng.i32(-20..20))).into(),
        3 => rng.bool().into(),
        _ => text(rng, rare).into(),
    }
}

#[test]
fn every_format_reads_back_what_it_wrote() {
    let (cx, mut rng) = (Context::default(), Rng::with_seed(1));
    for _ in 0..2000 {
        let value = map(&mut rng, 3, &[]);
        let [json, pretty_json, yaml, _, toml] = ENCODERS.map(|encode| encode(&cx, &value).unwrap());
        for read in [
            parse_json(&json).unwrap(),
            parse_json(&pretty_json).unwrap(),
            parse_yaml(&yaml).unwrap(),
            Edition::V1_6.read_toml(&cx, &toml).unwrap(),
        ] {
            assert_eq!(format!("{read:?}"), format!("{value:?}"));
        }
    }
}

#[test]
fn to_yaml_gives_what_the_trip_through_json_would() {
    let (cx, mut rng) = (Context::default(), Rng::with_seed(2));
    for _ in 0..3000 {
        let value = map(&mut rng, 2, &[b"\xFF", b"\x7F", "\u{85}".as_bytes(), &[b'k'; 600]]);
        let travelled = parse_yaml(&encode_json(&cx, &value).unwrap()).ok();
        let reread = encode_yaml(&cx, &value).ok().map(|yaml| parse_yaml(&yaml).unwrap());
        assert_eq!(format!("{reread:?}"), format!("{travelled:?}"));
    }
}

#[test]
fn damaged_text_never_fails_a_render() {
    let (cx, mut rng) = (Context::default(), Rng::with_seed(3));
    for _ in 0..3000 {
        let mut text = ENCODERS[rng.usize(..ENCODERS.len())](&cx, &map(&mut rng, 2, &[])).unwrap();
        text.insert(rng.usize(..=text.len()), rng.choice(*b"\"'\\[]{}=.,:_-0eux\n\xC3").unwrap());
        text.truncate(rng.usize(..text.len() * 3));
        for read in [from_json(&cx, &text), from_yaml(&cx, &text), Edition::V1_5.read_toml(&cx, &text)] {
            assert!(read.unwrap().as_map().is_some());
        }
    }
}

#[test]
fn a_map_that_holds_itself_is_refused() {
    let (cx, map) = (Context::default(), Map::default());
    map.set(&cx, "self".into(), vec![Value::Map(map.clone())].into()).unwrap();
    let value = Value::Map(map);
    for encode in ENCODERS {
        assert!(encode(&cx, &value).unwrap_err().to_string().contains("cycle"));
    }
    assert_eq!((to_yaml(&cx, &value).unwrap(), to_json(&cx, &value).unwrap()), (Vec::new(), Vec::new()));
}

#[test]
fn output_stops_at_the_memory_limit() {
    let cx = Context::new(Limits { memory: 1 << 18, ..Limits::DEFAULT });
    let doubled = (0..40).fold(Value::from("a\nb"), |inner, _| Map::from_iter([("l", &inner), ("r", &inner)]).into());
    for encode in [to_yaml, to_json].into_iter().chain(ENCODERS) {
        assert!(encode(&cx, &doubled).unwrap_err().is_limit());
    }
}
