// A lane for each agent, with a bar from each change of state to the next.

import type { CSSProperties, ReactNode } from "react";
import { hueOf } from "../graph/cards";
import type { Entry, Listed, View } from "../model";
import type { Session } from "./Session";

/** The most ticks that are shown. */
const SPAN = 600;
/** As many entries as a view holds. If it has these, earlier ones are missing. */
const FULL = 300;

interface Bar {
  state: string;
  from: number;
  to: number;
}

/** Of nested states the innermost is entered last and left first, and so has the bar. */
function barsOf(agent: Listed, entries: Entry[], from: number, to: number): Bar[] {
  const changes = entries.filter((it) => it.agent === agent.id && it.tick > from);
  const first = changes.find((it) => ["spawn", "exit", "pause"].includes(it.kind));
  const starts = new Map([[from, first ? first.state : agent.states]]);
  for (const { kind, tick, state } of changes) {
    if (["enter", "resume", "set"].includes(kind)) starts.set(tick, state);
  }
  return [...starts].flatMap(([from, state], index, all) =>
    state ? { state, from, to: all[index + 1]?.[0] ?? to } : [],
  );
}

export function Lanes({ session, view }: { session: Session; view: View }): ReactNode {
  const { timeline, tick } = view;
  const end = (session.look.until ?? tick) + 1;
  const known = timeline.length < FULL ? session.recordedFrom : (timeline[0]?.tick ?? 0);
  const start = Math.min(Math.max(known, end - SPAN), end - 1);
  const isAlone = view.is_crowd || session.look.alone;
  const agents = view.agents.filter((it) => !isAlone || it.id === session.agent?.id);
  const styleOf = (agent: Listed, { state, from, to }: Bar): CSSProperties => {
    const sketch = session.catalogue?.machines.find((it) => it.name === agent.machine);
    const share = (ticks: number): string => `${(100 * ticks) / (end - start)}%`;
    const hue = hueOf(sketch?.states.findLastIndex((it) => it.name === state) ?? 0);
    return { left: share(from - start), width: share(to - from), "--hue": hue } as CSSProperties;
  };
  return (
    <div className="lanes">
      {agents.map((agent) => (
        <div className="lane" key={agent.id} aria-current={agent.id === session.agent?.id}>
          <button onClick={() => session.lookAt({ agent: agent.id })}>{agent.name}</button>
          <div>
            {barsOf(agent, timeline, start, end).map((bar) => (
              <button
                key={bar.from}
                style={styleOf(agent, bar)}
                title={`${bar.state}, ticks ${bar.from} to ${bar.to - 1}`}
                onClick={() => {
                  session.lookAt({ agent: agent.id });
                  if (session.frame.run) session.send({ seek: bar.from });
                }}
              >
                {bar.state}
              </button>
            ))}
          </div>
        </div>
      ))}
    </div>
  );
}
