// What the user can do to the machine on the canvas. Each act becomes an `Edit` for the server, with
// the places that keep the picture still meanwhile.

import type { Dispatch, SetStateAction } from "react";
import type { OpenFile } from "../document/OpenFile";
import type { At } from "../document/places";
import { NO_PLACES, type Places, type Positions } from "../document/positions";
import type { Studio } from "../document/Studio";
import { type Card, extentOf, type TransitionId } from "../graph/cards";
import { around, type Point } from "../graph/geometry";
import type { Editing } from "../graph/props";
import type { Drawing } from "../graph/drawing";
import { keyOf, placesOf, placesWith } from "../graph/layout";
import type { Edit, Edited, Origin, Reading, Sketch, State } from "../model";
import { call, reasonOf } from "../server";
import { elsewhere, remarkOn } from "./remarks";

/** What is selected. It goes by name, as indices change with each edit. */
export interface Choice {
  /** `null` is the machine. */
  state: string | null;
  transition?: number;
  /** It was just made, so its first field takes the keyboard. */
  isNew?: boolean;
  /** Its card shows a field for its name. */
  isRenaming?: boolean;
  /** The other states that are selected with it. */
  also?: string[];
}

/** Where a right click was, and the state that holds that point. */
export interface MenuPlace {
  onScreen: Point;
  at: Point;
  inside: string | null;
}

export interface View {
  choice: Choice | null;
  choose: Dispatch<SetStateAction<Choice | null>>;
  menu: MenuPlace | null;
  setMenu: (menu: MenuPlace | null) => void;
  tab: string;
  setTab: (tab: string) => void;
  /** Fits the view to the machine. */
  reframe: () => void;
}

/** Made for each render, so all that it holds is of one moment. */
export class Editor implements Editing {
  readonly sketch: Sketch;

  constructor(
    readonly studio: Studio,
    private readonly file: OpenFile,
    readonly reading: Reading,
    private readonly drawing: Drawing,
    readonly view: View,
  ) {
    this.sketch = drawing.sketch;
  }

  /** Says whether it was done. If not, the user has been told why. */
  apply(edit: Edit, places: Places = placesOf(this.drawing.cards)): Promise<boolean> {
    const { file, studio } = this;
    return tell(studio, file, async () => {
      await file.read();
      this.refuseCopies(edit);
      if (!this.stillMeans(edit)) throw new Error("the text changed meanwhile; try again");
      const positions = this.positionsWith(places);
      const edited = await file.edit(this.sketch.name, edit, positions);
      studio.tell(remarkOn(edit, this.sketch, edited));
    });
  }

  /** A place in the text is good only for as long as the same thing is there. */
  private stillMeans(edit: Edit): boolean {
    const meaning = (reading: Reading | null, at: At): string => {
      const sketch = reading?.machines.find((it) => it.name === this.sketch.name);
      const declared = reading?.declared.find((it) => String(it.at) === String(at));
      return JSON.stringify(declared ?? idAt(sketch, at));
    };
    return (
      !("at" in edit) || meaning(this.file.reading, edit.at) === meaning(this.reading, edit.at)
    );
  }

  /** The graph changes only its machine's own text. */
  private refuseCopies(edit: Edit): void {
    const names = "states" in edit ? edit.states : "state" in edit ? [edit.state] : [];
    for (const name of "parent" in edit ? [...names, edit.parent] : names) {
      const card = this.cardOf(name);
      if (card?.state.origin && !this.isOwn(card)) throw new Error(elsewhereIs(card.state.origin));
    }
  }

  /** Whether the machine's text has a declaration of it, if only one that extends it. */
  isOwn({ state }: Card): boolean {
    return !state.origin || state.inheritance === "extended";
  }

  get selected(): string[] {
    const { state = null, transition, also = [] } = this.view.choice ?? {};
    const names = state === null || transition !== undefined ? [] : [state, ...also];
    return names.filter((name) => this.cardOf(name));
  }

  /** Those that a state's code can assign. */
  variablesOf(state: string): string[] {
    const { declared, variables } = this.reading;
    const holders = new Set<string | null>();
    for (let it = this.cardOf(state); it && it.index > 0; it = it.parent)
      holders.add(it.state.name);
    const ofStates = declared.filter(
      (it) => it.machine === this.sketch.name && holders.has(it.state),
    );
    return [
      ...(new Map(variables).get(this.sketch.name) ?? []),
      ...ofStates.map((it) => it.written),
    ];
  }

  indexOf(state: string | null): number {
    return state === null ? 0 : this.sketch.states.findLastIndex((it) => it.name === state);
  }

  private positionsWith(places: Places): Positions {
    return new Map(this.file.positions).set(this.sketch.name, places);
  }

  private place(places: Places): void {
    this.file.replace(this.file.state.doc.toString(), this.positionsWith(places));
  }

  nameOf(index: number): string | null {
    return index > 0 ? (this.sketch.states[index]?.name ?? null) : null;
  }

  cardOf(state: string | null): Card | null {
    return this.drawing.cards.find((card) => card.index > 0 && card.state.name === state) ?? null;
  }

  placeOf({ state, transition }: TransitionId): At {
    const { line = 0, column = 0 } = this.sketch.states[state]?.transitions[transition] ?? {};
    return [line, column];
  }

  tidy(): void {
    this.place(NO_PLACES);
    this.view.reframe();
  }

  move(card: Card, to: Point, parent: Card | null): void {
    const along = parent === card.parent ? this.companionsOf(card) : [];
    const places = placesWith(this.drawing.cards, keyOf(card), to, parent, along);
    if (parent === card.parent) return this.place(places);
    void this.apply(
      { edit: "nestState", state: keyOf(card), parent: parent && keyOf(parent) },
      places,
    );
  }

  companionsOf(card: Card): Card[] {
    const { selected } = this;
    const isWith = (it: Card): boolean =>
      it !== card && it.parent === card.parent && selected.includes(keyOf(it));
    return selected.includes(keyOf(card)) ? this.drawing.cards.filter(isWith) : [];
  }

  offer(onScreen: Point, at: Point, inside: Card | null): void {
    this.view.setMenu({ onScreen, at, inside: inside && keyOf(inside) });
  }

  beginRename(card: Card): void {
    if (card.index > 0) this.view.choose({ state: keyOf(card), isRenaming: true });
  }

  copy(): Promise<boolean> {
    return tell(this.studio, this.file, async () => {
      const [machine, states] = [this.sketch.name, this.selected];
      this.refuseCopies({ edit: "deleteStates", states });
      await navigator.clipboard.writeText(
        await call("copy", { ...this.file.texts(), machine, states }),
      );
    });
  }

  /** What is pasted is selected. Its first state goes at a point, if one is given. */
  async paste(parent: Card | null, at?: Point): Promise<void> {
    let copied = "";
    const read = async (): Promise<void> => void (copied = await navigator.clipboard.readText());
    if (!(await tell(this.studio, this.file, read))) return;
    if (!(await this.apply({ edit: "paste", parent: parent && keyOf(parent), copied }))) return;
    const after = this.file.reading?.machines.find((it) => it.name === this.sketch.name);
    const isOld = (name = ""): boolean => this.indexOf(name) >= 0;
    const isOutermost = (it: State): boolean =>
      !isOld(it.name) && isOld(after?.states[it.parent ?? 0]?.name);
    const [state = null, ...also] = after?.states.filter(isOutermost).map((it) => it.name) ?? [];
    if (state && at && also.length === 0)
      this.place(placesWith(this.drawing.cards, state, at, parent));
    this.view.choose({ state, also });
  }

  /** The declared transition of the same text that is asked before or after one. */
  neighbour({ state, transition }: TransitionId, step: 1 | -1): TransitionId | null {
    const pair = [transition, transition + step].map(
      (it) => this.sketch.states[state]?.transitions[it],
    );
    const isFree = pair.every((it) => it && !it.is_statement && !it.origin);
    return isFree ? { state, transition: transition + step } : null;
  }

  async reorder(id: TransitionId, step: 1 | -1): Promise<void> {
    const other = this.neighbour(id, step);
    if (
      other &&
      (await this.apply({ edit: "swapTransitions", at: this.placeOf(step > 0 ? id : other) }))
    ) {
      this.view.choose({ state: this.nameOf(id.state), transition: other.transition });
    }
  }

  /** Says so, if a transition is written in a template or a base. */
  private isCopy({ state, transition }: TransitionId): boolean {
    const origin = this.sketch.states[state]?.transitions[transition]?.origin;
    if (origin) this.studio.complain(elsewhereIs(origin));
    return Boolean(origin);
  }

  /** A free spot among a state's children, or on the canvas. */
  spotIn(parent: Card | null): Point {
    const taken = around(this.drawing.cards.filter((it) => it.parent === parent).map(extentOf));
    if (taken.width < 700) return { x: taken.x + taken.width + 110, y: taken.y + 28 };
    return { x: taken.x, y: taken.y + taken.height + 70 };
  }

  async add(at: Point, parent: Card | null): Promise<void> {
    const taken = new Set(this.sketch.states.map((state) => state.name));
    let name = "State1";
    for (let number = 2; taken.has(name); number++) name = `State${number}`;
    const places = placesWith(this.drawing.cards, name, at, parent);
    if (await this.apply({ edit: "addState", parent: parent && keyOf(parent), name }, places)) {
      this.view.choose({ state: name, isNew: true });
    }
  }

  async rename(state: string, name: string): Promise<boolean> {
    const places = [...placesOf(this.drawing.cards)];
    const renamed = new Map(places.map(([key, at]) => [key === state ? name : key, at]));
    const isDone = await this.apply({ edit: "renameState", state, name }, renamed);
    if (isDone) this.view.choose((now) => (now?.state === state ? { state: name } : now));
    return isDone;
  }

  /** With no `from`, the transition is a global one. */
  async connect(from: Card | null, to: Card): Promise<void> {
    const state = this.nameOf(from?.index ?? 0);
    const declared =
      this.sketch.states[from?.index ?? 0]?.transitions.filter(
        (it) => !it.is_statement && !it.origin,
      ) ?? [];
    const event = this.reading.events.find((it) => it.isOwn)?.written;
    const global = event === undefined ? "urgent when false" : `urgent on ${event}`;
    const finishes = declared.some((it) => it.trigger === "on FINISHED");
    const trigger = state === null ? global : finishes ? "after 1s" : "on FINISHED";
    if (await this.apply({ edit: "addTransition", state, trigger, target: keyOf(to) })) {
      const after = this.file.reading?.machines.find((it) => it.name === this.sketch.name);
      const all = after?.states[from?.index ?? 0]?.transitions ?? [];
      const transition = all.findLastIndex((it) => !it.is_statement && !it.origin);
      this.view.choose({ state, transition, isNew: true });
    }
  }

  retarget(id: TransitionId, to: Card, old: number | null): void {
    if (this.isCopy(id)) return;
    void this.apply({
      edit: "retarget",
      at: this.placeOf(id),
      target: keyOf(to),
      old: this.nameOf(old ?? 0),
    });
  }

  /** Deletes what is selected. */
  async remove(): Promise<void> {
    const { state = null, transition } = this.view.choice ?? {};
    const [places, states] = [placesOf(this.drawing.cards), this.selected];
    if (transition !== undefined) {
      const id = { state: this.indexOf(state), transition };
      if (this.isCopy(id)) return;
      if (await this.apply({ edit: "deleteTransition", at: this.placeOf(id) }))
        this.view.choose({ state });
    } else if (states.length > 0) {
      for (const state of states) places.delete(state);
      if (await this.apply({ edit: "deleteStates", states }, places)) this.view.choose(null);
    }
  }
}

function elsewhereIs({ name, file }: Origin): string {
  return `that is written in ${name}, in ${file}, where a change reaches every use of it`;
}

export function addMachine(studio: Studio, file: OpenFile, name: string): Promise<boolean> {
  return tell(studio, file, async () => {
    await file.edit(name, { edit: "addMachine", name }, file.positions);
    await studio.show(file.name, name);
  });
}

/** Renames whatever is at a place in the text. */
export function renameAt(studio: Studio, file: OpenFile, at: At, name: string): Promise<boolean> {
  const text = file.state.doc;
  return tell(studio, file, async () => {
    if (text !== file.state.doc) throw new Error("the text changed meanwhile; try again");
    await file.read();
    const before = file.reading?.machines ?? [];
    const positions = ({ reading }: Edited): Positions =>
      renamed(file.positions, before, reading.machines);
    studio.tell(elsewhere(await file.edit("", { edit: "rename", at, name }, positions)));
  });
}

/** A rename leaves each machine and state where it was in its list. */
function renamed(positions: Positions, before: Sketch[], after: Sketch[]): Positions {
  const result = new Map(positions);
  before.forEach(({ name, states }, index) => {
    const [places, now] = [positions.get(name), after[index]];
    if (!places || !now) return;
    const names = new Map(states.slice(1).map((it, at) => [it.name, now.states[at + 1]?.name]));
    result.delete(name);
    result.set(now.name, new Map([...places].map(([key, at]) => [names.get(key) ?? key, at])));
  });
  return result;
}

/** Does work on a file in its turn, and shows the reason if it fails. */
function tell(studio: Studio, file: OpenFile, work: () => Promise<void>): Promise<boolean> {
  studio.complain(null);
  const refuse = (error: unknown): boolean => {
    studio.complain(reasonOf(error));
    return false;
  };
  return file.inTurn(work).then(() => true, refuse);
}

function idAt(sketch: Sketch | undefined, [line, column]: At): [string, number] | undefined {
  for (const { name, transitions } of sketch?.states ?? []) {
    const index = transitions.findIndex(
      (it) => !it.origin && it.line === line && it.column === column,
    );
    if (index >= 0) return [name, index];
  }
}
