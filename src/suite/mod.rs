//! Runs lit-style tests: files whose `RUN:` lines are shell commands.
//!
//! It knows nothing else of the crate, so that `tests/lit.rs` can include it without its being public.

mod script;

use libtest_mimic::{Completion, Trial};
use script::Script;
use std::collections::BTreeMap;
use std::error::Error;
use std::ffi::OsString;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Arc;

/// In a folder, these files must be tests.
const TESTS: &[&str] = &["c", "cc", "cpp", "cxx", "cppm", "cl", "cu", "hip", "ll", "test"];
/// These are tests if they have a `RUN:` line.
const MAYBE_TESTS: &[&str] = &["h", "hh", "hpp", "hxx", "sh"];
/// The exit statuses of `timeout` when the time ran out: after SIGTERM, and after SIGKILL.
const TIMED_OUT: [i32; 2] = [124, 137];
/// The start of each test's script. Skips go to a file, so that a subshell can report one.
const PRELUDE: &str = r#"set -o pipefail
umlaut_progress=$1 umlaut_log=$2 umlaut_skips=$3
set --
umlaut_skip() { echo "line $umlaut_line: $*" >>"$umlaut_skips"; }
"#;

/// What the tests of one run share.
pub struct Suite {
    /// Folders searched for programs before `PATH`.
    pub tools: Vec<PathBuf>,
    /// Variables set for the tests, besides this process's own.
    pub variables: BTreeMap<String, OsString>,
    /// The release of the clang that the tests find.
    pub release: u32,
    /// The seconds that one file may take, unless it has a `TIMEOUT:` line.
    pub timeout: u32,
    /// Whether a test that lacks this feature is skipped. If not, it fails.
    pub may_lack: fn(&str) -> bool,
}

/// What became of a test's commands.
enum Outcome {
    Passed,
    /// None failed, but some called `umlaut_skip`. This holds their lines and reasons.
    PartlySkipped(String),
    /// This describes the command that failed.
    Failed(String),
}

impl Suite {
    /// One trial for each test under `paths`, with the name that `name` gives its path.
    pub fn trials(self, paths: &[PathBuf], name: impl Fn(&Path) -> String) -> Result<Vec<Trial>, Box<dyn Error>> {
        let suite = Arc::new(self);
        let mut trials = Vec::new();
        for path in paths {
            let files = find(path)?;
            if files.is_empty() {
                return Err(format!("no test in '{}'", path.display()).into());
            }
            trials.extend(files.into_iter().map(|file| {
                let suite = Arc::clone(&suite);
                Trial::ignorable_test(name(&file), move || Ok(suite.run(&file)?))
            }));
        }
        Ok(trials)
    }

    fn search_path(&self) -> Result<OsString, std::env::JoinPathsError> {
        let inherited = std::env::var_os("PATH").unwrap_or_default();
        std::env::join_paths(self.tools.iter().cloned().chain(std::env::split_paths(&inherited)))
    }

    /// Why `feature` is missing, if it is.
    fn lacks(&self, feature: &str) -> Option<String> {
        if feature == "gpu" {
            return (!Path::new("/dev/nvidiactl").exists()).then(|| "no NVIDIA GPU on this machine".into());
        }
        if let Some(first) = feature.strip_prefix("clang-").and_then(|rest| rest.strip_suffix("-or-later")) {
            let is_there = first.parse().is_ok_and(|first: u32| self.release >= first);
            return (!is_there).then(|| format!("it needs clang {first} or later, and this is clang {}", self.release));
        }
        let variable = format!("UMLAUT_{}", feature.to_uppercase().replace('-', "_"));
        let folder = self.variables.get(&variable).cloned().or_else(|| std::env::var_os(&variable));
        let found = folder.is_some_and(|folder| Path::new(&folder).is_dir())
            || which::which_in(feature, self.search_path().ok(), ".").is_ok();
        (!found).then(|| format!("no '{feature}' on PATH, and {variable} names no folder"))
    }

    fn run(&self, file: &Path) -> Result<Completion, Box<dyn Error>> {
        let file = std::path::absolute(file)?;
        let script = Script::parse(&String::from_utf8_lossy(&fs::read(&file)?))?;
        for feature in &script.requires {
            match self.lacks(feature) {
                Some(why) if (self.may_lack)(feature) => return Ok(script.skipped(feature, why)),
                Some(why) => return Err(format!("this test may not be skipped here: {why}").into()),
                None => {}
            }
        }
        if let Some(feature) = script.unsupported.iter().find(|feature| self.lacks(feature).is_none()) {
            return Ok(script.skipped(feature, format!("unsupported with '{feature}'")));
        }
        let should_fail = script.fails_with.iter().any(|feature| feature == "*" || self.lacks(feature).is_none());
        match (self.execute(&file, &script)?, should_fail) {
            (Outcome::Passed, false) | (Outcome::Failed(_), true) => Ok(Completion::Completed),
            (Outcome::Passed, true) => Err("it passed, although it is marked XFAIL".into()),
            (Outcome::PartlySkipped(why), _) => Ok(Completion::ignored_with(format!("in part; {why}"))),
            (Outcome::Failed(failure), false) => Err(failure.into()),
        }
    }

    /// Runs the commands in one shell, as lit does, up to the first that fails.
    fn execute(&self, file: &Path, script: &Script) -> Result<Outcome, Box<dyn Error>> {
        let folder = tempfile::Builder::new().prefix("umlaut-test-").tempdir()?;
        let [scratch, program, progress, log, skips] =
            ["work", "script", "progress", "log", "skips"].map(|name| folder.path().join(name));
        fs::create_dir(&scratch)?;
        File::create(&skips)?;
        let commands: Vec<_> = script.commands.iter().map(|run| run.expand(file, &scratch.join("t"))).collect();
        let mut text = String::from(PRELUDE);
        for (index, command) in commands.iter().enumerate() {
            text += &format!("umlaut_line={}\n", script.commands[index].line);
            // A file takes the output, since a server left in the background would hold a pipe open.
            text += &format!("echo {index} >\"$umlaut_progress\"; exec >\"$umlaut_log\" 2>&1\n");
            text += &format!("eval {} || exit\n", shlex::try_quote(command)?);
        }
        fs::write(&program, text)?;
        let seconds = script.timeout.unwrap_or(self.timeout);
        let started = std::time::Instant::now();
        let status = Command::new("timeout")
            .args(["--kill-after=2", &seconds.to_string(), "bash"])
            .args([&program, &progress, &log, &skips])
            .current_dir(&scratch)
            .envs(&self.variables)
            .env("UMLAUT_CLANG_RELEASE", self.release.to_string())
            .env("PATH", self.search_path()?)
            .stdin(Stdio::null())
            .stderr(File::create(&log)?)
            .status()
            .map_err(|error| format!("cannot run 'timeout': {error}"))?;
        if status.success() {
            let mut skipped: Vec<_> = String::from_utf8_lossy(&fs::read(&skips)?).lines().map(String::from).collect();
            skipped.dedup();
            return Ok(if skipped.is_empty() { Outcome::Passed } else { Outcome::PartlySkipped(skipped.join("; ")) });
        }
        let index: usize = fs::read_to_string(&progress).ok().and_then(|text| text.trim().parse().ok()).unwrap_or(0);
        let late = started.elapsed().as_secs() >= seconds.into();
        let how = if late && status.code().is_none_or(|code| TIMED_OUT.contains(&code)) {
            format!("timed out after {seconds} s")
        } else {
            format!("failed ({status})")
        };
        let output = fs::read(&log)?;
        let (line, output) = (script.commands[index].line, String::from_utf8_lossy(&output));
        Ok(Outcome::Failed(format!("{}:{line}: this command {how}\n$ {}\n{output}", file.display(), commands[index])))
    }
}

/// The tests that `path` names: itself, or those below it outside folders named `Inputs` and `Output`.
fn find(path: &Path) -> Result<Vec<PathBuf>, Box<dyn Error>> {
    let passed_over = |entry: &walkdir::DirEntry| {
        let name = entry.file_name().as_encoded_bytes();
        entry.depth() > 0 && (name == b"Inputs" || name == b"Output" || name.starts_with(b"."))
    };
    let mut files = Vec::new();
    let walk = walkdir::WalkDir::new(path).follow_links(true).sort_by_file_name();
    for entry in walk.into_iter().filter_entry(|entry| !passed_over(entry)) {
        let entry = entry.map_err(|error| match (error.path(), error.io_error()) {
            (Some(path), Some(why)) => format!("cannot read '{}': {why}", path.display()),
            _ => error.to_string(),
        })?;
        let is = |kinds: &[&str]| entry.path().extension().is_some_and(|kind| kinds.iter().any(|known| kind == *known));
        let has_command = || fs::read(entry.path()).is_ok_and(|text| memchr::memmem::find(&text, b"RUN:").is_some());
        if entry.file_type().is_file() && (entry.depth() == 0 || is(TESTS) || is(MAYBE_TESTS) && has_command()) {
            files.push(entry.into_path());
        }
    }
    Ok(files)
}
