//! `--umlaut-check`: each test becomes a small function, and each check a call of that.

use crate::ir::sweep::Sweep;
use crate::ir::text::quote;
use crate::ir::{Builder, Module, Type};
use crate::lower::apply::checks::{Check, Test, flags_of};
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
    let mut text = format!("define void @{name}({parameters}ptr %message) nounwind {{\nentry:\n{}", test.code);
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
    let format = format!("%s{}{conversions}\n\0", ["", ": the value is ", ": the operands are "][test.shown]);
    text.extend(shown.iter().map(|shown| shown.1.as_str()));
    text += &format!("call i32 (i32, ptr, ...) @dprintf(i32 2, ptr @{name}.format, ptr %message");
    text.extend(shown.iter().map(|shown| shown.2.as_str()));
    text + &format!(
        ")\ncall void @abort()\nunreachable\n}}\n@{name}.format = private constant [{} x i8] c{}\n",
        format.len(),
        quote(format.as_bytes())
    )
}

pub fn insert<'c>(module: &Module<'c>, checks: &[Check<'c>], sweep: &mut Sweep<'c>) -> Result<(), String> {
    if checks.is_empty() {
        return Ok(());
    }
    let triple = module.triple();
    let is_host = ["linux", "darwin", "apple", "bsd"].iter().any(|system| triple.contains(system));
    let tests: IndexSet<_> = checks.iter().map(|check| &check.test).collect();
    let name = |index: usize| format!("umlaut.check.{index}");
    let mut text: String = tests.iter().enumerate().map(|(index, test)| define(test, &name(index), is_host)).collect();
    if is_host {
        text += "declare i32 @dprintf(i32, ptr, ...)\ndeclare void @abort()\n";
    }
    sweep.across_link(module, module.parse_beside(&text)?)?;
    let mut messages = std::collections::HashMap::new();
    for check in checks {
        let Some(function) = tests.get_index_of(&check.test).and_then(|index| module.function(&name(index))) else {
            continue;
        };
        function.set_linkage(crate::ir::Linkage::LLVMInternalLinkage);
        let message = *messages.entry(&check.message).or_insert_with(|| match is_host {
            true => module.add_string(check.message.as_bytes(), 0),
            false => module.pointer(0).null(),
        });
        Builder::before(check.before).call(function, &[&check.operands[..], &[message]].concat());
    }
    Ok(())
}
