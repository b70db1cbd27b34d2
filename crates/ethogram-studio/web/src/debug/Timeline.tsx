// What has happened and why, under a slider that turns time back.

import { memo, type ReactNode, useLayoutEffect, useRef, useState } from "react";
import type { Run, View } from "../model";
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
  const isAtEnd = useRef(true);
  const rows = rowsOf(view.timeline);
  const newest = rows.at(-1)?.number;
  useLayoutEffect(() => {
    if (isAtEnd.current) list.current?.scrollTo(0, list.current.scrollHeight);
  }, [newest]);

  const { alone, until } = session.look;
  return (
    <section className="timeline" aria-label="Timeline">
      <header>
        <output>
          Tick <b>{view.tick}</b> <small>{view.time}</small>
        </output>
        {run ? (
          <Slider {...{ session, run }} tick={view.tick} />
        ) : (
          <label className="hold">
            <input
              type="checkbox"
              checked={until !== null}
              onChange={() => session.lookAt({ until: until === null ? view.tick : null })}
            />
            Hold the list still
          </label>
        )}
        {view.is_crowd && <small>In a crowd, only the picked agent is recorded</small>}
        {view.population > 1 && (
          <label>
            <input
              type="checkbox"
              checked={alone}
              onChange={() => session.lookAt({ alone: !alone })}
            />
            Picked agent only
          </label>
        )}
        {children}
      </header>
      <div
        className="records"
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
      {tick < run.last && <small className="past">{run.last - tick} ticks back</small>}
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
        onClick={() => row.place && void session.reveal(row.place)}
      >
        {row.cause ?? (row.place && `line ${row.place.line}`)}
      </button>
    </div>
  ),
  (one, other) =>
    one.canSeek === other.canSeek && JSON.stringify(one.row) === JSON.stringify(other.row),
);
