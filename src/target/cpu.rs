//! x86-64 and AArch64, for a host with an operating system.

use super::{ALL, Target, strings};

/// How the names of AArch64 processors begin. Clang checks the rest of any name.
#[rustfmt::skip]
const ARM_PROCESSORS: &[&str] = &[
    "a64fx", "ampere", "apple-", "c1-", "carmel", "cobalt-", "cortex-", "cyclone", "exynos-", "falkor", "fujitsu-",
    "gb10", "grace", "kryo", "neoverse-", "olympus", "oryon-", "saphira", "thunderx", "tsv110",
];

pub struct Cpu;

impl Target for Cpu {
    fn name(&self) -> &'static str {
        "cpu"
    }

    fn check_arch(&self, arch: &str) -> Result<(), String> {
        match ALL.iter().find(|other| other.name() != self.name() && other.check_arch(arch).is_ok()) {
            Some(other) => Err(format!("it belongs to '{}'", other.name())),
            None if arch.is_empty() => Err("it is empty".into()),
            None => Ok(()),
        }
    }

    fn flags(&self, arch: Option<&str>) -> Vec<String> {
        const ARM: &str = "--target=aarch64-linux-gnu";
        const X86: &str = "--target=x86_64-pc-linux-gnu";
        let mut flags = match arch {
            None => Vec::new(),
            Some("native") => strings(&["-march=native"]),
            Some("aarch64" | "arm64") => strings(&[ARM]),
            Some("x86_64") => strings(&[X86]),
            Some(arch) if arch.starts_with("armv") => strings(&[ARM, &format!("-march={arch}")]),
            Some(arch) if ARM_PROCESSORS.iter().any(|start| arch.starts_with(start)) => {
                strings(&[ARM, &format!("-mcpu={arch}")])
            }
            Some(arch) => strings(&[X86, &format!("-march={arch}")]),
        };
        // The object then serves in a program and in a shared library, and functions are still inlined.
        flags.extend(strings(&["-fPIC", "-fno-semantic-interposition"]));
        flags
    }
}
