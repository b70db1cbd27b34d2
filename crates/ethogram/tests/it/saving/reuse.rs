//! Patches to templates and bases.

use super::patched;

fn with_uses(template: &str, first: &str) -> String {
    format!("template T{template}\nmachine M {{ parallel P {{ state {first} = T; state B = T }} }}")
}

#[test]
fn a_patch_to_a_template_reaches_every_use() {
    let old = with_uses(" { state Nap { var n = 0; run { n = 7; wait 3s; log n } } }", "A");
    let new = with_uses(
        "(more = 1) { state Doze was Nap { var m was n = 0; run { m = 7; wait 3s; log m + more } } }",
        "First was A",
    );
    let [report, trace] = patched(&old, 1, &new);
    assert_eq!(
        (&*report, &*trace),
        ("VariableReset First.more, VariableReset B.more", "@2 '8' '8'")
    );
}

#[test]
fn a_state_that_a_template_loses_is_lost_in_every_use() {
    let old = with_uses(" { state One { after 1s -> Two }; state Two { } }", "A");
    let [report, _] = patched(&old, 1, &with_uses(" { state One { } }", "A"));
    assert_eq!(report, "StateLost B.Two, StateLost A.Two, StateEntered A.One, StateEntered B.One");
}

#[test]
fn a_state_may_move_into_a_base_or_a_template() {
    let nap = "state Nap { var n = 0; run { n = 7; wait 3s; log n } }";
    let old = format!("machine M {{ state A {{ {nap} }} }}");
    let in_base = format!("machine M extends Base {{ }}\nmachine Base {{ state A {{ {nap} }} }}");
    let in_template = format!(
        "template T {{ {nap} }}\nmachine M {{ state A = T {{ extend state A.Nap was Nap {{ }} }} }}"
    );
    for (old, new) in [(&old, &in_base), (&in_base, &old), (&old, &in_template)] {
        assert_eq!(patched(old, 1, new), ["", "@2 '7'"], "{new}");
    }
}
