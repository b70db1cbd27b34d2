// The library's columns count characters from 1, and the editor's offsets count UTF-16 units.

import type { Text } from "@codemirror/state";

export type At = [line: number, column: number];

export function offsetOf(text: Text, [number, column]: At): number {
  const line = text.line(Math.min(number, text.lines));
  return line.from + [...line.text].slice(0, column - 1).join("").length;
}

export function placeOf(text: Text, offset: number): At {
  const line = text.lineAt(offset);
  return [line.number, [...line.text.slice(0, offset - line.from)].length + 1];
}
