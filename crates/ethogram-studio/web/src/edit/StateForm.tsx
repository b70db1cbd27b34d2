import type { ReactNode } from "react";
import { type Card, isWithin } from "../graph/cards";
import type { Shape } from "../model";
import { ActionList } from "./ActionList";
import type { Editor } from "./Editor";
import { Field } from "./Field";

export function StateForm({ editor, card }: { editor: Editor; card: Card }): ReactNode {
  const { name: state, kind } = card.state;
  const isHistory = kind.endsWith("history");
  const canHold = (it: Card | null): it is Card =>
    (it?.state.kind === "state" || it?.state.kind === "parallel") && !isWithin(it, card);
  const holders = editor.sketch.states
    .slice(1)
    .map((it) => editor.cardOf(it.name))
    .filter(canHold);
  const nest = (name: string): void => {
    const parent = editor.cardOf(name);
    editor.move(card, editor.spotIn(parent), parent);
  };
  return (
    <div className="form">
      <span>Name</span>
      <div>
        <Field
          label="Name"
          value={state}
          autoFocus={editor.view.choice?.isNew}
          onCommit={(name) => editor.rename(state, name)}
        />
        <select
          aria-label="Kind"
          className="brief"
          value={kind}
          disabled={isHistory}
          onChange={(event) =>
            void editor.apply({ edit: "setKind", state, kind: event.target.value as Shape })
          }
        >
          {(isHistory ? [kind] : ["state", "parallel", "final"]).map((it) => (
            <option key={it}>{it}</option>
          ))}
        </select>
        <button className="danger" onClick={() => void editor.remove()}>
          Delete
        </button>
      </div>
      <span>Inside</span>
      <div>
        <select
          aria-label="Inside"
          value={card.parent?.state.name ?? ""}
          onChange={(event) => nest(event.target.value)}
        >
          <option value="">(the machine)</option>
          {holders.map(({ state }, index) => (
            <option key={index} value={state.name}>
              {state.name}
            </option>
          ))}
        </select>
        <button
          disabled={card.isInitial || card.parent?.state.kind === "parallel"}
          onClick={() => void editor.apply({ edit: "setInitial", state })}
        >
          Start here
        </button>
        <button
          title="Add a transition to this state that applies in every state"
          onClick={() => void editor.connect(null, card)}
        >
          Add global
        </button>
      </div>
      {!isHistory && kind !== "final" && <ActionList editor={editor} state={state} />}
    </div>
  );
}
