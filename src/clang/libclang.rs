//! Gives libclang the language of a job.

use super::Compiler;
use super::job::Job;
use super::options::Item;
use super::process::Scratch;
use crate::source::Language;
use crate::source::ast::libclang::{self, Cursor};
use crate::source::ast::text::{PROBE, TELLTALE};
use std::ffi::OsString;

/// A keyword that we have never heard of comes with an option that we have never heard of. So libclang gets all that
/// start with `-f`, but for these. It shows nothing inside an OpenMP region or a template that it has put off parsing,
/// it parses the host's side of CUDA, and the rest write files or read some that the text already holds.
#[rustfmt::skip]
const LEFT_OUT: &[&str] = &[
    "-fopenmp*", "-fopenacc", "-fdelayed-template-parsing", "-fcuda-*", "-fgpu-*", "-fhip-*", "-foffload-*", "-fsanitize*",
    "-fno-sanitize*", "-fprofile*", "-fcoverage*", "-ftime-*", "-fmodule-output=*", "-fmodules-*", "-fmodule-map-file=*", "-fdump-*",
    "-fsycl-int-*", "-fplugin*", "-fpass-plugin=*", "-fembed-*", "-fthin*", "-flto*", "-fxray-*", "-fdepfile-*", "-fixit*",
    "-finclude-default-header", "-ferror-limit", "-fdiagnostics-*", "-fsyntax-only", "-fcolor-diagnostics", "-fdebug-*",
    "-fwhole-program-vtables", "-fvirtual-function-elimination", "-fbasic-block-*", "-fdefine-target-os-macros",
];

/// The libclang of stock clang stands in for Intel's, and knows only these of its options.
#[rustfmt::skip]
const KNOWN_TO_ALL: &[&str] = &[
    "-fgnuc-version=*", "-fms-*", "-fdeclspec", "-fblocks", "-fchar8_t", "-fno-char8_t", "-fenable-matrix", "-fsycl-is-*",
    "-fno-rtti",
];

const OTHERS: &[&str] = &["-std=*", "-cl-std=*", "-cl-ext=*", "-target-feature", "-target-cpu"];

pub fn probe_definition() -> String {
    format!("-D{}={}", PROBE.0, PROBE.1)
}

/// What libclang makes of preprocessed text in a job's language.
pub fn parse(compiler: &Compiler, scratch: &Scratch, job: &Job, text: &[u8]) -> Result<Cursor, String> {
    let is_cuda = job.language().starts_with("cuda") || job.language().starts_with("hip");
    let mode: &[&str] = match job.source_language() {
        _ if is_cuda => &["-xcuda", "--cuda-host-only", "-nocudainc", "-nocudalib"],
        Language { opencl: true, cxx: true, .. } => &["-xclcpp", "-cl-no-stdinc"],
        Language { opencl: true, .. } => &["-xcl", "-cl-no-stdinc"],
        Language { objc: true, cxx: true, .. } => &["-xobjective-c++"],
        Language { objc: true, .. } => &["-xobjective-c"],
        Language { cxx: true, .. } => &["-xc++"],
        _ => &["-xc"],
    };
    let telltale = format!("-D{}={}", TELLTALE.0, TELLTALE.1);
    let always = [
        "-undef",
        "-Wno-everything",
        "-ferror-limit=0",
        "-fno-delayed-template-parsing",
        &probe_definition(),
        &telltale,
    ];
    let mut arguments: Vec<OsString> = mode.iter().chain(&always).map(Into::into).collect();
    let on_device = job.has(&["-fcuda-is-device"]);
    let [target, device] = if on_device { ["-aux-triple", "-triple"] } else { ["-triple", "-aux-triple"] };
    arguments.extend(job.value(target).into_iter().flat_map(|triple| ["-target".into(), triple.into()]));
    let mut options: Vec<OsString> =
        job.value(device).into_iter().flat_map(|triple| ["-aux-triple".into(), triple.into()]).collect();
    let is_kept = |item: &Item| match compiler.is_intel() {
        _ if item.matches(OTHERS) => !(on_device && item.name().starts_with("-target-")),
        true => item.matches(KNOWN_TO_ALL),
        false => item.matches(&["-f*"]) && !item.matches(LEFT_OUT),
    };
    options.extend(job.items().filter(is_kept).flat_map(|item| item.0).cloned());
    arguments.extend(options.into_iter().flat_map(|option| ["-Xclang".into(), option]));
    let file = scratch.write("text", text).map_err(|error| error.to_string())?;
    libclang::parse(&compiler.libclang().map_err(|error| error.to_string())?, &file, &arguments)
}
