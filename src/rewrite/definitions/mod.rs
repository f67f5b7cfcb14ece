//! What `#pragma umlaut` defines: attributes, pragmas, and meanings for annotations, labels and functions.
//!
//! All of these have the same parameters and the same body, and differ only in how a [`Use`] of them is found.
//!
//! | File | Job |
//! |---|---|
//! | [`parameter`] | The types of parameters |
//! | [`overload`] | One definition, checked |
//! | [`outline`] | What its readers want to know of it |
//! | [`options`] | Reads the options of a pragma |
//! | [`substitution`] | Puts arguments in the place of parameters |
//! | [`binding`] | Pairs the two |
//! | [`expansion`] | Chooses a definition, and walks its body |
//! | [`pragma`] | Reads the name of a pragma |

mod binding;
mod expansion;
mod options;
mod outline;
mod overload;
mod parameter;
mod pragma;
mod substitution;

pub use expansion::{Context, Expanded, Target, Use, expand};
pub use outline::Outline;
pub use overload::Form;
pub use pragma::Stance;
pub use substitution::FOLDING;

use super::Plan;
use crate::catalog::{self, Subject};
use crate::diagnostic::{Diagnostic, nearest, suggestion};
use crate::source::Stream;
use crate::source::align::Aligner;
use crate::syntax::Attribute;
use crate::syntax::definition::{self, Item};
use crate::syntax::lexer::{Kind, Lexer};
use overload::Overload;
use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap, HashSet};

#[derive(Default)]
pub struct Definitions {
    /// By [`Form::key`].
    by_key: BTreeMap<String, Vec<Overload>>,
    /// For each unknown path that was asked about, the defined ones that it may be a typo of.
    similar: RefCell<HashMap<String, Vec<String>>>,
}

impl Definitions {
    fn overloads(&self, key: &str, token: usize) -> impl Iterator<Item = &Overload> {
        self.by_key.get(key).into_iter().flatten().filter(move |overload| overload.token < token)
    }

    pub fn is_defined(&self, key: &str, token: usize) -> bool {
        self.overloads(key, token).next().is_some()
    }

    /// The first definition of each name that has one of some forms: its title, and its token.
    pub fn of_form(&self, forms: &[Form]) -> impl Iterator<Item = (&str, usize)> {
        let first = self.by_key.values().filter_map(|all| all.iter().find(|one| one.acts()).or(all.first()));
        first
            .filter(|overload| forms.contains(&overload.form))
            .map(|overload| (overload.title.as_str(), overload.token))
    }

    pub fn outlines(&self) -> Vec<Outline> {
        self.by_key.values().flatten().map(Outline::new).collect()
    }

    /// A built-in need not, if the declarations of its function say all.
    pub fn acts(&self, key: &str) -> bool {
        self.overloads(key, usize::MAX).any(Overload::acts)
    }

    /// Whether anything is defined that `__attribute__((…))` can hold.
    pub fn have_gnu_spelling(&self) -> bool {
        let is_gnu = |(title, _): (&str, _)| !title.contains("::") || title.starts_with("gnu::");
        self.of_form(&[Form::Attribute]).any(is_gnu) || self.of_form(&[Form::Annotation]).next().is_some()
    }

    pub fn has_subject(&self, key: &str, subject: Subject, token: usize) -> bool {
        self.overloads(key, token).any(|overload| overload.subject == Some(subject))
    }

    /// Whether an attribute may stand on a subject, as far as names tell.
    pub fn suits(&self, path: &str, subject: Subject, token: usize) -> bool {
        let allows = |path: &str| catalog::find(path).is_none_or(|spec| spec.operation.subjects().contains(&subject));
        let allows_item = |item: &Item| if let Item::Attribute(inner) = item { allows(&inner.path) } else { true };
        let suits = |one: &Overload| one.fit(subject, true).is_some() && one.body.iter().all(allows_item);
        if self.is_defined(path, token) { self.overloads(path, token).any(suits) } else { allows(path) }
    }

    /// The defined attribute that `path` is, or is a likely typo of. Clang's own namespaces hold names that we
    /// cannot know, so nothing in them counts as a typo.
    pub fn nearest(&self, path: &str, token: usize) -> Option<&str> {
        let (namespace, name) = path.split_once("::")?;
        let edits = if ["clang", "gnu", "msvc", "omp"].contains(&namespace) { 0 } else { (name.len() / 4).min(2) };
        let defined = |path: &str| {
            self.by_key.get_key_value(path).map(|(path, _)| path.as_str()).filter(|path| self.is_defined(path, token))
        };
        defined(path).or_else(|| {
            let mut similar = self.similar.borrow_mut();
            let similar = similar.entry(path.into()).or_insert_with(|| {
                let prefix = format!("{namespace}::");
                let onwards = self.by_key.range(prefix.clone()..).map(|(path, _)| path);
                let neighbours = onwards.take_while(|path| path.starts_with(&prefix));
                neighbours.filter(|other| nearest(path, [other.as_str()], edits).is_some()).cloned().collect()
            });
            nearest(path, similar.iter().filter_map(|path| defined(path)), edits)
        })
    }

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
                definition::parse(text).map_err(|error| Diagnostic::error(&locate(error.offset), error.message));
            let overload = overload.and_then(|definition| {
                let location = locate(definition.name_offset);
                Overload::new(definition, token, locate).map_err(|message| Diagnostic::error(&location, message))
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
        for overload in self.by_key.values().flatten() {
            let mut check = |item: &Item| {
                let Item::Attribute(Attribute { path, name_offset, .. }) = item else { return };
                let location = &overload.locations[name_offset];
                if path.starts_with("llvm::") && catalog::find(path).is_none() && !reported.contains(location) {
                    let message = format!("unknown directive '{path}'{}", suggestion(catalog::suggest(path, None)));
                    diagnostics.push(Diagnostic::error(location, message));
                }
            };
            overload.body.iter().for_each(|item| item.walk(&mut check));
        }
    }

    fn define(&mut self, overload: Overload) -> Result<(), Diagnostic> {
        let error = |message: &str| Diagnostic::error(&overload.location, message);
        let mut after_pack = overload.parameters.iter().skip_while(|parameter| !parameter.is_pack);
        if overload.form != Form::Pragma && after_pack.any(|parameter| !parameter.is_pack) {
            return Err(error("only the last parameters can be packs"));
        }
        let overloads = self.by_key.entry(overload.form.key(&overload.title)).or_default();
        let has_subject = |one: &Overload| one.subject.is_some();
        let stands_otherwise = |other: &&Overload| has_subject(other) && other.is_inside != overload.is_inside;
        if let Some(other) = overloads.iter().find(stands_otherwise).filter(|_| has_subject(&overload)) {
            let error = error("a pragma stands either before its subject or inside it, and this one would do both");
            return Err(error.with_note(Some(&other.location), "previous definition is here"));
        }
        match overloads.iter().find(|other| other.has_shape_of(&overload)) {
            None => overloads.push(overload),
            Some(other) if other.repeats(&overload) => {}
            Some(other) => {
                let error = error(&format!("redefinition of '{}'", overload.signature()));
                return Err(error.with_note(Some(&other.location), "previous definition is here"));
            }
        }
        Ok(())
    }
}
