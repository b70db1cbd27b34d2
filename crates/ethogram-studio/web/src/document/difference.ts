import { presentableDiff } from "@codemirror/merge";
import { ChangeSet } from "@codemirror/state";

/** Past this many changed characters in one stretch, it counts as replaced whole. */
const SCAN_LIMIT = 5000;

/** The words that differ. The cursor, the scroll and marks elsewhere stay where they are. */
export function difference(before: string, after: string): ChangeSet {
  const changes = presentableDiff(before, after, { scanLimit: SCAN_LIMIT, timeout: 200 }).map(
    ({ fromA, toA, fromB, toB }) => ({ from: fromA, to: toA, insert: after.slice(fromB, toB) }),
  );
  return ChangeSet.of(changes, before.length);
}
