//! IR without the names of local values.

use super::{Context, Module};

/// Prints bitcode as clang would have, had it not named the values that its optimiser made.
pub fn text_without_value_names(bitcode: &[u8], identifier: &str) -> Result<String, String> {
    let context = Context::create();
    context.discard_value_names();
    let module = Module::parse(&context, bitcode)?;
    module.inkwell().set_name(identifier);
    Ok(module.text())
}

/// Takes the names off all parameters, blocks and instructions, as clang's `-discard-value-names` would have.
/// Returns whether clang had named any.
pub fn discard_value_names(module: &Module) -> bool {
    let mut named = module.functions();
    named.retain(|function| !function.is_declaration() && !function.entry().as_value().name().is_empty());
    for function in &named {
        function.parameters().into_iter().for_each(|parameter| parameter.set_name(""));
        for block in function.blocks() {
            block.as_value().set_name("");
            block.instructions().into_iter().for_each(|instruction| instruction.set_name(""));
        }
    }
    !named.is_empty()
}
