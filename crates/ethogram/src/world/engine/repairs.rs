//! The engine's part in a load or a reload.

use super::Engine;
use crate::value::Agent;
use crate::world::data::Ticket;
use crate::world::rules::{Host, Repairs};

impl Engine {
    /// Takes another engine's agents, clocks and counts, and keeps its own settings.
    pub fn replace_contents(&mut self, other: Self) {
        let Self { tables, groups, clock, shared, common, .. } = other;
        (self.tables, self.groups, self.clock, self.shared) = (tables, groups, clock, shared);
        let own = &mut self.common;
        (own.seed, own.tickets, own.epoch) = (common.seed, common.tickets, common.epoch);
        (own.directory, own.texts, own.machines) =
            (common.directory, common.texts, common.machines);
    }

    /// Removes the agents whose machines are about to be dropped, and cancels the actions whose
    /// labels are.
    pub fn give_up(&mut self, host: &mut dyn Host, agents: &[Agent], tickets: &[Ticket]) {
        for &agent in agents {
            if let Ok(location) = self.locate(agent) {
                self.visit(host, location, |actor, host| actor.drop_out(host));
            }
        }
        for &ticket in tickets {
            if let Ok(location) = self.locate(ticket.agent) {
                self.visit(host, location, |actor, host| actor.give_up_action(host, ticket));
            }
        }
        self.conclude(host);
    }

    /// No mail is delivered until every agent is whole.
    pub fn repair(&mut self, host: &mut dyn Host, agents: &[(Agent, Repairs)]) {
        let orphans = agents.iter().flat_map(|(_, repairs)| &repairs.orphans);
        orphans.for_each(|orphan| self.common.in_hand.push(orphan.memo));
        for (agent, repairs) in agents.iter().filter(|(_, it)| it.are_needed()) {
            if let Ok(location) = self.locate(*agent) {
                self.visit(host, location, |actor, host| actor.repair(host, repairs));
            }
        }
        self.conclude(host);
    }
}
