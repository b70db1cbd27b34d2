//! The game that the command stands in for: the stage, and a stand-in for every other extern.

use ethogram::{Cx, Library, Value};

use super::trace::{Call, Trace, literal};
use crate::terminal;

/// Where a run's trace goes. A quiet run has none.
pub type Output = Option<Box<dyn Trace>>;
pub type Host = ethogram_stage::Host<Output>;

/// Warns of each extern that will only have a stand-in.
pub fn warn_of_unbound(library: &Library<Host>) {
    for declared in ethogram_stage::unbound(library) {
        let effect = match (declared.is_action(), declared.zero()) {
            (false, Value::Nothing) => "it does nothing".into(),
            (true, Value::Nothing) => "it ends on the next tick".into(),
            (false, zero) => format!("it gives {}", literal(&zero)),
            (true, zero) => format!("it gives {} on the next tick", literal(&zero)),
        };
        let (name, place) = (declared.name(), declared.place());
        terminal::warning(format_args!("nothing binds `{name}` ({place}), so {effect}"));
    }
}

/// Binds every extern that is not the stage's.
pub fn stand_in(library: Library<Host>) -> Library<Host> {
    ethogram_stage::stand_in(library, |declared| {
        let (name, zero) = (declared.name().to_owned(), declared.zero());
        // The engine traces an action's start and end itself.
        let is_traced = !declared.is_action();
        move |output: &mut Output, cx: &mut Cx<'_>, arguments: &[Value]| {
            if let Some(trace) = output.as_mut().filter(|_| is_traced) {
                trace.call(&Call { cx, function: &name, arguments, result: &zero });
            }
            zero.clone()
        }
    })
}
