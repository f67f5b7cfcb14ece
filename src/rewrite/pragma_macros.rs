//! Expands the macros in defined pragmas. Clang leaves those in a pragma that it does not know, so it is asked again.

use super::Plan;
use super::definitions::Definitions;
use crate::source::Stream;
use crate::source::align::Aligner;
use crate::syntax::literal::one_line;
use std::cell::LazyCell;

/// Runs the preprocessor on a text.
pub type Expand<'e> = dyn Fn(&[u8]) -> Result<Vec<u8>, String> + 'e;

/// What follows a name of the pragma's own while macros are expanded, and what parts one pragma from the next.
const OWN: &str = "__umlaut_own";
const BOUNDARY: &str = "__umlaut_boundary";
/// What a macro expands to whose definition is not known, before its name.
const UNKNOWN: &str = "__umlaut_unknown";

/// The pragmas that definitions claim, each with its text after `#pragma`.
pub fn claimed(stream: &Stream, definitions: &Definitions) -> Vec<(usize, String)> {
    let with_text = (0..stream.len()).filter_map(|token| Some((token, stream.pragma_text(token)?)));
    with_text.filter(|(token, text)| definitions.claims_pragma(text, *token)).collect()
}

/// The text of each of those with its macros expanded, or why it has none.
pub fn expand_macros(
    stream: &Stream,
    aligner: &Aligner,
    definitions: &Definitions,
    pragmas: &[(usize, String)],
    expand: &Expand,
) -> Result<Vec<Result<String, String>>, String> {
    let (mut question, mut asked, mut done) = (Vec::new(), Vec::new(), 0);
    let popped = LazyCell::new(|| aligner.popped_macros());
    let read = pragmas.iter().enumerate().filter(|(_, (token, text))| !definitions.ignores_pragma(text, *token));
    for (index, (token, text)) in read {
        let names = definitions.names_in_pragma(text, *token);
        let is_macro = |name: &str| aligner.is_macro(name, *token) || popped.iter().any(|one| one == name);
        if !names.iter().any(|&(name, _, is_own)| !is_own && is_macro(name)) {
            continue;
        }
        let mut protected = text.clone();
        names.iter().rev().filter(|name| name.2).for_each(|&(_, end, _)| protected.insert_str(end, OWN));
        question.extend(stream.directives_until(done, *token));
        for name in popped.iter().filter(|name| aligner.has_changed(name, *token)) {
            question.extend(format!("#undef {name}\n#define {name} {UNKNOWN} {name}\n").bytes());
        }
        let line = stream.position(*token).0.max(1);
        question.extend(format!("#line {line}\n{BOUNDARY} {protected} {BOUNDARY}\n").bytes());
        asked.push(index);
        done = *token + 1;
    }
    let mut texts: Vec<_> = pragmas.iter().map(|(_, text)| Ok(text.clone())).collect();
    let answer = if asked.is_empty() { String::new() } else { one_line(&expand(&question)?) };
    let answers: Vec<_> = answer.split(BOUNDARY).skip(1).step_by(2).collect();
    if answers.len() != asked.len() {
        return Err("the call of one is not closed".into());
    }
    for (index, answer) in asked.into_iter().zip(answers) {
        let unknown = answer
            .split_once(UNKNOWN)
            .and_then(|(_, rest)| popped.iter().find(|name| rest.trim_start().starts_with(*name)));
        texts[index] = match unknown {
            Some(name) => {
                Err(format!("this pragma cannot use the macro '{name}', which '#pragma pop_macro' may have changed"))
            }
            None => Ok(answer.replace(OWN, "").trim().into()),
        };
    }
    Ok(texts)
}

/// Each line of a stream that is a defined pragma, with what it expands to. Errors are left for the compile.
pub fn expanded_pragmas<'s>(stream: &'s Stream, aligner: &mut Aligner, expand: &Expand) -> Vec<(&'s [u8], String)> {
    let definitions = Definitions::read(stream, aligner, &mut Plan::default());
    let pragmas = claimed(stream, &definitions);
    let texts = expand_macros(stream, aligner, &definitions, &pragmas, expand).unwrap_or_default();
    let line = |((token, written), text): ((usize, String), Result<String, _>)| {
        (stream.bytes(token), format!("#pragma {}", text.unwrap_or(written)))
    };
    pragmas.into_iter().zip(texts).map(line).collect()
}
