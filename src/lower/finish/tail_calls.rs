//! Guaranteed tail calls under `tailcc`, where the signatures may differ. Clang's own attribute refuses those.
//!
//! Clang has written the call, and then a jump through the clean-ups to the one `ret`. That way must do nothing.

use crate::ir::{Builder, Opcode, Value, edit, pointer};
use crate::lower::Outcome;
use std::collections::HashMap;

pub fn guarantee(call: Value) -> Outcome {
    let function = call.function();
    if call.is_must_tail() {
        return Ok(());
    }
    if call.ty() != function.value_type().result()
        || function.result_slot().is_some_and(|slot| !call.arguments().contains(&slot))
    {
        return Err("needs a call that gives the function's own type".into());
    }
    if !call.is(Opcode::LLVMCall) || !only_returns(call.following()) {
        return Err("cannot be honoured: a conversion, a destructor or a handler must run after the call".into());
    }
    edit::split_before(call.following());
    Builder::at_end(call.block()).at_line_of(call).ret((!call.ty().is_void()).then_some(call));
    call.set_must_tail();
    Ok(())
}

/// Whether the code from an instruction on only moves values between locals, and returns.
fn only_returns(mut next: Value) -> bool {
    use Opcode::*;
    let is_local = |address: Value| pointer::base(address).is(LLVMAlloca);
    // Which way to go on after a clean-up is a constant in a local.
    let mut stored = HashMap::new();
    for _ in 0..next.function().instructions().len() {
        let successors = || next.block().successors();
        next = match next.opcode() {
            Some(LLVMRet) => return true,
            Some(LLVMBr) if next.condition().is_none() => successors()[0].start(),
            Some(LLVMSwitch) => match next.operand(0).address().and_then(|slot| stored.get(&slot)) {
                Some(&way) => next.case_for(way).unwrap_or(successors()[0]).start(),
                None => return false,
            },
            Some(LLVMStore) if is_local(next.operand(1)) => {
                stored.insert(next.operand(1), next.operand(0));
                next.following()
            }
            Some(LLVMLoad | LLVMGetElementPtr) if is_local(next.operand(0)) => next.following(),
            Some(LLVMExtractValue) => next.following(),
            _ if pointer::is_bookkeeping(next) || next.calls("llvm.memcpy") && is_local(next.operand(0)) => {
                next.following()
            }
            _ => return false,
        };
    }
    false
}
