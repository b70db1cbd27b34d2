use super::{EVERYTHING, errors, meaning, read, shape};
use crate::lang::{Source, parse_message, quote_name};
use crate::source::Sources;

#[track_caller]
fn statements(code: &str) -> String {
    let text = format!("fn f() {{ {code} }}");
    assert_eq!(errors(&text), [""; 0], "{code}");
    shape(&read(&text).0.functions[0].body)
}

#[track_caller]
fn value(code: &str) -> String {
    let text = format!("const C = {code}");
    assert_eq!(errors(&text), [""; 0], "{code}");
    shape(read(&text).0.constants[0].value.as_ref().unwrap())
}

#[track_caller]
fn target(code: &str) -> String {
    let text = format!("machine M {{ on push -> {code} }}");
    assert_eq!(errors(&text), [""; 0], "{code}");
    shape(read(&text).0.machines[0].root.transitions[0].target.as_ref().unwrap())
}

#[test]
fn numbers_are_exact() {
    for (code, expected) in [
        ("1_000", "(Int(1000))"),
        ("0xfF", "(Int(255))"),
        ("0x1e", "(Int(30))"),
        ("1e3", "(Float(1000.0))"),
        ("-2.5e-1", "(Float(-0.25))"),
        ("-9223372036854775808", "(Int(-9223372036854775808))"),
        ("1.5s", "(Duration(1500000000))"),
        ("15625us", "(Duration(15625000))"),
        ("2µs", "(Duration(2000))"),
        ("0.1min", "(Duration(6000000000))"),
        ("1e-3s", "(Duration(1000000))"),
        ("0.000s", "(Duration(0))"),
        ("9223372036.854775807s", "(Duration(9223372036854775807))"),
    ] {
        assert_eq!(value(code), expected);
    }
}

#[test]
fn operators_bind_as_in_rust() {
    assert_eq!(value("a - b + c"), "Chain(Name(a), [(Subtract, Name(b)), (Add, Name(c))])");
    assert_eq!(
        value("a || b && c == d | e ^ f & g << h + i * -j.x"),
        value("a || (b && (c == (d | (e ^ (f & (g << (h + (i * (-(j.x))))))))))")
    );
    assert_eq!(value("a * b + c < d"), value("((a * b) + c) < d"));
    assert_eq!(value("!g in A"), "Unary(Not, In { agent: Some(Name(g)), state: A })");
}

#[test]
fn text_holds_escapes_braces_and_expressions() {
    assert_eq!(value(r#""a\t\u{1f98a}{{}}\\""#), r"Text([(a\t🦊{}\\)])");
    assert_eq!(
        value(r#""{"b1.2".laps}}} {f("{x}")}""#),
        "Text([Value(Member(Name(b1.2), laps)), (} ), \
         Value(Call(Named(f), [Text([Value(Name(x))])]))])"
    );
}

#[test]
fn a_keyword_is_a_name_where_it_could_not_be_a_keyword() {
    for (code, expected) in [
        ("hold = 3", "[Assign { place: Name(hold), operator: None, value: (Int(3)) }]"),
        (
            "wait.x += 1",
            "[Assign { place: Member(Name(wait), x), operator: Some(Add), value: (Int(1)) }]",
        ),
        ("jump()", "[Expr(Call(Named(jump), []))]"),
        (
            "advance(x); force(x)",
            "[Expr(Call(Named(advance), [Name(x)])), Expr(Call(Named(force), [Name(x)]))]",
        ),
        ("wait (t)", "[Expr(Call(Named(wait), [Name(t)]))]"),
        ("wait (t) ticks", "[Wait(Time { amount: Name(t), unit: Ticks })]"),
        ("wait ticks ticks", "[Wait(Time { amount: Name(ticks), unit: Ticks })]"),
        ("goto pop at at", "[Goto(Destination { state: pop, label: Some(at) })]"),
        (
            "let all = spawn; all",
            "[Let { name: all, ty: None, value: Name(spawn) }, Expr(Name(all))]",
        ),
        (
            "send to to to",
            "[Send { message: Message { event: to, arguments: [] }, to: Some(Name(to)), after: None }]",
        ),
    ] {
        assert_eq!(statements(code), expected);
    }
}

#[test]
fn match_is_a_keyword_only_before_arms() {
    let is_match = |code| statements(code).contains("Match(Match");
    for code in ["match x { }", "match (x) {\n 1 => { } }", "y = match -x { 1, 2 => 3, else => 4 }"]
    {
        assert!(is_match(code), "{code}");
    }
    for code in ["match = 1", "if match(x) { f() }", "if match { }", "race { match(x) => { } }"] {
        assert!(!is_match(code), "{code}");
    }
    assert_eq!(
        statements("match x {\n A => if y { f() }\n else => goto B\n }"),
        statements("match x { A => { if y { f() } } else => { goto B } }")
    );
}

#[test]
fn targets() {
    for (code, expected) in [
        ("pop", "Pop"),
        (
            "Jab.\"Wind up\" at x",
            "States { states: [Jab.Wind up], restart: false, label: Some(x) }",
        ),
        ("\"pop\"", "States { states: [pop], restart: false, label: None }"),
        ("restart", "States { states: [restart], restart: false, label: None }"),
        ("restart restart, B", "States { states: [restart, B], restart: true, label: None }"),
        ("push at x", "States { states: [push], restart: false, label: Some(x) }"),
        ("push at", "Push(Destination { state: at, label: None })"),
        ("\n push A at x", "Push(Destination { state: A, label: Some(x) })"),
        (r#""{", "}" { log "{x}" }"#, "States { states: [{, }], restart: false, label: None }"),
    ] {
        assert_eq!(target(code), expected);
    }
}

#[test]
fn lines_go_on_only_where_they_should() {
    assert_eq!(statements("x = a +\n b"), statements("x = a + b"));
    assert_eq!(statements("f(a\n + b,\n)"), statements("f(a + b)"));
    assert_eq!(statements("if a\n{ }\nelse\n{ }"), statements("if a { } else { }"));
    assert_eq!(statements("a\n(b)\n-c\n[d]"), statements("a; (b); -c; [d]"));
    assert_eq!(
        statements("f(if a { b()\n c } else { d })"),
        statements("f(if a { b(); c } else { d })")
    );
}

#[test]
fn a_file_means_the_same_however_it_was_saved() {
    let clean = meaning(EVERYTHING);
    for saved in [
        format!("\u{feff}{}", EVERYTHING.replace('\n', "\r\n")),
        EVERYTHING.replace('\n', "\r"),
        EVERYTHING.replace("    ", "\t").replace(" = ", "\u{a0}=\u{3000}"),
    ] {
        assert_eq!(errors(&saved), [""; 0]);
        assert_eq!(meaning(&saved), clean);
    }
    assert_eq!(errors("\u{feff}event é @\r\revent 狐 @"), ["1:9 E0001", "3:9 E0001"]);
}

#[test]
fn any_name_can_be_spelt() {
    let names =
        ["Idle", "नमस्ते", "x\u{301}", "run", "pop", "all", "if", "1a", "a b", "{\"\\}\n\u{1b}"];
    for name in names {
        let spelt = quote_name(name);
        let text = format!("machine M {{ blocks {spelt}; when in({spelt}) -> {spelt} }}");
        assert_eq!(errors(&text), [""; 0]);
        let plain = meaning("machine M { blocks X; when in(X) -> X }");
        assert_eq!(meaning(&text), plain.replace('X', &shape(&name)));
    }
}

#[test]
fn a_message_is_read_alone() {
    let parse = |text| {
        let parsed = parse_message(Source::new("--send", text), &mut Sources::default());
        parsed.map(|it| shape(&it)).map_err(|it| it.iter().map(|it| it.code).collect::<Vec<_>>())
    };
    assert_eq!(parse("hit(10.0)").unwrap(), "Message { event: hit, arguments: [(Float(10.0))] }");
    assert_eq!(parse("\"a.b\"").unwrap(), "Message { event: a.b, arguments: [] }");
    assert_eq!(parse("hit(1").unwrap_err(), ["E0011"]);
    assert_eq!(parse("hit 1").unwrap_err(), ["E0010"]);
    assert_eq!(parse("").unwrap_err(), ["E0010"]);
}

#[test]
fn in_an_enum_was_is_a_keyword_only_between_two_names_on_a_line() {
    for (body, expected) in [
        ("A was B, C", "A<B C"),
        ("A was B was \"C\" D", "A<B<C D"),
        ("was was A", "was<A"),
        ("A was, B", "A was B"),
        ("A, was B", "A was B"),
        ("A was\nB", "A was B"),
        ("A was", "A was"),
    ] {
        let text = format!("enum E {{ {body} }}");
        let (chart, errors) = read(&text);
        let variants = chart.enums[0].variants.iter().map(|variant| {
            let names = [&variant.name].into_iter().chain(&variant.was);
            Vec::from_iter(names.map(|name| &*name.text)).join("<")
        });
        assert_eq!((&*Vec::from_iter(variants).join(" "), errors.len()), (expected, 0), "{body}");
    }
}
