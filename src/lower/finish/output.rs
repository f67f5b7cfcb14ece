//! The module as the back end reads it.

use crate::ir::{Module, Slot, Value};
use crate::lower::apply::variables::Texts;
use std::collections::HashMap;

/// Bitcode, or text for the one attribute that LLVM 22 writes to bitcode and cannot read back. Its readers take both.
fn readable(module: &Module) -> Vec<u8> {
    let has_it = |one: Value| one.attribute(Slot::Function, "hybrid_patchable").is_some();
    let mut owners = module.functions().into_iter();
    if owners.any(has_it) { module.text().into() } else { module.bitcode() }
}

/// The module's bitcode. The C API cannot give a global attributes, so a module with any goes through text.
pub fn write(module: &Module, texts: &HashMap<String, Texts>) -> Result<Vec<u8>, String> {
    if texts.is_empty() {
        return Ok(readable(module));
    }
    let mut variables = module.variables().into_iter();
    let mut text = String::new();
    for line in module.text().lines() {
        let own =
            line.starts_with('@').then(|| variables.next()).flatten().and_then(|variable| texts.get(&variable.name()));
        let Some(Texts { keywords, strings }) = own else {
            text.extend([line, "\n"]);
            continue;
        };
        let group = line.rfind(" #").filter(|at| line[at + 2..].parse::<u32>().is_ok()).unwrap_or(line.len());
        text += &line[..group];
        text.extend(keywords.iter().flat_map(|keyword| [", ", keyword]));
        text.extend(strings.iter().flat_map(|attribute| [" ", attribute]));
        text.extend([&line[group..], "\n"]);
    }
    let context = inkwell::context::Context::create();
    let module = Module::parse(&context, text.as_bytes())?;
    module.verify().map(|()| readable(&module))
}
