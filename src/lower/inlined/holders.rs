//! Finds the object that each read of a restricted field is from: its *holder*.

use super::flatten::{self, Was};
use super::pointers::place;
use super::seeds::{self, HOLDER, Role, Seeds};
use crate::ir::{Builder, Module, Opcode, Type, Value, pointer};
use crate::lower::architecture::is_kernel;
use indexmap::IndexMap;

/// A pointer and a number of bytes.
pub type Place<'c> = (Value<'c>, i128);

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

/// Each holder, with the seeds that are read from it.
pub type Holders<'c> = Vec<(Holder<'c>, Vec<Value<'c>>)>;

/// The seeds have kept the local holders in memory so far. They are in registers afterwards.
pub fn find<'c>(module: &Module<'c>, function: Value<'c>, seeds: &Seeds<'c>) -> Holders<'c> {
    let mut by_place: IndexMap<_, Vec<_>> = IndexMap::new();
    for seed in function.instructions().into_iter().filter(|&one| seeds.role(one) == Some(Role::View)) {
        by_place.entry(place(module, seed.operand(HOLDER))).or_default().push(seed);
    }
    let mut found = Vec::new();
    for (place, all) in by_place {
        let (pins, mut own): (Vec<_>, Vec<_>) = all.into_iter().partition(|seed| seed.operand(0).is_constant());
        let holder = holder(module, place);
        if let (Holder::Local { start, .. }, [], [pin, ..]) = (&holder, &own[..], &pins[..]) {
            let builder = Builder::before(start.following());
            let address = builder.gep(module.integer(8), place.0, &[module.integer(64).constant(place.1)]);
            let value = builder.load(pin.ty(), address);
            own.push(builder.copy(*pin));
            own[0].set_operand(0, value);
        }
        pins.into_iter().for_each(Value::erase);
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

fn holder<'c>(module: &Module<'c>, (base, offset): Place<'c>) -> Holder<'c> {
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
            let last = first.block().instructions().into_iter().rfind(|one| settings.contains(one));
            last.unwrap_or(*first).following()
        }
        _ => return Holder::Unknown,
    };
    Holder::Local {
        start: seeds::mark(module, after),
        ends: ends.into_iter().map(|end| seeds::mark(module, end)).collect(),
    }
}

/// The instructions that may set the pointer at a place in a local, other than by advancing it. `None` if the local's
/// address escapes.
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
                found.extend(
                    (!advances && overlaps(address, module.fixed_size_of(user.operand(0).ty()))).then_some(user),
                );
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
