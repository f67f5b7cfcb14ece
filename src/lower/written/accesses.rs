//! The loads and stores that the user wrote.

use super::{LeftOff, Verdict, Written, abi, is_named, mangling, openmp, stem};
use crate::ir::{Opcode, Slot, Value, pointer};

/// How an access relates to the source.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Access {
    /// It moves one value of the user's, at its own type.
    Value,
    /// It touches only bytes that the user's code touches, as another type.
    Bytes,
    Other(LeftOff),
}

impl Access {
    /// For a promise about the value, such as `range`.
    pub fn value(self) -> Verdict {
        if self == Self::Bytes { Err(LeftOff::Packed) } else { self.location() }
    }

    /// For a promise about the memory, such as `noalias`.
    pub fn location(self) -> Verdict {
        if let Self::Other(why) = self { Err(why) } else { Ok(()) }
    }
}

const INVENTED: Access = Access::Other(LeftOff::Invented);

/// The names of the GEPs of subscripts, pointer arithmetic and initialiser lists.
#[rustfmt::skip]
const ELEMENTS: &[&str] = &[
    "arrayidx", "add.ptr", "incdec.ptr", "arraydecay", "memptr.offset", "arrayinit.element", "arrayinit.begin",
    "array.exp.next",
];

/// Parts of the names of the structs that belong to the ABI or a run-time library.
const RUNTIME_STRUCTS: &[&str] = &["__va_list", "struct.kmp_", "struct.__block_", "struct..kmp"];

/// Whether a load is of a whole vector, for the sake of some lanes.
fn is_for_lanes(load: Value) -> bool {
    use Opcode::*;
    load.ty().element().is_some()
        && load
            .each_user()
            .any(|user| matches!(user.opcode(), Some(LLVMExtractElement | LLVMInsertElement | LLVMShuffleVector)))
}

/// Whether a store puts back a vector with some lanes changed.
fn sets_lanes(store: Value) -> bool {
    let value = store.operand(0);
    let is_old = |vector: Value| vector.is(Opcode::LLVMLoad) && vector.operand(0) == store.operand(1);
    (value.is(Opcode::LLVMInsertElement) || value.is(Opcode::LLVMShuffleVector)) && is_old(value.operand(0))
}

/// Whether the users of a load show that it reads a struct, a pointer to member or the like as a number.
fn is_reinterpreted(load: Value) -> bool {
    load.each_user().any(|user| {
        if user.is_call() && !user.calls("llvm.") {
            // A scalar argument is `noundef`. A packed struct is not, since it may have padding.
            let is_packed = |index: u32| user.attribute(Slot::Parameter(index), "noundef").is_none();
            return (0..).zip(user.arguments()).any(|(index, argument)| argument == load && is_packed(index));
        }
        if load.is_atomic() && user.is(Opcode::LLVMStore) {
            return abi::scalar_at(user.operand(1)) != Some(load.ty());
        }
        // The old value in a loop of `cmpxchg`, which is an integer whatever the source has.
        if load.is_atomic() && user.is(Opcode::LLVMPHI) && !is_named(user, &["cond"]) {
            return true;
        }
        let name = stem(user);
        name.starts_with("coerce.") || name.starts_with("memptr.") || load.is_atomic() && user.is(Opcode::LLVMBitCast)
    })
}

impl<'c> Written<'c> {
    /// For a load, a store or an atomic operation.
    pub fn access(&self, access: Value<'c>) -> Access {
        let Some(address) = access.address() else { return INVENTED };
        if self.expansions.contains(&access) {
            return Access::Value;
        }
        if self.is_openmps(access, address) {
            return Access::Other(LeftOff::OpenMp);
        }
        let own = match access.opcode() {
            Some(Opcode::LLVMLoad) => self.load(access),
            Some(Opcode::LLVMStore) if is_named(access.operand(0), &["bf.set"]) => Access::Other(LeftOff::BitField),
            Some(Opcode::LLVMStore) if sets_lanes(access) => Access::Other(LeftOff::Lanes),
            _ => Access::Value,
        };
        match (own, self.address(address)) {
            (Access::Other(_), _) | (_, Access::Value) => own,
            (_, place) => place,
        }
    }

    fn load(&self, load: Value<'c>) -> Access {
        match stem(load).as_str() {
            "" | "atomic-load" if is_for_lanes(load) => Access::Other(LeftOff::Lanes),
            "" | "atomic-load" if self.is_reference(load) || is_reinterpreted(load) => Access::Bytes,
            "" | "atomic-load" if abi::is_packed_load(load) => Access::Bytes,
            "" | "atomic-load" => Access::Value,
            "bf.load" => Access::Other(LeftOff::BitField),
            "loadVec" | "loadVecN" | "load_bits" => Access::Other(LeftOff::Lanes),
            name if name.ends_with(".real") || name.ends_with(".imag") => Access::Bytes,
            _ => INVENTED,
        }
    }

    /// Whether an address is that of an lvalue of the source.
    fn address(&self, address: Value<'c>) -> Access {
        use Opcode::*;
        let address = pointer::plain(address);
        let is_users = match address.opcode() {
            _ if address.is_constant() => {
                let base = pointer::base(address);
                !base.is_global() || mangling::is_users_symbol(&base.name())
            }
            None | Some(LLVMAlloca) => true,
            Some(LLVMGetElementPtr) => match pointer::field(address).map(|(owner, _)| owner.name()) {
                Some(Some(owner)) if RUNTIME_STRUCTS.iter().any(|part| owner.contains(part)) => false,
                Some(Some(_)) if !is_named(address, &["coerce.dive"]) => true,
                // A piece of a struct for the ABI, or of a complex number.
                Some(_) => return Access::Bytes,
                None => is_named(address, ELEMENTS),
            },
            Some(LLVMLoad | LLVMIntToPtr) => is_named(address, &["", "atomic-load"]),
            Some(LLVMPHI | LLVMSelect) => is_named(address, &["cond", "cond-lvalue"]),
            // The second gives the address of a `thread_local`.
            _ => is_named(address, &["call"]) || address.calls("_ZTW") || self.expansions.contains(&address),
        };
        if is_users { Access::Value } else { INVENTED }
    }

    /// Whether an access is to a variable of OpenMP's or to a local that a construct reaches by reference, or makes a
    /// clause's copy.
    fn is_openmps(&self, access: Value<'c>, address: Value<'c>) -> bool {
        let function = access.function();
        if openmp::is_helper(function) || openmp::is_own_variable(address) {
            return true;
        }
        pointer::members(address).any(|part| self.may_refer_to_openmps_local(part))
            || access.is(Opcode::LLVMLoad)
                && self.body(function).has_openmp
                && openmp::may_copy_for_clause(access, |part| self.may_be_reference(part))
    }

    /// Whether a value is a reference that may be to a local which a construct shares, or to a private copy.
    fn may_refer_to_openmps_local(&self, value: Value<'c>) -> bool {
        let is_private = || self.body(value.function()).has_openmp && openmp::is_private_reference(value);
        self.may_be_reference(value) && (openmp::is_outlined(value.function()) || is_private())
    }

    /// Whether an address is of a local or a parameter of the source, or of a member of one, that the IR reaches by a
    /// pointer: a capture by reference, or a class that is passed by its address.
    pub fn is_indirect_local(&self, address: Value<'c>) -> bool {
        let is_capture = |part: Value<'c>| self.may_be_reference(part) && pointer::capture(part.operand(0)).is_some();
        pointer::members(address).any(|part| part.is_argument() || is_capture(part))
    }

    /// Whether an address is in a local, a temporary or a parameter that is passed in memory, or may be in one that a
    /// lambda or OpenMP shares.
    pub fn is_on_stack(&self, address: Value<'c>) -> bool {
        let base = pointer::base(address);
        let is_captured = self.may_be_reference(base) && pointer::capture(base.operand(0)).is_some();
        // OpenMP's IR builder names the addresses that it passes to a construct so.
        let is_shared = self.may_refer_to_openmps_local(base) || base.name().starts_with("loadgep_");
        base.is(Opcode::LLVMAlloca) || base.is_argument() || is_captured || is_shared
    }

    /// Whether a function or a callee reads memory where the source only names a virtual base, a virtual function or a
    /// member that is a reference.
    pub fn has_hidden_reads(&self, function: Value<'c>) -> bool {
        let is_member = |address: Value| pointer::may_be_field(address) && pointer::capture(address).is_none();
        self.hidden_reads.finds(function, |one| {
            one.is(Opcode::LLVMLoad)
                && (is_named(one, &["vtable", "vbtable"])
                    || self.may_be_reference(one) && is_member(pointer::plain(one.operand(0))))
        })
    }

    /// Whether a function is a lambda that reads a pointer, which may be `this`, from its closure.
    pub fn may_capture_this(&self, function: Value<'c>) -> bool {
        let is_pointer = |one: Value<'c>| {
            one.is(Opcode::LLVMLoad)
                && one.ty().is_pointer()
                && !self.is_reference(one)
                && pointer::capture(one.operand(0)).is_some()
        };
        // Clang reads it in the prologue.
        mangling::is_call_operator(&function.name())
            && !function.is_declaration()
            && function.entry().instructions().into_iter().any(is_pointer)
    }

    /// Whether a function or a callee reads memory only because it stores to a part of it.
    pub fn reads_to_store(&self, function: Value<'c>) -> bool {
        self.partial_stores.finds(function, |one| {
            one.is(Opcode::LLVMStore) && matches!(self.access(one), Access::Other(LeftOff::BitField | LeftOff::Lanes))
        })
    }
}
