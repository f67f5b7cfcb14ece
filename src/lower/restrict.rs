//! `umlaut::pointee::restrict`: an alias scope for the accesses through a pointer, and `noalias` on the accesses that
//! are certainly not based on it. Any doubt about an access leaves it without.

use super::job::{Job, Subject};
use super::regions::is_own_slot;
use super::{Lowering, Outcome, Place};
use crate::diagnostic::Location;
use crate::ir::{Opcode, Slot, Value, pointer};
use indexmap::{IndexMap, IndexSet};
use std::collections::{HashMap, HashSet};

#[derive(PartialEq, Eq, Hash)]
enum Key<'c> {
    Variable(Value<'c>),
    /// The directive, where it came to the field, and the field's index.
    Field(String, Location, Option<usize>),
}

struct Pointer<'c> {
    job: Job<'c>,
    /// Its value, each time that it is read.
    values: IndexSet<Value<'c>>,
    /// Whether it came to be in the function that declares or uses it, so that no parameter can be based on it.
    is_fresh: HashMap<Value<'c>, bool>,
}

#[derive(Default)]
pub struct Restricted<'c>(IndexMap<Key<'c>, Pointer<'c>>);

/// Decides what is not based on one pointer.
struct Judge<'j, 'c> {
    pointer: &'j Pointer<'c>,
    /// The values of all restricted pointers.
    restricted: &'j HashSet<Value<'c>>,
    /// Whether a copy of the pointer leaves the locals of the functions that use it.
    escapes: bool,
    /// For a local, the code that runs while it exists, where that is known.
    lifetime: Option<HashSet<Value<'c>>>,
    verdicts: HashMap<Value<'c>, bool>,
}

impl<'c> Lowering<'_, 'c> {
    pub(super) fn restrict(&mut self, job: &Job<'c>) -> Outcome {
        if let Subject::Parameter { function, index, .. } = &job.subject {
            let index = index.map_err(|why| format!("cannot be honoured: {why}"))?;
            function
                .parameters()
                .get(index as usize)
                .filter(|one| one.ty().is_pointer())
                .ok_or("applies to a pointer, and this is none")?;
            function.add_attribute(Slot::Parameter(index), self.module.keyword("noalias", 0));
            self.ledger.land(job, Some(*function), Place::Parameter, "noalias");
        }
        let Some(object) = job.subject.object() else { return Ok(()) };
        self.miss(job, "access through the pointer");
        let (key, is_fresh) = match job.subject {
            Subject::Field(_) => {
                let index = pointer::field(pointer::plain(object.address)).map(|field| field.1);
                let base = pointer::base(object.address);
                (
                    Key::Field(job.directive.id.clone(), job.origin.location.clone(), index),
                    !base.is_constant() && pointer::object_type(base).is_some(),
                )
            }
            _ => (Key::Variable(object.address), true),
        };
        let values = self.pointers(object);
        let pointer = self.restricted.0.entry(key).or_insert_with(|| Pointer {
            job: job.clone(),
            values: IndexSet::new(),
            is_fresh: HashMap::new(),
        });
        pointer.values.extend(values);
        job.subject
            .function()
            .into_iter()
            .for_each(|function| *pointer.is_fresh.entry(function).or_insert(true) &= is_fresh);
        Ok(())
    }

    pub(super) fn scope_restricted(&mut self) {
        let pointers = std::mem::take(&mut self.restricted.0);
        let restricted = pointers.values().flat_map(|pointer| pointer.values.iter().copied()).collect();
        for pointer in pointers.values() {
            let mut through: IndexMap<_, Vec<_>> = IndexMap::new();
            pointer::accesses(pointer.values.clone())
                .into_iter()
                .for_each(|access| through.entry(access.function()).or_default().push(access));
            let mut judge =
                Judge { pointer, restricted: &restricted, escapes: false, lifetime: None, verdicts: HashMap::new() };
            for (function, accesses) in through {
                let is_declared_here = pointer.job.subject.function() == Some(function);
                // The attribute covers a parameter in its own function, but not in the lambdas that capture it.
                if !is_declared_here || !matches!(pointer.job.subject, Subject::Parameter { .. }) {
                    let is_relevant = |value: &&Value<'c>| is_variable(pointer) || value.function() == function;
                    judge.escapes = self.escapes(pointer.values.iter().filter(is_relevant).copied().collect());
                    judge.verdicts.clear();
                    judge.lifetime = None;
                    self.scope_in(function, &accesses, &mut judge);
                }
            }
        }
    }

    fn scope_in(&mut self, function: Value<'c>, accesses: &[Value<'c>], judge: &mut Judge<'_, 'c>) {
        let (job, flow) = (&judge.pointer.job, self.shapes.flow(function));
        let local = job
            .subject
            .object()
            .filter(|object| object.address.is(Opcode::LLVMAlloca) && object.address.function() == function);
        let (start, extent) = match local.and_then(|local| Some((local.address, local.mark?))) {
            Some((slot, mark)) => {
                let ends: Vec<_> = slot.each_user().filter(|user| user.calls("llvm.lifetime.end")).collect();
                // Without the end of its lifetime, the last access shows how far its scope reaches at least.
                let last = accesses.iter().map(|&access| flow.position(access)).max().filter(|_| ends.is_empty());
                let is_inside = |one: &Value<'c>| {
                    last.is_none_or(|last| (flow.position(mark)..=last).contains(&flow.position(*one)))
                };
                let code = flow.until(mark, &ends);
                judge.lifetime = (!ends.is_empty()).then(|| code.iter().copied().collect());
                (mark, code.into_iter().filter(is_inside).collect())
            }
            None => (function.after_allocas(), flow.instructions.clone()),
        };
        let name = format!("restrict at line {}", job.origin.location.line);
        let scope =
            self.declare_scope(self.module.identity(&[self.module.string(function.name())]), name.as_bytes(), start);
        for &access in accesses {
            self.extend_list(access, "alias.scope", &[scope]);
            self.ledger.land(job, Some(access), Place::Instruction, "alias.scope");
        }
        for (access, address) in extent.into_iter().filter_map(|one| Some((one, one.address()?))) {
            let is_register = is_own_slot(address) && pointer::base(address).is(Opcode::LLVMAlloca);
            if !is_register && self.is_apart(address, judge) {
                self.extend_list(access, "noalias", &[scope]);
            }
        }
    }

    /// Whether something computed from these values is passed to a call, or stored anywhere but in a cell.
    fn escapes(&mut self, mut values: IndexSet<Value<'c>>) -> bool {
        let mut next = 0;
        while let Some(&value) = values.get_index(next) {
            next += 1;
            for user in value.users() {
                match user.opcode() {
                    Some(Opcode::LLVMStore) if user.operand(0) == value => match self
                        .shapes
                        .cell(self.module, user.operand(1))
                    {
                        Some(accesses) => values.extend(accesses.into_iter().filter(|one| one.is(Opcode::LLVMLoad))),
                        None => return true,
                    },
                    _ if user.address() == Some(value) || user.is(Opcode::LLVMICmp) || user.calls("llvm.mem") => {}
                    _ if user.calls("llvm.ptr.annotation.") => _ = values.insert(user),
                    _ if user.is_call() || user.address().is_some() || user.is(Opcode::LLVMRet) => return true,
                    _ => _ = values.insert(user),
                }
            }
        }
        false
    }

    /// Whether a pointer is certainly not based on the judge's.
    fn is_apart(&mut self, address: Value<'c>, judge: &mut Judge<'_, 'c>) -> bool {
        // A lambda's closure holds the pointer, and is not what it points to.
        if pointer::path(address).any(|step| pointer::capture(step).is_some()) {
            return true;
        }
        if let Some(&known) = judge
            .verdicts
            .get(&pointer::base(address))
            .filter(|_| !pointer::path(address).any(|step| judge.pointer.values.contains(&step)))
        {
            return known;
        }
        let (mut sources, mut next, mut verdict) = (IndexSet::from([address]), 0, true);
        while let Some(&source) = sources.get_index(next).filter(|_| verdict) {
            next += 1;
            let (pointer, base) = (judge.pointer, pointer::base(source));
            let cell = Some(base)
                .filter(|base| base.is(Opcode::LLVMLoad))
                .and_then(|load| self.shapes.cell(self.module, load.operand(0)));
            verdict = match base.opcode() {
                _ if pointer::path(source).any(|step| pointer.values.contains(&step)) => false,
                _ if base.is_constant() || base.is(Opcode::LLVMAlloca) => true,
                None => pointer.is_fresh.get(&base.function()) == Some(&true) || self.holds(base, pointer),
                // It was computed before the pointer came to be.
                _ if pointer.job.subject.function() == Some(base.function())
                    && judge.lifetime.as_ref().is_some_and(|code| !code.contains(&base)) =>
                {
                    true
                }
                Some(Opcode::LLVMPHI | Opcode::LLVMSelect) => {
                    sources.extend(base.operands().into_iter().filter(|one| one.ty().is_pointer()));
                    true
                }
                _ if cell.is_some() => {
                    let stores = cell.into_iter().flatten().filter(|one| one.is(Opcode::LLVMStore));
                    sources.extend(stores.map(|store| store.operand(0)));
                    true
                }
                _ if pointer::path(source).any(|step| judge.restricted.contains(&step)) => !judge.escapes,
                // The copy of a field or a global may have been made before this function began.
                _ if (base.is(Opcode::LLVMLoad) || base.is_call()) && is_variable(pointer) && !judge.escapes => true,
                _ => base.is_call() && base.attribute(Slot::Result, "noalias").is_some(),
            };
        }
        if !pointer::path(address).any(|step| judge.pointer.values.contains(&step) || judge.restricted.contains(&step))
        {
            judge.verdicts.insert(pointer::base(address), verdict);
        }
        verdict
    }

    /// Whether a parameter points to the object whose field the pointer is.
    fn holds(&mut self, parameter: Value<'c>, pointer: &Pointer<'c>) -> bool {
        let slots = parameter
            .each_user()
            .filter(|user| user.is(Opcode::LLVMStore))
            .map(|store| pointer::plain(store.operand(1)));
        let values = pointer::loaded(slots.filter(|&slot| pointer::sole_value(slot) == Some(parameter)));
        matches!(pointer.job.subject, Subject::Field(_))
            && pointer::loaded(values).iter().any(|load| pointer.values.contains(load))
    }
}

/// Whether it is a local or a parameter, whose every copy is made where it can be seen.
fn is_variable(pointer: &Pointer) -> bool {
    !matches!(pointer.job.subject, Subject::Field(_)) && pointer.job.subject.function().is_some()
}
