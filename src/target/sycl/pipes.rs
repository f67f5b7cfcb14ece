//! Gives pipes the type that SPIR-V has for them. In the source a pipe is an enumeration, `ocl_pipe`:
//!
//! ```c++
//! ocl_pipe pipe = __spirv_CreatePipeFromPipeStorage_read<int>(&storage);
//! __spirv_ReadPipeBlockingINTEL(pipe, &value, 4, 4);
//! ```

use crate::ir::{Builder, Module, Opcode, Slot, Type, Value, edit, pointer};

pub fn retype(module: &Module) -> Result<(), String> {
    let is_on_pipes =
        |one: &Value| one.is_declaration() && one.name().contains("__spirv_") && one.name().contains("8ocl_pipe");
    let (makers, transfers): (Vec<_>, Vec<_>) =
        module.functions().into_iter().filter(is_on_pipes).partition(|one| one.name().contains("CreatePipe"));
    if transfers.is_empty() {
        return Ok(());
    }
    let ends = module.parse_beside(r#"declare void @ends(target("spirv.Pipe", 0), target("spirv.Pipe", 1))"#)?;
    let ends: Vec<_> = ends.functions()[0].parameters().into_iter().map(Value::ty).collect();
    let end_of =
        |function: Value| ends[usize::from(function.name().contains("Write") || function.name().contains("_write"))];

    let mut renewed = Vec::new();
    for &old in makers.iter().chain(&transfers) {
        let (mut result, mut types) =
            (old.value_type().result(), Vec::from_iter(old.parameters().into_iter().map(Value::ty)));
        *if makers.contains(&old) { &mut result } else { &mut types[0] } = end_of(old);
        renewed.push((old, declare_like(module, old, result.function(&types))));
    }
    let new = |old| renewed.iter().find(|pair| pair.0 == old).map(|pair| pair.1);
    for call in transfers.iter().flat_map(|&transfer| pointer::calls(transfer)) {
        let pipe = call.operand(0);
        let made =
            if pipe.is(Opcode::LLVMLoad) { pointer::sole_value(pointer::base(pipe.operand(0))) } else { Some(pipe) };
        let Some((made, maker)) = made.filter(|made| made.is_call()).and_then(|made| Some((made, new(made.callee())?)))
        else {
            return Err("a pipe must be made in the function that uses it".into());
        };
        let builder = Builder::before(call);
        let mut arguments = call.arguments();
        arguments[0] = builder.call(maker, &made.arguments());
        arguments[0].set_convention(maker.convention());
        let transfer = builder.call(new(call.callee()).expect("each was renewed"), &arguments);
        transfer.set_convention(maker.convention());
        edit::replace(call, transfer);
    }
    for call in makers.iter().flat_map(|&maker| pointer::calls(maker)) {
        edit::replace(call, call.ty().null());
    }
    renewed.into_iter().for_each(|(old, _)| old.erase_global());
    Ok(())
}

/// A declaration of another type, which takes over the name.
fn declare_like<'c>(module: &Module<'c>, old: Value<'c>, ty: Type<'c>) -> Value<'c> {
    let name = old.name();
    old.set_name("");
    let new = module.declare(&name, ty);
    new.set_convention(old.convention());
    old.attributes(Slot::Function).into_iter().for_each(|attribute| new.add_attribute(Slot::Function, attribute));
    new
}
