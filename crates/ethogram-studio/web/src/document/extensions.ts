// How the text pane behaves. It knows nothing of the language: colours come from the server.

import { defaultKeymap, history, indentWithTab } from "@codemirror/commands";
import { bracketMatching, indentService, indentUnit } from "@codemirror/language";
import { highlightSelectionMatches, searchKeymap } from "@codemirror/search";
import { EditorState, type Extension } from "@codemirror/state";
import {
  drawSelection,
  EditorView,
  highlightActiveLine,
  highlightSpecialChars,
  keymap,
  lineNumbers,
} from "@codemirror/view";
import { echoHistory } from "./Echo";
import { highlightsField } from "./reading";
import { waitingField } from "./waiting";

const indentAfterBrace = indentService.of((context, position) => {
  const above = context.lineAt(position, -1);
  const opens = above.text.trimEnd().endsWith("{");
  const closes = context.textAfterPos(position).trimStart().startsWith("}");
  return context.lineIndent(above.from, -1) + (opens && !closes ? context.unit : 0);
});

export const extensions: Extension = [
  history({ minDepth: 500 }),
  echoHistory,
  lineNumbers(),
  drawSelection(),
  highlightActiveLine(),
  highlightSpecialChars(),
  highlightSelectionMatches({ minSelectionLength: 2 }),
  bracketMatching(),
  indentUnit.of("    "),
  indentAfterBrace,
  highlightsField,
  waitingField,
  // Undo, redo and save are the page's keys, since they work in the graph too.
  keymap.of([...defaultKeymap, ...searchKeymap, indentWithTab]),
  EditorState.languageData.of(() => [{ commentTokens: { line: "//" } }]),
  EditorView.contentAttributes.of({ "aria-label": "Source" }),
];
