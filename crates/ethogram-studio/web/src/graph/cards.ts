// What each state's card says, and how much room that takes.

import type { Sketch, State, Transition } from "../model";
import type { Box } from "./geometry";
import { clipped, widthOf, wrapped } from "./lettering";

export const HEADER = 30;
export const LINE = 15;
export const TAG = 22;
export const INSET = 12;
const WIDEST_TEXT = 200;
const NARROWEST = 120;
const MOST_DEEDS = 4;

/** Orange is left out, as it means a global transition. */
const HUES = [255, 150, 350, 205, 305, 115, 20, 178, 280, 328];

/** The colour of a state, by its index. */
export function hueOf(index: number): number {
  return HUES[(index - 1) % HUES.length] ?? 60;
}

/** A transition, by its state and its index there. */
export interface TransitionId {
  state: number;
  transition: number;
}

export interface Row {
  id: TransitionId;
  lines: string[];
  /** What it does, where an arrow alone would not say. */
  effect: string;
  tooltip: string;
  targets: number[];
  isDashed: boolean;
  isStatement: boolean;
  /** From the top of the card. */
  top: number;
  height: number;
}

/** A transition of the machine itself, or its start, above the state that it leads to. */
export interface Tag {
  id: TransitionId | null;
  text: string;
  tooltip: string;
  width: number;
  isStatement: boolean;
}

/** Its box is in the graph's coordinates, and leaves out the tags. */
export interface Card extends Box {
  /** Of the state. The machine has a card only for transitions that lead to no state. */
  index: number;
  state: State;
  title: string;
  badge: string;
  /** What its code does, between the header and the rows. */
  deeds: string[];
  /** The use of a template is one card until it is opened. */
  fold: "open" | "closed" | null;
  hue: number;
  isInitial: boolean;
  rows: Row[];
  tags: Tag[];
  /** The size of the header and the rows. */
  head: { width: number; height: number };
  parent: Card | null;
  children: Card[];
  depth: number;
}

/** Parents come before their children. None has a place yet. */
export function cardsOf(sketch: Sketch, opened: readonly string[]): Card[] {
  const cards = new Map<number, Card>();
  const isClosed = (state: State): boolean => !!state.template && !opened.includes(state.name);
  /** For each state, the one whose card stands for it. */
  const shown: number[] = [];
  const allRows = sketch.states.map((): Row[] => []);
  sketch.states.forEach(({ parent }, index) => {
    const outer = shown[parent ?? -1] ?? 0;
    shown.push(sketch.states[outer] && isClosed(sketch.states[outer]) ? outer : index);
  });
  sketch.states.forEach((state, index) => {
    const own = shown[index] ?? index;
    for (const row of rowsOf(sketch, state, index)) {
      const targets = [...new Set(row.targets.map((it) => shown[it] ?? it))];
      // Of what is hidden, only the ways out are drawn.
      if (own === index || targets.some((it) => it !== own))
        allRows[own]?.push({ ...row, targets });
    }
  });
  sketch.states.forEach((state, index) => {
    const rows = (allRows[index] ?? []).filter((row) => index > 0 || !row.targets.length);
    if (shown[index] !== index) return;
    if (index === 0 && rows.length === 0) return;
    const parent = state.parent ? (cards.get(state.parent) ?? null) : null;
    const card = { ...faceOf(state, index, rows), parent, depth: parent ? parent.depth + 1 : 0 };
    if (state.template) card.fold = isClosed(state) ? "closed" : "open";
    card.isInitial = sketch.states[state.parent ?? -1]?.initial.includes(index) ?? false;
    parent?.children.push(card);
    cards.set(index, card);
  });

  const tag = (
    target: number,
    words: string,
    effect: string,
    id: Tag["id"],
    isStatement: boolean,
  ) => {
    const text = clipped(words, "tag", WIDEST_TEXT + 40 - widthOf(effect, "tag")) + effect;
    const width = widthOf(text, "tag") + 18;
    cards
      .get(shown[target] ?? target)
      ?.tags.push({ id, text, tooltip: words + effect, width, isStatement });
  };
  const machine = sketch.states[0];
  for (const target of machine?.initial ?? []) tag(target, "START", "", null, false);
  machine?.transitions.forEach((it, transition) => {
    const effect = it.operation === "push" || it.restarts ? ` · ${effectOf(it)}` : "";
    for (const target of endsOf(it)) {
      tag(target, it.trigger, effect, { state: 0, transition }, it.is_statement);
    }
  });
  return [...cards.values()];
}

function faceOf(state: State, index: number, rows: Row[]): Omit<Card, "parent" | "depth"> {
  const does = index > 0 ? (state.does ?? []) : [];
  const lines = does.length > MOST_DEEDS ? [...does.slice(0, MOST_DEEDS - 1), "…"] : does;
  const deeds = lines.map((line) => clipped(line, "row", WIDEST_TEXT));
  let height = HEADER + (deeds.length && deeds.length * LINE + 8);
  for (const row of rows) [row.top, height] = [height, height + row.height];
  const title = index === 0 ? "Any state" : clipped(state.name, "title", WIDEST_TEXT);
  const notes = [state.kind !== "state" && state.kind, state.inheritance, state.template];
  const badge = clipped(notes.filter(Boolean).join(" · "), "row", WIDEST_TEXT);
  const beside = (note: string): number => (note ? widthOf(note, "row") + 14 : 0);
  const rowWidth = (row: Row): number =>
    Math.max(...row.lines.map((line) => widthOf(line, "row"))) + beside(row.effect);
  const widest = Math.max(
    widthOf(title, "title") + beside(badge) + (state.template ? 46 : 28),
    ...rows.map(rowWidth),
    ...deeds.map((it) => widthOf(it, "row")),
  );
  const head = { width: Math.max(NARROWEST, widest + 2 * INSET), height };
  const face = {
    index,
    state,
    title,
    badge,
    deeds,
    fold: null,
    hue: hueOf(index),
    rows,
    head,
    isInitial: false,
  };
  return { ...face, ...head, x: 0, y: 0, tags: [], children: [] };
}

function rowsOf(sketch: Sketch, state: State, index: number): Row[] {
  const seen = new Set<string>();
  const rows = state.transitions.flatMap((it, transition) => {
    const names = it.targets.map((target) => sketch.states[target]?.name).join(", ");
    const tooltip = [it.trigger, effectOf(it) || "→", names].join(" ").trim();
    // Code may ask for the same change in many places.
    if (it.is_statement && seen.has(tooltip)) return [];
    seen.add(tooltip);
    const isDashed = it.is_statement || it.operation === "push";
    const facts = { tooltip, isDashed, isStatement: it.is_statement, targets: endsOf(it) };
    return {
      ...lettered(it.trigger),
      ...facts,
      id: { state: index, transition },
      effect: it.is_statement
        ? clipped(`${effectOf(it)} ${names}`.trim(), "row", 130)
        : effectOf(it),
    };
  });
  if (state.kind.endsWith("history") && state.initial.length > 0) {
    const facts = { effect: "", tooltip: "default", isDashed: true, isStatement: true };
    const id = { state: index, transition: -1 };
    rows.push({ ...lettered("default"), ...facts, id, targets: state.initial });
  }
  return rows;
}

function lettered(text: string): Pick<Row, "lines" | "top" | "height"> {
  const lines = wrapped(text, "row", WIDEST_TEXT, 3);
  return { lines, top: 0, height: lines.length * LINE + 9 };
}

function effectOf({ operation, restarts, is_statement }: Transition): string {
  if (restarts) return "restart";
  return operation === "goto" && !is_statement ? "" : (operation ?? "stay");
}

/** A `restart X, Y` only passes through X. */
function endsOf({ restarts, targets }: Transition): number[] {
  return restarts && targets.length > 1 ? targets.slice(1) : targets;
}

/** The card with its tags. */
export function extentOf({ x, y, width, height, tags }: Card): Box {
  const above = tags.length * TAG + (tags.length && 6);
  const widest = Math.max(width, ...tags.map((tag) => tag.width));
  return { x, y: y - above, width: widest, height: height + above };
}

/** Whether `card` is `outer`, or inside it at any depth. */
export function isWithin(card: Card | null, outer: Card): boolean {
  return card !== null && (card === outer || isWithin(card.parent, outer));
}
