// What the rest of the page gives a graph.

import type { KeyboardEvent } from "react";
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
  onSelect: (selection: Selection | null) => void;
  /** Only while the graph has the focus, so that a key meant for a field deletes nothing. */
  onKeyDown: (event: KeyboardEvent) => void;
  /** Without it, the graph is only to look at. */
  editing?: Editing;
  /** The view is fitted to the machine whenever this changes. */
  framing: string;
}
