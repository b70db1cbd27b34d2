// What the debugger has to say, over the graph.

import type { ReactNode } from "react";
import { IconButton } from "../IconButton";
import { type Session, useFrame } from "./Session";

export function Notices({ session }: { session: Session }): ReactNode {
  const { run, game, silence } = useFrame(session);
  const { notice, foreign } = session;
  return (
    <div className="notices" role="status">
      {foreign && (
        <div className="notice">
          <b>{foreign.name} is view only: it is not from an open file</b>
          <IconButton
            icon="remove"
            label="Back to the file"
            onClick={() => session.showOwnFile()}
          />
        </div>
      )}
      {game && silence && (
        <div className="notice">
          <b>Waiting: {silence}</b>
        </div>
      )}
      {run?.stop && (
        <div className="notice stop">
          <b>
            Stopped in tick {run.stop.tick} at {run.stop.name}: {run.stop.text}
          </b>
        </div>
      )}
      {notice && (
        <div className={`notice ${notice.tone}`}>
          <b>{notice.title}</b>
          <IconButton icon="remove" label="Dismiss" onClick={() => session.tell(null)} />
          {notice.details && <pre>{notice.details}</pre>}
        </div>
      )}
    </div>
  );
}
