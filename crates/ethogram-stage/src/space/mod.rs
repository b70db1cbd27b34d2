//! Where things are: geometry and indexes, which know nothing of events.
//!
//! An index gives its finds in an order of its own. So whatever asks one either sorts the finds or
//! picks among them by a total order, and no result depends on how a tree was built.

mod area;
mod bodies;
mod body;
mod crowd;
mod index;
mod routes;
mod walls;
mod zones;

pub use area::{Area, AreaKind};
pub(crate) use bodies::{Allowance, Bodies};
pub use body::Body;
pub(crate) use body::{Anatomies, BODY_VARIABLES, Settings, finite};
pub(crate) use crowd::{Crowd, Sense};
pub(crate) use index::Index;
pub(crate) use routes::Routes;
pub(crate) use walls::{EXTENT, MOST_WALLS, SKIN, Walls};
pub(crate) use zones::{Crossing, Zones};
