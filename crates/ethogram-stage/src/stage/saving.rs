//! Saves of the whole run, and the game's own saves in slots.
//!
//! Both are the library's [`Save`], with the stage's state attached. The first kind is silent, so a
//! run that is saved and loaded goes on as if it had not been. The second is part of the game.

use std::borrow::Cow;
use std::sync::Arc;

use ethogram::{Error, ErrorKind, Migration, Save};
use serde::{Deserialize, Serialize};

use super::Stage;
use crate::rules::{Outbox, payload};
use crate::space::Bodies;
use crate::state::{Game, Handle, Run};

const ATTACHMENT: &str = "ethogram-stage";
const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Written<'a> {
    version: u32,
    game: Cow<'a, Game>,
    run: Cow<'a, Run>,
    slots: Vec<String>,
}

/// All that a release may assume of a later one's attachment.
#[derive(Deserialize)]
struct Versioned {
    version: u32,
}

fn slot_attachment(slot: &str) -> String {
    format!("{ATTACHMENT}/slot/{slot}")
}

impl<H: 'static> Stage<H> {
    /// Saves the agents, the stage and the games in its slots. No event is raised.
    pub fn save(&self) -> Result<Save, Error> {
        let slots = &self.host.set.run.slots;
        let mut save = self.capture(slots.keys().cloned().collect())?;
        slots.iter().for_each(|(slot, it)| save.attach(&slot_attachment(slot), it.to_bytes()));
        Ok(save)
    }

    /// Goes on from a save, as [`World::load`](ethogram::World::load) does. No event is raised, and on
    /// an error nothing has changed. A save of a bare world will do: its actions start again.
    pub fn load(&mut self, save: &Save) -> Result<Migration, Error> {
        let (game, run) = read(save)?;
        let migration = self.replace(save, game, run)?;
        self.conclude(migration)
    }

    pub(super) fn save_game(&mut self, slot: String) {
        let captured = self.capture(Vec::new());
        if let Some(save) = self.note(captured) {
            self.host.set.run.slots.insert(slot.clone(), Arc::new(save));
            self.host.set.outbox.broadcast("GAME_SAVED", payload![slot]);
            self.post();
        }
    }

    /// Returns whether it could.
    pub(super) fn load_game(&mut self, slot: &str) -> bool {
        let run = self.host.set.run.clone();
        let save = self.host.set.slot(slot).map_err(|why| Error::new(ErrorKind::UnknownName, why));
        let loaded = save.and_then(|save| self.replace(&save, read(&save)?.0, run));
        let announce = |_| self.host.set.outbox.broadcast("GAME_LOADED", payload![slot]);
        let announced = loaded.map(announce);
        self.note(announced).is_some()
    }

    fn capture(&self, slots: Vec<String>) -> Result<Save, Error> {
        let (game, run) = (Cow::Borrowed(&self.host.set.game), Cow::Borrowed(&self.host.set.run));
        let json = serde_json::to_vec(&Written { version: VERSION, game, run, slots });
        let mut save = self.world.save()?;
        save.attach(ATTACHMENT, json.map_err(|why| Error::new(ErrorKind::BadSave, why))?);
        Ok(save)
    }

    /// The state goes in first, since the world offers the pending actions to it as it loads.
    fn replace(&mut self, save: &Save, game: Game, run: Run) -> Result<Migration, Error> {
        let mut other = (game, run, Outbox::default(), Bodies::default());
        let swap = |stage: &mut Self, other: &mut (Game, Run, Outbox, Bodies)| {
            let set = &mut stage.host.set;
            std::mem::swap(&mut set.game, &mut other.0);
            std::mem::swap(&mut set.run, &mut other.1);
            std::mem::swap(&mut set.outbox, &mut other.2);
            std::mem::swap(&mut set.bodies, &mut other.3);
        };
        swap(self, &mut other);
        let loaded = self.world.load(save, &self.level.machines, &mut self.host);
        let migration = loaded.inspect_err(|_| swap(self, &mut other))?;

        let (game, plan) = (&mut self.host.set.game, &self.level.plan);
        // No one has claimed these, so their labels or their agents were lost in a migration.
        game.walks.retain(|_, walk| walk.ticket.is_some());
        game.clips.retain(|_, clip| clip.ticket.is_some());
        game.ended.retain(|_, ended| ended.ticket.is_some());
        if save.attachment(ATTACHMENT).is_none() && plan.level.is_some() {
            let named = self.world.agents().map(|it| (it.name().into(), Handle(it.agent())));
            game.names = named.collect();
        }
        self.catch_up();
        Ok(migration)
    }
}

fn read(save: &Save) -> Result<(Game, Run), Error> {
    let Some(json) = save.attachment(ATTACHMENT) else {
        return Ok((Game::default(), Run { tick: save.ticks(), ..Run::default() }));
    };
    let damaged = |error| {
        Error::new(ErrorKind::BadSave, format!("the stage's part of the save is damaged: {error}"))
    };
    let Versioned { version } = serde_json::from_slice(json).map_err(damaged)?;
    if version > VERSION {
        return Err(Error::new(
            ErrorKind::NewerSave,
            format!(
                "the stage's part of the save has format {version}, and is from a newer release of \
             Ethogram; this one reads up to format {VERSION}"
            ),
        ));
    }
    let Written { game, run, slots, .. } = serde_json::from_slice(json).map_err(damaged)?;
    let mut run = run.into_owned();
    for slot in slots {
        let inner = Save::from_bytes(save.attachment(&slot_attachment(&slot)).unwrap_or_default())?;
        run.slots.insert(slot, Arc::new(inner));
    }
    Ok((game.into_owned(), run))
}
