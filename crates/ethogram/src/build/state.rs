//! What a state holds, apart from its transitions: children, data, hooks and labels.

use std::sync::Arc;

use super::code::{Code, Erased};
use super::types::Initial;
use super::writer::{Calls, MISPLACED, own_name};
use super::{Builder, Steps};
use crate::chart::{self, DEFAULT_LABEL, HookKind, StateKind};
use crate::host::{Context, Outcome};
use crate::name::{Name, Names};
use crate::value::IntoValue;

/// Builds one state. [`Builder::state`] and its kin hand one to their closures.
pub type StateBuilder<C = ()> = Builder<C, OfState>;

/// Marks a [`StateBuilder`].
pub struct OfState;

pub(super) fn record<C: Context + ?Sized>(
    state: impl FnOnce(StateBuilder<C>) -> StateBuilder<C>,
) -> Calls<C, chart::State> {
    state(Builder::new(OfState)).calls
}

/// Child states.
impl<C: Context + ?Sized, Of> Builder<C, Of> {
    /// Adds a state. The first is the initial one, unless [`initial`](Self::initial) names another.
    #[track_caller]
    pub fn state(
        self,
        name: impl Name,
        state: impl FnOnce(StateBuilder<C>) -> StateBuilder<C>,
    ) -> Self {
        self.child(StateKind::Normal, own_name(name), record(state))
    }

    /// Adds states that have nothing in them.
    #[track_caller]
    pub fn states(mut self, names: impl Names) -> Self {
        for name in names.names() {
            self = self.child(StateKind::Normal, name, Calls::new());
        }
        self
    }

    /// Adds a state whose children are all active together.
    #[track_caller]
    pub fn parallel(
        self,
        name: impl Name,
        state: impl FnOnce(StateBuilder<C>) -> StateBuilder<C>,
    ) -> Self {
        self.child(StateKind::Parallel, own_name(name), record(state))
    }

    /// Adds a state whose entry finishes this one, or directly in a machine, ends the agent.
    #[track_caller]
    pub fn final_state(
        self,
        name: impl Name,
        state: impl FnOnce(StateBuilder<C>) -> StateBuilder<C>,
    ) -> Self {
        self.child(StateKind::Final, own_name(name), record(state))
    }

    /// Adds a target that stands for the child that was active when this state was last left. Its
    /// [`initial`](Self::initial) is what it stands for until then.
    #[track_caller]
    pub fn history(
        self,
        name: impl Name,
        history: impl FnOnce(StateBuilder<C>) -> StateBuilder<C>,
    ) -> Self {
        self.child(StateKind::ShallowHistory, own_name(name), record(history))
    }

    /// The same, for all that was active inside this state at any depth.
    #[track_caller]
    pub fn deep_history(
        self,
        name: impl Name,
        history: impl FnOnce(StateBuilder<C>) -> StateBuilder<C>,
    ) -> Self {
        self.child(StateKind::DeepHistory, own_name(name), record(history))
    }

    #[track_caller]
    fn child(self, kind: StateKind, name: Arc<str>, calls: Calls<C, chart::State>) -> Self {
        self.add(move |writer, parent| {
            let mut child = chart::State::new(writer.name(name), kind);
            writer.play_state(calls, &mut child);
            parent.children.push(child);
        })
    }

    /// Where this state starts: one state inside it, or several in parallel regions.
    #[track_caller]
    pub fn initial(self, states: impl Names) -> Self {
        let states = states.names();
        self.add(|writer, state| state.initial = writer.names(states))
    }

    /// Earlier names of this state, under which saves and running agents may know it.
    #[track_caller]
    pub fn was(self, names: impl Names) -> Self {
        let names = names.names();
        self.add(|writer, state| state.was.extend(writer.names(names)))
    }

    /// Refuses changes into these states while this one is active.
    #[track_caller]
    pub fn blocks(self, states: impl Names) -> Self {
        let states = states.names();
        self.add(|writer, state| state.blocks.push(chart::Blocks::Only(writer.names(states))))
    }

    /// Refuses changes into any state while this one is active.
    #[track_caller]
    pub fn blocks_all(self) -> Self {
        self.blocks_all_except([""; 0])
    }

    /// Refuses changes into any state but these while this one is active.
    #[track_caller]
    pub fn blocks_all_except(self, states: impl Names) -> Self {
        let states = states.names();
        self.add(|writer, state| state.blocks.push(chart::Blocks::AllExcept(writer.names(states))))
    }

    /// Lets other agents ask whether one is in this state, with [`Cx::sees_in`](crate::Cx::sees_in).
    #[track_caller]
    pub fn public(self) -> Self {
        self.add(|_, state| state.public = true)
    }

    /// Lets this state's timers run on while it is paused.
    #[track_caller]
    pub fn keep_time(self) -> Self {
        self.add(|_, state| state.keep_time = true)
    }
}

/// Variables. They are part of the agent, so they are saved and rolled back with it.
impl<C: Context + ?Sized, Of> Builder<C, Of> {
    /// Adds a variable that lasts the agent's life. [`Cx::get`](crate::Cx::get) and the host know a
    /// machine's as `health`, and a state's as `Patrol.laps`.
    #[track_caller]
    pub fn var(self, name: impl Name, initial: impl IntoValue) -> Self {
        let (name, initial) = (own_name(name), Initial::new(initial));
        self.add(|writer, state| {
            state.variables.push(writer.variable(name, initial));
        })
    }

    /// The same, with an initial value that a closure gives for each agent.
    #[track_caller]
    pub fn var_with<R: Outcome>(self, name: impl Name, initial: impl Code<C, R>) -> Self {
        let (name, initial) = (own_name(name), Erased::value(initial));
        self.add(|writer, state| {
            state.variables.push(chart::Variable::new(
                writer.name(name),
                None,
                Some(writer.call(initial)),
            ));
        })
    }

    /// Earlier names of a variable or parameter that has been added here. One that has moved names
    /// the state or machine that had it, as in `"Shop.gold"`.
    #[track_caller]
    pub fn var_was(self, name: impl Name, earlier: impl Names) -> Self {
        let (name, earlier) = (own_name(name), earlier.names());
        self.add(move |writer, state| {
            let (earlier, is_machine) = (writer.names(earlier), writer.is_machine());
            let parameters = writer.machine.parameters.iter_mut().filter(|_| is_machine);
            let mut variables = parameters.chain(&mut state.variables).rev();
            match variables.find(|variable| variable.name.text == name) {
                Some(variable) => variable.was.extend(earlier),
                None => {
                    let message = format!("`.var_was` does not follow a variable `{name}`");
                    writer.error(MISPLACED, &message, "declare the variable first");
                }
            }
        })
    }
}

/// Hooks and labels. Several hooks of one kind run in the order added. What a hook returns is
/// dropped, unless it is an `Err`, which faults the agent.
impl<C: Context + ?Sized, Of> Builder<C, Of> {
    /// Runs when the state is entered. [`Cx::cause`](crate::Cx::cause) says why, and from where.
    #[track_caller]
    pub fn enter<R: Outcome>(self, hook: impl Code<C, R>) -> Self {
        self.hook(HookKind::Enter, Erased::statement(hook))
    }

    /// Runs in each tick while the state is active.
    #[track_caller]
    pub fn update<R: Outcome>(self, hook: impl Code<C, R>) -> Self {
        self.hook(HookKind::Update, Erased::statement(hook))
    }

    /// Runs when the state is left. It may ask for no change of state.
    #[track_caller]
    pub fn exit<R: Outcome>(self, hook: impl Code<C, R>) -> Self {
        self.hook(HookKind::Exit, Erased::statement(hook))
    }

    /// Runs when a state is pushed above this one. It may ask for no change of state.
    #[track_caller]
    pub fn pause<R: Outcome>(self, hook: impl Code<C, R>) -> Self {
        self.hook(HookKind::Pause, Erased::statement(hook))
    }

    /// Runs when the state above this one is popped.
    #[track_caller]
    pub fn resume<R: Outcome>(self, hook: impl Code<C, R>) -> Self {
        self.hook(HookKind::Resume, Erased::statement(hook))
    }

    #[track_caller]
    fn hook(self, kind: HookKind, code: Erased<C>) -> Self {
        self.add(move |writer, state| {
            state.hooks.push(chart::Hook { kind, body: vec![writer.run(code)] });
        })
    }

    /// The label that starts when the state is entered: steps that may wait. When they end, the
    /// state gets `FINISHED`.
    #[track_caller]
    pub fn run(self, steps: impl FnOnce(Steps<C>) -> Steps<C>) -> Self {
        self.label(DEFAULT_LABEL, steps)
    }

    /// Another label, which a `jump` or a target can start in place of that one.
    #[track_caller]
    pub fn label(self, name: impl Name, steps: impl FnOnce(Steps<C>) -> Steps<C>) -> Self {
        let (name, steps) = (own_name(name), Steps::record(steps));
        self.add(|writer, state| {
            let (name, body) = (writer.name(name), writer.collect(steps));
            state.labels.push(chart::Label { name, was: Vec::new(), body });
        })
    }

    /// Earlier names of a label that has been added here. That of [`run`](Self::run) is `"run"`.
    #[track_caller]
    pub fn label_was(self, name: impl Name, earlier: impl Names) -> Self {
        let (name, earlier) = (own_name(name), earlier.names());
        self.add(move |writer, state| {
            match state.labels.iter_mut().find(|label| label.name.text == name) {
                Some(label) => label.was.extend(writer.names(earlier)),
                None => writer.misplaced("label_was", &format!("a label `{name}`")),
            }
        })
    }
}
