//! A game that the studio is attached to. A thread waits for its answers, so the page never does.

use std::io;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};

use ethogram::Library;
use ethogram::debug::{Break, File, Look, Request};
use serde_json::Value;

use super::cast::said;
use super::line::{Cutter, Line};
use super::matching;
use super::notice::Notice;
use super::successor::Successor;
use super::watch::Watch;
use crate::workspace::Workspace;

/// How long a frame waits for a new view, before it makes do with the last.
const FRAME_TIME: Duration = Duration::from_millis(200);
/// A game answers within two seconds even if it does not tick, unless its process is stopped.
const HALTED: Duration = Duration::from_millis(2500);

pub struct Game {
    /// Its address, without the token.
    pub place: String,
    pub successor: Option<Arc<Successor>>,
    /// The last replies to `look` and `machines`.
    pub view: Option<Value>,
    pub catalogue: Value,
    pub watch: Watch,
    /// Why the last look got no view.
    refusal: Option<String>,
    /// When the look was made that has no answer yet.
    looked: Option<Instant>,
    requests: Sender<(Request, Vec<Break>)>,
    news: Receiver<News>,
    _cutter: Cutter,
}

enum News {
    View(Result<Value, String>),
    Catalogue(Value),
    Notice(Notice),
    Loss(String),
}

impl Game {
    pub fn attach(address: &str) -> Result<Self, String> {
        let (line, _cutter) = Line::open(address)?;
        let ((requests, orders), (post, news)) = (mpsc::channel(), mpsc::channel());
        let (place, successor) =
            (line.place.to_string(), line.game.as_deref().and_then(Successor::of));
        let talk = move || {
            if let Err(error) = talk(line, &orders, &post) {
                _ = post.send(News::Loss(said(error)));
            }
        };
        std::thread::Builder::new().spawn(talk).map_err(said)?;
        let (view, catalogue, watch, refusal, looked) = Default::default();
        Ok(Self {
            place,
            successor,
            view,
            catalogue,
            watch,
            refusal,
            looked,
            requests,
            news,
            _cutter,
        })
    }

    /// What comes of it is a notice of a later look.
    pub fn tell(&self, request: Request, breaks: &[Break]) {
        // If the thread has ended, its reason is among the news.
        _ = self.requests.send((request, breaks.to_vec()));
    }

    /// Brings the view up to date, if the game answers soon. The error is why it has gone.
    pub fn look(
        &mut self,
        look: Look,
        breaks: &[Break],
        workspace: &Workspace,
    ) -> Result<Option<Notice>, String> {
        if self.looked.is_none() {
            self.looked = Some(Instant::now());
            self.tell(Request::Look(look), breaks);
        }
        let (began, mut notice) = (Instant::now(), None);
        while self.looked.is_some()
            && let Ok(news) = self.news.recv_timeout(FRAME_TIME.saturating_sub(began.elapsed()))
        {
            match news {
                News::View(view) => {
                    (self.looked, self.refusal) = (None, view.as_ref().err().cloned());
                    self.view = view.ok().or(self.view.take());
                }
                News::Catalogue(catalogue) => {
                    self.catalogue = catalogue;
                    // This is to learn which files to watch.
                    _ = self.files(workspace);
                }
                News::Notice(told) => notice = Some(told),
                News::Loss(reason) => return Err(reason),
            }
        }
        Ok(notice)
    }

    /// Why the view is an old one.
    pub fn silence(&self) -> Option<String> {
        let is_halted = self.looked.is_some_and(|it| it.elapsed() > HALTED);
        let halt = "the game does not answer, as when it is stopped in a debugger";
        self.refusal.clone().or(is_halted.then(|| halt.into()))
    }

    /// The files here that stand for the game's, with all that they import, under its names.
    pub fn files(&mut self, workspace: &Workspace) -> Result<Vec<File>, String> {
        let pairs = matching::pair_files(&self.catalogue, workspace);
        if pairs.is_empty() {
            return Err("none of the game's files is among the open ones".into());
        }
        let (mut files, mut paths) = (Vec::new(), Vec::new());
        for (&their_name, our_name) in &pairs {
            let (mut reader, path) = (workspace.reader(), workspace.path(our_name)?);
            // This is only to find the imports. The game will say what is wrong.
            _ = Library::<()>::load([reader.source(&path)?], |import| Ok(reader.import(import)?));
            for path in Vec::from_iter(reader.paths().map(ToOwned::to_owned)) {
                let read = reader.read(&path);
                paths.push(path);
                let Ok((name, text)) = read else { continue };
                let known = pairs.iter().find(|(_, ours)| **ours == name);
                let known = known.map(|(theirs, _)| theirs.to_string());
                let name = known.or_else(|| matching::carry(&name, our_name, their_name));
                let name = name.filter(|name| files.iter().all(|it: &File| it.name != *name));
                files.extend(name.map(|name| File { name, text }));
            }
        }
        self.watch.cover(paths.iter().map(AsRef::as_ref));
        Ok(files)
    }
}

/// Carries out requests in their order, until the `Game` is dropped or the line is lost.
fn talk(
    mut line: Line,
    requests: &Receiver<(Request, Vec<Break>)>,
    post: &Sender<News>,
) -> io::Result<()> {
    let mut revision = Value::Null;
    for (request, breaks) in requests {
        let news = match (&request, line.ask(&request, &breaks)?) {
            (Request::Look(_), Ok(view)) if view["revision"] != revision => {
                News::View(line.ask(&Request::Machines {}, &breaks)?.map(|catalogue| {
                    revision = catalogue["revision"].clone();
                    _ = post.send(News::Catalogue(catalogue));
                    view
                }))
            }
            (Request::Look(_), view) => News::View(view),
            (Request::Reload { .. }, reply) => News::Notice(Notice::of_reload(
                reply.and_then(|it| serde_json::from_value(it).map_err(said)),
            )),
            (_, Err(reason)) => News::Notice(Notice::refusal(reason)),
            (_, Ok(_)) => continue,
        };
        _ = post.send(news);
    }
    Ok(())
}
