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
    fox-and-dog 7f1023fbd8dacf77
    tour 111055ec8da70c54
    guard 078bcbdb19aa7523
    meadow 3c53a2494ba765b7
    ");
}
