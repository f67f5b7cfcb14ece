//! The functions that clang makes around one that the user wrote.

use crate::catalog::{Form, Operation, Position};
use crate::ir::{Module, Value, pointer};
use crate::lower::task::{IrSubject, Task};
use crate::lower::written::mangling::{is_call_operator, is_invoker_of, thunk_target};
use indexmap::IndexSet;
use std::collections::HashMap;

/// Whether a directive on a function is also for its wrappers.
fn is_copied(task: &Task) -> bool {
    let Some(spec) = task.spec else { return true };
    // These speak of the function's own parameters, or of its code.
    if ["callback", "naked"].contains(&spec.name) || !spec.holds_for_wrappers() {
        return false;
    }
    matches!(
        spec.operation,
        Operation::Attribute(Position::Function, Form::Keyword | Form::Text) | Operation::FunctionMetadata
    )
}

/// A function's attributes and metadata, for each of the functions that clang makes around it. `kernels` has the
/// kernels that were made of SYCL's launchers, by the functions that they stand for.
pub fn copies<'c>(
    module: &Module<'c>,
    tasks: &[Task<'c>],
    kernels: &HashMap<Value<'c>, Vec<Value<'c>>>,
) -> Vec<Task<'c>> {
    // A thunk to a function with `...` is a copy of that, so only its name shows whose it is.
    let mut thunks: HashMap<_, Vec<_>> = HashMap::new();
    for thunk in module.functions() {
        if let Some(target) = thunk_target(&thunk.name()).filter(|_| !thunk.is_declaration()) {
            thunks.entry(target).or_default().push(thunk);
        }
    }
    let made: IndexSet<_> = kernels.values().flatten().copied().collect();
    let (mut known, mut copies) = (HashMap::new(), Vec::new());
    for task in tasks.iter().filter(|task| is_copied(task)) {
        let IrSubject::Function(function) = task.subject else { continue };
        if function.is_coroutine() && task.is_about_code() {
            continue;
        }
        let wrappers = known.entry(function).or_insert_with(|| {
            // The destructor of a whole object is often an alias of that of its base part.
            let aliases = function.each_user().filter(|user| user.is_alias());
            let own = aliases.chain([function]).filter_map(|one| thunks.get(&one.name())).flatten();
            let callers = calling_wrappers(function).into_iter().filter(|caller| !made.contains(caller));
            own.chain(kernels.get(&function).into_iter().flatten()).copied().chain(callers).collect::<Vec<_>>()
        });
        for &wrapper in wrappers.iter() {
            // The entry point of a kernel also runs the library's code.
            if !wrapper.name().starts_with("_ZTS") || !task.is_about_code() || task.known_name() == "nounwind" {
                copies.push(Task { subject: IrSubject::Function(wrapper), is_copy: true, ..task.clone() });
            }
        }
    }
    copies
}

/// A lambda's `__invoke`, an OpenCL kernel's stub, and the entry points of a SYCL kernel.
fn calling_wrappers(function: Value) -> Vec<Value> {
    let callers = |function| pointer::calls(function).into_iter().map(Value::function).collect::<IndexSet<_>>();
    let own = function.name();
    let is_wrapper = |caller: &Value| {
        let name = caller.name();
        is_invoker_of(&name, &own) || own.strip_prefix("__clang_ocl_kern_imp_") == Some(&name)
    };
    let mut above = callers(function);
    let mut found: Vec<_> = above.iter().copied().filter(is_wrapper).collect();
    if !is_call_operator(&own) {
        return found;
    }
    let mut next = 0;
    while let Some(&caller) = above.get_index(next) {
        next += 1;
        let name = caller.name();
        if name.starts_with("_ZTS") {
            found.push(caller);
        } else if !is_call_operator(&name) || name.starts_with("_ZNK4sycl") {
            above.extend(callers(caller));
        }
    }
    found
}
