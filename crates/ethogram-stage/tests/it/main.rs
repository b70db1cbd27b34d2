//! The stage, through its public API.

mod actions;
mod checksums;
mod examples;
mod game;
mod mistakes;
mod play;
mod saving;
mod senses;
mod space;
