//! How a function treats subnormal numbers, which LLVM has spelled in two ways.
//!
//! ```llvm
//! "denormal-fp-math"="preserve-sign,ieee" "denormal-fp-math-f32"="dynamic"   ; up to LLVM 22
//! denormal_fpenv(preservesign|ieee, float: dynamic)                          ; since LLVM 23
//! ```

use crate::ir::{Attribute, Module, Slot, Value};
use crate::lower::Outcome;
use crate::lower::argument::Argument;
use crate::lower::ledger::{Key, Ledger};

pub const KEYWORD: &str = "denormal_fpenv";
pub const OF_ALL: &str = "denormal-fp-math";
pub const OF_FLOAT: &str = "denormal-fp-math-f32";

/// In the order of LLVM's `DenormalModeKind`.
const KINDS: [&str; 4] = ["ieee", "preserve-sign", "positive-zero", "dynamic"];

/// The kinds for results and for inputs, in two bits each. One word is for both.
fn read_mode(text: &str, separator: char) -> Outcome<u64> {
    let (results, inputs) = text.split_once(separator).unwrap_or((text, text));
    let kind = |word: &str| {
        let found = KINDS.iter().position(|kind| kind.replace('-', "") == word.trim().replace('-', ""));
        found.ok_or_else(|| format!("has no mode '{}', only {}", word.trim(), KINDS.join(", ")))
    };
    Ok((kind(results)? | kind(inputs)? << 2) as u64)
}

fn spell_mode(mode: u64) -> String {
    format!("{},{}", KINDS[mode as usize & 3], KINDS[mode as usize >> 2])
}

/// The string attribute for a `denormal_fpenv`. The one for `float` is put on the owner here, or taken off.
pub fn to_text<'c>(module: &Module<'c>, owner: Value<'c>, arguments: &[Argument]) -> Outcome<Attribute<'c>> {
    let (mut of_all, mut of_float) = (0, None);
    for argument in arguments.iter().map(Argument::string) {
        match argument.strip_prefix("float:") {
            Some(mode) => of_float = Some(read_mode(mode, '|')?),
            None => of_all = read_mode(&argument, '|')?,
        }
    }
    let text = |key: &str, mode| module.text_attribute(key.as_bytes(), spell_mode(mode).as_bytes());
    match of_float {
        Some(mode) => owner.add_attribute(Slot::Function, text(OF_FLOAT, mode)),
        None => owner.remove_text_attribute(Slot::Function, OF_FLOAT),
    }
    Ok(text(OF_ALL, of_all))
}

/// The owner's `denormal_fpenv`, with the part changed that a string attribute speaks of.
pub fn to_keyword<'c>(
    module: &Module<'c>,
    ledger: &Ledger<'c>,
    owner: Value<'c>,
    name: &str,
    attribute: Attribute<'c>,
) -> Outcome<Attribute<'c>> {
    let mode = read_mode(&String::from_utf8_lossy(&attribute.text().unwrap_or_default()), ',')?;
    let old = owner.attribute(Slot::Function, KEYWORD).and_then(Attribute::number).unwrap_or_default();
    let (of_all, of_float) = (old & 0xF, old >> 4);
    let float_has_own =
        of_float != of_all || ledger.claimed(owner, Key::Text(Slot::Function, OF_FLOAT.into())).is_some();
    let (of_all, of_float) = match name {
        OF_FLOAT => (of_all, mode),
        _ if float_has_own => (mode, of_float),
        _ => (mode, mode),
    };
    Ok(module.keyword(KEYWORD, of_all | of_float << 4))
}
