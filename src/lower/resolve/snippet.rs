//! The IR text of a pseudo-intrinsic, as a function of its own. LLVM's parser picks an intrinsic's overload.

use crate::catalog::Operation;
use crate::clang::Compiler;
use crate::clang::upgrade::{Upgrade, upgrade};
use crate::diagnostic::{Diagnostic, nearest, suggestion};
use crate::ir::text::{ParseError, intrinsic_id, quote};
use crate::ir::{Module, Type};
use crate::llvm;
use crate::lower::task::Task;
use crate::release::directives;

/// The module that a snippet is for, and the compiler that made it.
#[derive(Clone, Copy)]
pub struct Host<'h, 'c> {
    pub module: &'h Module<'c>,
    pub compiler: Option<&'h Compiler>,
}

/// Text, with where each of its bytes is in the user's string.
#[derive(Default)]
struct Mapped {
    text: String,
    offsets: Vec<usize>,
}

impl Mapped {
    fn add(&mut self, text: &str, offset: usize) {
        self.text += text;
        self.offsets.resize(self.text.len(), offset);
    }

    fn offset(&self, line: usize, column: usize) -> Option<usize> {
        let start: usize = self.text.split_inclusive('\n').take(line).map(str::len).sum();
        self.offsets.get(start + column).or(self.offsets.last()).copied()
    }
}

const RETIRED: &str = "cannot be upgraded with these types";

/// What is wrong, and where in the user's string.
type Fault = (String, Option<usize>);

fn list(types: &[Type], with_names: bool) -> String {
    let one = |(index, ty)| if with_names { format!("{ty} %{index}") } else { format!("{ty}") };
    types.iter().enumerate().map(one).collect::<Vec<_>>().join(", ")
}

/// Whether a line belongs outside the function.
fn is_top_level(line: &str) -> bool {
    ["declare ", "attributes ", "@", "!"].iter().any(|start| line.trim_start().starts_with(start))
}

/// The user's text as a module, with `$T0` and `$R` filled in.
fn wrap(body: &str, name: &str, parameters: &[Type], result: Type) -> Result<Mapped, Fault> {
    let (mut inside, mut outside, mut at) = (Mapped::default(), Mapped::default(), 0);
    inside.add(&format!("define {result} @{name}({}) {{\n", list(parameters, true)), 0);
    // An entry block without a label would take the number after the parameters.
    let mut code = body.lines().filter(|line| !is_top_level(line) && !line.trim_start().starts_with(';'));
    if !code.find_map(|line| line.split_whitespace().next()).is_some_and(|word| word.ends_with(':')) {
        inside.add(if body.contains("entry:") { "umlaut.entry:\n" } else { "entry:\n" }, 0);
    }
    for line in body.split_inclusive('\n') {
        let (out, end) = (if is_top_level(line) { &mut outside } else { &mut inside }, at + line.len());
        let (mut is_quoted, mut is_comment) = (false, false);
        while let Some(character) = body[at..end].chars().next() {
            let rest = &body[at..end];
            let word = rest.strip_prefix('$').filter(|_| !is_quoted && !is_comment).unwrap_or_default();
            let word = word.split(|next: char| !next.is_ascii_alphanumeric()).next().unwrap_or_default();
            let ty = match word.strip_prefix('T').and_then(|digits| digits.parse::<usize>().ok()) {
                Some(index) => Some(*parameters.get(index).ok_or((format!("'${word}' names no parameter"), Some(at)))?),
                None => (word == "R").then_some(result),
            };
            out.add(&ty.map_or(character.into(), |ty| ty.to_string()), at);
            is_quoted ^= character == '"';
            is_comment |= character == ';' && !is_quoted;
            at += character.len_utf8() + ty.map_or(0, |_| word.len());
        }
    }
    inside.add("\n}\n", body.trim_end().len().saturating_sub(1));
    inside.text += &outside.text;
    inside.offsets.extend(outside.offsets);
    Ok(inside)
}

fn parse_snippet<'c>(
    host: Host<'_, 'c>,
    body: &str,
    name: &str,
    parameters: &[Type<'c>],
    result: Type<'c>,
) -> Result<Module<'c>, Fault> {
    let source = wrap(body, name, parameters, result)?;
    let is_name = |next: char| next.is_ascii_alphanumeric() || matches!(next, '.' | '_');
    let mut unknown = None;
    for (at, _) in body.match_indices("llvm.").filter(|&(at, _)| body[..at].trim_end_matches('"').ends_with('@')) {
        let intrinsic = body[at..].split(|next| !is_name(next)).next().unwrap_or_default();
        if intrinsic.starts_with("llvm.dbg.") {
            return Err(("debug information is clang's to write".into(), Some(at)));
        }
        if intrinsic_id(intrinsic) == 0 {
            unknown = unknown.or(Some((intrinsic, at)));
        }
    }
    let text = host.module.text_beside(&source.text);
    let parse = |text: &[u8]| Module::parse(host.module.owner(), text);
    let parsed = match (unknown, host.compiler) {
        (None, _) => parse(text.as_bytes()),
        (Some((intrinsic, at)), None) => return Err((format!("unknown intrinsic '{intrinsic}'"), Some(at))),
        (Some((intrinsic, at)), Some(compiler)) => {
            match upgrade(compiler, &host.module.triple(), &text).map_err(|error| (error.to_string(), Some(at)))? {
                Upgrade::Done(upgraded) => parse(&upgraded),
                Upgrade::Refused(report) => Err(report),
                Upgrade::Unverified => parse(text.as_bytes()),
                Upgrade::Crashed => return Err((format!("the retired intrinsic '{intrinsic}' {RETIRED}"), Some(at))),
            }
        }
    };
    let module = parsed.map_err(|report| {
        let error = ParseError::read(&report);
        let offset = source.offset(error.line, error.column);
        let is_at_end =
            source.text.lines().nth(error.line) == Some("}") && error.message.contains("instruction opcode");
        (if is_at_end { "it must end in a terminator, such as 'ret'".into() } else { error.message }, offset)
    })?;
    // An older parser takes an unknown intrinsic for a function of that name.
    let is_unknown = |name: &String| name.starts_with("llvm.") && intrinsic_id(name) == 0;
    if let Some(name) = module.functions().into_iter().map(|function| function.name()).find(is_unknown) {
        return Err((format!("unknown intrinsic '{name}'"), body.find(&name)));
    }
    // Operands that must be constant are still parameters here. They are checked at each call.
    let report = module.verify().err().unwrap_or_default();
    let mut lines = report.lines().skip_while(|line| {
        line.starts_with([' ', '\t'])
            || line.contains("immarg")
            || !line.starts_with(char::is_alphabetic)
            || line.contains(" %")
    });
    let Some(complaint) = lines.next() else { return Ok(module) };
    let defined = lines
        .take(2)
        .filter_map(|line| line.trim().split_once(" = "))
        .last()
        .and_then(|(value, _)| body.find(&format!("{value} =")));
    Err((complaint.trim_end_matches('!').into(), defined))
}

fn intrinsic_snippet<'c>(
    host: Host<'_, 'c>,
    intrinsic: &str,
    name: &str,
    parameters: &[Type<'c>],
    result: Type<'c>,
) -> Result<Module<'c>, String> {
    let parse = |ty: String| {
        let call = format!("call {ty} @{}({})", quote(intrinsic.as_bytes()), list(parameters, true));
        let body = if result.is_void() {
            format!("{call}\nret void")
        } else {
            format!("%result = {call}\nret {result} %result")
        };
        parse_snippet(host, &body, name, parameters, result)
    };
    // The C API does not tell how many operands come before the `...` of an intrinsic that has one.
    let variadic = |fixed: usize| {
        parse(format!("{result} ({}{}...)", list(&parameters[..fixed], false), if fixed > 0 { ", " } else { "" })).ok()
    };
    let is_known = intrinsic_id(intrinsic) != 0;
    let parsed = intrinsic.starts_with("llvm.").then(|| {
        parse(result.to_string())
            .or_else(|why| (0..=parameters.len()).filter(|_| is_known).find_map(variadic).ok_or(why))
    });
    let signature = format!("{result} ({})", list(parameters, false));
    match parsed {
        Some(Ok(module)) => {
            let mut chosen = module
                .functions()
                .into_iter()
                .map(|one| one.name())
                .filter(|one| intrinsic_id(one) == intrinsic_id(intrinsic) && *one != name);
            match chosen.find(|chosen| !format!("{chosen}.").starts_with(&format!("{intrinsic}."))) {
                Some(chosen) => {
                    Err(format!("'{intrinsic}' does not take the types '{signature}', which give '{chosen}'"))
                }
                None => Ok(module),
            }
        }
        Some(Err((why, _))) if is_known => {
            let right = host.module.parse_beside("")?.describe_intrinsic(intrinsic);
            Err(format!("the signature '{signature}' does not fit the intrinsic '{intrinsic}': {why}; it is '{right}'"))
        }
        Some(Err((why, _))) if why.ends_with(RETIRED) => {
            Err(format!("the signature '{signature}' does not fit the intrinsic '{intrinsic}': {why}"))
        }
        _ => {
            let names = host.module.intrinsic_names();
            let near = |name: &str| nearest(name, names.iter().map(String::as_str), 3);
            let hint = near(intrinsic)
                .or_else(|| near(&format!("llvm.{intrinsic}")))
                .or_else(|| near(intrinsic.rsplit_once('.')?.0));
            Err(format!("unknown intrinsic '{intrinsic}'{}", suggestion(hint)))
        }
    }
}

/// A module that defines `name`, with the first of `results` that the text allows.
pub fn snippet<'c>(
    host: Host<'_, 'c>,
    task: &Task<'c>,
    name: &str,
    parameters: &[Type<'c>],
    results: &[Type<'c>],
) -> Result<Module<'c>, Diagnostic> {
    let text = task.arguments[0].string();
    let one = |&result: &Type<'c>| match task.operation() {
        Some(Operation::Intrinsic) => {
            let intrinsic = directives::intrinsic(&text, llvm::release());
            intrinsic_snippet(host, &intrinsic, name, parameters, result).map_err(|why| task.origin.error(why))
        }
        _ => parse_snippet(host, &text, name, parameters, result).map_err(|(why, string_offset)| Diagnostic {
            string_offset,
            ..task.origin.error(format!("invalid inline IR: {why}"))
        }),
    };
    one(&results[0]).or_else(|error| results[1..].iter().find_map(|result| one(result).ok()).ok_or(error))
}
