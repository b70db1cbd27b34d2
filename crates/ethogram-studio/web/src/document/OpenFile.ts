// A file that is being edited. Its text is the only truth: the graph is the server's reading of it.

import { isolateHistory, redo, undo } from "@codemirror/commands";
import { EditorState, type Text, type Transaction } from "@codemirror/state";
import type { Edit, Edited, Opened, Reading, Texts } from "../model";
import { call, CHANGED_ON_DISK, reasonOf, Refusal } from "../server";
import { extensions } from "./extensions";
import { showReading } from "./reading";
import { difference } from "./difference";
import { fromStored, type Positions, positionsField, setPositions, toStored } from "./positions";

/** Milliseconds without typing, after which the text is read again. */
const TYPING_PAUSE = 120;

export interface Owner {
  changed(): void;
  /** By name, the texts that differ from their files. */
  unsavedTexts(): Record<string, string>;
  saved(file: string): void;
  complain(reason: string): void;
}

export class OpenFile {
  state: EditorState;
  /** Of the text as it was a moment ago. */
  reading: Reading | null = null;
  /** Whether the disk has something that saving would overwrite. */
  hasConflict = false;
  /** The text pane, while it shows this file. */
  onTransactions: ((transactions: readonly Transaction[]) => void) | null = null;

  private disk: { text: Text; version: string | null; positions: Positions };
  private textRead: Text | null = null;
  private timer?: ReturnType<typeof setTimeout>;
  private queue: Promise<unknown> = Promise.resolve();

  static async open(name: string, owner: Owner): Promise<OpenFile> {
    const opened = await call("open", { file: name });
    const file = new OpenFile(name, owner, opened, await positionsOnDisk(name, owner));
    await file.read();
    return file;
  }

  private constructor(
    readonly name: string,
    private readonly owner: Owner,
    { text, version }: Opened,
    positions: Positions,
  ) {
    const all = [extensions, positionsField.init(() => positions)];
    this.state = EditorState.create({ doc: text, extensions: all });
    this.disk = { text: this.state.doc, version, positions };
  }

  get positions(): Positions {
    return this.state.field(positionsField);
  }

  get isUnsaved(): boolean {
    return !this.state.doc.eq(this.disk.text) || this.positions !== this.disk.positions;
  }

  /** Every change goes through here, from either view. */
  readonly dispatch = (...transactions: readonly Transaction[]): void => {
    this.state = transactions.at(-1)?.state ?? this.state;
    this.onTransactions?.(transactions);
    if (transactions.some((it) => it.docChanged)) {
      clearTimeout(this.timer);
      this.timer = setTimeout(() => void this.attempt(() => this.read()), TYPING_PAUSE);
    }
    this.owner.changed();
  };

  undo(): void {
    if (undo(this)) void this.attempt(() => this.read());
  }

  redo(): void {
    if (redo(this)) void this.attempt(() => this.read());
  }

  /** One step of the history. */
  replace(text: string, positions: Positions = this.positions): void {
    const changes = difference(this.state.doc.toString(), text);
    const effects = positions === this.positions ? [] : setPositions.of(positions);
    this.dispatch(this.state.update({ changes, effects, annotations: isolateHistory.of("full") }));
  }

  async read(): Promise<void> {
    const text = this.state.doc;
    if (text === this.textRead) return;
    const reading = await call("read", this.texts());
    if (text === this.state.doc) this.adopt(reading);
  }

  /** Has the server change the text. The change and the new positions are one step to undo. */
  async edit(machine: string, edit: Edit, positions: Positions): Promise<Edited> {
    const text = this.state.doc;
    const edited = await call("edit", { ...this.texts(), machine, edit });
    if (text !== this.state.doc) throw new Error("the text changed meanwhile; try again");
    this.replace(edited.text, positions);
    this.adopt(edited.reading);
    return edited;
  }

  private texts(): Texts {
    const texts = { ...this.owner.unsavedTexts(), [this.name]: this.state.doc.toString() };
    return { file: this.name, texts };
  }

  /** The same, when a file that this one imports may have changed. */
  reread(): Promise<void> {
    this.textRead = null;
    return this.attempt(() => this.read());
  }

  /** Takes a reading of the present text. */
  private adopt(reading: Reading): void {
    [this.reading, this.textRead] = [reading, this.state.doc];
    this.dispatch(this.state.update(showReading(this.state, reading, this.name)));
  }

  save(): Promise<void> {
    return this.attempt(() => this.write());
  }

  /** Settles a conflict in favour of what is in the studio. */
  overwrite(): Promise<void> {
    return this.attempt(async () => {
      const { text, version } = await call("open", { file: this.name });
      const positions = await positionsOnDisk(this.name, this.owner);
      this.disk = { text: this.state.toText(text), version, positions };
      await this.write();
    });
  }

  /** Settles a conflict in favour of the disk. It can be undone. */
  reload(): Promise<void> {
    return this.attempt(async () => this.take(await call("open", { file: this.name })));
  }

  /** Follows what another program wrote, unless that would lose anything. */
  watch(): Promise<void> {
    return this.inTurn(async () => {
      const opened = await call("open", { file: this.name });
      if (opened.version === this.disk.version) return;
      if (!this.isUnsaved && opened.version !== null) return this.take(opened);
      this.hasConflict = true;
      this.owner.changed();
    });
  }

  /** Work on the file takes turns, so that none sees another half done. */
  inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
    const result = this.queue.then(work);
    this.queue = result.catch(() => undefined);
    return result;
  }

  private async attempt(work: () => Promise<void>): Promise<void> {
    try {
      await this.inTurn(work);
    } catch (error) {
      if (error instanceof Refusal && error.status === CHANGED_ON_DISK) this.hasConflict = true;
      else this.owner.complain(reasonOf(error));
    }
    this.owner.changed();
  }

  private async write(): Promise<void> {
    const [file, text, positions, before] = [this.name, this.state.doc, this.positions, this.disk];
    const draft = { file, text: text.toString(), version: before.version };
    this.disk = { ...before, text, version: await call("save", draft) };
    this.hasConflict = false;
    if (this.disk.version !== before.version) this.owner.saved(file);
    if (positions === before.positions) return;
    const expected = toStored(before.positions);
    await call("save-positions", { file, positions: toStored(positions), expected });
    this.disk.positions = positions;
  }

  private async take({ text, version }: Opened): Promise<void> {
    const positions = await positionsOnDisk(this.name, this.owner);
    this.replace(text, positions);
    this.disk = { text: this.state.doc, version, positions };
    this.hasConflict = false;
    this.owner.saved(this.name);
    await this.read();
  }
}

async function positionsOnDisk(file: string, owner: Owner): Promise<Positions> {
  try {
    return fromStored(await call("positions", { file }));
  } catch (error) {
    owner.complain(reasonOf(error));
    return new Map();
  }
}
