//! Chooses the reader for each subject, and has libclang parse the unit when it is first needed.

use super::Stream;
use super::ast::libclang::Cursor;
use super::ast::text::{Hidden, TELLTALE, skip_bodies, unexport};
use super::ast::{Tree, UNSEEN};
use super::flow::FlowTokens;
use super::model::{self, Subject};
use super::occurrences::within;
use super::skeleton::{Misplaced, Owner, Scope, Skeleton};
use super::tokens::{Suits, TokenReader, Told};
use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;
use std::ops::Range;
use std::rc::Rc;

/// Who says what a specifier stands on.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Reader {
    /// The tokens where they have only one reading, and libclang elsewhere.
    #[default]
    Tokens,
    Libclang,
    /// Both, and it is an error if they differ.
    Both,
}

/// Runs libclang on a text. The reason is for `-v`.
pub type Parse<'p> = dyn Fn(&[u8], &str) -> Result<Cursor, String> + 'p;

/// Why a specifier has no subject.
pub struct Refusal {
    pub reason: String,
    /// Where a directive that needs no subject can go all the same.
    pub place: Option<model::Place>,
}

pub struct Subjects<'s> {
    pub(super) stream: &'s Stream,
    pub(super) tokens: TokenReader<'s>,
    pub(super) reader: Reader,
    hidden: &'s Hidden,
    /// The first token of each run.
    pub(super) runs: Vec<usize>,
    parse: &'s Parse<'s>,
    /// With the bodies that hold a specifier.
    tree: OnceCell<Option<Tree<'s>>>,
    /// With every body outside system headers too.
    wider_tree: OnceCell<Option<Tree<'s>>>,
    /// By offset, what clang says of a [`TELLTALE`] in place of each run.
    complaints: OnceCell<Option<HashMap<usize, String>>>,
    /// Where libclang was needed and could not be run, and why.
    failure: RefCell<Option<(usize, String)>>,
    pub(super) flow: OnceCell<FlowTokens>,
    /// By their first tokens.
    pub(super) declarations: RefCell<HashMap<usize, Rc<model::Declaration>>>,
}

impl<'s> Subjects<'s> {
    pub fn new(stream: &'s Stream, hidden: &'s Hidden, reader: Reader, parse: &'s Parse<'s>) -> Self {
        let (tokens, runs) = (TokenReader::new(stream), hidden.runs.iter().map(|run| run.start).collect());
        let (tree, wider_tree, complaints, failure, flow, declarations) = Default::default();
        Self { stream, tokens, reader, hidden, runs, parse, tree, wider_tree, complaints, failure, flow, declarations }
    }

    /// The token at which libclang was needed and could not be run, with a message.
    pub fn failure(&self) -> Option<(usize, String)> {
        self.failure.borrow().clone()
    }

    /// Whether a token is in one of our specifiers.
    pub(super) fn is_hidden(&self, token: usize) -> bool {
        let index = self.runs.partition_point(|&start| start <= token);
        self.hidden.runs[..index].last().is_some_and(|run| run.contains(&token))
    }

    /// A token that no subject lies before.
    pub(super) fn first_of_interest(&self) -> usize {
        let pushed = self.hidden.pushed.first().map(|span| self.stream.token_at(span.start));
        let first =
            self.runs.first().copied().into_iter().chain(pushed).chain(self.hidden.first_other).min().unwrap_or(0);
        self.stream.enclosing(first).last().unwrap_or(first)
    }

    /// Parses the unit, with the bodies that hold a specifier and those that `matter`.
    pub(super) fn parse(&self, token: usize, reason: &str, matter: impl Fn(&Range<usize>) -> bool) -> Option<Tree<'s>> {
        self.run_libclang(token, reason, &self.text(matter)).map(|cursor| Tree::new(self.stream, cursor))
    }

    fn text(&self, matter: impl Fn(&Range<usize>) -> bool) -> Vec<u8> {
        let stream = self.stream;
        let pushed = self.hidden.pushed.first().map(|span| stream.token_at(span.start));
        let is_pragma = |&at: &usize| matches!(stream.pragma_words(at)[..], ["clang", "attribute", ..]);
        let under_pragmas = pushed.map_or(0..0, |first| first..(first..stream.len()).rfind(is_pragma).unwrap_or(first));
        let mut text = self.hidden.text(stream);
        skip_bodies(stream, &mut text, |body| {
            !within(&self.runs, body).is_empty() || under_pragmas.contains(&(body.end - 1)) || matter(body)
        });
        unexport(stream, &mut text);
        text
    }

    fn run_libclang(&self, token: usize, reason: &str, text: &[u8]) -> Option<Cursor> {
        let fail = |why: String| {
            let message = format!("libclang is needed here, as {reason}, but {why}");
            self.failure.borrow_mut().get_or_insert((token, message));
        };
        (self.parse)(text, reason).map_err(fail).ok()
    }

    /// `token` and `reason` say what needs it.
    pub(super) fn tree(&self, token: usize, reason: &str) -> Option<&Tree<'s>> {
        // The use of a decorated type may lie in a body that has no specifier.
        let is_body = |&open: &usize| self.stream.word(open) == "{" && self.tokens.scope_of(open) == Some(Scope::Block);
        let function = |open: usize| self.tokens.start_of(open).unwrap_or(open)..self.stream.after(open);
        let body = self.stream.enclosing(token).filter(is_body).last();
        if body.is_some_and(|open| within(&self.runs, &function(open)).is_empty()) {
            return self.wider_tree(token, reason);
        }
        self.tree.get_or_init(|| self.parse(token, reason, |_| false)).as_ref()
    }

    pub(super) fn wider_tree(&self, token: usize, reason: &str) -> Option<&Tree<'s>> {
        let is_users = |body: &Range<usize>| !self.stream.segment(body.start).is_system;
        self.wider_tree.get_or_init(|| self.parse(token, reason, is_users)).as_ref()
    }

    /// The subjects of the specifiers at `run`: several if it stands before several declarators.
    pub fn of(&self, run: &Range<usize>, suits: Suits) -> Result<Vec<Subject>, Refusal> {
        match self.skeleton(run, suits) {
            Ok(skeleton) => Ok(self.describe(&skeleton, run)),
            Err(Misplaced { reason, place }) => {
                Err(Refusal { reason, place: place.map(|place| self.describe_place(&place)) })
            }
        }
    }

    pub(super) fn skeleton(&self, run: &Range<usize>, suits: Suits) -> Result<Skeleton, Misplaced> {
        let by_tokens = || self.tokens.read(run.clone(), suits);
        let by_tree = |reason| match self.tree(run.start, reason).ok_or(UNSEEN)?.read(run.clone()) {
            // The tree may also show only what is around the subject, such as the class whose base holds a lambda.
            Err(misplaced) if misplaced.reason == UNSEEN || self.tokens.scope_at(run.start) == Some(Scope::Block) => {
                let told = self.told(run).filter(|&told| told != Told::Function || misplaced.reason == UNSEEN);
                told.and_then(|told| self.tokens.read_as(run.clone(), told)).ok_or(misplaced)
            }
            other => other,
        };
        if self.reader == Reader::Tokens {
            return by_tokens().map_or_else(|| by_tree("a subject has more than one reading"), Ok);
        }
        match (by_tree("an option asks for it"), by_tokens()) {
            (Err(misplaced), Some(skeleton)) if misplaced.reason == UNSEEN => Ok(skeleton),
            (theirs, Some(ours)) if self.reader == Reader::Both && theirs.as_ref() != Ok(&ours) => {
                Err(format!("the readers differ: the tokens give {ours:?}, and libclang {theirs:?}").as_str().into())
            }
            (theirs, _) => theirs,
        }
    }

    /// What clang takes the subject of a run for, where libclang's tree does not show it.
    fn told(&self, run: &Range<usize>) -> Option<Told> {
        let offset = |token: usize| self.stream.tokens[token].span().start;
        let complaints = self.complaints.get_or_init(|| {
            let mut text = self.text(|_| false);
            for start in self.runs.iter().map(|&token| offset(token)) {
                text.get_mut(start..start + TELLTALE.0.len())?.copy_from_slice(TELLTALE.0.as_bytes());
            }
            Some(self.run_libclang(run.start, "its tree leaves a subject out", &text)?.errors().into_iter().collect())
        });
        match complaints.as_ref().filter(|_| !run.is_empty())?.get(&offset(run.start)) {
            None => Some(Told::Function),
            Some(text) if text.ends_with("cannot be applied to a statement") => Some(Told::Statement),
            Some(text) => text.ends_with("only applies to functions").then_some(Told::Object),
        }
    }

    /// The definition of a function template, if clang drops the attributes of this declaration of it: one that comes
    /// after the definition, or is a friend's.
    pub fn unreached_definition(&self, function: &model::Function) -> Option<Rc<model::Function>> {
        let (stream, name) = (self.stream, function.name.token);
        let is_out_of_reach = |definition: usize| definition < name || function.declaration.has("friend");
        let may_define = |&at: &usize| {
            is_out_of_reach(at)
                && stream.word(stream.skip_attributes(at + 1)) == "("
                && stream.word(stream.find(at, &[";", "{"])) == "{"
        };
        if function.signature.body.is_some()
            || !function.may_follow_declaration
            || !stream.namesakes(name).iter().any(may_define)
        {
            return None;
        }
        let tree = self.tree(name, "a template is declared again")?;
        let own = tree.token_of(&tree.declared_at(name)?.cursor.definition()?);
        let run = Some(own..own).filter(|_| is_out_of_reach(own))?;
        match self.describe(&tree.read(run.clone()).ok()?, &run).pop()? {
            Subject::Function(definition) => Some(definition),
            _ => None,
        }
    }

    pub(super) fn describe(&self, skeleton: &Skeleton, run: &Range<usize>) -> Vec<Subject> {
        vec![match skeleton {
            Skeleton::Statement(tokens) => Subject::Statement(self.describe_statement(tokens.clone())),
            Skeleton::Closure(body) => Subject::Closure(self.stream.block(*body)),
            Skeleton::Declared(declaration, chosen) => {
                return chosen.clone().map(|index| self.describe_declarator(declaration, index, run)).collect();
            }
            Skeleton::Parameter(Owner::Closure(signature), index) => {
                Subject::Parameter(self.describe_signature(signature, run), *index, None)
            }
            Skeleton::Parameter(Owner::Function(declaration, declarator), index) => {
                let function = self.describe_function(declaration, *declarator, run);
                Subject::Parameter(function.signature.clone(), *index, Some(function))
            }
            Skeleton::Class(class) => Subject::Class(self.describe_class(class)),
            Skeleton::Other(place) => Subject::Other(self.describe_place(place)),
        }]
    }

    /// What clang would put the attributes of `#pragma clang attribute` on.
    pub fn pushed_onto(&self, pragma: usize) -> Vec<Subject> {
        let stream = self.stream;
        let Some(tree) = self.tree(pragma, "a pragma pushes a directive") else { return Vec::new() };
        let mut subjects = Vec::new();
        for token in tree.pushed_onto(stream.tokens[pragma].span(), pragma..stream.len()) {
            let run = token..token;
            subjects.extend(tree.read(run.clone()).iter().flat_map(|skeleton| self.describe(skeleton, &run)));
        }
        subjects
    }
}
