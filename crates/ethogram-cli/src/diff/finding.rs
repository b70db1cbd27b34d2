//! One thing that a patch can do, or does to a save. Its fields are the keys of `--json`.

use std::path::{MAIN_SEPARATOR, Path};

use ethogram::{Adjustment, AdjustmentKind, Error, Migration};
use serde::Serialize;

#[derive(Default, Serialize)]
pub struct Finding {
    kind: String,
    pub is_loss: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    save: Option<String>,
    #[serde(skip_serializing_if = "String::is_empty")]
    machine: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    subject: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    agents: Option<usize>,
    pub description: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub advice: Option<String>,
}

impl Finding {
    pub fn foreseen(adjustment: &Adjustment, file: &Path) -> Self {
        let file = file.display().to_string().replace(MAIN_SEPARATOR, "/");
        Self { file: Some(file), ..adjustment.into() }
    }

    /// All that loading a save comes to.
    pub fn all_in_save(save: &str, outcome: Result<Migration, Error>) -> Vec<Self> {
        let save = || Some(save.to_owned());
        let done =
            |it: &Adjustment| Self { save: save(), agents: Some(it.agents().len()), ..it.into() };
        // Chosen agents lose their handles to all others, with or without a patch.
        let is_from_patch = |it: &&Adjustment| it.kind() != AdjustmentKind::HandleLost;
        match outcome {
            Ok(migration) => {
                migration.adjustments().iter().filter(is_from_patch).map(done).collect()
            }
            Err(error) => vec![Self {
                kind: "save_refused".into(),
                is_loss: true,
                save: save(),
                description: format!("it cannot be loaded: {error}"),
                ..Self::default()
            }],
        }
    }
}

impl From<&Adjustment> for Finding {
    fn from(adjustment: &Adjustment) -> Self {
        Self {
            kind: snake_case(adjustment.kind()),
            is_loss: adjustment.is_loss(),
            machine: adjustment.machine().into(),
            subject: adjustment.subject(),
            description: adjustment.to_string(),
            advice: adjustment.advice().map(String::from),
            ..Self::default()
        }
    }
}

/// The names of the variants are API, so these are too.
fn snake_case(kind: AdjustmentKind) -> String {
    let mut name = String::new();
    for letter in format!("{kind:?}").chars() {
        if letter.is_ascii_uppercase() && !name.is_empty() {
            name.push('_');
        }
        name.push(letter.to_ascii_lowercase());
    }
    name
}
