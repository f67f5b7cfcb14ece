//! The expressions that umlaut computes itself.
//!
//! Clang evaluates the arguments of directives. But some values are known only in the IR: the arguments of a call, an
//! element of a pack that has been split, an object. An expression that names one is a *formula*. Clang evaluates the
//! parts of it that name none, and the lowering the rest. The rewriter computes what holds only literals.
//!
//! Integers have no width while they are computed with, so nothing wraps but what `umlaut::iN` cuts.

use crate::syntax::lexer::{self, Lexer};
use crate::syntax::literal::unquote;
use crate::syntax::term::Term;
use crate::syntax::{Argument, parse_attribute};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Operator {
    /// One of C's, by its symbol. `?` stands for `a ? b : c`.
    C(String),
    /// `umlaut::iN(x)`.
    Convert(u32),
    /// `umlaut::in(x, others…)`.
    In,
    /// `umlaut::arg(n)`.
    CallArgument,
    /// `umlaut::args(n)`: those of the call from this one on.
    CallArguments,
    /// `umlaut::part(k, n, list…)`: part `k` of `n` equal ones.
    Part,
    /// `umlaut::each(list…)`: the directive is applied once for each element.
    Each,
    /// `umlaut::chars(text)`: an array of its bytes.
    Characters,
    /// `umlaut::object(x)`.
    Object,
    /// `umlaut::subject()`.
    Subject,
    /// `umlaut::bits(object)`.
    Bits,
}

/// A value that can be computed with.
#[derive(Clone, Debug, PartialEq)]
pub enum Datum {
    Integer {
        bits: u32,
        value: i128,
    },
    Text(Vec<u8>),
    List(Vec<Datum>),
    /// A floating-point number, an address, a struct.
    Other,
}

impl Datum {
    fn truth(is_true: bool) -> Self {
        Self::Integer { bits: 1, value: is_true.into() }
    }

    pub fn integer(&self) -> Option<i128> {
        if let Self::Integer { value, .. } = self { Some(*value) } else { None }
    }

    fn is_among(&self, others: &[Self]) -> bool {
        others.iter().any(|other| match (self, other) {
            (_, Self::List(list)) => self.is_among(list),
            (Self::Text(one), Self::Text(other)) => one == other,
            _ => self.integer().is_some() && self.integer() == other.integer(),
        })
    }
}

impl Operator {
    /// The one that is written `umlaut::NAME(…)`.
    pub fn named(name: &str) -> Option<Self> {
        Some(match name {
            "in" => Self::In,
            "arg" => Self::CallArgument,
            "args" => Self::CallArguments,
            "part" => Self::Part,
            "each" => Self::Each,
            "chars" => Self::Characters,
            "object" => Self::Object,
            "subject" => Self::Subject,
            "bits" => Self::Bits,
            _ => Self::Convert(integer_width(name)?),
        })
    }

    /// Whether it takes so many operands.
    pub fn takes(&self, count: usize) -> bool {
        match self {
            Self::C(_) | Self::Each => true,
            Self::In => count >= 1,
            Self::Part => count >= 2,
            Self::Subject => count == 0,
            _ => count == 1,
        }
    }

    /// For `&&`, `||` and `?:`, whose other operands may have no value: the index of the one that the first leads to, or
    /// else the result.
    pub fn shortcut(&self, first: &Datum) -> Option<Result<usize, Datum>> {
        let (Self::C(symbol), Some(first)) = (self, first.integer()) else { return None };
        match (symbol.as_str(), first != 0) {
            ("&&", false) | ("||", true) => Some(Err(Datum::truth(first != 0))),
            ("?", is_true) => Some(Ok(if is_true { 1 } else { 2 })),
            _ => None,
        }
    }

    /// The error follows the name of a directive.
    pub fn apply(&self, operands: &[Datum]) -> Result<Datum, String> {
        let integers: Option<Vec<_>> = operands.iter().map(Datum::integer).collect();
        match (self, operands, integers.as_deref()) {
            (Self::In, [one, others @ ..], _) => Ok(Datum::truth(one.is_among(others))),
            (Self::Convert(1), _, Some([value])) => Ok(Datum::truth(*value != 0)),
            (&Self::Convert(bits), _, Some([value])) => {
                Ok(Datum::Integer { bits, value: (value << (128 - bits)) >> (128 - bits) })
            }
            (Self::C(symbol), _, Some(values)) => {
                let widths = operands.iter().map(|one| if let Datum::Integer { bits, .. } = one { *bits } else { 0 });
                compute(symbol, values, widths.fold(32, u32::max))
            }
            _ => Err("can compute only with integers".into()),
        }
    }
}

/// The `N` of `iN`.
pub fn integer_width(name: &str) -> Option<u32> {
    name.strip_prefix('i')?.parse().ok().filter(|bits| (1..=64).contains(bits))
}

fn compute(symbol: &str, operands: &[i128], bits: u32) -> Result<Datum, String> {
    let truth = |is_true| Ok(Datum::truth(is_true));
    let value = match (symbol, operands) {
        ("!", &[a]) => return truth(a == 0),
        ("&&", &[a, b]) => return truth(a != 0 && b != 0),
        ("||", &[a, b]) => return truth(a != 0 || b != 0),
        ("==", [a, b]) => return truth(a == b),
        ("!=", [a, b]) => return truth(a != b),
        ("<", [a, b]) => return truth(a < b),
        (">", [a, b]) => return truth(a > b),
        ("<=", [a, b]) => return truth(a <= b),
        (">=", [a, b]) => return truth(a >= b),
        ("/" | "%", [_, 0]) => return Err("divides by zero".into()),
        ("+", &[a]) => Some(a),
        ("-", &[a]) => a.checked_neg(),
        ("~", &[a]) => Some(!a),
        ("+", &[a, b]) => a.checked_add(b),
        ("-", &[a, b]) => a.checked_sub(b),
        ("*", &[a, b]) => a.checked_mul(b),
        ("/", &[a, b]) => a.checked_div(b),
        ("%", &[a, b]) => a.checked_rem(b),
        ("&", &[a, b]) => Some(a & b),
        ("|", &[a, b]) => Some(a | b),
        ("^", &[a, b]) => Some(a ^ b),
        ("<<", &[a, b @ 0..64]) => a.checked_mul(1 << b),
        (">>", &[a, b @ 0..64]) => Some(a >> b),
        _ => None,
    };
    let fits = |value: i128, bits: u32| matches!(value >> (bits.min(127) - 1), 0 | -1);
    let value = value.filter(|&value| fits(value, 65)).ok_or("computes a value that has more than 64 bits")?;
    Ok(Datum::Integer { bits: if fits(value, bits) { bits } else { 64 }, value })
}

/// The calls of umlaut's own functions in a text, each with the index of its first token.
fn calls<'t>(text: &'t str, tokens: &'t [lexer::Token]) -> impl Iterator<Item = (usize, Operator)> + 't {
    tokens.windows(4).enumerate().filter_map(|(index, four)| match [0, 1, 2, 3].map(|at| &text[four[at].span()]) {
        ["umlaut", "::", name, "("] => Some((index, Operator::named(name)?)),
        _ => None,
    })
}

pub fn is_formula(text: &str) -> bool {
    text.contains("umlaut") && calls(text, &lexer::tokens(text.as_bytes())).next().is_some()
}

/// The function and the arguments of an operand such as `umlaut::in(a, b)`.
pub fn call(text: &str) -> Option<(Operator, Vec<Argument>)> {
    let call = text.starts_with("umlaut").then(|| parse_attribute(text.as_bytes()).ok())??;
    Some((Operator::named(call.path.strip_prefix("umlaut::")?)?, call.arguments)).filter(|_| text.ends_with(')'))
}

/// The value of an expression that holds only plain literals, and so is the same on every target.
pub fn fold(text: &str) -> Option<Datum> {
    fold_term(&Term::parse(text))
}

pub fn fold_argument(argument: &Argument) -> Option<Datum> {
    match argument {
        Argument::Expression(text) => fold(text),
        Argument::Tuple(elements) => elements.iter().map(fold_argument).collect::<Option<_>>().map(Datum::List),
    }
}

pub fn fold_term(term: &Term) -> Option<Datum> {
    let Some(first) = term.operands.first() else { return fold_operand(term.text) };
    let (operator, first) = (Operator::C(term.operator.into()), fold_term(first)?);
    match operator.shortcut(&first) {
        Some(Ok(chosen)) => fold_term(&term.operands[chosen]),
        Some(Err(result)) => Some(result),
        None => {
            let others: Option<Vec<_>> = term.operands[1..].iter().map(fold_term).collect();
            let result = operator.apply(&[vec![first], others?].concat()).ok()?;
            // In C++ that would be an overflow, which is for clang to report.
            (is_formula(term.text) || !matches!(result, Datum::Integer { bits: 64, .. })).then_some(result)
        }
    }
}

fn fold_operand(text: &str) -> Option<Datum> {
    let pieces = || Lexer::new(text.as_bytes()).map(|token| token.of(text.as_bytes()));
    match text.as_bytes() {
        b"true" | b"false" => Some(Datum::truth(text == "true")),
        b"0" | [b'1'..=b'9', ..] => {
            let value: i64 = text.parse().ok()?;
            Some(Datum::Integer { bits: if i32::try_from(value).is_ok() { 32 } else { 64 }, value: value.into() })
        }
        [b'"', ..]
            if pieces().all(|piece| piece.starts_with(b"\"") && piece.ends_with(b"\""))
                && !text.contains(['\\', '?']) =>
        {
            Some(Datum::Text(pieces().flat_map(unquote).collect()))
        }
        _ => {
            let (operator, arguments) = call(text)?;
            operator.apply(&arguments.iter().map(fold_argument).collect::<Option<Vec<_>>>()?).ok()
        }
    }
}

/// A formula as an expression of C, for one of clang's attributes or a part of C++ that takes a typed parameter.
/// `convert` writes `umlaut::iN(x)`. `None` if it names a value that only the IR has.
pub fn in_c(text: &str, convert: &dyn Fn(u32, &str) -> String) -> Option<String> {
    let tokens = lexer::tokens(text.as_bytes());
    let Some((first, operator)) = calls(text, &tokens).next() else { return Some(text.into()) };
    let list = &tokens[first + 3..];
    let close = list[lexer::closing(list.iter().map(|token| &text[token.span()]))?];
    let (before, own) = text[..close.end as usize].split_at(tokens[first].start as usize);
    let inside = || in_c(&text[tokens[first + 3].end as usize..close.start as usize], convert);
    let own = match (fold(own).and_then(|value| value.integer()), operator) {
        (Some(value), _) => format!("({value})"),
        (None, Operator::Convert(bits)) => convert(bits, &format!("({})", inside()?)),
        (None, Operator::Object) => format!("({})", inside()?),
        _ => return None,
    };
    Some(format!("{before}{own}{}", in_c(&text[close.end as usize..], convert)?))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn value(text: &str) -> Option<i128> {
        fold(text)?.integer()
    }

    #[test]
    fn operators_bind_as_in_c() {
        assert_eq!(value("1 + 2 * 3 - 4 - 1"), Some(2));
        assert_eq!(value("-7 / 2 + (1 << 2 + 1)"), Some(5));
        assert_eq!(value("6 & 3 == 3"), Some(0));
        assert_eq!(value("0 ? 1 : 0 ? 2 : 3"), Some(3));
        assert_eq!(value("!umlaut::in(\"b\", {\"a\", \"b\"}) || umlaut::i8(255) == -1"), Some(1));
    }

    #[test]
    fn what_only_clang_knows_is_not_folded() {
        for text in ["N + 1", "1u - 2", "010", "2.5", "1 / 0", "2147483647 + 1", "(char)1", "(1, 2)", "\"a\" == \"a\""]
        {
            assert_eq!(value(text), None, "{text}");
        }
        assert_eq!(value("0 && N"), Some(0));
    }

    #[test]
    fn a_conversion_has_a_spelling_in_c_and_the_argument_of_a_call_has_none() {
        let in_c = |text| in_c(text, &|bits, operand| format!("(i{bits}){operand}"));
        assert_eq!(in_c("f(umlaut::i8(N + umlaut::i32(2)), 1)").unwrap(), "f((i8)(N + (2)), 1)");
        assert_eq!(in_c("f(umlaut::i8(umlaut::arg(0)))"), None);
    }
}
