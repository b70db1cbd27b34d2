use super::EVERYTHING;
use crate::lang::format;

#[track_caller]
fn assert_formats(messy: &str, tidy: &str) {
    assert_eq!(format("test.fsm", messy).unwrap(), tidy);
    assert_eq!(format("test.fsm", tidy).unwrap(), tidy);
}

#[test]
fn indentation_and_line_ends_are_restored() {
    let lines: Vec<_> = EVERYTHING.lines().map(str::trim).collect();
    assert_formats(&format!("\u{feff}{}", lines.join(" \r\n\t")), EVERYTHING);
    assert_formats("\n\n", "");
}

#[test]
fn spaces_are_normal() {
    assert_formats(
        "fn f ( a:int , b :int )->int{let x=-( a+ - b )*T [ 0 ] . y;g( [1,2] ,! in ( A ) );}",
        "fn f(a: int, b: int) -> int { let x = -(a + -b) * T[0].y; g([1, 2], !in(A)) }\n",
    );
}

#[test]
fn a_body_with_a_line_break_has_an_item_on_each_line() {
    assert_formats(
        "\n\nevent a; event b\n\n\n\nfn f()\n{\n\n a(); b();\n if c { d() }\n else { e()\n }\n\n}\nfn g() {\n}",
        "event a\nevent b\n\nfn f() {\n    a()\n    b()\n    if c {\n        d()\n    } else {\n        e()\n    }\n}\nfn g() { }\n",
    );
}

#[test]
fn a_long_block_is_spread() {
    let name = "a".repeat(90);
    assert_formats(
        &format!("fn f() {{ {name}(); hold {{ b() }} }}"),
        &format!("fn f() {{\n    {name}()\n    hold {{ b() }}\n}}\n"),
    );
}

#[test]
fn comments_stay_where_they_are() {
    assert_formats(
        "fn f() // one\n{ // two  \nx = 1 +//three\n// four\n2\n      // five\n}//six",
        "\
fn f()      // one
{           // two
    x = 1 + //three
        // four
        2
    // five
} //six
",
    );
}

#[test]
fn a_semicolon_that_matters_is_kept() {
    assert_formats("fn f() {\nrepeat(1); { }\n}", "fn f() {\n    repeat(1);\n    { }\n}\n");
}

#[test]
fn a_file_with_a_syntax_error_is_refused() {
    let errors = format("test.fsm", "event\nconst C = 1x").unwrap_err();
    assert_eq!(errors.iter().map(|error| error.code()).collect::<Vec<_>>(), ["E0010", "E0007"]);
}

#[test]
fn earlier_names_and_defaults_stay_with_what_they_belong_to() {
    assert_formats(
        "enum E  was F {A  was B was C,\nD was\"G\"}\nevent e  was f (a was b:int=-1)",
        "enum E was F {\n    A was B was C,\n    D was \"G\"\n}\nevent e was f(a was b: int = -1)\n",
    );
}
