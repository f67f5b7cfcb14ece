//! Puts umlaut's diagnostics into the log that clang prints under `-fdiagnostics-format=sarif`.
//!
//! Clang cannot be made to report them itself: at a place that `#line` names, its writer gives no location, or crashes.

use super::render::{Level, Renderer, distinct};
use super::{Diagnostic, Location, file_uri};
use serde_json::{Value, json};
use std::ops::Range;

/// `messages` are clang's. They hold no log if it did not run.
pub fn add(messages: &mut String, diagnostics: &[Diagnostic], renderer: &mut Renderer) {
    let results: Vec<_> = distinct(diagnostics).into_iter().filter_map(|one| result(one, renderer)).collect();
    if results.is_empty() {
        return;
    }
    let (span, mut log) = find_log(messages).unwrap_or_else(|| {
        messages.insert(0, '\n');
        let run = json!({"tool": {"driver": {"name": "umlaut"}}, "columnKind": "unicodeCodePoints"});
        (0..0, json!({"version": "2.1.0", "runs": [run]}))
    });
    let all = &mut log["runs"][0]["results"];
    *all = all.as_array().into_iter().flatten().cloned().chain(results).collect();
    messages.replace_range(span, &log.to_string());
}

fn find_log(messages: &str) -> Option<(Range<usize>, Value)> {
    messages.match_indices('{').find_map(|(start, _)| {
        let mut values = serde_json::Deserializer::from_str(&messages[start..]).into_iter::<Value>();
        let log = values.next()?.ok().filter(|log| log["runs"][0].is_object())?;
        Some((start..start + values.byte_offset(), log))
    })
}

fn result(diagnostic: &Diagnostic, renderer: &mut Renderer) -> Option<Value> {
    let level = renderer.style.level(diagnostic);
    if level == Level::Ignored || !renderer.admit(level, &mut String::new()) {
        return None;
    }
    let notes = diagnostic.notes.iter().enumerate().map(|(id, note)| {
        let mut related = note.location.as_ref().map_or(json!({}), |place| location(place, renderer));
        (related["id"], related["message"]) = (json!(id), json!({"text": note.message}));
        related
    });
    Some(json!({
        "relatedLocations": Value::from_iter(notes),
        "ruleId": diagnostic.warning.map_or("umlaut", |warning| warning.name()),
        "level": if level == Level::Error { "error" } else { "warning" },
        "message": {"text": diagnostic.message},
        "locations": [location(&diagnostic.location, renderer)],
    }))
}

fn location(place: &Location, renderer: &mut Renderer) -> Value {
    let bytes = place.column.saturating_sub(1) as usize;
    let before = renderer.raw_line(&place.file, place.line).and_then(|line| line.get(..bytes));
    let column = 1 + before.map_or(bytes, |before| String::from_utf8_lossy(before).chars().count());
    let path = std::path::absolute(&place.file).unwrap_or_default();
    json!({"physicalLocation": {
        "artifactLocation": {"uri": file_uri(&path.to_string_lossy())},
        "region": {"startLine": place.line.max(1), "startColumn": column},
    }})
}
