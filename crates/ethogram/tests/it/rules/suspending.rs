//! A suspended agent stands still.

use std::time::Duration;

use crate::rig::started;

#[test]
fn its_turns_its_clocks_and_its_mail_wait() {
    let mut rig = started(
        r#"var turns = 0; update { turns += 1 }; on go { log "go" }
        state A { after 30ms -> B; run { wait 2 ticks; log "woke" } }; state B { }"#,
        "+A",
    );
    assert_eq!(rig.ticks(1, 10), "");
    rig.world.set_suspended(rig.agent, true).unwrap();
    rig.send("go");
    assert_eq!(rig.ticks(5, 10), "");
    let view = rig.world.agent(rig.agent).unwrap();
    assert_eq!(
        (view.now(), view.elapsed("A")),
        (Duration::from_millis(10), Some(Duration::from_millis(10)))
    );
    rig.world.set_suspended(rig.agent, false).unwrap();
    assert_eq!(rig.ticks(2, 10), "@1 'go' 'woke' @2 -A +B");
    assert_eq!(rig.get::<i64>("turns"), 3);
}

#[test]
fn its_rate_counts_the_ticks_in_which_it_is_awake() {
    for first in 0..3 {
        let mut rig = started("rate 3; var turns = 0; update { turns += 1 }", "");
        for tick in first..first + 27 {
            rig.world.set_suspended(rig.agent, tick % 3 != 0).unwrap();
            rig.ticks(1, 10);
        }
        assert_eq!(rig.get::<i64>("turns"), 3);
    }
}

#[test]
fn a_reset_undoes_a_time_scale() {
    let mut rig =
        started("on go { time_scale = 0 }; state A { after 20ms -> B }; state B { }", "+A");
    rig.dispatch("go");
    rig.world.reset(rig.agent, &mut rig.trace).unwrap();
    assert_eq!((rig.take(), rig.ticks(2, 10)), ("-A +A".into(), "@2 -A +B".into()));
}
