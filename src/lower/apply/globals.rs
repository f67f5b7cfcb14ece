//! Conventions, linkage and visibility.

use super::Edits;
use super::attributes::direct_calls;
use crate::ir::{Linkage, Module, Value, Visibility, pointer};
use crate::lower::ledger::{Fact, Key, Ledger};
use crate::lower::task::{IrSubject, Task};
use crate::lower::written::{LeftOff, mangling};
use crate::lower::{Outcome, Place, architecture};
use std::ffi::CString;

/// The function or global variable that a directive sets `key` of. `None` where it has no more to do.
pub fn claim_global<'c>(
    ledger: &mut Ledger<'c>,
    task: &Task<'c>,
    key: &Key,
    value: &[u8],
) -> Outcome<Option<Value<'c>>> {
    let (global, place) = match &task.subject {
        IrSubject::Function(function) => (*function, Place::Function),
        IrSubject::Variable(object) if object.address.is_variable() => (object.address, Place::Global),
        _ if task.from_type => return Ok(None),
        IrSubject::Expansion { .. } => {
            return Err("cannot stand on a pseudo-intrinsic, which leaves no function".into());
        }
        _ => return Err("applies to a global or static variable, and this is none".into()),
    };
    let is_free = ledger.claim(task, Some(global), key, Fact::Text(value.into()));
    if is_free {
        ledger.land(task, Some(global), place, key.name());
    }
    Ok(is_free.then_some(global))
}

/// Whether a directive is to leave its subject alone, as an instantiation that its arguments make internal. Another
/// unit may have a different one of the same name.
fn passes_over<'c>(ledger: &mut Ledger<'c>, task: &Task<'c>) -> bool {
    let Some(global) = task.subject.identity().0.filter(|global| global.is_global()) else { return false };
    let is_internal = global.is_local() && ledger.claimed(global, Key::Linkage).is_none();
    let passes = is_internal && mangling::is_instantiation(&global.name());
    if passes {
        ledger.leave_off(task, global, LeftOff::InternalInstantiation);
    }
    passes
}

pub fn convention<'c>(module: &Module<'c>, ledger: &mut Ledger<'c>, task: &Task<'c>, number: u32) -> Outcome {
    let name = task.name().0;
    architecture::check(module, &name)?;
    let Some(function) = claim_global(ledger, task, &Key::Convention, name.as_bytes())? else { return Ok(()) };
    if function.convention() == number {
        return Ok(());
    }
    let has_own_va_list = matches!(name.as_str(), "win64cc" | "x86_64_sysvcc");
    if has_own_va_list && function.instructions().iter().any(|one| one.calls("llvm.va_start")) {
        return Err("changes how '...' is passed, and clang has already written 'va_list' for another way".into());
    }
    let is_kernel = name.ends_with("_kernel");
    let calls = if is_kernel { pointer::calls(function) } else { direct_calls(function)? };
    if let Some(&call) = calls.first().filter(|_| is_kernel) {
        ledger.refuse(&task.at_call(call), "makes a kernel of a function that is called directly");
        return Ok(());
    }
    calls.into_iter().chain([function]).for_each(|one| one.set_convention(number));
    Ok(())
}

pub fn linkage<'c>(module: &Module<'c>, ledger: &mut Ledger<'c>, edits: &mut Edits<'c>, task: &Task<'c>) -> Outcome {
    use Linkage::*;
    let name = task.name().0;
    let linkage = match name.as_str() {
        "internal" => LLVMInternalLinkage,
        "private" => LLVMPrivateLinkage,
        "weak" => LLVMWeakAnyLinkage,
        "weak_odr" => LLVMWeakODRLinkage,
        "linkonce" => LLVMLinkOnceAnyLinkage,
        "linkonce_odr" => LLVMLinkOnceODRLinkage,
        "available_externally" => LLVMAvailableExternallyLinkage,
        "extern_weak" => LLVMExternalWeakLinkage,
        "common" => LLVMCommonLinkage,
        _ => LLVMExternalLinkage,
    };
    let is_declaration = task.subject.identity().0.is_some_and(|global| global.is_global() && global.is_declaration());
    match (linkage, is_declaration) {
        (LLVMExternalWeakLinkage, false) => return Err("is for a declaration, and this is a definition".into()),
        (LLVMInternalLinkage | LLVMPrivateLinkage, true) => {
            return Err("needs a definition, and this unit has none".into());
        }
        (LLVMExternalLinkage | LLVMExternalWeakLinkage, _) | (_, false) => {}
        (_, true) => {
            // Clang was told that it is weak, in case this unit defined it.
            if let Some(global) = task.subject.identity().0.filter(|_| matches!(name.as_str(), "weak" | "linkonce")) {
                global.set_linkage(LLVMExternalLinkage);
            }
            ledger.miss(task, super::NOT_DEFINED);
            return Ok(());
        }
    }
    if !matches!(linkage, LLVMInternalLinkage | LLVMPrivateLinkage) && passes_over(ledger, task) {
        return Ok(());
    }
    let Some(global) = claim_global(ledger, task, &Key::Linkage, name.as_bytes())? else { return Ok(()) };
    note_binding(edits, global);
    // Clang makes the constructor of a whole object an alias of that of its base part.
    let variants = global.each_user().filter(|user| user.is_alias() && mangling::is_structor(&user.name()));
    for symbol in variants.filter(|_| linkage != LLVMAvailableExternallyLinkage).chain([global]) {
        symbol.set_linkage(linkage);
    }
    if global.is_local() && global.is_variable() && global.comdat().is_some() {
        initialise_in_each_unit(module, global);
    }
    if global.is_local() || matches!(linkage, LLVMAvailableExternallyLinkage | LLVMCommonLinkage) {
        global.leave_comdat();
    }
    Ok(())
}

/// The copies of an `inline` variable share a guard and an initialiser. One that becomes local needs its own.
fn initialise_in_each_unit<'c>(module: &Module<'c>, variable: Value<'c>) {
    if let Some(guard) = module.variable(&mangling::guard_of(&variable.name())) {
        guard.set_linkage(Linkage::LLVMInternalLinkage);
        guard.leave_comdat();
    }
    let Some(list) = module.variable("llvm.global_ctors") else { return };
    let mut entries = module.list("llvm.global_ctors");
    for entry in entries.iter_mut().filter(|entry| entry.elements().last() == Some(&variable)) {
        let [priority, initialiser, key] = entry.elements()[..] else { continue };
        pointer::plain(initialiser).leave_comdat();
        *entry = entry.ty().constant_struct(&[priority, initialiser, key.ty().null()]);
    }
    if let Some(first) = entries.first() {
        list.set_initialiser(first.ty().constant_array(&entries));
    }
}

/// A symbol that is local or hidden is `dso_local`, and would stay so.
fn note_binding<'c>(edits: &mut Edits<'c>, global: Value<'c>) {
    if global.binds_locally() {
        edits.were_bound_locally.insert(global.name());
    }
}

pub fn visibility<'c>(ledger: &mut Ledger<'c>, edits: &mut Edits<'c>, task: &Task<'c>) -> Outcome {
    let name = task.name().0;
    if name != "default" && passes_over(ledger, task) {
        return Ok(());
    }
    let Some(global) = claim_global(ledger, task, &Key::Visibility, name.as_bytes())? else { return Ok(()) };
    note_binding(edits, global);
    global.set_visibility(match name.as_str() {
        "default" => Visibility::LLVMDefaultVisibility,
        _ if global.is_local() && task.from_type => return Ok(()),
        _ if global.is_local() => {
            return Err("needs a symbol that other units can see, and this one is local".into());
        }
        "hidden" => Visibility::LLVMHiddenVisibility,
        _ => Visibility::LLVMProtectedVisibility,
    });
    Ok(())
}

pub fn collector<'c>(ledger: &mut Ledger<'c>, task: &Task<'c>) -> Outcome {
    let name = CString::new(task.arguments[0].string()).unwrap_or_default();
    claim_global(ledger, task, &Key::Collector, name.as_bytes())?
        .into_iter()
        .for_each(|function| function.set_collector(&name));
    Ok(())
}
