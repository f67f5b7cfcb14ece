//! The text of carriers. [`crate::carrier`] says what they mean.
//!
//! It must draw no warning and must work from C89 to C++26, OpenCL and CUDA, so it is made of builtins and reserved
//! spellings, with no helper declared anywhere.

use super::encoded::{Encoded, Value, is_literal};
use super::{Dialect, Evidence, Loss, Plan, Sent};
use crate::carrier::{COPIES, Directive, Guard, MARK, Payload, Point, Sign, Site, TRACEABLE_INTEGER, Tag};
use crate::catalog::Operation;
use crate::diagnostic::Location;
use crate::release::Feature;
use crate::source::model::{Anchor, Scope, Spot};
use crate::syntax::literal::quote;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::rc::Rc;

/// Annotations, ready to be put in either attribute syntax.
#[derive(Default)]
pub struct Annotations(Vec<String>);

/// What one mark takes along.
#[derive(Default)]
pub struct Load {
    carried: Vec<Rc<Tag>>,
    /// For a local of the mark's own.
    annotations: Annotations,
    expected: Vec<Rc<Directive>>,
}

impl Load {
    pub fn expecting<'e>(directives: impl IntoIterator<Item = &'e Encoded>) -> Self {
        Self { expected: directives.into_iter().map(|encoded| encoded.directive.clone()).collect(), ..Self::default() }
    }

    pub fn add_annotations(&mut self, annotations: Annotations) {
        self.annotations.0.extend(annotations.0);
    }

    fn append(&mut self, other: Self) {
        self.carried.extend(other.carried);
        self.annotations.0.extend(other.annotations.0);
        self.expected.extend(other.expected);
    }
}

/// The marks at the start of one block. They are gathered, so that they make one statement.
#[derive(Default)]
struct Entry {
    load: Load,
    /// Further expressions.
    others: Vec<String>,
    /// If the block is a handler, the keys of the guarded statements that it is in.
    guards: Vec<String>,
}

/// `x` where it is of one of some `__builtin_classify_type` classes, else 0.
pub fn if_class(expression: &str, test: &str) -> String {
    let test = test.replace("CLASS", &format!("__builtin_classify_type({expression})"));
    format!("__builtin_choose_expr({test}, {expression}, 0)")
}

/// Clang's own attributes in one of its two spellings, or nothing if there are none.
pub fn specifier(attributes: &[String], is_gnu: bool) -> String {
    let without_namespace = |text: &String| {
        let scope = ["gnu::", "clang::", "_Clang::"].iter().find_map(|scope| text.strip_prefix(scope));
        scope.unwrap_or(text).to_owned()
    };
    match is_gnu {
        _ if attributes.is_empty() => String::new(),
        true => format!("__attribute__(({}))", attributes.iter().map(without_namespace).collect::<Vec<_>>().join(", ")),
        false => format!("[[{}]]", attributes.join(", ")),
    }
}

/// What `umlaut::iN(operand)` is in C. It is 0 for an operand that is no integer, which a check then reports.
pub fn integer_cast(dialect: &Dialect, bits: u32, operand: &str) -> String {
    let cast = match bits {
        1 => "!!".into(),
        _ if bits == dialect.int_bits => "(int)".into(),
        8 => "(signed char)".into(),
        16 => "(short)".into(),
        64 if dialect.language.opencl => "(long)".into(),
        64 => "(long long)".into(),
        _ => format!("__extension__(_BitInt({bits}))"),
    };
    format!("({cast}{})", if_class(operand, IS_INTEGER))
}

/// A number that tells the arithmetic types apart. Clang hashes a value without its type, so where the leading `""`
/// is the same in all instantiations of a template, they would share one list for `false` and `short(0)`.
fn digest_of_type(value: &str) -> String {
    let (number, bit_int) =
        (if_class(value, "(CLASS > 0) * (CLASS < 5) + (CLASS == 8) + (CLASS >= 18)"), if_class(value, "CLASS == 18"));
    let width = format!("(unsigned)(__typeof__({bit_int}))0x55555555 * 3 + (unsigned)(__typeof__({bit_int}))-1");
    format!("(int)((32 * (unsigned)sizeof({number}) + (unsigned)__builtin_classify_type({value}) + {width}) % 8191)")
}

/// Text that draws no warning, even if it repeats something of the user's that does.
pub fn silent(text: &str) -> String {
    let pragma = |action: &str| format!("_Pragma(\"clang diagnostic {action}\")");
    format!("{} {} {text} {}", pragma("push"), pragma("ignored \\\"-Weverything\\\""), pragma("pop"))
}

/// Integers, characters, enumerations and `bool` are classes 1 to 4; `_BitInt` is 18. Coverage would count a `||`.
pub const IS_INTEGER: &str = "((unsigned)(CLASS - 1) < 4) + (CLASS == 18)";

/// Writes carriers into a plan.
pub struct Writer<'w> {
    pub dialect: &'w Dialect,
    pub plan: Plan,
    ids: HashMap<Location, usize>,
    entries: BTreeMap<Spot, Entry>,
    /// The places of the parameters that have been given a name.
    pub named: HashSet<usize>,
    /// The `)` of each `for` that has been given an increment.
    pub incremented: HashSet<usize>,
    /// The bodies of the functions whose convention allows a tail call of any signature.
    pub free_tails: Vec<std::ops::Range<usize>>,
}

impl<'w> Writer<'w> {
    pub fn new(dialect: &'w Dialect, plan: Plan) -> Self {
        Self {
            dialect,
            plan,
            ids: HashMap::new(),
            entries: BTreeMap::new(),
            named: HashSet::new(),
            incremented: HashSet::new(),
            free_tails: Vec::new(),
        }
    }

    pub fn finish(mut self) -> Plan {
        for (spot, Entry { load, others, guards }) in std::mem::take(&mut self.entries) {
            let point = if guards.is_empty() { Point::Inside } else { Point::Handler(guards) };
            let text = self.leading_mark(point, load, others);
            self.plan.edits.insert_at_start(spot, &text);
        }
        self.plan
    }

    /// A name that is unique in the unit, and the same in every unit that has this place, however it spells the
    /// file's folder. A precompiled header and its users must agree on it.
    pub fn fresh_id(&mut self, location: &Location) -> String {
        let place = Location { file: location.file.rsplit('/').next().unwrap_or_default().into(), ..location.clone() };
        let text = place.to_string();
        let count = self.ids.entry(place).and_modify(|count| *count += 1).or_default();
        let digest = md5::compute(format!("{text}:{count}")).0;
        format!("{:016x}", u128::from_be_bytes(digest) >> 64)
    }

    /// A fresh id for something that is there for a directive.
    pub fn id_for(&mut self, encoded: &Encoded) -> String {
        self.fresh_id(&encoded.directive.origin.location)
    }

    pub fn refuse(&mut self, directives: &[Encoded], reason: &str) {
        for Encoded { directive, .. } in directives {
            self.plan.diagnostics.push(directive.origin.error(format!("'{}' {reason}", directive.path)));
        }
    }

    /// Notes what shows that directives should arrive.
    pub fn account(&mut self, directives: &[Encoded], evidence: &Evidence) {
        for encoded in
            directives.iter().filter(|encoded| !encoded.is_from_type() && !encoded.directive.clause.is_default)
        {
            self.plan.sent.push(Sent { directive: encoded.directive.clone(), evidence: evidence.clone() });
        }
    }

    /// A tag as a string literal.
    fn tag(&mut self, tag: Tag) -> String {
        quote(if self.dialect.numbers_tags { self.plan.tags.add(tag) } else { tag.to_json() }.as_bytes())
    }

    /// Text that draws warnings only where unusual ones are on.
    pub fn quiet(&self, text: String) -> String {
        if self.dialect.strict && !text.is_empty() { silent(&text) } else { text }
    }
}

/// Annotations.
impl Writer<'_> {
    fn sign_and_value(&self, expression: &str) -> (String, String) {
        if is_literal(expression) && !expression.contains(['-', '~', '<', '\'']) {
            return ("0".into(), format!("({expression})"));
        }
        let value = match expression {
            // Alone, `f<int>` is a set of overloads. As an operand of the comma it is one function.
            _ if self.dialect.language.cxx && expression.ends_with('>') => format!("((void)0, {expression})"),
            // Were `a < b, c > -d` two arguments, parentheses would make one of them. This is an error then.
            _ if expression.contains('<') && expression.contains(',') => {
                format!("__builtin_choose_expr(1, {expression}, 0)")
            }
            _ => format!("({expression})"),
        };
        let mut sign = format!("(int)((float){} < 0)", if_class(&value, IS_INTEGER));
        if self.dialect.language.cxx && !self.dialect.release.has(Feature::DistinctLiterals) {
            sign = format!("({sign} + {} * {})", Sign::COUNT, digest_of_type(&value));
        }
        (sign, value)
    }

    pub fn annotation(&mut self, id: String, payload: Payload, values: &[Value]) -> Annotations {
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
        let (arguments, copies) = match values {
            [] => (String::new(), 1),
            _ => (format!(", \"\", {}, {}", signs.join(", "), spelled.join(", ")), COPIES),
        };
        let payloads = std::iter::once(payload).chain((1..copies).map(Payload::Copy));
        Annotations(
            payloads
                .map(|payload| format!("__annotate__({}{arguments})", self.tag(Tag { id: id.clone(), payload })))
                .collect(),
        )
    }

    /// An `int` of 0 that the IR shows with a directive. A function that has it can still be evaluated as a constant.
    pub fn annotated_zero(&mut self, directive: Directive) -> String {
        let id = self.fresh_id(&directive.origin.location);
        let zero = format!(
            "__builtin_annotation(0, {})",
            self.tag(Tag { id, payload: Payload::Directive(directive.into(), Site::Field) })
        );
        if self.dialect.language.cxx { format!("(__builtin_is_constant_evaluated() ? 0 : {zero})") } else { zero }
    }

    /// An annotation with no arguments, which is there for a directive.
    pub fn signal(&mut self, cause: &Encoded, payload: Payload) -> Annotations {
        let id = self.id_for(cause);
        self.annotation(id, payload, &[])
    }

    fn payload(encoded: &Encoded, site: &Site) -> Payload {
        let is_standalone = encoded.is(Operation::is_standalone) && !encoded.is_from_type();
        Payload::Directive(encoded.directive.clone(), if is_standalone { Site::Module } else { site.clone() })
    }

    pub fn annotations<'e>(&mut self, directives: impl IntoIterator<Item = &'e Encoded>, site: &Site) -> Annotations {
        let mut all = Annotations::default();
        for encoded in directives.into_iter().filter(|_| self.dialect.loss.is_none()) {
            let id = self.id_for(encoded);
            all.0.extend(self.annotation(id, Self::payload(encoded, site), &encoded.values).0);
        }
        all
    }

    pub fn gnu(&self, annotations: &Annotations) -> String {
        // Clang turns some of a function's warnings off if they are off at its first token.
        format!(
            "__attribute__{}",
            self.quiet(format!("(({}))", annotations.0.join(", "))).replacen("_Pragma", " _Pragma", 1)
        )
    }

    /// Puts annotations on a declarator.
    pub fn annotate(&mut self, anchor: Anchor, annotations: &Annotations) {
        let (spot, text) = match anchor {
            _ if annotations.0.is_empty() => return,
            Anchor::Gnu(spot) => (spot, self.gnu(annotations)),
            Anchor::Bracketed(spot) => (spot, self.quiet(format!("[[_Clang::{}]]", annotations.0.join(", _Clang::")))),
        };
        self.plan.edits.insert(spot, &text);
    }

    /// Puts attributes that clang shares with GCC on a declarator.
    pub fn add_gnu_attributes(&mut self, anchor: Anchor, attributes: &[String]) {
        let (spot, text) = match anchor {
            _ if attributes.is_empty() => return,
            Anchor::Gnu(spot) => (spot, format!("__attribute__(({}))", attributes.join(", "))),
            Anchor::Bracketed(spot) => (spot, format!("[[__gnu__::{}]]", attributes.join(", __gnu__::"))),
        };
        self.plan.edits.insert(spot, &self.quiet(text));
    }

    /// Puts the annotations of directives on a declarator.
    pub fn carry_at(&mut self, anchor: Anchor, directives: &[Encoded], site: &Site) {
        let annotations = self.annotations(directives, site);
        self.annotate(anchor, &annotations);
    }

    /// The declaration of an annotated local.
    fn local(annotations: &Annotations, declaration: &str) -> String {
        let list: String = annotations.0.iter().flat_map(|annotation| [", ", annotation]).collect();
        format!("__attribute__((__nodebug__, __unused__{list})) {declaration};")
    }

    /// A statement with nothing but an annotated local.
    pub fn annotated_block(&self, annotations: &Annotations) -> String {
        self.quiet(format!("{{ {} }}", Self::local(annotations, &format!("char {MARK} = 0"))))
    }

    /// An expression with an annotated local that holds the address of an object.
    pub fn address_of(&self, annotations: &Annotations, object: &str) -> String {
        let declaration = format!("__auto_type {MARK} = __builtin_addressof({object})");
        silent(&format!("__extension__({{ {} (void)0; }})", Self::local(annotations, &declaration)))
    }

    /// A statement with an annotated pointer to a type, and a `getelementptr` that names the type in the IR.
    pub fn pointer_to(&self, annotations: &Annotations, pointee: &str) -> String {
        self.quiet(format!("{{ {} (void)({MARK} + 0); }}", Self::local(annotations, &format!("{pointee} *{MARK} = 0"))))
    }
}

/// Marks.
impl Writer<'_> {
    /// Directives for a mark to take along. One whose arguments need clang goes on a local, and is expected.
    pub fn load<'e>(&mut self, directives: impl IntoIterator<Item = &'e Encoded>, site: &Site) -> Load {
        let mut load = Load::default();
        for encoded in directives {
            if encoded.is_evaluated_apart {
                load.append(Load::expecting([encoded]));
            } else if encoded.values.is_empty() {
                load.carried.push(Tag { id: String::new(), payload: Self::payload(encoded, site) }.into());
            } else {
                load.append(Load { annotations: self.annotations([encoded], site), ..Load::expecting([encoded]) });
            }
        }
        load
    }

    /// `operand` is what the tag's address is compared with, to bring a value along. It is never 0: clang 23 knows
    /// that the address is not, and would emit `true`.
    fn assumption(&mut self, point: Point, Load { mut carried, mut expected, .. }: Load, operand: &str) -> String {
        if self.dialect.loss == Some(Loss::All) {
            (carried, expected) = Default::default();
        }
        let tag = self.tag(Tag { id: String::new(), payload: Payload::Mark { point, carried, expected } });
        let integer = match self.dialect.describes_casts {
            true => TRACEABLE_INTEGER,
            // OpenCL reserves `long long`, and its `long` has 64 bits.
            false if self.dialect.language.opencl => "long",
            false => "long long",
        };
        format!("__builtin_assume(({integer})&*{tag} != ({integer}){operand})")
    }

    /// A mark, as an expression of type `void`. A block with its annotations goes first, if it has any: in a statement
    /// expression, they could not name a pack that is expanded outside it.
    pub fn mark(&mut self, point: Point, load: Load) -> String {
        let block = if load.annotations.0.is_empty() { String::new() } else { self.annotated_block(&load.annotations) };
        block + &self.assumption(point, load, "2")
    }

    pub fn mark_statement(&mut self, point: Point, load: Load) -> String {
        let mark = self.mark(point, load);
        self.quiet(mark + ";")
    }

    /// A mark that says whether a variable is a reference, which may depend on a template's parameter.
    pub fn typed_mark(&mut self, directives: &[Encoded], variable: &str) -> String {
        self.assumption(
            Point::Typed,
            Load::expecting(directives),
            &format!("(2 + __is_reference(__decltype({variable})))"),
        )
    }

    /// A mark and further expressions that may stand before declarations.
    pub fn leading_mark(&mut self, point: Point, load: Load, others: Vec<String>) -> String {
        let others: String = others.iter().flat_map(|other| [", ", other]).collect();
        if !self.dialect.declarations_first {
            let mark = self.mark(point, load);
            return self.quiet(format!("{mark}{others};"));
        }
        let carried = load.carried.iter().filter_map(|tag| tag.directive());
        let location = carried.chain(&load.expected).next().map(|one| one.origin.location.clone()).unwrap_or_default();
        let name = format!("{MARK}{}", self.fresh_id(&location));
        let head = Self::local(&load.annotations, &format!("char {name}"));
        let mark = self.assumption(point, load, &format!("&{name}"));
        self.quiet(format!("{} = ({mark}{others}, 0);", head.trim_end_matches(';')))
    }

    /// `if (…, 0) {} else`. Clang keeps the `if`, since outside a call it cannot evaluate the read of a local. In a
    /// call it can, so the function still folds.
    ///
    /// Clang emits nothing before it if control comes to the statement only `by_labels`.
    pub fn guard(&mut self, guard: Guard, mut load: Load, by_labels: bool) -> String {
        let mut before = String::new();
        if !by_labels && !load.annotations.0.is_empty() {
            before = self.annotated_block(&std::mem::take(&mut load.annotations));
        }
        let local = Self::local(&load.annotations, &format!("char {MARK} = 0"));
        let mark = self.assumption(Point::Guard(guard), load, &format!("&{MARK}"));
        before + &self.quiet(format!("if (__extension__({{ {local} (void)+{MARK}, {mark}; }}), 0) {{}} else"))
    }

    /// Adds to the mark at the start of a block.
    pub fn enter(&mut self, entry: Spot, load: Load) {
        self.entries.entry(entry).or_default().load.append(load);
    }

    /// Adds an expression after that mark.
    pub fn enter_with(&mut self, entry: Spot, expression: String) {
        self.entries.entry(entry).or_default().others.push(expression);
    }

    /// Says in that mark that the block is a handler, and in the guarded statement with this key if it has one.
    pub fn enter_handler(&mut self, entry: Spot, guard: &str) {
        let guards = &mut self.entries.entry(entry).or_default().guards;
        if guards.last().is_none_or(|last| last != guard) {
            guards.push(guard.into());
        }
    }
}

/// Functions of our own.
impl Writer<'_> {
    /// What makes clang emit a function of ours, on every side, and add nothing to it.
    pub fn emitted(&self, scope: Scope) -> String {
        let sycl = self.dialect.sycl_external.filter(|_| scope == Scope::Namespace).unwrap_or_default();
        let storage = match scope {
            Scope::Class => "",
            _ if self.dialect.language.cxx => "inline",
            _ => "static",
        };
        format!("{sycl} __attribute__((__used__, {})) {storage}", Self::bare(self.dialect.cuda))
    }

    pub fn bare(on_both_sides: bool) -> String {
        let sides = if on_both_sides { ", host, device" } else { "" };
        format!(
            "__nodebug__, __no_instrument_function__, __no_profile_instrument_function__, __disable_sanitizer_instrumentation__{sides}"
        )
    }

    /// Statements in a place where only declarations may stand.
    pub fn companion(&mut self, cause: &Encoded, scope: Scope, statements: String) -> String {
        let name = format!("__umlaut_companion{}", self.id_for(cause));
        let storage = match scope {
            Scope::Block => return statements,
            Scope::Class => "static",
            Scope::Namespace | Scope::Enum => "",
        };
        self.quiet(format!("{} {storage} void {name}(void) {{ {statements} }}", self.emitted(scope)))
    }
}
