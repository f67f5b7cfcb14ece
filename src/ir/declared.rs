//! The type that the source gives an object, where the IR has another or none.

use super::{Module, Opcode, Type, Value, pointer};

impl<'c> Module<'c> {
    /// Of a variable, or of a field by its annotated address.
    pub fn declared_type(&self, address: Value<'c>) -> Option<Type<'c>> {
        let plain = pointer::plain(address);
        match pointer::field(plain) {
            Some((owner, index)) => owner.field(index),
            None if plain == address => pointer::object_type(address).map(|ty| self.as_array(ty)),
            // Clang makes no GEP for a union's member, nor to the first field of a global.
            None => type_of_uses(address).or_else(|| pointer::object_type(plain)?.fields().first().copied()),
        }
    }

    /// Clang gives a constant array a packed struct for its type if it ends in many zeros, or if the types of its
    /// elements differ in that way.
    fn as_array(&self, ty: Type<'c>) -> Type<'c> {
        if !ty.is_sized() {
            return ty;
        }
        let array = |element: Type<'c>, bytes: u64| self.as_array(element).array(bytes / self.size_of(element).max(1));
        let (fields, bytes) = (ty.fields(), self.size_of(ty));
        let all_like = |some: &[Type<'c>], one| some.iter().all(|&other| self.size_of(other) == self.size_of(one));
        match (ty.element(), fields.split_last()) {
            (Some(element), _) if ty.is_array() && bytes > 0 => array(element, bytes),
            (_, Some((&last, rest @ [first, ..]))) if ty.is_packed() && ty.name().is_none() => {
                match last.element().filter(|_| last.is_array()) {
                    Some(zero) if all_like(rest, zero) || rest.len() == 1 && first.element() == Some(zero) => {
                        array(zero, bytes)
                    }
                    _ if all_like(rest, last) => array(last, bytes),
                    _ => ty,
                }
            }
            _ => ty,
        }
    }
}

/// What the code takes an address to point to.
fn type_of_uses(address: Value) -> Option<Type> {
    let same = pointer::derived([address]).into_iter().filter(|&one| pointer::plain(one) == pointer::plain(address));
    same.flat_map(|one| one.each_user().map(move |user| (one, user))).find_map(|(one, user)| match user.opcode()? {
        Opcode::LLVMGetElementPtr => Some(user.source_type()),
        Opcode::LLVMLoad => Some(user.ty()),
        Opcode::LLVMStore if user.operand(1) == one => Some(user.operand(0).ty()),
        _ => None,
    })
}
