//! Whether a parameter or a result of the IR is the source's value, or what the ABI has made of that.
//!
//! ```cpp
//! int last(uchar4 v);  // i32 @last(i32 %v.coerce)                 packed
//! double sum(Big v);   // double @sum(ptr byval(%struct.Big) %v)   in memory
//! ```

use super::{LeftOff, Verdict, is_named, mangling, stem};
use crate::ir::{Module, Opcode, Slot, Type, Value, pointer};

/// The attributes of a pointer that stands for a value.
const IN_MEMORY: [&str; 4] = ["byval", "sret", "byref", "inalloca"];

/// The names of the copies that a caller passes the addresses of.
const COPIES: &[&str] = &["agg.tmp", "byval-temp", "indirect-arg-temp"];

/// The type of the first number, pointer or vector at an address, where the IR shows it.
pub fn scalar_at(address: Value) -> Option<Type> {
    let address = pointer::plain(address);
    let mut ty = match pointer::field(address) {
        Some((owner, index)) => owner.field(index)?,
        None if address.is(Opcode::LLVMGetElementPtr) && is_named(address, &["arrayidx", "arrayinit.element"]) => {
            address.source_type()
        }
        None => pointer::object_type(address)?,
    };
    loop {
        match ty.innermost().field(0) {
            Some(first) => ty = first,
            None => return Some(ty.innermost()),
        }
    }
}

/// Whether a value of type `ty` at an address is other than what the source keeps there.
fn is_packed_at(address: Value, ty: Type) -> bool {
    let address = pointer::plain(address);
    let is_piece = pointer::field(address).is_some_and(|(owner, _)| owner.name().is_none());
    let is_scratch = address.is(Opcode::LLVMAlloca) && stem(address).ends_with("coerce");
    is_piece || is_scratch || scalar_at(address).is_some_and(|kept| kept != ty)
}

/// Whether a load gives a function's result or a call's argument in the type that the ABI wants.
pub fn is_packed_load(load: Value) -> bool {
    let is_passed = load.each_user().any(|user| user.is_call() || user.is(Opcode::LLVMRet));
    is_passed && is_packed_at(load.operand(0), load.ty())
}

/// For a value that a call passes or a function returns.
fn sent(value: Value) -> Verdict {
    let is_packed = match value.opcode() {
        Some(Opcode::LLVMLoad) => is_packed_at(value.operand(0), value.ty()),
        Some(Opcode::LLVMBitCast) => value.is_instruction() && !is_named(value, &["astype"]),
        _ => value.is_instruction() && value.name().starts_with("coerce."),
    };
    if is_packed { Err(LeftOff::Packed) } else { Ok(()) }
}

/// For a value that a function is passed or a call gives.
fn received(value: Value) -> Verdict {
    let unpacks = |user: Value| match user.opcode() {
        Some(Opcode::LLVMStore) if user.operand(0) == value => is_packed_at(user.operand(1), value.ty()),
        Some(Opcode::LLVMExtractValue) => true,
        // The second narrows what a definition without a prototype is passed.
        _ => user.name().starts_with("coerce.val") || value.is_argument() && is_named(user, &["arg.unpromote"]),
    };
    if value.each_user().any(unpacks) { Err(LeftOff::Packed) } else { Ok(()) }
}

pub fn is_in_memory(owner: Value, index: u32, value: Value) -> bool {
    if !value.ty().is_pointer() {
        return false;
    }
    if IN_MEMORY.iter().any(|name| owner.attribute(Slot::Parameter(index), name).is_some()) {
        return true;
    }
    // A class with a destructor is passed as a plain pointer to the caller's copy.
    if owner.is_call() {
        return value.is(Opcode::LLVMAlloca) && is_named(value, COPIES);
    }
    // A pointer of the source goes to a slot of its own.
    let is_slot = |user: Value| {
        user.is(Opcode::LLVMStore) && user.operand(0) == value && !stem(user.operand(1)).ends_with("indirect_addr")
    };
    owner.attribute(Slot::Function, "naked").is_none() && !owner.is_declaration() && !value.each_user().any(is_slot)
}

/// For a promise about a parameter of a function. The calls of one that is only declared show what it takes.
pub fn parameter(function: Value, index: u32) -> Verdict {
    let Some(value) = function.parameter(index) else { return Ok(()) };
    if is_in_memory(function, index, value) {
        return Err(LeftOff::InMemory);
    }
    // A pointer among the pieces of a class is a member of that.
    if value.ty().is_pointer() && !function.is_declaration() {
        return Ok(());
    }
    if !function.is_declaration() {
        return received(value);
    }
    pointer::calls(function).into_iter().try_for_each(|call| argument(call, index))
}

/// For a promise about what a call passes.
pub fn argument(call: Value, index: u32) -> Verdict {
    let Some(&value) = call.arguments().get(index as usize) else { return Ok(()) };
    if is_in_memory(call, index, value) {
        return Err(LeftOff::InMemory);
    }
    if value.ty().is_pointer() && pointer::field(value.address().unwrap_or(value)).is_some() {
        return Ok(());
    }
    sent(value)?;
    // A struct that is read where it lies, through a pointer that shows no type.
    let is_whole = value.is(Opcode::LLVMLoad) && scalar_at(value.operand(0)).is_none();
    if is_whole && call.attribute(Slot::Parameter(index), "noundef").is_none() { Err(LeftOff::Packed) } else { Ok(()) }
}

/// Whether a slot is that of a parameter. Only the prologue uses an argument directly.
pub fn receives_parameter(slot: Value) -> bool {
    let is_argument = |value: Value| {
        value.is_argument() || (value.is_cast() || value.is(Opcode::LLVMExtractValue)) && value.operand(0).is_argument()
    };
    let receives = |user: Value| {
        let is_whole = |from: Value| {
            stem(from) == "coerce" || is_argument(from) && pointer::object_type(pointer::plain(from)).is_some()
        };
        user.is(Opcode::LLVMStore) && is_argument(user.operand(0))
            || user.calls("llvm.memcpy") && is_whole(user.operand(1))
    };
    pointer::derived([slot]).into_iter().flat_map(Value::each_user).any(receives)
}

/// Whether a function has the shape of a covariant thunk, which Microsoft's ABI gives an ordinary name. Clang names the
/// pointer arithmetic of the source and its conversions to a base, and not a thunk's.
pub fn moves_result(function: Value) -> bool {
    let is_adjustment = |one: Value| {
        one.is(Opcode::LLVMGetElementPtr)
            && one.name().is_empty()
            && one.source_type().bits() == Some(8)
            && one.operand(0).is_call()
    };
    function.name().starts_with('?') && function.instructions().into_iter().any(is_adjustment)
}

/// The bytes of a type that are no padding. Clang shows some padding as bytes, and a union as one of its members.
fn bytes_of_members<'c>(module: &Module<'c>, ty: Type<'c>) -> u64 {
    let inner = ty.innermost();
    let may_hide_padding = inner.bits() == Some(8) || inner.name().is_some_and(|name| name.starts_with("union."));
    let each = match inner.is_struct() {
        _ if may_hide_padding => 0,
        true => inner.fields().into_iter().map(|field| bytes_of_members(module, field)).sum(),
        false => module.size_of(inner),
    };
    each * (module.size_of(ty) / module.size_of(inner).max(1))
}

/// Whether each bit of a packed parameter is a bit of a member.
pub fn has_no_padding<'c>(module: &Module<'c>, function: Value<'c>, index: u32) -> bool {
    let Some(value) = function.parameter(index) else { return false };
    let slots = value.each_user().filter_map(Value::address).map(pointer::base);
    let mut kept = slots.filter(|&slot| !stem(slot).ends_with("coerce")).filter_map(pointer::object_type);
    kept.any(|ty| !ty.may_be_scalable() && bytes_of_members(module, ty) == module.size_of(value.ty()))
}

/// For a promise about the result of a function or a call.
pub fn result(owner: Value) -> Verdict {
    if owner.is_call() {
        // `new Pair(make())` stores the packed result through a pointer that shows no type.
        let is_constructed = |user: Value| user.is(Opcode::LLVMStore) && user.operand(1).calls("_Zn");
        if owner.attribute(Slot::Result, "noundef").is_none() && owner.each_user().any(is_constructed) {
            return Err(LeftOff::Packed);
        }
        return received(owner);
    }
    if owner.is_declaration() {
        return pointer::calls(owner).into_iter().try_for_each(result);
    }
    let returns = owner.blocks().into_iter().map(|block| block.terminator()).filter(|last| last.is(Opcode::LLVMRet));
    returns.flat_map(Value::operands).try_for_each(sent)
}

/// Whether the ABI makes a pointer argument of a member of a struct.
pub fn passes_member_pointer(owner: Value) -> bool {
    // On i386 the members are arguments like any other, but for being no `noundef`.
    let values = if owner.is_call() { owner.arguments() } else { owner.parameters() };
    let has = |index: u32, name: &str| owner.attribute(Slot::Parameter(index), name).is_some();
    let is_piece = |index: u32| !has(index, "noundef") && !IN_MEMORY.iter().any(|name| has(index, name));
    if (0..).zip(&values).any(|(index, value)| value.ty().is_pointer() && is_piece(index)) {
        return true;
    }
    if owner.is_call() {
        return values.into_iter().any(|value| value.ty().is_pointer() && sent(value).is_err());
    }
    let is_member = |value: Value| {
        let is_dive = |user: Value| user.address().is_some_and(|address| is_named(address, &["coerce.dive"]));
        value.ty().is_pointer() && (received(value).is_err() || value.each_user().any(is_dive))
    };
    values.into_iter().any(is_member)
        || owner.is_declaration() && pointer::calls(owner).into_iter().any(passes_member_pointer)
}

/// Whether a call gives a class or a union as a number. The IR does not show whether that is made of bit-fields.
pub fn gives_class(call: Value) -> bool {
    call.each_user().any(|user| user.is(Opcode::LLVMStore) && is_named(user.operand(1), &["coerce.dive"]))
}

/// Whether a function or a call takes or gives a value through memory.
pub fn passes_memory(owner: Value) -> bool {
    let values = if owner.is_call() { owner.arguments() } else { owner.parameters() };
    if (0..).zip(values).any(|(index, value)| is_in_memory(owner, index, value)) {
        return true;
    }
    // What `...` takes differs from call to call.
    owner.is_function()
        && (owner.value_type().is_variadic()
            || owner.is_declaration() && pointer::calls(owner).into_iter().any(passes_memory))
}

/// Whether a function or a call touches memory through its arguments where the source shows no such access: a value
/// that is passed in memory, a lambda's captures, or the pointer to a table of virtual functions that a constructor sets.
pub fn has_hidden_accesses(owner: Value) -> bool {
    let function = if owner.is_call() { pointer::plain(owner.callee()) } else { owner };
    if passes_memory(owner) || mangling::is_structor(&function.name()) {
        return true;
    }
    let is_own_capture = |one: Value| pointer::capture(one).is_some() && is_named(one.operand(0), &["this"]);
    function.is_function()
        && mangling::is_call_operator(&function.name())
        && function.instructions().into_iter().any(is_own_capture)
}
