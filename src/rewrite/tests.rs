use super::output::Layout;
use super::*;
use crate::source::{Files, Language, apply};
use crate::syntax::lexer::{Lines, tokens};
use crate::syntax::tests::seeded;
use proptest::prelude::*;
use std::path::Path;

/// Rewrites text that has no macros, and so is its own preprocessed form.
fn rewrite(text: &str, cxx: bool, layout: Layout) -> (Option<Vec<u8>>, Vec<Diagnostic>) {
    let (name, mut files) = (Path::new("test.cpp"), Files::default());
    files.provide(name, text.into());
    let (stream, spellings, numbers) = (Stream::new(text.into(), name), Vec::new(), Default::default());
    let mut aligner = Aligner::new(&stream, &mut files, &spellings, &numbers);
    let dialect = Dialect { language: Language { cxx, ..Language::default() }, int_bits: 32, ..Dialect::default() };
    let plan = plan(&stream, &mut aligner, &dialect, &|_, _| Err("this test has none".into()), &|text| Ok(text.into()));
    plan.in_stream(&stream, layout);
    let edits = plan
        .in_files(&stream, &mut aligner, layout)
        .ok()
        .map(|mut done| done.edits.swap_remove(name).unwrap_or_default());
    (edits.map(|edits| apply(text.as_bytes(), edits)), plan.diagnostics)
}

/// Each token with its line.
fn words(text: &[u8]) -> Vec<(u32, &[u8])> {
    let lines = Lines::new(text);
    tokens(text).into_iter().map(|token| (lines.position(token.start).0, token.of(text))).collect()
}

/// A program in which `@` is a place for a specifier and `~` one for white space.
fn program() -> impl Strategy<Value = String> {
    let simple = ["*p = 1;", "f(\"[[llvm::a::b]]\");", "return;", "int~x = *p;", "break;", "/* [[llvm::a::b]] */ ++n;"];
    let statement = prop::sample::select(simple.to_vec()).prop_map(|text| format!("{{~@~{text}~}}")).prop_recursive(
        4,
        20,
        3,
        |inner| {
            let forms = [
                "@~for (;n;)~A",
                "if (n)~@~A~else~B",
                "@ do~A~while (n);",
                "@~{ A~B }",
                "switch (n) { case 1:~@ A }",
                "@ try { A } catch (...) { B }",
            ];
            (prop::sample::select(forms.to_vec()), inner.clone(), inner)
                .prop_map(|(form, a, b)| form.replace('A', &a).replace('B', &b))
        },
    );
    let forms = [
        "@~void f(@ int *p,~int n) {~A~}",
        "struct s { @~int field; void m(int *p, int n) { A } };",
        "auto l = []~@~(int *p, int n) { A };",
        "@~extern int e; void g() { A }",
    ];
    let declaration =
        (prop::sample::select(forms.to_vec()), statement).prop_map(|(form, body)| form.replace('A', &body));
    prop::collection::vec(declaration, 1..4).prop_map(|all| all.join("~"))
}

fn soup() -> impl Strategy<Value = String> {
    let pieces = "( ) { } [ ] < > , ; : :: * & = ... -> ~ a b 1 \"s\" int void struct class enum using typedef template operator \
                  for do while if else case return goto try catch namespace extern static friend virtual auto decltype \
                  requires public __attribute__ export typename break switch throw this _Defer omp cleanup __asm \n \n#pragma\tunroll\n \n#pragma\tomp\tfor\n \
                  [[llvm::metadata::nontemporal]] [[llvm::metadata::loop::unroll::full]] [[llvm::function::attribute::cold]] \
                  [[llvm::parameter::attribute::align(a)]] [[llvm::function::intrinsic(\"llvm.x\")]] [[llvm::call::tail::must]] \
                  [[llvm::module::metadata(\"m\")]] [[umlaut::marker::loop]] [[acme::x(1)]] [[using\tclang::attribute::generic:]] \
                  \n#pragma\tumlaut\tattribute\tacme::x(n...)=llvm::variable::annotation(n...)\n";
    let piece = prop::sample::select(pieces.split(' ').filter(|piece| !piece.is_empty()).collect::<Vec<_>>());
    let flat = prop::collection::vec(piece, 0..8).prop_map(|all| all.join(" "));
    flat.prop_recursive(4, 40, 3, |inner| {
        let forms = [
            "A ( B ) C",
            "A { B } C",
            "A [ B ] C",
            "A < B > C",
            "A B ; C",
            "void f ( A ) { B ; C }",
            "struct A { B ; } C ;",
        ];
        (prop::sample::select(forms.to_vec()), prop::collection::vec(inner, 3)).prop_map(|(form, parts)| {
            form.split(' ')
                .map(|word| "ABC".find(word).map_or(word, |index| &parts[index]))
                .collect::<Vec<_>>()
                .join(" ")
        })
    })
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn lines_and_the_text_outside_specifiers_are_kept(shape in program(), choices in prop::collection::vec(0..4usize, 64)) {
        let specifiers = ["", "[[llvm::metadata::nontemporal]]", "[[llvm::metadata::named(\"a\",\n1)]]", "[[using clang::attribute::generic:\r\nllvm::metadata::noundef]]"];
        let (mut text, mut bare, mut choices) = (String::new(), String::new(), choices.into_iter().cycle());
        for character in shape.chars() {
            let choice = choices.next().unwrap();
            let piece = match character {
                '@' => specifiers[choice].into(),
                '~' => [" ", "\n", "\r\n", " // note\n"][choice].into(),
                other => other.to_string(),
            };
            text += &piece;
            bare += &if character == '@' { "\n".repeat(piece.matches('\n').count()) } else { piece };
        }
        let (rewritten, errors) = rewrite(&text, true, Layout::Macros);
        prop_assert_eq!(errors, []);
        let rewritten = rewritten.unwrap();
        let mut found = words(&rewritten);
        found.retain(|(_, word)| !word.starts_with(b"_U"));
        prop_assert_eq!(found, words(bare.as_bytes()));
        prop_assert_eq!(rewritten.iter().filter(|&&byte| byte == b'\n').count(), text.matches('\n').count());
    }

    #[test]
    fn a_directive_in_any_text_leaves_a_carrier_or_an_error(text in soup(), cxx: bool) {
        let (rewritten, errors) = rewrite(&text, cxx, Layout::Inline);
        let rewritten = String::from_utf8(rewritten.unwrap_or_default()).unwrap();
        let is_accounted_for = !errors.is_empty() || rewritten.is_empty() || rewritten.contains("nontemporal");
        // A decorated type has carriers only where it is used.
        let may_be_on_type = ["typedef", "using ", "struct [[", "class [["].iter().any(|word| text.contains(word));
        prop_assert!(is_accounted_for || may_be_on_type || !text.contains("nontemporal"), "{rewritten}");
    }
}

/// Any words, as the text of a pragma.
fn line(words: &'static str) -> impl Strategy<Value = String> {
    prop::collection::vec(prop::sample::select(words.split(' ').collect::<Vec<_>>()), 0..9)
        .prop_map(|all| all.join(" "))
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_defined_pragma_in_any_text_is_taken_out(
        text in soup(),
        options in line("n = = ( ) , 1 a b all fast - < > if { } \"s\" sizeof :: ... return"),
        item in line("if(n) if(a) else on loop function sideeffect object(all) parameter(n) default { } ... , , # \
                      llvm::metadata::named(\"m\",n) llvm::call::bundle(\"b\",all) umlaut::check::that(n/0,#n) v::x"),
        place in prop::sample::select(&["", "on loop", "in function", "on variable"][..]),
        cxx: bool,
    ) {
        let definitions = format!(
            "#pragma umlaut pragma v p(n: int(0) = 1, /, all...: object = {{}}, a: {{fast}} = 0) {place} = {item} llvm::metadata::nontemporal\n\
             #pragma umlaut label(name) on loop = llvm::metadata::loop::named(name)\n\
             #pragma umlaut attribute b = llvm::function::attribute::cold\n\
             #pragma umlaut function a = llvm::function::attribute::cold\n"
        );
        let uses = text.replace("#pragma\tunroll", &format!("#pragma v p {options}")).replace(" 1 ", "\n#pragma v p\n");
        let (rewritten, errors) = rewrite(&(definitions + &uses), cxx, Layout::Inline);
        let rewritten = String::from_utf8(rewritten.unwrap_or_default()).unwrap();
        prop_assert!(!errors.is_empty() || !rewritten.contains("\n#pragma v p"));
    }
}
