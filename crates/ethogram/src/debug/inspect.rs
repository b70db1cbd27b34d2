//! All that one agent is doing.
//!
//! It is read from what a save would hold of the agent. That is complete by its own tests, and does
//! not change with the engine's layout.

use serde::Serialize;

use super::protocol::{Line, brief, id};
use crate::host::Context;
use crate::library::Machine;
use crate::program::{Definition, SiteKind, Trigger, Unit};
use crate::save::model::{self, Countdown, Deadline, Model, Part, Waiting};
use crate::source::Span;
use crate::trace::Names;
use crate::value::{Type, Value};
use crate::world::{AgentView, Engine, Status};

/// The letters that are listed. An agent may have thousands.
const LETTERS: usize = 100;

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub(super) struct Inspection {
    id: String,
    name: String,
    machine: String,
    group: String,
    status: &'static str,
    fault: Option<String>,
    /// The machine itself, then its active states in source order.
    active: Vec<State>,
    /// What is below them on the stack, highest first.
    paused: Vec<Vec<State>>,
    variables: Vec<Variable>,
    mail: Vec<Letter>,
    unlisted_mail: usize,
}

impl Inspection {
    /// A measure of its size.
    pub fn items(&self) -> usize {
        let states = self.active.iter().chain(self.paused.iter().flatten());
        // A text or a collection is shown whole.
        let values = self.variables.iter().map(|it| 1 + it.value.len() / 100);
        states.map(|it| 1 + it.waits.len()).chain(values).sum::<usize>() + self.mail.len()
    }

    /// The name and the value of a variable.
    pub fn value(&self, index: usize) -> Option<(&str, &str)> {
        self.variables.get(index).map(|it| (&*it.name, &*it.value))
    }
}

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(rename = "RunningState"))]
struct State {
    name: String,
    depth: usize,
    place: Line,
    elapsed: String,
    waits: Vec<Wait>,
}

/// A label or a branch of one that stands still, or a transition that counts time.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
struct Wait {
    kind: &'static str,
    label: Option<String>,
    /// The first line of what was written there.
    source: Option<String>,
    /// The event or the host action that is awaited.
    subject: Option<String>,
    place: Line,
    left: Option<String>,
    locals: Vec<(String, String)>,
}

/// A value that can be changed, with what a form needs to know of its type.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Variable {
    name: String,
    #[serde(rename = "type")]
    ty: String,
    value: String,
    variants: Vec<String>,
}

impl Variable {
    /// The type is one of the machine's library.
    pub fn of<C: Context + ?Sized>(
        machine: &Machine<C>,
        name: &str,
        ty: Type,
        value: String,
    ) -> Self {
        Self::new(&machine.definition.unit, name, ty, value)
    }

    fn new(unit: &Unit, name: &str, ty: Type, value: String) -> Self {
        let variants = super::catalogue::variants(unit, ty);
        Self { name: name.into(), ty: unit.type_name(ty), value, variants }
    }
}

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
struct Letter {
    kind: &'static str,
    text: String,
    /// The receiver of delayed mail, or the state that keeps a deferred event.
    party: Option<String>,
    left: Option<String>,
}

/// The moment from which times are counted. For a paused state it is that of the pause.
#[derive(Clone, Copy)]
struct Moment {
    now: i64,
    base: i64,
    tick: i64,
}

impl Moment {
    fn until(self, deadline: Deadline) -> String {
        match deadline {
            Deadline::Time(time) => span(time.saturating_sub(self.base)),
            Deadline::Tick(tick) => match tick.saturating_sub(self.tick).max(0) {
                1 => "1 tick".into(),
                ticks => format!("{ticks} ticks"),
            },
        }
    }
}

/// To the nearest millisecond.
pub(super) fn span(nanoseconds: i64) -> String {
    const MILLISECOND: i64 = 1_000_000;
    let rounded = nanoseconds.max(0).saturating_add(MILLISECOND / 2) / MILLISECOND * MILLISECOND;
    Value::Duration(rounded).to_string()
}

pub(super) fn status(status: Status) -> &'static str {
    match status {
        Status::Starting => "starting",
        Status::Running => "running",
        Status::Ended => "ended",
        Status::Faulted => "faulted",
        Status::Despawned => "despawned",
    }
}

struct Inspector<'a> {
    engine: &'a Engine,
    definition: &'a Definition,
    model: &'a Model,
    /// The site of each wait that the model refers to.
    sites: &'a [u32],
    present: Moment,
}

pub(super) fn inspect(engine: &Engine, view: AgentView<'_>) -> Option<Inspection> {
    let definition = engine.definition(engine.locate(view.agent()).ok()?);
    let (model, sites) = &crate::save::model_of(engine, view.agent());
    let (agent, clock) = (model.agents.first()?, model.groups.first()?.clock);
    let present = Moment { now: clock.now, base: clock.now, tick: clock.tick };
    let inspector = Inspector { engine, definition, model, sites, present };

    let active = std::iter::once(&agent.machine).chain(&agent.active);
    let paused = agent.parts.iter().filter_map(|part| match *part {
        Part::Paused { ref entries, now, base, tick } => {
            Some(entries.iter().map(|it| inspector.state(it, Moment { now, base, tick })).collect())
        }
        _ => None,
    });
    let declared = definition.program().variables.iter();
    let variables = declared.zip(view.variables()).map(|(declared, (name, value))| {
        Variable::new(&definition.unit, name, declared.ty, engine.common.show(&value))
    });
    let mut letters = agent.parts.iter().filter_map(|part| inspector.letter(part));
    Some(Inspection {
        id: id(view.agent()),
        name: brief(view.name()),
        machine: view.machine().into(),
        group: brief(view.group()),
        status: status(view.status()),
        fault: view.fault().map(brief),
        active: active.map(|entry| inspector.state(entry, present)).collect(),
        paused: paused.collect(),
        variables: variables.collect(),
        mail: letters.by_ref().take(LETTERS).collect(),
        unlisted_mail: letters.count(),
    })
}

impl Inspector<'_> {
    fn state(&self, entry: &model::Entry, moment: Moment) -> State {
        let (program, index) = (self.definition.program(), entry.state as usize);
        let state = &program.states[index];
        let moment = if state.keep_time { self.present } else { moment };
        let parent = |&it: &usize| (it != 0).then(|| program.states[it].parent.into());
        let threads = entry.threads.iter().map(|it| self.thread(it, moment));
        let timers = entry.timers.iter().filter_map(|&(timer, it)| self.timer(timer, it, moment));
        State {
            name: state.name.to_string(),
            depth: std::iter::successors(Some(index), parent).count() - 1,
            place: self.line(self.definition.typed().states[index].span),
            elapsed: span(moment.now.saturating_sub(entry.entered)),
            waits: threads.chain(timers).collect(),
        }
    }

    fn thread(&self, thread: &model::Thread, moment: Moment) -> Wait {
        let (program, index) = (self.definition.program(), self.sites[thread.wait as usize]);
        let site = program.site(index);
        let label = &program.state(site.state).labels[site.label as usize];
        let (kind, left) = match thread.waiting {
            Waiting::Starting | Waiting::Ready(_) => ("ready", None),
            Waiting::Sleep(deadline) => ("sleep", Some(moment.until(deadline))),
            Waiting::Event => ("event", None),
            Waiting::Poll => ("poll", None),
            Waiting::Action { .. } => ("action", None),
            Waiting::Branches => ("branches", None),
        };
        let subject = match site.kind {
            SiteKind::Event { event, .. } => self.definition.unit.event(event).map(|it| &it.name),
            SiteKind::Action { index, .. } => {
                Some(&self.definition.unit.module.externs[index as usize].name)
            }
            _ => None,
        };
        // The names with a `#` are the compiler's own.
        let names =
            program.live_locals(index).into_iter().map(|it| &program.locals[it as usize].name);
        let locals = names.zip(&thread.locals).filter(|it| !it.0.starts_with('#'));
        Wait {
            kind,
            label: Some(brief(&label.name)),
            subject: subject.map(brief),
            left,
            locals: locals.map(|(name, &value)| (brief(name), self.value(value))).collect(),
            ..self.wait_at(site.span)
        }
    }

    fn timer(&self, timer: u32, countdown: Countdown, moment: Moment) -> Option<Wait> {
        let (kind, deadline) = match countdown {
            Countdown::Running(deadline) => ("after", deadline),
            Countdown::Kept(deadline) => ("held", deadline),
            Countdown::Counting(deadline) => ("when", deadline),
            Countdown::Spent => return None,
        };
        let transitions = self.definition.program().transitions.iter();
        let mut timed = transitions
            .filter(|it| matches!(it.trigger, Trigger::After { .. } | Trigger::Watch { .. }));
        let span = timed.nth(timer as usize)?.span;
        Some(Wait { kind, left: Some(moment.until(deadline)), ..self.wait_at(span) })
    }

    fn wait_at(&self, span: Span) -> Wait {
        let source = self.definition.unit.module.sources.excerpt(span);
        let source = source.and_then(|it| it.lines().next()).map(brief);
        let (place, locals) = (self.line(span), Vec::new());
        Wait { kind: "", label: None, source, subject: None, place, left: None, locals }
    }

    fn letter(&self, part: &Part) -> Option<Letter> {
        let state = |index: u32| brief(&self.definition.program().states[index as usize].name);
        let left = |deadline| self.present.until(deadline);
        let (kind, text, party, left) = match *part {
            Part::Mail(ref message) => ("mail", self.message(message), None, None),
            Part::Force { state, .. } => {
                ("mail", brief(format_args!("force {}", self.text(state))), None, None)
            }
            Part::Delayed { ref message, to, deadline } => {
                let to = self.value(model::Value::Agent(Some(to)));
                ("delayed", self.message(message), Some(to), Some(left(deadline)))
            }
            Part::Deferred { ref message, keeper, expiry } => {
                ("deferred", self.message(message), Some(state(keeper)), expiry.map(left))
            }
            Part::QueuedPush { state: pushed, .. } => ("queued", state(pushed), None, None),
            _ => return None,
        };
        Some(Letter { kind, text, party, left })
    }

    fn message(&self, message: &model::Message) -> String {
        let name = self.text(message.event);
        match Vec::from_iter(message.payload.iter().map(|&it| self.value(it))).join(", ") {
            _ if message.payload.is_empty() => brief(name),
            payload => brief(format_args!("{name}({payload})")),
        }
    }

    fn value(&self, value: model::Value) -> String {
        brief(self.engine.common.show(&self.unpacked(value)))
    }

    fn unpacked(&self, value: model::Value) -> Value {
        let entry = |&[key, value]: &[model::Value; 2]| (self.unpacked(key), self.unpacked(value));
        match value {
            model::Value::Nothing => Value::Nothing,
            model::Value::Bool(it) => Value::Bool(it),
            model::Value::Int(it) => Value::Int(it),
            model::Value::Float(it) => Value::Float(it),
            model::Value::Duration(it) => Value::Duration(it),
            model::Value::Vec2(it) => Value::Vec2(it),
            model::Value::Vec3(it) => Value::Vec3(it),
            model::Value::Text(it) => Value::Text(self.text(it).into()),
            model::Value::Agent(it) => Value::Agent(it.map(Into::into)),
            model::Value::Collection(it) => match &self.model.collections()[it as usize] {
                model::Collection::List(items) => {
                    Value::List(items.iter().map(|&it| self.unpacked(it)).collect())
                }
                model::Collection::Map(entries) => Value::Map(entries.iter().map(entry).collect()),
                model::Collection::Record(fields) => Value::record(
                    fields.iter().map(entry).map(|(name, value)| (name.to_string(), value)),
                ),
            },
        }
    }

    fn text(&self, position: u32) -> &str {
        &self.model.texts[position as usize]
    }

    fn line(&self, span: Span) -> Line {
        self.definition.unit.module.sources.place(span).into()
    }
}
