//! Supplies the functions of the C library that kernels call, from the bitcode that comes with the SYCL library.

use crate::dpcpp::{self, Prefix};
use crate::ir::spir::{CONSTANT, SPIR_FUNC};
use crate::ir::{Builder, Linkage, Module, Opcode, Slot, Value, edit, pointer};

/// Whether the runtime's compiler knows a function: an instruction of SPIR-V or OpenCL, or its report of an assertion.
pub fn is_built_in(function: Value) -> bool {
    let name = function.name();
    name.starts_with("llvm.")
        || name == "__devicelib_assert_fail"
        || dpcpp::identifier(&name).starts_with("__spirv_")
        || crate::target::is_opencl_math(&name)
}

fn link(module: &Module, file: &std::path::Path) -> Result<(), String> {
    let bitcode = std::fs::read(file).map_err(|error| format!("cannot read '{}': {error}", file.display()))?;
    let library =
        Module::parse(module.owner(), &bitcode).map_err(|why| format!("cannot read '{}': {why}", file.display()))?;
    let (own, other) = (module.inkwell(), library.inkwell());
    other.set_triple(&own.get_triple());
    other.set_data_layout(&own.get_data_layout());
    library.release(|_| true);
    // The linker takes only those of these that are called.
    for global in library.functions().into_iter().chain(library.variables()) {
        if !global.is_declaration() && !global.is_local() {
            global.leave_comdat();
            global.set_linkage(Linkage::LLVMLinkOnceODRLinkage);
        }
    }
    module.link(library)
}

/// DPC++ returns a complex number through a generic pointer, and stock clang through a private one.
fn cast_arguments(call: Value) {
    if !call.is_call() || !call.callee().is_function() || call.call_type() == call.callee().value_type() {
        return;
    }
    let (callee, builder) = (call.callee(), Builder::before(call));
    let pairs: Vec<_> = call.arguments().into_iter().zip(callee.parameters().into_iter().map(Value::ty)).collect();
    let fits = pairs.iter().all(|&(argument, ty)| argument.ty() == ty || argument.ty().is_pointer() && ty.is_pointer());
    if fits && pairs.len() == callee.parameters().len() && call.ty() == callee.value_type().result() {
        let cast = |(argument, ty)| builder.cast(Opcode::LLVMAddrSpaceCast, argument, ty);
        let new = builder.call(callee, &pairs.into_iter().map(cast).collect::<Vec<_>>());
        new.set_convention(callee.convention());
        for slot in (0..callee.parameters().len() as u32).map(Slot::Parameter) {
            callee.attributes(slot).into_iter().for_each(|attribute| new.add_attribute(slot, attribute));
        }
        edit::replace(call, new);
    }
}

/// A target would turn a failed `assert` into a trap, which SPIR-V lacks. The runtime can report it.
pub fn keep_assertions(module: &Module, prefix: &Prefix) -> Result<(), String> {
    let is_needed = module.function("__assert_fail").is_some_and(Value::is_declaration);
    prefix.device_libraries().first().filter(|_| is_needed).map_or(Ok(()), |first| link(module, first))
}

pub fn link_libraries(module: &Module, prefix: &Prefix) -> Result<(), String> {
    for file in prefix.device_libraries() {
        let is_missing = |&one: &Value| one.is_declaration() && !is_built_in(one);
        if !module.functions().iter().any(|one| is_missing(one) && !one.name().starts_with("_Z")) {
            break;
        }
        link(module, &file)?;
    }
    module.instructions().collect::<Vec<_>>().into_iter().for_each(cast_arguments);
    Ok(())
}

/// SPIR-V's `printf` takes its format from constant memory, and a string literal is in global memory.
pub fn make_formats_constant(module: &Module) {
    let is_printf = |function: &Value| function.name().starts_with("_Z18__spirv_ocl_printfI");
    for call in module.functions().into_iter().filter(is_printf).flat_map(pointer::calls) {
        let literal = Some(pointer::plain(call.operand(0))).filter(|one| one.is_variable() && one.is_read_only());
        let Some(text) = literal.and_then(Value::initialiser) else { continue };
        let format = module.add_variable("format", text.ty(), CONSTANT);
        format.set_initialiser(text);
        format.set_read_only(true);
        format.set_linkage(Linkage::LLVMInternalLinkage);
        let name = "_Z18__spirv_ocl_printfPU3AS2Kcz";
        let printf =
            module.function(name).unwrap_or_else(|| module.declare(name, call.ty().variadic_function(&[format.ty()])));
        printf.set_convention(SPIR_FUNC);
        let builder = Builder::before(call);
        // C promotes the arguments of a variadic function. A `float` may stay, as a device need not have `double`.
        let mut arguments = vec![format];
        for (index, argument) in (0..).zip(call.arguments()).skip(1) {
            let is_signed = call.attribute(Slot::Parameter(index), "signext").is_some();
            let extension = if is_signed { Opcode::LLVMSExt } else { Opcode::LLVMZExt };
            let is_narrow = argument.ty().bits().is_some_and(|bits| bits < 32);
            arguments.push(if is_narrow { builder.cast(extension, argument, module.integer(32)) } else { argument });
        }
        let new = builder.call(printf, &arguments);
        new.set_convention(SPIR_FUNC);
        edit::replace(call, new);
    }
    module.run_module_passes(c"globaldce");
}
