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

use std::collections::BTreeMap;
use std::sync::Arc;

use ethogram::debug::{Catalogue, Look, Request, View};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;

use self::cast::Choice;
use self::game::Game;
use self::notice::Notice;
use self::run::{Order, Run, Status};
use crate::workspace::Workspace;

#[derive(Deserialize, TS)]
pub struct Question {
    command: Option<Command>,
    #[serde(default)]
    look: Look,
    /// States, each after its machine.
    #[serde(default)]
    breaks: Vec<(String, String)>,
    /// That of the machines which the page has.
    revision: Option<String>,
}

#[derive(Deserialize, TS)]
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

/// A game's replies are passed on as it gave them.
#[derive(Default, Serialize, TS)]
pub struct Frame {
    #[ts(as = "Option<View>")]
    view: Option<Value>,
    /// Why there is no view.
    silence: Option<String>,
    /// Unless the page has it already.
    machines: Option<Machines>,
    run: Option<Status>,
    /// The address of the game that it is attached to.
    game: Option<String>,
    notice: Option<Notice>,
}

#[derive(Serialize, TS)]
struct Machines {
    #[ts(as = "Catalogue")]
    catalogue: Value,
    /// For each of the machines' files that is among the open ones, its name there.
    files: BTreeMap<String, String>,
}

pub struct Session {
    workspace: Arc<Workspace>,
    subject: Subject,
}

impl Session {
    pub fn new(workspace: Arc<Workspace>, attach: Option<&str>) -> Result<Self, String> {
        let subject = attach.map(Game::attach).transpose()?.map(Subject::Game).unwrap_or_default();
        Ok(Self { workspace, subject })
    }

    pub fn frame(&mut self, Question { command, look, breaks, revision }: Question) -> Frame {
        let notice = command.and_then(|it| self.obey(it, &breaks).unwrap_or_else(Some));
        let mut frame = Frame { notice, ..Frame::default() };
        if let Subject::Run(run) = &mut self.subject {
            frame.notice = run.catch_up(&breaks).or(frame.notice);
        }
        let view = self.ask(Request::Look(look));
        let is_known = view.as_ref().is_ok_and(|it| it["revision"].as_str() == revision.as_deref());
        if view.is_ok() && !is_known {
            frame.machines = self.machines().ok();
        }
        match &mut self.subject {
            Subject::None => {}
            Subject::Run(run) => frame.run = Some(run.status()),
            Subject::Game(game) => match game.loss() {
                None => frame.game = Some(game.place()),
                Some(reason) => {
                    frame.notice = Some(Notice::bad("The game has gone", reason));
                    self.subject = Subject::None;
                }
            },
        }
        match view {
            Ok(view) => frame.view = Some(view),
            Err(reason) => frame.silence = Some(reason),
        }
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

    fn machines(&mut self) -> Result<Machines, String> {
        let catalogue = self.ask(Request::Machines {})?;
        let files = catalogue["files"].as_array().into_iter().flatten();
        let names = Vec::from_iter(files.filter_map(|it| it["name"].as_str()));
        let pairs = matching::pair(&names, &self.workspace.list().machines);
        let files = pairs.into_iter().map(|(theirs, ours)| (theirs.into(), ours)).collect();
        Ok(Machines { catalogue, files })
    }
}
