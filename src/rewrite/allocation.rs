//! Carriers for `umlaut::function::allocsize`, which names a parameter by its position in the source.
//!
//! Only a carrier on a parameter shows where the ABI puts that. So the directive goes on the parameter, or on each if
//! clang must evaluate the position, with two further arguments: that parameter's index, and whether the function is
//! known to have a `this`. The lowering sees that of a member which is defined outside its class.

use super::carriers::Writer;
use super::encoded::{Encoded, Value, take};
use super::parameters;
use crate::carrier::{Directive, Shape};
use crate::catalog::Operation;
use crate::source::Subjects;
use crate::source::model::Function;

/// The position that a directive names, if that is a literal.
fn literal_position(encoded: &Encoded) -> Option<usize> {
    match (&encoded.directive.arguments[..], &encoded.values[..]) {
        ([Shape::Integer { value, .. }], _) => usize::try_from(*value).ok(),
        (_, [Value::One(text)]) => text.trim_matches(['(', ')', ' ']).parse().ok(),
        _ => None,
    }
}

pub fn carry(writer: &mut Writer, subjects: &Subjects, function: &Function, directives: &mut Vec<Encoded>) {
    for encoded in take(directives, |operation| operation == Operation::AllocationSize) {
        // What follows a pack has no fixed position.
        let count = function.signature.parameters.iter().take_while(|parameter| !parameter.is_pack).count();
        let fewest_before = usize::from(function.has_this);
        let most_before = usize::from(function.has_this || function.name.is_qualified);
        let position = literal_position(&encoded);
        let may_be_named =
            |index: &usize| position.is_none_or(|at| (index + fewest_before..=index + most_before).contains(&at));
        let candidates: Vec<_> = (0..count).filter(may_be_named).collect();
        if candidates.is_empty() {
            writer.refuse(
                std::slice::from_ref(&encoded),
                "names no parameter of this function, in which any 'this' is number 0",
            );
        }
        for index in candidates {
            let mut directive = Directive::clone(&encoded.directive);
            directive
                .arguments
                .extend([index, fewest_before].map(|value| Shape::Integer { bits: 32, value: value as i64 }));
            let own = Encoded { directive: directive.into(), ..encoded.clone() };
            parameters::carry(writer, subjects, &function.signature, index, Some(function), vec![own]);
        }
    }
}
