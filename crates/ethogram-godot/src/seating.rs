//! Finding each agent its node again, when the world has been replaced by a save or a snapshot.

use std::collections::VecDeque;
use std::rc::Rc;

use ethogram::Agent;
use godot::prelude::*;
use rustc_hash::FxHashMap;

use crate::agent::EthogramAgent;
use crate::report;
use crate::runtime::{self, Host, World};
use crate::ties::{Body, Tie};
use crate::{observing, starting};

/// What is known of where an agent belongs.
#[derive(Clone)]
pub struct Seat {
    pub agent: Agent,
    pub machine: String,
    pub name: Option<String>,
    /// It is empty if the agent had no node in the tree.
    pub path: NodePath,
    /// Only a snapshot has this.
    pub tie: Option<Tie>,
}

pub fn seats(world: &World, runtime: Host) -> Vec<Seat> {
    let ties = runtime.ties.borrow();
    Vec::from_iter(world.agents().map(|view| {
        let agent = view.agent();
        let node = ties.body(agent).and_then(|it| runtime::find::<Node>(it.node));
        let path = node.filter(|it| it.is_inside_tree()).map(|it| it.get_path());
        Seat {
            agent,
            machine: view.machine().to_owned(),
            name: Some(view.name().into_owned()),
            path: path.unwrap_or_default(),
            tie: ties.get(agent).cloned(),
        }
    }))
}

/// Ties the agents that are about to replace those of the world, and has the nodes told.
pub fn reseat(world: &World, runtime: Host, seats: &[Seat]) {
    let (old, mut before) = (runtime.ties.take(), Vec::new());
    let mut namesakes = FxHashMap::<_, VecDeque<_>>::default();
    for (view, body) in world.agents().filter_map(|it| Some((it, old.body(it.agent())?))) {
        before.push((view.agent(), body.node));
        let identity = (view.machine().to_owned(), Some(view.name().into_owned()));
        namesakes.entry(identity).or_default().push_back(body);
    }

    let is_free = |body: &Rc<Body>| runtime.ties.borrow().own_agent(body.node).is_none();
    let seat = |agent, tie| runtime.ties.borrow_mut().insert(agent, tie);
    // Those that know their nodes come first, so that no namesake takes one.
    let mut unseated = Vec::new();
    for wanted in seats {
        match (own_body(wanted).filter(is_free), &wanted.tie) {
            (Some(body), _) => seat(wanted.agent, Tie::Node(body)),
            (None, Some(Tie::Loose(_))) => seat(wanted.agent, Tie::loose()),
            (None, _) => unseated.push(wanted),
        }
    }
    for Seat { agent, machine, name, path, .. } in unseated {
        let namesakes = namesakes.get_mut(&(machine.clone(), name.clone()));
        let namesake = namesakes
            .filter(|_| path.is_empty())
            .and_then(|bodies| std::iter::from_fn(|| bodies.pop_front()).find(is_free));
        let body = namesake.or_else(|| starting::provide(runtime, machine, path));
        if body.is_none() && !path.is_empty() {
            report::warning(format_args!(
                "there is no `EthogramAgent` at `{path}` for a `{machine}`"
            ));
        }
        seat(*agent, body.map_or_else(Tie::loose, Tie::Node));
    }

    let ties = runtime.ties.borrow();
    for (agent, node) in before {
        if ties.own_agent(node) != Some(agent) {
            runtime.actions.forget_agent(agent);
        }
        if ties.own_agent(node).is_none() {
            observing::emit(runtime, node, "despawned", Vec::new());
        }
    }
    for &Seat { agent, .. } in seats {
        runtime.later(move |world, runtime| starting::welcome(world, runtime, agent));
        if let Some(body) = ties.body(agent) {
            observing::emit(runtime, body.node, "restored", Vec::new());
        }
    }
}

/// The very nodes that it had, or else those that now have their path.
fn own_body(seat: &Seat) -> Option<Rc<Body>> {
    if let Some(Tie::Node(body)) = &seat.tie
        && runtime::find::<Node>(body.node).is_some_and(|it| !is_doomed(&it))
    {
        return Some(body.clone());
    }
    let path = Some(&seat.path).filter(|it| !it.is_empty())?;
    let node = runtime::tree()?.get_root()?.get_node_or_null(path).filter(|it| !is_doomed(it))?;
    report::checked(Body::of(&node.try_cast::<EthogramAgent>().ok()?))
}

/// Whether `queue_free` has been called on it, or on a node above it.
pub fn is_doomed(node: &Gd<Node>) -> bool {
    std::iter::successors(Some(node.clone()), |it| it.get_parent())
        .any(|it| it.is_queued_for_deletion())
}
