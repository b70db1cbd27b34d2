//! Every request that the page can make. The router and the page's types both come from this list.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use axum::extract::{DefaultBodyLimit, State};
use axum::routing::post;
use axum::{Json, Router};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::drafts;
use crate::layout::Positions;
use crate::refusal::{Refusal, answer};
use crate::session::Session;
use crate::workspace::Workspace;

/// Twice the library's limit on a file, as JSON escapes its line ends and quotes.
const LARGEST_REQUEST: usize = 32 << 20;

pub struct Server {
    pub workspace: Arc<Workspace>,
    pub session: Mutex<Session>,
}

impl Server {
    fn session(&self) -> MutexGuard<'_, Session> {
        self.session.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[derive(Deserialize, TS)]
struct OfFile {
    file: String,
}

#[derive(Deserialize, TS)]
struct Save {
    file: String,
    text: String,
    /// Of the file that the text was made from.
    version: Option<String>,
}

#[derive(Deserialize, TS)]
struct Moves {
    file: String,
    positions: Positions,
    expected: Positions,
}

/// What is made from the list of requests.
pub trait Table {
    fn add<Q, A>(&mut self, route: &str, work: fn(&Server, Q) -> Result<A, Refusal>)
    where
        Q: DeserializeOwned + TS + Send + 'static,
        A: Serialize + TS + Send + 'static;
}

pub fn fill(table: &mut impl Table) {
    table.add("list", |it, ()| Ok(it.workspace.list()));
    table.add("open", |it, OfFile { file }| Ok(it.workspace.open(&file)?));
    table.add("positions", |it, OfFile { file }| Ok(it.workspace.positions(&file)?));
    table.add("read", |it, texts| drafts::read(&it.workspace, texts));
    table.add("edit", |it, request| drafts::edit(&it.workspace, request));
    table.add("save", |it, Save { file, text, version }| {
        it.workspace.save(&file, &text, version.as_deref())
    });
    table.add("save-positions", |it, Moves { file, positions, expected }| {
        it.workspace.save_positions(&file, &positions, &expected)
    });
    table.add("session", |it, question| Ok(it.session().frame(question)));
}

pub fn routes(server: Server) -> Router {
    let mut router = Router::new();
    fill(&mut router);
    router.layer(DefaultBodyLimit::max(LARGEST_REQUEST)).with_state(Arc::new(server))
}

impl Table for Router<Arc<Server>> {
    fn add<Q, A>(&mut self, route: &str, work: fn(&Server, Q) -> Result<A, Refusal>)
    where
        Q: DeserializeOwned + Send + 'static,
        A: Serialize + Send + 'static,
    {
        let handler = move |State(server): State<Arc<Server>>, Json(question)| {
            answer(move || work(&server, question))
        };
        *self = std::mem::take(self).route(&format!("/api/{route}"), post(handler));
    }
}
