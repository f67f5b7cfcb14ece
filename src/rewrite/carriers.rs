//! The text of carriers.
//!
//! It must draw no warning and must work from C89 to C++26, OpenCL and CUDA, so it is made of builtins and reserved
//! spellings, with no helper declared anywhere.

use super::Rewriter;
use crate::carrier::{COPIES, Directive, MARK, Payload, Shape, Sign, Site, Tag};
use crate::catalog::{Kind, Operation, Spec, Subject};
use crate::diagnostic::{Origin, nearest, suggestion};
use crate::source::Scope;
use crate::syntax::lexer::{self, Lexer};
use crate::syntax::literal::{quote, unquote};
use crate::syntax::{Argument, Attribute, parse_attribute, spell_arguments};

/// An expression for clang to evaluate.
#[derive(Clone)]
pub enum Value {
    One(String),
    Pack(String),
}

/// A directive that has passed its checks.
#[derive(Clone)]
pub struct Encoded {
    pub directive: Directive,
    /// `None` for an extension's.
    pub operation: Option<Operation>,
    pub values: Vec<Value>,
    /// The run-time operands, each with its key.
    pub objects: Vec<(String, String)>,
}

fn is_literal(text: &str) -> bool {
    Lexer::new(text.as_bytes())
        .all(|token| token.kind != lexer::Kind::Name || matches!(&text[token.span()], "true" | "false"))
}

impl Encoded {
    /// Whether its arguments name nothing, and so mean the same anywhere.
    pub fn is_literal(&self) -> bool {
        self.values.iter().all(|value| matches!(value, Value::One(text) if is_literal(text)))
    }

    pub fn mentions(&self, name: &str) -> bool {
        self.values.iter().any(|(Value::One(text) | Value::Pack(text))| lexer::mentions(text, name))
    }

    pub fn is(&self, test: impl Fn(Operation) -> bool) -> bool {
        self.operation.is_some_and(test)
    }
}

/// Annotations, ready to be put in either attribute syntax.
#[derive(Default)]
pub struct Annotations(Vec<String>);

impl Annotations {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn join(mut self, other: Self) -> Self {
        self.0.extend(other.0);
        self
    }
}

/// `x` where it is of one of some `__builtin_classify_type` classes, else 0.
pub fn if_class(expression: &str, test: &str) -> String {
    let test = test.replace("CLASS", &format!("__builtin_classify_type({expression})"));
    format!("__builtin_choose_expr({test}, {expression}, 0)")
}

/// Text that draws no warning, even if it repeats something of the user's that does.
pub fn silent(text: &str) -> String {
    let pragma = |action: &str| format!("_Pragma(\"clang diagnostic {action}\")");
    format!("{} {} {text} {}", pragma("push"), pragma("ignored \\\"-Weverything\\\""), pragma("pop"))
}

/// Integers, characters, enumerations and `bool` are classes 1 to 4; `_BitInt` is 18. Coverage would count a `||`.
const IS_INTEGER: &str = "((unsigned)(CLASS - 1) < 4) + (CLASS == 18)";

impl Rewriter<'_, '_> {
    pub(super) fn encode(
        &mut self,
        attribute: &Attribute,
        spec: Option<&Spec>,
        origin: &Origin,
        subject: Subject,
    ) -> Result<Encoded, String> {
        let directive = Directive {
            id: self.fresh_id(&origin.location),
            path: attribute.path.clone(),
            text: attribute.text.clone(),
            arguments: Vec::new(),
            origin: origin.clone(),
            from_type: None,
        };
        if attribute.text.ends_with("...") {
            return Err("a directive cannot be expanded as a pack; put the '...' after an argument".into());
        }
        let mut encoded =
            Encoded { directive, operation: spec.map(|spec| spec.operation), values: Vec::new(), objects: Vec::new() };
        for (index, argument) in attribute.arguments.iter().enumerate() {
            let shape = match (spec.and_then(|spec| spec.parameter(index)).map(|parameter| parameter.kind), argument) {
                (Some(Kind::Words(_)), Argument::Expression(text))
                    if text.parse::<u32>().is_ok() && encoded.is(|op| op == Operation::ModuleFlag) =>
                {
                    Shape::Words(text.clone())
                }
                (Some(Kind::Words(words)), _) => {
                    read_words(&spell_arguments(std::slice::from_ref(argument)), words, &attribute.path)?
                }
                // The LLVM reference writes a tuple in parentheses.
                (Some(Kind::Tuple), Argument::Expression(text)) if text.starts_with('(') => {
                    let inner = parse_attribute(format!("tuple{text}").as_bytes()).map_err(|error| error.message)?;
                    self.shape(&Argument::Tuple(inner.arguments), &mut encoded)?
                }
                _ => self.shape(argument, &mut encoded)?,
            };
            encoded.directive.arguments.push(shape);
        }
        if !encoded.objects.is_empty() && (spec.is_some() || !matches!(subject, Subject::Loop | Subject::Statement)) {
            return Err("'umlaut::operand' is for an extension's directive on a statement or a loop".into());
        }
        if let Some(spec) = spec.filter(|_| !encoded.directive.arguments.contains(&Shape::Pack)) {
            spec.check_count(attribute.arguments.len())?;
        }
        Ok(encoded)
    }

    /// Makes the arguments at a token read the constants of a function around a lambda. Clang takes a bare name for a
    /// reference, which the lambda would have to capture.
    pub(super) fn read_constants(&self, encoded: &mut Encoded, token: usize) {
        let stream = self.stream;
        let is_constant = |at: usize| {
            matches!(stream.word(at + 1), "=" | "{")
                && stream.scope_at(at) == Scope::Block
                && stream.parent(at).is_some_and(|open| stream.after(open) > token)
                && (stream.declaration_start(at)..at).any(|at| matches!(stream.word(at), "const" | "constexpr"))
        };
        let lambda =
            stream.enclosing(token + 1).find(|&open| stream.word(open) == "{" && stream.lambda_around(open).is_some());
        let Some(end) = lambda.or_else(|| stream.lambda_around(stream.enclosing(token).nth(1)?)) else { return };
        for value in &mut encoded.values {
            if let Value::One(name) = value
                && stream.occurrences(name).iter().take_while(|&&at| at < end).any(|&at| is_constant(at))
            {
                *name = format!("(__typeof__({name})){name}");
            }
        }
    }

    fn shape(&mut self, argument: &Argument, encoded: &mut Encoded) -> Result<Shape, String> {
        let text = match argument {
            Argument::Tuple(elements) => {
                return elements
                    .iter()
                    .map(|element| self.shape(element, encoded))
                    .collect::<Result<_, _>>()
                    .map(Shape::Tuple);
            }
            Argument::Expression(text) => text,
        };
        let own = text.contains("umlaut").then(|| parse_attribute(text.as_bytes()).ok()).flatten();
        let (shape, value) = match own.as_ref().map(|own| (own.path.as_str(), own.arguments.as_slice())) {
            Some(("umlaut::distinct", [Argument::Expression(name)])) if !text.ends_with("...") => {
                (Shape::Distinct, Value::One(name.clone()))
            }
            Some(("umlaut::arg", [Argument::Expression(index)])) if !text.ends_with("...") => {
                (Shape::CallArgument, Value::One(index.clone()))
            }
            Some(("umlaut::operand", [Argument::Expression(operand)])) if !text.ends_with("...") => {
                let (key, operand) = (self.fresh_id(&encoded.directive.origin.location), format!("({operand})"));
                let test = IS_INTEGER.replace("CLASS", &format!("__builtin_classify_type({operand})"));
                encoded.objects.push((key.clone(), format!("__builtin_choose_expr({test}, \"\", {operand})")));
                (Shape::Operand(key), Value::One(if_class(&operand, IS_INTEGER)))
            }
            Some((path @ ("umlaut::distinct" | "umlaut::arg" | "umlaut::operand"), _)) => {
                return Err(format!("'{path}' takes one argument"));
            }
            _ if text.replace(' ', "").contains("umlaut::arg(") && !is_literal(text) => {
                return Err("'umlaut::arg' must be a whole argument; it cannot be part of an expression".into());
            }
            _ => text
                .strip_suffix("...")
                .map_or((Shape::Value, Value::One(text.clone())), |pattern| (Shape::Pack, Value::Pack(pattern.into()))),
        };
        encoded.values.push(value);
        Ok(shape)
    }

    fn sign_and_value(&self, expression: &str) -> (String, String) {
        if is_literal(expression) && !expression.contains(['-', '~', '<', '\'']) {
            return ("0".into(), format!("({expression})"));
        }
        // The comma picks out `f<int>`, which alone is an overload set.
        let value = if self.dialect.cxx && expression.ends_with('>') {
            format!("((void)0, {expression})")
        } else {
            format!("({expression})")
        };
        (format!("(int)((float){} < 0)", if_class(&value, IS_INTEGER)), value)
    }

    pub(super) fn annotation(&self, id: String, payload: Payload, values: &[Value]) -> Annotations {
        let (mut signs, mut spelled) = (Vec::new(), Vec::new());
        for value in values {
            let (Value::One(expression) | Value::Pack(expression)) = value;
            let (sign, text) = self.sign_and_value(expression);
            let (sign, text) = match value {
                Value::One(_) => (sign, text),
                Value::Pack(_) => (format!("{sign}..., {}", Sign::END_OF_PACK), format!("{text}..., 0")),
            };
            signs.push(sign);
            spelled.push(text);
        }
        let arguments = if values.is_empty() {
            String::new()
        } else {
            format!(", \"\", {}, {}", signs.join(", "), spelled.join(", "))
        };
        let copies = (1..if values.is_empty() { 1 } else { COPIES }).map(Payload::Copy);
        let tags = std::iter::once(payload).chain(copies).map(|payload| Tag { id: id.clone(), payload }.to_json());
        Annotations(tags.map(|tag| format!("__annotate__({}{arguments})", quote(tag.as_bytes()))).collect())
    }

    /// A carrier with no arguments.
    pub(super) fn signal(&mut self, token: usize, payload: Payload) -> Annotations {
        let id = self.id_at(token);
        self.annotation(id, payload, &[])
    }

    pub(super) fn carry<'e>(&mut self, directives: impl IntoIterator<Item = &'e Encoded>, site: &Site) -> Annotations {
        directives.into_iter().fold(Annotations::default(), |all, encoded| {
            let id = self.fresh_id(&encoded.directive.origin.location);
            let site = if encoded.is(Operation::is_standalone) && encoded.directive.from_type.is_none() {
                Site::Module
            } else {
                site.clone()
            };
            all.join(self.annotation(id, Payload::Directive(encoded.directive.clone().into(), site), &encoded.values))
        })
    }

    /// Text that draws warnings only where unusual ones are on.
    pub(super) fn quiet(&self, text: String) -> String {
        if self.dialect.strict && !text.is_empty() { silent(&text) } else { text }
    }

    pub(super) fn gnu(&self, annotations: &Annotations) -> String {
        self.quiet(if annotations.is_empty() {
            String::new()
        } else {
            format!("__attribute__(({}))", annotations.0.join(", "))
        })
    }

    pub(super) fn bracketed(&self, annotations: &Annotations) -> String {
        self.quiet(if annotations.is_empty() {
            String::new()
        } else {
            format!("[[_Clang::{}]]", annotations.0.join(", _Clang::"))
        })
    }

    /// The declaration of an annotated local.
    pub(super) fn local(&self, annotations: &Annotations, declaration: &str) -> String {
        format!("__attribute__((__nodebug__, __unused__, {})) {declaration};", annotations.0.join(", "))
    }

    /// A statement that marks its place.
    pub(super) fn mark(&self, annotations: &Annotations) -> String {
        self.quiet(if annotations.is_empty() {
            String::new()
        } else {
            format!("{{ {} }}", self.local(annotations, &format!("char {MARK} = 0")))
        })
    }

    /// A mark that may stand before declarations. In C that makes it a declaration, or C89 would object to them.
    pub(super) fn leading_mark(&mut self, token: usize, annotations: &Annotations) -> String {
        if self.dialect.cxx || annotations.is_empty() {
            return self.mark(annotations);
        }
        let name = format!("char {MARK}{} = 0", self.id_at(token));
        self.quiet(self.local(annotations, &name))
    }

    /// A local that holds the address of an object.
    pub(super) fn address_mark(&self, annotations: &Annotations, object: &str) -> String {
        silent(&format!(
            "{{ {} }}",
            self.local(annotations, &format!("__typeof__({object}) *{MARK} = __builtin_addressof({object})"))
        ))
    }

    /// A local pointer to a type, and a step from it, whose `getelementptr` names the type in the IR.
    pub(super) fn type_mark(&self, annotations: &Annotations, pointee: &str) -> String {
        self.quiet(format!("{{ {} (void)({MARK} + 0); }}", self.local(annotations, &format!("{pointee} *{MARK} = 0"))))
    }

    /// What makes clang emit a function of ours, on every side, and add nothing to it.
    pub(super) fn emitted(&self, scope: Scope) -> String {
        let sycl = self.dialect.sycl_external.filter(|_| scope == Scope::Namespace).unwrap_or_default();
        let storage = match scope {
            Scope::Class => "",
            _ if self.dialect.cxx => "inline",
            _ => "static",
        };
        format!("{sycl} __attribute__((__used__, {})) {storage}", self.bare())
    }

    pub(super) fn bare(&self) -> String {
        let sides = if self.dialect.cuda { ", host, device" } else { "" };
        format!(
            "__nodebug__, __no_instrument_function__, __no_profile_instrument_function__, __disable_sanitizer_instrumentation__{sides}"
        )
    }

    /// Marks in a place where only declarations may stand.
    pub(super) fn companion(&mut self, token: usize, scope: Scope, marks: String) -> String {
        let name = format!("__umlaut_companion{}", self.id_at(token));
        match scope {
            _ if marks.is_empty() => marks,
            Scope::Block => marks,
            Scope::Class => self.quiet(format!("{} static void {name}(void) {{ {marks} }}", self.emitted(scope))),
            Scope::Namespace | Scope::Enum => {
                self.quiet(format!("{} void {name}(void) {{ {marks} }}", self.emitted(scope)))
            }
        }
    }
}

/// Checks arguments such as `argmem: read` word by word. LLVM checks their grammar later.
fn read_words(text: &str, words: &[&str], path: &str) -> Result<Shape, String> {
    let unquoted = if text.starts_with('"') {
        String::from_utf8_lossy(&unquote(text.as_bytes())).into_owned()
    } else {
        text.into()
    };
    let spelled: Vec<_> = Lexer::new(unquoted.as_bytes()).map(|token| &unquoted[token.span()]).collect();
    let fold = |word: &str| word.trim_matches('_').replace('_', "").to_lowercase();
    let read = |&word: &&str| match words.iter().find(|known| fold(known) == fold(word)) {
        Some(known) => Ok(*known),
        None if word == ":" => Ok(":"),
        None => Err(format!(
            "'{path}' has no word '{word}', only {}{}",
            words.join(", "),
            suggestion(nearest(word, words.iter().copied(), 2))
        )),
    };
    Ok(Shape::Words(spelled.iter().map(read).collect::<Result<Vec<_>, _>>()?.join(" ").replace(" :", ":")))
}
