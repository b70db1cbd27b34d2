//! Whether two worlds are the same: a checksum, and the first difference.
//!
//! Both read the model of a save, so they see all that a save does and nothing of the layout. What
//! may rightly differ between two peers is taken out first.

use serde::Serialize;

use super::capture;
use super::model::{self, Entry, Model, Part, Section, Waiting};
use crate::host::Lent;
use crate::runtime::World;
use crate::trace::Names;
use crate::world::{AgentView, Engine};

impl<H: Lent + ?Sized> World<H> {
    /// A number that is the same for two worlds in the same state, on any platform and in any build
    /// of one release. It takes about as long as a save.
    ///
    /// It covers all that decides what the machines do. It leaves out what belongs to the host:
    /// agents' keys, their kept contexts and their histories.
    pub fn checksum(&self) -> u64 {
        xxhash_rust::xxh3::xxh3_64(&bytes(&essence(&self.engine)))
    }
}

fn bytes(part: &impl Serialize) -> Vec<u8> {
    postcard::to_allocvec(part).expect("the model has nothing that postcard cannot write")
}

fn essence(engine: &Engine) -> Model {
    let capture::Bare { mut model, machines, .. } = capture::world_without_histories(engine);
    for section in &mut model.sections {
        if let Section::World(world) = section {
            world.epoch = 0;
        }
    }
    // The same machine may come from a file with other line ends, or from a builder.
    let machines = machines.iter().map(|it| {
        let program = it.definition.program();
        let states = program.states.iter().map(|state| &state.name);
        let place = |&index: &u32| {
            let site = program.site(index);
            (
                site.state,
                site.label,
                index - program.state(site.state).labels[site.label as usize].sites.start,
            )
        };
        let names = states.chain(program.variables.iter().map(|variable| &variable.name));
        (Vec::from_iter(names), Vec::from_iter(it.sites.iter().map(place)))
    });
    let bytes = bytes(&Vec::from_iter(machines));
    model.sections.push(Section::Attachment { name: "machines".into(), bytes });
    model.agents.iter_mut().for_each(strip_agent);
    model
}

fn strip_agent(agent: &mut model::Agent) {
    agent.active.iter_mut().chain([&mut agent.machine]).for_each(strip_entry);
    agent.parts.retain_mut(|part| {
        match part {
            Part::Key(_) | Part::Fault { .. } => return false,
            Part::Paused { entries, .. } => entries.iter_mut().for_each(strip_entry),
            Part::QueuedPush { ticket, why, .. } => (ticket.epoch, why.span) = (0, None),
            _ => {}
        }
        true
    });
}

/// A ticket's epoch counts the rollbacks of one peer.
fn strip_entry(entry: &mut Entry) {
    for thread in &mut entry.threads {
        if let Waiting::Action { ticket, .. } = &mut thread.waiting {
            ticket.epoch = 0;
        }
    }
}

/// In words, the first thing in which a second run differs from the first, by spawn order.
pub(crate) fn difference(first: &Engine, second: &Engine) -> Option<String> {
    let (one, other) = (essence(first), essence(second));
    if bytes(&one) == bytes(&other) {
        return None;
    }
    let mut views = (first.agents(), second.agents());
    for index in 0..one.agents.len().max(other.agents.len()) {
        let (was, is) = match (views.0.next(), views.1.next()) {
            (Some(was), Some(is)) if was.agent() == is.agent() => (was, is),
            (Some(was), _) if second.seat(was.agent()).is_err() => {
                return Some(format!("`{}` is gone, and was not", was.name()));
            }
            (_, is) => return Some(format!("`{}` is there, and was not", is?.name())),
        };
        let visible = visible_difference([(first, was), (second, is)]);
        let hidden = || hidden_difference(&one.agents[index], &other.agents[index]);
        if let Some(difference) = visible.or_else(hidden) {
            return Some(format!("in `{}`, {difference}", is.name()));
        }
    }
    Some("a clock, a shared value or a text differs".into())
}

fn visible_difference(runs: [(&Engine, AgentView<'_>); 2]) -> Option<String> {
    let [was, is] = runs.map(|(engine, view)| {
        let show = |(name, value)| (format!("`{name}`"), engine.common.show(&value));
        let states = ("the state".to_owned(), Vec::from_iter(view.leaves()).join(" and "));
        let status = ("the status".to_owned(), format!("{:?}", view.status()));
        Vec::from_iter(view.variables().map(show).chain([states, status]))
    });
    let ((what, was), (_, is)) = was.iter().zip(&is).find(|(was, is)| was != is)?;
    Some(format!("{what} is {is}, and was {was}"))
}

fn hidden_difference(was: &model::Agent, is: &model::Agent) -> Option<String> {
    let random = |agent: &model::Agent| {
        bytes(&agent.parts.iter().find(|part| matches!(part, Part::Random { .. })))
    };
    let what = match () {
        () if random(was) != random(is) => "its count of random numbers",
        () if bytes(&was.parts) != bytes(&is.parts) => "its mail, its stack or what it remembers",
        () if bytes(was) != bytes(is) => "a timer, or the place or a local of a label",
        () => return None,
    };
    Some(format!("{what} differs"))
}
