// The page: the graph, the column beside it, and the places that the debugger fills.

import { type ReactNode, useState, useSyncExternalStore } from "react";
import { useDebugView } from "../debug";
import { Studio } from "../document/Studio";
import { renameAt } from "../edit/Editor";
import { Forms } from "../edit/Forms";
import { Menu, Renamer } from "../edit/OnCanvas";
import { Invitation, Remark, Tools } from "../edit/Tools";
import { useEditor } from "../edit/useEditor";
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
  const { file } = studio;
  const { drawing, editor, graph } = useEditor(studio, debug.sketch);
  return (
    <div className="app">
      <TopBar studio={studio} showsSide={showsSide} onToggleSide={() => setShowsSide(!showsSide)}>
        {debug.toolbar}
      </TopBar>
      <Banners studio={studio} />
      <div className="panes">
        <main className="canvas">
          {drawing && (
            <Graph {...graph} drawing={drawing} marks={debug.marks}>
              {editor && <Renamer editor={editor} />}
            </Graph>
          )}
          {editor && <Menu editor={editor} />}
          {drawing && <Tools {...{ drawing, editor }} />}
          {!debug.sketch && <Invitation {...{ studio, editor }} />}
          <Remark studio={studio} />
          {debug.overlay}
        </main>
        <Side hidden={!showsSide || !file}>
          {editor && drawing && <Forms editor={editor} />}
          {file && (
            <TextPane
              file={file}
              revealed={studio.revealed}
              waiting={debug.waiting ?? []}
              broken={debug.broken}
              onLine={debug.onLine}
              onRename={(at, name) => void renameAt(studio, file, at, name)}
            />
          )}
          <Problems studio={studio} />
        </Side>
        {debug.panel && <aside className="debug-panel">{debug.panel}</aside>}
      </div>
      {debug.timeline && <footer className="debug-timeline">{debug.timeline}</footer>}
    </div>
  );
}
