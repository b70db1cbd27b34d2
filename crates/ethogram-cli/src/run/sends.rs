//! The events of `--send`. All are checked before the run begins.

use std::collections::BTreeMap;

use ethogram::{Library, Value};
use ethogram_files as files;
use ethogram_stage::Stage;

use super::arguments::Arguments;
use crate::failure::Failure;
use crate::scxml;
use crate::trace::{Host, Output};

type Event = (String, Vec<Value>);

/// By tick, and within one in the order given.
pub struct Sends(BTreeMap<u64, Vec<Event>>);

impl Sends {
    pub fn parse(arguments: &Arguments, library: &Library<Host>) -> Result<Self, Failure> {
        let mut sends = BTreeMap::<_, Vec<_>>::new();
        for (tick, text) in &arguments.sends {
            // A name such as `door.open` needs quotes in a file, but a shell would eat them.
            let is_bare_name = !text.contains(['(', '"']);
            let quoted = match files::is_scxml(&arguments.path).then(|| scxml::sent(text)) {
                Some((name, payload)) => {
                    ethogram::quote_name(&ethogram_scxml::event_name(name)) + payload
                }
                None if is_bare_name => ethogram::quote_name(text),
                None => text.clone(),
            };
            let event = library.parse_event(&quoted).map_err(|error| {
                let reasons =
                    error.diagnostics().iter().flat_map(|it| [Some(it.message()), it.help()]);
                let reasons = Vec::from_iter(reasons.flatten()).join("; ");
                Failure::Usage(format!("--send {tick}:{text}: {reasons}"))
            })?;
            sends.entry(*tick).or_default().push(event);
        }
        Ok(Self(sends))
    }

    fn at(&self, tick: u64) -> impl Iterator<Item = (&str, &[Value])> {
        self.0.get(&tick).into_iter().flatten().map(|(name, payload)| (&**name, &**payload))
    }

    /// Tick 0 has no turns in which to read mail, so its events are delivered at once.
    pub fn deliver_at_start(&self, stage: &mut Stage<Output>) {
        for event in self.at(0) {
            stage.with_world(|world, host| {
                for agent in Vec::from_iter(world.agents().map(|view| view.agent())) {
                    // An agent may be gone by now. One that faults is reported when the run ends.
                    _ = world.dispatch(agent, event, host);
                }
            });
        }
    }

    /// Posts the events of the tick that is about to run.
    pub fn post(&self, tick: u64, stage: &mut Stage<Output>) -> Result<(), Failure> {
        Ok(self.at(tick).try_for_each(|it| stage.with_world(|world, _| world.broadcast(it)))?)
    }

    /// The first tick after this one that has an event.
    pub fn next_after(&self, tick: u64) -> Option<u64> {
        self.0.keys().copied().find(|&later| later > tick)
    }
}
