//! A signal ends the wrapper and its children at once, and leaves nothing behind.

use assert_cmd::cargo::cargo_bin;
use rustix::process::{Pid, Signal, kill_process, test_kill_process};
use std::fs;
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

const DIRECTIVE: &str = "[[llvm::function::attribute::cold]] void f() {}\n";

/// Keeps the front end busy for minutes, but not the preprocessor.
const SLOW: &str = "constexpr int spin() { for (long i = 0; i < 1000000000; ++i) {} return 0; }\nint x[spin() + 1];\n";

struct Compile {
    folder: tempfile::TempDir,
    wrapper: Child,
    /// The clang that is busy with the source.
    clang: Pid,
}

impl Compile {
    fn start(source: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("a.cpp"), source).unwrap();
        let mut wrapper = Command::new(cargo_bin!("umlaut-cxx"))
            .args(["-c", "a.cpp", "-fconstexpr-steps=2000000000"])
            .current_dir(&folder)
            .env("TMPDIR", folder.path())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        loop {
            assert!(wrapper.try_wait().unwrap().is_none(), "the compile ended by itself");
            if let Some(clang) = busy_child(wrapper.id()) {
                return Self { folder, wrapper, clang };
            }
            std::thread::sleep(Duration::from_millis(20));
        }
    }

    fn ends_by(mut self, signal: Signal) -> tempfile::TempDir {
        assert_eq!(self.wrapper.wait().unwrap().signal(), Some(signal.as_raw()));
        assert!(test_kill_process(self.clang).is_err(), "clang outlived the wrapper");
        self.folder
    }
}

/// A child of `parent` that has run for a third of a second.
fn busy_child(parent: u32) -> Option<Pid> {
    fs::read_dir("/proc").unwrap().flatten().find_map(|entry| {
        let status = fs::read_to_string(entry.path().join("stat")).ok()?;
        let fields: Vec<_> = status.rsplit_once(')')?.1.split_whitespace().collect();
        let (its_parent, ticks) = (fields[1].parse::<u32>().ok()?, fields[11].parse::<u32>().ok()?);
        Pid::from_raw(entry.file_name().to_str()?.parse().ok().filter(|_| its_parent == parent && ticks > 33)?)
    })
}

fn files(folder: &tempfile::TempDir) -> Vec<String> {
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect()
}

#[test]
fn a_signal_to_the_wrapper_stops_clang_and_leaves_no_file() {
    for source in [SLOW.to_owned(), format!("{DIRECTIVE}{SLOW}")] {
        for signal in [Signal::INT, Signal::TERM] {
            let compile = Compile::start(&source);
            kill_process(Pid::from_child(&compile.wrapper), signal).unwrap();
            assert_eq!(files(&compile.ends_by(signal)), ["a.cpp"]);
        }
    }
}

#[test]
fn the_death_of_clang_passes_through() {
    for source in [SLOW.to_owned(), format!("{DIRECTIVE}{SLOW}")] {
        let compile = Compile::start(&source);
        kill_process(compile.clang, Signal::TERM).unwrap();
        assert_eq!(files(&compile.ends_by(Signal::TERM)), ["a.cpp"]);
    }
}
