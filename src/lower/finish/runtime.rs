//! `--umlaut-check`: the calls of `runtime.ll`, which remembers what has been accessed.

use crate::ir::{Builder, Module, Opcode, Value};
use crate::lower::apply::checks::{Checks, Invariants, message, place_of};
use crate::lower::apply::scopes::Scope;
use crate::lower::effects::Touch;

const TEXT: &str = include_str!("runtime.ll");
const FORMATS: [(&str, &str); 2] = [
    ("clash", "%s: %s and %s both access 0x%llx\n\0"),
    ("change", "%s: 0x%llx held 0x%llx at %s, and 0x%llx at %s\n\0"),
];

/// How many accesses on each side of a restricted pointer are watched. Each takes 40 bytes of the stack.
const MAX_ACCESSES: usize = 128;

/// The text to link, if the checks need it and the module lacks it.
pub fn text(module: &Module, checks: &Checks) -> String {
    if checks.apart.is_empty() && checks.invariants.is_empty() || module.function("umlaut.check.access").is_some() {
        return String::new();
    }
    // Each linker for ELF defines these, around the code and the static storage of one program or library.
    let bounds = ["__ehdr_start", "_end"];
    let mut text = TEXT.to_owned();
    for (word, symbol) in ["STATIC_START", "STATIC_END"].into_iter().zip(bounds) {
        let is_there = module.triple().contains("linux") && bounds.iter().all(|name| module.variable(name).is_none());
        text = text.replace(word, &if is_there { format!("@{symbol}") } else { "null".into() });
        text.extend(is_there.then(|| format!("@{symbol} = extern_weak hidden global i8\n")));
    }
    text + &FORMATS.map(|(name, format)| super::text_constant(&format!("umlaut.check.{name}"), format)).concat()
}

pub fn insert<'c>(module: &Module<'c>, checks: &Checks<'c>) {
    checks.apart.iter().for_each(|scope| watch_both_sides(module, scope));
    checks.invariants.iter().for_each(|(&function, own)| watch_values(module, function, own));
}

fn function<'c>(module: &Module<'c>, name: &str) -> Value<'c> {
    module.function(&format!("umlaut.check.{name}")).expect("the run-time functions have been linked")
}

fn place<'c>(module: &Module<'c>, touch: &Touch<'c>) -> Value<'c> {
    module.add_string(format!("the {} at {}", touch.noun(), place_of(touch.instruction)).as_bytes(), 0)
}

fn to_word<'c>(module: &Module<'c>, builder: &Builder<'c>, value: Value<'c>) -> Value<'c> {
    let bits = value.ty().bits().unwrap_or(8 * module.size_of(value.ty()) as u32);
    let opcode = if value.ty().is_pointer() { Opcode::LLVMPtrToInt } else { Opcode::LLVMBitCast };
    builder.cast(Opcode::LLVMZExt, builder.cast(opcode, value, module.integer(bits)), module.integer(64))
}

/// The table has a run for each access: the pointer's own and then the others, each side with its stores first.
fn watch_both_sides<'c>(module: &Module<'c>, scope: &Scope<'c>) {
    let side = |touches: &[Touch<'c>]| {
        let mut watched: Vec<_> = touches
            .iter()
            .copied()
            .filter(|touch| touch.address.ty().address_space() == 0)
            .take(MAX_ACCESSES)
            .collect();
        watched.sort_by_key(|touch| !touch.writes);
        watched
    };
    let (own, others) = (side(&scope.own), side(&scope.others));
    let (word, access) = (module.integer(64), function(module, "access"));
    let table = word.with_fields(&[word, word, word, word, module.pointer(0)]).array((own.len() + others.len()) as u64);
    let runs = Builder::before(scope.start.function().entry().start()).alloca(table);
    let memset = module.intrinsic("llvm.memset", &[runs.ty(), word]);
    for &point in scope.renewals.iter().chain([&scope.start]) {
        let size = word.constant(module.size_of(table).into());
        Builder::before(point).call(memset, &[runs, module.integer(8).null(), size, module.integer(1).null()]);
    }
    let text = module.add_string(message(&scope.task, &scope.task.origin.location).as_bytes(), 0);
    for (touches, first, opposite, from) in [(&own, 0, &others, own.len()), (&others, own.len(), &own, 0)] {
        for (index, touch) in touches.iter().enumerate() {
            let to = from + opposite.iter().filter(|other| other.writes || touch.writes).count();
            let builder = Builder::before(touch.instruction);
            let [index, from, to] = [first + index, from, to].map(|number| word.constant(number as i128));
            builder.call(
                access,
                &[
                    runs,
                    index,
                    from,
                    to,
                    touch.address,
                    to_word(module, &builder, touch.size),
                    place(module, touch),
                    text,
                ],
            );
        }
    }
}

fn watch_values<'c>(module: &Module<'c>, host: Value<'c>, own: &Invariants<'c>) {
    let call = Builder::before(host.after_allocas()).call(function(module, "enter"), &[]);
    let loads = own.loads.iter().map(|(touch, text)| (touch, Some(text)));
    for (touch, text) in loads.chain(own.stores.iter().map(|touch| (touch, None))) {
        let (builder, value) = match text {
            Some(_) => (Builder::before(touch.instruction.following()), touch.instruction),
            None => {
                let builder = Builder::before(touch.instruction);
                let old = builder.load(touch.instruction.operand(0).ty(), touch.address);
                old.set_alignment(1);
                (builder, old)
            }
        };
        let text = text.map_or(module.pointer(0).null(), |text| module.add_string(text.as_bytes(), 0));
        let bits = to_word(module, &builder, builder.freeze(value));
        builder
            .call(function(module, "invariant"), &[touch.address, call, touch.size, bits, place(module, touch), text]);
    }
}
