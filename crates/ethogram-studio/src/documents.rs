//! The requests with which the page opens, reads, changes and saves a file.

use std::sync::Arc;

use axum::extract::{DefaultBodyLimit, State};
use axum::routing::{MethodRouter, post};
use axum::{Json, Router};
use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Serialize};

use crate::drafts;
use crate::layout::Positions;
use crate::refusal::{Refusal, answer};
use crate::workspace::Workspace;

/// Twice the library's limit on a file, as JSON escapes its line ends and quotes.
const LARGEST_REQUEST: usize = 32 << 20;

#[derive(Deserialize)]
struct File {
    file: String,
}

#[derive(Deserialize)]
struct Save {
    file: String,
    text: String,
    /// Of the file that the text was made from.
    version: Option<String>,
}

#[derive(Deserialize)]
struct Moves {
    file: String,
    positions: Positions,
    expected: Positions,
}

pub fn routes(workspace: Arc<Workspace>) -> Router {
    Router::new()
        .route("/api/list", call(|it, _: IgnoredAny| Ok(it.list())))
        .route("/api/open", call(|it, File { file }| Ok(it.open(&file)?)))
        .route("/api/positions", call(|it, File { file }| Ok(it.positions(&file)?)))
        .route("/api/read", call(drafts::read))
        .route("/api/edit", call(drafts::edit))
        .route("/api/save", call(save))
        .route("/api/save-positions", call(save_positions))
        .layer(DefaultBodyLimit::max(LARGEST_REQUEST))
        .with_state(workspace)
}

fn call<Q: DeserializeOwned + Send + 'static, A: Serialize + Send + 'static>(
    work: fn(&Workspace, Q) -> Result<A, Refusal>,
) -> MethodRouter<Arc<Workspace>> {
    post(move |State(workspace): State<Arc<Workspace>>, Json(question)| {
        answer(move || work(&workspace, question))
    })
}

fn save(workspace: &Workspace, save: Save) -> Result<String, Refusal> {
    workspace.save(&save.file, &save.text, save.version.as_deref())
}

fn save_positions(workspace: &Workspace, moves: Moves) -> Result<(), Refusal> {
    workspace.save_positions(&moves.file, &moves.positions, &moves.expected)
}
