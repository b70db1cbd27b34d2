// What an edit in one file did to another, as a rename does. It is part of the first file's step in
// the history, so it is undone and redone with that, whatever has been typed in the other since.

import { invertedEffects } from "@codemirror/commands";
import { type ChangeSet, type EditorState, StateEffect, Transaction } from "@codemirror/state";
import { difference } from "./difference";

interface Target {
  state: EditorState;
  /** Each is told of every change to the text. */
  echoes: Echo[];
  dispatch(transaction: Transaction): void;
}

/** A word that the text has, and the one that the next turn puts in its place. */
interface Swap {
  from: number;
  to: number;
  old: string;
  insert: string;
}

/** A transaction with this effect turns the echo, and so do its undoing and its redoing. */
export const turnEcho = StateEffect.define<Echo>();

export const echoHistory = invertedEffects.of(({ effects }) =>
  effects.filter((it) => it.is(turnEcho)),
);

export class Echo {
  private swaps: Swap[];

  /** Its first turn gives the file this text. */
  constructor(
    private readonly file: Target,
    text: string,
  ) {
    this.swaps = swapsOf(difference(file.state.doc.toString(), text), file.state);
    file.echoes.push(this);
  }

  follow(changes: ChangeSet): void {
    for (const swap of this.swaps) {
      swap.from = changes.mapPos(swap.from, 1);
      swap.to = Math.max(swap.from, changes.mapPos(swap.to, -1));
    }
  }

  /** A word that has been changed by hand since is left alone. */
  turn(): void {
    const { state } = this.file;
    const changes = this.swaps.filter(({ from, to, old }) => state.sliceDoc(from, to) === old);
    const transaction = state.update({ changes, annotations: Transaction.addToHistory.of(false) });
    this.file.dispatch(transaction);
    this.swaps = swapsOf(transaction.changes.invert(state.doc), transaction.state);
  }
}

function swapsOf(changes: ChangeSet, state: EditorState): Swap[] {
  const swaps: Swap[] = [];
  changes.iterChanges((from, to, _start, _end, inserted) => {
    swaps.push({ from, to, old: state.sliceDoc(from, to), insert: inserted.toString() });
  });
  return swaps;
}
