// What to run, and the buttons that run it.

import { type ReactNode, useEffect, useState } from "react";
import type { Studio } from "../document/Studio";
import { IconButton } from "../IconButton";
import type { Run } from "../model";
import { type Session, useFrame } from "./Session";

const SPEEDS = [0.1, 0.25, 0.5, 1, 2, 4];

export function Toolbar({ session, studio }: { session: Session; studio: Studio }): ReactNode {
  const { run, game } = useFrame(session);
  if (run) return <Running {...{ session, run }} />;
  if (!game) return <Idle {...{ session, studio }} />;
  return (
    <>
      <span className="attached">Attached to {game}</span>
      {session.canPause && <Transport session={session} />}
      <button title="Reload the game from the files on disk" onClick={() => session.send("reload")}>
        Push files
      </button>
      <button onClick={() => session.send("stop")}>Detach</button>
    </>
  );
}

function Idle({ session, studio }: { session: Session; studio: Studio }): ReactNode {
  const [chosen, setChosen] = useState<string | null>(null);
  const [address, setAddress] = useState<string | null>(null);
  const { file, machine } = studio;
  const scenes = studio.listing?.scenes ?? [];
  const beside = scenes.find((it) => folderOf(it) === folderOf(file?.name ?? ""));
  const scene = chosen ?? beside ?? "";
  const own = file && machine && { file: file.name, machine: machine.name };
  const choice = scene ? { file: scene, machine: null } : own;

  if (address !== null) {
    return (
      <form
        className="attach"
        onSubmit={(event) => {
          event.preventDefault();
          session.begin({ attach: address });
        }}
      >
        <input
          autoFocus
          aria-label="The game's address"
          placeholder="127.0.0.1:PORT/TOKEN"
          value={address}
          onChange={(event) => setAddress(event.target.value)}
        />
        <button className="primary">Attach</button>
        <IconButton icon="remove" label="Cancel" onClick={() => setAddress(null)} />
      </form>
    );
  }
  return (
    <>
      {scenes.length > 0 && (
        <select
          aria-label="What to run"
          value={scene}
          onChange={(it) => setChosen(it.target.value)}
        >
          <option value="">{machine ? `One ${machine.name}` : "One agent"}</option>
          {scenes.map((name) => (
            <option key={name}>{name}</option>
          ))}
        </select>
      )}
      <button
        className="go"
        disabled={!choice}
        onClick={() => choice && void session.start(choice, session.speed)}
      >
        Run
      </button>
      <IconButton
        icon="step"
        label="Start paused"
        disabled={!choice}
        onClick={() => choice && void session.start(choice, null)}
      />
      <button onClick={() => setAddress("")}>Attach…</button>
    </>
  );
}

/** Pausing and stepping, which a run and a game share. */
function Transport({ session }: { session: Session }): ReactNode {
  useEffect(() => {
    const keys = new Map<string, () => unknown>([
      ["F8", () => session.playOrPause()],
      ["F9", () => session.stepBack()],
      ["F10", () => session.step()],
    ]);
    const press = (event: KeyboardEvent): void => {
      if (!keys.has(event.key) || event.shiftKey || event.ctrlKey || event.altKey) return;
      event.preventDefault();
      keys.get(event.key)?.();
    };
    addEventListener("keydown", press);
    return () => removeEventListener("keydown", press);
  }, [session]);

  const { run, view } = session.frame;
  const isInPast = run && view && view.tick < run.last;
  return (
    <>
      <button
        className="go"
        title={isInPast ? "Play a new future, in place of the later ticks (F8)" : "F8"}
        onClick={() => void session.playOrPause()}
      >
        {session.isPlaying ? "Pause" : "Continue"}
      </button>
      {run && (
        <IconButton
          icon="back"
          label="One tick back"
          title="One tick back (F9)"
          disabled={(view?.tick ?? 0) <= run.first}
          onClick={() => session.stepBack()}
        />
      )}
      <IconButton
        icon="step"
        label="Step one tick"
        title="Step one tick (F10)"
        onClick={() => void session.step()}
      />
    </>
  );
}

function Running({ session, run }: { session: Session; run: Run }): ReactNode {
  return (
    <>
      <Transport session={session} />
      <select
        aria-label="Speed"
        value={session.speed}
        onChange={(event) => session.setSpeed(Number(event.target.value))}
      >
        {SPEEDS.map((speed) => (
          <option key={speed} value={speed}>
            {speed}×
          </option>
        ))}
      </select>
      <IconButton
        icon="again"
        label="Start again"
        onClick={() => void session.start(run.choice, null)}
      />
      <IconButton icon="stop" label="Stop" onClick={() => session.send("stop")} />
    </>
  );
}

function folderOf(file: string): string {
  return file.slice(0, file.lastIndexOf("/") + 1);
}
