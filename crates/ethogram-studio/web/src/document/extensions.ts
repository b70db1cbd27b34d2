// How the text pane behaves. Of the language it knows only brackets: all else comes from the server.

import { defaultKeymap, history, indentWithTab } from "@codemirror/commands";
import { bracketMatching } from "@codemirror/language";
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
import { indentation } from "./indentation";
import { highlightsField } from "./reading";
import { waitingField } from "./waiting";

export const extensions: Extension = [
  history({ minDepth: 500 }),
  echoHistory,
  lineNumbers(),
  drawSelection(),
  highlightActiveLine(),
  highlightSpecialChars(),
  highlightSelectionMatches({ minSelectionLength: 2 }),
  bracketMatching(),
  indentation,
  highlightsField,
  waitingField,
  // Undo, redo and save are the page's keys, since they work in the graph too.
  keymap.of([...defaultKeymap, ...searchKeymap, indentWithTab]),
  EditorState.languageData.of(() => [{ commentTokens: { line: "//" } }]),
  EditorView.contentAttributes.of({ "aria-label": "Source" }),
];
