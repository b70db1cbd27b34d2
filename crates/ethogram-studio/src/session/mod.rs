//! What the page debugs: a run of the studio's own, or a game that it has attached to.
//!
//! There is one route. Each request may carry a command, and each answer is the whole present frame,
//! so the page keeps no copy of anything that could go stale. A run has no thread: it catches up
//! with the clock when a frame is asked for, and so costs nothing once the page is closed.

mod cast;
mod controls;
mod game;
mod matching;
mod notice;
mod pace;
mod past;
mod picture;
mod run;
#[cfg(test)]
mod tests;

use std::sync::{Arc, Mutex, PoisonError};

use axum::routing::post;
use axum::{Json, Router};
use ethogram::debug::{Look, Request};
use serde::Deserialize;
use serde_json::{Value, json};

use self::cast::Choice;
use self::game::Game;
use self::notice::Notice;
use self::run::{Order, Run};
use crate::refusal::answer;
use crate::workspace::Workspace;

#[derive(Deserialize)]
struct Question {
    command: Option<Command>,
    #[serde(default)]
    look: Look,
    /// States, each after its machine.
    #[serde(default)]
    breaks: Vec<(String, String)>,
    /// That of the machines which the page has.
    revision: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
enum Command {
    Start(Choice),
    Attach(String),
    Stop,
    /// The files have changed.
    Reload,
    /// An event or a variable's value.
    Tell(Request),
    /// What only a run of the studio's own can do.
    #[serde(untagged)]
    Order(Order),
}

#[derive(Default)]
enum Subject {
    #[default]
    None,
    Run(Box<Run>),
    Game(Game),
}

struct Session {
    workspace: Arc<Workspace>,
    subject: Subject,
}

pub fn routes(workspace: Arc<Workspace>, attach: Option<&str>) -> Result<Router, String> {
    let subject = attach.map(Game::attach).transpose()?.map(Subject::Game).unwrap_or_default();
    let session = Arc::new(Mutex::new(Session { workspace, subject }));
    let frame = move |Json(question): Json<Question>| {
        answer(move || Ok(session.lock().unwrap_or_else(PoisonError::into_inner).frame(question)))
    };
    Ok(Router::new().route("/api/session", post(frame)))
}

impl Session {
    fn frame(&mut self, Question { command, look, breaks, revision }: Question) -> Value {
        let mut notice = command.and_then(|it| self.obey(it, &breaks).unwrap_or_else(Some));
        let mut frame = json!({ "mode": "idle" });
        if let Subject::Run(run) = &mut self.subject {
            notice = run.catch_up(&breaks).or(notice);
        }
        let view = self.ask(Request::Look(look));
        let is_known = view.as_ref().is_ok_and(|it| it["revision"].as_str() == revision.as_deref());
        if view.is_ok() && !is_known {
            frame["catalogue"] = self.catalogue().unwrap_or_default();
        }
        match &mut self.subject {
            Subject::None => {}
            Subject::Run(run) => (frame["mode"], frame["run"]) = (json!("run"), run.status()),
            Subject::Game(game) => match game.loss() {
                None => (frame["mode"], frame["game"]) = (json!("attached"), json!(game.place())),
                Some(reason) => {
                    notice = Some(Notice::bad("The game has gone", reason));
                    self.subject = Subject::None;
                }
            },
        }
        match view {
            Ok(view) => frame["view"] = view,
            Err(reason) => frame["silence"] = json!(reason),
        }
        frame["notice"] = json!(notice);
        frame
    }

    fn obey(
        &mut self,
        command: Command,
        breaks: &[(String, String)],
    ) -> Result<Option<Notice>, Notice> {
        let refused = |reason| Notice::bad("That cannot be done", reason);
        match (command, &mut self.subject) {
            (Command::Start(choice), _) => {
                let started = Run::start(&self.workspace, choice, breaks);
                let run = started.map_err(|error| Notice::bad("It cannot run", error))?;
                self.subject = Subject::Run(Box::new(run));
            }
            (Command::Attach(address), _) => {
                let game = Game::attach(&address).map_err(|it| Notice::bad("Not attached", it))?;
                self.subject = Subject::Game(game);
            }
            (Command::Stop, _) => self.subject = Subject::None,
            (Command::Reload, Subject::Run(run)) => {
                return Ok(Some(Notice::of_reload(run.reload(&self.workspace))));
            }
            (Command::Reload, Subject::Game(game)) => {
                return Ok(Some(Notice::of_reload(game.reload(&self.workspace))));
            }
            (Command::Tell(request @ (Request::Send { .. } | Request::Set { .. })), _) => {
                self.ask(request).map_err(refused)?;
            }
            (Command::Order(order), Subject::Run(run)) => {
                return run.obey(order, breaks).map_err(refused);
            }
            _ => return Err(refused("it needs a run of the studio's own".into())),
        }
        Ok(None)
    }

    fn ask(&mut self, request: Request) -> Result<Value, String> {
        match &mut self.subject {
            Subject::None => Err("nothing is running".into()),
            Subject::Run(run) => run.ask(request),
            Subject::Game(game) => game.ask(&request),
        }
    }

    /// The machines, and for each of their files the one here that stands for it.
    fn catalogue(&mut self) -> Result<Value, String> {
        let mut catalogue = self.ask(Request::Machines {})?;
        let files = catalogue["files"].take();
        let names = files.as_array().into_iter().flatten().filter_map(|it| it["name"].as_str());
        let listed = self.workspace.list().machines;
        catalogue["files"] = json!(matching::pair(&Vec::from_iter(names), &listed));
        Ok(catalogue)
    }
}
