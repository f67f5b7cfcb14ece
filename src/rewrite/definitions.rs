//! Attributes that `#pragma umlaut attribute` defines, and their expansion.

use super::Rewriter;
use crate::catalog::{self, Subject};
use crate::diagnostic::{Diagnostic, Location, Note, Origin, count, nearest, suggestion};
use crate::syntax::lexer::{self, Kind, Lexer};
use crate::syntax::{Argument, Attribute, Definition, parse_definition, spell_arguments};
use std::collections::BTreeMap;

/// How deep definitions may use each other.
const MAX_DEPTH: usize = 64;
/// How many attributes one use may go through.
const MAX_STEPS: usize = 4096;
/// How many bytes of text one use may expand to.
const MAX_TEXT: usize = 1 << 20;

struct Overload {
    definition: Definition,
    subject: Option<Subject>,
    /// It holds from this token on.
    token: usize,
    location: Location,
    /// Where each attribute of the body is.
    body_locations: Vec<Location>,
}

impl Overload {
    fn takes(&self, arguments: usize) -> bool {
        let parameters = self.definition.parameters.len();
        if self.definition.variadic { arguments + 1 >= parameters } else { arguments == parameters }
    }

    /// How well it suits a subject. A loop is a statement too.
    fn fit(&self, subject: Subject) -> Option<u8> {
        match self.subject {
            Some(own) if own == subject => Some(2),
            Some(Subject::Statement) if subject == Subject::Loop => Some(1),
            Some(_) => None,
            None => Some(0),
        }
    }

    fn signature(&self) -> String {
        let Definition { path, parameters, variadic, .. } = &self.definition;
        let list = format!("({}{})", parameters.join(", "), if *variadic { "..." } else { "" });
        let subject = self.subject.map_or_else(String::new, |subject| format!(" on {}", subject.name()));
        format!("{path}{}{subject}", if parameters.is_empty() { "" } else { &list })
    }
}

#[derive(Default)]
pub struct Definitions(BTreeMap<String, Vec<Overload>>);

struct Expansion<'d> {
    subject: Subject,
    token: usize,
    active: Vec<&'d Overload>,
    steps: usize,
    text: usize,
    attributes: Vec<(Attribute, Origin)>,
}

impl Definitions {
    fn overloads(&self, path: &str, token: usize) -> impl Iterator<Item = &Overload> {
        self.0.get(path).into_iter().flatten().filter(move |overload| overload.token < token)
    }

    pub fn is_defined(&self, path: &str, token: usize) -> bool {
        self.overloads(path, token).next().is_some()
    }

    /// The defined attribute that `path` is, or is a likely typo of. Clang's own namespaces hold names that we
    /// cannot know, so nothing in them counts as a typo.
    pub fn nearest(&self, path: &str, token: usize) -> Option<&str> {
        let (namespace, name) = path.split_once("::")?;
        let edits = if ["clang", "gnu", "msvc", "omp"].contains(&namespace) { 0 } else { (name.len() / 4).min(2) };
        let exact = self.0.get_key_value(path).filter(|_| self.is_defined(path, token)).map(|(path, _)| path.as_str());
        let prefix = format!("{namespace}::");
        let neighbours =
            self.0.range(prefix.clone()..).map(|(path, _)| path.as_str()).take_while(|path| path.starts_with(&prefix));
        exact.or_else(|| nearest(path, neighbours.filter(|path| self.is_defined(path, token)), edits))
    }

    /// What an attribute stands for at a token: itself, unless it is defined.
    pub fn expand(
        &self,
        attribute: Attribute,
        origin: Origin,
        subject: Subject,
        token: usize,
    ) -> Result<Vec<(Attribute, Origin)>, Diagnostic> {
        let mut expansion = Expansion { subject, token, active: Vec::new(), steps: 0, text: 0, attributes: Vec::new() };
        self.expand_into(attribute, origin, &mut expansion)?;
        Ok(expansion.attributes)
    }

    fn expand_into<'d>(
        &'d self,
        attribute: Attribute,
        origin: Origin,
        expansion: &mut Expansion<'d>,
    ) -> Result<(), Diagnostic> {
        if !self.is_defined(&attribute.path, expansion.token) {
            expansion.attributes.push((attribute, origin));
            return Ok(());
        }
        let overload = self.choose(&attribute, &origin, expansion)?;
        if expansion.active.iter().any(|&active| std::ptr::eq(active, overload)) {
            return Err(origin.error(format!("the definition of '{}' is a cycle: it uses itself", attribute.path)));
        }
        let brief = Origin { location: origin.location.clone(), notes: origin.notes.iter().take(1).cloned().collect() };
        let limit = |what: String| brief.error(format!("the expansion of this attribute exceeds the limit of {what}"));
        if expansion.active.len() == MAX_DEPTH {
            return Err(limit(format!("{MAX_DEPTH} nested definitions")));
        }
        expansion.active.push(overload);
        for (inner, location) in overload.definition.body.iter().zip(&overload.body_locations) {
            let mut budget = MAX_TEXT.saturating_sub(expansion.text);
            let arguments = Substitution { definition: &overload.definition, given: &attribute.arguments }
                .list(&inner.arguments, &mut budget);
            let arguments = arguments.ok_or_else(|| limit(format!("{MAX_TEXT} bytes")))?;
            let list =
                if inner.text.ends_with(')') { format!("({})", spell_arguments(&arguments)) } else { String::new() };
            let inner = Attribute {
                text: format!("{}{list}", inner.path),
                arguments,
                path: inner.path.clone(),
                name_offset: 0,
            };
            (expansion.steps, expansion.text) = (expansion.steps + 1, expansion.text + inner.text.len());
            if expansion.steps > MAX_STEPS {
                return Err(limit(format!("{MAX_STEPS} attributes")));
            }
            let mut origin = origin.clone();
            origin.notes.push(Note {
                location: Some(location.clone()),
                message: format!("in the definition of '{}'", attribute.path),
            });
            self.expand_into(inner, origin, expansion)?;
        }
        expansion.active.pop();
        Ok(())
    }

    fn choose(&self, attribute: &Attribute, origin: &Origin, expansion: &Expansion) -> Result<&Overload, Diagnostic> {
        let (given, subject) = (attribute.arguments.len(), expansion.subject);
        let overloads = || self.overloads(&attribute.path, expansion.token);
        let viable = overloads().filter(|overload| overload.takes(given) && overload.fit(subject).is_some());
        let best = viable.max_by_key(|overload| {
            (overload.fit(subject), !overload.definition.variadic, overload.definition.parameters.len())
        });
        best.ok_or_else(|| {
            let error = origin.error(if overloads().any(|overload| overload.fit(subject).is_some()) {
                format!(
                    "no definition of '{}' on a {} takes {}",
                    attribute.path,
                    subject.name(),
                    count(given, "argument")
                )
            } else {
                format!("'{}' cannot stand on a {}", attribute.path, subject.name())
            });
            overloads().fold(error, |error, overload| {
                error.with_note(Some(&overload.location), format!("defined here as '{}'", overload.signature()))
            })
        })
    }
}

struct Substitution<'a> {
    definition: &'a Definition,
    given: &'a [Argument],
}

impl Substitution<'_> {
    fn pack(&self) -> Option<&str> {
        self.definition.parameters.last().filter(|_| self.definition.variadic).map(String::as_str)
    }

    /// The arguments that a name stands for, if it is a parameter. `element` narrows the pack to one.
    fn lookup(&self, name: &str, element: Option<usize>) -> Option<&[Argument]> {
        let index = self.definition.parameters.iter().position(|parameter| parameter == name)?;
        match element {
            _ if self.pack() != Some(name) => self.given.get(index..=index),
            Some(element) => self.given.get(index + element..=index + element),
            None => self.given.get(index..),
        }
    }

    /// `None` when the result is longer than `budget`.
    fn list(&self, arguments: &[Argument], budget: &mut usize) -> Option<Vec<Argument>> {
        let mut list = Vec::new();
        for argument in arguments {
            let text = match argument {
                Argument::Tuple(elements) => {
                    list.push(Argument::Tuple(self.list(elements, budget)?));
                    continue;
                }
                Argument::Expression(text) => text,
            };
            let pattern = text.strip_suffix("...").map(str::trim_end);
            let pack = self.pack().filter(|&pack| Lexer::new(text.as_bytes()).any(|token| &text[token.span()] == pack));
            match (self.lookup(pattern.filter(|_| pack.is_some()).unwrap_or(text), None), pattern.zip(pack)) {
                (Some(whole), _) => {
                    *budget = budget.checked_sub(spell_arguments(whole).len())?;
                    list.extend_from_slice(whole);
                }
                (None, Some((pattern, pack))) => {
                    for element in 0..self.lookup(pack, None)?.len() {
                        list.push(self.expression(pattern, Some(element), budget)?);
                    }
                }
                (None, None) => list.push(self.expression(text, None, budget)?),
            }
        }
        Some(list)
    }

    fn expression(&self, text: &str, element: Option<usize>, budget: &mut usize) -> Option<Argument> {
        let tokens = lexer::tokens(text.as_bytes());
        let word = |index: usize| tokens.get(index).map_or("", |token| &text[token.span()]);
        let (mut out, mut at, mut index) = (String::new(), 0, 0);
        while index < tokens.len() {
            let counted =
                [word(index), word(index + 1), word(index + 2), word(index + 4)] == ["sizeof", "...", "(", ")"];
            let is_member = matches!(word(index.wrapping_sub(1)), "." | "->" | "::");
            let (length, replacement) = match (self.lookup(word(index + 3), None), self.lookup(word(index), element)) {
                (Some(pack), _) if counted && self.pack() == Some(word(index + 3)) => (5, pack.len().to_string()),
                (_, Some(arguments)) if !is_member => {
                    let spread = element.is_none() && self.pack() == Some(word(index)) && word(index + 1) == "...";
                    (1 + usize::from(spread), arguments.iter().map(parenthesised).collect::<Vec<_>>().join(", "))
                }
                _ => (1, word(index).into()),
            };
            *budget = budget.checked_sub(replacement.len())?;
            out = out + &text[at..tokens[index].start as usize] + &replacement;
            index += length;
            at = tokens[index - 1].end as usize;
        }
        Some(Argument::Expression(out))
    }
}

/// One token needs no parentheses, and must have none to be a type's name or to join a string literal.
fn parenthesised(argument: &Argument) -> String {
    match argument {
        Argument::Expression(text) if Lexer::new(text.as_bytes()).nth(1).is_some() && !text.ends_with("...") => {
            format!("({text})")
        }
        _ => spell_arguments(std::slice::from_ref(argument)),
    }
}

impl Rewriter<'_, '_> {
    pub(super) fn read_definitions(&mut self) {
        let stream = self.stream;
        for token in (0..stream.len()).filter(|&token| stream.is(token, Kind::Pragma)) {
            let line = stream.bytes(token);
            let Some(namespace) = Lexer::new(line).nth(2).filter(|word| word.of(line) == b"umlaut") else { continue };
            self.plan.definitions.push(token);
            let start = stream.tokens[token].start as usize + namespace.end as usize;
            let text = &line[namespace.end as usize..];
            let first_word_end = Lexer::at(text, 0).next().map_or(0, |word| word.end as usize);
            // A `#pragma` line is taken out with the rest of its file's. One from `_Pragma` has no protected names.
            if self.aligner.spelling(start + first_word_end).is_none() && first_word_end > 0 {
                self.plan.edits.replace(token..token + 1, "");
            }
            let fallback = self.aligner.location(token);
            let locate = |offset: usize| {
                let ends = Lexer::at(text, 0)
                    .filter(|word| word.start as usize <= offset)
                    .map(|word| start + word.end as usize);
                ends.filter_map(|end| self.aligner.spelling(end)).last().unwrap_or(&fallback).clone()
            };
            let overload =
                parse_definition(text).map_err(|error| Diagnostic::error(&locate(error.offset), error.message));
            let overload = overload.map(|definition| Overload {
                subject: Subject::NAMED
                    .into_iter()
                    .find(|subject| Some(subject.name()) == definition.subject.as_deref()),
                token,
                location: locate(definition.name_offset),
                body_locations: definition.body.iter().map(|attribute| locate(attribute.name_offset)).collect(),
                definition,
            });
            if let Err(error) = overload.and_then(|overload| self.define(overload)) {
                self.plan.diagnostics.push(error);
            }
        }
    }

    fn define(&mut self, overload: Overload) -> Result<(), Diagnostic> {
        let Definition { path, parameters, variadic, subject, body, .. } = &overload.definition;
        let error = |message: String| Diagnostic::error(&overload.location, message);
        if let (Some(name), None) = (subject, overload.subject) {
            let names = Subject::NAMED.map(Subject::name);
            return Err(error(format!(
                "unknown subject '{name}', not one of {}{}",
                names.join(", "),
                suggestion(nearest(name, names, 3))
            )));
        }
        if !path.contains("::") || path.starts_with("llvm::") || catalog::find(path).is_some() {
            return Err(error(format!(
                "'{path}' cannot be defined; a new attribute needs a namespace of its own, as in 'vendor::name'"
            )));
        }
        if let Some(twice) = parameters.iter().enumerate().find(|&(index, name)| parameters[..index].contains(name)) {
            return Err(error(format!("two parameters are named '{}'", twice.1)));
        }
        let overloads = self.definitions.0.entry(path.clone()).or_default();
        let shape = |other: &Overload| (other.subject, other.definition.parameters.len(), other.definition.variadic);
        match overloads.iter().find(|other| shape(other) == (overload.subject, parameters.len(), *variadic)) {
            None => overloads.push(overload),
            Some(other) => {
                let meaning = |body: &[Attribute]| {
                    body.iter().map(|inner| (inner.path.clone(), inner.arguments.clone())).collect::<Vec<_>>()
                };
                if other.definition.parameters != *parameters || meaning(&other.definition.body) != meaning(body) {
                    let error = error(format!("redefinition of '{}'", overload.signature()));
                    return Err(error.with_note(Some(&other.location), "previous definition is here"));
                }
            }
        }
        Ok(())
    }
}
