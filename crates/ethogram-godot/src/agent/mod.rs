//! The node that scripts and scenes see.

use ethogram::{Agent, AgentView, Cx, Phase, Shape, Status, Value};
use godot::prelude::*;

use crate::behaviour::EthogramBehaviour;
use crate::events::{Event, Payload};
use crate::report::{self, Result, strings};
use crate::runtime::{self, Host, World};
use crate::ties::Glimpse;
use crate::value::{self, Form};
use crate::{caller, saving, starting};

/// Something that a script has asked of an agent.
pub type Request = Box<dyn FnOnce(&mut World, Host, Agent) -> Result>;

/// Runs a machine from a `.fsm` file, for its parent.
///
/// It starts once its parent is ready, stands still while it is paused or out of the tree, and ends
/// when it is freed. Each extern calls the target's method of that name. An action's method may
/// `await`, or return a signal. The machine's variables are properties of this node.
#[derive(GodotClass)]
#[class(tool, base = Node)]
pub struct EthogramAgent {
    /// The `.fsm` file. After a change in a running game, call `start()`.
    #[export]
    #[var(set)]
    pub behaviour: Option<Gd<EthogramBehaviour>>,
    /// Which of the file's machines to run. If this is empty, it is the first.
    #[export]
    #[var(set)]
    pub machine: GString,
    /// The node whose methods are the externs, and which stands for this agent in values.
    #[export]
    #[var(set)]
    target_path: NodePath,
    /// A group other than the machine's own. Each group can have its own tick mode.
    #[export]
    pub group: GString,
    /// The innermost active state, or with parallel regions that of the first.
    #[var(get, no_set, usage_flags = [NONE])]
    state: PhantomVar<StringName>,
    /// How fast the agent's own time runs, from its next tick. At 0 it stands still, and events still arrive.
    #[var(get, set, usage_flags = [NONE])]
    time_scale: PhantomVar<f32>,
    /// In an action's method, a value that lasts until its next call. It is saved with the agent.
    #[var(get, set, usage_flags = [NIL_IS_VARIANT])]
    memo: PhantomVar<Variant>,
    /// What the agent is to start with, by the name of a parameter or a variable.
    pub values: Vec<(String, Variant)>,
    /// What has been asked of it before its first start, or nothing once it has started.
    early: Option<Vec<Request>>,
    /// Where it was when it last left the tree. It is nothing until the node has been in the tree.
    pub last_path: Option<NodePath>,
    id: InstanceId,
    base: Base<Node>,
}

// The class's derive defines a macro that `life` needs, and so must come first.
mod life;
mod properties;

#[godot_api]
impl EthogramAgent {
    /// A label has begun to await the action.
    #[constant]
    const PHASE_START: i64 = 0;
    /// The action called `keep_running()` in the last tick.
    #[constant]
    const PHASE_POLL: i64 = 1;
    /// The action was under way in what has just been loaded or restored. No time has passed.
    #[constant]
    const PHASE_RESTORED: i64 = 2;

    /// A state was entered. All signals come in order, when the tick or call that caused them is over.
    #[signal]
    fn state_entered(state: StringName);
    /// A state was left.
    #[signal]
    fn state_exited(state: StringName);
    /// A `push` covered a state.
    #[signal]
    fn state_paused(state: StringName);
    /// A `pop` uncovered a state.
    #[signal]
    fn state_resumed(state: StringName);
    /// The machine reached a top-level `final` state.
    #[signal]
    fn ended();
    /// An error stopped the agent. It does nothing more until `start()`.
    #[signal]
    fn faulted(message: GString);
    /// The agent is gone: it despawned, was stopped, or is not in what has been loaded or restored.
    #[signal]
    fn despawned();
    /// The agent has come from a save or a snapshot. Its states are not entered again.
    #[signal]
    fn restored();

    /// Queues an event for the agent's next turn. An event that the machine's file lacks gives a warning.
    #[func(gd_self)]
    fn send(
        this: Gd<Self>,
        event: StringName,
        #[opt(default = Payload::default())] payload: Payload,
    ) {
        let event = Event::new(&event, &payload);
        Self::act(&this, move |world, _, agent| event.send(world, agent));
    }

    /// Delivers an event now. From an extern, that is as soon as the tick is over.
    #[func(gd_self)]
    fn dispatch(
        this: Gd<Self>,
        event: StringName,
        #[opt(default = Payload::default())] payload: Payload,
    ) {
        let event = Event::new(&event, &payload);
        Self::act(&this, move |world, runtime, agent| event.dispatch(world, runtime, agent));
    }

    /// Whether the machine's file declares an event.
    #[func]
    fn has_event(&self, event: StringName) -> bool {
        let knows = |machine: &ethogram::Machine<Host>| machine.event_id(event.to_string()).is_ok();
        self.with_outline(|outline| knows(&outline.machine)).unwrap_or(false)
    }

    /// Whether a state is active. Another agent's extern gets the answer from before the tick.
    #[func]
    fn is_in(&self, state: String) -> bool {
        self.view(|view| view.is_in(&state), |it| it.active.iter().any(|it| **it == state))
    }

    #[func]
    fn get_state(&self) -> StringName {
        self.view(|view| view.state().unwrap_or_default().into(), |it| (&*it.state).into())
    }

    /// All the active states, outermost first.
    #[func]
    fn get_active_states(&self) -> PackedStringArray {
        self.view(|view| strings(view.active()), |it| strings(&it.active))
    }

    /// Whether it has started, and has not ended, faulted or despawned.
    #[func]
    fn is_running(&self) -> bool {
        self.view(|view| view.status() == Status::Running, |it| it.is_running)
    }

    #[func]
    fn get_time_scale(&self) -> f32 {
        let read =
            |(runtime, agent): (Host, _)| runtime.view(agent, |it| Ok(it.get("time_scale")?));
        self.agent().map(read).and_then(report::checked).unwrap_or(1.0)
    }

    #[func]
    fn set_time_scale(&mut self, scale: f32) {
        let set =
            move |world: &mut World, _: Host, agent| Ok(world.set(agent, "time_scale", scale)?);
        if self.is_early() {
            self.early.get_or_insert_default().push(Box::new(set));
        } else if let Some((runtime, agent)) = self.agent() {
            runtime.quietly(move |world, runtime| set(world, runtime, agent));
        }
    }

    /// Changes state, as the machine's own `goto` would. A refusal is an error that says why.
    #[func(gd_self)]
    fn goto(this: Gd<Self>, state: StringName) {
        Self::act(&this, move |world, mut host, it| {
            Ok(world.goto(it, state.to_string(), &mut host)?)
        });
    }

    /// Pauses the top of the stack, and enters a state.
    #[func(gd_self)]
    fn push(this: Gd<Self>, state: StringName) {
        Self::act(&this, move |world, mut host, it| {
            Ok(world.push(it, state.to_string(), &mut host)?)
        });
    }

    /// Leaves the top of the stack, and resumes the next.
    #[func(gd_self)]
    fn pop(this: Gd<Self>) {
        Self::act(&this, |world, mut host, agent| Ok(world.pop(agent, &mut host)?));
    }

    /// Starts a new agent with the node's present settings, after stopping any that it has. That emits no `despawned`.
    #[func(gd_self)]
    fn start(this: Gd<Self>) {
        let id = this.instance_id();
        runtime::with(|runtime| {
            runtime.soon(move |world, runtime| {
                let old = runtime.ties.borrow().own_agent(id);
                old.map(|old| starting::despawn(world, runtime, old)).transpose()?;
                starting::start(world, runtime, id)
            });
            Ok(())
        });
    }

    /// Leaves every state, and despawns the agent. The node stays.
    #[func(gd_self)]
    fn stop(this: Gd<Self>) {
        Self::act(&this, starting::despawn);
    }

    /// In an action's method, has it called again in the next tick. What it returns is ignored.
    #[func]
    fn keep_running(&self) {
        if let Some(runtime) = self.in_action("keep_running", |_| ()).and(runtime::existing()) {
            runtime.actions.keeps_running.set(true);
        }
    }

    /// In an action's method, why it is being called: one of the `PHASE_` constants.
    #[func]
    fn get_phase(&self) -> i64 {
        if runtime::existing().is_some_and(|it| it.actions.is_rewinding.get()) {
            return Self::PHASE_RESTORED;
        }
        match self.in_action("get_phase", |cx| cx.phase()).flatten() {
            Some(Phase::Poll) => Self::PHASE_POLL,
            Some(Phase::Restored) => Self::PHASE_RESTORED,
            _ => Self::PHASE_START,
        }
    }

    #[func]
    fn get_memo(&self) -> Variant {
        let memo = self.agent().and_then(|(_, it)| caller::with(it, |cx| cx.memo::<Value>())?);
        memo.map(|it| value::to_godot(&it, &Shape::Any, Form::Live)).unwrap_or_default()
    }

    #[func]
    fn set_memo(&self, memo: Variant) {
        if let Some(memo) = report::checked(value::from_godot(&memo, &Shape::Any)) {
            self.in_action("memo", |cx| cx.set_memo(memo));
        }
    }

    /// Saves this agent alone, in the middle of whatever it is doing. On an error the result is empty.
    #[func(gd_self)]
    fn save(this: Gd<Self>) -> PackedByteArray {
        let (id, lacks) = (this.instance_id(), || "the node has no agent to save");
        let save = |world: &mut World, runtime: Host| {
            let agent = runtime.ties.borrow().own_agent(id).ok_or_else(lacks)?;
            Ok(world.save_agents([agent])?.to_bytes().into())
        };
        runtime::with(|runtime| runtime.now(save)).unwrap_or_default()
    }

    /// Replaces this agent with one from `save()`. On an error nothing has changed.
    #[func(gd_self)]
    fn load(this: Gd<Self>, bytes: PackedByteArray) -> godot::global::Error {
        let id = this.instance_id();
        let load =
            |world: &mut World, runtime| saving::load_one(world, runtime, id, bytes.as_slice());
        report::status(runtime::get().and_then(|runtime| runtime.now(load)))
    }

    /// What the editor warns of beside the node, such as an extern that the target has no method for.
    #[func]
    fn get_warnings(&self) -> PackedStringArray {
        strings(self.warnings())
    }

    /// The node that `target_path` leads to.
    #[func(rename = get_target)]
    pub fn target(&self) -> Option<Gd<Node>> {
        self.base().get_node_or_null(&self.target_path)
    }

    #[func]
    fn set_behaviour(&mut self, behaviour: Option<Gd<EthogramBehaviour>>) {
        self.watch(behaviour);
    }

    #[func]
    fn set_machine(&mut self, machine: GString) {
        self.machine = machine;
        self.refresh_editor();
    }

    #[func]
    fn set_target_path(&mut self, target_path: NodePath) {
        self.target_path = target_path;
        self.refresh_editor();
    }
}

impl EthogramAgent {
    fn agent(&self) -> Option<(Host, Agent)> {
        let runtime = runtime::existing()?;
        Some((runtime, runtime.ties.borrow().own_agent(self.id)?))
    }

    /// `recall` answers another agent's extern. A node that has no agent gives the default.
    fn view<T: Default>(
        &self,
        read: impl FnOnce(AgentView) -> T,
        recall: impl FnOnce(&Glimpse) -> T,
    ) -> T {
        let Some((runtime, agent)) = self.agent() else { return T::default() };
        let recalled = || runtime.ties.borrow().glimpse(agent).map(recall);
        runtime.view(agent, |it| Ok(read(it))).ok().or_else(recalled).unwrap_or_default()
    }

    /// A request waits for the first start. After that, one to a node that has no agent is dropped,
    /// as mail to a stale handle is.
    fn act(this: &Gd<Self>, request: impl FnOnce(&mut World, Host, Agent) -> Result + 'static) {
        let id = this.instance_id();
        let Some(runtime) = report::checked(runtime::get()) else { return };
        if this.bind().is_early() {
            return this.clone().bind_mut().early.get_or_insert_default().push(Box::new(request));
        }
        runtime.soon(move |world, runtime| {
            let agent = runtime.ties.borrow().own_agent(id);
            agent.map_or(Ok(()), |agent| request(world, runtime, agent))
        });
    }

    fn in_action<T>(&self, member: &str, work: impl FnOnce(&mut Cx) -> T) -> Option<T> {
        let work = |cx: &mut Cx| cx.phase().map(|_| work(cx));
        let result = self.agent().and_then(|(_, agent)| caller::with(agent, work)?);
        if result.is_none() {
            report::error(format_args!(
                "`{member}` is only for an action's method, before it awaits"
            ));
        }
        result
    }
}
