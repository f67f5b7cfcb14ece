//! Makes a kernel of each SYCL launcher, with the parameters that DPC++'s compiler gives it.
//!
//! ```c++
//! template <class Name, class Body> [[umlaut::sycl::launcher]] void launch(const Body &body) { body(); }
//! launch<class Copy>([out, n] { … });      // spir_kernel void @_ZTS4Copy(ptr addrspace(1) %out, i32 %n)
//! ```
//!
//! The IR does not show what a function object holds, so the front end is asked for debug information.

mod classes;
mod entry;
mod parts;
mod types;

use crate::catalog::{Operation, Position, SyclRole};
use crate::diagnostic::{Diagnostic, Location};
use crate::ir::debug::{DebugNode, TypeForm};
use crate::ir::{Module, Slot, Value, edit, pointer};
use crate::lower::ledger::Ledger;
use crate::lower::report::{Capture, CaptureKind, Place, SyclKernel};
use crate::lower::task::{IrSubject, Task};
use crate::lower::trace::location_of;
use crate::lower::written::mangling::demangled;
use classes::Classes;
use entry::Launcher;
use indexmap::IndexSet;
use parts::Part;
use std::collections::HashMap;

/// Takes SYCL's tasks, and adds those for the kernels' parameters. Gives the kernels that each function stands
/// for: a launcher, or the `operator()` of its function object.
pub fn make_kernels<'c>(
    module: &Module<'c>,
    tasks: &mut Vec<Task<'c>>,
    ledger: &mut Ledger<'c>,
) -> HashMap<Value<'c>, Vec<Value<'c>>> {
    let mut kernels = HashMap::<_, Vec<_>>::new();
    if !tasks.iter().any(|task| matches!(task.operation(), Some(Operation::Sycl(_)))) {
        return kernels;
    }
    let classes = Classes::take(module, tasks, ledger);
    for variable in module.variables() {
        let role = variable.debug_type().map_or("", |ty| classes.role(classes::element(ty)));
        ledger.sycl.globals.extend((!role.is_empty()).then(|| (variable.name(), role.into())));
    }
    let own: Vec<_> = tasks.extract_if(.., |task| matches!(task.operation(), Some(Operation::Sycl(_)))).collect();
    let mut forwarded = HashMap::<_, Vec<_>>::new();
    for task in own {
        let IrSubject::Function(function) = task.subject else { continue };
        if task.operation() == Some(Operation::Sycl(SyclRole::External)) {
            ledger.sycl.external.push(function.name());
            ledger.land(&task, Some(function), Place::Function, "");
        } else if let (false, [name]) = (kernels.contains_key(&function), &task.arguments[..]) {
            let bodies = bodies(&classes, function);
            let location = start_of_users_code(function).unwrap_or_else(|| task.origin.location.clone());
            match make_kernel(module, &classes, function, &name.string(), &location) {
                Ok((kernel, description)) => {
                    inline_into_kernel(module, function, &bodies);
                    for (parameter, index) in kernel.forwarded {
                        forwarded.entry(parameter).or_default().push((kernel.function, index));
                    }
                    for own in bodies.into_iter().chain([function]) {
                        kernels.entry(own).or_default().push(kernel.function);
                    }
                    ledger.sycl.kernels.push(description);
                }
                Err(why) => ledger.report(&task, Diagnostic::error(&location, why)),
            }
        } else if task.arguments.is_empty() {
            ledger.refuse(&task, "must stand on the launcher itself");
        }
    }
    tasks.extend(copies_for_parameters(tasks, &forwarded));
    kernels
}

fn make_kernel<'c>(
    module: &Module<'c>,
    classes: &Classes<'c>,
    function: Value<'c>,
    name: &str,
    location: &Location,
) -> Result<(entry::Kernel<'c>, SyclKernel), String> {
    let launcher = read_launcher(classes, function)?;
    if module.function(name).is_some() {
        let own = demangled(name).unwrap_or_default().replace("typeinfo name for ", "");
        return Err(format!("another kernel already has the name '{own}'"));
    }
    let parts = parts::split(classes, launcher.object)?;
    let kernel = entry::write(module, classes, name, &launcher, &parts)?;
    let mut captures: Vec<_> = parts.iter().map(describe).collect();
    captures.extend(launcher.has_handler.then_some(Capture { kind: CaptureKind::Handler, offset: 0, size: 8 }));
    let (symbol, is_local, size) = (name.into(), function.is_local(), launcher.object.size());
    Ok((kernel, SyclKernel { symbol, launcher: function.name(), location: location.clone(), is_local, size, captures }))
}

fn read_launcher<'c>(classes: &Classes<'c>, function: Value<'c>) -> Result<Launcher<'c>, String> {
    let types = function.debug_parameters().ok_or("a launcher needs a body, and cannot be 'nodebug'")?;
    let has_this = function.debug_method().is_some() && types.first().is_some_and(|ty| ty.form() == TypeForm::Pointer);
    // The prologue stores `this`, and loads it once.
    let slots =
        function.parameter(0).filter(|_| has_this).into_iter().flat_map(Value::users).filter_map(Value::address);
    if pointer::loaded(slots.map(pointer::base)).into_iter().any(Value::is_used) {
        return Err("a launcher cannot use its 'this': a kernel has no such object".into());
    }
    let referent = |ty: &DebugNode<'c>| match ty.plain() {
        reference if reference.form() == TypeForm::Reference => reference.base().map_or(reference, DebugNode::plain),
        plain => plain,
    };
    let own: Vec<_> = types.iter().skip(has_this.into()).map(referent).collect();
    let has_handler = matches!(own[..], [_, second] if classes.role(second) == "kernel_handler");
    let fits = own.len() == 1 + usize::from(has_handler) && function.parameters().len() == types.len();
    match own.first() {
        Some(&object) if fits && matches!(object.form(), TypeForm::Struct | TypeForm::Class) => {
            Ok(Launcher { function, index: has_this.into(), object, has_handler })
        }
        _ => Err("a launcher must take a lambda or a function object, and may take a 'kernel_handler' after it".into()),
    }
}

/// The functions that a launcher reaches, the nearest first, each with its class if it is an `operator()`.
fn callees(launcher: Value) -> Vec<(Value, Option<DebugNode>)> {
    let (mut found, mut next) = (IndexSet::from([launcher]), 0);
    while let Some(&function) = found.get_index(next) {
        next += 1;
        let calls = function.instructions().into_iter().filter(|one| one.is_call());
        found.extend(calls.map(Value::callee).filter(|callee| callee.is_function()));
    }
    let is_operator = |(_, name): &(DebugNode, String)| name.starts_with("operator()");
    found.into_iter().map(|one| (one, one.debug_method().filter(is_operator).map(|method| method.0))).collect()
}

/// The `operator()` of a launcher's function object, whose attributes are the kernel's. Where the library has wrapped
/// the user's object to round up a range, the user's too.
fn bodies<'c>(classes: &Classes<'c>, launcher: Value<'c>) -> Vec<Value<'c>> {
    let Ok(Launcher { object, .. }) = read_launcher(classes, launcher) else { return Vec::new() };
    let is_wrapper = ["RoundedRangeKernel", "__pf_kernel_wrapper"].iter().any(|name| object.name().starts_with(name));
    let wrapped = object.members().filter(|_| is_wrapper).and_then(|members| members.last()?.base());
    let reached = callees(launcher);
    let body_of = |object: DebugNode<'c>| {
        let is_own = |class: DebugNode<'c>| class == object || object.has_base(class);
        reached.iter().find(|(_, class)| class.is_some_and(is_own)).map(|pair| pair.0)
    };
    [object].into_iter().chain(wrapped.map(DebugNode::plain)).filter_map(body_of).collect()
}

/// As DPC++ does, so that the loops and the variables of the user's function are the kernel's.
fn inline_into_kernel<'c>(module: &Module<'c>, launcher: Value<'c>, bodies: &[Value<'c>]) {
    let may_be_inlined = |body: &&Value| body.attribute(Slot::Function, "noinline").is_none();
    for function in bodies.iter().filter(may_be_inlined).chain([&launcher]) {
        edit::force_inlining(module, *function);
    }
}

/// Where the user's `operator()` is, past the function objects that the library wraps it in.
fn start_of_users_code(launcher: Value) -> Option<Location> {
    let is_librarys = |function: Value| function.name().trim_start_matches(['_', 'Z', 'N', 'K']).starts_with("4sycl");
    let (body, _) =
        callees(launcher).into_iter().find(|&(function, class)| class.is_some() && !is_librarys(function))?;
    body.instructions().into_iter().filter_map(location_of).min_by_key(|location| location.line.wrapping_sub(1))
}

fn describe(part: &Part) -> Capture {
    let kind = match &part.special {
        Some(class) => {
            let types = class.init.and_then(Value::debug_parameters).unwrap_or_default();
            let lone = Some(&types[1..]).filter(|own| matches!(own, [only] if only.plain().size() <= part.size));
            CaptureKind::Special {
                role: class.role.clone(),
                name: part.ty.name(),
                arguments: part.ty.template_arguments().iter().map(|argument| argument.integer).collect(),
                is_lone_pointer: lone.map(|own| own[0].plain().form() == TypeForm::Pointer),
            }
        }
        None if part.ty.form() == TypeForm::Pointer => CaptureKind::Pointer,
        None => CaptureKind::Bytes,
    };
    Capture { kind, offset: part.offset, size: part.size }
}

/// The attributes of the parameters of each `__init`, for the kernels' parameters that feed them.
fn copies_for_parameters<'c>(
    tasks: &[Task<'c>],
    forwarded: &HashMap<(Value<'c>, u32), Vec<(Value<'c>, u32)>>,
) -> Vec<Task<'c>> {
    let mut copies = Vec::new();
    for task in
        tasks.iter().filter(|task| matches!(task.operation(), Some(Operation::Attribute(Position::Parameter, _))))
    {
        // The others speak of what `__init` does, such as `readnone`, or hold only while it runs, as `noalias` does.
        let holds_for_kernel = ["", "align", "nonnull", "range", "nofpclass"].contains(&task.known_name());
        let IrSubject::Parameter { function, index: Ok(index), .. } = task.subject else { continue };
        for &(kernel, index) in forwarded.get(&(function, index)).filter(|_| holds_for_kernel).into_iter().flatten() {
            let subject = IrSubject::Parameter { function: kernel, index: Ok(index), slot: None };
            copies.push(Task { subject, is_copy: true, ..task.clone() });
        }
    }
    copies
}
