// Ties the open file to the graph: what is drawn, what is selected, and who changes it.

import { type KeyboardEvent, useMemo, useState } from "react";
import { NO_PLACES } from "../document/positions";
import type { Studio } from "../document/Studio";
import { type Drawing, useDrawing } from "../graph/drawing";
import type { GraphProps, Selection } from "../graph/props";
import { useKept } from "../kept";
import type { Sketch } from "../model";
import { type Choice, Editor, type View } from "./Editor";

interface Canvas {
  drawing: Drawing | null;
  editor: Editor | null;
  graph: Omit<GraphProps, "drawing">;
}

/** `foreign` is a machine that no open file has, which can only be looked at. */
export function useEditor(studio: Studio, foreign?: Sketch): Canvas {
  const { file } = studio;
  const sketch = foreign ?? studio.machine;
  const drawing = useDrawing(sketch, file?.positions.get(sketch?.name ?? "") ?? NO_PLACES);
  const [fits, setFits] = useState(0);

  const shown = JSON.stringify([sketch?.file, sketch?.name]);
  const [choice, setChoice] = useKept<Choice | null>(`choice ${shown}`, null);
  const [tab, setTab] = useKept("tab", "Selection");
  const choose: View["choose"] = (next) => {
    setChoice(next);
    if (next) setTab("Selection");
  };

  const view = { choice, choose, tab, setTab, reframe: () => setFits((count) => count + 1) };
  const editor =
    !foreign && file?.reading && drawing
      ? new Editor(studio, file, file.reading, drawing, view)
      : null;

  const state =
    choice?.state === null
      ? 0
      : (sketch?.states.findLastIndex((it) => it.name === choice?.state) ?? -1);
  const transition = choice?.transition;
  const selection = useMemo(() => (state < 0 ? null : { state, transition }), [state, transition]);
  const onSelect = (picked: Selection | null): void => {
    const found = picked && sketch?.states[picked.state];
    choose(
      found ? { state: picked.state ? found.name : null, transition: picked.transition } : null,
    );
    if (found && sketch?.file === file?.name) {
      studio.reveal((found.transitions[picked.transition ?? -1] ?? found).line);
    }
  };

  const onKeyDown = ({ key, repeat }: KeyboardEvent): void => {
    if ((key === "Delete" || key === "Backspace") && !repeat) void editor?.remove();
    if (key === "Escape") choose(null);
  };

  return {
    drawing,
    editor,
    graph: { selection, onSelect, onKeyDown, editing: editor ?? undefined, framing: shown + fits },
  };
}
