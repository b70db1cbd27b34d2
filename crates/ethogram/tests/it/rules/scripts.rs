//! What code computes.

use crate::rig::{machine, started};

fn logs(code: &str) -> String {
    machine(&format!(
        "var x = 0.0; var n = 0; fn bump() -> int {{ n += 1; return n }}; enter {{ {code} }}"
    ))
    .take()
}

#[test]
fn literals_divide_as_floats_where_a_float_is_wanted() {
    assert_eq!(logs("x = 1 / 2; n = 1 / 2; log x; log n"), "'0.5' '0'");
    assert_eq!(
        logs("x = 8; log -(1 + 2) / 4 * x; log x * (1 / 4); log x > 17 / 2"),
        "'-6' '2' 'false'"
    );
    assert_eq!(
        logs("log 1s * (1 / 4); log (1 / 2) * vec2(1, 1 / 2); log sqrt(1 / 4)"),
        "'250ms' '(0.5, 0.25)' '0.5'"
    );
}

#[test]
fn operands_are_evaluated_from_the_left_and_only_if_needed() {
    assert_eq!(logs("log n + bump() * 10 + bump() * 100 + n * 1000"), "'2210'");
    assert_eq!(
        logs(r#"log ask("a", false) && ask("b", true) || ask("c", true) || ask("d", true)"#),
        "?a ?c 'true'"
    );
}

#[test]
fn ints_wrap() {
    assert_eq!(
        logs("n = 9223372036854775807; n += 1; log n; log n / -1 == n"),
        "'-9223372036854775808' 'true'"
    );
}

#[test]
fn a_function_that_does_not_wait_may_call_itself() {
    let mut rig = started(
        "fn fibonacci(n: int) -> int { if n < 2 { return n }; return fibonacci(n - 1) + fibonacci(n - 2) }
        var n = fibonacci(5)
        update { n = fibonacci(n) + 5 }
        run { let kept = 1; wait 2 ticks; log kept + fibonacci(n) + kept }",
        "",
    );
    assert_eq!(rig.ticks(2, 10), "@2 '57'");
    assert_eq!(rig.get::<i64>("n"), 60);
}
