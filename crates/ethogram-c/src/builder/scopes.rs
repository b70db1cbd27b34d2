//! Opening and closing states, labels and blocks of steps.

use ethogram::{Builder, StateBuilder, Steps};

use super::{Body, Call, Draft, EthoBuilder, in_state, play, with_draft};
use crate::call::{EthoCallback, Host};
use crate::input::EthoString;
use crate::status::{ETHO_ERROR_INVALID, ETHO_ERROR_LIMIT, EthoStatus, Result, fail};

/// What `etho_builder_begin_state` opens.
pub type EthoStateKind = u32;
/// A state. The first is the initial one, unless `etho_builder_initial` names another.
pub const ETHO_STATE_NORMAL: EthoStateKind = 0;
/// A state whose children are all active together.
pub const ETHO_STATE_PARALLEL: EthoStateKind = 1;
/// A state whose entry finishes its parent, or directly in a machine, ends the agent.
pub const ETHO_STATE_FINAL: EthoStateKind = 2;
/// A target that stands for the child that was active when its parent was last left.
pub const ETHO_STATE_HISTORY: EthoStateKind = 3;
/// The same, for all that was active at any depth.
pub const ETHO_STATE_DEEP_HISTORY: EthoStateKind = 4;

/// What `etho_builder_begin_block` opens.
pub type EthoBlockKind = u32;
/// Several steps as one, such as one branch of `ETHO_BLOCK_ALL` or `ETHO_BLOCK_RACE`.
pub const ETHO_BLOCK_PLAIN: EthoBlockKind = 0;
/// Steps that repeat until the state is left.
pub const ETHO_BLOCK_LOOP: EthoBlockKind = 1;
/// While these run, nothing but they and urgent transitions may leave or pause the state.
pub const ETHO_BLOCK_HOLD: EthoBlockKind = 2;
/// Steps that run side by side, until all have ended.
pub const ETHO_BLOCK_ALL: EthoBlockKind = 3;
/// Steps that run side by side, until one has ended.
pub const ETHO_BLOCK_RACE: EthoBlockKind = 4;
/// Steps for when the condition of the `etho_builder_begin_if` just before is false.
pub const ETHO_BLOCK_ELSE: EthoBlockKind = 5;

/// The language's limits on states and on blocks, together. Playing the calls recurses.
const DEEPEST: usize = 2 * 64;

pub(super) enum Opening {
    State(EthoStateKind, String),
    Edit(String),
    Label(Option<String>),
    Block(EthoBlockKind),
    If(EthoCallback),
    While(EthoCallback),
}

impl Draft {
    fn begin(&mut self, opening: Opening) -> Result {
        let body = match (&opening, self.open.last().map(|(.., body)| body)) {
            _ if self.open.len() == DEEPEST => {
                return fail(ETHO_ERROR_LIMIT, format_args!("more than {DEEPEST} scopes are open"));
            }
            (Opening::Edit(_), None) | (Opening::State(..), None | Some(Body::State(_))) => {
                Body::State(Vec::new())
            }
            (Opening::Label(_), None | Some(Body::State(_)))
            | (Opening::Block(_) | Opening::If(_) | Opening::While(_), Some(Body::Steps(_))) => {
                Body::Steps(Vec::new())
            }
            _ => {
                let rule =
                    "states and labels open in a state, blocks in a label, and edits in no scope";
                return fail(ETHO_ERROR_INVALID, rule);
            }
        };
        self.open.push((opening, self.place.clone(), body));
        Ok(())
    }

    fn close(&mut self, opening: Opening, body: Body) -> Result {
        match (opening, body) {
            (Opening::State(kind, name), Body::State(calls)) => {
                in_state!(self, |it| add_state(it, kind, name, calls))
            }
            (Opening::Edit(name), Body::State(calls)) => {
                self.in_machine(|it| it.edit_state(name, play(calls)))
            }
            (Opening::Label(None), Body::Steps(calls)) => in_state!(self, |it| it.run(play(calls))),
            (Opening::Label(Some(name)), Body::Steps(calls)) => {
                in_state!(self, |it| it.label(name, play(calls)))
            }
            (Opening::Block(kind), Body::Steps(calls)) => {
                self.in_label(move |it| add_block(it, kind, calls))
            }
            (Opening::If(test), Body::Steps(calls)) => {
                self.in_label(|it| it.if_then(test.condition(), play(calls)))
            }
            (Opening::While(test), Body::Steps(calls)) => {
                self.in_label(|it| it.repeat_while(test.condition(), play(calls)))
            }
            _ => unreachable!("`begin` chose the body"),
        }
    }
}

fn add_state<Of>(
    parent: Builder<Host, Of>,
    kind: EthoStateKind,
    name: String,
    calls: Vec<Call<StateBuilder<Host>>>,
) -> Builder<Host, Of> {
    match kind {
        ETHO_STATE_PARALLEL => parent.parallel(name, play(calls)),
        ETHO_STATE_FINAL => parent.final_state(name, play(calls)),
        ETHO_STATE_HISTORY => parent.history(name, play(calls)),
        ETHO_STATE_DEEP_HISTORY => parent.deep_history(name, play(calls)),
        _ => parent.state(name, play(calls)),
    }
}

fn add_block(
    steps: Steps<Host>,
    kind: EthoBlockKind,
    calls: Vec<Call<Steps<Host>>>,
) -> Steps<Host> {
    match kind {
        ETHO_BLOCK_LOOP => steps.forever(play(calls)),
        ETHO_BLOCK_HOLD => steps.hold(play(calls)),
        ETHO_BLOCK_ALL => steps.all(play(calls)),
        ETHO_BLOCK_RACE => {
            steps.race(|race| calls.into_iter().fold(race, |race, arm| race.arm(arm, |it| it)))
        }
        ETHO_BLOCK_ELSE => steps.otherwise(play(calls)),
        _ => steps.block(play(calls)),
    }
}

/// Opens a new state.
#[unsafe(no_mangle)]
pub extern "C" fn etho_builder_begin_state(
    builder: *mut EthoBuilder,
    kind: EthoStateKind,
    name: EthoString,
) -> EthoStatus {
    with_draft(builder, |draft| match kind {
        ETHO_STATE_NORMAL..=ETHO_STATE_DEEP_HISTORY => {
            draft.begin(Opening::State(kind, name.own("the name")?))
        }
        _ => fail(ETHO_ERROR_INVALID, format_args!("{kind} is no EthoStateKind")),
    })
}

/// Opens a state that the machine has already, at any depth, to change it.
#[unsafe(no_mangle)]
pub extern "C" fn etho_builder_begin_edit(
    builder: *mut EthoBuilder,
    state: EthoString,
) -> EthoStatus {
    with_draft(builder, |draft| draft.begin(Opening::Edit(state.own("the state")?)))
}

/// Opens a label, which is a sequence of steps. With a null name, it is the one that starts on entry.
#[unsafe(no_mangle)]
pub extern "C" fn etho_builder_begin_label(
    builder: *mut EthoBuilder,
    name: EthoString,
) -> EthoStatus {
    with_draft(builder, |draft| draft.begin(Opening::Label(name.own_optional("the name")?)))
}

/// Opens a step that holds others.
#[unsafe(no_mangle)]
pub extern "C" fn etho_builder_begin_block(
    builder: *mut EthoBuilder,
    kind: EthoBlockKind,
) -> EthoStatus {
    with_draft(builder, |draft| match kind {
        ETHO_BLOCK_PLAIN..=ETHO_BLOCK_ELSE => draft.begin(Opening::Block(kind)),
        _ => fail(ETHO_ERROR_INVALID, format_args!("{kind} is no EthoBlockKind")),
    })
}

/// Opens steps that run if a condition is true.
#[unsafe(no_mangle)]
pub extern "C" fn etho_builder_begin_if(
    builder: *mut EthoBuilder,
    condition: EthoCallback,
) -> EthoStatus {
    with_draft(builder, |draft| draft.begin(Opening::If(condition.required()?)))
}

/// Opens steps that repeat for as long as a condition is true before them.
#[unsafe(no_mangle)]
pub extern "C" fn etho_builder_begin_while(
    builder: *mut EthoBuilder,
    condition: EthoCallback,
) -> EthoStatus {
    with_draft(builder, |draft| draft.begin(Opening::While(condition.required()?)))
}

/// Closes the innermost scope.
#[unsafe(no_mangle)]
pub extern "C" fn etho_builder_end(builder: *mut EthoBuilder) -> EthoStatus {
    with_draft(builder, |draft| {
        let Some((opening, begun, body)) = draft.open.pop() else {
            return fail(ETHO_ERROR_INVALID, "no scope is open");
        };
        let here = std::mem::replace(&mut draft.place, begun);
        let closed = draft.close(opening, body);
        draft.place = here;
        closed
    })
}
