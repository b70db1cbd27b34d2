// The timeline's rows. The records of one change of state make one row.

import type { Entry, Line } from "../model";

export interface Row {
  number: number;
  tick: number;
  agent: string;
  name: string;
  kind: string;
  text: string;
  cause: string | null;
  place: Line | null;
  version: number | null;
}

const LEAVING = ["exit", "pause"];
const ARRIVING = ["enter", "resume", "set"];

interface Change {
  row: Row;
  left: string[];
  reached: string[];
}

export function rowsOf(entries: Entry[]): Row[] {
  const rows: Row[] = [];
  let open: Change | null = null;
  for (const entry of entries) {
    const leaves = LEAVING.includes(entry.kind);
    if (!leaves && !ARRIVING.includes(entry.kind)) {
      const text = entry.text.slice(entry.kind === "value" ? 0 : entry.kind.length).trim();
      // An event that came to nothing is one row, which has the reason.
      const last = rows.at(-1);
      const isOutcome = ["dropped", "deferred"].includes(entry.kind) && last?.kind === "event";
      if (isOutcome && last.agent === entry.agent && text.startsWith(last.text)) rows.pop();
      // Every leaf with nothing to do raises one, and most have no use for it.
      if (!/^FINISHED\b/.test(text) || entry.kind === "log") rows.push({ ...entry, text });
      continue;
    }
    if (!open || !continues(open, entry) || (leaves && open.reached.length > 0)) {
      open = { row: { ...entry, kind: "change" }, left: [], reached: [] };
      rows.push(open.row);
    }
    const remark = ["pause", "resume"].includes(entry.kind) ? ` (${entry.kind}d)` : "";
    (leaves ? open.left : open.reached).push(`${entry.state}${remark}`);
    open.row.text = `${open.left.join(", ")} → ${open.reached.join(", ")}`.trim();
  }
  return rows;
}

function continues({ row }: Change, entry: Entry): boolean {
  return (
    row.tick === entry.tick &&
    row.agent === entry.agent &&
    row.cause === entry.cause &&
    row.place?.line === entry.place?.line
  );
}
