// Where states were put. This is part of the editor's state, so one history undoes moves and text.

import { invertedEffects } from "@codemirror/commands";
import { StateEffect, StateField } from "@codemirror/state";

export type Place = [x: number, y: number];
/** By state, from the corner of the inside of its parent. A `Map`, as a name can be any text. */
export type Places = ReadonlyMap<string, Place>;
export type Positions = ReadonlyMap<string, Places>;
type StoredPositions = Record<string, Record<string, Place>>;

export const NO_PLACES: Places = new Map();

export const setPositions = StateEffect.define<Positions>();

export const positionsField = StateField.define<Positions>({
  create: () => new Map(),
  update: (positions, { effects }) =>
    effects.reduce((last, effect) => (effect.is(setPositions) ? effect.value : last), positions),
  provide: (field) =>
    invertedEffects.of(({ effects, startState }) =>
      effects.some((it) => it.is(setPositions)) ? [setPositions.of(startState.field(field))] : [],
    ),
});

export function fromStored(stored: StoredPositions): Positions {
  return new Map(Object.entries(stored).map(([name, it]) => [name, new Map(Object.entries(it))]));
}

export function toStored(positions: Positions): StoredPositions {
  const placed = [...positions].filter(([, places]) => places.size > 0);
  return Object.fromEntries(placed.map(([name, places]) => [name, Object.fromEntries(places)]));
}

export function areSame(one: Positions, other: Positions): boolean {
  const isWithin = (part: Positions, whole: Positions): boolean =>
    [...part].every(([machine, places]) =>
      [...places].every(([state, at]) => String(at) === String(whole.get(machine)?.get(state))),
    );
  return one === other || (isWithin(one, other) && isWithin(other, one));
}
