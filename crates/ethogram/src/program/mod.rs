//! A machine ready to run: flat tables and bytecode, with every name resolved to an index.

mod bytecode;
mod entry;
pub(crate) mod formula;
mod labels;
mod lookup;
mod origin;
mod poll;
mod route;
mod states;

use std::sync::Arc;

pub(crate) use bytecode::{
    Address, CollectionOp, Column, Command, Comparison, Computation, Edit, EntryOp, ExternCall, Op,
    Operands, Register, Registers, Turn,
};
pub(crate) use labels::{
    Choose, ChooseArm, Fork, ITEMS, LAPS, Local, MEMO, Site, SiteKind, Source, Step,
};
pub(crate) use origin::{Origin, Owner};
pub(crate) use poll::{Part, Poll, PollItem};
pub(crate) use route::{Change, Route, Tracks};
pub(crate) use states::{Defer, Delay, Label, Observer, PlainChange, State, Transition, Trigger};

use crate::error::Error;
use crate::kernel::Batch;
use crate::source::Span;
use crate::typed::{self, Module, ROOT, StateIndex};
use crate::value::{Symbol, SymbolMap, Type, Word, composed};

/// The machines that were compiled together, and the declarations that they share.
#[derive(Debug)]
pub(crate) struct Unit {
    pub module: Module,
    /// In the order of the module's machines.
    pub programs: Vec<Program>,
    pub events: SymbolMap<u32>,
}

impl Unit {
    pub fn event(&self, symbol: Symbol) -> Option<&typed::Event> {
        self.events.get(&symbol).map(|&index| &self.module.events[index as usize])
    }

    pub fn declared_groups(&self) -> impl Iterator<Item = &str> {
        self.module.machines.iter().filter_map(|machine| machine.group.as_deref())
    }

    pub fn find_machine(&self, name: &str) -> Result<u32, Error> {
        let names = || self.programs.iter().map(|program| &**program.name());
        let wanted = composed(name);
        let found = names().position(|machine| machine == wanted).map(|at| at as u32);
        found.ok_or_else(|| Error::unknown("the library", "machine", name, names()))
    }

    /// `word` as a value of type `ty`, if it is one and is no collection. An `int` serves as a
    /// `float`, since a host such as Lua may not tell them apart.
    #[inline]
    pub fn fit(&self, word: Word, ty: Type) -> Option<Word> {
        match (word, ty) {
            (_, Type::Nothing) => Some(Word::Nothing),
            (Word::Int(number), Type::Float) => Some(Word::Float(number as f32)),
            (Word::Text(variant), Type::Enum(id)) => {
                self.module.enums[id.0 as usize].variants.contains(&variant).then_some(word)
            }
            _ => (word.ty() == ty).then_some(word),
        }
    }

    /// A type as its author would write it.
    pub fn type_name(&self, ty: Type) -> String {
        self.module.type_name(ty)
    }
}

/// One machine of a unit. Cheap to clone.
#[derive(Clone, Debug)]
pub(crate) struct Definition {
    pub unit: Arc<Unit>,
    pub machine: u32,
}

impl Definition {
    #[inline]
    pub fn program(&self) -> &Program {
        &self.unit.programs[self.machine as usize]
    }

    pub fn typed(&self) -> &typed::Machine {
        &self.unit.module.machines[self.machine as usize]
    }

    /// The same for two definitions just if one [`is`](Self::is) the other.
    pub fn identity(&self) -> (*const Unit, u32) {
        (Arc::as_ptr(&self.unit), self.machine)
    }

    pub fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.unit, &other.unit) && self.machine == other.machine
    }
}

#[derive(Debug, Default)]
pub(crate) struct Program {
    /// With the indices of the checked machine.
    pub states: Vec<State>,
    pub transitions: Vec<Transition>,
    pub variables: Vec<Variable>,
    pub state_indices: SymbolMap<StateIndex>,
    pub variable_indices: SymbolMap<u32>,

    pub code: Vec<Op>,
    /// The source of each instruction.
    pub spans: Vec<Span>,
    /// Where each called function starts, by the number in its `Op::Call`.
    pub functions: Vec<Address>,
    /// The most registers that any hook, label or function needs.
    pub registers: usize,
    pub sites: Vec<Site>,
    pub steps: Vec<Step>,
    pub locals: Vec<Local>,
    pub chooses: Vec<Choose>,
    pub edits: Vec<Edit>,
    /// What other agents may read, each by its [key](Public::key).
    pub public: Vec<(Symbol, Public)>,
    pub batch: Batch,
    /// The same kernels for agents that each have their own `dt`, if any of them reads it.
    pub scaled_batch: Option<Batch>,

    /// The rows of the `allow` table whose target is `*`.
    pub allow_anywhere: Vec<u32>,
    pub layout: Layout,
    pub rate: u32,
    /// Whether any state has each of these, so that the others pay nothing for them.
    pub has: Features,
}

impl Program {
    pub fn name(&self) -> &Arc<str> {
        &self.state(ROOT).name
    }

    #[inline]
    pub fn state(&self, index: StateIndex) -> &State {
        &self.states[usize::from(index)]
    }

    #[inline]
    pub fn site(&self, index: u32) -> &Site {
        &self.sites[index as usize]
    }

    /// The outermost `all` or `race`, from the site `first` on, that has `site` in a branch.
    pub fn fork_around(&self, first: u32, site: u32) -> Option<(u32, &Fork)> {
        (first..site).find_map(|at| {
            let fork = self.site(at).kind.fork()?;
            (site < fork.branches.last()?.end).then_some((at, fork))
        })
    }

    /// The locals that a thread needs to go on from a site, in order of declaration.
    pub fn live_locals(&self, site: u32) -> Vec<u32> {
        let mut live = Vec::from_iter(self.locals_outward(site));
        live.reverse();
        live
    }

    /// The same, from the last to the first.
    pub fn locals_outward(&self, site: u32) -> impl Iterator<Item = u32> {
        std::iter::successors(self.site(site).live, |&local| self.locals[local as usize].previous)
    }

    #[inline]
    pub fn transition(&self, index: u32) -> &Transition {
        &self.transitions[index as usize]
    }

    #[inline]
    pub fn is_active(&self, tracks: &[StateIndex], state: StateIndex) -> bool {
        state == ROOT || tracks.get(self.state(state).track as usize) == Some(&state)
    }

    /// The first state with no children in some tracks.
    #[inline(always)]
    pub fn first_leaf(&self, tracks: &[StateIndex]) -> StateIndex {
        let is_leaf = |&it: &StateIndex| it != ROOT && self.state(it).children.is_empty();
        tracks.iter().copied().find(is_leaf).unwrap_or(ROOT)
    }

    /// Whether anything that a state declares is for the event.
    pub fn listens(&self, state: &State, event: Symbol) -> bool {
        let sites = state.labels.iter().flat_map(|label| label.sites.clone());
        !state.handlers(event).is_empty()
            || state.observers.iter().any(|observer| observer.events.contains(&event))
            || state.defers.iter().any(|defer| defer.event == event)
            || sites.map(|site| &self.site(site).kind).any(
                |kind| matches!(*kind, SiteKind::Event { event: awaited, .. } if awaited == event),
            )
    }

    /// Whether `inner` is `outer` or lies inside it.
    #[inline]
    pub fn contains(&self, outer: StateIndex, inner: StateIndex) -> bool {
        outer <= inner && u32::from(inner) < self.state(outer).end
    }

    /// A state and its ancestors, innermost first, without the machine.
    pub fn path(&self, state: StateIndex) -> impl Iterator<Item = StateIndex> {
        std::iter::successors(Some(state), |&state| Some(self.state(state).parent))
            .take_while(|&state| state != ROOT)
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Features {
    pub urgent: bool,
    pub always: bool,
    pub observers: bool,
    pub allow: bool,
    pub blocks: bool,
    pub holds: bool,
    pub histories: bool,
    pub came_from: bool,
    /// A `when` with no target.
    pub watchers: bool,
    pub start_listeners: bool,
    pub finish_listeners: bool,
    /// A label, a final state or a listener for `FINISHED`, any of which can mark an entry.
    pub marks: bool,
    pub polling_states: bool,
    /// A `wait until`, an `every tick` or an `await`.
    pub polled_waits: bool,
    /// Whether all that can wake its agents, mail aside, is the sleep of one label.
    pub lone_sleeps: bool,
    /// Whether its agents have so many timers and threads that they keep a timetable.
    pub timetables: bool,
    /// Whether its agents that run in bulk go through chains of closures, and not through kernels.
    pub chains: bool,
}

#[derive(Debug)]
pub(crate) struct Variable {
    pub name: Arc<str>,
    pub symbol: Symbol,
    pub ty: Type,
    /// Its first column among those of its width. A vector has one for each component.
    pub column: u32,
    pub parameter: bool,
    pub initial: Option<Address>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Public {
    Variable(u32),
    State(StateIndex),
}

impl Public {
    /// Stands for a variable's name and type, or with no type a state's name. So what another library
    /// has under the same name is only read if it is of the same type.
    pub fn key(module: &Module, name: &str, ty: Option<Type>) -> Symbol {
        Symbol(Symbol::of(name).0 ^ ty.map_or(0, |ty| module.fingerprint(ty)))
    }
}

/// How much each agent stores.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Layout {
    pub narrow_columns: u32,
    pub wide_columns: u32,
    /// The run state of the machine and one top-level state.
    pub frame: Extent,
    /// The start of `frame` that belongs to the machine itself, and stays when the rest is paused.
    pub machine: Extent,
    pub history: u32,
    pub counters: u32,
}

/// An amount of run state, or an offset into it.
///
/// States that cannot be active together share their space, like the members of a union. So an
/// agent costs as much as the widest set of states that it can be in, not as all of them.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Extent {
    pub tracks: u32,
    pub timers: u32,
    pub threads: u32,
    pub locals: u32,
}

impl Extent {
    pub fn max(self, other: Self) -> Self {
        Self {
            tracks: self.tracks.max(other.tracks),
            timers: self.timers.max(other.timers),
            threads: self.threads.max(other.threads),
            locals: self.locals.max(other.locals),
        }
    }
}
