// Breaks go by the names of states and the triggers of transitions. This ties them to a sketch.

import type { Text } from "@codemirror/state";
import type { TransitionId } from "../graph/cards";
import type { Break, Occasion, Origin, Sketch } from "../model";

export function occasionOf(sketch: Sketch, { state, transition }: TransitionId): Occasion {
  const nameOf = (index = 0): string | null => (index && sketch.states[index]?.name) || null;
  const { trigger = "", targets = [] } = sketch.states[state]?.transitions[transition] ?? {};
  return { kind: "transition", state: nameOf(state), trigger, target: nameOf(targets.at(-1)) };
}

/** By line, the break that a press beside each would set. `stops` are the lines of other code. */
export function occasionsByLine(
  sketch: Sketch,
  file: string,
  doc: Text,
  stops: number[],
): Map<number, Occasion> {
  const found = new Map<number, Occasion>();
  const lines = [...doc.iterLines()].map((it) => it.trim());
  const isHere = (it: { origin?: Origin | null }): boolean => (it.origin ?? sketch).file === file;
  for (const line of stops) {
    const text = lines[line - 1] ?? "";
    const nth = lines.slice(0, line - 1).filter((it) => it === text).length;
    found.set(line, { kind: "line", file: file.replace(/^.*\//, ""), text, nth });
  }
  sketch.states.forEach((it, state) => {
    if (state > 0 && isHere(it)) found.set(it.line, { kind: "enter", state: it.name });
    it.transitions.forEach((it, transition) => {
      if (isHere(it) && it.operation && !found.has(it.line))
        found.set(it.line, occasionOf(sketch, { state, transition }));
    });
  });
  return found;
}

export function isSame(one: Occasion, other: Occasion): boolean {
  const values = new Map(Object.entries(other));
  return Object.entries(one).every(([key, value]) => values.get(key) === value);
}

export function transitionsOf({ states }: Sketch): TransitionId[] {
  return states.flatMap((it, state) =>
    it.transitions.map((_, transition) => ({ state, transition })),
  );
}

export function findTransition(sketch: Sketch, on: Occasion): TransitionId | undefined {
  return transitionsOf(sketch).find((id) => isSame(occasionOf(sketch, id), on));
}

/**
 * What a break is on after an edit that has renamed its state, or changed its transition. That is
 * whatever now stands in its place, if nothing has come or gone.
 */
export function carried(on: Occasion, before: Sketch, after: Sketch): Occasion {
  if (before.states.length !== after.states.length) return on;
  const indexIn = (sketch: Sketch, name: string | undefined): number =>
    sketch.states.findIndex((it, index) => index > 0 && it.name === name);
  if (on.kind === "enter" && indexIn(after, on.state) < 0) {
    const state = after.states[indexIn(before, on.state)]?.name;
    if (state && indexIn(before, state) < 0) return { ...on, state };
  }
  const id = on.kind === "transition" && !findTransition(after, on) && findTransition(before, on);
  if (!id) return on;
  const [old, now] = [before, after].map((it) => it.states[id.state]?.transitions.length);
  return old === now ? occasionOf(after, id) : on;
}

export function wordsFor({ on }: Break): string {
  if (on.kind === "enter") return `enter ${on.state}`;
  if (on.kind === "line") return `${on.file}: ${on.text}`;
  if (on.kind === "value") return `${on.variable} ${on.comparison} ${on.value}`;
  return `${on.state ?? "any state"}: ${on.trigger}${on.target === null ? "" : ` → ${on.target}`}`;
}
