//! Which of clangd's diagnostics are true of the user's text, and umlaut's own in the same form.

use super::document::Document;
use super::text::location;
use crate::catalog;
use crate::editor::mask::{MACROS, REMNANT};
use crate::editor::survey::Message;
use crate::source::mention::mentions_language;
use serde_json::{Value, json};
use std::ops::Range;
use std::path::Path;

/// All that are to be shown now.
pub fn all(document: &Document) -> Vec<Value> {
    // For an editor that cannot show notes in a diagnostic, each follows as one of its own, with no source.
    let groups = document.theirs().unwrap_or_default().chunk_by(|_, next| next.get("source").is_none());
    let theirs = groups.filter(|group| is_true(&group[0], document)).flatten().cloned().map(reworded);
    let placed = |(span, diagnostic): &(Range<usize>, Value)| {
        let mut diagnostic = diagnostic.clone();
        diagnostic["range"] = document.text.range(span);
        diagnostic
    };
    theirs.chain(document.ours.iter().map(placed)).collect()
}

fn is_about_constants(message: &str) -> bool {
    message.contains("annotate") && message.contains("to be a constant expression")
}

fn reworded(mut diagnostic: Value) -> Value {
    if diagnostic["message"].as_str().is_some_and(is_about_constants) {
        diagnostic["message"] = "The arguments of a directive must be constant expressions".into();
    }
    diagnostic
}

fn is_true(diagnostic: &Value, document: &Document) -> bool {
    let Document { text, mask, vocabulary, .. } = document;
    let [code, message] = ["code", "message"].map(|name| diagnostic[name].as_str().unwrap_or_default());
    let (span, quoted) = (text.span(&diagnostic["range"]), message.split('\'').nth(1).unwrap_or_default());
    let has_language =
        !vocabulary.is_empty() || !mask.hidden.is_empty() || document.survey.seen.as_ref().is_some_and(|seen| !seen.1);
    match code.trim_start_matches("-W") {
        _ if quoted.starts_with("--umlaut-") || quoted.starts_with("-W") && quoted.contains("umlaut") => false,
        _ if !has_language && !mentions_language(&text.file.text) => true,
        _ if is_about_constants(message) => true,
        _ if MACROS.contains(&quoted) || quoted.contains("__annotate__") => false,
        "unknown-attributes" => {
            // Before clang 21, the message has no namespace.
            let ends_so = |path: &str| path == quoted || path.ends_with(&format!("::{quoted}"));
            let is_ours = quoted.split("::").next() == Some(REMNANT)
                || vocabulary.all().any(|one| ends_so(&one.title))
                || catalog::all().any(|spec| ends_so(&spec.path));
            !is_ours && !document.ours.iter().any(|(own, _)| own.start <= span.start && span.start < own.end)
        }
        // One that comes out of `_Pragma`.
        "unknown-pragmas" => text.line_at(span.start).trim_start().starts_with('#') || vocabulary.is_empty(),
        "unused-includes" => !vocabulary.is_included_by(text.line_at(span.start)),
        // A pseudo-intrinsic needs no body.
        "undefined-internal" | "undefined-inline" => !mask.is_near(text.file.lines(), span.start),
        name if name.contains("unused") || name.contains("unneeded") => {
            mask.uses_of(&text.file.text, quoted.as_bytes()).is_empty() && !mask.hides(span.start)
        }
        _ => !mask.hides(span.start),
    }
}

/// A message of umlaut's, with its place in the document. A warning about another file has none.
pub fn own(message: &Message, document: &Document) -> Option<(Range<usize>, Value)> {
    let text = &document.text;
    let notes = message.notes.iter().filter_map(|note| Some((note.location.as_ref()?, note.message.as_str())));
    let mut related: Vec<_> = notes.collect();
    let (span, prefix) = match related.iter().find(|(place, _)| document.is(&place.file)) {
        _ if document.is(&message.location.file) => (text.span_at(&message.location), ""),
        Some((place, _)) => (text.span_at(place), "In included file: "),
        None if message.is_error => (inclusion(document, message.location.file.as_ref()), "In included file: "),
        None => return None,
    };
    related.extend((!prefix.is_empty()).then_some((&message.location, "it is here")));
    let placed =
        related.into_iter().map(|(place, note)| json!({"location": location(place, text.encoding), "message": note}));
    let mut diagnostic = json!({
        "severity": if message.is_error { 1 } else { 2 },
        "source": "umlaut",
        "message": format!("{prefix}{}", message.text),
        "relatedInformation": placed.collect::<Vec<_>>(),
    });
    if let Some(name) = &message.warning {
        diagnostic["code"] = format!("-W{name}").into();
    }
    Some((span, diagnostic))
}

/// The name of a header in the line that includes it, or else the first `#include`.
fn inclusion(document: &Document, header: &Path) -> Range<usize> {
    let (text, name) = (document.text.whole(), header.file_name().unwrap_or_default().to_string_lossy());
    let is_included = |(at, _): &(usize, &str)| document.text.line_at(*at).trim_start().starts_with('#');
    let found =
        text.match_indices(&*name).find(is_included).or_else(|| text.match_indices("include").find(is_included));
    found.map_or(0..0, |(at, part)| at..at + part.len())
}
