//! `--json`: a line for each thing that happens, and a status line for each agent in each tick.
//!
//! Lines are serialized straight to the output. A `serde_json::Value` in between would sort the
//! keys, and widen each `f32` until 0.1 read 0.10000000149011612.

use std::borrow::Cow;
use std::io::{self, BufWriter, StdoutLock, Write};

use ethogram::{Agent, Record, RecordKind, Value, World};
use serde::{Serialize, Serializer};

use crate::trace::{Call, Host, Trace};

pub struct Json {
    output: BufWriter<StdoutLock<'static>>,
    written: io::Result<()>,
    tick: u64,
}

#[derive(Default, Serialize)]
struct Line<'a> {
    tick: u64,
    agent: Cow<'a, str>,
    kind: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    state: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    event: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    action: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    function: Option<&'a str>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    values: Vec<Plain>,
    #[serde(skip_serializing_if = "Option::is_none")]
    result: Option<Plain>,
    #[serde(skip_serializing_if = "Option::is_none")]
    text: Option<Cow<'a, str>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<Cow<'a, str>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    cause: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    file: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    line: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    active: Option<Vec<&'a str>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    vars: Option<Variables<'a>>,
}

impl Json {
    pub fn new() -> Self {
        Self { output: BufWriter::new(io::stdout().lock()), written: Ok(()), tick: 0 }
    }

    fn write(&mut self, line: Line<'_>) {
        if self.written.is_ok() {
            let written =
                serde_json::to_writer(&mut self.output, &Line { tick: self.tick, ..line });
            self.written = written.map_err(Into::into).and_then(|()| self.output.write_all(b"\n"));
        }
    }
}

impl Trace for Json {
    fn begin_tick(&mut self, tick: u64) {
        self.tick = tick;
    }

    fn record(&mut self, record: &Record<'_>) {
        let (text, reason) = match record.kind() {
            RecordKind::Log => (record.text(), None),
            _ => (None, record.text()),
        };
        self.write(Line {
            agent: record.name(),
            kind: record.kind().as_str(),
            state: record.state(),
            event: record.event(),
            action: record.action(),
            values: record.values().map(|it| Plain::new(it, |it| record.name_of(it))).collect(),
            text,
            reason,
            cause: record.cause().map(|cause| format!("{cause:#}")),
            file: record.place().map(|place| place.file()),
            line: record.place().map(|place| place.line()),
            ..Line::default()
        });
    }

    fn call(&mut self, call: &Call<'_, '_>) {
        let plain = |value: &Value| Plain::new(value.clone(), |agent| call.cx.name_of(agent));
        self.write(Line {
            agent: call.cx.name(),
            kind: "call",
            state: call.cx.state(),
            function: Some(call.function),
            values: call.arguments.iter().map(plain).collect(),
            result: (*call.result != Value::Nothing).then(|| plain(call.result)),
            ..Line::default()
        });
    }

    fn close_tick(&mut self, world: &World<Host>) -> io::Result<()> {
        let name_of = |agent| world.agent(agent).ok().map(|view| view.name());
        for agent in world.agents() {
            let variables = agent.variables().map(|(name, it)| (name, Plain::new(it, name_of)));
            self.write(Line {
                agent: agent.name(),
                kind: "status",
                active: Some(agent.leaves().collect()),
                vars: Some(Variables(variables.collect())),
                ..Line::default()
            });
        }
        std::mem::replace(&mut self.written, Ok(()))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.output.flush()
    }
}

/// In the order in which they are declared.
struct Variables<'a>(Vec<(&'a str, Plain)>);

impl Serialize for Variables<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(name, value)| (name, value)))
    }
}

/// A value that means something outside the world: a living agent is its name.
struct Plain(Value);

impl Plain {
    fn new<'a>(value: Value, name_of: impl Fn(Agent) -> Option<Cow<'a, str>>) -> Self {
        Self(named(&value, &name_of))
    }
}

/// With each agent's name in its place.
fn named<'a>(value: &Value, name_of: &dyn Fn(Agent) -> Option<Cow<'a, str>>) -> Value {
    let named = |value| named(value, name_of);
    match value {
        Value::Agent(agent) => {
            agent.and_then(name_of).map_or(Value::Nothing, |name| Value::Text(name.into()))
        }
        Value::List(items) => Value::List(items.iter().map(named).collect()),
        Value::Map(entries) => Value::List(
            entries.iter().map(|it| Value::List([named(&it.0), named(&it.1)].into())).collect(),
        ),
        Value::Record(fields) => {
            Value::record(fields.iter().map(|it| (it.0.clone(), named(&it.1))))
        }
        _ => value.clone(),
    }
}

impl Serialize for Plain {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let float = |part: &f32| Plain(Value::Float(*part));
        match &self.0 {
            Value::Nothing => serializer.serialize_none(),
            Value::Bool(value) => serializer.serialize_bool(*value),
            Value::Int(value) => serializer.serialize_i64(*value),
            Value::Float(value) if value.is_finite() => serializer.serialize_f32(*value),
            Value::Duration(nanoseconds) => serializer.serialize_f64(*nanoseconds as f64 / 1e9),
            Value::Vec2(parts) => serializer.collect_seq(parts.iter().map(float)),
            Value::Vec3(parts) => serializer.collect_seq(parts.iter().map(float)),
            Value::List(items) => serializer.collect_seq(items.iter().cloned().map(Plain)),
            Value::Record(fields) => {
                serializer.collect_map(fields.iter().map(|it| (&*it.0, Plain(it.1.clone()))))
            }
            // Texts, and the floats that JSON has no numbers for.
            other => serializer.collect_str(other),
        }
    }
}
