use ethogram::{Save, TimeStep};
use ethogram_stage::{Input, Stage};
use insta::assert_snapshot;

use crate::play::{Lines, level_in, observed, repository, run, take, tick};

/// A step that is no whole number of nanoseconds, and long enough to keep the runs short.
const STEP: TimeStep = TimeStep::hz(30);
const EXAMPLES: [(&str, u64); 4] =
    [("fox-and-dog", 8), ("tour", 365), ("guard", 240), ("meadow", 40)];

/// Asserts that `disturb`, done before every tick, changes neither the trace nor the end of any example.
fn assert_harmless(disturb: impl Fn(&mut Stage<Lines>)) {
    for (example, ticks) in EXAMPLES {
        let level = level_in(&format!("examples/{example}"));
        let [mut calm, mut disturbed] = [(); 2].map(|()| observed(level.clone()));
        for stage in [&mut calm, &mut disturbed] {
            stage.start().unwrap();
            take(stage);
        }
        for _ in 0..ticks {
            disturb(&mut disturbed);
            assert_eq!(tick(&mut disturbed, STEP), tick(&mut calm, STEP), "{example}");
        }
        let places = |it: &Stage<_>| format!("{:?}", Vec::from_iter(it.picture().bodies()));
        assert_eq!(places(&disturbed), places(&calm), "{example}");
    }
}

#[test]
fn to_save_and_load_at_every_tick_changes_no_example() {
    assert_harmless(|stage| {
        let bytes = stage.save().unwrap().to_bytes();
        *stage = observed(stage.level().clone());
        assert!(stage.load(&Save::from_bytes(&bytes).unwrap()).unwrap().is_empty());
    });
}

#[test]
fn to_roll_back_at_every_tick_changes_no_example() {
    assert_harmless(|stage| {
        let snapshot = stage.snapshot().unwrap();
        stage.input(Input::Press("astray".into())).unwrap();
        (0..3).for_each(|_| _ = tick(stage, STEP));
        stage.restore(&snapshot);
    });
}

const FIXTURES: &str = "crates/ethogram-stage/tests/fixtures";

/// The fixture's scene after its third tick, when every part of the format has something in it.
fn busy() -> Stage<Lines> {
    let mut stage = observed(level_in(FIXTURES));
    stage.start().unwrap();
    run(&mut stage, 3);
    stage.input(Input::Release("held".into())).unwrap();
    stage
}

#[test]
#[ignore = "writes the fixture of a new format; those of released formats must never change"]
fn write_the_fixture() {
    let path = repository(FIXTURES).join("format-2.save");
    let mut file = std::fs::File::create_new(path).unwrap();
    std::io::Write::write_all(&mut file, &busy().save().unwrap().to_bytes()).unwrap();
}

#[test]
fn a_save_of_each_format_goes_on_as_it_would_have() {
    for file in ["format-1.save", "format-2.save"] {
        let bytes = std::fs::read(repository(FIXTURES).join(file)).unwrap();
        let (save, mut loaded) = (Save::from_bytes(&bytes).unwrap(), observed(level_in(FIXTURES)));
        loaded.load(&save).unwrap();
        assert_eq!(run(&mut loaded, 14), run(&mut busy(), 14), "{file}");
    }
    let written = busy().save().unwrap();
    assert_snapshot!(str::from_utf8(written.attachment("ethogram-stage").unwrap()).unwrap(), @r#"{"version":1,"game":{"paused":false,"played":3,"names":{"left":4294967297,"right":4294967298,"runner":4294967296,"target":4294967299},"actions":3,"walks":{"4294967296":{"action":1,"target":[4.0,0.0],"path":[[4.0,0.0],[2.51,1.51],[1.49,1.51]],"at":[0.63213944,0.6406245]}},"clips":{"2":{"clip":"run","head":300000000}},"ended":{"3":{"result":true}},"cutscenes":{"intro":{"head":200000000,"paused":false}},"projectiles":[{"from":4294967296,"position":[0.0,3.0],"velocity":[0.0,10.0],"range":17.0,"damage":3.0}],"visits":[[4294967296,"pond"]],"touches":[[4294967297,4294967298]],"leans":[[4294967297,[-1,0]],[4294967298,[-1,0]]],"aimed":4294967299,"hovered":4294967299},"run":{"tick":3,"seed":0,"orders":[{"input":{"release":"held"},"by":null}],"buttons":{"held":200000000},"cursor":[0.0,8.5],"aim":[0.0,8.5]},"slots":["early"]}"#);
}

#[test]
fn a_newer_or_damaged_part_is_refused_and_changes_nothing() {
    let mut stage = busy();
    let mut refusal = |json: &str| {
        let mut save = stage.save().unwrap();
        save.attach("ethogram-stage", json);
        stage.load(&save).unwrap_err().to_string()
    };
    assert!(refusal(r#"{"version":2,"game":7}"#).contains("from a newer release"));
    assert!(refusal(r#"{"version":1,"game":7}"#).contains("damaged"));
    assert_eq!(run(&mut stage, 14), run(&mut busy(), 14));
}
