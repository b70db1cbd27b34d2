//! Plays clips and cutscenes.
//!
//! They move as a tick begins, so one of 100 ms ends in the very tick in which `wait 100ms` would.

use std::sync::Arc;

use ethogram::{Agent, Cx, Phase, Progress};

use super::Set;
use super::outbox::{Letter, payload};
use crate::plan::{Clip, Cue, Cutscene};
use crate::state::{Game, Playing};
use crate::unknown::unknown;

/// A tick that is longer than this many laps of a clip skips the rest.
const LAPS_IN_A_TICK: u64 = 1_000;

impl Cue {
    fn letter(&self, to: Option<Agent>) -> Letter {
        Letter { to, event: self.event.clone().into(), payload: self.payload.clone() }
    }
}

/// Whom to write to, for these names or else for everyone.
fn receivers(game: &Game, names: Option<&[String]>) -> Vec<Option<Agent>> {
    let named = |name: &String| game.named(name).map(Some);
    names.map_or(vec![None], |names| names.iter().filter_map(named).collect())
}

impl Set {
    pub fn play_clip(&mut self, cx: &mut Cx<'_>, clip: Arc<str>) -> Result<Progress, String> {
        if let Some(answer) = self.game.last_word(cx, drop) {
            return Ok(answer);
        }
        let is_restored = cx.phase() == Some(Phase::Restored);
        if let Some(playing) = cx.memo().and_then(|action| self.game.clips.get_mut(&action)) {
            playing.ticket = Some(cx.ticket());
        } else if is_restored || self.plan.clips.contains_key(&*clip) {
            let action = self.game.begin_action(cx);
            self.game.clips.insert(action, Playing { clip, head: None, ticket: Some(cx.ticket()) });
        } else {
            return Err(unknown("clip", &clip, self.plan.clips.keys().map(String::as_str)));
        }
        Ok(Progress::Running)
    }

    pub fn cancel_clip(&mut self, cx: &mut Cx<'_>) {
        if let Some(action) = cx.memo::<i64>() {
            self.game.clips.remove(&action);
            self.game.ended.remove(&action);
        }
    }

    pub fn advance_clips(&mut self, time: u64) {
        let Self { plan, game, outbox, .. } = self;
        let mut clips = std::mem::take(&mut game.clips);
        clips.retain(|&action, Playing { clip: name, head, ticket }| {
            let Some(agent) = ticket.map(|it| it.agent()) else { return false };
            // One that an edit took out of the scene just ends.
            if let Some(Clip { track, loops }) = plan.clips.get(&**name) {
                let mut time = time.min(track.length.saturating_mul(LAPS_IN_A_TICK));
                loop {
                    let (cues, left) = track.advance(head, time);
                    outbox.letters.extend(cues.iter().map(|cue| cue.letter(Some(agent))));
                    let Some(left) = left else { return true };
                    outbox.send(agent, "ANIMATION_FINISHED", payload![name.clone()]);
                    if !loops {
                        break;
                    }
                    // After an edit, the head may be many laps past the end.
                    (*head, time) = (None, left.min(time));
                }
            }
            game.end_action(action, *ticket, None);
            false
        });
        game.clips = clips;
    }

    pub fn play_cutscene(&mut self, name: &str) {
        if self.game.cutscenes.get(name).is_none_or(|showing| showing.paused) {
            self.game.cutscenes.entry(name.into()).or_default().paused = false;
            self.tell_cast(name, "PLAY_CUTSCENE");
        }
    }

    pub fn pause_cutscene(&mut self, name: &str) {
        if let Some(showing) = self.game.cutscenes.get_mut(name).filter(|it| !it.paused) {
            showing.paused = true;
            self.tell_cast(name, "PAUSE_CUTSCENE");
        }
    }

    pub fn stop_cutscene(&mut self, name: &str) {
        if self.game.cutscenes.remove(name).is_some() {
            self.tell_cast(name, "STOP_CUTSCENE");
        }
    }

    fn tell_cast(&mut self, name: &str, event: &'static str) {
        let cast = self.plan.cutscenes.get(name).and_then(|it| it.cast.as_deref());
        let letter = |to| Letter { to, event: event.into(), payload: payload![name] };
        self.outbox.letters.extend(receivers(&self.game, cast).into_iter().map(letter));
    }

    pub fn advance_cutscenes(&mut self, time: u64) {
        let plan = self.plan.clone();
        let playing = self.game.cutscenes.iter().filter(|(_, it)| !it.paused);
        for (name, mut head) in Vec::from_iter(playing.map(|(name, it)| (name.clone(), it.head))) {
            let Some(Cutscene { track, cast }) = plan.cutscenes.get(&name) else {
                self.stop_cutscene(&name);
                continue;
            };
            let (cues, left) = track.advance(&mut head, time);
            for cue in cues {
                let names = cue.to.as_ref().map(std::slice::from_ref).or(cast.as_deref());
                let letters = receivers(&self.game, names).into_iter().map(|to| cue.letter(to));
                self.outbox.letters.extend(letters);
            }
            match left {
                Some(_) => self.stop_cutscene(&name),
                None => self.game.cutscenes.entry(name).or_default().head = head,
            }
        }
    }
}
