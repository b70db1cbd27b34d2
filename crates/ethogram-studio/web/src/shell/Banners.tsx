import type { ReactNode } from "react";
import type { OpenFile } from "../document/OpenFile";
import type { Studio } from "../document/Studio";
import { IconButton } from "../IconButton";

/** What the user must know at once. */
export function Banners({ studio }: { studio: Studio }): ReactNode {
  const { openFiles, complaint, hasServer } = studio;
  if (!hasServer) {
    return (
      <Banner words="The studio has stopped. Start it again: unsaved work up to that moment comes back, but nothing that you type here now." />
    );
  }
  return (
    <>
      {openFiles.map((file) => (
        <FileBanner key={file.name} {...{ studio, file }} />
      ))}
      {complaint !== null && (
        <Banner words={complaint}>
          <IconButton icon="remove" label="Dismiss" onClick={() => studio.complain(null)} />
        </Banner>
      )}
    </>
  );
}

function FileBanner({ studio, file }: { studio: Studio; file: OpenFile }): ReactNode {
  const { disk, name } = file;
  const load = (): void => void file.attempt(() => disk.load());
  const overwrite = (): void => void file.attempt(() => disk.overwrite());
  if (disk.conflict === "deleted") {
    return (
      <Banner words={`The file ${name} has been deleted or moved. The studio still has its text.`}>
        <button onClick={overwrite}>Save it again</button>
        <button className="danger" onClick={() => void studio.close(file)}>
          Close it
        </button>
      </Banner>
    );
  }
  if (disk.conflict) {
    const what = disk.conflict === "layout" ? `The layout of ${name}` : `The file ${name}`;
    return (
      <Banner words={`${what} has changed on disk. Nothing has been overwritten.`}>
        <button onClick={load}>Load from disk</button>
        <button className="danger" onClick={overwrite}>
          Overwrite with mine
        </button>
      </Banner>
    );
  }
  if (!disk.isRecovered) return null;
  const dismiss = (): void => {
    disk.isRecovered = false;
    studio.changed();
  };
  return (
    <Banner words={`Your unsaved work on ${name} is back.`}>
      <button className="danger" onClick={load}>
        Discard it
      </button>
      <IconButton icon="remove" label="Dismiss" onClick={dismiss} />
    </Banner>
  );
}

function Banner({ words, children }: { words: string; children?: ReactNode }): ReactNode {
  return (
    <div className="banner" role="alert">
      <span>{words}</span>
      {children}
    </div>
  );
}
