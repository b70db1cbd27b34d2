//! Checks what a scene has happen in time: its clips, its cutscenes and its inputs.

use std::ops::Range;

use ethogram::{Error, Value};
use toml::Spanned;

use super::cast::Cast;
use super::mistakes::{MALFORMED, Mistakes, UNKNOWN_NAME, WRONG_VALUE};
use super::written::{self, File, Text};
use crate::input::Input;
use crate::plan::{Clip, Cue, Cutscene, Plan, Track};

type ParseEvent<'a> = &'a dyn Fn(&str) -> Result<(String, Vec<Value>), Error>;

pub(super) fn fill_tracks(
    plan: &mut Plan,
    file: &File,
    cast: &Cast<'_>,
    parse: ParseEvent<'_>,
    mistakes: &mut Mistakes<'_>,
) {
    mistakes.names("clips", file.clips.iter().map(|it| &it.name));
    for written::Clip { name, length, loops, events } in &file.clips {
        for to in events.iter().filter_map(|cue| cue.to.as_ref()) {
            let message = "a clip's events go to the agent that plays it; remove `to`";
            mistakes.add(MALFORMED, to.span(), message);
        }
        let track = track(length, events, parse, mistakes);
        plan.clips.insert(name.get_ref().clone(), Clip { track, loops: *loops });
    }
    mistakes.names("cutscenes", file.cutscenes.iter().map(|it| &it.name));
    for written::Cutscene { name, length, cast: players, events } in &file.cutscenes {
        events.iter().filter_map(|cue| cue.to.as_ref()).for_each(|to| _ = cast.one(to, mistakes));
        mistakes.names("of its cast", players.iter().flatten());
        let cast = (players.as_ref())
            .map(|names| names.iter().filter_map(|name| cast.name(name, mistakes)).collect());
        let track = track(length, events, parse, mistakes);
        plan.cutscenes.insert(name.get_ref().clone(), Cutscene { track, cast });
    }
}

fn track(
    written_length: &Spanned<toml::Value>,
    cues: &[written::Cue],
    parse: ParseEvent<'_>,
    mistakes: &mut Mistakes<'_>,
) -> Track {
    let length = mistakes.time("length", written_length).unwrap_or(u64::MAX);
    if length == 0 {
        mistakes.add(WRONG_VALUE, written_length.span(), "`length` must be more than zero");
    }
    let cue = |cue: &written::Cue| {
        let at = mistakes.time("at", &cue.at);
        if at > Some(length) {
            mistakes.add(WRONG_VALUE, cue.at.span(), "this is after the end; raise the `length`");
        }
        let event = parse(cue.event.get_ref()).map_err(|error| {
            let reasons = error.diagnostics().iter().flat_map(|it| [Some(it.message()), it.help()]);
            Vec::from_iter(reasons.flatten()).join("; ")
        });
        let (event, payload) = mistakes.take(UNKNOWN_NAME, cue.event.span(), event)?;
        Some(Cue { at: at?, event, payload, to: cue.to.as_ref().map(|it| it.get_ref().clone()) })
    };
    let mut cues = Vec::from_iter(cues.iter().filter_map(cue));
    cues.sort_by_key(|cue| cue.at);
    Track { length, cues }
}

/// The plan has its cutscenes and its dormant agents.
pub(super) fn fill_inputs(plan: &mut Plan, file: &File, mistakes: &mut Mistakes<'_>) {
    for written in &file.inputs {
        let tick = &written.get_ref().tick;
        if *tick.get_ref() == 0 {
            mistakes.add(WRONG_VALUE, tick.span(), "tick 0 takes no input; the first is tick 1");
        }
        let mut inputs = inputs(written.get_ref(), mistakes);
        if inputs.is_empty() {
            let message = r#"this input does nothing; add a key such as `press = "jump"`"#;
            mistakes.add(MALFORMED, written.span(), message);
        }
        inputs.sort_by_key(|(at, _)| at.start);
        for (at, input) in inputs {
            let Some(input) = input else { continue };
            mistakes.take(UNKNOWN_NAME, at, plan.check(&input));
            plan.script.entry(*tick.get_ref()).or_default().push(input);
        }
    }
}

/// What each key asks for, with its place. One that is wrong has been reported, and asks for nothing.
fn inputs(it: &written::Input, mistakes: &mut Mistakes<'_>) -> Vec<(Range<usize>, Option<Input>)> {
    type Make = fn(String) -> Input;
    let named: [(&Option<Text>, Make); 10] = [
        (&it.press, Input::Press),
        (&it.release, Input::Release),
        (&it.click, Input::Press),
        (&it.click, Input::Release),
        (&it.wake, Input::Wake),
        (&it.play_cutscene, Input::PlayCutscene),
        (&it.pause_cutscene, Input::PauseCutscene),
        (&it.stop_cutscene, Input::StopCutscene),
        (&it.save, Input::Save),
        (&it.load, Input::Load),
    ];
    let mut inputs = Vec::new();
    for (name, input) in named {
        inputs.extend(name.iter().map(|it| (it.span(), Some(input(it.get_ref().clone())))));
    }
    let pointed =
        [("cursor", &it.cursor, Input::Cursor as fn(_) -> _), ("aim", &it.aim, Input::Aim)];
    for (key, point, input) in pointed {
        inputs.extend(point.iter().map(|it| (it.span(), mistakes.point(key, it).map(input))));
    }
    let flagged = [
        (&it.action, Input::Action),
        (&it.pause, Input::Pause),
        (&it.resume, Input::Resume),
        (&it.restart, Input::Restart),
    ];
    for (flag, input) in flagged {
        let Some(flag) = flag else { continue };
        let input = flag.get_ref().then_some(input).ok_or("this can only be `true`; or remove it");
        inputs.push((flag.span(), mistakes.take(WRONG_VALUE, flag.span(), input)));
    }
    inputs
}
