//! The third stage: does what each task says. One file has each family of operations.
//!
//! It adds attributes, metadata and flags, and erases nothing. What would make a handle stale is left in [`Edits`].

mod assumptions;
mod attributes;
mod barriers;
pub mod checks;
mod contradictions;
mod denormals;
mod extensions;
mod flags;
mod following;
mod globals;
mod inert;
pub mod loops;
mod members;
mod metadata;
mod nesting;
mod nodes;
mod promises;
mod removals;
pub mod restrict;
pub mod scopes;
mod standalone;
mod streams;
pub mod variables;
mod variants;

pub use following::Followed;

use super::analysis::Analysis;
use super::ledger::{Ledger, REMEDY};
use super::task::{IrSubject, Task};
use super::written::{LeftOff, openmp};
use super::{Options, Outcome, argument};
use crate::catalog::{self, Form, Kind, Operation, Position, Spec};
use crate::extension::Extension;
use crate::ir::sweep::Sweep;
use crate::ir::{Module, Opcode, Value, pointer};
use indexmap::{IndexMap, IndexSet};
use std::collections::HashSet;

const NOT_DEFINED: &str = "it needs the definition, which this unit lacks; put it there";

pub const DEFERRED: &str = "umlaut.deferred.";

/// The tag and the values of an operand bundle.
pub type Bundle<'c> = (Vec<u8>, Vec<Value<'c>>);

/// What is left to do, since it replaces or erases something.
#[derive(Default)]
pub struct Edits<'c> {
    pub checks: checks::Checks<'c>,
    /// Each `i + -1` that must become `i - 1` to be `nuw`.
    pub decrements: IndexSet<Value<'c>>,
    /// The fast-math flags to take off each instruction.
    pub cleared: IndexMap<Value<'c>, u32>,
    pub bundles: IndexMap<Value<'c>, Vec<Bundle<'c>>>,
    /// The keys and values of string attributes. Each owner has one in their place, named [`DEFERRED`] and its index.
    pub deferred_attributes: IndexMap<Value<'c>, IndexMap<Vec<u8>, Vec<u8>>>,
    pub variables: variables::Variables<'c>,
    /// The calls that extensions have put code in the place of.
    pub replaced_calls: Vec<Value<'c>>,
    /// The symbols that were local or hidden before a directive set their linkage or visibility.
    pub were_bound_locally: HashSet<String>,
    pub has_callees: bool,
    /// The calls that must become `musttail`.
    pub tail_calls: Vec<(Task<'c>, Value<'c>)>,
    /// The functions to list in `llvm.compiler.used`.
    pub kept: IndexSet<Value<'c>>,
    pub followed: Followed<'c>,
    streams: streams::Streams<'c>,
    /// Whether anything will read what only helps the optimiser: that itself, or the checks.
    wants_hints: bool,
}

impl Edits<'_> {
    pub fn new(module: &Module, options: &Options) -> Self {
        Self {
            checks: checks::Checks::new(module, options),
            wants_hints: options.is_for_optimiser || options.check,
            ..Self::default()
        }
    }
}

pub fn apply<'c>(
    analysis: &Analysis<'_, 'c>,
    tasks: Vec<Task<'c>>,
    options: &Options,
    extensions: &mut [Box<dyn Extension>],
    ledger: &mut Ledger<'c>,
    sweep: &mut Sweep<'c>,
) -> Edits<'c> {
    let (tasks, foreign): (Vec<_>, Vec<_>) = tasks.into_iter().partition(|task| task.spec.is_some());
    let (calls, mut tasks): (Vec<_>, Vec<_>) =
        tasks.into_iter().partition(|task| task.operation() == Some(Operation::Intrinsic));
    // Which visibilities are allowed depends on the linkage.
    tasks.sort_by_key(|task| matches!(task.operation(), Some(Operation::Visibility(_))));
    following::widen(ledger, &mut tasks);
    let disabled = disable(ledger, options, &mut tasks);

    let mut edits = Edits::new(analysis.module, options);
    let (tasks, Families { mut nodes, restricted, .. }) =
        apply_families(analysis, tasks, options, ledger, sweep, &mut edits);
    extensions::Offers { analysis, ledger, sweep, extensions, nodes: &mut nodes, edits: &mut edits }
        .run(&foreign, &calls);
    restricted.give_scopes(analysis, ledger, &mut edits.checks);
    barriers::share_parameters(analysis, ledger, &tasks);
    inert::warn(ledger, &tasks, &disabled);
    following::warn_of_accessors(analysis, ledger, &tasks);
    edits
}

/// The same for directives that have followed a call or a pointer, and have been through [`apply`] on their own subjects.
pub fn followed<'c>(
    analysis: &Analysis<'_, 'c>,
    tasks: Vec<Task<'c>>,
    options: &Options,
    ledger: &mut Ledger<'c>,
    sweep: &mut Sweep<'c>,
    edits: &mut Edits<'c>,
) {
    ledger.start_yielding();
    apply_families(analysis, tasks, options, ledger, sweep, edits);
}

/// Gives back the tasks that put something on.
fn apply_families<'c>(
    analysis: &Analysis<'_, 'c>,
    mut tasks: Vec<Task<'c>>,
    options: &Options,
    ledger: &mut Ledger<'c>,
    sweep: &mut Sweep<'c>,
    edits: &mut Edits<'c>,
) -> (Vec<Task<'c>>, Families<'c>) {
    tasks.iter_mut().filter(|task| task.switch() == Some(true)).for_each(|task| task.arguments.clear());
    for task in tasks.extract_if(.., |task| task.switch() == Some(false)) {
        let outcome = removals::apply(analysis, ledger, edits, options, &task);
        ledger.settle(&task, outcome).inspect(|()| edits.followed.add(&task));
    }
    // An explanation shows all that each directive reaches.
    let nested = if options.explain { Vec::new() } else { nesting::trim(&mut tasks) };
    let mut families = Families::default();
    for task in &tasks {
        let outcome = families.apply(analysis, ledger, edits, task);
        if ledger.settle(task, outcome).is_some() {
            keep_what_it_needs(sweep, task);
            edits.followed.add(task);
        }
    }
    for (outer, inner) in nested {
        if ledger.has_landed(&tasks[inner]) {
            ledger.reach(&tasks[outer]);
        }
    }
    if options.makes_machine_code {
        std::mem::take(&mut edits.streams).drop_inert(analysis.module, ledger, &options.bundled_headers);
    }
    edits.has_callees = tasks.iter().any(|task| task.known_name() == "callees");
    (tasks, families)
}

/// Takes out the promises that `--umlaut-disable` names, and gives them.
fn disable<'c>(ledger: &mut Ledger<'c>, options: &Options, tasks: &mut Vec<Task<'c>>) -> Vec<Task<'c>> {
    let is_named = |task: &mut Task| {
        task.spec.is_some_and(Spec::can_be_disabled)
            && task.switch() != Some(false)
            && options.disabled.iter().any(|one| one.selects(task))
    };
    let disabled: Vec<_> = tasks.extract_if(.., is_named).collect();
    for task in &disabled {
        ledger.reach(task);
        let global = task.subject.object().map(|object| pointer::base(object.address)).filter(|base| base.is_global());
        task.subject.function().or(global).inspect(|&home| ledger.leave_off(task, home, LeftOff::Disabled));
        // The rest of `fast` promises nothing, and changes results.
        let Some(Operation::Flag(flag)) = task.operation() else { continue };
        let is_part = |spec: &&Spec| flag.parts().any(|part| spec.operation == Operation::Flag(part));
        let rest = catalog::all().filter(is_part).filter(|spec| !spec.is_promise());
        tasks.extend(rest.map(|spec| Task { spec: Some(spec), arguments: Vec::new(), ..task.clone() }));
    }
    disabled
}

/// What the families of operations remember from one task to the next.
#[derive(Default)]
struct Families<'c> {
    attributes: attributes::Attributes<'c>,
    nodes: nodes::Nodes<'c>,
    restricted: restrict::Restricted<'c>,
}

impl<'c> Families<'c> {
    fn apply(
        &mut self,
        analysis: &Analysis<'_, 'c>,
        ledger: &mut Ledger<'c>,
        edits: &mut Edits<'c>,
        task: &Task<'c>,
    ) -> Outcome {
        let Some(spec) = task.spec else { return Ok(()) };
        argument::check(spec, &task.arguments)?;
        let (module, nodes) = (analysis.module, &mut self.nodes);
        match spec.operation {
            _ if members::apply(module, ledger, edits, task) => Ok(()),
            Operation::Attribute(position, form) => {
                self.attributes.apply(analysis, ledger, edits, task, position, form)
            }
            Operation::Metadata(takers) | Operation::PointeeMetadata(takers) => {
                metadata::on_instructions(analysis, ledger, nodes, edits, task, takers)
            }
            Operation::FunctionMetadata | Operation::VariableMetadata => {
                metadata::on_object(module, ledger, nodes, task)
            }
            Operation::Convention(number) => globals::convention(module, ledger, task, number),
            Operation::Linkage(_) => globals::linkage(module, ledger, edits, task),
            Operation::Visibility(_) => globals::visibility(ledger, edits, task),
            Operation::Collector => globals::collector(ledger, task),
            Operation::VariableAttribute(form) => edits.variables.attribute(ledger, task, form),
            Operation::VectorVariant => variants::add(module, ledger, edits, task),
            Operation::MustTail => flags::tail_call(analysis, ledger, edits, task),
            Operation::AddressSpace => edits.variables.address_space(ledger, task),
            Operation::ResultAnnotation if task.subject.object().is_none() => {
                Err("needs a pseudo-intrinsic that gives a pointer".into())
            }
            Operation::Annotation | Operation::ResultAnnotation if spec.name == "annotate" => {
                edits.variables.annotate_with_values(ledger, task)
            }
            Operation::Annotation | Operation::ResultAnnotation => {
                edits.variables.annotate(ledger, task, argument::join(&task.arguments, "", ["0", "1"])?)
            }
            Operation::Restrict => self.restricted.add(analysis, ledger, edits, task),
            Operation::LoopProperty => loops::property(analysis, ledger, nodes, task),
            Operation::Bundle => flags::bundle(analysis, ledger, edits, task),
            Operation::Flag(flag) => flags::flag(analysis, ledger, edits, task, flag),
            Operation::ModuleFlag => standalone::module_flag(module, ledger, nodes, task),
            Operation::ModuleMetadata => standalone::module_metadata(module, ledger, nodes, task),
            Operation::Check
            | Operation::Inlined
            | Operation::TargetType
            | Operation::AllocationSize
            | Operation::Intrinsic
            | Operation::InlineIr
            | Operation::Sycl(_)
            | Operation::Marker(_) => Err("cannot stand here".into()),
        }
    }
}

/// Keeps the globals that a directive names, and a definition that it has changed, which may be all that it is there for.
fn keep_what_it_needs<'c>(sweep: &mut Sweep<'c>, task: &Task<'c>) {
    let Some(spec) = task.spec else { return };
    for (index, argument) in task.arguments.iter().enumerate() {
        match (spec.parameter(index).map(|parameter| parameter.kind), argument.value()) {
            (Some(Kind::Function | Kind::Global), Some(global)) => sweep.keep(global),
            _ => argument.constants(&mut |constant| sweep.keep(constant)),
        }
    }
    let is_for_others = match spec.operation {
        Operation::Attribute(position, form) => position == Position::Call || form == Form::OnCalls,
        Operation::PointeeMetadata(_) | Operation::Restrict | Operation::AddressSpace => true,
        operation => operation.takes_region() || operation.is_standalone(),
    };
    if let (Some(subject), false) = (task.subject.identity().0, is_for_others) {
        // What code uses was emitted for that. If the code goes, as a carrier's does, clang would not have emitted it.
        let is_in_code = subject.is_global() && subject.each_user().any(Value::is_instruction);
        if !is_in_code || matches!(spec.operation, Operation::Linkage(_) | Operation::Convention(_)) {
            sweep.keep_defined(subject);
        }
    }
}

/// Notes that a directive found no `wanted` in its region, unless that region is elsewhere.
fn miss<'c>(analysis: &Analysis<'_, 'c>, ledger: &mut Ledger<'c>, task: &Task<'c>, wanted: &str) {
    let local = task.subject.object().filter(|object| object.address.is(Opcode::LLVMAlloca));
    if let Some(local) = local.filter(|local| analysis.is_handed_to_openmp(local)) {
        return match task.is_about_code() {
            true => ledger.leave_off(task, local.address, LeftOff::SharedWithOpenMp),
            false => ledger.miss(task, LeftOff::SharedWithOpenMp.to_string()),
        };
    }
    let is_pointee = matches!(task.operation(), Some(Operation::PointeeMetadata(_) | Operation::Restrict));
    if let Some(field) = task.subject.object().filter(|object| is_pointee && analysis.is_in_doubt(object)) {
        return ledger.leave_off(task, field.address, LeftOff::MayBeReference);
    }
    let is_elsewhere = match &task.subject {
        IrSubject::Function(function) if function.is_declaration() => return ledger.miss(task, NOT_DEFINED),
        IrSubject::Parameter { slot: None, .. } => return ledger.miss(task, NOT_DEFINED),
        // Other units may use a field or a global in the way that the directive is for.
        IrSubject::Field(object) | IrSubject::Variable(object)
            if object.address.is_call() || is_shared(object.address) =>
        {
            let mut loads = pointer::accesses([object.address]).into_iter().filter(|one| one.is(Opcode::LLVMLoad));
            loads.all(|load| load.ty().is_pointer() && (is_pointee || task.known_name() == "callees"))
        }
        _ => false,
    };
    if is_elsewhere {
        return;
    }
    let may_offload = analysis.module.function("__tgt_target_kernel").is_some();
    if may_offload && analysis.code(&task.subject).iter().any(|part| part.iter().copied().any(openmp::offloads)) {
        return ledger.miss(task, "it does not reach into a 'target' that is offloaded; put it on a statement inside");
    }
    let is_followed = |one: Value| pointer::inline_callee(one).is_some();
    let has_calls = || analysis.code(&task.subject).iter().any(|part| part.iter().copied().any(is_followed));
    let is_passed = |object| analysis.escapes(analysis.pointers(object)).into_iter().any(|(user, _)| is_followed(user));
    let has_remedy = !task.follows
        && following::can_follow(task)
        && ledger.is_first_miss(task)
        && (has_calls() || task.subject.object().is_some_and(is_passed));
    ledger.miss(
        task,
        format!("there is no {wanted} in its region{}", if has_remedy { format!("; {REMEDY}") } else { String::new() }),
    );
}

/// Whether an address is of a global that is neither `static` nor inside a function.
fn is_shared(address: Value) -> bool {
    address.is_global() && !address.is_local() && !address.name().starts_with("_ZZ")
}
