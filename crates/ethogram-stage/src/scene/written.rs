//! A scene file as it is written. Whatever can turn out to be wrong later keeps its place.

use std::collections::BTreeMap;
use std::fmt;

use serde::de::value::MapAccessDeserializer;
use serde::de::{MapAccess, Visitor};
use serde::{Deserialize, Deserializer};
use toml::{Spanned, Value};
use unicode_normalization::UnicodeNormalization;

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
#[serde(remote = "Self", deny_unknown_fields)]
pub(super) struct Stage {
    pub level: Option<String>,
    pub player: Option<Text>,
    pub sight: Option<Spanned<f32>>,
    pub radius: Option<Spanned<f32>>,
    pub speed: Option<Spanned<f32>>,
    pub reach: Option<Spanned<f32>>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(remote = "Self", deny_unknown_fields)]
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
#[serde(remote = "Self", deny_unknown_fields)]
pub(super) struct Rectangle {
    pub from: Point,
    pub to: Point,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(remote = "Self", deny_unknown_fields)]
pub(super) struct Volume {
    pub name: Text,
    pub trigger: Option<Text>,
    pub from: Point,
    pub to: Point,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(remote = "Self", deny_unknown_fields)]
pub(super) struct Water {
    pub name: Text,
    pub from: Point,
    pub to: Point,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(remote = "Self", deny_unknown_fields)]
pub(super) struct Clip {
    pub name: Text,
    pub length: Spanned<Value>,
    #[serde(default, rename = "loop")]
    pub loops: bool,
    #[serde(default)]
    pub events: Vec<Cue>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(remote = "Self", deny_unknown_fields)]
pub(super) struct Cutscene {
    pub name: Text,
    pub length: Spanned<Value>,
    pub cast: Option<Vec<Text>>,
    #[serde(default)]
    pub events: Vec<Cue>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(remote = "Self", deny_unknown_fields)]
pub(super) struct Cue {
    pub at: Spanned<Value>,
    pub event: Text,
    pub to: Option<Text>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(remote = "Self", deny_unknown_fields)]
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
#[serde(remote = "Self", deny_unknown_fields)]
pub(super) struct End {
    pub tick: Option<u64>,
    pub agent: Option<Text>,
    pub state: Option<Text>,
    pub variable: Option<Text>,
    pub at_least: Option<f32>,
    pub at_most: Option<f32>,
}

/// Reads each type from a table alone. The derived code would also take an array of the values in
/// the order of the fields, and then no key could ever be added.
macro_rules! tables {
    ($($name:ident: $expected:literal,)*) => {$(
        impl<'de> Deserialize<'de> for $name {
            fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
                struct Table;
                impl<'de> Visitor<'de> for Table {
                    type Value = $name;

                    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                        f.write_str($expected)
                    }

                    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<$name, A::Error> {
                        $name::deserialize(MapAccessDeserializer::new(map))
                    }
                }
                from.deserialize_map(Table)
            }
        }
    )*};
}

tables! {
    Stage: "a table, as under `[stage]`",
    Agent: "a table, as under `[[agent]]`",
    Rectangle: "a table with the corners `from` and `to`",
    Volume: "a table, as under `[[volume]]`",
    Water: "a table, as under `[[water]]`",
    Clip: "a table, as under `[[clip]]`",
    Cutscene: "a table, as under `[[cutscene]]`",
    Cue: r#"a table such as `{ at = "100ms", event = "step" }`"#,
    Input: "a table, as under `[[input]]`",
    End: "a table, as under `[[end]]`",
}

impl File {
    /// Puts what names a machine, a state or a variable in NFC, as the language does.
    pub fn compose_names(mut self) -> Self {
        let compose = |name: &Text| Text::new(name.span(), name.get_ref().nfc().collect());
        for Agent { machine, parameters, .. } in &mut self.agents {
            *machine = compose(machine);
            *parameters = parameters.iter().map(|(key, it)| (compose(key), it.clone())).collect();
        }
        for End { state, variable, .. } in self.ends.iter_mut().map(Spanned::get_mut) {
            state.iter_mut().chain(variable).for_each(|name| *name = compose(name));
        }
        self
    }
}
