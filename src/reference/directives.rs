//! The entries of the catalog. The tests compile each example.

use super::entry::Entry;
use crate::catalog::{
    self, Arity, Form, Instructions, Kind, Marker, Operation, Parameter, Position, Spec, Subject, SyclRole,
};
use crate::release::Release;

/// The arguments of an example, by the end of the path, where those for the parameters' kinds would not do.
const ARGUMENTS: &[(&str, &str)] = &[
    ("::allockind", "\"alloc\", \"uninitialized\""),
    ("::memory", "argmem: read"),
    ("::nofpclass", "nan inf"),
    ("::captures", "address"),
    ("::initializes", "(0, 4)"),
    ("::range", "0, 10"),
    ("::absolute_symbol", "0, 65536"),
    ("::noalias::addrspace", "5, 6"),
    ("::denormal_fp_math", "\"preserve-sign\""),
    ("::denormal_fp_math_f32", "\"preserve-sign\""),
    ("::denormal_fpenv", "preservesign"),
    ("function::metadata::prof", "\"function_entry_count\", 1000"),
    ("::prof", "\"branch_weights\", 9, 1"),
    ("::allocsize", "0"),
    ("::callback", "0"),
    ("::vcall_visibility", "1"),
    ("::vscale_range", "1, 16"),
    ("::gc", "\"shadow-stack\""),
    ("::intrinsic", "\"llvm.bitreverse\""),
    ("::ir", "\"%r = add nuw $T0 %0, 1 \\n ret $R %r\""),
    ("::vector_variant", "f4"),
    ("type::target", "\"spirv.Event\""),
    ("module::flag", "warning, \"acme.version\", 1"),
    ("::named", "\"acme.name\", 4"),
    ("::that", "N > 0, \"N must be positive\""),
    ("check::integer", "N, \"N\", 1, 8"),
    ("check::string", "\"fast\", \"the mode\""),
    ("marker::argument", "0"),
    ("sycl::type", "\"accessor\""),
];

pub fn meaning(spec: &Spec) -> String {
    match spec.operation {
        Operation::Attribute(_, Form::Refused(reason)) => format!("Refused: {reason}."),
        Operation::Attribute(_, Form::Abi) => format!("{} Direct calls follow it.", spec.doc),
        Operation::Metadata(instructions) => format!("{} On each {}.", spec.doc, instructions.describe()),
        _ => spec.doc.into(),
    }
}

/// Whether it only repeats the name of another family's directive, for other subjects.
pub fn is_repeat(spec: &Spec) -> bool {
    matches!(spec.operation, Operation::Attribute(Position::Call, _) | Operation::PointeeMetadata(_))
}

/// One line for each directive whose path starts with `prefix`, of those that a release has.
pub fn list(prefix: &str, release: Release) -> String {
    let matching = catalog::all().filter(|spec| spec.path.starts_with(prefix) && spec.is_in(release));
    matching.map(|spec| format!("{:<60}  {}\n", spec.signature(), meaning(spec))).collect()
}

pub fn entry(spec: &Spec) -> Entry {
    let is_refused = matches!(spec.operation, Operation::Attribute(_, Form::Refused(_)));
    Entry {
        name: spec.path.clone(),
        signature: spec.signature(),
        meaning: meaning(spec)
            + if spec.is_promise() { " It is a promise: a false one is undefined behaviour." } else { "" },
        header: None,
        example: if is_refused { String::new() } else { example(spec) },
    }
}

pub fn example(spec: &Spec) -> String {
    let stated = ARGUMENTS.iter().find(|(end, _)| spec.path.ends_with(end)).map(|(_, text)| text.to_string());
    let needed = spec.parameters.iter().filter(|parameter| matches!(parameter.arity, Arity::One | Arity::Some));
    let arguments = stated.unwrap_or_else(|| needed.map(argument).collect::<Vec<_>>().join(", "));
    let directive = if arguments.is_empty() { spec.path.clone() } else { format!("{}({arguments})", spec.path) };
    let declarations =
        [("(f4", "typedef float v4 [[gnu::vector_size(16)]]; v4 f4(v4); "), ("(g)", "int g(); "), ("(&v)", "int v; ")];
    let declared: String = declarations.iter().filter(|one| directive.contains(one.0)).map(|one| one.1).collect();
    declared + &subject(spec).replace('@', &directive)
}

fn argument(parameter: &Parameter) -> String {
    match parameter.kind {
        Kind::Integer { min, max, .. } => 4.clamp(min, max).to_string(),
        Kind::PowerOfTwo { .. } if parameter.name == "bytes" => "16".into(),
        Kind::PowerOfTwo { .. } | Kind::Bound | Kind::Any => "4".into(),
        Kind::Bool => "true".into(),
        Kind::Float => "2.5".into(),
        Kind::Text | Kind::Name | Kind::Group => format!("\"{}\"", parameter.name),
        Kind::Function => "g".into(),
        Kind::Global => "&v".into(),
        Kind::Words(words) => words[0].into(),
        Kind::Tuple => "{}".into(),
    }
}

/// Code that suits a directive, with `@` in its place.
fn subject(spec: &Spec) -> &'static str {
    let is_integer = matches!(spec.name, "range" | "signext" | "zeroext" | "noext" | "allocalign");
    match spec.operation {
        Operation::Attribute(Position::Call, _) => "int get(long); int f() { [[@]] return get(8); }",
        _ if spec.path.ends_with("_fp_math") => "[[@]] float f(float a, float b) { return a / b + 1; }",
        _ if spec.name == "naked" => "[[@]] void f() { asm(\"ret\"); }",
        _ if spec.name == "absolute_symbol" => "[[@]] extern char port; char *f() { return &port; }",
        _ if spec.name == "callback" => "[[@]] void spawn(void (*start)()); void f(void (*p)()) { spawn(p); }",
        _ if spec.name == "coro.outside.frame" => "void f() { [[@]] int n = 0; ++n; }",
        _ if spec.path.ends_with("allocsize") || spec.name == "allockind" => {
            "[[@]] void *take(long bytes); void *f() { return take(8); }"
        }
        Operation::Attribute(Position::Parameter, _) if is_integer => "int f([[@]] int n) { return n; }",
        Operation::Attribute(Position::Parameter, _) if spec.name == "nofpclass" => {
            "float f([[@]] float x) { return x; }"
        }
        Operation::Attribute(Position::Parameter, _) if spec.name == "returned" => "int *f([[@]] int *p) { return p; }",
        Operation::Attribute(Position::Parameter, _) => "void use(int *); void f([[@]] int *p) { use(p); }",
        Operation::Attribute(Position::Result, _) if is_integer => "[[@]] int get(); int f() { return get(); }",
        Operation::Attribute(Position::Result, _) if spec.name == "nofpclass" => {
            "[[@]] float get(); float f() { return get(); }"
        }
        Operation::Attribute(Position::Result, _) => "[[@]] int *get(); int *f() { return get(); }",
        Operation::Bundle => "int get(); int f() { [[@]] return get(); }",
        Operation::MustTail => "int next(int); int f(int n) { [[@]] return next(n - 1); }",
        Operation::Attribute(Position::Function, _) => "[[@]] int get(int *p); int f(int *p) { return get(p); }",
        Operation::Linkage(Subject::Function) if spec.name == "extern_weak" => {
            "[[@]] void hook(); void f() { hook(); }"
        }
        Operation::Linkage(Subject::Variable) if spec.name == "extern_weak" => {
            "[[@]] extern int n; int *f() { return &n; }"
        }
        Operation::Linkage(Subject::Variable)
        | Operation::Visibility(Subject::Variable)
        | Operation::VariableAttribute(_)
        | Operation::VariableMetadata
        | Operation::AddressSpace
        | Operation::Annotation => "[[@]] int counter; int f() { return ++counter; }",
        Operation::VectorVariant => "[[@]] float f(float x) { return x; }",
        Operation::TargetType => "using Event [[@]] = struct event *;",
        Operation::ResultAnnotation => {
            "[[llvm::function::ir(\"ret ptr %0\"), @]] int *marked(int *); int f(int *p) { return *marked(p); }"
        }
        Operation::Metadata(kind) => match kind {
            Instructions::PointerLoads => "int *f(int **p) { [[@]] return *p; }",
            Instructions::PointerStores => "void f(int **p, int *q) { [[@]] *p = q; }",
            Instructions::FloatLoads | Instructions::FloatOperations => "float f(float *p) { [[@]] return 1 / *p; }",
            Instructions::Choices | Instructions::Branches => "void f(int *p) { [[@]] if (p) *p = 0; }",
            Instructions::Calls | Instructions::IndirectCalls => "int f(int (*p)()) { [[@]] return p(); }",
            Instructions::IntegerToPointer => "int *f(long n) { [[@]] return (int *)n; }",
            _ => "int f(int *p) { [[@]] return *p; }",
        },
        Operation::PointeeMetadata(kind) => match kind {
            Instructions::PointerLoads => "int *f([[@]] int **p) { return *p; }",
            Instructions::PointerStores => "void f([[@]] int **p, int *q) { *p = q; }",
            Instructions::FloatLoads => "float f([[@]] float *p) { return *p; }",
            Instructions::IndirectCalls => "int f([[@]] int (**p)()) { return (*p)(); }",
            _ => "int f([[@]] int *p) { return *p; }",
        },
        Operation::Restrict => "void f([[@]] int *to, const int *from) { to[0] = *from, to[1] = *from; }",
        Operation::Inlined => {
            "inline float add(float a, float b) { return a + b; } \
             float f(float x) { [[@, llvm::instruction::flag::reassoc]] return add(add(x, 1), 2); }"
        }
        Operation::LoopProperty => "void f(int *p, int n) { [[@]] for (int i = 0; i < n; ++i) p[i] += i; }",
        Operation::Flag(catalog::Flag::FastMath(_)) => "float f(float a, float b) { [[@]] return a / b + 1; }",
        Operation::Flag(_) => match spec.name {
            "exact" => "int f(int n) { [[@]] return n / 4; }",
            "disjoint" => "int f(int high, int low) { [[@]] return high | low; }",
            "nneg" => "unsigned long f(unsigned n) { [[@]] return n; }",
            "samesign" => "bool f(int a, int b) { [[@]] return a < b; }",
            _ => "unsigned f(unsigned n) { [[@]] return n + 1; }",
        },
        Operation::ModuleFlag | Operation::ModuleMetadata => "[[@]];",
        Operation::Check => "template <int N> [[@]] void f() {} template void f<4>();",
        Operation::Intrinsic | Operation::InlineIr => {
            "[[@]] unsigned op(unsigned); unsigned f(unsigned n) { return op(n); }"
        }
        Operation::Marker(Marker::Function) => {
            "[[@, llvm::function::attribute::cold]] void rare(); void f() { rare(); }"
        }
        Operation::Marker(Marker::Argument) => {
            "[[@, llvm::variable::annotation(\"fast\")]] void fast(int *); int n; void f() { fast(&n); }"
        }
        Operation::Marker(Marker::Decorator) => {
            "[[umlaut::marker::loop, llvm::metadata::loop::unroll::disable]] void rolled(); \
             [[@]] inline void step() { rolled(); } void f(int n) { while (n--) step(); }"
        }
        Operation::Marker(Marker::ThroughHelpers) => {
            "[[umlaut::marker::loop, @, llvm::metadata::loop::unroll::disable]] void rolled(); \
             struct guard { guard() { rolled(); } }; void f(int n) { while (n--) guard g; }"
        }
        Operation::Marker(_) => {
            "[[@, llvm::metadata::loop::unroll::disable]] void rolled(); void f(int n) { while (n--) rolled(); }"
        }
        Operation::Sycl(SyclRole::Launcher) => "template <class Name, class F> [[@]] void launch(const F &f) { f(); }",
        Operation::Sycl(SyclRole::SpecialClass | SyclRole::Type) => {
            "struct [[@]] view { int *p; void __init(int *q) { p = q; } };"
        }
        _ => "[[@]] void f() {}",
    }
}
