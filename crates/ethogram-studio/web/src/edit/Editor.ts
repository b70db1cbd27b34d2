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
import type { Edit, Reading, Sketch } from "../model";
import { reasonOf } from "../server";
import { elsewhere, remarkOn } from "./remarks";

/** What is selected. It goes by name, as indices change with each edit. */
export interface Choice {
  /** `null` is the machine. */
  state: string | null;
  transition?: number;
  /** It was just made, so its first field takes the keyboard. */
  isNew?: boolean;
}

export interface View {
  choice: Choice | null;
  choose: Dispatch<SetStateAction<Choice | null>>;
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
      if (!this.stillMeans(edit)) throw new Error("the text changed meanwhile; try again");
      const positions = this.positionsWith(places);
      const edited = await file.edit(this.sketch.name, edit, positions);
      studio.tell(remarkOn(edit, this.sketch, edited));
    });
  }

  /** A place in the text is good only for as long as the same transition is there. */
  private stillMeans(edit: Edit): boolean {
    if (!("at" in edit)) return true;
    const now = this.file.reading?.machines.find((it) => it.name === this.sketch.name);
    return String(idAt(now, edit.at)) === String(idAt(this.sketch, edit.at));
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
    const places = placesWith(this.drawing.cards, keyOf(card), to, parent);
    if (parent === card.parent) return this.place(places);
    void this.apply(
      { edit: "nestState", state: keyOf(card), parent: parent && keyOf(parent) },
      places,
    );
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
    if (isDone)
      this.view.choose((now) =>
        now?.state === state ? { ...now, state: name, isNew: false } : now,
      );
    return isDone;
  }

  /** With no `from`, the transition is a global one. */
  async connect(from: Card | null, to: Card): Promise<void> {
    const state = this.nameOf(from?.index ?? 0);
    const declared =
      this.sketch.states[from?.index ?? 0]?.transitions.filter((it) => !it.is_statement) ?? [];
    const event = this.reading.events.find((it) => it.isOwn)?.written;
    const global = event === undefined ? "urgent when false" : `urgent on ${event}`;
    const finishes = declared.some((it) => it.trigger === "on FINISHED");
    const trigger = state === null ? global : finishes ? "after 1s" : "on FINISHED";
    if (await this.apply({ edit: "addTransition", state, trigger, target: keyOf(to) })) {
      this.view.choose({ state, transition: declared.length, isNew: true });
    }
  }

  retarget(id: TransitionId, to: Card, old: number | null): void {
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
    const places = placesOf(this.drawing.cards);
    if (transition !== undefined) {
      const at = this.placeOf({ state: this.cardOf(state)?.index ?? 0, transition });
      if (await this.apply({ edit: "deleteTransition", at })) this.view.choose({ state });
    } else if (state !== null) {
      places.delete(state);
      if (await this.apply({ edit: "deleteState", state }, places)) this.view.choose(null);
    }
  }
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
    studio.tell(elsewhere(await file.edit("", { edit: "rename", at, name }, file.positions)));
  });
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
    const index = transitions.findIndex((it) => it.line === line && it.column === column);
    if (index >= 0) return [name, index];
  }
}
