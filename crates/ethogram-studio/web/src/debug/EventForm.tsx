// Sends an event, with a field for each part of its payload.

import { type ReactNode, useState } from "react";
import { ValueRow, zeroOf } from "./fields";
import type { Inspection } from "../model";
import type { Session } from "./Session";

interface Props {
  session: Session;
  agent: Inspection | null | undefined;
}

export function EventForm({ session, agent }: Props): ReactNode {
  const [chosen, setChosen] = useState("");
  const [typed, setTyped] = useState<ReadonlyMap<string, string>>(new Map());
  const events = session.catalogue?.events ?? [];
  const event = events.find((it) => it.name === chosen) ?? events[0];
  if (!event) return null;

  const fields = event.fields.map((field) => {
    const key = `${event.name}\n${field.name}`;
    return { key, field, value: typed.get(key) ?? zeroOf(field) };
  });
  const payload = fields.map((it) => it.value);
  const send = (to: string | null): void =>
    session.send({ tell: { ask: "send", agent: to, event: event.name, payload } });
  return (
    <>
      <div className="send">
        <select aria-label="Event" value={event.name} onChange={(it) => setChosen(it.target.value)}>
          {events.map(({ name }) => (
            <option key={name} value={name}>
              {name}
            </option>
          ))}
        </select>
        <button
          disabled={!agent}
          title={agent ? `To ${agent.name}` : "Pick an agent first"}
          onClick={() => agent && send(agent.id)}
        >
          Send
        </button>
        <button onClick={() => send(null)}>To all</button>
      </div>
      {fields.map(({ key, field, value }) => (
        <ValueRow
          key={key}
          {...{ field, value }}
          onChange={(to) => setTyped(new Map(typed).set(key, to))}
        />
      ))}
    </>
  );
}
