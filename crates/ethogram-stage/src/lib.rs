//! A small, headless 2D world in which to try a behaviour before there is a game.
//!
//! The stage raises each event of `import engine` from a real cause, and `import stage` lets a
//! machine sense and act in it. A [`Scene`] says what is there, a [`Level`] is a scene checked against
//! its machines, and a [`Stage`] plays one. Use this crate to run a scene with your game's own externs
//! bound, as in a test; `ethogram run` needs no Rust.
//!
//! ```
//! use ethogram::{Library, Source, TimeStep};
//! use ethogram_stage::{Level, Scene, Stage};
//!
//! let cat = "import stage
//! machine Cat {
//!     var position: vec2
//!     state Prowling { run { await move_to(vec2(4, 0)) }; on FINISHED -> Home }
//!     state Home { }
//! }";
//! let scene = Scene::parse("scene.toml", r#"
//!     machines = ["cat.fsm"]
//!     agent = [{ machine = "Cat" }]
//!     wall = [{ from = [2, -1], to = [2, 1] }]
//!     end = [{ state = "Home" }]
//! "#)?;
//! let library = Library::load([Source::new("cat.fsm", cat)], |_| Ok(ethogram_stage::module()))?;
//!
//! let mut stage = Stage::new(Level::new(library, &scene)?, 0, ());
//! stage.start()?;
//! while !stage.has_ended() {
//!     stage.tick(TimeStep::hz(60))?.check()?;
//! }
//! let cat = stage.world().agents().next().unwrap();
//! assert_eq!(cat.get::<[f32; 2]>("position")?, [4.0, 0.0]);
//! # Ok::<(), ethogram::Error>(())
//! ```

// Each module uses only those after it in this order: stage, level and picture, module and scene,
// host, rules and spawning, plan, space and state, input.
mod host;
mod input;
mod level;
mod module;
mod picture;
mod plan;
mod rules;
mod scene;
mod space;
mod spawning;
mod stage;
mod stand_in;
mod state;
mod unknown;

pub use host::Host;
pub use input::Input;
pub use level::Level;
pub use module::module;
pub use picture::Picture;
pub use scene::Scene;
pub use space::{Area, AreaKind, Body};
pub use stage::{Stage, StageSnapshot};
pub use stand_in::{stand_in, unbound};
