use std::fs;
use std::sync::Arc;

use serde_json::{Value, json};
use tempfile::TempDir;

use super::past::Past;
use super::{Session, Subject, line, matching};
use crate::workspace::Workspace;

const COUNTER: &str = r#"import engine
extern fn is_tired() -> bool
machine Counter {
    var n = 0
    state Up {
        update { n += 1 }
        on BUTTON_PRESSED(button) if button == "x" { n += 1000 }
        when is_tired() -> Rest
    }
    state Rest { }
}"#;

struct Rig {
    folder: TempDir,
    session: Session,
}

impl Rig {
    fn new() -> Self {
        Self::of(&[("a.fsm", COUNTER)], json!({ "file": "a.fsm", "machine": "Counter" }))
    }

    fn of(files: &[(&str, &str)], choice: Value) -> Self {
        let folder = tempfile::tempdir().unwrap();
        files.iter().for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());
        let workspace = Arc::new(Workspace::at(folder.path()).unwrap());
        let mut rig = Self { folder, session: Session::new(workspace, None).unwrap() };
        assert_eq!(rig.command(json!({ "start": { "choice": choice } }))["notice"], Value::Null);
        rig
    }

    fn ask(&mut self, question: Value) -> Value {
        json!(self.session.frame(serde_json::from_value(question).unwrap()))
    }

    fn command(&mut self, command: Value) -> Value {
        self.ask(json!({ "command": command }))
    }

    fn add_break(&mut self, on: Value) {
        self.command(json!({ "break": { "new": { "machine": "Counter", "on": on } } }));
    }

    fn step(&mut self, ticks: usize) -> Value {
        (0..ticks).map(|_| self.command(json!("step"))).last().unwrap()
    }

    fn seek(&mut self, tick: u64) -> Value {
        self.command(json!({ "seek": tick }))
    }

    fn save(&mut self, text: &str) -> Value {
        fs::write(self.folder.path().join("a.fsm"), text).unwrap();
        self.command(json!("reload"))
    }
}

fn count(frame: &Value) -> &str {
    frame["view"]["inspected"]["variables"][0]["value"].as_str().unwrap()
}

#[test]
fn every_tick_of_the_past_is_as_it_was_whatever_the_user_did() {
    let mut rig = Rig::new();
    let id = rig.seek(0)["view"]["inspected"]["id"].clone();
    let mut seen = Vec::new();
    for tick in 0..100 {
        match tick {
            7 => rig.command(json!({ "controls": [{ "press": "x" }] })),
            41 => rig.command(
                json!({ "tell": { "ask": "set", "agent": id, "variable": "n", "value": "5" } }),
            ),
            55 => rig.save(&COUNTER.replace("n += 1 ", "n += 2 ")),
            80 => rig.command(json!({ "answer": { "name": "is_tired", "value": "true" } })),
            _ => Value::Null,
        };
        seen.push(rig.command(Value::Null)["view"].take());
        rig.step(1);
    }
    assert_eq!(count(&rig.seek(100)), "71");
    for tick in (0..100).map(|it| it * 37 % 100).chain(0..100) {
        assert_eq!(rig.seek(tick)["view"], seen[tick as usize], "at tick {tick}");
    }
}

#[test]
fn to_go_on_from_the_past_forgets_the_future_and_keeps_the_edit() {
    let mut rig = Rig::new();
    rig.step(50);
    rig.save(&COUNTER.replace("n += 1 ", "n += 2 "));
    assert_eq!(rig.seek(10)["run"]["last"], 50);
    assert_eq!(count(&rig.step(1)), "11");
    rig.seek(10);
    let frame = rig.command(json!({ "play": 0.01 }));
    assert_eq!((count(&frame), &frame["run"]["last"]), ("12", &json!(11)));
    assert_eq!(frame["notice"]["title"], "Reloaded; every agent goes on");
}

#[test]
fn a_bad_edit_leaves_the_old_machines_running() {
    let mut rig = Rig::new();
    assert_eq!(rig.save("machine Counter {")["notice"]["tone"], "bad");
    assert_eq!(rig.save("machine Other { state A { } }")["notice"]["tone"], "bad");
    let frame = rig.step(2);
    assert_eq!((count(&frame), &frame["notice"]), ("2", &Value::Null));
}

#[test]
fn the_past_stays_within_its_budget() {
    let mut rig = Rig::new();
    let budget = 3 * rig.seek(0)["run"]["bytes"].as_u64().unwrap();
    let Subject::Run(run) = &mut rig.session.subject else { panic!("it runs") };
    run.past = Past::within(budget as usize);
    let status = rig.step(300)["run"].take();
    let first = status["first"].as_u64().unwrap();
    assert!(status["bytes"].as_u64().unwrap() <= budget && (200..300).contains(&first), "{status}");
    assert_eq!(count(&rig.seek(0)), first.to_string());
}

#[test]
fn a_break_stops_the_run_at_the_end_of_its_tick() {
    let mut rig = Rig::new();
    rig.add_break(json!({ "kind": "enter", "state": "Rest" }));
    rig.step(3);
    rig.command(json!({ "answer": { "name": "is_tired", "value": "true" } }));
    let frame = rig.command(json!({ "play": 100 }));
    let (run, stop) = (&frame["run"], &frame["view"]["stop"]);
    assert_eq!(
        [&run["isPlaying"], &run["last"], &stop["text"], &stop["cause"]],
        [&json!(false), &json!(4), &json!("enter Rest"), &json!("when is_tired() -> Rest")]
    );
}

#[test]
fn a_break_on_a_value_is_met_again_after_going_back() {
    let mut rig = Rig::new();
    rig.add_break(json!({ "kind": "value", "variable": "n", "comparison": ">", "value": "2" }));
    assert_eq!(rig.step(3)["view"]["stop"]["text"], "n = 3");
    assert_eq!(rig.step(1)["view"]["stop"], Value::Null);
    rig.seek(2);
    assert_eq!(rig.command(json!({ "play": 0.01 }))["view"]["stop"]["text"], "n = 3");
}

#[test]
fn a_step_in_the_past_keeps_the_future_unless_the_user_has_acted() {
    let mut rig = Rig::new();
    rig.step(2);
    rig.command(json!({ "controls": [{ "press": "x" }] }));
    assert_eq!(count(&rig.step(2)), "1004");
    rig.seek(1);
    rig.command(json!({ "controls": [{ "cursor": [0, 0] }] }));
    assert_eq!(count(&rig.step(3)), "1004");
    rig.seek(1);
    rig.command(json!({ "controls": [{ "press": "y" }] }));
    assert_eq!(count(&rig.step(3)), "4");
}

#[test]
fn the_past_of_an_agent_in_a_crowd_is_as_if_it_had_been_watched() {
    let ant = "event go
machine Ant {
    state Out { after 7 ticks -> Home }
    state Home { enter { log \"home\" }; on go -> Out }
}";
    let scene = "machines = ['a.fsm']\nagent = [{ machine = 'Ant', count = 101 }]";
    let timeline = |is_watched: bool| {
        let mut rig =
            Rig::of(&[("a.fsm", ant), ("scene.toml", scene)], json!({ "file": "scene.toml" }));
        let agent = rig.seek(0)["view"]["agents"][50]["id"].take();
        let look = json!({ "agent": agent, "alone": true });
        let meanwhile = if is_watched { look.clone() } else { json!({}) };
        for tick in 0..20 {
            let tell = (tick == 9).then(|| json!({ "tell": { "ask": "send", "event": "go" } }));
            rig.ask(json!({ "command": tell, "look": meanwhile }));
            rig.ask(json!({ "command": "step", "look": meanwhile }));
        }
        // Each recall goes back by one keyframe at least, however slow the computer is.
        [8, 20].map(|tick| {
            let view = rig.ask(json!({ "command": { "seek": tick }, "look": look }))["view"].take();
            let entries = view["timeline"].as_array().unwrap().iter();
            let lines =
                entries.map(|it| format!("{} {}", it["tick"], it["text"].as_str().unwrap()));
            Vec::from_iter(lines.filter(|it| !it.contains("FINISHED"))).join(", ")
        })
    };
    let early = "7 exit Out, 7 enter Home, 7 log home";
    let late = "10 event go, 10 exit Home, 10 enter Out, 17 exit Out, 17 enter Home, 17 log home";
    assert_eq!(timeline(true), [early.into(), format!("{early}, {late}")]);
    assert_eq!(timeline(false), timeline(true));
}

#[test]
fn only_an_address_on_this_computer_is_accepted() {
    assert_eq!(line::parse(" 127.0.0.1:7/abc\n").unwrap().1, "abc");
    assert!(line::parse("192.0.2.1:7/abc").unwrap_err().contains("only to games on this computer"));
    assert!(line::parse("127.0.0.1:7").unwrap_err().contains("PORT/TOKEN"));
}

#[test]
fn files_are_paired_by_the_ends_of_their_paths_and_never_in_doubt() {
    let ours = ["ai/fox.fsm", "old/fox.fsm", "dog.fsm", "cat.fsm"].map(String::from);
    let theirs = ["res://ai/fox.fsm", "C:\\game\\dog.fsm", "a/cat.fsm", "b/cat.fsm", "<engine>"];
    assert_eq!(
        Vec::from_iter(matching::pair(&theirs, &ours)),
        [("C:\\game\\dog.fsm", "dog.fsm".into()), ("res://ai/fox.fsm", "ai/fox.fsm".into())]
    );
    let carried = matching::carry("lib/new.fsm", "ai/fox.fsm", "res://ai/fox.fsm");
    assert_eq!(carried.unwrap(), "res://lib/new.fsm");
}
