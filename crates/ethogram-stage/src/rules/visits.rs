//! Who is in which volume or water, and the events of that.

use std::collections::{BTreeMap, BTreeSet};

use ethogram::Agent;

use super::Set;
use super::outbox::payload;
use crate::space::{Area, AreaKind, Crossing, Zones};
use crate::state::Handle;

impl Set {
    pub fn visit_zones(&mut self) {
        let (plan, mut before) = (self.plan.clone(), BTreeMap::<_, BTreeSet<_>>::new());
        let Zones { areas, index, names } = &plan.zones;
        for (Handle(visitor), name) in std::mem::take(&mut self.game.visits) {
            // A zone that an edit took out of the scene is forgotten.
            let Some(&zone) = names.get(&name) else { continue };
            match self.bodies.index(visitor) {
                Some(body) => _ = before.entry(body).or_default().insert(zone),
                None => self.tell(visitor, &areas[zone], Crossing::Exit),
            }
        }
        let (mut near, mut crossings) = (Vec::new(), Vec::new());
        for body in 0..if areas.is_empty() { 0 } else { self.bodies.all().len() } {
            let (visitor, before) = (self.bodies.all()[body].agent, before.get(&body));
            near.extend(self.bodies.legs(body).flat_map(|(from, to)| index.along(from, to, 0.0)));
            near.extend(before.into_iter().flatten());
            near.sort_unstable();
            near.dedup();
            near.retain(|&zone| self.trigger(&areas[zone]) != Some(visitor));
            for zone in near.drain(..) {
                let (was_inside, known) =
                    (before.is_some_and(|it| it.contains(&zone)), crossings.len());
                let note = |leg, along: f32, crossing| crossings.push((leg, along, crossing, zone));
                if areas[zone].follow(self.bodies.legs(body), was_inside, note) {
                    self.game.visits.insert((Handle(visitor), areas[zone].name.clone()));
                    if crossings.len() == known && !self.game.paused {
                        crossings.push((usize::MAX, 0.0, Crossing::Inside, zone));
                    }
                }
            }
            crossings.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)).then(a.2.cmp(&b.2)));
            crossings.drain(..).for_each(|(.., it, zone)| self.tell(visitor, &areas[zone], it));
        }
    }

    fn trigger(&self, zone: &Area) -> Option<Agent> {
        self.game.named(zone.trigger.as_ref()?)
    }

    fn tell(&mut self, visitor: Agent, zone: &Area, crossing: Crossing) {
        let (water, to_trigger, to_visitor) = match crossing {
            Crossing::Enter => ("ENTER_WATER", "ENTER_VOLUME", "ENTER_TRIGGER"),
            Crossing::Inside => ("INSIDE_WATER", "INSIDE_VOLUME", "INSIDE_TRIGGER"),
            Crossing::Exit => ("EXIT_WATER", "EXIT_VOLUME", "EXIT_TRIGGER"),
        };
        if zone.kind == AreaKind::Water {
            return self.outbox.send(visitor, water, payload![zone.name.clone()]);
        }
        let trigger = self.trigger(zone);
        if let Some(trigger) = trigger {
            self.outbox.send(trigger, to_trigger, payload![visitor, zone.name.clone()]);
        }
        self.outbox.send(visitor, to_visitor, payload![trigger, zone.name.clone()]);
    }
}
