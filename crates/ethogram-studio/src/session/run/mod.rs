//! A run of the studio's own: a stage, its past, and whether it plays.

mod travel;

use std::ops::RangeInclusive;
use std::sync::Arc;
use std::time::{Duration, Instant};

use ethogram::Agent;
use ethogram::debug::{self, Break, Journal, Look, Reloaded, Reply, Request, Variable};
use ethogram_stage::{Input, Stage};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::cast::{Answers, Cast, Choice, said};
use super::controls::{Control, Controls};
use super::notice::Notice;
use super::pace::{Pace, STEP};
use super::past::{self, Keyframe, Past};
use super::picture::{self, Picture};
use super::watch::Watch;
use crate::workspace::Workspace;

/// No more ticks begin in one frame after this long, so that a heavy run still answers the page.
const FRAME_TIME: Duration = Duration::from_millis(40);

#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Order {
    /// At this speed.
    Play(f64),
    Pause,
    /// One tick on. In the past that is the one which was played, unless the user has acted.
    Step,
    /// To a tick that has been played.
    Seek(u64),
    Controls(Vec<Control>),
    /// What a stand-in is to give.
    Answer {
        name: String,
        value: String,
    },
    /// Whether a stand-in's action is to wait for `Finish`, from its next start on.
    Hold {
        action: String,
        is_held: bool,
    },
    /// Ends an action of the inspected agent.
    Finish(String),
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
    answers: Vec<Variable>,
    /// Those that have stand-ins, and whether each is held.
    actions: Vec<(String, bool)>,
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
    pub watch: Watch,
    /// In a crowd, the agent and the ticks of which the journal has every record.
    recorded: Option<(Agent, RangeInclusive<u64>)>,
}

impl Run {
    pub fn start(
        workspace: &Workspace,
        choice: Choice,
        breaks: &[Break],
        speed: Option<f64>,
    ) -> Result<Self, String> {
        let mut watch = Watch::default();
        let cast = Cast::load(workspace, &choice, &mut watch)?;
        let mut run = Self {
            stage: Stage::new(cast.opening(&choice)?, 0, Answers::default()).in_editor(),
            choice,
            cast,
            latest_edition: 0,
            edition: 0,
            past: Past::within(past::BUDGET),
            controls: Controls::default(),
            pace: None,
            watch,
            recorded: None,
        };
        run.stage.with_world(|world, _| debug::keep_journal(world));
        run.journal(|it| {
            (it.tick, it.is_between_ticks, it.stops_at_faults) = (Some(0), true, true)
        });
        run.set_breaks(breaks);
        run.stage.start().map_err(said)?;
        run.pace = speed.map(Pace::at);
        run.heed_breaks();
        run.keep().map(|()| run)
    }

    pub fn set_breaks(&mut self, breaks: &[Break]) {
        // No world refuses it.
        _ = self.ask(Request::Breaks { breaks: breaks.to_vec() });
    }

    fn heed_breaks(&mut self) {
        debug::check_values(self.stage.world());
        if self.journal(|it| it.stop.is_some()) {
            self.pace = None;
        }
    }

    fn journal<R>(&self, work: impl FnOnce(&mut Journal) -> R) -> R {
        debug::with_journal(self.stage.world(), work)
    }

    pub fn obey(&mut self, order: Order) -> Result<Option<Notice>, String> {
        match order {
            Order::Play(speed) => self.pace = Some(Pace::at(speed)),
            Order::Pause => self.pace = None,
            Order::Step if self.stage.ticks() < self.past.last && !self.controls.has_acted() => {
                self.seek(self.stage.ticks() + 1);
            }
            Order::Step => {
                self.pace = None;
                return Ok(self.advance());
            }
            Order::Seek(tick) => self.seek(tick),
            Order::Controls(controls) => controls.into_iter().for_each(|it| self.controls.add(it)),
            Order::Answer { name, value } => {
                let question = self.cast.questions.iter().find(|it| it.name == name);
                let shape = &question.ok_or_else(|| format!("`{name}` has no stand-in"))?.shape;
                let value = debug::read_value(self.stage.world(), shape, &value)?;
                Arc::make_mut(self.stage.data_mut()).results.insert(name, value);
                self.branch()?;
            }
            Order::Hold { action, is_held } => {
                let held = &mut Arc::make_mut(self.stage.data_mut()).held;
                _ = if is_held { held.insert(action) } else { held.remove(&action) };
                self.branch()?;
            }
            Order::Finish(action) => self.finish(&action)?,
        }
        Ok(None)
    }

    fn finish(&mut self, action: &str) -> Result<(), String> {
        let agent =
            self.journal(|it| it.inspected).and_then(|it| self.stage.world().agent(it).ok());
        let found = agent.and_then(|it| it.actions().find(|it| it.0 == action));
        let ticket = found.ok_or_else(|| format!("`{action}` is not under way"))?.1;
        let question = self.cast.questions.iter().find(|it| it.name == action);
        let result =
            Vec::from_iter(question.map(|it| self.stage.data().result(action, &it.zero).clone()));
        self.stage.with_world(|world, host| world.finish(ticket, result, host)).map_err(said)?;
        self.branch()
    }

    /// Runs the ticks that are due.
    pub fn catch_up(&mut self) -> Option<Notice> {
        let (start, mut notice) = (Instant::now(), None);
        while start.elapsed() < FRAME_TIME && self.pace.as_mut().is_some_and(Pace::take_tick) {
            notice = self.advance().or(notice);
        }
        notice
    }

    /// Plays a new tick. From the past, that is a new future, with the machines as they are now.
    fn advance(&mut self) -> Option<Notice> {
        self.forget_future();
        let mut notice = None;
        if self.edition != self.latest_edition {
            notice = Some(Notice::of_reload(self.migrate()));
            self.edition = self.latest_edition;
        }
        let (inputs, had_ended) = (self.controls.take(), self.stage.has_ended());
        self.journal(|it| it.stop = None);
        let mut played = play(&mut self.stage, &inputs);
        self.past.extend(inputs);
        if self.past.wants_keyframe() {
            played = played.and(self.keep());
        }
        if let Some((_, ticks)) = &mut self.recorded {
            *ticks = *ticks.start()..=self.past.last;
        }
        self.heed_breaks();
        let end = match played {
            Err(error) => Some(Notice::bad("The stage has a problem", error)),
            Ok(()) if !had_ended && self.stage.has_ended() => {
                Some(Notice::plain("The scene ended"))
            }
            Ok(()) => None,
        };
        if end.is_some() {
            self.pace = None;
        }
        end.or(notice)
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
        let cast = Cast::load(workspace, &self.choice, &mut self.watch)?;
        let before = std::mem::replace(&mut self.cast, cast);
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

    pub fn ask(&mut self, request: Request) -> Result<Reply, String> {
        self.stage.with_world(|world, host| debug::answer(world, request, host))
    }

    /// Carries out a request that changes the world.
    pub fn change(&mut self, request: Request) -> Result<(), String> {
        // A forced agent may fault, which is an error and a change too.
        let may_fault = matches!(request, Request::Force { .. });
        let done = self.ask(request).map(drop);
        if done.is_ok() || may_fault {
            self.branch()?;
        }
        done
    }

    pub fn look(&mut self, look: &Look) -> Reply {
        let view = debug::look(self.stage.world(), look);
        if self.recall() { debug::look(self.stage.world(), look) } else { view }
    }

    pub fn status(&self) -> Status {
        let (inspected, told) = (self.journal(|it| it.inspected), self.stage.data());
        let answers = self.cast.questions.iter().filter_map(|it| {
            let value = debug::show_value(self.stage.world(), told.result(&it.name, &it.zero));
            Some(Variable::of(&self.cast.level.machines().iter().next()?, &it.name, it.ty, value))
        });
        Status {
            choice: self.choice.clone(),
            is_playing: self.pace.is_some(),
            first: self.past.first(),
            last: self.past.last,
            bytes: self.past.bytes(),
            answers: answers.collect(),
            actions: self
                .cast
                .actions
                .iter()
                .map(|it| (it.clone(), told.held.contains(it)))
                .collect(),
            picture: picture::of(&self.stage, inspected),
        }
    }
}

fn play(stage: &mut Stage<Answers>, inputs: &[Input]) -> Result<(), String> {
    let refusals = Vec::from_iter(inputs.iter().filter_map(|it| stage.input(it.clone()).err()));
    let tick = Some(stage.ticks() + 1);
    debug::with_journal(stage.world(), |it| (it.tick, it.is_between_ticks) = (tick, false));
    let ticked = stage.tick(STEP);
    debug::with_journal(stage.world(), |it| it.is_between_ticks = true);
    debug::remember(stage.world());
    ticked.map_err(said)?;
    refusals.first().map_or(Ok(()), |refusal| Err(said(refusal)))
}
