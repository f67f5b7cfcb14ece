//! `umlaut build`.

use crate::clang::process::{self, Process, Scratch, say};
use crate::extension::Extension;
use crate::target::ALL;
use crate::{Compiler, Emit, Error, Machine};
use clap::ValueEnum;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// A C or C++ source
    file: PathBuf,
    /// What to compile for. Several are built side by side
    #[arg(long = "target", required = true, value_name = "TARGET[:ARCH]", value_delimiter = ',')]
    #[arg(value_parser = TargetName)]
    targets: Vec<String>,
    /// The processor, such as x86-64-v3, aarch64, sm_90 or gfx90a. Each goes to the target that it belongs to
    #[arg(long = "arch", value_name = "ARCH", value_delimiter = ',')]
    arches: Vec<String>,
    /// The kind of output [default: by the suffix of OUT, or else the target's usual one]
    #[arg(long)]
    emit: Option<Emit>,
    /// The output, or - for the standard output. With several targets or architectures, a folder
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// A function that becomes the hardware, for fpga-xilinx. It may be repeated
    #[arg(long = "top", value_name = "NAME")]
    tops: Vec<String>,
    /// The folder of DPC++'s headers and runtime library, for a source that includes <sycl/sycl.hpp>
    #[arg(long, value_name = "PREFIX")]
    sycl: Option<PathBuf>,
    /// The program to run for a tool that an output needs, such as ptxas or llvm-spirv
    #[arg(long = "tool", value_name = "NAME=PATH", value_parser = named_tool)]
    tools: Vec<(String, PathBuf)>,
    /// Arguments for clang
    #[arg(last = true, value_name = "CLANG-ARGS")]
    clang: Vec<OsString>,
}

/// Takes any text, and lists the targets in the help and the completions.
#[derive(Clone)]
struct TargetName;

impl clap::builder::TypedValueParser for TargetName {
    type Value = String;

    fn parse_ref(
        &self,
        _: &clap::Command,
        _: Option<&clap::Arg>,
        text: &std::ffi::OsStr,
    ) -> Result<String, clap::Error> {
        Ok(text.to_string_lossy().into())
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = clap::builder::PossibleValue>>> {
        Some(Box::new(ALL.iter().map(|target| target.name().into())))
    }
}

fn named_tool(text: &str) -> Result<(String, PathBuf), String> {
    let (name, path) = text.split_once('=').ok_or("expected NAME=PATH")?;
    let known: Vec<_> = ALL.iter().filter_map(|target| Some(target.translator()?.name)).collect();
    if known.contains(&name) {
        Ok((name.into(), path.into()))
    } else {
        Err(format!("the tools are {}", known.join(" and ")))
    }
}

impl Arguments {
    pub(super) fn run(mut self, extensions: Vec<Box<dyn Extension>>) -> super::Outcome {
        process::clean_up_on_signals();
        if let Some(prefix) = &self.sycl {
            self.clang.insert(0, OsString::from_iter(["--umlaut-sycl=".as_ref(), prefix.as_os_str()]));
        }
        match &self.machines()?[..] {
            [machine] if self.targets.len() == 1 => self.build_one(machine, extensions),
            machines => self.build_each(machines),
        }
    }

    /// Each target, once for each architecture that belongs to it.
    fn machines(&self) -> Result<Vec<Machine>, String> {
        let targets: Vec<Machine> = self.targets.iter().map(|name| name.parse()).collect::<Result<_, _>>()?;
        for arch in &self.arches {
            let tries: Vec<_> = targets.iter().filter_map(|target| target.with_arch(arch).err()).collect();
            if tries.len() == targets.len() {
                return Err(tries.join("\n  "));
            }
        }
        let mut machines = indexmap::IndexMap::new();
        for target in targets {
            let mut own: Vec<_> = self.arches.iter().filter_map(|arch| target.with_arch(arch).ok()).collect();
            own.extend((own.is_empty() || target.chosen_arch().is_some()).then_some(target));
            machines.extend(own.into_iter().map(|machine| (machine.to_string(), machine)));
        }
        Ok(machines.into_values().collect())
    }

    fn build_one(&self, machine: &Machine, extensions: Vec<Box<dyn Extension>>) -> super::Outcome {
        if self.output.canonicalize().is_ok_and(|output| self.file.canonicalize().is_ok_and(|file| file == output)) {
            return Err(format!("the output '{}' is the source itself", self.output.display()).into());
        }
        let by_suffix = [Emit::Ir, Emit::Bc, Emit::Asm, Emit::Obj]
            .into_iter()
            .find(|&emit| self.output.extension().is_some_and(|suffix| suffix == machine.suffix(emit)));
        let emit = self.emit.or(by_suffix).unwrap_or(machine.default_emit());
        // Clang names a depfile and its rule after the output.
        let compiler = Compiler::with_extensions(machine.clone(), extensions).arguments(&self.clang);
        let compiler = compiler.arguments(["-o".as_ref(), self.output.as_os_str()]);
        let compiler = self.tops.iter().fold(compiler, Compiler::top);
        let mut compiler = self.tools.iter().fold(compiler, |compiler, (name, path)| compiler.tool(name, path));
        let output = compiler.compile(&self.file).and_then(|program| {
            say(&program.messages().text);
            program.emit(emit)
        });
        match output.inspect_err(|_| process::remove_output(&self.output)) {
            Ok(output) => {
                say(output.messages.text);
                process::write_output(&self.output, &output.bytes)?;
                Ok(ExitCode::SUCCESS)
            }
            Err(Error::Rejected(messages)) => {
                say(messages.text);
                Ok(ExitCode::FAILURE)
            }
            Err(error) => Err(error.into()),
        }
    }

    /// Runs this program once for each machine, since extensions have state and need not be thread-safe. The folder
    /// gets all of the outputs or none.
    fn build_each(&self, machines: &[Machine]) -> super::Outcome {
        let folder = &self.output;
        if folder == Path::new("-") || folder.exists() && !folder.is_dir() {
            return Err(
                format!("with several targets the output must be a folder, and '{}' is not", folder.display()).into()
            );
        }
        let input = (self.file == Path::new("-")).then(process::read_input).transpose()?;
        let (program, scratch) = (std::env::current_exe()?, Scratch::new()?);
        let names: Vec<_> = machines.iter().map(|machine| self.file_name(machine, machines)).collect();
        let mut children = Vec::new();
        for (machine, name) in machines.iter().zip(&names) {
            let line = self.line_for(machine, &scratch.path().join(name))?;
            children.push(Process::new(&program, &line)?.input(input.as_deref())?);
        }
        let results: Vec<_> = std::thread::scope(|scope| {
            let threads: Vec<_> = children.into_iter().map(|child| scope.spawn(|| child.capture_messages())).collect();
            threads.into_iter().map(|thread| thread.join().expect("waiting for a process does not panic")).collect()
        });
        let (mut said, mut failed) = (indexmap::IndexSet::new(), Vec::new());
        for (machine, result) in machines.iter().zip(results) {
            let result = result?;
            said.insert(result.stderr);
            failed.extend((!result.status.success()).then(|| machine.to_string()));
        }
        said.iter().for_each(say);
        if !failed.is_empty() {
            names.iter().for_each(|name| process::remove_output(&folder.join(name)));
            return Err(format!("the build failed for {}", failed.join(", ")).into());
        }
        std::fs::create_dir_all(folder).map_err(|error| format!("cannot make '{}': {error}", folder.display()))?;
        for name in names {
            process::write_output(&folder.join(&name), &std::fs::read(scratch.path().join(name))?)?;
        }
        Ok(ExitCode::SUCCESS)
    }

    /// `STEM.TARGET.SUFFIX`, or `STEM.TARGET-ARCH.SUFFIX` if the target is built more than once.
    fn file_name(&self, machine: &Machine, all: &[Machine]) -> OsString {
        let is_alone = all.iter().filter(|other| other.name() == machine.name()).count() == 1;
        let label = if is_alone { machine.name().into() } else { machine.to_string().replace([':', '/'], "-") };
        let mut name = self.file.file_stem().filter(|&stem| stem != "-").unwrap_or("stdin".as_ref()).to_owned();
        name.push(format!(".{label}.{}", machine.suffix(self.emit.unwrap_or(machine.default_emit()))));
        name
    }

    fn line_for(&self, machine: &Machine, output: &Path) -> Result<Vec<OsString>, crate::clang::Error> {
        let mut line = vec!["build".into(), self.file.clone().into(), "-o".into(), output.into()];
        let emit = self.emit.and_then(|emit| emit.to_possible_value());
        let tools = self.tools.iter().map(|(name, path)| format!("--tool={name}={}", path.display()));
        let options = emit.map(|emit| format!("--emit={}", emit.get_name())).into_iter().chain(tools);
        let options = options.chain(self.tops.iter().map(|name| format!("--top={name}")));
        line.extend(options.chain([format!("--target={machine}"), "--".into()]).map(OsString::from));
        let clang = crate::driver::Arguments::parse(self.clang.iter().cloned())?;
        line.extend(clang.terminal_gives_colour().then(|| "-fcolor-diagnostics".into()));
        Ok([line, clang.clang, clang.own].concat())
    }
}
