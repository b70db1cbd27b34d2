import { type ReactNode, useState } from "react";

/** The column beside the graph, whose edge can be dragged. */
export function Side({ hidden, children }: { hidden: boolean; children: ReactNode }): ReactNode {
  const [width, setWidth] = useState<string | number>("min(600px, 31vw)");
  return (
    <aside className="side" style={{ width }} hidden={hidden}>
      <div
        className="sash"
        onPointerDown={(event) => event.currentTarget.setPointerCapture(event.pointerId)}
        onPointerMove={({ currentTarget, pointerId, clientX }) => {
          const right = currentTarget.parentElement?.getBoundingClientRect().right ?? 0;
          if (currentTarget.hasPointerCapture(pointerId)) setWidth(Math.max(260, right - clientX));
        }}
      />
      {children}
    </aside>
  );
}
