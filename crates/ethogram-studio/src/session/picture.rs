//! The stage as the page draws it.

use ethogram::Agent;
use ethogram_stage::{AreaKind, Body, Stage};
use serde::Serialize;
use ts_rs::TS;

use super::cast::Answers;

/// With more bodies than this, their names would hide them.
const NAMED: usize = 12;

type Point = [f32; 2];

#[derive(Serialize, TS)]
pub struct Picture {
    bounds: [Point; 2],
    areas: Vec<Area>,
    /// By machine, the id, x, y and radius of each body, the last three in hundredths. They are
    /// most of a crowd's frame, so they are one text.
    crowds: Vec<(String, String)>,
    labels: Vec<Label>,
    focus: Option<Focus>,
    /// Each position and velocity.
    projectiles: Vec<(Point, Point)>,
    cursor: Option<Point>,
    aim: Option<Point>,
}

#[derive(Serialize, TS)]
struct Area {
    #[ts(type = r#""wall" | "water" | "volume""#)]
    kind: &'static str,
    name: String,
    corners: [Point; 2],
}

#[derive(Serialize, TS)]
struct Label {
    at: Point,
    radius: f32,
    name: String,
    state: Option<String>,
}

/// The picked agent's body.
#[derive(Serialize, TS)]
struct Focus {
    at: Point,
    radius: f32,
    sight: f32,
    /// Where it faces, and the angle that it sees.
    cone: Option<(Point, f32)>,
    path: Vec<Point>,
}

/// `None`, if nothing has a place.
pub fn of(stage: &Stage<Answers>, inspected: Option<Agent>) -> Option<Picture> {
    let (picture, world) = (stage.picture(), stage.world());
    let bounds = picture.bounds()?;
    let areas = picture.areas().map(|area| {
        let kind = match area.kind() {
            AreaKind::Wall => "wall",
            AreaKind::Water => "water",
            _ => "volume",
        };
        Area { kind, name: area.name().into(), corners: area.corners() }
    });

    let machines = stage.level().machines().iter();
    let mut crowds = Vec::from_iter(machines.map(|it| (it.name().to_owned(), String::new())));
    let mut labels = Vec::new();
    for body in picture.bodies() {
        let Ok(agent) = world.agent(body.agent()) else { continue };
        if let Some((_, crowd)) = crowds.iter_mut().find(|it| it.0 == agent.machine()) {
            write_body(crowd, body);
        }
        if picture.bodies().len() <= NAMED || inspected == Some(body.agent()) {
            let (name, state) = (agent.name().into(), agent.state().map(Into::into));
            labels.push(Label { at: body.position(), radius: body.radius(), name, state });
        }
    }
    crowds.retain(|(_, bodies)| !bodies.is_empty());
    let focus =
        picture.bodies().iter().find(|it| Some(it.agent()) == inspected).map(|body| Focus {
            at: body.position(),
            radius: body.radius(),
            sight: body.sight(),
            cone: body.cone(),
            path: picture.path(body.agent()).collect(),
        });
    Some(Picture {
        bounds,
        areas: areas.collect(),
        crowds,
        labels,
        focus,
        projectiles: picture.projectiles().collect(),
        cursor: picture.cursor(),
        aim: picture.aim(),
    })
}

/// Its id, then its centre and radius in hundredths.
fn write_body(crowd: &mut String, body: &Body) {
    use std::fmt::Write;
    let [x, y] = body.position();
    let [x, y, radius] = [x, y, body.radius()].map(|it| (it * 100.0).round() as i64);
    _ = write!(crowd, "{} {x} {y} {radius} ", body.agent().to_bits());
}
