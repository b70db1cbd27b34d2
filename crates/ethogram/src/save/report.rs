//! What a load or a reload had to change.

use std::collections::HashMap;
use std::fmt;
use std::sync::Arc;

use crate::diagnostic::printable;
use crate::value::Agent;

/// The report of a load or a reload, or a [forecast](crate::Machines::diff) of one. Its `Display` has a line for each adjustment.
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
    note: Note,
    machine: Arc<str>,
    file: Option<Arc<str>>,
    agents: Vec<Agent>,
}

/// An adjustment, apart from whom it is done to.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Note {
    kind: AdjustmentKind,
    state: Option<Arc<str>>,
    name: Arc<str>,
    /// Which timer, statement, local or field of the subject it is about.
    detail: Option<Arc<str>>,
    advice: Option<Arc<str>>,
    is_loss: bool,
    /// If not, it depends on what the agent has done or will do outside its label.
    is_certain: bool,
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
    /// A label has nothing in common with what it was, or is a new default one, and runs from its
    /// start.
    LabelStarted,
    /// A running label is gone.
    LabelLost,
    /// An active state has a new `after`, which counts from now.
    TimerStarted,
    /// An `after` or a `when` that was counting is gone.
    TimerLost,
    /// A variable or `shared` value is new, has another type, or held a variant that is gone. It
    /// has its default.
    VariableReset,
    /// A variable or `shared` value is gone.
    VariableLost,
    /// A history state has forgotten what it remembered.
    HistoryLost,
    /// A `choose`, or an arm of one, is gone with its streak or drought.
    CountersLost,
    /// Mail or a deferred event is dropped: its event is gone, a field has no value, or it was for an
    /// agent that did not come along.
    EventLost,
    /// A queued push was for a state or a label that is gone.
    PushLost,
    /// A handle was of an agent that did not come along, and now means no agent.
    HandleLost,
    /// The machine declares another group, and its agents have moved there.
    GroupChanged,
    /// The wait at which a label stood is gone. It goes on after the last statement that it had
    /// passed.
    WaitLost,
    /// A statement that had run is now ahead of a label, or one that the label had passed is now in
    /// code that can still run.
    StatementRepeated,
    /// A statement that was still to run is now behind a label, or one that was ahead of the label is
    /// now in code that may not run again.
    StatementSkipped,
    /// An `all` or a `race` has a new branch, which starts now.
    BranchStarted,
    /// A label needs a local that could not be kept, or whose initialiser cannot be run now.
    LocalReset,
    /// A local of a label, or the laps of a loop, are gone.
    LocalLost,
    /// A field of an event that was on its way is gone, or has another type and gets its default.
    FieldLost,
    /// A `force` that was on its way was to a state that is gone.
    ForceLost,
    /// An `int` has become a `float`, which cannot hold it exactly.
    ValueRounded,
    /// The save does not tell what something has become, and the likeliest meaning was taken.
    Guessed,
    /// A kept context had a field that its type no longer has.
    ContextFieldLost,
    /// Something inside a collection is gone: a field of a record, or an entry with a variant that is
    /// gone. The rest is kept.
    PartLost,
    /// A machine is gone, and its agents were [dropped](crate::World::drop_if_removed). They are
    /// listed by the handles that they had.
    MachineLost,
}

impl Adjustment {
    /// What was done.
    pub fn kind(&self) -> AdjustmentKind {
        self.note.kind
    }

    /// The agents' machine, by its present name. It is empty for what belongs to a library or
    /// a world, such as a `shared` value.
    pub fn machine(&self) -> &str {
        &self.machine
    }

    /// The name of the state, variable, event or group. A label or a state's data is named like
    /// `Patrol.laps`, and a timer or a `choose` by the state or function that holds it.
    pub fn subject(&self) -> String {
        self.note.subject()
    }

    /// In a forecast, the old file that declares the machine, event or `shared` value.
    pub fn file(&self) -> Option<&str> {
        self.file.as_deref()
    }

    /// To whom, in spawn order. A forecast has no agents.
    pub fn agents(&self) -> &[Agent] {
        &self.agents
    }

    /// Whether something that an agent had, or was about to do, is lost, repeated or skipped. If
    /// not, the agent has only gained something, such as a new variable or timer.
    pub fn is_loss(&self) -> bool {
        self.note.is_loss
    }

    /// In a forecast, what to do about it, such as the `was` for what looks like a rename.
    pub fn advice(&self) -> Option<&str> {
        self.note.advice.as_deref()
    }
}

/// One line, such as ``Guard: state `Hurt` is lost (3 agents)``.
impl fmt::Display for Adjustment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (machine, note) = (&self.machine, &self.note);
        let colon = if machine.is_empty() { "" } else { ": " };
        f.write_str(&printable::message(&match self.agents.len() {
            0 => format!("{machine}{colon}{note}"),
            1 => format!("{machine}{colon}{note} (1 agent)"),
            count => format!("{machine}{colon}{note} ({count} agents)"),
        }))
    }
}

impl fmt::Display for Note {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        use AdjustmentKind::*;
        let (it, detail) = (self.subject(), self.detail.as_deref().unwrap_or_default());
        match self.kind {
            StateLost => write!(f, "state `{it}` is lost"),
            StateEntered => write!(f, "state `{it}` is entered"),
            StateResumed => write!(f, "state `{it}` is resumed"),
            LabelStarted => write!(f, "label `{it}` runs from its start"),
            LabelLost => write!(f, "label `{it}` is lost"),
            TimerStarted => write!(f, "the new timer `{detail}` of `{it}` is started"),
            TimerLost => write!(f, "the timer `{detail}` of `{it}` is lost"),
            VariableReset if self.is_loss => {
                write!(f, "variable `{it}` loses its value, and gets its default")
            }
            VariableReset => write!(f, "the new variable `{it}` gets its default"),
            VariableLost => write!(f, "variable `{it}` is lost"),
            HistoryLost => write!(f, "history `{it}` is forgotten"),
            CountersLost => write!(f, "a `choose` in `{it}` loses a streak or a drought"),
            EventLost if detail.is_empty() => write!(f, "event `{it}` is dropped"),
            EventLost => write!(f, "event `{it}` is dropped, with no value for `{detail}`"),
            PushLost => write!(f, "a queued push of `{it}` is dropped"),
            HandleLost => write!(f, "a handle in `{it}` now means no agent"),
            ContextFieldLost => write!(f, "the context's field `{it}` is lost"),
            GroupChanged => write!(f, "group `{it}` is joined"),
            WaitLost => write!(f, "label `{it}` loses its wait at `{detail}`, and goes on"),
            StatementRepeated if !self.is_certain => write!(f, "label `{it}` may repeat {detail}"),
            StatementSkipped if !self.is_certain => write!(f, "label `{it}` may skip {detail}"),
            StatementRepeated => write!(f, "label `{it}` repeats {detail}"),
            StatementSkipped => write!(f, "label `{it}` skips {detail}"),
            BranchStarted => write!(f, "label `{it}` starts the new branch `{detail}`"),
            LocalReset => write!(f, "label `{it}` resets {detail}"),
            LocalLost => write!(f, "label `{it}` loses {detail}"),
            FieldLost => write!(f, "the field `{it}` of an event is lost"),
            PartLost => write!(f, "`{it}` loses a field or an entry"),
            ForceLost => write!(f, "a `force` to `{it}` is dropped"),
            ValueRounded => write!(f, "a large `int` in `{it}` is rounded to a `float`"),
            MachineLost => write!(f, "machine `{it}` is gone, and its agents are dropped"),
            Guessed => write!(f, "in `{it}`, it is a guess that {detail}"),
        }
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

impl Note {
    pub fn new(kind: AdjustmentKind, (state, name): Subject<'_>) -> Self {
        let (state, name) = (state.cloned(), name.clone());
        Self { kind, state, name, detail: None, advice: None, is_loss: false, is_certain: true }
            .with_kind(kind)
    }

    pub fn with_kind(&self, kind: AdjustmentKind) -> Self {
        use AdjustmentKind::*;
        let is_gain = matches!(
            kind,
            StateEntered
                | StateResumed
                | TimerStarted
                | BranchStarted
                | GroupChanged
                | ValueRounded
        );
        Self { kind, is_loss: !is_gain, detail: None, ..self.clone() }
    }

    pub fn about(self, detail: &Arc<str>) -> Self {
        Self { detail: Some(detail.clone()), ..self }
    }

    /// For a kind that is mostly a loss, when it is only what an addition needs.
    pub fn harmless(self) -> Self {
        Self { is_loss: false, ..self }
    }

    pub fn uncertain(self) -> Self {
        Self { is_certain: false, ..self }
    }

    pub fn advise(self, advice: Option<String>) -> Self {
        Self { advice: advice.map(Arc::from), ..self }
    }

    fn subject(&self) -> String {
        let with_state = |state| format!("{state}.{}", self.name);
        self.state.as_ref().map_or_else(|| self.name.to_string(), with_state)
    }
}

/// The addresses of the names in a note, and of its machine's.
type Addresses = (AdjustmentKind, bool, [Option<*const u8>; 4]);

#[derive(Default)]
pub(super) struct Reporter {
    pub migration: Migration,
    /// The [file](Adjustment::file) of what is added next.
    pub file: Option<Arc<str>>,
    positions: HashMap<(Arc<str>, Note), usize>,
    /// A note that comes again is known by address, so that an agent costs the same however long the
    /// names are. The copies keep those addresses from being used again.
    known: HashMap<Addresses, (usize, Arc<str>, Note)>,
}

impl Reporter {
    pub fn add(&mut self, machine: &Arc<str>, note: &Note, agent: Option<Agent>) {
        let adjustments = &mut self.migration.adjustments;
        let names = [Some(machine), note.state.as_ref(), Some(&note.name), note.detail.as_ref()];
        let addresses = (note.kind, note.is_loss, names.map(|it| it.map(|it| it.as_ptr())));
        let (position, ..) = self.known.entry(addresses).or_insert_with(|| {
            let (machine, note) = (machine.clone(), note.clone());
            let position =
                *self.positions.entry((machine.clone(), note.clone())).or_insert_with(|| {
                    adjustments.push(Adjustment {
                        note: note.clone(),
                        machine: machine.clone(),
                        file: self.file.clone(),
                        agents: Vec::new(),
                    });
                    adjustments.len() - 1
                });
            (position, machine, note)
        });
        let agents = &mut adjustments[*position].agents;
        agents.extend(agent.filter(|agent| agents.last() != Some(agent)));
    }

    pub fn note(
        &mut self,
        kind: AdjustmentKind,
        machine: &Arc<str>,
        subject: Subject<'_>,
        agent: Option<Agent>,
    ) {
        self.add(machine, &Note::new(kind, subject), agent);
    }
}
