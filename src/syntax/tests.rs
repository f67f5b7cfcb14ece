use super::lexer::tokens;
use super::literal::{one_line, quote, unquote};
use super::*;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// `FUZZ_SEED` and `PROPTEST_CASES` make a longer run of it.
pub fn seeded() -> ProptestConfig {
    let seed = std::env::var("FUZZ_SEED").map_or(22, |seed| seed.parse().unwrap());
    ProptestConfig { rng_seed: RngSeed::Fixed(seed), failure_persistence: None, ..ProptestConfig::default() }
}

fn argument() -> impl Strategy<Value = Argument> {
    let expressions = [
        "1",
        "-N",
        "a<b, c>",
        "a < b",
        "f(1, 2)",
        "\"a,)\\\"\"",
        "','",
        "R\"x(,)x\"",
        "T{1, 2}.v",
        "1'000",
        "x[1, 2]",
        "N...",
    ];
    let leaf = prop::sample::select(expressions.to_vec()).prop_map(|text| Argument::Expression(text.into()));
    leaf.prop_recursive(3, 12, 4, |inner| prop::collection::vec(inner, 0..4).prop_map(Argument::Tuple))
}

fn soup() -> impl Strategy<Value = Vec<u8>> {
    let pieces = "llvm :: a ( ) { } [ ] < > , ... \" ' R\"( )\" \\ \n = on in attribute pragma if else default : / ? 1 /* // \u{e9}".split(' ');
    prop::collection::vec(prop::sample::select(pieces.chain([" "]).collect::<Vec<_>>()), 0..40)
        .prop_map(|all| all.concat().into())
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn arguments_are_read_as_they_were_written(
        names in prop::collection::vec("[a-z][a-z0-9]{0,5}", 1..5),
        arguments in prop::collection::vec(argument(), 0..4),
        space in "[ \t]{0,2}",
    ) {
        let text = format!("{}{space}({})", names.join(&format!("{space}::{space}")), spell_arguments(&arguments));
        let attribute = parse_attribute(text.as_bytes()).unwrap();
        prop_assert_eq!((attribute.path, attribute.arguments), (names.join("::"), arguments));
    }

    #[test]
    fn any_text_parses_or_fails_at_a_place_in_it(text in prop_oneof![soup(), any::<Vec<u8>>()]) {
        let errors = [parse_attribute(&text).err(), definition::parse(&text).err()];
        prop_assert!(errors.iter().flatten().all(|error| error.offset <= text.len()));
        prop_assert!(tokens(&text).windows(2).all(|pair| pair[0].start < pair[0].end && pair[0].end <= pair[1].start));
    }

    #[test]
    fn quoting_keeps_every_byte(bytes in any::<Vec<u8>>()) {
        prop_assert_eq!(unquote(quote(&bytes).as_bytes()), bytes);
    }
}

#[test]
fn a_definition_has_its_parts() {
    let text =
        b"attribute __acme__::x(n: int(1) = 2, /, rest...) on loop = a::b::c(n), if (n) gnu::cold else { d::e }...";
    let definition = definition::parse(text).unwrap();
    assert_eq!((&definition.title[..], definition.subject.as_deref()), (&["acme::x".into()][..], Some("loop")));
    let parameters = definition.parameters.iter().map(|one| (one.name.as_str(), one.is_positional, one.is_pack));
    assert_eq!(parameters.collect::<Vec<_>>(), [("n", true, false), ("rest", false, true)]);
    let spell = |item: &&definition::Item| match item {
        definition::Item::Attribute(attribute) => attribute.text.clone(),
        other => format!("{other:?}").split('(').next().unwrap().into(),
    };
    let items: Vec<_> = definition.items().iter().map(spell).collect();
    assert_eq!(items, ["a::b::c(n)", "If", "gnu::cold", "Each", "Group", "d::e"]);
}

#[test]
fn nesting_has_a_limit() {
    let nested = |depth| parse_attribute(format!("a{}{}", "(".repeat(depth), ")".repeat(depth)).as_bytes());
    assert!(nested(parser::MAX_NESTING).is_ok());
    assert!(nested(1_000_000).unwrap_err().message.contains("limit of 128"));
}

#[test]
fn comparisons_are_not_tried_as_templates_again_and_again() {
    let text = format!("a({})", vec!["x < y"; 100].join(", "));
    assert_eq!(parse_attribute(text.as_bytes()).unwrap().arguments.len(), 100);
}

#[test]
fn a_raw_string_goes_on_one_line() {
    assert_eq!(one_line(b"f(R\"(a\r\nb)\" /* c */ )"), "f(\"a\\012b\" )");
}
