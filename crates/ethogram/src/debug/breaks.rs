//! What a studio has a world stop at. A tick is never cut short: the world stops before the next.
//!
//! A break goes by names and texts, not by the numbers of lines, so that it holds through an edit of the text.

use std::cmp::Ordering;
use std::collections::HashSet;
use std::fmt;

use serde::{Deserialize, Serialize};

use super::journal::with_journal;
use super::protocol::{self, brief};
use super::{read_value, show_value};
use crate::host::Lent;
use crate::name::Key;
use crate::outline::{StateOutline, TransitionOutline};
use crate::program::Definition;
use crate::runtime::World;
use crate::source::SourceFile;
use crate::trace::{Record, RecordKind};
use crate::value::{Agent, Value};
use crate::world::AgentView;

/// An occasion to stop, in the agents of one machine and of its heirs.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(deny_unknown_fields)]
pub struct Break {
    machine: String,
    /// `None` is any of them.
    pub agent: Option<String>,
    on: Occasion,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(tag = "kind", rename_all = "snake_case", deny_unknown_fields)]
enum Occasion {
    Enter {
        state: String,
    },
    /// With no `state` it is one of the machine's own, and with no `target` a `pop` or the like.
    Transition {
        state: Option<String>,
        trigger: String,
        target: Option<String>,
    },
    /// A `log` or an `await` at the `nth` line that reads `text`, in a file of this name in any folder.
    Line {
        file: String,
        text: String,
        nth: usize,
    },
    /// When the comparison becomes true.
    Value {
        variable: String,
        comparison: Comparison,
        value: String,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
enum Comparison {
    #[serde(rename = "==")]
    Equal,
    #[serde(rename = "!=")]
    Unequal,
    #[serde(rename = "<")]
    Less,
    #[serde(rename = ">")]
    Greater,
}

impl Break {
    fn is_for(&self, agent: Agent) -> bool {
        self.agent.as_ref().is_none_or(|id| protocol::agent(id) == Ok(agent))
    }

    pub(super) fn is_met_by(&self, record: &Record<'_>) -> bool {
        record.definition.is_a(&self.machine)
            && self.is_for(record.agent())
            && match &self.on {
                Occasion::Enter { state } => {
                    matches!(record.kind(), RecordKind::Enter | RecordKind::Set)
                        && record.state() == Some(state)
                }
                Occasion::Transition { .. } if record.kind() == RecordKind::Refused => false,
                Occasion::Transition { .. } => {
                    let Some(place) = record.cause().and_then(|it| it.place()) else {
                        return false;
                    };
                    self.transitions(record.definition).any(|it| it.place() == place)
                }
                Occasion::Line { .. } => {
                    let is_deed =
                        matches!(record.kind(), RecordKind::Log | RecordKind::ActionStart);
                    let place = record.place().filter(|_| is_deed);
                    place.is_some_and(|it| {
                        self.lines(record.definition).any(|own| own == (it.file(), it.line()))
                    })
                }
                Occasion::Value { .. } => false,
            }
    }

    fn lines<'a>(&'a self, definition: &'a Definition) -> impl Iterator<Item = (&'a str, u32)> {
        definition.unit.module.sources.files.iter().filter_map(|source| {
            match (&self.on, &**source) {
                (
                    Occasion::Line { file, text: wanted, nth },
                    SourceFile::Text { name, text, .. },
                ) if name.rsplit(['/', '\\']).next() == Some(file) => {
                    let mut found = text.lines().zip(1..).filter(|it| it.0.trim() == wanted);
                    Some((&**name, found.nth(*nth)?.1))
                }
                _ => None,
            }
        })
    }

    /// Code may ask for the same change in many places.
    fn transitions<'a>(
        &'a self,
        definition: &'a Definition,
    ) -> Box<dyn Iterator<Item = TransitionOutline<'a>> + 'a> {
        let Occasion::Transition { state, trigger, target } = &self.on else {
            return Box::new(std::iter::empty());
        };
        let is_meant = move |it: &TransitionOutline<'_>| {
            it.trigger() == trigger && it.targets().last().map(|it| it.name()) == target.as_deref()
        };
        let owner = find_state(definition, state.as_deref());
        Box::new(owner.into_iter().flat_map(|it| it.transitions()).filter(is_meant))
    }

    /// Why it can never be met. Of a machine that has had no agent, nothing is known.
    pub(super) fn flaw<H: Lent + ?Sized>(&self, world: &World<H>) -> Option<String> {
        if self.agent.as_ref().is_some_and(|id| protocol::view(world, id).is_none()) {
            return Some("its agent is gone".into());
        }
        let definition = self.definition(world)?;
        match &self.on {
            Occasion::Enter { state } => find_state(definition, Some(state))
                .is_none()
                .then(|| brief(format_args!("what runs has no state `{state}`"))),
            Occasion::Transition { .. } => {
                let is_missing = self.transitions(definition).next().is_none();
                is_missing.then(|| "what runs has no such transition".into())
            }
            Occasion::Line { .. } => {
                self.lines(definition).next().is_none().then(|| "what runs has no such line".into())
            }
            Occasion::Value { .. } => self.test(world)?.err().map(brief),
        }
    }

    fn definition<'a, H: Lent + ?Sized>(&self, world: &'a World<H>) -> Option<&'a Definition> {
        let mut definitions = world.engine.tables.iter().rev().map(|it| &it.definition);
        definitions.find(|it| it.is_a(&self.machine))
    }

    /// `None`, unless it is on a value.
    fn test<H: Lent + ?Sized>(&self, world: &World<H>) -> Option<Result<Test<'_>, String>> {
        let Occasion::Value { variable, comparison, value } = &self.on else { return None };
        let definition = self.definition(world)?;
        let declared = definition.find_variable(Key::of(variable));
        Some(declared.map_err(|error| error.to_string()).and_then(|(_, declared)| {
            let bound = read_value(world, &definition.unit.module.shape(declared.ty), value)?;
            let is_ordered = matches!(comparison, Comparison::Less | Comparison::Greater);
            if is_ordered && order(&bound, &bound).is_none() {
                return Err(format!("`{comparison}` compares numbers and times"));
            }
            Ok(Test { variable, comparison: *comparison, bound })
        }))
    }
}

/// `None` is the machine itself.
fn find_state<'a>(definition: &'a Definition, name: Option<&str>) -> Option<StateOutline<'a>> {
    let mut states = StateOutline::all_of(definition);
    let machine = states.next();
    name.map_or(machine, |name| states.find(|it| it.name() == name))
}

struct Test<'a> {
    variable: &'a str,
    comparison: Comparison,
    bound: Value,
}

impl Test<'_> {
    /// The agent's value, if it passes.
    fn passed_by(&self, agent: &AgentView<'_>) -> Option<Value> {
        agent.get(self.variable).ok().filter(|value| match self.comparison {
            Comparison::Equal => *value == self.bound,
            Comparison::Unequal => *value != self.bound,
            Comparison::Less => order(value, &self.bound) == Some(Ordering::Less),
            Comparison::Greater => order(value, &self.bound) == Some(Ordering::Greater),
        })
    }
}

fn order(one: &Value, other: &Value) -> Option<Ordering> {
    match (one, other) {
        (Value::Int(a), Value::Int(b)) | (Value::Duration(a), Value::Duration(b)) => Some(a.cmp(b)),
        (Value::Float(a), Value::Float(b)) => a.partial_cmp(b),
        _ => None,
    }
}

impl fmt::Display for Comparison {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Equal => "==",
            Self::Unequal => "!=",
            Self::Less => "<",
            Self::Greater => ">",
        })
    }
}

/// Takes the place of a world's breaks. A comparison that is true already must first become false.
pub(super) fn set<H: Lent + ?Sized>(world: &World<H>, breaks: Vec<Break>) {
    let was_muted = with_journal(world, |journal| {
        journal.breaks = breaks;
        std::mem::replace(&mut journal.is_muted, true)
    });
    check_values(world);
    with_journal(world, |journal| journal.is_muted = was_muted);
}

/// Meets the breaks whose comparison has become true since the last call. Call it between ticks.
pub fn check_values<H: Lent + ?Sized>(world: &World<H>) {
    with_journal(world, |journal| {
        let (mut passing, mut met) = (HashSet::new(), None);
        for (index, wanted) in journal.breaks.iter().enumerate() {
            let Some(Ok(test)) = wanted.test(world) else { continue };
            for agent in
                world.agents().filter(|it| it.is_a(&wanted.machine) && wanted.is_for(it.agent()))
            {
                let Some(value) = test.passed_by(&agent) else { continue };
                passing.insert((index, agent.agent()));
                if met.is_none() && !journal.passing.contains(&(index, agent.agent())) {
                    let Test { variable, comparison, bound } = &test;
                    let text = format!("{variable} = {}", show_value(world, &value));
                    let cause = format!("{variable} {comparison} {}", show_value(world, bound));
                    met = Some((agent, text, cause));
                }
            }
        }
        journal.passing = passing;
        if let Some((agent, text, cause)) = met {
            let tick = super::answer::clock(&world.engine).tick as u64;
            journal.stop_at_value(&agent, tick, &text, &cause);
        }
    });
}
