//! Attributes that `#pragma umlaut attribute` defines, and their expansion.

use super::Plan;
use super::substitution::Substitution;
use crate::catalog::{self, Subject};
use crate::diagnostic::{Diagnostic, Location, Note, Origin, count, nearest, suggestion};
use crate::source::Stream;
use crate::source::align::Aligner;
use crate::syntax::lexer::{Kind, Lexer};
use crate::syntax::{Attribute, Definition, parse_definition, spell_arguments};
use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap, HashSet};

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
pub struct Definitions {
    by_path: BTreeMap<String, Vec<Overload>>,
    /// For each unknown path that was asked about, the defined ones that it may be a typo of.
    similar: RefCell<HashMap<String, Vec<String>>>,
}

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
        self.by_path.get(path).into_iter().flatten().filter(move |overload| overload.token < token)
    }

    pub fn is_defined(&self, path: &str, token: usize) -> bool {
        self.overloads(path, token).next().is_some()
    }

    /// Whether an attribute may stand on a subject, as far as names tell.
    pub fn suits(&self, path: &str, subject: Subject, token: usize) -> bool {
        let allows = |path: &str| catalog::find(path).is_none_or(|spec| spec.operation.subjects().contains(&subject));
        let suits =
            |one: &Overload| one.fit(subject).is_some() && one.definition.body.iter().all(|inner| allows(&inner.path));
        if self.is_defined(path, token) { self.overloads(path, token).any(suits) } else { allows(path) }
    }

    /// The defined attribute that `path` is, or is a likely typo of. Clang's own namespaces hold names that we
    /// cannot know, so nothing in them counts as a typo.
    pub fn nearest(&self, path: &str, token: usize) -> Option<&str> {
        let (namespace, name) = path.split_once("::")?;
        let edits = if ["clang", "gnu", "msvc", "omp"].contains(&namespace) { 0 } else { (name.len() / 4).min(2) };
        let defined = |path: &str| {
            self.by_path.get_key_value(path).map(|(path, _)| path.as_str()).filter(|path| self.is_defined(path, token))
        };
        defined(path).or_else(|| {
            let mut similar = self.similar.borrow_mut();
            let similar = similar.entry(path.into()).or_insert_with(|| {
                let prefix = format!("{namespace}::");
                let onwards = self.by_path.range(prefix.clone()..).map(|(path, _)| path);
                let neighbours = onwards.take_while(|path| path.starts_with(&prefix));
                neighbours.filter(|other| nearest(path, [other.as_str()], edits).is_some()).cloned().collect()
            });
            nearest(path, similar.iter().filter_map(|path| defined(path)), edits)
        })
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
        let Definition { parameters, variadic, .. } = &overload.definition;
        let mut fixed = parameters[..parameters.len() - usize::from(*variadic)].iter().zip(&attribute.arguments);
        if let Some((parameter, _)) = fixed.find(|(_, argument)| argument.pattern().is_some()) {
            let error = origin
                .error(format!("a pack cannot be expanded into the parameter '{parameter}' of '{}'", attribute.path));
            return Err(
                error.with_note(Some(&overload.location), format!("defined here as '{}'", overload.signature()))
            );
        }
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

impl Definitions {
    /// Reads the pragmas of a stream, and has the plan take them out.
    pub fn read(stream: &Stream, aligner: &mut Aligner, plan: &mut Plan) -> Self {
        let mut definitions = Self::default();
        for token in (0..stream.len()).filter(|&token| stream.is(token, Kind::Pragma)) {
            let line = stream.bytes(token);
            let Some(namespace) = Lexer::new(line).nth(2).filter(|word| word.of(line) == b"umlaut") else { continue };
            plan.definitions.push(token);
            let start = stream.tokens[token].start as usize + namespace.end as usize;
            let text = &line[namespace.end as usize..];
            let first_word_end = Lexer::at(text, 0).next().map_or(0, |word| word.end as usize);
            // A `#pragma` line is taken out with the rest of its file's. One from `_Pragma` has no protected names.
            if aligner.spelling(start + first_word_end).is_none() && first_word_end > 0 {
                plan.edits.replace(token..token + 1, "");
            }
            let fallback = aligner.location(token);
            let locate = |offset: usize| {
                let words =
                    Lexer::at(text, 0).enumerate().filter(|(index, word)| *index == 0 || word.start as usize <= offset);
                let spellings = words.filter_map(|(_, word)| aligner.spelling(start + word.end as usize));
                spellings.last().unwrap_or(&fallback).clone()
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
            if let Err(error) = overload.and_then(|overload| definitions.define(overload)) {
                plan.diagnostics.push(error);
            }
        }
        definitions
    }

    /// Reports the misspelt directives that no use of a definition has brought to light.
    pub fn check_unused(&self, diagnostics: &mut Vec<Diagnostic>) {
        let notes = diagnostics.iter().flat_map(|diagnostic| &diagnostic.notes);
        let reported: HashSet<_> = notes.filter_map(|note| note.location.clone()).collect();
        let overloads = self.by_path.values().flatten();
        for (Attribute { path, .. }, location) in
            overloads.flat_map(|one| one.definition.body.iter().zip(&one.body_locations))
        {
            if path.starts_with("llvm::") && catalog::find(path).is_none() && !reported.contains(location) {
                let message = format!("unknown directive '{path}'{}", suggestion(catalog::suggest(path, None)));
                diagnostics.push(Diagnostic::error(location, message));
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
        let overloads = self.by_path.entry(path.clone()).or_default();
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
