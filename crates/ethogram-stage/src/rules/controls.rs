//! The player's buttons, cursor, aim and action.

use std::time::Duration;

use ethogram::Agent;
use glam::Vec2;

use super::Set;
use super::outbox::payload;
use crate::space::Body;
use crate::state::Handle;

/// A button that comes up within this was clicked. It is about what desktops allow for a tap.
const CLICK: Duration = Duration::from_millis(300);

impl Set {
    pub fn press(&mut self, button: &str) {
        if !self.run.buttons.contains_key(button) {
            self.run.buttons.insert(button.into(), 0);
            self.outbox.broadcast("BUTTON_PRESSED", payload![button]);
        }
    }

    pub fn release(&mut self, button: &str) {
        if let Some(held) = self.run.buttons.remove(button) {
            self.outbox.broadcast("BUTTON_RELEASED", payload![button]);
            if Duration::from_nanos(held) <= CLICK {
                self.outbox.broadcast("BUTTON_CLICKED", payload![button]);
            }
        }
    }

    /// A pause does not stop this time: it is the player's.
    pub fn hold_buttons(&mut self, time: u64) {
        self.run.buttons.values_mut().for_each(|held| *held = held.saturating_add(time));
    }

    /// Finds who is under the cursor and the aim. Either may have moved, and so may the agents.
    pub fn point(&mut self) {
        let hovered = self.run.cursor.and_then(|cursor| self.bodies.at(cursor));
        if let (Some(agent), Some(cursor)) =
            (newly(&mut self.game.hovered, hovered), self.run.cursor)
        {
            self.outbox.send(agent, "CURSOR_OVER", payload![cursor.to_array()]);
        }
        let aimed = self.run.aim.and_then(|aim| self.aimed_at(aim));
        if let Some(agent) = newly(&mut self.game.aimed, aimed) {
            self.outbox.send(agent, "AIMED", payload![self.player()]);
        }
    }

    fn player_body(&self) -> Option<Body> {
        self.bodies.get(self.player()?).copied()
    }

    fn aimed_at(&mut self, aim: Vec2) -> Option<Agent> {
        match self.player_body() {
            Some(player) => self.first_hit(player.agent, player.position, aim).agent,
            None => self.bodies.at(aim),
        }
    }

    pub fn act(&mut self) {
        self.point();
        let aimed = self.game.aimed.map(|it| it.0);
        let used = match self.player_body() {
            None => aimed.or(self.game.hovered.map(|it| it.0)),
            Some(player) => {
                let (reach, walls) = (self.plan.settings.reach, &self.plan.walls);
                let usable = self.bodies.all().iter().filter(|it| {
                    it.agent != player.agent
                        && it.position.distance(player.position) <= reach
                        && walls.is_clear(player.position, it.position, 0.0)
                });
                let rank = |it: &&Body| {
                    (Some(it.agent) != aimed, it.position.distance(player.position).to_bits())
                };
                usable.min_by_key(rank).map(|it| it.agent)
            }
        };
        if let Some(agent) = used {
            self.outbox.send(agent, "ACTION", payload![self.player()]);
        }
    }
}

/// Notes who it is now, and gives that agent if it was not before.
fn newly(noted: &mut Option<Handle>, now: Option<Agent>) -> Option<Agent> {
    let before = std::mem::replace(noted, now.map(Handle));
    now.filter(|_| before != *noted)
}
