// The variables, the events or the externs that the machine can use, and a line to declare another.

import type { ReactNode } from "react";
import { IconButton } from "../IconButton";
import type { Declared, Signature, Sort } from "../model";
import type { Editor } from "./Editor";
import { Field, Of, useDraft } from "./Field";

export const SORTS = {
  Variables: ["variable", "parameter"],
  Events: ["event"],
  Externs: ["function", "action"],
} as const;

type Part = "fields" | "ty" | "value";
type Parts = Record<Part, string>;

const WORDS: Record<Sort, string> = {
  variable: "var",
  parameter: "param",
  event: "event",
  function: "fn",
  action: "action",
};

/** The parts that a sort has, each with its label and a hint. */
function partsOf(sort: Sort): [Part, string, string][] {
  if (sort === "variable" || sort === "parameter") {
    return [
      ["ty", "Type", "type"],
      ["value", "Value", "value"],
    ];
  }
  const fields: [Part, string, string] = ["fields", "Fields", "force: float, …"];
  return sort === "event" ? [fields] : [fields, ["ty", "Result", "result"]];
}

/** What follows the name in the text. */
function restOf(sort: Sort, parts: Parts): string {
  const [fields, ty, value] = [parts.fields.trim(), parts.ty.trim(), parts.value.trim()];
  if (sort === "event") return fields && `(${fields})`;
  if (sort === "function" || sort === "action") return `(${fields})${ty && ` -> ${ty}`}`;
  return `${ty && `: ${ty}`}${value && ` = ${value}`}`;
}

interface Props {
  editor: Editor;
  sorts: readonly [Sort, ...Sort[]];
}

export function Declarations({ editor, sorts }: Props): ReactNode {
  const { declared, events, externs } = editor.reading;
  const isHere = ({ sort, machine }: Declared): boolean =>
    sorts.includes(sort) &&
    (sort === "event" || sorts[0] === "function" || machine === editor.sketch.name);
  const usable = sorts[0] === "event" ? events : sorts[0] === "function" ? externs : [];
  const others = usable.filter((it) => !it.isOwn);
  return (
    <div className="declarations">
      <New {...{ editor, sorts }} />
      <ul>
        {declared.filter(isHere).map((own, index) => (
          <Of key={index} subject={[own.machine, own.state, own.sort, index]}>
            <Own {...{ editor, own }} />
          </Of>
        ))}
      </ul>
      {others.length > 0 && (
        <details>
          <summary>{others.length} built in or from other files</summary>
          <ul>{others.map(other)}</ul>
        </details>
      )}
    </div>
  );
}

function New({ editor, sorts }: Props): ReactNode {
  const empty = { name: "", fields: "", ty: "", value: "" };
  const [sort, setSort] = useDraft<Sort>("sort", sorts[0]);
  const [typed, setTyped] = useDraft("new", empty);
  const declare = async (): Promise<void> => {
    const [name, rest] = [typed.name.trim(), restOf(sort, typed)];
    if (!(await editor.apply({ edit: "declare", sort, name, rest }))) return;
    setTyped((now) => (JSON.stringify(now) === JSON.stringify(typed) ? empty : now));
  };
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        void declare();
      }}
    >
      {sorts.length > 1 && (
        <select
          aria-label="Sort"
          className="brief"
          value={sort}
          onChange={(event) => setSort(event.target.value as Sort)}
        >
          {sorts.map((it) => (
            <option key={it} value={it}>
              {WORDS[it]}
            </option>
          ))}
        </select>
      )}
      {[["name", "Name", "name"] as const, ...partsOf(sort)].map(([part, label, hint]) => (
        <input
          key={part}
          className="code"
          aria-label={`New ${label.toLowerCase()}`}
          placeholder={hint}
          value={typed[part]}
          onChange={({ target }) => setTyped((now) => ({ ...now, [part]: target.value }))}
        />
      ))}
      <button className="primary" disabled={!typed.name.trim()}>
        Create
      </button>
    </form>
  );
}

function Own({ editor, own }: { editor: Editor; own: Declared }): ReactNode {
  const { at, name, sort, state, inferred } = own;
  return (
    <li>
      {sort !== "event" && (
        <small className="sort" title={state ?? undefined}>
          {state ?? WORDS[sort]}
        </small>
      )}
      <Field
        label={`Name of ${name}`}
        part="name"
        value={name}
        onCommit={(name) => editor.apply({ edit: "rename", at, name })}
      />
      {partsOf(sort).map(([part, label]) => (
        <Field
          key={part}
          part={part}
          label={`${label} of ${name}`}
          value={own[part]}
          placeholder={(part === "ty" && inferred) || (part === "value" ? "zero" : "none")}
          onCommit={(text) =>
            editor.apply({ edit: "redeclare", at, rest: restOf(sort, { ...own, [part]: text }) })
          }
        />
      ))}
      <IconButton
        icon="remove"
        label={`Delete ${name}`}
        onClick={() => void editor.apply({ edit: "undeclare", at })}
      />
    </li>
  );
}

function other({ name, fields, isAction }: Signature, index: number): ReactNode {
  return (
    <li key={index}>
      <code>
        {name}
        {fields.length > 0 && `(${fields.map((field) => field.join(": ")).join(", ")})`}
      </code>
      {isAction && <small>timed</small>}
    </li>
  );
}
