//! What a load or a reload had to change.

use std::collections::HashMap;
use std::fmt;
use std::sync::Arc;

use crate::diagnostic::printable;
use crate::value::Agent;

/// The report of a load or a reload. Its `Display` has a line for each adjustment.
#[derive(Clone, Debug, Default)]
pub struct Migration {
    adjustments: Vec<Adjustment>,
    pub(super) agents: Vec<(Agent, Agent)>,
}

impl Migration {
    /// Whether every agent goes on exactly as it was.
    pub fn is_empty(&self) -> bool {
        self.adjustments.is_empty()
    }

    /// What did not carry over as it was.
    pub fn adjustments(&self) -> &[Adjustment] {
        &self.adjustments
    }

    /// The handle that each agent had, and the one that it has now, in spawn order. They differ
    /// only after [`World::load_agents`](crate::World::load_agents).
    pub fn agents(&self) -> impl ExactSizeIterator<Item = (Agent, Agent)> {
        self.agents.iter().copied()
    }
}

/// One thing that a migration did, with all the agents that it was done to.
#[derive(Clone, Debug)]
pub struct Adjustment {
    kind: AdjustmentKind,
    machine: Arc<str>,
    state: Option<Arc<str>>,
    name: Arc<str>,
    agents: Vec<Agent>,
}

/// What an [`Adjustment`] was.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum AdjustmentKind {
    /// An active or paused state is gone, or can no longer be active beside the others. It ran no
    /// `exit` hook.
    StateLost,
    /// A state was entered, in place of a lost one or as a new part of an active one.
    StateEntered,
    /// A paused state was resumed, since all that was above it is lost.
    StateResumed,
    /// A label has changed, or is a new default one, and runs from its start.
    LabelStarted,
    /// A running label is gone.
    LabelLost,
    /// An active state has a new `after`, which counts from now.
    TimerStarted,
    /// An `after` or a `when` that was counting is gone, or has another target.
    TimerLost,
    /// A variable or `shared` value is new, has another type, or held a variant that is gone. It
    /// has its default.
    VariableReset,
    /// A variable is gone.
    VariableLost,
    /// A history state has forgotten what it remembered.
    HistoryLost,
    /// A `choose` has moved or has other arms, and its streaks and droughts count from nothing.
    CountersLost,
    /// A deferred event no longer fits its declaration, or delayed mail was for an agent that did
    /// not come along.
    EventLost,
    /// A queued push was for a state or a label that is gone.
    PushLost,
    /// A handle was of an agent that did not come along, and now means no agent.
    HandleLost,
    /// The machine declares another group, and its agents have moved there.
    GroupChanged,
    /// A kept context had a field that its type no longer has.
    ContextFieldLost,
    /// A machine is gone, and its agents were [dropped](crate::World::drop_if_removed). They are
    /// listed by the handles that they had.
    MachineLost,
}

impl Adjustment {
    /// What was done.
    pub fn kind(&self) -> AdjustmentKind {
        self.kind
    }

    /// The agents' machine, by its present name. It is empty for a `shared` value.
    pub fn machine(&self) -> &str {
        &self.machine
    }

    /// The name of the state, variable, event or group. A label or a state's data is named like
    /// `Patrol.laps`, and a timer or a `choose` by the state or function that holds it.
    pub fn subject(&self) -> String {
        self.state
            .as_ref()
            .map_or_else(|| self.name.to_string(), |it| format!("{it}.{}", self.name))
    }

    /// To whom, in spawn order.
    pub fn agents(&self) -> &[Agent] {
        &self.agents
    }
}

/// One line, such as ``Guard: state `Hurt` is lost (3 agents)``.
impl fmt::Display for Adjustment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        use AdjustmentKind::*;
        let (before, after) = match self.kind {
            StateLost => ("state", "is lost"),
            StateEntered => ("state", "is entered"),
            StateResumed => ("state", "is resumed"),
            LabelStarted => ("label", "runs from its start"),
            LabelLost => ("label", "is lost"),
            TimerStarted => ("a new timer of", "is started"),
            TimerLost => ("a timer of", "is lost"),
            VariableReset => ("variable", "gets its default"),
            VariableLost => ("variable", "is lost"),
            HistoryLost => ("history", "is forgotten"),
            CountersLost => ("a `choose` in", "counts afresh"),
            EventLost => ("event", "is dropped"),
            PushLost => ("a queued push of", "is dropped"),
            HandleLost => ("a handle in", "now means no agent"),
            GroupChanged => ("group", "is joined"),
            ContextFieldLost => ("the context's field", "is lost"),
            MachineLost => ("machine", "is gone, and its agents are dropped"),
        };
        let (machine, subject) = (&self.machine, self.subject());
        f.write_str(&printable::message(&match self.agents.len() {
            0 => format!("shared `{subject}` {after}"),
            1 => format!("{machine}: {before} `{subject}` {after} (1 agent)"),
            count => format!("{machine}: {before} `{subject}` {after} ({count} agents)"),
        }))
    }
}

impl fmt::Display for Migration {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, adjustment) in self.adjustments.iter().enumerate() {
            write!(f, "{}{adjustment}", if index == 0 { "" } else { "\n" })?;
        }
        Ok(())
    }
}

/// A name, perhaps after that of its state.
pub(super) type Subject<'a> = (Option<&'a Arc<str>>, &'a Arc<str>);

#[derive(Default)]
pub(super) struct Reporter {
    pub migration: Migration,
    /// Names are told apart by address, so that an agent costs the same however long they are.
    /// The adjustments keep them alive.
    positions: HashMap<(AdjustmentKind, [Option<*const u8>; 3]), usize>,
}

impl Reporter {
    pub fn note(
        &mut self,
        kind: AdjustmentKind,
        machine: &Arc<str>,
        (state, name): Subject<'_>,
        agent: Option<Agent>,
    ) {
        let adjustments = &mut self.migration.adjustments;
        let key = (kind, [Some(machine), state, Some(name)].map(|it| it.map(|it| it.as_ptr())));
        let position = *self.positions.entry(key).or_insert_with(|| {
            let (machine, state, name) = (machine.clone(), state.cloned(), name.clone());
            adjustments.push(Adjustment { kind, machine, state, name, agents: Vec::new() });
            adjustments.len() - 1
        });
        let agents = &mut adjustments[position].agents;
        agents.extend(agent.filter(|agent| agents.last() != Some(agent)));
    }
}
