// The agents to pick from. The server lists a hundred, so a crowd is searched and not scrolled.

import type { ReactNode } from "react";
import type { View } from "../model";
import type { Session } from "./Session";

/** With more agents than this, the list gets a search and a count for each state. */
const FEW = 6;
const COUNTED = 12;

export function Agents({ session, view }: { session: Session; view: View }): ReactNode {
  const { population, matches, agents, census } = view;
  const unlisted = matches - agents.length;
  return (
    <details open aria-label="Agents">
      <summary>
        {population.toLocaleString("en")} {population === 1 ? "agent" : "agents"}
      </summary>
      {(population > FEW || session.look.search) && (
        <>
          <input
            type="search"
            aria-label="Find agents"
            placeholder="Name, machine or state"
            value={session.look.search}
            onChange={(event) => session.lookAt({ search: event.target.value })}
          />
          <div className="census">
            {census.slice(0, COUNTED).map(([machine, state, count]) => (
              <button
                key={`${machine}\n${state}`}
                title={`${machine}.${state}`}
                onClick={() => session.lookAt({ search: state })}
              >
                {state} <small>{count.toLocaleString("en")}</small>
              </button>
            ))}
          </div>
        </>
      )}
      <div className="agents">
        {agents.map(({ id, name, machine, status, states }) => (
          <button
            key={id}
            className="line"
            title={machine}
            aria-current={id === session.look.agent}
            onClick={() => session.lookAt({ agent: id })}
          >
            <span>{name}</span>
            <small className={status}>{status === "running" ? states : status}</small>
          </button>
        ))}
        {unlisted > 0 && <p className="nothing">and {unlisted.toLocaleString("en")} more</p>}
      </div>
    </details>
  );
}
