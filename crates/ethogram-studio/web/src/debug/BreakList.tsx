// Every break, whom it is for, and a line to add one on a variable of the picked agent.

import { type ReactNode, useState } from "react";
import { IconButton } from "../IconButton";
import type { Break, Comparison, Inspection } from "../model";
import { wordsFor } from "./breaks";
import type { Session } from "./Session";

const COMPARISONS: Comparison[] = ["==", "!=", "<", ">"];

export function BreakList({ session }: { session: Session }): ReactNode {
  const { agent, frame } = session;
  return (
    <>
      {frame.breaks.length === 0 && (
        <p className="nothing">Press the dot of a state or a transition to add one.</p>
      )}
      {frame.breaks.map((old, index) => (
        <BreakRow key={index} {...{ session, old }} flaw={frame.view?.flaws[index]} />
      ))}
      {agent && agent.variables.length > 0 && <NewBreak {...{ session, agent }} />}
    </>
  );
}

interface RowProps {
  session: Session;
  old: Break;
  flaw: string | null | undefined;
}

function BreakRow({ session, old, flaw }: RowProps): ReactNode {
  const words = wordsFor(old);
  const own = session.frame.view?.agents.find((it) => it.id === old.agent);
  const names = new Map([["", `any ${old.machine}`]]);
  if (old.agent) names.set(old.agent, own?.name ?? "one agent");
  if (session.agent?.machine === old.machine) names.set(session.agent.id, session.agent.name);
  return (
    <div className="break">
      <code title={words}>{words}</code>
      <select
        aria-label={`Whom ${words} is for`}
        value={old.agent ?? ""}
        onChange={({ target }) => session.changeBreak(old, { ...old, agent: target.value || null })}
      >
        {[...names].map(([id, name]) => (
          <option key={id} value={id}>
            {name}
          </option>
        ))}
      </select>
      <IconButton
        icon="remove"
        label={`Remove ${words}`}
        onClick={() => session.changeBreak(old, null)}
      />
      {flaw && <p className="fault">Never met: {flaw}</p>}
    </div>
  );
}

function NewBreak({ session, agent }: { session: Session; agent: Inspection }): ReactNode {
  const [chosen, setChosen] = useState("");
  const [comparison, setComparison] = useState<Comparison>("==");
  const [value, setValue] = useState("");
  const names = agent.variables.map((it) => it.name);
  const variable = names.includes(chosen) ? chosen : (names[0] ?? "");
  return (
    <form
      className="send"
      onSubmit={(event) => {
        event.preventDefault();
        const on = { kind: "value", variable, comparison, value } as const;
        session.changeBreak(null, { machine: agent.machine, agent: null, on });
        setValue("");
      }}
    >
      <select
        aria-label="Break when"
        value={variable}
        onChange={(it) => setChosen(it.target.value)}
      >
        {names.map((name) => (
          <option key={name} value={name}>
            {name}
          </option>
        ))}
      </select>
      <select
        aria-label="Comparison"
        className="brief"
        value={comparison}
        onChange={(it) => setComparison(it.target.value as Comparison)}
      >
        {COMPARISONS.map((it) => (
          <option key={it}>{it}</option>
        ))}
      </select>
      <input
        aria-label="Compared with"
        placeholder="value"
        value={value}
        onChange={(it) => setValue(it.target.value)}
      />
      <IconButton icon="add" label="Add this break" type="submit" />
    </form>
  );
}
