//! How the time grows with inputs that are hard for the lowering: `cargo bench --bench growth [-- FILTER]`.
//!
//! Each shape is compiled at two sizes, ten times apart. A time is the user and system CPU time of the whole process
//! tree, and the least of a few runs.

use std::error::Error;
use std::path::Path;
use std::process::{Command, Stdio};

const FACTOR: usize = 10;
/// Linear is [`FACTOR`], and the square 100. Larger inputs fit less well in the caches.
const GOAL: f64 = 15.0;
const RUNS: usize = 3;

const RESTRICT: &str = "[[umlaut::pointee::restrict]]";
const MARK: &str = "[[llvm::metadata::nontemporal]]";
const NOTE: &str = r#"[[llvm::variable::annotation("a")]]"#;
const BRANCHES: &str = r#"[[llvm::function::ir(
    "%c = icmp eq i32 %0, 0 \n br i1 %c, label %a, label %b \n a: \n ret i32 1 \n b: \n ret i32 2")]]"#;

/// `text`, `n` times, with its number in the place of each `@`.
fn repeat(n: usize, text: &str, between: &str) -> String {
    (0..n).map(|index| text.replace('@', &index.to_string())).collect::<Vec<_>>().join(between) + "\n"
}

fn lines(n: usize, text: &str) -> String {
    repeat(n, text, "\n")
}

fn body(text: String) -> String {
    format!("int *g(int); void f(int *p, int *q, int n) {{\n{text}}}\n")
}

/// Each with its smaller size. Those whose names start with `explain` are explained, and the others compiled.
type Shape = (&'static str, usize, fn(usize) -> String);

const SHAPES: &[Shape] = &[
    ("restricted-accesses", 1000, |n| body(format!("{RESTRICT} int *v = g(1);") + &lines(n, "v[@] = q[@];"))),
    ("restricted-fields", 100, |n| {
        let fields = lines(n, &format!("{RESTRICT} int *v@;"));
        format!("struct S {{ {fields} }};") + &body(lines(n, "*((S *)p)->v@ = 1;"))
    }),
    ("restricted-locals", 600, |n| body(lines(n, &format!("{RESTRICT} int *v@ = g(@); *v@ = 1;")))),
    ("restricted-together", 150, |n| body(lines(n, &format!("{RESTRICT} int *v@ = g(@);")) + &lines(n, "*v@ = 1;"))),
    ("restricted-between-calls", 500, |n| {
        format!("struct S {{ {RESTRICT} int *a, *b; }} *s;") + &body(lines(n, "s->a[@] = s->b[@]; if (n == @) g(@);"))
    }),
    ("inline-branches", 500, |n| format!("{BRANCHES} int pick(int);") + &body(lines(n, "p[@] = pick(q[@]);"))),
    ("try", 250, |n| body(lines(n, "[[llvm::call::attribute::cold]] try { g(@); } catch (...) { g(0); }"))),
    ("else-if", 100, |n| body(lines(n, &format!("{MARK} if (n == @) p[@] = 1; else")) + ";")),
    ("else-if-return", 100, |n| body(lines(n, &format!("{MARK} if (p[@]) return; else")) + ";")),
    ("decorated-locals", 1600, |n| format!("struct {NOTE} K {{ int d[4]; }};") + &body(lines(n, "K v@; v@.d[0] = n;"))),
    ("one-specifier", 300, |n| {
        format!("[[{}]] void f() {{}}", repeat(n, r#"llvm::function::attribute::named("a@")"#, ", "))
    }),
    ("unknown-names", 300, |n| {
        lines(n, "#pragma umlaut attribute acme::attribute_@ = llvm::function::attribute::cold")
            + &lines(n, "[[acme::something_else]] void f@() {}")
    }),
    ("warnings-on-one-line", 200, |n| repeat(n, &format!("void f@(int n) {{ {MARK} n++; }}"), " ")),
    ("explain-field", 400, |n| format!("struct S {{ {MARK} int v; }} *s;") + &body(lines(n, "s[@].v = q[@];"))),
    ("explain-locals", 200, |n| body(lines(n, &format!("{NOTE} int v@ = q[@]; p[@] = v@;")))),
];

/// The CPU time of all the children that have ended.
fn children_seconds() -> Result<f64, Box<dyn Error>> {
    let stat = std::fs::read_to_string("/proc/self/stat")?;
    // `cutime` and `cstime`, counted from the end of the program's name. Linux gives hundredths of a second.
    let fields = stat.rsplit(") ").next().unwrap_or_default().split(' ').skip(13).take(2);
    Ok(fields.map(str::parse::<f64>).sum::<Result<f64, _>>()? / 100.0)
}

fn seconds(name: &str, source: &str, folder: &Path) -> Result<f64, Box<dyn Error>> {
    std::fs::write(folder.join("a.cpp"), source)?;
    let (program, arguments) = match name.starts_with("explain") {
        true => (env!("CARGO_BIN_EXE_umlaut"), &["explain"][..]),
        false => (env!("CARGO_BIN_EXE_umlaut-cxx"), &["-O0", "-c"][..]),
    };
    let mut least = f64::MAX;
    for _ in 0..RUNS {
        let before = children_seconds()?;
        let mut command = Command::new(program);
        command.args(arguments).arg("a.cpp").current_dir(folder).stdout(Stdio::null()).stderr(Stdio::null());
        if !command.status()?.success() {
            return Err(format!("{name} does not compile").into());
        }
        least = least.min(children_seconds()? - before);
    }
    Ok(least)
}

fn main() -> Result<(), Box<dyn Error>> {
    let filter = std::env::args().skip(1).find(|word| !word.starts_with('-')).unwrap_or_default();
    let folder = tempfile::tempdir()?;
    let mut steep = Vec::new();
    println!("| Shape | Size | Seconds | At {FACTOR} times the size | Ratio |\n|---|--:|--:|--:|--:|");
    for &(name, size, source) in SHAPES.iter().filter(|shape| shape.0.contains(&filter)) {
        let small = seconds(name, &source(size), folder.path())?;
        let large = seconds(name, &source(FACTOR * size), folder.path())?;
        println!("| `{name}` | {size} | {small:.2} | {large:.2} | {:.1} |", large / small);
        if large > GOAL * small {
            steep.push(name);
        }
    }
    if steep.is_empty() { Ok(()) } else { Err(format!("faster than the input: {}", steep.join(", ")).into()) }
}
