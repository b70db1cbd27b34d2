//! One frame: the stage, a legend of states, and a line of keys.

use std::collections::BTreeMap;

use ethogram::{AgentView, Status};
use ethogram_stage::{AreaKind, Body, Picture, Stage};
use ratatui::Frame;
use ratatui::layout::{Constraint, Layout};
use ratatui::style::{Color, Stylize};
use ratatui::text::{Line, Span};
use ratatui::widgets::canvas::{self, Canvas, Circle, Context, Points};
use ratatui::widgets::{Block, Paragraph};

use super::camera::Camera;
use crate::terminal::harmless;

/// Those of the terminal's own colours that show on both dark and light.
const PALETTE: [Color; 11] = [
    Color::Green,
    Color::Yellow,
    Color::Red,
    Color::Magenta,
    Color::Cyan,
    Color::Blue,
    Color::LightRed,
    Color::LightGreen,
    Color::LightMagenta,
    Color::LightBlue,
    Color::LightCyan,
];
/// With more bodies than this, names, paths and cones would hide the stage.
const MOST_IN_DETAIL: usize = 12;
const KEYS: &str = " space pause  . step  +/- zoom  arrows pan  home fit  enter action  q quit";

/// A state's colour comes from its place in the source, so it is the same in every frame and run.
struct Colours(BTreeMap<String, BTreeMap<String, Color>>);

impl Colours {
    fn of<H>(stage: &Stage<H>) -> Self {
        let mut palette = PALETTE.into_iter().cycle();
        let machines = stage.level().machines().iter().map(|machine| {
            (machine.name().into(), machine.states().map(String::from).zip(&mut palette).collect())
        });
        Self(machines.collect())
    }

    fn get(&self, agent: AgentView<'_>) -> Color {
        let state = agent.state().filter(|_| agent.status() != Status::Faulted);
        state
            .and_then(|it| self.0.get(agent.machine())?.get(it).copied())
            .unwrap_or(Color::DarkGray)
    }
}

/// `mode` is why it is not running, if it is not.
pub fn all<H>(frame: &mut Frame<'_>, stage: &Stage<H>, camera: &mut Camera, mode: Option<&str>) {
    let (colours, picture) = (Colours::of(stage), stage.picture());
    let legend = legend(stage, &colours);
    let width = legend.iter().map(Line::width).max().unwrap_or(0).clamp(24, 36) as u16 + 2;
    let [main, keys] =
        Layout::vertical([Constraint::Fill(1), Constraint::Length(1)]).areas(frame.area());
    let [left, right] =
        Layout::horizontal([Constraint::Fill(1), Constraint::Length(width)]).areas(main);

    let mode = mode.unwrap_or(if stage.is_paused() { "the game is paused" } else { "running" });
    let block = Block::bordered().title(format!(" tick {}: {mode} ", stage.ticks()));
    camera.screen = block.inner(left);
    let [x, y] = camera.spans();
    let canvas = Canvas::default().block(block).x_bounds(x).y_bounds(y).paint(|context| {
        areas(context, &picture, camera);
        for body in picture.bodies() {
            let Ok(agent) = stage.world().agent(body.agent()) else { continue };
            figure(context, &picture, body, agent, colours.get(agent), camera);
        }
        let shots = Vec::from_iter(picture.projectiles().map(|([x, y], _)| (x.into(), y.into())));
        context.draw(&Points { coords: &shots, color: Color::Reset });
    });
    frame.render_widget(canvas, left);
    frame.render_widget(Paragraph::new(legend).block(Block::bordered().title(" states ")), right);
    frame.render_widget(KEYS.dim(), keys);
}

fn areas(context: &mut Context<'_>, picture: &Picture<'_>, camera: &Camera) {
    for area in picture.areas() {
        let color = match area.kind() {
            AreaKind::Wall => Color::Reset,
            AreaKind::Water => Color::Blue,
            _ => Color::DarkGray,
        };
        let [[left, bottom], [right, top]] = area.corners().map(|it| it.map(f64::from));
        let (width, height) = (right - left, top - bottom);
        context.draw(&canvas::Rectangle { x: left, y: bottom, width, height, color });
        if !area.name().is_empty() {
            context.print(left, top + 2.0 * camera.scale(), harmless(area.name()).fg(color));
        }
    }
}

fn figure(
    context: &mut Context<'_>,
    picture: &Picture<'_>,
    body: &Body,
    agent: AgentView<'_>,
    color: Color,
    camera: &Camera,
) {
    let ([x, y], radius) = (body.position().map(f64::from), f64::from(body.radius()));
    let is_detailed = picture.bodies().len() <= MOST_IN_DETAIL;
    if is_detailed {
        let mut from = [x, y];
        for to in picture.path(body.agent()).map(|it| it.map(f64::from)) {
            context.draw(&canvas::Line::new(from[0], from[1], to[0], to[1], Color::DarkGray));
            from = to;
        }
        if let Some(([east, north], angle)) = body.cone() {
            for edge in [-0.5, 0.5].map(|side| f64::from(north.atan2(east) + side * angle)) {
                let length = f64::from(body.sight()).min(radius + 6.0 * camera.scale());
                let (to_x, to_y) = (x + edge.cos() * length, y + edge.sin() * length);
                context.draw(&canvas::Line::new(x, y, to_x, to_y, color));
            }
        }
        let name = harmless(agent.name()).fg(color);
        context.print(x + radius + 2.0 * camera.scale(), y + radius, name);
    }
    if radius >= camera.scale() {
        context.draw(&Circle { x, y, radius, color });
    }
    // The first letter of its machine tells a fox from a dog, whatever their colours.
    let initial = String::from_iter(harmless(agent.machine()).chars().take(1));
    context.print(x, y, initial.fg(color).bold());
}

fn legend<H>(stage: &Stage<H>, colours: &Colours) -> Vec<Line<'static>> {
    let mut counts = BTreeMap::new();
    for agent in stage.world().agents() {
        let state = match agent.status() {
            Status::Faulted => "(faulted)",
            _ => agent.state().unwrap_or("(no state)"),
        };
        counts.entry((agent.machine(), state)).or_insert_with(|| (0, colours.get(agent))).0 += 1;
    }
    let digits = stage.world().len().to_string().len();
    let line = |((machine, state), (count, colour)): ((&str, &str), (usize, Color))| {
        let label = Span::from(harmless(format_args!("{machine} {state}"))).fg(colour);
        Line::from(vec![format!(" {count:>digits$} ").into(), label])
    };
    counts.into_iter().map(line).collect()
}
