//! The game's part in a test: it answers for every extern, and keeps the recent trace.

use std::collections::{HashMap, VecDeque};
use std::fmt::Display;
use std::sync::Arc;

use crate::chart::{Chart, ExternKind};
use crate::error::Error;
use crate::host::Progress;
use crate::library::{self, Library, Machines};
use crate::limits;
use crate::trace::{Detail, Fault, Record};
use crate::value::{Type, Value};

#[derive(Default)]
pub(super) struct StandIn {
    /// For each function, the arguments and the answer of each `given`, oldest first.
    answers: HashMap<u32, Vec<(Vec<Value>, Value)>>,
    pub recent: VecDeque<Line>,
    /// How many lines came before those.
    pub forgotten: usize,
    pub fault: Option<Fault>,
}

pub(super) struct Line {
    pub tick: u64,
    pub who: String,
    pub what: String,
}

/// The chart's machines, with every extern bound to the stand-in.
pub(super) fn link(chart: &Chart) -> Result<Machines<StandIn>, Error> {
    let unit = Arc::new(library::build(chart, Vec::new())?.0);
    let (module, mut library) = (&unit.module, Library::<StandIn>::new());
    for (index, declared) in (0..).zip(&module.externs) {
        let name = &declared.name;
        library = match (declared.kind, declared.result) {
            (ExternKind::Action, _) => library.action(name, |_, _, ()| Progress::<Value>::Waiting),
            // It is called for its effect, which only the trace can show.
            (ExternKind::Function, Type::Nothing) => {
                let called = name.clone();
                library.function(name, move |stand_in, cx, arguments: Vec<Value>| {
                    let arguments = Vec::from_iter(arguments.iter().map(|it| cx.show(it)));
                    let call = format_args!("call {called}({})", arguments.join(", "));
                    stand_in.add(cx.tick(), cx.name(), call);
                })
            }
            (ExternKind::Function, result) => {
                let zero = Value::of(module.zero(result), |symbol| module.texts.get(&symbol));
                library.function(name, move |stand_in, _, arguments: Vec<Value>| {
                    stand_in.answer(index, &arguments).unwrap_or(&zero).clone()
                })
            }
        };
    }
    library.unit = Some(unit.clone());
    library.link()
}

impl StandIn {
    /// With no arguments, the answer is for all of them.
    pub fn give(&mut self, function: u32, arguments: Vec<Value>, answer: Value) {
        let answers = self.answers.entry(function).or_default();
        if arguments.is_empty() {
            answers.clear();
        }
        answers.push((arguments, answer));
    }

    fn answer(&self, function: u32, arguments: &[Value]) -> Option<&Value> {
        let mut answers = self.answers.get(&function)?.iter();
        answers.rfind(|(only, _)| only.is_empty() || only == arguments).map(|(_, answer)| answer)
    }

    pub fn observe(&mut self, record: &Record<'_>) {
        if let Detail::Fault(fault) = record.detail {
            self.fault.get_or_insert_with(|| fault.clone());
        }
        self.add(record.tick(), record.name(), record);
    }

    pub fn add(&mut self, tick: u64, who: impl Display, what: impl Display) {
        if self.recent.len() == limits::TEST_TRACE {
            self.recent.pop_front();
            self.forgotten += 1;
        }
        self.recent.push_back(Line { tick, who: who.to_string(), what: what.to_string() });
    }
}
