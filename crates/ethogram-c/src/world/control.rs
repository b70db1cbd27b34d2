//! What the host can tell an agent to do.

use ethogram::Delivery;

use super::{EthoWorld, with_agent, with_world};
use crate::input::{EthoString, destination};
use crate::output::put;
use crate::status::EthoStatus;
use crate::value::{EthoAgent, EthoTicket, EthoValue, EthoValues};

/// What became of an event.
pub type EthoDelivery = u32;
/// Nothing took it.
pub const ETHO_DELIVERY_DROPPED: EthoDelivery = 0;
/// A transition or a waiting label took it.
pub const ETHO_DELIVERY_TAKEN: EthoDelivery = 1;
/// A state keeps it for later.
pub const ETHO_DELIVERY_DEFERRED: EthoDelivery = 2;

/// Queues an event for an agent's next turn.
#[unsafe(no_mangle)]
pub extern "C" fn etho_agent_send(
    world: *mut EthoWorld,
    agent: EthoAgent,
    event: EthoString,
    payload: EthoValues,
) -> EthoStatus {
    with_agent(world, agent, |world, agent, _| {
        Ok(world.send(agent, (event.read("the event")?, payload.read()?))?)
    })
}

/// Delivers an event now. `delivery` may be null.
#[unsafe(no_mangle)]
pub extern "C" fn etho_agent_dispatch(
    world: *mut EthoWorld,
    agent: EthoAgent,
    event: EthoString,
    payload: EthoValues,
    delivery: Option<&mut EthoDelivery>,
) -> EthoStatus {
    with_agent(world, agent, |world, agent, host| {
        let outcome =
            match world.dispatch(agent, (event.read("the event")?, payload.read()?), host)? {
                Delivery::Taken => ETHO_DELIVERY_TAKEN,
                Delivery::Deferred => ETHO_DELIVERY_DEFERRED,
                _ => ETHO_DELIVERY_DROPPED,
            };
        put(delivery, outcome);
        Ok(())
    })
}

/// Queues an event for the next turn of every agent that is running.
#[unsafe(no_mangle)]
pub extern "C" fn etho_world_broadcast(
    world: *mut EthoWorld,
    event: EthoString,
    payload: EthoValues,
) -> EthoStatus {
    with_world(world, |it, _| {
        Ok(it.world.broadcast((event.read("the event")?, payload.read()?))?)
    })
}

/// Replaces the top of an agent's stack, if its machine permits that. `label` may be null, as in
/// the four functions that follow.
#[unsafe(no_mangle)]
pub extern "C" fn etho_agent_goto(
    world: *mut EthoWorld,
    agent: EthoAgent,
    state: EthoString,
    label: EthoString,
) -> EthoStatus {
    with_agent(world, agent, |world, agent, host| {
        Ok(world.goto(agent, destination(&state, &label)?, host)?)
    })
}

/// Pauses the top of the stack and enters a state above it, if the machine permits that.
#[unsafe(no_mangle)]
pub extern "C" fn etho_agent_push(
    world: *mut EthoWorld,
    agent: EthoAgent,
    state: EthoString,
    label: EthoString,
) -> EthoStatus {
    with_agent(world, agent, |world, agent, host| {
        Ok(world.push(agent, destination(&state, &label)?, host)?)
    })
}

/// Exits the whole stack and enters a state, in spite of holds, `allow` and `blocks`.
#[unsafe(no_mangle)]
pub extern "C" fn etho_agent_force(
    world: *mut EthoWorld,
    agent: EthoAgent,
    state: EthoString,
    label: EthoString,
) -> EthoStatus {
    with_agent(world, agent, |world, agent, host| {
        Ok(world.force(agent, destination(&state, &label)?, host)?)
    })
}

/// Makes a state all that is on the stack, and runs no hook.
#[unsafe(no_mangle)]
pub extern "C" fn etho_agent_set_state(
    world: *mut EthoWorld,
    agent: EthoAgent,
    state: EthoString,
    label: EthoString,
) -> EthoStatus {
    with_agent(world, agent, |world, agent, host| {
        Ok(world.set_state(agent, destination(&state, &label)?, host)?)
    })
}

/// Pushes a state as soon as that is permitted, which may be now. `ticket` may be null.
#[unsafe(no_mangle)]
pub extern "C" fn etho_agent_queue_push(
    world: *mut EthoWorld,
    agent: EthoAgent,
    state: EthoString,
    label: EthoString,
    ticket: Option<&mut EthoTicket>,
) -> EthoStatus {
    with_agent(world, agent, |world, agent, host| {
        let queued = world.queue_push(agent, destination(&state, &label)?, host)?;
        put(ticket, EthoTicket::new(Some(queued)));
        Ok(())
    })
}

/// Exits the top of the stack and resumes the next.
#[unsafe(no_mangle)]
pub extern "C" fn etho_agent_pop(world: *mut EthoWorld, agent: EthoAgent) -> EthoStatus {
    with_agent(world, agent, |world, agent, host| Ok(world.pop(agent, host)?))
}

/// Exits the whole stack, top first, and resumes nothing.
#[unsafe(no_mangle)]
pub extern "C" fn etho_agent_clear_stack(world: *mut EthoWorld, agent: EthoAgent) -> EthoStatus {
    with_agent(world, agent, |world, agent, host| Ok(world.clear_stack(agent, host)?))
}

/// Ends every wait and host action of the states on the stack. Their labels go on.
#[unsafe(no_mangle)]
pub extern "C" fn etho_agent_cancel_waits(world: *mut EthoWorld, agent: EthoAgent) -> EthoStatus {
    with_agent(world, agent, |world, agent, host| Ok(world.cancel_waits(agent, host)?))
}

/// Ends the labels of the states on the stack, without `FINISHED`.
#[unsafe(no_mangle)]
pub extern "C" fn etho_agent_stop_labels(world: *mut EthoWorld, agent: EthoAgent) -> EthoStatus {
    with_agent(world, agent, |world, agent, host| Ok(world.stop_labels(agent, host)?))
}

/// Exits all of an agent's states and starts it again, also if it has ended or faulted.
#[unsafe(no_mangle)]
pub extern "C" fn etho_agent_reset(world: *mut EthoWorld, agent: EthoAgent) -> EthoStatus {
    with_agent(world, agent, |world, agent, host| Ok(world.reset(agent, host)?))
}

/// Exits all of an agent's states and removes it.
#[unsafe(no_mangle)]
pub extern "C" fn etho_agent_despawn(world: *mut EthoWorld, agent: EthoAgent) -> EthoStatus {
    with_agent(world, agent, |world, agent, host| Ok(world.despawn(agent, host)?))
}

/// Withdraws a queued push. `was_queued` may be null.
#[unsafe(no_mangle)]
pub extern "C" fn etho_world_cancel_push(
    world: *mut EthoWorld,
    ticket: EthoTicket,
    was_queued: Option<&mut bool>,
) -> EthoStatus {
    with_world(world, |it, _| {
        put(was_queued, ticket.read().is_some_and(|ticket| it.world.cancel_push(ticket)));
        Ok(())
    })
}

/// Ends a host action with its result. One that is no longer pending is left alone, which is no
/// failure. `was_pending` may be null.
#[unsafe(no_mangle)]
pub extern "C" fn etho_world_finish(
    world: *mut EthoWorld,
    ticket: EthoTicket,
    result: EthoValue,
    was_pending: Option<&mut bool>,
) -> EthoStatus {
    with_world(world, |it, _| {
        let finished = match ticket.read() {
            Some(ticket) => it.world.finish(ticket, result.read()?, &mut it.host)?,
            None => false,
        };
        put(was_pending, finished);
        Ok(())
    })
}
