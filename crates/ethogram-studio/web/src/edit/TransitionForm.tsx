import type { ReactNode } from "react";
import type { TransitionId } from "../graph/cards";
import { IconButton } from "../IconButton";
import type { Signature, Way } from "../model";
import { Copied } from "./Copied";
import type { Editor } from "./Editor";
import { Field } from "./Field";

/** It binds the event's fields, so that a guard can use them. */
function triggerFor({ written, fields }: Signature): string {
  return fields.length
    ? `on ${written}(${fields.map(([name]) => name).join(", ")})`
    : `on ${written}`;
}

export function TransitionForm({ editor, id }: { editor: Editor; id: TransitionId }): ReactNode {
  const { states } = editor.sketch;
  const transition = states[id.state]?.transitions[id.transition];
  const at = editor.placeOf(id);
  const parts = editor.reading.transitions.find((it) => String(it.at) === String(at));
  const events = editor.reading.events.toSorted((a, b) => Number(b.isOwn) - Number(a.isOwn));
  const setTrigger = (trigger: string): Promise<boolean> =>
    editor.apply({ edit: "setTrigger", at, trigger });
  const retarget = (name: string): void => {
    const card = editor.cardOf(name);
    if (card) editor.retarget(id, card, null);
  };
  const target = editor.nameOf(transition?.targets.at(-1) ?? 0);
  if (!transition) return null;
  const { origin, operation, restarts } = transition;
  if (origin) return <Copied {...{ editor, origin }} line={transition.line} />;
  const way = restarts ? "restart" : (operation ?? "stay");
  const setWay = (way: Way): void =>
    void editor.apply({ edit: "setWay", at, way, target: editor.nameOf(id.state || 1) ?? "" });
  return (
    <div className="form">
      <span>Trigger</span>
      {parts ? (
        <div>
          <Field
            label="Trigger"
            value={parts.trigger}
            autoFocus={editor.view.choice?.isNew}
            onCommit={setTrigger}
          />
          <select
            aria-label="Pick a trigger"
            className="brief"
            value=""
            onChange={(event) => void setTrigger(event.target.value)}
          >
            <option value="">Pick…</option>
            {[...events.map(triggerFor), "after 1s", "when false", "always"].map((it, index) => (
              <option key={index}>{it}</option>
            ))}
          </select>
        </div>
      ) : (
        <p className="hint">
          The code at line {at[0]} asks for this <code>{operation}</code>.
        </p>
      )}
      {parts && parts.guard !== null && (
        <>
          <span>Guard</span>
          <div>
            <Field
              label="Guard"
              value={parts.guard}
              placeholder="none"
              onCommit={(guard) => editor.apply({ edit: "setGuard", at, guard })}
            />
          </div>
        </>
      )}
      <span>Target</span>
      <div>
        {parts && (
          <select
            aria-label="Way"
            className="brief"
            value={way}
            onChange={(it) => setWay(it.target.value as Way)}
          >
            {["goto", "push", "restart", "pop", "stay"].map((it) => (
              <option key={it}>{it}</option>
            ))}
          </select>
        )}
        <select
          aria-label="Target"
          value={target ?? ""}
          onChange={(event) => retarget(event.target.value)}
        >
          {target === null && <option value="">(none)</option>}
          {states.slice(1).map(({ name }, index) => (
            <option key={index} value={name}>
              {name}
            </option>
          ))}
        </select>
      </div>
      <span>Order</span>
      <div>
        <IconButton
          icon="up"
          label="Ask it sooner"
          disabled={!editor.neighbour(id, -1)}
          onClick={() => void editor.reorder(id, -1)}
        />
        <IconButton
          icon="down"
          label="Ask it later"
          disabled={!editor.neighbour(id, 1)}
          onClick={() => void editor.reorder(id, 1)}
        />
        {parts && (
          <label title="Ask it before all others, whatever the state is doing">
            <input
              type="checkbox"
              checked={parts.isUrgent}
              onChange={(event) =>
                void editor.apply({ edit: "setUrgent", at, urgent: event.target.checked })
              }
            />
            Urgent
          </label>
        )}
        <button className="danger" onClick={() => void editor.remove()}>
          Delete
        </button>
      </div>
    </div>
  );
}
