// What to tell the user after an edit that did more than may be plain to see.

import type { Edit, Edited, Sketch } from "../model";

/** What a rename did, or could not do, in other files. */
export function elsewhere({ others, scenes }: Edited): string {
  return [
    ...Object.keys(others).map((name) => `Also renamed in ${name}.`),
    ...scenes.map((name) => `The scene ${name} still has the old name; change it there.`),
  ].join(" ");
}

export function remarkOn(edit: Edit, before: Sketch, edited: Edited): string {
  const after = edited.reading.machines.find((it) => it.name === before.name) ?? before;
  const sentences = [elsewhere(edited)];
  if (edit.edit === "nestState") {
    const where = edit.parent === null ? "at the top of the machine" : `inside ${edit.parent}`;
    sentences.push(`${edit.state} is now ${where}.`, ...movedStarts(before, after));
  }
  if (edit.edit === "deleteStates") {
    const lost = losses(before, after, edit.states.length);
    sentences.push(`Deleted ${edit.states.join(", ")}${lost}.`, ...movedStarts(before, after));
  }
  return sentences.join(" ").trim();
}

/** What went with some deleted states. */
function losses(before: Sketch, after: Sketch, deleted: number): string {
  const declared = (sketch: Sketch): number =>
    sketch.states.flatMap((it) => it.transitions).filter((it) => !it.is_statement).length;
  const counts = [
    [before.states.length - after.states.length - deleted, "inner state"],
    [declared(before) - declared(after), "transition"],
  ] as const;
  const parts = counts.filter(([n]) => n > 0).map(([n, noun]) => `${n} ${noun}${n > 1 ? "s" : ""}`);
  return parts.length > 0 ? `, with ${parts.join(" and ")}` : "";
}

function movedStarts(before: Sketch, after: Sketch): string[] {
  const old = startsOf(before);
  return [...startsOf(after)]
    .filter(([holder, start]) => start && old.get(holder) && old.get(holder) !== start)
    .map(([holder, start]) => `${holder || after.name} now starts in ${start}.`);
}

/** The machine itself has the empty name, which no state can. */
function startsOf({ states }: Sketch): Map<string, string> {
  return new Map(
    states.map(({ name, initial }, index) => [
      index > 0 ? name : "",
      initial.map((start) => states[start]?.name).join(", "),
    ]),
  );
}
