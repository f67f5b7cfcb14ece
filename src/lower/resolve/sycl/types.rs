//! The IR type in which a kernel takes a value, from its debug information. Each pointer in it is to global memory.

use crate::ir::debug::{DebugNode, TypeForm};
use crate::ir::spir::GLOBAL;
use crate::ir::{Module, Type};

/// A type of `size` bytes.
pub fn passed<'c>(module: &Module<'c>, ty: DebugNode<'c>, size: u64) -> Type<'c> {
    let ty = ty.plain();
    exact(module, ty).filter(|&own| module.size_of(own) == size).unwrap_or_else(|| match ty.form() {
        TypeForm::Scalar | TypeForm::Enumeration if size <= 8 => module.integer(8 * size as u32),
        _ => module.named_struct(&name(ty, false), &[integers(module, size, ty.alignment())]),
    })
}

/// An array that takes the room of a type whose members the IR cannot list.
fn integers<'c>(module: &Module<'c>, size: u64, alignment: u64) -> Type<'c> {
    let bytes = [8, 4, 2, 1].into_iter().find(|&bytes| bytes <= alignment && size.is_multiple_of(bytes)).unwrap_or(1);
    module.integer(8 * bytes as u32).array(size / bytes)
}

fn exact<'c>(module: &Module<'c>, ty: DebugNode<'c>) -> Option<Type<'c>> {
    let inner = || ty.base().map(|base| passed(module, base, base.plain().size()));
    match ty.form() {
        TypeForm::Pointer => Some(module.pointer(GLOBAL)),
        TypeForm::Enumeration => inner(),
        TypeForm::Vector => Some(inner()?.vector(ty.lanes()?)),
        TypeForm::Array => Some(inner()?.array(ty.size().checked_div(ty.base()?.plain().size())?)),
        TypeForm::Struct | TypeForm::Class => record(module, ty),
        TypeForm::Scalar => real(module, &ty.name(), ty.size()),
        TypeForm::Union | TypeForm::Reference => None,
    }
}

fn real<'c>(module: &Module<'c>, name: &str, size: u64) -> Option<Type<'c>> {
    let context = module.inkwell_context();
    let ty = match (name, size) {
        ("_Float16" | "__fp16", _) => context.f16_type(),
        ("float", _) | ("complex" | "complex float", 8) => context.f32_type(),
        ("double", _) | ("complex" | "complex double", 16) => context.f64_type(),
        _ => return None,
    };
    let ty = crate::ir::Value::from_inkwell(ty.get_undef()).ty();
    Some(if name.starts_with("complex") { ty.with_fields(&[ty, ty]) } else { ty })
}

/// `None` unless each member can be a field at its own offset.
fn record<'c>(module: &Module<'c>, class: DebugNode<'c>) -> Option<Type<'c>> {
    let (mut fields, mut end) = (Vec::new(), 0);
    for member in class.members()? {
        let (ty, offset) = (member.base()?.plain(), member.offset()?);
        if is_empty(ty) {
            continue;
        }
        let field = passed(module, ty, ty.size().max(member.size()));
        let alignment = module.alignment_of(field);
        if offset < end || !offset.is_multiple_of(alignment) {
            return None;
        }
        if end.next_multiple_of(alignment) < offset {
            fields.push(module.integer(8).array(offset - end));
        }
        fields.push(field);
        end = offset + module.size_of(field);
    }
    if fields.is_empty() && class.size() == 1 {
        fields.push(module.integer(8));
    } else if module.size_of(module.void().with_fields(&fields)) < class.size() {
        fields.push(module.integer(8).array(class.size() - end));
    }
    Some(module.named_struct(&name(class, fields.iter().any(|&field| holds_pointer(field))), &fields))
}

/// Whether a type is a class with no data.
pub fn is_empty(ty: DebugNode) -> bool {
    ty.members().is_some_and(|members| members.iter().all(|one| one.base().is_some_and(|ty| is_empty(ty.plain()))))
}

fn holds_pointer(ty: Type) -> bool {
    let ty = ty.innermost();
    ty.is_pointer() || ty.is_struct() && ty.fields().into_iter().any(holds_pointer)
}

/// As clang names a class, or as DPC++ names its copy of one with pointers.
fn name(class: DebugNode, is_copy: bool) -> String {
    let key = match class.form() {
        TypeForm::Class => "class",
        TypeForm::Union => "union",
        _ => "struct",
    };
    let name = class.qualified_name();
    match name.rsplit("::").next() {
        Some(last) if is_copy => format!("{key}.__generated_{last}"),
        _ => format!("{key}.{name}"),
    }
}
