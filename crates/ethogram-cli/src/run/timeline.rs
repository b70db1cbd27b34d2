//! The default output: a row for each thing that happens, with the line of source behind it.
//!
//! The exits and entries of one change share a row, and so do an event and its fate. So a tick's
//! rows are held until it closes, which also lets the columns fit them.

use std::borrow::Cow;
use std::collections::HashSet;
use std::io::{self, BufWriter, IsTerminal, StdoutLock, Write};
use std::path::Path;

use anstream::{AutoStream, ColorChoice};
use anstyle::{AnsiColor, Style};
use ethogram::{Agent, Operation, Record, RecordKind, Value, World};
use unicode_width::UnicodeWidthStr;

use crate::terminal::{ERROR, WARNING, harmless, literal};
use crate::trace::{Call, Host, Trace};

const FAINT: Style = Style::new().dimmed();
const CHANGE: Style = Style::new().bold();
const EVENT: Style = AnsiColor::Cyan.on_default();

/// A column grows to fit its cells up to this width. A wider cell pushes only its own row aside.
const WIDEST: usize = 48;

/// Characters of a cause that are shown. A transition may have a long action.
const LONGEST_CAUSE: usize = 72;

/// Rows that are held at most. A runaway can make millions in one tick.
const HELD: usize = 1 << 16;

pub struct Timeline {
    output: BufWriter<StdoutLock<'static>>,
    is_styled: bool,
    /// Someone at a terminal should not wait for a buffer to fill.
    is_watched: bool,
    tick: u64,
    rows: Vec<Row>,
    /// Why rows could not be written before their tick closed.
    failure: Option<io::Error>,
    /// The change whose records are still arriving.
    change: Option<Change>,
    /// Of the tick, the agent, what happened and its place.
    widths: [usize; 4],
    /// A guard may call an unbound function in every tick, always for the same answer.
    called: HashSet<(Agent, String)>,
}

#[derive(Default)]
struct Row {
    agent: String,
    what: String,
    style: Style,
    place: String,
    why: String,
}

struct Change {
    agent: Agent,
    cause: String,
    row: usize,
    left: Side,
    entered: Side,
}

#[derive(Default)]
struct Side {
    states: Vec<String>,
    mark: &'static str,
}

impl Timeline {
    pub fn new(last_tick: u64) -> Self {
        Self {
            output: BufWriter::new(io::stdout().lock()),
            is_styled: AutoStream::choice(&io::stdout()) != ColorChoice::Never,
            is_watched: io::stdout().is_terminal(),
            tick: 0,
            rows: Vec::new(),
            failure: None,
            change: None,
            widths: [last_tick.to_string().len(), 0, 24, 0],
            called: HashSet::new(),
        }
    }

    fn add(&mut self, record: &Record<'_>, style: Style, what: String) {
        let place = record.place().map(|place| {
            let file = Path::new(place.file()).file_name().unwrap_or_default();
            format!("{}:{}", file.display(), place.line())
        });
        let cause = record.cause().filter(|cause| cause.operation() != Operation::Start);
        let mut why = cause.map(|cause| format!("{cause:#}")).unwrap_or_default();
        if let Some((end, _)) = why.char_indices().nth(LONGEST_CAUSE) {
            why.replace_range(end.., "...");
        }
        let (agent, place) = (record.name().into(), place.unwrap_or_default());
        self.hold(Row { agent, what, style, place, why });
    }

    fn hold(&mut self, row: Row) {
        if self.rows.len() == HELD {
            self.failure = self.write_rows().err();
        }
        self.rows.push(row);
    }

    /// Notes on an event's row that nothing took it. One that is offered again has no row yet.
    fn add_fate(&mut self, record: &Record<'_>, event: String) {
        let reason = record.text().map(|it| format!(": {it}")).unwrap_or_default();
        let why = format!("{}{reason}", record.kind().as_str());
        let agent = record.name();
        let mut recent = self.rows.iter_mut().rev().take_while(|row| row.agent == agent);
        match recent.find(|row| row.what.starts_with("event ")) {
            Some(row) if row.what == event && row.why.is_empty() => row.why = why,
            _ => self.hold(Row {
                agent: agent.into(),
                what: event,
                style: EVENT,
                why,
                ..Row::default()
            }),
        }
    }

    fn add_to_change(&mut self, record: &Record<'_>) {
        let (agent, state) = (record.agent(), record.state().unwrap_or_default());
        let cause = record.cause().map(|cause| cause.to_string()).unwrap_or_default();
        let is_leaving = matches!(record.kind(), RecordKind::Exit | RecordKind::Pause);
        // A change leaves all that it will before it enters anything.
        let goes_on = |it: &Change| {
            it.agent == agent && it.cause == cause && (!is_leaving || it.entered.states.is_empty())
        };
        let mut change = self.change.take_if(|it| goes_on(it)).unwrap_or_else(|| {
            self.finish_change();
            self.add(record, CHANGE, String::new());
            Change {
                agent,
                cause,
                row: self.rows.len() - 1,
                left: Side::default(),
                entered: Side::default(),
            }
        });
        let side = if is_leaving { &mut change.left } else { &mut change.entered };
        side.states.push(state.into());
        side.mark = match record.kind() {
            RecordKind::Pause => " (paused)",
            RecordKind::Resume => " (resumed)",
            _ => "",
        };
        self.change = Some(change);
    }

    fn finish_change(&mut self) {
        if let Some(Change { row, left, entered, .. }) = self.change.take() {
            let [left, entered] = [left, entered].map(|side| side.states.join(", ") + side.mark);
            let entered = if entered.is_empty() { "(no state)" } else { &entered };
            let space = if left.is_empty() { "" } else { " " };
            self.rows[row].what = format!("{left}{space}-> {entered}");
        }
    }

    fn write_rows(&mut self) -> io::Result<()> {
        self.finish_change();
        let tick = self.tick.to_string();
        let rows =
            Vec::from_iter(self.rows.drain(..).map(|row| {
                (row.style, [&row.agent, &row.what, &row.place, &row.why].map(harmless))
            }));
        for (_, cells) in &rows {
            for (width, cell) in self.widths[1..].iter_mut().zip(cells) {
                *width = if cell.width() <= WIDEST { cell.width().max(*width) } else { *width };
            }
        }
        for (index, (style, cells)) in rows.iter().enumerate() {
            let tick = if index == 0 { &tick } else { "" };
            write!(self.output, "{tick:>0$}", self.widths[0])?;
            let styles = [Style::new(), *style, FAINT, FAINT];
            let mut gap = 0;
            for (column, (cell, style)) in cells.iter().zip(styles).enumerate() {
                gap += 2;
                if !cell.is_empty() {
                    let style = if self.is_styled { style } else { Style::new() };
                    write!(self.output, "{:gap$}{style}{cell}{style:#}", "")?;
                    gap = 0;
                }
                gap += self.widths.get(column + 1).unwrap_or(&0).saturating_sub(cell.width());
            }
            writeln!(self.output)?;
        }
        self.failure.take().map_or(Ok(()), Err)
    }
}

impl Trace for Timeline {
    fn begin_tick(&mut self, tick: u64) {
        self.tick = tick;
    }

    fn record(&mut self, record: &Record<'_>) {
        use RecordKind::*;
        let subject = || {
            let name = record.event().or(record.action()).unwrap_or_default();
            with_values(name, record.values(), |agent| record.name_of(agent))
        };
        let text = || record.text().unwrap_or_default();
        let (style, what) = match record.kind() {
            Enter | Exit | Pause | Resume | Set => return self.add_to_change(record),
            // Every agent gets these, and they show as the cause of whatever they do.
            Event | Dropped if matches!(record.event(), Some("START" | "FINISHED")) => return,
            Spawn if self.tick == 0 => return,
            Event => (EVENT, format!("event {}", subject())),
            Dropped | Deferred => return self.add_fate(record, format!("event {}", subject())),
            Log => (Style::new(), format!("log {}", text())),
            Refused => (WARNING, format!("refused {}", text())),
            Fault => (ERROR, format!("fault: {}", text())),
            ActionStart => (EVENT, format!("await {}", subject())),
            ActionFinish => (EVENT, format!("done {}", record.action().unwrap_or_default())),
            ActionCancel => (EVENT, format!("cancel {}", subject())),
            _ => (FAINT, record.to_string()),
        };
        self.add(record, style, what);
    }

    fn call(&mut self, &Call { cx, function, arguments, result }: &Call<'_, '_>) {
        let call = with_values(function, arguments.iter().cloned(), |agent| cx.name_of(agent));
        let what = match result {
            Value::Nothing => format!("call {call}"),
            _ if !self.called.insert((cx.agent(), function.into())) => return,
            _ => format!("call {call} = {}", literal(result)),
        };
        self.hold(Row { agent: cx.name().into(), what, style: EVENT, ..Row::default() });
    }

    fn close_tick(&mut self, _: &World<Host>) -> io::Result<()> {
        self.write_rows()?;
        if self.is_watched { self.output.flush() } else { Ok(()) }
    }

    /// A load or a reload has rows of its own, after their tick has closed.
    fn flush(&mut self) -> io::Result<()> {
        self.write_rows()?;
        self.output.flush()
    }
}

/// As in `hit(10, fox)`, or `jump` alone.
fn with_values<'a>(
    name: &str,
    values: impl Iterator<Item = Value>,
    name_of: impl Fn(Agent) -> Option<Cow<'a, str>>,
) -> String {
    let values = Vec::from_iter(values.map(|value| match value {
        Value::Agent(_) => with_names(&value, &name_of).to_string(),
        value => literal(&with_names(&value, &name_of)),
    }));
    if values.is_empty() { name.into() } else { format!("{name}({})", values.join(", ")) }
}

/// With the name of each agent in place of its handle.
fn with_names<'a>(value: &Value, name_of: &impl Fn(Agent) -> Option<Cow<'a, str>>) -> Value {
    let named = |value| with_names(value, name_of);
    match value {
        &Value::Agent(Some(agent)) => {
            Value::Text(name_of(agent).unwrap_or("despawned".into()).into())
        }
        Value::List(items) => Value::List(items.iter().map(named).collect()),
        Value::Map(entries) => {
            Value::Map(entries.iter().map(|(key, it)| (named(key), named(it))).collect())
        }
        Value::Record(fields) => {
            Value::Record(fields.iter().map(|(name, it)| (name.clone(), named(it))).collect())
        }
        other => other.clone(),
    }
}
