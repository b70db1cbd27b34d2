//! The game that the command stands in for: the stage, and a stand-in for every other extern.

use ethogram::{Cx, Library, Machines, Phase, Progress, Value};
use ethogram_stage::{Scene, Stage};

use super::trace::{Call, Trace, literal};
use crate::terminal;

pub struct Host {
    pub stage: Stage,
    /// A quiet run has none.
    pub trace: Option<Box<dyn Trace>>,
}

impl AsMut<Stage> for Host {
    fn as_mut(&mut self) -> &mut Stage {
        &mut self.stage
    }
}

impl Host {
    pub fn new(machines: &Machines<Self>, scene: Option<&Scene>) -> Self {
        let settings = scene.map(Scene::settings).unwrap_or_default();
        Self { stage: Stage::new(machines, settings), trace: None }
    }

    /// Binds every extern, without a word.
    pub fn bind(library: Library<Self>) -> Library<Self> {
        stand_in(ethogram_stage::bind(library))
    }

    /// The same, and warns of each extern that only has a stand-in.
    pub fn bind_and_warn(library: Library<Self>) -> Library<Self> {
        let library = ethogram_stage::bind(library);
        for declared in library.externs().filter(|it| it.is_used() && !it.is_bound()) {
            let effect = match (declared.is_action(), declared.zero()) {
                (false, Value::Nothing) => "it does nothing".into(),
                (true, Value::Nothing) => "it ends on the next tick".into(),
                (false, zero) => format!("it gives {}", literal(&zero)),
                (true, zero) => format!("it gives {} on the next tick", literal(&zero)),
            };
            let (name, place) = (declared.name(), declared.place());
            terminal::warning(format_args!("nothing binds `{name}` ({place}), so {effect}"));
        }
        stand_in(library)
    }
}

fn stand_in(mut library: Library<Host>) -> Library<Host> {
    let unbound = library.externs().filter(|declared| !declared.is_bound());
    let unbound =
        Vec::from_iter(unbound.map(|it| (it.name().to_owned(), it.is_action(), it.zero())));
    for (name, is_action, zero) in unbound {
        library = if is_action {
            // The engine traces an action's start and end itself.
            library.action(&name, move |_: &mut Host, cx: &mut Cx<'_>, ()| match cx.phase() {
                Some(Phase::Poll) => Progress::Done(zero.clone()),
                _ => Progress::Running,
            })
        } else {
            library.function(&name.clone(), move |host: &mut Host, cx, arguments: Vec<Value>| {
                if let Some(trace) = &mut host.trace {
                    trace.call(&Call { cx, function: &name, arguments: &arguments, result: &zero });
                }
                zero.clone()
            })
        };
    }
    library
}
