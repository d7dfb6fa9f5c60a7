mod against_helm;
mod generate;
mod properties;
mod reading;

use serde_json::Value;
use whelm_yaml::{Dialect, Document, Emitter, Error, Layout, Style, sort_keys, to_json};

fn read(source: &[u8]) -> Result<Value, Error> {
    Document::first(source)?.root(source).map_or(Ok(Value::Null), to_json)
}

fn write(value: &Value, layout: Layout, collections: Style) -> Vec<u8> {
    let mut emitter = Emitter::new(layout, usize::MAX);
    emit(&mut emitter, value, layout.dialect, collections);
    emitter.finish()
}

fn emit(emitter: &mut Emitter, value: &Value, dialect: Dialect, collections: Style) {
    match value {
        Value::String(text) => emitter.string(text.as_bytes()),
        Value::Array(items) => {
            emitter.start_sequence(collections);
            items.iter().for_each(|item| emit(emitter, item, dialect, collections));
            emitter.end();
        }
        Value::Object(map) => {
            let mut entries: Vec<_> = map.iter().collect();
            sort_keys(&mut entries, dialect, |(key, _)| key.as_bytes());
            emitter.start_mapping(collections);
            for (key, value) in entries {
                emitter.string(key.as_bytes());
                emit(emitter, value, dialect, collections);
            }
            emitter.end();
        }
        scalar => _ = emitter.word(scalar.to_string().as_bytes()),
    }
}
