//! Turns a checked module into programs.

mod emitter;
mod expressions;
mod kernels;
mod machine;
mod numbers;
mod places;
mod statements;
mod waits;

use crate::diagnostic::Problem;
use crate::program::Unit;
use crate::typed::Module;
use crate::value::Symbol;

/// Fails only if a machine, with its waiting functions expanded, is past a limit.
pub(crate) fn compile(mut module: Module) -> Result<Unit, Problem> {
    let mut texts = std::mem::take(&mut module.texts);
    let mut programs: Vec<_> = (module.machines.iter())
        .map(|machine| machine::compile(&module, machine, &mut texts))
        .collect::<Result<_, _>>()?;
    kernels::add_to(&mut programs, &module);
    programs.iter_mut().for_each(|program| program.prepare_routines(&module));

    // Mail names its event by symbol, and a trace must be able to name it in any other machine.
    texts.extend(module.events.iter().map(|event| (event.symbol, event.name.clone())));
    texts.remove(&Symbol::EMPTY);
    module.texts = texts;
    let events =
        module.events.iter().zip(0..).map(|(event, index)| (event.symbol, index)).collect();
    Ok(Unit { module, programs, events })
}
