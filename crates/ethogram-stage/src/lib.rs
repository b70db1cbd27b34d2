//! A small, headless 2D world in which to try a behaviour before there is a game.
//!
//! The stage is a host like any other: it uses only the public API of `ethogram`. A machine says
//! `import stage` to sense the others, and a [`Scene`] says who is there and when it is over.
//!
//! ```
//! use ethogram::{Library, Source, Step, World};
//! use ethogram_stage::{Scene, Stage};
//!
//! let cat = "import stage
//! machine Cat {
//!     var position: vec2
//!     state Calm { when sees(ANYONE) -> Wary }
//!     state Wary { }
//! }";
//! let scene = Scene::parse("scene.toml", r#"
//!     machines = ["cat.fsm"]
//!     agent = [{ machine = "Cat" }, { machine = "Cat", position = [2, 0] }]
//!     end = [{ state = "Wary" }]
//! "#)?;
//! let library = Library::load([Source::new("cat.fsm", cat)], |_| Ok(ethogram_stage::module()))?;
//! let machines = ethogram_stage::bind(library).link()?;
//!
//! let (mut world, mut stage) = (World::<Stage>::new(0), Stage::new(&machines, scene.settings()));
//! scene.spawn(&machines, &mut world, &mut stage)?;
//! let ending = scene.ending(&machines, &world)?;
//! stage.sense(&world);
//! world.tick(Step::hz(60), &mut stage);
//! assert!(ending.is_reached(&world, 1));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod body;
mod crowd;
mod module;
mod scene;
mod stage;

pub use module::{MODULE, bind, is_used, module};
pub use scene::{Ending, Scene, SceneError};
pub use stage::{Settings, Stage};
