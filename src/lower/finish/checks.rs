//! `--umlaut-check`: each test becomes a small function, and each check a call of that.

use super::{runtime, text_constant};
use crate::ir::sweep::Sweep;
use crate::ir::{Builder, Linkage, Module, Type, Value};
use crate::lower::apply::checks::{Checks, Test, flags_of};
use indexmap::IndexSet;

/// The `printf` conversion for a value, and the IR that makes it the argument `%shown{index}`, with that argument.
fn show(ty: Type, index: usize, signed: bool) -> (&'static str, String, String) {
    let scalar = ty.scalar();
    let lane = match ty.lanes() {
        Some(_) => format!("%value{index} = extractelement {ty} %{index}, i32 %lane\n"),
        None => format!("%value{index} = freeze {ty} %{index}\n"),
    };
    let (conversion, cast, to) = match scalar.bits() {
        Some(bits) => {
            let cast = [if signed && bits > 1 { "sext" } else { "zext" }, "bitcast", "trunc"]
                [(bits.cmp(&64) as i8 + 1) as usize];
            (if signed { "%lld" } else { "%llu" }, cast, "i64")
        }
        None if scalar.is_pointer() => ("0x%llx", "ptrtoint", "i64"),
        None => match scalar.to_string().as_str() {
            "double" => ("%g", "bitcast", "double"),
            "half" | "bfloat" | "float" => ("%g", "fpext", "double"),
            _ => ("%g", "fptrunc", "double"),
        },
    };
    (
        conversion,
        format!("{lane}%shown{index} = {cast} {scalar} %value{index} to {to}\n"),
        format!(", {to} %shown{index}"),
    )
}

/// A function of the operands and the message. A host prints through its C library, and a device traps.
fn define(test: &Test, name: &str, is_host: bool) -> String {
    let parameters: String = test.types.iter().enumerate().map(|(index, ty)| format!("{ty} %{index}, ")).collect();
    let (flags, lanes) = test.types.first().map_or(("i1".into(), 1), |&ty| (flags_of(ty), ty.lanes().unwrap_or(1)));
    // The size of an object is known only where the object is.
    let inlining = if test.code.contains("objectsize") { "alwaysinline" } else { "" };
    let mut text =
        format!("define void @{name}({parameters}ptr %message) nounwind {inlining} {{\nentry:\n{}", test.code);
    text += &format!("%mask = bitcast {flags} %bad to i{lanes}\n%any = icmp ne i{lanes} %mask, 0\n");
    text += "br i1 %any, label %broken, label %kept\nkept:\nret void\nbroken:\n";
    if !is_host {
        return text + "call void @llvm.trap()\nunreachable\n}\n";
    }
    if test.types.first().is_some_and(|ty| ty.lanes().is_some()) {
        text += &format!("%lane = call i32 @llvm.experimental.cttz.elts({flags} %bad, i1 false)\n");
    }
    let shown: Vec<_> =
        test.types[..test.shown].iter().enumerate().map(|(index, &ty)| show(ty, index, test.signed)).collect();
    let conversions = shown.iter().map(|shown| shown.0).collect::<Vec<_>>().join(" and ");
    let format = format!("%s{}{conversions}\n\0", test.label);
    text.extend(shown.iter().map(|shown| shown.1.as_str()));
    text += &format!("call i32 (i32, ptr, ...) @dprintf(i32 2, ptr @{name}.format, ptr %message");
    text.extend(shown.iter().map(|shown| shown.2.as_str()));
    text + ")\ncall void @abort()\nunreachable\n}\n" + &text_constant(&format!("{name}.format"), &format)
}

pub fn insert<'c>(module: &Module<'c>, checks: &Checks<'c>, sweep: &mut Sweep<'c>) -> Result<(), String> {
    let mut text = runtime::text(module, checks);
    let is_check = |function: &Value| function.name_starts_with("umlaut.check.");
    let tests: IndexSet<_> = checks.all.iter().map(|check| &check.test).collect();
    if !tests.is_empty() || !text.is_empty() {
        // Each stage adds its own.
        let known: IndexSet<_> = module.functions().into_iter().filter(is_check).collect();
        let first = known
            .iter()
            .filter_map(|one| one.name().rsplit('.').next()?.parse::<usize>().ok())
            .max()
            .map_or(0, |last| last + 1);
        let name = |index: usize| format!("umlaut.check.{}", first + index);
        text.extend(tests.iter().enumerate().map(|(index, test)| define(test, &name(index), checks.is_host)));
        text.extend(checks.is_host.then_some("declare i32 @dprintf(i32, ptr, ...)\ndeclare void @abort()\n"));
        sweep.across_link(module, module.parse_beside(&text)?)?;
        for function in module.functions().into_iter().filter(|one| is_check(one) && !known.contains(one)) {
            function.set_linkage(Linkage::LLVMInternalLinkage);
        }
        let mut messages = std::collections::HashMap::new();
        for check in &checks.all {
            let Some(function) = tests.get_index_of(&check.test).and_then(|index| module.function(&name(index))) else {
                continue;
            };
            let message = check.text.unwrap_or_else(|| {
                *messages.entry(&check.message).or_insert_with(|| match checks.is_host {
                    true => module.add_string(check.message.as_bytes(), 0),
                    false => module.pointer(0).null(),
                })
            });
            Builder::before(check.before).call(function, &[&check.operands[..], &[message]].concat());
        }
    }
    runtime::insert(module, checks);
    Ok(())
}
