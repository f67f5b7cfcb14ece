//! The code that C++ runs before and after `main`, which no host runs on a device.
//!
//! An initialiser that bears on nothing that the device uses is host code, and is left out. The others are evaluated
//! here, at any level of optimisation. What cannot be evaluated is reported.

use super::Described;
use super::effects::{has_effects, reachable, roots};
use super::unit::is_kernel;
use crate::diagnostic::{Diagnostic, Location, Origin, Warning};
use crate::ir::{Linkage, Module, Opcode, Slot, Value, edit, pointer};
use crate::lower::Landing;
use indexmap::IndexSet;
use std::collections::HashSet;

const CONSTRUCTORS: &str = "llvm.global_ctors";
const DESTRUCTORS: &str = "llvm.global_dtors";

/// How many calls are inlined into one initialiser.
const MAX_CALLS: usize = 4096;

/// These leave code without loops where they can, which is all that `globalopt` evaluates.
const SIMPLIFY: &std::ffi::CStr = c"sroa,early-cse,simplifycfg,instcombine<no-verify-fixpoint>,\
    loop(loop-rotate,indvars,loop-deletion),loop-unroll<O2>,sroa,gvn,sccp,adce,simplifycfg";

const NEVER_INITIALISED: &str = "this initialiser would never run on a device, and cannot be evaluated while \
    compiling; make it a constant expression, or store the value in a kernel";
const NEVER_DESTROYED: &str =
    "this destructor would never run on a device; mark the variable '[[clang::no_destroy]]' if it need not";
const RACES: &str = "each work-item may run the initialiser of this static, and overwrite what another has stored \
    since; make the variable 'const', or its initialiser a constant expression";

pub fn settle(module: &Module, landings: &[Landing], described: &Described, has_one_thread: bool) -> Vec<Diagnostic> {
    forget_idle_destructors(module);
    let is_library = !module.functions().into_iter().any(is_kernel);
    let mut used = reachable(roots(module));
    let mut found = if has_one_thread { Vec::new() } else { check_local_statics(module, &used, described) };
    // Whoever links a library may have a way to run what is left.
    let mut report = |location: Location, message: &str| {
        let origin = Origin { location, notes: Vec::new() };
        found.push(if is_library { origin.warning(Warning::Unapplied, message) } else { origin.error(message) });
    };

    for function in module.functions().into_iter().filter(|function| used.contains(function)) {
        if function.instructions().into_iter().any(registers_destructor) {
            described.lines(function, registers_destructor).into_iter().for_each(|at| report(at, NEVER_DESTROYED));
        }
    }

    let before_main = reachable(module.list(CONSTRUCTORS).into_iter().map(function_of).collect());
    let constructors = needed(one_for_each_variable(module), &mut used);
    if is_library {
        keep_marked(module, landings, |function| before_main.contains(function) && !used.contains(function));
    }
    let destructors = needed(module.list(DESTRUCTORS), &mut used);
    set_entries(module, CONSTRUCTORS, &constructors);
    set_entries(module, DESTRUCTORS, &destructors);
    if !constructors.is_empty() {
        evaluate(module, &constructors);
    }
    for entry in module.list(CONSTRUCTORS) {
        let destroys = function_of(entry).instructions().into_iter().any(registers_destructor);
        report(described.start_of(function_of(entry)), if destroys { NEVER_DESTROYED } else { NEVER_INITIALISED });
    }
    for entry in module.list(DESTRUCTORS) {
        report(described.start_of(function_of(entry)), "this function would never run on a device");
    }
    found
}

/// Keeps the functions that directives landed in, among those that would go with the initialisers. A framework for tests
/// reaches all its cases only in that way.
fn keep_marked<'c>(module: &Module<'c>, landings: &[Landing], would_go: impl Fn(&Value<'c>) -> bool) {
    const KEPT: &str = "llvm.compiler.used";
    let marked = landings.iter().filter_map(|landing| module.function(&landing.symbol)).filter(would_go);
    let mut kept: IndexSet<_> = module.list(KEPT).into_iter().collect();
    let (count, ty) = (kept.len(), kept.first().map_or(module.pointer(0), |first| first.ty()));
    kept.extend(marked.filter(|function| !function.is_declaration()).map(|function| function.cast_pointer(ty)));
    if kept.len() > count {
        module.set_list(KEPT, &Vec::from_iter(kept));
    }
}

/// An entry of the two lists is `{ priority, function, key }`.
fn function_of(entry: Value) -> Value {
    pointer::plain(entry.operand(1))
}

fn set_entries<'c>(module: &Module<'c>, list: &str, entries: &[Value<'c>]) {
    module.set_list(list, entries);
    if let Some(variable) = module.variable(list) {
        variable.set_section(c"");
    }
}

/// With `-fno-use-cxa-atexit`, clang registers each destructor as `atexit(__dtor_variable)`.
fn registers_destructor(instruction: Value) -> bool {
    instruction.is_call() && instruction.callee().name() == "atexit" && instruction.arguments().len() == 1
}

/// A destructor such as `~Empty() {}` is not missed.
fn forget_idle_destructors(module: &Module) {
    for call in module.function("atexit").map_or_else(Vec::new, pointer::calls) {
        if registers_destructor(call) && !call.is_used() && !has_effects(pointer::plain(call.operand(0))) {
            call.erase();
        }
    }
}

/// A device has no lock for the first pass through `static T variable = f();`.
fn check_local_statics(module: &Module, used: &HashSet<Value>, described: &Described) -> Vec<Diagnostic> {
    let mut warnings = Vec::new();
    for guard in module.variables().into_iter().filter(|variable| used.contains(variable)) {
        let name = guard.name();
        let Some(rest) = name.strip_prefix("_ZGVZ") else { continue };
        let Some(variable) = module.variable(&format!("_ZZ{rest}")) else { continue };
        // One write is the initialiser's.
        let is_constant =
            || described.variable(&variable.name()).and_then(Value::debug_type).is_some_and(|ty| ty.is_const());
        if variable.ty().address_space() == super::shared::SPACE || writers(variable).len() < 2 || is_constant() {
            continue;
        }
        let Some(test) = pointer::accesses([guard]).into_iter().next() else { continue };
        let is_test = |one: Value| one.is(Opcode::LLVMLoad) && pointer::plain(one.operand(0)).name() == name;
        for location in described.lines(test.function(), is_test) {
            warnings.push(Origin { location, notes: Vec::new() }.warning(Warning::Unapplied, RACES));
        }
    }
    warnings
}

/// The entries of `llvm.global_ctors`. Clang calls most initialisers from one function, which this takes apart.
fn one_for_each_variable<'c>(module: &Module<'c>) -> Vec<Value<'c>> {
    let mut entries = Vec::new();
    for entry in module.list(CONSTRUCTORS) {
        let function = function_of(entry);
        if !function.is_function() || !function.name().starts_with("_GLOBAL__") {
            entries.push(entry);
            continue;
        }
        for call in function.instructions().into_iter().filter(|one| one.is_call()) {
            let initialiser = call.callee().cast_pointer(entry.operand(1).ty());
            entries.push(entry.ty().constant_struct(&[entry.operand(0), initialiser, entry.operand(2)]));
        }
    }
    entries
}

/// The users of a variable's address that do more than read through it.
fn writers(variable: Value) -> Vec<Value> {
    let addresses = pointer::derived([variable]);
    let mut writers = Vec::new();
    for &address in &addresses {
        for user in address.each_user().filter(|user| !addresses.contains(user)) {
            let is_copied_from = user.calls("llvm.memcpy.") && user.operand(0) != address;
            if !user.is(Opcode::LLVMLoad) && !is_copied_from && !user.calls("llvm.invariant.") {
                writers.push(user);
            }
        }
    }
    writers
}

/// The entries that may write to a `used` variable. What they use is then `used` too.
fn needed<'c>(entries: Vec<Value<'c>>, used: &mut HashSet<Value<'c>>) -> Vec<Value<'c>> {
    let reaches: Vec<_> = entries.iter().map(|&entry| reachable(vec![function_of(entry)])).collect();
    let written = |reach: &HashSet<Value<'c>>| -> Vec<Value<'c>> {
        let is_reached = |writer: Value| !writer.is_instruction() || reach.contains(&writer.function());
        let is_written =
            |one: &Value| one.is_variable() && !one.is_read_only() && writers(*one).into_iter().any(is_reached);
        reach.iter().copied().filter(is_written).collect()
    };
    let writes: Vec<_> = reaches.iter().map(written).collect();
    let mut is_needed = vec![false; entries.len()];
    let mut has_grown = true;
    while std::mem::take(&mut has_grown) {
        for index in 0..entries.len() {
            if !is_needed[index] && writes[index].iter().any(|variable| used.contains(variable)) {
                is_needed[index] = true;
                has_grown = true;
                used.extend(&reaches[index]);
            }
        }
    }
    entries.into_iter().zip(is_needed).filter(|&(_, is_needed)| is_needed).map(|(entry, _)| entry).collect()
}

/// Turns what the initialisers store into initial values. Those that it fails on stay in their list.
fn evaluate<'c>(module: &Module<'c>, entries: &[Value<'c>]) {
    for &entry in entries {
        let initialiser = function_of(entry);
        if initialiser.is_function() && !initialiser.is_declaration() {
            straighten(module, initialiser);
        }
    }
    // LLVM leaves a variable alone if a linker may pick another copy. Nothing is linked to a device's module.
    for variable in reachable(entries.iter().map(|&entry| function_of(entry)).collect()) {
        let is_copy = matches!(variable.linkage(), Linkage::LLVMLinkOnceODRLinkage | Linkage::LLVMWeakODRLinkage);
        if variable.is_variable() && !variable.is_read_only() && is_copy {
            variable.set_linkage(Linkage::LLVMExternalLinkage);
            variable.leave_comdat();
        }
    }
    module.run_module_passes(c"globalopt");
}

/// Inlines the calls of an initialiser, and unrolls its loops.
fn straighten<'c>(module: &Module<'c>, initialiser: Value<'c>) {
    initialiser.remove_attribute(Slot::Function, "optnone");
    let can_inline =
        |call: &Value| call.is_call() && call.callee() != initialiser && crate::ir::fold::can_inline(*call);
    // The guard of an inline variable keeps other units from initialising it again. It has 8 bytes of which one is
    // stored to, and LLVM cannot evaluate that.
    for access in initialiser.instructions() {
        if access.address().is_some_and(|address| pointer::plain(address).name().starts_with("_ZGV")) {
            if access.is(Opcode::LLVMLoad) {
                access.replace_uses(access.ty().null());
            }
            access.erase();
        }
    }
    let mut budget = MAX_CALLS;
    loop {
        let calls: Vec<_> = initialiser.instructions().into_iter().filter(can_inline).take(budget).collect();
        if calls.is_empty() {
            break;
        }
        budget -= calls.len();
        for call in calls {
            edit::inline(call);
        }
        // This ends a recursion whose depth is constant.
        module.run_passes(initialiser, c"sroa,instsimplify,simplifycfg");
    }
    let unroll = module.node(&[module.string("llvm.loop.unroll.full")]);
    for block in initialiser.blocks() {
        if block.terminator().metadata("llvm.loop").is_some() {
            block.terminator().set_metadata("llvm.loop", Some(module.identity(&[unroll])));
        }
    }
    module.run_passes(initialiser, SIMPLIFY);
}
