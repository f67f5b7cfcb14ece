//! The two halves of a compile that is only looked at.

use super::record::{self, PASSES, Remark};
use crate::clang::process::Scratch;
use crate::clang::{Compiler, Context, Result};
use crate::driver::{self, Arguments};
use crate::ir::{self, Module};
use crate::lower::Landing;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

/// What would leave part of the optimiser to the linker, write records elsewhere, or change the debug information.
#[rustfmt::skip]
const IN_THE_WAY: &[&str] = &[
    "-flto*", "-fwhole-program-vtables", "-fsave-optimization-record*", "-foptimization-record-*", "-gno-column-info",
    "-gsplit-dwarf*", "-fdebug-prefix-map=*", "-ffile-prefix-map=*", "-fdebug-compilation-dir*", "-ffile-compilation-dir=*",
];

/// What picks a language or a side of an offloading compile, and so does not suit IR.
const FOR_SOURCE: &[&str] =
    &["-std=*", "-cl-std=*", "-x*", "-fsycl*", "--offload*", "--cuda-device-only", "--cuda-gpu-arch=*"];

pub struct Optimiser {
    pub compiler: Compiler,
    pub file: PathBuf,
    options: Arguments,
}

pub struct Optimised {
    /// `None` after an error.
    pub bitcode: Option<Vec<u8>>,
    pub remarks: Vec<Remark>,
    /// For standard error.
    pub messages: String,
}

impl Optimiser {
    /// It runs at `-O2`, unless the arguments for clang say otherwise.
    pub fn new(file: &Path, arguments: Vec<OsString>) -> Result<Self> {
        let user = Arguments::parse(std::iter::once("-O2".into()).chain(arguments))?;
        let fixed = ["-c", "-emit-llvm", "-gline-tables-only", "-fno-discard-value-names"];
        let options = Arguments { check: false, ..user.only_options().without(IN_THE_WAY).followed_by(fixed) };
        Ok(Self { compiler: user.compiler()?, file: file.into(), options })
    }

    /// The command for the front end.
    pub fn arguments(&self, more: &[&str]) -> Arguments {
        self.options.clone().followed_by(more).followed_by([&self.file])
    }

    pub fn run(&self, lowered: &[u8], landings: &[Landing]) -> Result<Optimised> {
        let scratch = Scratch::new()?;
        let (output, record) = (scratch.name("bc"), scratch.name("yaml"));
        let arguments = self.options.clone().without(FOR_SOURCE).followed_by([
            format!("--target={}", Module::parse(&ir::Context::create(), lowered)?.triple()),
            // The remarks say the same, and the lines are no longer the source's.
            "-Wno-pass-failed".into(),
            format!("-foptimization-record-passes={PASSES}"),
            format!("-foptimization-record-file={}", record.display()),
        ]);
        let back = driver::back_end(&self.compiler, lowered, (landings, &|| None), &self.file, &arguments, &output)?;
        if back.failed() {
            return Ok(Optimised { bitcode: None, remarks: Vec::new(), messages: back.messages });
        }
        Ok(Optimised {
            bitcode: Some(std::fs::read(&output).cannot("read", &output)?),
            remarks: record::read(&String::from_utf8_lossy(&std::fs::read(&record).cannot("read", &record)?)),
            messages: back.messages,
        })
    }
}
