//! What a sound chart becomes.

use super::module;
use crate::typed::{Body, Expr, ExprKind, Place, Stmt, StmtKind};
use crate::value::{BinaryOp, Symbol, Type, Word};

fn answer(body: &Body) -> &Expr {
    let [Stmt { kind: StmtKind::Return(Some(value)), .. }] = &body.block[..] else {
        panic!("{body:?}")
    };
    value
}

#[test]
fn constants_fold() {
    for (code, word) in [
        ("2 + 3 * 4", Word::Int(14)),
        ("7 / 2", Word::Int(3)),
        ("6 / 2 + 0.5", Word::Float(3.5)),
        ("1.0 / 2", Word::Float(0.5)),
        ("int(7 / 2) * 1.0", Word::Float(3.0)),
        ("-LATER * 250ms", Word::Duration(-1_000_000_000)),
        ("(vec2(1, 2) * 2).y", Word::Float(4.0)),
        ("[1, 2.5][0]", Word::Float(1.0)),
        ("len([1s, 2s])", Word::Int(2)),
        ("if LATER > 9 { 1 } else if true { 2 } else { 0.5 }", Word::Float(2.0)),
        ("TAU == 2 * PI", Word::Bool(true)),
        ("Mood.Angry", Word::Text(Symbol::of("Angry"))),
    ] {
        let module =
            module(&format!("shared value = {code}\nconst LATER = 4\nenum Mood {{ Calm, Angry }}"));
        assert_eq!(module.shared[0].default, word, "{code}");
    }
}

#[test]
fn variables_are_in_order_and_start_at_zero() {
    let module = module(
        "enum Mood { Calm, Angry }
         machine M(p: int) { state A { var a: Mood; state B { var a: vec2 } }; var m: float = 1 }",
    );
    let variables: Vec<_> = (module.machines[0].variables.iter())
        .map(|each| {
            (
                &*each.name,
                each.owner,
                each.initial.as_ref().map(|body| format!("{:?}", answer(body).kind)),
            )
        })
        .collect();
    let constant = |word| Some(format!("{:?}", ExprKind::Constant(word)));
    let calm = Symbol::of("Calm");
    assert_eq!(
        variables,
        [
            ("p", 0, None),
            ("m", 0, constant(Word::Float(1.0))),
            ("A.a", 1, constant(Word::Text(calm))),
            ("B.a", 2, constant(Word::Vec2([0.0; 2]))),
        ]
    );
    assert_eq!(&*module.texts[&calm], "Calm");
}

#[test]
fn states_know_their_ranges_and_where_they_start() {
    let module = module(
        "machine M {
             on START -> A
             state A { initial H; history H; state B { }; state C { } }
             state D { initial F; deep history G; state E { state F { } } }
             parallel P { history Q; state R { } }
         }",
    );
    let states: Vec<_> = (module.machines[0].states.iter())
        .map(|state| {
            format!(
                "{} {}..{} {:?} {:?}",
                state.name, state.parent, state.end, state.children, state.initial
            )
        })
        .collect();
    assert_eq!(
        states,
        [
            "M 0..12 [1, 5, 9] []",
            "A 0..5 [3, 4] [2]",
            "H 1..3 [] [3]",
            "B 1..4 [] []",
            "C 1..5 [] []",
            "D 0..9 [7] [8]",
            "G 5..7 [] [8]",
            "E 5..9 [8] [8]",
            "F 7..9 [] []",
            "P 0..12 [11] []",
            "Q 9..11 [] []",
            "R 9..12 [] []",
        ]
    );
}

#[test]
fn waits_pushes_and_externs_follow_calls() {
    let module = module(
        "extern action walk()
         extern fn only_in_dead_code()
         fn inner() { await walk() }
         fn dead() { only_in_dead_code() }
         machine M {
             fn outer() { inner() }
             fn interrupt() { push B }
             fn both() { outer(); interrupt() }
             state A { run { both() } }
             state B { }
         }",
    );
    let functions: Vec<_> =
        module.functions.iter().map(|each| (&*each.name, each.waits, each.pushes)).collect();
    assert_eq!(
        functions,
        [
            ("inner", true, false),
            ("dead", false, false),
            ("outer", true, false),
            ("interrupt", false, true),
            ("both", true, true)
        ]
    );
    assert_eq!(module.externs.iter().map(|each| each.used).collect::<Vec<_>>(), [true, false]);
}

#[test]
fn a_compound_assignment_reads_the_innermost_variable_and_the_payload() {
    let module = module(
        "event hit(from: agent, damage: float)
         machine M { var x = 0; state A { var x = 0.0; on hit(_, damage) { x -= damage } } }",
    );
    let action = module.machines[0].states[1].transitions[0].action.as_ref().unwrap();
    let StmtKind::Assign { place: Place::Variable(1), component: None, value } =
        &action.block[0].kind
    else {
        panic!("{action:?}")
    };
    let ExprKind::Chain(first, rest) = &value.kind else { panic!("{value:?}") };
    assert!(matches!(first.kind, ExprKind::Read(Place::Variable(1))));
    assert!(matches!(
        rest[..],
        [(BinaryOp::Subtract, Expr { kind: ExprKind::Payload(1), ty: Type::Float, .. })]
    ));
}

#[test]
fn random_of_literals_is_of_floats_where_a_float_is_wanted() {
    let module = module("fn f() -> float { random(1, 3) }");
    let ExprKind::Random(ends) = &answer(&module.functions[0].body).kind else { panic!() };
    assert!(matches!(
        ends.each_ref().map(|end| &end.kind),
        [ExprKind::Constant(Word::Float(1.0)), ExprKind::Constant(Word::Float(3.0))]
    ));
}

#[test]
fn earlier_names_are_kept_as_written() {
    let module = module(
        r#"enum Kind was Sort { Grunt, Ogre was Brute was "Cafe\u{301}", Troll }
        shared alarm was alert = false
        event loot was drop, find(coins was gold, cash: int, kind: Kind = Ogre)
        extern action walk(to: int) was go
        fn f was g() { }
        machine M {
            var gold was "A.gold" = 0
            fn h was i() { }
            run was forge { }
            label smith was run { }
        }"#,
    );
    let (kind, loot, machine) = (&module.enums[0], &module.events[2], &module.machines[0]);
    let lists = [&kind.was].into_iter().chain(&kind.variants_were);
    let lists = lists
        .chain([&module.shared[0].was, &loot.was, &loot.fields[0].was, &module.externs[0].was])
        .chain(module.functions.iter().map(|it| &it.was))
        .chain([&machine.variables[0].was])
        .chain(machine.states[0].labels.iter().map(|it| &it.was));
    assert_eq!(
        Vec::from_iter(lists.map(|it| it.join(" "))).join("/"),
        "Sort//Brute Caf\u{e9}//alert/drop find/gold cash/go/g/i/A.gold/forge/run"
    );
    assert_eq!(
        Vec::from_iter(loot.fields.iter().map(|it| it.default)),
        [None, Some(Word::Text(Symbol::of("Ogre")))]
    );
}
