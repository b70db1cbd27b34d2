//! [`World`] and [`Instance`]: the engine joined to the host's types.

mod binding;
mod contexts;
mod control;
mod instance;
#[cfg(feature = "debug")]
mod link;
mod spawning;
mod world;

#[cfg(feature = "debug")]
pub(crate) use binding::Relinked;
pub(crate) use binding::{Binding, Candidate};
pub(crate) use contexts::{Codec, Copier, Decoded};
pub use instance::Instance;
#[cfg(feature = "debug")]
pub(crate) use link::{Link, Studio};
pub use world::World;
