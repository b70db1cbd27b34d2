//! Lists, maps and records, `match` and `choose best`.

use std::collections::BTreeMap;

use ethogram::Value;

use crate::rig::{Rig, machine, stocked};

const TYPES: &str = "enum Kind { Grunt, Ogre, Imp }; \
    record Stats { health: float, speed: float = 3, at: vec2 = vec2(0, 0), tags: [text] = [] }; \
    event share(items: [int]); ";

fn with_types(body: &str) -> Rig {
    Rig::linked(stocked(&format!("{TYPES}machine M {{ {body}\n}}")))
}

/// What some statements log.
#[track_caller]
fn logs(code: &str) -> String {
    with_types(&format!("var zero = 0; enter {{ {code} }}")).take()
}

#[test]
fn a_list_is_changed_by_its_methods() {
    assert_eq!(
        logs(
            "let xs = [3, 1]; xs.add(2); xs.insert(0, 1); xs.insert(4, 9); log xs
            xs.remove(1); xs.remove(7); xs.remove_at(3); xs[0] += 4; log xs
            log \"{len(xs)} {xs[2]} {xs.contains(1)} {xs.contains(3)} {xs.index_of(2)} {xs.index_of(0)}\"
            xs.clear(); log xs; log xs == []; log xs.pick()"
        ),
        "'[1, 3, 1, 2, 9]' '[7, 1, 2]' '3 2 true false 2 -1' '[]' 'true' '0'"
    );
}

#[test]
fn a_map_keeps_the_order_of_insertion_and_a_missing_key_reads_as_the_zero() {
    assert_eq!(
        logs(
            r#"let m = ["b": 1]; m["a"] += 2; m["b"] = 5; log m["c"]; log m; log m.contains("c")
            m.remove("b"); m["b"] = 0; log m.keys(); log m.values(); log m == ["b": 0, "a": 2]
            m.clear(); log m"#
        ),
        "'0' '[b: 5, a: 2]' 'false' '[a, b]' '[2, 0]' 'true' '[:]'"
    );
}

#[test]
fn a_large_map_finds_what_a_small_one_does() {
    assert_eq!(
        logs(
            "let m: [int: int] = [:]; for i in 0..500 { m[i * 7] = i }
            for i in 0..250 { m.remove(i * 14) }
            let sum = 0; for i in 0..3500 { sum += m[i] }; log \"{len(m)} {sum} {m.keys()[0]}\""
        ),
        "'250 62500 7'"
    );
}

#[test]
fn a_change_deep_inside_reaches_no_copy() {
    assert_eq!(
        logs(
            r#"let a = [Kind.Ogre: [Stats(health: 1)]]; let b = a; let first = a[Ogre][0]
            a[Ogre][0].tags.add("x, y"); a[Ogre][0].at.y -= 2; a[Imp].add(first); a[Imp][0].health *= 4
            log a; log b; log first"#
        ),
        "'[Ogre: [(health: 1, speed: 3, at: (0, -2), tags: [\"x, y\"])], \
         Imp: [(health: 4, speed: 3, at: (0, 0), tags: [])]]' \
         '[Ogre: [(health: 1, speed: 3, at: (0, 0), tags: [])]]' \
         '(health: 1, speed: 3, at: (0, 0), tags: [])'"
    );
}

#[test]
fn a_function_an_event_and_another_variable_each_get_a_copy() {
    let mut rig = with_types(
        "var xs = [1]; var ys: [int]; var grid: [[int]]
        fn longer(items: [int]) -> [int] { items.add(0); items }
        enter {
            xs.add(2); ys = xs; xs.add(3); send share(xs); xs.add(4); log longer(xs)
            grid.add(xs); grid.add(xs); xs.add(5); grid[0].clear(); grid.add(grid[1]); grid[1][0] = 9
            log \"{xs} {ys} {grid}\"
        }
        on share(items) { log items }",
    );
    assert_eq!(
        rig.take(),
        "'[1, 2, 3, 4, 0]' '[1, 2, 3, 4, 5] [1, 2] [[], [9, 2, 3, 4], [1, 2, 3, 4]]' '[1, 2, 3]'"
    );
}

#[test]
fn a_function_keeps_what_it_was_given_whatever_happens_to_the_original() {
    let mut rig = machine(
        "var xs = [1]; var kept: [int]; var grid = [[1]]
        fn grow(items: [int]) -> int { xs.add(0); let other = [7, len(xs)]; log items; len(other) }
        fn keep(items: [int]) -> [int] { kept = items; xs.add(5); items }
        fn empty(row: [int]) -> [int] { grid[0].clear(); row }
        enter {
            xs.add(2); grow(xs); xs.add(3); log keep(xs); xs.add(6); log \"{kept} {xs}\"
            grid[0].add(2); log empty(grid[0]); log grid
        }",
    );
    assert_eq!(
        rig.take(),
        "'[1, 2]' '[1, 2, 0, 3]' '[1, 2, 0, 3] [1, 2, 0, 3, 5, 6]' '[1, 2]' '[[]]'"
    );
}

#[test]
fn to_pass_a_collection_costs_no_copy() {
    // A copy for each lap would pass the limit on instructions.
    let mut rig = machine(
        "fn last(items: [int]) -> int { items[len(items) - 1] }
        enter { let xs = [0]; repeat 50000 { xs.add(last(xs) + 2) }; log last(xs) }",
    );
    assert_eq!(rig.take(), "'100000'");
}

#[test]
fn a_loop_that_changes_its_map_walks_it_as_it_was() {
    let bodies = [
        ("m[k] = v * 2", "'[1: 2, 2: 4, 3: 6] 6'"),
        ("m[k + 1] += v", "'[1: 1, 2: 3, 3: 5, 4: 3] 6'"),
        ("let before = m; m[k] = 0; sum += before[k]", "'[1: 0, 2: 0, 3: 0] 12'"),
        ("for j in m { m[k] += 1 }; let other = [k: 50, 8: 50, 9: 50]", "'[1: 4, 2: 5, 3: 6] 6'"),
        ("m = [k: 9]; m[k] += v", "'[3: 12] 6'"),
    ];
    for (body, expected) in bodies {
        let code = format!(
            "let m = [1: 1, 2: 2]; m[3] = 3; let sum = 0; for k, v in m {{ {body}; sum += v }}; log \"{{m}} {{sum}}\""
        );
        assert_eq!(logs(&code), expected, "{body}");
    }
}

#[test]
fn an_operand_is_read_before_a_later_one_changes_it() {
    let mut rig = machine(
        "var xs = [1, 2]; fn grow() -> int { xs.insert(0, 7); 0 }
        enter { xs.add(3); log xs[grow()]; xs[grow()] = len(xs); log xs; log xs == [grow()] }",
    );
    assert_eq!(rig.take(), "'1' '[5, 7, 1, 2, 3]' 'false'");
}

#[test]
fn a_loop_walks_the_collection_as_it_was() {
    let mut rig = with_types(
        "var xs = [1]; observe go { xs.clear() }
        run {
            xs.add(2); for x in xs { xs.add(x); wait 1s; log x }
            let m = [1: 2]; m[3] = 4; for key, value in m { m.remove(3); m[key + 10] = value }; log m
            for kind in Kind { log kind }; for i in 2..len(m) + 2 { if i == 3 { continue }; log i }
        }",
    );
    assert_eq!(rig.dispatch("go"), "");
    assert_eq!(
        rig.ticks(2, 1000),
        "@1 '1' @2 '2' '[1: 2, 11: 2, 13: 4]' 'Grunt' 'Ogre' 'Imp' '2' '4'"
    );
}

#[test]
fn items_are_scored_sorted_and_filtered() {
    assert_eq!(
        logs(
            r#"let all = [Stats(health: 2, speed: 1), Stats(health: 9), Stats(health: 2), Stats(health: 9, speed: 4)]
            log all.highest(it => it.health).speed; log all.lowest(it => it.health).speed
            log all.sorted(it => -it.health).each(it => it.speed); log len(all.where(it => it.speed > 2))
            let threat = ["a": 1, "b": 7, "c": 3]; log threat.highest(); log threat.sorted()
            log threat.where((who, amount) => amount > 2); log ["b", "a"].sorted()
            all.clear(); log all.highest(it => it.health).speed"#
        ),
        "'3' '1' '[3, 4, 1, 3]' '3' 'b' '[a, c, b]' '[b, c]' '[a, b]' '3'"
    );
}

#[test]
fn a_pick_and_a_shuffle_reach_every_outcome() {
    assert_eq!(
        logs(
            r#"let orders: [text: int] = [:]; let picks: [int: int] = [:]
            repeat 600 { orders["{[1, 2, 3].shuffled()}"] += 1; picks[[1, 2, 3].pick()] += 1 }
            log "{len(orders)} {orders[orders.lowest()] > 70} {picks.keys().sorted()}""#
        ),
        "'6 true [1, 2, 3]'"
    );
}

#[test]
fn a_bad_index_or_too_many_entries_fault_at_their_line() {
    let fault = |code: &str| {
        let mut rig = with_types(&format!("var zero = 0; update {{ let xs = [[1]]\n{code} }}"));
        let report = rig.world.tick(std::time::Duration::ZERO, &mut rig.trace);
        assert_eq!(report.faults()[0].place().line(), 2);
        rig.take()
    };
    let out_of_range = "[fault index 1 is outside a list of 1]";
    for code in ["log xs[zero + 1]", "xs[0][1] = 2", "xs.remove_at(1)", "xs[1].clear()"] {
        assert_eq!(fault(code), out_of_range, "{code}");
    }
    let too_large = "[fault a collection has more than 100000 entries]";
    for code in ["loop { xs[0].add(1) }", "repeat 999 { xs[0].add(1) }; loop { xs.add(xs[0]) }"] {
        assert_eq!(fault(code), too_large, "{code}");
    }
}

#[test]
fn work_on_a_collection_counts_as_instructions() {
    let trace = logs(
        "let xs: [int] = []; for i in 0..90000 { xs.add(i) }\nrepeat 999 { zero = xs.index_of(-1) }",
    );
    assert_eq!(trace, "[fault 4000000 instructions ran without a wait]");
}

#[test]
fn match_takes_the_arm_of_its_case_and_evaluates_its_subject_once() {
    let mut rig = with_types(
        r#"fn kind(it: Kind) -> Kind { log "asked"; it }
        fn worth(it: Kind) -> float { match kind(it) { Grunt, Imp => { 1 } Ogre => { 2.5 } } }
        enter {
            log worth(Imp); log 1 + match kind(Ogre) { Ogre => { 1 }, else => { 2 } }
            for word in ["a", "b"] { match word { "a" => { continue } else => { log word } } }
        }
        run { match len([1, 2]) + 0 * random(0, 1) { 1 => { } 2 => { wait 1s; log "two" } else => { } } }"#,
    );
    assert_eq!(rig.take(), "'asked' '1' 'asked' '2' 'b'");
    assert_eq!(rig.ticks(1, 1000), "@1 'two'");
}

#[test]
fn choose_best_takes_the_first_of_the_highest_and_draws_nothing() {
    let choice = r#"choose best { -2 => { log "a" } -0.5 => { log "b" } 9 if zero > 0 => { log "c" } -0.5 => { log "d" } }
        choose best { 1 if zero > 0 => { log "e" } else => { log "f" } }"#;
    let draw = "log random(0, 1000000)";
    assert_eq!(logs(&format!("{choice}; {draw}")), format!("'b' 'f' {}", logs(draw)));
}

#[test]
fn the_host_reads_and_writes_them_and_is_told_where_one_does_not_fit() {
    let mut rig = with_types(
        "var crew: [Kind: [Stats]]; var odds: [float]; observe go { log \"{crew} {odds}\" }",
    );
    let crew = |kind: &str, stats| {
        Value::Map([(kind.into(), Value::List([Value::record(stats)].into()))].into())
    };
    rig.set("crew", crew("Imp", [("health", Value::Int(2))]));
    rig.set("odds", vec![1, 2]);
    assert_eq!(rig.dispatch("go"), "'[Imp: [(health: 2, speed: 3, at: (0, 0), tags: [])]] [1, 2]'");
    assert_eq!(rig.get::<Vec<f32>>("odds"), [1.0, 2.0]);

    let mut refusal = |name, value| rig.world.set(rig.agent, name, value).unwrap_err().to_string();
    let errors = [
        refusal("crew", crew("Imp", [("helth", Value::Int(2))])),
        refusal("crew", crew("Imp", [("speed", Value::Int(2))])),
        refusal("crew", crew("Imp", [("health", "full".into())])),
        refusal("crew", crew("Elf", [("health", Value::Int(2))])),
        refusal("odds", ethogram::IntoValue::into_value(BTreeMap::from([(1, 2)]))),
        refusal("odds", vec![0; 100_001].into()),
    ];
    assert_eq!(
        errors,
        [
            "`crew`[Imp][0] is a `Stats`, which has no field `helth`; did you mean `health`?",
            "`crew`[Imp][0] needs a value for `health: float`",
            "`crew`[Imp][0].health must be of type float, not text",
            "`crew`'s keys must be a variant of `Kind`: Grunt, Ogre, Imp",
            "`odds` must be of type [float], not map",
            "`odds` has more than 100000 entries",
        ]
    );
}

#[test]
fn what_agents_hold_outlives_the_sweeps_that_free_the_rest() {
    let mut rig = with_types(
        r#"var kept: [text: [text]]; var n = 0
        enter { kept["a{n}"].add("b{n}"); send share([n, 1]) after 50s }
        update { repeat 40 { n += 1; let waste = ["w{n}": [n]]; waste["x"].add(n) } }
        on share(items) { log "{items} {kept}" }
        run { let own = ["own{n}"]; wait 50s; log own }"#,
    );
    assert_eq!(rig.ticks(500, 100), "@500 '[0, 1] [a0: [b0]]' '[own0]'");
}
