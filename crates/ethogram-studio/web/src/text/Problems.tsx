import type { ReactNode } from "react";
import type { Studio } from "../document/Studio";
import type { Problem } from "../model";

/** The errors and warnings of the open file and its imports. A click goes to one. */
export function Problems({ studio }: { studio: Studio }): ReactNode {
  const problems = studio.file?.reading?.problems ?? [];
  if (problems.length === 0) return <div className="problems none">No problems</div>;

  const visit = async ({ place }: Problem): Promise<void> => {
    if (!place) return;
    if (place[0] !== studio.file?.name) await studio.show(place[0]);
    if (place[0] === studio.file?.name) studio.reveal(place[1]);
  };
  return (
    <ul className="problems" aria-label="Problems">
      {problems.map((problem, index) => (
        <li key={index} className={problem.isError ? "error" : "warning"}>
          <button onClick={() => void visit(problem)}>
            <b>{problem.isError ? "error" : "warning"}</b> {problem.message}{" "}
            <small>{problem.place?.slice(0, 2).join(":")}</small>
            {problem.help && <small className="help">{problem.help}</small>}
          </button>
        </li>
      ))}
    </ul>
  );
}
