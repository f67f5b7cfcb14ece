//! Tells our attributes from clang's, and resolves ours to checked directives.

use super::Dialect;
use super::carriers::{Writer, integer_cast};
use super::definitions::{self, Context, Definitions, Expanded, Form, Target, Use};
use super::encode::encode;
use super::encoded::{Encoded, Value};
use crate::catalog::{self, Marker, Operation, Subject, integer_problem};
use crate::diagnostic::{Diagnostic, Origin, count, suggestion};
use crate::formula::{self, Datum};
use crate::source::align::Aligner;
use crate::source::specifiers::Entry;
use crate::source::{Stream, Subjects, Suits};
use crate::syntax::literal::{one_line, quote};
use crate::syntax::{Argument, Attribute, SyntaxError, lexer, parse_arguments, parse_attribute};
use std::collections::BTreeMap;

pub struct Resolver<'r, 's> {
    pub stream: &'s Stream,
    pub aligner: &'r mut Aligner<'s>,
    pub dialect: &'r Dialect,
    pub definitions: &'r Definitions,
}

#[derive(Default)]
pub struct Resolved {
    /// Clang's own attributes.
    pub kept: Vec<String>,
    pub directives: Vec<Encoded>,
    /// What a function's attributes send to its parameters, by index.
    pub on_parameters: BTreeMap<usize, Resolved>,
}

/// What resolving must know of a subject.
#[derive(Clone, Copy)]
pub struct Standing {
    pub subject: Subject,
    pub marker: Option<Marker>,
    /// For a function that is no lambda, how many parameters it has before any pack.
    pub parameters: Option<usize>,
    /// Whether statements can stand beside the use, as those that take the address of an object.
    pub has_room: bool,
}

impl Standing {
    pub fn on(subject: Subject) -> Self {
        Self {
            subject,
            marker: None,
            parameters: None,
            has_room: matches!(subject, Subject::Loop | Subject::Statement),
        }
    }
}

pub fn is_standalone(entry: &Entry) -> bool {
    catalog::find(&entry.path).is_some_and(|spec| spec.operation.is_standalone())
}

/// An attribute as it can stand in any specifier.
pub fn spell(entry: &Entry) -> String {
    entry.prefix.clone() + &one_line(&entry.text)
}

fn parse(entry: &Entry) -> Result<Attribute, SyntaxError> {
    let mut attribute = parse_attribute(&entry.text)?;
    if let Some(parts) = &entry.arguments {
        attribute.arguments.clear();
        for part in parts {
            attribute.arguments.extend(parse_arguments(part)?);
        }
    }
    Ok(Attribute { path: entry.path.clone(), ..attribute })
}

impl Resolver<'_, '_> {
    /// Gives an entry the key of the definition that it uses, where that is not its path.
    pub fn recognise(&self, entry: &mut Entry, is_gnu: bool) {
        let is_defined = |key: &String| self.definitions.is_defined(key, entry.tokens.start);
        let is_annotation = match is_gnu {
            true => entry.path == "annotate",
            false => matches!(entry.path.as_str(), "clang::annotate" | "_Clang::annotate"),
        };
        if is_annotation
            && let Ok(Attribute { arguments, .. }) = parse(entry)
            && let Some(Datum::Text(name)) = arguments.first().and_then(formula::fold_argument)
            && let Some(key) = Some(Form::Annotation.key(&String::from_utf8_lossy(&name))).filter(is_defined)
        {
            (entry.path, entry.arguments) = (key, Some(arguments[1..].iter().map(Argument::spell).collect()));
        } else if is_gnu && !is_defined(&entry.path) && is_defined(&format!("gnu::{}", entry.path)) {
            entry.path.insert_str(0, "gnu::");
        }
    }

    pub fn is_ours(&self, entry: &Entry) -> bool {
        entry.is_generic || self.claims(&entry.path, entry.tokens.start)
    }

    /// Whether an attribute is for us to take or refuse. Clang would only warn about a misspelt one.
    fn claims(&self, path: &str, token: usize) -> bool {
        path.split("::").count() > 2
            || path.starts_with("llvm::")
            || path.starts_with("umlaut::")
            || self.definitions.is_defined(path, token)
            || self.definitions.nearest(path, token).is_some()
    }

    pub fn suits<'u>(&self, uses: impl Iterator<Item = (&'u str, usize)> + Clone) -> Suits {
        let suit = |subject| uses.clone().all(|(path, token)| self.definitions.suits(path, subject, token));
        match (suit(Subject::Function), suit(Subject::Variable) || suit(Subject::Field)) {
            (true, false) => Suits::Function,
            (false, true) => Suits::Object,
            _ => Suits::Either,
        }
    }

    /// The marker that some attributes make of a function.
    pub fn marker_of_entries<'e>(&self, entries: impl Iterator<Item = &'e Entry>) -> Option<Marker> {
        entries.into_iter().find_map(|entry| {
            let token = entry.tokens.start;
            if !self.definitions.is_defined(&entry.path, token) {
                return marker_at(&entry.path);
            }
            self.marker(&plain_use(parse(entry).ok()?, Origin::default(), token))
        })
    }

    /// The same for one use of a definition.
    pub fn marker(&self, usage: &Use) -> Option<Marker> {
        let expansion = definitions::expand(self.definitions, usage, Subject::Function).ok()?;
        expansion.iter().find_map(|one| marker_at(&one.attribute.path))
    }

    /// Reports what is wrong with attributes whatever they stand on, as a pragma may put them on nothing.
    pub fn check_names(&mut self, entries: &[Entry], writer: &mut Writer) {
        for entry in entries.iter().filter(|entry| !self.definitions.is_defined(&entry.path, entry.tokens.start)) {
            let problem = parse(entry).err().map(|error| error.message);
            if let Some(message) = problem.or_else(|| self.unknown(&entry.path, None, entry.tokens.start)) {
                writer.plan.diagnostics.push(self.aligner.origin(entry.tokens.start..entry.path_end).error(message));
            }
        }
    }

    /// Parses one of our attributes.
    pub fn use_of(&mut self, entry: &Entry) -> Result<Use, Diagnostic> {
        let token = entry.tokens.start;
        let attribute = parse(entry).map_err(|error| {
            let index = lexer::tokens(entry.text.get(..error.offset).unwrap_or_default()).len();
            let last = entry.tokens.end.min(self.stream.len() - 1);
            Diagnostic::error(&self.aligner.location((token + index).min(last)), error.message)
        })?;
        Ok(plain_use(attribute, self.aligner.origin(token..entry.path_end), token))
    }

    /// Whether a use stands for nothing but attributes of clang's.
    pub fn is_only_clangs(&self, usage: &Use) -> bool {
        let expansion = definitions::expand(self.definitions, usage, Subject::Other);
        expansion.is_ok_and(|all| all.iter().all(|one| !self.claims(&one.attribute.path, usage.token)))
    }

    /// Adds what a use stands for, or reports why it cannot.
    pub fn resolve(
        &self,
        usage: &Use,
        standing: Standing,
        subjects: &Subjects,
        writer: &mut Writer,
        into: &mut Resolved,
    ) {
        let location = &usage.origin.location;
        if self.dialect.failed_lines.iter().any(|failed| (&failed.file, failed.line) == (&location.file, location.line))
        {
            return;
        }
        let expand = |&subject: &Subject| definitions::expand(self.definitions, usage, subject);
        let for_marker =
            standing.marker.into_iter().flat_map(Marker::subjects).find_map(|subject| expand(subject).ok());
        let expansion = for_marker.map_or_else(|| expand(&standing.subject), Ok);
        let expansion =
            expansion.and_then(|all| spread_over_parameters(all, standing.parameters).map_err(|error| vec![error]));
        let expansion = match expansion.and_then(|all| decide_checks(all).map_err(|error| vec![error])) {
            Ok(expansion) => expansion,
            Err(errors) => return writer.plan.diagnostics.extend(errors),
        };
        let is_shared = |one: &Expanded| {
            matches!(one.context.target, Some(Target::SideEffect(_)))
                || one.attribute.path.starts_with("umlaut::check::")
        };
        let is_group = expansion.len() > 1 && expansion.iter().any(|(_, one)| is_shared(one));
        let id = if is_group { writer.fresh_id(location) } else { String::new() };
        for (position, (parameter, one)) in (0..).zip(expansion) {
            let (standing, into) = match parameter {
                Some(index) => (Standing::on(Subject::Parameter), into.on_parameters.entry(index).or_default()),
                None => (standing, &mut *into),
            };
            let is_defined = self.definitions.is_defined(&usage.attribute.path, usage.token);
            let outcome = match is_defined && !self.claims(&one.attribute.path, usage.token) {
                true => self.for_clang(&one).map(|text| into.kept.push(text)),
                false => self.directive(usage, (&id, position), one.clone(), standing, writer).map(|encoded| {
                    into.directives.push(with_constants_read(encoded, subjects, usage.token));
                }),
            };
            writer.plan.diagnostics.extend(outcome.err().map(|message| one.origin.error(message)));
        }
    }

    /// One of clang's attributes that a definition holds.
    fn for_clang(&self, Expanded { attribute, context, .. }: &Expanded) -> Result<String, String> {
        let path = &attribute.path;
        if context.target.is_some() || context.is_default {
            return Err(format!(
                "'{path}' is clang's own, and so cannot follow 'default', or any 'on' but 'on parameter'"
            ));
        }
        if !context.conditions.is_empty() {
            return Err(format!("'{path}' is clang's own, and so needs a condition that holds only literals"));
        }
        let text = formula::in_c(&attribute.text, &|bits, operand| integer_cast(self.dialect, bits, operand));
        text.ok_or_else(|| format!("'{path}' is clang's own, and cannot take a value that only the IR has"))
    }

    fn directive(
        &self,
        usage: &Use,
        place_in_use: (&str, u32),
        mut one: Expanded,
        standing: Standing,
        writer: &mut Writer,
    ) -> Result<Encoded, String> {
        let path = &one.attribute.path;
        let subjects = match (&one.context.target, standing.marker) {
            (Some(target), _) => target.subjects(),
            (None, Some(marker)) => marker.subjects(),
            (None, None) => std::slice::from_ref(&standing.subject),
        };
        let problem = self.unknown(path, Some(subjects[0]), usage.token);
        let problem = problem.or_else(|| misfit(path, subjects, standing.marker.is_some(), &one.context));
        one.attribute = problem.map_or_else(|| catalog::translate(one.attribute, self.dialect.release), Err)?;
        if one.context.is_opaque {
            one.attribute.text = usage.attribute.text.clone();
        }
        encode(writer, &one, place_in_use, standing.has_room)
    }

    /// The message for a path that is neither a directive nor an extension's.
    fn unknown(&self, path: &str, subject: Option<Subject>, token: usize) -> Option<String> {
        let is_long = path.split("::").count() > 2;
        let is_in = |namespace: &String| path.strip_prefix(namespace).is_some_and(|rest| rest.starts_with("::"));
        if catalog::find(path).is_some() || (is_long && self.dialect.namespaces.iter().any(is_in)) {
            return None;
        }
        let hint = self.definitions.nearest(path, token).or_else(|| catalog::suggest(path, subject));
        Some(format!("unknown {} '{path}'{}", if is_long { "directive" } else { "attribute" }, suggestion(hint)))
    }
}

pub fn plain_use(attribute: Attribute, origin: Origin, token: usize) -> Use {
    Use { attribute, origin, token, condition: None, is_on_pointee: false }
}

fn marker_at(path: &str) -> Option<Marker> {
    match catalog::find(path)?.operation {
        operation @ Operation::Marker(marker) if operation.makes_pseudo_intrinsic() => Some(marker),
        _ => None,
    }
}

/// Pairs what `on parameter(n)` holds with that index. If only clang knows `n`, it goes on each, under a condition.
fn spread_over_parameters(
    all: Vec<Expanded>,
    parameters: Option<usize>,
) -> Result<Vec<(Option<usize>, Expanded)>, Diagnostic> {
    let mut spread = Vec::new();
    for mut one in all {
        let Some(Target::Parameter(index)) = one.context.target.clone() else {
            spread.push((None, one));
            continue;
        };
        one.context.target = None;
        let total = parameters.ok_or_else(|| one.origin.error("'on parameter' needs a function that is no lambda"))?;
        let problem = format!("this names no parameter of the function, which has {}", count(total, "parameter"));
        let condition = format!("umlaut::i64({index}) >= 0 && umlaut::i64({index}) < {total}");
        let known = formula::fold(&index).and_then(|index| index.integer());
        if let Some(index) = known.and_then(|index| usize::try_from(index).ok()).filter(|&index| index < total) {
            spread.push((Some(index), one));
            continue;
        }
        let arguments = [condition, quote(problem.as_bytes())].map(Argument::Expression);
        spread.push((
            None,
            Expanded { attribute: Attribute::new("umlaut::check::that", arguments.into()), ..one.clone() },
        ));
        for candidate in (0..total).filter(|_| known.is_none()) {
            let mut own = one.clone();
            own.context.conditions.push(format!("umlaut::i64({index}) == {candidate}"));
            spread.push((Some(candidate), own));
        }
    }
    Ok(spread)
}

/// Tests the types of the arguments that are literals, so that their checks need not travel.
fn decide_checks(all: Vec<(Option<usize>, Expanded)>) -> Result<Vec<(Option<usize>, Expanded)>, Diagnostic> {
    let mut rest = Vec::new();
    for (parameter, one) in all {
        let Expanded { attribute, origin, context } = &one;
        let is_typed =
            context.is_opaque && matches!(&*attribute.path, "umlaut::check::integer" | "umlaut::check::string");
        let arguments = attribute.arguments.iter().filter(|_| is_typed).map(formula::fold_argument);
        let problem = match (attribute.path.ends_with("string"), arguments.collect::<Option<Vec<_>>>().as_deref()) {
            (true, Some([Datum::Text(_), _])) => None,
            (
                false,
                Some([value, Datum::Text(what), Datum::Integer { value: low, .. }, Datum::Integer { value: high, .. }]),
            ) if context.conditions.is_empty() => {
                let spelled = attribute.arguments[0].spell();
                integer_problem(&String::from_utf8_lossy(what), value.integer().ok_or(Some(spelled)), (*low, *high))
            }
            _ => {
                rest.push((parameter, one));
                continue;
            }
        };
        problem.map_or(Ok(()), |message| Err(origin.error(message)))?;
    }
    Ok(rest)
}

/// Why a directive cannot stand on any of some subjects, if it cannot.
fn misfit(path: &str, subjects: &[Subject], is_on_marker: bool, context: &Context) -> Option<String> {
    let spec = catalog::find(path)?;
    match spec.operation {
        Operation::Attribute(_, catalog::Form::Refused(reason)) => {
            Some(format!("'{path}' cannot be honoured: {reason}"))
        }
        _ if spec.changes_source() && context.target.is_some() => Some(format!("'{path}' cannot follow an 'on'")),
        _ if spec.changes_source() && !context.conditions.is_empty() => {
            Some(format!("'{path}' needs a condition that holds only literals, since clang must be told of it"))
        }
        Operation::Marker(_) if is_on_marker => None,
        operation if subjects.iter().any(|subject| operation.subjects().contains(subject)) => None,
        operation => {
            let allowed: Vec<_> = operation.subjects().iter().map(|subject| subject.name()).collect();
            let hint = catalog::suggest(path, Some(subjects[0]))
                .filter(|other| *other != path && catalog::last_name(other) == catalog::last_name(path));
            let (own, allowed) = (subjects[0].name(), allowed.join(", a "));
            Some(format!("'{path}' cannot stand on a {own}; it applies to a {allowed}{}", suggestion(hint)))
        }
    }
}

/// Makes the arguments at a token read the constants of a function around a lambda. Clang takes a bare name for a
/// reference, which the lambda would have to capture.
pub fn with_constants_read(mut encoded: Encoded, subjects: &Subjects, token: usize) -> Encoded {
    for value in &mut encoded.values {
        if let Value::One(name) = value
            && name.bytes().all(lexer::is_name_byte)
            && subjects.may_be_outer_constant(name, token)
        {
            *name = format!("(__typeof__({name})){name}");
        }
    }
    encoded
}
