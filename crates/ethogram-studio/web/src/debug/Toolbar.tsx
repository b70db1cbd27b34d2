// What to run, and the buttons that run it.

import { type ReactNode, useState } from "react";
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
        onClick={() => choice && void session.start(choice, { play: session.speed })}
      >
        Run
      </button>
      <IconButton
        icon="step"
        label="Start paused"
        disabled={!choice}
        onClick={() => choice && void session.start(choice)}
      />
      <button onClick={() => setAddress("")}>Attach…</button>
    </>
  );
}

function Running({ session, run }: { session: Session; run: Run }): ReactNode {
  const tick = session.frame.view?.tick ?? 0;
  return (
    <>
      <button
        className="go"
        onClick={() => session.send(run.isPlaying ? "pause" : { play: session.speed })}
      >
        {run.isPlaying ? "Pause" : "Continue"}
      </button>
      <IconButton
        icon="back"
        label="One tick back"
        disabled={tick <= run.first}
        onClick={() => session.send({ seek: tick - 1 })}
      />
      <IconButton icon="step" label="Step one tick" onClick={() => session.send("step")} />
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
      <IconButton icon="again" label="Start again" onClick={() => void session.start(run.choice)} />
      <IconButton icon="stop" label="Stop" onClick={() => session.send("stop")} />
    </>
  );
}

function folderOf(file: string): string {
  return file.slice(0, file.lastIndexOf("/") + 1);
}
