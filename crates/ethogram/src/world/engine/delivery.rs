//! Delivers the mail that agents have posted, in rounds.

use super::Engine;
use crate::limits;
use crate::value::Agent;
use crate::world::data::{Location, Post, Receiver, Rows, Status};
use crate::world::rules::{Actor, Host};

impl Engine {
    #[inline(never)]
    pub(super) fn deliver_mail(&mut self, host: &mut dyn Host) {
        let mut round = 0;
        while !self.common.outbox.letters.is_empty() {
            round += 1;
            self.deliver_round(host, round);
        }
        self.common.outbox.spawns = 0;
    }

    fn deliver_round(&mut self, host: &mut dyn Host, round: usize) {
        self.give_newborn_rows(host);
        let (outbox, buffers) = (&mut *self.common.outbox, &mut *self.buffers);
        let mut letters =
            std::mem::replace(&mut outbox.letters, std::mem::take(&mut buffers.letters));
        let mut words = std::mem::replace(&mut outbox.words, std::mem::take(&mut buffers.words));
        letters.sort_unstable_by_key(|letter| letter.order);
        for letter in letters.drain(..) {
            let payload = &words[letter.payload.clone()];
            let hand_over = |actor: &mut Actor<'_>, host: &mut dyn Host| {
                let is_ready = actor.status() != Status::Starting || letter.post == Post::Start;
                if round > limits::ROUNDS || actor.rows.group != letter.group || !is_ready {
                    return actor.keep_letter(letter.post, payload);
                }
                actor.scratch.vm.payload.clear();
                actor.scratch.vm.payload.extend_from_slice(payload);
                actor.visit(host, |actor, host| actor.open(host, letter.post));
            };
            match letter.to {
                Receiver::One(agent) => self.hand_to(host, agent, hand_over),
                Receiver::AllBut(sender) => {
                    self.common.outbox.broadcasts -= 1;
                    self.in_spawn_order(
                        letter.group as usize,
                        host,
                        Rows::first_listening,
                        |actor, host, _| {
                            if actor.agent() != sender && !actor.is_unborn() {
                                hand_over(actor, host);
                            }
                        },
                    );
                }
            }
        }
        words.clear();
        (self.buffers.letters, self.buffers.words) = (letters, words);
    }

    fn hand_to(
        &mut self,
        host: &mut dyn Host,
        agent: Agent,
        hand_over: impl Fn(&mut Actor<'_>, &mut dyn Host),
    ) {
        if let Some(location) = self.common.directory.get(agent).map(|slot| slot.location) {
            self.common.directory.delivered(agent.slot);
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
