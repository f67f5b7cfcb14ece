//! Rewrites the constants, variables and casts that LLVM's SPIR-V back end refuses or writes wrongly.

use crate::ir::{Builder, Module, Opcode, Value, edit};

/// The back end keeps the alignment of a local in a signed byte.
const LARGEST_ALIGNMENT: u32 = 64;

pub(super) fn legalise(module: &Module) {
    for variable in module.variables() {
        let Some(old) = variable.initialiser().filter(|&whole| whole != whole.ty().undefined()) else { continue };
        variable.set_initialiser(with_zeros_for_padding(old));
    }
    let all = |test: fn(Value) -> bool| module.instructions().filter(|&one| test(one)).collect::<Vec<_>>();
    all(|one| one.calls("llvm.prefetch.")).into_iter().for_each(Value::erase);
    for slot in all(|one| one.is(Opcode::LLVMAlloca) && one.alignment() > LARGEST_ALIGNMENT) {
        align_by_hand(module, slot);
    }
    all(|one| one.is(Opcode::LLVMBitCast)).into_iter().for_each(|cast| convert_mask(module, cast));
}

/// The back end cannot write a constant that has an undefined array or struct in it, as clang's padding is.
fn with_zeros_for_padding(constant: Value) -> Value {
    let ty = constant.ty();
    if constant == ty.undefined() || constant == ty.poison() || constant.is_null() {
        return ty.null();
    }
    if !ty.innermost().is_struct() {
        return constant;
    }
    let elements: Vec<_> = constant.elements().into_iter().map(with_zeros_for_padding).collect();
    match ty.element() {
        Some(element) if ty.is_array() => element.constant_array(&elements),
        _ => ty.constant_struct(&elements),
    }
}

/// Takes a larger slot, and an address in it that is aligned.
fn align_by_hand<'c>(module: &Module<'c>, old: Value<'c>) {
    let Some(count) = old.operand(0).integer(false) else { return };
    let (byte, word, alignment) = (module.integer(8), module.integer(64), u64::from(old.alignment()));
    let slot = Builder::before(old).alloca(byte.array(module.size_of(old.allocated_type()) * count as u64 + alignment));
    slot.set_alignment(LARGEST_ALIGNMENT);
    // A marker of a lifetime takes only a slot itself.
    old.users().into_iter().filter(|user| user.calls("llvm.lifetime.")).for_each(Value::erase);
    let first_use = old.block().instructions().into_iter().find(|one| one.operands().contains(&old));
    let builder = Builder::before(first_use.unwrap_or_else(|| old.block().terminator()));
    let negated = builder.binary(Opcode::LLVMSub, word.null(), builder.cast(Opcode::LLVMPtrToInt, slot, word));
    let gap = builder.binary(Opcode::LLVMAnd, negated, word.constant((alignment - 1).into()));
    edit::replace(old, builder.gep(byte, slot, &[gap]));
}

/// SPIR-V's `bool` has no bits, so a vector of them goes to or from an integer lane by lane.
fn convert_mask<'c>(module: &Module<'c>, cast: Value<'c>) {
    let (source, builder) = (cast.operand(0), Builder::before(cast));
    let lanes_of_mask = |value: Value| value.ty().lanes().filter(|_| value.ty().scalar().bits() == Some(1));
    let index = |lane: u32| module.integer(32).constant(lane.into());
    if let (Some(lanes), Some(_)) = (lanes_of_mask(source), cast.ty().bits()) {
        let bit = |lane| {
            let own = builder.cast(Opcode::LLVMZExt, builder.lane(source, index(lane)), cast.ty());
            builder.binary(Opcode::LLVMShl, own, cast.ty().constant(lane.into()))
        };
        let bits = (0..lanes).fold(cast.ty().null(), |all, lane| builder.binary(Opcode::LLVMOr, all, bit(lane)));
        edit::replace(cast, bits);
    } else if let (Some(_), Some(lanes)) = (source.ty().bits(), lanes_of_mask(cast)) {
        let truth = |lane: u32| {
            let bit = source.ty().constant(1 << lane);
            builder.equal(builder.binary(Opcode::LLVMAnd, source, bit), bit)
        };
        let mask = (0..lanes).fold(cast.ty().null(), |all, lane| builder.with_lane(all, index(lane), truth(lane)));
        edit::replace(cast, mask);
    }
}
