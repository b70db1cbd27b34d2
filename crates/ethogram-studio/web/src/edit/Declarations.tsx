// The events or the externs that the file can use, and a line to declare another.

import type { ReactNode } from "react";
import type { Signature, Sort } from "../model";
import { IconButton } from "../IconButton";
import type { Editor } from "./Editor";
import { useDraft } from "./Field";

export function Declarations({
  editor,
  ofEvents,
}: {
  editor: Editor;
  ofEvents: boolean;
}): ReactNode {
  const [sort, setSort] = useDraft<Sort>("sort", ofEvents ? "event" : "function");
  const [name, setName] = useDraft("name", "");
  const [fields, setFields] = useDraft("fields", "");
  const all = ofEvents ? editor.reading.events : editor.reading.externs;
  const [own, others] = [all.filter((it) => it.isOwn), all.filter((it) => !it.isOwn)];

  const declare = async (): Promise<void> => {
    if (!(await editor.apply({ edit: "declare", sort, name: name.trim(), fields }))) return;
    setName((now) => (now === name ? "" : now));
    setFields((now) => (now === fields ? "" : now));
  };
  const line = ({ name, fields, isAction, isOwn }: Signature, index: number): ReactNode => (
    <li key={index}>
      <code>
        <span className={ofEvents ? "token-event" : "token-function"}>{name}</span>
        {fields.length > 0 && `(${fields.map((field) => field.join(": ")).join(", ")})`}
      </code>
      {isAction && <small>timed</small>}
      {ofEvents && isOwn && (
        <IconButton
          icon="remove"
          label={`Delete ${name}`}
          onClick={() => void editor.apply({ edit: "deleteEvent", name })}
        />
      )}
    </li>
  );
  return (
    <div className="declarations">
      <form
        onSubmit={(event) => {
          event.preventDefault();
          void declare();
        }}
      >
        {!ofEvents && (
          <select
            aria-label="Sort"
            className="brief"
            value={sort}
            onChange={(event) => setSort(event.target.value as Sort)}
          >
            <option value="function">fn</option>
            <option value="action">action</option>
          </select>
        )}
        <input
          className="code"
          aria-label="New name"
          placeholder="name"
          value={name}
          onChange={(event) => setName(event.target.value)}
        />
        <input
          className="code"
          aria-label="Fields"
          placeholder="force: float, …"
          value={fields}
          onChange={(event) => setFields(event.target.value)}
        />
        <button className="primary" disabled={!name.trim()}>
          Create
        </button>
      </form>
      <ul>{own.map(line)}</ul>
      {others.length > 0 && (
        <details>
          <summary>{others.length} built in or from other files</summary>
          <ul>{others.map(line)}</ul>
        </details>
      )}
    </div>
  );
}
