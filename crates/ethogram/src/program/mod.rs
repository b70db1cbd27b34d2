//! A machine ready to run: flat tables and bytecode, with every name resolved to an index.

mod bare;
mod bytecode;
mod entry;
mod labels;
mod lookup;
mod origin;
mod route;
mod routine;
mod states;
mod turn;

use std::sync::Arc;

pub(crate) use bare::{BareState, BareTransition};
pub(crate) use bytecode::{Address, Input, Number, Op, Operand, Plain, Register, Registers, Sink};
pub(crate) use labels::{Choose, ChooseArm, Fork, LAPS, Local, MEMO, Site, SiteKind, Source, Step};
pub(crate) use origin::{Origin, Owner};
pub(crate) use route::{Change, Lanes, Route};
pub(crate) use routine::{Duty, DutyKind};
pub(crate) use states::{Defer, Delay, Label, Observer, State, Transition, Trigger, Triggered};
pub(crate) use turn::Part;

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

    pub fn find_machine(&self, name: &str) -> Result<u32, Error> {
        let names = || self.programs.iter().map(|program| &**program.name());
        let wanted = composed(name);
        let found = names().position(|machine| machine == wanted).map(|at| at as u32);
        found.ok_or_else(|| Error::unknown("the library", "machine", name, names()))
    }

    /// `word` as a value of type `ty`, if it is one. An `int` serves as a `float`, since a host
    /// such as Lua may not tell them apart.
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
    pub constants: Vec<Word>,
    /// Where each called function starts, by the number in its `Op::Call`.
    pub functions: Vec<Address>,
    /// The most registers that any hook, label or function needs.
    pub registers: usize,
    pub sites: Vec<Site>,
    pub steps: Vec<Step>,
    pub locals: Vec<Local>,
    pub chooses: Vec<Choose>,
    pub batch: Batch,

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
        let previous = |&local: &u32| self.locals[local as usize].previous;
        let mut live = Vec::from_iter(std::iter::successors(self.site(site).live, previous));
        live.reverse();
        live
    }

    #[inline]
    pub fn transition(&self, index: u32) -> &Transition {
        &self.transitions[index as usize]
    }

    #[inline]
    pub fn is_active(&self, lanes: &[StateIndex], state: StateIndex) -> bool {
        state == ROOT || lanes.get(self.state(state).lane as usize) == Some(&state)
    }

    /// Whether anything that a state declares is for the event.
    pub fn listens(&self, state: &State, event: Symbol) -> bool {
        let sites = state.labels.iter().flat_map(|label| label.sites.clone());
        state.handlers(event).next().is_some()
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
    /// A `when` with no target.
    pub watchers: bool,
    pub start_listeners: bool,
    pub finish_listeners: bool,
    /// A label, a final state or a listener for `FINISHED`, any of which can mark an entry.
    pub marks: bool,
    pub polling_states: bool,
    pub regions: bool,
    /// Whether a label can go from one sleep to the next with nothing else to be checked.
    pub quiet_sleeps: bool,
    /// Whether its steady agents go through routines of closures, and not through kernels.
    pub closure_routines: bool,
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
    pub lanes: u32,
    pub timers: u32,
    pub threads: u32,
    pub locals: u32,
}

impl Extent {
    pub fn max(self, other: Self) -> Self {
        Self {
            lanes: self.lanes.max(other.lanes),
            timers: self.timers.max(other.timers),
            threads: self.threads.max(other.threads),
            locals: self.locals.max(other.locals),
        }
    }
}
