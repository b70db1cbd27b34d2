// Breaks go by the names of states and the triggers of transitions. This ties them to a sketch.

import type { TransitionId } from "../graph/cards";
import type { Break, Occasion, Sketch } from "../model";

export function occasionOf(sketch: Sketch, { state, transition }: TransitionId): Occasion {
  const nameOf = (index = 0): string | null => (index && sketch.states[index]?.name) || null;
  const { trigger = "", targets = [] } = sketch.states[state]?.transitions[transition] ?? {};
  return { kind: "transition", state: nameOf(state), trigger, target: nameOf(targets.at(-1)) };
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
  if (on.kind === "value") return `${on.variable} ${on.comparison} ${on.value}`;
  return `${on.state ?? "any state"}: ${on.trigger}${on.target === null ? "" : ` → ${on.target}`}`;
}
