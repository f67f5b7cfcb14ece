//! Mends those of clangd's answers that show that it has read a mask.

use super::document::Document;
use super::text::path_of;
use indexmap::IndexMap;
use serde_json::{Value, json};
use std::path::PathBuf;

/// By their paths, since two programs may spell one URI in two ways.
pub type Documents = IndexMap<PathBuf, Document>;

pub fn key(uri: &Value) -> PathBuf {
    let uri = uri.as_str().unwrap_or_default();
    path_of(uri).unwrap_or(uri.into())
}

pub fn capabilities(all: &mut Value) {
    // A difference would be from tokens that the editor has not seen.
    if let Some(full) = all.pointer_mut("/semanticTokensProvider/full") {
        *full = true.into();
    }
}

pub fn add_completions(list: &mut Value, items: Vec<Value>) {
    if !list["items"].is_array() {
        *list = json!({"isIncomplete": false, "items": list.as_array().cloned().unwrap_or_default()});
    }
    list["items"].as_array_mut().expect("it has been made so").extend(items);
}

/// Takes out the macros of the mask from what is offered.
pub fn without_macros(list: &mut Value) {
    let is_ours =
        |item: &Value| item["filterText"].as_str().is_some_and(|name| crate::editor::mask::MACROS.contains(&name));
    list.get_mut("items")
        .and_then(Value::as_array_mut)
        .into_iter()
        .for_each(|items| items.retain(|item| !is_ours(item)));
}

/// Takes out the semantic tokens of the mask's macros. Each token is five numbers, and its place counts from the last.
pub fn semantic_tokens(tokens: &mut Value, document: &Document) {
    let Some(data) = tokens.get_mut("data").and_then(Value::as_array_mut).filter(|_| !document.mask.hidden.is_empty())
    else {
        return;
    };
    let (mut place, mut last, mut kept) = ((0, 0), (0, 0), Vec::new());
    for token in data.chunks_exact(5) {
        let [lines, columns] = [0, 1].map(|index| token[index].as_u64().unwrap_or(0));
        place = (place.0 + lines, if lines == 0 { place.1 + columns } else { columns });
        if !document.mask.hides(document.text.offset(&json!({"line": place.0, "character": place.1}))) {
            kept.extend(
                [place.0 - last.0, if place.0 == last.0 { place.1 - last.1 } else { place.1 }].map(Value::from),
            );
            kept.extend_from_slice(&token[2..]);
            last = place;
        }
    }
    *data = kept;
}

/// Takes out the code actions that would overwrite a directive, and gives the others the editor's versions.
pub fn code_actions(actions: &mut Value, documents: &Documents) {
    let Some(actions) = actions.as_array_mut() else { return };
    actions.retain_mut(|action| {
        // For an editor that takes only commands, the edit is the argument of one.
        let pointer = if action.get("edit").is_some() { "/edit" } else { "/arguments/0" };
        action.pointer_mut(pointer).is_none_or(|edit| is_harmless(edit, documents))
    });
}

fn is_harmless(edit: &mut Value, documents: &Documents) -> bool {
    let spares = |uri: &Value, edits: &Value| {
        let overwrites = |document: &Document| {
            edits.as_array().into_iter().flatten().any(|one| document.mask.overlaps(&document.text.span(&one["range"])))
        };
        !documents.get(&key(uri)).is_some_and(overwrites)
    };
    let mut are_spared =
        edit["changes"].as_object().into_iter().flatten().all(|(uri, edits)| spares(&uri.as_str().into(), edits));
    for change in edit.get_mut("documentChanges").and_then(Value::as_array_mut).into_iter().flatten() {
        are_spared &= spares(&change["textDocument"]["uri"], &change["edits"]);
        if let Some(document) = documents.get(&key(&change["textDocument"]["uri"])) {
            change["textDocument"]["version"] = document.version.clone();
        }
    }
    are_spared
}
