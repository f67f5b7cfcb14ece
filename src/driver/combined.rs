//! Lists a command's job and preprocesses its source in one start of clang, which saves 2% of an ordinary compile.
//!
//! Under `-v` the driver prints the job before it runs it, and `-Xclang -E` turns that run into the preprocessor's.
//! This is only for the usual command that is known to be one job, with no name derived from its output's.

use super::arguments::Arguments;
use super::preprocess::{Preprocessed, Protected, check_size};
use super::session::{ANNOUNCEMENT, Session};
use crate::clang::job::{self, Job};
use crate::clang::options::Item;
use crate::clang::{Result, contains};
use crate::source::MAX_BYTES;
use crate::source::mention::mentions_language;
use std::ffi::OsString;
use std::path::Path;

#[rustfmt::skip]
const USUAL: &[&str] = &[
    "-c", "-o*", "-D*", "-U*", "-I*", "-isystem*", "-iquote*", "-std=*", "-stdlib=*", "-O*", "-W*", "-w", "-pedantic*",
    "-g", "-g0", "-g1", "-g2", "-g3", "-ggdb", "-gdwarf*", "-gline-tables-only", "-march=*", "-mtune=*", "-mavx*", "-msse*",
    "-mfma", "-pthread", "-pipe", "-MD", "-MMD", "-MP", "-MF*", "-MT*", "-MQ*", "-fPI*", "-fpi*", "-fvisibility*",
    "-fexceptions", "-fno-exceptions", "-fno-rtti", "-ffast-math", "-fno-omit-frame-pointer", "-fno-strict-aliasing",
    "-ffunction-sections", "-fdata-sections", "-fstack-protector*", "-fopenmp", "-fcolor-diagnostics",
    "-fdiagnostics-color*", "-flto", "-flto=*",
];

fn only_source(arguments: &Arguments) -> Option<&Path> {
    let [source] = &arguments.sources()[..] else { return None };
    let is_usual = |item: Item| item.matches(USUAL) && !item.matches(&["-Wp,*", "-Wa,*"]) || item.0[0] == source.path;
    // `-v` quotes neither an empty argument nor a line break.
    let is_printable = |word: &OsString| !word.is_empty() && !word.as_encoded_bytes().contains(&b'\n');
    let mut macros = arguments.items().filter_map(|item| item.value("-D"));
    let names_depfile =
        !arguments.has(&["-MD", "-MMD"]) || arguments.has(&["-MF*"]) && arguments.has(&["-MT*", "-MQ*"]);
    let fits = arguments.has(&["-c"])
        && matches!(source.path.extension()?.to_str()?, "c" | "cc" | "cpp" | "cxx")
        && arguments.items().all(is_usual)
        && arguments.clang.iter().all(is_printable)
        && !macros.any(|definition| mentions_language(definition.as_encoded_bytes()))
        && names_depfile;
    fits.then_some(source.path)
}

/// `None` if the command is not so usual, or clang has anything to say about it.
pub fn list_and_preprocess(session: &Session) -> Result<Option<(Job, Preprocessed)>> {
    let request = &session.request;
    let source = only_source(request.arguments).filter(|_| request.texts.is_empty() && !request.compiler.is_intel());
    let Some(source) = source else { return Ok(None) };
    let options = request.arguments.items().filter(|item| !item.is_input()).flat_map(|item| item.0).cloned();
    let added = ["-v", "-fno-crash-diagnostics", "-Xclang", "-E", "-Xclang", "-dD", "-D", ANNOUNCEMENT, "-idirafter"]
        .map(OsString::from);
    let end = [session.headers.clone().into(), "-o".into(), "-".into(), source.into()];
    let arguments = options.chain(added).chain(end).collect();
    let command = Job { program: request.compiler.program.clone(), arguments, standard_input: None };

    let mut protected = Protected::guess(session, &command);
    let mut output = protected.apply(command, session)?.process()?.capture_at_most(MAX_BYTES)?;
    check_size(source, &output)?;
    let (jobs, remarks) = job::parse(&output.stderr);
    let is_quiet = output.status.success()
        && jobs.iter().all(Job::is_front_end)
        && !remarks.iter().any(|line| contains(line, "warning: "));
    let (Ok([job]), true) = (<[Job; 1]>::try_from(jobs), is_quiet) else {
        return Ok(None);
    };

    let is_added = |item: Item| match item.0 {
        [_, value] => value == ANNOUNCEMENT || *value == session.headers && item.name() == "-idirafter",
        _ => false,
    };
    let job = job
        .without_items(is_added)
        .without(&["-v", "-dD", "-E", "-ivfsoverlay", "-remap-file", "-o"])
        .with(["-o".into(), request.arguments.outputs().remove(0)]);
    let job = session.prepare(job)?;
    output.stderr.clear();
    let preprocessed = protected.complete(session, &session.announced(job.clone()), output)?;
    Ok(Some((job, preprocessed)))
}
