//! What only a machine has, and the way from a builder to a machine that runs.

use std::sync::Arc;

use super::code::{Code, Erased};
use super::types::{Initial, is_same_literal};
use super::writer::{BAD_EDIT, MISPLACED, Writer, own_name};
use super::{Builder, Steps};
use crate::chart;
use crate::error::Error;
use crate::host::{Context, Kept, Lifecycle, Outcome};
use crate::library::{Library, Machine};
use crate::name::{Name, Names};
use crate::source::Caller;
use crate::value::{FromValue, FromValues, IntoValue, Shape, Type};

/// Builds a [`Machine`]. [`Machine::builder`] and [`Machine::edit`] give one.
pub type MachineBuilder<C = ()> = Builder<C, OfMachine<C>>;

/// Marks a [`MachineBuilder`].
pub struct OfMachine<C: Context + ?Sized> {
    name: Arc<str>,
    caller: Caller,
    /// The machine that it is an edit of.
    original: Option<Machine<C>>,
}

impl<C: Context + ?Sized> Machine<C> {
    /// Starts to define a machine in Rust. Name its [`Context`] here, and its closures need no
    /// types.
    ///
    /// ```
    /// # use ethogram::Machine;
    /// struct Gate { locked: bool }
    ///
    /// let turnstile = Machine::<Gate>::builder("Turnstile")
    ///     .state("Locked", |s| s.enter(|gate, _| gate.locked = true).on("coin", "Unlocked"))
    ///     .state("Unlocked", |s| s.enter(|gate, _| gate.locked = false).on("push", "Locked"))
    ///     .build()?;
    ///
    /// let mut gate = Gate { locked: false };
    /// let mut instance = turnstile.start(&mut gate)?;
    /// instance.dispatch("coin", &mut gate)?;
    /// assert!(instance.is_in("Unlocked") && !gate.locked);
    /// # Ok::<(), ethogram::Error>(())
    /// ```
    #[track_caller]
    pub fn builder(name: impl Name) -> MachineBuilder<C> {
        Builder::new(OfMachine { name: own_name(name), caller: Caller::in_rust(), original: None })
    }

    /// A builder that starts from this machine, whether that came from Rust or from text. It builds
    /// a new machine, in a copy of this one's library; this one and its agents do not change.
    #[track_caller]
    pub fn edit(&self) -> MachineBuilder<C> {
        let (name, original) = (self.name().into(), Some(self.clone()));
        Builder::new(OfMachine { name, caller: Caller::in_rust(), original })
    }
}

impl<C: Context + ?Sized> Library<C> {
    /// Adds a machine from Rust, which [`link`](Self::link) checks. It shares the library's events,
    /// `shared` values, functions and externs, and can spawn its other machines.
    pub fn machine(self, machine: MachineBuilder<C>) -> Self {
        let Builder { calls, of: OfMachine { name, caller, original }, origin, .. } = machine;
        let caller = origin.unwrap_or(caller);
        let mut writer = Writer::new(self, name, caller);
        if original.is_some() {
            let message = "an edit belongs to the library of the machine that it edits";
            writer.error(BAD_EDIT, message, "finish it with `.build()`");
            return writer.finish(super::Calls::new());
        }
        writer.finish(calls)
    }
}

impl<C: Context + ?Sized> MachineBuilder<C> {
    /// Checks and compiles the machine. The error lists everything that is wrong with it.
    pub fn build(self) -> Result<Machine<C>, Error> {
        let Self { calls, of: OfMachine { name, caller, original }, origin, .. } = self;
        let caller = origin.unwrap_or(caller);
        let library = original.as_ref().map_or_else(Library::new, |it| (*it.library).clone());
        let mut writer = Writer::new(library, name, caller);
        if let Some(original) = original {
            writer.index = original.definition.machine;
            writer.machine = writer.library.chart.machines.remove(writer.index as usize);
        }
        let index = writer.index;
        Ok(writer.finish(calls).link()?.at(index))
    }

    /// The group that its agents are ticked in, unless a spawn names another.
    #[track_caller]
    pub fn group(self, group: impl Name) -> Self {
        let group = own_name(group);
        self.add(|writer, _| writer.machine.group = Some(writer.name(group)))
    }

    /// Runs `update` hooks and `when` transitions only on every `rate`th tick, or with 0, never.
    /// Mail and timers stay on time.
    #[track_caller]
    pub fn rate(self, rate: u32) -> Self {
        self.add(move |writer, _| writer.machine.rate = Some((rate, writer.span)))
    }

    /// A variable that each spawn must give a value, with [`Spawn::set`](crate::Spawn::set).
    #[track_caller]
    pub fn parameter<T: FromValue>(self, name: impl Name) -> Self {
        let (name, ty) = (own_name(name), T::shape());
        self.add(move |writer, _| {
            let (name, ty) = (writer.name(name), Some(writer.ty(&ty)));
            let parameter = chart::Variable::new(name, ty, None);
            writer.machine.parameters.push(parameter);
        })
    }

    /// A parameter with a default.
    #[track_caller]
    pub fn parameter_or(self, name: impl Name, default: impl IntoValue) -> Self {
        let (name, default) = (own_name(name), Initial::new(default));
        self.add(|writer, _| {
            let parameter = writer.variable(name, default);
            writer.machine.parameters.push(parameter);
        })
    }

    /// A [variable](Self::var) that other agents can read, with [`Cx::get_from`](crate::Cx::get_from).
    #[track_caller]
    pub fn public_var(self, name: impl Name, initial: impl IntoValue) -> Self {
        let (name, initial) = (own_name(name), Initial::new(initial));
        self.add(|writer, root| {
            root.variables.push(chart::Variable { public: true, ..writer.variable(name, initial) })
        })
    }

    /// A value for the whole world, which only the host writes. Closures read it with
    /// [`Cx::shared`](crate::Cx::shared). Machines of one library may each declare it, alike.
    #[track_caller]
    pub fn shared(self, name: impl Name, default: impl IntoValue) -> Self {
        let (name, default) = (own_name(name), Initial::new(default));
        self.add(|writer, _| {
            let new = writer.variable(name, default);
            let shared = &mut writer.library.chart.shared;
            if !shared.iter().any(|old| {
                old.name.text == new.name.text
                    && old.value.iter().zip(&new.value).any(|(old, new)| is_same_literal(old, new))
            }) {
                shared.push(new);
            }
        })
    }

    /// Declares the types of an event's payload, as in `.event::<(f32, Agent)>("hurt")`, so that
    /// a wrong payload is refused. An event with no payload need not be declared.
    #[track_caller]
    pub fn event<P: FromValues>(self, name: impl Name) -> Self {
        self.declare_event(own_name(name), P::shapes())
    }

    /// The same, with types that are only known when the program runs.
    #[track_caller]
    pub fn event_of(self, name: impl Name, types: impl IntoIterator<Item = Type>) -> Self {
        self.declare_event(own_name(name), Some(types.into_iter().map(Shape::Plain).collect()))
    }

    #[track_caller]
    fn declare_event(self, name: Arc<str>, types: Option<Vec<Shape>>) -> Self {
        self.add(move |writer, _| {
            let fields = writer.fields(types.as_deref());
            let event = chart::Event { name: writer.name(name), was: Vec::new(), fields };
            writer.library.chart.events.push(event);
        })
    }

    /// Earlier names of an [`event`](Self::event) that has been declared, under which mail in a save
    /// may know it.
    #[track_caller]
    pub fn event_was(self, name: impl Name, earlier: impl Names) -> Self {
        let (name, earlier) = (own_name(name), earlier.names());
        self.add(move |writer, _| {
            let earlier = writer.names(earlier);
            match writer.library.chart.events.iter_mut().rfind(|event| event.name.text == name) {
                Some(event) => event.was.extend(earlier),
                None => {
                    let message = format!("`.event_was` does not follow an event `{name}`");
                    let help = "declare it first; one with no payload is `.event::<()>(name)`";
                    writer.error(MISPLACED, &message, help);
                }
            }
        })
    }

    /// A row of the table of permitted changes. Once there is one, all others are refused.
    #[track_caller]
    pub fn allow(self, from: impl Names, to: impl Names) -> Self {
        self.allow_row(Some(from.names()), Some(to.names()))
    }

    /// Permits changes to these states from anywhere, as `allow * -> X` does.
    #[track_caller]
    pub fn allow_from_any(self, to: impl Names) -> Self {
        self.allow_row(None, Some(to.names()))
    }

    /// Permits changes from these states to anywhere, as `allow X -> *` does.
    #[track_caller]
    pub fn allow_to_any(self, from: impl Names) -> Self {
        self.allow_row(Some(from.names()), None)
    }

    #[track_caller]
    fn allow_row(self, from: Option<Vec<Arc<str>>>, to: Option<Vec<Arc<str>>>) -> Self {
        self.add(|writer, _| {
            let [from, to] = [from, to].map(|side| side.map(|names| writer.names(names)));
            writer.machine.allow.push(chart::Allow { from, to });
        })
    }

    /// Steps that any of its labels can [`call`](Steps::call), as with a `fn` that waits.
    #[track_caller]
    pub fn sequence(self, name: impl Name, steps: impl FnOnce(Steps<C>) -> Steps<C>) -> Self {
        let (name, steps) = (own_name(name), Steps::record(steps));
        self.add(|writer, _| {
            let (name, body) = (writer.name(name), writer.collect(steps));
            let function = chart::Function {
                name,
                was: Vec::new(),
                parameters: Vec::new(),
                result: None,
                modifier: None,
                body,
            };
            writer.machine.functions.push(function);
        })
    }

    /// Runs for each new agent, after its variables are set and before its first `enter`.
    #[track_caller]
    pub fn on_spawn<R: Outcome<Value = ()>>(self, hook: impl Code<C, R>) -> Self {
        let hook = Erased::value(hook).closure;
        self.lifecycle(|lifecycle| lifecycle.spawned = Some(hook))
    }

    /// Runs for each agent that despawns, after its last `exit`.
    #[track_caller]
    pub fn on_despawn<R: Outcome<Value = ()>>(self, hook: impl Code<C, R>) -> Self {
        let hook = Erased::value(hook).closure;
        self.lifecycle(|lifecycle| lifecycle.despawned = Some(hook))
    }

    /// Is asked at the start of each agent's turn. One for which it is false is despawned.
    #[track_caller]
    pub fn valid_while<R: Outcome<Value = bool>>(self, is_valid: impl Code<C, R>) -> Self {
        let is_valid = Erased::value(is_valid).closure;
        self.lifecycle(|lifecycle| lifecycle.is_valid = Some(is_valid))
    }

    #[track_caller]
    fn lifecycle(self, set: impl FnOnce(&mut Lifecycle<C>) + Send + 'static) -> Self {
        self.add(|writer, _| set(writer.library.lifecycles.entry(writer.index).or_default()))
    }
}

impl<T: Send + Sync + 'static> MachineBuilder<Kept<T>> {
    /// Makes the context of an agent that is spawned without one, as by another agent.
    #[track_caller]
    pub fn new_context(self, new: impl Fn() -> T + Send + Sync + 'static) -> Self {
        self.lifecycle(|lifecycle| lifecycle.new_context = Some(Arc::new(new)))
    }
}
