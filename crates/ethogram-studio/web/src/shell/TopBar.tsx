import { redoDepth, undoDepth } from "@codemirror/commands";
import type { ReactNode } from "react";
import type { Studio } from "../document/Studio";
import { IconButton } from "../IconButton";
import { Creator } from "./Creator";
import logo from "./logo.svg";

interface Props {
  studio: Studio;
  showsSide: boolean;
  onToggleSide: () => void;
  children: ReactNode;
}

/** The page follows the system's theme until this is pressed. */
function switchTheme(): void {
  const { dataset } = document.documentElement;
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  dataset.theme = (dataset.theme ?? system) === "dark" ? "light" : "dark";
}

export function TopBar({ studio, showsSide, onToggleSide, children }: Props): ReactNode {
  const { file, listing, machine } = studio;
  const machines = file?.reading?.machines ?? [];
  const unsaved = new Set(studio.unsaved.map((it) => it.name));
  return (
    <header className="top-bar">
      <span className="brand">
        <img src={logo} alt="" width={22} height={22} /> Ethogram
      </span>
      <select
        aria-label="File"
        value={file?.name ?? ""}
        onChange={(event) => void studio.show(event.target.value)}
      >
        {!file && <option value="">No file</option>}
        {[...new Set([...(listing?.machines ?? []), ...unsaved])].map((name) => (
          <option key={name} value={name}>
            {unsaved.has(name) ? `${name} •` : name}
          </option>
        ))}
      </select>
      {file && machine && (
        <select
          aria-label="Machine"
          value={machine.name}
          onChange={(event) => void studio.show(file.name, event.target.value)}
        >
          {machines.map(({ name }, index) => (
            <option key={index} value={name}>
              {name}
            </option>
          ))}
        </select>
      )}
      <Creator studio={studio} />
      <IconButton
        icon="undo"
        label="Undo"
        disabled={!file || !undoDepth(file.state)}
        onClick={() => file?.undo()}
      />
      <IconButton
        icon="redo"
        label="Redo"
        disabled={!file || !redoDepth(file.state)}
        onClick={() => file?.redo()}
      />
      <button className="primary" disabled={unsaved.size === 0} onClick={() => void studio.save()}>
        Save
      </button>
      <div className="slot">{children}</div>
      <IconButton icon="theme" label="Light or dark" onClick={switchTheme} />
      <IconButton icon="side" label="Text pane" aria-pressed={showsSide} onClick={onToggleSide} />
    </header>
  );
}
