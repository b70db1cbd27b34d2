// A file that is being edited. Its text is the only truth: the graph is the server's reading of it.

import { isolateHistory, redo, undo } from "@codemirror/commands";
import { EditorState, type StateEffect, type Text, type Transaction } from "@codemirror/state";
import type { Edit, Edited, Reading, Stored, Texts } from "../model";
import { call, reasonOf } from "../server";
import { assistance } from "../text/assistance";
import { difference } from "./difference";
import { Disk } from "./Disk";
import { Echo, turnEcho } from "./Echo";
import { extensions } from "./extensions";
import { areSame, fromStored, type Positions, positionsField, setPositions } from "./positions";
import { showReading } from "./reading";

/** Milliseconds without a change, after which the text is read again and the work is kept. */
const TYPING_PAUSE = 120;

export interface Owner {
  changed(): void;
  open(name: string): Promise<OpenFile>;
  /** By name, the texts that differ from their files. */
  unsavedTexts(): Record<string, string>;
  /** The file has new text on disk, from here or from another program. */
  saved(file: string): void;
  /** The file has a new reading, so other files may have new problems. */
  wasRead(): void;
  complain(reason: string): void;
}

export class OpenFile {
  state: EditorState;
  /** Of the text as it was a moment ago. */
  reading: Reading | null = null;
  readonly disk: Disk;
  readonly echoes: Echo[] = [];
  /** The text pane, while it shows this file. */
  onTransactions: ((transactions: readonly Transaction[]) => void) | null = null;

  private textRead: Text | null = null;
  private timer?: ReturnType<typeof setTimeout>;
  private queue: Promise<unknown> = Promise.resolve();

  static async open(name: string, owner: Owner): Promise<OpenFile> {
    const stored = await call("open", { file: name });
    if (stored.trouble) owner.complain(stored.trouble);
    const file = new OpenFile(name, owner, stored);
    await file.attempt(() => file.disk.recover());
    await file.read();
    return file;
  }

  private constructor(
    readonly name: string,
    readonly owner: Owner,
    { text, version, positions }: Stored,
  ) {
    const all = [
      assistance(() => this.texts()),
      extensions,
      positionsField.init(() => fromStored(positions)),
    ];
    this.state = EditorState.create({ doc: text, extensions: all });
    this.disk = new Disk(this, version);
  }

  get positions(): Positions {
    return this.state.field(positionsField);
  }

  get isUnsaved(): boolean {
    return this.disk.isBehind;
  }

  /** Every change goes through here, from either view. */
  readonly dispatch = (...transactions: readonly Transaction[]): void => {
    const { doc } = this.state;
    const { positions } = this;
    this.state = transactions.at(-1)?.state ?? this.state;
    this.onTransactions?.(transactions);
    for (const { changes, effects } of transactions) {
      for (const echo of this.echoes) echo.follow(changes);
      for (const effect of effects) if (effect.is(turnEcho)) effect.value.turn();
    }
    if (doc !== this.state.doc || positions !== this.positions) {
      clearTimeout(this.timer);
      this.timer = setTimeout(() => {
        void this.attempt(() => this.read());
        void this.attempt(() => this.disk.keep());
      }, TYPING_PAUSE);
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
  replace(text: string, positions: Positions = this.positions, echoes: Echo[] = []): void {
    const changes = difference(this.state.doc.toString(), text);
    const effects: StateEffect<unknown>[] = echoes.map((echo) => turnEcho.of(echo));
    if (!areSame(positions, this.positions)) effects.push(setPositions.of(positions));
    this.dispatch(this.state.update({ changes, effects, annotations: isolateHistory.of("full") }));
  }

  async read(): Promise<void> {
    const text = this.state.doc;
    if (text === this.textRead) return;
    const reading = await call("read", this.texts());
    if (text === this.state.doc) this.adopt(reading);
  }

  /** Has the server change the text. That, the new positions and other files' changes are one step. */
  async edit(
    machine: string,
    edit: Edit,
    positions: Positions | ((edited: Edited) => Positions),
  ): Promise<Edited> {
    const text = this.state.doc;
    const edited = await call("edit", { ...this.texts(), machine, edit });
    const others = await Promise.all(
      Object.entries(edited.others).map(async ([name, text]) => ({
        file: await this.owner.open(name),
        text,
      })),
    );
    if (text !== this.state.doc) throw new Error("the text changed meanwhile; try again");
    this.replace(
      edited.text,
      typeof positions === "function" ? positions(edited) : positions,
      others.map(({ file, text }) => new Echo(file, text)),
    );
    this.adopt(edited.reading);
    return edited;
  }

  texts(): Texts {
    const texts = { ...this.owner.unsavedTexts(), [this.name]: this.state.doc.toString() };
    return { file: this.name, texts };
  }

  /** Reads it again, when a file that it imports may have changed. */
  reread(): Promise<void> {
    this.textRead = null;
    return this.attempt(() => this.read());
  }

  /** Takes a reading of the present text. */
  private adopt(reading: Reading): void {
    [this.reading, this.textRead] = [reading, this.state.doc];
    this.dispatch(this.state.update(showReading(this.state, reading, this.name)));
    this.owner.wasRead();
  }

  /** Work on the file takes turns, so that none sees another half done. */
  inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
    const result = this.queue.then(work);
    this.queue = result.catch(() => undefined);
    return result;
  }

  /** The same, where the user is told of a failure. */
  async attempt(work: () => Promise<void>): Promise<void> {
    await this.inTurn(work).catch((error: unknown) => this.owner.complain(reasonOf(error)));
    this.owner.changed();
  }
}
