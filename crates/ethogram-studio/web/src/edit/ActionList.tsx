// A state's actions. An `extern action` is timed; an `extern fn` is instant or runs in every tick.

import type { ReactNode } from "react";
import { IconButton } from "../IconButton";
import type { Argument, Mode } from "../model";
import type { Editor } from "./Editor";
import { Field, Of } from "./Field";

interface Props {
  editor: Editor;
  state: string;
}

export function ActionList({ editor, state }: Props): ReactNode {
  const { actions } = editor.reading;
  const own = actions.find((it) => it.machine === editor.sketch.name && it.state === state);
  const list = own?.list ?? [];
  const swap = (index: number): void => void editor.apply({ edit: "swapActions", state, index });
  return (
    <>
      <span>Actions</span>
      <ol className="actions" aria-label="Actions">
        {list.map(({ mode, title, arguments: values, line }, index) => (
          <li key={index}>
            <header>
              <button
                className="code"
                title="Show it in the text"
                onClick={() => editor.studio.reveal(line)}
              >
                {title.endsWith("{") ? `${title} … }` : title}
              </button>
              {own && index >= own.reached && (
                <small
                  className="unreached"
                  title="An action above it never ends, or leaves the state"
                >
                  never runs
                </small>
              )}
              {mode && mode !== "timed" && (
                <select
                  aria-label="Mode"
                  className="brief"
                  value={mode}
                  onChange={({ target }) =>
                    void editor.apply({ edit: "setMode", state, index, mode: target.value as Mode })
                  }
                >
                  <option value="instant">once</option>
                  <option value="everyTick">every tick</option>
                </select>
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
            </header>
            {values?.map((argument, position) => (
              <Of key={position} subject={[index, position]}>
                <Value
                  argument={argument}
                  onCommit={(value) =>
                    editor.apply({ edit: "setArgument", state, index, position, value })
                  }
                />
              </Of>
            ))}
          </li>
        ))}
        <li>
          <header>
            <NewAction {...{ editor, state }} />
            {list.length > 1 && (
              <small>{own?.isSequence ? "one after another" : "side by side"}</small>
            )}
          </header>
        </li>
      </ol>
    </>
  );
}

interface ValueProps {
  argument: Argument;
  onCommit: (value: string) => Promise<boolean>;
}

function Value({ argument: { name, ty, value, choices }, onCommit }: ValueProps): ReactNode {
  return (
    <div className="argument">
      <small title={`${name}: ${ty}`}>
        {name} <i>{ty}</i>
      </small>
      {choices.includes(value) ? (
        <select aria-label={name} value={value} onChange={(it) => void onCommit(it.target.value)}>
          {choices.map((choice) => (
            <option key={choice}>{choice}</option>
          ))}
        </select>
      ) : (
        <Field label={name} value={value} onCommit={onCommit} />
      )}
    </div>
  );
}

function NewAction({ editor, state }: Props): ReactNode {
  const { externs, events } = editor.reading;
  const groups = {
    Call: externs.map(({ name, isAction, sample }) =>
      isAction ? [`${name} (timed)`, `await ${sample}`] : [name, sample],
    ),
    Set: editor.variablesOf(state).map((name) => [name, `${name} = ${name}`]),
    Wait: [
      ["for a time", "wait 1s"],
      ["until", "wait until true"],
    ],
    Send: events
      .filter(({ name }) => !["START", "FINISHED"].includes(name))
      .flatMap(({ name, written, fields, sample }) => {
        const message = fields.length > 0 ? sample : written;
        return [
          [`${name} to one`, `send ${message} to self`],
          [`${name} to all`, `broadcast ${message}`],
        ];
      }),
  };
  return (
    <select
      aria-label="Add action"
      value=""
      onChange={(it) => void editor.apply({ edit: "addAction", state, statement: it.target.value })}
    >
      <option value="">Add an action…</option>
      {Object.entries(groups)
        .filter(([, options]) => options.length > 0)
        .map(([verb, options]) => (
          <optgroup key={verb} label={verb}>
            {options.map(([words, statement], index) => (
              <option key={index} value={statement}>
                {words}
              </option>
            ))}
          </optgroup>
        ))}
    </select>
  );
}
