//! The module as the back end reads it.

use crate::ir::text::quote;
use crate::ir::{Module, Slot, Value};
use crate::lower::apply::DEFERRED;
use crate::lower::apply::variables::Texts;
use indexmap::IndexMap;
use std::collections::{HashMap, HashSet};

/// Bitcode, or text for the one attribute that LLVM 22 writes to bitcode and cannot read back. Its readers take both.
fn readable(module: &Module) -> Vec<u8> {
    let has_it = |one: Value| one.attribute(Slot::Function, "hybrid_patchable").is_some();
    if module.functions().into_iter().any(has_it) { module.text().into() } else { module.bitcode() }
}

/// `@x = global i32 0 #1` with more attributes, which go before the group.
fn with_attributes(line: &str, Texts { keywords, strings }: &Texts) -> String {
    let group = line.rfind(" #").filter(|at| line[at + 2..].parse::<u32>().is_ok()).unwrap_or(line.len());
    let mut text = line[..group].to_owned();
    text.extend(keywords.iter().flat_map(|keyword| [", ", keyword]));
    text.extend(strings.iter().flat_map(|string| [" ", string]));
    text + &line[group..]
}

/// A group of attributes with the deferred ones in the place of their stand-in.
fn with_deferred(line: &str, deferred: &[IndexMap<Vec<u8>, Vec<u8>>]) -> Option<String> {
    let (before, rest) = line.strip_prefix("attributes #")?.split_once(&format!("\"{DEFERRED}"))?;
    let (index, after) = rest.split_once('"')?;
    let all = deferred.get(index.parse::<usize>().ok()?)?;
    let texts: Vec<_> = all.iter().map(|(key, value)| format!("{}={}", quote(key), quote(value))).collect();
    Some(format!("attributes #{before}{}{after}", texts.join(" ")))
}

/// Of the symbols that were local or hidden, those that another library may now supply.
fn preemptible<'c>(module: &Module<'c>, names: &HashSet<String>) -> HashSet<Value<'c>> {
    let flags: Vec<_> =
        module.named_metadata("llvm.module.flags").iter().filter_map(|flag| flag.operands()[1].text()).collect();
    let has = |name: &str| flags.iter().any(|flag| flag == name);
    let is_for_library = has("PIC Level") && !has("PIE Level");
    let symbols = names.iter().filter_map(|name| module.function(name).or_else(|| module.variable(name)));
    symbols.filter(|symbol| !symbol.binds_locally() && (is_for_library || symbol.is_declaration())).collect()
}

/// The module's bitcode. The C API cannot give a global attributes or take `dso_local` off, so that goes through text.
pub fn write(
    module: &Module,
    of_globals: &HashMap<String, Texts>,
    deferred: &[IndexMap<Vec<u8>, Vec<u8>>],
    were_bound_locally: &HashSet<String>,
) -> Result<Vec<u8>, String> {
    let preemptible = preemptible(module, were_bound_locally);
    if of_globals.is_empty() && deferred.is_empty() && preemptible.is_empty() {
        return Ok(readable(module));
    }
    let (mut variables, mut functions) = (module.variables().into_iter(), module.functions().into_iter());
    let mut text = String::new();
    for line in module.text().lines() {
        let symbol = match line.split(' ').next() {
            Some("define" | "declare") => functions.next(),
            _ if line.starts_with('@') => variables.next(),
            _ => None,
        };
        let mut edited = match symbol {
            Some(symbol) => of_globals.get(&symbol.name()).map(|own| with_attributes(line, own)),
            None => with_deferred(line, deferred),
        };
        if symbol.is_some_and(|symbol| preemptible.contains(&symbol)) {
            edited = Some(edited.as_deref().unwrap_or(line).replacen(" dso_local ", " ", 1));
        }
        text.extend([edited.as_deref().unwrap_or(line), "\n"]);
    }
    let context = inkwell::context::Context::create();
    let module = Module::parse(&context, text.as_bytes())?;
    module.verify().map(|()| readable(&module))
}
