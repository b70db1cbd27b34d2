//! A run's past: keyframes, and the player's inputs between them.
//!
//! A run is deterministic, so any tick is a keyframe and a short replay away. Whatever else the user
//! does to it (an event, a value, a reload) is not replayed: it is followed by a keyframe.

use std::collections::{BTreeMap, VecDeque};

use ethogram_stage::{Input, StageSnapshot};

use super::cast::Answers;

/// The oldest keyframes make way once the past holds more bytes than this.
pub const BUDGET: usize = 256 << 20;
/// Ticks between keyframes, and so the longest replay.
pub const STRIDE: u64 = 30;
/// What an input holds, with its name and its share of the map.
const INPUT_BYTES: usize = 128;

pub struct Keyframe {
    pub stage: StageSnapshot<Answers>,
    pub answers: Answers,
    /// How many reloads its machines have been through.
    pub edition: u32,
}

pub struct Past {
    keyframes: VecDeque<Keyframe>,
    /// By the tick that they came before.
    inputs: BTreeMap<u64, Vec<Input>>,
    budget: usize,
    bytes: usize,
    /// The latest tick that has been played and not forgotten.
    pub last: u64,
}

impl Past {
    pub fn within(budget: usize) -> Self {
        Self { keyframes: VecDeque::new(), inputs: BTreeMap::new(), budget, bytes: 0, last: 0 }
    }

    pub fn first(&self) -> u64 {
        self.keyframes.front().map_or(0, |it| it.stage.ticks())
    }

    pub fn bytes(&self) -> usize {
        self.bytes
    }

    pub fn wants_keyframe(&self) -> bool {
        self.keyframes.back().is_none_or(|it| self.last >= it.stage.ticks() + STRIDE)
    }

    /// It is of the last tick, and takes the place of any other of that.
    pub fn keep(&mut self, keyframe: Keyframe) {
        self.forget_keyframes_from(keyframe.stage.ticks());
        self.bytes += keyframe.stage.size();
        self.keyframes.push_back(keyframe);
        while self.bytes > self.budget && self.keyframes.len() > 1 {
            self.bytes -= self.keyframes.pop_front().map_or(0, |it| it.stage.size());
            let kept = self.inputs.split_off(&(self.first() + 1));
            self.bytes -= size(std::mem::replace(&mut self.inputs, kept).values());
        }
    }

    /// Notes that the tick after the last has been played.
    pub fn extend(&mut self, inputs: Vec<Input>) {
        self.last += 1;
        self.bytes += size([&inputs]);
        self.inputs.extend((!inputs.is_empty()).then_some((self.last, inputs)));
    }

    pub fn inputs(&self, tick: u64) -> &[Input] {
        self.inputs.get(&tick).map_or(&[], Vec::as_slice)
    }

    /// The latest that is not after the tick.
    pub fn keyframe(&self, tick: u64) -> Option<&Keyframe> {
        let after = self.keyframes.partition_point(|it| it.stage.ticks() <= tick);
        self.keyframes.get(after.checked_sub(1)?)
    }

    pub fn forget_after(&mut self, tick: u64) {
        self.forget_keyframes_from(tick + 1);
        self.bytes -= size(self.inputs.split_off(&(tick + 1)).values());
        self.last = tick;
    }

    fn forget_keyframes_from(&mut self, tick: u64) {
        let kept = self.keyframes.partition_point(|it| it.stage.ticks() < tick);
        self.bytes -= self.keyframes.drain(kept..).map(|it| it.stage.size()).sum::<usize>();
    }
}

fn size<'a>(inputs: impl IntoIterator<Item = &'a Vec<Input>>) -> usize {
    inputs.into_iter().map(|it| it.len() * INPUT_BYTES).sum()
}
