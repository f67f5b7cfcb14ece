//! `restrict(per_object)`: an alias scope for the pointer of each object.
//!
//! | The object | Sets apart | In |
//! |---|---|---|
//! | A local or a parameter | Each access that cannot be based on its pointer | [`locals`] |
//! | Any other | The accesses through an object that is surely another, to the members around it, and to variables | [`in_memory`] |
//!
//! Copies of an object share its value once they are in registers, and so are never told apart from it.

mod holders;
mod in_memory;
mod locals;

use super::flatten::Was;
use super::pointers::{Place, choices, place};
use super::seeds::{self, HOLDER, Role, Seeds};
use crate::ir::flow::Flow;
use crate::ir::{Block, Module, Opcode, Value, pointer, reach};
use crate::lower::apply::checks::Checks;
use crate::lower::apply::restrict::MAX_POINTERS;
use crate::lower::effects::{Touch, touches};
use crate::lower::ledger::Ledger;
use crate::lower::task::Task;
use crate::lower::written::LeftOff;
use holders::Holder;
use indexmap::{IndexMap, IndexSet};
use std::collections::HashSet;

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
    /// The seeds through which the value of a local holder goes, once that is set.
    firsts: HashSet<Value<'c>>,
    /// The blocks that control can come to twice.
    cycles: HashSet<Block<'c>>,
}

pub fn give_scopes<'c>(
    module: &Module<'c>,
    function: Value<'c>,
    seeds: &Seeds<'c>,
    ledger: &mut Ledger<'c>,
    checks: &mut Checks<'c>,
) {
    let holders = holders::find(module, function, seeds);
    let code = function.instructions();
    let members: Vec<_> = code.iter().copied().filter(|&one| seeds.role(one) == Some(Role::Member)).collect();
    if holders.is_empty() && members.is_empty() {
        return;
    }
    let touches =
        code.iter().filter(|&&one| Was::of(one) != Some(Was::Invented)).flat_map(|&one| touches(module, one)).collect();
    let flow = Flow::new(function, Default::default());
    let firsts =
        holders.iter().filter(|(holder, _)| matches!(holder, Holder::Local { .. })).map(|(_, own)| own[0]).collect();
    let cycles = reach::blocks_in_cycles(function);
    let mut views = Views { module, seeds, code, touches, flow, sources: IndexMap::new(), firsts, cycles };
    let mut locals: Vec<_> = members.iter().map(|&seed| (seed, seed.following(), &[][..])).collect();
    views.sources.extend(members.into_iter().map(|seed| (seed, (Source::Value(seed), seed))));
    let fields =
        holders.iter().filter(|(holder, _)| matches!(holder, Holder::InMemory)).filter_map(|(_, own)| own.first());
    let fields: HashSet<_> = fields.map(|seed| place(module, seed.operand(HOLDER))).collect();
    // The starts and ends of locals that have copied what is not known to be a view.
    let mut lives = HashSet::new();
    for (holder, own) in &holders {
        let found: Vec<_> = own.iter().filter_map(|&seed| Some((seed, views.source(seed, holder, own)?))).collect();
        let Some(&(seed, (source, _))) = found.first() else { continue };
        let is_one = found.iter().all(|(_, other)| other.0 == source);
        let is_view = |source| matches!(source, Source::Memory(from) if fields.contains(&from));
        match (holder, source) {
            _ if found.iter().all(|(_, own)| is_view(own.0)) => {}
            (Holder::Local { start, ends }, Source::Memory(_)) if is_one => {
                lives.extend(ends.iter().chain([start]));
                views.sources.extend(found.into_iter().map(|(seed, _)| (seed, (source, seed))));
                continue;
            }
            (Holder::Local { start, .. }, _) if views.repeats(*start) => {
                ledger.leave_off(views.task(seed), seed, LeftOff::InLoop)
            }
            (Holder::Local { start, ends }, _) if is_one && seed == own[0] => locals.push((seed, *start, ends)),
            _ => ledger.leave_off(views.task(seed), seed, LeftOff::NoFixedObject),
        }
        views
            .sources
            .extend(found.into_iter().filter(|(_, own)| is_view(own.0) || !matches!(own.0, Source::Memory(_))));
    }
    for (seed, ..) in locals.split_off(locals.len().min(MAX_POINTERS)) {
        ledger.leave_off(views.task(seed), seed, LeftOff::TooManyPointers);
    }
    let mut scopes = views.of_locals(&locals);
    scopes.extend(views.in_memory(ledger, lives));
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
        value.is_instruction() && self.cycles.contains(&value.block())
    }

    /// `None` for a value that may come from another seed than those of its holder, which are `own`.
    fn source(
        &self,
        seed: Value<'c>,
        holder: &Holder<'c>,
        own: &IndexSet<Value<'c>>,
    ) -> Option<(Source<'c>, Value<'c>)> {
        if let Holder::InMemory = holder {
            return Some((Source::Memory(place(self.module, seed.operand(HOLDER))), pointer::plain(seed)));
        }
        let (mut pending, mut seen, mut starts) = (vec![seed.operand(0)], HashSet::new(), IndexSet::new());
        while let Some(value) = pending.pop() {
            match (pointer::path(value).find(|&part| self.seeds.role(part) == Some(Role::View)), choices(value)) {
                _ if !seen.insert(value) => {}
                (Some(earlier), _) if own.contains(&earlier) => pending.push(earlier.operand(0)),
                // A copy of a local.
                (Some(earlier), _) if earlier == value && self.firsts.contains(&earlier) => {
                    pending.push(earlier.operand(0))
                }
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
}
