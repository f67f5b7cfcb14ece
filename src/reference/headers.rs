//! The entries of the bundled headers, read from their text.

use super::entry::Entry;
use crate::catalog::Subject;
use crate::driver::headers;
use crate::rewrite::{Form, Outline};
use crate::source::File;
use crate::source::directive_lines::{directive, is_name, lines, span};
use indexmap::IndexMap;

/// What their own definitions are made of, and users do not write.
const PRIVATE: [&str; 3] = ["detail::", "vitis::", "umlaut::entry_point"];

/// These repeat a vendor's names, which the vendor's manual explains. Their comments are about the IR.
const OF_VENDORS: [&str; 4] =
    ["umlaut/detail/intel_attributes", "umlaut/detail/intel_opencl", "umlaut/vitis_", "umlaut/sycl_"];

pub fn entries() -> Vec<Entry> {
    let mut all = IndexMap::new();
    for (path, text) in headers::all() {
        let header = match path.to_string_lossy() {
            name if name.starts_with("umlaut/detail/intel_") => "umlaut/intel_fpga.hpp".into(),
            name if name.matches('/').count() == 1 => name.into_owned(),
            _ => continue,
        };
        let file = File::new(text.into());
        let is_public = |one: &Outline| one.form != Form::Label && !PRIVATE.iter().any(|part| one.title.contains(part));
        let definitions =
            Outline::all_in(&header, &file).into_iter().filter(is_public).map(|one| of_definition(&one, text));
        for entry in definitions.chain(declarations(&file, text)).chain(macros(&file, text)) {
            let is_explained = !OF_VENDORS.iter().any(|start| path.to_string_lossy().starts_with(start));
            let meaning = if is_explained { entry.meaning } else { String::new() };
            let entry = Entry { meaning, header: Some(header.clone()), ..entry };
            all.entry((header.clone(), entry.signature.clone())).or_insert(entry);
        }
    }
    all.into_values().collect()
}

/// `text` is that of its file.
pub fn of_definition(outline: &Outline, text: &str) -> Entry {
    let usage = &outline.usage;
    let example = match (outline.form, outline.subject) {
        (Form::Attribute, Some(Subject::Loop)) => format!("{usage} for (int i = 0; i < n; ++i) work(i);"),
        (Form::Attribute, Some(Subject::Statement)) => format!("{usage} *p = 0;"),
        (Form::Attribute, Some(Subject::Function)) => format!("{usage} int *f(long n);"),
        (Form::Attribute, Some(Subject::Parameter)) => format!("void f({usage} T value);"),
        (Form::Attribute, Some(Subject::Variable)) => format!("{usage} T variable;"),
        (Form::Attribute, Some(Subject::Field)) => format!("struct S {{ {usage} T field; }};"),
        (Form::Attribute, Some(Subject::Type)) => format!("using Alias {usage} = T;"),
        (Form::Attribute, Some(Subject::Pointee)) => format!("int {usage} *p;"),
        (Form::Attribute | Form::Pragma | Form::Builtin, _) => usage.clone(),
        _ => String::new(),
    };
    let meaning = outline.alias.as_ref().map(|old| format!("Another name for `#pragma {old}`."));
    Entry {
        name: outline.title.clone(),
        signature: outline.signature.clone(),
        meaning: meaning.unwrap_or_else(|| comment_above(text, outline.location.line)),
        header: None,
        example,
    }
}

/// The `//` comment above a line. One comment may be for several lines that follow each other.
fn comment_above(text: &str, line: u32) -> String {
    let above = text.lines().take(line as usize).map(str::trim).collect::<Vec<_>>().into_iter().rev();
    let rest = above.skip_while(|line| !line.is_empty() && !line.starts_with("//") && !line.starts_with("/*"));
    let text_of = |line: &str| {
        Some(line.strip_prefix("//").or(line.strip_prefix("/*"))?.trim_matches(['/', '*', ' ']).to_owned())
    };
    let mut comment: Vec<_> = rest.map_while(text_of).collect();
    comment.reverse();
    comment.join(" ")
}

fn line_of(file: &File, token: usize) -> u32 {
    file.lines().position(file.tokens()[token].start).0
}

/// The macros that have a `/** … */` comment.
fn macros(file: &File, text: &str) -> Vec<Entry> {
    let is_described =
        |token: usize| text.lines().nth(line_of(file, token) as usize - 2).is_some_and(|line| line.starts_with("/**"));
    let read = |line: std::ops::Range<usize>| {
        let name = line.start + 2;
        let has_list = file.word(name + 1) == "(" && file.tokens()[name].end == file.tokens()[name + 1].start;
        let last = (name..line.end).find(|&at| !has_list || file.word(at) == ")").unwrap_or(name);
        let comment = comment_above(text, line_of(file, name));
        let (meaning, example) = comment.split_once(" Example: ").unwrap_or((&comment, ""));
        let signature = text[span(file, name..last + 1)].into();
        Entry {
            name: file.word(name).into(),
            signature,
            meaning: meaning.into(),
            header: None,
            example: example.into(),
        }
    };
    lines(file).filter(|line| directive(file, line) == "define" && is_described(line.start)).map(read).collect()
}

/// The functions and types in the namespace `umlaut`. It reads only the plain style that these headers keep to.
fn declarations(file: &File, text: &str) -> Vec<Entry> {
    let code = lines(file).filter(|line| file.word(line.start) != "#").flatten();
    let (mut scopes, mut head, mut found) = (Vec::<Option<&str>>::new(), Vec::new(), Vec::new());
    for at in code.filter(|&at| !file.word(at).starts_with("UMLAUT_")) {
        let word = file.word(at);
        if !matches!(word, "{" | "}" | ";") {
            head.push(at);
            continue;
        }
        let namespace = (head.len() == 2 && file.word(head[0]) == "namespace").then(|| file.word(head[1]));
        let names: Option<Vec<_>> = scopes.iter().copied().collect();
        let scope = names
            .filter(|names| names.first() == Some(&"umlaut") && !names.contains(&"detail") && !names.contains(&"raw"));
        if let (Some(scope), Some((name, end))) = (scope, name_in(file, &head)) {
            let parameters = if end > name { &text[span(file, name + 1..end + 1)] } else { "" };
            let parameters = parameters.split_whitespace().collect::<Vec<_>>().join(" ").replace("detail::", "");
            let path = format!("{}::{}", scope.join("::"), file.word(name));
            let meaning = comment_above(text, line_of(file, name));
            found.push(Entry {
                signature: path.clone() + &parameters,
                name: path,
                meaning,
                header: None,
                example: String::new(),
            });
        }
        match word {
            "{" => scopes.push(namespace),
            "}" => _ = scopes.pop(),
            _ => {}
        }
        head.clear();
    }
    found
}

/// The name that some tokens declare, and the last token of its parameters.
fn name_in(file: &File, head: &[usize]) -> Option<(usize, usize)> {
    let mut depth = 0;
    let mut outer = head.iter().copied().filter(|&at| {
        let before = depth;
        depth += match file.word(at) {
            "<" | "[" | "(" => 1,
            ">" | "]" | ")" => -1,
            ">>" => -2,
            _ => 0,
        };
        before == 0 || depth == 0
    });
    let name = outer.find(|&at| {
        let is_type = matches!(file.word(at - 1), "using" | "struct" | "class");
        is_name(file, at) && (is_type || file.word(at + 1) == "(" && !file.word(at).starts_with("__"))
    })?;
    Some((name, if file.word(name + 1) == "(" { outer.find(|&at| file.word(at) == ")")? } else { name }))
}
