//! Turns carriers into attributes, metadata and instructions.
//!
//! [`marks`] reads the carriers, [`subjects`] pairs each directive with what it stands on, and one file for each
//! family of operations applies those pairs. What would make a handle stale waits until all have been applied.
//!
//! Invariant: on success no carrier is left in the module and the verifier accepts it. LLVM would ignore a stray
//! carrier, and the user would get a clean build without the effect that they asked for.

mod abi;
mod argument;
mod attributes;
mod check;
mod classes;
mod cleanup;
mod coverage;
mod extensions;
mod inert;
mod instructions;
mod job;
mod ledger;
mod loops;
mod markers;
mod marks;
mod metadata;
mod objects;
mod pseudo;
mod regions;
mod restrict;
mod snippet;
mod standalone;
mod statements;
mod subjects;
mod variables;
mod wrappers;

use crate::carrier::{Directive, Table};
use crate::catalog::{Operation, Position};
use crate::diagnostic::{Diagnostic, Origin};
use crate::extension::Extension;
use crate::ir::sweep::Sweep;
use crate::ir::{Module, Value};
use inkwell::context::Context;
use job::Job;
use std::collections::HashSet;
use std::rc::Rc;

/// How many of the verifier's complaints are traced to their directives. Each takes several lowerings.
const MAX_BLAMED: usize = 20;

/// The loop property that holds a trace.
pub const TRACE: &str = "umlaut.trace";
/// Past the lines of any source.
const FIRST_TRACE: u32 = 1 << 30;

#[derive(Clone, Default)]
pub struct Options {
    /// Whether the optimiser will run.
    pub optimising: bool,
    /// `--umlaut-check`: promises become run-time checks.
    pub check: bool,
    /// Whether to give what directives land on a trace, by which it can be found after optimisation.
    pub explain: bool,
    /// Whether to make each `!srcloc` harmless. Its number means nothing to a clang that has not read the source.
    pub reset_srcloc: bool,
    /// What the numbered tags stand for.
    pub tags: Rc<Table>,
}

#[derive(Default)]
pub struct Report {
    pub diagnostics: Vec<Diagnostic>,
    /// The ids of the directives that arrived in the IR.
    pub arrived: HashSet<String>,
    /// The ids of those that marks have accounted for: they arrived, are in dead code, or have been reported.
    pub accounted: HashSet<String>,
    /// The functions and variables that clang emitted or declared.
    pub symbols: Vec<Symbol>,
    /// An error belongs at a call, and the module has no line table to find it by. Lowering the same source
    /// compiled with one gives the same diagnostics, better placed.
    pub wants_line_table: bool,
    pub landings: Vec<Landing>,
    /// With [`Options::explain`], the directives that landed nowhere, and why if they were meant to.
    pub unplaced: Vec<(Directive, Option<String>)>,
}

pub struct Symbol {
    pub name: String,
    pub is_function: bool,
    pub has_directives: bool,
}

impl Symbol {
    /// Whether it is mangled from that of a static member with this name.
    pub fn is_member(&self, name: &str) -> bool {
        let is_itanium = self.name.starts_with("_ZN") && self.name.ends_with(&format!("{}{name}E", name.len()));
        is_itanium || self.name.starts_with(&format!("?{name}@"))
    }
}

/// One directive's effect on one function or global.
#[derive(Clone, Debug)]
pub struct Landing {
    pub path: String,
    /// The directive as written.
    pub text: String,
    pub origin: Origin,
    /// The IR name of the function or global that it landed on or in. Empty for the module.
    pub symbol: String,
    pub place: Place,
    /// What the IR calls it: an attribute's key, a metadata kind, a loop property, a flag, a bundle's tag.
    pub key: String,
    /// The index of the IR parameter, if it landed on one.
    pub parameter: Option<u32>,
    /// With [`Options::explain`], the line that each instruction was given, or the [`TRACE`] of each loop.
    pub traces: Vec<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Place {
    Function,
    Parameter,
    Result,
    Global,
    Local,
    Loop,
    Instruction,
    Module,
}

pub struct Lowered {
    /// `None` after an error.
    pub bitcode: Option<Vec<u8>>,
    pub report: Report,
}

/// Why a directive cannot be applied, in words that follow its name.
type Outcome<T = ()> = Result<T, String>;

struct Lowering<'l, 'c> {
    module: &'l Module<'c>,
    options: &'l Options,
    /// The ids of directives to leave out.
    skipped: &'l HashSet<String>,
    extensions: &'l mut [Box<dyn Extension>],
    tags: marks::Tags<'c>,
    /// The address space that the target wants the strings of annotations in.
    string_space: u32,
    shapes: regions::Shapes<'c>,
    ledger: ledger::Ledger<'c>,
    nodes: metadata::Nodes<'c>,
    attributes: attributes::Parsed<'c>,
    restricted: restrict::Restricted<'c>,
    rewrites: instructions::Rewrites<'c>,
    variables: variables::Pending<'c>,
    checks: Vec<check::Check<'c>>,
    /// The functions that no call will be left of.
    pseudo_intrinsics: HashSet<Value<'c>>,
    /// Instructions that go with the carriers: calls of markers, and what was made only to trace their arguments.
    vanishing: indexmap::IndexSet<Value<'c>>,
    sweep: Sweep<'c>,
}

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
    let Attempt { bitcode, mut report, directives } = attempt(&HashSet::new())?;
    if let Err(complaint) = &bitcode {
        let failed = report.arrived.iter().filter(|&id| directives.iter().all(|sound| sound.id != *id));
        let mut verify = |skipped: &HashSet<String>| attempt(skipped).ok()?.bitcode.err();
        report.diagnostics.extend(blame(failed.cloned().collect(), directives, &mut verify));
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

fn attempt(
    bitcode: &[u8],
    options: &Options,
    skipped: &HashSet<String>,
    extensions: &mut [Box<dyn Extension>],
) -> Result<Attempt, String> {
    let context = Context::create();
    let module = Module::parse(&context, bitcode)?;
    let mut lowering = Lowering {
        module: &module,
        options,
        skipped,
        extensions,
        tags: Default::default(),
        string_space: 0,
        shapes: Default::default(),
        ledger: ledger::Ledger::new(options.explain),
        nodes: Default::default(),
        attributes: Default::default(),
        restricted: Default::default(),
        rewrites: Default::default(),
        variables: Default::default(),
        checks: Vec::new(),
        pseudo_intrinsics: HashSet::new(),
        vanishing: Default::default(),
        sweep: Sweep::new(&module),
    };
    let was_reset = options.reset_srcloc && cleanup::reset_source_cookies(&module);
    let records = coverage::Records::new(&module);
    let is_changed = lowering.run()? || was_reset;
    let Lowering { ledger, sweep, variables, .. } = lowering;
    let (report, directives) = ledger.close();
    if !is_changed {
        return Ok(Attempt { bitcode: Ok(bitcode.into()), report, directives });
    }
    sweep.finish(&module);
    records.remove_orphans(&module);
    let bitcode = module.verify().and_then(|()| variables.write(&module));
    Ok(Attempt { bitcode, report, directives })
}

impl<'c> Lowering<'_, 'c> {
    /// Returns whether there was anything to do.
    fn run(&mut self) -> Result<bool, String> {
        let mut marks = self.read_marks()?;
        self.ledger.take_stock(self.module, &marks);
        if marks.is_empty() {
            return Ok(false);
        }
        let mut jobs = Vec::new();
        if self.expand_pseudo_intrinsics(&marks, &mut jobs) {
            marks = self.read_marks()?;
        }
        self.shapes.never_taken = statements::ways_of_marks(&marks);
        self.vanishing.extend(marks.iter().flat_map(cleanup::code_of_mark));
        jobs.extend(self.jobs(&marks));
        let mut jobs = self.expand_markers(jobs, &marks);
        self.copy_to_wrappers(&mut jobs);
        // Which visibilities are allowed depends on the linkage.
        jobs.sort_by_key(|job| matches!(job.operation(), Some(Operation::Visibility(_))));
        let (own, foreign): (Vec<_>, Vec<_>) = jobs.into_iter().partition(|job| job.spec.is_some());
        let (calls, own): (Vec<_>, Vec<_>) =
            own.into_iter().partition(|job| job.operation() == Some(Operation::Intrinsic));
        for job in &own {
            let outcome = self.apply(job);
            self.ledger.settle(job, outcome);
        }
        self.run_extensions(&foreign, &calls);
        self.scope_restricted();
        self.warn_of_inert(&own);
        self.insert_checks()?;
        self.leave_traces();
        self.rewrite_instructions();
        let annotated = self.place_annotations();
        self.remove_carriers(&marks);
        self.finish_variables(annotated);
        self.remove_guards();
        if self.options.optimising && own.iter().any(|job| job.known_name() == "callees") {
            self.promote_calls();
        }
        Ok(true)
    }

    fn apply(&mut self, job: &Job<'c>) -> Outcome {
        let Some(spec) = job.spec else { return Ok(()) };
        argument::check(spec, &job.arguments)?;
        job.arguments.iter().for_each(|argument| argument.constants(&mut |constant| self.sweep.keep(constant)));
        match spec.operation {
            Operation::Attribute(Position::Call, form) => self.call_attribute(job, form),
            Operation::Attribute(position, form) => self.attribute(job, position, form),
            Operation::FunctionMetadata | Operation::VariableMetadata => self.object_metadata(job),
            Operation::Convention(number) => self.convention(job, number),
            Operation::Linkage(_) => self.linkage(job),
            Operation::Visibility(_) => self.visibility(job),
            Operation::Collector => self.collector(job),
            Operation::VariableAttribute(form) => self.variable_attribute(job, form),
            Operation::AddressSpace => self.address_space(job),
            Operation::Annotation => self.annotation(job),
            Operation::Metadata(carriers) | Operation::PointeeMetadata(carriers) => {
                self.instruction_metadata(job, carriers)
            }
            Operation::Restrict => self.restrict(job),
            Operation::LoopProperty => self.loop_property(job),
            Operation::Bundle => self.bundle(job),
            Operation::Flag(flag) => self.flag(job, flag),
            Operation::ModuleFlag => self.module_flag(job),
            Operation::ModuleMetadata => self.module_metadata(job),
            Operation::Check => self.check_that(job),
            Operation::MustTail | Operation::Intrinsic | Operation::InlineIr | Operation::Marker(_) => {
                Err("cannot stand here".into())
            }
        }
    }
}
