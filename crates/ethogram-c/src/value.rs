//! The plain data that goes both ways: values, agents and tickets.

use std::ffi::c_char;
use std::time::Duration;

use ethogram::{Agent, Ticket, Ticks, Type, Value};

use crate::input::{self, EthoBool, EthoString, utf8};
use crate::output::Output;
use crate::status::{ETHO_ERROR_INVALID, ETHO_ERROR_STALE, ETHO_ERROR_WRONG_TYPE, Result, fail};

/// An agent in a world, or 0 for none. It goes stale when the agent despawns.
pub type EthoAgent = u64;

pub fn read_agent(agent: EthoAgent) -> Result<Agent> {
    Agent::from_bits(agent)
        .map_or_else(|| fail(ETHO_ERROR_STALE, format_args!("{agent} is no agent")), Ok)
}

/// Names one host action or one queued push. All zeros is none.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct EthoTicket {
    /// The first is its agent.
    bits: [u64; 3],
}

impl EthoTicket {
    pub fn new(ticket: Option<Ticket>) -> Self {
        Self { bits: ticket.map(Ticket::to_bits).unwrap_or_default() }
    }

    pub fn read(self) -> Option<Ticket> {
        Ticket::from_bits(self.bits)
    }
}

/// Bytes that need not end in a NUL. Text that the library gives out does, after its `length`.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct EthoBytes {
    data: *const c_char,
    length: usize,
}

impl EthoBytes {
    pub(crate) const NULL: Self = Self { data: std::ptr::null(), length: 0 };

    pub fn is_null(&self) -> bool {
        self.data.is_null()
    }

    pub fn new(bytes: Vec<u8>, output: &mut Output) -> Self {
        Self { length: bytes.len(), data: output.array(bytes).cast() }
    }

    pub fn read(&self, what: &str) -> Result<&[u8]> {
        // SAFETY: C promises `length` bytes that outlast the call. Those made here are not read.
        unsafe { input::slice(self.data.cast(), self.length, what) }
    }
}

/// A type of the language, which says what an `EthoValue` holds.
pub type EthoType = u32;
/// No value.
pub const ETHO_TYPE_NOTHING: EthoType = 0;
/// `boolean`.
pub const ETHO_TYPE_BOOL: EthoType = 1;
/// `integer`. It serves as a float too, and as a time it counts ticks.
pub const ETHO_TYPE_INT: EthoType = 2;
/// `number`.
pub const ETHO_TYPE_FLOAT: EthoType = 3;
/// `nanoseconds`.
pub const ETHO_TYPE_DURATION: EthoType = 4;
/// The first two of `vector`.
pub const ETHO_TYPE_VEC2: EthoType = 5;
/// `vector`.
pub const ETHO_TYPE_VEC3: EthoType = 6;
/// `text`, in UTF-8. An enum's variant is its name.
pub const ETHO_TYPE_TEXT: EthoType = 7;
/// `agent`.
pub const ETHO_TYPE_AGENT: EthoType = 8;
/// `parts`, which are its items.
pub const ETHO_TYPE_LIST: EthoType = 9;
/// `parts`, which are its keys and values by turns.
pub const ETHO_TYPE_MAP: EthoType = 10;
/// `parts`, which are the names of its fields, as texts, and their values by turns.
pub const ETHO_TYPE_RECORD: EthoType = 11;

/// Pointers may lead in a circle, or to one part many times over.
const DEEPEST: usize = 64;
const MOST_PARTS: usize = 200_000;

pub fn read_type(code: EthoType) -> Result<Type> {
    Ok(match code {
        ETHO_TYPE_NOTHING => Type::Nothing,
        ETHO_TYPE_BOOL => Type::Bool,
        ETHO_TYPE_INT => Type::Int,
        ETHO_TYPE_FLOAT => Type::Float,
        ETHO_TYPE_DURATION => Type::Duration,
        ETHO_TYPE_VEC2 => Type::Vec2,
        ETHO_TYPE_VEC3 => Type::Vec3,
        ETHO_TYPE_TEXT => Type::Text,
        ETHO_TYPE_AGENT => Type::Agent,
        ETHO_TYPE_LIST..=ETHO_TYPE_RECORD => {
            return fail(
                ETHO_ERROR_WRONG_TYPE,
                "only a `.fsm` text can declare what a collection holds",
            );
        }
        _ => return fail(ETHO_ERROR_WRONG_TYPE, format_args!("{code} is no EthoType")),
    })
}

/// What a list, a map or a record holds. With a `count` of 0, `items` may be null.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct EthoParts {
    items: *const EthoValue,
    count: usize,
}

/// The contents of an `EthoValue`. Each `EthoType` names its member.
#[repr(C)]
#[derive(Clone, Copy)]
pub union EthoData {
    boolean: EthoBool,
    integer: i64,
    number: f32,
    nanoseconds: i64,
    vector: [f32; 3],
    text: EthoBytes,
    agent: EthoAgent,
    /// Room for later types, the same on every platform.
    reserved: [u64; 2],
    parts: EthoParts,
}

/// A value of any type. `etho_int` and its kin make one.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct EthoValue {
    kind: EthoType,
    data: EthoData,
}

pub enum Time {
    Duration(Duration),
    Ticks(Ticks),
}

/// Calls a function that takes either kind of time, which are two types to Rust.
macro_rules! timed {
    ($time:expr, |$name:ident| $call:expr) => {
        match $time {
            $crate::value::Time::Duration($name) => $call,
            $crate::value::Time::Ticks($name) => $call,
        }
    };
}
pub(crate) use timed;

impl EthoValue {
    #[inline]
    pub fn new(value: &Value, output: &mut Output) -> Self {
        let (kind, data) = match *value {
            Value::Bool(it) => (ETHO_TYPE_BOOL, EthoData { boolean: it.into() }),
            Value::Int(integer) => (ETHO_TYPE_INT, EthoData { integer }),
            Value::Float(number) => (ETHO_TYPE_FLOAT, EthoData { number }),
            Value::Duration(nanoseconds) => (ETHO_TYPE_DURATION, EthoData { nanoseconds }),
            Value::Vec2([x, y]) => (ETHO_TYPE_VEC2, EthoData { vector: [x, y, 0.0] }),
            Value::Vec3(vector) => (ETHO_TYPE_VEC3, EthoData { vector }),
            Value::Agent(it) => (ETHO_TYPE_AGENT, EthoData { agent: it.map_or(0, Agent::to_bits) }),
            Value::Text(ref it) => {
                let text = EthoBytes { data: output.string(it), length: it.len() };
                (ETHO_TYPE_TEXT, EthoData { text })
            }
            Value::List(ref items) => (ETHO_TYPE_LIST, Self::parts(items.iter().cloned(), output)),
            Value::Map(ref entries) => (
                ETHO_TYPE_MAP,
                Self::parts(entries.iter().cloned().flat_map(<[_; 2]>::from), output),
            ),
            Value::Record(ref fields) => {
                let parts =
                    fields.iter().cloned().flat_map(|(name, value)| [Value::Text(name), value]);
                (ETHO_TYPE_RECORD, Self::parts(parts, output))
            }
            _ => (ETHO_TYPE_NOTHING, EthoData { integer: 0 }),
        };
        Self { kind, data }
    }

    fn parts(parts: impl Iterator<Item = Value>, output: &mut Output) -> EthoData {
        let parts = Vec::from_iter(parts.map(|it| Self::new(&it, output)));
        EthoData { parts: EthoParts { count: parts.len(), items: output.array(parts) } }
    }

    #[inline]
    pub fn read(&self) -> Result<Value> {
        self.read_within(DEEPEST, &mut { MOST_PARTS })
    }

    fn read_within(&self, depth: usize, room: &mut usize) -> Result<Value> {
        if !(ETHO_TYPE_LIST..=ETHO_TYPE_RECORD).contains(&self.kind) {
            return self.read_plain();
        }
        // SAFETY: C promises that it has set `parts`, to `count` values that outlast the call.
        let parts =
            unsafe { input::slice(self.data.parts.items, self.data.parts.count, "a collection") }?;
        let (Some(depth), Some(left)) = (depth.checked_sub(1), room.checked_sub(parts.len()))
        else {
            return fail(ETHO_ERROR_INVALID, "a collection is too large, or holds itself");
        };
        *room = left;
        let parts =
            parts.iter().map(|it| it.read_within(depth, room)).collect::<Result<Vec<_>>>()?;
        let pairs = match parts.as_chunks() {
            _ if self.kind == ETHO_TYPE_LIST => return Ok(Value::List(parts.into())),
            (pairs, []) => pairs.iter().cloned().map(|[key, value]| (key, value)),
            _ => return fail(ETHO_ERROR_INVALID, "a map or a record has an odd number of parts"),
        };
        Ok(match self.kind {
            ETHO_TYPE_MAP => Value::Map(pairs.collect()),
            _ => Value::record(pairs.map(|(name, value)| (name.to_string(), value))),
        })
    }

    #[inline]
    fn read_plain(&self) -> Result<Value> {
        // SAFETY: C promises that it has set the member which `kind` names, and any bits suit each.
        Ok(unsafe {
            match read_type(self.kind)? {
                Type::Bool => Value::Bool(self.data.boolean != 0),
                Type::Int => Value::Int(self.data.integer),
                Type::Float => Value::Float(self.data.number),
                Type::Duration => Value::Duration(self.data.nanoseconds),
                Type::Vec2 => Value::Vec2([self.data.vector[0], self.data.vector[1]]),
                Type::Vec3 => Value::Vec3(self.data.vector),
                Type::Text => Value::Text(utf8(self.data.text.read("a text")?, "a text")?.into()),
                Type::Agent if self.data.agent == 0 => Value::Agent(None),
                Type::Agent => Value::Agent(Some(read_agent(self.data.agent)?)),
                _ => Value::Nothing,
            }
        })
    }

    pub fn is_nothing(&self) -> bool {
        self.kind == ETHO_TYPE_NOTHING
    }

    pub fn read_time(&self) -> Result<Time> {
        let value = self.read()?;
        let time = match value {
            Value::Duration(it) => it.try_into().map(Duration::from_nanos).map(Time::Duration),
            Value::Int(it) => it.try_into().map(Ticks).map(Time::Ticks),
            _ => {
                return fail(
                    ETHO_ERROR_WRONG_TYPE,
                    "a time is a duration, or an int that counts ticks",
                );
            }
        };
        time.or_else(|_| fail(ETHO_ERROR_INVALID, format_args!("the time {value} is out of range")))
    }
}

/// An event's payload, or a call's arguments. With a `count` of 0, `items` may be null.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct EthoValues {
    items: *const EthoValue,
    count: usize,
}

impl EthoValues {
    /// It must not outlive `values`.
    pub fn of(values: &[EthoValue]) -> Self {
        Self { items: values.as_ptr(), count: values.len() }
    }

    pub fn read(&self) -> Result<Vec<Value>> {
        // SAFETY: C promises `count` values that outlast the call. Those made here are not read.
        let values = unsafe { input::slice(self.items, self.count, "the list of values") }?;
        values.iter().map(EthoValue::read).collect()
    }
}

/// A value for a parameter or a variable of a new agent.
#[repr(C)]
pub struct EthoVar {
    name: EthoString,
    value: EthoValue,
}

/// The values for a new agent. With a `count` of 0, `items` may be null.
#[repr(C)]
pub struct EthoVars {
    items: *const EthoVar,
    count: usize,
}

impl EthoVars {
    pub fn read(&self) -> Result<Vec<(&str, Value)>> {
        // SAFETY: only C makes one, and it promises `count` items that outlast the call.
        let vars = unsafe { input::slice(self.items, self.count, "the list of variables") }?;
        vars.iter().map(|it| Ok((it.name.read("a variable's name")?, it.value.read()?))).collect()
    }
}

/// The engine's times end after 292 years, so they fit.
pub fn nanoseconds(time: Duration) -> i64 {
    time.as_nanos() as i64
}
