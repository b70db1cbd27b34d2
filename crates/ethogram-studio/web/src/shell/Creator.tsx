import { type ReactNode, useState } from "react";
import type { Studio } from "../document/Studio";
import { addMachine } from "../edit/Editor";
import { IconButton } from "../IconButton";

type Sort = "file" | "machine";

/** Makes a file, or a machine in the open one. In a folder with no file, it starts by asking for one. */
export function Creator({ studio }: { studio: Studio }): ReactNode {
  const [chosen, choose] = useState<Sort | null>(null);
  const [name, setName] = useState("");
  const { file, listing } = studio;
  const sort = listing?.machines.length === 0 && !file ? "file" : chosen;
  const create = async (): Promise<void> => {
    const isMade =
      sort === "machine" && file
        ? await addMachine(studio, file, name.trim())
        : await studio.create(name.trim().replace(/(\.fsm)?$/i, ".fsm"));
    if (!isMade) return;
    choose(null);
    setName("");
  };
  if (!sort) {
    return (
      <select aria-label="New" value="" onChange={(it) => choose(it.target.value as Sort)}>
        <option value="">New…</option>
        <option value="file">File</option>
        {file && <option value="machine">Machine</option>}
      </select>
    );
  }
  return (
    <form
      className="creator"
      onSubmit={(event) => {
        event.preventDefault();
        void create();
      }}
    >
      <input
        autoFocus
        aria-label={`Name of the new ${sort}`}
        placeholder={sort === "file" ? "guard.fsm" : "Guard"}
        value={name}
        onChange={(event) => setName(event.target.value)}
        onKeyDown={({ key }) => key === "Escape" && choose(null)}
      />
      <button className="primary" disabled={!name.trim()}>
        Make the {sort}
      </button>
      {chosen && <IconButton icon="remove" label="Cancel" onClick={() => choose(null)} />}
    </form>
  );
}
