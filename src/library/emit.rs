//! The back end: from a program to each kind of output.

use super::toolchain::captured;
use super::{Emit, Error, Messages, Program};
use crate::clang::process::{Process, Scratch};
use crate::diagnostic::Diagnostic;
use crate::dpcpp::Prefix;
use crate::ir::{Context, Module};
use crate::target::{Route, supply_math};
use std::ffi::OsString;
use std::path::Path;

/// What a back end gave.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Output {
    /// The contents of the file.
    pub bytes: Vec<u8>,
    /// Its warnings.
    pub messages: Messages,
}

impl Program {
    /// Optimises the program and generates one kind of output. It can be called any number of times.
    pub fn emit(&self, emit: Emit) -> Result<Output, Error> {
        let mut messages = Messages::default();
        let bytes = self.generate(emit, emit.is_code(), &mut messages)?;
        Ok(Output { bytes, messages })
    }

    /// With `is_code` the output is assembly or an object, or is on its way to a translator that makes one.
    fn generate(&self, emit: Emit, is_code: bool, messages: &mut Messages) -> Result<Vec<u8>, Error> {
        let (machine, target) = (self.machine(), self.machine().target);
        match if emit.is_code() { target.route(emit, machine.arch()) } else { Route::BackEnd } {
            Route::BackEnd => {}
            Route::Closed(reason) => return Err(format!("the target '{machine}' has no such output: {reason}").into()),
            Route::Translator { tool, input, arguments } => {
                let program = self.toolchain.find(&tool)?;
                return self.translate(&program, arguments, input, messages);
            }
        }
        let context = Context::create();
        let mut module = Module::parse(&context, &self.lowered)?;
        machine.finish(&mut module, &self.landings, self.toolchain.language)?;
        let mut optimise = self.toolchain.optimises();
        let device = target.device().filter(|_| is_code);
        if device.is_some() && std::mem::take(&mut optimise) {
            module = Module::parse(&context, &self.run_clang(&module, Emit::Bc, true, messages)?)?;
        }
        if is_code {
            self.toolchain.report(self.losses_in(&module), messages)?;
        }
        if let Some(device) = device {
            target.legalise(&module)?;
            if device.lacks_math {
                supply_math(&module, |source| self.toolchain.snippet(source))?;
            }
            target.expand_intrinsics(&module)?;
        }
        let bytes = self.run_clang(&module, emit, optimise, messages)?;
        Ok(if emit == Emit::Obj { target.patch_object(bytes) } else { bytes })
    }

    /// The warnings that are due when an optimised module goes on to code. A SYCL library's own hints draw none.
    pub(super) fn losses_in(&self, module: &Module) -> Vec<Diagnostic> {
        let library = self.toolchain.sycl.as_ref().map(Prefix::include_dir);
        let is_librarys = |loss: &Diagnostic| {
            library.as_ref().is_some_and(|folder| Path::new(&loss.location.file).starts_with(folder))
        };
        let all = self.machine().losses(module, &self.landings).into_iter().chain(self.losses.clone());
        all.filter(|loss| !is_librarys(loss)).collect()
    }

    pub(super) fn run_clang(
        &self,
        module: &Module,
        emit: Emit,
        optimise: bool,
        messages: &mut Messages,
    ) -> Result<Vec<u8>, Error> {
        let action: &[_] = match emit {
            Emit::Ir => &["-S", "-emit-llvm"],
            Emit::Bc => &["-c", "-emit-llvm"],
            Emit::Asm => &["-S"],
            Emit::Obj => &["-c"],
        };
        let passes: &[_] = if optimise { &[] } else { &["-Xclang", "-disable-llvm-passes"] };
        let (toolchain, scratch) = (&self.toolchain, Scratch::new()?);
        let (arguments, output) = (toolchain.back_end_arguments(&[action, passes].concat()), scratch.name("out"));
        let back = crate::driver::back_end(
            &toolchain.clang,
            &module.bitcode(),
            (&self.landings, &|| self.located()),
            &toolchain.file,
            &arguments,
            &output,
        )?;
        messages.text += &back.messages;
        if back.failed() { Err(Error::Rejected(messages.clone())) } else { read(&output) }
    }

    /// The lowered module with a line table. `None` if the source needs an extension of the user's.
    fn located(&self) -> Option<Vec<u8>> {
        let toolchain = self.toolchain.beside(&["-gline-tables-only", "-fdebug-compilation-dir=.", "-w"]);
        toolchain.run_front_end(&self.toolchain.file, &mut crate::vendor::extensions()).ok()?.bitcode
    }

    fn translate(
        &self,
        program: &Path,
        arguments: Vec<String>,
        input: Emit,
        messages: &mut Messages,
    ) -> Result<Vec<u8>, Error> {
        let scratch = Scratch::new()?;
        let (input, output) =
            (scratch.write(self.machine().suffix(input), &self.generate(input, true, messages)?)?, scratch.name("out"));
        let files = [input.into(), "-o".into(), output.clone().into()];
        let line: Vec<OsString> = arguments.into_iter().map(OsString::from).chain(files).collect();
        captured(Process::new(program, &line)?, messages)?;
        read(&output)
    }
}

fn read(output: &Path) -> Result<Vec<u8>, Error> {
    Ok(std::fs::read(output).map_err(|error| format!("a tool left no output: {error}"))?)
}
