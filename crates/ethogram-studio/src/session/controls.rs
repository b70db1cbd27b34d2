//! The player's side of a run: what the page's stage sends, until the next tick takes it.

use std::collections::BTreeMap;

use ethogram_stage::Input;
use serde::Deserialize;
use ts_rs::TS;

/// The slot of the page's one saved game.
const SLOT: &str = "studio";

#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Control {
    Press(String),
    Release(String),
    Cursor([f32; 2]),
    Aim([f32; 2]),
    Action,
    Pause,
    Resume,
    Save,
    Load,
    Restart,
}

#[derive(Default)]
pub struct Controls {
    pending: Vec<Input>,
    /// For each button that has been used, whether the user holds it now.
    buttons: BTreeMap<String, bool>,
}

impl Controls {
    pub fn add(&mut self, control: Control) {
        let input = match control {
            Control::Press(button) => self.button(button, true),
            Control::Release(button) => self.button(button, false),
            Control::Cursor(point) => {
                self.pending.retain(|it| !matches!(it, Input::Cursor(_)));
                Input::Cursor(point)
            }
            Control::Aim(point) => Input::Aim(point),
            Control::Action => Input::Action,
            Control::Pause => Input::Pause,
            Control::Resume => Input::Resume,
            Control::Save => Input::Save(SLOT.into()),
            Control::Load => Input::Load(SLOT.into()),
            Control::Restart => Input::Restart,
        };
        self.pending.push(input);
    }

    fn button(&mut self, name: String, is_down: bool) -> Input {
        self.buttons.insert(name.clone(), is_down);
        if is_down { Input::Press(name) } else { Input::Release(name) }
    }

    /// A button may have been down at the tick that time was turned back to. No hand holds it now.
    pub fn let_go(&mut self) {
        let free = self.buttons.iter().filter(|(_, is_down)| !**is_down);
        self.pending.splice(..0, free.map(|(name, _)| Input::Release(name.clone())));
    }

    /// Whether the user has done more than move the pointer.
    pub fn has_acted(&self) -> bool {
        self.pending.iter().any(|it| !matches!(it, Input::Cursor(_)))
    }

    pub fn take(&mut self) -> Vec<Input> {
        std::mem::take(&mut self.pending)
    }
}
