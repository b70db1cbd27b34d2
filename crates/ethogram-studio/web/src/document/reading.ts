// Shows the server's reading in the text. Until the next one comes, it moves with the typing.

import { type Diagnostic, setDiagnostics } from "@codemirror/lint";
import { type EditorState, StateEffect, StateField, type TransactionSpec } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView } from "@codemirror/view";
import type { Problem, Reading } from "../model";
import { offsetOf } from "./places";

/** A field of decorations that is replaced whole by an effect. */
export function decorations(): [
  StateField<DecorationSet>,
  (set: DecorationSet) => TransactionSpec,
] {
  const replace = StateEffect.define<DecorationSet>();
  const field = StateField.define<DecorationSet>({
    create: () => Decoration.none,
    update: (set, { effects, changes }) =>
      effects.find((effect) => effect.is(replace))?.value ?? set.map(changes),
    provide: (field) => EditorView.decorations.from(field),
  });
  return [field, (set) => ({ effects: replace.of(set) })];
}

export const [highlightsField, setHighlights] = decorations();

export function showReading(state: EditorState, reading: Reading, file: string): TransactionSpec {
  const marks = reading.highlights
    .filter(([, to]) => to <= state.doc.length)
    .map(([from, to, name]) => Decoration.mark({ class: `token-${name}` }).range(from, to));
  const problems = reading.problems.flatMap((problem) => underline(state, problem, file));
  const specs = [setHighlights(Decoration.set(marks)), setDiagnostics(state, problems)];
  return { effects: specs.flatMap((spec) => spec.effects ?? []) };
}

function underline(state: EditorState, problem: Problem, file: string): Diagnostic[] {
  if (problem.spot?.file !== file) return [];
  const [from, end] = [
    offsetOf(state.doc, problem.spot.start),
    offsetOf(state.doc, problem.spot.end),
  ];
  const to = Math.min(end, state.doc.lineAt(from).to);
  const message = [problem.message, problem.help].filter(Boolean).join("\n");
  const severity = problem.isError ? "error" : "warning";
  return [{ from, to, severity, message, source: problem.code }];
}
