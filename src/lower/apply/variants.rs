//! Vector variants: the functions that the vectoriser may call in the place of a scalar one.
//!
//! ```llvm
//! declare float @gain(float) "vector-function-abi-variant"="_ZGV_LLVM_N4v_gain(gain4)"
//! ```
//!
//! Nothing calls a variant until then, so it is listed in `llvm.compiler.used`, or the optimiser would drop it.

use super::Edits;
use crate::ir::{Module, Slot, Type, Value, pointer};
use crate::lower::ledger::Ledger;
use crate::lower::task::{IrSubject, Task};
use crate::lower::{Outcome, Place};

pub const ATTRIBUTE: &str = "vector-function-abi-variant";

/// `llvm::function::vector_variant`. The mapping follows from the types of the two functions.
pub fn add<'c>(module: &Module<'c>, ledger: &mut Ledger<'c>, edits: &mut Edits<'c>, task: &Task<'c>) -> Outcome {
    let (IrSubject::Function(scalar), Some(vector)) = (&task.subject, task.arguments[0].value().map(pointer::plain))
    else {
        return Err("needs a function that stays one".into());
    };
    let types = |function: Value<'c>| {
        [vec![function.value_type().result()], function.parameters().into_iter().map(Value::ty).collect()].concat()
    };
    let (narrow, wide) = (types(*scalar), if vector.is_function() { types(vector) } else { Vec::new() });
    let lanes = wide.iter().find_map(|ty| ty.lanes()).filter(|_| wide.len() == narrow.len());
    let letter = |(&narrow, &wide): (&Type, &Type)| match lanes? {
        _ if narrow == wide => Some('u'),
        lanes => (wide.lanes() == Some(lanes) && wide.scalar() == narrow).then_some('v'),
    };
    let letters = narrow
        .iter()
        .zip(&wide)
        .map(letter)
        .collect::<Option<String>>()
        .filter(|all| all.starts_with('v') || narrow[0].is_void());
    let (Some(lanes), Some(letters)) = (lanes, letters) else {
        let found = vector.value_type();
        return Err(format!(
            "needs a function with vectors of one length in the place of the result and of some parameters, and the ABI makes it '{found}'"
        ));
    };
    let mapping = format!("_ZGV_LLVM_N{lanes}{}_{}({})", &letters[1..], scalar.name(), vector.name());
    let old = scalar.text_attribute(Slot::Function, ATTRIBUTE).unwrap_or_default();
    let all: Vec<_> = old.split(',').filter(|one| !one.is_empty() && *one != mapping).chain([&*mapping]).collect();
    scalar.add_attribute(Slot::Function, module.text_attribute(ATTRIBUTE.as_bytes(), all.join(",").as_bytes()));
    ledger.land(task, Some(*scalar), Place::Function, ATTRIBUTE);
    edits.kept.insert(vector);
    Ok(())
}

/// For the attribute as the user has written it out. Clang declares no function that is only named in a string.
pub fn declare_named<'c>(module: &Module<'c>, edits: &mut Edits<'c>, owner: Value<'c>) -> Outcome {
    let scalar = if owner.is_call() { owner.call_type() } else { owner.value_type() };
    let parameters: Vec<_> =
        if owner.is_call() { owner.arguments() } else { owner.parameters() }.into_iter().map(Value::ty).collect();
    for mapping in owner.text_attribute(Slot::Function, ATTRIBUTE).unwrap_or_default().split(',') {
        let name = mapping.strip_suffix(')').and_then(|rest| rest.split_once('(')).map_or(mapping, |(_, name)| name);
        let declare = || {
            let rest = mapping.strip_prefix("_ZGV")?;
            let shape = rest.strip_prefix("_LLVM_").or(rest.get(1..))?.strip_prefix('N')?.split('_').next()?;
            let letters = shape.trim_start_matches(|digit: char| digit.is_ascii_digit());
            let lanes = shape[..shape.len() - letters.len()].parse().ok().filter(|&lanes| lanes > 0)?;
            let widen =
                |ty: Type<'c>| (ty.is_real() || ty.is_pointer() || ty.bits().is_some()).then(|| ty.vector(lanes));
            let each =
                |(&ty, letter)| if letter == 'v' { widen(ty) } else { matches!(letter, 'u' | 'l').then_some(ty) };
            let types: Vec<_> = parameters
                .iter()
                .zip(letters.chars().filter(char::is_ascii_alphabetic))
                .map(each)
                .collect::<Option<_>>()?;
            let result = if scalar.result().is_void() { scalar.result() } else { widen(scalar.result())? };
            (types.len() == parameters.len()).then(|| module.declare(name, result.function(&types)))
        };
        let missing =
            || format!("names '{name}', which this unit does not declare; use 'llvm::function::vector_variant'");
        edits.kept.insert(module.function(name).or_else(declare).ok_or_else(missing)?);
    }
    Ok(())
}
