//! `run --save`, `--load` and `--watch`.

use std::io::{BufRead, BufReader, Lines};
use std::process::{Child, ChildStderr, ChildStdout, Command, Stdio};

use crate::folder::{Folder, ethogram, repository};

const DICE: &str = r#"event hit(n: int)
machine Dice {
    var total = 0
    on hit(n) { total += n }
    state A { run { loop { wait random(20ms, 50ms); total += random(0, 99) } } }
}"#;

fn output(all: String) -> String {
    all.lines().filter(|line| !line.starts_with('!')).map(|line| format!("{line}\n")).collect()
}

#[test]
fn a_loaded_run_keeps_its_agents_seed_and_ticks_and_ignores_earlier_sends() {
    let folder = Folder::with(&[("d.fsm", DICE)]);
    let run = |rest: &str| {
        folder.ethogram(&format!(
            "run d.fsm --json --send 0:hit(1) --send 5:hit(2) --send 6:hit(3) {rest}"
        ))
    };
    let first = output(run("--agents 2 --seed 7 --ticks 5 --save s"));
    let second = output(run("--agents 9 --seed 1 --ticks 9 --load s --save s"));
    assert_eq!(
        first + &second + &run("--ticks 20 --load s"),
        run("--agents 2 --seed 7 --ticks 20")
    );
    assert_eq!(
        run("--ticks 9 --load s"),
        "! warning: the save is at tick 9; to go on, give a later --ticks\n"
    );
}

/// Each tick is run by a process of its own, from the save of the one before.
#[test]
fn every_example_goes_on_exactly_from_a_save() {
    for example in std::fs::read_dir(repository().join("examples")).unwrap() {
        let (example, folder) = (example.unwrap().path(), Folder::with(&[]));
        for file in std::fs::read_dir(&example).unwrap().map(|file| file.unwrap().path()) {
            folder
                .write(file.file_name().unwrap().to_str().unwrap(), std::fs::read(&file).unwrap());
        }
        let name = example.file_name().unwrap().to_str().unwrap();
        let path =
            if example.join("scene.toml").exists() { ".".into() } else { format!("{name}.fsm") };
        let run =
            |rest: String| output(folder.ethogram(&format!("run {path} --json --dt 250ms {rest}")));
        let mut pieces = run("--ticks 0 --save s".into());
        pieces.extend((1..=8).map(|tick| run(format!("--ticks {tick} --load s --save s"))));
        assert!(pieces.contains("\"tick\":8,") && pieces == run("--ticks 8".into()), "{name}");
    }
}

#[test]
fn a_loaded_scene_still_ends() {
    let (folder, scene) = (Folder::with(&[]), repository().join("examples/fox-and-dog"));
    let save = folder.path("s");
    ethogram(&scene, &format!("run . --ticks 4 --save {}", save.display()));
    assert_eq!(
        ethogram(&scene, &format!("run . --quiet --agents 3 --load {}", save.display())),
        ethogram(&scene, "run . --quiet")
    );
}

#[test]
fn a_load_after_a_patch_reports_what_it_changed() {
    let folder = Folder::with(&[("m.fsm", "machine M { state A { } }")]);
    folder.ethogram("run m.fsm --ticks 3 --save s");
    folder.write("m.fsm", "machine M { state B { } }");
    assert_eq!(
        folder.ethogram("run m.fsm --ticks 4 --load s --json"),
        r#"{"tick":3,"agent":"M#0","kind":"enter","state":"B","cause":"migrate by the host"}
{"tick":4,"agent":"M#0","kind":"status","active":["B"],"vars":{}}
! `s` was saved with other machines:
!   M: state `A` is lost (1 agent)
!   M: state `B` is entered (1 agent)
"#
    );
}

#[test]
fn the_agents_of_a_removed_machine_are_dropped_only_on_purpose() {
    let folder = Folder::with(&[("m.fsm", "machine M { enter { spawn N() } }; machine N { }")]);
    folder.ethogram("run m.fsm --ticks 3 --save s");
    folder.write("m.fsm", "machine M { state A { } }");
    assert_eq!(
        folder.ethogram("run m.fsm --ticks 4 --load s --json"),
        "! error: cannot load `s`: `N` has agents, and there is no such machine; if it was renamed, \
         add `was \"N\"` after its new name; if its agents may go, name it in `drop_if_removed`\nexit 1\n"
    );
    assert_eq!(
        folder.ethogram("run m.fsm --ticks 4 --load s --json --drop-if-removed N"),
        r#"{"tick":3,"agent":"M#0","kind":"enter","state":"A","cause":"migrate by the host"}
{"tick":4,"agent":"M#0","kind":"status","active":["A"],"vars":{}}
! `s` was saved with other machines:
!   M: state `A` is entered (1 agent)
!   N: machine `N` is gone, and its agents are dropped (1 agent)
"#
    );
}

#[test]
fn a_bad_save_is_named_and_overwrites_nothing() {
    let folder = Folder::with(&[("d.fsm", DICE)]);
    folder.ethogram("run d.fsm --ticks 1 --save s");
    folder.write("old", folder.read("s"));
    folder.write("short", &folder.read("s")[..30]);
    for (file, reason) in [
        ("short", "the save is cut short"),
        ("d.fsm", "this is not an Ethogram save"),
        (".", "it is no ordinary file"),
    ] {
        assert_eq!(
            folder.ethogram(&format!("run d.fsm --load {file} --save old")),
            format!("! error: cannot load `{file}`: {reason}\nexit 1\n")
        );
    }
    assert_eq!(folder.read("old"), folder.read("s"));
}

#[test]
fn only_a_save_or_an_empty_file_is_replaced() {
    let folder = Folder::with(&[("d.fsm", DICE), ("empty", "")]);
    assert_eq!(
        folder.ethogram("run d.fsm --save d.fsm"),
        "! error: cannot write `d.fsm`: it is no save, and would be lost\nexit 1\n"
    );
    assert_eq!(folder.read("d.fsm"), DICE.as_bytes());
    ["empty", "new"]
        .iter()
        .for_each(|it| _ = folder.ethogram(&format!("run d.fsm --ticks 1 --save {it}")));
    assert_eq!(folder.read("empty"), folder.read("new"));
}

/// A run that goes on until this is dropped.
struct Running {
    child: Child,
    output: Lines<BufReader<ChildStdout>>,
    errors: Lines<BufReader<ChildStderr>>,
}

impl Running {
    fn start(folder: &Folder, line: &str) -> Self {
        let mut command = Command::new(env!("CARGO_BIN_EXE_ethogram"));
        command.current_dir(folder.path("")).env_remove("CLICOLOR_FORCE").args(line.split(' '));
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let output = BufReader::new(child.stdout.take().unwrap()).lines();
        Self { output, errors: BufReader::new(child.stderr.take().unwrap()).lines(), child }
    }

    #[track_caller]
    fn prints(&mut self, text: &str) {
        assert!(self.output.any(|line| line.unwrap().contains(text)), "{text}");
    }

    #[track_caller]
    fn says(&mut self, text: &str) {
        assert!(self.errors.any(|line| line.unwrap().contains(text)), "{text}");
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

#[test]
fn a_watched_run_follows_edits_and_outlives_broken_ones() {
    let machine = |state: &str| {
        format!(
            "import \"parts/word.fsm\"\nmachine M {{ update {{ log WORD }}; state {state} {{ }} }}"
        )
    };
    let folder =
        Folder::with(&[("m.fsm", &machine("A")), ("parts/word.fsm", "const WORD = \"one\"")]);
    // The last tick only keeps a failing test from waiting for ever.
    let mut run = Running::start(&folder, "run m.fsm --watch --json --dt 250ms --ticks 240");
    run.prints("one");
    for state in ["B", "C"] {
        folder.write("draft", machine(state));
        std::fs::rename(folder.path("draft"), folder.path("m.fsm")).unwrap();
        run.says(&format!("M: state `{state}` is entered (1 agent)"));
    }
    folder.write("m.fsm", "");
    run.says("`M` has agents, and there is no such machine");
    folder.write("m.fsm", "machine M { state }");
    run.says("m.fsm:1:");
    run.says("not reloaded; the old machines run on");
    run.prints(r#""active":["C"]"#);
    folder.write("m.fsm", machine("C"));
    run.says("reloaded after tick");
    folder.write("parts/word.fsm", "const WORD = \"two\"");
    run.prints("two");
}

#[test]
fn a_watched_run_follows_a_folder_that_is_replaced() {
    let machine = |word: &str| format!("machine M {{ update {{ log \"{word}\" }} }}");
    let folder = Folder::with(&[("game/ai/m.fsm", &machine("one"))]);
    let mut run =
        Running::start(&folder, "run game/ai/m.fsm --watch --json --dt 250ms --ticks 240");
    run.prints("one");
    std::fs::remove_dir_all(folder.path("game")).unwrap();
    run.says("not reloaded");
    for word in ["two", "three"] {
        folder.write("game/ai/m.fsm", machine(word));
        run.prints(word);
    }
    folder.write("branch/ai/m.fsm", machine("four"));
    std::fs::rename(folder.path("game"), folder.path("old")).unwrap();
    std::fs::rename(folder.path("branch"), folder.path("game")).unwrap();
    run.prints("four");
}

#[test]
fn a_run_is_saved_even_if_its_reader_goes_away() {
    let folder = Folder::with(&[("d.fsm", DICE)]);
    let mut command = Command::new(env!("CARGO_BIN_EXE_ethogram"));
    command
        .current_dir(folder.path(""))
        .args("run d.fsm --json --ticks 3000 --save cut".split(' '));
    let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
    drop(child.stdout.take());
    assert!(child.wait().unwrap().success());
    folder.ethogram("run d.fsm --quiet --ticks 3000 --save whole");
    assert_eq!(folder.read("cut"), folder.read("whole"));
}
