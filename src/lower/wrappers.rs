//! The functions that clang makes around one that the user wrote.

use super::Lowering;
use super::job::{Job, Subject};
use crate::catalog::{Form, Operation, Position};
use crate::ir::{Value, pointer};
use std::collections::HashMap;

impl<'c> Lowering<'_, 'c> {
    /// Gives a function's attributes and metadata to the functions that clang makes around it.
    pub(super) fn copy_to_wrappers(&mut self, jobs: &mut Vec<Job<'c>>) {
        let mut known = HashMap::new();
        let mut copies = Vec::new();
        for job in jobs.iter() {
            let Subject::Function(function) = job.subject else { continue };
            let is_copied = match job.operation() {
                // These speak of the function's own parameters, or of its code.
                _ if job.spec.is_some_and(|spec| {
                    ["allocsize", "callback", "memory", "naked", "speculatable"].contains(&spec.name)
                }) =>
                {
                    false
                }
                Some(Operation::Attribute(Position::Function, form)) => matches!(form, Form::Keyword | Form::Text),
                operation => matches!(operation, None | Some(Operation::FunctionMetadata)),
            };
            let wrappers = known.entry(function).or_insert_with(|| wrappers(function)).iter().filter(|_| is_copied);
            copies.extend(wrappers.map(|&wrapper| Job {
                subject: Subject::Function(wrapper),
                is_copy: true,
                ..job.clone()
            }));
        }
        jobs.extend(copies);
    }
}

/// Whether a function is an `operator()`, by its mangled name.
pub fn is_call_operator(function: Value) -> bool {
    let name = function.name();
    let is_member = name.starts_with("_ZN") || name.starts_with("_ZZ");
    // The name of a local class's member starts with that of the function around it, and ends with parameters.
    let is_at = |at: usize| matches!(name.as_bytes().get(at + 2), Some(b'E' | b'I' | b'B'));
    name.starts_with("??R") || is_member && name.match_indices("cl").any(|(at, _)| is_at(at))
}

/// A function's thunks, a lambda's `__invoke`, an OpenCL kernel's stub, and the entry points of a SYCL kernel.
fn wrappers(function: Value) -> Vec<Value> {
    let callers =
        |function| pointer::calls(function).into_iter().map(Value::function).collect::<indexmap::IndexSet<_>>();
    let own = function.name();
    let is_wrapper = |caller: &Value| {
        let name = caller.name();
        ["_ZTh", "_ZTv", "_ZTc"].iter().any(|thunk| name.starts_with(thunk))
            || (name.contains("8__invoke")
                && caller.is_local() == function.is_local()
                && !name.starts_with("_ZSt")
                && is_call_operator(function))
            || own.strip_prefix("__clang_ocl_kern_imp_") == Some(&name)
    };
    let mut above = callers(function);
    let mut found: Vec<_> = above.iter().copied().filter(is_wrapper).collect();
    let mut next = 0;
    while let Some(&caller) = above.get_index(next).filter(|_| is_call_operator(function)) {
        next += 1;
        if caller.name().starts_with("_ZTS") {
            found.push(caller);
        } else if !is_call_operator(caller) || caller.name().starts_with("_ZNK4sycl") {
            above.extend(callers(caller));
        }
    }
    found
}
