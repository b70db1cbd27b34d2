//! A scene file as it is written. Whatever can turn out to be wrong later keeps its place.

use std::collections::BTreeMap;

use serde::Deserialize;
use toml::{Spanned, Value};

pub(super) type Text = Spanned<String>;
/// It is read later, since serde's complaint about an array of the wrong length helps no one.
pub(super) type Point = Spanned<Value>;

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct File {
    pub machines: Vec<Text>,
    #[serde(default)]
    pub stage: Stage,
    #[serde(default, rename = "agent")]
    pub agents: Vec<Agent>,
    #[serde(default, rename = "wall")]
    pub walls: Vec<Rectangle>,
    #[serde(default, rename = "volume")]
    pub volumes: Vec<Volume>,
    #[serde(default, rename = "water")]
    pub waters: Vec<Water>,
    #[serde(default, rename = "clip")]
    pub clips: Vec<Clip>,
    #[serde(default, rename = "cutscene")]
    pub cutscenes: Vec<Cutscene>,
    #[serde(default, rename = "input")]
    pub inputs: Vec<Spanned<Input>>,
    #[serde(default, rename = "end")]
    pub ends: Vec<Spanned<End>>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table, as under `[stage]`")]
pub(super) struct Stage {
    pub level: Option<String>,
    pub player: Option<Text>,
    pub sight: Option<Spanned<f32>>,
    pub radius: Option<Spanned<f32>>,
    pub speed: Option<Spanned<f32>>,
    pub reach: Option<Spanned<f32>>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table, as under `[[agent]]`")]
pub(super) struct Agent {
    pub name: Option<Text>,
    pub machine: Text,
    pub position: Option<Point>,
    pub count: Option<Spanned<u64>>,
    pub scatter: Option<Rectangle>,
    pub dormant: Option<Spanned<bool>>,
    #[serde(default)]
    pub parameters: BTreeMap<Text, Spanned<Value>>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table with the corners `from` and `to`")]
pub(super) struct Rectangle {
    pub from: Point,
    pub to: Point,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table, as under `[[volume]]`")]
pub(super) struct Volume {
    pub name: Text,
    pub trigger: Option<Text>,
    pub from: Point,
    pub to: Point,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table, as under `[[water]]`")]
pub(super) struct Water {
    pub name: Text,
    pub from: Point,
    pub to: Point,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table, as under `[[clip]]`")]
pub(super) struct Clip {
    pub name: Text,
    pub length: Spanned<Value>,
    #[serde(default, rename = "loop")]
    pub loops: bool,
    #[serde(default)]
    pub events: Vec<Cue>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table, as under `[[cutscene]]`")]
pub(super) struct Cutscene {
    pub name: Text,
    pub length: Spanned<Value>,
    pub cast: Option<Vec<Text>>,
    #[serde(default)]
    pub events: Vec<Cue>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields, expecting = r#"a table such as `{ at = "100ms", event = "step" }`"#)]
pub(super) struct Cue {
    pub at: Spanned<Value>,
    pub event: Text,
    pub to: Option<Text>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table, as under `[[input]]`")]
pub(super) struct Input {
    pub tick: Spanned<u64>,
    pub press: Option<Text>,
    pub release: Option<Text>,
    pub click: Option<Text>,
    pub cursor: Option<Point>,
    pub aim: Option<Point>,
    pub action: Option<Spanned<bool>>,
    pub wake: Option<Text>,
    pub play_cutscene: Option<Text>,
    pub pause_cutscene: Option<Text>,
    pub stop_cutscene: Option<Text>,
    pub pause: Option<Spanned<bool>>,
    pub resume: Option<Spanned<bool>>,
    pub save: Option<Text>,
    pub load: Option<Text>,
    pub restart: Option<Spanned<bool>>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table, as under `[[end]]`")]
pub(super) struct End {
    pub tick: Option<u64>,
    pub agent: Option<Text>,
    pub state: Option<Text>,
    pub variable: Option<Text>,
    pub at_least: Option<f32>,
    pub at_most: Option<f32>,
}
