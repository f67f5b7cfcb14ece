//! The scopes of views that other code may change. Each holds in one [stretch](stretches) that leaves them alone.

use super::{Source, Views};
use crate::ir::{CalleeSearch, Opcode, Type, Value, pointer};
use crate::lower::apply::restrict::MAX_POINTERS;
use crate::lower::apply::restrict::stretches::{is_unseen_write, stretches};
use crate::lower::apply::scopes::Scope;
use crate::lower::effects::touches;
use crate::lower::inlined::flatten::Was;
use crate::lower::inlined::pointers::{place, surely_based};
use crate::lower::inlined::seeds;
use crate::lower::ledger::Ledger;
use crate::lower::written::{LeftOff, mangling};
use indexmap::{IndexMap, IndexSet};
use std::collections::{HashMap, HashSet};

impl<'c> Views<'_, 'c> {
    /// `barriers` are places at which a stretch ends, besides those at which a view may change.
    pub(super) fn in_memory(&self, ledger: &mut Ledger<'c>, mut barriers: HashSet<Value<'c>>) -> Vec<Scope<'c>> {
        let mut reads: IndexMap<_, Vec<_>> = IndexMap::new();
        for (&seed, &(source, read)) in &self.sources {
            match source {
                Source::Memory(from) if self.repeats(from.0) => {
                    ledger.leave_off(self.task(seed), seed, LeftOff::InLoop)
                }
                Source::Memory(from) => reads.entry(from).or_default().push((seed, read)),
                _ => {}
            }
        }
        if reads.is_empty() {
            return Vec::new();
        }
        let all: Vec<_> = self.sources.keys().copied().collect();
        let (through_any, callees) = (surely_based(&all, |_| false), CalleeSearch::default());
        let mut places = Places { offsets: HashMap::new(), are_older: true };
        for &(base, offset) in reads.keys() {
            places.offsets.entry(base).or_default().push(offset);
            places.are_older &= is_named(base) || base.is_argument();
        }
        barriers.extend(self.code.iter().filter(|&&one| self.may_set(one, &places, &through_any, &callees)));
        let starts = stretches(self.code[0].function(), &self.flow, &barriers);

        // For each stretch, the place that each pointer was read from there.
        let mut stretches: IndexMap<_, IndexMap<_, Vec<_>>> = IndexMap::new();
        for (&from, own) in &reads {
            for (seed, start) in own.iter().filter_map(|(seed, read)| Some((*seed, *starts.get(read)?))) {
                stretches.entry(start).or_default().entry(from).or_default().push(seed);
            }
        }
        let mut touches: HashMap<_, Vec<_>> = HashMap::new();
        self.touches
            .iter()
            .for_each(|&touch| touches.entry(starts.get(&touch.instruction).copied()).or_default().push(touch));
        let mut scopes = Vec::new();
        for (start, views) in stretches {
            let why = if self.repeats(start) {
                Some(LeftOff::InLoop)
            } else {
                (views.len() > MAX_POINTERS).then_some(LeftOff::TooManyPointers)
            };
            if let Some(why) = why {
                views.values().for_each(|own| ledger.leave_off(self.task(own[0]), own[0], why));
                continue;
            }
            let mut holders = HashMap::new();
            for (&from, own) in &views {
                let through = surely_based(own, |one| self.is_of_other(one, Source::Memory(from)));
                holders.extend(through.into_iter().map(|value| (value, from)));
            }
            for (&from, own) in &views {
                let mut scope = Scope::new(self.task(own[0]), start);
                for &touch in touches.get(&Some(start)).into_iter().flatten() {
                    let is_member = || place(self.module, touch.address).0 == from.0;
                    let is_variable =
                        || !through_any.contains(&touch.address) && is_named(pointer::base(touch.address));
                    match holders.get(&touch.address) {
                        Some(&other) if other == from => scope.own.push(touch),
                        Some(&other) if other.0 == from.0 || is_named(other.0) && is_named(from.0) => {
                            scope.others.push(touch)
                        }
                        None if is_member() || is_variable() => scope.others.push(touch),
                        _ => {}
                    }
                }
                scopes.push(scope);
            }
        }
        scopes
    }

    /// Whether an instruction may set the field at one of some places, or end its life.
    fn may_set(
        &self,
        instruction: Value<'c>,
        places: &Places<'c>,
        through: &IndexSet<Value<'c>>,
        callees: &CalleeSearch<'c>,
    ) -> bool {
        let module = self.module;
        // A field is set only as a pointer, or by a copy of its object.
        let written = |one: Value<'c>| {
            let is_number = |ty: Type| {
                ty.is_real() || ty.bits().is_some() && matches!(Was::of(one), Some(Was::Value | Was::Invented))
            };
            let is_other = one.is(Opcode::LLVMStore)
                && Was::of(one) != Some(Was::InContainer)
                && is_number(one.operand(0).ty().scalar());
            touches(module, one).into_iter().find(|touch| touch.writes && !is_other)
        };
        let is_local = |address: Value| pointer::base(address).is(Opcode::LLVMAlloca);
        let lets_others_set = |one: Value<'c>| {
            let destroys = one.is_call() && mangling::is_destructor(&one.callee().name());
            one.is_atomic()
                || is_unseen_write(one)
                || destroys && one.arguments().first().is_some_and(|&object| !is_local(object) || places.has(object))
        };
        if instruction.is_pad() || lets_others_set(instruction) {
            return true;
        }
        if instruction.calls("llvm.lifetime.") {
            return instruction.arguments().last().is_some_and(|&slot| places.has(slot));
        }
        let Some(touch) = written(instruction) else {
            let sets =
                |one: Value<'c>| lets_others_set(one) || written(one).is_some_and(|touch| !is_local(touch.address));
            return instruction.is_call()
                && !pointer::is_bookkeeping(instruction)
                && callees.finds(pointer::callee(instruction), sets);
        };
        if through.contains(&touch.address) || is_local(touch.address) && places.are_older && !places.has(touch.address)
        {
            return false;
        }
        let (base, start) = place(module, touch.address);
        let is_apart = |&offset: &i128| {
            let is_read =
                |part: Value<'c>| self.sources.get(&part).is_some_and(|own| own.0 == Source::Memory((base, offset)));
            let advances = start == offset
                && instruction.is(Opcode::LLVMStore)
                && pointer::path(instruction.operand(0)).any(is_read);
            let is_before = touch.size.integer(false).is_some_and(|size| start + size <= offset);
            is_before || start >= offset + i128::from(module.size_of(base.ty())) || advances
        };
        let is_alone = places.offsets.len() == 1 || is_local(base) && places.are_older;
        let is_beside = places.offsets.get(&base).is_some_and(|offsets| offsets.iter().all(is_apart));
        !(is_alone && is_beside) || Was::of(instruction) == Some(Was::InContainer)
    }
}

/// The places of the views that a function reads from memory.
struct Places<'c> {
    offsets: HashMap<Value<'c>, Vec<i128>>,
    /// Whether each is in a variable or behind an argument, and so in no other local.
    are_older: bool,
}

impl<'c> Places<'c> {
    fn has(&self, address: Value<'c>) -> bool {
        self.offsets.contains_key(&pointer::base(address))
    }
}

/// Whether a pointer is the address of a variable.
fn is_named(base: Value) -> bool {
    base.is_variable() || seeds::is_own(base)
}
