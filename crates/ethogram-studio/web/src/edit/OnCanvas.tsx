// What the canvas shows for a moment: the menu of a right click, and the field that renames a card.

import { type ReactNode, useEffect, useRef } from "react";
import { HEADER } from "../graph/cards";
import type { Editor } from "./Editor";
import { Field, Of } from "./Field";

export function Menu({ editor }: { editor: Editor }): ReactNode {
  const { menu, setMenu, choice, choose } = editor.view;
  const list = useRef<HTMLDivElement>(null);
  useEffect(() => list.current?.querySelector("button")?.focus(), [menu]);
  if (!menu) return null;

  const parent = editor.cardOf(menu.inside);
  const card = editor.selected.length === 1 ? editor.cardOf(editor.selected[0] ?? null) : null;
  const state = card?.state.name ?? "";
  const items: [words: string, isOffered: unknown, act: () => unknown][] = [
    ["Rename", card, () => choose({ state, isRenaming: true })],
    ["Start here", card && !card.isInitial, () => editor.apply({ edit: "setInitial", state })],
    [parent ? "Add a state inside" : "Add a state", true, () => editor.add(menu.at, parent)],
    ["Copy", editor.selected.length, () => editor.copy()],
    [parent ? "Paste inside" : "Paste", true, () => editor.paste(parent, menu.at)],
    ["Delete", choice, () => editor.remove()],
  ];
  const left = Math.min(menu.onScreen.x, innerWidth - 170);
  const top = Math.min(menu.onScreen.y, innerHeight - 190);
  return (
    <div
      className="menu"
      role="menu"
      ref={list}
      style={{ left, top }}
      onBlur={(event) => event.currentTarget.contains(event.relatedTarget) || setMenu(null)}
      // Safari gives a pressed button no focus, which would close the menu before the click.
      onMouseDown={(event) => event.preventDefault()}
      onKeyDown={({ key, target }) => {
        const { nextElementSibling: next, previousElementSibling: previous } = target as Element;
        ({ ArrowDown: next, ArrowUp: previous })[key]?.closest("button")?.focus();
        if (key === "Escape") setMenu(null);
      }}
    >
      {items
        .filter(([, isOffered]) => isOffered)
        .map(([words, , act]) => (
          <button key={words} role="menuitem" onClick={() => [setMenu(null), act()]}>
            {words}
          </button>
        ))}
    </div>
  );
}

/** It stands in the graph's own coordinates. */
export function Renamer({ editor }: { editor: Editor }): ReactNode {
  const { choice, choose } = editor.view;
  const card = choice?.isRenaming ? editor.cardOf(choice.state) : null;
  if (!card) return null;
  const { x: left, y: top, head, state } = card;
  const close = (): void => choose((now) => now && { ...now, isRenaming: false });
  return (
    <div
      className="renamer nodrag nopan"
      style={{ left, top, width: head.width, height: HEADER }}
      onBlur={close}
      onKeyDown={({ key }) => key === "Escape" && close()}
    >
      <Of subject={[editor.sketch.file, editor.sketch.name, state.name]}>
        <Field
          label="Name on the card"
          value={state.name}
          autoFocus
          onCommit={(name) => editor.rename(state.name, name)}
        />
      </Of>
    </div>
  );
}
