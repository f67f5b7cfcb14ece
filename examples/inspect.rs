//! Parses a kernel source once, lists what is in it, and emits it for several NVIDIA GPUs.
//!
//! `cargo run --example inspect -- examples/kernels/kernels.cpp`

use umlaut::{Compiler, Emit};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let file = std::env::args().nth(1).ok_or("usage: inspect FILE")?;
    let program = Compiler::new("nvptx:sm_75".parse()?).arguments(["-O3"]).compile(&file)?;
    eprint!("{}", program.messages().text);

    println!("{} functions", program.functions().count());
    for kernel in program.kernels() {
        println!("kernel {}", kernel.name);
        for directive in program.directives().filter(|directive| directive.symbol == kernel.name) {
            println!("  line {}: {}", directive.location.line, directive.text);
        }
    }

    println!("{}: {} bytes of bitcode", program.machine(), program.emit(Emit::Bc)?.bytes.len());
    for arch in ["sm_75", "sm_80", "sm_90"] {
        let ptx = String::from_utf8(program.for_arch(arch)?.emit(Emit::Asm)?.bytes)?;
        let head: Vec<_> =
            ptx.lines().filter(|line| line.starts_with(".version") || line.starts_with(".target")).collect();
        println!("{arch}: {}, {} entry points", head.join(" "), ptx.matches(".entry ").count());
    }
    Ok(())
}
