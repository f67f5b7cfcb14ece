//! The scopes of views that are locals or parameters. Each holds while its view lives.

use super::{Source, Views};
use crate::ir::{Value, pointer};
use crate::lower::apply::restrict::lifetimes::{Local, lifetimes};
use crate::lower::apply::scopes::Scope;
use crate::lower::effects::{Touch, touches};
use crate::lower::inlined::pointers::{Place, inputs, maybe_based, place, surely_based};
use std::collections::HashSet;

impl<'c> Views<'_, 'c> {
    /// `locals` has a seed of each holder, with the start and the ends of its life.
    pub(super) fn of_locals(&self, locals: &[(Value<'c>, Value<'c>, &[Value<'c>])]) -> Vec<Scope<'c>> {
        let local = |(index, &(_, declaration, ends)): (usize, &(_, _, &[_]))| Local {
            set: 1 << index,
            declaration,
            ends: ends.to_vec(),
            last_read: self.code.last().copied(),
        };
        let live =
            lifetimes(self.code[0].function(), &self.flow, &locals.iter().enumerate().map(local).collect::<Vec<_>>());
        let mut scopes = Vec::new();
        for (index, &(seed, start, ends)) in locals.iter().enumerate() {
            let (source, value) = self.sources[&seed];
            let own: Vec<_> = self.sources.iter().filter(|(_, own)| own.0 == source).map(|(&seed, _)| seed).collect();
            // Two locals may be made of one pointer, so only what has gone through this one is surely based on it.
            let through = surely_based(if ends.is_empty() { &own } else { std::slice::from_ref(&seed) }, |one| {
                self.is_of_other(one, source)
            });
            let mut based = maybe_based(&self.code, &own, |_| false);
            // A copy of the object takes the value along without a seed. Another local may be made of the same array.
            based.extend(match source {
                Source::Parameter(from) => self.copied_from(from),
                Source::Piece(whole, index) => {
                    let is_other =
                        |one: Value<'c>| one.sole_index().is_some_and(|own| own != index && one.operand(0) == whole);
                    maybe_based(&self.code, &[whole], is_other)
                }
                _ => maybe_based(&self.code, &[value], |one| !ends.is_empty() && self.is_of_other(one, source)),
            });
            let mut scope = Scope::new(self.task(seed), start);
            for &touch in self.touches.iter().filter(|touch| live[&touch.instruction].surely >> index & 1 == 1) {
                if through.contains(&touch.address) {
                    scope.own.push(touch);
                } else if !based.contains(&touch.address) {
                    scope.others.push(touch);
                }
            }
            scopes.push(scope);
        }
        scopes
    }

    /// What may be based on the pointer at a place in a parameter, by way of a copy of that.
    fn copied_from(&self, (base, offset): Place<'c>) -> HashSet<Value<'c>> {
        let end = offset + i128::from(self.module.size_of(base.ty()));
        let is_read = |touch: &Touch<'c>| {
            let (own, start) = place(self.module, touch.address);
            own != base || start < end && touch.size.integer(false).is_none_or(|size| offset < start + size)
        };
        let all = self.code.iter().flat_map(|&one| touches(self.module, one));
        let reads: Vec<_> = all
            .filter(|touch| pointer::base(touch.address) == base && is_read(touch))
            .map(|touch| touch.instruction)
            .collect();
        let mut found = maybe_based(&self.code, &reads, |_| false);
        // A block copy takes it to memory.
        if reads.iter().any(|read| read.is_call()) {
            found.extend(inputs(&self.code));
        }
        found
    }
}
