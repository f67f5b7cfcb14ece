//! Finds the object that each read of a restricted field is from: its *holder*.

use crate::ir::{Builder, Module, Opcode, Type, Value, pointer};
use crate::lower::architecture::is_kernel;
use crate::lower::inlined::flatten::{self, Was};
use crate::lower::inlined::pointers::{Place, place};
use crate::lower::inlined::seeds::{self, HOLDER, Role, Seeds};
use indexmap::{IndexMap, IndexSet};
use std::collections::HashMap;

pub enum Holder<'c> {
    /// A local or a parameter that no other code can reach, and whose field is set in one place.
    Local {
        /// The marks after that place, and at the end of its life. A parameter has no end.
        start: Value<'c>,
        ends: Vec<Value<'c>>,
    },
    /// Such a local that is set in several places, or whose life the IR does not show.
    Unknown,
    /// Any other object, which other code may change.
    InMemory,
}

/// Gives each holder, with the seeds that are read from it. The first of a local's is a new one, which all its copies
/// and later reads go through.
///
/// The seeds have kept the local holders in memory so far. They are in registers afterwards.
pub fn find<'c>(module: &Module<'c>, function: Value<'c>, seeds: &Seeds<'c>) -> Vec<(Holder<'c>, IndexSet<Value<'c>>)> {
    let (mut by_place, code) = (IndexMap::<_, Vec<_>>::new(), function.instructions());
    for &seed in code.iter().filter(|&&one| seeds.role(one) == Some(Role::View)) {
        by_place.entry(place(module, seed.operand(HOLDER))).or_default().push(seed);
    }
    let positions = code.into_iter().zip(0..).filter(|_| !by_place.is_empty()).collect();
    // All are judged before any is changed.
    let holders: Vec<_> = by_place.keys().map(|&place| holder(module, place, &positions)).collect();
    let mut found = Vec::new();
    for (((base, offset), all), holder) in by_place.into_iter().zip(holders) {
        let mut own = IndexSet::new();
        if let Holder::Local { start, .. } = holder {
            let builder = Builder::before(start.following());
            let address = builder.gep(module.integer(8), base, &[module.integer(64).constant(offset)]);
            let value = builder.load(all[0].ty(), address);
            value.set_alignment(1);
            let first = builder.copy(all[0]);
            first.set_operand(0, value);
            if !base.is_argument() {
                builder.store(first, address).set_alignment(1);
            }
            own.insert(first);
        }
        let (read, unused): (Vec<_>, Vec<_>) = all.into_iter().partition(|seed| seed.is_used());
        unused.into_iter().for_each(Value::erase);
        own.extend(read);
        found.push((holder, own));
    }
    for (_, own) in found.iter().filter(|(holder, _)| !matches!(holder, Holder::InMemory)) {
        own.iter().for_each(|seed| seed.set_operand(HOLDER, seed.operand(HOLDER).ty().null()));
    }
    if !found.is_empty() {
        flatten::simplify(module, function);
    }
    found
}

fn has_closure(ty: Type) -> bool {
    let ty = ty.innermost();
    ty.is_struct()
        && (ty.name().is_some_and(|name| name.starts_with("class.anon")) || ty.fields().into_iter().any(has_closure))
}

fn holder<'c>(module: &Module<'c>, (base, offset): Place<'c>, positions: &HashMap<Value<'c>, usize>) -> Holder<'c> {
    let Some(settings) = seeds::is_own(base).then(|| settings(module, (base, offset))).flatten() else {
        return Holder::InMemory;
    };
    let function = base.function();
    let ends: Vec<_> = base.each_user().filter(|user| user.calls("llvm.lifetime.end")).collect();
    let is_parameter = ends.is_empty() && (base.is_argument() || Was::of(base) == Some(Was::Parameter));
    // An algorithm gets a closure beside iterators into the very views that the closure has copied.
    if is_parameter && pointer::object_type(base).is_some_and(has_closure) && !is_kernel(function) {
        return Holder::InMemory;
    }
    if !is_parameter && ends.is_empty() {
        return Holder::Unknown;
    }
    let after = match settings.first() {
        None if base.is_argument() => function.after_allocas(),
        // A constructor may clear the field first.
        Some(first) if !base.is_argument() && settings.iter().all(|other| other.block() == first.block()) => {
            settings.iter().max_by_key(|setting| positions.get(setting)).unwrap_or(first).following()
        }
        _ => return Holder::Unknown,
    };
    Holder::Local {
        start: seeds::mark(module, after),
        ends: ends.into_iter().map(|end| seeds::mark(module, end)).collect(),
    }
}

/// The instructions that may set the pointer at a place in a local, other than by advancing it, or end its life. `None`
/// if the local's address escapes.
pub fn settings<'c>(module: &Module<'c>, (base, offset): Place<'c>) -> Option<Vec<Value<'c>>> {
    let addresses = pointer::derived([base]);
    let overlaps = |address: Value<'c>, size: Option<u64>| {
        let (own, start) = place(module, address);
        let end = offset + i128::from(module.size_of(address.ty()));
        own != base || start < end && size.is_none_or(|size| offset < start + i128::from(size))
    };
    let mut found = Vec::new();
    for &address in &addresses {
        for user in address.each_user().filter(|user| !addresses.contains(user)) {
            if user.is(Opcode::LLVMStore) && user.operand(0) != address {
                let is_read = |part: Value<'c>| {
                    seeds::number(part).is_some() && place(module, part.operand(HOLDER)) == (base, offset)
                };
                let advances = pointer::path(user.operand(0)).any(is_read);
                let sets = !advances && overlaps(address, module.fixed_size_of(user.operand(0).ty()));
                found.extend((sets || Was::of(user) == Some(Was::InContainer)).then_some(user));
            } else if user.calls("llvm.mem") {
                let size = user.operand(2).integer(false).map(|size| size as u64);
                found.extend((user.operand(0) == address && overlaps(address, size)).then_some(user));
            } else if !user.is(Opcode::LLVMLoad) && !user.is(Opcode::LLVMICmp) && !pointer::is_bookkeeping(user) {
                return None;
            }
        }
    }
    Some(found)
}
