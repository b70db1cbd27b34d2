//! `test` blocks: all that they can say, and all that a failure shows.

use ethogram::{Library, TestFailure};

const GUARD: &str = r#"
shared alarm = false
shared post = vec2(1, 2)
enum Mood { Calm, Angry }
event hurt(damage: float, from: agent)
event vanish
extern fn sees(range: int) -> bool
extern fn mood() -> Mood
extern fn shout(words: text, at: agent)
extern action walk() -> int
extern action flinch()
fn is_late() -> bool { return alarm && now >= 1s }
machine Guard(most = 100.0, title = "guard") {
    var health = most
    var place = vec2(0, 0)
    var temper = Mood.Angry
    var near = false
    var far = false
    update { near = sees(1); far = sees(9); temper = mood() }
    on hurt(damage, from) { health -= damage; shout("ow", from); push Hurt }
    on vanish { despawn }
    state Duty {
        state Patrol {
            var steps = 0
            run { loop { steps += 12 / (await walk() + 1) } }
            when alarm -> Search
        }
        state Search { after 100ms -> Rest }
        state Rest { }
    }
    state Hurt { run { await flinch(); pop } }
}
machine Post { state Up { } }
"#;

fn run(body: &str) -> Result<(), TestFailure> {
    let source = format!("test \"t\" {{\n{body}\n}}\n{GUARD}");
    Library::<()>::parse("t.fsm", &source).unwrap().tests().unwrap()[0].run(0)
}

#[track_caller]
fn passes(body: &str) {
    run(body).unwrap();
    let last = run(&format!("{body}\nexpect false")).unwrap_err();
    assert_eq!(last.diagnostic().message(), "expected `false`");
}

#[track_caller]
fn stops(body: &str, reason: &str) {
    let failure = run(body).unwrap_err();
    let found = (failure.diagnostic().code(), failure.diagnostic().message());
    assert_eq!(found, ("E0612", &*format!("the test stopped: {reason}")));
}

/// The lines between the source line and the trace.
fn values(body: &str) -> Vec<String> {
    let shown = run(body).unwrap_err().to_string();
    let lines = shown.lines().skip_while(|line| !line.starts_with("test ")).skip(1);
    lines.map_while(|line| line.strip_prefix("  ")).map(String::from).collect()
}

#[test]
fn it_reads_and_writes_variables_state_data_and_shared_values() {
    passes(
        r#"expect !alarm && post == vec2(1, 2)
        post.y += 1
        let a = spawn Guard(most: 5, title: "no. {1 + 1}")
        a.health *= 2; a.place.x = 3; a.Patrol.steps = 7; a.temper = Calm
        expect a.health == 10 && a.place == vec2(3, 0) && a.Patrol.steps == 7 && a.temper == Calm
        expect post == vec2(1, 3) && a.title == "no. 2" && "{a}" == "a"
        alarm = true
        expect a in Patrol
        advance 1 tick
        expect a in Search && a in Duty && !(a in Patrol)"#,
    );
}

#[test]
fn time_passes_at_60_hz_and_ends_with_the_tick_that_reaches_it() {
    passes(
        "advance 0s; advance 0 ticks; expect now == 0s
        advance 20ms; advance 4 ticks; expect now == 100ms
        let a = spawn Guard()
        advance 1 tick
        force a -> Guard.Search
        advance 5 ticks; expect a in Search
        advance 1 tick; expect a in Rest
        advance 5 ticks
        repeat 100 { advance 50ms }
        expect now == 5300ms",
    );
}

#[test]
fn a_function_answers_its_zero_or_the_latest_given_that_fits() {
    passes(
        "let a = spawn Guard()
        advance 1 tick; expect !a.near && !a.far && a.temper == Calm
        given sees() = true; given sees(9) = false; given mood() = Angry
        advance 1 tick; expect a.near && !a.far && a.temper == Angry
        given sees() = true
        advance 1 tick; expect a.near && a.far",
    );
}

#[test]
fn an_action_is_pending_until_it_is_finished_for_all_who_await_it() {
    passes(
        "let a = spawn Guard(); let b = spawn Guard()
        advance 1min; expect a.Patrol.steps == 0
        finish walk = 3; expect a.Patrol.steps == 0
        advance 1 tick; expect a.Patrol.steps == 3 && b.Patrol.steps == 3
        finish walk
        advance 1 tick; expect a.Patrol.steps == 15",
    );
}

#[test]
fn mail_waits_for_the_next_tick() {
    passes(
        "let a = spawn Guard(); let b = spawn Guard()
        broadcast hurt(1, none); send vanish to b
        expect a in Patrol && alive(b)
        advance 1 tick
        expect a in Hurt && !alive(b) && !(b in Hurt) && !alive(none)",
    );
}

#[test]
fn loops_and_functions_see_the_world_under_test() {
    passes(
        "alarm = true
        let ticks = 0
        while !is_late() { advance 1 tick; ticks += 1 }
        for step in [1, 2, 3, 4] { if step == 2 { continue } else if step == 4 { break }; ticks += step }
        expect ticks == 64",
    );
}

#[test]
fn a_failure_shows_the_line_the_values_and_the_trace() {
    let body = r#"let guard = spawn Guard()
send hurt(10, guard) to guard
log "sent to {guard}"
advance 100ms
expect guard.health + 1 == 100 || guard in Patrol"#;
    assert_eq!(
        run(body).unwrap_err().to_string(),
        r#"error[E0610]: expected `guard.health + 1 == 100 || guard in Patrol`
 --> t.fsm:6:8
  |
6 | expect guard.health + 1 == 100 || guard in Patrol
  |        ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
test "t" failed after tick 6 (100ms)
  `guard.health` is 90
  `guard.health + 1` is 91
  `guard` is in Hurt, and has paused Duty
trace:
  tick 0  guard   spawn
  tick 0  guard   enter Duty
  tick 0  guard   enter Patrol
  tick 0  guard   action_start walk
  tick 0  (test)  log sent to guard
  tick 1  guard   event hurt(10, guard)
  tick 1  guard   call shout(ow, guard)
  tick 1  guard   pause Patrol
  tick 1  guard   pause Duty
  tick 1  guard   enter Hurt
  tick 1  guard   action_start flinch"#
    );
}

#[test]
fn only_the_values_of_the_failed_expectation_are_shown() {
    let spawn = "let a = spawn Guard(); let b = spawn Guard(most: 1); expect a.near == false;";
    let seen = |rest: &str| values(&format!("{spawn} {rest}"));
    assert_eq!(seen("expect a.health < b.health"), ["`a.health` is 100", "`b.health` is 1"]);
    assert_eq!(seen("expect a.far && b.far"), ["`a.far` is false"]);
    assert_eq!(seen("expect a.title == \"\""), ["`a.title` is \"guard\""]);
    assert_eq!(seen("expect a.temper == Calm"), ["`a.temper` is Angry"]);
    assert_eq!(seen("expect now > 1.5s"), ["`now` is 0s"]);
    assert_eq!(seen("expect a in Rest"), ["`a` is in Duty, Patrol"]);
    assert_eq!(seen("send vanish to a; advance 1s; expect a in Rest"), ["`a` has despawned"]);
}

#[test]
fn a_long_trace_is_cut_and_control_characters_stay_text() {
    let shown = run(r#"repeat 50 { log "\u{1b}[2J" }; expect false"#).unwrap_err().to_string();
    let trace = &shown[shown.find("trace").unwrap()..];
    let line = "\n  tick 0  (test)  log ␛[2J";
    assert_eq!(trace, format!("trace, the last 20 of 50 lines:{}", line.repeat(20)));
}

#[test]
fn a_fault_fails_the_test_at_once() {
    let failure = run("spawn Guard()\nfinish walk = -1\nadvance 1s").unwrap_err();
    assert_eq!(
        failure.to_string(),
        r#"error[E0611]: `Guard#0` faulted in `Patrol`: division by zero
  --> t.fsm:30:35
   |
30 |             run { loop { steps += 12 / (await walk() + 1) } }
   |                                   ^^^^^^^^^^^^^^^^^^^^^^^
note: the test was here
 --> t.fsm:4:1
  |
4 | advance 1s
  | ^^^^^^^^^^
test "t" failed after tick 1 (16ms)
trace:
  tick 0  Guard#0  spawn
  tick 0  Guard#0  enter Duty
  tick 0  Guard#0  enter Patrol
  tick 0  Guard#0  action_start walk
  tick 0  Guard#0  action_finish walk(-1)
  tick 1  Guard#0  fault division by zero"#
    );
}

#[test]
fn a_mistake_in_the_test_stops_it() {
    let gone = "let a = spawn Guard(); send vanish to a; advance 1 tick;";
    stops(&format!("{gone} log a.health"), "the agent has despawned");
    stops(&format!("{gone} send vanish to a"), "the agent has despawned");
    stops("send vanish to none", "the agent is `none`");
    stops("spawn Guard(); finish flinch", "no agent awaits `flinch`");
    stops("let a = spawn Post(); force a -> Guard.Rest", "`a` is a `Post`, not a `Guard`");
    stops("advance -1s", "it cannot advance by -1s");
    stops("let zero = 0; log 1 / zero", "division by zero");
}

#[test]
fn an_endless_test_is_stopped() {
    stops("while !alarm { }", "it has run 4000000 instructions");
    stops("while !alarm { advance 1min }", "its clock would pass 3600 seconds");
    stops("advance 9223372036854775807 ticks", "its clock would pass 3600 seconds");
    stops("while !alarm { spawn Post(); advance 1s }", "its agents have had 5000000 turns");
}

#[test]
fn each_run_has_a_new_world_and_the_seed_decides_the_dice() {
    let source = r#"
        shared runs = 0
        machine Coin { var heads = chance(0.5) }
        test "alone" { runs += 1; expect runs == 1 }
        test "heads" { let coin = spawn Coin(); expect coin.heads }"#;
    let tests = Library::<()>::parse("coin.fsm", source).unwrap().tests().unwrap();
    let names = Vec::from_iter(tests.iter().map(|it| format!("{} {}", it.name(), it.place())));
    assert_eq!(names, ["alone coin.fsm:4:14", "heads coin.fsm:5:14"]);
    let results = |test: usize| Vec::from_iter((0..16).map(|seed| tests[test].run(seed).is_ok()));
    assert_eq!(results(0), [true; 16]);
    assert_eq!(results(1), results(1));
    assert!(results(1).contains(&true) && results(1).contains(&false));
}

#[test]
fn a_test_speaks_of_one_agent_and_asks_what_was_called() {
    let body = "let a = spawn Guard(); let b = spawn Guard()
        given sees(_) = true for a; given sees(9) = false for a; advance 1 tick
        expect a.near && !a.far && !b.near
        finish walk = 1 for b; advance 1 tick; expect a.Patrol.steps == 0 && b.Patrol.steps == 6
        send hurt(35, b) to a; advance 1 tick
        expect called shout(\"ow\", b) by a; expect called flinch(); expect called shout(_, _)
        expect !called shout(_, a); expect !(called flinch() by b)
        advance 1 tick; expect !called flinch()
        a.time_scale = 0.5; expect a.time_scale == 0.5 && b.time_scale == 1";
    passes(body);
    let failure = run(
        "let a = spawn Guard(); spawn Guard(); send hurt(1, a) to a; advance 1 tick; finish flinch; finish flinch for a",
    );
    assert_eq!(
        failure.unwrap_err().diagnostic().message(),
        "the test stopped: `a` does not await `flinch`"
    );
}

#[test]
fn a_test_reads_and_changes_collections() {
    let source = r#"record Job { worth: int }; shared route: [int]
        machine M { public var rank = 2; var jobs: [Job]; var crew: [agent] }
        test "t" {
            let a = spawn M(jobs: [Job(worth: 1)]); let b = spawn M(crew: [a, a])
            a.jobs[0].worth += 2; a.jobs.add(Job(worth: 5)); route.add(4)
            for member in b.crew { expect member.rank == 2 }
            expect a.jobs.each(it => it.worth) == [3, 5] && route == [4]
            expect "{b.crew}" == "[a, a]"
            expect b.crew == []
        }"#;
    let failure =
        Library::<()>::parse("t.fsm", source).unwrap().tests().unwrap()[0].run(0).unwrap_err();
    assert_eq!(failure.diagnostic().message(), "expected `b.crew == []`");
    assert!(failure.to_string().contains("`b.crew` is [a, a]"), "{failure}");
}
