//! Works out what clang left to run time although it is constant, such as the call of a `constexpr` function.

use super::{Builder, Module, Opcode, Slot, Value, edit, pointer};

/// How many calls one value may take, and how deep its expression may be.
const MAX_CALLS: usize = 256;
const MAX_DEPTH: usize = 32;

const PASSES: &std::ffi::CStr = c"simplifycfg,adce,sroa,instsimplify,simplifycfg,sroa,instsimplify,simplifycfg,\
                                  loop(loop-rotate,indvars,loop-unroll-full),sroa,sccp,adce,simplifycfg";

/// Copies the computation of a value, unless it reads a variable.
fn copy<'c>(builder: &Builder<'c>, value: Value<'c>, user: Option<Value<'c>>, depth: usize) -> Option<Value<'c>> {
    if value.is_constant() || depth > MAX_DEPTH {
        return Some(value).filter(|value| value.is_constant());
    }
    let new = match value.opcode()? {
        // A temporary that is made only to be passed by reference.
        Opcode::LLVMAlloca => {
            let call = user.filter(|user| user.is_call() && value.operand(0).is_constant())?;
            let others = value.users().into_iter().filter(|&other| other != call && !pointer::is_bookkeeping(other));
            let slot = builder.alloca(value.allocated_type());
            match others.collect::<Vec<_>>()[..] {
                [] => {}
                [store] if store.is(Opcode::LLVMStore) && store.operand(1) == value => {
                    builder.store(copy(builder, store.operand(0), None, depth + 1)?, slot);
                }
                _ => return None,
            }
            return Some(slot);
        }
        Opcode::LLVMPHI => return None,
        _ => {
            let inputs =
                if value.is_call() { [value.arguments(), vec![value.callee()]].concat() } else { value.operands() };
            let inputs: Vec<_> =
                inputs.into_iter().map(|input| copy(builder, input, Some(value), depth + 1)).collect::<Option<_>>()?;
            let new = if value.is_call() { builder.call_like(value, &[], None) } else { builder.copy(value) };
            (0..).zip(inputs).for_each(|(index, input)| new.set_operand(index, input));
            new
        }
    };
    Some(new)
}

/// Whether a call is of a function whose body here is the one that runs, and is simple enough to copy.
pub fn can_inline(call: Value) -> bool {
    let callee = call.callee();
    let is_final = |callee: Value| {
        !matches!(callee.linkage(), super::Linkage::LLVMWeakAnyLinkage | super::Linkage::LLVMLinkOnceAnyLinkage)
    };
    callee.is_function()
        && !callee.is_declaration()
        && is_final(callee)
        && callee.value_type() == call.call_type()
        && (0..callee.parameters().len() as u32)
            .all(|index| callee.attribute(Slot::Parameter(index), "byval").is_none())
        && !callee.instructions().iter().any(|one| one.is(Opcode::LLVMInvoke))
}

/// The constant that an integer or a float is, or else itself.
pub fn constant<'c>(module: &Module<'c>, value: Value<'c>) -> Value<'c> {
    if value.is_constant() || (value.ty().bits().is_none() && !value.ty().is_real()) {
        return value;
    }
    let scratch = module.declare("umlaut.fold", value.ty().function(&[]));
    let builder = Builder::at_end(scratch.add_block());
    let copied = copy(&builder, value, None, 0).map(|result| builder.ret(Some(result)));
    let mut budget = if copied.is_some() { MAX_CALLS } else { 0 };
    while budget > 0 {
        scratch
            .instructions()
            .into_iter()
            .filter(|one| pointer::is_bookkeeping(*one) && one.ty().is_void())
            .for_each(Value::erase);
        scratch.instructions().into_iter().for_each(Value::forget_source_position);
        module.run_passes(scratch, PASSES);
        let calls = scratch.instructions().into_iter().filter(|one| one.is_call() && can_inline(*one));
        let count = calls.take(budget).collect::<Vec<_>>().into_iter().map(edit::inline).count();
        budget = if count == 0 { 0 } else { budget - count };
    }
    let rest =
        scratch.instructions().into_iter().filter(|one| !one.is(Opcode::LLVMAlloca) && !pointer::is_bookkeeping(*one));
    let result = match rest.collect::<Vec<_>>()[..] {
        [only] if only.is(Opcode::LLVMRet) => Some(only.operand(0)).filter(|one| one.is_integer() || one.is_real()),
        _ => None,
    };
    scratch.erase_global();
    result.unwrap_or(value)
}
