//! Inlines the functions that a seeded pointer passes through, and keeps the locals of the result in registers. Then one
//! function shows the whole way from the seed to each access, also through iterators and temporaries.
//!
//! LLVM's own inliner does it, at the calls that are marked here and no others.

use super::pointers::place;
use super::seeds::{HOLDER, Role, Seeds, WRITTEN, is_own};
use crate::ir::{CalleeSearch, Linkage, Metadata, Module, Opcode, Slot, Type, Value, pointer};
use crate::lower::trace::place_of_user;
use crate::lower::written::{Access, Written, abi, mangling};
use indexmap::IndexSet;
use std::collections::{HashMap, HashSet};

/// Each round inlines one level of calls.
const MAX_ROUNDS: usize = 32;
/// In instructions, the largest function with several calls that is inlined: for metadata or a check, for a view's
/// pointer, and for the object that holds that. A view only promises speed, which code that is larger would cost.
const MAX_CALLEE: usize = 1000;
const MAX_ALGORITHM: usize = 200;
const MAX_ACCESSOR: usize = 60;
/// The size at which nothing more is inlined into a function.
const MAX_CALLER: usize = 20_000;

/// What an access or a slot was, before passes made that hard to tell. An access that they made is none of these.
#[derive(Clone, Copy, PartialEq)]
pub enum Was {
    /// An access of one value of the user's.
    Value,
    /// An access that no promise may land on.
    Invented,
    /// A store beside a union or raw storage. It may end the life of an object in that, as the flag of an `optional` does.
    InContainer,
    Parameter,
}

impl Was {
    const ALL: [Self; 4] = [Self::Value, Self::Invented, Self::InContainer, Self::Parameter];

    pub fn of(instruction: Value) -> Option<Self> {
        let number = instruction.metadata(WRITTEN)?.operands().first()?.constant()?.integer(false)?;
        Self::ALL.get(number as usize).copied()
    }

    fn node<'c>(self, module: &Module<'c>) -> Metadata<'c> {
        module.node(&[module.integer(8).constant(self as i128).to_metadata()])
    }
}

pub fn run<'c>(module: &Module<'c>, seeds: &Seeds<'c>) {
    swap_attributes(module, true);
    let (mut noted, mut simple, mut waiting) = (HashSet::new(), HashSet::new(), 0);
    for round in 0..=MAX_ROUNDS {
        let mut hosts = seeds.hosts(module);
        hosts.retain(|&host| !is_dead(host));
        for &host in hosts.iter().filter(|&&host| simple.insert(host)) {
            note_what_is_written(module, host, &mut noted);
            simplify(module, host);
        }
        let mut inliner = Inliner { module, seeds, sizes: HashMap::new(), verdicts: HashMap::new() };
        let mut calls = IndexSet::new();
        for (call, limit) in hosts.into_iter().flat_map(|host| wanted_calls(module, host, seeds)) {
            calls.extend((!calls.contains(&call) && inliner.takes(call, limit)).then_some(call));
        }
        let is_new = |call: &&Value| call.attribute(Slot::Function, "alwaysinline").is_none();
        // The others have come along in a body that was inlined, or LLVM has refused them.
        if round == MAX_ROUNDS
            || !calls.iter().any(|call| is_new(&call)) && (calls.is_empty() || calls.len() == waiting)
        {
            break;
        }
        waiting = calls.len();
        for call in calls {
            note_what_is_written(module, call.function(), &mut noted);
            simple.remove(&call.function());
            let callee = pointer::inline_callee(call).expect("only such calls are wanted");
            note_what_is_written(module, callee, &mut noted);
            call.add_attribute(Slot::Function, module.keyword("alwaysinline", 0));
        }
        module.run_module_passes(c"always-inline");
    }
    swap_attributes(module, false);
}

/// Hides from the pass what the user has asked to be inlined, or shows it again.
fn swap_attributes(module: &Module, hides: bool) {
    for owner in module.functions().into_iter().chain(module.instructions().filter(|one| one.is_call())) {
        for attribute in owner.attributes(Slot::Function) {
            for (keyword, hidden) in [("alwaysinline", "umlaut.alwaysinline"), ("flatten", "umlaut.flatten")] {
                if hides && attribute.is(keyword) {
                    owner.remove_attribute(Slot::Function, keyword);
                    owner.add_attribute(Slot::Function, module.text_attribute(hidden.as_bytes(), b""));
                } else if !hides && attribute.key().is_some_and(|key| key == hidden.as_bytes()) {
                    owner.remove_text_attribute(Slot::Function, hidden);
                    owner.add_attribute(Slot::Function, module.keyword(keyword, 0));
                }
            }
        }
    }
}

/// Whether a function has been inlined at all its calls.
pub fn is_dead(function: Value) -> bool {
    let is_on_demand = function.is_local() || function.linkage() == Linkage::LLVMLinkOnceODRLinkage;
    is_on_demand && !function.is_used()
}

pub fn simplify<'c>(module: &Module<'c>, function: Value<'c>) {
    let unoptimised = function.attribute(Slot::Function, "optnone");
    function.remove_attribute(Slot::Function, "optnone");
    module.run_passes(function, c"sroa<preserve-cfg>,instsimplify");
    unoptimised.inspect(|&attribute| function.add_attribute(Slot::Function, attribute));
    // SROA makes `*(c ? &local : p)` two loads and a choice.
    let is_speculated = |one: &Value| one.is(Opcode::LLVMLoad) && one.name().contains(".sroa.speculate.load");
    for load in function.instructions().into_iter().filter(is_speculated) {
        load.set_metadata(WRITTEN, Some(Was::Invented.node(module)));
    }
}

fn note_what_is_written<'c>(module: &Module<'c>, function: Value<'c>, noted: &mut HashSet<Value<'c>>) {
    if !noted.insert(function) {
        return;
    }
    let mut written = Written::default();
    written.is_cxx = true;
    for instruction in function.instructions() {
        let was = match instruction.address().map(|_| written.access(instruction)) {
            Some(Access::Value) if is_in_container(module, instruction) => Was::InContainer,
            Some(Access::Value) => Was::Value,
            Some(Access::Other(_)) => Was::Invented,
            None if instruction.is(Opcode::LLVMAlloca) && abi::receives_parameter(instruction) => Was::Parameter,
            _ => continue,
        };
        instruction.set_metadata(WRITTEN, Some(was.node(module)));
    }
}

fn is_in_container<'c>(module: &Module<'c>, access: Value<'c>) -> bool {
    let owner = access.address().and_then(|address| pointer::field(pointer::plain(address)));
    access.is(Opcode::LLVMStore) && owner.is_some_and(|(ty, _)| has_storage(module, ty))
}

/// Whether a type has a union or an array of bytes with room for a pointer.
fn has_storage<'c>(module: &Module<'c>, ty: Type<'c>) -> bool {
    let is_raw =
        ty.name().is_some_and(|name| name.starts_with("union.")) || ty.is_array() && ty.innermost().bits() == Some(8);
    match is_raw {
        true => module.size_of(ty) >= module.size_of(module.pointer(0)),
        false => ty.innermost().fields().into_iter().any(|field| has_storage(module, field)),
    }
}

/// The calls in a function, and of it, behind which its seeded pointers go on. Each has the size that is worth it.
fn wanted_calls<'c>(module: &Module<'c>, host: Value<'c>, seeds: &Seeds<'c>) -> Vec<(Value<'c>, usize)> {
    let code = host.instructions();
    let (mut pointers, mut views, mut holders) = (Vec::new(), Vec::new(), Vec::new());
    let (mut inward, mut outward) = (0, 0);
    for (seed, role) in code.iter().filter_map(|&one| Some((one, seeds.role(one)?))) {
        match role {
            Role::Caller if place_of_user(seed).is_none() => outward = MAX_CALLEE,
            Role::Caller | Role::Code => {}
            Role::Check(_) => inward = MAX_CALLEE,
            Role::View => {
                let base = pointer::base(place(module, seed.operand(HOLDER)).0);
                outward = outward.max(if is_callers(base) { MAX_ACCESSOR } else { 0 });
                holders.push(base);
                views.push(seed);
            }
            Role::Member => views.push(seed),
            Role::Holder => pointers.extend(pointer::loaded([seed]).into_iter().chain([seed])),
            Role::Accesses => pointers.push(seed),
        }
    }
    let kinds = [(spread(pointers), MAX_CALLEE), (spread(views), MAX_ALGORITHM), (spread(holders), MAX_ACCESSOR)];
    for (values, limit) in &kinds[..2] {
        if values.iter().any(|&value| value.each_user().any(|user| is_way_out(user, value))) {
            outward = outward.max(*limit);
        }
    }
    let limit = |call: Value<'c>| {
        let taken = kinds.iter().filter(|(values, _)| call.arguments().iter().any(|one| values.contains(one)));
        taken.map(|kind| kind.1).fold(inward, usize::max)
    };
    let own = code.iter().filter(|&&one| pointer::inline_callee(one).is_some()).map(|&call| (call, limit(call)));
    own.chain(pointer::calls(host).into_iter().map(|call| (call, outward))).filter(|&(_, limit)| limit > 0).collect()
}

/// Whether an address is of an object that the caller has passed a pointer to, also in a closure or as a number.
fn is_callers<'c>(base: Value<'c>) -> bool {
    let source = |&value: &Value<'c>| {
        let is_step = value.is_cast() || value.is(Opcode::LLVMLoad) || value.is(Opcode::LLVMExtractValue);
        is_step.then(|| pointer::base(value.operand(0)))
    };
    !is_own(base) && std::iter::successors(Some(base), source).any(Value::is_argument)
}

/// Whether a value is returned, or stored where the caller finds it.
fn is_way_out<'c>(user: Value<'c>, value: Value<'c>) -> bool {
    let stores = user.is(Opcode::LLVMStore) && user.operand(0) == value;
    let copies = user.calls("llvm.memcpy") && pointer::base(value).is(Opcode::LLVMAlloca) && user.operand(1) == value;
    user.is(Opcode::LLVMRet) || (stores || copies) && pointer::base(user.operand(stores.into())).is_argument()
}

/// The values that may be or hold one of some pointers, and the addresses of the locals that do.
fn spread(starts: Vec<Value>) -> IndexSet<Value> {
    use Opcode::*;
    let (mut found, mut next) = (IndexSet::from_iter(starts.into_iter().filter(|one| !one.is_constant())), 0);
    let local = |address| Some(pointer::base(address)).filter(|base| base.is(LLVMAlloca));
    while let Some(&value) = found.get_index(next) {
        next += 1;
        for user in value.users() {
            found.extend(match user.opcode() {
                Some(LLVMPHI | LLVMSelect | LLVMInsertValue | LLVMExtractValue) => Some(user),
                Some(LLVMLoad) => local(value).map(|_| user).filter(|_| !user.ty().scalar().is_real()),
                Some(LLVMStore) if user.operand(0) == value => local(user.operand(1)),
                _ if user.calls("llvm.memcpy") && user.operand(1) == value => local(value).and(local(user.operand(0))),
                _ => (user.is_cast() || pointer::path(user).nth(1) == Some(value)).then_some(user),
            });
        }
    }
    found
}

struct Inliner<'i, 'c> {
    module: &'i Module<'c>,
    seeds: &'i Seeds<'c>,
    sizes: HashMap<Value<'c>, usize>,
    /// Whether each function can be inlined at all.
    verdicts: HashMap<Value<'c>, bool>,
}

impl<'c> Inliner<'_, 'c> {
    fn takes(&mut self, call: Value<'c>, limit: usize) -> bool {
        let Some(callee) = pointer::inline_callee(call) else { return false };
        let caller = call.function();
        let [inner, outer] =
            [callee, caller].map(|one| *self.sizes.entry(one).or_insert_with(|| one.instructions().len()));
        let is_small = inner <= limit || pointer::calls(callee).len() == 1;
        let is_barred = call.is_must_tail() || call.attribute(Slot::Function, "noinline").is_some();
        // Only the call shows that a view in memory ends there.
        let ends_life = mangling::is_destructor(&callee.name())
            && call.arguments().first().is_some_and(|&object| !pointer::base(object).is(Opcode::LLVMAlloca));
        if is_dead(caller)
            || ends_life
            || !is_small
            || outer > MAX_CALLER
            || is_barred
            || !is_compatible(self.module, caller, callee)
        {
            return false;
        }
        let is_taken = *self.verdicts.entry(callee).or_insert_with(|| can_be_inlined(callee, self.seeds));
        self.sizes.insert(caller, outer + if is_taken { inner } else { 0 });
        is_taken
    }
}

/// A seed that speaks of a whole call of its function keeps that a function.
fn can_be_inlined<'c>(function: Value<'c>, seeds: &Seeds<'c>) -> bool {
    let needs_frame = |one: Value<'c>| {
        one.calls("llvm.va_start")
            || one.is_call() && (one.is_must_tail() || one.attribute(Slot::Function, "returns_twice").is_some())
            || matches!(seeds.role(one), Some(Role::Member | Role::Check(_)))
    };
    !function.is_coroutine()
        && function.attribute(Slot::Function, "naked").is_none()
        && !function.has_block_address()
        && !function.instructions().into_iter().any(needs_frame)
        && !CalleeSearch::default().finds(function, |one| one.is_call() && one.callee() == function)
}

/// LLVM does not ask this of a call that it must inline.
fn is_compatible<'c>(module: &Module<'c>, caller: Value<'c>, callee: Value<'c>) -> bool {
    let text = |function: Value, key: &str| function.text_attribute(Slot::Function, key).unwrap_or_default();
    let (offered, needed) = (text(caller, "target-features"), text(callee, "target-features"));
    let modes = |function: Value<'c>| {
        let all = function.attributes(Slot::Function).into_iter().map(|attribute| module.spell_attribute(attribute));
        all.filter(|one| ["sanitize", "strictfp", "denormal", "\"aarch64_"].iter().any(|part| one.contains(part)))
            .collect::<Vec<_>>()
    };
    needed.split(',').filter(|one| one.starts_with('+')).all(|feature| offered.split(',').any(|one| one == feature))
        && text(callee, "instrument-function-entry").is_empty()
        && modes(caller) == modes(callee)
}
