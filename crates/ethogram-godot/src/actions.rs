//! Externs that take time.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::Arc;

use ethogram::{Agent, Cx, Progress, Ticket, Value};
use godot::prelude::*;
use rustc_hash::FxHashMap;

use crate::awaiting::Wait;
use crate::caller;
use crate::externs::{self, Method, Target};
use crate::report::{self, Result};
use crate::runtime::{self, Host, World};

/// How an action began, so that it can begin again after a restore.
pub struct Call {
    ticket: Ticket,
    method: Arc<Method>,
    arguments: Vec<Value>,
}

type Waiting = (Rc<Call>, Wait);

#[derive(Default)]
pub struct Actions {
    /// Those that wait for a signal or a coroutine.
    waits: RefCell<FxHashMap<Agent, Vec<Waiting>>>,
    /// The method that is running has asked to be called again.
    pub keeps_running: Cell<bool>,
    /// The method that is running was called by [`Actions::rewind`], and not by the world.
    pub is_rewinding: Cell<bool>,
}

pub fn run(
    runtime: Host,
    cx: &mut Cx,
    method: &Arc<Method>,
    arguments: Vec<Value>,
) -> Result<Progress<Value>> {
    let Some(target) = externs::target(runtime, cx, method)? else { return Ok(Progress::Waiting) };
    runtime.actions.keeps_running.set(false);
    let answer = caller::lend(cx, || method.call(target, &arguments))?;
    Ok(if Wait::is_possible(&answer) {
        let call = Call { ticket: cx.ticket(), method: method.clone(), arguments };
        wait(runtime, Rc::new(call), &answer);
        Progress::Waiting
    } else if runtime.actions.keeps_running.get() {
        Progress::Running
    } else {
        Progress::Done(method.result(&answer)?)
    })
}

pub fn cancel(runtime: Host, cx: &mut Cx, method: &Method) -> Result {
    runtime.actions.forget(cx.ticket());
    let Some(body) = runtime.ties.borrow().body(cx.agent()) else { return Ok(()) };
    if runtime::find::<Object>(body.target).is_some_and(|it| it.has_method(&method.on_cancel))
        && let Some(target) = Target::of(body)
    {
        caller::lend(cx, || target.call(&method.on_cancel, &[]))?;
    }
    Ok(())
}

fn wait(runtime: Host, call: Rc<Call>, answer: &Variant) {
    let (agent, ended) = (call.ticket.agent(), call.clone());
    let wait = Wait::on(answer, move |result| finish(runtime, &ended, result));
    // The method may have freed its own node.
    if runtime.ties.borrow().body(agent).is_some() {
        runtime.actions.waits.borrow_mut().entry(agent).or_default().push((call, wait));
    }
}

/// Only a closure can fault its agent, so a wrong result counts as that of a cancelled action.
fn finish(runtime: Host, call: &Call, result: &Variant) {
    let Call { ticket, ref method, .. } = *call;
    let result = report::checked(method.result(result)).unwrap_or_else(|| method.zero.clone());
    runtime.actions.forget(ticket);
    runtime.soon(move |world, mut runtime| {
        Ok(world.finish(ticket, result, &mut runtime).map(drop)?)
    });
}

// A coroutine that is dropped lets go of its locals, which can run scripts. So each of these ends
// its borrow before it drops a wait.
impl Actions {
    fn forget(&self, ticket: Ticket) {
        let mut waits = self.waits.borrow_mut();
        let own = waits.get_mut(&ticket.agent());
        let over = own.map(|own| Vec::from_iter(own.extract_if(.., |it| it.0.ticket == ticket)));
        drop(waits);
        drop(over);
    }

    pub fn forget_agent(&self, agent: Agent) {
        let over = self.waits.borrow_mut().remove(&agent);
        drop(over);
    }

    pub fn forget_all(&self) {
        drop(self.waits.take());
    }

    pub fn calls(&self) -> Vec<Rc<Call>> {
        let waits = self.waits.borrow();
        let mut calls = Vec::from_iter(waits.values().flatten().map(|(call, _)| call.clone()));
        calls.sort_unstable_by_key(|call| call.ticket.to_bits()[1]);
        calls
    }

    fn is_waiting(&self, ticket: Ticket) -> bool {
        let waits = self.waits.borrow();
        waits.get(&ticket.agent()).is_some_and(|own| own.iter().any(|it| it.0.ticket == ticket))
    }

    /// Brings the waits into line with a world that has been restored, in which `calls` were under
    /// way. Those that have begun since are stopped, and those that have ended begin again.
    pub fn rewind(&self, runtime: Host, world: &World, calls: &[Rc<Call>]) {
        for call in self.calls().iter().filter(|call| !is_pending(world, call.ticket)) {
            self.forget(call.ticket);
        }
        for call in calls.iter().filter(|call| !self.is_waiting(call.ticket)).cloned() {
            runtime.notify(move || _ = report::checked(begin_again(runtime, call)));
        }
    }
}

fn is_pending(world: &World, ticket: Ticket) -> bool {
    world.agent(ticket.agent()).is_ok_and(|view| view.actions().any(|(_, it)| it == ticket))
}

fn begin_again(runtime: Host, call: Rc<Call>) -> Result {
    let (ticket, actions) = (call.ticket, &runtime.actions);
    let is_wanted = || runtime.read(|world| Ok(is_pending(world, ticket)));
    let body = runtime.ties.borrow().body(ticket.agent());
    let Some(target) = body.and_then(Target::of) else { return Ok(()) };
    if !is_wanted()? || actions.is_waiting(ticket) {
        return Ok(());
    }
    actions.is_rewinding.set(true);
    let answer = call.method.call(target, &call.arguments);
    actions.is_rewinding.set(false);
    match answer? {
        answer if Wait::is_possible(&answer) => wait(runtime, call, &answer),
        answer => finish(runtime, &call, &answer),
    }
    if !is_wanted()? {
        actions.forget(ticket);
    }
    Ok(())
}
