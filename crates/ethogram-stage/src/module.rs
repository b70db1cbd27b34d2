//! What `import stage` gives: the declarations, and the closures behind them.

use std::collections::HashSet;
use std::sync::Arc;

use ethogram::{Agent, Cx, Extern, FromValues, Library, Outcome, Source};
use glam::Vec2;

use crate::host::Host;
use crate::input::Input;
use crate::rules::Set;
use crate::space::{BODY_VARIABLES, Sense};

/// No path has these brackets in practice, so diagnostics cannot confuse it with a user's file.
const FILE: &str = "<stage>";

/// The source for `import stage`, to give to [`Library::load`]. [`Level::new`](crate::Level::new)
/// binds its externs.
///
/// ```
/// use ethogram::{Library, Source};
/// use ethogram_stage::Host;
///
/// let file = Source::new("cat.fsm", "import stage\nmachine Cat { state Asleep { } }");
/// let library = Library::<Host>::load([file], |import| match import.name() {
///     "stage" if import.is_module() => Ok(ethogram_stage::module()),
///     _ => Err("there is no such file".into()),
/// })?;
/// # Ok::<(), ethogram::Error>(())
/// ```
pub fn module() -> Source {
    Source::new(FILE, include_str!("stage.fsm")).host_reads(&BODY_VARIABLES)
}

/// Whether an extern is the stage's, and so needs no closure from the host.
pub(crate) fn provides(declared: &Extern<'_>) -> bool {
    declared.place().file() == FILE
}

/// Binds the stage's externs. One of the same name that the user declared is left alone.
struct Binder<H: 'static> {
    library: Library<Host<H>>,
    open: HashSet<String>,
}

impl<H: 'static> Binder<H> {
    fn function<A: FromValues, R: Outcome>(
        mut self,
        name: &str,
        run: impl Fn(&mut Set, &mut Cx<'_>, A) -> R + Send + Sync + 'static,
    ) -> Self {
        if self.open.contains(name) {
            let run = move |host: &mut Host<H>, cx: &mut Cx<'_>, it| run(&mut host.set, cx, it);
            self.library = self.library.function(name, run);
        }
        self
    }

    fn action<A: FromValues + 'static, R: Outcome + 'static>(
        mut self,
        name: &str,
        start: fn(&mut Set, &mut Cx<'_>, A) -> R,
        cancel: fn(&mut Set, &mut Cx<'_>),
    ) -> Self {
        if self.open.contains(name) {
            self.library = (self.library)
                .action(name, move |host: &mut Host<H>, cx, it| start(&mut host.set, cx, it))
                .on_cancel(name, move |host: &mut Host<H>, cx| cancel(&mut host.set, cx));
        }
        self
    }

    fn order<A: FromValues + 'static>(self, name: &str, input: fn(A) -> Input) -> Self {
        self.function(name, move |set, cx, it| set.order(input(it), Some(cx.agent())))
    }
}

pub(crate) fn bind<H: 'static>(library: Library<Host<H>>) -> Library<Host<H>> {
    let open = library.externs().filter(|it| provides(it) && !it.is_bound());
    let open = open.map(|it| it.name().to_owned()).collect();
    let which = |sense| {
        move |set: &mut Set, cx: &mut Cx<'_>, machine: Arc<str>| set.nearest(sense, cx, &machine)
    };
    let all = |sense| {
        move |set: &mut Set, cx: &mut Cx<'_>, machine: Arc<str>| set.all(sense, cx, &machine)
    };
    let whether = |sense| {
        move |set: &mut Set, cx: &mut Cx<'_>, machine: Arc<str>| {
            set.nearest(sense, cx, &machine).map(|found| found.is_some())
        }
    };
    Binder { library, open }
        .function("sees", whether(Sense::Sight))
        .function("seen", which(Sense::Sight))
        .function("all_seen", all(Sense::Sight))
        .function("touches", whether(Sense::Touch))
        .function("touched", which(Sense::Touch))
        .function("all_touched", all(Sense::Touch))
        .function("nearest", which(Sense::Nearness))
        .function("position_of", |set, _, other: Option<Agent>| {
            other.and_then(|it| set.bodies.get(it)).map_or([0.0; 2], |body| body.position())
        })
        .function("agent_named", |set, cx, name: Arc<str>| {
            set.game.named(&name).filter(|&agent| cx.is_alive(agent))
        })
        .action("move_to", Set::move_to, Set::cancel_walk)
        .function("teleport", Set::teleport)
        .function("cast_ray", Set::cast_ray)
        .function("launch", Set::launch)
        .action("play", Set::play_clip, Set::cancel_clip)
        .order("play_cutscene", Input::PlayCutscene)
        .order("pause_cutscene", Input::PauseCutscene)
        .order("stop_cutscene", Input::StopCutscene)
        .function("button_down", |set, _, button: Arc<str>| set.run.buttons.contains_key(&*button))
        .function("cursor_position", |set, _, ()| set.run.cursor.unwrap_or(Vec2::ZERO).to_array())
        .order("wake_agent", Input::Wake)
        .order("pause_game", |()| Input::Pause)
        .order("resume_game", |()| Input::Resume)
        .order("save_game", Input::Save)
        .order("load_game", Input::Load)
        .order("restart_level", |()| Input::Restart)
        .library
}
