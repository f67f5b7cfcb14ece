//! `restrict(per_object)`: an alias scope for the pointer of each object.
//!
//! | The object | Its scope holds | And sets apart |
//! |---|---|---|
//! | A local or a parameter | While it lives | Each access that cannot be based on its pointer |
//! | Any other | In each [stretch](stretches) that leaves it alone | The accesses through an object that is surely another, to the members around it, and to variables |
//!
//! Copies of an object share its value once they are in registers, and so are never told apart from it.

use super::flatten::Was;
use super::holders::{self, Holder, Holders, Place};
use super::pointers::{choices, inputs, maybe_based, place, surely_based};
use super::seeds::{self, HOLDER, Role, Seeds};
use crate::ir::flow::Flow;
use crate::ir::{Block, CalleeSearch, Module, Opcode, Value, pointer, reach};
use crate::lower::apply::checks::Checks;
use crate::lower::apply::restrict::MAX_POINTERS;
use crate::lower::apply::restrict::lifetimes::{Local, lifetimes};
use crate::lower::apply::restrict::stretches::{is_unseen_write, stretches};
use crate::lower::apply::scopes::Scope;
use crate::lower::effects::{Touch, touches};
use crate::lower::ledger::Ledger;
use crate::lower::task::Task;
use crate::lower::written::LeftOff;
use indexmap::{IndexMap, IndexSet};
use std::collections::{HashMap, HashSet};

/// Where the value of a restricted field comes from.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Source<'c> {
    /// A pointer that an object was made of, or that came in a parameter.
    Value(Value<'c>),
    /// The same, as an element of an aggregate.
    Piece(Value<'c>, u32),
    /// A place in a parameter that is passed in memory, and never changed.
    Parameter(Place<'c>),
    /// The field of an object in memory, which may have been copied since.
    Memory(Place<'c>),
}

struct Views<'v, 'c> {
    module: &'v Module<'c>,
    seeds: &'v Seeds<'c>,
    code: Vec<Value<'c>>,
    touches: Vec<Touch<'c>>,
    flow: Flow<'c>,
    /// For each seed that does not only pass on the value of another, its source and the value that it starts from.
    sources: IndexMap<Value<'c>, (Source<'c>, Value<'c>)>,
    cycles: std::cell::RefCell<HashMap<Block<'c>, bool>>,
}

pub fn give_scopes<'c>(
    module: &Module<'c>,
    function: Value<'c>,
    seeds: &Seeds<'c>,
    holders: &Holders<'c>,
    ledger: &mut Ledger<'c>,
    checks: &mut Checks<'c>,
) {
    let code = function.instructions();
    let members: Vec<_> = code.iter().copied().filter(|&one| seeds.role(one) == Some(Role::Member)).collect();
    if holders.is_empty() && members.is_empty() {
        return;
    }
    let touches =
        code.iter().filter(|&&one| Was::of(one) != Some(Was::Invented)).flat_map(|&one| touches(module, one)).collect();
    let flow = Flow::new(function, Default::default());
    let mut views = Views { module, seeds, code, touches, flow, sources: IndexMap::new(), cycles: Default::default() };
    let mut locals: Vec<_> = members.iter().map(|&seed| (seed, seed.following(), &[][..])).collect();
    views.sources.extend(members.into_iter().map(|seed| (seed, (Source::Value(seed), seed))));
    for (holder, own) in holders {
        let found: Vec<_> = own.iter().map(|&seed| views.source(seed, holder, own)).collect();
        let first = found.iter().position(Option::is_some);
        let is_one =
            first.is_some_and(|first| found.iter().flatten().all(|one| Some(one.0) == found[first].map(|own| own.0)));
        views.sources.extend(own.iter().zip(&found).filter_map(|(&seed, &source)| Some((seed, source?))));
        match (holder, first.map(|first| own[first])) {
            (_, Some(seed)) if matches!(views.sources[&seed].0, Source::Memory(_)) => {}
            (Holder::Local { start, .. }, Some(seed)) if views.repeats(*start) => {
                ledger.leave_off(views.task(seed), seed, LeftOff::InLoop)
            }
            (Holder::Local { start, ends }, Some(seed)) if is_one => locals.push((seed, *start, ends)),
            (_, Some(seed)) => ledger.leave_off(views.task(seed), seed, LeftOff::NoFixedObject),
            _ => {}
        }
    }
    for (seed, ..) in locals.split_off(locals.len().min(MAX_POINTERS)) {
        ledger.leave_off(views.task(seed), seed, LeftOff::TooManyPointers);
    }
    let mut scopes = views.of_locals(&locals);
    scopes.extend(views.in_memory(ledger));
    for scope in scopes.into_iter().filter(|scope| !scope.own.is_empty()) {
        ledger.reach(&scope.task);
        if checks.watches_memory() { checks.keep_apart(scope) } else { scope.make(module, ledger) }
    }
}

impl<'c> Views<'_, 'c> {
    fn task(&self, seed: Value<'c>) -> &Task<'c> {
        self.seeds.task(seeds::number(seed).expect("it is a seed"))
    }

    /// Whether control can come to an instruction twice. LLVM applies a scope across the iterations of a loop.
    fn repeats(&self, value: Value<'c>) -> bool {
        let search = |block: Block<'c>| reach::reachable(block.successors(), Block::successors).contains(&block);
        value.is_instruction()
            && *self.cycles.borrow_mut().entry(value.block()).or_insert_with(|| search(value.block()))
    }

    /// `None` for a value that may come from another seed than those of its holder, which are `own`.
    fn source(&self, seed: Value<'c>, holder: &Holder<'c>, own: &[Value<'c>]) -> Option<(Source<'c>, Value<'c>)> {
        if let Holder::InMemory = holder {
            return Some((Source::Memory(place(self.module, seed.operand(HOLDER))), pointer::plain(seed)));
        }
        let (mut pending, mut seen, mut starts) = (vec![seed.operand(0)], HashSet::new(), IndexSet::new());
        while let Some(value) = pending.pop() {
            match (pointer::path(value).find(|&part| self.seeds.role(part) == Some(Role::View)), choices(value)) {
                _ if !seen.insert(value) => {}
                (Some(earlier), _) if own.contains(&earlier) => pending.push(earlier.operand(0)),
                (Some(_), _) => return None,
                (None, Some(choices)) => pending.extend(choices),
                (None, None) => _ = starts.insert(pointer::plain(value)),
            }
        }
        let [start] = Vec::from_iter(starts)[..] else { return None };
        // The ABI may pass a pointer as a number, or in an aggregate, and each copy takes it out anew.
        let start = if start.is(Opcode::LLVMIntToPtr) { start.operand(0) } else { start };
        let is_given = |value: Value| value.is_argument() || value.is_call();
        let from = match start.opcode() {
            Some(Opcode::LLVMLoad) => place(self.module, start.operand(0)),
            Some(Opcode::LLVMExtractValue) => {
                let piece = start.sole_index().filter(|_| is_given(start.operand(0)))?;
                return Some((Source::Piece(start.operand(0), piece), start));
            }
            None | Some(Opcode::LLVMGetElementPtr | Opcode::LLVMAlloca) => return Some((Source::Value(start), start)),
            _ => return is_given(start).then_some((Source::Value(start), start)),
        };
        let is_parameter = from.0.is_argument() && seeds::is_own(from.0);
        let source = match is_parameter && holders::settings(self.module, from).is_some_and(|all| all.is_empty()) {
            true => Source::Parameter(from),
            // The user reads a pointer, and a pass reads the pieces of an object that is copied.
            false if Was::of(start) == Some(Was::Value) => Source::Value(start),
            false => Source::Memory(from),
        };
        Some((source, start))
    }

    fn is_of_other(&self, value: Value<'c>, source: Source<'c>) -> bool {
        self.sources.get(&value).is_some_and(|own| own.0 != source)
    }

    /// `locals` has a seed of each holder, with the start and the ends of its life.
    fn of_locals(&self, locals: &[(Value<'c>, Value<'c>, &[Value<'c>])]) -> Vec<Scope<'c>> {
        let local = |(index, &(_, declaration, ends)): (usize, &(_, _, &[_]))| Local {
            set: 1 << index,
            declaration,
            ends: ends.to_vec(),
            last_read: self.code.last().copied(),
        };
        let live =
            lifetimes(self.code[0].function(), &self.flow, &locals.iter().enumerate().map(local).collect::<Vec<_>>());
        let mut scopes = Vec::new();
        for (index, &(seed, start, ends)) in locals.iter().enumerate() {
            let (source, value) = self.sources[&seed];
            let own: Vec<_> = self.sources.iter().filter(|(_, own)| own.0 == source).map(|(&seed, _)| seed).collect();
            let through = surely_based(&own, |one| self.is_of_other(one, source));
            let mut based = maybe_based(&self.code, &own, |_| false);
            // A copy of the object takes the value along without a seed. Another local may be made of the same array.
            based.extend(match source {
                Source::Parameter(from) => self.copied_from(from),
                Source::Piece(whole, index) => {
                    let is_other =
                        |one: Value<'c>| one.sole_index().is_some_and(|own| own != index && one.operand(0) == whole);
                    maybe_based(&self.code, &[whole], is_other)
                }
                _ => maybe_based(&self.code, &[value], |one| !ends.is_empty() && self.is_of_other(one, source)),
            });
            let mut scope = Scope::new(self.task(seed), start);
            for &touch in self.touches.iter().filter(|touch| live[&touch.instruction].surely >> index & 1 == 1) {
                if through.contains(&touch.address) {
                    scope.own.push(touch);
                } else if !based.contains(&touch.address) {
                    scope.others.push(touch);
                }
            }
            scopes.push(scope);
        }
        scopes
    }

    /// What may be based on the pointer at a place in a parameter, by way of a copy of that.
    fn copied_from(&self, (base, offset): Place<'c>) -> HashSet<Value<'c>> {
        let end = offset + i128::from(self.module.size_of(base.ty()));
        let is_read = |touch: &Touch<'c>| {
            let (own, start) = place(self.module, touch.address);
            own != base || start < end && touch.size.integer(false).is_none_or(|size| offset < start + size)
        };
        let all = self.code.iter().flat_map(|&one| touches(self.module, one));
        let reads: Vec<_> = all
            .filter(|touch| pointer::base(touch.address) == base && is_read(touch))
            .map(|touch| touch.instruction)
            .collect();
        let mut found = maybe_based(&self.code, &reads, |_| false);
        // A block copy takes it to memory.
        if reads.iter().any(|read| read.is_call()) {
            found.extend(inputs(&self.code));
        }
        found
    }

    fn in_memory(&self, ledger: &mut Ledger<'c>) -> Vec<Scope<'c>> {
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
        let places: Vec<_> = reads.keys().copied().collect();
        let barriers =
            self.code.iter().copied().filter(|&one| self.may_set(one, &places, &through_any, &callees)).collect();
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

    /// Whether an instruction may set the field at one of some places.
    fn may_set(
        &self,
        instruction: Value<'c>,
        places: &[Place<'c>],
        through: &IndexSet<Value<'c>>,
        callees: &CalleeSearch<'c>,
    ) -> bool {
        let module = self.module;
        // A field is set only as a pointer, or by a copy of its object.
        let written = |one: Value<'c>| {
            let is_other = one.is(Opcode::LLVMStore) && Was::of(one).is_some() && !one.operand(0).ty().is_pointer();
            let is_real = one.is(Opcode::LLVMStore) && one.operand(0).ty().scalar().is_real();
            touches(module, one).into_iter().find(|touch| touch.writes && !is_other && !is_real)
        };
        if instruction.is_atomic() || instruction.is_pad() || is_unseen_write(instruction) {
            return true;
        }
        if instruction.calls("llvm.lifetime.") {
            return places.iter().any(|from| instruction.arguments().last() == Some(&pointer::base(from.0)));
        }
        let Some(touch) = written(instruction) else {
            let sets = |one: Value<'c>| {
                one.is_atomic()
                    || is_unseen_write(one)
                    || written(one).is_some_and(|touch| !pointer::base(touch.address).is(Opcode::LLVMAlloca))
            };
            return instruction.is_call()
                && !pointer::is_bookkeeping(instruction)
                && callees.finds(pointer::callee(instruction), sets);
        };
        let (base, start) = place(module, touch.address);
        let is_apart = |&from: &Place<'c>| {
            let is_read = |part: Value<'c>| self.sources.get(&part).is_some_and(|own| own.0 == Source::Memory(from));
            let is_before = touch.size.integer(false).is_some_and(|size| start + size <= from.1);
            let advances = (base, start) == from
                && instruction.is(Opcode::LLVMStore)
                && pointer::path(instruction.operand(0)).any(is_read);
            match base == from.0 {
                true => is_before || start >= from.1 + i128::from(module.size_of(base.ty())) || advances,
                false => {
                    pointer::base(base).is(Opcode::LLVMAlloca)
                        && (is_named(from.0) || from.0.is_argument())
                        && pointer::base(base) != from.0
                }
            }
        };
        !through.contains(&touch.address) && !places.iter().all(is_apart)
    }
}

/// Whether a pointer is the address of a variable.
fn is_named(base: Value) -> bool {
    base.is_variable() || seeds::is_own(base)
}
