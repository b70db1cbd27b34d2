//! Machines from callbacks.
//!
//! Rust's builder nests closures, and C has none, so it opens and closes scopes instead. Each call
//! is kept as a function from builder to builder, and a scope that closes becomes one such function
//! of the scope around it.

mod scopes;
mod states;
mod steps;
mod transitions;

use std::sync::{Arc, Mutex};

use ethogram::{Machine, MachineBuilder, StateBuilder, Steps};
use scopes::Opening;

use crate::call::Host;
use crate::handle::{self, Object};
use crate::input::{EthoString, required};
use crate::library::{EthoLibrary, EthoMachines, with_library};
use crate::status::{ETHO_ERROR_INVALID, EthoStatus, Result, boundary, fail};

/// Defines or edits one machine. A call adds to the innermost scope that is open, or else to the
/// machine, which is its own outermost state. Names are checked when it is built.
pub struct EthoBuilder(Mutex<Option<Draft>>);

impl Object for EthoBuilder {
    const KIND: &str = "builder";
}

type Call<B> = Box<dyn FnOnce(B) -> B + Send>;

fn play<B>(calls: Vec<Call<B>>) -> impl FnOnce(B) -> B + Send {
    |builder| calls.into_iter().fold(builder, |builder, call| call(builder))
}

enum Body {
    State(Vec<Call<StateBuilder<Host>>>),
    Steps(Vec<Call<Steps<Host>>>),
}

#[derive(Clone)]
struct Place {
    file: Arc<str>,
    line: u32,
}

struct Draft {
    start: MachineBuilder<Host>,
    calls: Vec<Call<MachineBuilder<Host>>>,
    open: Vec<(Opening, Place, Body)>,
    place: Place,
    /// Until C gives a place, the line counts the calls.
    is_placed: bool,
}

impl Draft {
    fn give(start: MachineBuilder<Host>, name: &str, out: Option<&mut *mut EthoBuilder>) -> Result {
        let place = Place { file: format!("<calls that built {name}>").into(), line: 0 };
        let draft = Self { start, calls: Vec::new(), open: Vec::new(), place, is_placed: false };
        handle::give(out, EthoBuilder(Mutex::new(Some(draft))))
    }

    fn in_machine(
        &mut self,
        call: impl FnOnce(MachineBuilder<Host>) -> MachineBuilder<Host> + Send + 'static,
    ) -> Result {
        if !self.open.is_empty() {
            return fail(ETHO_ERROR_INVALID, "this is for the machine, and a scope is open");
        }
        let Place { file, line } = self.place.clone();
        self.calls.push(Box::new(move |it| call(it.written_at(&file, line))));
        Ok(())
    }

    fn in_inner_state(
        &mut self,
        call: impl FnOnce(StateBuilder<Host>) -> StateBuilder<Host> + Send + 'static,
    ) -> Result {
        let Some((.., Body::State(calls))) = self.open.last_mut() else {
            return fail(ETHO_ERROR_INVALID, "this is for a state, and a label is open");
        };
        let Place { file, line } = self.place.clone();
        calls.push(Box::new(move |it| call(it.written_at(&file, line))));
        Ok(())
    }

    fn in_label(
        &mut self,
        call: impl FnOnce(Steps<Host>) -> Steps<Host> + Send + 'static,
    ) -> Result {
        let Some((.., Body::Steps(calls))) = self.open.last_mut() else {
            return fail(ETHO_ERROR_INVALID, "this is a step, and no label is open");
        };
        let Place { file, line } = self.place.clone();
        calls.push(Box::new(move |it| call(it.written_at(&file, line))));
        Ok(())
    }
}

/// Adds to the machine or to a state, whose builders are two types to Rust.
macro_rules! in_state {
    ($draft:expr, |$state:ident| $call:expr) => {
        match $draft.open.is_empty() {
            true => $draft.in_machine(move |$state| $call),
            false => $draft.in_inner_state(move |$state| $call),
        }
    };
}
use in_state;

fn spent<T>() -> Result<T> {
    fail(ETHO_ERROR_INVALID, "the builder has been built, and can only be freed")
}

fn with_draft(builder: *mut EthoBuilder, body: impl FnOnce(&mut Draft) -> Result) -> EthoStatus {
    boundary(|| {
        let builder = handle::find(builder)?;
        let mut draft = handle::lock(&builder.0, EthoBuilder::KIND)?;
        let draft = draft.as_mut().map_or_else(spent, Ok)?;
        draft.place.line = draft.place.line.saturating_add((!draft.is_placed).into());
        body(draft)
    })
}

fn finish(builder: *mut EthoBuilder) -> Result<MachineBuilder<Host>> {
    let builder = handle::find(builder)?;
    let mut draft = handle::lock(&builder.0, EthoBuilder::KIND)?;
    if draft.as_ref().is_some_and(|it| !it.open.is_empty()) {
        return fail(ETHO_ERROR_INVALID, "a scope is still open; close it with `etho_builder_end`");
    }
    let Draft { start, calls, place, .. } = draft.take().map_or_else(spent, Ok)?;
    Ok(match calls.is_empty() {
        true => start.written_at(&place.file, place.line),
        false => play(calls)(start),
    })
}

/// Starts to define a machine.
#[unsafe(no_mangle)]
pub extern "C" fn etho_builder_new(
    name: EthoString,
    builder: Option<&mut *mut EthoBuilder>,
) -> EthoStatus {
    boundary(|| {
        let name = name.read("the name")?;
        Draft::give(Machine::builder(name), name, builder)
    })
}

/// Starts from a machine, whether that was built or read from text. It and its agents do not change;
/// `etho_world_reload` moves those to the result.
#[unsafe(no_mangle)]
pub extern "C" fn etho_builder_edit(
    machines: *const EthoMachines,
    machine: EthoString,
    builder: Option<&mut *mut EthoBuilder>,
) -> EthoStatus {
    boundary(|| {
        let machine = handle::find(machines)?.0.get(machine.read("the machine")?)?;
        Draft::give(machine.edit(), machine.name(), builder)
    })
}

/// Has diagnostics and faults place the next calls at a line of the host's source.
#[unsafe(no_mangle)]
pub extern "C" fn etho_builder_place(
    builder: *mut EthoBuilder,
    file: EthoString,
    line: u32,
) -> EthoStatus {
    with_draft(builder, |draft| {
        (draft.place, draft.is_placed) =
            (Place { file: file.read("the file")?.into(), line }, true);
        Ok(())
    })
}

/// Checks and compiles the machine. After that the builder can only be freed, even if it failed.
#[unsafe(no_mangle)]
pub extern "C" fn etho_builder_build(
    builder: *mut EthoBuilder,
    machines: Option<&mut *mut EthoMachines>,
) -> EthoStatus {
    boundary(|| {
        let machines = required(machines, "`machines`")?;
        handle::give(Some(machines), EthoMachines(finish(builder)?.build()?.machines()))
    })
}

/// Moves a new machine into a library, where it shares the events and `shared` values of the text
/// and can spawn its machines. Linking checks it. After that the builder can only be freed.
#[unsafe(no_mangle)]
pub extern "C" fn etho_library_add_machine(
    library: *mut EthoLibrary,
    builder: *mut EthoBuilder,
) -> EthoStatus {
    with_library(library, |it| finish(builder).map(|new| it.change(|library| library.machine(new))))
}
