//! Letting the studio attach. Every build has these functions, so that the ABI is the same.

use std::ffi::c_char;

use super::{Contents, EthoWorld, with_world};
use crate::input::required;
use crate::output::put;
use crate::status::{EthoStatus, Result};

#[cfg(feature = "debug")]
impl Contents {
    fn listen(&mut self, port: u16) -> Result<String> {
        Ok(self.world.listen(port)?)
    }

    fn answer_studio(&mut self) -> bool {
        self.world.answer_studio(&mut self.host)
    }

    fn is_paused_by_studio(&self) -> bool {
        self.world.is_paused_by_studio()
    }
}

#[cfg(not(feature = "debug"))]
impl Contents {
    fn listen(&mut self, _: u16) -> Result<String> {
        let reason = "the studio can attach only to a build with the `debug` feature";
        crate::status::fail(crate::status::ETHO_ERROR_INVALID, reason)
    }

    fn answer_studio(&mut self) -> bool {
        false
    }

    fn is_paused_by_studio(&self) -> bool {
        false
    }
}

/// Lets the studio attach on this port of the loopback interface, or with 0 on any, and gives the
/// address for it. `ETHO_ERROR_INVALID` means that the port is taken, or that the library was built
/// without the `debug` feature.
#[unsafe(no_mangle)]
pub extern "C" fn etho_world_listen(
    world: *mut EthoWorld,
    port: u16,
    address: Option<&mut *const c_char>,
) -> EthoStatus {
    with_world(world, |it, output| {
        let address = required(address, "`address`")?;
        *address = output.string(&it.listen(port)?);
        Ok(())
    })
}

/// Answers the studio without a tick, and tells whether it has reloaded any machine since the last
/// call. `has_reloaded` may be null.
#[unsafe(no_mangle)]
pub extern "C" fn etho_world_answer_studio(
    world: *mut EthoWorld,
    has_reloaded: Option<&mut bool>,
) -> EthoStatus {
    with_world(world, |it, _| {
        put(has_reloaded, it.answer_studio());
        Ok(())
    })
}

/// Tells whether the studio holds the ticks back, so that the rest of the game can stand still too.
#[unsafe(no_mangle)]
pub extern "C" fn etho_world_is_paused_by_studio(
    world: *mut EthoWorld,
    is_paused: Option<&mut bool>,
) -> EthoStatus {
    with_world(world, |it, _| {
        *required(is_paused, "`is_paused`")? = it.is_paused_by_studio();
        Ok(())
    })
}
