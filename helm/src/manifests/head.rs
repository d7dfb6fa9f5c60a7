//! Checks one document of output, and reads what decides its place.

use whelm_yaml::Document;

use crate::record::{self, Entry, Reader, entries, folded};

#[derive(Clone, Debug, Default)]
pub(super) struct Head {
    pub kind: String,
    /// The annotation `helm.sh/hook`.
    pub hook: Option<String>,
}

impl Head {
    /// `tape` is only scratch space, kept from one document to the next.
    pub(super) fn read(tape: &mut Document, source: &[u8]) -> record::Result<Self> {
        let mut head = Self::default();
        Reader::document(tape, source, |reader, root| {
            entries("a manifest", root)?.iter().try_for_each(|field| match &*folded(field) {
                "apiversion" => reader.scalar_text(&field.0, field.1).map(drop),
                "kind" => reader.text(field, &mut head.kind),
                "metadata" => head.read_metadata(reader, field),
                _ => Ok(()),
            })
        })?;
        Ok(head)
    }

    fn read_metadata(&mut self, reader: &mut Reader, (name, metadata): &Entry) -> record::Result {
        self.hook.take_if(|_| record::is_null(*metadata));
        for field in entries(name, *metadata)? {
            match &*folded(&field) {
                "name" => _ = reader.scalar_text("metadata.name", field.1)?,
                "annotations" => {
                    self.hook.take_if(|_| record::is_null(field.1));
                    for (key, value) in entries("metadata.annotations", field.1)? {
                        let text = reader.scalar_text("an annotation", value)?;
                        if key == "helm.sh/hook" {
                            self.hook = Some(text.unwrap_or_default().into());
                        }
                    }
                }
                _ => {}
            }
        }
        Ok(())
    }
}
