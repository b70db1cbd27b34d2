//! What a machine and its states declare, apart from transitions and labels.

use super::{EthoBuilder, in_state, with_draft};
use crate::call::EthoCallback;
use crate::hook::{
    ETHO_HOOK_DESPAWN, ETHO_HOOK_ENTER, ETHO_HOOK_EXIT, ETHO_HOOK_PAUSE, ETHO_HOOK_RESUME,
    ETHO_HOOK_SPAWN, ETHO_HOOK_UPDATE, ETHO_HOOK_VALID_WHILE, EthoHook,
};
use crate::input::{EthoString, slice};
use crate::status::{ETHO_ERROR_INVALID, EthoStatus, Result, fail};
use crate::value::{EthoType, EthoValue, read_type};

/// The group that the machine's agents are ticked in, unless a spawn names another.
#[unsafe(no_mangle)]
pub extern "C" fn etho_builder_group(builder: *mut EthoBuilder, group: EthoString) -> EthoStatus {
    with_draft(builder, |draft| {
        let group = group.own("the group")?;
        draft.in_machine(|it| it.group(group))
    })
}

/// Runs the machine's updates and `ETHO_TRIGGER_WHEN` transitions only on every `rate`th tick, or with 0, never.
#[unsafe(no_mangle)]
pub extern "C" fn etho_builder_rate(builder: *mut EthoBuilder, rate: u32) -> EthoStatus {
    with_draft(builder, |draft| draft.in_machine(move |it| it.rate(rate)))
}

/// Declares the types of an event's payload. An event with no payload need not be declared.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn etho_builder_event(
    builder: *mut EthoBuilder,
    name: EthoString,
    types: *const EthoType,
    count: usize,
) -> EthoStatus {
    with_draft(builder, |draft| {
        // SAFETY: C promises `count` types that outlast the call.
        let types = unsafe { slice(types, count, "the list of types") }?;
        let types = types.iter().copied().map(read_type).collect::<Result<Vec<_>>>()?;
        let name = name.own("the name")?;
        draft.in_machine(|it| it.event_of(name, types))
    })
}

/// Declares a value for the whole world, which only the host writes.
#[unsafe(no_mangle)]
pub extern "C" fn etho_builder_shared(
    builder: *mut EthoBuilder,
    name: EthoString,
    initial: EthoValue,
) -> EthoStatus {
    with_draft(builder, |draft| {
        let (name, initial) = (name.own("the name")?, initial.read()?);
        draft.in_machine(|it| it.shared(name, initial))
    })
}

/// Adds a row to the machine's table of permitted changes. Either side may be null, for any state.
#[unsafe(no_mangle)]
pub extern "C" fn etho_builder_allow(
    builder: *mut EthoBuilder,
    from: EthoString,
    to: EthoString,
) -> EthoStatus {
    with_draft(builder, |draft| match (from.own_optional("`from`")?, to.own_optional("`to`")?) {
        (Some(from), Some(to)) => draft.in_machine(|it| it.allow(from, to)),
        (None, Some(to)) => draft.in_machine(|it| it.allow_from_any(to)),
        (Some(from), None) => draft.in_machine(|it| it.allow_to_any(from)),
        (None, None) => fail(ETHO_ERROR_INVALID, "a machine with no table permits every change"),
    })
}

/// Adds a variable, with the type of its initial value. A spawn can set it.
#[unsafe(no_mangle)]
pub extern "C" fn etho_builder_var(
    builder: *mut EthoBuilder,
    name: EthoString,
    initial: EthoValue,
) -> EthoStatus {
    with_draft(builder, |draft| {
        let (name, initial) = (name.own("the name")?, initial.read()?);
        in_state!(draft, |it| it.var(name, initial))
    })
}

/// Adds a hook. `ETHO_HOOK_SPAWN`, `ETHO_HOOK_DESPAWN` and `ETHO_HOOK_VALID_WHILE` are for the machine, which has one of each.
#[unsafe(no_mangle)]
pub extern "C" fn etho_builder_hook(
    builder: *mut EthoBuilder,
    hook: EthoHook,
    callback: EthoCallback,
) -> EthoStatus {
    with_draft(builder, |draft| {
        let callback = callback.required()?;
        match hook {
            ETHO_HOOK_ENTER => in_state!(draft, |it| it.enter(callback.hook())),
            ETHO_HOOK_UPDATE => in_state!(draft, |it| it.update(callback.hook())),
            ETHO_HOOK_EXIT => in_state!(draft, |it| it.exit(callback.hook())),
            ETHO_HOOK_PAUSE => in_state!(draft, |it| it.pause(callback.hook())),
            ETHO_HOOK_RESUME => in_state!(draft, |it| it.resume(callback.hook())),
            ETHO_HOOK_SPAWN => draft.in_machine(|it| it.on_spawn(callback.hook())),
            ETHO_HOOK_DESPAWN => draft.in_machine(|it| it.on_despawn(callback.hook())),
            ETHO_HOOK_VALID_WHILE => draft.in_machine(|it| it.valid_while(callback.condition())),
            _ => fail(ETHO_ERROR_INVALID, format_args!("{hook} is no EthoHook")),
        }
    })
}

/// Names the state inside this one where it starts.
#[unsafe(no_mangle)]
pub extern "C" fn etho_builder_initial(builder: *mut EthoBuilder, state: EthoString) -> EthoStatus {
    with_draft(builder, |draft| {
        let state = state.own("the state")?;
        in_state!(draft, |it| it.initial(state))
    })
}

/// Refuses changes into a state, or with null into any, while this one is active.
#[unsafe(no_mangle)]
pub extern "C" fn etho_builder_blocks(builder: *mut EthoBuilder, state: EthoString) -> EthoStatus {
    with_draft(builder, |draft| match state.own_optional("the state")? {
        Some(state) => in_state!(draft, |it| it.blocks(state)),
        None => in_state!(draft, |it| it.blocks_all()),
    })
}

/// Lets this state's timers run on while it is paused.
#[unsafe(no_mangle)]
pub extern "C" fn etho_builder_keep_time(builder: *mut EthoBuilder) -> EthoStatus {
    with_draft(builder, |draft| in_state!(draft, |it| it.keep_time()))
}

/// Removes a state from the machine, with those inside it and the transitions that lead to them.
#[unsafe(no_mangle)]
pub extern "C" fn etho_builder_remove_state(
    builder: *mut EthoBuilder,
    state: EthoString,
) -> EthoStatus {
    with_draft(builder, |draft| {
        let state = state.own("the state")?;
        draft.in_machine(|it| it.remove_state(state))
    })
}

/// Removes this state's hooks, labels and transitions. Its data and its children stay.
#[unsafe(no_mangle)]
pub extern "C" fn etho_builder_clear_behaviour(builder: *mut EthoBuilder) -> EthoStatus {
    with_draft(builder, |draft| in_state!(draft, |it| it.clear_behaviour()))
}
