// What has happened and why, under a slider that turns time back.

import { memo, type ReactNode, useLayoutEffect, useRef, useState } from "react";
import { useKept } from "../kept";
import type { Run, View } from "../model";
import { Lanes } from "./Lanes";
import { type Row, rowsOf } from "./rows";
import type { Session } from "./Session";

interface Props {
  session: Session;
  view: View;
  /** An attached game has none, and its time cannot be turned back. */
  run: Run | null;
  children: ReactNode;
}

export function Timeline({ session, view, run, children }: Props): ReactNode {
  const list = useRef<HTMLDivElement>(null);
  const [showsLanes, setShowsLanes] = useKept("lanes", false);
  const isAtEnd = useRef(true);
  const rows = rowsOf(view.timeline);
  const newest = rows.at(-1)?.number;
  useLayoutEffect(() => {
    if (isAtEnd.current) list.current?.scrollTo(0, list.current.scrollHeight);
  }, [newest, showsLanes]);

  const { alone, until } = session.look;
  return (
    <section className="timeline" aria-label="Timeline">
      <header>
        <output>
          Tick <b>{until ?? view.tick}</b> <small>{until === null && view.time}</small>
        </output>
        {run ? (
          <Slider {...{ session, run }} tick={view.tick} />
        ) : (
          <Scrubber {...{ session, view }} />
        )}
        {
          <label title={view.is_crowd ? "Of the rest of a crowd, only faults are kept" : undefined}>
            <input
              type="checkbox"
              checked={alone}
              onChange={() => session.lookAt({ alone: !alone })}
            />
            Picked agent only
          </label>
        }
        <label>
          <input type="checkbox" checked={showsLanes} onChange={() => setShowsLanes(!showsLanes)} />
          Lanes
        </label>
        {children}
      </header>
      {showsLanes && <Lanes {...{ session, view }} />}
      <div
        className="records"
        hidden={showsLanes}
        ref={list}
        onScroll={({ currentTarget: it }) => {
          isAtEnd.current = it.scrollHeight - it.scrollTop - it.clientHeight < 30;
        }}
      >
        {rows.map((row) => (
          <Record key={row.number} {...{ session, row }} canSeek={!!run && row.tick >= run.first} />
        ))}
      </div>
    </section>
  );
}

function Slider({ session, run, tick }: { session: Session; run: Run; tick: number }): ReactNode {
  /** Where the hand is, which the run may not have reached yet. */
  const [held, setHeld] = useState<number | null>(null);
  return (
    <>
      <input
        type="range"
        aria-label="Time"
        title={`Ticks ${run.first} to ${run.last} are kept, in ${Math.ceil(run.bytes / 2 ** 20)} MiB`}
        min={run.first}
        max={run.last}
        value={held ?? tick}
        onPointerDown={() => {
          setHeld(tick);
          session.send("pause");
        }}
        onLostPointerCapture={() => setHeld(null)}
        onPointerUp={() => setHeld(null)}
        onChange={({ target }) => {
          if (held !== null) setHeld(target.valueAsNumber);
          session.send({ seek: target.valueAsNumber });
        }}
      />
      <small className={tick < run.last ? "distance past" : "distance"}>
        {tick < run.last ? `${run.last - tick} back` : "latest"}
      </small>
    </>
  );
}

/** A game goes on meanwhile. Only the picked agent's past is shown, from when it was picked. */
function Scrubber({ session, view }: { session: Session; view: View }): ReactNode {
  const { until } = session.look;
  return (
    <>
      <input
        type="range"
        aria-label="Time"
        min={view.remembered_from ?? view.tick}
        max={view.tick}
        value={until ?? view.tick}
        onChange={({ target: { valueAsNumber: tick } }) =>
          session.lookAt({ until: tick < view.tick ? tick : null })
        }
      />
      <button
        className={until === null ? "distance" : "distance past"}
        title={until === null ? "Hold the view still" : "Follow the game again"}
        onClick={() => session.lookAt({ until: until === null ? view.tick : null })}
      >
        {until === null ? "live" : `${view.tick - until} back`}
      </button>
    </>
  );
}

interface RecordProps {
  session: Session;
  row: Row;
  canSeek: boolean;
}

const Record = memo(
  ({ session, row, canSeek }: RecordProps): ReactNode => (
    <div className={`record ${row.kind}`}>
      <button
        disabled={!canSeek}
        title={canSeek ? "Go back to this tick" : undefined}
        onClick={() => session.send({ seek: row.tick })}
      >
        {row.tick}
      </button>
      <button onClick={() => session.lookAt({ agent: row.agent })}>{row.name}</button>
      <small>{row.kind.replace("_", " ")}</small>
      <span title={row.text}>{row.text}</span>
      <button
        className="cause"
        disabled={!row.place}
        title={row.place ? `${row.place.file}:${row.place.line}` : undefined}
        onClick={() => row.place && void session.visit({ ...row, place: row.place })}
      >
        {row.cause ?? (row.place && `line ${row.place.line}`)}
      </button>
    </div>
  ),
  (one, other) =>
    one.canSeek === other.canSeek && JSON.stringify(one.row) === JSON.stringify(other.row),
);
