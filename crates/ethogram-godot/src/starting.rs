//! Giving a node its agent, and an agent its node.

use std::collections::{BTreeSet, VecDeque};
use std::mem::take;
use std::rc::Rc;

use ethogram::{Agent, Cx, Spawn, Value};
use godot::prelude::*;

use crate::agent::EthogramAgent;
use crate::linking::Parameter;
use crate::report::{self, Result};
use crate::runtime::{self, Host, World};
use crate::ties::{Body, Tie};
use crate::{clock, debugger, libraries, observing, value};

#[derive(Default)]
pub struct Starting {
    /// For the agents that are being spawned or loaded. Their externs run before the call that
    /// makes them has returned a handle.
    pub arriving: VecDeque<Rc<Body>>,
    /// Nodes whose parameters name agents that have not started.
    pub postponed: Vec<InstanceId>,
    /// Nodes that wait for others to be ready.
    pub unready: BTreeSet<InstanceId>,
    pub provider: Option<Callable>,
}

/// The tie of the agent that is running. One that has none yet gets it here.
pub fn meet(runtime: Host, cx: &mut Cx) -> Tie {
    if let Some(tie) = runtime.ties.borrow().get(cx.agent()) {
        return tie.clone();
    }
    let expected = runtime.starting.borrow_mut().arriving.pop_front();
    let body = expected.or_else(|| provide(runtime, cx.machine(), &NodePath::default()));
    let tie = body.map_or_else(Tie::loose, Tie::Node);
    runtime.ties.borrow_mut().insert(cx.agent(), tie.clone());
    let agent = cx.agent();
    runtime.later(move |world, runtime| welcome(world, runtime, agent));
    tie
}

/// Asks the game for a node. The world is in use, so the node cannot start an agent of its own.
pub fn provide(runtime: Host, machine: &str, path: &NodePath) -> Option<Rc<Body>> {
    let provider = runtime.starting.borrow().provider.clone().filter(Callable::is_valid)?;
    let answer = provider.callv(&varray![machine, path]);
    let node = match answer.try_to::<Option<Gd<EthogramAgent>>>() {
        Ok(Some(node)) if runtime.ties.borrow().own_agent(node.instance_id()).is_none() => Ok(node),
        Ok(None) => return None,
        _ => Err("`node_provider` must return a new `EthogramAgent`, or null".into()),
    };
    report::checked(node.and_then(|node| Body::of(&node)))
}

/// What is left to do once an agent has been tied, by whichever way it came.
pub fn welcome(world: &mut World, runtime: Host, agent: Agent) -> Result {
    let Ok(view) = world.agent(agent) else { return Ok(()) };
    clock::note_group(runtime, view.group());
    clock::follow(world, runtime, agent)?;
    if debugger::is_active() {
        world.keep_history(agent)?;
    }
    let body = runtime.ties.borrow().body(agent);
    let Some(mut node) = body.and_then(|it| runtime::find::<EthogramAgent>(it.node)) else {
        return Ok(());
    };
    let requests = node.bind_mut().begin();
    let behaviour = node.bind().behaviour.clone();
    behaviour.map(|it| libraries::adopt(world, runtime, &it)).transpose()?;
    requests.into_iter().for_each(|it| _ = report::checked(it(world, runtime, agent)));
    Ok(())
}

/// After a load or a restore, a node that was about to start has its agent, or is to have none.
pub fn call_off(runtime: Host) {
    let starting = &mut *runtime.starting.borrow_mut();
    for id in take(&mut starting.unready).into_iter().chain(take(&mut starting.postponed)) {
        if let Some(mut node) = unstarted(runtime, id) {
            node.bind_mut().begin();
            observing::emit_despawned(runtime, id);
        }
    }
}

/// Starts a node's agent, unless it has one.
pub fn start(world: &mut World, runtime: Host, id: InstanceId) -> Result {
    if !start_alone(world, runtime, id) {
        runtime.starting.borrow_mut().postponed.push(id);
        let start = move |_: &[&Variant]| runtime.soon(start_postponed);
        Callable::from_fn("ethogram_start", start).call_deferred(&[]);
    }
    Ok(())
}

/// Whether that is the end of it, as it is unless the node must wait for another.
fn start_alone(world: &mut World, runtime: Host, id: InstanceId) -> bool {
    let Some(mut node) = unstarted(runtime, id) else { return true };
    match describe(world, runtime, &node, None) {
        Ok(Some(described)) => _ = report::checked(spawn(world, runtime, vec![described])),
        Ok(None) => return false,
        Err(error) => {
            node.bind_mut().begin();
            report::error(error);
        }
    }
    true
}

fn spawn(world: &mut World, mut runtime: Host, described: Vec<(Spawn<Host>, Rc<Body>)>) -> Result {
    let (spawns, bodies): (Vec<_>, _) = described.into_iter().unzip();
    runtime.starting.borrow_mut().arriving = bodies;
    let spawned = world.spawn_all(spawns, &mut runtime);
    runtime.starting.borrow_mut().arriving.clear();
    Ok(spawned.map(drop)?)
}

/// By now their scene is ready. Those that wait for each other start together.
fn start_postponed(world: &mut World, runtime: Host) -> Result {
    let (mut postponed, mut count) = (take(&mut runtime.starting.borrow_mut().postponed), 0);
    while std::mem::replace(&mut count, postponed.len()) != postponed.len() {
        postponed.retain(|&id| !start_alone(world, runtime, id));
    }
    let mut nodes = Vec::from_iter(postponed.into_iter().filter_map(|id| unstarted(runtime, id)));
    nodes.dedup();
    loop {
        // A node that cannot start is left out, and the others' places among the spawns change.
        let company = Vec::from_iter(nodes.iter().map(|it| Body::of(it).ok()));
        let mut described = Vec::new();
        nodes.retain(|node| {
            let spawn = report::checked(describe(world, runtime, node, Some(&company))).flatten();
            spawn.map(|it| described.push(it)).is_some()
        });
        if nodes.len() == company.len() {
            return spawn(world, runtime, described);
        }
    }
}

fn unstarted(runtime: Host, id: InstanceId) -> Option<Gd<EthogramAgent>> {
    runtime::find(id).filter(|_| runtime.ties.borrow().own_agent(id).is_none())
}

/// `company` is those that start together with it. Without that, this gives nothing if a
/// parameter names an agent that may yet start.
fn describe(
    world: &mut World,
    runtime: Host,
    node: &Gd<EthogramAgent>,
    company: Option<&[Option<Rc<Body>>]>,
) -> Result<Option<(Spawn<Host>, Rc<Body>)>> {
    let (body, behaviour) = (Body::of(node)?, node.bind().behaviour.clone());
    let cannot = |why: String| format!("`{}` cannot start: {why}", report::place_of(node));
    let linked = libraries::adopt(world, runtime, &behaviour.expect("a body has a behaviour"));
    let (linked, settings) = (linked.map_err(|it| cannot(it.to_string()))?, node.bind());
    let outline =
        linked.outline(&settings.machine.to_string()).map_err(|it| cannot(it.to_string()))?;

    let name = runtime::find::<Node>(body.target).map(|it| it.get_name().to_string());
    let mut spawn = outline.machine.agent().name(name.unwrap_or_default());
    if !settings.group.is_empty() {
        spawn = spawn.group(settings.group.to_string());
    }
    for it in
        outline.variables.iter().filter(|it| matches!(it.parameter, Some(Parameter::Required)))
    {
        spawn = spawn.set(&it.name, it.zero.clone());
    }
    for (name, given) in &settings.values {
        let Some(variable) = outline.variable(name) else {
            let (node, machine) = (report::place_of(node), outline.machine.name());
            report::warning(format_args!(
                "`{node}` sets `{name}`, which `{machine}` does not have"
            ));
            continue;
        };
        let companion = |other| {
            let is_other = |it: &Option<Rc<Body>>| {
                it.as_ref().is_some_and(|it| [it.node, it.target].contains(&other))
            };
            stand_in(company?.iter().position(is_other)?)
        };
        spawn = match value::from_godot_among(given, &variable.shape, node, &companion) {
            Ok(value) if company.is_some() => {
                spawn.link_with(name, move |agent_at| with_company(&value, agent_at))
            }
            Ok(value) => spawn.set(name, value),
            Err(_) if company.is_none() && value::has_agents(&variable.shape) => return Ok(None),
            Err(error) => return Err(cannot(format!("`{name}`: {error}")).into()),
        };
    }
    Ok(Some((spawn, body)))
}

/// The handle that stands for one of those that start together. No slot is reused so often as to have it.
fn stand_in(index: usize) -> Option<Agent> {
    Agent::from_bits(u64::MAX - index as u64)
}

/// With the real handles in place of the stand-ins.
fn with_company(value: &Value, agent_at: &dyn Fn(usize) -> Agent) -> Value {
    let real = |value| with_company(value, agent_at);
    match value {
        &Value::Agent(Some(agent)) => match u32::try_from(u64::MAX - agent.to_bits()) {
            Ok(index) => Value::Agent(Some(agent_at(index as usize))),
            Err(_) => value.clone(),
        },
        Value::List(items) => Value::List(items.iter().map(real).collect()),
        Value::Map(entries) => {
            Value::Map(entries.iter().map(|(key, it)| (real(key), real(it))).collect())
        }
        Value::Record(fields) => {
            Value::Record(fields.iter().map(|(name, it)| (name.clone(), real(it))).collect())
        }
        _ => value.clone(),
    }
}

/// Despawns an agent whose node is gone. Its last hooks run before the world is next used.
pub fn orphan(runtime: Host, agent: Agent) {
    runtime.ties.borrow_mut().insert(agent, Tie::Orphan);
    runtime.actions.forget_agent(agent);
    runtime.later(move |world, runtime| despawn(world, runtime, agent));
}

/// It may have despawned while this waited.
pub fn despawn(world: &mut World, mut runtime: Host, agent: Agent) -> Result {
    if world.agent(agent).is_ok() {
        world.despawn(agent, &mut runtime)?;
    }
    Ok(())
}
