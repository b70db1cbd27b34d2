import type { ReactNode } from "react";
import type { Studio } from "../document/Studio";
import { IconButton } from "../IconButton";

/** What the user must know at once. */
export function Banners({ studio }: { studio: Studio }): ReactNode {
  const { conflicts, complaint } = studio;
  return (
    <>
      {conflicts.map((file) => (
        <div key={file.name} className="banner" role="alert">
          <span>
            The file <b>{file.name}</b> or its layout has changed on disk. Nothing has been
            overwritten.
          </span>
          <button onClick={() => void file.reload()}>Load from disk</button>
          <button className="danger" onClick={() => void file.overwrite()}>
            Overwrite with mine
          </button>
        </div>
      ))}
      {complaint !== null && (
        <div className="banner" role="alert">
          <span>{complaint}</span>
          <IconButton icon="remove" label="Dismiss" onClick={() => studio.complain(null)} />
        </div>
      )}
    </>
  );
}
