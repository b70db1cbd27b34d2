//! Turns a checked module into programs.

mod collections;
mod emitter;
mod expressions;
mod kernels;
mod loops;
mod machine;
mod order;
mod places;
mod plain;
mod polls;
mod statements;
mod typed_ops;
mod waits;

use crate::diagnostic::Problem;
use crate::program::{Poll, Program, SiteKind, Unit};
use crate::typed::Module;
use crate::value::Symbol;

#[cfg(test)]
thread_local! {
    /// Leaves every shortcut out of what this thread compiles: typed instructions, polls, chains, kernels,
    /// plain changes and lone sleeps. What is left is the reference that they are tested against.
    pub(crate) static WITHOUT_SHORTCUTS: std::cell::Cell<bool> = const { std::cell::Cell::new(false) };
}

fn has_shortcuts() -> bool {
    #[cfg(test)]
    return !WITHOUT_SHORTCUTS.get();
    #[cfg(not(test))]
    true
}

/// Fails only if a machine, with its waiting functions expanded, is past a limit.
pub(crate) fn compile(mut module: Module) -> Result<Unit, Problem> {
    let mut texts = std::mem::take(&mut module.texts);
    let mut programs: Vec<_> = (module.machines.iter())
        .map(|machine| machine::compile(&module, machine, &mut texts))
        .collect::<Result<_, _>>()?;
    for Program { sites, has, .. } in &mut programs {
        use SiteKind::{Action, EveryTick, Until};
        has.polled_waits = sites
            .iter()
            .any(|it| matches!(it.kind, Until { .. } | EveryTick { .. } | Action { .. }));
    }
    if has_shortcuts() {
        kernels::add_to(&mut programs, &module);
        programs.iter_mut().for_each(prefer_chains);
        programs.iter_mut().for_each(plain::find);
        for Program { has, layout, rate, .. } in &mut programs {
            has.timetables =
                layout.frame.threads + layout.frame.timers > crate::limits::FEW_DEADLINES;
            has.lone_sleeps = (layout.frame.threads, layout.frame.timers, *rate) == (1, 0, 1)
                && !(has.polling_states || has.polled_waits || has.always);
        }
    }

    // Mail names its event by symbol, and a trace must be able to name it in any other machine.
    texts.extend(module.events.iter().map(|event| (event.symbol, event.name.clone())));
    texts.remove(&Symbol::EMPTY);
    module.texts = texts;
    let events =
        module.events.iter().zip(0..).map(|(event, index)| (event.symbol, index)).collect();
    Ok(Unit { module, programs, events })
}

/// In a machine with no kernels, the leaves whose polls are all closures run in bulk instead.
fn prefer_chains(program: &mut Program) {
    let has_polls = program.states[0].poll.is_some();
    program.has.chains = has_polls && program.rate == 1 && program.batch.kernels.is_empty();
    let is_of_closures = |poll: &Poll| poll.items.iter().all(|item| item.closure.is_some());
    for state in program.states.iter_mut().filter(|_| program.has.chains) {
        state.runs_in_bulk = state.poll.as_ref().is_some_and(is_of_closures);
    }
}
