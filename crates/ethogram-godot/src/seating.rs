//! Finding each agent its node again, when the world has been replaced by a save or a snapshot.

use std::collections::VecDeque;
use std::rc::Rc;
use std::sync::Arc;

use ethogram::Agent;
use godot::prelude::*;
use rustc_hash::FxHashMap;

use crate::agent::EthogramAgent;
use crate::report::{self, Result};
use crate::runtime::{self, Host, World};
use crate::ties::{Body, Tie};
use crate::{observing, starting};

/// What is known of where an agent belongs.
#[derive(Clone)]
pub struct Seat {
    pub agent: Agent,
    pub machine: String,
    pub name: Option<String>,
    /// Where its node was, or had last been in the tree. It is empty if it had none.
    pub path: NodePath,
    /// Whether that has a name which Godot made up in another run, and may now give to some other node.
    pub is_misleading: bool,
    /// That of its behaviour, which its node may not have.
    pub file: Option<Arc<str>>,
    /// Only a snapshot has this.
    pub tie: Option<Tie>,
}

pub fn seats(world: &World, runtime: Host) -> Vec<Seat> {
    let ties = runtime.ties.borrow();
    Vec::from_iter(world.agents().map(|view| {
        let agent = view.agent();
        let body = ties.body(agent);
        Seat {
            agent,
            machine: view.machine().to_owned(),
            name: Some(view.name().into_owned()),
            path: body.as_deref().and_then(path_of).unwrap_or_default(),
            is_misleading: false,
            file: body.map(|it| it.file.clone()),
            tie: ties.get(agent).cloned(),
        }
    }))
}

fn path_of(body: &Body) -> Option<NodePath> {
    let node = runtime::find::<EthogramAgent>(body.node)?;
    if node.is_inside_tree() { Some(node.get_path()) } else { node.bind().last_path.clone() }
}

/// An agent whose node has been moved to another parent has another target.
pub fn follow_target(runtime: Host, agent: Agent) -> Result {
    let body = runtime.ties.borrow().body(agent);
    let target = |it: &Body| runtime::find::<EthogramAgent>(it.node)?.bind().target();
    if let Some((target, old)) = body.as_deref().and_then(|it| Some((target(it)?, it))) {
        let moved =
            Body { target: target.instance_id(), receiver: target.to_variant(), ..old.clone() };
        runtime.ties.borrow_mut().insert(agent, Tie::Node(moved.into()));
    }
    Ok(())
}

/// Ties the agents that are about to replace those of the world, and has the nodes told.
pub fn reseat(world: &World, runtime: Host, seats: &[Seat]) {
    runtime.libraries.borrow_mut().untyped.clear();
    let (old, mut before) = (runtime.ties.take(), Vec::new());
    let mut namesakes = FxHashMap::<_, VecDeque<_>>::default();
    // A node that is out of the tree is not found by its path. Those that share one go in their order.
    let mut by_path = FxHashMap::<_, VecDeque<_>>::default();
    let needs_paths = seats.iter().any(|it| it.tie.is_none());
    for (view, body) in world.agents().filter_map(|it| Some((it, old.body(it.agent())?))) {
        before.push((view.agent(), body.node));
        let identity = (view.machine().to_owned(), Some(view.name().into_owned()));
        if let Some(path) =
            needs_paths.then(|| path_of(&body)).flatten().filter(|_| is_staying(&body))
        {
            by_path.entry(path).or_default().push_back(body.clone());
        }
        namesakes.entry(identity).or_default().push_back(body);
    }

    let is_free = |body: &Rc<Body>| runtime.ties.borrow().own_agent(body.node).is_none();
    let seat = |wanted: &Seat, body: Option<Rc<Body>>| {
        let with_its_file = |body: Rc<Body>| match &wanted.file {
            Some(file) if *file != body.file => {
                Body { file: file.clone(), ..Body::clone(&body) }.into()
            }
            _ => body,
        };
        runtime
            .ties
            .borrow_mut()
            .insert(wanted.agent, body.map(with_its_file).map_or_else(Tie::loose, Tie::Node));
    };
    // Those that know their nodes come first, so that no namesake takes one.
    let mut unseated = Vec::new();
    for wanted in seats {
        let mut known = || by_path.get_mut(&wanted.path).and_then(VecDeque::pop_front);
        let found = (!wanted.is_misleading).then(|| known().or_else(|| own_body(wanted)));
        match (found.flatten().filter(is_free), &wanted.tie) {
            (body @ Some(_), _) | (body, Some(Tie::Loose(_))) => seat(wanted, body),
            (None, _) => unseated.push(wanted),
        }
    }
    for wanted @ Seat { machine, name, path, .. } in unseated {
        let namesakes = namesakes.get_mut(&(machine.clone(), name.clone()));
        let namesake = namesakes
            .filter(|_| path.is_empty())
            .and_then(|bodies| std::iter::from_fn(|| bodies.pop_front()).find(is_free));
        let body = namesake.or_else(|| starting::provide(runtime, machine, path));
        if body.is_none() && !path.is_empty() {
            let advice = match is_made_up(path) {
                true => "; a name that Godot makes up holds for one run, so give the node one",
                false => "",
            };
            report::warning(format_args!(
                "there is no `EthogramAgent` at `{path}` for a `{machine}`{advice}"
            ));
        }
        seat(wanted, body);
    }

    let ties = runtime.ties.borrow();
    for (agent, node) in before {
        if ties.own_agent(node) != Some(agent) {
            runtime.actions.forget_agent(agent);
        }
        if ties.own_agent(node).is_none() {
            observing::emit_despawned(runtime, node);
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
        && is_staying(body)
    {
        return Some(body.clone());
    }
    let path = Some(&seat.path).filter(|it| !it.is_empty())?;
    let node = runtime::tree()?.get_root()?.get_node_or_null(path).filter(|it| !is_doomed(it))?;
    report::checked(Body::of(&node.try_cast::<EthogramAgent>().ok()?))
}

/// Whether it has a name such as `@Node2D@7`, which only Godot can give.
pub fn is_made_up(path: &NodePath) -> bool {
    path.to_string().contains('@')
}

fn is_staying(body: &Body) -> bool {
    runtime::find::<Node>(body.node).is_some_and(|it| !is_doomed(&it))
}

/// Whether `queue_free` has been called on it, or on a node above it.
pub fn is_doomed(node: &Gd<Node>) -> bool {
    std::iter::successors(Some(node.clone()), |it| it.get_parent())
        .any(|it| it.is_queued_for_deletion())
}
