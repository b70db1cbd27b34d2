// What the debugger has to say, over the graph.

import type { ReactNode } from "react";
import type { Studio } from "../document/Studio";
import { IconButton } from "../IconButton";
import { type Session, useFrame } from "./Session";

export function Notices({ session, studio }: { session: Session; studio: Studio }): ReactNode {
  const { view, game, silence } = useFrame(session);
  const { notice, foreign, sources } = session;
  const { file } = studio;
  const stop = session.isPlaying ? null : view?.stop;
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
      {!foreign && file && sources.differs(file.name, file.state.doc) && (
        <div className="notice stale">
          <b>
            {file.isUnsaved
              ? "Your edits run once they are saved"
              : `${game ? "The game runs" : "This tick ran"} another text of ${file.name}`}
          </b>
          {game && !file.isUnsaved && (
            <button onClick={() => session.send("reload")}>Push this one</button>
          )}
        </div>
      )}
      {stop && (
        <div className="notice stop">
          <b>
            Stopped in tick {stop.tick} at {stop.name}: {stop.text}
          </b>
          {stop.agent !== session.look.agent && (
            <button onClick={() => session.lookAt({ agent: stop.agent })}>Pick it</button>
          )}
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
