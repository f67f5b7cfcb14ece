//! A command of `umlaut-cxx -fsycl`: a compile for the device, and then one for the host that embeds its result.
//!
//! Each object holds its own device images and registers them, so any linker and any archive will do.
//!
//! | File | Job |
//! |---|---|
//! | [`checks`] | Refuses what a device cannot run |
//! | [`portability`] | Takes off what it would misread |
//! | [`runtime_calls`] | Supplies the functions of the C library |
//! | [`images`] | Makes the SPIR-V modules of a source |
//! | [`unit`] | Writes those, and the kernels' descriptions, for the host's compile |

mod checks;
mod images;
mod portability;
mod runtime_calls;
mod unit;

use super::{Compiler, Error};
use crate::clang::input::Kind;
use crate::clang::job::{self, Action, Job};
use crate::clang::options::Item;
use crate::clang::process::{self, Process, failure, say};
use crate::dpcpp::{self, Prefix};
use crate::driver::wrap::SyclHost;
use crate::driver::{self, Arguments, Request, direct, headers};
use crate::extension::Extension;
use crate::source::STDIN;
use std::ffi::OsString;
use std::path::Path;
use std::process::ExitStatus;

/// The options that are only for the host. Device code is always optimised, and has no debug information.
#[rustfmt::skip]
const HOST_OPTIONS: &[&str] = &[
    "-c", "-S", "-E", "-P", "-C", "-dM", "-dD", "-o*", "--output*", "-x*", "--language*", "-emit-llvm", "-fsyntax-only",
    "-M*", "-Wp,-M*", "-save-temps*", "--save-temps*", "-m*", "--target=*", "-target", "-g*", "-O0", "-O1", "-Og",
    "-flto*", "-fsanitize*", "-fno-sanitize*", "-fprofile*", "-fcoverage*", "--coverage", "-coverage",
    "-ftest-coverage", "-pg", "-finstrument-functions*", "-fxray*", "-fopenmp*", "-fstack-*", "-fcf-protection*",
    "-fpic", "-fPIC", "-fpie", "-fPIE", "-fvisibility*", "-ftrapv", "-ftime-trace*", "--serialize-diagnostics",
    "-serialize-diagnostics", "-fsave-optimization-record*", "-fsplit-stack", "-fwhole-program-vtables",
    "-fpatchable-function-entry=*", "-fzero-call-used-regs=*", "-fveclib=*", "-fpass-plugin=*", "-ffunction-sections",
    "-fdata-sections", "-Wa,*", "-Xassembler", "-fembed-bitcode*", "-frounding-math", "-ftrapping-math",
];
/// With these, clang links nothing.
const BEFORE_LINK: &[&str] = &["-c", "-S", "-E", "-M", "-MM", "-fsyntax-only", "--precompile", "-r"];

/// Runs a command for which [`Arguments::sycl_prefix`] has an answer.
pub fn run(
    clang: &crate::clang::Compiler,
    arguments: &Arguments,
    prefix: &Path,
    input: Option<Vec<u8>>,
    extensions: Vec<Box<dyn Extension>>,
) -> Result<ExitStatus, Error> {
    let prefix = Prefix::new(prefix)?;
    let host = host_arguments(arguments, &prefix)?;
    if direct::compiles_nothing(&host) {
        return Err(Process::new(&clang.program, &host.clang)?.exec().into());
    }
    process::clean_up_on_signals();
    let reads_input = host.sources().iter().any(|source| source.path == Path::new("-"));
    let input = if reads_input && input.is_none() { Some(process::read_input()?) } else { input };
    let jobs = source_jobs(clang, &host)?;
    let mut device = Compiler::with_extensions("spirv".parse()?, extensions).arguments(device_arguments(clang, &host));
    device = device.arguments(jobs.first().map_or_else(Vec::new, host_processor));
    let bundled = headers::include_dir()?;
    let mut side =
        SyclHost { flags: prefix.compile_flags(&bundled), unit: bundled.join(dpcpp::UNIT), texts: Vec::new() };
    for source in jobs.iter().map(|job| job.input().to_owned()) {
        match compile_for_device(&mut device, &source, input.as_ref().filter(|_| source == Path::new("-"))) {
            Ok(text) => side.texts.push((source, text)),
            Err(Error::Rejected(messages)) => {
                say(messages.text);
                host.outputs().iter().for_each(|output| process::remove_output(output));
                return Ok(failure());
            }
            Err(error) => return Err(error),
        }
    }
    let mut request = Request::new(clang, &host, &mut device.extensions);
    request.texts.extend(input.map(|text| (STDIN.into(), text)));
    Ok(driver::wrap::run(request, Some(&side))?)
}

fn host_arguments(arguments: &Arguments, prefix: &Prefix) -> Result<Arguments, Error> {
    let kept: Vec<_> = arguments.items().filter(|item| !item.matches(dpcpp::IGNORED_OPTIONS)).collect();
    if let Some(item) = kept
        .iter()
        .find(|item| item.matches(&["-fsycl*", "-fno-sycl-*", "-sycl-std=*", "-Xsycl*", "-Xs", "-fintelfpga"]))
    {
        let why = "it makes SPIR-V, for the runtime to compile; for device code alone, use 'umlaut build --sycl'";
        return Err(format!("umlaut has no '{}': {why}", item.name()).into());
    }
    let mut host =
        Arguments { clang: kept.into_iter().flat_map(|item| item.0).cloned().collect(), ..arguments.clone() };
    let has_inputs = host.items().any(|item| item.is_input() || item.matches(&["-l*", "-Wl,*"]));
    if has_inputs && !host.has(BEFORE_LINK) {
        host.clang = host.with(&prefix.link_flags()?);
    }
    Ok(host)
}

fn device_arguments(clang: &crate::clang::Compiler, host: &Arguments) -> Vec<OsString> {
    let is_shared = |item: &Item| !item.matches(HOST_OPTIONS) || item.matches(&["-mms-bitfields", "-mno-ms-bitfields"]);
    let kept = host.items().filter(|item| !item.is_input() && is_shared(item) && item.name() != "--");
    let compiler = OsString::from_iter(["--umlaut-clang=".as_ref(), clang.program.as_os_str()]);
    kept.flat_map(|item| item.0).chain(&host.own).cloned().chain([compiler, "-xc++".into()]).collect()
}

/// The device's compile must see the macros of the host's processor, such as `__AVX2__`, since a layout may depend on them.
fn host_processor(job: &Job) -> Vec<OsString> {
    let own = job.items().filter(|item| item.matches(&["-triple", "-target-cpu", "-target-feature"]));
    let words = own.flat_map(|item| [format!("-aux{}", item.name()).into(), item.0[1].clone()]);
    words.flat_map(|word| ["-Xclang".into(), word]).collect()
}

/// The host's jobs that read C++ and need its kernels.
fn source_jobs(clang: &crate::clang::Compiler, host: &Arguments) -> Result<Vec<Job>, Error> {
    let listed = Process::new(&clang.program, &host.with(&["-###".into()]))?.capture()?;
    let jobs = if listed.status.success() { job::parse(&listed.stderr).0 } else { Vec::new() };
    let mut sources = Vec::new();
    for job in jobs.iter().filter(|job| job.kind() == Some(Kind::Text) && job.source_language().cxx) {
        if job.precompiled_output().is_some() || job.has(&["-include-pch", "-fmodule-file=*"]) {
            return Err("SYCL compiles a source twice, and cannot use a precompiled header or module"
                .to_owned()
                .into());
        }
        // To list the headers takes no kernel.
        if job.action() != Action::Preprocess || job.has(&["-E"]) {
            sources.push(job.clone());
        }
    }
    Ok(sources)
}

/// Gives the text that the host's compile includes.
fn compile_for_device(device: &mut Compiler, source: &Path, text: Option<&Vec<u8>>) -> Result<Vec<u8>, Error> {
    let program = match text {
        Some(text) => device.compile_text(source, text.clone())?,
        None => device.compile(source)?,
    };
    let mut messages = program.messages.clone();
    let built = images::build(&program, &mut device.extensions, &mut messages)?;
    say(messages.text);
    Ok(unit::text(&built).into_bytes())
}
