// The page's side of a session. One request is under way at a time, and each brings a whole frame.

import { useSyncExternalStore } from "react";
import type { Studio } from "../document/Studio";
import { keep, kept } from "../kept";
import type {
  Break,
  Catalogue,
  Choice,
  Command,
  Control,
  Frame,
  Inspection,
  Line,
  Look,
  Notice,
  Occasion,
  Reading,
  Sketch,
} from "../model";
import { call, reasonOf } from "../server";
import { Store } from "../Store";
import { carried, isSame } from "./breaks";
import { Sources, type Spot } from "./Sources";

/** Milliseconds between the frames of a run that plays, and of a game. */
const RUN_EVERY = 33;
const GAME_EVERY = 100;
/** Files and other tabs change things while time stands still too. */
const STILL_EVERY = 1000;
/** The picked agent outlives a reload of the page, but not its server. */
const PICK = `pick ${location.pathname}`;
/** A notice with nothing to read in it goes after this long. */
const NOTICE_TIME = 3000;

const IDLE: Frame = {
  view: null,
  silence: null,
  machines: null,
  run: null,
  game: null,
  breaks: [],
  notice: null,
};

export class Session extends Store {
  frame = IDLE;
  readonly sources = new Sources();
  notice: Notice | null = null;
  look: Look = { agent: kept(PICK), search: "", alone: false, until: null };
  /** That of the picked agent, which is still wanted once it has gone. */
  pickedName: string | null = null;
  /** The tick since which the timeline has been kept. A game has had ticks before that. */
  recordedFrom = 0;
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
  /** Each open file, as the breaks know it. */
  private readonly readings = new Map<string, Reading>();

  constructor(private readonly studio: Studio) {
    super();
  }

  get isIdle(): boolean {
    return !this.frame.run && !this.frame.game;
  }

  get isPlaying(): boolean {
    const { run, game, view } = this.frame;
    return run?.isPlaying ?? (!!game && !view?.is_paused);
  }

  /** A game of an earlier release cannot be paused, and has no breaks. */
  get canPause(): boolean {
    return !this.frame.game || this.frame.view?.is_paused !== undefined;
  }

  get catalogue(): Catalogue | undefined {
    return this.sources.catalogue;
  }

  /** The picked agent, if it is alive. No other ever stands in for it. */
  get agent(): Inspection | null {
    const { then, inspected: present } = this.frame.view ?? {};
    const inspected = (this.look.until === null ? present : (then ?? present)) ?? null;
    return inspected?.id === this.look.agent ? inspected : null;
  }

  /** The machine of the picked agent, as it runs. */
  get running(): Sketch | undefined {
    return this.catalogue?.machines.find((it) => it.name === this.agent?.machine);
  }

  /** Takes up what the server is already running, and follows the files until it is undone. */
  connect(): () => void {
    this.send(null);
    const stops = [
      this.studio.onSaved(() => this.send(null)),
      this.studio.subscribe(() => this.carryBreaks()),
    ];
    return () => stops.forEach((stop) => stop());
  }

  /** What runs is what is on disk, so unsaved files are saved first. Says whether they were. */
  private async save(): Promise<boolean> {
    await this.studio.save();
    return this.studio.unsaved.length === 0;
  }

  async start(choice: Choice, speed: number | null): Promise<void> {
    if (await this.save()) this.begin({ start: { choice, speed } });
  }

  async playOrPause(): Promise<void> {
    if (this.isPlaying) this.send("pause");
    else if (await this.save()) this.goOn({ play: this.speed });
  }

  async step(): Promise<void> {
    const { run, view } = this.frame;
    // To replay a tick needs no save, whose reload would drop the ticks to come.
    if ((run && view && view.tick < run.last) || (await this.save())) this.goOn("step");
  }

  /** A game goes on from its present, whatever part of its past is shown. */
  private goOn(command: Command): void {
    this.look = { ...this.look, until: null };
    this.send(command);
  }

  stepBack(): void {
    const { run, view } = this.frame;
    if (run && view && view.tick > run.first) this.send({ seek: view.tick - 1 });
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
    if ("agent" in change) [this.followed, this.pickedName, this.look.until] = [null, null, null];
    this.changed();
    this.send(null);
  }

  setSpeed(speed: number): void {
    this.speed = speed;
    if (this.frame.run?.isPlaying) this.send({ play: speed });
    this.changed();
  }

  changeBreak(old: Break | null, now: Break | null): void {
    this.send({ break: { old, new: now } });
  }

  /** Several occasions come and go together. */
  toggleBreak(machine: string, ...all: Occasion[]): void {
    const isMeant = (it: Break): boolean =>
      it.machine === machine && all.some((on) => isSame(it.on, on));
    const found = this.frame.breaks.filter(isMeant);
    for (const old of found) this.changeBreak(old, null);
    if (found.length === 0)
      for (const on of all) this.changeBreak(null, { machine, agent: null, on });
  }

  /** Breaks follow a rename, however it was made or undone. */
  private carryBreaks(): void {
    for (const { name, reading } of this.studio.openFiles) {
      const earlier = this.readings.get(name);
      if (!reading || reading === earlier) continue;
      this.readings.set(name, reading);
      for (const old of this.frame.breaks) {
        const now = earlier ? carried(old, earlier, reading) : old;
        if (now !== old) this.changeBreak(old, now);
      }
    }
  }

  tell(notice: Notice | null): void {
    this.notice = notice;
    if (notice?.details === "") {
      setTimeout(() => this.notice === notice && this.tell(null), NOTICE_TIME);
    }
    this.changed();
  }

  /** Shows the line in the text, or says that it is not there any more. */
  async visit(spot: Spot): Promise<void> {
    if (await this.reveal(spot)) return;
    const title = `Line ${spot.place.line} of ${spot.place.file}, as it ran, is in no open text`;
    this.tell({ tone: "plain", title, details: "" });
  }

  private async reveal(spot: Spot): Promise<boolean> {
    const { studio, sources } = this;
    const name = sources.fileOf(spot.place.file);
    if (name !== undefined && name !== studio.file?.name) await studio.show(name);
    const doc = name === studio.file?.name && studio.file?.state.doc;
    const line = doc && sources.lineIn(doc, spot);
    if (line) studio.reveal(line);
    return !!line;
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
      const { look } = this;
      const question = { command, look, revision: this.catalogue?.revision ?? null };
      const frame = await call("session", question).catch((error: unknown): Frame => {
        if (this.isIdle && command === null) return this.frame;
        const details = reasonOf(error);
        return { ...IDLE, notice: { tone: "bad", title: "The session is lost", details } };
      });
      // What was to follow a command that failed would only hide the reason.
      if (frame.notice?.tone === "bad") this.queue.length = 0;
      this.take(frame, look);
    }
    this.isBusy = false;
    const { run, game } = this.frame;
    const every = run?.isPlaying ? RUN_EVERY : game ? GAME_EVERY : STILL_EVERY;
    this.timer = setTimeout(() => this.send(null), every - (performance.now() - began));
  }

  private take(frame: Frame, asked: Look): void {
    if (!frame.game || !this.frame.game || !this.frame.view) {
      this.recordedFrom = frame.game ? (frame.view?.tick ?? 0) : 0;
    }
    this.frame = { ...frame, notice: null };
    if (this.isIdle || frame.machines) this.sources.take(frame.machines);
    if (frame.notice) this.tell(frame.notice);
    if (asked === this.look) this.follow();
    this.changed();
  }

  /** Keeps to the picked agent, and turns the graph to its machine when it is a new one. */
  private follow(): void {
    const { view } = this.frame;
    if (this.isIdle) [this.foreign, this.look.agent, this.look.until] = [null, null, null];
    if (this.look.agent === null && view?.inspected) {
      const shown = view.agents.find((it) => it.machine === this.studio.machine?.name);
      this.look.agent = (shown ?? view.inspected).id;
      if (!this.agent) this.send(null);
    }
    if (this.look.agent !== kept(PICK)) keep(PICK, this.look.agent);
    const { agent } = this;
    if (!agent) return;
    this.pickedName = agent.name;
    const sketch = this.running;
    if (!sketch) return;
    const file = this.sources.fileOf(sketch.file);
    if (this.followed !== agent.id && file !== undefined) void this.studio.show(file, sketch.name);
    if (this.followed !== agent.id || this.foreign) this.foreign = file ? null : sketch;
    this.followed = agent.id;

    // While time stands still, the text keeps to the agent's state, unless it is being edited.
    // Another file would take the graph with it, so that is the innermost state in this one.
    const isHere = ({ file }: Line): boolean =>
      this.sources.fileOf(file) === this.studio.file?.name;
    const place = agent.active.findLast((it) => it.place && isHere(it.place))?.place;
    const spot = this.isPlaying || !place ? null : `${agent.id} ${agent.active.at(-1)?.name}`;
    const isNew = spot !== null && spot !== this.revealed;
    if (isNew && place && !this.studio.file?.isUnsaved) void this.reveal({ place });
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
