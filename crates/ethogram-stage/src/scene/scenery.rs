//! Checks a scene's settings, walls, volumes and water.

use super::cast::Cast;
use super::mistakes::{Mistakes, WRONG_VALUE};
use super::written::File;
use crate::plan::Plan;
use crate::space::{Area, AreaKind, MOST_WALLS, Settings, Walls, Zones};

pub(super) fn fill(plan: &mut Plan, file: &File, cast: &Cast<'_>, mistakes: &mut Mistakes<'_>) {
    let File { stage, walls, volumes, waters, .. } = file;
    plan.level = Some(stage.level.clone().unwrap_or_else(|| "main".into()));
    plan.player = stage.player.as_ref().and_then(|name| cast.name(name, mistakes));
    let Settings { sight, radius, speed, reach } = &mut plan.settings;
    let sizes = [
        ("sight", &stage.sight, sight),
        ("radius", &stage.radius, radius),
        ("speed", &stage.speed, speed),
        ("reach", &stage.reach, reach),
    ];
    for (key, written, setting) in sizes {
        match written {
            Some(size) if (0.0..).contains(size.get_ref()) => *setting = *size.get_ref(),
            Some(size) => {
                mistakes.add(WRONG_VALUE, size.span(), format!("`{key}` must be 0 or more"))
            }
            None => {}
        }
    }

    if let Some(extra) = walls.get(MOST_WALLS) {
        let message = format_args!("a scene can have at most {MOST_WALLS} walls; join some");
        mistakes.add(WRONG_VALUE, extra.from.span(), message);
    }
    let walls = walls.iter().filter_map(|wall| {
        let bounds = mistakes.rectangle(&wall.from, &wall.to)?;
        Some(Area { kind: AreaKind::Wall, name: "".into(), bounds, trigger: None })
    });
    plan.walls = Walls::new(walls.collect());

    let volumes =
        volumes.iter().map(|it| (AreaKind::Volume, &it.name, &it.from, &it.to, &it.trigger));
    let waters = waters.iter().map(|it| (AreaKind::Water, &it.name, &it.from, &it.to, &None));
    let zones = volumes.chain(waters);
    mistakes.names("volumes or waters", zones.clone().map(|it| it.1));
    let zones = zones.filter_map(|(kind, name, from, to, trigger)| {
        let trigger = trigger.as_ref().and_then(|name| cast.name(name, mistakes));
        let (name, bounds) = (name.get_ref().as_str().into(), mistakes.rectangle(from, to)?);
        Some(Area { kind, name, bounds, trigger })
    });
    plan.zones = Zones::new(zones.collect());
}
