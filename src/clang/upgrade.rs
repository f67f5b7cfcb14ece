//! Has clang read IR that could crash the parser.

use super::process::Process;
use super::{Compiler, Result};
use std::ffi::OsString;

pub enum Upgrade {
    /// The same IR, with today's intrinsics.
    Done(Vec<u8>),
    /// What the parser says.
    Refused(String),
    /// It can be read and upgraded, and this clang will not print it, as the verifier objects.
    Unverified,
    Crashed,
}

/// Replaces the retired intrinsics in IR text. LLVM does that without looking at the types in their calls, and crashes on
/// wrong ones, so it is left to another process.
pub fn upgrade(compiler: &Compiler, triple: &str, text: &str) -> Result<Upgrade> {
    let arguments = ["-cc1", "-triple", triple, "-emit-llvm", "-disable-llvm-passes", "-disable-llvm-verifier"];
    let arguments: Vec<_> = arguments.iter().chain(&["-x", "ir", "-", "-o", "-"]).map(OsString::from).collect();
    let process = Process::new(&compiler.program, &arguments)?.variable("LLVM_DISABLE_SYMBOLIZATION", "1");
    let output = process.input(Some(text.as_bytes()))?.capture()?;
    let said = String::from_utf8_lossy(&output.stderr);
    Ok(match said.lines().find(|line| line.contains("error: ")) {
        _ if output.status.success() => Upgrade::Done(output.stdout),
        Some(error) if error.starts_with("<stdin>:") => Upgrade::Refused(error.into()),
        Some(error) if error.starts_with("error: invalid LLVM IR input") => Upgrade::Unverified,
        _ => Upgrade::Crashed,
    })
}
