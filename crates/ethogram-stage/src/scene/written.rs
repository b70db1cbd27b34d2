//! A scene file as it is written. Whatever can turn out to be wrong later keeps its place.

use std::collections::BTreeMap;

use serde::Deserialize;
use toml::{Spanned, Value};

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct File {
    pub machines: Vec<Spanned<String>>,
    #[serde(default)]
    pub stage: Stage,
    #[serde(default, rename = "agent")]
    pub agents: Vec<Agent>,
    #[serde(default, rename = "end")]
    pub ends: Vec<Spanned<End>>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table, as under `[stage]`")]
pub(super) struct Stage {
    pub sight: Option<Spanned<f32>>,
    pub radius: Option<Spanned<f32>>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table, as under `[[agent]]`")]
pub(super) struct Agent {
    pub name: Option<Spanned<String>>,
    pub machine: Spanned<String>,
    pub position: Option<Spanned<Value>>,
    #[serde(default)]
    pub parameters: BTreeMap<Spanned<String>, Spanned<Value>>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table, as under `[[end]]`")]
pub(super) struct End {
    pub tick: Option<u64>,
    pub agent: Option<Spanned<String>>,
    pub state: Option<Spanned<String>>,
    pub variable: Option<Spanned<String>>,
    pub at_least: Option<f32>,
    pub at_most: Option<f32>,
}
