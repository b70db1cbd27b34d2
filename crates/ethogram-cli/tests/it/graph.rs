//! Diagrams, whole.

use crate::folder::Folder;

const MACHINES: &str = r#"
event hit(damage: int)
machine Guard {
    fn flee() { goto Dead }
    parallel Combat {
        on hit(damage) if damage > 5 && // a comment
            damage < 9 -> push Hurt
        after 9s -> restart Combat, Fire
        state Arms {
            deep history Last -> Fire
            state Aim { on hit { } }
            final Fire { }
        }
        state Legs { update { flee() } }
    }
    state Hurt { on FINISHED -> pop }
    final Dead { }
    urgent when now > 60s -> Last
}
machine Odd {
    state "a\"b\n--> <b>%%;#\\N &lt;" { when "->" == "" -> "direction LR" }
    state "direction LR" { }
}
"#;

fn graph(flags: &str) -> String {
    Folder::with(&[("guard.fsm", MACHINES)]).ethogram(format!("graph guard.fsm {flags}").trim())
}

#[test]
fn mermaid_shows_every_kind_of_state_and_change() {
    let expected = r#"stateDiagram-v2
    [*] --> s1
    state "Combat" as s1 {
        state "Arms" as s2 {
            [*] --> s4
            state "(H#42;) Last" as s3
            state "Aim" as s4
            state "Fire" as s5
            s5 --> [*]
        }
        --
        state "Legs" as s6
    }
    state "Hurt" as s7
    state "Dead" as s8
    s8 --> [*]
    state "(any state)" as any
    state "(the state below)" as below
    any --> s3 : urgent when now #62; 60s
    s1 --> s7 : on hit(damage) if damage #62; 5 #38;#38; damage #60; 9 / push
    s1 --> s5 : after 9s / restart Combat
    s3 --> s5 : default
    s4 --> s4 : on hit / stay
    s6 --> s8 : update / goto
    s7 --> below : on FINISHED / pop
"#;
    assert_eq!(graph(""), expected);
}

#[test]
fn dot_shows_every_kind_of_state_and_change() {
    let expected = r#"digraph {
    label="Guard"; labelloc=t; compound=true
    node [shape=box, style=rounded]
    start0 [shape=point, width=0.15]
    subgraph cluster_s1 {
        label="Combat"; style=rounded
        s1 [shape=point, style=invis]
        subgraph cluster_s2 {
            label="Arms"; style=dashed
            s2 [shape=point, style=invis]
            start2 [shape=point, width=0.15]
            s3 [label="(H*) Last", shape=ellipse]
            s4 [label="Aim"]
            s5 [label="Fire", peripheries=2]
        }
        s6 [label="Legs", style=dashed]
    }
    s7 [label="Hurt"]
    s8 [label="Dead", peripheries=2]
    any [label="(any state)", shape=plaintext]
    below [label="(the state below)", shape=plaintext]
    start0 -> s1 [arrowhead=vee, lhead=cluster_s1]
    start2 -> s4 [arrowhead=vee]
    any -> s3 [label="urgent when now > 60s"]
    s1 -> s7 [label="on hit(damage) if damage > 5 &amp;&amp; damage < 9 / push", ltail=cluster_s1]
    s1 [label="", shape=square, width=0.12, style=solid]
    s1 -> s5 [label="after 9s / restart Combat"]
    s3 -> s5 [label="default", style=dashed]
    s4 -> s4 [label="on hit / stay"]
    s6 -> s8 [label="update / goto", style=dashed]
    s7 -> below [label="on FINISHED / pop"]
}
"#;
    assert_eq!(graph("--format dot"), expected);
}

#[test]
fn names_stay_text_in_mermaid() {
    let expected = r#"stateDiagram-v2
    [*] --> s1
    state "a#34;b#92;n--#62; #60;b#62;#37;#37;#59;#35;#92;N #38;lt#59;" as s1
    state "direction#32;LR" as s2
    s1 --> s2 : when #34;-#62;#34; == #34;#34;
"#;
    assert_eq!(graph("--machine Odd"), expected);
}

#[test]
fn names_stay_text_in_dot() {
    let expected = r#"digraph {
    label="Odd"; labelloc=t; compound=true
    node [shape=box, style=rounded]
    start0 [shape=point, width=0.15]
    s1 [label="a\"b\\n--> <b>%%;#\\N &amp;lt;"]
    s2 [label="direction LR"]
    start0 -> s1 [arrowhead=vee]
    s1 -> s2 [label="when \"->\" == \"\""]
}
"#;
    assert_eq!(graph("--machine Odd --format dot"), expected);
}

#[test]
fn a_use_is_one_card_until_it_is_opened_and_what_is_inherited_is_marked() {
    let text = "
        template Melee(then: state) {
            state WindUp { after 1s -> Strike }
            state Strike { after 2s -> then }
        }
        machine Elite extends Knight {
            extend state Chase { after 1s -> Jab.Strike }
            override state Jab = Melee(then: Rest)
        }
        machine Knight { state Chase { }; state Jab { }; state Rest { } }";
    let folder = Folder::with(&[("elite.fsm", text)]);
    let closed = r#"stateDiagram-v2
    [*] --> s1
    state "Chase (extended)" as s1
    state "Jab = Melee (overridden)" as s2
    state "Rest (inherited)" as s5
    s1 --> s2 : after 1s
    s2 --> s5 : after 2s
"#;
    assert_eq!(folder.ethogram("graph elite.fsm"), closed);
    let open = r#"stateDiagram-v2
    [*] --> s1
    state "Chase (extended)" as s1
    state "Jab = Melee (overridden)" as s2 {
        [*] --> s3
        state "Jab.WindUp" as s3
        state "Jab.Strike" as s4
    }
    state "Rest (inherited)" as s5
    s1 --> s4 : after 1s
    s3 --> s4 : after 1s
    s4 --> s5 : after 2s
"#;
    assert_eq!(folder.ethogram("graph elite.fsm --open"), open);
}
