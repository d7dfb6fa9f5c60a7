//! Any bytes as YAML, and as a string to write. What is written must read back.
#![no_main]

use whelm_yaml::{Document, Emitter, Layout, Node, Style, check, to_json};

libfuzzer_sys::fuzz_target!(|source: &[u8]| {
    for parsed in [Document::first(source), Document::all(source)] {
        match parsed {
            Ok(document) => document.roots(source).for_each(decode),
            Err(error) => drop((error.to_string(), error.line())),
        }
    }
    if str::from_utf8(source).is_ok() {
        assert_reads_back(source);
    }
});

fn decode(root: Node<'_>) {
    assert_eq!(check(root).is_ok(), to_json(root).is_ok());
    visit(root);
}

fn visit(node: Node<'_>) {
    assert!(node.source().get(node.span()).is_some());
    let _ = (node.position(), node.tag(), node.anchor());
    node.children().for_each(visit);
}

fn assert_reads_back(text: &[u8]) {
    let mut emitter = Emitter::new(Layout::GO_V2, usize::MAX);
    emitter.start_mapping(Style::Block);
    emitter.string(b"key");
    emitter.string(text);
    emitter.end();
    let written = emitter.finish();
    let document = Document::first(&written).expect("what was written parses");
    let value = document.root(&written).and_then(|root| root.get("key")).expect("the key was written");
    assert_eq!(&*value.bytes(), text);
}
