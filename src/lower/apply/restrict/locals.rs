//! Restricted locals. While one surely lives, it is apart from each access that none of its copies can reach.

use super::cells::{Cell, Cells};
use super::lifetimes::{Live, Local, lifetimes};
use super::origins::Origins;
use super::{MAX_POINTERS, Pointer, Set, iterations, may_be_set_apart, members, scopes};
use crate::ir::{Linkage, Opcode, Value, pointer};
use crate::lower::analysis::Analysis;
use crate::lower::ledger::Ledger;
use crate::lower::written::LeftOff;
use indexmap::{IndexMap, IndexSet};
use std::collections::{HashMap, HashSet};

/// How many calls may lie between a function and a lambda of its own that it has another run.
const MAX_CALLS: usize = 16;

/// Gives the pointers that it has no rule for in a lambda, since the closure may outlive the variable. The stores
/// that need a [fence](super::iterations) after them are added to `fences`.
pub fn give_scopes<'p, 'c>(
    analysis: &Analysis<'_, 'c>,
    ledger: &mut Ledger<'c>,
    pointers: &[&'p Pointer<'c>],
    fences: &mut Vec<Value<'c>>,
) -> Vec<(Value<'c>, &'p Pointer<'c>)> {
    let mut by_function: IndexMap<_, Vec<_>> = IndexMap::new();
    for &pointer in pointers {
        by_function.entry(pointer.task.subject.function()).or_default().push(pointer);
    }
    let (mut done, mut outliving) = (HashSet::new(), Vec::new());
    for &function in by_function.keys().flatten() {
        if done.contains(&function) {
            continue;
        }
        let functions = with_lambdas(analysis, function);
        done.extend(functions.iter().copied());
        let mut own: Vec<_> =
            functions.iter().filter_map(|&one| by_function.get(&Some(one))).flatten().copied().collect();
        for pointer in own.split_off(own.len().min(MAX_POINTERS)) {
            ledger.leave_off(
                &pointer.task,
                pointer.task.subject.function().unwrap_or(function),
                LeftOff::TooManyPointers,
            );
        }
        let mut family = Family::new(analysis, &functions, own);
        fences.extend(family.fenced.values().copied());
        for function in functions {
            let within = family.scope(ledger, function);
            let outside = family.pointers.iter().enumerate().filter(|(index, _)| within >> index & 1 == 0);
            outliving
                .extend(outside.filter(|(_, one)| one.values.contains_key(&function)).map(|(_, &one)| (function, one)));
        }
    }
    outliving
}

/// A function, and all that share captures with it.
fn with_lambdas<'c>(analysis: &Analysis<'_, 'c>, function: Value<'c>) -> IndexSet<Value<'c>> {
    let (mut functions, mut seen, mut next) = (IndexSet::from([function]), HashSet::new(), 0);
    while let Some(&function) = functions.get_index(next) {
        next += 1;
        for gep in function.instructions() {
            if pointer::capture(gep).is_some_and(|capture| seen.insert(capture)) {
                functions.extend(analysis.same_capture(gep).iter().map(|other| other.function()));
            }
        }
    }
    functions
}

/// The restricted locals of a function and its lambdas.
struct Family<'a, 'p, 'c> {
    analysis: &'a Analysis<'a, 'c>,
    pointers: Vec<&'p Pointer<'c>>,
    /// The pointers that each function declares.
    declared: HashMap<Value<'c>, Set>,
    /// Among those of the instruction's own function.
    live: HashMap<Value<'c>, Live>,
    /// By index, the store that sets each pointer which is declared in a loop and has a scope all the same.
    fenced: IndexMap<usize, Value<'c>>,
    cells: Cells<'c>,
    origins: Origins<'c>,
    /// The pointers that live throughout each call of a function.
    around: HashMap<Value<'c>, Set>,
}

impl<'a, 'p, 'c> Family<'a, 'p, 'c> {
    fn new(analysis: &'a Analysis<'a, 'c>, functions: &IndexSet<Value<'c>>, pointers: Vec<&'p Pointer<'c>>) -> Self {
        let (mut locals, mut slots): (HashMap<_, Vec<_>>, _) = (HashMap::new(), Vec::new());
        let mut fenced = IndexMap::new();
        for (index, pointer) in pointers.iter().enumerate() {
            let Some((slot, mut declaration)) = pointer.declaration() else { continue };
            let (function, flow) = (slot.function(), analysis.flow(slot.function()));
            let accesses = pointer::accesses(pointer.values.get(&function).into_iter().flatten().copied());
            let last_read = match pointer.is_parameter() {
                true => flow.instructions.last().copied(),
                false => accesses.iter().copied().max_by_key(|&access| flow.position(access)),
            };
            if let Some(setting) = iterations::place_for_fence(analysis, slot, declaration, &accesses) {
                declaration = setting;
                fenced.insert(index, setting);
            }
            let ends = slot.each_user().filter(|user| user.calls("llvm.lifetime.end")).collect();
            locals.entry(function).or_default().push(Local { set: 1 << index, declaration, ends, last_read });
            slots.push(slot);
        }
        let (mut declared, mut live) = (HashMap::new(), HashMap::new());
        for (function, locals) in locals {
            declared.insert(function, locals.iter().map(|local| local.set).sum::<Set>());
            live.extend(lifetimes(function, &analysis.flow(function), &locals));
        }
        let code: Vec<_> = functions.iter().flat_map(|function| function.instructions()).collect();
        let cells = Cells::new(analysis, &code);
        let may_live = |at: Value<'c>| {
            let others = !declared.get(&at.function()).copied().unwrap_or(0);
            others | live.get(&at).map_or(0, |live: &Live| live.maybe)
        };
        let origins = Origins::new(&cells, &code, &slots, may_live);
        Self { analysis, pointers, declared, live, fenced, cells, origins, around: HashMap::new() }
    }

    /// The pointers that surely live at each call of a function. Nothing is known if some calls cannot be seen.
    fn around_calls(&mut self, function: Value<'c>, depth: usize) -> Set {
        if let Some(&known) = self.around.get(&function) {
            return known;
        }
        self.around.insert(function, 0);
        let (calls, escapes) = pointer::calls_and_escapes(function);
        let is_inline = function.linkage() == Linkage::LLVMLinkOnceODRLinkage;
        if depth == MAX_CALLS || calls.is_empty() || !escapes.is_empty() || !(function.is_local() || is_inline) {
            return 0;
        }
        let mut set = Set::MAX;
        for call in calls {
            let caller = call.function();
            // Another unit may call an inline lambda, if it can get at the closure.
            let may_return_it =
                is_inline && (!caller.value_type().result().is_void() || caller.result_slot().is_some());
            let own = self.live.get(&call).filter(|_| !may_return_it).map_or(0, |live| live.surely);
            set &= own | self.around_calls(caller, depth + 1);
        }
        self.around.insert(function, set);
        set
    }

    /// Whether a lambda reads the variable itself, which must then be alive, rather than a copy.
    fn is_captured_by_reference(&self, pointer: &Pointer<'c>, lambda: Value<'c>) -> bool {
        let slot = pointer.declaration().map(|(slot, _)| Cell::Local(slot));
        let reads_slot = |value: &Value<'c>| value.is(Opcode::LLVMLoad) && self.cells.at(value.operand(0)) == slot;
        pointer.values.get(&lambda).is_some_and(|values| values.iter().all(reads_slot))
    }

    /// Gives scopes in one function. Returns the pointers that it has dealt with there.
    fn scope(&mut self, ledger: &mut Ledger<'c>, function: Value<'c>) -> Set {
        let (analysis, declared) = (self.analysis, self.declared.get(&function).copied().unwrap_or(0));
        let mut outer = self.around_calls(function, 0) & !declared;
        let (mut scoped, mut scopes): (Set, _) = (0, HashMap::new());
        for (index, pointer) in self.pointers.iter().enumerate() {
            let set = 1 << index;
            if declared & set == 0 && self.is_captured_by_reference(pointer, function) {
                outer |= set;
            }
            let fenced = self.fenced.get(&index).filter(|_| declared & set != 0);
            let start = match pointer.declaration() {
                // LLVM's attribute covers a parameter in its own function.
                Some((_, declaration)) if declared & set != 0 && !pointer.is_parameter() => declaration,
                _ if outer & set != 0 => analysis.after_allocas(function),
                _ => continue,
            };
            let accesses = pointer::accesses(pointer.values.get(&function).into_iter().flatten().copied());
            if accesses.is_empty() {
                continue;
            }
            if fenced.is_none() && analysis.flow(function).loop_around(start).is_some() {
                ledger.leave_off(&pointer.task, function, LeftOff::InLoop);
                continue;
            }
            let scope = pointer.declare_scope(analysis.module, fenced.map_or(start, |setting| setting.following()));
            for access in accesses {
                pointer.put_in_scope(analysis, ledger, access, scope);
            }
            scoped |= set;
            scopes.insert(index, scope);
        }

        let mut doubted = 0;
        for access in function.instructions().into_iter().filter(|&one| scoped != 0 && may_be_set_apart(analysis, one))
        {
            let Some(address) = access.address() else { continue };
            let mut apart = scoped & (outer | self.live.get(&access).map_or(0, |live| live.surely));
            apart &= !self.origins.copied(address);
            // A closure holds the pointer, and is not what that points to.
            if self.cells.at(address).is_none() {
                doubted |= apart & self.origins.returned(address);
                apart &= !self.origins.returned(address);
            }
            let list: Vec<_> = members(apart).map(|index| scopes[&index]).collect();
            scopes::extend_list(analysis.module, access, "noalias", &list);
        }
        for index in members(doubted) {
            ledger.leave_off(&self.pointers[index].task, function, LeftOff::Escaped);
        }
        declared | outer
    }
}
