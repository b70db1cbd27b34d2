//! [`World`] and [`Instance`]: the engine joined to the host's types.

mod control;
mod instance;
mod spawning;
mod world;

pub use instance::Instance;
pub use world::World;
