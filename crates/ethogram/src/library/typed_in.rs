//! Events and values as a person types them, on a command line or in a game's console.

use std::str::FromStr;

use super::Library;
use crate::check::alone;
use crate::error::Error;
use crate::host::Context;
use crate::lang::{self, Source};
use crate::source::Sources;
use crate::value::Value;

impl<C: Context + ?Sized> Library<C> {
    /// Reads an event as it would be written after `send`. Its payload may use the library's
    /// constants and enums. The pair is a [`Message`](crate::Message).
    ///
    /// ```
    /// use ethogram::{Library, Value};
    ///
    /// let library = Library::<()>::parse("a.fsm", "const HARD = 5.0\nevent hit(damage: float)")?;
    /// assert_eq!(library.parse_event("hit(HARD * 2)")?, ("hit".into(), vec![Value::Float(10.0)]));
    /// assert!(library.parse_event("hit(true)").is_err());
    /// # Ok::<(), ethogram::Error>(())
    /// ```
    pub fn parse_event(&self, text: &str) -> Result<(String, Vec<Value>), Error> {
        let mut sources = self.chart.sources.clone();
        lang::parse_message(Source::new("<event>", text), &mut sources)
            .and_then(|it| {
                Ok((it.event.text.to_string(), alone::payload(&self.chart, &sources, &it)?))
            })
            .map_err(|problems| Error::definition(problems, &sources))
    }
}

/// Reads a constant expression, such as `250ms` or `vec2(1, -2)`.
///
/// ```
/// assert_eq!("1s / 4".parse::<ethogram::Value>()?, ethogram::Value::Duration(250_000_000));
/// # Ok::<(), ethogram::Error>(())
/// ```
impl FromStr for Value {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let mut sources = Sources::default();
        lang::parse_expression(Source::new("<value>", text), &mut sources)
            .and_then(|written| alone::value(&sources, &written))
            .map_err(|problems| Error::definition(problems, &sources))
    }
}
