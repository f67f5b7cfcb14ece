//! A source after the front end, and what can be asked of it.

use super::toolchain::Toolchain;
use super::{Error, Machine, Messages};
use crate::diagnostic::{Diagnostic, Location};
use crate::ir::{Context, Module, Slot};
use crate::lower::{Landing, SyclUnit};
use crate::target::{Findings, is_kernel};

/// The attributes by which a function names the processor that it is for.
const PROCESSOR: [&str; 3] = ["target-cpu", "tune-cpu", "target-features"];

/// A lowered source that is not yet optimised. It holds no handle of LLVM's, so threads can share it.
#[derive(Clone)]
pub struct Program {
    pub(super) toolchain: Toolchain,
    /// As the lowering left it.
    pub(super) lowered: Vec<u8>,
    pub(super) landings: Vec<Landing>,
    /// The warnings that are due with assembly or an object.
    pub(super) losses: Vec<Diagnostic>,
    pub(super) sycl: SyclUnit,
    pub(super) functions: Vec<Function>,
    pub(super) messages: Messages,
}

/// A function that a program defines.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Function {
    /// Its symbol, which is mangled unless the function is `extern "C"`.
    pub name: String,
    /// Whether a host can launch it.
    pub is_kernel: bool,
}

/// One place where a directive landed. A directive in a template has one for each instantiation.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Directive {
    /// Such as `llvm::function::attribute::cold`. An attribute that a header defines appears as what it stands for.
    pub path: String,
    /// With its arguments.
    pub text: String,
    /// Where the user wrote it.
    pub location: Location,
    /// The function or global that it landed on or in. Empty for the module.
    pub symbol: String,
}

impl Program {
    pub(super) fn new(
        toolchain: Toolchain,
        lowered: Vec<u8>,
        landings: Vec<Landing>,
        findings: Findings,
        mut messages: Messages,
    ) -> Result<Self, Error> {
        let context = Context::create();
        let module = Module::parse(&context, &lowered)?;
        let Findings { diagnostics, losses } = findings;
        toolchain.report([toolchain.machine.check(&module, &landings), diagnostics].concat(), &mut messages)?;
        let defined = module.functions().into_iter().filter(|function| !function.is_declaration());
        let functions =
            defined.map(|function| Function { name: function.name(), is_kernel: is_kernel(function) }).collect();
        Ok(Self { toolchain, lowered, landings, losses, sycl: SyclUnit::default(), functions, messages })
    }

    /// What it is compiled for.
    pub fn machine(&self) -> &Machine {
        &self.toolchain.machine
    }

    /// The front end's warnings.
    pub fn messages(&self) -> &Messages {
        &self.messages
    }

    /// The functions that it defines, with the inline ones of its headers.
    pub fn functions(&self) -> impl Iterator<Item = &Function> {
        self.functions.iter()
    }

    /// Those of its functions that are kernels.
    pub fn kernels(&self) -> impl Iterator<Item = &Function> {
        self.functions().filter(|function| function.is_kernel)
    }

    /// Where each of its directives landed.
    pub fn directives(&self) -> impl Iterator<Item = Directive> {
        self.landings.iter().map(|landing| Directive {
            path: landing.path.clone(),
            text: landing.text.clone(),
            location: landing.origin.location.clone(),
            symbol: landing.symbol.clone(),
        })
    }

    /// The same program for another architecture of its target, without parsing the source again.
    ///
    /// Macros such as `__AVX2__` and `__CUDA_ARCH__` keep the values that the source saw, so compile for the oldest
    /// architecture first. It is an error if the two differ in their ABI, as x86-64 and AArch64 do.
    pub fn for_arch(&self, arch: &str) -> Result<Self, Error> {
        let mut toolchain = self.toolchain.clone();
        toolchain.machine = self.machine().with_arch(arch)?;
        toolchain.machine.check_release(toolchain.clang.release)?;
        let context = Context::create();
        let module = Module::parse(&context, &self.lowered)?;
        let probe = |toolchain: &Toolchain| -> Result<_, Error> {
            let probe = Module::parse(&context, &toolchain.snippet("void probe() {}")?)?;
            let processor = PROCESSOR.map(|key| probe.functions()[0].text_attribute(Slot::Function, key));
            Ok((probe.inkwell().get_data_layout().as_str().to_owned(), processor))
        };
        let ((old_layout, old), (new_layout, new)) = (probe(&self.toolchain)?, probe(&toolchain)?);
        if old_layout != new_layout {
            return Err(format!(
                "'{}' has another ABI than '{}'; compile the source for it",
                toolchain.machine,
                self.machine()
            )
            .into());
        }
        // A function with a `target` attribute of its own keeps that.
        let functions = module.functions().into_iter();
        for function in
            functions.filter(|function| PROCESSOR.map(|key| function.text_attribute(Slot::Function, key)) == old)
        {
            for (key, value) in PROCESSOR.iter().zip(&new) {
                match value {
                    Some(value) => {
                        function.add_attribute(Slot::Function, module.text_attribute(key.as_bytes(), value.as_bytes()))
                    }
                    None => function.remove_text_attribute(Slot::Function, key),
                }
            }
        }
        let findings = Findings { diagnostics: Vec::new(), losses: self.losses.clone() };
        Self::new(toolchain, module.bitcode(), self.landings.clone(), findings, Messages::default())
    }
}
