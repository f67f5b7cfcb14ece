//! What differs between targets: flags, checks, finishing steps and the way to each kind of output.
//!
//! A target starts no process and knows no grammar. The library calls its steps in the order of the trait.

mod amdgcn;
mod arguments;
mod atomics;
mod cpu;
mod described;
mod device;
mod effects;
mod entry;
mod float_bits;
mod fpga_intel;
mod fpga_xilinx;
mod initialisers;
mod math;
mod nvptx;
pub mod shared;
mod spir;
mod spirv;
mod spirv_intrinsics;
mod spirv_values;
mod spirv_widths;
pub mod sycl;
mod threads;
mod top;
mod unit;

pub use described::Described;
pub use effects::reachable;
pub use math::{is_opencl as is_opencl_math, supply as supply_math};
pub use top::mark_tops;
pub use unit::{Unit, is_kernel};

use crate::diagnostic::{Diagnostic, Warning, nearest, suggestion};
use crate::ir::{Context, Module, Value};
use crate::lower::Landing;
use crate::release::{Feature, Release, devices};
use std::fmt;

pub static ALL: &[&dyn Target] = &[
    &cpu::Cpu,
    &spirv::Spirv,
    &spir::Spir,
    &nvptx::Nvptx,
    &amdgcn::Amdgcn,
    &fpga_intel::FpgaIntel,
    &fpga_xilinx::FpgaXilinx,
];

/// A kind of output.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Emit {
    /// LLVM IR as text
    Ir,
    /// LLVM bitcode
    Bc,
    /// Assembly, PTX, or SPIR-V as text
    Asm,
    /// An object file, a cubin, or a SPIR-V module
    Obj,
}

impl Emit {
    pub(crate) fn is_code(self) -> bool {
        matches!(self, Self::Asm | Self::Obj)
    }
}

/// The language of a source.
#[derive(Clone, Copy, PartialEq)]
pub enum Language {
    C,
    Cxx,
    /// C++ as SYCL device code, of which clang emits only the kernels and what is marked as external.
    Sycl,
    OpenCl,
}

/// A program that is not part of clang.
pub struct Tool {
    pub name: &'static str,
    /// Completes "get it from …".
    pub source: &'static str,
}

/// The way to assembly or to an object.
pub enum Route {
    /// LLVM's own back end.
    BackEnd,
    /// `TOOL ARGUMENTS INPUT -o OUTPUT`, on another kind of output.
    Translator { tool: Tool, input: Emit, arguments: Vec<String> },
    /// There is none, for this reason.
    Closed(&'static str),
}

/// A machine that runs kernels, with no operating system or C library.
pub struct Device {
    /// The calling convention of a kernel, by its number in `llvm/IR/CallingConv.h`.
    pub convention: u32,
    /// The address space of a plain pointer.
    pub generic_space: u32,
    /// The address space of locals.
    pub private_space: u32,
    /// The address space that a kernel's plain pointers must be declared in, if that is not the generic one.
    pub global_space: Option<u32>,
    /// The address space in which a kernel reads its struct arguments in place, if it gets no copies.
    pub argument_space: Option<u32>,
    /// Whether C++ with kernels is compiled as [`Language::Sycl`].
    pub takes_sycl: bool,
    /// Whether umlaut must supply the functions of `<cmath>`.
    pub lacks_math: bool,
}

/// A vendor's own language, which a header supplies so that sources in it need no edit.
pub struct Dialect {
    pub header: &'static str,
    /// A source for the CPU that has one of these gets the header too.
    pub signs: &'static [&'static str],
    /// Unless it has this, and so defines the language for itself.
    pub definition: &'static str,
}

/// What adapting a module to a device has brought up.
#[derive(Default)]
pub struct Findings {
    pub diagnostics: Vec<Diagnostic>,
    /// The warnings that are due only if the module goes on to assembly or an object.
    pub losses: Vec<Diagnostic>,
}

pub trait Target: Sync {
    /// As after `--target`.
    fn name(&self) -> &'static str;

    /// What a release must have for this target.
    fn needs(&self) -> Option<Feature> {
        None
    }

    fn default_arch(&self) -> Option<&'static str> {
        None
    }

    /// Why `arch` is not one of this target's, if it is not.
    fn check_arch(&self, _arch: &str) -> Result<(), String> {
        Err("it has no architectures".into())
    }

    /// Clang's arguments for the optimiser and the back end.
    fn flags(&self, arch: Option<&str>) -> Vec<String>;

    /// Clang's arguments for the front end, with any macros and `-include` of the target's own.
    /// It is told the compiler's release, since LLVM is not open yet.
    fn front_end_flags(&self, arch: Option<&str>, _language: Language, _release: Release) -> Vec<String> {
        self.flags(arch)
    }

    fn device(&self) -> Option<Device> {
        None
    }

    /// The first is always included, and the others for a source that has their signs.
    fn dialects(&self) -> &'static [Dialect] {
        &[]
    }

    /// Whether all of its code runs as one thread, so that a `thread_local` variable is a static one.
    fn has_one_thread(&self) -> bool {
        false
    }

    /// Makes a function the one that becomes the hardware, under this name.
    fn mark_top<'c>(&self, _module: &Module<'c>, _function: Value<'c>, _name: &str) {}

    /// Whether an attribute or a kind of metadata by this name means something to this target and to no other kind.
    fn owns(&self, _key: &str) -> bool {
        false
    }

    /// Warns of the calls of a header's built-ins that the route to assembly or an object will drop.
    fn lost_calls(&self, _module: &Module, _described: &Described) -> Vec<Diagnostic> {
        Vec::new()
    }

    /// Finds the calls of a header's built-ins that this architecture lacks.
    fn refused_calls(&self, _module: &Module, _arch: Option<&str>, _described: &Described) -> Vec<Diagnostic> {
        Vec::new()
    }

    /// Finds the directives that the target's tools would ignore, or refuse without saying where they stand.
    fn check(&self, _unit: &Unit) -> Vec<Diagnostic> {
        Vec::new()
    }

    /// Changes the lowered module, before its kernels get their entry points.
    fn finish(&self, _module: &mut Module) -> Result<(), String> {
        Ok(())
    }

    /// If not, the module is handed over unoptimised unless the user gives a level.
    fn optimises_by_default(&self) -> bool {
        true
    }

    fn default_emit(&self) -> Emit {
        Emit::Obj
    }

    /// The suffixes of assembly and of an object.
    fn suffixes(&self) -> [&'static str; 2] {
        ["s", "o"]
    }

    /// Only asked about [`Emit::Asm`] and [`Emit::Obj`].
    fn route(&self, _emit: Emit, _arch: Option<&str>) -> Route {
        Route::BackEnd
    }

    /// The tool that an object needs.
    fn translator(&self) -> Option<Tool> {
        if let Route::Translator { tool, .. } = self.route(Emit::Obj, None) { Some(tool) } else { None }
    }

    /// Warns of the directives that a device's optimised module still holds, and that the route will drop.
    fn losses(&self, _unit: &Unit) -> Vec<Diagnostic> {
        Vec::new()
    }

    /// Takes out of a device's optimised module what the route cannot handle.
    fn legalise(&self, _module: &Module) -> Result<(), String> {
        Ok(())
    }

    /// Writes out the intrinsics that the back end lacks, also in the functions that [`supply_math`] has linked in.
    fn expand_intrinsics(&self, _module: &Module) -> Result<(), String> {
        Ok(())
    }

    /// Corrects an object that the back end wrote.
    fn patch_object(&self, object: Vec<u8>) -> Vec<u8> {
        object
    }

    /// The programs that take this target's output further, and what for.
    fn consumers(&self) -> Vec<(Tool, &'static str)> {
        Vec::new()
    }
}

/// A target with an architecture. It is written `nvptx`, or `nvptx:sm_90`.
#[derive(Clone)]
pub struct Machine {
    pub(crate) target: &'static dyn Target,
    arch: Option<String>,
}

impl Machine {
    pub(crate) fn host() -> Self {
        Self { target: &cpu::Cpu, arch: None }
    }

    /// The target's name.
    pub fn name(&self) -> &'static str {
        self.target.name()
    }

    /// The architecture that was chosen, or else the target's default.
    pub fn arch(&self) -> Option<&str> {
        self.arch.as_deref().or(self.target.default_arch())
    }

    /// The output that this machine's runtime or linker usually takes.
    pub fn default_emit(&self) -> Emit {
        self.target.default_emit()
    }

    /// The usual suffix of a file of this kind, without its dot.
    pub fn suffix(&self, emit: Emit) -> &'static str {
        match emit {
            Emit::Ir => "ll",
            Emit::Bc => "bc",
            Emit::Asm => self.target.suffixes()[0],
            Emit::Obj => self.target.suffixes()[1],
        }
    }

    pub(crate) fn chosen_arch(&self) -> Option<&str> {
        self.arch.as_deref()
    }

    pub(crate) fn with_arch(&self, arch: &str) -> Result<Self, String> {
        let refusal = |why| format!("'{arch}' is not an architecture of the target '{}': {why}", self.name());
        self.target.check_arch(arch).map_err(refusal)?;
        Ok(Self { target: self.target, arch: Some(arch.into()) })
    }

    /// Why a release cannot compile for it, if it cannot.
    pub(crate) fn check_release(&self, release: Release) -> Result<(), String> {
        let needs = [self.target.needs().map(Feature::availability), self.arch().and_then(devices::availability)];
        let refusal = |why| format!("the target '{self}' {why}");
        needs.iter().flatten().try_for_each(|availability| availability.check(release)).map_err(refusal)
    }

    pub(crate) fn flags(&self) -> Vec<String> {
        self.target.flags(self.arch())
    }

    pub(crate) fn front_end_flags(&self, language: Language, release: Release) -> Vec<String> {
        let mut flags = self.target.front_end_flags(self.arch(), language, release);
        flags.push(format!("-D__UMLAUT_{}__", self.name().to_uppercase().replace('-', "_")));
        flags.push(format!("-D__UMLAUT_TARGET__=\"{}\"", self.name()));
        if self.target.device().is_some() {
            // Without these, the optimiser duplicates barriers, and `sqrt` stays a call of a library that is not there.
            flags.extend(strings(&["-fconvergent-functions", "-fno-math-errno"]));
            // The full rules for a complex product need a runtime library.
            flags.extend(strings(match release.has(Feature::ComplexArithmetic) {
                true => &["-fcomplex-arithmetic=improved"],
                false => &["-fcx-fortran-rules"],
            }));
            // The user's `-ffast-math` may override that. The warning had no name of its own at first.
            flags.extend(strings(match release.has(Feature::ComplexRangeWarning) {
                true => &["-Wno-overriding-complex-range"],
                false => &["-Wno-overriding-option"],
            }));
            flags.extend(strings(&["-fignore-exceptions", "-fno-threadsafe-statics"]));
            // Each declaration of a `thread_local` variable gets a section of its own.
            flags.push("-Wno-section".into());
            // For SPIR, clang would write a call of `__cxa_atexit` that LLVM cannot read.
            flags.push("-fno-use-cxa-atexit".into());
        }
        flags
    }

    /// The arguments that include the headers of dialects. `has` tells whether the user's files hold a text.
    pub(crate) fn dialect_flags(&self, language: Language, has: impl Fn(&str) -> bool) -> Vec<String> {
        let is_used = |dialect: &&Dialect| dialect.signs.iter().any(|sign| has(sign)) && !has(dialect.definition);
        let dialects: Vec<_> = match (self.target.device(), self.target.dialects().split_first()) {
            (Some(_), Some((first, others))) => std::iter::once(first).chain(others.iter().filter(is_used)).collect(),
            (Some(_), None) => Vec::new(),
            (None, _) => ALL.iter().flat_map(|other| other.dialects()).filter(is_used).collect(),
        };
        // It goes first, since the others define some attributes in another way where launchers make kernels.
        let is_cxx = matches!(language, Language::Cxx | Language::Sycl);
        let takes_launchers = is_cxx && self.target.device().is_none_or(|device| device.takes_sycl);
        let launchers = Some(&sycl::DIALECT).filter(|dialect| takes_launchers && is_used(dialect));
        launchers.into_iter().chain(dialects).flat_map(|dialect| strings(&["-include", dialect.header])).collect()
    }

    /// Makes the kernels' arguments and the static objects of a lowered module what they are on a CPU.
    pub(crate) fn adapt<'c>(
        &self,
        module: &Module<'c>,
        landings: &[Landing],
        described: &Described<'_, 'c>,
        mentions_long_double: bool,
    ) -> Findings {
        let Some(device) = self.target.device() else { return Findings::default() };
        let unit = Unit { machine: self, module, landings };
        let losses = self.target.lost_calls(module, described);
        let mut diagnostics = threads::settle(module, self.target.has_one_thread());
        diagnostics.extend(shared::check_constructors(&unit, described));
        diagnostics.extend(arguments::lay_out(&unit, &device, described, mentions_long_double));
        diagnostics.extend(self.target.refused_calls(module, self.arch(), described));
        diagnostics.extend(initialisers::settle(module, landings, described, self.target.has_one_thread()));
        Findings { diagnostics, losses }
    }

    /// The errors and warnings about a lowered module.
    pub(crate) fn check(&self, module: &Module, landings: &[Landing]) -> Vec<Diagnostic> {
        let unit = Unit { machine: self, module, landings };
        let on_device = self.target.device().map_or_else(Vec::new, |_| shared::check(&unit));
        [entry::check(&unit), unit.too_new_keys(), on_device, self.target.check(&unit)].concat()
    }

    /// Turns a lowered module into one for this machine's optimiser.
    pub(crate) fn finish(&self, module: &mut Module, landings: &[Landing], language: Language) -> Result<(), String> {
        self.target.finish(module)?;
        match self.target.device() {
            Some(device) => device::finish(module, &device, landings, language),
            None => Ok(()),
        }
    }

    /// The warnings that are due when the module goes on to assembly or an object.
    pub(crate) fn losses(&self, module: &Module, landings: &[Landing]) -> Vec<Diagnostic> {
        let foreign = landings.iter().filter(|landing| !self.target.owns(&landing.key)).filter_map(|landing| {
            let owner = ALL.iter().find(|other| other.owns(&landing.key))?.name();
            let message =
                format!("'{}' is for '{owner}', and cannot reach the output of '{}'", landing.key, self.name());
            Some(landing.origin.warning(Warning::Unapplied, message))
        });
        foreign.chain(self.target.losses(&Unit { machine: self, module, landings })).collect()
    }
}

/// The checks for a compile with a device's own flags. They only warn, since `named` is passed through there.
pub fn warnings(triple: &str, arch: Option<&str>, bitcode: &[u8], landings: &[Landing]) -> Vec<Diagnostic> {
    let Some(&target) = ALL.iter().find(|target| triple.starts_with(target.name())) else { return Vec::new() };
    let context = Context::create();
    let Ok(module) = Module::parse(&context, bitcode) else { return Vec::new() };
    let found = Machine { target, arch: arch.map(Into::into) }.check(&module, landings);
    found.into_iter().map(|one| Diagnostic { warning: one.warning.or(Some(Warning::Unapplied)), ..one }).collect()
}

impl std::str::FromStr for Machine {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (name, arch) = text.split_once(':').map_or((text, None), |(name, arch)| (name, Some(arch)));
        let Some(&target) = ALL.iter().find(|target| target.name() == name) else {
            let names: Vec<_> = ALL.iter().map(|target| target.name()).collect();
            let hint = suggestion(nearest(name, names.iter().copied(), 3));
            return Err(format!("unknown target '{name}', not one of {}{hint}", names.join(", ")));
        };
        let machine = Self { target, arch: None };
        arch.map_or(Ok(machine.clone()), |arch| machine.with_arch(arch))
    }
}

impl fmt::Display for Machine {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(self.name())?;
        self.arch.iter().try_for_each(|arch| write!(out, ":{arch}"))
    }
}

fn strings(words: &[&str]) -> Vec<String> {
    words.iter().map(|&word| word.into()).collect()
}
