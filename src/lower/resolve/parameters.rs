//! Which IR parameter carries a parameter of a prototype, which has no prologue to show it.

use crate::carrier::Prototype;
use crate::ir::{Slot, Value};
use crate::lower::analysis::Analysis;
use crate::lower::job::NoParameter;
use crate::lower::read::Mark;

pub fn prototype_index<'c>(
    analysis: &Analysis<'_, 'c>,
    function: Value<'c>,
    prototype: &Prototype,
    twins: &[&Mark<'c>],
) -> Result<u32, NoParameter> {
    let (count, hidden) = (
        function.parameters().len() as u32,
        u32::from(function.result_slot().is_some()) + u32::from(prototype.has_this),
    );
    // A class template has a twin for each instantiation. A constructor may have a parameter more, at the front.
    let types = |function: Value<'c>| {
        function.parameters().into_iter().skip(hidden as usize).map(Value::ty).collect::<Vec<_>>()
    };
    let fits = |call: &Value<'c>| types(function).ends_with(&types(call.function()));
    let twin =
        twins.iter().filter_map(|twin| twin.call).filter(fits).max_by_key(|call| call.function().parameters().len());
    let (index, all) = (prototype.index as u32, prototype.count as u32);
    let position = match twin {
        _ if prototype.plain => Some(hidden + index),
        _ if prototype.plain_to_end => (count + index).checked_sub(all),
        Some(call) => Some(analysis.parameter_index(call)? + count - call.function().parameters().len() as u32),
        // One parameter that is split and one that is dropped would give the same count.
        None if count == hidden + all && !may_have_split(function, hidden) => Some(hidden + index),
        None => return Err(NoParameter::Unknown),
    };
    position.filter(|&position| position < count).ok_or(NoParameter::Dropped)
}

/// Whether two neighbours among a function's parameters may be the pieces of a class, which are never `noundef`.
fn may_have_split(function: Value, hidden: u32) -> bool {
    let is_defined = |index: u32| function.attribute(Slot::Parameter(index), "noundef").is_some();
    (hidden + 1..function.parameters().len() as u32).any(|index| !is_defined(index - 1) && !is_defined(index))
}
