//! Has clang read IR that could crash the parser.

use super::process::{Process, crashed};
use super::{Compiler, Result};
use std::ffi::OsString;

pub enum Upgrade {
    /// The same IR, with today's intrinsics.
    Done(Vec<u8>),
    /// The text has an error that the parser or the verifier reports.
    Invalid,
    Crashed,
}

/// Replaces the retired intrinsics in IR text. LLVM does that without looking at the types in their calls, and crashes on
/// wrong ones, so it is left to another process.
pub fn upgrade(compiler: &Compiler, triple: &str, text: &str) -> Result<Upgrade> {
    let arguments = ["-cc1", "-triple", triple, "-emit-llvm", "-disable-llvm-passes", "-disable-llvm-verifier"];
    let arguments: Vec<_> = arguments.iter().chain(&["-x", "ir", "-", "-o", "-"]).map(OsString::from).collect();
    let process = Process::new(&compiler.program, &arguments)?.variable("LLVM_DISABLE_SYMBOLIZATION", "1");
    let output = process.input(Some(text.as_bytes()))?.capture()?;
    Ok(match output.status {
        status if status.success() => Upgrade::Done(output.stdout),
        status if crashed(status) => Upgrade::Crashed,
        _ => Upgrade::Invalid,
    })
}
