//! What the wrapper costs, as a ratio to plain clang: `cargo bench --bench compile [-- FILTER]`.
//!
//! The two run at once on one core, so that whatever slows the machine slows both. Each run of the wrapper starts
//! with an empty cache. Both sides have the same settings of the allocator: the wrapper would otherwise ask for huge
//! pages for its clangs alone. A time is user and system CPU time of the whole process tree.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

const HEADERS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/headers");
const ORDINARY: &str = include_str!("inputs/ordinary.cpp");

/// The header of the ordinary file. Its two places take a directive each.
fn total(on_function: &str, on_loop: &str) -> String {
    format!(
        "#pragma once\ntemplate <int Lanes, class T> {on_function} T total(const T *p, unsigned long n) {{\n  T sum = 0;\n  \
         {on_loop} for (unsigned long i = 0; i < n; ++i) sum += p[i];\n  return sum;\n}}\n"
    )
}

const ON_FUNCTION: &str = "[[llvm::function::attribute::named(\"lanes\", Lanes)]]";
const ON_LOOP: &str = "[[llvm::metadata::loop::named(\"acme.lanes\", Lanes)]]";

/// A program with its arguments.
type Line = Vec<String>;

/// Gives the commands for a C compiler and a C++ compiler.
type Commands = fn(&str, &str) -> Vec<Line>;

struct Case {
    name: String,
    /// Each file's name, its text for clang and its text for the wrapper.
    files: Vec<(&'static str, String, String)>,
    commands: Commands,
    runs: usize,
    /// `GLIBC_TUNABLES`, for both sides.
    tunables: &'static str,
    /// What the time and the peak memory should be at most.
    aims: &'static str,
}

const SMALL_PAGES: &str = "glibc.malloc.hugetlb=0";
const HUGE_PAGES: &str = "glibc.malloc.hugetlb=1";

impl Case {
    fn new(name: &str, files: Vec<(&'static str, String, String)>, commands: Commands, runs: usize) -> Self {
        Self { name: name.into(), files, commands, runs, tunables: SMALL_PAGES, aims: "" }
    }
}

fn line(program: &str, arguments: &str) -> Line {
    [program].into_iter().chain(arguments.split(' ')).map(String::from).collect()
}

/// `prefix` starts the header for both compilers. `header` follows it for the wrapper.
fn ordinary(name: &str, prefix: &str, header: &str) -> Case {
    let header = ("total.hpp", format!("{prefix}{}", total("", "")), format!("{prefix}{header}"));
    let commands = |_: &str, cxx: &str| {
        let headers = cxx.starts_with("clang").then(|| format!("-idirafter{HEADERS}"));
        vec![line(cxx, "-std=c++17 -O2 -c a.cpp").into_iter().chain(headers).collect()]
    };
    Case::new(name, vec![("a.cpp", ORDINARY.into(), ORDINARY.into()), header], commands, 9)
}

/// The ordinary file with one use of a decorated type. For clang, the header makes that a plain pointer.
fn with_restricted_pointer(header: &str) -> Case {
    let prefix = "#include <umlaut/cpu.hpp>\n\
        void scale(umlaut::restrict_ptr<float> out, const float *in, int n) { while (n--) out[n] = 2 * in[n]; }\n";
    ordinary("Directives and one `restrict_ptr`", prefix, header)
}

fn tiny(name: &str, commands: Commands) -> Case {
    let files = vec![("a.c", "int main(void) {}\n".into(), "int main(void) {}\n".into())];
    Case::new(name, files, commands, 41)
}

/// A file of as many directives, half on functions and half on loops.
fn many(directives: usize) -> Case {
    let text = |on_function: &str, on_loop: &str| -> String {
        let function = |n| {
            format!("{on_function} void f{n}(int *p, int n) {{ {on_loop} while (n--) p[n] = {n}; }}\n")
                .replace("Lanes", &format!("{n}"))
        };
        (0..directives / 2).map(function).collect()
    };
    let files = vec![("a.cpp", text("", ""), text(ON_FUNCTION, ON_LOOP))];
    let commands = |_: &str, cxx: &str| vec![line(cxx, "-O0 -c a.cpp")];
    Case::new(&format!("{directives} directives at `-O0`"), files, commands, 3)
}

fn googletest() -> Case {
    let commands = |cc: &str, cxx: &str| {
        let mut configure = line("cmake", "-G Ninja -S /usr/src/googletest -B build -DCMAKE_BUILD_TYPE=Release");
        configure.extend([format!("-DCMAKE_C_COMPILER={cc}"), format!("-DCMAKE_CXX_COMPILER={cxx}")]);
        vec![line("rm", "-rf build"), configure, line("ninja", "-C build -j1")]
    };
    Case::new("All of googletest, configured and built", Vec::new(), commands, 1)
}

fn cases() -> Vec<Case> {
    let (plain, directives) = (total("", ""), total(ON_FUNCTION, ON_LOOP));
    let launched = |_: &str, cxx: &str| {
        let launcher = cxx.strip_suffix("-cxx").map(|umlaut| line(umlaut, "wrap")).unwrap_or_default();
        vec![[launcher, line("clang++-22", "-std=c++17 -O2 -c a.cpp")].concat()]
    };
    let unusual = |_: &str, cxx: &str| vec![line(cxx, "-std=c++17 -O2 -c a.cpp -MMD")];
    let mut cases = vec![
        Case { aims: "1.02", ..ordinary("No directives", "", &plain) },
        Case { commands: launched, ..ordinary("No directives, by `umlaut wrap`", "", &plain) },
        Case { aims: "1.12", ..ordinary("Directives", "", &directives) },
        Case {
            tunables: HUGE_PAGES,
            aims: "1.12",
            ..ordinary("Directives, huge pages on both sides", "", &directives)
        },
        Case { aims: "1.20", ..with_restricted_pointer(&directives) },
        Case { commands: unusual, ..ordinary("Directives, jobs listed apart", "", &directives) },
    ];
    let headers = fs::read_dir(Path::new(HEADERS).join("umlaut")).unwrap();
    let mut headers: Vec<_> = headers.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    headers.sort();
    for header in headers.iter().filter(|name| name.ends_with(".hpp")) {
        cases.push(ordinary(
            &format!("Directives and `{header}`"),
            &format!("#include <umlaut/{header}>\n"),
            &directives,
        ));
    }
    let ambiguous = "inline void take(int *p) { [[llvm::metadata::nontemporal]] size_t (n) = *p; *p = n; }\n";
    let specifier = "#define SPECIFIER(...) [[using clang::attribute::generic: __VA_ARGS__]]\n";
    cases.extend([
        ordinary(
            "Route: a specifier out of a macro",
            specifier,
            &total("SPECIFIER(llvm::function::attribute::cold)", ON_LOOP),
        ),
        ordinary("Route: preprocessed text", "#line 100\n", &directives),
        ordinary("Route: a parse by libclang", "#include <stddef.h>\n", &(directives.clone() + ambiguous)),
        tiny("A probe", |cc, _| vec![line(cc, "-dumpmachine")]),
        tiny("A link", |cc, _| vec![line(cc, "-shared -nostdlib -lm")]),
        tiny("A one-line C file", |cc, _| vec![line(cc, "-c a.c")]),
        many(1_000),
        Case { aims: "2.5", ..many(4_000) },
        Case { aims: "memory 2.0", ..many(10_000) },
        googletest(),
    ]);
    cases
}

/// The CPU time of a child and its descendants, once it has ended.
#[allow(unsafe_code)]
fn reap(child: u32) -> Option<Duration> {
    let mut status = 0;
    // SAFETY: all zeroes are a valid `rusage`, and `wait4` only writes to it and to `status`.
    let (ended, usage) = unsafe {
        let mut usage = std::mem::zeroed();
        (libc::wait4(child as i32, &mut status, libc::WNOHANG, &mut usage), usage)
    };
    assert!(ended >= 0 && status == 0, "a command failed");
    let times =
        [usage.ru_utime, usage.ru_stime].map(|time| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000));
    (ended > 0).then(|| times.iter().sum())
}

/// The kibibytes that a process and its descendants hold now. Pages of files, which they share, count once.
fn memory(process: &str) -> (u64, u64) {
    let read = |file: &str| fs::read_to_string(format!("/proc/{process}/{file}")).unwrap_or_default();
    let status = read("status");
    let field = |name: &str| {
        status.split_once(name).and_then(|(_, rest)| rest.split_whitespace().next()?.parse().ok()).unwrap_or(0)
    };
    let children = read(&format!("task/{process}/children"));
    let add = |all: (u64, u64), child: (u64, u64)| (all.0 + child.0, all.1.max(child.1));
    children.split_whitespace().map(memory).fold((field("RssAnon:"), field("RssFile:")), add)
}

struct Side {
    folder: PathBuf,
    commands: Vec<Line>,
    tunables: &'static str,
}

impl Side {
    /// Gives the time and the peak memory.
    fn run(&self) -> (Duration, u64) {
        let cache = tempfile::tempdir().unwrap();
        let (mut time, mut peak) = (Duration::ZERO, 0);
        for line in &self.commands {
            let mut command = Command::new("taskset");
            command.args(["-c", "0"]).args(line).current_dir(&self.folder).env("XDG_CACHE_HOME", cache.path());
            command.env("GLIBC_TUNABLES", self.tunables);
            let child = command.stdout(Stdio::null()).spawn().map(|child| child.id()).unwrap();
            time += loop {
                if let Some(time) = reap(child) {
                    break time;
                }
                let (own, shared) = memory(&child.to_string());
                peak = peak.max(own + shared);
                std::thread::sleep(Duration::from_millis(10));
            };
        }
        (time, peak)
    }
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

fn measure(case: &Case, root: &Path) {
    let compilers = [("clang-22", "clang++-22"), (env!("CARGO_BIN_EXE_umlaut-cc"), env!("CARGO_BIN_EXE_umlaut-cxx"))];
    let [plain, wrapped] = [0, 1].map(|side| {
        let folder = root.join(side.to_string());
        fs::create_dir(&folder).unwrap();
        case.files.iter().for_each(|file| fs::write(folder.join(file.0), [&file.1, &file.2][side]).unwrap());
        Side { folder, commands: (case.commands)(compilers[side].0, compilers[side].1), tunables: case.tunables }
    });
    let pairs: Vec<_> = (0..case.runs)
        .map(|_| {
            std::thread::scope(|scope| {
                let (plain, wrapped) = (scope.spawn(|| plain.run()), wrapped.run());
                (plain.join().unwrap(), wrapped)
            })
        })
        .collect();
    let over = |figure: fn(f64, f64) -> f64| {
        median(
            pairs
                .iter()
                .map(|(plain, wrapped)| figure(plain.0.as_secs_f64() * 1e3, wrapped.0.as_secs_f64() * 1e3))
                .collect(),
        )
    };
    let peaks = pairs.iter().fold((0, 0), |peaks, (plain, wrapped)| (plain.1.max(peaks.0), wrapped.1.max(peaks.1)));
    println!(
        "| {} | {:.0} | {:+.1} | {:.3} | {:.2} | {} |",
        case.name,
        over(|plain, _| plain),
        over(|plain, wrapped| wrapped - plain),
        over(|plain, wrapped| wrapped / plain),
        peaks.1 as f64 / peaks.0 as f64,
        case.aims
    );
}

fn main() {
    let filter = std::env::args().skip(1).find(|argument| !argument.starts_with("--")).unwrap_or_default();
    println!("| Work | clang, ms | Added, ms | Time | Peak memory | Aim |\n|---|--:|--:|--:|--:|--:|");
    for case in cases().iter().filter(|case| case.name.contains(&filter)) {
        measure(case, tempfile::tempdir().unwrap().path());
    }
}
