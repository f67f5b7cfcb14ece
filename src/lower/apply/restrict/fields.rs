//! Restricted fields and globals. A copy of one may have been made before the function began, so few accesses are
//! proven not to be based on it. And the promise holds only in one [stretch](super::stretches) at a time.

use super::stretches::{Barriers, stretches};
use super::{MAX_POINTERS, Pointer, copies, may_be_set_apart, scopes};
use crate::ir::{Opcode, Type, Value, pointer};
use crate::lower::analysis::Analysis;
use crate::lower::ledger::Ledger;
use crate::lower::written::{LeftOff, abi, openmp};
use indexmap::{IndexMap, IndexSet};
use std::collections::{HashMap, HashSet};

/// What an address is in.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Root<'c> {
    /// A local, a global or a closure.
    Named(Value<'c>),
    /// What a local that is set once points to, and whether that local is a parameter.
    Behind(Value<'c>, bool),
    Unknown,
}

#[derive(Default)]
struct Roots<'c>(HashMap<Value<'c>, Root<'c>>);

impl<'c> Roots<'c> {
    fn of(&mut self, address: Value<'c>) -> Root<'c> {
        let base = pointer::base(address);
        if pointer::object_type(base).is_some() || pointer::path(address).any(|part| pointer::capture(part).is_some()) {
            return Root::Named(base);
        }
        if !base.is(Opcode::LLVMLoad) {
            return Root::Unknown;
        }
        let slot = pointer::plain(base.operand(0));
        let read = || pointer::sole_value(slot).map_or(Root::Unknown, |value| Root::Behind(slot, value.is_argument()));
        *self.0.entry(slot).or_insert_with(read)
    }
}

/// The class of the outermost object that an address is a member of.
fn class_of(address: Value) -> Option<Type> {
    let outermost = pointer::path(address).filter(|part| part.is(Opcode::LLVMGetElementPtr)).last()?;
    pointer::field(outermost).map(|(class, _)| class)
}

/// What one function shows of a restricted pointer.
struct Uses<'c> {
    /// The objects that it is read from.
    holders: HashSet<Root<'c>>,
    /// The classes whose members are accessed through it.
    pointees: HashSet<Type<'c>>,
    /// Whether all its holders are made in this function, so that no parameter is based on it.
    is_fresh: bool,
}

impl<'c> Uses<'c> {
    fn is_apart_from(&self, root: Root<'c>, class: Option<Type<'c>>) -> bool {
        match root {
            Root::Named(_) => true,
            Root::Behind(_, true) if self.is_fresh => true,
            // In a list, the object that holds one `next` is what another points to.
            Root::Behind(..) => self.holders.contains(&root) && class.is_some_and(|one| !self.pointees.contains(&one)),
            Root::Unknown => false,
        }
    }
}

/// Where a value of a restricted pointer was read from.
fn source(value: Value) -> Value {
    let load = pointer::plain(value);
    load.address().unwrap_or(load)
}

/// How long a local that holds a restricted pointer lives.
#[derive(Clone, Copy, PartialEq)]
enum Lifetime {
    /// Until `llvm.lifetime.end`.
    Marked,
    /// As long as the function runs.
    Parameter,
    Unknown,
}

fn lifetime(slot: Value) -> Lifetime {
    if pointer::derived([slot]).into_iter().flat_map(Value::each_user).any(|user| user.calls("llvm.lifetime.")) {
        Lifetime::Marked
    } else if abi::receives_parameter(slot) {
        Lifetime::Parameter
    } else {
        Lifetime::Unknown
    }
}

pub fn give_scopes<'c>(
    analysis: &Analysis<'_, 'c>,
    ledger: &mut Ledger<'c>,
    barriers: &mut Barriers<'c>,
    function: Value<'c>,
    pointers: &[&Pointer<'c>],
) {
    let (mut roots, mut reads, mut all_uses) = (Roots::default(), HashMap::new(), Vec::new());
    let mut lifetimes = HashMap::new();
    // OpenMP makes a local of a variable that is older than the function, and parameters of the others.
    let is_outlined = openmp::is_outlined(function) || openmp::is_helper(function);
    // The pairs that are one pointer with two directives.
    let mut same = HashSet::new();
    for (index, pointer) in pointers.iter().enumerate() {
        let mut uses = Uses { holders: HashSet::new(), pointees: HashSet::new(), is_fresh: !is_outlined };
        for &value in &pointer.values[&function] {
            let base = pointer::base(source(value));
            let own = base.is(Opcode::LLVMAlloca).then(|| *lifetimes.entry(base).or_insert_with(|| lifetime(base)));
            if own == Some(Lifetime::Unknown) {
                ledger.leave_off(&pointer.task, function, LeftOff::UnknownLifetime);
                continue;
            }
            if let Some(other) = reads.insert(value, index) {
                same.extend([(index, other), (other, index)]);
            }
            uses.is_fresh &= own == Some(Lifetime::Marked);
            uses.holders.insert(roots.of(source(value)));
        }
        all_uses.push(uses);
    }

    let (code, slots) = (function.instructions(), lifetimes.into_keys().collect());
    let sources = copies::sources(&code, reads.keys().copied());
    for (&value, read) in &sources {
        let members = pointer::derived([value]).into_iter().filter_map(pointer::field);
        all_uses[reads[read]].pointees.extend(members.map(|(class, _)| class));
    }
    let found = code.iter().copied().filter(|&one| barriers.is_barrier(one, &sources, &slots)).collect();
    let starts = stretches(function, &analysis.flow(function), &found);

    // The accesses of each stretch, each with the pointer that it goes through.
    let mut by_stretch: IndexMap<_, Vec<_>> = IndexMap::new();
    for access in code {
        let Some((address, &start)) = access.address().zip(starts.get(&access)) else { continue };
        match pointer::path(address).find_map(|part| sources.get(&part).copied()) {
            Some(read) if starts.get(&read) != Some(&start) => {
                ledger.leave_off(&pointers[reads[&read]].task, access, LeftOff::MayHaveChanged);
            }
            read => by_stretch.entry(start).or_default().push((access, address, read.map(|read| reads[&read]))),
        }
    }

    let (mut scoped, mut unproven, mut busy_stretches) = (IndexSet::new(), IndexSet::new(), 0);
    for (start, mut accesses) in by_stretch {
        let start = if start.is(Opcode::LLVMAlloca) { analysis.after_allocas(function) } else { start };
        let mut own = IndexMap::new();
        for &(access, _, through) in &accesses {
            let Some(index) = through else { continue };
            if analysis.flow(function).loop_around(start).is_some() {
                ledger.leave_off(&pointers[index].task, access, LeftOff::InLoop);
                continue;
            }
            if own.len() == MAX_POINTERS && !own.contains_key(&index) {
                ledger.leave_off(&pointers[index].task, access, LeftOff::TooManyPointers);
                continue;
            }
            let scope = *own.entry(index).or_insert_with(|| pointers[index].declare_scope(analysis.module, start));
            pointers[index].put_in_scope(analysis, ledger, access, scope);
        }
        scoped.extend(own.keys().copied());
        accesses.retain(|&(access, ..)| may_be_set_apart(analysis, access));
        busy_stretches += usize::from(!accesses.is_empty());
        for (access, address, through) in accesses {
            let (root, class) = (roots.of(address), class_of(address));
            let is_apart = |index: usize| match through {
                Some(other) => {
                    !pointers[index].identity.may_be(&pointers[other].identity) && !same.contains(&(index, other))
                }
                None => all_uses[index].is_apart_from(root, class),
            };
            let mut list = Vec::new();
            for (&index, &scope) in &own {
                if is_apart(index) {
                    list.push(scope);
                } else if through.is_none() {
                    unproven.insert(index);
                }
            }
            scopes::extend_list(analysis.module, access, "noalias", &list);
        }
    }
    for index in unproven {
        ledger.leave_off(&pointers[index].task, function, LeftOff::MayBeCopy);
    }
    for index in scoped.into_iter().filter(|_| busy_stretches > 1) {
        ledger.leave_off(&pointers[index].task, function, LeftOff::Interrupted);
    }
}
