//! How a state finishes, and gets its `FINISHED`.

use super::actor::Actor;
use super::decision::Occasion;
use super::host::Host;
use super::scratch::Raised;
use crate::chart::StateKind;
use crate::trace::RecordKind;
use crate::typed::{FINISHED, ROOT, StateIndex};
use crate::world::data::Marks;

impl Actor<'_> {
    /// Notes that a state's label has returned, or that its final child was entered.
    pub fn finish(&mut self, index: StateIndex) {
        if !self.marks(index).add(Marks::FINISHED) {
            return;
        }
        self.announce_finish(index);
        let parent = self.program.state(index).parent;
        let regions = &self.program.state(parent).children;
        if index != ROOT
            && self.program.state(parent).kind == StateKind::Parallel
            && regions.iter().rev().all(|&region| self.marks(region).has(Marks::FINISHED))
        {
            self.finish(parent);
        }
    }

    pub fn announce_finish(&mut self, index: StateIndex) {
        if self.program.state(index).awaits_finish && self.marks(index).add(Marks::ANNOUNCED) {
            self.marks(index).add(Marks::PENDING);
            self.scratch.todo.raised.push_back(Raised::Finished(index));
        }
    }

    /// Gives `FINISHED` to one state alone. It stays pending while a pause or a hold is in its way.
    pub fn deliver_finished(&mut self, host: &mut dyn Host, index: StateIndex) -> bool {
        if !self.is_active(index) || !self.marks(index).has(Marks::PENDING) {
            return false;
        }
        let event = self.definition.unit.module.events[FINISHED as usize].symbol;
        self.scratch.vm.payload.clear();
        self.scratch.event = Some(event);
        self.marks(index).remove(Marks::PENDING);
        let mut observed = false;
        if self.marks(index).add(Marks::OBSERVED) {
            self.trace_event(host, RecordKind::Event, event, None);
            observed = self.show_to_observers(host, event, index);
        }
        let mut taken = self.decide(host, Occasion::Finished(event, index));
        if !taken && self.scratch.decision.was_held {
            self.marks(index).add(Marks::PENDING);
        } else if self.is_active(index) {
            taken |= self.wake_on(host, event, self.program.state(index).threads.clone());
        }
        self.scratch.event = None;
        taken || observed
    }
}
