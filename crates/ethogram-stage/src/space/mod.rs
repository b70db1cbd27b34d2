//! Where things are, and what comes of that.
//!
//! An index gives its finds in an order of its own. So whatever asks one either sorts the finds or
//! picks among them by a total order, and no result depends on how a tree was built.

mod area;
mod bodies;
mod body;
mod contacts;
mod crowd;
mod index;
mod routes;
mod senses;
mod shots;
mod walks;
mod walls;
mod zones;

pub use area::{Area, AreaKind};
pub(crate) use bodies::Bodies;
pub use body::Body;
pub(crate) use body::{Anatomies, BODY_VARIABLES};
pub(crate) use routes::Routes;
pub(crate) use senses::Sense;
pub(crate) use walls::{EXTENT, MOST_WALLS, Walls};
pub(crate) use zones::Zones;

/// A point from a machine, which may be anything.
fn finite(what: &str, point: [f32; 2]) -> Result<glam::Vec2, String> {
    let point = glam::Vec2::from(point);
    point.is_finite().then_some(point).ok_or_else(|| format!("the {what} is infinite or NaN"))
}
