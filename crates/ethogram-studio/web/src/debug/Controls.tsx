// The player's buttons, and what the game itself can be told to do.

import { type ReactNode, useState } from "react";
import type { Control, Sketch } from "../model";
import type { Session } from "./Session";

const GAME: [string, Control][] = [
  ["Use (action)", "action"],
  ["Pause the game", "pause"],
  ["Resume the game", "resume"],
  ["Save the game", "save"],
  ["Load the game", "load"],
  ["Restart the level", "restart"],
];

/** Any name is a button. These are the ones that the machines' transitions quote. */
function mentioned(machines: Sketch[]): string[] {
  const triggers = machines.flatMap((it) => it.states).flatMap((it) => it.transitions);
  return triggers
    .filter(({ trigger }) => /BUTTON_|button_down/.test(trigger))
    .flatMap(({ trigger }) => trigger.split('"').filter((_, index) => index % 2 === 1));
}

export function Controls({ session }: { session: Session }): ReactNode {
  const [added, setAdded] = useState<string[]>([]);
  const buttons = new Set([...mentioned(session.catalogue?.machines ?? []), ...added]);
  return (
    <header>
      <select
        aria-label="Game"
        value=""
        onChange={({ target }) => {
          const control = GAME.find(([name]) => name === target.value)?.[1];
          if (control) session.control(control);
        }}
      >
        <option value="">Game…</option>
        {GAME.map(([name]) => (
          <option key={name}>{name}</option>
        ))}
      </select>
      {[...buttons].map((name) => (
        <button
          key={name}
          className="pad"
          onPointerDown={({ currentTarget, pointerId }) => {
            currentTarget.setPointerCapture(pointerId);
            session.control({ press: name });
          }}
          onLostPointerCapture={() => session.control({ release: name })}
          onKeyDown={({ key }) => [" ", "Enter"].includes(key) && session.control({ press: name })}
          onKeyUp={({ key }) => [" ", "Enter"].includes(key) && session.control({ release: name })}
        >
          {name}
        </button>
      ))}
      <input
        aria-label="Add a button"
        placeholder="Add a button"
        onKeyDown={({ key, currentTarget: field }) => {
          if (key !== "Enter" || !field.value) return;
          setAdded([...added, field.value]);
          field.value = "";
        }}
      />
    </header>
  );
}
