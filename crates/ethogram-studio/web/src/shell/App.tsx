// The page: the graph, the column beside it, and the places that the debugger fills.

import { type ReactNode, useState, useSyncExternalStore } from "react";
import { useDebugView } from "../debug";
import { NO_PLACES } from "../document/positions";
import { Studio } from "../document/Studio";
import { useDrawing } from "../graph/drawing";
import type { Selection } from "../graph/gestures";
import { Graph } from "../graph/Graph";
import { Problems } from "../text/Problems";
import { TextPane } from "../text/TextPane";
import { Banners } from "./Banners";
import { usePageKeys } from "./keys";
import { Side } from "./Side";
import { TopBar } from "./TopBar";

const studio = new Studio();
void studio.start();

export function App(): ReactNode {
  useSyncExternalStore(studio.subscribe, studio.snapshot);
  usePageKeys(studio);
  const debug = useDebugView(studio);
  const [showsSide, setShowsSide] = useState(true);
  const [selection, setSelection] = useState<Selection | null>(null);

  const { file } = studio;
  const sketch = debug.sketch ?? studio.machine;
  const drawing = useDrawing(sketch, file?.positions.get(sketch?.name ?? "") ?? NO_PLACES);
  return (
    <div className="app">
      <TopBar studio={studio} showsSide={showsSide} onToggleSide={() => setShowsSide(!showsSide)}>
        {debug.toolbar}
      </TopBar>
      <Banners studio={studio} />
      <div className="panes">
        <main className="canvas">
          {drawing && (
            <Graph
              {...{ drawing, selection }}
              marks={debug.marks}
              onSelect={setSelection}
              framing={`${sketch?.file} ${sketch?.name}`}
            />
          )}
          {debug.overlay}
        </main>
        <Side hidden={!showsSide || !file}>
          {file && (
            <TextPane file={file} revealed={studio.revealed} waiting={debug.waiting ?? []} />
          )}
          <Problems studio={studio} />
        </Side>
        {debug.panel && <aside className="debug-panel">{debug.panel}</aside>}
      </div>
      {debug.timeline && <footer className="debug-timeline">{debug.timeline}</footer>}
    </div>
  );
}
