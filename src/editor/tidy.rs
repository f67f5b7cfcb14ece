//! Runs clang-tidy on masks.
//!
//! Its own `--fix` would write a mask over the user's file. So it only exports its fixes, and `clang-apply-replacements`
//! makes them in the real files.

use super::fixes::{Fixes, Notes};
use super::mask::MACROS;
use super::overlay::Overlay;
use super::survey::Survey;
use crate::clang::process::{Process, say, write_output};
use crate::clang::response::{self, Quoting};
use crate::clang::{Context, Result, find_clang_tool, release_of_tool};
use crate::diagnostic::clang_output;
use crate::diagnostic::render::{Renderer, Style};
use crate::driver::Arguments;
use crate::project::{self, Command, Database, FILE_NAME};
use crate::release::Release;
use crate::vfs;
use std::ffi::OsString;
use std::io::IsTerminal;
use std::path::{Path, PathBuf};
use std::process::ExitStatus;

/// Clang would give these about what masks leave. The compile gives the true ones.
const NOISE: [&str; 4] =
    ["-Wno-unknown-attributes", "-Wno-unknown-pragmas", "-Wno-undefined-internal", "-Wno-undefined-inline"];

/// The options of clang-tidy that this acts on, and that have a value.
const WITH_VALUES: [&str; 6] = ["p", "export-fixes", "extra-arg", "extra-arg-before", "format-style", "vfsoverlay"];
const FIXING: [&str; 3] = ["fix", "fix-errors", "fix-notes"];

/// A command line of clang-tidy's.
#[derive(Default)]
struct Line {
    /// Those of [`WITH_VALUES`] and [`FIXING`], each with its value.
    options: Vec<(String, String)>,
    /// The rest before `--`.
    others: Vec<String>,
    after_dashes: Option<Vec<String>>,
}

impl Line {
    fn read(words: Vec<OsString>) -> Result<Self> {
        let words = response::expand(words, Quoting::of("clang".as_ref(), &[]))?;
        let (mut words, mut line) = (words.iter().map(|word| word.to_string_lossy().into_owned()), Self::default());
        while let Some(word) = words.next() {
            let option = word.strip_prefix('-').map_or("", |rest| rest.trim_start_matches('-'));
            match option.split_once('=').map_or((option, None), |(name, value)| (name, Some(value.to_owned()))) {
                _ if word == "--" => {
                    line.after_dashes = Some(project::without_precompiled_header(words.by_ref().collect()))
                }
                (name, value) if WITH_VALUES.contains(&name) => {
                    line.options.push((name.into(), value.or_else(|| words.next()).unwrap_or_default()))
                }
                (name, value) if FIXING.contains(&name) => line.options.push((name.into(), value.unwrap_or_default())),
                _ => line.others.push(word),
            }
        }
        Ok(line)
    }

    fn values(&self, name: &str) -> impl Iterator<Item = &String> {
        self.options.iter().filter(move |option| option.0 == name).map(|option| &option.1)
    }

    fn has(&self, switch: &str) -> bool {
        self.values(switch).last().is_some_and(|value| !["0", "false"].contains(&value.to_lowercase().as_str()))
    }

    fn sources(&self) -> Vec<PathBuf> {
        let takes_file =
            |word: &String| ["config-file", "load", "store-check-profile"].contains(&word.trim_start_matches('-'));
        let is_value = |index: usize| index > 0 && takes_file(&self.others[index - 1]);
        let words = self.others.iter().enumerate().filter(|&(index, _)| !is_value(index));
        words.map(|(_, word)| PathBuf::from(word)).filter(|path| path.is_file()).collect()
    }

    /// The commands that clang-tidy would find for its sources.
    fn database(&self, sources: &[PathBuf]) -> Result<Database> {
        let here = vfs::working_folder().cannot("find", ".")?;
        let fixed = |directory: PathBuf, options: &[String]| {
            let command = |source: &PathBuf| {
                let file = here.join(source);
                let arguments = [&["clang".into()], options, &[file.to_string_lossy().into()]].concat();
                Command { directory: directory.clone(), file, arguments }
            };
            Database(sources.iter().map(command).collect())
        };
        if let Some(options) = &self.after_dashes {
            return Ok(fixed(here.clone(), options));
        }
        let start =
            self.values("p").last().map_or_else(|| sources[0].clone(), |build| Path::new(build).join(FILE_NAME));
        match (Database::look_up(&start, FILE_NAME), Database::look_up(&start, "compile_flags.txt")) {
            (database, Some(flags))
                if database.as_ref().is_none_or(|other| flags.starts_with(other.with_file_name(""))) =>
            {
                let text = std::fs::read_to_string(&flags).cannot("read", &flags)?;
                let options: Vec<_> =
                    text.lines().map(str::trim).filter(|line| !line.is_empty()).map(Into::into).collect();
                Ok(fixed(flags.with_file_name(""), &options))
            }
            (Some(database), _) => Database::read(&database),
            _ => Ok(fixed(here.clone(), &[])),
        }
    }
}

/// Without umlaut's own options, which clang would refuse.
fn for_clang(words: &[String]) -> Vec<String> {
    let is_own = |word: &&String| Arguments::parse([word.into()]).is_ok_and(|parsed| !parsed.own.is_empty());
    words.iter().filter(|word| word.starts_with('@') || !is_own(word)).cloned().collect()
}

pub fn run(program: &Path, words: Vec<OsString>, jobs: usize) -> Result<ExitStatus> {
    let line = Line::read(words.clone())?;
    let sources = line.sources();
    if sources.is_empty() {
        return Process::new(program, &words)?.run();
    }
    if line.values("vfsoverlay").next().is_some() {
        return Err("clang-tidy takes one --vfsoverlay, and umlaut needs that for itself".to_owned().into());
    }
    let (mut database, mut overlay) = (line.database(&sources)?, Overlay::new(false)?);
    let commands: Vec<_> = sources.iter().filter_map(|source| database.nearest(source)).collect();
    let extra: Vec<_> = line.values("extra-arg-before").chain(line.values("extra-arg")).map(Into::into).collect();
    // Clang-tidy reports what is wrong with a unit that cannot be read.
    for (_, survey) in project::for_each::<Survey>(&commands, &["survey"], &extra, jobs).answers {
        overlay.add(&survey)?;
    }
    overlay.update(commands.iter().map(|command| command.directory.join(&command.file)).collect())?;

    let exported = overlay.scratch.path().join("fixes/fixes.yaml");
    std::fs::create_dir(exported.with_file_name("")).cannot("make", &exported)?;
    let mut arguments = vec![
        format!("--vfsoverlay={}", overlay.description().display()),
        format!("--export-fixes={}", exported.display()),
    ];
    let added = Overlay::options(release_of_tool(program)?.unwrap_or(Release::NEWEST))?
        .into_iter()
        .chain(NOISE.map(Into::into));
    arguments.extend(added.map(|option| format!("--extra-arg={option}")));
    arguments.extend(
        line.options
            .iter()
            .filter(|option| option.0.starts_with("extra-arg"))
            .map(|(name, value)| format!("--{name}={value}")),
    );
    let has_colour = line.others.iter().any(|word| word.trim_start_matches('-').starts_with("use-color"));
    arguments.extend((!has_colour && std::io::stdout().is_terminal()).then(|| "--use-color".into()));
    arguments.extend(line.others.iter().cloned());
    if let Some(options) = &line.after_dashes {
        arguments.extend(["--".into()].into_iter().chain(for_clang(options)));
    } else {
        database.0.iter_mut().for_each(|command| command.arguments = for_clang(&command.arguments));
        write_output(
            &overlay.scratch.path().join(FILE_NAME),
            &serde_json::to_vec(&database.0).cannot("write", FILE_NAME)?,
        )?;
        arguments.push(format!("-p={}", overlay.scratch.path().display()));
    }
    let output = Process::new(program, &Vec::from_iter(arguments.into_iter().map(Into::into)))?.capture()?;
    say(&output.stderr);
    write_output("-".as_ref(), &unmasked(output.stdout, &overlay))?;
    if let Ok(text) = std::fs::read(&exported) {
        fix(program, &line, Fixes::read(&String::from_utf8_lossy(&text))?, &exported, &overlay)?;
    }
    Ok(output.status)
}

/// The messages with the user's own lines in them, and without notes about the macros of masks.
fn unmasked(output: Vec<u8>, overlay: &Overlay) -> Vec<u8> {
    if overlay.masked().next().is_none() {
        return output;
    }
    let (output, mut renderer) = (String::from_utf8_lossy(&output), Renderer::new(Style::default()));
    renderer.is_preprocessed = true;
    let is_ours = |text: &str| MACROS.iter().any(|name| text == format!("expanded from macro '{name}'"));
    let messages = clang_output::messages(&output).into_iter().filter(|message| !is_ours(&message.text));
    messages.map(|message| clang_output::requote(&message, &mut renderer)).collect::<String>().into()
}

/// How fixes are to be formatted, by the options and by `.clang-tidy`.
fn format_style(program: &Path, line: &Line) -> Result<Option<String>> {
    let chosen = line.values("format-style").map(|style| format!("--format-style={style}"));
    let words = chosen.chain(line.others.iter().cloned()).chain(["--dump-config".into(), "--".into()]);
    let config = Process::new(program, &Vec::from_iter(words.map(Into::into)))?.capture()?.stdout;
    let documents = yaml_rust2::YamlLoader::load_from_str(&String::from_utf8_lossy(&config)).unwrap_or_default();
    Ok(documents.first().and_then(|config| config["FormatStyle"].as_str()).map(Into::into))
}

fn fix(program: &Path, line: &Line, mut fixes: Fixes, exported: &Path, overlay: &Overlay) -> Result<()> {
    let (target, applies) = (line.values("export-fixes").last(), FIXING.iter().any(|name| line.has(name)));
    if let Some(target) = target {
        let mut all = fixes.clone();
        let said = all.sift(overlay, Notes::All).concat();
        say(if applies { "" } else { &said });
        write_output(target.as_ref(), all.text().as_bytes())?;
    }
    if !applies {
        return Ok(());
    }
    if fixes.has_compiler_errors() && !line.has("fix-errors") {
        say("umlaut: the fixes are not applied, as there are compiler errors and no --fix-errors\n");
        return Ok(());
    }
    say(fixes.sift(overlay, if line.has("fix-notes") { Notes::Sole } else { Notes::None }).concat());
    write_output(exported, fixes.text().as_bytes())?;
    let style = format_style(program, line)?.filter(|style| style != "none");
    let options = style.into_iter().flat_map(|style| ["--format".into(), format!("--style={style}").into()]);
    let arguments: Vec<OsString> =
        options.chain(["--ignore-insert-conflict".into(), exported.with_file_name("").into()]).collect();
    match Process::new(&find_clang_tool("clang-apply-replacements")?, &arguments)?.run()?.success() {
        true => Ok(()),
        false => Err("the fixes could not be applied".to_owned().into()),
    }
}
