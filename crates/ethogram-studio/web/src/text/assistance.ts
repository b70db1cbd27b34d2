// Completion and hovers in the text pane. The server gives the same answers as to any editor.

import {
  acceptCompletion,
  autocompletion,
  type CompletionContext,
  type CompletionResult,
} from "@codemirror/autocomplete";
import type { Extension } from "@codemirror/state";
import { type EditorView, hoverTooltip, keymap, type Tooltip } from "@codemirror/view";
import { offsetOf, placeOf } from "../document/places";
import type { Description, Texts } from "../model";
import { call } from "../server";

const WORD = /[\p{L}\p{N}_]*/u;

/** `texts` gives what the page holds at the moment. */
export function assistance(texts: () => Texts): Extension {
  const complete = async (context: CompletionContext): Promise<CompletionResult | null> => {
    const { state, pos, explicit } = context;
    if (!explicit && !context.matchBefore(/[\p{L}\p{N}_.]|-> /u)) return null;
    const found = await call("complete", { ...texts(), at: placeOf(state.doc, pos) });
    const options = found.words.map(({ word, category, description }) => ({
      label: word,
      detail: category,
      boost: category === "keyword" ? -1 : 0,
      info: description.code ? () => card(description) : undefined,
    }));
    const validFor = new RegExp(`^${WORD.source}$`, "u");
    return { from: offsetOf(state.doc, found.start), options, validFor };
  };
  const hover = async ({ state }: EditorView, offset: number): Promise<Tooltip | null> => {
    const found = await call("hover", { ...texts(), at: placeOf(state.doc, offset) });
    if (!found) return null;
    const [{ start, end }, description] = found;
    const create = () => ({ dom: card(description) });
    return { pos: offsetOf(state.doc, start), end: offsetOf(state.doc, end), create };
  };
  return [
    // A server that has gone is told of by a banner.
    autocompletion({ override: [(it) => complete(it).catch(() => null)], icons: false }),
    hoverTooltip((view, offset) => hover(view, offset).catch(() => null), { hideOnChange: true }),
    keymap.of([{ key: "Tab", run: acceptCompletion }]),
  ];
}

function card({ code, comment }: Description): HTMLElement {
  const made = (tag: string, textContent: string): HTMLElement =>
    Object.assign(document.createElement(tag), { textContent });
  const whole = Object.assign(made("div", ""), { className: "description" });
  whole.append(made("code", code), ...(comment ? [made("p", comment)] : []));
  return whole;
}
