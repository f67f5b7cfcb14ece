//! What the facts of `cpu.hpp` gain in the loops of `examples/payoffs`, beside what rewriting by hand gains.

use std::error::Error;
use std::path::Path;
use std::process::{Command, Stdio};

const FLAGS: [[&str; 2]; 2] = [["-O2", "-march=x86-64"], ["-O3", "-march=x86-64-v3"]];
const ROUNDS: &str = "41";
/// The least part of the gain by hand that the facts must reach.
const GOAL: f64 = 0.8;
/// The loops that are shaped like real code, and their goal.
const REAL: ([&str; 4], f64) = (["views", "span", "inlined", "ring"], 0.9);

fn output(command: &mut Command) -> Result<String, Box<dyn Error>> {
    let output = command.stderr(Stdio::inherit()).output()?;
    let text = String::from_utf8(output.stdout)?;
    if output.status.success() { Ok(text) } else { Err(format!("{command:?} failed: {text}").into()) }
}

fn main() -> Result<(), Box<dyn Error>> {
    let build = Path::new(env!("CARGO_MANIFEST_DIR")).join("examples/payoffs/build.sh");
    let binaries = Path::new(env!("CARGO_BIN_EXE_umlaut")).with_file_name("");
    let path = format!("{}:/usr/lib/llvm-22/bin:{}", binaries.display(), std::env::var("PATH")?);
    let folder = tempfile::tempdir()?;
    let mut short = Vec::new();
    for flags in FLAGS {
        output(Command::new(&build).arg(folder.path()).args(flags).env("PATH", &path))?;
        println!("\nSpeed against plain clang at {}, median of {ROUNDS} interleaved rounds", flags.join(" "));
        println!("{:15}{:13}{:>8}{:>9}{:>7}", "fact", "data", "umlaut", "by hand", "share");
        for line in output(Command::new(folder.path().join("measure")).arg(ROUNDS))?.lines() {
            let [fact, data, _, ours, by_hand] = line.split(' ').collect::<Vec<_>>()[..] else {
                return Err(format!("cannot read '{line}'").into());
            };
            let (ours, by_hand): (f64, f64) = (ours.parse()?, by_hand.parse()?);
            println!("{fact:15}{data:13}{ours:7.2}x{by_hand:8.2}x{:6.0}%", 100.0 * ours / by_hand);
            let goal = if REAL.0.contains(&fact) { REAL.1 } else { GOAL };
            short.extend((ours < goal * by_hand).then(|| format!("{fact} on {data} data at {}", flags[0])));
        }
    }
    if short.is_empty() { Ok(()) } else { Err(format!("below the goal: {}", short.join(", ")).into()) }
}
