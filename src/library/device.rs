//! The steps of a device's front end that need the source again.

use super::toolchain::Toolchain;
use super::{Compiler, Error, Machine};
use crate::diagnostic::Diagnostic;
use crate::ir::{Context, Module};
use crate::lower::{Landing, SyclUnit};
use crate::target::{self, Findings, Language, shared};
use std::path::Path;

impl Compiler {
    /// Makes a lowered module mean on its device what it means on a CPU, and finds where it cannot.
    pub(super) fn adapt(
        &mut self,
        toolchain: &Toolchain,
        file: &Path,
        bitcode: &mut Vec<u8>,
        (landings, sycl): (&[Landing], &SyclUnit),
    ) -> Result<Findings, Error> {
        let mut diagnostics = shared::check_initialisers(landings);
        let context = Context::create();
        let mut module = Module::parse(&context, bitcode)?;
        let is_library = module.functions().into_iter().all(|function| function.is_declaration());
        if toolchain.language == Language::Sycl && !is_library && toolchain.sycl.is_none() {
            diagnostics.extend(self.errors_in_omitted_code(toolchain, file, landings));
        }
        let described = toolchain.described(&context, &mut self.extensions);
        target::sycl::finish(&toolchain.machine, &mut module, landings, sycl, toolchain.sycl.is_some())?;
        let mut findings = toolchain.machine.adapt(&module, landings, &described, toolchain.mentions("long double"));
        // One error is enough for a declaration.
        findings.diagnostics.retain(|one| diagnostics.iter().all(|other| other.location != one.location));
        findings.diagnostics.extend(diagnostics);
        *bitcode = module.bitcode();
        Ok(findings)
    }

    /// As SYCL, clang emits no function that the kernels do not call, so its directives were never lowered.
    ///
    /// Such a function may be meant for the host or for the device, so an error counts unless one of them takes it.
    fn errors_in_omitted_code(&mut self, toolchain: &Toolchain, file: &Path, landings: &[Landing]) -> Vec<Diagnostic> {
        let on_device = self.errors_as_plain_cxx(toolchain, file, toolchain.machine.clone());
        if on_device.as_ref().is_some_and(Vec::is_empty) {
            return Vec::new();
        }
        let Some(mut errors) = self.errors_as_plain_cxx(toolchain, file, Machine::host()) else {
            return on_device.unwrap_or_default();
        };
        match on_device {
            Some(on_device) => errors.retain(|error| on_device.iter().any(|other| other.location == error.location)),
            // The host code does not compile for the device: it throws, say. A CPU refuses what only the device has.
            None => errors.retain(|error| {
                let has_landed = landings.iter().any(|landing| landing.origin.location == error.location);
                !has_landed && !error.message.contains("which the target ")
            }),
        }
        errors
    }

    /// The errors of the directives, with all functions emitted. `None` if clang itself refuses the source.
    fn errors_as_plain_cxx(&mut self, toolchain: &Toolchain, file: &Path, machine: Machine) -> Option<Vec<Diagnostic>> {
        let mut plain = toolchain.beside(&["-w"]);
        plain.language = Language::Cxx;
        plain.machine = machine;
        let outcome = plain.run_front_end(file, &mut self.extensions).ok()?;
        let mut errors = outcome.messages.diagnostics;
        errors.retain(|one| one.warning.is_none());
        (outcome.bitcode.is_some() || !errors.is_empty()).then_some(errors)
    }
}
