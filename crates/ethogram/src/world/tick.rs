//! A tick of a group: each agent's turn in spawn order, then rounds of mail.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::Arc;

use super::actor::Actor;
use super::batch::Worker;
use super::clock::TimeStep;
use super::directory::Seat;
use super::engine::Engine;
use super::host::{Host, Hosts};
use super::outbox::{Letter, Receiver};
use super::queues::Post;
use super::table::{Rows, Status};
use crate::limits;
use crate::storage::Empty;
use crate::trace::Report;
use crate::value::{Agent, Word};

/// Space that is kept from tick to tick, and holds nothing between them.
#[derive(Debug, Default)]
pub(crate) struct Buffers {
    /// For each table that has more to do, the spawn number of its next agent, and that agent's seat.
    heads: BinaryHeap<Reverse<(u64, u32, u32)>>,
    letters: Vec<Letter>,
    words: Vec<Word>,
    keep: Vec<bool>,
    report: Report,
    pub workers: Vec<Worker>,
    /// During a restore, the tick that each group had reached.
    pub reached: Vec<(Arc<str>, i64)>,
}

impl Empty for Buffers {
    const EMPTY: &'static Self = &Self {
        heads: BinaryHeap::new(),
        letters: Vec::new(),
        words: Vec::new(),
        keep: Vec::new(),
        report: Report::NONE,
        workers: Vec::new(),
        reached: Vec::new(),
    };
}

impl Engine {
    pub fn tick_all(&mut self, step: TimeStep, hosts: &mut dyn Hosts) -> Report {
        // A group that a script starts during the tick has its first tick with the next.
        self.clock.advance(step);
        (0..self.groups.len()).for_each(|group| self.tick(group, step, hosts));
        self.report()
    }

    pub fn tick_group(&mut self, name: &str, step: TimeStep, hosts: &mut dyn Hosts) -> Report {
        let group = self.group(name) as usize;
        self.tick(group, step, hosts);
        self.report()
    }

    #[inline]
    fn report(&mut self) -> Report {
        if self.common.notes.is_empty() {
            return Report::NONE;
        }
        self.common.notes.publish(&mut self.buffers.report)
    }

    fn tick(&mut self, index: usize, step: TimeStep, hosts: &mut dyn Hosts) {
        let group = &mut self.groups[index];
        group.clock.advance(step);
        for &table in &group.tables {
            let table = &mut self.tables[table as usize];
            table.rows.wake(&group.clock, &mut self.common.visit.nodes);
            table.run_batches(&group.clock, &self.common, &mut self.buffers);
            table.rows.draw_up_agenda();
        }
        self.common.ticking = true;
        self.in_spawn_order(
            index,
            hosts,
            |rows, from| rows.next_turn(from),
            |actor, host, rival| actor.take_turns(host, rival),
        );
        self.conclude(hosts);
        self.common.ticking = false;
    }

    /// Works on the rows that `next` finds, merging the group's tables by spawn number. The host is
    /// lent once for each run of agents from one table. `work` is told the spawn number that ends the
    /// run, and may go on to later rows before it.
    fn in_spawn_order(
        &mut self,
        group: usize,
        hosts: &mut dyn Hosts,
        next: impl Fn(&Rows, usize) -> Option<usize>,
        mut work: impl FnMut(&mut Actor<'_>, &mut dyn Host, Option<u64>),
    ) {
        // Works through one table until `rival` is next, and gives where it has got to.
        let mut run = |this: &mut Self, table, row, rival: Option<u64>| {
            let (mut actor, mut head) = (this.actor(Seat { table, row }), None);
            hosts.lend(table as usize, &mut |host| {
                while head.is_none() {
                    work(&mut actor, host, rival);
                    let Some(row) = next(actor.rows, actor.row + 1) else { return };
                    actor.row = row;
                    let is_overtaken = rival.is_some_and(|rival| rival < actor.serial());
                    head = is_overtaken.then(|| Reverse((actor.serial(), table, row as u32)));
                }
            });
            head
        };
        if let [table] = self.groups[group].tables[..] {
            next(&self.tables[table as usize].rows, 0)
                .map(|row| run(self, table, row as u32, None));
            return;
        }
        let mut heads = std::mem::take(&mut self.buffers.heads);
        for &table in &self.groups[group].tables {
            let rows = &self.tables[table as usize].rows;
            if let Some(row) = next(rows, 0) {
                let serial = self.common.directory.slots[rows.slots[row] as usize].serial;
                heads.push(Reverse((serial, table, row as u32)));
            }
        }
        while let Some(Reverse((_, table, row))) = heads.pop() {
            let rival = heads.peek().map(|Reverse((serial, ..))| *serial);
            if let Some(head) = run(self, table, row, rival) {
                heads.push(head);
            }
        }
        self.buffers.heads = heads;
    }

    /// Ends each call from the host that ran an agent: delivers the mail, and tidies up.
    #[inline]
    pub fn conclude(&mut self, hosts: &mut dyn Hosts) {
        if !self.common.outbox.letters.is_empty() {
            self.deliver_mail(hosts);
        }
        if self.common.directory.has_released {
            self.close_gaps(hosts);
        }
        self.tidy_texts();
    }

    #[inline(never)]
    fn deliver_mail(&mut self, hosts: &mut dyn Hosts) {
        let mut round = 0;
        while !self.common.outbox.letters.is_empty() {
            round += 1;
            self.deliver_round(hosts, round);
        }
        self.common.outbox.spawns = 0;
    }

    #[inline]
    pub fn tidy_texts(&mut self) {
        if self.common.texts.needs_sweep(self.common.directory.slots.len()) {
            self.sweep_texts();
        }
    }

    #[cold]
    fn close_gaps(&mut self, hosts: &mut dyn Hosts) {
        self.common.directory.has_released = false;
        for (index, table) in self.tables.iter_mut().enumerate() {
            if table.rows.has_many_gaps() {
                table.rows.close_gaps(&mut self.buffers.keep, &mut self.common.directory);
                hosts.retain_rows(index, &self.buffers.keep);
            }
        }
    }

    fn deliver_round(&mut self, hosts: &mut dyn Hosts, round: usize) {
        self.seat_newborn(hosts);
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
                actor.common.visit.payload.clear();
                actor.common.visit.payload.extend_from_slice(payload);
                actor.visit(host, |actor, host| actor.open(host, letter.post));
            };
            match letter.to {
                Receiver::One(agent) => self.hand_to(hosts, agent, hand_over),
                Receiver::AllBut(sender) => {
                    self.common.outbox.broadcasts -= 1;
                    self.in_spawn_order(
                        letter.group as usize,
                        hosts,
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
        hosts: &mut dyn Hosts,
        agent: Agent,
        hand_over: impl Fn(&mut Actor<'_>, &mut dyn Host),
    ) {
        if let Some(seat) = self.common.directory.get(agent).map(|slot| slot.seat) {
            self.common.directory.delivered(agent.slot);
            let mut actor = self.actor(seat);
            hosts.lend(seat.table as usize, &mut |host| hand_over(&mut actor, host));
        }
    }

    fn seat_newborn(&mut self, hosts: &mut dyn Hosts) {
        let mut births = std::mem::take(&mut self.common.outbox.births);
        for birth in births.drain(..) {
            let (parent, machine) = (birth.parent_table as usize, birth.definition.machine);
            let inherited = birth.definition.typed().group.is_none();
            let group = &self.groups[self.tables[parent].rows.group as usize].name;
            let group = inherited.then(|| group.clone());
            let table = self
                .table(&birth.definition, group.as_deref(), || hosts.add_table(parent, machine));
            self.give_seat(birth.agent, table);
        }
        self.common.outbox.births = births;
    }

    pub fn give_seat(&mut self, agent: Agent, table: u32) -> Seat {
        let table = &mut self.tables[table as usize];
        table.seat(agent, &self.groups[table.rows.group as usize].clock, &mut self.common.directory)
    }
}
