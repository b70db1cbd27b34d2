use crate::rig::Rig;

#[test]
fn exits_then_the_action_then_entries() {
    let mut rig = Rig::new(
        r#"event go(n: int)
        machine M {
            state P { state A { on go(n) -> D { log "action {n}" } } }
            parallel Q {
                state R { state C { }; state D { run { wait 2s; log "woke" }; on FINISHED -> P } }
                state S { }
            }
        }"#,
    );
    assert_eq!(rig.take(), "+P +A");
    assert_eq!(rig.dispatch(("go", 3)), "-A -P 'action 3' +Q +R +D +S");
    assert_eq!(rig.ticks(3, 1000), "@2 'woke' -S -D -R -Q +P +A");
}
