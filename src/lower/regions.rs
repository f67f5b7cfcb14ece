//! The instructions that a directive reaches from its subject.

use super::Lowering;
use super::abi::Prologue;
use super::job::{Code, Job, Object, Subject};
use super::statements::NeverTaken;
use crate::ir::flow::Flow;
use crate::ir::reach::{self, is_selector};
use crate::ir::{Module, Opcode, Slot, Type, Value, pointer};
use indexmap::IndexSet;
use std::collections::HashMap;
use std::rc::Rc;

pub const NOT_DEFINED: &str = "it needs the definition, which this unit lacks; put it there";

/// What clang calls at the start and the end of a handler.
const HANDLER_CALLS: [&str; 4] = ["__cxa_begin_catch", "__cxa_end_catch", "objc_begin_catch", "objc_end_catch"];

type Captures<'c> = HashMap<(Type<'c>, usize), Vec<Value<'c>>>;

/// What has been worked out about the module's code.
#[derive(Default)]
pub struct Shapes<'c> {
    /// By function, the ways that only marks have brought.
    pub never_taken: HashMap<Value<'c>, NeverTaken<'c>>,
    flows: HashMap<Value<'c>, Rc<Flow<'c>>>,
    prologues: HashMap<Value<'c>, Rc<Prologue<'c>>>,
    /// By the instruction that each starts at, or that marks it.
    pub statements: HashMap<Value<'c>, Code<'c>>,
    captures: Option<Captures<'c>>,
}

impl<'c> Shapes<'c> {
    pub fn flow(&mut self, function: Value<'c>) -> Rc<Flow<'c>> {
        let dead = || self.never_taken.get(&function).map(|never| reach::dead_edges(function, &never.edges()));
        self.flows.entry(function).or_insert_with(|| Rc::new(Flow::new(function, dead().unwrap_or_default()))).clone()
    }

    pub fn prologue(&mut self, function: Value<'c>) -> Rc<Prologue<'c>> {
        self.prologues.entry(function).or_insert_with(|| Rc::new(Prologue::new(function))).clone()
    }

    pub fn between(&mut self, begin: Value<'c>, end: Option<Value<'c>>, has_handlers: bool) -> Code<'c> {
        let flow = self.flow(begin.function());
        self.statements.entry(begin).or_insert_with(|| flow.between(begin, end, has_handlers).into()).clone()
    }

    /// If `address` is of a lambda's capture, every place where that capture's address is computed.
    pub fn same_capture(&mut self, module: &Module<'c>, address: Value<'c>) -> Option<Vec<Value<'c>>> {
        let capture = pointer::capture(pointer::plain(address))?;
        let all = self.captures.get_or_insert_with(|| {
            let mut all = Captures::new();
            for step in module.instructions() {
                pointer::capture(step).into_iter().for_each(|capture| all.entry(capture).or_default().push(step));
            }
            all
        });
        all.get(&capture).cloned()
    }

    /// The addresses at which a variable is found: its own, and those that lambdas capture it in or by.
    pub fn places(&mut self, module: &Module<'c>, address: Value<'c>) -> Vec<Value<'c>> {
        let (mut places, mut next) = (IndexSet::from([address]), 0);
        places.extend(self.same_capture(module, address).unwrap_or_default());
        while let Some(&place) = places.get_index(next) {
            next += 1;
            let aliases =
                pointer::derived([place]).into_iter().filter(|&one| pointer::plain(one) == pointer::plain(place));
            for alias in aliases.filter(|alias| !alias.is_constant()) {
                let copies = alias.users().into_iter().filter(|user| user.is(Opcode::LLVMLoad));
                for value in copies.chain([alias]) {
                    let stores =
                        value.users().into_iter().filter(|user| user.is(Opcode::LLVMStore) && user.operand(0) == value);
                    let stores: Vec<_> = stores.collect();
                    places
                        .extend(stores.iter().filter(|&&store| copies_parameter(store)).map(|store| store.operand(1)));
                    for captures in stores.into_iter().filter_map(|store| self.same_capture(module, store.operand(1))) {
                        places.extend(if value == alias { pointer::loaded(captures) } else { captures });
                    }
                }
            }
        }
        places.into_iter().collect()
    }

    /// The loads and stores of a local or a capture that is only ever read and set, in lambdas too.
    pub fn cell(&mut self, module: &Module<'c>, address: Value<'c>) -> Option<Vec<Value<'c>>> {
        let mut address = pointer::plain(address);
        while let Some(outer) = self.captured(module, address) {
            address = pointer::plain(outer);
        }
        let places = match self.same_capture(module, address) {
            Some(captures) => captures,
            None if address.is(Opcode::LLVMAlloca) => self.places(module, address),
            None => return None,
        };
        let pointers = pointer::derived(places);
        let mut accesses = Vec::new();
        for (pointer, user) in
            pointers.iter().flat_map(|&pointer| pointer.users().into_iter().map(move |user| (pointer, user)))
        {
            let is_captured = user.is(Opcode::LLVMStore) && pointer::capture(pointer::plain(user.operand(1))).is_some();
            if user.address() == Some(pointer) {
                accesses.push(user);
            } else if !pointers.contains(&user) && !pointer::is_bookkeeping(user) && !is_captured {
                return None;
            }
        }
        Some(accesses)
    }

    /// What a load reads, if it is of a local or a capture that is set in one place.
    pub fn sole_value(&mut self, module: &Module<'c>, load: Value<'c>) -> Option<Value<'c>> {
        self.captured(module, load).or_else(|| {
            let accesses = self.cell(module, Some(load).filter(|load| load.is(Opcode::LLVMLoad))?.operand(0))?;
            let [store] = accesses.into_iter().filter(|one| !one.is(Opcode::LLVMLoad)).collect::<Vec<_>>()[..] else {
                return None;
            };
            Some(store.operand(0)).filter(|value| store.is(Opcode::LLVMStore) && value.ty() == load.ty())
        })
    }

    /// What a load reads, if it is of a capture that is set in one place.
    pub fn captured(&mut self, module: &Module<'c>, load: Value<'c>) -> Option<Value<'c>> {
        let captures = self.same_capture(module, Some(load).filter(|load| load.is(Opcode::LLVMLoad))?.operand(0))?;
        // A closure that is passed in a register is stored again, from an argument.
        let stored = pointer::accesses(captures)
            .into_iter()
            .filter(|access| access.is(Opcode::LLVMStore))
            .map(|store| store.operand(0));
        let [only] = stored.filter(|value| !value.is_argument()).collect::<Vec<_>>()[..] else { return None };
        Some(only)
    }
}

/// Whether an address is that of a local, a parameter or a capture, or of a member of one, rather than an array's element.
pub fn is_own_slot(address: Value) -> bool {
    let indexes = |step: &Value| step.is(Opcode::LLVMGetElementPtr) && pointer::field(*step).is_none();
    let mut path = pointer::path(address).take_while(|step| !indexes(step));
    path.any(|step| pointer::capture(step).is_some() || (!step.is_constant() && pointer::object_type(step).is_some()))
}

/// Whether a store makes a coroutine's own copy of a parameter, which is all that reads the incoming one.
fn copies_parameter(store: Value) -> bool {
    let load = store.operand(0);
    load.is(Opcode::LLVMLoad)
        && store.function().attribute(Slot::Function, "presplitcoroutine").is_some()
        && pointer::sole_value(load.operand(0)).is_some_and(Value::is_argument)
}

/// Whether a branch is a guard of ours, a sanitizer's, or clang's way of going on after a clean-up that several paths share.
fn is_dispatch(instruction: Value) -> bool {
    let Some(condition) = instruction.condition() else { return false };
    condition.is_constant()
        || (condition.is_instruction() && condition.metadata("nosanitize").is_some())
        || (instruction.is(Opcode::LLVMSwitch) && condition.is(Opcode::LLVMLoad) && is_selector(condition.operand(0)))
}

/// The functions that clang made of parts of some code: OpenMP's regions, and each `__finally` of Windows.
fn outlined<'c>(code: &[Value<'c>]) -> Vec<Value<'c>> {
    let operands = code.iter().filter(|one| one.is_call()).flat_map(|call| call.operands());
    let is_part = |name: String| {
        name.starts_with("?fin$") || ["omp_outlined", ".omp_task_entry."].iter().any(|part| name.contains(part))
    };
    let parts = operands.filter(|one| one.is_function() && !one.is_declaration() && is_part(one.name()));
    parts.collect::<IndexSet<_>>().into_iter().collect()
}

impl<'c> Lowering<'_, 'c> {
    /// The code of a subject, in parts that each lie in one function. For a local, that is its initialiser.
    pub(super) fn code(&mut self, subject: &Subject<'c>) -> Vec<Code<'c>> {
        let own: Code<'c> = match subject {
            Subject::Function(function) if !function.is_declaration() => {
                self.shapes.flow(*function).instructions[..].into()
            }
            Subject::Statement(code) | Subject::Expansion { code, .. } => code.clone(),
            Subject::Variable(object) => object.initialiser.clone(),
            Subject::Loop(function, index) => {
                let flow = self.shapes.flow(*function);
                flow.instructions_in(&flow.loops[*index].blocks).into()
            }
            _ => Code::default(),
        };
        let inner: Vec<_> =
            outlined(&own).into_iter().flat_map(|function| self.code(&Subject::Function(function))).collect();
        std::iter::once(own).filter(|own| !own.is_empty()).chain(inner).collect()
    }

    /// The instructions of a subject's code that the user wrote.
    pub(super) fn written(&mut self, subject: &Subject<'c>) -> Vec<Value<'c>> {
        let mut written = Vec::new();
        for code in self.code(subject) {
            let flow = self.shapes.flow(code[0].function());
            let is_users = |one: &Value<'c>| {
                flow.is_written(one.block())
                    && !self.vanishing.contains(one)
                    && !one.is(Opcode::LLVMAlloca)
                    && !one.is_pad()
                    && !pointer::is_bookkeeping(*one)
                    && !HANDLER_CALLS.iter().any(|name| one.calls(name))
                    && !is_dispatch(*one)
            };
            let is_expansion = matches!(subject, Subject::Expansion { .. });
            written.extend(
                code.iter()
                    .copied()
                    .filter(is_users)
                    .filter(|one| is_expansion || !one.address().is_some_and(is_own_slot)),
            );
        }
        written
    }

    /// The addresses of an object: for a reference, those of what it refers to.
    pub(super) fn addresses(&mut self, object: &Object<'c>) -> Vec<Value<'c>> {
        let places = self.shapes.places(self.module, object.address);
        if object.reference { pointer::loaded(places) } else { places }
    }

    /// The loads and stores of an object, but for the one that receives a parameter.
    pub(super) fn own_accesses(&mut self, object: &Object<'c>) -> Vec<Value<'c>> {
        let mut accesses = pointer::accesses(self.addresses(object));
        if let Some(mark) = object.mark.filter(|_| object.address.is(Opcode::LLVMAlloca)) {
            let flow = self.shapes.flow(mark.function());
            accesses.retain(|&one| one.function() != mark.function() || flow.position(one) > flow.position(mark));
        }
        accesses
    }

    /// The value of a pointer or a reference, each time that it is read.
    pub(super) fn pointers(&mut self, object: &Object<'c>) -> Vec<Value<'c>> {
        let addresses = self.addresses(object);
        match pointer::loaded(addresses.clone()) {
            pointers if pointers.is_empty() && (object.reference || is_referent(object)) => addresses,
            pointers => pointers,
        }
    }

    /// Notes that a directive found no `wanted` in its region, unless that region is elsewhere.
    pub(super) fn miss(&mut self, job: &Job<'c>, wanted: &str) {
        let is_elsewhere = match &job.subject {
            Subject::Function(function) if function.is_declaration() => return self.ledger.miss(job, NOT_DEFINED),
            Subject::Parameter { slot: None, .. } => return self.ledger.miss(job, NOT_DEFINED),
            // Other units may use a field or a global in the way that the directive is for.
            Subject::Field(object) | Subject::Variable(object)
                if object.address.is_call() || is_shared(object.address) =>
            {
                let is_pointee = matches!(
                    job.operation(),
                    Some(crate::catalog::Operation::PointeeMetadata(_) | crate::catalog::Operation::Restrict)
                );
                let mut loads = pointer::accesses([object.address]).into_iter().filter(|one| one.is(Opcode::LLVMLoad));
                loads.all(|load| load.ty().is_pointer() && (is_pointee || job.known_name() == "callees"))
            }
            _ => false,
        };
        if !is_elsewhere {
            self.ledger.miss(job, format!("there is no {wanted} in its region"));
        }
    }
}

/// Whether an address is of a global that is neither `static` nor inside a function.
fn is_shared(address: Value) -> bool {
    address.is_global() && !address.is_local() && !address.name().starts_with("_ZZ")
}

/// Whether a field's mark is on what a reference refers to.
fn is_referent(object: &Object) -> bool {
    let marked = pointer::plain(object.address);
    object.address.is_call() && marked.is(Opcode::LLVMLoad) && pointer::field(marked.operand(0)).is_some()
}
