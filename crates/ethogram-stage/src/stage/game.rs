//! The game around the agents: obeying inputs, and the start of a level.

use ethogram::{Error, ErrorKind};
use glam::Vec2;

use super::Stage;
use crate::input::Input;
use crate::rules::{Set, payload};
use crate::spawning;
use crate::state::{Game, Handle, Order};

/// How often the agents that were spawned as others despawned are despawned in their turn.
const CLEARING_ROUNDS: usize = 8;

impl<H: 'static> Stage<H> {
    /// Gives the slots in which the game is to be saved when the tick is over. A game that
    /// takes the place of this one has not had the tick's time yet, and is given to `pass_time`.
    pub(super) fn obey(
        &mut self,
        orders: Vec<Order>,
        mut pass_time: impl FnMut(&mut Set),
    ) -> Vec<String> {
        let (mut slots, mut has_woken) = (Vec::new(), false);
        for Order { input, by } in orders {
            let set = &mut self.host.set;
            match input {
                Input::Press(button) => set.press(&button),
                Input::Release(button) => set.release(&button),
                Input::Cursor(point) => set.run.cursor = Some(Vec2::from(point)),
                Input::Aim(point) => set.run.aim = Some(Vec2::from(point)),
                Input::Action => set.act(),
                Input::Wake(name) => has_woken |= self.wake(&name, by).is_some(),
                Input::PlayCutscene(name) => set.play_cutscene(&name),
                Input::PauseCutscene(name) => set.pause_cutscene(&name),
                Input::StopCutscene(name) => set.stop_cutscene(&name),
                Input::Pause | Input::Resume => {
                    let paused = input == Input::Pause;
                    if std::mem::replace(&mut set.game.paused, paused) != paused {
                        let event = if paused { "GAME_PAUSED" } else { "GAME_RESUMED" };
                        set.outbox.broadcast(event, payload![]);
                    }
                }
                Input::Save(slot) if slots.contains(&slot) => {}
                Input::Save(slot) => {
                    set.outbox.broadcast("START_SAVE_GAME", payload![&*slot]);
                    slots.push(slot);
                }
                Input::Load(slot) => {
                    if self.load_game(&slot) {
                        pass_time(&mut self.host.set);
                    }
                }
                Input::Restart => {
                    self.begin_level();
                    pass_time(&mut self.host.set);
                }
            }
        }
        if has_woken {
            self.read_bodies();
        }
        slots
    }

    /// Gives nothing if the agent is awake already.
    fn wake(&mut self, name: &str, by: Option<Handle>) -> Option<()> {
        let (plan, game) = (self.level.plan.clone(), &self.host.set.game);
        let role = *plan.dormant.get(name).filter(|_| game.named(name).is_none())?;
        let spawn =
            spawning::spawn_woken(&plan, role, &self.level.machines, game, self.host.set.run.seed);
        // What was said to everyone before this was not said to it.
        self.post();
        let spawned = spawn.and_then(|spawn| self.world.spawn(spawn, &mut self.host));
        let agent = self.note(spawned)?;
        let set = &mut self.host.set;
        set.game.names.insert(name.into(), Handle(agent));
        set.outbox.send(agent, "AWAKE", payload![by.map(|it| it.0).or(set.player())]);
        Some(())
    }

    pub(super) fn begin_level(&mut self) {
        // An `exit` hook may spawn, and those agents belong to the old level too.
        for _ in 0..CLEARING_ROUNDS {
            for agent in Vec::from_iter(self.world.agents().map(|it| it.agent())) {
                // It may be gone already. If an `exit` faults, the trace has that.
                _ = self.world.despawn(agent, &mut self.host);
            }
        }
        if !self.world.is_empty() {
            self.note::<()>(Err(Error::new(
                ErrorKind::Limit,
                "`exit` hooks keep spawning as the level ends",
            )));
        }
        let (plan, set) = (self.level.plan.clone(), &mut self.host.set);
        // Action numbers go on, so that none is mistaken for an earlier one.
        set.game = Game { actions: set.game.actions, ..Game::default() };
        (set.outbox, set.bodies) = Default::default();

        let cast = spawning::spawn_cast(&plan, &self.level.machines, set.run.seed);
        let spawned = cast.and_then(|(spawns, names)| {
            let agents = self.world.spawn_all(spawns, &mut self.host)?;
            Ok(names.into_iter().map(|(name, at)| (name.into(), Handle(agents[at]))).collect())
        });
        self.host.set.game.names = self.note(spawned).unwrap_or_default();

        let set = &mut self.host.set;
        if self.is_in_editor {
            set.outbox.broadcast("IN_EDITOR", payload![]);
        }
        if let Some(level) = &plan.level {
            set.outbox.broadcast("LEVEL_LOADED", payload![&**level]);
        }
        for slot in set.run.slots.keys() {
            set.outbox.broadcast("GAME_STATE_EXISTS", payload![&**slot]);
        }
        self.move_bodies(0.0);
    }
}
