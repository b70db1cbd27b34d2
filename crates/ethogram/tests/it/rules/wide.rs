//! Long queues and wide states keep the order that short ones have.

use crate::rig::{machine, started};

#[test]
fn many_timers_fire_by_deadline_and_then_in_source_order_through_a_pause() {
    let time = |at: u32| 10 * (at * 7 % 20 + 1);
    let afters =
        String::from_iter((0..60).map(|at| format!("after {}ms {{ log \"{at}\" }}\n", time(at))));
    let mut rig = started(&format!("state A {{ {afters} }}; state P {{ }}"), "+A");
    let in_tick = |tick: u32| {
        Vec::from_iter((0..60).filter(|&at| time(at) == 10 * tick).map(|at| format!("'{at}'")))
            .join(" ")
    };
    for tick in 1..=20 {
        assert_eq!(rig.ticks(1, 10), format!("@1 {}", in_tick(tick)));
        if tick % 5 == 0 {
            assert_eq!([rig.push("P"), rig.ticks(3, 10), rig.pop()], ["|A +P", "", "-P >A"]);
        }
    }
    assert_eq!([rig.goto("A"), rig.ticks(1, 10)], ["-A +A".into(), format!("@1 {}", in_tick(1))]);
}

#[test]
fn delayed_mail_with_scattered_deadlines_comes_by_deadline_and_then_as_it_was_sent() {
    let mut rig = machine(
        r#"enter { let n = 0; repeat 100 { send hit(n) after 1ms * (n * 37 % 50 + 1); n += 1 } }
        on hit(n) { log "{n}" }"#,
    );
    let mut order = Vec::from_iter(0..100);
    order.sort_by_key(|n| n * 37 % 50);
    assert_eq!(
        rig.ticks(1, 50),
        format!("@1 {}", Vec::from_iter(order.iter().map(|n| format!("'{n}'"))).join(" "))
    );
}

#[test]
fn deferred_events_are_taken_from_behind_others_and_all_keep_their_order() {
    let mut rig = started(
        r#"defer go; defer back
        state W { defer hit }; state A { on hit(n) -> A { log "{n}" } }
        state B { on go { log "go" }; on back { log "back" } }"#,
        "+W",
    );
    for (event, n) in [("go", 1), ("back", 2), ("go", 3)] {
        _ = [rig.dispatch(event), rig.dispatch(("hit", n))];
    }
    assert_eq!(rig.goto("A"), "-W +A -A '1' +A -A '2' +A -A '3' +A");
    assert_eq!(rig.goto("B"), "-A +B 'go' 'back' 'go'");
}

#[test]
fn the_oldest_queued_push_that_is_allowed_goes_first() {
    let mut rig = machine(
        "enter { queue push B; queue push B; queue push C; queue push B }
        state A { }; state B { on go -> pop }; state C { on go -> pop }",
    );
    assert_eq!(rig.take(), "+A |A +B |B +C");
    let laps = ["-C >B", "-B >A |A +B", "-B >A |A +B", "-B >A"];
    assert_eq!(laps.map(|_| rig.dispatch("go")), laps);
}
