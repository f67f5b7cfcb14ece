//! What is worked out about the module's code, once for each function, and then shared by all its directives.

pub mod guards;
mod objects;
mod prologue;
mod regions;

pub use prologue::Prologue;

use super::task::NoParameter;
use super::written::Written;
use crate::ir::flow::Flow;
use crate::ir::reach::{self, Edges};
use crate::ir::{Module, Type, Value, pointer};
use indexmap::IndexSet;
use std::cell::{OnceCell, RefCell};
use std::collections::{HashMap, HashSet};
use std::rc::Rc;

/// Ways out of branches that control never takes. Unlike an edge, a branch outlives the joining of its block.
#[derive(Default)]
pub struct NeverTaken<'c>(pub Vec<(Value<'c>, usize)>);

impl<'c> NeverTaken<'c> {
    pub fn edges(&self) -> Edges<'c> {
        self.0.iter().map(|&(branch, way)| (branch.block(), branch.block().successors()[way])).collect()
    }
}

/// By closure type and index, the GEPs of each capture.
type Captures<'c> = HashMap<(Type<'c>, usize), Vec<Value<'c>>>;

type ByFunction<'c, T> = RefCell<HashMap<Value<'c>, T>>;

pub struct Analysis<'m, 'c> {
    pub module: &'m Module<'c>,
    pub written: Written<'c>,
    /// By function, the ways that only marks have brought.
    pub never_taken: HashMap<Value<'c>, NeverTaken<'c>>,
    /// Instructions that go with the carriers: calls of markers, and what was made only to trace their arguments.
    pub vanishing: IndexSet<Value<'c>>,
    /// The functions that no call will be left of.
    pub pseudo_intrinsics: HashSet<Value<'c>>,
    /// The GEPs that stand for the results of their calls while those are annotated.
    pub stand_ins: Vec<Value<'c>>,
    flows: ByFunction<'c, Rc<Flow<'c>>>,
    prologues: ByFunction<'c, Rc<Prologue<'c>>>,
    starts: ByFunction<'c, Value<'c>>,
    calls: ByFunction<'c, Rc<[Value<'c>]>>,
    captures: OnceCell<Captures<'c>>,
    indirect_calls: OnceCell<HashMap<Type<'c>, Vec<Value<'c>>>>,
}

impl<'m, 'c> Analysis<'m, 'c> {
    pub fn new(module: &'m Module<'c>) -> Self {
        let (written, never_taken, vanishing, pseudo_intrinsics) = Default::default();
        let (flows, prologues, starts, calls, captures, indirect_calls) = Default::default();
        Self {
            module,
            written,
            never_taken,
            vanishing,
            pseudo_intrinsics,
            stand_ins: Vec::new(),
            flows,
            prologues,
            starts,
            calls,
            captures,
            indirect_calls,
        }
    }

    pub fn flow(&self, function: Value<'c>) -> Rc<Flow<'c>> {
        let read = || {
            let dead = self.never_taken.get(&function).map(|never| reach::dead_edges(function, &never.edges()));
            Rc::new(Flow::new(function, dead.unwrap_or_default()))
        };
        self.flows.borrow_mut().entry(function).or_insert_with(read).clone()
    }

    pub fn prologue(&self, function: Value<'c>) -> Rc<Prologue<'c>> {
        self.prologues.borrow_mut().entry(function).or_insert_with(|| Rc::new(Prologue::new(function))).clone()
    }

    /// The IR parameter that carries the parameter which this call annotates.
    pub fn parameter_index(&self, annotation: Value<'c>) -> Result<u32, NoParameter> {
        self.prologue(annotation.function()).index_of(annotation)
    }

    /// The direct calls of a function.
    pub fn calls(&self, function: Value<'c>) -> Rc<[Value<'c>]> {
        self.calls.borrow_mut().entry(function).or_insert_with(|| pointer::calls(function).into()).clone()
    }

    /// For a declaration with no direct call to show how the ABI passes its values, the indirect calls of its type. The
    /// optimiser may make any of them direct.
    pub fn possible_calls(&self, function: Value<'c>) -> &[Value<'c>] {
        if !function.is_function() || !function.is_declaration() || !self.calls(function).is_empty() {
            return &[];
        }
        let all = self.indirect_calls.get_or_init(|| {
            let mut all: HashMap<_, Vec<_>> = HashMap::new();
            for call in self.module.instructions().filter(|one| one.is_indirect_call()) {
                all.entry(call.call_type()).or_default().push(call);
            }
            all
        });
        all.get(&function.value_type()).map_or(&[], Vec::as_slice)
    }

    /// A function's first instruction of its own that is no `alloca`.
    pub fn after_allocas(&self, function: Value<'c>) -> Value<'c> {
        *self.starts.borrow_mut().entry(function).or_insert_with(|| function.after_allocas())
    }

    /// If `address` is of a lambda's capture, every GEP in the module that gives that capture.
    pub fn same_capture(&self, address: Value<'c>) -> &[Value<'c>] {
        let Some(capture) = pointer::capture(pointer::plain(address)) else { return &[] };
        let all = self.captures.get_or_init(|| {
            let mut all = Captures::new();
            for gep in self.module.instructions() {
                if let Some(capture) = pointer::capture(gep) {
                    all.entry(capture).or_default().push(gep);
                }
            }
            all
        });
        all.get(&capture).map_or(&[], Vec::as_slice)
    }
}
