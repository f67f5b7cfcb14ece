//! Clang does not mangle the conventions that stand in on pointers. So `call<Handler>` has the symbol of
//! `call<long (*)(long)>`, and the two types have one `type_info`.

use crate::ir::{Linkage, Module, Value, pointer};
use crate::lower::written::mangling::{is_instantiation, signature};
use std::collections::HashSet;

/// Keeps the linker from taking another unit's instantiation for one of these, or for one that uses them.
pub fn keep_instantiations_local(mut pending: Vec<Value>) {
    let mut seen = HashSet::new();
    while let Some(value) = pending.pop().map(|one| if one.is_instruction() { one.function() } else { one }) {
        if !seen.insert(value) {
            continue;
        }
        if value.is_global() {
            let is_code = value.is_function() || value.is_variable() && value.is_read_only();
            if !(is_code && value.linkage() == Linkage::LLVMLinkOnceODRLinkage && is_instantiation(&value.name())) {
                continue;
            }
            value.leave_comdat();
            value.set_linkage(Linkage::LLVMInternalLinkage);
        }
        pending.extend(value.users());
    }
}

/// The parameters of a function as its symbol has them, with their parentheses. A C function shows none.
fn parameter_list(function: Value) -> Option<String> {
    let (name, mut depth) = (signature(&function.name()), 0);
    let start = name.rfind(|next| {
        depth += i32::from(next == ')') - i32::from(next == '(');
        depth == 0
    })?;
    name.ends_with(')').then(|| name[start..].into())
}

/// An instantiation or a `type_info` that this unit may need both for pointers with a stand-in and for plain ones. Clang
/// emits one of the two, and often says nothing.
pub fn shared_name<'c>(module: &Module<'c>, has_stand_in: impl Fn(Value<'c>) -> bool) -> Option<String> {
    let is_indirect = |call: &Value| call.is_call() && call.is_indirect_call();
    let is_pointed_to = |function: &Value| !pointer::calls_and_escapes(*function).1.is_empty();
    let targets: Vec<_> = module.functions().into_iter().filter(is_pointed_to).collect();
    let types: HashSet<_> = targets.iter().filter(|&&one| has_stand_in(one)).map(|one| one.value_type()).collect();
    let targets = targets.into_iter().filter(|one| types.contains(&one.value_type()));
    let targets: Vec<_> = targets.map(|one| (one, parameter_list(one))).collect();
    // Whether the pointers that a name mentions may have a stand-in, and whether they may be plain.
    let kinds = |name: &str| {
        let is_mentioned = |list: &Option<String>| {
            ["*)", "&)", "* const)"]
                .iter()
                .any(|end| name.contains(&format!("{end}{}", list.as_deref().unwrap_or("("))))
        };
        HashSet::<_>::from_iter(
            targets.iter().filter(|target| is_mentioned(&target.1)).map(|target| has_stand_in(target.0)),
        )
    };
    let calls = module.instructions().filter(is_indirect).filter(|call| types.contains(&call.call_type()));
    let callers = calls
        .filter(|call| is_instantiation(&call.function().name()))
        .map(|call| (call.function(), Some(has_stand_in(call))));
    let infos = module.variables().into_iter().filter(|one| one.name_starts_with("_ZTIP")).map(|info| (info, None));
    callers.chain(infos).find_map(|(symbol, own)| {
        let name = signature(&symbol.name());
        let mut kinds = kinds(&name);
        kinds.extend(own.filter(|_| !kinds.is_empty()));
        (kinds.len() > 1).then_some(name)
    })
}
