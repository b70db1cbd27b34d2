// What the debugger adds to the page.
//
// Its own parts follow every frame. The rest of the page is rendered again only when a mark changes.

import { type ReactNode, useEffect, useState, useSyncExternalStore } from "react";
import type { Studio } from "../document/Studio";
import type { Marks } from "../graph/props";
import type { Sketch } from "../model";
import type { WaitingLine } from "../document/waiting";
import { Notices } from "./Notices";
import { Panel } from "./Panel";
import { Session } from "./Session";
import { Strip } from "./Strip";
import { Toolbar } from "./Toolbar";
import "./debug.css";

interface DebugView {
  /** In the middle of the top bar. */
  toolbar?: ReactNode;
  /** A column at the right. */
  panel?: ReactNode;
  /** Across the bottom. */
  timeline?: ReactNode;
  /** Over the graph's canvas, to be placed absolutely. */
  overlay?: ReactNode;
  marks?: Marks;
  /** Lines of the open file. */
  waiting?: readonly WaitingLine[];
  /** A machine to show, view only, in place of the open file's. */
  sketch?: Sketch;
}

function marksOf(session: Session, studio: Studio) {
  const machine = (session.foreign ?? studio.machine)?.name;
  const inspected = session.frame.view?.inspected;
  const agent = inspected?.machine === machine ? inspected : null;
  // Unsaved text has other line numbers than the text that runs.
  const file = studio.file?.isUnsaved ? null : studio.file?.name;
  const waits = [...(inspected?.active ?? []), ...(inspected?.paused.flat() ?? [])]
    .flatMap((state) => state.waits)
    .filter((it) => it.label !== null && file && session.fileOf(it.place.file) === file);
  return {
    machine,
    isIdle: session.isIdle,
    game: session.frame.game,
    foreign: session.foreign && session.catalogue?.revision,
    active: agent?.active.slice(1).map((state) => state.name),
    paused: agent?.paused.flat().map((state) => state.name),
    breaks: session.breaks.filter((it) => it[0] === machine).map((it) => it[1]),
    // While time passes, a note would render the whole page in each frame.
    waiting: waits.map(({ place, left }) => {
      const isStill = session.frame.run?.isPlaying === false;
      return { line: place.line, note: isStill && left ? `${left} left` : undefined };
    }),
  };
}

export function useDebugView(studio: Studio): DebugView {
  const [session] = useState(() => new Session(studio));
  useEffect(() => session.connect(), [session]);
  useSyncExternalStore(session.subscribe, () => JSON.stringify(marksOf(session, studio)));

  const { machine, isIdle, game, active, paused, breaks, waiting } = marksOf(session, studio);
  // A game is never stopped.
  const canBreak = machine !== undefined && !game;
  return {
    toolbar: <Toolbar {...{ session, studio }} />,
    overlay: <Notices session={session} />,
    panel: !isIdle && <Panel session={session} />,
    timeline: !isIdle && <Strip session={session} />,
    marks: {
      active: new Set(active),
      paused: new Set(paused),
      breakpoints: new Set(canBreak ? breaks : []),
      onToggleBreakpoint: canBreak ? (state) => session.toggleBreak(machine, state) : undefined,
    },
    waiting,
    sketch: session.foreign ?? undefined,
  };
}
