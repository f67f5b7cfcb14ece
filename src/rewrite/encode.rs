//! Splits the arguments of a directive into what its tag can say and what clang must evaluate.

use super::carriers::{IS_INTEGER, Writer, if_class, integer_cast};
use super::definitions::{self, Expanded, FOLDING};
use super::encoded::{Encoded, Value, is_literal};
use crate::carrier::{Clause, Directive, Shape, Target};
use crate::catalog::{self, Kind, Operation, Spec, find_word};
use crate::diagnostic::{Origin, nearest, suggestion};
use crate::formula::{self, Datum, Operator, is_formula};
use crate::syntax::lexer::Lexer;
use crate::syntax::literal::unquote;
use crate::syntax::term::Term;
use crate::syntax::{Argument, parse_attribute};

struct Encoder<'e, 'w> {
    writer: &'e mut Writer<'w>,
    origin: &'e Origin,
    has_room: bool,
    values: Vec<Value>,
    objects: Vec<(String, String)>,
}

/// `usage` and `position` are as in a [`Clause`]. `has_room` says whether statements can stand beside the directive.
pub fn encode(
    writer: &mut Writer,
    Expanded { attribute, origin, context }: &Expanded,
    (usage, position): (&str, u32),
    has_room: bool,
) -> Result<Encoded, String> {
    if attribute.text.ends_with("...") && !context.is_opaque {
        return Err(
            "a directive cannot be expanded as a pack; put the '...' after an argument, in 'umlaut::each' to repeat it"
                .into(),
        );
    }
    let spec = catalog::find(&attribute.path);
    let (id, operation) = (writer.fresh_id(&origin.location), spec.map(|spec| spec.operation));
    let mut encoder = Encoder { writer, origin, has_room, values: Vec::new(), objects: Vec::new() };
    let mut arguments = Vec::new();
    let switch = spec.and_then(|spec| switch(spec, &attribute.arguments));
    if let Some(text) = switch {
        let literal = text.parse::<bool>().ok().map(|on| Shape::Integer { bits: 1, value: on.into() });
        arguments.push(literal.map_or_else(|| encoder.expression(text), Ok)?);
    }
    for (index, argument) in attribute.arguments.iter().enumerate().filter(|_| switch.is_none()) {
        arguments.push(match (spec.and_then(|spec| spec.parameter(index)).map(|parameter| parameter.kind), argument) {
            (Some(Kind::Words(_)), Argument::Expression(text))
                if text.parse::<u32>().is_ok() && operation == Some(Operation::ModuleFlag) =>
            {
                Shape::Words(text.clone())
            }
            (Some(Kind::Words(words)), _) => read_words(&argument.spell(), words, &attribute.path)?,
            // The LLVM reference writes a tuple in parentheses.
            (Some(Kind::Tuple), Argument::Expression(text)) if text.starts_with('(') => {
                let inner = parse_attribute(format!("tuple{text}").as_bytes()).map_err(|error| error.message)?;
                encoder.shape(&Argument::Tuple(inner.arguments))?
            }
            // A bundle takes the address of a string.
            (_, Argument::Expression(text))
                if index > 0 && operation == Some(Operation::Bundle) && text.starts_with('"') =>
            {
                encoder.values.push(Value::One(text.clone()));
                Shape::Value
            }
            _ if index == 0 && attribute.path == "umlaut::check::integer" => encoder.integer(argument)?,
            _ => encoder.shape(argument)?,
        });
    }
    if arguments.iter().any(|shape| matches!(shape, Shape::Operand(_))) && (spec.is_some() || !has_room) {
        return Err("'umlaut::operand' is for an extension's directive on a statement or a loop".into());
    }
    if let Some(spec) = spec.filter(|_| switch.is_none() && !arguments.iter().any(Shape::spreads)) {
        spec.check_count(attribute.arguments.len())?;
    }
    let conditions = context.conditions.iter().map(|text| encoder.expression(text)).collect::<Result<_, _>>()?;
    let target = match &context.target {
        None | Some(definitions::Target::Parameter(_)) => None,
        Some(definitions::Target::Loop) => Some(Target::Loop),
        Some(definitions::Target::Function) => Some(Target::Function),
        Some(definitions::Target::Caller) => Some(Target::Caller),
        Some(definitions::Target::SideEffect(number)) => Some(Target::SideEffect(*number)),
        Some(definitions::Target::Object(text)) if is_formula(text) => Some(Target::Object(encoder.expression(text)?)),
        Some(definitions::Target::Object(text)) => Some(Target::Object(encoder.object(text))),
    };
    let Encoder { values, objects, .. } = encoder;
    if !objects.is_empty() && !has_room {
        return Err("an object can be named only on a statement or a loop, or by a pragma in a function".into());
    }
    let position = if usage.is_empty() { 0 } else { position };
    let clause = Clause { usage: usage.into(), position, conditions, target, is_default: context.is_default };
    let (path, text, origin) = (attribute.path.clone(), attribute.text.clone(), origin.clone());
    Ok(Encoded {
        operation: operation.filter(|operation| clause.target.is_none() || operation.is_standalone()),
        directive: Directive { id, path, text, arguments, origin, from_type: None, clause }.into(),
        values,
        objects,
        is_evaluated_apart: false,
    })
}

/// The argument that says whether a directive is put on or taken off. One with no parameters takes any constant `bool`.
fn switch<'a>(spec: &Spec, arguments: &'a [Argument]) -> Option<&'a str> {
    let [Argument::Expression(text)] = arguments else { return None };
    let may_be_bool = text == "true" || !is_literal(text) && !text.ends_with("...");
    (spec.can_be_removed() && (text == "false" || spec.parameters.is_empty() && may_be_bool)).then_some(text)
}

impl Encoder<'_, '_> {
    /// A literal whose type and value are the same on every target and under every option.
    fn literal(&self, text: &str) -> Option<Shape> {
        let dialect = self.writer.dialect;
        let is_plain = |byte: u8| matches!(byte, b' '..=b'~') && !matches!(byte, b'"' | b'\\' | b'?');
        if let Some(inside) = text.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
            return inside.bytes().all(is_plain).then(|| Shape::Words(inside.into()));
        }
        match text.as_bytes() {
            b"true" | b"false" if dialect.language.cxx => {
                Some(Shape::Integer { bits: 1, value: (text == "true").into() })
            }
            b"0" | [b'1'..=b'9', ..] => {
                let value = text.parse::<i64>().ok().filter(|value| value >> (dialect.int_bits - 1) == 0)?;
                Some(Shape::Integer { bits: dialect.int_bits, value })
            }
            _ => None,
        }
    }

    fn shapes(&mut self, arguments: &[Argument]) -> Result<Vec<Shape>, String> {
        arguments.iter().map(|argument| self.shape(argument)).collect()
    }

    fn shape(&mut self, argument: &Argument) -> Result<Shape, String> {
        match argument {
            Argument::Tuple(elements) => self.shapes(elements).map(Shape::Tuple),
            Argument::Expression(text) => self.expression(text),
        }
    }

    /// In a function, a value that is to be an integer need only fold to one, as a `const float` that is cast does.
    /// Clang folds a conditional on this built-in, and `__func__` makes it wait until a template is instantiated.
    fn integer(&mut self, argument: &Argument) -> Result<Shape, String> {
        let shape = self.shape(argument)?;
        if let (Shape::Value, Some(Value::One(text))) = (&shape, self.values.last_mut())
            && self.has_room
            && !is_literal(text)
        {
            *text = format!("__builtin_constant_p(sizeof __func__) ? ({text}) : ({text})");
        }
        Ok(shape)
    }

    fn evaluated(&mut self, shape: Shape, value: Value) -> Result<Shape, String> {
        self.values.push(value);
        Ok(shape)
    }

    fn expression(&mut self, text: &str) -> Result<Shape, String> {
        if let Some(shape) = self.literal(text) {
            return Ok(shape);
        }
        let pattern = text.strip_suffix("...").map(str::trim_end);
        let own =
            (text.starts_with("umlaut") && pattern.is_none()).then(|| parse_attribute(text.as_bytes()).ok()).flatten();
        match (own.as_ref().map(|own| (own.path.as_str(), own.arguments.as_slice())), pattern) {
            (Some(("umlaut::distinct", [Argument::Expression(name)])), _) => {
                self.evaluated(Shape::Distinct, Value::One(self.in_c(name)?))
            }
            (Some(("umlaut::operand", [Argument::Expression(operand)])), _) => {
                let (key, operand) =
                    (self.writer.fresh_id(&self.origin.location), format!("({})", self.in_c(operand)?));
                let test = IS_INTEGER.replace("CLASS", &format!("__builtin_classify_type({operand})"));
                self.objects.push((key.clone(), format!("__builtin_choose_expr({test}, \"\", {operand})")));
                self.evaluated(Shape::Operand(key), Value::One(if_class(&operand, IS_INTEGER)))
            }
            (Some((path @ ("umlaut::distinct" | "umlaut::operand"), _)), _) => {
                Err(format!("'{path}' takes one argument"))
            }
            (_, Some(pattern)) => match formula::call(pattern).as_ref().map(|(operator, given)| (operator, &given[..]))
            {
                Some((Operator::Part | Operator::CallArguments, _)) => self.expression(pattern),
                Some((operator @ Operator::Convert(_), [Argument::Expression(each)])) => {
                    Ok(Shape::Apply(operator.clone(), vec![self.expression(&format!("{each}..."))?]))
                }
                _ => self.evaluated(Shape::Pack, Value::Pack(self.in_c(pattern)?)),
            },
            _ if is_formula(text) && has_fold(text) => self.evaluated(Shape::Value, Value::One(self.in_c(text)?)),
            _ if is_formula(text) => self.term(&Term::parse(text)),
            _ => self.evaluated(Shape::Value, Value::One(text.into())),
        }
    }

    fn in_c(&self, text: &str) -> Result<String, String> {
        let cast = |bits, operand: &str| integer_cast(self.writer.dialect, bits, operand);
        formula::in_c(text, &cast)
            .ok_or_else(|| format!("only C's operators can take a value that the IR gives, unlike in '{text}'"))
    }

    fn object(&mut self, name: &str) -> Shape {
        let key = self.writer.fresh_id(&self.origin.location);
        self.objects.push((key.clone(), format!("({name})")));
        Shape::Apply(Operator::Object, vec![Shape::Address(key)])
    }

    /// A part of a formula.
    fn term(&mut self, term: &Term) -> Result<Shape, String> {
        if let Some(Datum::Integer { bits, value }) = formula::fold_term(term)
            && let Ok(value) = i64::try_from(value)
        {
            return Ok(Shape::Integer { bits, value });
        }
        if !is_formula(term.text) {
            return self.expression(term.text);
        }
        if !term.operands.is_empty() {
            let operands = term.operands.iter().map(|operand| self.term(operand)).collect::<Result<_, _>>()?;
            return Ok(Shape::Apply(Operator::C(term.operator.into()), operands));
        }
        let Some((operator, given)) = formula::call(term.text) else {
            return self.evaluated(Shape::Value, Value::One(self.in_c(term.text)?));
        };
        match (&operator, &given[..]) {
            _ if !operator.takes(given.len()) => Err(format!("'{}' has the wrong number of arguments", term.text)),
            (Operator::CallArgument, [index]) => {
                self.evaluated(Shape::CallArgument, Value::One(self.in_c(&index.spell())?))
            }
            (Operator::Convert(_), [value]) => Ok(Shape::Apply(operator, vec![self.integer(value)?])),
            (Operator::Object, [name]) => Ok(self.object(&self.in_c(&name.spell())?)),
            _ => Ok(Shape::Apply(operator, self.shapes(&given)?)),
        }
    }
}

/// Whether an expression has a fold of C++, which only clang can do.
fn has_fold(text: &str) -> bool {
    let words: Vec<_> = Lexer::new(text.as_bytes()).map(|token| &text[token.span()]).collect();
    words.windows(3).any(|three| three[1] == "..." && (FOLDING.contains(&three[0]) || FOLDING.contains(&three[2])))
}

/// Checks arguments such as `argmem: read` word by word. LLVM checks their grammar later.
fn read_words(text: &str, words: &[&str], path: &str) -> Result<Shape, String> {
    let unquoted = if text.starts_with('"') {
        String::from_utf8_lossy(&unquote(text.as_bytes())).into_owned()
    } else {
        text.into()
    };
    let spelled: Vec<_> = Lexer::new(unquoted.as_bytes()).map(|token| &unquoted[token.span()]).collect();
    let read = |&word: &&str| match find_word(words, word) {
        Some(known) => Ok(known),
        None if word == ":" => Ok(":"),
        None if word == "|" => Ok("|"),
        None => Err(format!(
            "'{path}' has no word '{word}', only {}{}",
            words.join(", "),
            suggestion(nearest(word, words.iter().copied(), 2))
        )),
    };
    Ok(Shape::Words(spelled.iter().map(read).collect::<Result<Vec<_>, _>>()?.join(" ").replace(" :", ":")))
}
