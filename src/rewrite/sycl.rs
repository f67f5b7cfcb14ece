//! Carriers for SYCL's kernel ABI.
//!
//! Clang emits only the device code that a function with `sycl_external` reaches. So a launcher gets that attribute, and a
//! class gets a static member that reaches what a kernel will need of it. The lowering reads the rest from debug
//! information.

use super::carriers::{Writer, silent};
use super::encoded::{Encoded, Value, take};
use crate::carrier::{Directive, Point, SYCL_CONSTRUCTOR, SYCL_KEY, Shape, Site};
use crate::catalog::{Operation, SyclRole};
use crate::source::Subjects;
use crate::source::model::{Class, Function, Spot};

/// For a launcher's first template parameter, if it has no name.
const KERNEL_NAME: &str = "__umlaut_kernel_name";

fn has_role(directives: &[Encoded], role: SyclRole) -> bool {
    directives.iter().any(|encoded| encoded.operation == Some(Operation::Sycl(role)))
}

/// Whether any of the directives is SYCL's. They are refused where they can mean nothing.
fn admit(writer: &mut Writer, directives: &mut Vec<Encoded>) -> bool {
    let is_sycl = |operation| matches!(operation, Operation::Sycl(_));
    if !writer.dialect.makes_sycl_kernels {
        writer.refuse(&take(directives, is_sycl), "needs SYCL's device code for a SPIR target");
    }
    directives.iter().any(|encoded| encoded.is(is_sycl))
}

/// Has clang emit a function as device code, though no kernel that it knows of calls it.
pub fn emit(writer: &mut Writer, function: &Function) {
    let declaration = &function.declaration;
    if let Some(external) = writer.dialect.sycl_external
        && !declaration.has_attribute(&[if external.contains("sycl_device") { "sycl_device" } else { "sycl_external" }])
    {
        let after_name = function.after_name.filter(|_| external.starts_with("[["));
        writer.plan.edits.insert(after_name.map_or(Spot::Before(declaration.specifiers), Spot::After), external);
    }
}

/// Gets a launcher or an external function emitted, and gives a launcher's directive the kernel's name as its argument.
pub fn prepare_function(writer: &mut Writer, subjects: &Subjects, function: &Function, directives: &mut Vec<Encoded>) {
    if !admit(writer, directives) {
        return;
    }
    emit(writer, function);
    for launcher in take(directives, |operation| operation == Operation::Sycl(SyclRole::Launcher)) {
        let name = match subjects.first_type_parameter(function) {
            Some(Ok(name)) => name,
            Some(Err(place)) => {
                writer.plan.edits.insert(place, &format!(" {KERNEL_NAME}"));
                KERNEL_NAME.into()
            }
            None => {
                let reason = "needs a function template whose first parameter is a type, which names the kernel";
                return writer.refuse(&[launcher], reason);
            }
        };
        writer.plan.needs_source_types = true;
        let directive = Directive { arguments: vec![Shape::Value], ..Directive::clone(&launcher.directive) }.into();
        let values = vec![Value::One(format!("__builtin_sycl_unique_stable_name({name})"))];
        directives.push(Encoded { directive, values, ..launcher });
    }
}

/// Takes a class's directives for SYCL, and those beside them that are for its global variables, into a static member:
///
/// ```c++
/// static Handle make() { return Handle(); }
/// static void key() { MARK; [] [[clang::sycl_external]] (auto) { key(); }(0); make(); auto init = &Handle::__init; }
/// ```
///
/// Nothing calls `key`. `used` has it instantiated with its class. The lambda has it emitted: only an instantiation may be external when its
/// class is local to the unit.
pub fn describe_class(writer: &mut Writer, subjects: &Subjects, class: &Class, directives: &mut Vec<Encoded>) {
    if !admit(writer, directives) {
        return;
    }
    let own = take(directives, |operation| {
        use Operation::*;
        matches!(operation, Sycl(_) | VariableAttribute(_) | VariableMetadata | AddressSpace | Check)
    });
    // DPC++'s headers repeat the attributes on declarations.
    let Some(body) = class.body else { return };
    let Some(name) = &class.name else { return writer.refuse(&own[..1], "needs a class that has a name") };
    writer.plan.needs_source_types = true;
    let id = writer.id_for(&own[0]);
    let load = writer.load(&own, &Site::Function);
    let (mut code, mut text) = (writer.leading_mark(Point::Inside, load, Vec::new()), String::new());
    if let Some(external) = writer.dialect.sycl_external {
        code += &format!(" [] {external} (auto) {{ {SYCL_KEY}{id}(); }}(0);");
    }
    if has_role(&own, SyclRole::SpecialClass) {
        // An instantiation that no kernel takes need not have a default constructor.
        let body = match class.is_template {
            true => format!("if constexpr (__is_constructible({name})) return {name}(); else __builtin_unreachable();"),
            false => format!("return {name}();"),
        };
        text += &format!("static {name} {SYCL_CONSTRUCTOR}{id}() {{ {body} }}");
        code += &format!(" {SYCL_CONSTRUCTOR}{id}();");
        for method in ["__init", "__finalize"].into_iter().filter(|method| subjects.declares_method(class, method)) {
            code += &format!(" auto __umlaut{method} = &{name}::{method};");
        }
    }
    text += &format!(" __attribute__((__used__)) static void {SYCL_KEY}{id}() {{ {code} }}");
    writer.plan.edits.insert(Spot::After(body), &silent(&text));
}
