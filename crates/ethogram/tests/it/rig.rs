//! Runs a script, and keeps its trace in a short notation.
//!
//! `+A` is an entry, `-A` an exit, `|A` a pause and `>A` a resume. A log is its text in quotes.
//! Events that are delivered, and spawns, are left out; all else is there in brackets.

use std::time::Duration;

use ethogram::{
    Agent, Error, ErrorKind, FromValue, IntoValue, Library, Machines, Message, Progress, Record,
    RecordKind, Ticket, TimeStep, World,
};

/// The host's data in a test: the trace so far, to which closures may add.
pub type Trace = Vec<String>;

pub fn note(record: &Record<'_>) -> Option<String> {
    let state = record.state().unwrap_or_default();
    Some(match record.kind() {
        RecordKind::Enter => format!("+{state}"),
        RecordKind::Exit => format!("-{state}"),
        RecordKind::Pause => format!("|{state}"),
        RecordKind::Resume => format!(">{state}"),
        RecordKind::Log => format!("'{}'", record.text().unwrap()),
        RecordKind::Spawn | RecordKind::Event => return None,
        _ => format!("[{record}]"),
    })
}

/// A world whose trace names each agent but the first.
pub fn observed_world(seed: u64) -> World<Trace> {
    let mut world = World::<Trace>::new(seed);
    let mut first = None;
    world.set_observer(move |trace, record| {
        let is_first = *first.get_or_insert(record.agent()) == record.agent();
        let owner = if is_first { String::new() } else { format!("{}:", record.name()) };
        trace.extend(note(record).map(|note| owner + &note));
    });
    world
}

pub fn library(source: &str) -> Library<Trace> {
    Library::parse("test.fsm", source).unwrap()
}

/// On one line, so that it leaves the line numbers of what follows alone.
const STOCK: &str = "event go; event back; event next; event hit(n: int); shared flag = false; \
    extern fn ask(name: text, answer: bool) -> bool; extern fn fail(); \
    extern action walk(to: int) -> int; extern action turn(polls: int) -> int; ";

/// The source, with the events and externs that most tests need.
///
/// `ask` notes `?name` and gives its answer, and `fail` is a host error. `walk` waits for its
/// ticket, and notes `~walk` when the host is told to cancel it. `turn` ends on its last poll.
pub fn stocked(source: &str) -> Library<Trace> {
    library(&format!("{STOCK}{source}"))
        .function("ask", |trace, _, (name, answer): (String, bool)| {
            trace.push(format!("?{name}"));
            answer
        })
        .function("fail", |_, _, ()| Err::<(), _>("it broke"))
        .action("walk", |_, _, _: i64| Progress::<i64>::Waiting)
        .on_cancel("walk", |trace, _| trace.push("~walk".into()))
        .action("turn", |_, cx, polls: i64| {
            let so_far = cx.memo().unwrap_or(0_i64);
            cx.set_memo(so_far + 1);
            if so_far == polls { Progress::Done(polls) } else { Progress::Running }
        })
}

/// An agent of a machine `M` with this body, from a [`stocked`] library.
#[track_caller]
pub fn machine(body: &str) -> Rig {
    Rig::linked(stocked(&format!("machine M {{ {body}\n}}")))
}

/// The same, once the trace of its start has been checked.
#[track_caller]
pub fn started(body: &str, start: &str) -> Rig {
    let mut rig = machine(body);
    assert_eq!(rig.take(), start);
    rig
}

pub struct Rig {
    pub world: World<Trace>,
    pub machines: Machines<Trace>,
    /// An agent of the first machine.
    pub agent: Agent,
    pub trace: Trace,
}

impl Rig {
    pub fn new(source: &str) -> Self {
        Self::linked(library(source))
    }

    pub fn linked(library: Library<Trace>) -> Self {
        let (machines, mut world, mut trace) =
            (library.link().unwrap(), observed_world(0), Vec::new());
        let agent = world.spawn(machines.iter().next().unwrap(), &mut trace).unwrap();
        Self { world, machines, agent, trace }
    }

    /// All that has happened since this was last asked.
    pub fn take(&mut self) -> String {
        std::mem::take(&mut self.trace).join(" ")
    }

    /// Makes a call on the world. A refusal or a fault is left for the trace to show.
    #[track_caller]
    pub fn host<T>(
        &mut self,
        call: impl FnOnce(&mut World<Trace>, Agent, &mut Trace) -> Result<T, Error>,
    ) -> String {
        if let Err(error) = call(&mut self.world, self.agent, &mut self.trace) {
            assert!(matches!(error.kind(), ErrorKind::Refused | ErrorKind::Fault), "{error}");
        }
        self.take()
    }

    #[track_caller]
    pub fn dispatch(&mut self, message: impl Message) -> String {
        self.host(|world, agent, trace| world.dispatch(agent, message, trace))
    }

    pub fn goto(&mut self, state: &str) -> String {
        self.host(|world, agent, trace| world.goto(agent, state, trace))
    }

    pub fn push(&mut self, state: &str) -> String {
        self.host(|world, agent, trace| world.push(agent, state, trace))
    }

    pub fn force(&mut self, state: &str) -> String {
        self.host(|world, agent, trace| world.force(agent, state, trace))
    }

    pub fn pop(&mut self) -> String {
        self.host(World::pop)
    }

    pub fn send(&mut self, message: impl Message) {
        self.world.send(self.agent, message).unwrap();
    }

    pub fn set(&mut self, variable: &str, value: impl IntoValue) {
        self.world.set(self.agent, variable, value).unwrap();
    }

    pub fn get<T: FromValue>(&self, variable: &str) -> T {
        self.world.get(self.agent, variable).unwrap()
    }

    /// Writes the stock `shared` value.
    pub fn flag(&mut self, value: bool) {
        self.world.set_shared("flag", value).unwrap();
    }

    pub fn active(&self) -> String {
        Vec::from_iter(self.world.agent(self.agent).unwrap().active()).join(" ")
    }

    /// The ticket of the first pending action.
    pub fn ticket(&self) -> Ticket {
        self.world.agent(self.agent).unwrap().actions().next().unwrap().1
    }

    /// Adds a named agent, and leaves its start in the trace.
    pub fn spawn(&mut self, machine: &str, name: &str) -> Agent {
        let spawn = self.machines.get(machine).unwrap().agent().name(name);
        self.world.spawn(spawn, &mut self.trace).unwrap()
    }

    pub fn tick(&mut self, step: impl Into<TimeStep>) -> String {
        self.world.tick(step, &mut self.trace);
        self.take()
    }

    /// Each tick in which anything happened is marked `@n`, from 1.
    pub fn ticks(&mut self, count: u32, milliseconds: u64) -> String {
        let ticks = (1..=count).map(|tick| (tick, self.tick(Duration::from_millis(milliseconds))));
        let busy = ticks.filter(|(_, trace)| !trace.is_empty());
        Vec::from_iter(busy.map(|(tick, trace)| format!("@{tick} {trace}"))).join(" ")
    }
}
