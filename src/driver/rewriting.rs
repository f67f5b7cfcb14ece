//! Turns a front-end job into one over rewritten source.

use super::accounts::Accounts;
use super::again::Again;
use super::preprocess::{self, Preprocessed, Protected};
use super::session::Session;
use crate::carrier::Table;
use crate::clang::input::Kind;
use crate::clang::job::{Action, DEPENDENCY_OPTIONS, Job, PRELUDE_OPTIONS, SIDE_EFFECTS, VERIFY};
use crate::clang::overlay::{self, Texts, main_file, real_name};
use crate::clang::{Result, contains, precompiled};
use crate::diagnostic::render::Renderer;
use crate::diagnostic::{Diagnostic, Location, Origin, Warning};
use crate::release::Feature;
use crate::release::Release;
use crate::rewrite::output::{Layout, Rewritten};
use crate::rewrite::{self, Definitions, Dialect, Plan};
use crate::source::align::Aligner;
use crate::source::availability;
use crate::source::{STDIN, Stream, apply, prepare};
use indexmap::IndexMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

/// Clang holds these warnings back where the code comes out of a macro, which preprocessed text no longer shows.
#[rustfmt::skip]
const HIDDEN_BY_MACROS: &[&str] = &[
    "parentheses-equality", "constant-logical-operand", "tautological-compare", "tautological-constant-in-range-compare",
    "unused-value", "self-assign", "string-plus-int", "string-concatenation", "unreachable-code", "empty-body",
    "misleading-indentation", "logical-op-parentheses", "bitwise-op-parentheses", "xor-used-as-pow", "comma",
    "extra-semi-stmt", "pointer-bool-conversion", "null-conversion", "array-bounds", "gnu-line-marker",
];

/// How carriers reach clang.
#[derive(Clone, Copy, PartialEq)]
pub enum Route {
    /// In the user's own files, through an overlay.
    Files,
    /// In the preprocessed text, which stands in for the source.
    Stream,
    /// They do not: this clang cannot compile directives.
    Refused,
}

pub struct Rewriting {
    pub route: Route,
    /// The job over the new texts.
    pub job: Job,
    pub texts: Texts,
    /// The macros that stand for carriers.
    pub macros: IndexMap<String, String>,
    /// Whether anything in the job's source or in its precompiled inputs needs lowering.
    pub has_carriers: bool,
    pub diagnostics: Vec<Diagnostic>,
    pub tags: Rc<Table>,
    pub accounts: Option<Accounts>,
    pub defined: Definitions,
    /// What the preprocessor said, if the job will not say it again.
    pub messages: String,
    /// Whether the preprocessor failed, if the job will not fail for the same reason.
    pub failed: bool,
    /// False after an error of the preprocessor's, such as a missing header.
    pub is_whole: bool,
    /// As in [`Plan`].
    pub needs_source_types: bool,
}

impl Rewriting {
    fn unchanged(job: Job) -> Self {
        let mut precompiled = precompiled::inputs(&job.arguments);
        precompiled.extend((job.kind() == Some(Kind::Precompiled)).then(|| job.input().into()));
        Self {
            route: Route::Files,
            has_carriers: precompiled.iter().any(|path| precompiled::is_marked(path)),
            job,
            texts: Texts::new(),
            macros: IndexMap::new(),
            diagnostics: Vec::new(),
            tags: Rc::default(),
            accounts: None,
            defined: Definitions::default(),
            messages: String::new(),
            failed: false,
            is_whole: true,
            needs_source_types: false,
        }
    }

    /// Whether plain clang does all that is needed.
    pub fn is_plain(&self) -> bool {
        !self.has_carriers && self.texts.is_empty() && self.diagnostics.is_empty()
    }

    pub fn renderer(&self, session: &Session) -> Renderer {
        let mut renderer = session.renderer(&self.job);
        renderer.is_preprocessed = self.route == Route::Stream;
        renderer
    }
}

/// Rewrites the source of a job. With `readable`, carriers are written out in full.
pub fn rewrite(session: &Session, original: &Job, readable: bool) -> Result<Rewriting> {
    if original.kind() == Some(Kind::Precompiled) {
        return Ok(Rewriting::unchanged(original.clone()));
    }
    rewrite_preprocessed(session, original, preprocess::run(session, &session.announced(original.clone()))?, readable)
}

/// The same, where the preprocessor has run.
pub fn rewrite_preprocessed(
    session: &Session,
    original: &Job,
    preprocessed: Preprocessed,
    readable: bool,
) -> Result<Rewriting> {
    let job = session.announced(original.clone());
    let Preprocessed { mut protected, stream, numbers, output } = preprocessed;
    let mut aligner = Aligner::new(&stream, &mut protected.files, &protected.spellings, &numbers);
    let parse = |text: &[u8], reason: &str| session.parse(&job, text, reason);
    let expand = |text: &[u8]| preprocess::macros_in(session, &job, text).map_err(|error| error.to_string());
    let mut plan = rewrite::plan(&stream, &mut aligner, &dialect(session, &job, &stream, readable), &parse, &expand);
    if let Some(origin) = first_use(&plan, &job) {
        let compiler = session.request.compiler;
        if let Err(why) = compiler.check() {
            let diagnostics = vec![origin.error(why.to_string())];
            return Ok(Rewriting { route: Route::Refused, diagnostics, ..Rewriting::unchanged(job) });
        }
        plan.diagnostics.extend(compiler.release.is_untested().then(|| {
            let (release, newest) = (compiler.release, Release::NEWEST);
            origin.warning(
                Warning::Untested,
                format!("umlaut is tested with clang {newest} and earlier, and this is clang {release}"),
            )
        }));
    }
    let layout = match readable {
        true => Layout::Inline,
        false if job.has(&["-fcoverage-mapping"]) => Layout::Macros,
        // `-verify` counts physical lines too, but the files of a precompiled header must stay as they were.
        false if job.has(VERIFY) && !job.has(&["-include-pch"]) => Layout::Macros,
        false => Layout::ExactColumns,
    };
    let in_files = match job.kind() {
        Some(Kind::Preprocessed) if !plan.is_empty() => Err("the input is preprocessed".into()),
        _ if precompiled::has_foreign_header(&job) => Err("another release made its precompiled header".into()),
        _ => plan.in_files(&stream, &mut aligner, layout),
    };
    let mut rewriting = Rewriting::unchanged(job.clone());
    match in_files {
        Ok(rewritten) => {
            rewriting.has_carriers |= rewritten.edits.values().flatten().any(|edit| !edit.text.trim().is_empty());
            rewriting.in_files(session, rewritten, &mut protected)?;
            let is_noticed = |name: &PathBuf| {
                name.starts_with(&session.headers)
                    || protected.files.get(name).is_some_and(|file| Session::notices_announcement(&file.text))
            };
            if rewriting.texts.is_empty() && output.status.success() && !stream.files.iter().any(is_noticed) {
                rewriting.job = original.clone();
            }
            let route = if rewriting.texts.is_empty() { "nothing to rewrite" } else { "rewritten in place" };
            session.trace(&job, route);
        }
        Err(reason) => {
            session.trace(&job, &format!("compiled from preprocessed text, as {reason}"));
            (rewriting.messages, rewriting.failed) = (preprocess::restored(&output.stderr), !output.status.success());
            if job.kind() == Some(Kind::Text) && job.has(DEPENDENCY_OPTIONS) {
                list_dependencies(session, &job, &mut protected, &mut rewriting)?;
            }
            let text;
            (text, rewriting.macros) = plan.in_stream(&stream, layout);
            rewriting.in_stream(session, &stream, text)?;
        }
    }
    // After a missing header the rest is not what the user meant, and clang says nothing more either.
    if !contains(&output.stderr, "fatal error: ") {
        rewriting.diagnostics = std::mem::take(&mut plan.diagnostics);
    }
    rewriting.has_carriers |= !plan.sent.is_empty();
    rewriting.needs_source_types = plan.needs_source_types;
    rewriting.is_whole = output.status.success();
    rewriting.defined = plan.defined;
    rewriting.tags = plan.tags.into();
    rewriting.accounts =
        Some(Accounts { sent: plan.sent, initialised: plan.initialised, stream, hidden: plan.hidden, job });
    Ok(rewriting)
}

/// Where a unit first has a directive, or an attempt at one.
fn first_use(plan: &Plan, job: &Job) -> Option<Origin> {
    let sent = plan.sent.first().map(|sent| &sent.directive.origin.location);
    let start = || Location { file: main_file(job).to_string_lossy().into(), line: 1, column: 1 };
    let location = sent.or(plan.diagnostics.first().map(Diagnostic::location)).cloned();
    Some(Origin { location: location.or_else(|| plan.has_edits().then(start))?, notes: Vec::new() })
}

impl Rewriting {
    fn in_files(&mut self, session: &Session, rewritten: Rewritten, protected: &mut Protected) -> Result<()> {
        let mut edits: IndexMap<_, _> =
            rewritten.edits.into_iter().map(|(name, edits)| (real_name(&name), (name, edits))).collect();
        for name in &protected.names {
            edits.entry(real_name(name)).or_insert_with(|| (name.clone(), Vec::new()));
        }
        let files: Vec<_> =
            edits.into_values().filter_map(|(name, edits)| Some((protected.files.get(&name)?, name, edits))).collect();
        let queries: Vec<_> =
            files.iter().map(|(file, ..)| availability::queries(file, &session.answers(&protected.defined))).collect();
        // A precompiled header must answer what its users ask, and look the same to each of them.
        let answers = queries.iter().any(|queries| !queries.is_empty())
            || self.job.action() == Action::Precompile
            || self.job.has(&["-include-pch"]);
        for ((file, name, mut edits), queries) in files.into_iter().zip(queries) {
            edits.extend(queries.into_iter().chain(prepare::without_definitions(&file, answers)));
            if !edits.is_empty() {
                self.texts.insert(name, apply(&file.text, edits));
            }
        }
        self.macros = rewritten.macros;
        // These would be about the rewriting: it replaces the calls of some macros, and defines others.
        let noise = [
            self.texts.contains_key(main_file(&self.job)).then_some("-Wno-unused-macros"),
            (answers && !protected.defined.is_empty()).then_some("-Wno-reserved-macro-identifier"),
        ];
        let job = self.job.clone().with(noise.into_iter().flatten());
        self.install(session, job, &Vec::from_iter(protected.names.iter().cloned()))
    }

    /// The text stands in for the original source. It is not compiled as preprocessed text, which has no `_Pragma`.
    fn in_stream(&mut self, session: &Session, stream: &Stream, text: Vec<u8>) -> Result<()> {
        let mut job = self.job.clone().without(&[PRELUDE_OPTIONS, DEPENDENCY_OPTIONS].concat()).with(["-undef"]);
        let mut name = main_file(&job).to_owned();
        if job.kind() == Some(Kind::Preprocessed) {
            // As clang does, name the unit after its first line marker.
            if let Some(first) = stream.files.get_index(1).filter(|_| text.starts_with(b"# ")) {
                name = first.clone();
                job = job.with(["-main-file-name".as_ref(), first.file_name().unwrap_or_default()]);
            }
            let language = job.language().strip_suffix("-cpp-output").unwrap_or("c").to_owned();
            job = job.with_input(&language, if name == Path::new(STDIN) { Path::new("-") } else { &name });
            job = job.with(["-Wno-gnu-line-marker"]);
        } else {
            job = job.with(HIDDEN_BY_MACROS.iter().map(|warning| format!("-Wno-{warning}")));
        }
        (self.route, self.has_carriers) = (Route::Stream, true);
        self.texts.insert(name, text);
        self.install(session, job, &[])
    }

    /// Makes `job`, with the texts and the macros, the one to run.
    fn install(&mut self, session: &Session, job: Job, aliases: &[PathBuf]) -> Result<()> {
        let job = job.with(self.macros.iter().map(|(name, body)| format!("-D{name}={body}")));
        // That evaluator does not skip a mark. The usual one gives the same values.
        let job = if self.has_carriers { job.without(&["-fexperimental-new-constant-interpreter"]) } else { job };
        let is_header = job.has(&["-emit-pch"]);
        // A module's importers have no overlay, so it must hold the texts that its locations refer to.
        let is_module = job.precompiled_output().is_some() && !is_header;
        let embedded = self.texts.keys().filter(|name| is_module && *name != Path::new(STDIN));
        let job = job.with(embedded.map(|name| format!("-fmodules-embed-file={}", name.display())));
        // A precompiled header would record the overlay's temporary name, and so differ from run to run.
        let job = job.with((is_header && !self.texts.is_empty()).then_some("-fmodules-skip-header-search-paths"));
        self.job = overlay::apply(job, &self.texts, aliases, &session.scratch)?;
        Ok(())
    }
}

/// Writes the depfile, which a compile of preprocessed text cannot.
fn list_dependencies(session: &Session, job: &Job, protected: &mut Protected, rewriting: &mut Rewriting) -> Result<()> {
    session.trace(job, Again::Dependencies.reason());
    let job = job.clone().without(SIDE_EFFECTS).with_action("-Eonly", Path::new("-"));
    let output = protected.apply(job, session)?.process()?.capture_messages()?;
    (rewriting.messages, rewriting.failed) = (preprocess::restored(&output.stderr), !output.status.success());
    Ok(())
}

fn dialect(session: &Session, job: &Job, stream: &Stream, readable: bool) -> Dialect {
    let (language, arguments) = (job.source_language(), session.request.arguments);
    let standard = job.value("-std=").or(job.value("-cl-std=")).unwrap_or_default().to_string_lossy().to_lowercase();
    let triple = job.value("-triple").unwrap_or_default().to_string_lossy();
    let is_usual = ["-Wall", "-Wextra", "-Werror", "-Wno-*", "-Wspir-compat"];
    let is_old = ["++98", "++03", "++0x", "++11"].iter().any(|release| standard.ends_with(release));
    let has_more_warnings = job.items().any(|item| item.matches(&["-W*", "-pedantic*"]) && !item.matches(&is_usual));
    let is_c89 = ["89", "90", "199409"].iter().any(|release| standard.ends_with(release));
    let wants_declarations_first = || {
        job.has(&["-Wdeclaration-after-statement", "-Werror=declaration-after-statement", "-Weverything"])
            || (is_c89 && job.has(&["-pedantic*", "-Wpedantic"]))
            || contains(&stream.text, "-Wdeclaration-after-statement")
    };
    let sycl_external = match session.request.compiler {
        compiler if compiler.is_intel() => Some("__attribute__((sycl_device))"),
        compiler => compiler.release.has(Feature::SyclOutlining).then_some("[[clang::sycl_external]]"),
    };
    let is_alone = job.precompiled_output().is_none() && precompiled::inputs(&job.arguments).is_empty();
    let int_bits = if triple.starts_with("avr") || triple.starts_with("msp430") { 16 } else { 32 };
    Dialect {
        release: session.request.compiler.release,
        language,
        cuda: job.language().starts_with("cuda") || job.language().starts_with("hip"),
        sycl_external: sycl_external.filter(|_| job.has(&["-fsycl-is-device"])),
        makes_sycl_kernels: job.has(&["-fsycl-is-device"])
            && language.cxx
            && triple.starts_with("spir")
            && !session.request.compiler.is_intel(),
        is_device: job.has(&["-fsycl-is-device", "-fcuda-is-device"]),
        microsoft: triple.contains("msvc"),
        spare_conventions: match triple.split('-').next().unwrap_or_default() {
            "x86_64" => &[("intel_ocl_bicc", 77), ("preserve_all", 15), ("preserve_most", 14)],
            "aarch64" | "arm64" => &[("preserve_all", 15), ("preserve_most", 14), ("aarch64_vector_pcs", 97)],
            "i386" | "i486" | "i586" | "i686" => &[("intel_ocl_bicc", 77), ("preserve_most", 14)],
            _ => &[],
        },
        int_bits,
        strict: is_old || has_more_warnings,
        declarations_first: !language.cxx && wants_declarations_first(),
        coverage: job.has(&["-fprofile-instrument=clang", "-fprofile-instrument-use*"]),
        describes_casts: is_alone && int_bits == 32 && job.has(&["-debug-info-kind=*"]),
        is_alone,
        numbers_tags: is_alone && !readable && matches!(job.action(), Action::Generate | Action::CheckSyntax),
        namespaces: session.request.extensions.iter().map(|extension| extension.namespace().into()).collect(),
        reader: arguments.reader,
        loss: arguments.loss,
        lacks_threads: session.request.lacks_threads,
        failed_lines: session.failed_lines.clone(),
    }
}
