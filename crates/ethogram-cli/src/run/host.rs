//! The game that the command stands in for: the stage, and a stand-in for every other extern.

use ethogram::{Cx, Extern, Library, Progress, Value};

use super::trace::{Call, Trace, literal};
use crate::terminal;

/// Where a run's trace goes. A quiet run has none.
pub type Output = Option<Box<dyn Trace>>;
pub type Host = ethogram_stage::Host<Output>;

fn unbound(library: &Library<Host>) -> impl Iterator<Item = Extern<'_>> {
    library.externs().filter(|declared| declared.is_used() && !ethogram_stage::provides(declared))
}

/// Warns of each extern that will only have a stand-in.
pub fn warn_of_unbound(library: &Library<Host>) {
    for declared in unbound(library) {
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
pub fn stand_in(mut library: Library<Host>) -> Library<Host> {
    let unbound = unbound(&library).map(|it| (it.name().to_owned(), it.is_action(), it.zero()));
    for (name, is_action, zero) in Vec::from_iter(unbound) {
        library = if is_action {
            // The engine traces an action's start and end itself.
            library.action(&name, move |host: &mut Host, cx: &mut Cx<'_>, ()| {
                cx.ticket().into_iter().for_each(|it| host.finish_next_tick(it, zero.clone()));
                Progress::<Value>::Waiting
            })
        } else {
            library.function(&name.clone(), move |host: &mut Host, cx, arguments: Vec<Value>| {
                if let Some(trace) = host.data_mut() {
                    trace.call(&Call { cx, function: &name, arguments: &arguments, result: &zero });
                }
                zero.clone()
            })
        };
    }
    library
}
