//! Carries out a request on a world.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Serialize;

use super::inspect::{self, Inspection};
use super::journal::{CROWD, Entry, with_journal};
use super::pause::Pause;
use super::protocol::{self, Look, Reply, Request, brief};
use super::{breaks, catalogue, read_value, remember};
use crate::host::Lent;
use crate::name::Key;
use crate::runtime::World;
use crate::world::{AgentView, Clock, Engine};

/// The agents and the entries in one view. A search finds other agents, and `until` other entries.
const LISTED: usize = 100;
const ENTRIES: usize = 300;

/// The reply to `look`.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct View {
    tick: u64,
    time: String,
    revision: String,
    population: usize,
    is_crowd: bool,
    matches: usize,
    agents: Vec<Listed>,
    /// By machine and innermost state, how many agents are there.
    census: Vec<(String, String, usize)>,
    inspected: Option<Inspection>,
    /// The same agent after the tick `until`, if that is remembered, and the first tick that is.
    then: Option<Arc<Inspection>>,
    remembered_from: Option<u64>,
    /// Of its variables: the name, the value before, and the tick.
    changes: Vec<(String, String, u64)>,
    timeline: Vec<Arc<Entry>>,
    is_paused: bool,
    /// The break that it has stopped at.
    stop: Option<Arc<Entry>>,
    /// For each break, why it can never be met.
    flaws: Vec<Option<String>>,
}

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
struct Listed {
    id: String,
    name: String,
    machine: String,
    status: &'static str,
    states: String,
}

/// The error is for a person to read. After one nothing has changed, unless an agent faulted.
pub fn answer<H: Lent + ?Sized>(
    world: &mut World<H>,
    request: Request,
    host: &mut H::Data<'_, '_>,
) -> Result<Reply, String> {
    match request {
        Request::Look(at) => Ok(look(world, &at)),
        Request::Machines {} => Ok(Reply::Machines(catalogue::catalogue(&world.engine))),
        Request::Send { agent, event, payload } => {
            send(world, agent.as_deref(), &event, &payload).map(|()| Reply::Done {})
        }
        Request::Set { agent, variable, value } => {
            set(world, &agent, &variable, &value).map(|()| Reply::Done {})
        }
        Request::Force { agent, state } => {
            let forced = world.force(protocol::agent(&agent)?, &*state, host);
            forced.map(|()| Reply::Done {}).map_err(|error| error.to_string())
        }
        Request::Reload { files } => world.reload_files(&files, host).map(Reply::Reloaded),
        Request::Breaks { breaks } => {
            breaks::set(world, breaks);
            Ok(Reply::Done {})
        }
        Request::Pause {} => {
            with_journal(world, |journal| journal.pause = Pause::Held);
            Ok(Reply::Done {})
        }
        Request::Step {} => Ok(go_on(world, Pause::Step(Vec::new()))),
        Request::Resume {} => Ok(go_on(world, Pause::Free)),
    }
}

fn go_on<H: Lent + ?Sized>(world: &World<H>, pause: Pause) -> Reply {
    with_journal(world, |journal| (journal.pause, journal.stop) = (pause, None));
    Reply::Done {}
}

/// The furthest. A host that ticks its groups one by one never moves the world's own clock.
pub(super) fn clock(engine: &Engine) -> Clock {
    let clocks = engine.groups.iter().map(|it| it.clock);
    clocks.chain([engine.clock]).max_by_key(|it| it.tick).unwrap_or_default()
}

/// Answers a `look`, for which the world need only be borrowed.
pub fn look<H: Lent + ?Sized>(world: &World<H>, look: &Look) -> Reply {
    let search = look.search.trim().to_lowercase();
    let has = |name: &str| name.to_lowercase().contains(&search);
    let is_match = |it: &AgentView<'_>| {
        search.is_empty() || has(it.machine()) || it.active().any(has) || has(&it.name())
    };
    let (mut census, mut listed, mut matches) = (BTreeMap::new(), Vec::new(), 0);
    for agent in world.agents() {
        agent.leaves().for_each(|state| *census.entry((agent.machine(), state)).or_default() += 1);
        if is_match(&agent) {
            matches += 1;
            listed.extend((matches <= LISTED).then_some(agent));
        }
    }
    // An agent that is gone still has its entries.
    let handle = match &look.agent {
        Some(id) => protocol::agent(id).ok(),
        None => listed.first().map(AgentView::agent),
    };
    let inspected = handle.and_then(|it| world.agent(it).ok());

    let (engine, clock) = (&world.engine, clock(&world.engine));
    let census = census.into_iter().map(|((machine, state), n)| (machine.into(), state.into(), n));
    let mut view = View {
        tick: clock.tick as u64,
        time: inspect::span(clock.now),
        revision: catalogue::revision(engine),
        population: world.len(),
        is_crowd: world.len() > CROWD,
        matches,
        agents: listed.iter().map(Listed::of).collect(),
        census: census.collect(),
        inspected: inspected.and_then(|it| inspect::inspect(engine, it)),
        then: None,
        remembered_from: None,
        changes: Vec::new(),
        timeline: Vec::new(),
        is_paused: false,
        stop: None,
        flaws: Vec::new(),
    };
    with_journal(world, |journal| journal.inspected = handle);
    remember(world);
    with_journal(world, |journal| {
        view.tick = journal.tick.unwrap_or(view.tick);
        let until = look.until.or(journal.tick).unwrap_or(u64::MAX);
        view.timeline = journal.last(ENTRIES, until, handle.filter(|_| look.alone));
        view.then = look.until.and_then(|tick| journal.memory.at(tick));
        view.remembered_from = journal.memory.first();
        let shown =
            view.then.as_deref().zip(look.until).or(view.inspected.as_ref().zip(Some(view.tick)));
        view.changes = shown.map(|(it, tick)| journal.memory.changes(it, tick)).unwrap_or_default();
        view.is_paused = !matches!(journal.pause, Pause::Free);
        view.stop = journal.stop.clone();
        view.flaws = journal.breaks.iter().map(|it| it.flaw(world)).collect();
    });
    Reply::View(Box::new(view))
}

impl Listed {
    fn of(agent: &AgentView<'_>) -> Self {
        Self {
            id: protocol::id(agent.agent()),
            name: brief(agent.name()),
            machine: brief(agent.machine()),
            status: inspect::status(agent.status()),
            states: brief(Vec::from_iter(agent.leaves()).join(", ")),
        }
    }
}

fn send<H: Lent + ?Sized>(
    world: &mut World<H>,
    to: Option<&str>,
    event: &str,
    payload: &[String],
) -> Result<(), String> {
    let (engine, key) = (&world.engine, Key::of(&event));
    let to = to.map(protocol::agent).transpose()?;
    let (module, declared) = match to {
        Some(agent) => {
            let found = engine.locate(agent).map(|it| engine.definition(it));
            found
                .and_then(|it| Ok((&it.unit.module, it.find_event(key)?)))
                .map_err(|error| error.to_string())?
        }
        None => catalogue::units(engine)
            .find_map(|unit| Some((&unit.module, unit.event(key.symbol)?)))
            .ok_or_else(|| format!("no machine has an event `{event}`"))?,
    };
    let (wanted, given) = (declared.fields.len(), payload.len());
    if given > wanted {
        return Err(format!("`{event}` has {wanted} in its payload, and was given {given}"));
    }
    let values = declared.fields.iter().zip(payload).map(|(field, text)| {
        read_value(world, &module.shape(field.ty), text)
            .map_err(|error| format!("{}: {error}", field.name))
    });
    let message = (event, values.collect::<Result<Vec<_>, _>>()?);
    let sent = match to {
        Some(agent) => world.send(agent, message),
        None => world.broadcast(message),
    };
    sent.map_err(|error| error.to_string())
}

fn set<H: Lent + ?Sized>(
    world: &mut World<H>,
    agent: &str,
    variable: &str,
    value: &str,
) -> Result<(), String> {
    let (engine, agent) = (&world.engine, protocol::agent(agent)?);
    let location = engine.locate(agent);
    let found = location
        .map(|it| engine.definition(it))
        .and_then(|it| Ok(it.unit.module.shape(it.find_variable(Key::of(&variable))?.1.ty)));
    let value = read_value(world, &found.map_err(|error| error.to_string())?, value)?;
    world.set(agent, variable, value).map_err(|error| error.to_string())
}
