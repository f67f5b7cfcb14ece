//! The command lines of one source for one machine, and the small jobs beside the compile itself.

use super::{Error, Messages};
use crate::clang::process::{self, Process};
use crate::diagnostic::Diagnostic;
use crate::diagnostic::render::{Renderer, Style};
use crate::dpcpp::{self, Prefix};
use crate::driver::{self, Arguments, Request, headers, scan};
use crate::extension::Extension;
use crate::ir::{Context, Module};
use crate::lower::{Landing, SyclUnit};
use crate::release::Feature;
use crate::source::STDIN;
use crate::target::{Described, Language, Machine, Tool};
use memchr::memmem;
use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

/// What would make clang do something other than compile to the output that was asked for.
#[rustfmt::skip]
const OTHER_ACTIONS: &[&str] = &[
    "-E", "-M", "-MM", "-S", "-emit-llvm", "-fsyntax-only", "--precompile", "-###", "-save-temps*", "--save-temps*",
];
/// What would do so on a device, where nothing is linked.
const LINK_TIME: &[&str] = &["-flto*"];
/// Clang's own ways to name a device's architecture.
const ARCH_OPTIONS: &[&str] = &["-march=*", "-mcpu=*", "--offload-arch=*"];
/// What bears on where the standard headers are.
const SEARCH_OPTIONS: &[&str] = &["--sysroot*", "-isysroot*", "--gcc-*", "-stdlib*", "-nostd*", "-nobuiltininc"];
/// Stand-ins for what `<atomic>` and `<mutex>` take from the host, so that they parse for a device.
const HOST_ONLY: [&str; 2] = [
    "-D__builtin_ia32_pause()=((void)0)",
    "-D__thread=__attribute__((__deprecated__(\"a device has no thread-local storage\")))",
];
/// What makes clang write files beside its output, or say more than its diagnostics.
#[rustfmt::skip]
const SIDE_EFFECTS: &[&str] = &[
    "-o", "-v", "-MD", "-MMD", "-MF*", "-MJ*", "-MP", "-MQ*", "-MT*", "-Wp,-M*", "-ftime-trace*",
    "--serialize-diagnostics", "-serialize-diagnostics", "-fdebug-prefix-map=*", "-ffile-prefix-map=*",
];
/// What bears on the machine.
const MACHINE_OPTIONS: &[&str] = &["-m*", "--target=*", "-target", "--cuda-feature=*"];

/// They come after the user's arguments. The driver would give some devices no more than a line table.
#[rustfmt::skip]
const DEBUG_INFORMATION: &[&str] = &[
    "-g0", "-Xclang", "-debug-info-kind=standalone", "-Xclang", "-dwarf-version=5", "-fdebug-compilation-dir=.", "-w",
];

#[derive(Clone)]
pub struct Toolchain {
    pub machine: Machine,
    pub clang: crate::clang::Compiler,
    pub file: PathBuf,
    /// The source, if it is not to be read from `file`.
    pub text: Option<Vec<u8>>,
    pub language: Language,
    /// The SYCL library that the source uses.
    pub sycl: Option<Prefix>,
    user: Arguments,
    tools: BTreeMap<String, PathBuf>,
}

/// What one run of the front end gave.
pub struct Lowered {
    /// `None` after an error.
    pub bitcode: Option<Vec<u8>>,
    pub landings: Vec<Landing>,
    pub sycl: SyclUnit,
    pub messages: Messages,
}

impl Toolchain {
    pub fn new(
        mut machine: Machine,
        arguments: &[OsString],
        tools: BTreeMap<String, PathBuf>,
        file: &Path,
        text: Option<Vec<u8>>,
    ) -> Result<Self, Error> {
        let (mut user, is_device) = (Arguments::parse(arguments.iter().cloned())?, machine.target.device().is_some());
        if let Some(item) = user
            .items()
            .find(|item| item.is_input() || item.matches(OTHER_ACTIONS) || is_device && item.matches(LINK_TIME))
        {
            let name = item.0[0].display();
            return Err(
                format!("'{name}' cannot be passed to clang here: umlaut chooses the input and the output").into()
            );
        }
        if is_device {
            // The checks and the tools must know the architecture too.
            let (arches, rest): (Vec<_>, Vec<_>) = user.items().partition(|item| item.matches(ARCH_OPTIONS));
            if let Some((_, arch)) = arches.last().and_then(|item| item.name().split_once('=')) {
                machine = machine.with_arch(arch)?;
            }
            user.clang = rest.into_iter().flat_map(|item| item.0).cloned().collect();
        }
        let text = if text.is_none() && file == Path::new("-") { Some(process::read_input()?) } else { text };
        // Clang would take a leading dash for an option.
        let is_dashed = file != Path::new("-") && file.as_os_str().as_encoded_bytes().starts_with(b"-");
        let file = if is_dashed { Path::new(".").join(file) } else { file.into() };
        let clang = user.compiler()?;
        clang.check()?;
        machine.check_release(clang.release)?;
        let takes_sycl = machine.target.device().is_some_and(|device| device.takes_sycl);
        let named = user.items().filter_map(|item| item.value("-x")).last();
        let language = match named.or(file.extension()).and_then(|name| name.to_str()) {
            Some("c" | "i" | "h" | "cpp-output") => Language::C,
            Some("cl" | "clcpp") => Language::OpenCl,
            _ if takes_sycl && clang.release.has(Feature::SyclOutlining) => Language::Sycl,
            _ => Language::Cxx,
        };
        let sycl = user.sycl.as_deref().map(Prefix::new).transpose()?;
        if sycl.is_some() {
            Feature::SyclOutlining
                .availability()
                .check(clang.release)
                .map_err(|why| format!("a SYCL library {why}"))?;
            if language != Language::Sycl {
                return Err("a SYCL library needs C++, and the target 'spirv', 'spir' or 'fpga-intel'"
                    .to_owned()
                    .into());
            }
            user.clang = user
                .items()
                .filter(|item| !item.matches(dpcpp::IGNORED_OPTIONS))
                .flat_map(|item| item.0)
                .cloned()
                .collect();
        }
        Ok(Self { machine, clang, file, text, language, sycl, user, tools })
    }

    fn user_options(&self, patterns: &[&str]) -> impl Iterator<Item = OsString> {
        self.user.items().filter(|item| item.matches(patterns)).flat_map(|item| item.0).cloned()
    }

    /// The user's arguments, which may override those `before` them.
    fn around_user(
        &self,
        before: impl IntoIterator<Item = impl Into<OsString>>,
        after: impl IntoIterator<Item = impl Into<OsString>>,
    ) -> Arguments {
        let before = before.into_iter().map(Into::into).chain(["-O2".into()]);
        let clang = before.chain(self.user.clang.iter().cloned()).chain(after.into_iter().map(Into::into)).collect();
        Arguments { clang, ..self.user.clone() }
    }

    /// Whether clang compiles for a device and does not know that the source holds host code too.
    fn borrows_host_headers(&self) -> bool {
        self.machine.target.device().is_some() && matches!(self.language, Language::C | Language::Cxx)
    }

    pub fn front_end_arguments(&self) -> Result<Arguments, Error> {
        let mut flags = self.machine.front_end_flags(self.language, self.clang.release);
        let texts = std::cell::LazyCell::new(|| self.user_texts());
        if self.file == Path::new("-") {
            flags.push("-xc++".into());
        }
        let mut flags: Vec<_> = flags.into_iter().map(OsString::from).collect();
        if let Some(prefix) = &self.sycl {
            // The library's host code throws. What the two sides share must have the host's layout.
            flags.extend(["-fexceptions", "-fnew-alignment=16", "-Xclang", "-mlong-double-128"].map(OsString::from));
            flags.extend(prefix.compile_flags(&headers::include_dir()?));
        } else {
            let has = |sign: &str| texts.iter().any(|text| memmem::find(text, sign.as_bytes()).is_some());
            flags.extend(self.machine.dialect_flags(self.language, has).into_iter().map(OsString::from));
        }
        let mut after = if self.borrows_host_headers() { self.host_headers()? } else { Vec::new() };
        after.extend(["-Qunused-arguments".into(), "-c".into(), self.file.clone().into()]);
        Ok(self.around_user(flags, after))
    }

    pub fn run_front_end(&self, file: &Path, extensions: &mut [Box<dyn Extension>]) -> Result<Lowered, Error> {
        let arguments = self.front_end_arguments()?;
        let mut request = Request::new(&self.clang, &arguments, extensions);
        let name = if file == Path::new("-") { Path::new(STDIN) } else { file };
        request.texts.extend(self.text.clone().map(|text| (name.into(), text)));
        request.lacks_threads = self.machine.target.device().is_some() && self.language != Language::OpenCl;
        let front = driver::front_end(request)?;
        let messages = Messages { text: front.messages(), diagnostics: front.report.diagnostics.clone() };
        let failed = front.failed();
        Ok(Lowered {
            bitcode: front.bitcode.filter(|_| !failed),
            landings: front.report.landings,
            sycl: front.report.sycl,
            messages,
        })
    }

    /// For a further run on the same source, which leaves no file behind and has these arguments last.
    pub fn beside(&self, arguments: &[&str]) -> Self {
        let kept = self.user.items().filter(|item| !item.matches(SIDE_EFFECTS)).flat_map(|item| item.0).cloned();
        let mut other = self.clone();
        other.user.clang = kept.chain(arguments.iter().map(OsString::from)).collect();
        other
    }

    /// The source with debug information, which is compiled only if it is asked something.
    pub fn described<'d, 'c>(
        &'d self,
        context: &'c Context,
        extensions: &'d mut [Box<dyn Extension>],
    ) -> Described<'d, 'c>
    where
        'c: 'd,
    {
        let library = self.sycl.as_ref().map(Prefix::include_dir);
        Described::new(self.source_name(), library, || {
            Module::parse(context, &self.beside(DEBUG_INFORMATION).run_front_end(&self.file, extensions).ok()?.bitcode?)
                .ok()
        })
    }

    /// The source's name in diagnostics.
    pub fn source_name(&self) -> String {
        if self.file == Path::new("-") { STDIN.into() } else { self.file.to_string_lossy().into() }
    }

    /// Whether the user's own files hold a text.
    pub fn mentions(&self, text: &str) -> bool {
        self.user_texts().iter().any(|file| memmem::find(file, text.as_bytes()).is_some())
    }

    /// The source, and the headers of the user's that it seems to include.
    fn user_texts(&self) -> Vec<Vec<u8>> {
        let read =
            |path: &Path| if scan::is_stream(path) { Vec::new() } else { std::fs::read(path).unwrap_or_default() };
        let mut walk = scan::Walk::new(&self.user.clang, &[]).0;
        let mut texts = vec![self.text.clone().unwrap_or_else(|| read(&self.file))];
        walk.follow(&self.file, &texts[0]);
        while let Some(path) = walk.files.get_index(texts.len() - 1).cloned() {
            let text = read(&path);
            walk.follow(&path, &text);
            texts.push(text);
        }
        texts
    }

    pub fn back_end_arguments(&self, action: &[&str]) -> Arguments {
        let mut arguments = self.around_user(self.machine.flags(), action.iter().chain(&["-Wno-override-module"]));
        let kept = arguments.items().filter(|item| !item.matches(&["-o", "-std=*", "-cl-std=*"]));
        arguments.clang = kept.flat_map(|item| item.0).cloned().collect();
        arguments
    }

    pub fn optimises(&self) -> bool {
        self.machine.target.optimises_by_default() || self.user.has(&["-O*"])
    }

    /// The arguments that let device code include the host's standard headers, as CUDA does.
    fn host_headers(&self) -> Result<Vec<OsString>, Error> {
        let is_c = self.language == Language::C;
        let line = ["-E", "-v", if is_c { "-xc" } else { "-xc++" }, "/dev/null"].map(OsString::from);
        let line: Vec<_> = self.user_options(SEARCH_OPTIONS).chain(line).collect();
        // The C library picks the sizes of its types by the host's macro.
        let host = format!("-D__{}__", std::env::consts::ARCH);
        let said = Process::new(&self.clang.program, &line)?.capture()?.stderr;
        let said = String::from_utf8_lossy(&said);
        let listed = said.lines().skip_while(|line| !line.starts_with("#include <...>")).skip(1);
        let folders = listed.map_while(|line| line.strip_prefix(' ')).flat_map(|folder| ["-isystem", folder]);
        // Its C++ library relies on GNU's extensions, which clang turns on only for a Linux triple.
        let extensions = (!is_c).then_some("-D_GNU_SOURCE");
        Ok(["-nostdinc", "-D__linux__", &host]
            .into_iter()
            .chain(HOST_ONLY)
            .chain(extensions)
            .chain(folders)
            .map(OsString::from)
            .collect())
    }

    /// The optimised bitcode of a piece of plain C++ for this machine. It may include the bundled headers.
    pub fn snippet(&self, text: &str) -> Result<Vec<u8>, Error> {
        let mut line: Vec<_> = self.machine.flags().into_iter().map(OsString::from).collect();
        line.extend(self.user_options(MACHINE_OPTIONS).chain(["-I".into(), headers::include_dir()?.into()]));
        line.extend(
            ["-O2", "-fno-math-errno", "-fno-exceptions", "-w", "-c", "-emit-llvm", "-o-", "-xc++", "-"]
                .map(Into::into),
        );
        let process = Process::new(&self.clang.program, &line)?.input(Some(text.as_bytes()))?;
        captured(process, &mut Messages::default())
    }

    /// A further run of clang, as the linker of C++.
    pub fn linker(&self, line: &[OsString]) -> Result<Process, Error> {
        let options = self.user_options(&["-l*", "-L*", "-Wl,*", "-Xlinker", "-fuse-ld=*", "-fopenmp*", "-stdlib*"]);
        let line: Vec<_> =
            ["--driver-mode=g++".into()].into_iter().chain(line.iter().cloned()).chain(options).collect();
        Ok(Process::new(&self.clang.program, &line)?)
    }

    pub fn find(&self, tool: &Tool) -> Result<PathBuf, Error> {
        let Tool { name, source } = tool;
        let found = match self.tools.get(*name) {
            Some(named) => which::which(named).map_err(|_| format!("cannot run '{}' as {name}", named.display())),
            None => find_tool(name).ok_or_else(|| {
                format!("this output needs '{name}', which is not on PATH; get it from {source}, or name it with --tool {name}=PATH")
            }),
        };
        Ok(found?)
    }

    /// Adds diagnostics to `messages` under the user's `-W` options, and fails if one is then an error.
    pub fn report(&self, diagnostics: Vec<Diagnostic>, messages: &mut Messages) -> Result<(), Error> {
        let mut style = Style::default();
        style.colour = self.user.terminal_gives_colour();
        let options =
            self.user.items().map(|item| item.name()).chain(self.user.own.iter().filter_map(|own| own.to_str()));
        options.for_each(|option| _ = style.read(option));
        let mut renderer = Renderer::new(style);
        if let Some(text) = &self.text {
            renderer.provide(&self.file.to_string_lossy(), text.clone());
        }
        messages.text += &renderer.diagnostics(&diagnostics);
        messages.text += &renderer.summary();
        messages.diagnostics.extend(diagnostics);
        if renderer.errors > 0 { Err(Error::Rejected(messages.clone())) } else { Ok(()) }
    }
}

/// Runs a program for its standard output, and adds what else it says to `messages`.
pub fn captured(process: Process, messages: &mut Messages) -> Result<Vec<u8>, Error> {
    let output = process.capture()?;
    messages.text += &String::from_utf8_lossy(&output.stderr);
    if output.status.success() {
        return Ok(output.stdout);
    }
    messages.text += &String::from_utf8_lossy(&output.stdout);
    messages.text += &format!("umlaut: error: a tool failed ({})\n", output.status);
    Err(Error::Rejected(messages.clone()))
}

/// The folder of the clang that umlaut drives. Debian keeps LLVM's other tools there, and off `PATH`.
pub fn llvm_tools() -> Option<PathBuf> {
    Some(crate::clang::Compiler::find(crate::clang::Language::C).ok()?.program.canonicalize().ok()?.with_file_name(""))
}

/// A program on `PATH`, or beside clang.
pub fn find_tool(name: &str) -> Option<PathBuf> {
    which::which(name).or_else(|_| which::which_in(name, llvm_tools(), ".")).ok()
}
