//! IR as text, without the names of local values.

use super::Module;
use inkwell::context::Context;
use inkwell::llvm_sys::core::LLVMContextSetDiscardValueNames;

/// Prints bitcode as clang would have, had it not named the values that its optimiser made.
pub fn text_without_value_names(bitcode: &[u8], identifier: &str) -> Result<String, String> {
    let context = Context::create();
    ffi!(LLVMContextSetDiscardValueNames(context.raw(), 1));
    let module = Module::parse(&context, bitcode)?;
    module.inkwell().set_name(identifier);
    Ok(module.text())
}
