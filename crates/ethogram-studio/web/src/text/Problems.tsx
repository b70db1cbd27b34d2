import type { ReactNode } from "react";
import type { Studio } from "../document/Studio";
import type { Problem } from "../model";

/** The errors and warnings of the whole folder, those of the open file first. A click goes to one. */
export function Problems({ studio }: { studio: Studio }): ReactNode {
  // The open file's reading is fresher than the check of the folder.
  const isOwn = ({ spot }: Problem): boolean => spot !== null && spot.file === studio.file?.name;
  const problems = [
    ...(studio.file?.reading?.problems.filter(isOwn) ?? []),
    ...(studio.problems?.filter((it) => !isOwn(it)) ?? []),
  ];
  if (problems.length === 0) {
    return <div className="problems none">{studio.problems ? "No problems" : "Checking…"}</div>;
  }

  const visit = async ({ spot }: Problem): Promise<void> => {
    if (!spot || !studio.listing?.machines.includes(spot.file)) return;
    if (spot.file !== studio.file?.name) await studio.show(spot.file);
    if (spot.file === studio.file?.name) studio.reveal(spot.start[0]);
  };
  return (
    <ul className="problems" aria-label="Problems">
      {problems.map((problem, index) => (
        <li key={index} className={problem.isError ? "error" : "warning"}>
          <button onClick={() => void visit(problem)}>
            <b>{problem.isError ? "error" : "warning"}</b> {problem.message}{" "}
            <small>{problem.spot && `${problem.spot.file}:${problem.spot.start[0]}`}</small>
            {problem.help && <small className="help">{problem.help}</small>}
          </button>
        </li>
      ))}
    </ul>
  );
}
