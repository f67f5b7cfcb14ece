//! Finds the calls that made a back end give up. It names no place in the source, so each kind of call is compiled alone.

use super::crash::is_target_intrinsic;
use crate::diagnostic::Diagnostic;
use crate::diagnostic::clang_output::without_colour;
use crate::ir::{Builder, Context, Module, Slot, Value};
use crate::lower::{instantiations, location_of};
use indexmap::IndexMap;

/// How many kinds of call are tried. Each takes a start of clang.
const MAX_PROBES: usize = 200;

/// What the back end sees of a call: the callee, the numbers among its operands, and the processor of its function.
type Kind<'c> = (Value<'c>, Vec<Option<Value<'c>>>, [Option<String>; 2]);

const PROCESSOR: [&str; 2] = ["target-cpu", "target-features"];

fn kind_of(call: Value) -> Kind {
    let numbers =
        call.arguments().into_iter().map(|operand| Some(operand).filter(|one| one.is_integer() || one.is_real()));
    (call.callee(), numbers.collect(), PROCESSOR.map(|key| call.function().text_attribute(Slot::Function, key)))
}

/// A module with one function, which makes such a call and gives its result.
fn probe<'c>(module: &Module<'c>, call: Value<'c>, (callee, numbers, processor): &Kind<'c>) -> Option<Vec<u8>> {
    let probe = module.parse_beside("").ok()?;
    let variables = call.arguments().into_iter().zip(numbers).filter(|(_, number)| number.is_none());
    let types: Vec<_> =
        variables.map(|(operand, _)| Some(operand.ty()).filter(|ty| ty.is_sized())).collect::<Option<_>>()?;
    let function = probe.declare("probe", call.ty().function(&types));
    for (key, value) in PROCESSOR.iter().zip(processor).filter_map(|(key, value)| Some((key, value.as_ref()?))) {
        function.add_attribute(Slot::Function, probe.text_attribute(key.as_bytes(), value.as_bytes()));
    }
    let (builder, mut parameters) = (Builder::at_end(function.add_block()), function.parameters().into_iter());
    let operands: Vec<_> = numbers.iter().map(|number| number.or_else(|| parameters.next())).collect::<Option<_>>()?;
    let result = builder.call(probe.declare(&callee.name(), callee.value_type()), &operands);
    builder.ret(Some(result).filter(|result| !result.ty().is_void()));
    Some(probe.bitcode())
}

/// `located` is the lowered module with a line table, and `said` what the back end printed. `compile` runs that,
/// and gives what it printed if it fails.
pub fn refused_calls(located: &[u8], said: &str, compile: impl Fn(&[u8]) -> Result<(), String>) -> Vec<Diagnostic> {
    // What follows the back end's own words is a guess at the culprit.
    let said = said.split_once("; '").map_or(said, |parts| parts.0);
    let context = Context::create();
    let Ok(module) = Module::parse(&context, located) else { return Vec::new() };
    let mut kinds: IndexMap<Kind, Vec<Value>> = IndexMap::new();
    for call in module.instructions().filter(|one| one.calls("llvm.") && is_target_intrinsic(&one.callee().name())) {
        kinds.entry(kind_of(call)).or_default().push(call);
    }
    // Those that the back end names are the likeliest.
    let is_named = |kind: &Kind| {
        let name = kind.0.name() + ".";
        said.split('\'').any(|quoted| quoted.starts_with("llvm.") && name.starts_with(&format!("{quoted}.")))
    };
    kinds.sort_by_key(|kind, _| !is_named(kind));
    kinds.truncate(MAX_PROBES);
    let failure_of = |kind: &_, call| compile(&probe(&module, call, kind)?).err();
    let outcomes: Vec<_> = kinds.iter().map(|(kind, calls)| (kind, calls, failure_of(kind, calls[0]))).collect();
    let passed: Vec<_> = outcomes.iter().filter(|outcome| outcome.2.is_none()).map(|outcome| outcome.0).collect();

    // A call that the optimiser removed may be refused alone, and yet not be what the back end gave up on.
    let (mut errors, mut has_cause) = (Vec::new(), false);
    for &(kind, calls, ref failure) in &outcomes {
        let Some(failure) = failure else { continue };
        let is_cause = is_named(kind) || complaint(failure) == complaint(said);
        let (callee, numbers, processor) = kind;
        let with_zeros =
            (*callee, numbers.iter().map(|number| number.map(|one| one.ty().null())).collect(), processor.clone());
        let has_good_use = passed.iter().any(|other| other.0 == *callee && other.2 == *processor)
            || with_zeros != *kind && failure_of(&with_zeros, calls[0]).is_none();
        let message = if has_good_use {
            let constants: Vec<_> = numbers.iter().flatten().map(Value::to_string).collect();
            format!(
                "the target refuses the constant operands of '{}' in this call: {}",
                callee.name(),
                constants.join(", ")
            )
        } else if is_cause {
            format!(
                "the target cannot generate code for this call; '{}' may need a target feature that is off",
                callee.name()
            )
        } else {
            // It may fail only for being alone, as one that needs a kernel around it does.
            continue;
        };
        has_cause |= is_cause;
        for &call in calls {
            let at = |location| Diagnostic {
                notes: instantiations(call.function()),
                ..Diagnostic::error(&location, &message)
            };
            errors.extend(location_of(call).map(at));
        }
    }
    if has_cause { errors } else { Vec::new() }
}

/// The start of the first error, up to the first of the names and operands that differ between two modules.
fn complaint(said: &str) -> String {
    let said = without_colour(said);
    let start = ["lowered code: ", "error: "].into_iter().find_map(|label| Some(said.split_once(label)?.1));
    start.unwrap_or(&said).split([',', ';', ':', '\n']).next().unwrap_or_default().into()
}
