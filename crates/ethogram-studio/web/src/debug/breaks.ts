// Breaks go by the names of states and the triggers of transitions. This ties them to a sketch.

import type { OpenFile } from "../document/OpenFile";
import type { TransitionId } from "../graph/cards";
import type { Break, Occasion, Origin, Reading, Sketch } from "../model";

export function occasionOf(sketch: Sketch, { state, transition }: TransitionId): Occasion {
  const nameOf = (index = 0): string | null => (index && sketch.states[index]?.name) || null;
  const { trigger = "", targets = [] } = sketch.states[state]?.transitions[transition] ?? {};
  return { kind: "transition", state: nameOf(state), trigger, target: nameOf(targets.at(-1)) };
}

/**
 * By line, the breaks that a press beside each would set: in a template, one for each use. `stops`
 * are the lines of other code.
 */
export function occasionsByLine(
  sketch: Sketch,
  isOpen: (file: string) => boolean,
  { name, state: { doc }, reading }: OpenFile,
): Map<number, Occasion[]> {
  const [states, transitions] = [new Map<number, Occasion[]>(), new Map<number, Occasion[]>()];
  const isHere = (it: { origin?: Origin | null }): boolean => isOpen((it.origin ?? sketch).file);
  const add = (to: typeof states, line: number, on: Occasion, isCopy: boolean): void => {
    if (isCopy || !to.has(line)) to.set(line, [...(to.get(line) ?? []), on]);
  };
  sketch.states.forEach((it, state) => {
    if (state > 0 && isHere(it))
      add(states, it.line, { kind: "enter", state: it.name }, !!it.origin);
    it.transitions.forEach((it, transition) => {
      if (isHere(it) && it.operation)
        add(transitions, it.line, occasionOf(sketch, { state, transition }), !!it.origin);
    });
  });
  const lines = [...doc.iterLines()].map((it) => it.trim());
  const stops = (reading?.stops ?? []).map((line): [number, Occasion[]] => {
    const text = lines[line - 1] ?? "";
    const nth = lines.slice(0, line - 1).filter((it) => it === text).length;
    return [line, [{ kind: "line", file: name.replace(/^.*\//, ""), text, nth }]];
  });
  return new Map([...transitions, ...stops, ...states]);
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

/** A break after an edit that may have renamed what it is on. */
export function carried(old: Break, before: Reading, after: Reading): Break {
  const names = ({ machines }: Reading): string[] => machines.map((it) => it.name);
  const machine = successor(old.machine, names(before), names(after));
  const [was, is] = [
    before.machines[names(before).indexOf(old.machine)],
    after.machines[names(after).indexOf(machine)],
  ];
  let on = was && is ? inItsPlace(old.on, was, is) : old.on;
  if (on.kind === "value") {
    const of = ({ variables }: Reading, name: string): string[] =>
      new Map(variables).get(name) ?? [];
    const variable = successor(on.variable, of(before, old.machine), of(after, machine));
    if (variable !== on.variable) on = { ...on, variable };
  }
  return on === old.on && machine === old.machine ? old : { ...old, machine, on };
}

/** The new name that stands where one which has gone did, if nothing else has come or gone. */
function successor(name: string, before: string[], after: string[]): string {
  const now = after[before.indexOf(name)];
  const isRenamed = before.length === after.length && !after.includes(name);
  return isRenamed && now !== undefined && !before.includes(now) ? now : name;
}

/**
 * What a break is on after an edit that has renamed its state, or changed its transition. That is
 * whatever now stands in its place, if nothing has come or gone.
 */
function inItsPlace(on: Occasion, before: Sketch, after: Sketch): Occasion {
  if (before.states.length !== after.states.length) return on;
  if (on.kind === "enter") {
    const names = ({ states }: Sketch): string[] => states.slice(1).map((it) => it.name);
    const state = successor(on.state, names(before), names(after));
    return state === on.state ? on : { ...on, state };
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
