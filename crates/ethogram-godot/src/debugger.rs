//! The game's end of the editor's debugger tab, which is `addons/ethogram/editor/debugger.gd`.
//!
//! The editor asks and the game answers, so a tab that is not in view costs nothing.

use ethogram::{Agent, AgentView, Status};
use godot::classes::{Engine, Os};
use godot::prelude::*;

use crate::report::{self, Result, strings};
use crate::runtime::{self, Host, World};

/// How many agents one answer lists. The tab's filter finds the others.
const LISTED: usize = 500;

fn debugger() -> Option<Gd<Object>> {
    let mut debugger = Engine::singleton().get_singleton("EngineDebugger")?;
    debugger.call("is_active", &[]).booleanize().then_some(debugger)
}

/// Whether the game is being run from the editor.
pub fn is_active() -> bool {
    debugger().is_some()
}

pub fn connect(runtime: Host) {
    let capture = Callable::from_fn("ethogram_debugger", move |given| {
        let (request, data) = (given[0].to_string(), given[1].to::<VarArray>());
        // At a breakpoint inside an extern the world cannot be read, and the tab stays as it is.
        let answer = match &*request {
            "report" => runtime.read(|world| describe(world, runtime, &data)).ok(),
            "listen" => report::checked(runtime.now(|world, _| Ok(varray![listen(world)?]))),
            _ => return false,
        };
        if let Some((mut debugger, answer)) = debugger().zip(answer) {
            debugger.call("send_message", vslice![format!("ethogram:{request}"), answer]);
        }
        true
    });
    if let Some(mut debugger) = debugger() {
        debugger.call("register_message_capture", vslice!["ethogram", capture]);
    }
}

/// The engine would otherwise keep the capture until after this library has been unloaded.
pub fn disconnect() {
    if let Some(mut debugger) = debugger()
        && debugger.call("has_capture", vslice!["ethogram"]).booleanize()
    {
        debugger.call("unregister_message_capture", vslice!["ethogram"]);
    }
}

fn describe(world: &World, runtime: Host, request: &VarArray) -> Result<VarArray> {
    let field = |index| request.get(index).unwrap_or_default();
    let (filter, chosen) = (field(0).to_string().to_lowercase(), field(1).try_to::<i64>()?);
    let rows = world.agents().map(|view| (view.agent(), row(view, runtime)));
    let rows = rows.filter(|(_, row)| row.iter().any(|it| it.to_lowercase().contains(&filter)));
    let rows = rows.map(|(agent, row)| varray![agent.to_bits() as i64, &strings(row)].to_variant());
    let chosen = Agent::from_bits(chosen as u64).and_then(|agent| world.agent(agent).ok());
    let details = chosen.map(|view| details(world, view)).unwrap_or_default();
    Ok(varray![world.len() as i64, &VarArray::from_iter(rows.take(LISTED)), &details])
}

fn row(view: AgentView, runtime: Host) -> [String; 3] {
    let body = runtime.ties.borrow().body(view.agent());
    let target = body.and_then(|it| runtime::find::<Node>(it.target));
    let place = target.map_or(view.name().into_owned(), |it| report::place_of(&it));
    let states = Vec::from_iter(view.leaves()).join(", ");
    let states = match view.status() {
        Status::Faulted => format!("{states} (faulted)"),
        Status::Ended => format!("{states} (ended)"),
        _ => states,
    };
    [place.trim_start_matches("/root/").to_owned(), view.machine().to_owned(), states]
}

fn details(world: &World, view: AgentView) -> VarDictionary {
    let pair = |name: &str, text: &str| strings([name, text]).to_variant();
    let show = |value| match value {
        ethogram::Value::Agent(Some(agent)) => {
            world.agent(agent).map_or("gone".into(), |it| it.name().into_owned())
        }
        value => value.to_string(),
    };
    let seconds = |time: std::time::Duration| format!("{:.2} s", time.as_secs_f64());
    let active =
        view.active().map(|it| pair(it, &view.elapsed(it).map(seconds).unwrap_or_default()));
    let paused = view.stack().skip(1).map(|state| pair(state, "paused"));
    let actions = view.actions().map(|(action, _)| pair(&format!("{action}()"), "awaited"));
    let fault = view.fault().map(|fault| pair("fault", &fault.to_string()));
    let changes = view.history().map(|record| {
        let cause = record.cause().map(|cause| cause.to_string()).unwrap_or_default();
        strings([seconds(record.time()), record.to_string(), cause]).to_variant()
    });
    vdict! {
        "states" => &VarArray::from_iter(active.chain(paused).chain(actions).chain(fault)),
        "variables" => &VarArray::from_iter(view.variables().map(|(name, it)| pair(name, &show(it)))),
        "changes" => &VarArray::from_iter(changes),
    }
}

pub fn listen(world: &mut World) -> Result<String> {
    if !Os::singleton().is_debug_build() {
        return Err("the studio cannot attach to a release export".into());
    }
    Ok(world.listen(0)?)
}
