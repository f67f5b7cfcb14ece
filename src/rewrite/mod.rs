//! Turns specifiers into carriers that stock clang takes into IR. Starts no process and writes no file.
//!
//! Invariant: every attribute of ours leaves here as a carrier or as an error. Clang drops `annotate` without a word
//! in many places, so each subject has its own route, and a subject without one is refused.

mod carriers;
mod declarations;
mod definitions;
mod edits;
pub mod output;
mod parameters;
mod pseudo;
mod specifiers;
mod statements;
mod substitution;
#[cfg(test)]
mod tests;
mod types;

use crate::catalog::Subject;
use crate::diagnostic::{Diagnostic, Location};
use crate::source::Stream;
use crate::source::align::Aligner;
use crate::source::ast::Facts;
use crate::source::subject::Place;
use carriers::Encoded;
use definitions::Definitions;
use edits::Edits;
use specifiers::Entry;
use std::collections::{HashMap, HashSet};
use std::ops::Range;

/// What carriers must know about the language and options of a job.
#[derive(Clone, Default)]
pub struct Dialect {
    pub cxx: bool,
    pub opencl: bool,
    /// CUDA or HIP, where a function must say on which side it exists.
    pub cuda: bool,
    /// In SYCL device code, the attribute that gets a function emitted. `used` does not.
    pub sycl_external: Option<&'static str>,
    /// Whether warnings are on that carriers would draw. Pragmas then turn them off, at a cost to clang.
    pub strict: bool,
    /// Whether no other unit shares this one's declarations, through a precompiled header or a module.
    pub is_alone: bool,
    /// The namespaces of extensions.
    pub namespaces: Vec<String>,
}

/// Which carriers a test leaves out, to see that their directives are reported.
#[derive(Clone, Copy, PartialEq)]
pub enum Loss {
    /// What travels by `annotate`.
    Annotations,
    /// The marks too.
    All,
}

/// Runs libclang on a text, for what follows an offset. The reason is for `-v`.
pub type Parse<'p> = dyn FnMut(&[u8], usize, &str) -> Result<Facts, String> + 'p;

/// The changes to one translation unit.
#[derive(Default)]
pub struct Plan {
    edits: Edits,
    /// The tokens that are `#pragma umlaut` lines.
    definitions: Vec<usize>,
    pub diagnostics: Vec<Diagnostic>,
    /// Warnings that are due if the directive with that id never arrives in the IR.
    pub expected: Vec<(String, Diagnostic)>,
}

impl Plan {
    pub fn is_empty(&self) -> bool {
        self.edits.is_empty() && self.definitions.is_empty()
    }
}

struct Rewriter<'r, 's> {
    stream: &'s Stream,
    aligner: &'r mut Aligner<'s>,
    dialect: &'r Dialect,
    parse: &'r mut Parse<'r>,
    /// The runs of adjacent specifiers that hold an attribute of ours.
    runs: Vec<Range<usize>>,
    facts: Option<Facts>,
    definitions: Definitions,
    types: types::Types,
    /// The functions that have been given a pseudo-intrinsic's body, by the token of their name.
    pseudo_intrinsics: HashSet<usize>,
    /// For the name of each, its declarations: their signatures, and the tokens of the name.
    overloads: HashMap<&'s str, Vec<(Vec<String>, usize)>>,
    /// The parameters that have been given a name, by their first token.
    named: HashSet<usize>,
    ids: HashMap<Location, usize>,
    plan: Plan,
}

pub fn plan<'r, 's>(
    stream: &'s Stream,
    aligner: &'r mut Aligner<'s>,
    dialect: &'r Dialect,
    parse: &'r mut Parse<'r>,
) -> Plan {
    let mut rewriter = Rewriter {
        stream,
        aligner,
        dialect,
        parse,
        runs: Vec::new(),
        facts: None,
        definitions: Definitions::default(),
        types: types::Types::default(),
        pseudo_intrinsics: HashSet::new(),
        overloads: HashMap::new(),
        named: HashSet::new(),
        ids: HashMap::new(),
        plan: Plan::default(),
    };
    if !dialect.cxx {
        stream.read_as_c();
    }
    rewriter.read_definitions();
    rewriter.runs = rewriter.find_runs();
    for run in rewriter.runs.clone() {
        rewriter.rewrite_run(run);
    }
    rewriter.decorate_uses();
    rewriter.check_unused_definitions();
    rewriter.plan
}

impl Rewriter<'_, '_> {
    fn rewrite_run(&mut self, run: Range<usize>) {
        let stream = self.stream;
        let entries = self.entries(run.clone());
        let mut declares = |start: usize| {
            let reason = "a statement may be a declaration";
            let first = stream.rewind_attributes(start);
            let starts = &self.facts(start, reason).declaration_statements;
            (first..=start).any(|at| starts.contains(&(stream.tokens[at].start as usize)))
        };
        let place = stream.place(run.clone(), &mut declares);
        self.plan.edits.replace(run.clone(), "");
        let is_in_parentheses = stream.parent(run.start).is_some_and(|open| stream.word(open) != "{");
        let place = place.or_else(|reason| match !is_in_parentheses && entries.iter().all(Entry::is_standalone) {
            true => Ok(Place::Other(stream.declaration_start(run.start))),
            false => Err(reason),
        });
        match place {
            Ok(mut place) => {
                self.settle(&mut place, &entries);
                let marker = self.marker_of(&place, &run);
                let (kept, directives) = self.resolve(entries, place.subject(stream), marker);
                self.attach(&place, run, kept, directives);
            }
            Err(reason) => self.error(run.start, reason),
        }
    }

    /// Tells a function from an object where tokens cannot, and the attributes suit only one of them.
    fn settle(&mut self, place: &mut Place, entries: &[Entry]) {
        let stream = self.stream;
        let suit = |subject| entries.iter().all(|entry| self.suits(entry, subject));
        match (place.subject(stream), place.possible_function(stream)) {
            (Subject::Function, _) if !suit(Subject::Function) && suit(Subject::Variable) => {
                place.prefer_variable(stream)
            }
            (subject, Some(name)) if !suit(subject) && suit(Subject::Function) => {
                let offset = stream.tokens[name].start as usize;
                let declarations = &self.facts(name, "a declaration may be of a function").declarations;
                let found = declarations.binary_search_by_key(&offset, |typed| typed.name);
                if found.is_ok_and(|index| declarations[index].is_function) {
                    place.read_as_function(stream);
                }
            }
            _ => {}
        }
    }

    /// Puts directives on a subject. `kept` are clang's own attributes, which stay where the specifiers were.
    fn attach(&mut self, place: &Place, run: Range<usize>, kept: Vec<String>, directives: Vec<Encoded>) {
        if let Place::Statement(statement) = place {
            return self.on_statement(statement.clone(), run, kept, directives);
        }
        if !kept.is_empty() {
            // A defined attribute may stand where a fork's GNU attribute did. `[[…]]` there would not be the function's.
            let name = match place {
                Place::Declared(declared) if declared.first().parameters.is_some() => {
                    let is_amid =
                        run.start != declared.declaration.header.end && run.start < declared.first().name.start;
                    is_amid.then(|| declared.first().name.end - 1)
                }
                _ => None,
            };
            self.plan.edits.after(name.unwrap_or(run.start), &format!("[[{}]]", kept.join(", ")));
        }
        match place {
            _ if directives.is_empty() => {}
            Place::Statement(_) => {}
            Place::Lambda(body) => self.on_lambda(*body, directives),
            Place::Declared(declared) => self.on_declared(declared, run, directives),
            Place::Parameter(parameter) => self.on_parameter(parameter, run, directives),
            Place::Class(class) => self.on_class(class, directives),
            Place::Alias(alias) => self.on_alias(alias, directives),
            Place::Other(start) => self.standalone(*start, &directives),
        }
    }

    fn error(&mut self, token: usize, message: &str) {
        let location = self.aligner.location(token);
        self.plan.diagnostics.push(Diagnostic::error(&location, message));
    }

    fn refuse(&mut self, directives: &[Encoded], reason: &str) {
        let refusal =
            |encoded: &Encoded| encoded.directive.origin.error(format!("'{}' {reason}", encoded.directive.path));
        self.plan.diagnostics.extend(directives.iter().map(refusal));
    }

    /// What libclang makes of the stream without our specifiers. Parses once.
    fn facts(&mut self, token: usize, reason: &str) -> &Facts {
        if self.facts.is_none() {
            let text = self.stream.blanked(self.runs.iter().cloned().flatten());
            // In C, a prototype may well come before the struct that it takes.
            let first = self.runs.first().filter(|_| self.dialect.cxx);
            let from = first.map_or(0, |run| self.stream.tokens[run.start].start as usize);
            match (self.parse)(&text, from, reason) {
                Ok(facts) => self.facts = Some(facts),
                Err(why) => self.error(token, &format!("libclang is needed here, as {reason}, but {why}")),
            }
        }
        self.facts.get_or_insert_default()
    }

    /// A name that is unique in the unit, and the same in every unit that has this place, however it spells the
    /// file's folder. A precompiled header and its users must agree on it.
    fn fresh_id(&mut self, location: &Location) -> String {
        let place = Location { file: location.file.rsplit('/').next().unwrap_or_default().into(), ..location.clone() };
        let text = place.to_string();
        let count = self.ids.entry(place).and_modify(|count| *count += 1).or_default();
        format!("{:x}", md5::compute(format!("{text}:{count}")))[..16].into()
    }

    fn id_at(&mut self, token: usize) -> String {
        let location = self.aligner.location(token);
        self.fresh_id(&location)
    }
}
