// The page's side of a session. One request is under way at a time, and each brings a whole frame.

import { useSyncExternalStore } from "react";
import type { Studio } from "../document/Studio";
import type {
  Catalogue,
  Choice,
  Command,
  Control,
  Frame,
  Line,
  Look,
  Machines,
  Notice,
  Sketch,
} from "../model";
import { call, reasonOf } from "../server";
import { Store } from "../Store";

/** Milliseconds between the frames of a run that plays, and of a game. */
const RUN_EVERY = 33;
const GAME_EVERY = 100;
/** A notice with nothing to read in it goes after this long. */
const NOTICE_TIME = 3000;

const IDLE: Frame = {
  view: null,
  silence: null,
  machines: null,
  run: null,
  game: null,
  notice: null,
};

export class Session extends Store {
  frame = IDLE;
  private machines: Machines | null = null;
  notice: Notice | null = null;
  look: Look = { agent: null, search: "", alone: false, until: null };
  breaks: [machine: string, state: string][] = [];
  speed = 1;
  /** A running machine that has no open file, and is shown in place of the file's. */
  foreign: Sketch | null = null;

  /** `null` asks only for a frame. */
  private readonly queue: (Command | null)[] = [];
  private isBusy = false;
  private timer?: ReturnType<typeof setTimeout>;
  /** The agent whose machine the graph has last been turned to. */
  private followed: string | null = null;
  /** The agent and the state that the text has last been turned to. */
  private revealed: string | null = null;

  constructor(private readonly studio: Studio) {
    super();
  }

  get isIdle(): boolean {
    return !this.frame.run && !this.frame.game;
  }

  get catalogue(): Catalogue | undefined {
    return this.machines?.catalogue;
  }

  /** Takes up what the server is already running, and reloads on each save until it is undone. */
  connect(): () => void {
    this.send(null);
    return this.studio.onSaved(() => !this.isIdle && this.send("reload"));
  }

  /** What runs is what is on disk, so unsaved files are saved first. */
  async start(choice: Choice, ...then: Command[]): Promise<void> {
    await this.studio.save();
    if (this.studio.unsaved.length > 0) return;
    this.begin({ start: choice });
    for (const command of then) this.send(command);
  }

  begin(command: Command): void {
    this.look = { ...this.look, agent: null, search: "", until: null };
    [this.followed, this.notice] = [null, null];
    this.send(command);
  }

  /** A drag makes commands faster than they are obeyed, so like ones are merged. */
  send(command: Command | null): void {
    const last = this.queue.at(-1);
    if (last === null || (isSeek(last) && isSeek(command))) this.queue.pop();
    if (command !== null || this.queue.length === 0) this.queue.push(command);
    void this.work();
  }

  control(control: Control): void {
    const last = this.queue.at(-1);
    if (typeof last === "object" && last && "controls" in last) last.controls.push(control);
    else this.send({ controls: [control] });
  }

  lookAt(change: Partial<Look>): void {
    this.look = { ...this.look, ...change };
    if ("agent" in change) this.followed = null;
    this.changed();
    this.send(null);
  }

  setSpeed(speed: number): void {
    this.speed = speed;
    if (this.frame.run?.isPlaying) this.send({ play: speed });
    this.changed();
  }

  toggleBreak(machine: string, state: string): void {
    const others = this.breaks.filter((it) => it[0] !== machine || it[1] !== state);
    this.breaks = others.length < this.breaks.length ? others : [...others, [machine, state]];
    this.changed();
  }

  tell(notice: Notice | null): void {
    this.notice = notice;
    if (notice?.details === "") {
      setTimeout(() => this.notice === notice && this.tell(null), NOTICE_TIME);
    }
    this.changed();
  }

  /** The open file that stands for one of the running machines' files. */
  fileOf(name: string): string | undefined {
    const files = this.machines?.files ?? {};
    return Object.hasOwn(files, name) ? files[name] : undefined;
  }

  async reveal({ file, line }: Line, machine: string | null = null): Promise<void> {
    const name = this.fileOf(file);
    if (name === undefined) return;
    if (name !== this.studio.file?.name) await this.studio.show(name, machine);
    this.studio.reveal(line);
  }

  showOwnFile(): void {
    this.foreign = null;
    this.changed();
  }

  private async work(): Promise<void> {
    if (this.isBusy) return;
    this.isBusy = true;
    clearTimeout(this.timer);
    let began = 0;
    for (let command; (command = this.queue.shift()) !== undefined;) {
      began = performance.now();
      const { look, breaks } = this;
      const question = { command, look, breaks, revision: this.catalogue?.revision ?? null };
      const frame = await call("session", question).catch((error: unknown): Frame => {
        const details = reasonOf(error);
        return { ...IDLE, notice: { tone: "bad", title: "The session is lost", details } };
      });
      // What was to follow a command that failed would only hide the reason.
      if (frame.notice?.tone === "bad") this.queue.length = 0;
      this.take(frame, look);
    }
    this.isBusy = false;
    const every = this.frame.run?.isPlaying ? RUN_EVERY : this.frame.game ? GAME_EVERY : null;
    if (every === null) return;
    this.timer = setTimeout(() => this.send(null), every - (performance.now() - began));
  }

  private take(frame: Frame, asked: Look): void {
    const stop = frame.run?.stop;
    const isNewStop = stop && stop.number !== this.frame.run?.stop?.number;
    this.frame = frame;
    this.machines = this.isIdle ? null : (frame.machines ?? this.machines);
    if (frame.notice) this.tell(frame.notice);
    if (isNewStop) this.lookAt({ agent: stop.agent });
    else if (asked === this.look) this.follow();
    this.changed();
  }

  /** Keeps to the inspected agent, and turns the graph to its machine when it is a new one. */
  private follow(): void {
    const agent = this.frame.view?.inspected;
    if (this.isIdle) this.foreign = null;
    if (!agent) return;
    // In the past the chosen agent may not have been born, and it is still the choice.
    this.look.agent ??= agent.id;
    const sketch = this.catalogue?.machines.find((it) => it.name === agent.machine);
    if (!sketch) return;
    const file = this.fileOf(sketch.file);
    if (this.followed !== agent.id && file !== undefined) void this.studio.show(file, sketch.name);
    if (this.followed !== agent.id || this.foreign) this.foreign = file ? null : sketch;
    this.followed = agent.id;

    // While time stands still, the text keeps to the agent's state, unless it is being edited.
    const { name, place } = agent.active.at(-1) ?? {};
    const spot = this.frame.run?.isPlaying === false ? `${agent.id} ${name}` : null;
    const isNew = spot !== null && spot !== this.revealed;
    if (isNew && place && !this.studio.file?.isUnsaved) void this.reveal(place, sketch.name);
    this.revealed = spot;
  }
}

function isSeek(command: Command | null | undefined): boolean {
  return typeof command === "object" && command !== null && "seek" in command;
}

/** Renders the caller again with each frame. */
export function useFrame(session: Session): Frame {
  useSyncExternalStore(session.subscribe, session.snapshot);
  return session.frame;
}
