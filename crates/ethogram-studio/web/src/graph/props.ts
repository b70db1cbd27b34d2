// What the rest of the page gives a graph.

import type { KeyboardEvent, ReactNode } from "react";
import type { Card, TransitionId } from "./cards";
import type { Drawing } from "./drawing";
import type { Point } from "./geometry";

/** A state, by its index in the sketch, or one of its transitions. */
export interface Selection {
  state: number;
  transition?: number;
}

export interface Editing {
  /** The card was dropped with its corner at a point, and is to have this parent. */
  move(card: Card, to: Point, parent: Card | null): void;
  /** The cards that move when this one does. */
  companionsOf(card: Card): Card[];
  beginRename(card: Card): void;
  /** Opens the menu for a point on the screen, which is `at` in the graph. */
  offer(onScreen: Point, at: Point, inside: Card | null): void;
  add(at: Point, parent: Card | null): void;
  connect(from: Card, to: Card): void;
  /** `old` is the index of the target that was dragged away, if it was one of several. */
  retarget(transition: TransitionId, to: Card, old: number | null): void;
}

/** What a running agent adds to the picture. States go by name, and transitions by `nameOf`. */
export interface Marks {
  active: ReadonlySet<string>;
  paused: ReadonlySet<string>;
  /** The transition that was taken last. */
  taken?: string;
  /** With these, each state and each transition has a dot to press. */
  breaks?: {
    states: ReadonlySet<string>;
    transitions: ReadonlySet<string>;
    toggleState(state: string): void;
    toggleTransition(id: TransitionId): void;
  };
  /** With this, each state has a button that puts the agent there. */
  force?: (state: string) => void;
}

export interface GraphProps {
  drawing: Drawing;
  marks?: Marks;
  selection: Selection | null;
  /** The names of other states that are selected. */
  also: readonly string[];
  /** A state that is selected with others can be added or taken away, or leave them as they are. */
  onSelect: (selection: Selection | null, how?: "toggling" | "keeping") => void;
  /** Opens or closes the use of a template. */
  onFold: (state: string) => void;
  /** Only while the graph has the focus, so that a key meant for a field deletes nothing. */
  onKeyDown: (event: KeyboardEvent) => void;
  /** Without it, the graph is only to look at. */
  editing?: Editing;
  /** The view is fitted to the machine whenever this changes. */
  framing: string;
  /** They lie over the cards, and move with them. */
  children?: ReactNode;
}
