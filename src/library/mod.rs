//! The compiler as a library: a front end that gives a [`Program`], and a back end that emits it.

mod device;
mod emit;
mod loaded;
mod program;
pub(crate) mod sycl;
mod toolchain;

pub use crate::target::{Emit, Machine};
pub use emit::Output;
pub use loaded::Loaded;
pub use program::{Directive, Function, Program};
pub(crate) use toolchain::{find_tool, llvm_tools};

use crate::diagnostic::Diagnostic;
use crate::driver::scan;
use crate::extension::Extension;
use crate::ir::{Context, Module, Value};
use crate::target::{Findings, Language, mark_tops};
use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fmt;
use std::path::{Path, PathBuf};
use toolchain::{Lowered, Toolchain};

/// The front end: compiles sources for one machine.
///
/// ```
/// use umlaut::{Compiler, Emit};
///
/// let source = "#include <umlaut/device.hpp>\n extern \"C\" [[umlaut::kernel]] void clear(int *p) { *p = 0; }";
/// let program = Compiler::new("nvptx:sm_90".parse()?).compile_text("clear.cpp", source)?;
/// assert_eq!(program.kernels().next().unwrap().name, "clear");
/// assert!(String::from_utf8(program.emit(Emit::Asm)?.bytes)?.contains(".entry clear("));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Compiler {
    machine: Machine,
    arguments: Vec<OsString>,
    tools: BTreeMap<String, PathBuf>,
    extensions: Vec<Box<dyn Extension>>,
    tops: Vec<String>,
}

impl Compiler {
    /// A compiler with the flags that `umlaut build` chooses.
    pub fn new(machine: Machine) -> Self {
        Self::with_extensions(machine, crate::vendor::extensions())
    }

    pub(crate) fn with_extensions(machine: Machine, extensions: Vec<Box<dyn Extension>>) -> Self {
        Self { machine, arguments: Vec::new(), tools: BTreeMap::new(), extensions, tops: Vec::new() }
    }

    /// Adds arguments for clang, such as `-O3` and `-DSIZE=8`, or umlaut's own `--umlaut-…`.
    pub fn arguments(mut self, arguments: impl IntoIterator<Item = impl Into<OsString>>) -> Self {
        self.arguments.extend(arguments.into_iter().map(Into::into));
        self
    }

    /// Names the program to run for a tool such as `ptxas`, in place of the one on `PATH`.
    pub fn tool(mut self, name: impl Into<String>, program: impl Into<PathBuf>) -> Self {
        self.tools.insert(name.into(), program.into());
        self
    }

    /// Names a function that becomes the hardware, as `--top` does. Other targets than Xilinx's only check that it is there.
    pub fn top(mut self, name: impl Into<String>) -> Self {
        self.tops.push(name.into());
        self
    }

    /// Adds a handler for a namespace of directives.
    pub fn extension(mut self, extension: impl Extension + 'static) -> Self {
        self.extensions.push(Box::new(extension));
        self
    }

    /// Parses a file and lowers its directives. `-` is the standard input.
    pub fn compile(&mut self, file: impl AsRef<Path>) -> Result<Program, Error> {
        let file = file.as_ref();
        if self.machine.target.device().is_none() || !scan::is_stream(file) {
            return self.front_end(file, None);
        }
        // A device's front end reads the source several times, which a pipe does not allow.
        let text = std::fs::read(file).map_err(|error| format!("cannot read '{}': {error}", file.display()))?;
        self.front_end(&Path::new("<pipe>").with_extension(file.extension().unwrap_or_default()), Some(text))
    }

    /// The same for a source in memory. The suffix of `name` tells its language.
    pub fn compile_text(&mut self, name: impl AsRef<Path>, text: impl Into<Vec<u8>>) -> Result<Program, Error> {
        self.front_end(name.as_ref(), Some(text.into()))
    }

    fn front_end(&mut self, file: &Path, text: Option<Vec<u8>>) -> Result<Program, Error> {
        let toolchain = Toolchain::new(self.machine.clone(), &self.arguments, self.tools.clone(), file, text)?;
        crate::llvm::load(&toolchain.clang)?;
        let program = self.lower(toolchain, file)?;
        let is_sycl = program.toolchain.language == Language::Sycl;
        if !is_sycl || program.toolchain.sycl.is_some() || program.functions().next().is_some() {
            return Ok(program);
        }
        // With no kernel, the source is a library, and all of its functions are wanted.
        let mut toolchain = program.toolchain;
        toolchain.language = Language::Cxx;
        self.lower(toolchain, file)
    }

    fn lower(&mut self, toolchain: Toolchain, file: &Path) -> Result<Program, Error> {
        let Lowered { bitcode, landings, sycl, messages } = toolchain.run_front_end(file, &mut self.extensions)?;
        let Some(mut bitcode) = bitcode else { return Err(Error::Rejected(messages)) };
        if !self.tops.is_empty() {
            let context = Context::create();
            let module = Module::parse(&context, &bitcode)?;
            let is_omitted =
                toolchain.language == Language::Sycl && module.functions().into_iter().all(Value::is_declaration);
            if !is_omitted {
                mark_tops(&toolchain.machine, &module, &self.tops)?;
                bitcode = module.bitcode();
            }
        }
        let mut findings = Findings::default();
        if toolchain.machine.target.device().is_some() {
            findings = self.adapt(&toolchain, file, &mut bitcode, (&landings, &sycl))?;
        }
        Ok(Program { sycl, ..Program::new(toolchain, bitcode, landings, findings, messages)? })
    }
}

/// What clang and umlaut had to say.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Messages {
    /// All of it, as a compiler prints it.
    pub text: String,
    /// Umlaut's own part, as data.
    pub diagnostics: Vec<Diagnostic>,
}

/// Why a call gave no result.
#[non_exhaustive]
pub enum Error {
    /// Clang, umlaut or a tool found errors.
    Rejected(Messages),
    /// The work could not be done: a missing file or tool, say.
    Impossible(String),
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Rejected(messages) => out.write_str(messages.text.trim_end()),
            Self::Impossible(reason) => out.write_str(reason),
        }
    }
}

/// As [`Display`](fmt::Display), since this is what `main` and `unwrap` print.
impl fmt::Debug for Error {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, out)
    }
}

impl std::error::Error for Error {}

impl From<String> for Error {
    fn from(reason: String) -> Self {
        Self::Impossible(reason)
    }
}

#[doc(hidden)]
impl From<crate::clang::Error> for Error {
    fn from(error: crate::clang::Error) -> Self {
        Self::Impossible(error.to_string())
    }
}
