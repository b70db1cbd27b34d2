import type { ReactNode } from "react";
import type { Origin } from "../model";
import type { Editor } from "./Editor";

/** Says that what is selected is written in a template or a base, and leads there. */
export function Copied(props: { editor: Editor; origin: Origin; line: number }): ReactNode {
  const { editor, origin, line } = props;
  const { studio } = editor;
  const visit = async (): Promise<void> => {
    if (origin.file !== studio.file?.name) await studio.show(origin.file, origin.name);
    if (origin.file === studio.file?.name) studio.reveal(line);
  };
  return (
    <p className="copied">
      <span>
        This is written in <b>{origin.name}</b>. A change there changes every use of it.
      </span>
      <button onClick={() => void visit()}>
        {origin.file}:{line}
      </button>
    </p>
  );
}
