// What the debugger marks in the graph and in the text, as plain data that can be compared.

import type { Studio } from "../document/Studio";
import type { WaitingLine } from "../document/waiting";
import { nameOf } from "../graph/shapes";
import type { Entry, Occasion, Sketch } from "../model";
import { findTransition, occasionOf, transitionsOf } from "./breaks";
import type { Session } from "./Session";

export function marksOf(session: Session, studio: Studio) {
  const sketch = session.foreign ?? studio.machine;
  const agent = session.agent?.machine === sketch?.name ? session.agent : null;
  const breaks = session.frame.breaks.filter(
    (it) => it.machine === (sketch ?? session.running)?.name,
  );
  const transition = (on: Occasion | undefined): string[] => {
    const id = sketch && on?.kind === "transition" && findTransition(sketch, on);
    return id ? [nameOf(id)] : [];
  };
  return {
    isIdle: session.isIdle,
    canBreak: session.canPause,
    foreign: session.foreign && session.catalogue?.revision,
    agent: agent?.id,
    active: agent?.active.slice(1).map((state) => state.name),
    paused: agent?.paused.flat().map((state) => state.name),
    breaks,
    brokenStates: breaks.flatMap(({ on }) => (on.kind === "enter" ? on.state : [])),
    brokenTransitions: breaks.flatMap(({ on }) => transition(on)),
    taken: transition(sketch && agent ? lastTaken(session, sketch) : undefined)[0],
    waiting: waitingLines(session, studio),
  };
}

/** The transition by which the picked agent came to be where it is. */
function lastTaken(session: Session, { name }: Sketch): Occasion | undefined {
  const entry = session.frame.view?.timeline.findLast(
    (it) => it.agent === session.agent?.id && ["enter", "resume", "set"].includes(it.kind),
  );
  const running = session.catalogue?.machines.find((it) => it.name === name);
  const place = entry?.place;
  if (!running || !place || !session.sources.isCurrent({ ...entry, place })) return;
  const isOfChange = (it: Entry): boolean => it.agent === entry.agent && it.tick === entry.tick;
  const left = session.frame.view?.timeline.filter(isOfChange).map((it) => it.state) ?? [];
  const id = transitionsOf(running).find(({ state, transition }) => {
    const { line, column, origin } = running.states[state]?.transitions[transition] ?? {};
    // Each use of a template has a transition at that place.
    const isOwners = !origin || state === 0 || left.includes(running.states[state]?.name ?? "");
    return (
      isOwners &&
      (origin ?? running).file === place.file &&
      line === place.line &&
      column === place.column
    );
  });
  return id && occasionOf(running, id);
}

function waitingLines({ agent, sources, isPlaying }: Session, { file }: Studio): WaitingLine[] {
  if (!agent || !file) return [];
  return [...agent.active, ...agent.paused.flat()]
    .flatMap((state) => state.waits)
    .filter((it) => it.label !== null && sources.fileOf(it.place.file) === file.name)
    .flatMap(({ place, left }) => {
      const line = sources.lineIn(file.state.doc, { place });
      // While time passes, a note would render the whole page in each frame.
      return line ? { line, note: !isPlaying && left ? `${left} left` : undefined } : [];
    });
}
