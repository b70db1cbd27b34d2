//! Finds what a rollback would get wrong, without a second machine or a network.

use std::collections::VecDeque;
use std::fmt;

use super::Snapshot;
use crate::error::{Error, ErrorKind};
use crate::host::Lent;
use crate::runtime::World;
use crate::save;

/// Plays each frame several times over, and fails if a replay differs from the first run.
///
/// That happens when a closure reads or writes something that is not rolled back: a global, a clock,
/// the order of a hash map. `G` is the game's own state, which is rolled back by cloning it, and `I`
/// is one frame's input.
pub struct SyncTest<H: Lent + ?Sized, G, I = ()> {
    depth: usize,
    /// Oldest first.
    frames: VecDeque<Frame<H, G, I>>,
    played: u64,
}

struct Frame<H: Lent + ?Sized, G, I> {
    before: Snapshot<H>,
    game: G,
    input: I,
}

impl<H: Lent + ?Sized, G: Clone, I> SyncTest<H, G, I> {
    /// After each frame it goes back this many frames, and at least one.
    pub fn new(depth: usize) -> Self {
        Self { depth: depth.max(1), frames: VecDeque::new(), played: 0 }
    }

    /// Plays a frame, then rewinds and plays the last few again. `play` must make every change to the
    /// world and the game. The error names the first agent and variable that differ.
    pub fn advance(
        &mut self,
        world: &mut World<H>,
        game: &mut G,
        input: I,
        mut play: impl FnMut(&mut World<H>, &mut G, &I),
    ) -> Result<(), Error> {
        let before = world.snapshot()?;
        if self.frames.len() == self.depth {
            self.frames.pop_front();
        }
        let frame = Frame { before, game: game.clone(), input };
        play(world, game, &frame.input);
        self.frames.push_back(frame);
        self.played += 1;

        let latest = world.snapshot()?;
        world.restore(&self.frames[0].before);
        game.clone_from(&self.frames[0].game);
        let outcomes = self.frames.iter().skip(1).map(|next| &next.before).chain([&latest]);
        let numbers = self.played + 1 - self.frames.len() as u64..;
        for ((frame, outcome), number) in self.frames.iter().zip(outcomes).zip(numbers) {
            play(world, game, &frame.input);
            if let Some(difference) = save::difference(&outcome.world.engine, &world.engine) {
                let message =
                    format_args!("a replay of frame {number} went differently: {difference}");
                return Err(Error::new(ErrorKind::Desync, message));
            }
        }
        Ok(())
    }
}

impl<H: Lent + ?Sized, G, I> fmt::Debug for SyncTest<H, G, I> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SyncTest").field("depth", &self.depth).finish_non_exhaustive()
    }
}
