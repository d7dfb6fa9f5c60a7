use fastrand::Rng;
use whelm_yaml::{Dialect, Document, ErrorKind, Kind, Layout, Node, Style, check, sort_keys};

use crate::{generate, read, write};

#[test]
fn written_values_read_back() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..3000 {
        let value = generate::map(&mut rng, 3);
        let narrow = Layout { dialect: Dialect::LibYaml, indent: rng.usize(2..=9), width: rng.usize(20..100) };
        for (layout, collections) in [(Layout::GO_V2, Style::Block), (narrow, Style::Block), (narrow, Style::Flow)] {
            let text = write(&value, layout, collections);
            assert_eq!(read(&text).as_ref(), Ok(&value), "{}", String::from_utf8_lossy(&text));
        }
    }
}

#[test]
fn any_bytes_give_an_error_or_nested_spans() {
    fn visit(node: Node) {
        assert!(node.kind() != Kind::Scalar || str::from_utf8(&node.bytes()).is_ok());
        node.merged_entries();
        let mut end = node.span().start;
        for child in node.children() {
            assert!(
                end <= child.span().start && child.span().end <= node.span().end,
                "{}",
                node.source().escape_ascii()
            );
            end = child.span().end;
            visit(child);
        }
    }
    let mut rng = Rng::with_seed(2);
    for _ in 0..30_000 {
        let mut source = generate::source(&mut rng);
        if rng.u8(..8) == 0 {
            source.insert(rng.usize(..=source.len()), rng.u8(..));
        }
        let checked = Document::first(&source).and_then(|first| first.root(&source).map_or(Ok(()), check));
        assert_eq!(checked.is_ok(), read(&source).is_ok());
        match Document::all(&source) {
            Ok(all) => all.roots(&source).for_each(visit),
            Err(error) => assert!(error.offset() <= source.len()),
        }
    }
}

#[test]
fn the_deepest_documents_fit_a_small_stack() {
    let nested = |open: &str, close: &str, depth| [open.repeat(depth), close.repeat(depth)].concat();
    let outcome = |source: String| check(Document::first(source.as_bytes())?.root(source.as_bytes()).unwrap());
    let test = move || {
        for (open, close) in [("[", "]"), ("{a: ", "}"), ("- ", "")] {
            assert_eq!(outcome(nested(open, close, 10_000)), Ok(()));
            let error = outcome(nested(open, close, 10_001)).unwrap_err();
            assert_eq!(error.to_string(), "yaml: exceeded max depth of 10000");
        }
        for culprit in [format!("? {}", nested("[", "]", 9000)), format!("a: .inf\nb: {}", nested("{a: ", "}", 9000))] {
            assert!(outcome(culprit).is_err());
        }
    };
    std::thread::Builder::new().stack_size(512 << 10).spawn(test).unwrap().join().unwrap();
}

#[test]
fn aliases_cannot_multiply_a_long_text() {
    let source = format!("a: &a {}\nb: [{}]", "x".repeat(1 << 20), "*a,".repeat(300));
    let document = Document::first(source.as_bytes()).unwrap();
    let error = check(document.root(source.as_bytes()).unwrap()).unwrap_err();
    assert_eq!(*error.kind(), ErrorKind::ExcessiveAliasing);
}

#[test]
fn sorting_keeps_every_key_though_the_order_is_not_transitive() {
    let mut rng = Rng::with_seed(3);
    for len in 0..100 {
        let key = |_| (0..3).map(|_| rng.choice(*b"012a_").unwrap()).collect();
        let keys: Vec<Vec<u8>> = (0..len).map(key).collect();
        let mut order: Vec<_> = keys.iter().zip(0..).collect();
        sort_keys(&mut order, Dialect::GoV2, |(key, _)| key);
        order.sort_by_key(|&(_, position)| position);
        assert!(order.iter().map(|&(_, position)| position).eq(0..len));
    }
    let names: Vec<_> = (1..200).map(|number| format!("node{number}")).collect();
    let mut shuffled: Vec<_> = names.iter().collect();
    rng.shuffle(&mut shuffled);
    sort_keys(&mut shuffled, Dialect::GoV2, |name| name.as_bytes());
    assert!(shuffled.into_iter().eq(&names));
}
