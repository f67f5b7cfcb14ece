//! The keywords of C, C++ and their dialects, by what they say about the tokens around them.

/// What the readers must know of the language of a unit.
#[derive(Clone, Copy, Default)]
pub struct Language {
    pub cxx: bool,
    pub opencl: bool,
    pub objc: bool,
}

#[rustfmt::skip]
pub const STORAGE: &[&str] = &[
    "static", "extern", "inline", "__inline", "__inline__", "__forceinline", "constexpr", "consteval", "constinit", "virtual",
    "explicit", "friend", "typedef", "mutable", "thread_local", "_Thread_local", "__thread", "register", "_Noreturn",
    "__kernel", "this",
];

#[rustfmt::skip]
pub const QUALIFIERS: &[&str] = &[
    "const", "__const", "volatile", "__volatile__", "restrict", "__restrict", "__restrict__", "_Nonnull", "_Nullable",
    "__global", "__local", "__constant", "__private", "__generic", "__read_only", "__write_only", "__read_write",
    "__cdecl", "__stdcall", "__fastcall", "__vectorcall",
];

/// Types that every ABI passes as one IR parameter.
#[rustfmt::skip]
pub const SCALARS: &[&str] = &[
    "bool", "_Bool", "char", "char8_t", "char16_t", "char32_t", "wchar_t", "short", "int", "long", "signed", "__signed__",
    "unsigned", "float", "double",
];

#[rustfmt::skip]
pub const OTHER_TYPES: &[&str] = &[
    "void", "auto", "__auto_type", "__int128", "_Complex", "__complex__", "_Float16", "__fp16", "__bf16", "__float128",
];

/// These make a type of what is in their parentheses.
#[rustfmt::skip]
pub const TYPE_OPERATORS: &[&str] = &[
    "decltype", "__decltype", "typeof", "__typeof", "__typeof__", "typeof_unqual", "__typeof_unqual__", "_BitInt", "_ExtInt",
    "_Atomic", "__underlying_type",
];

pub const CLASS_KEYS: &[&str] = &["struct", "class", "union", "enum"];

/// Attributes that have parentheses of their own.
pub const ATTRIBUTES: &[&str] =
    &["__attribute__", "__attribute", "__declspec", "alignas", "_Alignas", "__launch_bounds__"];

/// These start a statement that ends at the next `;`, or an expression.
#[rustfmt::skip]
pub const SIMPLE_STATEMENTS: &[&str] = &[
    "return", "goto", "break", "continue", "throw", "new", "delete", "co_return", "co_await", "co_yield", "this", "true",
    "false", "nullptr", "sizeof", "alignof", "typeid", "noexcept", "not", "compl", "static_cast", "const_cast",
    "dynamic_cast", "reinterpret_cast", "_Generic",
];

/// These stand between two operands.
pub const OPERATOR_WORDS: &[&str] = &["and", "or", "xor", "bitand", "bitor", "and_eq", "or_eq", "xor_eq", "not_eq"];

/// The rest. None of them can be the name of a type, a function or a variable.
#[rustfmt::skip]
const OTHERS: &[&str] = &[
    "if", "else", "for", "while", "do", "switch", "case", "default", "try", "catch", "asm", "template", "typename", "using",
    "namespace", "operator", "concept", "requires", "static_assert", "_Static_assert", "public", "protected", "private",
    "export", "contract_assert",
];

pub fn is_type(word: &str) -> bool {
    SCALARS.contains(&word) || OTHER_TYPES.contains(&word)
}

pub fn is_keyword(word: &str) -> bool {
    let lists =
        [STORAGE, QUALIFIERS, TYPE_OPERATORS, CLASS_KEYS, ATTRIBUTES, SIMPLE_STATEMENTS, OPERATOR_WORDS, OTHERS];
    is_type(word) || lists.iter().any(|list| list.contains(&word))
}

/// Whether a name is one that the compiler may take for a keyword which no list here has.
pub fn is_reserved(word: &str) -> bool {
    matches!(word.as_bytes(), [b'_', b'_' | b'A'..=b'Z', ..]) && !word.starts_with("__builtin_")
}

/// What a word means to the readers where that is not its text: a keyword that the language lacks is a name, and
/// OpenCL's short keywords are their long forms.
pub fn meaning(word: &str, language: Language) -> &str {
    match word {
        "global" | "local" | "constant" | "private" | "generic" | "read_only" | "write_only" | "read_write"
            if language.opencl && (word != "private" || !language.cxx) =>
        {
            "__global"
        }
        "kernel" if language.opencl => "__kernel",
        "restrict" if language.cxx => ANY_NAME,
        "class" | "template" | "typename" | "namespace" | "using" | "operator" | "virtual" | "explicit" | "friend"
        | "mutable" | "export" | "concept" | "requires" | "try" | "catch" | "public" | "protected" | "private"
        | "new" | "delete" | "this" | "throw" | "decltype" | "noexcept" | "typeid" | "not" | "and" | "or" | "xor"
        | "compl"
            if !(language.cxx || (language.objc && matches!(word, "try" | "catch" | "throw"))) =>
        {
            ANY_NAME
        }
        _ => word,
    }
}

const ANY_NAME: &str = "identifier";
