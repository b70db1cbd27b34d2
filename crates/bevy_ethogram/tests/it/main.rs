//! The plugin in a headless app.

mod assets;
mod entities;
mod game;
mod restoring;
mod ticking;
