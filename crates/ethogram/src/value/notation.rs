//! How `log` writes a value.

use std::fmt::{self, Write};

use super::{Agent, Value};

/// As `log` writes it, except that a value alone does not know an agent's name.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write(f, &|f, agent| write!(f, "agent {}v{}", agent.slot, agent.generation))
    }
}

type WriteAgent<'a> = &'a dyn Fn(&mut dyn Write, Agent) -> fmt::Result;

impl Value {
    /// Inside a collection, a text that could be misread is in quotes.
    fn write_inside(&self, f: &mut dyn Write, write_agent: WriteAgent<'_>) -> fmt::Result {
        match self {
            Self::Text(text)
                if text.is_empty()
                    || text.trim() != &**text
                    || text.contains(['[', ']', '(', ')', ',', ':', '"']) =>
            {
                write!(f, "\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
            }
            _ => self.write(f, write_agent),
        }
    }

    pub(crate) fn write(&self, f: &mut dyn Write, write_agent: WriteAgent<'_>) -> fmt::Result {
        match self {
            Self::Nothing => f.write_str("nothing"),
            Self::Bool(value) => write!(f, "{value}"),
            Self::Int(value) => write!(f, "{value}"),
            Self::Float(value) => write!(f, "{value}"),
            Self::Duration(nanoseconds) => write_duration(f, *nanoseconds),
            Self::Vec2([x, y]) => write!(f, "({x}, {y})"),
            Self::Vec3([x, y, z]) => write!(f, "({x}, {y}, {z})"),
            Self::Text(text) => f.write_str(text),
            Self::Agent(None) => f.write_str("none"),
            Self::Agent(Some(agent)) => write_agent(f, *agent),
            Self::List(items) => {
                write_all(f, ['[', ']'], items, |f, item| item.write_inside(f, write_agent))
            }
            Self::Map(entries) if entries.is_empty() => f.write_str("[:]"),
            Self::Map(entries) => write_all(f, ['[', ']'], entries, |f, (key, value)| {
                key.write_inside(f, write_agent)?;
                f.write_str(": ")?;
                value.write_inside(f, write_agent)
            }),
            Self::Record(fields) => write_all(f, ['(', ')'], fields, |f, (name, value)| {
                write!(f, "{name}: ")?;
                value.write_inside(f, write_agent)
            }),
        }
    }
}

fn write_all<T>(
    f: &mut dyn Write,
    [open, close]: [char; 2],
    items: &[T],
    write: impl Fn(&mut dyn Write, &T) -> fmt::Result,
) -> fmt::Result {
    f.write_char(open)?;
    for (at, item) in items.iter().enumerate() {
        f.write_str(if at == 0 { "" } else { ", " })?;
        write(f, item)?;
    }
    f.write_char(close)
}

/// Exactly, in the largest unit that it fills.
fn write_duration(f: &mut dyn Write, nanoseconds: i64) -> fmt::Result {
    let size = nanoseconds.unsigned_abs();
    let (digits, unit) = match size {
        1..1_000 => (0, "ns"),
        1_000..1_000_000 => (3, "us"),
        1_000_000..1_000_000_000 => (6, "ms"),
        _ => (9, "s"),
    };
    let (sign, scale) = (if nanoseconds < 0 { "-" } else { "" }, 10_u64.pow(digits as u32));
    let fraction = format!(".{:0digits$}", size % scale);
    let fraction = fraction.trim_end_matches('0').trim_end_matches('.');
    write!(f, "{sign}{}{fraction}{unit}", size / scale)
}
