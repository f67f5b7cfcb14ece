//! `umlaut::pointee::restrict`: an alias scope for the accesses through a pointer, and `!noalias` on the accesses that
//! are proven not to be based on it. Any doubt about an access leaves it without.
//!
//! | Pointer | How |
//! |---|---|
//! | A parameter, in its own function | LLVM's `noalias` |
//! | A local, or either in a lambda that runs while it lives | [`locals`]: every copy of it can be followed |
//! | A field, a global, any other capture | [`fields`]: copies may be anywhere, and it may change at any call |

mod cells;
mod copies;
mod fields;
mod iterations;
pub mod lifetimes;
mod locals;
mod origins;
pub mod stretches;

use super::checks::Checks;
use super::scopes::Scope;
use super::{Edits, scopes};
use crate::diagnostic::Location;
use crate::ir::{Metadata, Module, Opcode, Slot, Type, Value, pointer};
use crate::lower::analysis::Analysis;
use crate::lower::effects::touches;
use crate::lower::ledger::Ledger;
use crate::lower::task::{IrSubject, Task};
use crate::lower::written::{LeftOff, abi};
use crate::lower::{Outcome, Place};
use indexmap::{IndexMap, IndexSet};
use std::cell::RefCell;

/// A set of restricted pointers, by their indices.
pub type Set = u64;

/// Each access lists the pointers that it is apart from, so the IR grows with their number times that of the accesses.
pub const MAX_POINTERS: usize = Set::BITS as usize;

fn members(set: Set) -> impl Iterator<Item = usize> {
    (0..MAX_POINTERS).filter(move |index| set >> index & 1 == 1)
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Identity<'c> {
    Variable(Value<'c>),
    /// The directive, where it came to the field, and the field's index.
    Field(String, Location, Option<usize>),
}

impl Identity<'_> {
    /// The address of a global's field is a constant that shows no index, so that may be any of its directive's fields.
    fn may_be(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Field(id, at, None), Self::Field(other_id, other_at, _))
            | (Self::Field(id, at, _), Self::Field(other_id, other_at, None)) => (id, at) == (other_id, other_at),
            _ => self == other,
        }
    }
}

/// One restricted pointer. A field is one for all objects of its class.
struct Pointer<'c> {
    identity: Identity<'c>,
    task: Task<'c>,
    /// By function, its value each time that it is read.
    values: IndexMap<Value<'c>, IndexSet<Value<'c>>>,
    /// Those that it has been given, each with the instruction at which it starts.
    scopes: RefCell<Vec<(Metadata<'c>, Value<'c>)>>,
}

impl<'c> Pointer<'c> {
    /// The slot of a local or a parameter, and the mark of its declaration.
    fn declaration(&self) -> Option<(Value<'c>, Value<'c>)> {
        let object = self.task.subject.object().filter(|object| object.address.is(Opcode::LLVMAlloca))?;
        Some((object.address, object.mark?))
    }

    /// The class that declares a field.
    fn class(&self) -> Option<Type<'c>> {
        pointer::field(pointer::plain(self.task.subject.object()?.address)).map(|(class, _)| class)
    }

    fn is_parameter(&self) -> bool {
        matches!(self.task.subject, IrSubject::Parameter { .. })
    }

    /// A new scope, which holds from `start` until control comes there again.
    fn declare_scope(&self, module: &Module<'c>, start: Value<'c>) -> Metadata<'c> {
        let scope = scopes::declare_restricted(module, &self.task, start);
        self.scopes.borrow_mut().push((scope, start.previous().expect("the scope is declared there")));
        scope
    }

    /// Puts an access through the pointer in its scope.
    fn put_in_scope(
        &self,
        analysis: &Analysis<'_, 'c>,
        ledger: &mut Ledger<'c>,
        access: Value<'c>,
        scope: Metadata<'c>,
    ) {
        match analysis.written.access(access).location() {
            Ok(()) => {
                scopes::extend_list(analysis.module, access, "alias.scope", &[scope]);
                ledger.land(&self.task, Some(access), Place::Instruction, "alias.scope");
            }
            Err(why) => ledger.leave_off(&self.task, access, why),
        }
    }
}

/// Whether an access is worth setting apart. The optimiser keeps a local's own slot in a register.
fn may_be_set_apart<'c>(analysis: &Analysis<'_, 'c>, access: Value<'c>) -> bool {
    let Some(address) = access.address() else { return false };
    let is_register = pointer::is_own_slot(address) && pointer::base(address).is(Opcode::LLVMAlloca);
    !is_register && analysis.written.access(access).location().is_ok()
}

/// The restricted pointers of a module. They get their scopes together, once all are known.
#[derive(Default)]
pub struct Restricted<'c>(IndexMap<Identity<'c>, Pointer<'c>>);

impl<'c> Restricted<'c> {
    pub fn add(
        &mut self,
        analysis: &Analysis<'_, 'c>,
        ledger: &mut Ledger<'c>,
        edits: &mut Edits<'c>,
        task: &Task<'c>,
    ) -> Outcome {
        if task.is_per_object() && matches!(task.subject, IrSubject::Field(_)) && edits.wants_hints {
            edits.followed.views.push(task.clone());
        }
        if let IrSubject::Parameter { function, index, .. } = task.subject {
            let index = index.map_err(|why| format!("cannot be honoured: {why}"))?;
            if !function.parameter(index).is_some_and(|parameter| parameter.ty().is_pointer()) {
                return Err("applies to a pointer, and this is none".into());
            }
            let verdict =
                if function.is_coroutine() { Err(LeftOff::Coroutine) } else { abi::parameter(function, index) };
            if !ledger.allows(task, function, verdict) {
                return Ok(());
            }
            let noalias = analysis.module.keyword("noalias", 0);
            if !edits.checks.replace_attribute(task, function, Slot::Parameter(index), noalias) {
                function.add_attribute(Slot::Parameter(index), noalias);
            }
            ledger.land(task, Some(function), Place::Parameter, "noalias");
        }
        let Some(object) = task.subject.object() else { return Ok(()) };
        super::miss(analysis, ledger, task, "access through the pointer");
        let identity = match task.subject {
            IrSubject::Field(_) => {
                let index = pointer::field(pointer::plain(object.address)).map(|(_, index)| index);
                Identity::Field(task.directive.id.clone(), task.origin.location.clone(), index)
            }
            _ => Identity::Variable(object.address),
        };
        let pointer = self.0.entry(identity.clone()).or_insert_with(|| Pointer {
            identity,
            task: task.clone(),
            values: IndexMap::new(),
            scopes: RefCell::default(),
        });
        for value in analysis.pointers(object).into_iter().filter(|value| !value.is_constant()) {
            pointer.values.entry(value.function()).or_default().insert(value);
        }
        Ok(())
    }

    pub fn give_scopes(self, analysis: &Analysis<'_, 'c>, ledger: &mut Ledger<'c>, checks: &mut Checks<'c>) {
        let mut declared = Vec::new();
        let mut held: IndexMap<_, Vec<_>> = IndexMap::new();
        for pointer in self.0.values() {
            let home = pointer.task.subject.function();
            let is_captured = pointer.values.keys().any(|&function| Some(function) != home);
            match pointer.declaration() {
                _ if pointer.is_parameter() && !is_captured => {}
                Some(_) => declared.push(pointer),
                None => pointer.values.keys().for_each(|&function| held.entry(function).or_default().push(pointer)),
            }
        }
        let mut fences = Vec::new();
        for (lambda, pointer) in locals::give_scopes(analysis, ledger, &declared, &mut fences) {
            held.entry(lambda).or_default().push(pointer);
        }
        let mut barriers = stretches::Barriers::new(self.0.values().filter_map(Pointer::class).collect());
        for (function, pointers) in held {
            fields::give_scopes(analysis, ledger, &mut barriers, function, &pointers);
        }
        for setting in fences {
            iterations::add_fence(analysis.module, setting);
        }
        if checks.watches_memory() {
            self.check_scopes(analysis.module, checks);
        }
    }

    /// Puts checks in the place of the scopes, so that exactly what the optimiser would be told is tested.
    fn check_scopes(&self, module: &Module<'c>, checks: &mut Checks<'c>) {
        let mut all = IndexMap::new();
        for pointer in self.0.values() {
            all.extend(pointer.scopes.borrow().iter().map(|&(node, start)| (node, Scope::new(&pointer.task, start))));
        }
        for function in all.values().map(|scope| scope.start.function()).collect::<IndexSet<_>>() {
            let code = function.instructions();
            for (&access, kind) in code.iter().flat_map(|access| [(access, "alias.scope"), (access, "noalias")]) {
                let list = access.metadata(kind).map_or_else(Vec::new, Metadata::operands);
                let (ours, rest): (Vec<_>, Vec<_>) = list.into_iter().partition(|node| all.contains_key(node));
                access.set_metadata(kind, (!rest.is_empty()).then(|| module.node(&rest)));
                for node in ours {
                    let scope = &mut all[&node];
                    if kind == "noalias" { &mut scope.others } else { &mut scope.own }.extend(touches(module, access));
                }
            }
            // What is allocated may lie where a restricted pointer pointed until that was freed.
            let allocates = |one: &&Value| one.is_call() && one.attribute(Slot::Result, "noalias").is_some();
            let allocations: Vec<_> = code.iter().filter(allocates).copied().collect();
            all.values_mut()
                .filter(|scope| scope.start.function() == function)
                .for_each(|scope| scope.renewals = allocations.clone());
        }
        all.into_values().for_each(|scope| checks.keep_apart(scope));
    }
}
