//! What the rules want done to the world, until the stage does it.

use std::borrow::Cow;

use ethogram::{Agent, Ticket, Value};

#[derive(Default)]
pub(crate) struct Outbox {
    pub letters: Vec<Letter>,
    pub results: Vec<(Ticket, Value)>,
}

pub(crate) struct Letter {
    /// `None` is everyone.
    pub to: Option<Agent>,
    pub event: Cow<'static, str>,
    pub payload: Vec<Value>,
}

/// A payload of values of several types.
macro_rules! payload {
    ($($value:expr),*) => { vec![$(ethogram::IntoValue::into_value($value)),*] };
}
pub(crate) use payload;

impl Outbox {
    pub fn send(&mut self, to: Agent, event: &'static str, payload: Vec<Value>) {
        self.letters.push(Letter { to: Some(to), event: event.into(), payload });
    }

    pub fn broadcast(&mut self, event: &'static str, payload: Vec<Value>) {
        self.letters.push(Letter { to: None, event: event.into(), payload });
    }
}
