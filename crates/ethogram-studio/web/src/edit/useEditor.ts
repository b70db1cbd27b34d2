// Ties the open file to the graph: what is drawn, what is selected, and who changes it.

import { type KeyboardEvent, useMemo, useState } from "react";
import { NO_PLACES } from "../document/positions";
import type { Studio } from "../document/Studio";
import { type Drawing, useDrawing } from "../graph/drawing";
import type { GraphProps } from "../graph/props";
import { useKept } from "../kept";
import type { Sketch } from "../model";
import { type Choice, Editor, type MenuPlace, type View } from "./Editor";

interface Canvas {
  drawing: Drawing | null;
  editor: Editor | null;
  graph: Omit<GraphProps, "drawing">;
}

const NONE: string[] = [];

/** `foreign` is a machine that no open file has, which can only be looked at. */
export function useEditor(studio: Studio, foreign?: Sketch): Canvas {
  const { file } = studio;
  const sketch = foreign ?? studio.machine;
  const shown = JSON.stringify([sketch?.file, sketch?.name]);
  const [opened, setOpened] = useKept(`opened ${shown}`, NONE);
  const drawing = useDrawing(sketch, file?.positions.get(sketch?.name ?? "") ?? NO_PLACES, opened);
  const [fits, setFits] = useState(0);
  const [menu, setMenu] = useState<MenuPlace | null>(null);

  const [choice, setChoice] = useKept<Choice | null>(`choice ${shown}`, null);
  const [tab, setTab] = useKept("tab", "Selection");
  const choose: View["choose"] = (next) => {
    setChoice(next);
    if (next) setTab("Selection");
  };

  const view = {
    choice,
    choose,
    menu,
    setMenu,
    tab,
    setTab,
    reframe: () => setFits((count) => count + 1),
  };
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
  const chosen = editor?.selected ?? [];
  const onSelect: GraphProps["onSelect"] = (picked, how) => {
    const found = picked && sketch?.states[picked.state];
    if (!found) return choose(null);
    const isState = picked.state > 0 && picked.transition === undefined;
    if (isState && how === "keeping" && chosen.includes(found.name)) return;
    if (isState && how === "toggling") {
      const others = chosen.filter((it) => it !== found.name);
      const [state, ...also] = others.length < chosen.length ? others : [...chosen, found.name];
      return choose(state === undefined ? null : { state, also });
    }
    choose({ state: picked.state ? found.name : null, transition: picked.transition });
    const { line, origin } = found.transitions[picked.transition ?? -1] ?? found;
    if ((origin ?? sketch).file === file?.name) studio.reveal(line);
  };
  const onFold = (use: string): void =>
    setOpened(opened.includes(use) ? opened.filter((it) => it !== use) : [...opened, use]);

  const onKeyDown = ({ key, repeat, ctrlKey, metaKey }: KeyboardEvent): void => {
    const card = editor?.cardOf(chosen[0] ?? null);
    if (repeat) return;
    if (key === "Delete" || key === "Backspace") void editor?.remove();
    if (key === "Escape") choose(null);
    if (key === "F2" && card) editor?.beginRename(card);
    if ((ctrlKey || metaKey) && key === "c" && card) void editor?.copy();
    if ((ctrlKey || metaKey) && key === "v") void editor?.paste(card?.parent ?? null);
  };

  return {
    drawing,
    editor,
    graph: {
      selection,
      also: choice?.also ?? NONE,
      onSelect,
      onFold,
      onKeyDown,
      editing: editor ?? undefined,
      framing: shown + fits,
    },
  };
}
