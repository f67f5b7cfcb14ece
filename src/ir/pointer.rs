//! Where a pointer comes from and where it goes, in IR that has not been optimised.

use super::{Linkage, Opcode, Slot, Type, Value};
use indexmap::IndexSet;

/// Whether a value is the address that its first operand is.
fn is_same_address(value: Value) -> bool {
    value.is(Opcode::LLVMAddrSpaceCast)
        || value.calls("llvm.ptr.annotation.")
        || value.calls("llvm.threadlocal.address")
}

/// Whether a value is an address in the object that its first operand points to.
fn is_inner_address(value: Value) -> bool {
    is_same_address(value) || value.is(Opcode::LLVMGetElementPtr)
}

/// A pointer without its casts and annotations.
pub fn plain(mut pointer: Value) -> Value {
    while is_same_address(pointer) {
        pointer = pointer.operand(0);
    }
    pointer
}

/// A pointer, and each that it is computed from by a GEP, a cast or an annotation.
pub fn path(pointer: Value) -> impl Iterator<Item = Value> {
    std::iter::successors(Some(pointer), |&one| is_inner_address(one).then(|| one.operand(0)))
}

/// The pointer that this one is computed from.
pub fn base(pointer: Value) -> Value {
    path(pointer).last().unwrap_or(pointer)
}

/// The struct and the index of the field that a `getelementptr` selects. In a global, clang 23 counts bytes.
pub fn field(gep: Value) -> Option<(Type, usize)> {
    let ty = Some(gep).filter(|gep| gep.is(Opcode::LLVMGetElementPtr))?.source_type();
    match gep.operands()[1..] {
        [first, index] if ty.is_struct() && first.is_null() => Some((ty, index.integer(false)? as usize)),
        [offset] if gep.is_constant() && ty.bits() == Some(8) => {
            let variable = Some(plain(gep.operand(0))).filter(|base| base.is_variable())?;
            variable.field_at(offset.integer(true)?.try_into().ok()?).filter(|(owner, _)| owner.name().is_some())
        }
        _ => None,
    }
}

/// Whether an address may be that of a field. Clang makes no GEP to the first field of a global, and the type of a global
/// may be only that of its initialiser.
pub fn may_be_field(address: Value) -> bool {
    let is_in_struct = |base: Value| base.is_variable() && base.value_type().innermost().is_struct();
    field(address).is_some() || address.is_constant() && is_in_struct(base(address))
}

/// The same as [`field`], for a lambda's capture.
pub fn capture(gep: Value) -> Option<(Type, usize)> {
    field(gep).filter(|(ty, _)| ty.name().is_some_and(|name| name == "class.anon" || name.starts_with("class.anon.")))
}

/// The [`path`] of an address as far as it goes from members to their structs, and not from an element to its array.
pub fn members(address: Value) -> impl Iterator<Item = Value> {
    path(address).take_while(|&part| !part.is(Opcode::LLVMGetElementPtr) || may_be_field(part))
}

/// Whether an address is that of a local, a parameter or a capture, or of a member of one, rather than an array's element.
pub fn is_own_slot(address: Value) -> bool {
    members(address).any(|part| capture(part).is_some() || (!part.is_constant() && object_type(part).is_some()))
}

/// The type of what is at an `alloca`, a global or an argument that is passed in memory.
pub fn object_type(object: Value) -> Option<Type> {
    match object.parameter_index() {
        Some(index) => object.function().attributes(Slot::Parameter(index)).into_iter().find_map(|one| one.ty()),
        None if object.is_variable() => Some(object.value_type()),
        None => object.is(Opcode::LLVMAlloca).then(|| object.allocated_type()),
    }
}

/// The pointers that are computed from `roots` alone, with those.
pub fn derived<'c>(roots: impl IntoIterator<Item = Value<'c>>) -> IndexSet<Value<'c>> {
    let mut found: IndexSet<_> = roots.into_iter().collect();
    let mut next = 0;
    while let Some(&pointer) = found.get_index(next) {
        next += 1;
        for user in pointer.users() {
            let follows = match user.opcode() {
                Some(Opcode::LLVMPHI) => user.operands().iter().all(|one| found.contains(one)),
                Some(Opcode::LLVMSelect) => user.operands()[1..].iter().all(|one| found.contains(one)),
                _ => is_inner_address(user) && user.operand(0) == pointer,
            };
            if follows {
                found.insert(user);
            }
        }
    }
    found
}

/// A value, its users, theirs, and so on up to the terminators.
pub fn with_users<'c>(values: impl IntoIterator<Item = Value<'c>>) -> IndexSet<Value<'c>> {
    let (mut all, mut next) = (IndexSet::from_iter(values), 0);
    while let Some(&one) = all.get_index(next) {
        next += 1;
        all.extend(one.each_user().filter(|user| !user.is_terminator()));
    }
    all
}

/// The loads, stores and atomic operations at or inside `roots`.
pub fn accesses<'c>(roots: impl IntoIterator<Item = Value<'c>>) -> Vec<Value<'c>> {
    let at = |pointer: Value<'c>| pointer.each_user().filter(move |user| user.address() == Some(pointer));
    derived(roots).into_iter().flat_map(at).collect::<IndexSet<_>>().into_iter().collect()
}

/// The pointers that are loaded from `roots`.
pub fn loaded<'c>(roots: impl IntoIterator<Item = Value<'c>>) -> Vec<Value<'c>> {
    accesses(roots).into_iter().filter(|access| access.is(Opcode::LLVMLoad) && access.ty().is_pointer()).collect()
}

/// Whether an instruction only keeps the books, and does nothing that the source says.
pub fn is_bookkeeping(instruction: Value) -> bool {
    let intrinsics = [
        "llvm.dbg.",
        "llvm.lifetime.",
        "llvm.var.annotation.",
        "llvm.ptr.annotation.",
        "llvm.annotation.",
        "llvm.experimental.noalias.scope.decl",
        "llvm.threadlocal.address",
        "llvm.instrprof.",
        "llvm.stacksave",
        "llvm.stackrestore",
        "llvm.fake.use",
        "llvm.ubsantrap",
    ];
    // What a sanitizer does to test a pointer, and to report.
    let tests = instruction.is(Opcode::LLVMPtrToInt)
        || instruction.is(Opcode::LLVMICmp)
        || instruction.calls("llvm.objectsize.");
    (instruction.calls("llvm.") && intrinsics.iter().any(|name| instruction.calls(name)))
        || instruction.calls("__ubsan_")
        || instruction.calls("umlaut.check.")
        || (tests && instruction.is_instruction() && instruction.metadata("nosanitize").is_some())
}

/// What a local's slot holds, if it is stored once and otherwise only read.
pub fn sole_value(slot: Value) -> Option<Value> {
    let pointers = slot.is(Opcode::LLVMAlloca).then(|| derived([slot]))?;
    let users = pointers.iter().flat_map(|pointer| pointer.each_user());
    let mut others =
        users.filter(|user| !pointers.contains(user) && !user.is(Opcode::LLVMLoad) && !is_bookkeeping(*user));
    let store = others.next().filter(|store| store.is(Opcode::LLVMStore) && plain(store.operand(1)) == slot)?;
    others.next().is_none().then(|| store.operand(0))
}

/// The store that sets a local pointer which is otherwise only read or advanced.
pub fn sole_setting(slot: Value) -> Option<Value> {
    if !slot.is(Opcode::LLVMAlloca) || !slot.allocated_type().is_pointer() {
        return None;
    }
    let is_slot = |address: Value| plain(address) == slot;
    let advances = |store: Value| {
        let old = base(store.operand(0));
        old.is(Opcode::LLVMLoad) && is_slot(old.operand(0))
    };
    let mut setting = None;
    for address in derived([slot]) {
        for user in address.each_user() {
            if user.is(Opcode::LLVMLoad) || is_bookkeeping(user) || is_slot(user) {
                continue;
            }
            let sets = user.is(Opcode::LLVMStore) && user.operand(0) != address && user.operand(0).ty().is_pointer();
            if !sets || !advances(user) && setting.replace(user).is_some() {
                return None;
            }
        }
    }
    setting
}

/// What a call goes to, past casts and aliases.
pub fn callee(call: Value) -> Value {
    let named = plain(call.callee());
    if named.is_alias() { plain(named.operand(0)) } else { named }
}

/// Whether a function is defined here, is inline, an instantiation or internal, and the user has not made it `noinline`.
pub fn is_inline(function: Value) -> bool {
    use Linkage::*;
    let has = |keyword| function.attribute(Slot::Function, keyword).is_some();
    function.is_function()
        && !function.is_declaration()
        && (function.is_local() || matches!(function.linkage(), LLVMLinkOnceODRLinkage | LLVMWeakODRLinkage | LLVMAvailableExternallyLinkage))
        // At `-O0` clang gives each function both.
        && (!has("noinline") || has("optnone"))
        && !function.name_starts_with("umlaut.check.")
}

/// The inline function that an instruction calls.
pub fn inline_callee(instruction: Value) -> Option<Value> {
    let function = callee(Some(instruction).filter(|one| one.is_call() && !one.callee().is_alias())?);
    (is_inline(function) && function.value_type() == instruction.call_type()).then_some(function)
}

/// Whether a constant is used by nothing that reaches the output: only by annotations and lists such as `llvm.used`.
pub fn is_only_listed(constant: Value) -> bool {
    if constant.is_global() {
        let name = constant.name();
        let is_called = matches!(name.as_str(), "llvm.global_ctors" | "llvm.global_dtors");
        return constant.is_variable() && !is_called && (name.starts_with("llvm.") || name.starts_with(".args"));
    }
    constant.is_constant() && constant.each_user().all(is_only_listed)
}

/// The direct calls of a function, through aliases too, and the users that take its address.
pub fn calls_and_escapes(function: Value) -> (Vec<Value>, Vec<Value>) {
    let (mut calls, mut escapes, mut names) = (IndexSet::new(), Vec::new(), vec![function]);
    while let Some(name) = names.pop() {
        for user in name.users() {
            if user.is_alias() || (user.is_expression() && user.is(Opcode::LLVMAddrSpaceCast)) {
                names.push(user);
            } else if user.is_call() && user.callee() == name && !user.arguments().contains(&name) {
                calls.insert(user);
            } else if !is_only_listed(user) {
                escapes.push(user);
            }
        }
    }
    // LLVM lists the latest use first.
    (calls.into_iter().rev().collect(), escapes)
}

pub fn calls(function: Value) -> Vec<Value> {
    calls_and_escapes(function).0
}
