//! Charts made of several files, or with a builder's closures.

use super::{chart, check, problems};
use crate::chart::{Callee, Chart, Expr, ExprKind, StmtKind};
use crate::lang::{Source, load};
use crate::value::Word;

fn with_import(root: &str, imported: &str) -> Chart {
    let root = Source::new("root.fsm", format!("import \"other.fsm\"\n{root}"));
    let (chart, problems) =
        load(Default::default(), vec![root], &mut |_| Ok(Source::new("other.fsm", imported)));
    assert!(problems.is_empty(), "{problems:?}");
    chart
}

#[test]
fn two_files_may_declare_one_event_alike() {
    let (module, _) = check(&with_import("event hit(a: int)", "event hit(b: int)"));
    let events: Vec<_> =
        module.unwrap().events.iter().map(|event| event.name.to_string()).collect();
    assert_eq!(events, ["START", "FINISHED", "hit"]);
    assert_eq!(
        problems(&with_import("event hit(a: int)", "event hit(a: float)")),
        ["E0101 event `hit` is declared twice"]
    );
    assert_eq!(
        problems(&with_import("extern fn f()", "extern fn f()")),
        ["E0101 function `f` is declared twice"]
    );
}

#[test]
fn what_two_files_say_of_one_event_adds_up() {
    let chart = with_import(
        "event hit was a, b(n: int, m was x: int = 2)",
        "event hit was b, c(n: int = 1, m was y: int = 2)",
    );
    let module = check(&chart).0.unwrap();
    let hit = &module.events[2];
    let fields = Vec::from_iter(hit.fields.iter().map(|it| (it.was.join(" "), it.default)));
    assert_eq!(hit.was.join(" "), "a b c");
    assert_eq!(fields, [("".into(), Some(Word::Int(1))), ("x y".into(), Some(Word::Int(2)))]);
    assert_eq!(
        problems(&with_import("event hit(n: int = 1)", "event hit(n: int = 2)")),
        ["E0101 `n` of `hit` has two different defaults"]
    );
}

#[test]
fn only_root_files_are_warned_of_unused_declarations() {
    let chart = with_import(
        "event own\nmachine M { }",
        "event other\nextern fn f()\nmachine N { var x = 1 }",
    );
    assert_eq!(problems(&chart), ["W0103 event `own` is never used"]);
}

#[test]
fn a_closure_may_do_anything() {
    let mut chart = chart(
        "event e
         extern fn f()
         machine M { var x = 1; state A { enter { f() }; always -> A }; state B { } }",
    );
    assert_eq!(
        problems(&chart),
        ["E0406 `always` never settles: `A` -> `A` (in state `A` of machine `M`)"]
    );

    chart.externs[0].closure = true;
    assert_eq!(problems(&chart), ["E0104 unknown function `f` (in state `A` of machine `M`)"]);

    let call = &mut chart.machines[0].root.children[0].hooks[0].body[0];
    call.kind = StmtKind::Expr(Expr {
        kind: ExprKind::Call(Callee::Closure(0), Vec::new()),
        span: call.span,
    });
    let (module, found) = check(&chart);
    assert_eq!((module.unwrap().externs[0].used, found.len()), (true, 0));
}
