//! A run of the studio's own: a stage, its past, and whether it plays.

use std::sync::Arc;
use std::time::{Duration, Instant};

use ethogram::debug::{self, Entry, Journal, Reloaded, Request, Variable};
use ethogram_stage::{Input, Stage};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;

use super::cast::{Answers, Cast, Choice, said};
use super::controls::{Control, Controls};
use super::notice::Notice;
use super::pace::{Pace, STEP};
use super::past::{self, Keyframe, Past};
use super::picture::{self, Picture};
use crate::workspace::Workspace;

/// No more ticks begin in one frame after this long, so that a heavy run still answers the page.
const FRAME_TIME: Duration = Duration::from_millis(40);

#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Order {
    /// At this speed.
    Play(f64),
    Pause,
    /// One new tick.
    Step,
    /// To a tick that has been played.
    Seek(u64),
    Controls(Vec<Control>),
    /// What a stand-in is to give.
    Answer {
        name: String,
        value: String,
    },
}

/// What the page shows of a run, beside the view of its world.
#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "Run")]
pub struct Status {
    choice: Choice,
    is_playing: bool,
    /// The ticks that are kept, and their size.
    first: u64,
    last: u64,
    bytes: usize,
    stop: Option<Arc<Entry>>,
    answers: Vec<Variable>,
    picture: Option<Picture>,
}

pub struct Run {
    choice: Choice,
    /// As the files last had it.
    cast: Cast,
    latest_edition: u32,
    stage: Stage<Answers>,
    /// That of the stage's machines, which is an older one in the past.
    edition: u32,
    pub(super) past: Past,
    controls: Controls,
    /// While it plays.
    pace: Option<Pace>,
    /// The break or the fault that it has stopped at.
    stop: Option<Arc<Entry>>,
}

impl Run {
    /// It is paused at tick 0.
    pub fn start(
        workspace: &Workspace,
        choice: Choice,
        breaks: &[(String, String)],
    ) -> Result<Self, String> {
        let cast = Cast::load(workspace, &choice)?;
        let stage = Stage::new(cast.opening(&choice)?, 0, Answers::default()).in_editor();
        let (past, controls) = (Past::within(past::BUDGET), Controls::default());
        let (edition, latest_edition, pace, stop) = (0, 0, None, None);
        let mut run =
            Self { choice, cast, latest_edition, stage, edition, past, controls, pace, stop };
        run.stage.with_world(|world, _| debug::keep_journal(world));
        run.journal(|it| (it.tick, it.breaks) = (Some(0), breaks.to_vec()));
        run.stage.start().map_err(said)?;
        run.stop = run.journal(|it| it.stop.take());
        run.keep().map(|()| run)
    }

    fn journal<R>(&self, work: impl FnOnce(&mut Journal) -> R) -> R {
        debug::with_journal(self.stage.world(), work)
    }

    pub fn obey(
        &mut self,
        order: Order,
        breaks: &[(String, String)],
    ) -> Result<Option<Notice>, String> {
        match order {
            Order::Play(speed) => self.pace = Some(Pace::at(speed)),
            Order::Pause => self.pace = None,
            Order::Step => {
                self.pace = None;
                return Ok(self.advance(breaks));
            }
            Order::Seek(tick) => self.seek(tick),
            Order::Controls(controls) => controls.into_iter().for_each(|it| self.controls.add(it)),
            Order::Answer { name, value } => {
                let question = self.cast.questions.iter().find(|it| it.name == name);
                let ty = question.ok_or_else(|| format!("`{name}` has no stand-in"))?.ty;
                let value = debug::read_value(self.stage.world(), ty, &value)?;
                Arc::make_mut(self.stage.data_mut()).insert(name, value);
                self.branch()?;
            }
        }
        Ok(None)
    }

    /// Runs the ticks that are due.
    pub fn catch_up(&mut self, breaks: &[(String, String)]) -> Option<Notice> {
        let (start, mut notice) = (Instant::now(), None);
        while start.elapsed() < FRAME_TIME && self.pace.as_mut().is_some_and(Pace::take_tick) {
            notice = self.advance(breaks).or(notice);
        }
        notice
    }

    /// Plays a new tick. From the past, that is a new future, with the machines as they are now.
    fn advance(&mut self, breaks: &[(String, String)]) -> Option<Notice> {
        self.forget_future();
        let mut notice = None;
        if self.edition != self.latest_edition {
            notice = Some(Notice::of_reload(self.migrate()));
            self.edition = self.latest_edition;
        }
        let (inputs, had_ended) = (self.controls.take(), self.stage.has_ended());
        let tick = self.stage.ticks() + 1;
        self.journal(|it| (it.tick, it.breaks, it.stop) = (Some(tick), breaks.to_vec(), None));
        let mut played = play(&mut self.stage, &inputs);
        self.past.extend(inputs);
        if self.past.wants_keyframe() {
            played = played.and(self.keep());
        }
        self.stop = self.journal(|it| it.stop.take());
        let end = match played {
            Err(error) => Some(Notice::bad("The stage has a problem", error)),
            Ok(()) if !had_ended && self.stage.has_ended() => {
                Some(Notice::plain("The scene ended"))
            }
            Ok(()) => None,
        };
        if self.stop.is_some() || end.is_some() {
            self.pace = None;
        }
        end.or(notice)
    }

    fn seek(&mut self, tick: u64) {
        let tick = tick.clamp(self.past.first(), self.past.last);
        (self.pace, self.stop) = (None, None);
        let Some(keyframe) = self.past.keyframe(tick) else { return };
        if !(keyframe.stage.ticks()..=tick).contains(&self.stage.ticks()) {
            self.stage.restore(&keyframe.stage);
            (*self.stage.data_mut(), self.edition) = (keyframe.answers.clone(), keyframe.edition);
        }
        self.journal(|it| it.is_muted = true);
        for next in self.stage.ticks() + 1..=tick {
            // What went wrong in it was told the first time.
            _ = play(&mut self.stage, self.past.inputs(next));
        }
        self.journal(|it| (it.is_muted, it.tick) = (false, Some(tick)));
    }

    fn forget_future(&mut self) {
        let tick = self.stage.ticks();
        if tick < self.past.last {
            self.past.forget_after(tick);
            self.journal(|it| it.forget_after(tick));
            self.controls.let_go();
        }
    }

    /// After the user has changed the present, from which the old future no longer follows.
    fn branch(&mut self) -> Result<(), String> {
        self.forget_future();
        self.keep()
    }

    fn keep(&mut self) -> Result<(), String> {
        let (stage, answers) = (self.stage.snapshot().map_err(said)?, self.stage.data().clone());
        self.past.keep(Keyframe { stage, answers, edition: self.edition });
        Ok(())
    }

    pub fn reload(&mut self, workspace: &Workspace) -> Result<Reloaded, String> {
        let before = std::mem::replace(&mut self.cast, Cast::load(workspace, &self.choice)?);
        self.latest_edition += 1;
        self.migrate().inspect_err(|_| {
            (self.cast, self.latest_edition) = (before, self.latest_edition - 1);
        })
    }

    fn migrate(&mut self) -> Result<Reloaded, String> {
        // A lone machine that has been renamed has no opening, but its agent can go on.
        let level = self.cast.opening(&self.choice).unwrap_or_else(|_| self.cast.level.clone());
        let migration = self.stage.reload(level).map_err(said)?;
        self.edition = self.latest_edition;
        self.branch().map(|()| migration.into())
    }

    pub fn ask(&mut self, request: Request) -> Result<Value, String> {
        let reply = match request {
            Request::Look(look) => debug::look(self.stage.world(), &look),
            request => {
                let is_change = !matches!(request, Request::Machines {});
                let reply = self.stage.with_world(|it, host| debug::answer(it, request, host))?;
                is_change.then(|| self.branch()).transpose()?;
                reply
            }
        };
        serde_json::to_value(reply).map_err(said)
    }

    pub fn status(&self) -> Status {
        let inspected = self.journal(|it| it.inspected);
        let answers = self.cast.questions.iter().map(|it| {
            let given = self.stage.data().get(&it.name).filter(|given| given.ty() == it.zero.ty());
            let value = debug::show_value(self.stage.world(), given.unwrap_or(&it.zero));
            let (name, ty) = (it.name.clone(), it.zero.ty().to_string());
            Variable { name, ty, value, variants: Vec::new() }
        });
        Status {
            choice: self.choice.clone(),
            is_playing: self.pace.is_some(),
            first: self.past.first(),
            last: self.past.last,
            bytes: self.past.bytes(),
            stop: self.stop.clone(),
            answers: answers.collect(),
            picture: picture::of(&self.stage, inspected),
        }
    }
}

fn play(stage: &mut Stage<Answers>, inputs: &[Input]) -> Result<(), String> {
    let refusals = Vec::from_iter(inputs.iter().filter_map(|it| stage.input(it.clone()).err()));
    stage.tick(STEP).map_err(said)?;
    refusals.first().map_or(Ok(()), |refusal| Err(said(refusal)))
}
