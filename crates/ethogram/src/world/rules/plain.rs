//! A shortcut past the change, for a plain one that no one is watching.

use super::actor::Actor;
use crate::program::{Op, Owner, PlainChange};
use crate::typed::ROOT;
use crate::world::vm::Cursor;

impl Actor<'_> {
    /// Returns whether it could make the change.
    #[inline(always)]
    pub(super) fn change_plainly(&mut self, change: &PlainChange) -> bool {
        let PlainChange { tracks, known_exits, states, code } = change;
        let (program, unknown) = (self.program, tracks.start + known_exits..tracks.end);
        let is_plain = |&state| state == ROOT || program.state(state).plain_exit.is_some();
        if self.is_watched()
            || !self.is_running()
            || !self.tracks()[unknown.clone()].iter().all(is_plain)
        {
            return false;
        }
        for track in unknown.rev() {
            let state = self.rows.frames.tracks[(self.row, track)];
            if let Some(exit) = program.state(state).plain_exit.as_ref().filter(|_| state != ROOT) {
                self.run_plain(exit);
            }
        }
        let frames = &mut self.rows.frames;
        let entered = &mut frames.entered[self.row][tracks.start + 1..];
        let active = frames.tracks[self.row][tracks.start..].iter_mut().zip(entered);
        for ((active, entered), &state) in active.zip(states) {
            (*active, *entered) = (state, self.clock.now);
        }
        self.run_plain(code);
        self.changed();
        true
    }

    #[inline(always)]
    fn run_plain(&mut self, code: &[Op]) {
        if !code.is_empty() {
            let at = &mut Cursor::new(0, Owner::State(ROOT));
            self.scratch.vm.run(code, at, (self.rows, self.row), (self.clock, self.common));
        }
    }
}
