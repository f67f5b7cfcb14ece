//! Compiles a function for this machine's CPU, and calls it.
//!
//! `cargo run --example call`

#![allow(unsafe_code)]

use umlaut::Compiler;

const SOURCE: &str = r#"
template <class T> [[llvm::function::intrinsic("llvm.bitreverse")]] T reverse_bits(T);
extern "C" unsigned mirror(unsigned word) { return reverse_bits(word) >> SHIFT; }
"#;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let program = Compiler::new("cpu:native".parse()?).arguments(["-DSHIFT=24"]).compile_text("mirror.cpp", SOURCE)?;
    // SAFETY: the source has no globals.
    let loaded = unsafe { program.load() }?;
    // SAFETY: this is the function's type, and `loaded` outlives the call.
    let mirror = unsafe { loaded.function::<extern "C" fn(u32) -> u32>("mirror") }.ok_or("no such function")?;
    println!("mirror(0b00000110) = {:#010b}", mirror(0b110));
    Ok(())
}
