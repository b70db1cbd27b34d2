// The texts that run or have run, and where their lines are in what the page shows now.

import { type ChangeSet, Text } from "@codemirror/state";
import { difference } from "../document/difference";
import type { Catalogue, Line, Machines } from "../model";

/** A text that the debugger has seen, and the way from it to the last document it was held to. */
interface Source {
  text: Text;
  last?: { doc: Text; changes: ChangeSet };
}

/** A line of the text that runs, or of an earlier version of it. */
export interface Spot {
  place: Line;
  version?: number | null;
}

export class Sources {
  private machines: Machines | null = null;
  private readonly seen = new Map<string, Source>();

  get catalogue(): Catalogue | undefined {
    return this.machines?.catalogue;
  }

  take(machines: Machines | null): void {
    this.machines = machines;
    if (!machines) this.seen.clear();
    for (const { name, text } of machines?.catalogue.files ?? []) {
      this.seen.set(this.keyOf(name), { text: Text.of(text.split("\n")) });
    }
  }

  /** The open file that stands for one of the running machines' files. */
  fileOf(name: string): string | undefined {
    const files = this.machines?.files ?? {};
    return Object.hasOwn(files, name) ? files[name] : undefined;
  }

  /** Whether the spot is in the text that runs now. */
  isCurrent({ place, version }: Spot): boolean {
    return this.keyOf(place.file, version) === this.keyOf(place.file);
  }

  /** The number that the line has in a document, unless it has been changed or taken out. */
  lineIn(doc: Text, { place, version }: Spot): number | null {
    const source = this.seen.get(this.keyOf(place.file, version));
    if (!source || place.line > source.text.lines) return null;
    const { from, text } = source.text.line(place.line);
    const inside = from + Math.min(text.length, text.search(/\S/) + 1);
    const found = doc.lineAt(changesTo(doc, source).mapPos(inside));
    return found.text.trim() === text.trim() ? found.number : null;
  }

  /** Whether an open file runs, and with another text than this. */
  differs(file: string, doc: Text): boolean {
    const name = this.catalogue?.files.find((it) => this.fileOf(it.name) === file)?.name;
    const source = name !== undefined && this.seen.get(this.keyOf(name));
    return !!source && !changesTo(doc, source).empty;
  }

  private keyOf(name: string, version?: number | null): string {
    // A game of an earlier release gives no versions.
    return `${version ?? this.catalogue?.versions?.[name]} ${name}`;
  }
}

function changesTo(doc: Text, source: Source): ChangeSet {
  if (source.last?.doc !== doc) {
    source.last = { doc, changes: difference(source.text.toString(), doc.toString()) };
  }
  return source.last.changes;
}
