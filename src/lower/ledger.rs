//! Keeps account: which directives arrived, where they landed, and which contradict each other.

use super::analysis::Analysis;
use super::analysis::guards::ways_of_marks;
use super::read::Mark;
use super::report::SyclUnit;
use super::task::{IrSubject, Task};
use super::written::mangling::demangled;
use super::written::{LeftOff, Verdict};
use super::{Landing, Omission, Outcome, Place, Report, Symbol};
use crate::carrier::{Directive, Payload};
use crate::catalog::{self, Flag};
use crate::diagnostic::{Diagnostic, Origin, Warning};
use crate::ir::{Attribute, Metadata, Module, Slot, Value, pointer};
use indexmap::{IndexMap, IndexSet};
use std::collections::{HashMap, HashSet};
use std::rc::Rc;

/// Past the lines of any source.
const FIRST_TRACE: u32 = 1 << 30;

pub const REMEDY: &str = "to cover inline functions too, put 'umlaut::region::inlined' beside it";

/// What two directives can disagree about, on one target.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Key {
    Keyword(Slot, String),
    /// A string attribute.
    Text(Slot, String),
    Metadata(String),
    /// No more than one of the fast-math flags.
    Flag(Flag),
    LoopProperty(String),
    ModuleFlag(String),
    Convention,
    Linkage,
    Visibility,
    Collector,
    AddressSpace,
}

impl Key {
    /// What the IR calls it.
    pub fn name(&self) -> &str {
        match self {
            Self::Keyword(_, name) | Self::Text(_, name) => name,
            Self::Metadata(name) | Self::LoopProperty(name) | Self::ModuleFlag(name) => name,
            Self::Flag(_) => "flag",
            Self::Convention => "convention",
            Self::Linkage => "linkage",
            Self::Visibility => "visibility",
            Self::Collector => "gc",
            Self::AddressSpace => "addrspace",
        }
    }

    fn is_on(&self, target: Value) -> bool {
        match self {
            Self::Keyword(slot, name) => target.attribute(*slot, name).is_some(),
            Self::Text(slot, name) => target.text_attribute(*slot, name).is_some(),
            Self::Metadata(name) => target.metadata(name).is_some(),
            _ => false,
        }
    }

    /// The keys that cannot hold beside this one, and then this one.
    fn with_rivals(&self) -> Vec<Self> {
        let mut keys: Vec<_> = match self {
            Self::Keyword(slot, name) => catalog::rivals(name).map(|one| Self::Keyword(*slot, one.into())).collect(),
            Self::LoopProperty(name) => catalog::rivals(name).map(|one| Self::LoopProperty(one.into())).collect(),
            _ => Vec::new(),
        };
        keys.push(self.clone());
        keys
    }
}

/// What a directive says of its target.
#[derive(Clone, PartialEq)]
pub enum Fact<'c> {
    Attribute(Attribute<'c>),
    Metadata(Metadata<'c>),
    Text(Vec<u8>),
}

#[derive(Clone)]
struct Claim<'c> {
    fact: Fact<'c>,
    /// The size of the subject. A directive on a smaller one overrides.
    breadth: usize,
    directive: Rc<Directive>,
    origin: Rc<Origin>,
}

impl<'c> Claim<'c> {
    fn new(task: &Task, fact: Fact<'c>) -> Self {
        Self { fact, breadth: task.breadth(), directive: task.directive.clone(), origin: task.origin.clone() }
    }

    fn contradiction(&self, task: &Task) -> Diagnostic {
        let message = match self.directive.text == task.directive.text {
            true => format!("'{}' contradicts another use of it with other values", task.directive.text),
            false => format!("'{}' contradicts '{}'", task.directive.text, self.directive.text),
        };
        task.origin.error(message).with_note(Some(&self.origin.location), "the other directive is here")
    }
}

struct Entry {
    directive: Rc<Directive>,
    reached: bool,
    /// Whether a landing or an omission names it.
    is_explained: bool,
    failed: bool,
    /// By the caller's name, the first landing on a call that the inliner will take away with the directive, and its callee.
    on_calls: IndexMap<String, (Rc<Origin>, String)>,
    has_effect: bool,
    /// The first time that it found nothing to land on.
    miss: Option<(Rc<Origin>, String)>,
    /// The name of each function in which it found nothing. `None` for a subject that is in none.
    missed_in: Vec<Option<String>>,
}

#[derive(Default)]
pub struct Ledger<'c> {
    pub sycl: SyclUnit,
    report: Report,
    entries: IndexMap<String, Entry>,
    claims: HashMap<(Option<Value<'c>>, Key), Claim<'c>>,
    /// What has been taken off by `false`, and by the nearest directive that did so.
    removals: HashMap<(Value<'c>, Key), Claim<'c>>,
    /// The index of each landing.
    landed: HashMap<(Rc<Origin>, String, String, Place, String), usize>,
    omissions: IndexSet<Omission>,
    /// Whether a directive yields to what its target has already, whoever put that there.
    pub is_yielding: bool,
    is_tracing: bool,
    /// How many traces have been taken.
    taken: u32,
    traced: IndexSet<(Value<'c>, bool)>,
}

impl<'c> Ledger<'c> {
    pub fn new(is_tracing: bool) -> Self {
        Self { is_tracing, ..Self::default() }
    }

    /// Reports each directive that a mark expects and no annotation has brought, whatever became of it.
    pub fn take_stock(&mut self, module: &Module<'c>, marks: &[Mark<'c>]) {
        // A static local is a global, and so in no function.
        let came: HashSet<_> =
            marks.iter().filter_map(|mark| Some((&mark.directive()?.0.id, mark.function()))).collect();
        let (mut reported, mut analysis) = (HashSet::new(), None);
        // A guard gets the code after a jump emitted, which clang would have left out.
        let mut is_dead = |call: Value<'c>| {
            let analysis = analysis.get_or_insert_with(|| {
                let mut analysis = Analysis::new(module);
                analysis.never_taken = ways_of_marks(marks);
                analysis
            });
            !analysis.flow(call.function()).is_live(call.block()) && !call.block().predecessors().is_empty()
        };
        for mark in marks {
            let Payload::Mark { expected, .. } = &mark.tag.payload else { continue };
            for directive in expected {
                let has_come = [mark.function(), None].iter().any(|&place| came.contains(&(&directive.id, place)));
                if !has_come && !directive.clause.is_default && !is_dead(mark.object) && reported.insert(&directive.id)
                {
                    self.report.diagnostics.push(directive.lost());
                }
            }
        }
        self.report.accounted = came.iter().map(|&(id, _)| id).chain(reported).cloned().collect();
        let marked: HashSet<_> =
            marks.iter().filter(|mark| mark.directive().is_some()).map(|mark| mark.object).collect();
        let globals = module.functions().into_iter().chain(module.variables());
        let is_named = |global: &Value| global.linkage() != crate::ir::Linkage::LLVMPrivateLinkage;
        let symbol = |one: Value<'c>| Symbol {
            name: one.name(),
            is_function: one.is_function(),
            has_directives: marked.contains(&one),
        };
        self.report.symbols = globals.filter(is_named).map(symbol).collect();
    }

    pub fn arrive(&mut self, directive: &Rc<Directive>) {
        self.entry(directive);
    }

    fn entry(&mut self, directive: &Rc<Directive>) -> &mut Entry {
        let index = self.entries.get_index_of(&directive.id).unwrap_or_else(|| {
            let entry = Entry {
                directive: directive.clone(),
                reached: false,
                is_explained: false,
                failed: false,
                on_calls: IndexMap::new(),
                has_effect: false,
                miss: None,
                missed_in: Vec::new(),
            };
            self.entries.insert_full(directive.id.clone(), entry).0
        });
        &mut self.entries[index]
    }

    pub fn report(&mut self, task: &Task, mut diagnostic: Diagnostic) {
        let function = task.clause.host.filter(|_| diagnostic.warning.is_none());
        let trace = function.map_or_else(Vec::new, super::trace::instantiations);
        self.report.wants_line_table |= trace.iter().any(|note| note.location.is_none());
        diagnostic.notes.extend(trace.into_iter().filter(|note| note.location.is_some()));
        self.entry(&task.directive).failed |= diagnostic.warning.is_none();
        self.report.wants_line_table |= task.is_misplaced;
        self.report.diagnostics.push(diagnostic);
    }

    /// Reports a failure in words that follow the directive's name.
    pub fn refuse(&mut self, task: &Task, why: impl std::fmt::Display) {
        self.report(task, task.origin.error(format!("'{}' {why}", task.directive.path)));
    }

    pub fn settle<T>(&mut self, task: &Task, outcome: Outcome<T>) -> Option<T> {
        outcome.map_err(|why| self.refuse(task, why)).ok()
    }

    /// Notes that a directive is not to be blamed for what the verifier says: an error has been given for it already.
    pub fn give_up(&mut self, task: &Task) {
        self.entry(&task.directive).failed = true;
    }

    pub fn inert(&mut self, task: &Task, why: &str) {
        self.reach(task);
        self.report(task, task.origin.warning(Warning::Inert, format!("'{}' {why}", task.directive.text)));
    }

    /// Notes that a directive found nothing here. It is reported if it finds nothing anywhere.
    pub fn miss(&mut self, task: &Task, why: impl Into<String>) {
        if !task.from_type && !task.directive.clause.is_default {
            let entry = self.entry(&task.directive);
            entry.miss.get_or_insert_with(|| (task.origin.clone(), why.into()));
            entry.missed_in.push(task.subject.function().map(Value::name));
        }
    }

    /// Whether a miss of this directive would be the one to report.
    pub fn is_first_miss(&self, task: &Task) -> bool {
        !task.from_type && self.entries.get(&task.directive.id).is_none_or(|entry| entry.miss.is_none())
    }

    pub fn reach(&mut self, task: &Task) {
        self.entry(&task.directive).reached = true;
    }

    /// Notes that a directive has done its work while the source was lowered, and leaves nothing to be found.
    pub fn consume(&mut self, task: &Task) {
        self.reach(task);
        self.report.consumed.insert(task.directive.id.clone());
    }

    /// Notes that a directive takes something off.
    pub fn remove(&mut self, task: &Task, target: Value<'c>, key: Key) {
        let place = (target, key);
        if self.removals.get(&place).is_none_or(|other| other.breadth > task.breadth()) {
            self.removals.insert(place, Claim::new(task, Fact::Text(Vec::new())));
        }
    }

    /// Whether a directive that is no further away than this one has taken something off. `nnan(false)` may narrow a
    /// `fast` beside it, but it contradicts a `nnan`.
    pub fn is_removed(&mut self, task: &Task, target: Value<'c>, key: &Key) -> bool {
        if self.removals.is_empty() {
            return false;
        }
        let Some(removal) = self.removals.get(&(target, key.clone())) else { return false };
        let is_nearer = removal.breadth <= task.breadth();
        if !self.is_yielding && removal.breadth == task.breadth() && removal.directive.path == task.directive.path {
            self.report(task, removal.contradiction(task));
        }
        self.reach(task);
        is_nearer
    }

    /// Notes that a promise is not put on a function or an instruction, which is no fault of the user's.
    pub fn leave_off(&mut self, task: &Task, target: Value<'c>, why: LeftOff) {
        self.reach(task);
        if self.is_tracing {
            self.omissions.insert(Omission {
                path: task.directive.path.clone(),
                text: task.directive.text.clone(),
                origin: Origin::clone(&task.origin),
                symbol: if target.is_global() { target } else { target.function() }.name(),
                reason: why.to_string(),
            });
            self.entry(&task.directive).is_explained = true;
        }
    }

    /// Whether a promise may land. If not, it is noted as left off.
    pub fn allows(&mut self, task: &Task, target: Value<'c>, verdict: Verdict) -> bool {
        verdict.map_err(|why| self.leave_off(task, target, why)).is_ok()
    }

    /// Notes an effect on a global, an instruction, or with `None` the module.
    pub fn land(&mut self, task: &Task, target: Option<Value<'c>>, place: Place, key: &str) {
        self.landing(task, target, place, key);
    }

    /// The same, for a caller that has more to say of it.
    pub fn landing(&mut self, task: &Task, target: Option<Value<'c>>, place: Place, key: &str) -> &mut Landing {
        self.reach(task);
        let callee = target.and_then(pointer::inline_callee).filter(|_| task.is_lost_to_inlining());
        let owner = target.map(|target| if target.is_global() { target } else { target.function() });
        let symbol = owner.map_or_else(String::new, Value::name);
        let entry = self.entry(&task.directive);
        match callee {
            Some(callee) => {
                _ = entry.on_calls.entry(symbol.clone()).or_insert_with(|| (task.origin.clone(), callee.name()))
            }
            None => entry.has_effect = true,
        }
        let parameter = if let IrSubject::Parameter { index, .. } = task.subject { index.ok() } else { None };
        let identity = (task.origin.clone(), task.directive.id.clone(), symbol.clone(), place, key.into());
        let index = *self.landed.entry(identity).or_insert_with(|| {
            let (path, text, origin) =
                (task.directive.path.clone(), task.directive.text.clone(), Origin::clone(&task.origin));
            self.report.landings.push(Landing {
                has_initialiser: false,
                address_space: None,
                path,
                text,
                origin,
                symbol,
                place,
                key: key.into(),
                parameter,
                traces: Vec::new(),
                locals: Vec::new(),
            });
            self.report.landings.len() - 1
        });
        self.entry(&task.directive).is_explained = true;
        if let Some(instruction) = target.filter(|target| self.is_tracing && target.is_instruction()) {
            let trace = self.traced.insert_full((instruction, place == Place::Loop)).0;
            self.report.landings[index].traces.push(FIRST_TRACE + self.taken + trace as u32);
            if place == Place::Local {
                self.report.landings[index].locals.push(instruction.name());
            }
        }
        &mut self.report.landings[index]
    }

    /// The instructions and the latches that directives landed on, each with its trace and whether it is a latch.
    pub fn take_traces(&mut self) -> Vec<(u32, (Value<'c>, bool))> {
        let traces: Vec<_> = (FIRST_TRACE + self.taken..).zip(self.traced.drain(..)).collect();
        self.taken += traces.len() as u32;
        traces
    }

    /// For directives that come from outside a function. The claims so far are of values that may have gone.
    pub fn start_yielding(&mut self) {
        (self.is_yielding, self.claims, self.removals) = (true, HashMap::new(), HashMap::new());
    }

    /// Whether a directive has reached something, with no error.
    pub fn has_landed(&self, task: &Task) -> bool {
        self.entries.get(&task.directive.id).is_some_and(|entry| entry.reached && !entry.failed)
    }

    /// What has been claimed under a key.
    pub fn claimed(&self, target: Value<'c>, key: Key) -> Option<&Fact<'c>> {
        self.claims.get(&(Some(target), key)).map(|claim| &claim.fact)
    }

    /// Whether a key or a rival of it has been claimed.
    pub fn is_contested(&self, target: Value<'c>, key: &Key) -> bool {
        key.with_rivals().into_iter().any(|one| self.claimed(target, one).is_some())
    }

    /// Whether a directive gets to say this. If not, a nearer one overrides it, or the contradiction is reported.
    pub fn claim(&mut self, task: &Task, target: Option<Value<'c>>, key: &Key, fact: Fact<'c>) -> bool {
        self.reach(task);
        if target.is_some_and(|target| self.is_removed(task, target, key)) {
            return false;
        }
        if let Some(target) = target.filter(|_| self.is_yielding) {
            return !key.with_rivals().iter().any(|one| one.is_on(target));
        }
        let breadth = task.breadth();
        for other in key.with_rivals() {
            let place = (target, other);
            match self.claims.get(&place) {
                Some(claim) if claim.breadth > breadth => _ = self.claims.remove(&place),
                Some(claim) if place.1 == *key && claim.fact == fact => return true,
                Some(claim) if claim.breadth == breadth => {
                    self.report(task, claim.contradiction(task));
                    return false;
                }
                Some(_) => return false,
                None => {}
            }
        }
        self.claims.insert((target, key.clone()), Claim::new(task, fact));
        true
    }

    /// Gives the report, and the directives that drew no error.
    pub fn close(mut self, module: &Module<'c>) -> (Report, Vec<Rc<Directive>>) {
        // A function that has gone was emitted only for code that a guard made reachable.
        let is_there = |name: &Option<String>| name.as_ref().is_none_or(|name| module.function(name).is_some());
        let is_reported = |entry: &&Entry| !entry.reached && !entry.failed && entry.missed_in.iter().any(is_there);
        for Entry { directive, miss, .. } in self.entries.values().filter(is_reported) {
            let warning = |(origin, why): &(Rc<Origin>, String)| {
                origin.warning(Warning::Unapplied, format!("'{}' has no effect: {why}", directive.text))
            };
            self.report.diagnostics.extend(miss.as_ref().map(warning));
        }
        for entry in self.entries.values().filter(|entry| !entry.has_effect && !entry.failed) {
            let live = entry.on_calls.iter().find(|(caller, _)| module.function(caller).is_some());
            let Some((_, (origin, callee))) = live else { continue };
            let (text, callee) = (&entry.directive.text, demangled(callee).unwrap_or_else(|| callee.clone()));
            let message =
                format!("'{text}' lands only on a call of '{callee}', and is lost when that is inlined; {REMEDY}");
            self.report.diagnostics.push(origin.warning(Warning::Inert, message));
        }
        let unplaced = self.entries.values().filter(|entry| self.is_tracing && !entry.is_explained);
        self.report.unplaced = unplaced
            .map(|entry| {
                (Directive::clone(&entry.directive), entry.miss.clone().filter(|_| !entry.reached).map(|miss| miss.1))
            })
            .collect();
        self.report.omissions = self.omissions.into_iter().collect();
        self.report.sycl = self.sycl;
        self.report.arrived = self.entries.keys().cloned().collect();
        (self.report, self.entries.into_values().filter(|entry| !entry.failed).map(|entry| entry.directive).collect())
    }
}
