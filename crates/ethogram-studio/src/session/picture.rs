//! The stage as the page draws it.

use ethogram::Agent;
use ethogram_stage::{AreaKind, Body, Stage};
use serde_json::{Value, json};

use super::cast::Answers;

/// With more bodies than this, their names would hide them.
const NAMED: usize = 12;

/// Null, if nothing has a place.
pub fn of(stage: &Stage<Answers>, inspected: Option<Agent>) -> Value {
    let (picture, world) = (stage.picture(), stage.world());
    let Some(bounds) = picture.bounds() else { return Value::Null };
    let areas = picture.areas().map(|area| {
        let kind = match area.kind() {
            AreaKind::Wall => "wall",
            AreaKind::Water => "water",
            _ => "volume",
        };
        json!({ "kind": kind, "name": area.name(), "corners": area.corners() })
    });

    // A crowd's bodies are most of a frame, so they are one text for each machine, and not values.
    let machines = Vec::from_iter(stage.level().machines().iter());
    let mut crowds = vec![String::new(); machines.len()];
    let mut labels = Vec::new();
    for body in picture.bodies() {
        let Ok(agent) = world.agent(body.agent()) else { continue };
        if let Some(crowd) = machines.iter().position(|it| it.name() == agent.machine()) {
            write_body(&mut crowds[crowd], body);
        }
        if picture.bodies().len() <= NAMED || inspected == Some(body.agent()) {
            let (at, radius, state) = (body.position(), body.radius(), agent.state());
            labels
                .push(json!({ "at": at, "radius": radius, "name": agent.name(), "state": state }));
        }
    }
    let crowds = machines.iter().zip(crowds).filter(|(_, bodies)| !bodies.is_empty());
    let focus = picture.bodies().iter().find(|it| Some(it.agent()) == inspected).map(|body| {
        json!({
            "at": body.position(),
            "radius": body.radius(),
            "sight": body.sight(),
            "cone": body.cone(),
            "path": Vec::from_iter(picture.path(body.agent())),
        })
    });
    json!({
        "bounds": bounds,
        "areas": Vec::from_iter(areas),
        "crowds": Vec::from_iter(crowds.map(|(machine, bodies)| (machine.name(), bodies))),
        "labels": labels,
        "focus": focus,
        "projectiles": Vec::from_iter(picture.projectiles()),
        "cursor": picture.cursor(),
        "aim": picture.aim(),
    })
}

/// Its id, then its centre and radius in hundredths.
fn write_body(crowd: &mut String, body: &Body) {
    use std::fmt::Write;
    let [x, y] = body.position();
    let [x, y, radius] = [x, y, body.radius()].map(|it| (it * 100.0).round() as i64);
    _ = write!(crowd, "{} {x} {y} {radius} ", body.agent().to_bits());
}
