//! The second stage: pairs each directive with what it stands on.
//!
//! Pseudo-intrinsics are expanded first, since their directives stand on what their calls become. That is the last
//! change to control flow until all directives have been applied.

mod checks;
mod classes;
mod climbing;
mod formulas;
mod mangled_alike;
mod markers;
mod parameters;
mod pseudo;
mod snippet;
pub mod stand_ins;
pub mod statements;
mod subjects;
mod sycl;
mod targets;
mod values;
mod wrappers;

use super::analysis::Analysis;
use super::ledger::Ledger;
use super::read::{Marks, code_of_mark, read};
use super::task::Task;
use crate::carrier::Table;
use crate::clang::Compiler;
use crate::extension::Extension;
use crate::ir::Module;
use crate::ir::sweep::Sweep;
use std::collections::HashSet;

pub struct Request<'r> {
    pub cxx: bool,
    pub tags: &'r Table,
    /// The ids of directives to leave out.
    pub skipped: &'r HashSet<String>,
    /// They expand the pseudo-intrinsics of their namespaces, later.
    pub extensions: &'r [Box<dyn Extension>],
    pub compiler: Option<&'r Compiler>,
}

pub struct Resolved<'m, 'c> {
    pub tasks: Vec<Task<'c>>,
    /// The carriers that are still in the module.
    pub marks: Marks<'c>,
    pub analysis: Analysis<'m, 'c>,
}

pub fn resolve<'m, 'c>(
    module: &'m Module<'c>,
    mut marks: Marks<'c>,
    request: &Request,
    ledger: &mut Ledger<'c>,
    sweep: &mut Sweep<'c>,
) -> Result<Resolved<'m, 'c>, String> {
    let mut analysis = Analysis::new(module);
    analysis.written.is_cxx = request.cxx;
    let mut tasks = Vec::new();
    if let Some(expanded) = pseudo::expand(module, &marks.all, request, ledger, sweep) {
        marks = read(module, request.tags)?;
        (tasks, analysis.pseudo_intrinsics) = (expanded.tasks, expanded.functions);
        analysis.written.expansions = expanded.instructions;
        analysis.stand_ins = expanded.stand_ins;
    }
    analysis.never_taken = super::analysis::guards::ways_of_marks(&marks.all);
    analysis.vanishing.extend(marks.all.iter().flat_map(code_of_mark));
    tasks.extend(subjects::tasks(&analysis, &marks.all, request.skipped, ledger));
    let mut declared = markers::declarations(&mut tasks, ledger);
    let tasks = markers::expand(&mut analysis, &mut declared, tasks, &marks.all, ledger, sweep);
    let tasks = markers::check_calls(&analysis, tasks, &marks.all, ledger);
    let tasks = checks::in_module(module, ledger, tasks);
    let mut tasks = targets::redirect(&mut climbing::Climber { analysis: &mut analysis, ledger }, &mut declared, tasks);
    parameters::translate_allocation_sizes(module, &mut tasks, ledger);
    parameters::choose_pointer_pieces(&mut tasks);
    stand_ins::replace_conventions(module, &mut tasks, ledger);
    values::find(&analysis, &mut tasks, ledger);
    let kernels = sycl::make_kernels(module, &mut tasks, ledger);
    tasks.extend(wrappers::copies(module, &tasks, &kernels));
    Ok(Resolved { tasks, marks, analysis })
}
