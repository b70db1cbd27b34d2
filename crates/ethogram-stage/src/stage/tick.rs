//! One tick: time and input, then the agents' turns, then space.
//!
//! Every event is ordinary mail. So what comes of time and input is read in the same tick, and what
//! comes of the agents' moves in the next; and mail that is on its way is saved with the world.

use std::time::Duration;

use ethogram::{Error, ErrorKind, Report, Status, TimeStep};

use super::Stage;
use crate::rules::{Letter, Outbox, Set};
use crate::state::Order;

impl<H: 'static> Stage<H> {
    /// Runs the next tick. Agents' faults are in the report. An error is the stage's own, such as a
    /// script that loads a game which was never saved; the rest of the tick has run all the same.
    pub fn tick(&mut self, step: impl Into<TimeStep>) -> Result<Report, Error> {
        let (step, set) = (step.into(), &mut self.host.set);
        set.run.tick = set.run.tick.saturating_add(1);
        set.hold_buttons(nanoseconds(step.duration()));
        let mut passed = set.pass_time(step);
        let mut orders = std::mem::take(&mut set.run.orders);
        let scripted = set.plan.script.get(&set.run.tick).into_iter().flatten();
        orders.extend(scripted.map(|input| Order { input: input.clone(), by: None }));
        let slots = self.obey(orders, |set| passed = set.pass_time(step));
        self.host.set.point();
        self.post();

        let report = self.world.tick(passed, &mut self.host);
        self.host.set.finish_unpolled();
        self.move_bodies(passed.duration().as_secs_f32());
        slots.into_iter().for_each(|slot| self.save_game(slot));
        self.conclude(report)
    }

    /// Finds what has come of the agents' moves, and moves what the stage itself moves.
    pub(super) fn move_bodies(&mut self, seconds: f32) {
        self.read_bodies();
        let set = &mut self.host.set;
        set.stop_at_walls();
        let walked = set.walk(seconds);
        set.visit_zones();
        let touched = if set.plan.has_contacts { set.touch() } else { Ok(()) };
        set.fly(seconds);

        let written = set.bodies.moved().try_for_each(|body| {
            let anatomy = set.plan.anatomies.of_body(body);
            self.world.set(body.agent, &anatomy.position, body.position())?;
            let facing = anatomy.facing.as_ref();
            facing.map_or(Ok(()), |it| self.world.set(body.agent, it, body.facing.to_array()))
        });
        self.note(walked.and(touched).map_err(|why| Error::new(ErrorKind::Limit, why)));
        self.note(written);
        self.post();
    }

    pub(super) fn read_bodies(&mut self) {
        let set = &mut self.host.set;
        if set.plan.has_space {
            set.bodies.read(set.plan.bodies(&self.world));
        }
    }

    /// After agents have run or been replaced outside a tick.
    pub(super) fn catch_up(&mut self) {
        self.post();
        self.read_bodies();
    }

    /// Empties the outbox into the world. No agent runs.
    pub(super) fn post(&mut self) {
        let Outbox { letters, results } = std::mem::take(&mut self.host.set.outbox);
        for (ticket, result) in results {
            let finished = self.world.finish(ticket, result, &mut self.host);
            self.note(finished);
        }
        for Letter { to, event, payload } in letters {
            let known = self.declared.entry(event.clone());
            if !*known.or_insert_with(|| self.level.declares(&event)) {
                continue;
            }
            let sent = match to {
                None => self.world.broadcast((&*event, payload)),
                Some(agent) if self.world.status(agent) == Status::Running => {
                    self.world.send(agent, (&*event, payload))
                }
                Some(_) => Ok(()),
            };
            let explain = |error: Error| {
                Error::new(error.kind(), format!("the stage cannot send {event}: {error}"))
            };
            self.note(sent.map_err(explain));
        }
    }
}

impl Set {
    /// Moves what time alone moves, and gives the step for the agents. It comes before the input, so
    /// a pause or its end holds from the tick after the one that tells of it.
    fn pass_time(&mut self, step: TimeStep) -> TimeStep {
        self.outbox.results.append(&mut self.game.promised);
        if self.game.paused {
            return Duration::ZERO.into();
        }
        let before = step.times(self.game.played);
        self.game.played = self.game.played.saturating_add(1);
        let time = nanoseconds(step.times(self.game.played) - before);
        self.advance_clips(time);
        self.advance_cutscenes(time);
        step
    }
}

fn nanoseconds(time: Duration) -> u64 {
    u64::try_from(time.as_nanos()).unwrap_or(u64::MAX)
}
