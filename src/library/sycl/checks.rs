//! Refuses, at the user's line, what would make the runtime fail or a kernel compute something else than on the host.

use super::runtime_calls::is_built_in;
use crate::diagnostic::Diagnostic;
use crate::dpcpp;
use crate::ir::spir::LOCAL;
use crate::ir::sweep::globals_in;
use crate::ir::{Module, Opcode, Value, pointer};
use crate::lower::{SyclUnit, demangled};
use crate::target::{Described, reachable};

type Test = fn(Value) -> bool;

fn errors(described: &Described, message: &str, wanted: impl Fn(Value) -> bool) -> Vec<Diagnostic> {
    described.lines_anywhere(wanted).iter().map(|location| Diagnostic::error(location, message)).collect()
}

fn shown(symbol: &str) -> String {
    demangled(symbol).unwrap_or_else(|| symbol.into())
}

fn uses(instruction: Value, symbol: &str) -> bool {
    let mut globals = Vec::new();
    instruction.operands().into_iter().for_each(|operand| globals_in(operand, &mut globals));
    globals.iter().any(|global| global.name() == symbol)
}

/// The optimiser would take the first value of a variable that only the host writes to for its only one.
pub fn before_optimising(module: &Module, unit: &SyclUnit, described: &Described) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    for kernel in &unit.kernels {
        let is_esimd = module.function(&kernel.symbol).is_some_and(|own| own.metadata("sycl_explicit_simd").is_some());
        let missing = dpcpp::unsupported_launcher(&kernel.launcher).or(is_esimd.then_some("ESIMD"));
        found
            .extend(missing.map(|what| Diagnostic::error(&kernel.location, format!("umlaut does not support {what}"))));
    }
    let throws = |one: Value| one.calls("__cxa_throw") || one.calls("__cxa_rethrow");
    if module.instructions().any(throws) {
        return [found, errors(described, "a kernel cannot throw", throws)].concat();
    }
    for variable in module.variables().into_iter().filter(|one| one.is_used()) {
        let name = variable.name();
        let why = match () {
            _ if unit.globals.contains(&(name.clone(), "device_global".into())) => {
                "umlaut does not support 'device_global', but for the target 'fpga-intel'".into()
            }
            _ if variable.is_declaration() => {
                format!("a kernel cannot use '{}', which this unit does not define", shown(&name))
            }
            _ if variable.is_read_only() || variable.ty().address_space() == LOCAL => continue,
            _ => format!(
                "a kernel cannot use '{}', a static variable that is no constant; capture a copy of it",
                shown(&name)
            ),
        };
        found.extend(errors(described, &why, |instruction| uses(instruction, &name)));
    }
    found
}

/// Whether a part of a variable's value is an address with an offset, or its own. LLVM's back end writes neither rightly.
fn points_into<'c>(value: Value<'c>, variable: Value<'c>) -> bool {
    if value.ty().is_pointer() {
        return pointer::plain(value).is(Opcode::LLVMGetElementPtr) || pointer::plain(value) == variable;
    }
    let inner = value.ty().innermost();
    (inner.is_struct() || inner.is_pointer())
        && value.elements().into_iter().any(|element| points_into(element, variable))
}

pub fn after_optimising(module: &Module, unit: &SyclUnit, described: &Described) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    for function in module.functions().into_iter().filter(|function| function.is_used()) {
        let name = function.name();
        let callees = || function.instructions().into_iter().filter(|one| one.is_call()).map(Value::callee).collect();
        let why = match dpcpp::unsupported_built_in(&name) {
            Some(what) => format!("umlaut does not support {what}"),
            None if name.starts_with("_Z18__spirv_ocl_printfI") => {
                "the format of 'printf' must be a string literal".into()
            }
            None if function.is_declaration() && !is_built_in(function) && !unit.external.contains(&name) => {
                format!("a kernel cannot call '{}', which is neither defined here nor SYCL_EXTERNAL", shown(&name))
            }
            None if !pointer::calls_and_escapes(function).1.is_empty() => {
                format!(
                    "a kernel cannot take the address of '{}', nor make an object that has it as a virtual function",
                    shown(&name)
                )
            }
            None if reachable(callees()).contains(&function) => {
                format!("a kernel cannot call '{}', which is recursive", shown(&name))
            }
            None => continue,
        };
        found.extend(errors(described, &why, |instruction| uses(instruction, &name)));
    }
    for variable in module.variables() {
        if variable.initialiser().is_some_and(|value| points_into(value, variable)) {
            let name = variable.name();
            let why = "umlaut does not support a constant that points into another, or to itself; store an index";
            found.extend(errors(described, why, |instruction| uses(instruction, &name)));
        }
    }
    let constructs: [(Test, &str); 4] = [
        (|one| one.ty().is_real() && one.ty().to_string() == "fp128", "a kernel cannot compute with 'long double'"),
        (
            |one| one.is_call() && one.is_indirect_call(),
            "a kernel cannot call a virtual function, nor through a pointer",
        ),
        (
            |one| one.is_call() && !one.is_indirect_call() && !one.callee().is_constant(),
            "a kernel cannot hold inline assembly",
        ),
        (|one| one.calls("llvm.stacksave"), "a kernel cannot have an array of variable length"),
    ];
    for (is_it, why) in constructs.into_iter().filter(|(is_it, _)| module.instructions().any(is_it)) {
        found.extend(errors(described, why, is_it));
    }
    found
}
