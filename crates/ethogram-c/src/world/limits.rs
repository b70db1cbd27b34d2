//! The bounds that stop a runaway script.

use ethogram::Limit;

use super::{EthoWorld, with_world};
use crate::status::{ETHO_ERROR_INVALID, EthoStatus, fail};

/// A bound on what all the agents of a world may do.
pub type EthoLimit = u32;
/// The work of one tick, or of another call, counted in instructions.
pub const ETHO_LIMIT_WORK: EthoLimit = 0;
/// The agents at which scripts can spawn no more.
pub const ETHO_LIMIT_AGENTS: EthoLimit = 1;
/// The events, and fields of them, that wait with the agents of one machine in one group.
pub const ETHO_LIMIT_LETTERS: EthoLimit = 2;
/// The bytes of the texts and collections that agents hold.
pub const ETHO_LIMIT_MEMORY: EthoLimit = 3;

/// Raises or lowers a limit. Peers must agree on them, and neither a save nor a snapshot holds them.
#[unsafe(no_mangle)]
pub extern "C" fn etho_world_set_limit(
    world: *mut EthoWorld,
    limit: EthoLimit,
    to: u64,
) -> EthoStatus {
    with_world(world, |it, _| {
        let limit = match limit {
            ETHO_LIMIT_WORK => Limit::Work,
            ETHO_LIMIT_AGENTS => Limit::Agents,
            ETHO_LIMIT_LETTERS => Limit::Letters,
            ETHO_LIMIT_MEMORY => Limit::Memory,
            _ => return fail(ETHO_ERROR_INVALID, format_args!("{limit} is no EthoLimit")),
        };
        it.world.set_limit(limit, to);
        Ok(())
    })
}
