//! Splits a function object into the parts that its kernel takes, as DPC++ does.
//!
//! | Member or base | Parts |
//! |---|---|
//! | A special class | One, which is passed as the parameters of its `__init` |
//! | A class or an array that holds a special class | Those of its members, bases or elements |
//! | Any other | One |

use super::classes::{Class, Classes, element};
use crate::ir::debug::{DebugNode, TypeForm};
use crate::ir::{Opcode, Value};
use std::ops::Range;

pub struct Part<'c> {
    /// That of the member or the capture.
    pub name: String,
    pub ty: DebugNode<'c>,
    /// In bytes, from the start of the function object.
    pub offset: u64,
    pub size: u64,
    /// Of a bit-field: its bits among those bytes.
    pub bits: Option<Range<u64>>,
    pub special: Option<Class<'c>>,
}

/// The error says what the kernel cannot take.
pub fn split<'c>(classes: &Classes<'c>, object: DebugNode<'c>) -> Result<Vec<Part<'c>>, String> {
    let mut splitter = Splitter { classes, parts: Vec::new() };
    match classes.special(object) {
        Some(_) => splitter.add("", object, 0, object.size())?,
        None => splitter.add_members(object, 0)?,
    }
    Ok(splitter.parts)
}

struct Splitter<'s, 'c> {
    classes: &'s Classes<'c>,
    parts: Vec<Part<'c>>,
}

impl<'c> Splitter<'_, 'c> {
    fn add_members(&mut self, class: DebugNode<'c>, start: u64) -> Result<(), String> {
        for member in class.members().unwrap_or_default() {
            let Some(ty) = member.base().map(DebugNode::plain) else { continue };
            let name = Some(member.name()).filter(|name| !name.is_empty()).unwrap_or_else(|| ty.name());
            if member.is_virtual() {
                return Err(format!("a kernel cannot take '{}', which has a virtual base", class.name()));
            }
            if let Some(offset) = member.offset() {
                // A base has no size of its own, nor has `nullptr_t` as a type.
                self.add(&name, ty, start + offset, ty.size().max(member.size()))?;
                continue;
            }
            let (bits, size) = (member.bit_range(), ty.size());
            let unit = bits.start / (8 * size) * size;
            if bits.end > 8 * (unit + size) || unit + size > class.size() {
                return Err(format!("a kernel cannot take the packed bit-field '{name}'; put it in a struct"));
            }
            let bits = Some(bits.start - 8 * unit..bits.end - 8 * unit);
            self.parts.push(Part { name, ty, offset: start + unit, size, bits, special: None });
        }
        Ok(())
    }

    fn add(&mut self, name: &str, ty: DebugNode<'c>, offset: u64, size: u64) -> Result<(), String> {
        let special = self.classes.special(ty).cloned();
        if special.as_ref().is_some_and(|class| class.init.is_none()) {
            return Err(format!("the special class '{}' has no '__init' of its own", ty.name()));
        }
        let has_no_way_out = |function: Value| !function.instructions().into_iter().any(|one| one.is(Opcode::LLVMRet));
        if special.as_ref().and_then(|class| class.constructor).is_some_and(has_no_way_out) {
            return Err(format!("the special class '{}' needs a public default constructor", ty.name()));
        }
        if special.is_some() || !self.classes.holds_special(ty) {
            if special.is_none() {
                check_bytes(name, ty)?;
            }
            self.parts.push(Part { name: name.into(), ty, offset, size, bits: None, special });
            return Ok(());
        }
        match ty.form() {
            TypeForm::Union => Err(format!("a kernel cannot take '{name}', a union that holds a special class")),
            TypeForm::Array => {
                let (inner, step) = (element(ty), element(ty).size());
                (0..size / step).try_for_each(|index| self.add(name, inner, offset + index * step, step))
            }
            _ => self.add_members(ty, offset),
        }
    }
}

/// Refuses what would mean something else once its bytes were on a device.
fn check_bytes(name: &str, ty: DebugNode) -> Result<(), String> {
    let ty = element(ty);
    if ty.form() == TypeForm::Reference {
        return Err(format!("a kernel cannot take '{name}' by reference; capture it by value"));
    }
    if ty.form() == TypeForm::Scalar && ty.name() == "long double" && ty.size() == 8 {
        return Err(format!("a kernel cannot take '{name}': a 'long double' is larger on the host than on a device"));
    }
    let members = ty.members().unwrap_or_default();
    members.into_iter().try_for_each(|member| {
        let own = Some(member.name()).filter(|own| !own.is_empty());
        member.base().map_or(Ok(()), |ty| check_bytes(own.as_deref().unwrap_or(name), ty))
    })
}
