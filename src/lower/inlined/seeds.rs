//! What marks the places from which this stage starts.
//!
//! A pointer that is to be followed goes through a *seed*. That is a call of `llvm.ptr.annotation` with no text, which
//! gives its operand back and which no pass removes:
//!
//! ```llvm
//! %seed = call ptr @llvm.ptr.annotation.p0.p0(ptr %value, ptr null, ptr null, i32 NUMBER, ptr %holder)
//! ```
//!
//! A call that directives are to follow has metadata with their numbers.

use crate::catalog::Operation;
use crate::ir::sweep::Sweep;
use crate::ir::{Builder, Module, Opcode, Slot, Type, Value, pointer};
use crate::lower::analysis::Analysis;
use crate::lower::apply::checks::Watch;
use crate::lower::apply::{Edits, Followed};
use crate::lower::architecture::is_kernel;
use crate::lower::argument::Argument;
use crate::lower::ledger::Ledger;
use crate::lower::task::{IrSubject, Task};
use crate::lower::written::{Verdict, abi};
use indexmap::{IndexMap, IndexSet};
use std::collections::HashMap;

const INTRINSIC: &str = "llvm.ptr.annotation";
/// The operand of a seed that holds the address of the field which its value was read from.
pub const HOLDER: u32 = 4;
/// On a call, the numbers of the directives that follow it, the nearest first.
const FOLLOWED: &str = "umlaut.followed";
/// On a function that has a `false`, which a directive from outside must not override.
pub const CLOSED: &str = "umlaut.closed";
/// On an access or a slot, what it was in the source.
pub const WRITTEN: &str = "umlaut.written";

/// On a parameter that is the address of a copy which the caller has made.
const BY_VALUE: &str = "umlaut.by-value";

/// What a number stands for.
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    /// A directive on code, which follows calls.
    Code,
    /// A pointer whose accesses get metadata.
    Accesses,
    /// The address of an object, where the accesses through the pointers in it get metadata.
    Holder,
    /// The value of a field that is restricted in each object.
    View,
    /// The pointer in a parameter of class type, which is restricted as long as the function runs.
    Member,
    Check(Watch),
    /// The message of a check in a bundled header, which is to name the line that calls it.
    Caller,
}

#[derive(Default)]
pub struct Seeds<'c>(Vec<(Role, Task<'c>)>);

/// The number of a seed. One with no role only marks a place.
pub fn number(value: Value) -> Option<usize> {
    (value.calls(INTRINSIC) && value.operand(1).is_null())
        .then(|| value.operand(3).integer(false))?
        .map(|own| own as usize)
}

fn seed<'c>(module: &Module<'c>, before: Value<'c>, number: usize, value: Value<'c>, holder: Value<'c>) -> Value<'c> {
    let (null, number) = (holder.ty().null(), module.integer(32).constant(number as i128));
    let intrinsic = module.intrinsic(INTRINSIC, &[value.ty(), holder.ty()]);
    Builder::before(before).call(intrinsic, &[value, null, null, number, holder])
}

/// A seed with no role, which keeps a place in the code.
pub fn mark<'c>(module: &Module<'c>, before: Value<'c>) -> Value<'c> {
    seed(module, before, u32::MAX as usize, module.pointer(0).null(), module.pointer(0).null())
}

/// Makes all uses of a value go through a seed.
fn wrap<'c>(module: &Module<'c>, before: Value<'c>, number: usize, value: Value<'c>, holder: Value<'c>) {
    let seed = seed(module, before, number, value, holder);
    value.replace_uses(seed);
    seed.set_operand(0, value);
}

pub fn followed(call: Value) -> Vec<usize> {
    let numbers = call.metadata(FOLLOWED).map_or_else(Vec::new, |node| node.operands());
    numbers.into_iter().filter_map(|number| Some(number.constant()?.integer(false)? as usize)).collect()
}

impl<'c> Seeds<'c> {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn has_pointers(&self) -> bool {
        self.0.iter().any(|(role, _)| *role != Role::Code)
    }

    pub fn task(&self, number: usize) -> &Task<'c> {
        &self.0[number].1
    }

    pub fn of(&self, seed: Value<'c>) -> Option<(Role, &Task<'c>)> {
        self.0.get(number(seed)?).map(|(role, task)| (*role, task))
    }

    pub fn role(&self, seed: Value<'c>) -> Option<Role> {
        self.of(seed).map(|(role, _)| role)
    }

    fn all(module: &Module<'c>) -> Vec<Value<'c>> {
        let intrinsics = module.functions().into_iter().filter(|function| function.name_starts_with(INTRINSIC));
        intrinsics.flat_map(Value::users).filter(|&call| number(call).is_some()).collect()
    }

    /// The functions that have a seed, in the module's order.
    pub fn hosts(&self, module: &Module<'c>) -> Vec<Value<'c>> {
        let hosts: IndexSet<_> = Self::all(module).into_iter().map(Value::function).collect();
        module.functions().into_iter().filter(|function| hosts.contains(function)).collect()
    }

    pub fn remove(&self, module: &Module<'c>, sweep: &mut Sweep<'c>) {
        for seed in Self::all(module) {
            sweep.offer(seed.callee());
            seed.replace_uses(seed.operand(0));
            seed.erase();
        }
        for function in module.functions() {
            function.set_metadata(CLOSED, None);
            (0..function.parameters().len() as u32)
                .for_each(|index| function.remove_text_attribute(Slot::Parameter(index), BY_VALUE));
        }
        for instruction in module.instructions().filter(|one| one.has_metadata()) {
            [FOLLOWED, WRITTEN].into_iter().for_each(|kind| instruction.set_metadata(kind, None));
        }
    }
}

/// Leaves the seeds for what the directives have left to this stage. It is the last use of the analysis of objects.
pub fn plant<'c>(
    analysis: &Analysis<'_, 'c>,
    edits: &mut Edits<'c>,
    ledger: &mut Ledger<'c>,
    sweep: &mut Sweep<'c>,
) -> Seeds<'c> {
    let mut planter = Planter { seeds: Seeds::default(), numbers: HashMap::new(), sweep };
    let Followed { mut code, objects, views, members, closed } = std::mem::take(&mut edits.followed);
    let module = analysis.module;
    let null = module.pointer(0).null();

    code.sort_by_key(Task::breadth);
    let mut calls: IndexMap<_, Vec<_>> = IndexMap::new();
    for task in &code {
        for call in analysis.region(&task.subject).into_iter().filter(|&one| pointer::inline_callee(one).is_some()) {
            let verdict: Verdict = if task.is_about_code() { analysis.written.call(call) } else { Ok(()) };
            if ledger.allows(task, call, verdict) {
                let number = module.integer(32).constant(planter.number(Role::Code, task) as i128);
                calls.entry(call).or_default().push(number.to_metadata());
            }
        }
    }
    for function in closed.into_iter().filter(|_| !calls.is_empty()) {
        function.set_metadata(CLOSED, Some(module.node(&[])));
    }
    calls.into_iter().for_each(|(call, numbers)| call.set_metadata(FOLLOWED, Some(module.node(&numbers))));

    // All are found before any is planted, since a seed would hide what its value is.
    let mut escapes = Vec::new();
    for (task, object) in objects.iter().filter_map(|task| Some((task, task.subject.object()?))) {
        let is_pointee = matches!(task.operation(), Some(Operation::PointeeMetadata(_)));
        if is_pointee {
            escapes.push((task, Role::Accesses, analysis.escapes(analysis.pointers(object))));
        }
        if !is_pointee || !object.reference && !object.is_value {
            escapes.push((
                task,
                if is_pointee { Role::Holder } else { Role::Accesses },
                analysis.escapes(analysis.addresses(object)),
            ));
        }
    }
    let reads: Vec<_> = views.iter().map(|task| task.subject.object().map(|field| analysis.pointers(field))).collect();
    for (task, role, escapes) in escapes {
        for (user, index) in escapes {
            user.set_operand(index, seed(module, user, planter.number(role, task), user.operand(index), null));
        }
    }
    let (mut seen, mut classes) = (IndexSet::new(), IndexMap::new());
    for (task, reads) in views.iter().zip(reads) {
        for read in reads.into_iter().flatten().filter(|&read| read.is_instruction() && seen.insert(read)) {
            let Some(holder) = pointer::plain(read).address() else { continue };
            let number = planter.number(Role::View, task);
            classes.extend(pointer::field(pointer::plain(holder)).map(|field| (field, number)));
            wrap(module, read.following(), number, read, holder);
        }
    }
    for function in module.functions().into_iter().filter(|function| !classes.is_empty() && !function.is_declaration())
    {
        pin_views(module, function, &classes);
    }
    for (task, load) in members {
        let next = load.following();
        let value = seed(module, next, planter.number(Role::Member, &task), load, null);
        Builder::before(next).store(value, load.operand(0)).set_alignment(1);
    }
    for (watch, task, owner) in std::mem::take(&mut edits.checks.watched) {
        let number = planter.number(Role::Check(watch), &task);
        match owner.is_argument() {
            true => wrap(module, owner.function().after_allocas(), number, owner, null),
            false => _ = seed(module, owner.after_allocas(), number, null, null),
        }
    }
    for check in &mut edits.checks.all {
        if let Some(task) = check.of_header.take() {
            let text = module.add_string(check.message.as_bytes(), 0);
            check.text = Some(seed(module, check.before, planter.number(Role::Caller, &task), text, null));
        }
    }
    planter.seeds
}

/// Gives each restricted field of a local or a parameter a seed with no value, since the function may read only copies.
/// `classes` has the number for each such field.
fn pin_views<'c>(module: &Module<'c>, function: Value<'c>, classes: &IndexMap<(Type<'c>, usize), usize>) {
    // The type of a parameter that is passed by its address does not show whether it is a closure.
    let may_take_closure = ["Ul", "$_", "<lambda"].iter().any(|part| function.name().contains(part));
    if function.is_coroutine() || function.attribute(Slot::Function, "naked").is_some() {
        return;
    }
    for (index, parameter) in (0..).zip(function.parameters()).filter(|_| !may_take_closure && !is_kernel(function)) {
        if pointer::object_type(parameter).is_none() && abi::is_in_memory(function, index, parameter) {
            function.add_attribute(Slot::Parameter(index), module.text_attribute(BY_VALUE.as_bytes(), b""));
        }
    }
    let slots = function.entry().instructions().into_iter().take_while(|one| one.is(Opcode::LLVMAlloca));
    let start = function.after_allocas();
    for object in slots.chain(function.parameters()).filter(|&object| is_own(object)) {
        let mut pending =
            Vec::from_iter(pointer::object_type(object).filter(|ty| !ty.may_be_scalable()).map(|ty| (0, ty)));
        while let Some((offset, ty)) = pending.pop() {
            for (index, field) in ty.fields().into_iter().enumerate() {
                let offset = offset + module.field_offset(ty, index as u32);
                pending.push((offset, field));
                if let Some(&number) = classes.get(&(ty, index)).filter(|_| field.is_pointer()) {
                    let address = Builder::before(start).gep(
                        module.integer(8),
                        object,
                        &[module.integer(64).constant(offset.into())],
                    );
                    seed(module, start, number, field.null(), address);
                }
            }
        }
    }
}

/// Whether an address is that of a local, or of a parameter that is passed by value in memory.
pub fn is_own(base: Value) -> bool {
    match base.parameter_index() {
        Some(index) if pointer::object_type(base).is_none() => {
            base.function().text_attribute(Slot::Parameter(index), BY_VALUE).is_some()
        }
        Some(_) => Some(base) != base.function().result_slot(),
        None => base.is(Opcode::LLVMAlloca),
    }
}

struct Planter<'p, 'c> {
    seeds: Seeds<'c>,
    /// A field has a task for each access, and those share a number.
    numbers: HashMap<String, Vec<usize>>,
    sweep: &'p mut Sweep<'c>,
}

impl<'c> Planter<'_, 'c> {
    fn number(&mut self, role: Role, task: &Task<'c>) -> usize {
        let (all, known) = (&mut self.seeds.0, self.numbers.entry(task.directive.id.clone()).or_default());
        let is_same = |(own, other): &(Role, Task<'c>)| {
            *own == role
                && other.arguments == task.arguments
                && other.origin == task.origin
                && other.known_name() == task.known_name()
        };
        known.iter().copied().find(|&number| is_same(&all[number])).unwrap_or_else(|| {
            task.arguments.iter().for_each(|argument| keep(self.sweep, argument));
            // Its subject and its marks are about to go.
            all.push((
                role,
                Task { subject: IrSubject::Module, home: None, clause: Default::default(), ..task.clone() },
            ));
            known.push(all.len() - 1);
            all.len() - 1
        })
    }
}

/// Keeps what an argument names, strings too, until this stage has read it.
fn keep<'c>(sweep: &mut Sweep<'c>, argument: &Argument<'c>) {
    match argument {
        Argument::Tuple(inner) => inner.iter().for_each(|one| keep(sweep, one)),
        _ => argument.value().into_iter().for_each(|value| sweep.keep(value)),
    }
}
