// A state's actions. An `extern action` is timed; an `extern fn` is instant or runs in every tick.

import type { ReactNode } from "react";
import type { Mode } from "../model";
import { IconButton } from "../IconButton";
import type { Editor } from "./Editor";
import { Field, Of } from "./Field";

const WORDS: Record<Mode, string> = { instant: "instant", timed: "timed", everyTick: "every tick" };

export function ActionList({ editor, state }: { editor: Editor; state: string }): ReactNode {
  const { externs, actions } = editor.reading;
  const own = actions.find((it) => it.machine === editor.sketch.name && it.state === state);
  const list = own?.list ?? [];
  const swap = (index: number): void => void editor.apply({ edit: "swapActions", state, index });
  const add = (name: string): void => {
    const extern = externs.find((it) => it.name === name);
    const mode = extern?.isAction ? "timed" : "instant";
    if (extern) void editor.apply({ edit: "addAction", state, mode, call: extern.sample });
  };
  return (
    <>
      <span>Actions</span>
      <ol className="actions" aria-label="Actions">
        {list.map(({ mode, call, line }, index) => (
          <li key={index}>
            {mode ? (
              <Of subject={index}>
                <Field
                  label="Call"
                  value={call}
                  onCommit={(call) => editor.apply({ edit: "setAction", state, index, mode, call })}
                />
                <select
                  aria-label="Mode"
                  className="brief"
                  value={mode}
                  onChange={(event) =>
                    void editor.apply({
                      edit: "setAction",
                      state,
                      index,
                      mode: event.target.value as Mode,
                      call,
                    })
                  }
                >
                  {Object.entries(WORDS).map(([value, words]) => (
                    <option key={value} value={value}>
                      {words}
                    </option>
                  ))}
                </select>
              </Of>
            ) : (
              <button
                className="code"
                title="Show it in the text"
                onClick={() => editor.studio.reveal(line)}
              >
                {call.endsWith("{") ? `${call} … }` : call}
              </button>
            )}
            {own && index >= own.reached && (
              <small
                className="unreached"
                title="An action above it never ends, or leaves the state"
              >
                never runs
              </small>
            )}
            <IconButton
              icon="up"
              label="Move up"
              disabled={index === 0}
              onClick={() => swap(index - 1)}
            />
            <IconButton
              icon="down"
              label="Move down"
              disabled={index === list.length - 1}
              onClick={() => swap(index)}
            />
            <IconButton
              icon="remove"
              label="Remove"
              onClick={() => void editor.apply({ edit: "removeAction", state, index })}
            />
          </li>
        ))}
        <li>
          <select
            aria-label="Add action"
            value=""
            disabled={externs.length === 0}
            onChange={(event) => add(event.target.value)}
          >
            <option value="">
              {externs.length ? "Add an action…" : "Declare an extern to add one"}
            </option>
            {externs.map(({ name, isAction }, index) => (
              <option key={index} value={name}>
                {isAction ? `${name} (timed)` : name}
              </option>
            ))}
          </select>
          {list.length > 1 && (
            <small>{own?.isSequence ? "one after another" : "side by side"}</small>
          )}
        </li>
      </ol>
    </>
  );
}
