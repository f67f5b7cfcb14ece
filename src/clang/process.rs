//! Child processes and temporary files, and the end of both on a signal.

use super::response::Quoting;
use super::{Context, Error, Result};
use crate::source::{MAX_BYTES, STDIN};
use rustix::io::{FdFlags, fcntl_setfd};
use rustix::process::{Pid, Signal, WaitOptions, kill_process, waitpid};
use signal_hook::consts::{SIGABRT, SIGBUS, SIGFPE, SIGHUP, SIGILL, SIGINT, SIGQUIT, SIGSEGV, SIGTERM, SIGTRAP};
use signal_hook::low_level::emulate_default_handler;
use std::cell::Cell;
use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::io::{self, ErrorKind, Read, Seek, Write};
use std::os::fd::{AsFd, AsRawFd, OwnedFd};
use std::os::unix::fs::MetadataExt;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitCode, ExitStatus, Output, Stdio};
use std::sync::{Mutex, MutexGuard, Once, PoisonError};

/// Linux takes no longer argument than this, and at least as much in all.
const MAX_COMMAND: usize = 128 * 1024 - 1;

/// What must not outlive this process.
struct Live {
    children: Vec<Pid>,
    folders: Vec<PathBuf>,
    unfinished: Vec<(PathBuf, Stamp)>,
}

fn live() -> MutexGuard<'static, Live> {
    static LIVE: Mutex<Live> = Mutex::new(Live { children: Vec::new(), folders: Vec::new(), unfinished: Vec::new() });
    LIVE.lock().unwrap_or_else(PoisonError::into_inner)
}

/// From now on, a signal that ends this process first ends its children and removes its temporary files.
///
/// For binaries: a library leaves the signals to its user.
pub fn clean_up_on_signals() {
    static ONCE: Once = Once::new();
    ONCE.call_once(|| {
        let Ok(mut signals) = signal_hook::iterator::Signals::new([SIGHUP, SIGINT, SIGQUIT, SIGTERM]) else { return };
        std::thread::spawn(move || {
            let Some(signal) = signals.forever().next() else { return };
            // The lock is never given back, so the main thread starts nothing more.
            let live = live();
            live.children.iter().for_each(|&child| _ = kill_process(child, Signal::TERM));
            live.children.iter().for_each(|&child| _ = waitpid(Some(child), WaitOptions::empty()));
            discard(&live.unfinished);
            live.folders.iter().for_each(|folder| _ = std::fs::remove_dir_all(folder));
            _ = emulate_default_handler(signal);
        });
    });
}

/// Files that are about to be written. While this lives, a signal discards them.
pub struct Unfinished(Vec<(PathBuf, Stamp)>);

/// Tells a file from the one that had its name before.
type Stamp = Option<(u64, i64, i64)>;

fn stamp(path: &Path) -> Stamp {
    path.metadata().ok().map(|about| (about.ino(), about.ctime(), about.ctime_nsec()))
}

fn discard(outputs: &[(PathBuf, Stamp)]) {
    outputs.iter().filter(|(path, before)| stamp(path) != *before).for_each(|(path, _)| remove_output(path));
}

impl Unfinished {
    pub fn new(paths: &[PathBuf]) -> Self {
        let outputs: Vec<_> = paths.iter().map(|path| (path.clone(), stamp(path))).collect();
        live().unfinished.extend_from_slice(&outputs);
        Self(outputs)
    }

    /// Removes those that have been written.
    pub fn discard(self) {
        discard(&self.0);
    }
}

impl Drop for Unfinished {
    fn drop(&mut self) {
        live().unfinished.retain(|output| !self.0.contains(output));
    }
}

/// Removes an output after an error, as clang does: never a device, nor the standard output.
pub fn remove_output(path: &Path) {
    if path != Path::new("-") && path.symlink_metadata().is_ok_and(|about| about.is_file()) {
        _ = std::fs::remove_file(path);
    }
}

/// Whether a program ended itself by a signal, rather than being told to.
pub fn crashed(status: ExitStatus) -> bool {
    status.signal().is_some_and(|signal| [SIGILL, SIGTRAP, SIGABRT, SIGBUS, SIGFPE, SIGSEGV].contains(&signal))
}

pub fn failure() -> ExitStatus {
    ExitStatus::from_raw(1 << 8)
}

/// Ends as a child did, by the same signal if need be.
pub fn end_as(status: ExitStatus) -> ExitCode {
    if let Some(signal) = status.signal() {
        _ = emulate_default_handler(signal);
    }
    ExitCode::from(status.code().unwrap_or(1) as u8)
}

/// Reads a source that has no size to ask for, such as a pipe.
pub fn read_stream(stream: impl Read, name: &Path) -> Result<Vec<u8>> {
    let mut text = Vec::new();
    stream.take(MAX_BYTES as u64).read_to_end(&mut text).cannot("read", name)?;
    if text.len() == MAX_BYTES {
        return Err(format!("'{}' is too large: clang takes less than 2 GiB", name.display()).into());
    }
    Ok(text)
}

pub fn read_input() -> Result<Vec<u8>> {
    read_stream(std::io::stdin(), Path::new(STDIN))
}

/// Writes messages to standard error. If that fails, there is nowhere to say so.
pub fn say(text: impl AsRef<[u8]>) {
    _ = std::io::stderr().write_all(text.as_ref());
}

/// Writes a result to a file, or to standard output for `-`. A failure leaves no part of it.
pub fn write_output(path: &Path, bytes: &[u8]) -> Result<()> {
    if path != Path::new("-") {
        let unfinished = Unfinished::new(&[path.into()]);
        return std::fs::write(path, bytes).inspect_err(|_| unfinished.discard()).cannot("write", path);
    }
    let mut out = std::io::stdout().lock();
    match out.write_all(bytes).and_then(|()| out.flush()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        written => written.cannot("write", "<stdout>"),
    }
}

/// A temporary folder.
pub struct Scratch {
    folder: tempfile::TempDir,
    files: Cell<usize>,
}

impl Scratch {
    pub fn new() -> Result<Self> {
        let mut live = live();
        let folder = tempfile::Builder::new().prefix("umlaut-").tempdir();
        let folder = folder.cannot("make a temporary folder in", std::env::temp_dir())?;
        live.folders.push(folder.path().into());
        Ok(Self { folder, files: Cell::new(0) })
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }

    /// A name that is not yet used.
    pub fn name(&self, suffix: &str) -> PathBuf {
        self.path().join(format!("{}.{suffix}", self.files.replace(self.files.get() + 1)))
    }

    pub fn write(&self, suffix: &str, bytes: &[u8]) -> Result<PathBuf> {
        let path = self.name(suffix);
        std::fs::write(&path, bytes).cannot("write", &path)?;
        Ok(path)
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        let mut live = live();
        _ = std::fs::remove_dir_all(self.path());
        live.folders.retain(|folder| folder != self.path());
    }
}

/// A file without a name, which goes when it is closed, however this process ends.
fn anonymous_file(bytes: &[u8]) -> Result<File> {
    let filled = tempfile::tempfile().and_then(|mut file| file.write_all(bytes).and(file.rewind()).map(|()| file));
    filled.cannot("write a temporary file in", std::env::temp_dir())
}

/// Lets children inherit a descriptor, and gives the name by which they open it.
pub fn share(file: &impl AsFd) -> Result<OsString> {
    let name = format!("/dev/fd/{}", file.as_fd().as_raw_fd());
    fcntl_setfd(file, FdFlags::empty()).cannot("share", &name)?;
    Ok(name.into())
}

/// Reads a child's standard output and error, and kills it if they cannot be read to their ends.
/// `Child::wait_with_output` has no limit, and panics when memory runs out.
fn read_streams(child: &mut Child, limit: u64) -> io::Result<(Vec<u8>, Vec<u8>)> {
    let id = Pid::from_child(child);
    let read = |stream: Option<OwnedFd>, limit: u64| {
        let mut bytes = Vec::new();
        if let Some(stream) = stream {
            let length = File::from(stream).take(limit).read_to_end(&mut bytes);
            if !length.as_ref().is_ok_and(|&length| (length as u64) < limit) {
                _ = kill_process(id, Signal::KILL);
            }
            length?;
        }
        io::Result::Ok(bytes)
    };
    let (stdout, stderr) = (child.stdout.take().map(OwnedFd::from), child.stderr.take().map(OwnedFd::from));
    std::thread::scope(|scope| {
        let messages = std::thread::Builder::new().spawn_scoped(scope, || read(stderr, u64::MAX))?;
        Ok((read(stdout, limit)?, messages.join().expect("reading does not panic")?))
    })
}

/// The `umlaut` that lies beside this program, to which the drop-in binaries hand their work.
pub fn main_binary() -> Result<PathBuf> {
    Ok(std::env::current_exe().cannot("find", "umlaut")?.with_file_name("umlaut"))
}

/// A child that is ended, if need be, when this is dropped.
pub struct Running {
    pub child: Child,
    _response: Option<File>,
}

impl Drop for Running {
    fn drop(&mut self) {
        let id = Pid::from_child(&self.child);
        if let Ok(None) = self.child.try_wait() {
            _ = kill_process(id, Signal::TERM);
            _ = self.child.wait();
        }
        live().children.retain(|&other| other != id);
    }
}

/// A command that is about to run.
pub struct Process {
    command: Command,
    /// Kept open for the child.
    _response: Option<File>,
}

impl Process {
    /// Arguments that are too long for the system go through a response file.
    pub fn new(program: &Path, arguments: &[OsString]) -> Result<Self> {
        Self::with_head(program, &[], arguments, Quoting::of(program, &[]))
    }

    /// The same, after some arguments that always stay on the command line.
    pub fn with_head(program: &Path, head: &[OsString], arguments: &[OsString], quoting: Quoting) -> Result<Self> {
        let mut command = Command::new(program);
        command.args(head);
        if arguments.iter().map(|argument| argument.len() + 1).sum::<usize>() <= MAX_COMMAND {
            command.args(arguments);
            return Ok(Self { command, _response: None });
        }
        let response = anonymous_file(&quoting.write(arguments))?;
        command.arg([OsStr::new("@"), &share(&response)?].join(OsStr::new("")));
        Ok(Self { command, _response: Some(response) })
    }

    /// This program again, with the extensions that it was built with.
    pub fn of_umlaut(arguments: &[OsString]) -> Result<Self> {
        let mut command = Command::new(std::env::current_exe().cannot("find", "umlaut")?);
        command.args(arguments);
        Ok(Self { command, _response: None })
    }

    pub fn variable(mut self, name: &str, value: impl AsRef<OsStr>) -> Self {
        self.command.env(name, value);
        self
    }

    /// Starts it under another name than that of its file.
    pub fn named(mut self, name: &OsStr) -> Self {
        self.command.arg0(name);
        self
    }

    pub fn in_folder(mut self, folder: &Path) -> Self {
        // Clang keeps a symbolic link in the folder's name by this variable.
        self.command.current_dir(folder).env("PWD", folder);
        self
    }

    /// Asks the child's allocator for huge pages, unless the user tunes it. A compile in several processes fills
    /// several heaps, and this wins back their page faults.
    pub fn with_huge_pages(self) -> Self {
        const TUNABLES: &str = "GLIBC_TUNABLES";
        self.variable(TUNABLES, std::env::var_os(TUNABLES).unwrap_or("glibc.malloc.hugetlb=1".into()))
    }

    /// With `None`, the child reads this process's standard input.
    pub fn input(mut self, bytes: Option<&[u8]>) -> Result<Self> {
        if let Some(bytes) = bytes {
            self.command.stdin(anonymous_file(bytes)?);
        }
        Ok(self)
    }

    /// Runs it with this process's output streams.
    pub fn run(self) -> Result<ExitStatus> {
        Ok(self.wait(u64::MAX)?.status)
    }

    /// Runs it and collects what it prints.
    pub fn capture(self) -> Result<Output> {
        self.capture_at_most(usize::MAX)
    }

    /// The same, but kills it once its standard output has reached `limit` bytes.
    pub fn capture_at_most(mut self, limit: usize) -> Result<Output> {
        self.command.stdout(Stdio::piped()).stderr(Stdio::piped());
        self.wait(limit as u64)
    }

    /// Runs it and collects its standard error.
    pub fn capture_messages(mut self) -> Result<Output> {
        self.command.stderr(Stdio::piped());
        self.wait(u64::MAX)
    }

    /// Starts it with a pipe for each of its three streams.
    pub fn start(mut self) -> Result<Running> {
        self.command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        self.spawn()
    }

    fn spawn(&mut self) -> Result<Running> {
        let mut live = live();
        let child = self.command.spawn().cannot("run", self.command.get_program())?;
        live.children.push(Pid::from_child(&child));
        Ok(Running { child, _response: self._response.take() })
    }

    fn wait(mut self, limit: u64) -> Result<Output> {
        let mut running = self.spawn()?;
        let streams = read_streams(&mut running.child, limit);
        let status = running.child.wait();
        drop(running);
        let program = self.command.get_program();
        let (stdout, stderr) = streams.cannot("read the output of", program)?;
        Ok(Output { status: status.cannot("wait for", program)?, stdout, stderr })
    }

    /// Replaces this process. Returns only if that fails.
    pub fn exec(mut self) -> Error {
        let error = self.command.exec();
        Error(format!("cannot run '{}': {error}", self.command.get_program().display()))
    }
}
