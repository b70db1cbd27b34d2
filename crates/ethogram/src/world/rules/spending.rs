//! Charges an agent for its work, and keeps what it gathers within the world's limits.

use super::actor::Actor;
use crate::limits;
use crate::program::{Definition, Extent, Origin, Program};
use crate::world::data::{Limit, Work};

/// As how many agents one of a machine counts. The sizes are fixed here, so that all platforms agree.
fn bulk_of(program: &Program) -> usize {
    let (layout, Extent { tracks, timers, threads, locals }) =
        (&program.layout, program.layout.frame);
    let columns =
        4 * (layout.narrow_columns + layout.counters + layout.history) + 8 * layout.wide_columns;
    let frame = 12 * tracks + 24 * (timers + threads) + 16 * locals;
    ((columns + frame) as usize + 32 * program.public.len()).div_ceil(limits::AGENT_BYTES).max(1)
}

impl Actor<'_> {
    /// Faults the agent, and returns false, if the budget has no room for the work.
    pub fn spend(&mut self, work: Work, origin: Origin) -> bool {
        let agent = self.agent();
        let goes_on = self.common.budget.charge(agent, self.rows.table, work);
        if !goes_on {
            self.run_away(origin, format_args!("it used up the work of a tick, by {work}"));
        }
        goes_on
    }

    /// Faults an agent that has done far too much, and withdraws the mail that it has just posted.
    #[cold]
    pub fn run_away(&mut self, origin: Origin, message: std::fmt::Arguments<'_>) {
        let agent = self.agent();
        self.common.budget.cut_off(agent);
        self.fault(origin, message);
    }

    /// Each table's machine and group, and how many agents it has.
    fn crowds(&self) -> impl Iterator<Item = (&Definition, u32, usize)> {
        let others = self.elsewhere.tables().map(|table| (&table.definition, &table.rows));
        let all = others.chain([(self.definition, &*self.rows)]);
        all.map(|(definition, rows)| (definition, rows.group, rows.living()))
    }

    pub fn agents_in_its_group(&self) -> usize {
        self.crowds()
            .filter(|&(_, group, _)| group == self.rows.group)
            .map(|(.., count)| count)
            .sum()
    }

    /// In a world that is full, only the machines that have not filled it get new agents.
    pub fn has_room_to_spawn(&mut self, machine: u32, origin: Origin) -> bool {
        let (new, limit) = (
            self.common.budget.count_spawn(self.rows.table),
            self.common.budget.limit(Limit::Agents),
        );
        let spawned = self.definition.sibling(machine);
        let (bulk, mut all) = (bulk_of(spawned.program()), self.common.directory.alive);
        if bulk > 1 {
            let excess = self.crowds().map(|(it, _, count)| (bulk_of(it.program()) - 1) * count);
            all += excess.sum::<usize>() + (bulk - 1) * new;
        }
        let has_room = (all as u64) < limit || {
            let living: usize = self.crowds().filter(|it| it.0.is(&spawned)).map(|it| it.2).sum();
            self.common.budget.is_small_share(((living + new) * bulk) as u64, Limit::Agents)
        };
        if !has_room {
            let name = spawned.program().name();
            let why =
                if bulk > 1 { format!(", and a `{name}` counts as {bulk}") } else { "".into() };
            self.fault(origin, format_args!("the world has its limit of {limit} agents{why}"));
        }
        has_room
    }

    /// Why one more cannot wait in a queue of this agent's that has `len`, if it cannot.
    pub fn lack_of_room(&self, len: usize, what: &str) -> Option<String> {
        let (all, limit) = (self.queues()?.size() as u64, self.common.budget.limit(Limit::Letters));
        if len >= limits::MAIL {
            Some(format!("more than {} {what}", limits::MAIL))
        } else if len >= limits::FREE_LETTERS && all >= limit {
            Some(format!("too many {what}: the mail of its machine is at the limit of {limit}"))
        } else {
            None
        }
    }

    /// Pays for a text or a collection of `bytes` that code has made. No word may be outside the agent
    /// and its scratch now, since this may sweep.
    pub fn pay_for_memory(&mut self, bytes: usize, origin: Origin) -> bool {
        let is_suspect = |this: &Self| {
            let last = &this.common.texts.last_sweep;
            bytes > (if last.is_far_over { 0 } else { limits::FREE_BYTES })
                && last.hoarders.contains(&this.rows.table)
        };
        // What made its machine a hoarder may be gone by now.
        if self.common.needs_sweep() || (is_suspect(self) && !self.common.texts.last_sweep.is_fresh)
        {
            self.sweep();
        }
        if is_suspect(self) {
            let limit = self.common.budget.limit(Limit::Memory);
            self.fault(
                origin,
                format_args!("texts and collections are at their limit of {limit} bytes"),
            );
            return false;
        }
        bytes < 64 || self.spend(Work::Copying(bytes), origin)
    }

    /// Frees the texts and collections that nothing holds any more, in the middle of a call.
    #[cold]
    pub fn sweep(&mut self) {
        let (scratch, vm) = (&*self.scratch, &self.scratch.vm);
        self.common.sweep(|roots| {
            roots.add_table(self.program, self.rows);
            roots.add_all(self.elsewhere.tables(), self.elsewhere.shared);
            roots.add(vm.registers.iter().chain(&vm.payload).chain(&*scratch.letter).copied());
            roots.add(scratch.todo.raised_words.iter().copied());
            roots.add(scratch.event.map(crate::value::Word::Text));
        });
    }
}
