//! The scenes' checksums are pinned, and are the same in debug and release builds.

use ethogram::TimeStep;
use insta::assert_snapshot;

use crate::play::{level_in, observed, tick};

#[test]
fn each_scene_reaches_its_checksum() {
    let line = |(example, ticks)| {
        let mut stage = observed(level_in(&format!("examples/{example}")));
        stage.start().unwrap();
        (0..ticks).for_each(|_| _ = tick(&mut stage, TimeStep::hz(60)));
        format!("{example} {:016x}", stage.world().checksum())
    };
    let examples = [("fox-and-dog", 7), ("tour", 600), ("guard", 480), ("meadow", 120)];
    assert_snapshot!(examples.map(line).join("\n"), @r"
    fox-and-dog 22691def12a22588
    tour 345f8b64dec1b57c
    guard 9bad933a1a558b2a
    meadow 5a415eb3b8ede6e4
    ");
}
