// An open file's dealings with the disk: saving it, following what other programs do to it, and
// keeping its unsaved work where a later run of the studio finds it.

import type { Text } from "@codemirror/state";
import { keep, kept } from "../kept";
import type { Stored, Work } from "../model";
import { call, CHANGED_ON_DISK, reasonOf, Refusal } from "../server";
import type { OpenFile } from "./OpenFile";
import { areSame, fromStored, type Positions, toStored } from "./positions";

/** What another program has changed, so that a save would overwrite it. */
export type Conflict = "text" | "layout" | "deleted";

export class Disk {
  conflict: Conflict | null = null;
  /** Whether it has work from an earlier page, of which the user has yet to be told. */
  isRecovered = false;

  /** What the work was made from. */
  private base: { text: Text; version: string | null; positions: Positions };
  /** The unsaved work that the server has, as JSON. */
  private kept = "null";

  constructor(
    private readonly file: OpenFile,
    version: string | null,
  ) {
    this.base = { text: file.state.doc, version, positions: file.positions };
  }

  get isBehind(): boolean {
    return this.conflict === "deleted" || !this.file.state.doc.eq(this.base.text) || this.hasMoves;
  }

  private get hasMoves(): boolean {
    return !areSame(this.file.positions, this.base.positions);
  }

  private work(): Work {
    return {
      text: this.file.state.doc.toString(),
      positions: toStored(this.file.positions),
      oldVersion: this.base.version,
      oldPositions: toStored(this.base.positions),
    };
  }

  /** Takes up the work that an earlier page left unsaved. It is one step to undo. */
  async recover(): Promise<void> {
    const work = kept<Work>(this.key) ?? (await call("kept", { file: this.file.name }));
    if (!work) return;
    this.kept = JSON.stringify(work);
    this.file.replace(work.text, fromStored(work.positions));
    this.isRecovered = this.isBehind;
    if (!this.isRecovered) return this.keep();
    this.base = {
      ...this.base,
      version: work.oldVersion,
      positions: fromStored(work.oldPositions),
    };
    await this.compare();
  }

  async keep(): Promise<void> {
    const work = this.isBehind ? this.work() : null;
    if (JSON.stringify(work) === this.kept) return;
    this.isRecovered &&= work !== null;
    await this.put(work).catch((error: unknown) => {
      throw new Error(`unsaved work would not outlive the studio: ${reasonOf(error)}`);
    });
    this.kept = JSON.stringify(work);
  }

  async save(): Promise<void> {
    const { name, state, positions, owner } = this.file;
    const saved = await call("save", { file: name, work: this.work() }).catch((error: unknown) => {
      if (!(error instanceof Refusal && error.status === CHANGED_ON_DISK)) throw error;
    });
    if (!saved) return this.compare();
    const { version, trouble } = saved;
    const isNew = version !== this.base.version;
    this.base = { text: state.doc, version, positions: trouble ? this.base.positions : positions };
    this.conflict = null;
    if (isNew) owner.saved(name);
    await this.keep();
    if (trouble) throw new Error(`the text of ${name} is saved, but not its layout: ${trouble}`);
  }

  /** Follows what another program wrote, unless that would lose anything. */
  async compare(): Promise<void> {
    const stored = await this.fetch();
    const { doc } = this.file.state;
    const before = this.conflict;
    this.conflict = null;
    if (stored.version !== this.base.version) {
      if (stored.version === null) this.conflict = "deleted";
      else if (doc.eq(this.base.text) || stored.text === doc.toString()) this.takeText(stored);
      else this.conflict = "text";
    }
    const positions = fromStored(stored.positions);
    if (!this.conflict && !stored.trouble && !areSame(positions, this.base.positions)) {
      if (this.hasMoves && !areSame(positions, this.file.positions)) this.conflict = "layout";
      else this.takeLayout(stored);
    }
    if (this.conflict === before) return;
    this.file.owner.changed();
    await this.keep();
  }

  /** Settles a conflict in favour of the studio. */
  async overwrite(): Promise<void> {
    const { text, version, positions } = await this.fetch();
    if (this.conflict !== "layout") {
      this.base = { ...this.base, text: this.file.state.toText(text), version };
    }
    if (this.hasMoves) this.base.positions = fromStored(positions);
    await this.save();
  }

  /** Settles a conflict in favour of the disk, or drops unsaved work. It can be undone. */
  async load(): Promise<void> {
    const stored = await this.fetch();
    if (stored.version !== null) {
      if (this.conflict !== "layout") this.takeText(stored);
      this.takeLayout(stored);
    }
    await this.compare();
  }

  async forget(): Promise<void> {
    await this.put(null);
  }

  /** The server has the work of whichever tab was last, so each also keeps its own. */
  private async put(work: Work | null): Promise<void> {
    keep(this.key, null);
    await call("keep", { file: this.file.name, work });
    try {
      keep(this.key, work);
    } catch {
      // It is too large for the browser, and the server's copy must do.
    }
  }

  private get key(): string {
    return `work ${location.pathname} ${this.file.name}`;
  }

  private fetch(): Promise<Stored> {
    return call("open", { file: this.file.name });
  }

  private takeText({ text, version }: Stored): void {
    const isNew = version !== this.base.version;
    this.base = { ...this.base, text: this.file.state.toText(text), version };
    this.file.replace(text);
    if (isNew) this.file.owner.saved(this.file.name);
  }

  private takeLayout(stored: Stored): void {
    this.base.positions = fromStored(stored.positions);
    this.file.replace(this.file.state.doc.toString(), this.base.positions);
  }
}
