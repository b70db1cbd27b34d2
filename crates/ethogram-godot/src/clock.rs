//! Godot's frames as the world's ticks.

use std::time::Duration;

use ethogram::{Agent, Report};
use godot::prelude::*;
use rustc_hash::FxHashSet;

use crate::report::{self, Result};
use crate::runtime::{self, Host, World};
use crate::ties::Tie;
use crate::{debugger, starting};

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Mode {
    #[default]
    Physics,
    Idle,
    Manual,
}

impl Mode {
    pub fn from_number(number: i64) -> Result<Self> {
        let mode =
            [Self::Physics, Self::Idle, Self::Manual].into_iter().find(|&it| it as i64 == number);
        Ok(mode.ok_or("the modes are `TICK_PHYSICS`, `TICK_IDLE` and `TICK_MANUAL`")?)
    }
}

#[derive(Default)]
pub struct Clock {
    pub mode: Mode,
    /// In the order in which they came, each with the mode that it has in place of the world's.
    groups: Vec<(String, Option<Mode>)>,
    is_connected: bool,
    was_paused: bool,
    warned: FxHashSet<String>,
}

impl Clock {
    pub fn group(&mut self, name: &str) -> &mut Option<Mode> {
        let index = self.groups.iter().position(|(it, _)| it == name).unwrap_or_else(|| {
            self.groups.push((name.to_owned(), None));
            self.groups.len() - 1
        });
        &mut self.groups[index].1
    }
}

pub fn note_group(runtime: Host, name: &str) {
    runtime.clock.borrow_mut().group(name);
    connect(runtime);
}

/// The tree drives the world from its first agent on, so a game needs no node or autoload for it.
pub fn connect(runtime: Host) {
    let mut clock = runtime.clock.borrow_mut();
    let Some(mut tree) = runtime::tree().filter(|_| !clock.is_connected) else { return };
    clock.is_connected = true;
    for (signal, mode) in [("physics_frame", Mode::Physics), ("process_frame", Mode::Idle)] {
        let frame = move |_: &[&Variant]| runtime.soon(move |world, it| frame(world, it, mode));
        tree.connect(signal, &Callable::from_fn("ethogram_frame", frame));
    }
    if let Some(mut root) = tree.get_root() {
        root.connect(
            "tree_exited",
            &Callable::from_fn("ethogram_quit", move |_| runtime.drop_lambdas()),
        );
    }
    debugger::connect(runtime);
}

fn frame(world: &mut World, mut runtime: Host, frame: Mode) -> Result {
    let Some(root) = runtime::tree().and_then(|tree| tree.get_root()) else { return Ok(()) };
    despawn_strays(world, runtime)?;
    follow_pause(world, runtime)?;
    // Even in a frame that has no tick.
    world.answer_studio(&mut runtime);
    let step = step(match frame {
        Mode::Physics => root.get_physics_process_delta_time(),
        _ => root.get_process_delta_time(),
    })?;
    let clock = runtime.clock.borrow();
    let due = clock.groups.iter().filter(|(_, mode)| mode.unwrap_or(clock.mode) == frame);
    let due = Vec::from_iter(due.map(|(name, _)| name.clone()));
    let is_whole_world = due.len() == clock.groups.len();
    drop(clock);
    match is_whole_world {
        true => warn(world.tick(step, &mut runtime), runtime),
        false => {
            due.iter().for_each(|group| warn(world.tick_group(group, step, &mut runtime), runtime))
        }
    }
    Ok(())
}

/// A mistake that is made in every tick would otherwise flood the output.
pub fn warn(report: Report, runtime: Host) {
    const REMEMBERED: usize = 1000;
    for warning in report.warnings() {
        let warned = &mut runtime.clock.borrow_mut().warned;
        if warned.len() == REMEMBERED {
            warned.clear();
        }
        if warned.insert(warning.message().to_owned()) {
            report::warning(warning);
        }
    }
}

pub fn step(seconds: f64) -> Result<Duration> {
    Ok(Duration::try_from_secs_f64(seconds)
        .map_err(|_| format!("a tick cannot last {seconds} s"))?)
}

/// Those that have no node, and whose scene has been freed.
fn despawn_strays(world: &mut World, runtime: Host) -> Result {
    if !runtime.ties.borrow_mut().has_lost_a_scene() {
        return Ok(());
    }
    let is_stray = |agent: &_| match runtime.ties.borrow().get(*agent) {
        Some(Tie::Loose(Some(scene))) => !scene.lookup_validity(),
        _ => false,
    };
    let strays = Vec::from_iter(world.agents().map(|it| it.agent()).filter(is_stray));
    strays.into_iter().try_for_each(|agent| starting::despawn(world, runtime, agent))
}

/// No node tells the agents that have none of a pause.
fn follow_pause(world: &mut World, runtime: Host) -> Result {
    let is_paused = runtime::tree().is_some_and(|tree| tree.is_paused());
    if std::mem::replace(&mut runtime.clock.borrow_mut().was_paused, is_paused) == is_paused {
        return Ok(());
    }
    let is_loose = |agent: &_| runtime.ties.borrow().body(*agent).is_none();
    let loose = Vec::from_iter(world.agents().map(|it| it.agent()).filter(is_loose));
    loose.into_iter().try_for_each(|agent| follow(world, runtime, agent))
}

/// An agent stands still while its node is paused, disabled or out of the tree.
pub fn follow(world: &mut World, runtime: Host, agent: Agent) -> Result {
    let body = runtime.ties.borrow().body(agent);
    let stands_still = match body.and_then(|it| runtime::find::<Node>(it.node)) {
        Some(node) => !(node.is_inside_tree() && node.can_process()),
        None => runtime.clock.borrow().was_paused,
    };
    if world.agent(agent).is_ok() {
        world.set_suspended(agent, stands_still)?;
    }
    Ok(())
}
