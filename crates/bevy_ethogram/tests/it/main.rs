//! The plugin in a headless app.

mod assets;
#[cfg(feature = "debug")]
mod attaching;
mod entities;
mod game;
mod resting;
mod restoring;
mod ticking;

#[rustfmt::skip]
#[allow(warnings, clippy::all, reason = "it may not be edited")]
#[path = "../../../../compat/bevy/client.rs"]
mod frozen_client;
