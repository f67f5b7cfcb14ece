//! Conventions, linkage and visibility.

use super::attributes::direct_calls;
use super::job::{Job, Subject};
use super::ledger::Fact;
use super::{Lowering, Outcome, Place};
use crate::ir::{Linkage, Slot, Value, Visibility, pointer};
use std::ffi::CString;

/// The prefixes of names that only some architectures know, each with the starts of those architectures' triples.
#[rustfmt::skip]
const ARCHITECTURES: &[(&[&str], &[&str])] = &[
    (&["llvm.x86.", "x86_", "intel_ocl"], &["x86_64", "i386", "i486", "i586", "i686"]),
    (&["llvm.nvvm.", "ptx_"], &["nvptx"]),
    (&["llvm.amdgcn.", "llvm.r600.", "amdgpu_"], &["amdgcn", "r600", "spirv64-amd"]),
    (&["llvm.spv."], &["spir"]),
    (&["llvm.aarch64.", "aarch64_"], &["aarch64", "arm64"]),
    (&["llvm.arm.", "arm_"], &["arm", "thumb"]),
    (&["llvm.riscv.", "riscv_"], &["riscv"]),
    (&["llvm.ppc."], &["powerpc", "ppc"]),
    (&["llvm.wasm."], &["wasm"]),
    (&["llvm.s390."], &["s390x", "systemz"]),
    (&["llvm.mips."], &["mips"]),
    (&["llvm.hexagon."], &["hexagon"]),
    (&["llvm.loongarch."], &["loongarch"]),
    (&["llvm.bpf."], &["bpf"]),
    (&["avr_"], &["avr"]),
    (&["msp430_"], &["msp430"]),
    (&["m68k_"], &["m68k"]),
];

impl<'c> Lowering<'_, 'c> {
    /// A back end would die of another's intrinsic or convention.
    pub(super) fn check_architecture(&self, name: &str) -> Outcome {
        let triple = self.module.triple();
        let starts = |text: &str, prefixes: &[&str]| prefixes.iter().any(|prefix| text.starts_with(prefix));
        match ARCHITECTURES.iter().find(|(names, triples)| starts(name, names) && !starts(&triple, triples)) {
            Some(_) => Err(format!("names '{name}', which the target '{triple}' does not have")),
            None => Ok(()),
        }
    }

    /// The function or global variable that a directive sets `key` of. `None` where it has no more to do.
    pub(super) fn claim_global(&mut self, job: &Job<'c>, key: &str, value: &[u8]) -> Outcome<Option<Value<'c>>> {
        let (global, place) = match &job.subject {
            Subject::Function(function) => (*function, Place::Function),
            Subject::Variable(object) if object.address.is_variable() => (object.address, Place::Global),
            _ if job.from_type => return Ok(None),
            Subject::Expansion { .. } => {
                return Err("cannot stand on a pseudo-intrinsic, which leaves no function".into());
            }
            _ => return Err("applies to a global or static variable, and this is none".into()),
        };
        let is_free = self.ledger.claim(job, Some(global), Slot::Function, key, Fact::Text(value.into()));
        if is_free {
            self.ledger.land(job, Some(global), place, key.trim_start_matches('"'));
            self.sweep.keep_defined(global);
        }
        Ok(is_free.then_some(global))
    }

    pub(super) fn convention(&mut self, job: &Job<'c>, number: u32) -> Outcome {
        let name = job.name().0;
        self.check_architecture(&name)?;
        let Some(function) = self.claim_global(job, "convention", name.as_bytes())? else { return Ok(()) };
        if function.convention() == number {
            return Ok(());
        }
        let is_kernel = name.ends_with("_kernel");
        let calls = if is_kernel { pointer::calls(function) } else { direct_calls(function)? };
        if let Some(&call) = calls.first().filter(|_| is_kernel) {
            self.ledger.refuse(&job.at_call(call), "makes a kernel of a function that is called directly");
            return Ok(());
        }
        calls.into_iter().chain([function]).for_each(|one| one.set_convention(number));
        Ok(())
    }

    pub(super) fn linkage(&mut self, job: &Job<'c>) -> Outcome {
        use Linkage::*;
        let name = job.name().0;
        let linkage = match name.as_str() {
            "internal" => LLVMInternalLinkage,
            "private" => LLVMPrivateLinkage,
            "weak" => LLVMWeakAnyLinkage,
            "weak_odr" => LLVMWeakODRLinkage,
            "linkonce" => LLVMLinkOnceAnyLinkage,
            "linkonce_odr" => LLVMLinkOnceODRLinkage,
            "available_externally" => LLVMAvailableExternallyLinkage,
            "extern_weak" => LLVMExternalWeakLinkage,
            "common" => LLVMCommonLinkage,
            _ => LLVMExternalLinkage,
        };
        let is_declaration =
            job.subject.identity().0.is_some_and(|global| global.is_global() && global.is_declaration());
        match (linkage, is_declaration) {
            (LLVMExternalWeakLinkage, false) => return Err("is for a declaration, and this is a definition".into()),
            (LLVMInternalLinkage | LLVMPrivateLinkage, true) => {
                return Err("needs a definition, and this unit has none".into());
            }
            (LLVMExternalLinkage | LLVMExternalWeakLinkage, _) | (_, false) => {}
            (_, true) => {
                self.ledger.miss(job, super::regions::NOT_DEFINED);
                return Ok(());
            }
        }
        let Some(global) = self.claim_global(job, "linkage", name.as_bytes())? else { return Ok(()) };
        global.set_linkage(linkage);
        if global.is_local() || matches!(linkage, LLVMAvailableExternallyLinkage | LLVMCommonLinkage) {
            global.leave_comdat();
        }
        Ok(())
    }

    pub(super) fn visibility(&mut self, job: &Job<'c>) -> Outcome {
        let name = job.name().0;
        let Some(global) = self.claim_global(job, "visibility", name.as_bytes())? else { return Ok(()) };
        global.set_visibility(match name.as_str() {
            "default" => Visibility::LLVMDefaultVisibility,
            _ if global.is_local() && job.from_type => return Ok(()),
            _ if global.is_local() => {
                return Err("needs a symbol that other units can see, and this one is local".into());
            }
            "hidden" => Visibility::LLVMHiddenVisibility,
            _ => Visibility::LLVMProtectedVisibility,
        });
        Ok(())
    }

    pub(super) fn collector(&mut self, job: &Job<'c>) -> Outcome {
        let name = CString::new(job.arguments[0].string()).unwrap_or_default();
        self.claim_global(job, "gc", name.as_bytes())?.into_iter().for_each(|function| function.set_collector(&name));
        Ok(())
    }
}
