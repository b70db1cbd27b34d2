// What the debugger adds to the page.
//
// Its own parts follow every frame. The rest of the page is rendered again only when a mark changes.

import { type ReactNode, useEffect, useState, useSyncExternalStore } from "react";
import type { Studio } from "../document/Studio";
import type { Marks } from "../graph/props";
import type { Occasion, Sketch } from "../model";
import type { WaitingLine } from "../document/waiting";
import { isSame, occasionOf, occasionsByLine } from "./breaks";
import { marksOf } from "./marks";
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
  /** Those that have a break, and what a press on a line's number does. */
  broken: number[];
  onLine: (line: number) => void;
  /** A machine to show, view only, in place of the open file's. */
  sketch?: Sketch;
}

export function useDebugView(studio: Studio): DebugView {
  const [session] = useState(() => new Session(studio));
  useEffect(() => session.connect(), [session]);
  useSyncExternalStore(session.subscribe, () => JSON.stringify(marksOf(session, studio)));

  const now = marksOf(session, studio);
  const { agent, isIdle, waiting } = now;
  const sketch = session.foreign ?? studio.machine;
  const marks: Marks = {
    active: new Set(now.active),
    paused: new Set(now.paused),
    taken: now.taken,
  };
  if (sketch && now.canBreak) {
    marks.breaks = {
      states: new Set(now.brokenStates),
      transitions: new Set(now.brokenTransitions),
      toggleState: (state) => session.toggleBreak(sketch.name, { kind: "enter", state }),
      toggleTransition: (id) => session.toggleBreak(sketch.name, occasionOf(sketch, id)),
    };
    if (agent) marks.force = (state) => session.send({ tell: { ask: "force", agent, state } });
  }
  const { file } = studio;
  // A file of templates has no machine, so its lines are those of the one that runs.
  const owner = sketch ?? session.running;
  const isOpen = (it: string): boolean => (sketch ? it : session.sources.fileOf(it)) === file?.name;
  const lines = owner && file && occasionsByLine(owner, isOpen, file);
  const isSet = (on: Occasion): boolean => now.breaks.some((it) => isSame(it.on, on));
  const broken = [...(lines ?? [])].filter(([, all]) => all.some(isSet));
  const onLine = (line: number): void => {
    const all = lines?.get(line);
    const title = owner
      ? `A break goes on a state or a transition of ${owner.name}, a \`log\` or an \`await\``
      : "Run a machine that uses this, and then set its breaks here";
    if (owner && all && now.canBreak) session.toggleBreak(owner.name, ...all);
    else session.tell({ tone: "plain", title, details: "" });
  };
  return {
    broken: broken.map(([line]) => line),
    onLine,
    toolbar: <Toolbar {...{ session, studio }} />,
    overlay: <Notices {...{ session, studio }} />,
    panel: !isIdle && <Panel session={session} />,
    timeline: !isIdle && <Strip session={session} />,
    marks,
    waiting,
    sketch: session.foreign ?? undefined,
  };
}
