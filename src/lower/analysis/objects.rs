//! Where a variable is read and set, also in the lambdas that capture it.

use super::Analysis;
use crate::ir::{Opcode, Value, pointer};
use crate::lower::task::Object;
use crate::lower::written::{openmp, stem};
use indexmap::IndexSet;

/// Whether a mark is on what was loaded from a field, as that of a field that is a reference is.
fn is_loaded_field(object: &Object) -> bool {
    let marked = pointer::plain(object.address);
    !object.is_value
        && object.address.is_call()
        && marked.is(Opcode::LLVMLoad)
        && pointer::may_be_field(pointer::plain(marked.operand(0)))
}

impl<'c> Analysis<'_, 'c> {
    /// The addresses of an object: for a reference, those of what it refers to.
    pub fn addresses(&self, object: &Object<'c>) -> Vec<Value<'c>> {
        let places = self.places(object.address);
        if object.reference { pointer::loaded(places) } else { places }
    }

    /// The loads and stores of an object, but for the one that receives a parameter.
    pub fn own_accesses(&self, object: &Object<'c>) -> Vec<Value<'c>> {
        let mut accesses = pointer::accesses(self.addresses(object));
        if let Some(mark) = object.mark.filter(|_| object.address.is(Opcode::LLVMAlloca)) {
            let flow = self.flow(mark.function());
            accesses.retain(|&one| one.function() != mark.function() || flow.position(one) > flow.position(mark));
        }
        accesses
    }

    /// The value of a pointer or a reference, each time that it is read. The pointers that lie in what a reference
    /// refers to are none of these.
    pub fn pointers(&self, object: &Object<'c>) -> Vec<Value<'c>> {
        if object.is_value {
            return vec![object.address];
        }
        let addresses = self.addresses(object);
        if object.is_capture && object.reference {
            let is_pointer = |user: &Value| user.is(Opcode::LLVMLoad) && user.ty().is_pointer();
            let loads: Vec<_> = addresses.iter().flat_map(|address| address.each_user()).filter(is_pointer).collect();
            return if loads.is_empty() { addresses } else { loads };
        }
        let (marked, is_loaded_field) = (pointer::plain(object.address), is_loaded_field(object));
        if object.reference || is_loaded_field && self.written.is_reference(marked) {
            return addresses;
        }
        let mut loads = pointer::loaded(addresses.iter().copied());
        if is_loaded_field && self.written.may_hide_reference(marked) && !loads.is_empty() {
            return if self.is_in_doubt(object) { Vec::new() } else { addresses };
        }
        if loads.is_empty() && is_loaded_field {
            return addresses;
        }
        // Clang names a load that it makes up, such as that of the pointer to a table of virtual functions.
        loads.retain(|&load| matches!(stem(load).as_str(), "" | "atomic-load"));
        loads
    }

    /// Each use by which one of some pointers, or one that is computed from it, is passed on: its user and its index there.
    pub fn escapes(&self, pointers: Vec<Value<'c>>) -> Vec<(Value<'c>, u32)> {
        let mut found = IndexSet::new();
        for value in pointer::derived(pointers) {
            for user in value.each_user().filter(|user| user.is_instruction() && !self.vanishing.contains(user)) {
                let passed = match user.opcode() {
                    Some(Opcode::LLVMStore | Opcode::LLVMRet) => vec![user.operand(0)],
                    _ if pointer::inline_callee(user).is_some() => user.arguments(),
                    _ => Vec::new(),
                };
                found
                    .extend((0..).zip(passed).filter(|&(_, operand)| operand == value).map(|(index, _)| (user, index)));
            }
        }
        found.into_iter().collect()
    }

    /// Whether a field is either a reference, or a pointer in a union that a field points to, and this release does not
    /// show which. Only the former has members.
    pub fn is_in_doubt(&self, object: &Object<'c>) -> bool {
        if object.reference
            || !is_loaded_field(object)
            || !self.written.may_hide_reference(pointer::plain(object.address))
        {
            return false;
        }
        let loads = pointer::loaded(self.addresses(object));
        !loads.is_empty() && loads.iter().all(|load| pointer::field(load.operand(0)).is_none())
    }

    /// Whether a construct of OpenMP's gets a local, or a copy of it, as a variable of another function.
    pub fn is_handed_to_openmp(&self, object: &Object<'c>) -> bool {
        let addresses = pointer::derived(self.addresses(object));
        let values = pointer::accesses(addresses.iter().copied());
        let mut all = addresses.into_iter().chain(values).filter(|value| value.is_instruction());
        all.any(|value| value.each_user().any(|user| openmp::hands_over(user, value)))
    }

    /// The addresses at which a variable is found: its own, and those that lambdas capture it in or by.
    fn places(&self, address: Value<'c>) -> Vec<Value<'c>> {
        let (mut places, mut next) = (IndexSet::from([address]), 0);
        places.extend(self.same_capture(address));
        while let Some(&place) = places.get_index(next) {
            next += 1;
            let aliases =
                pointer::derived([place]).into_iter().filter(|&one| pointer::plain(one) == pointer::plain(place));
            for alias in aliases.filter(|alias| !alias.is_constant()) {
                let copies = alias.users().into_iter().filter(|user| user.is(Opcode::LLVMLoad));
                for value in copies.chain([alias]) {
                    let stores =
                        value.users().into_iter().filter(|user| user.is(Opcode::LLVMStore) && user.operand(0) == value);
                    let stores: Vec<_> = stores.collect();
                    places
                        .extend(stores.iter().filter(|&&store| copies_parameter(store)).map(|store| store.operand(1)));
                    for captures in stores.into_iter().map(|store| self.same_capture(store.operand(1)).to_vec()) {
                        places.extend(if value == alias { pointer::loaded(captures) } else { captures });
                    }
                }
            }
        }
        places.into_iter().collect()
    }

    /// The loads and stores of a local or a capture that is only ever read and set, in lambdas too.
    fn cell(&self, address: Value<'c>) -> Option<Vec<Value<'c>>> {
        let mut address = pointer::plain(address);
        while let Some(outer) = self.captured(address) {
            address = pointer::plain(outer);
        }
        let places = match self.same_capture(address) {
            [] if address.is(Opcode::LLVMAlloca) => self.places(address),
            [] => return None,
            captures => captures.to_vec(),
        };
        let pointers = pointer::derived(places);
        let mut accesses = Vec::new();
        for (pointer, user) in
            pointers.iter().flat_map(|&pointer| pointer.users().into_iter().map(move |user| (pointer, user)))
        {
            let is_captured = user.is(Opcode::LLVMStore) && pointer::capture(pointer::plain(user.operand(1))).is_some();
            if user.address() == Some(pointer) {
                accesses.push(user);
            } else if !pointers.contains(&user) && !pointer::is_bookkeeping(user) && !is_captured {
                return None;
            }
        }
        Some(accesses)
    }

    /// What a load reads, if it is of a local or a capture that is set in one place.
    pub fn sole_value(&self, load: Value<'c>) -> Option<Value<'c>> {
        self.captured(load).or_else(|| {
            let accesses = self.cell(Some(load).filter(|load| load.is(Opcode::LLVMLoad))?.operand(0))?;
            let [store] = accesses.into_iter().filter(|one| !one.is(Opcode::LLVMLoad)).collect::<Vec<_>>()[..] else {
                return None;
            };
            Some(store.operand(0)).filter(|value| store.is(Opcode::LLVMStore) && value.ty() == load.ty())
        })
    }

    /// What a load reads, if it is of a capture that is set in one place.
    fn captured(&self, load: Value<'c>) -> Option<Value<'c>> {
        let captures = self.same_capture(Some(load).filter(|load| load.is(Opcode::LLVMLoad))?.operand(0)).to_vec();
        // A closure that is passed in a register is stored again, from an argument.
        let stored = pointer::accesses(captures)
            .into_iter()
            .filter(|access| access.is(Opcode::LLVMStore))
            .map(|store| store.operand(0));
        let [only] = stored.filter(|value| !value.is_argument()).collect::<Vec<_>>()[..] else { return None };
        Some(only)
    }
}

/// Whether a store makes a coroutine's own copy of a parameter, which is all that reads the incoming one.
fn copies_parameter(store: Value) -> bool {
    let load = store.operand(0);
    load.is(Opcode::LLVMLoad)
        && store.function().is_coroutine()
        && pointer::sole_value(load.operand(0)).is_some_and(Value::is_argument)
}
