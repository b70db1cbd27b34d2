//! Clips and cutscenes. Each is a stretch of time with events along it.

use ethogram::Value;

use crate::state::Head;

/// Times are in nanoseconds.
#[derive(Debug)]
pub(crate) struct Track {
    /// More than 0.
    pub length: u64,
    /// By time.
    pub cues: Vec<Cue>,
}

#[derive(Debug)]
pub(crate) struct Cue {
    pub at: u64,
    pub event: String,
    pub payload: Vec<Value>,
    /// In a cutscene, the one agent that it is for.
    pub to: Option<String>,
}

#[derive(Debug)]
pub(crate) struct Clip {
    pub track: Track,
    pub loops: bool,
}

#[derive(Debug)]
pub(crate) struct Cutscene {
    pub track: Track,
    /// `None` is everyone.
    pub cast: Option<Vec<String>>,
}

impl Track {
    /// Moves a head on. Gives the cues that it passed and, if it reached the end, the time left over.
    pub fn advance(&self, head: &mut Head, time: u64) -> (&[Cue], Option<u64>) {
        let to = head.unwrap_or(0).saturating_add(time);
        let passed = |head: Head| self.cues.partition_point(|cue| Some(cue.at) <= head);
        let cues = &self.cues[passed(*head)..passed(Some(to))];
        *head = Some(to);
        (cues, to.checked_sub(self.length))
    }
}
