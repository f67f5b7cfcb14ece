//! Edits that stand in for options of LLVM's code generator, which clang does not set when its input is IR.

use super::{Context, Module, Opcode};
use crate::catalog::Flag;
use inkwell::llvm_sys::LLVMFastMathAllowContract;

/// The metadata on an operation that a directive keeps from being fused.
pub const UNFUSED: &str = "umlaut.unfused";

/// Lets each multiplication fuse with an addition, as `FPOpFusion::Fast` does. `None` if all may already.
pub fn allow_fusion(bitcode: &[u8]) -> Result<Option<Vec<u8>>, String> {
    let context = Context::create();
    let module = Module::parse(&context, bitcode)?;
    let contract = Flag::FastMath(LLVMFastMathAllowContract);
    let mut is_changed = false;
    for instruction in module.instructions() {
        let fuses = matches!(instruction.opcode(), Some(Opcode::LLVMFMul | Opcode::LLVMFAdd | Opcode::LLVMFSub));
        if fuses && !instruction.has(contract) && instruction.metadata(UNFUSED).is_none() {
            instruction.set(contract);
            is_changed = true;
        }
    }
    Ok(is_changed.then(|| module.bitcode()))
}

/// Makes atomic operations plain ones, as ARM's code generator does first under `ThreadModel::Single`.
pub fn lower_atomics(bitcode: &[u8]) -> Result<Vec<u8>, String> {
    let context = Context::create();
    let module = Module::parse(&context, bitcode)?;
    module.lower_atomics();
    Ok(module.bitcode())
}
