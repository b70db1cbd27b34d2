// The files that the page has open, and which machine it shows. React subscribes to it.

import type { Listing, Sketch } from "../model";
import { call, reasonOf } from "../server";
import { Store } from "../Store";
import { OpenFile, type Owner } from "./OpenFile";

/** Milliseconds between looks at the disk. */
const WATCH_EVERY = 1000;

export class Studio extends Store implements Owner {
  /** `null` until the server has answered. */
  listing: Listing | null = null;
  file: OpenFile | null = null;
  /** The last thing that went wrong, until it is dismissed. */
  complaint: string | null = null;
  /** A line that the text pane should bring into view. Each request is a new object. */
  revealed: { line: number } | null = null;

  private machineName: string | null = null;
  private readonly files = new Map<string, Promise<OpenFile>>();
  private readonly opened = new Set<OpenFile>();
  private readonly saveListeners = new Set<(file: string) => void>();
  private wanted: string | null = null;

  async start(): Promise<void> {
    await this.list().catch((error: unknown) => this.complain(reasonOf(error)));
    const first = this.listing?.machines[0];
    if (first !== undefined) await this.show(first);
    for (;;) {
      await new Promise((resolve) => setTimeout(resolve, WATCH_EVERY));
      // A file that another program is writing may be unreadable for a moment.
      for (const file of this.opened) await file.watch().catch(() => undefined);
    }
  }

  async list(): Promise<void> {
    this.listing = await call("list", null);
    this.changed();
  }

  /** The machine of the open file that the graph shows. */
  get machine(): Sketch | null {
    const machines = this.file?.reading?.machines ?? [];
    return machines.find((it) => it.name === this.machineName) ?? machines[0] ?? null;
  }

  get unsaved(): OpenFile[] {
    return [...this.opened].filter((file) => file.isUnsaved);
  }

  unsavedTexts(): Record<string, string> {
    return Object.fromEntries(this.unsaved.map((file) => [file.name, file.state.doc.toString()]));
  }

  get conflicts(): OpenFile[] {
    return [...this.opened].filter((file) => file.hasConflict);
  }

  /** A rename may have changed several files. An edit that is under way is saved too. */
  async save(): Promise<void> {
    await this.file?.inTurn(() => Promise.resolve());
    await Promise.all(this.unsaved.map((file) => file.save()));
  }

  async open(name: string): Promise<OpenFile> {
    const opening = this.files.get(name) ?? OpenFile.open(name, this);
    this.files.set(name, opening);
    opening.catch(() => this.files.delete(name));
    this.opened.add(await opening);
    return opening;
  }

  /** Opens a file of the listing, at one of its machines or else its first. */
  async show(name: string, machine: string | null = null): Promise<void> {
    this.wanted = name;
    try {
      const file = await this.open(name);
      if (this.file && file !== this.file) await file.reread();
      if (this.wanted !== name) return;
      if (file !== this.file) this.revealed = null;
      [this.file, this.machineName] = [file, machine];
    } catch (error) {
      this.complaint = reasonOf(error);
    }
    this.changed();
  }

  reveal(line: number): void {
    this.revealed = { line };
    this.changed();
  }

  /** Calls `listener` when a file has new text on disk, from here or from another program. */
  onSaved(listener: (file: string) => void): () => void {
    this.saveListeners.add(listener);
    return () => this.saveListeners.delete(listener);
  }

  saved(name: string): void {
    for (const file of this.opened) if (file.name !== name) void file.reread();
    for (const listener of this.saveListeners) listener(name);
  }

  complain(reason: string | null): void {
    this.complaint = reason;
    this.changed();
  }
}
