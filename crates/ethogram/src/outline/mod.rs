//! A machine's structure, for tools that draw or edit it.
//!
//! It is read from the checked chart and not from the program, so it shows what was written.

#[cfg(any(feature = "debug", feature = "edit"))]
pub(crate) mod sketch;
mod transitions;

use std::fmt;
use std::iter::successors;

pub use transitions::TransitionOutline;

use crate::chart::StateKind;
use crate::host::Context;
use crate::library::Machine;
use crate::source::{Place, Span};
use crate::typed::{self, Inheritance, Module, ROOT, StateIndex};

/// A state as it was written, or the machine as its own outermost state.
///
/// ```
/// let text = "event knock \n machine Door { state Shut { on knock -> Open } \n state Open { } }";
/// let door = ethogram::Library::<()>::parse("door.fsm", text)?.link()?.get("Door")?;
/// let shut = door.outline().children().next().unwrap();
/// let knock = shut.transitions().next().unwrap();
/// assert_eq!((shut.name(), knock.trigger(), knock.place().line()), ("Shut", "on knock", 2));
/// assert_eq!(knock.targets().next().unwrap().name(), "Open");
/// # Ok::<(), ethogram::Error>(())
/// ```
#[derive(Clone, Copy)]
pub struct StateOutline<'a> {
    module: &'a Module,
    machine: &'a typed::Machine,
    index: StateIndex,
}

impl<C: Context + ?Sized> Machine<C> {
    /// Its states and transitions, to read.
    pub fn outline(&self) -> StateOutline<'_> {
        let module = &self.definition.unit.module;
        let machine = &module.machines[self.definition.machine as usize];
        StateOutline { module, machine, index: ROOT }
    }
}

impl<'a> StateOutline<'a> {
    /// The machine, and then its states in source order.
    #[cfg(feature = "debug")]
    pub(crate) fn all_of(definition: &'a crate::program::Definition) -> impl Iterator<Item = Self> {
        let (module, machine) = (&definition.unit.module, definition.typed());
        (0..machine.states.len()).map(move |index| Self { module, machine, index: index as _ })
    }

    fn at(&self, index: StateIndex) -> Self {
        Self { index, ..*self }
    }

    fn state(&self) -> &'a typed::State {
        &self.machine.states[usize::from(self.index)]
    }

    /// Its position in source order. The machine's is 0.
    pub fn index(&self) -> usize {
        self.index.into()
    }

    /// Its name.
    pub fn name(&self) -> &'a str {
        &self.state().name
    }

    /// What sort of state it is.
    pub fn kind(&self) -> StateKind {
        self.state().kind
    }

    /// Where it is declared.
    pub fn place(&self) -> Place<'a> {
        self.module.sources.place(self.state().span)
    }

    /// The template that it is a use of.
    pub fn template(&self) -> Option<&'a str> {
        self.state().template.as_deref()
    }

    /// Whether it comes from the machine's base, and what the machine does to it.
    pub fn inheritance(&self) -> Inheritance {
        self.state().inheritance
    }

    /// The machine that its machine extends, then the one that that extends, and so on.
    pub fn bases(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.machine.bases.iter().map(|base| &**base)
    }

    /// The template or base whose text declares it, unless its machine's own text does.
    pub fn copied_from(&self) -> Option<&'a str> {
        self.author_of(self.state().span)
    }

    fn author_of(&self, span: Span) -> Option<&'a str> {
        let (text, name) = self.module.definition_at(span)?;
        (!text.contains(self.machine.states[0].span)).then_some(name)
    }

    /// The state around it. Only the machine has none.
    pub fn parent(&self) -> Option<Self> {
        (self.index != ROOT).then(|| self.at(self.state().parent))
    }

    /// The states directly inside it, histories included, in source order.
    pub fn children(&self) -> impl Iterator<Item = Self> + use<'a> {
        let this = *self;
        let inside = move |index| (index < this.state().end).then(|| this.at(index as StateIndex));
        successors(inside(u32::from(self.index) + 1), move |child| inside(child.state().end))
    }

    /// Where it starts, or for a history, its default. A leaf, a parallel state and a machine with
    /// its own `on START -> X` have none.
    pub fn initial(&self) -> impl Iterator<Item = Self> + use<'a> {
        let this = *self;
        self.state().initial.iter().map(move |&index| this.at(index))
    }
}

impl fmt::Debug for StateOutline<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("StateOutline").field(&self.name()).finish()
    }
}
