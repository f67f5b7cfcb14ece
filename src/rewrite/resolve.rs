//! Tells our attributes from clang's, and resolves ours to checked directives.

use super::Dialect;
use super::carriers::Writer;
use super::definitions::Definitions;
use super::encode::encode;
use super::encoded::{Encoded, Value};
use crate::catalog::{self, Form, Marker, Operation, Subject};
use crate::diagnostic::{Diagnostic, Origin, suggestion};
use crate::source::align::Aligner;
use crate::source::specifiers::Entry;
use crate::source::{Stream, Subjects, Suits};
use crate::syntax::literal::one_line;
use crate::syntax::{Attribute, SyntaxError, lexer, parse_attribute};

pub struct Resolver<'r, 's> {
    pub stream: &'s Stream,
    pub aligner: &'r mut Aligner<'s>,
    pub dialect: &'r Dialect,
    pub definitions: &'r Definitions,
}

#[derive(Default)]
pub struct Resolved {
    /// Clang's own attributes.
    pub kept: Vec<String>,
    pub directives: Vec<Encoded>,
}

pub fn is_standalone(entry: &Entry) -> bool {
    catalog::find(&entry.path).is_some_and(|spec| spec.operation.is_standalone())
}

/// An attribute as it can stand in any specifier.
pub fn spell(entry: &Entry) -> String {
    entry.prefix.clone() + &one_line(&entry.text)
}

fn parse(entry: &Entry) -> Result<Attribute, SyntaxError> {
    let mut attribute = parse_attribute(&entry.text)?;
    if let Some(parts) = &entry.arguments {
        attribute.arguments.clear();
        for part in parts {
            attribute.arguments.extend(parse_attribute(format!("one({part})").as_bytes())?.arguments);
        }
    }
    Ok(Attribute { path: entry.path.clone(), ..attribute })
}

impl Resolver<'_, '_> {
    pub fn is_ours(&self, entry: &Entry) -> bool {
        entry.is_generic || self.claims(&entry.path, entry.tokens.start)
    }

    /// Whether an attribute is for us to take or refuse. Clang would only warn about a misspelt one.
    fn claims(&self, path: &str, token: usize) -> bool {
        path.split("::").count() > 2
            || path.starts_with("llvm::")
            || path.starts_with("umlaut::")
            || self.definitions.nearest(path, token).is_some()
    }

    pub fn suits(&self, entries: &[Entry]) -> Suits {
        let suit =
            |subject| entries.iter().all(|entry| self.definitions.suits(&entry.path, subject, entry.tokens.start));
        match (suit(Subject::Function), suit(Subject::Variable) || suit(Subject::Field)) {
            (true, false) => Suits::Function,
            (false, true) => Suits::Object,
            _ => Suits::Either,
        }
    }

    /// The marker that some attributes make of a function.
    pub fn marker<'e>(&self, entries: impl Iterator<Item = &'e Entry>) -> Option<Marker> {
        let marker_at = |path: &str| match catalog::find(path)?.operation {
            Operation::Marker(marker) if marker != Marker::Decorator => Some(marker),
            _ => None,
        };
        entries.into_iter().find_map(|entry| {
            let token = entry.tokens.start;
            if !self.definitions.is_defined(&entry.path, token) {
                return marker_at(&entry.path);
            }
            let expansion = self.definitions.expand(parse(entry).ok()?, Origin::default(), Subject::Function, token);
            expansion.ok()?.iter().find_map(|(attribute, _)| marker_at(&attribute.path))
        })
    }

    /// Reports what is wrong with attributes whatever they stand on, as a pragma may put them on nothing.
    pub fn check_names(&mut self, entries: &[Entry], writer: &mut Writer) {
        for entry in entries.iter().filter(|entry| !self.definitions.is_defined(&entry.path, entry.tokens.start)) {
            let problem = parse(entry).err().map(|error| error.message);
            if let Some(message) = problem.or_else(|| self.unknown(&entry.path, None, entry.tokens.start)) {
                writer.plan.diagnostics.push(self.aligner.origin(entry.tokens.start..entry.path_end).error(message));
            }
        }
    }

    /// Splits attributes into clang's own and directives, expanding those that a pragma defines.
    pub fn resolve(
        &mut self,
        entries: &[Entry],
        subject: Subject,
        marker: Option<Marker>,
        subjects: &Subjects,
        writer: &mut Writer,
    ) -> Resolved {
        let mut resolved = Resolved::default();
        for entry in entries {
            if !self.is_ours(entry) {
                resolved.kept.push(spell(entry));
                continue;
            }
            let token = entry.tokens.start;
            let expansion = match self.expand(entry, subject, marker) {
                Ok(expansion) => expansion,
                Err(error) => {
                    writer.plan.diagnostics.push(error);
                    continue;
                }
            };
            for (attribute, origin) in expansion {
                if self.definitions.is_defined(&entry.path, token) && !self.claims(&attribute.path, token) {
                    resolved.kept.push(attribute.text);
                    continue;
                }
                let problem = self
                    .unknown(&attribute.path, Some(subject), token)
                    .or_else(|| misfit(&attribute.path, subject, marker));
                let translated = problem.map_or_else(|| catalog::translate(attribute, self.dialect.release), Err);
                match translated.and_then(|one| encode(writer, &one, catalog::find(&one.path), &origin, subject)) {
                    Ok(encoded) => resolved.directives.push(with_constants_read(encoded, subjects, token)),
                    Err(message) => writer.plan.diagnostics.push(origin.error(message)),
                }
            }
        }
        resolved
    }

    fn expand(
        &mut self,
        entry: &Entry,
        subject: Subject,
        marker: Option<Marker>,
    ) -> Result<Vec<(Attribute, Origin)>, Diagnostic> {
        let token = entry.tokens.start;
        let attribute = parse(entry).map_err(|error| {
            let index = lexer::tokens(entry.text.get(..error.offset).unwrap_or_default()).len();
            let last = entry.tokens.end.min(self.stream.len() - 1);
            Diagnostic::error(&self.aligner.location((token + index).min(last)), error.message)
        })?;
        let origin = self.aligner.origin(token..entry.path_end);
        let expand = |&subject: &Subject| self.definitions.expand(attribute.clone(), origin.clone(), subject, token);
        let for_marker = marker.into_iter().flat_map(Marker::subjects).find_map(|subject| expand(subject).ok());
        for_marker.map_or_else(|| expand(&subject), Ok)
    }

    /// The message for a path that is neither a directive nor an extension's.
    fn unknown(&self, path: &str, subject: Option<Subject>, token: usize) -> Option<String> {
        let is_long = path.split("::").count() > 2;
        let is_in = |namespace: &String| path.strip_prefix(namespace).is_some_and(|rest| rest.starts_with("::"));
        if catalog::find(path).is_some() || (is_long && self.dialect.namespaces.iter().any(is_in)) {
            return None;
        }
        let hint = self.definitions.nearest(path, token).or_else(|| catalog::suggest(path, subject));
        Some(format!("unknown {} '{path}'{}", if is_long { "directive" } else { "attribute" }, suggestion(hint)))
    }
}

/// Why a directive cannot stand on a subject, if it cannot.
fn misfit(path: &str, subject: Subject, marker: Option<Marker>) -> Option<String> {
    let subjects = marker.map_or(std::slice::from_ref(&subject), |marker| marker.subjects());
    match catalog::find(path)?.operation {
        Operation::Attribute(_, Form::Refused(reason)) => Some(format!("'{path}' cannot be honoured: {reason}")),
        Operation::Marker(_) if marker.is_some() => None,
        operation if subjects.iter().any(|subject| operation.subjects().contains(subject)) => None,
        operation => {
            let allowed: Vec<_> = operation.subjects().iter().map(|subject| subject.name()).collect();
            Some(format!("'{path}' cannot stand on a {}; it applies to a {}", subjects[0].name(), allowed.join(", a ")))
        }
    }
}

/// Makes the arguments at a token read the constants of a function around a lambda. Clang takes a bare name for a
/// reference, which the lambda would have to capture.
pub fn with_constants_read(mut encoded: Encoded, subjects: &Subjects, token: usize) -> Encoded {
    for value in &mut encoded.values {
        if let Value::One(name) = value
            && name.bytes().all(lexer::is_name_byte)
            && subjects.may_be_outer_constant(name, token)
        {
            *name = format!("(__typeof__({name})){name}");
        }
    }
    encoded
}
