// The strip along the bottom: the stage, and beside it the timeline.

import { type ReactNode, useState } from "react";
import { IconButton } from "../IconButton";
import { Controls } from "./Controls";
import { type Session, useFrame } from "./Session";
import { Stage } from "./Stage";
import { Timeline } from "./Timeline";

export function Strip({ session }: { session: Session }): ReactNode {
  const { run, view } = useFrame(session);
  const [isTall, setIsTall] = useState(false);
  const hasButtons = session.catalogue?.events.some((it) => it.name === "BUTTON_PRESSED");
  return (
    <div className={isTall ? "strip tall" : "strip"}>
      {run && (run.picture || hasButtons) && (
        <section className={run.picture ? "stage" : "stage bare"} aria-label="Stage">
          <Controls session={session} />
          <Stage session={session} picture={run.picture} />
        </section>
      )}
      {view && (
        <Timeline {...{ session, view, run }}>
          <IconButton
            icon={isTall ? "down" : "up"}
            label={isTall ? "Smaller" : "Larger"}
            onClick={() => setIsTall(!isTall)}
          />
        </Timeline>
      )}
    </div>
  );
}
