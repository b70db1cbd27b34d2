// Marks the lines at which a running agent's labels wait, and those that have a break.

import type { EditorState, TransactionSpec } from "@codemirror/state";
import { Decoration } from "@codemirror/view";
import { decorations } from "./reading";

export interface WaitingLine {
  /** From 1. */
  line: number;
  /** Shown at the end of the line, such as the time that is left. */
  note?: string;
}

export const [waitingField, setWaiting] = decorations();

export function showWaiting(
  state: EditorState,
  lines: readonly WaitingLine[],
  broken: readonly number[],
): TransactionSpec {
  const dots = broken
    .filter((line) => line <= state.doc.lines)
    .map((line) => Decoration.line({ class: "broken-line" }).range(state.doc.line(line).from));
  const marks = lines
    .filter(({ line }) => line >= 1 && line <= state.doc.lines)
    .map(({ line, note }) =>
      Decoration.line({ class: "waiting-line", attributes: { "data-note": note ?? "" } }).range(
        state.doc.line(line).from,
      ),
    );
  return setWaiting(Decoration.set([...marks, ...dots], true));
}
