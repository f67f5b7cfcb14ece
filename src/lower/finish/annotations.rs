//! Writes the annotations that directives ask for, as clang writes those of `annotate`.

use crate::ir::{Builder, Linkage, Module, Value};
use crate::lower::analysis::Analysis;
use crate::lower::apply::variables::{Annotation, Datum, Variables};
use std::collections::HashMap;

/// The operands of an annotation, after the annotated pointer.
fn operands<'c>(
    module: &Module<'c>,
    space: u32,
    annotation: &Annotation<'c>,
    strings: &mut HashMap<Vec<u8>, Value<'c>>,
) -> [Value<'c>; 4] {
    let mut string = |text: Vec<u8>| {
        *strings.entry(text).or_insert_with_key(|text| {
            let string = module.add_string(text, space);
            string.set_section(c"llvm.metadata");
            string
        })
    };
    let (text, file) = (annotation.pieces.iter().flatten().copied().collect(), annotation.location.file.clone().into());
    let null = module.pointer(space).null();
    let value = |datum: &Datum<'c>| match datum {
        Datum::Text(text) => string(text.clone()),
        Datum::Null => null,
        Datum::Constant(constant) => *constant,
    };
    let values: Vec<_> = annotation.values.iter().map(value).collect();
    let values = if values.is_empty() { null } else { constant_list(module, space, &values) };
    [string(text), string(file), module.integer(32).constant(annotation.location.line.into()), values]
}

/// A struct of constants, as clang makes of the arguments of `annotate`.
fn constant_list<'c>(module: &Module<'c>, space: u32, values: &[Value<'c>]) -> Value<'c> {
    let ty = module.void().with_fields(&values.iter().map(|value| value.ty()).collect::<Vec<_>>());
    let list = module.add_variable(".args", ty, space);
    list.set_initialiser(ty.constant_struct(values));
    list.set_read_only(true);
    list.set_linkage(Linkage::LLVMPrivateLinkage);
    list.set_unnamed_address();
    list.set_section(c"llvm.metadata");
    list
}

/// Writes the annotations of locals and fields, and gives those of what will be globals. It needs the marks in
/// their places.
pub fn place<'c>(
    analysis: &Analysis<'_, 'c>,
    variables: &Variables<'c>,
    string_space: u32,
) -> Vec<(Value<'c>, [Value<'c>; 4])> {
    let (module, mut strings, mut globals) = (analysis.module, HashMap::new(), Vec::new());
    for (&(address, _), annotation) in &variables.annotations {
        let operands = operands(module, string_space, annotation, &mut strings);
        if address.is_global() || variables.moves.contains_key(&address) {
            globals.push((address, operands));
            continue;
        }
        let name = if annotation.is_field { "llvm.ptr.annotation" } else { "llvm.var.annotation" };
        let intrinsic = module.intrinsic(name, &[address.ty(), operands[0].ty()]);
        let start =
            || address.each_user().filter(|user| user.calls("llvm.lifetime.start")).last().map(Value::following);
        let before = match annotation.is_field {
            true => address.following(),
            false => annotation.before.or_else(start).unwrap_or_else(|| analysis.after_allocas(address.function())),
        };
        let call = Builder::before(before).call(intrinsic, &[&[address], &operands[..]].concat());
        if annotation.is_field {
            address.replace_uses(call);
            call.set_operand(0, address);
        }
    }
    globals
}

/// Lists the annotations of globals. `moved` gives the variables that have been replaced since [`place`].
pub fn list<'c>(module: &Module<'c>, annotated: &[(Value<'c>, [Value<'c>; 4])], moved: &HashMap<Value<'c>, Value<'c>>) {
    let mut entries = module.list(Module::ANNOTATIONS);
    let ty = entries.first().map(|entry| entry.ty());
    for (old, operands) in annotated.iter().copied() {
        // A local that could not be moved has drawn an error.
        if !moved.contains_key(&old) && !old.is_global() {
            continue;
        }
        let fields: Vec<_> = std::iter::once(operands[0]).chain(operands).map(Value::ty).collect();
        let ty = ty.unwrap_or(module.void().with_fields(&fields));
        let global = moved.get(&old).copied().unwrap_or(old).cast_pointer(ty.fields()[0]);
        entries.push(ty.constant_struct(&[&[global], &operands[..]].concat()));
    }
    if !annotated.is_empty() {
        module.set_list(Module::ANNOTATIONS, &entries);
    }
}
