//! Turns carriers into attributes, metadata and instructions, in four stages.
//!
//! | Stage | Takes | Gives |
//! |---|---|---|
//! | [`read`] | The module | Its [`Marks`](read::Marks) |
//! | [`resolve`] | Those | Each directive with its subject, as a [`Task`](task::Task) |
//! | [`apply`] | Those | Attributes and metadata in the module, and the [`Edits`](apply::Edits) that must wait |
//! | [`finish`] | Those | Verified bitcode without carriers |
//!
//! Before that is written, [`inlined`] takes some directives into inline functions.
//!
//! No value is erased between `resolve` and `finish`, so what [`analysis`] and [`written`] have worked out stays
//! true. The [`Ledger`] keeps account all the way.
//!
//! Invariant: on success no carrier is left in the module and the verifier accepts it. LLVM would ignore a stray
//! carrier, and the user would get a clean build without the effect that they asked for.

mod analysis;
mod apply;
mod architecture;
mod argument;
mod effects;
mod finish;
mod inlined;
mod ledger;
mod read;
mod report;
mod resolve;
mod selection;
mod task;
#[cfg(test)]
mod tests;
mod trace;
mod written;

pub use architecture::{KERNEL, is_kernel};
pub use report::{Capture, CaptureKind, Landing, Omission, Place, Report, SyclKernel, SyclUnit, Symbol, TRACE};
pub use selection::Selector;
pub use trace::{instantiations, location_of};
pub use written::abi::receives_parameter;
pub use written::mangling::{demangled, signature};

use crate::carrier::{Directive, Table};
use crate::clang::Compiler;
use crate::diagnostic::Diagnostic;
use crate::extension::Extension;
use crate::ir::sweep::Sweep;
use crate::ir::{Context, Module, names, nvvm};
use ledger::Ledger;
use std::collections::HashSet;
use std::path::PathBuf;
use std::rc::Rc;

/// How many of the verifier's complaints are traced to their directives. Each takes several lowerings.
const MAX_BLAMED: usize = 20;

#[derive(Clone, Default)]
pub struct Options {
    /// Whether the source is in a dialect of C++.
    pub cxx: bool,
    /// Whether the optimiser will run.
    pub optimising: bool,
    /// Whether it may, in this job or a later one.
    pub is_for_optimiser: bool,
    /// `--umlaut-check`: promises become run-time checks.
    pub check: bool,
    /// Whether to give what directives land on a trace, by which it can be found after optimisation.
    pub explain: bool,
    /// Where they are. A check in one names the line that calls it.
    pub bundled_headers: PathBuf,
    /// `--umlaut-disable`: the promises to leave off.
    pub disabled: Vec<Selector>,
    /// The ids of directives to pass over.
    pub skipped: HashSet<String>,
    /// Whether the module goes on to a back end. A `!srcloc` means nothing to that, as it has not read the source.
    pub makes_machine_code: bool,
    /// Whether the front end kept the names of values only for the lowering's sake.
    pub discard_names: bool,
    /// The same for debug information.
    pub discard_debug_information: bool,
    /// What the numbered tags stand for.
    pub tags: Rc<Table>,
    /// It upgrades the retired intrinsics in inline IR. Without one, they are unknown.
    pub compiler: Option<Compiler>,
}

pub struct Lowered {
    /// `None` after an error.
    pub bitcode: Option<Vec<u8>>,
    pub report: Report,
}

/// Why a directive cannot be applied, in words that follow its name.
type Outcome<T = ()> = Result<T, String>;

struct Attempt {
    /// Or what the verifier says.
    bitcode: Result<Vec<u8>, String>,
    report: Report,
    /// Those that drew no error.
    directives: Vec<Rc<Directive>>,
}

/// Lowers a front end's unoptimised bitcode. The error is for bitcode that cannot be read.
pub fn lower(bitcode: &[u8], options: &Options, extensions: &mut [Box<dyn Extension>]) -> Result<Lowered, String> {
    let mut attempt = |skipped: &HashSet<String>| attempt(bitcode, options, skipped, extensions);
    let Attempt { bitcode, mut report, directives } = attempt(&options.skipped)?;
    if let Err(complaint) = &bitcode {
        let failed = report.arrived.iter().filter(|&id| directives.iter().all(|sound| sound.id != *id));
        let mut verify = |skipped: &HashSet<String>| attempt(skipped).ok()?.bitcode.err();
        report.diagnostics.extend(blame(failed.chain(&options.skipped).cloned().collect(), directives, &mut verify));
        if report.diagnostics.iter().all(|diagnostic| diagnostic.warning.is_some()) {
            return Err(format!("LLVM's verifier rejects the module: {complaint}"));
        }
    }
    let is_sound = report.diagnostics.iter().all(|diagnostic| diagnostic.warning.is_some());
    Ok(Lowered { bitcode: bitcode.ok().filter(|_| is_sound), report })
}

/// Finds the directives that the verifier objects to, by bisection: it names no place in the source.
fn blame(
    mut skipped: HashSet<String>,
    mut suspects: Vec<Rc<Directive>>,
    verify: &mut dyn FnMut(&HashSet<String>) -> Option<String>,
) -> Vec<Diagnostic> {
    let mut errors = Vec::new();
    while let Some(complaint) = verify(&skipped).filter(|_| errors.len() < MAX_BLAMED) {
        let headline = complaint.lines().next().unwrap_or_default();
        let passes = |&count: &usize| {
            let skipped = skipped.iter().chain(suspects[count..].iter().map(|directive| &directive.id));
            verify(&skipped.cloned().collect()).is_none_or(|complaint| !complaint.contains(headline))
        };
        let counts: Vec<_> = (0..suspects.len()).collect();
        let Some(index) = counts.partition_point(passes).checked_sub(1) else { break };
        let culprit = suspects.remove(index);
        errors.push(culprit.origin.error(format!(
            "LLVM rejects '{}' here: {}",
            culprit.text,
            headline.trim_end_matches('!')
        )));
        skipped.insert(culprit.id.clone());
    }
    errors
}

/// One lowering, without the directives whose ids are `skipped`.
fn attempt(
    bitcode: &[u8],
    options: &Options,
    skipped: &HashSet<String>,
    extensions: &mut [Box<dyn Extension>],
) -> Result<Attempt, String> {
    let context = Context::create();
    let mut module = Module::parse(&context, bitcode)?;
    let mut marks = read::read(&module, &options.tags)?;
    match resolve::stand_ins::replace_types(&module, &marks.all) {
        Some(Ok(retyped)) => (marks, module) = (read::read(&retyped, &options.tags)?, retyped),
        Some(Err(error)) => {
            let report = Report { diagnostics: vec![error], ..Report::default() };
            return Ok(Attempt { bitcode: Ok(Vec::new()), report, directives: Vec::new() });
        }
        None => {}
    }
    let (mut ledger, mut sweep) = (Ledger::new(options.explain), Sweep::new(&module));
    let records = finish::Records::new(&module);
    let was_reset = options.makes_machine_code && finish::reset_source_cookies(&module);

    ledger.take_stock(&module, &marks.all);
    let bitcode = if !marks.all.is_empty() {
        nvvm::mark_kernels(&module);
        let compiler = options.compiler.as_ref();
        let request = resolve::Request { cxx: options.cxx, tags: &options.tags, skipped, extensions, compiler };
        let resolved = resolve::resolve(&module, marks, &request, &mut ledger, &mut sweep)?;
        let mut edits = apply::apply(&resolved.analysis, resolved.tasks, options, extensions, &mut ledger, &mut sweep);
        let seeds = inlined::plant(&resolved.analysis, &mut edits, &mut ledger, &mut sweep);
        finish::clean(resolved.analysis, &resolved.marks, edits, options, &mut ledger, sweep, records).and_then(
            |edits| {
                inlined::run(&module, &seeds, options, &mut ledger)?;
                finish::write(&module, edits, options)
            },
        )
    } else if (options.discard_names && names::discard_value_names(&module))
        || was_reset
        || options.discard_debug_information
    {
        if options.discard_debug_information {
            module.discard_debug_information();
        }
        Ok(module.bitcode())
    } else {
        Ok(bitcode.into())
    };
    let (report, directives) = ledger.close(&module);
    Ok(Attempt { bitcode, report, directives })
}
