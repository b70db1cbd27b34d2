//! The game's part in a test: it answers for every extern, and keeps the recent trace.

use std::collections::{BTreeMap, HashMap, HashSet, VecDeque};
use std::fmt::Display;
use std::sync::Arc;

use super::probe::Pattern;
use crate::chart::{Chart, ExternKind};
use crate::check::nodes;
use crate::error::Error;
use crate::host::Progress;
use crate::library::{self, Library, Machines};
use crate::limits;
use crate::trace::{Detail, Fault, Record};
use crate::typed::ExprKind;
use crate::value::{Agent, Value};

#[derive(Default)]
pub(super) struct StandIn {
    /// For each function, the calls that each `given` is about and its answer, oldest first.
    answers: HashMap<u32, Vec<(Filter, Value)>>,
    /// For each extern and caller, the arguments of the calls since the last `advance` began. Only
    /// those that a test asks about are kept, and one that repeats the last is not.
    calls: HashMap<u32, BTreeMap<Agent, Vec<Vec<Value>>>>,
    pub recent: VecDeque<Line>,
    /// How many lines came before those.
    pub forgotten: usize,
    pub fault: Option<Fault>,
}

/// What some arguments must be, or with `None` the caller.
type Filter = Vec<(Option<usize>, Value)>;

fn filter(pattern: &Pattern, values: impl IntoIterator<Item = Value>) -> Filter {
    pattern.positions.iter().copied().zip(values).collect()
}

fn admits(filter: &Filter, caller: Agent, arguments: &[Value]) -> bool {
    let caller = Value::Agent(Some(caller));
    filter.iter().all(|(position, value)| *value == *position.map_or(&caller, |at| &arguments[at]))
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
    let code =
        module.tests.iter().map(|it| &it.body).chain(module.functions.iter().map(|it| &it.body));
    let asked = HashSet::<u32>::from_iter(code.flat_map(|it| nodes(&it.block)).filter_map(|it| {
        match it.expression()? {
            ExprKind::Called(calls) => Some(calls.function),
            _ => None,
        }
    }));
    for (index, declared) in (0..).zip(&module.externs) {
        let (name, is_asked) = (&declared.name, asked.contains(&index));
        let (called, zero) = (name.clone(), Value::of(module.zero(declared.result), module));
        let note = move |stand_in: &mut StandIn, caller: Agent, arguments: Vec<Value>| {
            if is_asked {
                let calls = stand_in.calls.entry(index).or_default().entry(caller).or_default();
                calls.extend((calls.last() != Some(&arguments)).then_some(arguments));
            }
        };
        library = match declared.kind {
            ExternKind::Action => {
                library.action(name, move |stand_in, cx, arguments: Vec<Value>| {
                    note(stand_in, cx.agent(), arguments);
                    Progress::<Value>::Waiting
                })
            }
            ExternKind::Function => {
                library.function(name, move |stand_in, cx, arguments: Vec<Value>| {
                    // It is called for its effect, which only the trace can show.
                    if zero == Value::Nothing {
                        let shown =
                            Vec::from_iter(arguments.iter().map(|it| cx.show(it))).join(", ");
                        stand_in.add(cx.tick(), cx.name(), format_args!("call {called}({shown})"));
                    }
                    let answer =
                        stand_in.answer(index, cx.agent(), &arguments).unwrap_or(&zero).clone();
                    note(stand_in, cx.agent(), arguments);
                    answer
                })
            }
        };
    }
    library.unit = Some(unit.clone());
    library.link()
}

impl StandIn {
    pub fn give(&mut self, pattern: &Pattern, values: Vec<Value>, answer: Value) {
        let (answers, filter) =
            (self.answers.entry(pattern.function).or_default(), filter(pattern, values));
        if filter.is_empty() {
            answers.clear();
        }
        answers.push((filter, answer));
    }

    fn answer(&self, function: u32, caller: Agent, arguments: &[Value]) -> Option<&Value> {
        let mut answers = self.answers.get(&function)?.iter();
        answers.rfind(|(filter, _)| admits(filter, caller, arguments)).map(|(_, answer)| answer)
    }

    pub fn was_called(&self, pattern: &Pattern, values: &[Value]) -> bool {
        let (filter, mut callers) = (
            filter(pattern, values.iter().cloned()),
            self.calls.get(&pattern.function).into_iter().flatten(),
        );
        callers.any(|(&caller, calls)| calls.iter().any(|it| admits(&filter, caller, it)))
    }

    pub fn forget_calls(&mut self) {
        self.calls.clear();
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
