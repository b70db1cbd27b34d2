// The files that the page has open, and which machine it shows. React subscribes to it.

import type { Text } from "@codemirror/state";
import { keep, kept } from "../kept";
import type { Listing, Problem, Sketch } from "../model";
import { call, reasonOf, Refusal, UNREACHABLE } from "../server";
import { Store } from "../Store";
import { OpenFile, type Owner } from "./OpenFile";

/** The least milliseconds between looks at the disk. */
const WATCH_EVERY = 1000;
/** Milliseconds without a change, after which the whole folder is checked. */
const CHECK_PAUSE = 300;

export class Studio extends Store implements Owner {
  /** `null` until the server has answered. */
  listing: Listing | null = null;
  /** Of every file, as they were a moment ago. */
  problems: Problem[] | null = null;
  file: OpenFile | null = null;
  /** The last thing that went wrong, until it is dismissed. */
  complaint: string | null = null;
  /** What an edit did that may not be plain to see. It holds while the file has that text. */
  remark: { words: string; text: Text } | null = null;
  hasServer = true;
  /** A line that the text pane should bring into view. Each request is a new object. */
  revealed: { line: number } | null = null;

  private machineName: string | null = null;
  private readonly files = new Map<string, Promise<OpenFile>>();
  private readonly opened = new Set<OpenFile>();
  private readonly saveListeners = new Set<(file: string) => void>();
  private wanted: string | null = null;
  private checkTimer?: ReturnType<typeof setTimeout>;
  private checks = 0;

  async start(): Promise<void> {
    const complain = (error: unknown): void => this.complain(reasonOf(error));
    await this.list().catch(complain);
    const { machines = [], unsaved = [] } = this.listing ?? {};
    for (const name of unsaved) await this.open(name).catch(complain);
    const [last = "", machine = null] = kept<[string, string | null]>("shown") ?? [];
    const first = machines.includes(last) ? last : (unsaved[0] ?? machines[0]);
    if (first !== undefined && this.wanted === null) await this.show(first, machine);
    for (let took = 0; ;) {
      // A folder of many files is looked at less often.
      await new Promise((resolve) => setTimeout(resolve, Math.max(WATCH_EVERY, 3 * took)));
      const began = performance.now();
      await this.watch();
      took = performance.now() - began;
    }
  }

  private async watch(): Promise<void> {
    const hadServer = this.hasServer;
    this.hasServer = await this.list().then(
      () => true,
      (error: unknown) => !(error instanceof Refusal && UNREACHABLE.includes(error.status)),
    );
    if (this.hasServer !== hadServer) this.changed();
    for (const file of this.opened) {
      // A file that another program is writing may be unreadable for a moment.
      await file.inTurn(() => file.disk.compare()).catch(() => undefined);
    }
  }

  async list(): Promise<void> {
    const listing = await call("list", null);
    if (listing.stamp === this.listing?.stamp) return;
    this.listing = listing;
    void this.file?.reread();
    this.wasRead();
    this.changed();
  }

  /** The machine of the open file that the graph shows. */
  get machine(): Sketch | null {
    const machines = this.file?.reading?.machines ?? [];
    return machines.find((it) => it.name === this.machineName) ?? machines[0] ?? null;
  }

  get openFiles(): OpenFile[] {
    return [...this.opened];
  }

  get unsaved(): OpenFile[] {
    return this.openFiles.filter((file) => file.isUnsaved);
  }

  unsavedTexts(): Record<string, string> {
    return Object.fromEntries(this.unsaved.map((file) => [file.name, file.state.doc.toString()]));
  }

  /** A rename may have changed several files. An edit that is under way is saved too. */
  async save(): Promise<void> {
    await this.file?.inTurn(() => Promise.resolve());
    await Promise.all(this.unsaved.map((file) => file.attempt(() => file.disk.save())));
  }

  async open(name: string): Promise<OpenFile> {
    const opening = this.files.get(name) ?? OpenFile.open(name, this);
    this.files.set(name, opening);
    opening.catch(() => this.files.delete(name));
    this.opened.add(await opening);
    return opening;
  }

  /** Makes an empty file and shows it. Says whether it did. */
  async create(file: string): Promise<boolean> {
    this.complain(null);
    const name = await call("create", { file }).catch((it: unknown) => this.complain(reasonOf(it)));
    if (!name) return false;
    await this.list();
    await this.show(name);
    return true;
  }

  /** Lets go of a file that is no longer on disk. */
  async close(file: OpenFile): Promise<void> {
    this.opened.delete(file);
    this.files.delete(file.name);
    await file.attempt(() => file.disk.forget());
    if (this.file !== file) return;
    this.file = null;
    const next = this.listing?.machines.find((name) => name !== file.name);
    if (next !== undefined) await this.show(next);
    this.changed();
  }

  /** Opens a file of the listing, at one of its machines or else its first. */
  async show(name: string, machine: string | null = null): Promise<void> {
    this.wanted = name;
    try {
      const file = await this.open(name);
      if (file !== this.file && this.opened.size > 1) await file.reread();
      if (this.wanted !== name) return;
      if (file !== this.file) this.revealed = null;
      [this.file, this.machineName] = [file, machine];
      keep("shown", [name, machine]);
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
    for (const listener of this.saveListeners) listener(name);
  }

  wasRead(): void {
    clearTimeout(this.checkTimer);
    this.checkTimer = setTimeout(() => void this.check(), CHECK_PAUSE);
  }

  private async check(): Promise<void> {
    const number = ++this.checks;
    const problems = await call("problems", this.unsavedTexts()).catch(() => null);
    if (number !== this.checks) return;
    this.problems = problems;
    this.changed();
  }

  complain(reason: string | null): void {
    this.complaint = reason;
    this.changed();
  }

  tell(words: string): void {
    this.remark = words && this.file ? { words, text: this.file.state.doc } : null;
    this.changed();
  }
}
