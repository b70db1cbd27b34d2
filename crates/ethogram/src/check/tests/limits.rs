//! Large and deep charts. None may need more stack than a spawned thread has.

use std::mem::take;

use super::{chart, check, module, problems};
use crate::chart::{Name, State, StateKind, Stmt, StmtKind};
use crate::limits::{NESTING, STATES};
use crate::value::Word;

fn on_a_small_stack(job: impl FnOnce() + Send + 'static) {
    std::thread::Builder::new().stack_size(2 << 20).spawn(job).unwrap().join().unwrap();
}

fn lines(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(|index| line(index) + "\n").collect()
}

#[test]
fn a_machine_may_have_the_most_states_and_no_more() {
    let states = lines(STATES, |at| format!("allow S{at} -> S0\nstate S{at} {{ after 1s -> S0 }}"));
    let mut chart = chart(&format!("machine M {{\nallow S0 -> *\n{states}}}"));
    let (module, found) = check(&chart);
    assert_eq!((module.unwrap().machines[0].states[0].end, found.len()), (65_536, 0));

    let first = &mut chart.machines[0].root.children[0];
    first.children.push(State::new(first.name.clone(), StateKind::ShallowHistory));
    assert_eq!(
        problems(&chart),
        ["E0700 there are more states than the limit of 65535 (in machine `M`)"]
    );
}

#[test]
fn states_nest_to_the_limit_and_no_deeper() {
    let mut chart = chart("machine M { state S { } }");
    let mut wrap = |depth| {
        let root = &mut chart.machines[0].root;
        let mut outer = State::new(
            Name { text: format!("S{depth}").into(), ..root.name.clone() },
            StateKind::Normal,
        );
        outer.children = take(&mut root.children);
        root.children.push(outer);
        problems(&chart)
    };
    assert!((1..NESTING).all(|depth| wrap(depth).is_empty()));
    assert_eq!(
        wrap(NESTING),
        ["E0701 states are nested deeper than the limit of 64 (in state `S` of machine `M`)"]
    );
}

#[test]
fn blocks_nest_to_the_limit_and_no_deeper() {
    let mut chart = chart("machine M { enter { pop } }");
    let mut wrap = || {
        let hook = &mut chart.machines[0].root.hooks[0];
        hook.body =
            vec![Stmt { span: hook.body[0].span, kind: StmtKind::Block(take(&mut hook.body)) }];
        problems(&chart)
    };
    assert!((1..NESTING).all(|_| wrap().is_empty()));
    assert_eq!(wrap(), ["E0701 blocks are nested deeper than the limit of 64 (in machine `M`)"]);
}

#[test]
fn calls_go_to_the_limit_and_no_deeper() {
    let chain = |length| {
        problems(&chart(
            &(lines(length - 1, |at| format!("fn f{}() {{ f{at}() }}", at + 1)) + "fn f0() { }"),
        ))
    };
    assert_eq!(chain(NESTING), [""; 0]);
    on_a_small_stack(move || {
        assert_eq!(chain(10_000), ["E0702 calls from `f64` go deeper than the limit of 64"])
    });
}

#[test]
fn the_deepest_code_that_parses_is_checked() {
    let depth = NESTING - 2;
    let every_level =
        "b || b && n == n | n ^ n & n << n + n * int(".repeat(depth) + "b" + &")".repeat(depth);
    let in_ifs = "b || b && n == n | n ^ n & n << n + n * if b { int(".repeat(depth / 2)
        + "b"
        + &") } else { n }".repeat(depth / 2);
    let nest = |opening: &str, inside: String| opening.repeat(depth) + &inside + &"}".repeat(depth);
    let code =
        [nest("for i in [1] { ", format!("b = {every_level}")), format!("b = {in_ifs}")].join("\n");
    let text = format!("machine M {{ var b = true; var n = 1; enter {{ {code} }} }}");
    on_a_small_stack(move || assert_eq!(problems(&chart(&text)), [""; 0]));
}

#[test]
fn constants_and_variables_chain_to_any_length() {
    const MANY: usize = 100_000;
    on_a_small_stack(|| {
        let constants = lines(MANY, |at| format!("const C{at} = C{} + 1", at + 1));
        let variables = lines(MANY, |at| format!("var _v{} = _v{at}", at + 1));
        let module = module(&format!(
            "{constants}const C{MANY} = 0\nshared total = C0\nmachine M {{ var _v0 = 1\n{variables}}}"
        ));
        assert_eq!(module.shared[0].default, Word::Int(MANY as i64));
        assert_eq!(module.machines[0].variables.len(), MANY + 1);
    });
}

#[test]
fn suggestions_run_out_but_errors_do_not() {
    let (_, found) = check(&chart(&lines(20_000, |at| format!("const value{at} = valeu{at}"))));
    let help = |at: usize| found[at].help.as_deref().unwrap();
    assert_eq!(
        (found.len(), help(0), help(19_999)),
        (20_000, "did you mean `value0`?", "declare it with `var`, `let` or `const`")
    );
}

#[test]
fn a_long_cycle_is_named_in_short() {
    let states = lines(1000, |at| format!("state S{at} {{ always -> S{} }}", (at + 1) % 1000));
    assert_eq!(
        problems(&chart(&format!("machine M {{\n{states}}}"))),
        [
            "E0406 `always` never settles: `S0` -> `S1` -> `S2` -> `S3` -> `S4` -> `S5` -> `S6` -> `S7` -> 992 more -> `S0` (in state `S0` of machine `M`)"
        ]
    );
}

/// Templates that each use the one before, as often as `body` does.
fn multiplying(first: &str, levels: usize, body: &str) -> Vec<String> {
    let level =
        |at: usize| format!("template T{} {{ {} }}", at + 1, body.replace('@', &format!("T{at}")));
    let text = format!("template T0 {{ {first} }}\n{}", lines(levels, level));
    problems(&chart(&text))
}

#[test]
fn an_expansion_past_a_limit_is_refused_before_it_is_made() {
    on_a_small_stack(|| {
        let sixteen = lines(16, |at| format!("state S{at} = @"));
        assert_eq!(
            multiplying("", 1_000, &sixteen),
            ["E0700 this makes more states than the limit of 65535 (in template `T4`)"]
        );
        assert_eq!(
            multiplying("", 1_000, "state S = @"),
            ["E0701 this nests states deeper than the limit of 64 (in template `T65`)"]
        );
        let long = format!("// {}\n", "-".repeat(1 << 20));
        assert_eq!(
            multiplying(&long, 1_000, "state A = @; state B = @"),
            [
                "E0703 templates and bases expand to more than the limit of 16 MiB (in template `T4`)"
            ]
        );
        let heirs = lines(1_000, |at| format!("machine M{} extends M{at} {{ }}", at + 1));
        assert_eq!(
            problems(&chart(&format!("machine M0 {{ }}\n{heirs}"))),
            ["E0701 the line of bases is longer than the limit of 64 (in machine `M65`)"]
        );
    });
}
