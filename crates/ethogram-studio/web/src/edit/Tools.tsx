// What lies over the canvas: its buttons, and what to do first when it is empty.

import { type ReactNode, useState } from "react";
import type { Studio } from "../document/Studio";
import type { Drawing } from "../graph/drawing";
import { exportPicture } from "../graph/picture";
import { IconButton } from "../IconButton";
import { addMachine, type Editor } from "./Editor";
import "./edit.css";

export function Tools({ drawing, editor }: { drawing: Drawing; editor: Editor | null }): ReactNode {
  return (
    <div className="canvas-tools">
      {editor && (
        <>
          <button
            onClick={() => void editor.add(editor.spotIn(null), null).then(editor.view.reframe)}
          >
            Add state
          </button>
          <button title="Lay the machine out automatically" onClick={() => editor.tidy()}>
            Tidy
          </button>
        </>
      )}
      <button onClick={() => exportPicture(drawing)}>Export SVG</button>
    </div>
  );
}

export function Remark({ studio }: { studio: Studio }): ReactNode {
  const { remark, file } = studio;
  if (!remark || remark.text !== file?.state.doc) return null;
  return (
    <div className="remark" role="status">
      <span>{remark.words}</span>
      <button onClick={() => file.undo()}>Undo that</button>
      <IconButton icon="remove" label="Dismiss" onClick={() => studio.tell("")} />
    </div>
  );
}

export function Invitation({
  studio,
  editor,
}: {
  studio: Studio;
  editor: Editor | null;
}): ReactNode {
  const { file, listing } = studio;
  if (listing?.machines.length === 0) {
    return (
      <div className="invitation">This folder has no .fsm file yet. Name one in the bar above.</div>
    );
  }
  if (file && !editor) return <NewMachine key={file.name} studio={studio} />;
  if (editor?.sketch.states.length !== 1) return null;
  return <div className="invitation">Double-click anywhere to add a state.</div>;
}

function NewMachine({ studio }: { studio: Studio }): ReactNode {
  const { file } = studio;
  const [name, setName] = useState(() => machineNameFor(file?.name ?? ""));
  return (
    <div className="invitation">
      This file has no machine.
      <form
        onSubmit={(event) => {
          event.preventDefault();
          if (file) void addMachine(studio, file, name.trim());
        }}
      >
        <input
          aria-label="Machine name"
          value={name}
          onChange={(event) => setName(event.target.value)}
        />
        <button className="primary">Add machine</button>
      </form>
    </div>
  );
}

/** `doors/trap_door.fsm` suggests `TrapDoor`. */
function machineNameFor(file: string): string {
  const words = file.replace(/^.*\/|\.fsm$/gi, "").split(/[-_ .]+/);
  return words.map((word) => word.replace(/^./u, (first) => first.toUpperCase())).join("");
}
