//! There is no game behind the command, so each extern that is not the stage's gets a stand-in.

use ethogram::{Cx, Library, Value};

use crate::terminal::literal;
use crate::trace::{Call, Host, Output};

/// One for each extern that will only have a stand-in.
pub fn warnings(library: &Library<Host>) -> Vec<String> {
    let mut warnings = Vec::new();
    for declared in ethogram_stage::unbound(library) {
        let effect = match (declared.is_action(), declared.zero()) {
            (false, Value::Nothing) => "it does nothing".into(),
            (true, Value::Nothing) => "it ends on the next tick".into(),
            (false, zero) => format!("it gives {}", literal(&zero)),
            (true, zero) => format!("it gives {} on the next tick", literal(&zero)),
        };
        let (name, place) = (declared.name(), declared.place());
        warnings.push(format!("nothing binds `{name}` ({place}), so {effect}"));
    }
    warnings
}

/// Binds every extern that is not the stage's.
pub fn bind(library: Library<Host>) -> Library<Host> {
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
