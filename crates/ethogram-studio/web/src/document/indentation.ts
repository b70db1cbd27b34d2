// A line is indented one step more than the line of the bracket that is open there.

import { closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { indentOnInput, indentService, indentUnit } from "@codemirror/language";
import { EditorState, type Extension } from "@codemirror/state";
import { keymap } from "@codemirror/view";

/** Brackets, and the texts and comments in which they do not count. */
const TOKENS = /"(?:\\.|[^"\\\n])*"?|\/\/.*|[()[\]{}]/g;

const byBrackets = indentService.of((context, offset) => {
  const open: number[] = [];
  for (const { 0: token, index } of context.state.sliceDoc(0, offset).matchAll(TOKENS)) {
    if ("([{".includes(token)) open.push(index);
    else if (")]}".includes(token)) open.pop();
  }
  const opener = open.at(-1);
  if (opener === undefined) return 0;
  const closes = /^\s*[)\]}]/.test(context.textAfterPos(offset));
  return context.lineIndent(opener, -1) + (closes ? 0 : context.unit);
});

export const indentation: Extension = [
  indentUnit.of("    "),
  byBrackets,
  indentOnInput(),
  closeBrackets(),
  keymap.of(closeBracketsKeymap),
  // A line finds its place as soon as it has a first word, or a closing bracket.
  EditorState.languageData.of(() => [
    {
      indentOnInput: /^\s*(?:[)\]}]|\w+ )$/,
      closeBrackets: { brackets: ["(", "[", "{", '"'] },
    },
  ]),
];
