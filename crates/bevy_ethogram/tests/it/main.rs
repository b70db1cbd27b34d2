//! The plugin in a headless app.

mod assets;
#[cfg(feature = "debug")]
mod attaching;
mod entities;
mod game;
mod restoring;
mod ticking;
