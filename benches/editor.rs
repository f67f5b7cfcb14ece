//! What `umlaut lsp` adds to clangd's delay. Both get the same edits in turn, on the same code. For clangd alone, that has no directives.

use lsp_server::{Message, Notification, Request};
use serde_json::{Value, json};
use std::io::BufReader;
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::{Duration, Instant};

const ROUNDS: i32 = 41;
const CLANGD: &str = "clangd-22";

struct Server {
    child: Child,
    output: BufReader<ChildStdout>,
    uri: String,
    text: String,
}

impl Server {
    fn start(command: &[&str], file: &Path, text: String) -> Self {
        std::fs::write(file, &text).unwrap();
        let mut child = Command::new(command[0]);
        child.args(&command[1..]).args(["--log=error", "--background-index=false"]).stderr(Stdio::null());
        let mut child = child.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().expect("the server starts");
        let output = BufReader::new(child.stdout.take().unwrap());
        let mut server = Self { child, output, uri: format!("file://{}", file.display()), text };
        server.ask("initialize", json!({"capabilities": {}}));
        let item = json!({"uri": server.uri, "languageId": "cpp", "version": 0, "text": server.text});
        server.notify("textDocument/didOpen", json!({"textDocument": item}));
        server.diagnostics(0, |all| all.is_empty());
        server
    }

    fn notify(&mut self, method: &str, params: Value) {
        Message::from(Notification::new(method.into(), params)).write(self.child.stdin.as_mut().unwrap()).unwrap();
    }

    fn ask(&mut self, method: &str, params: Value) {
        Message::from(Request::new(1.into(), method.into(), params)).write(self.child.stdin.as_mut().unwrap()).unwrap();
        while !matches!(Message::read(&mut self.output).unwrap().expect("it answers"), Message::Response(_)) {}
    }

    fn diagnostics(&mut self, version: i32, is_wanted: impl Fn(&[Value]) -> bool) {
        while !matches!(
            Message::read(&mut self.output).unwrap().expect("it reports"),
            Message::Notification(note) if note.params["version"] == version && is_wanted(note.params["diagnostics"].as_array().unwrap())
        ) {}
    }

    fn change(&mut self, version: i32, last_line: &str) {
        let changes = json!([{"text": format!("{}{last_line}", self.text)}]);
        self.notify(
            "textDocument/didChange",
            json!({"textDocument": {"uri": self.uri, "version": version}, "contentChanges": changes}),
        );
    }

    /// From a keystroke to its completions, and from another to its error.
    fn round(&mut self, round: i32) -> [Duration; 2] {
        let line = format!("int use{round}(std::vector<int> v) {{ return v.s");
        let position = json!({"line": self.text.lines().count(), "character": line.len()});
        let start = Instant::now();
        self.change(2 * round, &line);
        self.ask("textDocument/completion", json!({"textDocument": {"uri": self.uri}, "position": position}));
        let completed = start.elapsed();
        self.diagnostics(2 * round, |all| !all.is_empty());
        let start = Instant::now();
        self.change(2 * round + 1, &format!("int use{round}() {{ return missing; }}"));
        self.diagnostics(2 * round + 1, |all| !all.is_empty());
        [completed, start.elapsed()]
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.ask("shutdown", Value::Null);
        self.notify("exit", Value::Null);
        _ = self.child.wait();
    }
}

fn source(has_directives: bool) -> String {
    let [function, hint] = ["[[llvm::function::attribute::nosync]]", "[[llvm::metadata::loop::unroll::count(2)]]"]
        .map(|one| if has_directives { one } else { "" });
    let one = |index| {
        format!(
            "{function} void scale{index}(std::vector<int> &all) {{\n  {hint} for (int &one : all)\n    one *= {index};\n}}\n"
        )
    };
    // clangd would warn of a header that is not used.
    let start = "#include <algorithm>\n#include <string>\n#include <vector>\nstd::string name(std::max(1, 2), 'x');\n";
    start.to_owned() + &String::from_iter((0..250).map(one))
}

fn median(mut times: Vec<Duration>) -> f64 {
    times.sort();
    times[times.len() / 2].as_secs_f64() * 1000.0
}

fn main() {
    let folder = tempfile::tempdir().unwrap();
    let mut plain = Server::start(&[CLANGD], &folder.path().join("plain.cpp"), source(false));
    let mut ours = Server::start(
        &[env!("CARGO_BIN_EXE_umlaut"), "lsp", "--clangd", CLANGD],
        &folder.path().join("ours.cpp"),
        source(true),
    );
    // Each indexes the standard library first.
    std::thread::sleep(Duration::from_secs(10));
    let rounds: Vec<_> = (1..=ROUNDS).map(|round| [plain.round(round), ours.round(round)]).collect();
    println!("{:<32} {:>9} {:>9} {:>6}", "from a keystroke to", "clangd", "umlaut", "ratio");
    for (index, what) in ["completions", "clang's error"].into_iter().enumerate() {
        let [plain, ours] = [0, 1].map(|side| median(rounds.iter().map(|round| round[side][index]).collect()));
        println!("{what:<32} {plain:>6.1} ms {ours:>6.1} ms {:>6.2}", ours / plain);
    }
    let typo = |round: i32| {
        let (version, start) = (2 * ROUNDS + 2 + round, Instant::now());
        ours.change(version, &format!("[[llvm::function::attribute::typo{round}]] void f();"));
        ours.diagnostics(version, |all| {
            all.iter().any(|one| one["message"].to_string().contains(&format!("typo{round}'")))
        });
        start.elapsed()
    };
    println!("{:<32} {:>9} {:>6.1} ms", "umlaut's error", "", median((0..ROUNDS).map(typo).collect()));
}
