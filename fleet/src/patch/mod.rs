//! An overlay's patches.

mod merge_keys;
mod strategic;

use serde_json::Value;
use whelm_helm::record::Fault;
use whelm_yaml::{Kind, Node};

use crate::fields::File;
use crate::{Error, Result};

/// Far deeper than any manifest, and shallow enough to walk by recursion.
const DEEPEST: usize = 500;

/// Patches the first document of `base`, and gives it as JSON. As in Fleet, any further documents are lost.
///
/// A list is a JSON patch. A map is a strategic merge patch for Kubernetes' own kinds, and else a merge patch.
pub(crate) fn apply(base: &File, patch: &File) -> Result<Vec<u8>> {
    let (mut object, changes) = (read(base)?, read(patch)?);
    let outcome = match changes {
        Value::Null => Ok(()),
        Value::Array(_) => serde_json::from_value::<json_patch::Patch>(changes)
            .map_err(|error| error.to_string())
            .and_then(|operations| json_patch::patch(&mut object, &operations).map_err(|error| error.to_string())),
        Value::Object(changes) if merge_keys::is_built_in(&object) => strategic::apply(&mut object, changes),
        Value::Object(_) => {
            json_patch::merge(&mut object, &changes);
            Ok(())
        }
        _ => Err("a patch must be a map or a list".into()),
    };
    outcome
        .map_err(|cause| Error::file(patch.path.display(), format!("cannot patch {}: {cause}", base.path.display())))?;
    Ok(object.to_string().into_bytes())
}

fn read(file: &File) -> Result<Value> {
    file.first_document(|root| {
        let mut level = vec![root];
        for _ in 0..DEEPEST {
            level = level
                .into_iter()
                .flat_map(Node::children)
                .map(Node::target)
                .filter(|node| node.kind() != Kind::Scalar)
                .collect();
        }
        match level.first() {
            Some(node) => Err(Fault::at(*node, format!("nested more than {DEEPEST} deep, which is too deep to patch"))),
            None => Ok(whelm_yaml::to_json(root)?),
        }
    })
}
