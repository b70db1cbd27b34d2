use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use insta::assert_snapshot;

use crate::folder::Folder;

const GUARD: &str = r#"enum Mood { Calm, Angry }
const HARD = 5.0
event hit(damage: float)
event feel(mood: Mood, note: text)
event "door.open"
machine Guard {
    var health = 10.0
    observe feel(mood, note) { log "{mood}: {note}" }
    state Patrol {
        state Walk { }
        on hit(damage) -> push Hurt { health -= damage }
        on "door.open" -> Gone
    }
    state Hurt {
        defer "door.open"
        enter { goto Patrol }
        after 2 ticks -> pop
    }
    final Gone { }
}
machine Door { state Shut { } }
"#;

fn guard(flags: &str) -> String {
    Folder::with(&[("guard.fsm", GUARD)]).ethogram(&format!("run guard.fsm {flags}"))
}

fn run(text: &str, flags: &str) -> String {
    Folder::with(&[("a.fsm", text)]).ethogram(&format!("run a.fsm {flags}"))
}

#[test]
fn the_timeline_says_what_changed_and_why() {
    assert_snapshot!(guard("--send 2:hit(HARD) --send 3:door.open --send 3:hit(1)"), @r#"
      0  Guard#0  -> Patrol, Walk
      2  Guard#0  event hit(5)
         Guard#0  Walk, Patrol (paused) -> Hurt                guard.fsm:11  on hit(damage) -> push Hurt
         Guard#0  refused goto Patrol: Patrol is paused below  guard.fsm:16  goto Patrol
      3  Guard#0  event door.open                                            deferred
         Guard#0  event hit(1)                                               dropped: nothing took it
      4  Guard#0  Hurt -> Patrol, Walk (resumed)               guard.fsm:17  after 2 ticks -> pop
         Guard#0  Walk, Patrol -> Gone                         guard.fsm:12  on "door.open" -> Gone
         Guard#0  end

    nothing was left to run after tick 4 (66ms), with 1 agent
      1 Guard in Gone (ended)
    "#);
}

#[test]
fn json_has_a_line_for_each_record_and_a_status_for_each_tick() {
    assert_snapshot!(guard("--json --send 1:hit(0.1) --send 2:door.open"), @r#"
    {"tick":0,"agent":"Guard#0","kind":"spawn"}
    {"tick":0,"agent":"Guard#0","kind":"enter","state":"Patrol","cause":"start by the host"}
    {"tick":0,"agent":"Guard#0","kind":"enter","state":"Walk","cause":"start by the host"}
    {"tick":0,"agent":"Guard#0","kind":"status","active":["Walk"],"vars":{"health":10.0}}
    {"tick":1,"agent":"Guard#0","kind":"event","event":"hit","values":[0.1]}
    {"tick":1,"agent":"Guard#0","kind":"pause","state":"Walk","cause":"on hit(damage) -> push Hurt","file":"guard.fsm","line":11}
    {"tick":1,"agent":"Guard#0","kind":"pause","state":"Patrol","cause":"on hit(damage) -> push Hurt","file":"guard.fsm","line":11}
    {"tick":1,"agent":"Guard#0","kind":"enter","state":"Hurt","cause":"on hit(damage) -> push Hurt","file":"guard.fsm","line":11}
    {"tick":1,"agent":"Guard#0","kind":"refused","state":"Patrol","reason":"goto Patrol: Patrol is paused below","cause":"goto Patrol","file":"guard.fsm","line":16}
    {"tick":1,"agent":"Guard#0","kind":"status","active":["Hurt"],"vars":{"health":9.9}}
    {"tick":2,"agent":"Guard#0","kind":"event","event":"door.open"}
    {"tick":2,"agent":"Guard#0","kind":"deferred","event":"door.open"}
    {"tick":2,"agent":"Guard#0","kind":"status","active":["Hurt"],"vars":{"health":9.9}}
    {"tick":3,"agent":"Guard#0","kind":"exit","state":"Hurt","cause":"after 2 ticks -> pop","file":"guard.fsm","line":17}
    {"tick":3,"agent":"Guard#0","kind":"resume","state":"Patrol","cause":"after 2 ticks -> pop","file":"guard.fsm","line":17}
    {"tick":3,"agent":"Guard#0","kind":"resume","state":"Walk","cause":"after 2 ticks -> pop","file":"guard.fsm","line":17}
    {"tick":3,"agent":"Guard#0","kind":"exit","state":"Walk","cause":"on \"door.open\" -> Gone","file":"guard.fsm","line":12}
    {"tick":3,"agent":"Guard#0","kind":"exit","state":"Patrol","cause":"on \"door.open\" -> Gone","file":"guard.fsm","line":12}
    {"tick":3,"agent":"Guard#0","kind":"enter","state":"Gone","cause":"on \"door.open\" -> Gone","file":"guard.fsm","line":12}
    {"tick":3,"agent":"Guard#0","kind":"end"}
    {"tick":3,"agent":"Guard#0","kind":"status","active":["Gone"],"vars":{"health":9.9}}
    "#);
}

#[test]
fn json_spells_every_type() {
    let text = r#"enum Mood { Calm }
        machine M(a: float = 0.1, b: duration = 250ms, c: vec3 = vec3(1, 0.3, 1.0 / 0), d: Mood = Calm,
            e: text = "\"\n", f: int = -9007199254740993, g: agent = none) {
            var me = none
            state S { enter { me = self } }
        }"#;
    assert_snapshot!(run(text, "--json --ticks 0"), @r#"
    {"tick":0,"agent":"M#0","kind":"spawn"}
    {"tick":0,"agent":"M#0","kind":"enter","state":"S","cause":"start by the host"}
    {"tick":0,"agent":"M#0","kind":"status","active":["S"],"vars":{"a":0.1,"b":0.25,"c":[1.0,0.3,"inf"],"d":"Calm","e":"\"\n","f":-9007199254740993,"g":null,"me":"M#0"}}
    "#);
}

#[test]
fn explicit_ticks_run_on_after_the_agents_end() {
    assert_snapshot!(run("machine M { final Done { } }", "--json --ticks 1 --agents 2"), @r#"
    {"tick":0,"agent":"M#0","kind":"spawn"}
    {"tick":0,"agent":"M#0","kind":"enter","state":"Done","cause":"start by the host"}
    {"tick":0,"agent":"M#0","kind":"end"}
    {"tick":0,"agent":"M#1","kind":"spawn"}
    {"tick":0,"agent":"M#1","kind":"enter","state":"Done","cause":"start by the host"}
    {"tick":0,"agent":"M#1","kind":"end"}
    {"tick":0,"agent":"M#0","kind":"status","active":["Done"],"vars":{}}
    {"tick":0,"agent":"M#1","kind":"status","active":["Done"],"vars":{}}
    {"tick":1,"agent":"M#0","kind":"status","active":["Done"],"vars":{}}
    {"tick":1,"agent":"M#1","kind":"status","active":["Done"],"vars":{}}
    "#);
}

#[test]
fn a_quiet_run_counts_agents_by_state_and_follows_its_seed() {
    let text = "machine M { state A { always if chance(0.3) -> B }\n final B { } }";
    let [first, again, other] =
        [1, 1, 2].map(|seed| run(text, &format!("--quiet --agents 50 --ticks 0 --seed {seed}")));
    assert_eq!(first, again);
    assert_ne!(first, other);
    assert_snapshot!(first, @r"
    stopped after tick 0 (0s), with 50 agents
      26 M in A
      24 M in B (ended)
    ");
}

#[test]
fn the_default_step_is_exactly_sixty_hertz_for_at_most_600_ticks() {
    let text = "machine M { state A { after 100ms -> B }\n state B { } }";
    assert_snapshot!(run(text, "--seed 0") + &run(text, "--dt 30ms --ticks 5"), @r"
      0  M#0  -> A
      6  M#0  A -> B                    a.fsm:1  after 100ms -> B

    stopped after tick 600 (10s), with 1 agent
      1 M in B
    0  M#0  -> A
    4  M#0  A -> B                    a.fsm:1  after 100ms -> B

    stopped after tick 5 (150ms), with 1 agent
      1 M in B
    ");
}

#[test]
fn unbound_externs_are_traced_give_zero_and_are_warned_of_once() {
    let text = r#"extern fn danger(range: float) -> int
extern action walk(to: vec2) -> bool
machine M { state S {
    run { let arrived = await walk(vec2(1, 2)); log "{arrived}" }
    when danger(3) > 0 -> restart S
} }"#;
    assert_snapshot!(run(text, "--ticks 2 --agents 2") + &run(text, "--ticks 1 --json"), @r#"
    0  M#0  -> S
       M#0  await walk(vec2(1, 2))    a.fsm:4
       M#1  -> S
       M#1  await walk(vec2(1, 2))    a.fsm:4
    1  M#0  done walk                 a.fsm:4
       M#1  done walk                 a.fsm:4
       M#0  log false                 a.fsm:4
       M#0  call danger(3) = 0
       M#1  log false                 a.fsm:4
       M#1  call danger(3) = 0

    stopped after tick 2 (33ms), with 2 agents
      2 M in S
    ! warning: nothing binds `danger` (a.fsm:1:11), so it gives 0
    ! warning: nothing binds `walk` (a.fsm:2:15), so it gives false on the next tick
    {"tick":0,"agent":"M#0","kind":"spawn"}
    {"tick":0,"agent":"M#0","kind":"enter","state":"S","cause":"start by the host"}
    {"tick":0,"agent":"M#0","kind":"action_start","state":"S","action":"walk","values":[[1.0,2.0]],"file":"a.fsm","line":4}
    {"tick":0,"agent":"M#0","kind":"status","active":["S"],"vars":{}}
    {"tick":1,"agent":"M#0","kind":"action_finish","state":"S","action":"walk","values":[false],"file":"a.fsm","line":4}
    {"tick":1,"agent":"M#0","kind":"log","state":"S","text":"false","file":"a.fsm","line":4}
    {"tick":1,"agent":"M#0","kind":"call","state":"S","function":"danger","values":[3.0],"result":0}
    {"tick":1,"agent":"M#0","kind":"status","active":["S"],"vars":{}}
    ! warning: nothing binds `danger` (a.fsm:1:11), so it gives 0
    ! warning: nothing binds `walk` (a.fsm:2:15), so it gives false on the next tick
    "#);
}

#[test]
fn a_fault_fails_the_run_even_at_tick_zero() {
    let text = "machine M(zero: int = 0) { state S { enter { log \"{1 / zero}\" } } }";
    assert_snapshot!(run(text, "--json") + &run(text, "--quiet --agents 12"), @r#"
    {"tick":0,"agent":"M#0","kind":"spawn"}
    {"tick":0,"agent":"M#0","kind":"enter","state":"S","cause":"start by the host"}
    {"tick":0,"agent":"M#0","kind":"fault","state":"S","reason":"division by zero","file":"a.fsm","line":1}
    {"tick":0,"agent":"M#0","kind":"status","active":["S"],"vars":{"zero":0}}
    ! error: M#0 faulted in M.S at a.fsm:1:52: division by zero
    exit 1
    nothing was left to run after tick 0 (0s), with 12 agents
      12 M in S (faulted)
    ! error: M#0 faulted in M.S at a.fsm:1:52: division by zero (and so did 11 more agents)
    exit 1
    "#);
}

#[test]
fn control_characters_do_not_reach_the_terminal() {
    let sent = guard(r#"--ticks 0 --send 0:feel(Angry,"\u{1b}[2J\n\u{202e}")"#);
    assert_snapshot!(sent + &run(r#"machine M { state "\u{7}" { } }"#, "--ticks 0"), @r#"
    0  Guard#0  -> Patrol, Walk
       Guard#0  event feel("Angry", "\u{1b}[2J\n\u{202e}")
       Guard#0  log Angry: \u{1b}[2J\n\u{202e}              guard.fsm:8

    stopped after tick 0 (0s), with 1 agent
      1 Guard in Walk
    0  M#0  -> \u{7}

    stopped after tick 0 (0s), with 1 agent
      1 M in \u{7}
    "#);
}

#[test]
fn bad_usage_says_what_to_write() {
    let lines = [
        "--send 1:hti",
        "--send 1:hit",
        "--send 1:hit(true)",
        "--send 1:hit(1",
        "--send 1:feel(Angy,\"\")",
        "--send hit",
        "--dt 0s",
        "--dt 16",
        "--dt -1ms",
        "--agents 0",
        "--agents 99999999999",
        "--machine Dor",
        "--json --quiet",
    ];
    let brief = |flags: &str| {
        let output = guard(flags);
        assert!(output.ends_with("exit 2\n"), "{output}");
        output.lines().next().unwrap().to_owned()
    };
    assert_snapshot!(lines.map(brief).join("\n"), @r#"
    ! error: --send 1:hti: unknown event `hti`; did you mean `hit`?
    ! error: --send 1:hit: `hit` takes 1 value, but is given 0; it is declared as `hit(damage: float)`
    ! error: --send 1:hit(true): expected `float`, found `bool`; write `float(true)`
    ! error: --send 1:hit(1: this `(` is never closed; add the `)`
    ! error: --send 1:feel(Angy,""): unknown name `Angy`; did you mean `Angry`?
    ! error: invalid value 'hit' for '--send <TICK:EVENT>': write a tick, a colon and an event, such as `3:jump` or `3:hit(10.0)`
    ! error: invalid value '0s' for '--dt <DURATION>': a step must be longer than zero
    ! error: invalid value '16' for '--dt <DURATION>': write whole nanoseconds with a unit, such as `16ms`, `0.5s` or `15625us`
    ! error: invalid value '-1ms' for '--dt <DURATION>': a step must be longer than zero
    ! error: invalid value '0' for '--agents <N>': write a whole number from 1 to 10000000
    ! error: invalid value '99999999999' for '--agents <N>': write a whole number from 1 to 10000000
    ! error: the library has no machine `Dor`; did you mean `Door`?
    ! error: the argument '--json' cannot be used with '--quiet'
    "#);
}

#[test]
fn an_event_that_is_never_sent_is_warned_of() {
    assert_snapshot!(guard("--machine Door --quiet --ticks 2 --send 3:hit(1)"), @r"
    stopped after tick 2 (33ms), with 1 agent
      1 Door in Shut
    ! warning: the run was over before the --send for tick 3
    ");
}

#[test]
fn a_file_that_cannot_run_fails() {
    let needy = "machine M(pace: float) { state S { } }";
    assert_snapshot!(run("", "--quiet") + &run(needy, "--quiet"), @r"
    ! error: `a.fsm` has no machine
    exit 1
    ! error: a.fsm: machine `M` needs a value for `pace: float`; give it a default, or a value in a scene
    exit 1
    ");
}

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    let folder = Folder::with(&[("a.fsm", "machine M { state S { update { log \"on\" } } }")]);
    for form in [&["--json"][..], &[]] {
        let mut command = Command::new(env!("CARGO_BIN_EXE_ethogram"));
        command.arg("run").arg(folder.path("a.fsm")).args(["--ticks", "1000000000000"]).args(form);
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        BufReader::new(child.stdout.take().unwrap()).read_line(&mut String::new()).unwrap();
        let output = child.wait_with_output().unwrap();
        assert_eq!((output.status.code(), output.stderr), (Some(0), vec![]));
    }
}

#[test]
fn agents_inside_a_payload_have_names_and_the_time_is_the_worlds() {
    let text = "event call(who: [agent: [agent]])
machine M { enter { time_scale = 0.5; send call([self: [self, none]]) }; on call { } }";
    assert_snapshot!(run(text, "--ticks 6"), @r"
    0  M#0  event call([M#0: [M#0, none]])

    stopped after tick 6 (100ms), with 1 agent
      1 M in no state
    ");
}
