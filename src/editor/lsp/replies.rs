//! Corrects those of clangd's answers that show that it has read a mask.

use super::document::Document;
use super::text::{Encoding, Text, path_of};
use crate::editor::mask::{MACROS, Mask};
use crate::editor::overlay::Overlay;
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
    let is_ours = |item: &Value| item["filterText"].as_str().is_some_and(|name| MACROS.contains(&name));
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
        action.pointer_mut(pointer).is_none_or(|edit| is_harmless(edit, documents, &[]))
    });
}

/// Says whether a workspace edit spares all directives, once it has been corrected. Clangd has seen those of `unmasked`.
pub fn is_harmless(edit: &mut Value, documents: &Documents, unmasked: &[&PathBuf]) -> bool {
    let spares = |uri: &Value, edits: Option<&mut Value>| {
        let (path, mut edits) = (key(uri), edits.and_then(Value::as_array_mut).into_iter().flatten());
        documents.get(&path).is_none_or(|document| {
            edits.all(|one| spares_directives(one, (&document.text, &document.mask), unmasked.contains(&&path)))
        })
    };
    for change in edit.get_mut("documentChanges").and_then(Value::as_array_mut).into_iter().flatten() {
        if let Some(document) = documents.get(&key(&change["textDocument"]["uri"])) {
            change["textDocument"]["version"] = document.version.clone();
        }
    }
    each_file(edit, spares)
}

/// Whether `test` holds for the URI and the edits of each file, in either form of a workspace edit.
fn each_file(edit: &mut Value, test: impl Fn(&Value, Option<&mut Value>) -> bool) -> bool {
    let mut by_uri = edit.get_mut("changes").and_then(Value::as_object_mut).into_iter().flatten();
    by_uri.all(|(uri, edits)| test(&uri.as_str().into(), Some(edits)))
        && (edit.get_mut("documentChanges").and_then(Value::as_array_mut).into_iter().flatten())
            .all(|change| test(&change["textDocument"]["uri"].clone(), change.get_mut("edits")))
}

/// The same for the files that are not open.
pub fn spares_closed_files(edit: &mut Value, documents: &Documents, overlay: &Overlay, encoding: Encoding) -> bool {
    let spares = |uri: &Value, edits: Option<&mut Value>| {
        let path = key(uri);
        if documents.contains_key(&path) {
            return true;
        }
        let text = Text::read(&path.to_string_lossy(), encoding);
        let mask = Mask::new(&text.file, &overlay.vocabulary, false);
        edits
            .and_then(Value::as_array_mut)
            .into_iter()
            .flatten()
            .all(|one| spares_directives(one, (&text, &mask), false))
    };
    each_file(edit, spares)
}

fn spares_directives(edit: &mut Value, (text, mask): (&Text, &Mask), is_unmasked: bool) -> bool {
    let span = text.span(&edit["range"]);
    let loses_subject = mask.loses_subject(&text.file.text, &span, edit["newText"].as_str().unwrap_or_default());
    if loses_subject && span.is_empty() {
        // A new declaration goes before the directives of the old.
        let start = mask.start_of_directives(&text.file.text, span.start);
        edit["range"] = text.range(&(start..start));
        return true;
    }
    !loses_subject && (is_unmasked || !mask.overlaps(&span))
}
