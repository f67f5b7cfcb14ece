//! Runs umlaut on each compile of a build. Each gets a process, since it has its own folder and may have its own LLVM.

use super::database::Command;
use crate::clang::Result;
use crate::clang::process::Process;
use indicatif::{ProgressBar, ProgressStyle};
use serde::de::DeserializeOwned;
use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::Mutex;

pub struct Outcomes<T> {
    /// What each run that succeeded has printed, with its folder. One that printed nothing is left out.
    pub answers: Vec<(PathBuf, T)>,
    /// Each source that failed, with its messages.
    pub failures: Vec<(PathBuf, String)>,
}

/// Runs `umlaut HEAD FILE -- ARGUMENTS TAIL` for each command, `jobs` at a time, and reads the JSON that it prints. A terminal
/// shows the progress.
pub fn for_each<T: DeserializeOwned + Send>(
    commands: &[Command],
    head: &[&str],
    tail: &[OsString],
    jobs: usize,
) -> Outcomes<T> {
    let style = ProgressStyle::with_template("{bar:30} {pos}/{len} {wide_msg}").expect("the template is right");
    let bar = ProgressBar::new(commands.len() as u64).with_style(style);
    let (pending, done) = (Mutex::new(commands.iter().enumerate()), Mutex::new(Vec::new()));
    let next = || pending.lock().expect("no worker panics").next();
    std::thread::scope(|scope| {
        for _ in 0..jobs.min(commands.len()) {
            scope.spawn(|| {
                while let Some((index, command)) = next() {
                    bar.set_message(command.file.display().to_string());
                    let outcome = run(command, head, tail);
                    done.lock().expect("no worker panics").push((index, outcome));
                    bar.inc(1);
                }
            });
        }
    });
    bar.finish_and_clear();
    let mut done = done.into_inner().expect("no worker panics");
    done.sort_by_key(|one| one.0);
    let mut outcomes = Outcomes { answers: Vec::new(), failures: Vec::new() };
    for (command, (_, outcome)) in commands.iter().zip(done) {
        match outcome {
            Ok(answer) => outcomes.answers.extend(answer.map(|answer| (command.directory.clone(), answer))),
            Err(messages) => outcomes.failures.push((command.source(), messages.to_string())),
        }
    }
    outcomes
}

fn run<T: DeserializeOwned>(command: &Command, head: &[&str], tail: &[OsString]) -> Result<Option<T>> {
    let mut line: Vec<OsString> = head.iter().map(Into::into).collect();
    line.extend([command.file.clone().into(), "--".into()]);
    line.extend(command.for_umlaut()?.into_iter().filter(|word| word != "--").chain(tail.iter().cloned()));
    let output = Process::of_umlaut(&line)?.in_folder(&command.directory).input(Some(b""))?.capture()?;
    if !output.status.success() {
        let messages = String::from_utf8_lossy(&output.stderr);
        return Err(if messages.is_empty() { output.status.to_string() } else { messages.trim_end().into() }.into());
    }
    let answer = (!output.stdout.is_empty()).then(|| serde_json::from_slice(&output.stdout));
    Ok(answer.transpose().map_err(|error| error.to_string())?)
}
