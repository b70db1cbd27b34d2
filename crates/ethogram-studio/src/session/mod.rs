//! What the page debugs: a run of the studio's own, or a game that it has attached to.
//!
//! There is one route. Each request may carry a command, and each answer is the whole present frame,
//! so the page keeps no copy of anything that could go stale. A run has no thread: it catches up
//! with the clock when a frame is asked for, and so costs nothing once the page is closed.

mod cast;
mod controls;
mod game;
mod line;
mod matching;
mod notice;
mod pace;
mod past;
mod picture;
mod run;
mod successor;
#[cfg(test)]
mod tests;
mod watch;

use std::collections::BTreeMap;
use std::sync::Arc;

use ethogram::debug::{Break, Catalogue, Look, Request, View};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;

use self::cast::Choice;
use self::game::Game;
use self::notice::Notice;
use self::run::{Order, Run, Status};
use self::successor::Successor;
use crate::workspace::Workspace;

#[derive(Deserialize, TS)]
pub struct Question {
    command: Option<Command>,
    #[serde(default)]
    look: Look,
    /// That of the machines which the page has.
    revision: Option<String>,
}

#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
enum Command {
    /// It plays at the speed, if that is given and it has not met a break by then.
    Start {
        choice: Choice,
        speed: Option<f64>,
    },
    Attach(String),
    Stop,
    /// From the files, whether or not they have changed.
    Reload,
    /// Takes a break away, adds one, or puts one in the place of another.
    Break {
        old: Option<Break>,
        new: Option<Break>,
    },
    /// An event, a variable's value or a state.
    Tell(Request),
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
    /// Why the view is missing or old.
    silence: Option<String>,
    /// Unless the page has it already.
    machines: Option<Machines>,
    run: Option<Status>,
    /// The address of the game that it is attached to.
    game: Option<String>,
    breaks: Vec<Break>,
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
    /// That of a game which has gone, until something else is run.
    awaited: Option<Arc<Successor>>,
    /// They outlast a subject, and every page has the same.
    breaks: Vec<Break>,
}

impl Session {
    pub fn new(workspace: Arc<Workspace>, attach: Option<&str>) -> Result<Self, String> {
        let subject = attach.map(Game::attach).transpose()?.map(Subject::Game).unwrap_or_default();
        Ok(Self { workspace, subject, awaited: None, breaks: Vec::new() })
    }

    pub fn frame(&mut self, Question { command, look, revision }: Question) -> Frame {
        let is_fresh = matches!(
            command,
            Some(Command::Start { .. } | Command::Attach(_) | Command::Stop | Command::Reload)
        );
        if is_fresh {
            self.awaited = None;
        }
        let found = self.find_successor();
        let reloaded = (self.have_files_changed() && !is_fresh).then(|| self.reload()).flatten();
        let obeyed = command.and_then(|it| self.obey(it).unwrap_or_else(Some));
        let mut frame = self.look(look).unwrap_or_else(|reason| {
            if let Subject::Game(game) = std::mem::take(&mut self.subject) {
                self.awaited = game.successor;
            }
            let hope =
                self.awaited.as_ref().map(|_| "\nThe studio will attach again when it starts.");
            let notice = Notice::bad("The game has gone", reason + hope.unwrap_or_default());
            Frame { notice: Some(notice), ..Frame::default() }
        });
        if frame.view.as_ref().is_some_and(|it| it["revision"].as_str() != revision.as_deref()) {
            frame.machines = self.machines();
        }
        let notice = frame.notice.or(obeyed).or(reloaded).or(found);
        Frame { notice, breaks: self.breaks.clone(), ..frame }
    }

    fn find_successor(&mut self) -> Option<Notice> {
        let address = self.awaited.as_ref()?.take_address()?;
        let game = Game::attach(&address).ok()?;
        (self.subject, self.awaited) = (Subject::Game(game), None);
        Some(Notice::plain("Attached again"))
    }

    /// The error is why a game has gone.
    fn look(&mut self, look: Look) -> Result<Frame, String> {
        Ok(match &mut self.subject {
            Subject::None => Frame::default(),
            Subject::Run(run) => Frame {
                notice: run.catch_up(),
                view: serde_json::to_value(run.look(&look)).ok(),
                run: Some(run.status()),
                ..Frame::default()
            },
            Subject::Game(game) => Frame {
                notice: game.look(look, &self.breaks, &self.workspace)?,
                view: game.view.clone(),
                silence: game.silence(),
                game: Some(game.place.clone()),
                ..Frame::default()
            },
        })
    }

    fn obey(&mut self, command: Command) -> Result<Option<Notice>, Notice> {
        match command {
            Command::Start { choice, speed } => {
                let started = Run::start(&self.workspace, choice, &self.breaks, speed);
                let run = started.map_err(|error| Notice::bad("It cannot run", error))?;
                self.subject = Subject::Run(Box::new(run));
            }
            Command::Attach(address) => {
                let game = Game::attach(&address).map_err(|it| Notice::bad("Not attached", it))?;
                self.subject = Subject::Game(game);
            }
            Command::Stop => self.subject = Subject::None,
            Command::Reload => return Ok(self.reload()),
            Command::Break { old, new } => self.change_break(old, new),
            Command::Tell(
                request @ (Request::Send { .. } | Request::Set { .. } | Request::Force { .. }),
            ) => self.tell(request)?,
            Command::Tell(_) => return Err(Notice::refusal("that has its own command".into())),
            Command::Order(order) => match (&mut self.subject, order) {
                (Subject::Run(run), order) => return run.obey(order).map_err(Notice::refusal),
                (_, Order::Play(_)) => self.tell(Request::Resume {})?,
                (_, Order::Pause) => self.tell(Request::Pause {})?,
                (_, Order::Step) => self.tell(Request::Step {})?,
                _ => return Err(Notice::refusal("it needs a run of the studio's own".into())),
            },
        }
        Ok(None)
    }

    fn tell(&mut self, request: Request) -> Result<(), Notice> {
        match &mut self.subject {
            Subject::None => return Err(Notice::refusal("nothing is running".into())),
            Subject::Run(run) => run.change(request).map_err(Notice::refusal)?,
            Subject::Game(game) => game.tell(request, &self.breaks),
        }
        Ok(())
    }

    fn change_break(&mut self, old: Option<Break>, new: Option<Break>) {
        let found = self.breaks.iter().position(|it| Some(it) == old.as_ref());
        let place = found.map_or(self.breaks.len()..self.breaks.len(), |at| at..at + 1);
        let new = new.filter(|new| !self.breaks.contains(new));
        self.breaks.splice(place, new);
        if let Subject::Run(run) = &mut self.subject {
            run.set_breaks(&self.breaks);
        }
    }

    fn have_files_changed(&mut self) -> bool {
        match &mut self.subject {
            Subject::None => false,
            Subject::Run(run) => run.watch.has_changed(),
            Subject::Game(game) => game.watch.has_changed(),
        }
    }

    fn reload(&mut self) -> Option<Notice> {
        match &mut self.subject {
            Subject::None => None,
            Subject::Run(run) => Some(Notice::of_reload(run.reload(&self.workspace))),
            Subject::Game(game) => {
                let files = game.files(&self.workspace);
                let told = files.map(|files| game.tell(Request::Reload { files }, &self.breaks));
                told.err().map(|reason| Notice::of_reload(Err(reason)))
            }
        }
    }

    fn machines(&mut self) -> Option<Machines> {
        let catalogue = match &mut self.subject {
            Subject::None => return None,
            Subject::Run(run) => serde_json::to_value(run.ask(Request::Machines {}).ok()?).ok()?,
            Subject::Game(game) => game.catalogue.clone(),
        };
        let pairs = matching::pair_files(&catalogue, &self.workspace);
        let files = pairs.into_iter().map(|(theirs, ours)| (theirs.into(), ours)).collect();
        Some(Machines { catalogue, files })
    }
}
