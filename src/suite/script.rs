//! The keyword lines of one test, and the substitutions in its commands.

use libtest_mimic::Completion;
use std::collections::HashMap;
use std::path::Path;

/// The options of `%ir`, which prints the lowered, unoptimised IR.
const IR: &str = "-O2 -S -emit-llvm -Xclang -disable-llvm-passes -fno-discard-value-names -o -";
const KEYWORDS: [&str; 9] =
    ["RUN:", "REQUIRES:", "UNSUPPORTED:", "BECAUSE:", "XFAIL:", "TIMEOUT:", "DEFINE:", "REDEFINE:", "END."];

#[derive(Default)]
pub(super) struct Script {
    pub commands: Vec<Run>,
    pub requires: Vec<String>,
    pub unsupported: Vec<String>,
    pub fails_with: Vec<String>,
    pub timeout: Option<u32>,
    /// Why it needs a feature, or cannot do with one.
    reasons: HashMap<String, String>,
}

/// One command, which may have been continued over several lines.
pub(super) struct Run {
    pub line: usize,
    text: String,
}

impl Script {
    pub fn parse(text: &str) -> Result<Self, String> {
        let mut script = Self::default();
        let mut unfinished: Option<Run> = None;
        let mut last_features = Vec::new();
        for (line, text) in (1..).zip(text.lines()) {
            // As in lit, the first keyword of a line counts, wherever it stands.
            let first = KEYWORDS.iter().filter_map(|keyword| Some((text.find(keyword)?, *keyword))).min();
            let Some((start, keyword)) = first else { continue };
            let rest = text[start + keyword.len()..].trim();
            match keyword {
                "RUN:" => {
                    let mut run = unfinished.take().unwrap_or(Run { line, text: String::new() });
                    run.text += rest.strip_suffix('\\').unwrap_or(rest);
                    if rest.ends_with('\\') {
                        run.text.push(' ');
                        unfinished = Some(run);
                    } else {
                        script.commands.push(run);
                    }
                }
                "REQUIRES:" | "UNSUPPORTED:" => {
                    last_features = features(rest, line)?;
                    let list = if keyword == "REQUIRES:" { &mut script.requires } else { &mut script.unsupported };
                    list.extend_from_slice(&last_features);
                }
                "BECAUSE:" => script.reasons.extend(last_features.drain(..).map(|feature| (feature, rest.into()))),
                "XFAIL:" => script.fails_with.extend(features(rest, line)?),
                // With anything but a number, it is a prefix for FileCheck.
                "TIMEOUT:" => script.timeout = rest.parse().ok().or(script.timeout),
                "END." if rest.is_empty() => break,
                "DEFINE:" | "REDEFINE:" if rest.starts_with("%{") => {
                    return Err(format!("line {line}: '{keyword}' is not supported; set a shell variable instead"));
                }
                _ => {}
            }
        }
        match unfinished {
            Some(run) => Err(format!("line {}: the command ends in '\\', but no RUN line follows", run.line)),
            None if script.commands.is_empty() => Err("the file has no RUN line".into()),
            None => Ok(script),
        }
    }

    pub fn skipped(&self, feature: &str, why: String) -> Completion {
        Completion::ignored_with(self.reasons.get(feature).map_or(why.clone(), |reason| format!("{why}: {reason}")))
    }
}

fn features(list: &str, line: usize) -> Result<Vec<String>, String> {
    let names = list.split(',').map(str::trim).filter(|name| !name.is_empty());
    let checked = |name: &str| match name.contains([' ', '|', '&', '!', '(', '{']) {
        true => Err(format!("line {line}: '{name}' is not a feature's name; separate names by commas")),
        false => Ok(name.to_owned()),
    };
    names.map(checked).collect()
}

impl Run {
    /// The command with its substitutions made. A path is escaped to suit the quotes around it.
    pub fn expand(&self, file: &Path, scratch: &Path) -> String {
        let folder = file.parent().unwrap_or(file);
        let mut command = String::new();
        let mut quote = None;
        let mut characters = self.text.chars();
        while let Some(character) = characters.next() {
            let rest = characters.as_str();
            let (length, replacement) = match (character, rest.chars().next()) {
                ('%', Some('%')) => (1, "%".to_owned()),
                ('%', Some('s')) => (1, escape(file, quote)),
                ('%', Some('S' | 'p')) => (1, escape(folder, quote)),
                ('%', Some('t')) => (1, escape(scratch, quote)),
                ('%', _) if rest.starts_with("ir") => (2, format!("{} {IR}", compiler(rest, file))),
                ('\\', Some(next @ ('\\' | '"' | '\''))) if quote != Some('\'') => (1, format!("\\{next}")),
                _ => {
                    if quote == Some(character) {
                        quote = None;
                    } else if quote.is_none() && matches!(character, '"' | '\'') {
                        quote = Some(character);
                    }
                    (0, character.into())
                }
            };
            command += &replacement;
            characters = rest[length..].chars();
        }
        command
    }
}

/// What `%ir` runs, given the rest of its line in a test.
fn compiler(rest: &str, test: &Path) -> &'static str {
    let command = rest.split(['|', ';', '&']).next().unwrap_or_default().replace("-x ", "-x");
    let words: Vec<_> = command.split_whitespace().map(|word| word.trim_matches(['"', '\''])).collect();
    let is_c_file = |word: &&str| if *word == "%s" { test } else { Path::new(word) }.extension() == Some("c".as_ref());
    let is_c = match words.iter().rev().find_map(|word| word.strip_prefix("-x")) {
        Some(language) => language == "c",
        None => {
            words.iter().any(is_c_file) && !words.iter().any(|word| word.starts_with("-std=") && word.contains("++"))
        }
    };
    if is_c { "umlaut-cc" } else { "umlaut-cxx -std=c++20" }
}

/// `path` as bash reads it inside the quotes that are open.
fn escape(path: &Path, open: Option<char>) -> String {
    let path = path.to_string_lossy();
    match shlex::try_quote(&path) {
        Ok(quoted) if quoted != path => open.map_or(quoted.to_string(), |quote| format!("{quote}{quoted}{quote}")),
        _ => path.to_string(),
    }
}
