//! Delivers the mail that agents have posted, in rounds.

use super::Engine;
use crate::limits;
use crate::value::Agent;
use crate::world::data::Letter;
use crate::world::data::{Location, Post, Rows, Status};
use crate::world::rules::{Actor, Host};

impl Engine {
    #[inline(never)]
    pub(super) fn deliver_mail(&mut self, host: &mut dyn Host) {
        let mut round = 0;
        while !self.common.outbox.posted.letters.is_empty() {
            round += 1;
            self.give_newborn_rows(host);
            let outbox = &mut *self.common.outbox;
            std::mem::swap(&mut outbox.posted, &mut outbox.arriving);
            let (letters, budget) = (&mut outbox.arriving.letters, &self.common.budget);
            letters
                .retain(|letter| letter.post == Post::Start || !budget.is_cut_off(letter.sender));
            letters.sort_unstable_by_key(|letter| letter.order);
            for at in 0..letters.len() {
                self.deliver(host, &self.common.outbox.arriving.letters[at].clone(), round);
            }
            self.common.outbox.arriving.letters.clear();
            self.common.outbox.arriving.words.clear();
        }
    }

    #[inline]
    fn deliver(&mut self, host: &mut dyn Host, letter: &Letter, round: usize) {
        let hand_over = |actor: &mut Actor<'_>, host: &mut dyn Host| {
            let payload = letter.payload.start as usize..letter.payload.end as usize;
            actor.scratch.vm.payload.clear();
            actor
                .scratch
                .vm
                .payload
                .extend_from_slice(&actor.common.outbox.arriving.words[payload]);
            let is_ready = actor.status() != Status::Starting || letter.post == Post::Start;
            let is_awake = actor.rows.group == letter.group && !actor.rows.is_suspended(actor.row);
            match round <= limits::ROUNDS && is_awake && is_ready {
                true => actor.visit(host, |actor, host| actor.open(host, letter.post)),
                false => actor.keep_or_drop(host, letter.post),
            }
        };
        let Some(to) = letter.to else {
            let group = letter.group as usize;
            return self.in_spawn_order(group, host, Rows::first_listening, |actor, host, _| {
                if actor.agent() != letter.sender && !actor.is_unborn() {
                    hand_over(actor, host);
                }
            });
        };
        if let Some(location) = self.common.directory.get(to).map(|slot| slot.location) {
            hand_over(&mut self.actor(location), host);
        }
    }

    fn give_newborn_rows(&mut self, host: &mut dyn Host) {
        let mut births = std::mem::take(&mut self.common.outbox.births);
        for birth in births.drain(..) {
            let (parent, machine) = (birth.parent_table as usize, birth.definition.machine);
            let inherited = birth.definition.typed().group.is_none();
            let group = &self.groups[self.tables[parent].rows.group as usize].name;
            let group = inherited.then(|| group.clone());
            let table =
                self.table(&birth.definition, group.as_deref(), || host.add_table(parent, machine));
            self.give_row(birth.agent, table);
        }
        self.common.outbox.births = births;
    }

    pub fn give_row(&mut self, agent: Agent, table: u32) -> Location {
        let table = &mut self.tables[table as usize];
        table.add_row(
            agent,
            &self.groups[table.rows.group as usize].clock,
            &mut self.common.directory,
        )
    }
}
