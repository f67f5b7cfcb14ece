//! Keeps account: which directives arrived, where they landed, and which contradict each other.

use super::subjects::Job;
use super::{Landing, Outcome, Place, Report};
use crate::carrier::Directive;
use crate::catalog;
use crate::diagnostic::{Origin, Warning};
use crate::ir::{Attribute, Metadata, Slot, Value};
use indexmap::IndexMap;
use std::collections::{HashMap, HashSet};
use std::rc::Rc;

/// What a directive says of its target.
#[derive(Clone, PartialEq)]
pub enum Fact<'c> {
    Attribute(Attribute<'c>),
    Metadata(Metadata<'c>),
    Text(Vec<u8>),
}

struct Claim<'c> {
    fact: Fact<'c>,
    /// The size of the subject. A directive on a smaller one overrides.
    breadth: usize,
    directive: Rc<Directive>,
    origin: Rc<Origin>,
}

struct Entry {
    directive: Rc<Directive>,
    reached: bool,
    failed: bool,
    /// The first time that it found nothing to land on.
    miss: Option<(Rc<Origin>, String)>,
}

#[derive(Default)]
pub struct Ledger<'c> {
    report: Report,
    entries: IndexMap<String, Entry>,
    claims: HashMap<(Option<Value<'c>>, Slot, String), Claim<'c>>,
    landed: HashSet<(Rc<Origin>, String, String, Place, String)>,
}

impl<'c> Ledger<'c> {
    pub fn arrive(&mut self, directive: &Rc<Directive>) {
        self.entry(directive);
    }

    fn entry(&mut self, directive: &Rc<Directive>) -> &mut Entry {
        let index = self.entries.get_index_of(&directive.id).unwrap_or_else(|| {
            let entry = Entry { directive: directive.clone(), reached: false, failed: false, miss: None };
            self.entries.insert_full(directive.id.clone(), entry).0
        });
        &mut self.entries[index]
    }

    pub fn report(&mut self, job: &Job, diagnostic: crate::diagnostic::Diagnostic) {
        self.entry(&job.directive).failed |= diagnostic.warning.is_none();
        self.report.wants_line_table |= job.is_misplaced;
        self.report.diagnostics.push(diagnostic);
    }

    /// Reports a failure in words that follow the directive's name.
    pub fn refuse(&mut self, job: &Job, why: impl std::fmt::Display) {
        self.report(job, job.origin.error(format!("'{}' {why}", job.directive.path)));
    }

    pub fn settle<T>(&mut self, job: &Job, outcome: Outcome<T>) -> Option<T> {
        outcome.map_err(|why| self.refuse(job, why)).ok()
    }

    pub fn inert(&mut self, job: &Job, why: &str) {
        self.reach(job);
        self.report(job, job.origin.warning(Warning::Inert, format!("'{}' {why}", job.directive.text)));
    }

    /// Notes that a directive found nothing here. It is reported if it finds nothing anywhere.
    pub fn miss(&mut self, job: &Job, why: impl Into<String>) {
        if !job.from_type {
            self.entry(&job.directive).miss.get_or_insert_with(|| (job.origin.clone(), why.into()));
        }
    }

    pub fn reach(&mut self, job: &Job) {
        self.entry(&job.directive).reached = true;
    }

    /// Notes an effect on a global, an instruction, or with `None` the module.
    pub fn land(&mut self, job: &Job, target: Option<Value<'c>>, place: Place, key: &str) {
        self.reach(job);
        let owner = target.map(|target| if target.is_global() { target } else { target.function() });
        let symbol = owner.map_or_else(String::new, Value::name);
        if self.landed.insert((job.origin.clone(), job.directive.id.clone(), symbol.clone(), place, key.into())) {
            let Directive { path, text, .. } = Directive::clone(&job.directive);
            self.report.landings.push(Landing {
                path,
                text,
                origin: Origin::clone(&job.origin),
                symbol,
                place,
                key: key.into(),
            });
        }
    }

    /// Whether a directive has reached something, with no error.
    pub fn has_landed(&self, job: &Job) -> bool {
        self.entries.get(&job.directive.id).is_some_and(|entry| entry.reached && !entry.failed)
    }

    /// What has been claimed under a key.
    pub fn claimed(&self, target: Value<'c>, slot: Slot, key: &str) -> Option<&Fact<'c>> {
        self.claims.get(&(Some(target), slot, key.into())).map(|claim| &claim.fact)
    }

    /// Whether a directive gets to say this. If not, a nearer one overrides it, or the contradiction is reported.
    pub fn claim(&mut self, job: &Job, target: Option<Value<'c>>, slot: Slot, key: &str, fact: Fact<'c>) -> bool {
        self.reach(job);
        let breadth = job.breadth();
        for other in catalog::rivals(key).chain([key]) {
            let place = (target, slot, other.to_owned());
            match self.claims.get(&place) {
                Some(claim) if claim.breadth > breadth => _ = self.claims.remove(&place),
                Some(claim) if other == key && claim.fact == fact => return true,
                Some(claim) if claim.breadth == breadth => {
                    let message = match claim.directive.text == job.directive.text {
                        true => format!("'{}' contradicts another use of it with other values", job.directive.text),
                        false => format!("'{}' contradicts '{}'", job.directive.text, claim.directive.text),
                    };
                    let error = job
                        .origin
                        .error(message)
                        .with_note(Some(&claim.origin.location), "the other directive is here");
                    self.report(job, error);
                    return false;
                }
                Some(_) => return false,
                None => {}
            }
        }
        let claim = Claim { fact, breadth, directive: job.directive.clone(), origin: job.origin.clone() };
        self.claims.insert((target, slot, key.into()), claim);
        true
    }

    /// Gives the report, and the directives that drew no error.
    pub fn close(mut self) -> (Report, Vec<Rc<Directive>>) {
        for Entry { directive, miss, .. } in self.entries.values().filter(|entry| !entry.reached && !entry.failed) {
            let warning = |(origin, why): &(Rc<Origin>, String)| {
                origin.warning(Warning::Unapplied, format!("'{}' has no effect: {why}", directive.text))
            };
            self.report.diagnostics.extend(miss.as_ref().map(warning));
        }
        self.report.arrived = self.entries.keys().cloned().collect();
        (self.report, self.entries.into_values().filter(|entry| !entry.failed).map(|entry| entry.directive).collect())
    }
}
