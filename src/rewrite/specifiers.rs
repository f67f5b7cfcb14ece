//! Finds the specifiers that are ours, and resolves their attributes to checked directives.

use super::Rewriter;
use super::carriers::Encoded;
use crate::catalog::{self, Form, Marker, Operation, Subject};
use crate::diagnostic::{Origin, suggestion};
use crate::source::subject::Place;
use crate::syntax::lexer::{self, Kind};
use crate::syntax::{Attribute, SyntaxError, parse_attribute, plain_name};
use std::ops::Range;

const GENERIC: &str = "clang::attribute::generic";

/// One attribute of a specifier.
pub struct Entry {
    tokens: Range<usize>,
    path_end: usize,
    /// With the namespace of a `using`.
    path: String,
    /// The namespace that a `using` put in front.
    using: Option<String>,
}

impl Entry {
    pub fn is_standalone(&self) -> bool {
        catalog::find(&self.path).is_some_and(|spec| spec.operation.is_standalone())
    }
}

impl Rewriter<'_, '_> {
    pub(super) fn find_runs(&self) -> Vec<Range<usize>> {
        let (stream, mut runs, mut at) = (self.stream, Vec::new(), 0);
        while at < stream.len() {
            let start = at;
            while stream.is_specifier(at) {
                at = stream.after(at);
            }
            if at == start {
                at += 1;
            } else if self.entries(start..at).iter().any(|entry| self.is_ours(entry))
                || self.has_empty_generic(start..at)
            {
                runs.push(start..at);
            }
        }
        runs
    }

    pub(super) fn suits(&self, entry: &Entry, subject: Subject) -> bool {
        self.definitions.suits(&entry.path, subject, entry.tokens.start)
    }

    fn has_empty_generic(&self, run: Range<usize>) -> bool {
        run.into_iter().any(|at| self.stream.bytes(at) == b"using" && self.path_at(at + 1).0 == GENERIC)
    }

    fn path_at(&self, start: usize) -> (String, usize) {
        let stream = self.stream;
        let names = (start..)
            .step_by(2)
            .take_while(|&at| stream.is(at, Kind::Name) && (at == start || stream.word(at - 1) == "::"));
        let names: Vec<_> = names.map(|at| plain_name(str::from_utf8(stream.bytes(at)).unwrap_or_default())).collect();
        (names.join("::"), start + (2 * names.len()).max(2) - 1)
    }

    pub(super) fn entries(&self, run: Range<usize>) -> Vec<Entry> {
        let stream = self.stream;
        let mut entries = Vec::new();
        for open in stream.siblings(run.start).take_while(|&open| open < run.end) {
            let (namespace, colon) = self.path_at(open + 3);
            let using = (stream.bytes(open + 2) == b"using" && stream.word(colon) == ":").then_some(namespace);
            for mut tokens in stream.split(open + 1, false) {
                if using.is_some() {
                    tokens.start = tokens.start.max(colon + 1);
                }
                let (path, path_end) = self.path_at(tokens.start);
                let path = using
                    .iter()
                    .filter(|&using| using != GENERIC)
                    .chain([&path])
                    .cloned()
                    .collect::<Vec<_>>()
                    .join("::");
                entries.extend((!tokens.is_empty()).then(|| Entry { tokens, path_end, path, using: using.clone() }));
            }
        }
        entries
    }

    fn is_ours(&self, entry: &Entry) -> bool {
        entry.using.as_deref() == Some(GENERIC) || self.claims(&entry.path, entry.tokens.start)
    }

    /// Whether an attribute is for us to take or refuse. Clang would only warn about a misspelt one.
    pub(super) fn claims(&self, path: &str, token: usize) -> bool {
        path.split("::").count() > 2
            || path.starts_with("llvm::")
            || path.starts_with("umlaut::")
            || self.definitions.nearest(path, token).is_some()
    }

    fn parse(&self, entry: &Entry) -> Result<Attribute, SyntaxError> {
        let stream = self.stream;
        let mut attribute = parse_attribute(&stream.compact(entry.tokens.clone()))?;
        // The grammar takes `a < b, c > -d` for one argument, as it does not know which names are templates.
        if stream.word(entry.path_end) == "(" && attribute.text.contains('<') && attribute.text.contains('>') {
            let parts = stream.arguments(entry.path_end);
            if parts.len() > attribute.arguments.len() {
                let one = |part| parse_attribute(format!("one({})", stream.spell(part)).as_bytes());
                let each: Vec<_> = parts.into_iter().map(one).collect::<Result<_, _>>().unwrap_or_default();
                attribute.arguments = each.into_iter().flat_map(|one| one.arguments).collect();
            }
        }
        Ok(Attribute { path: entry.path.clone(), ..attribute })
    }

    /// Splits a run's attributes into clang's own and directives, expanding those that a pragma defines.
    pub(super) fn resolve(
        &mut self,
        entries: Vec<Entry>,
        subject: Subject,
        marker: Option<Marker>,
    ) -> (Vec<String>, Vec<Encoded>) {
        let stream = self.stream;
        let (mut kept, mut directives) = (Vec::new(), Vec::new());
        for entry in entries {
            if !self.is_ours(&entry) {
                let prefix = entry.using.map_or_else(String::new, |using| using + "::");
                kept.push(prefix + &stream.spell(entry.tokens));
                continue;
            }
            let token = entry.tokens.start;
            let attribute = match self.parse(&entry) {
                Ok(attribute) => attribute,
                Err(error) => {
                    let index = lexer::tokens(&stream.compact(entry.tokens.clone())[..error.offset]).len();
                    self.error((token + index).min(entry.tokens.end), &error.message);
                    continue;
                }
            };
            let origin = self.aligner.origin(token..entry.path_end);
            let is_defined = self.definitions.is_defined(&attribute.path, token);
            let expand =
                |&subject: &Subject| self.definitions.expand(attribute.clone(), origin.clone(), subject, token);
            let for_marker = marker.into_iter().flat_map(Marker::subjects).find_map(|subject| expand(subject).ok());
            match for_marker.map_or_else(|| expand(&subject), Ok) {
                Ok(expansion) => {
                    for (attribute, origin) in expansion {
                        if is_defined && !self.claims(&attribute.path, token) {
                            kept.push(attribute.text);
                        } else {
                            directives.extend(self.check(attribute, origin, subject, marker, token));
                        }
                    }
                }
                Err(error) => self.plan.diagnostics.push(error),
            }
        }
        (kept, directives)
    }

    /// The marker that any specifier of a declaration makes of it. It gives the other directives another subject.
    pub(super) fn marker_of(&mut self, place: &Place, run: &Range<usize>) -> Option<Marker> {
        let stream = self.stream;
        let Place::Declared(declared) = place else { return None };
        let head = declared.declaration.tokens.start..declared.first().parameters?.max(run.end);
        let origin = Origin { location: self.aligner.location(run.start), notes: Vec::new() };
        let specifiers =
            stream.siblings(head.start).take_while(|&at| at < head.end).filter(|&at| stream.is_specifier(at));
        let expanded = specifiers.flat_map(|open| self.entries(open..open + 1)).flat_map(|entry| {
            let expand = |attribute| {
                self.definitions.expand(attribute, origin.clone(), Subject::Function, entry.tokens.start).ok()
            };
            self.parse(&entry).ok().and_then(expand).unwrap_or_default()
        });
        expanded.into_iter().find_map(|(attribute, _)| match catalog::find(&attribute.path)?.operation {
            Operation::Marker(marker) if marker != Marker::Decorator => Some(marker),
            _ => None,
        })
    }

    fn check(
        &mut self,
        attribute: Attribute,
        origin: Origin,
        subject: Subject,
        marker: Option<Marker>,
        token: usize,
    ) -> Option<Encoded> {
        let path = &attribute.path;
        let spec = catalog::find(path);
        let is_extension = self.dialect.namespaces.iter().any(|namespace| path.starts_with(&format!("{namespace}::")));
        let subjects = marker.map_or(std::slice::from_ref(&subject), |marker| marker.subjects());
        let problem = match spec {
            None if is_extension && path.split("::").count() > 2 => None,
            None => {
                let hint = self.definitions.nearest(path, token).or_else(|| catalog::suggest(path));
                let kind = if path.split("::").count() > 2 { "directive" } else { "attribute" };
                Some(format!("unknown {kind} '{path}'{}", suggestion(hint)))
            }
            Some(spec) => match spec.operation {
                Operation::Attribute(_, Form::Refused(reason)) => {
                    Some(format!("'{path}' cannot be honoured: {reason}"))
                }
                Operation::Marker(_) if marker.is_some() => None,
                operation if !subjects.iter().any(|subject| operation.subjects().contains(subject)) => {
                    let allowed: Vec<_> = operation.subjects().iter().map(|subject| subject.name()).collect();
                    Some(format!(
                        "'{path}' cannot stand on a {}; it applies to a {}",
                        subjects[0].name(),
                        allowed.join(", a ")
                    ))
                }
                _ => None,
            },
        };
        let encoded = problem.map_or_else(|| self.encode(&attribute, spec, &origin, subject), Err);
        let mut encoded = encoded.map_err(|message| self.plan.diagnostics.push(origin.error(message))).ok()?;
        self.read_constants(&mut encoded, token);
        Some(encoded)
    }
}
