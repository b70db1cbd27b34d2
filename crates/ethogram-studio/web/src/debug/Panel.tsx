// The column at the right: the agents, and all about the one that is picked.

import type { ReactNode } from "react";
import { Agents } from "./Agents";
import { BreakList } from "./BreakList";
import { EventForm } from "./EventForm";
import { ValueRow } from "./fields";
import type { Inspection, RunningState, Wait } from "../model";
import { type Session, useFrame } from "./Session";

export function Panel({ session }: { session: Session }): ReactNode {
  const { view, run } = useFrame(session);
  const { agent, look, pickedName } = session;
  const isGone = view && look.agent !== null && !view.inspected;
  return (
    <>
      {view && (view.population !== 1 || isGone) && <Agents {...{ session, view }} />}
      {isGone && (
        <p className="gone">
          {pickedName ?? "The picked agent"} is not in the world at this tick. Pick another agent.
        </p>
      )}
      {agent && <Agent key={agent.id} {...{ session, agent }} />}
      {session.catalogue && session.catalogue.events.length > 0 && (
        <Section title="Send an event">
          <EventForm {...{ session, agent }} />
        </Section>
      )}
      {run && run.answers.length > 0 && (
        <Section title="What the game would answer">
          {run.answers.map((it) => (
            <ValueRow
              key={it.name}
              field={it}
              value={it.value}
              onChange={(value) => session.send({ answer: { name: it.name, value } })}
            />
          ))}
        </Section>
      )}
      {run && run.actions.length > 0 && (
        <Section title="Actions to hold">
          {run.actions.map(([action, isHeld]) => (
            <ValueRow
              key={action}
              field={{ name: action, type: "bool", variants: [] }}
              value={String(isHeld)}
              onChange={() => session.send({ hold: { action, is_held: !isHeld } })}
            />
          ))}
        </Section>
      )}
      {session.canPause && (
        <Section title="Breaks">
          <BreakList session={session} />
        </Section>
      )}
    </>
  );
}

function Section({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <details open aria-label={title}>
      <summary>{title}</summary>
      {children}
    </details>
  );
}

function Agent({ session, agent }: { session: Session; agent: Inspection }): ReactNode {
  const { view } = session.frame;
  const set = (variable: string, value: string): void =>
    session.send({ tell: { ask: "set", agent: agent.id, variable, value } });
  return (
    <>
      <Section title="States">
        <h2>
          <span>{agent.name}</span>
          <small className={agent.status}>{agent.status}</small>
        </h2>
        {agent.fault && <p className="fault">{agent.fault}</p>}
        <States session={session} states={agent.active} kind="active" />
        {agent.paused.map((states, level) => (
          <States key={level} {...{ session, states }} kind="paused" />
        ))}
      </Section>
      {agent.variables.length > 0 && (
        <Section title="Variables">
          {agent.variables.map((it) => {
            // A game of an earlier release tells of none.
            const [, old, tick] = view?.changes?.find(([name]) => name === it.name) ?? [];
            const isFresh = tick === (session.look.until ?? view?.tick);
            return (
              <div key={it.name} className={isFresh ? "variable fresh" : "variable"}>
                <ValueRow field={it} value={it.value} onChange={(to) => set(it.name, to)} />
                {tick !== undefined && !session.isPlaying && (
                  <small title={old}>
                    until tick {tick}: {old}
                  </small>
                )}
              </div>
            );
          })}
        </Section>
      )}
      <Section title="Mail">
        {agent.mail.length === 0 && <p className="nothing">None</p>}
        {agent.mail.map(({ kind, text, party, left }, index) => (
          <div className="letter" key={index}>
            <code>{text}</code>
            <small>
              {kind === "mail" ? "next turn" : kind}
              {party && `${kind === "delayed" ? ", for" : " by"} ${party}`}
              {left && `, ${left}`}
            </small>
          </div>
        ))}
        {agent.unlisted_mail > 0 && <p className="nothing">and {agent.unlisted_mail} more</p>}
      </Section>
    </>
  );
}

interface StatesProps {
  session: Session;
  states: RunningState[];
  kind: "active" | "paused";
}

function States({ session, states, kind }: StatesProps): ReactNode {
  // The machine itself is listed only for what it waits for.
  const listed = states.filter((state) => state.depth > 0 || state.waits.length > 0);
  return (
    <ul className={`running-states ${kind}`}>
      {listed.map(({ name, depth, place, elapsed, waits }) => (
        <li
          key={`${depth} ${name}`}
          style={{ marginLeft: Math.min(8, Math.max(0, depth - 1)) * 10 }}
        >
          <button className="line state-name" onClick={() => void session.visit({ place })}>
            <b>{name}</b>
            <small>{kind === "paused" && depth === 1 ? `paused, ${elapsed}` : elapsed}</small>
          </button>
          {waits.map((wait, index) => (
            <WaitRow key={index} {...{ session, wait }} />
          ))}
        </li>
      ))}
    </ul>
  );
}

function WaitRow({ session, wait }: { session: Session; wait: Wait }): ReactNode {
  const { kind, label, source, subject, place, left, locals } = wait;
  const text = source ?? `${kind} ${subject ?? ""}`;
  const standIn = kind === "action" && session.frame.run?.actions.find(([it]) => it === subject);
  const remark = { action: "pending", held: "held back", ready: "ready" }[kind];
  return (
    <>
      <button
        className="line wait"
        title={`${text}\n${label ? `label ${label}, ` : ""}${place.file}:${place.line}`}
        onClick={() => void session.visit({ place })}
      >
        <i>{place.line}</i>
        <code>{text}</code>
        <small>{remark ?? left}</small>
      </button>
      {subject && standIn && (standIn[1] || !session.isPlaying) && (
        <button className="finish" onClick={() => session.send({ finish: subject })}>
          Finish {subject}
        </button>
      )}
      {locals.length > 0 && kind !== "branches" && (
        <code className="locals">{locals.map((it) => it.join(" = ")).join(", ")}</code>
      )}
    </>
  );
}
