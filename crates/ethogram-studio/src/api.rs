//! Every request that the page can make. The router and the page's types both come from this list.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use axum::extract::{DefaultBodyLimit, State};
use axum::routing::post;
use axum::{Json, Router};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::documents::{self, Work};
use crate::refusal::{Refusal, answer};
use crate::session::Session;
use crate::workspace::Workspace;
use crate::{drafts, problems};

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
    work: Work,
}

#[derive(Deserialize, TS)]
struct Keep {
    file: String,
    work: Option<Work>,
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
    table.add("create", |it, OfFile { file }| Ok(it.workspace.create(&file)?));
    table.add("open", |it, OfFile { file }| Ok(documents::open(&it.workspace, &file)?));
    table.add("save", |it, Save { file, work }| documents::save(&it.workspace, &file, &work));
    table.add("keep", |it, Keep { file, work }| {
        Ok(documents::keep(&it.workspace, &file, work.as_ref())?)
    });
    table.add("kept", |it, OfFile { file }| Ok(documents::kept(&it.workspace, &file)?));
    table.add("read", |it, texts| drafts::read(&it.workspace, texts));
    table.add("complete", |it, place| drafts::complete(&it.workspace, place));
    table.add("hover", |it, place| drafts::hover(&it.workspace, place));
    table.add("copy", |it, request| drafts::copy(&it.workspace, request));
    table.add("edit", |it, request| drafts::edit(&it.workspace, request));
    table.add("problems", |it, texts| Ok(problems::all(&it.workspace, texts)));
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
