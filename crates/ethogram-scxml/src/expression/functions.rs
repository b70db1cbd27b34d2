//! The functions that a translation declares, if it calls them.
//!
//! Where an `int` or a `float` cannot hold what a double would, they divide by zero. That faults the
//! agent at a line whose comment says why, where it would otherwise go on with a wrong number.

/// Each calls only those after it.
const FUNCTIONS: [(&str, &str); 9] = [
    (
        "quotient_text",
        r#"(a: int, b: int) -> text {
            if b != 0 && a % b == 0 { "{a / b}" } else { "{float(a) / float(b)}" }
        }"#,
    ),
    (
        "divide",
        "(a: int, b: int) -> float {
            if b != 0 && a % b == 0 { to_float(a / b) } else { float(a) / float(b) }
        }",
    ),
    ("floor_divide", "(a: int, b: int) -> int { a / b - int(a % b != 0 && (a < 0) != (b < 0)) }"),
    ("round_half_up", "(x: float) -> int { to_int(floor(x)) + int(x - floor(x) >= 0.5) }"),
    (
        "float_power",
        "(base: int, exponent: int) -> float {
            let near = pow(float(base), float(exponent))
            if abs(base) > 1 && abs(near) >= 1 && abs(near) <= 9007199254740992.0 { to_float(power(base, exponent)) } else { near }
        }",
    ),
    (
        "power",
        "(base: int, exponent: int) -> int {
            let result = 1
            repeat exponent { result *= base }
            result / int(abs(pow(float(base), float(exponent))) < 9e18) // faults if it is too large for an int
        }",
    ),
    (
        "to_int",
        "(x: float) -> int {
            int(x) / int(abs(x) < 16777216) // faults on NaN, and on a float that has lost its last digits
        }",
    ),
    (
        "to_float",
        "(n: int) -> float {
            float(n / int(int(float(n)) == n)) // faults if a float cannot hold all the digits
        }",
    ),
    ("int32", "(n: int) -> int { n << 32 >> 32 }"),
];

const CONCAT: &str = "(first: [T], second: [T]) -> [T] {
    let both = first
    for item in second { both.add(item) }
    both
}";

/// The declarations that some lines of code need.
pub(crate) fn called_by<'a>(code: impl Iterator<Item = &'a str> + Clone) -> Vec<String> {
    let concats = ["bool", "int", "float", "text"]
        .map(|item| (format!("concat_{item}s"), CONCAT.replace('T', item)));
    let functions = FUNCTIONS.map(|(name, rest)| (name.to_owned(), rest.to_owned()));
    let mut declarations = Vec::<String>::new();
    for (name, rest) in functions.into_iter().chain(concats) {
        let call = format!("{name}(");
        let has_call =
            |text: &str| text.match_indices(&call).any(|(at, _)| !text[..at].ends_with('_'));
        if code.clone().any(has_call) || declarations.iter().any(|it| has_call(it)) {
            declarations.push(format!("fn {name}{rest}"));
        }
    }
    declarations
}
