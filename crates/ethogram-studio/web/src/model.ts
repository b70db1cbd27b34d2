// What the server sends. Each type mirrors one of the same name in Rust.

/** A machine. States refer to each other by index, and the machine itself is at 0. */
export interface Sketch {
  name: string;
  file: string;
  states: State[];
}

export type StateKind = "state" | "parallel" | "final" | "history" | "deep history";

export interface State {
  name: string;
  kind: StateKind;
  parent: number | null;
  line: number;
  initial: number[];
  transitions: Transition[];
}

export interface Transition {
  trigger: string;
  operation: "goto" | "push" | "pop" | "clear stack" | null;
  targets: number[];
  restarts: boolean;
  is_statement: boolean;
  line: number;
  column: number;
}

export interface Problem {
  isError: boolean;
  code: string;
  message: string;
  help: string | null;
  place: [file: string, line: number, column: number] | null;
}

export interface Signature {
  name: string;
  written: string;
  fields: [name: string, type: string][];
  /** A call with a zero for each field. */
  sample: string;
  isAction: boolean;
  isOwn: boolean;
}

export type Highlight = [from: number, to: number, name: string];

export type At = [line: number, column: number];

/** Of a declared transition. A `when` has no guard. */
export interface Parts {
  at: At;
  isUrgent: boolean;
  trigger: string;
  guard: string | null;
}

export type Mode = "instant" | "timed" | "everyTick";

export interface Actions {
  machine: string;
  state: string | null;
  isSequence: boolean;
  /** One with no mode is more than a call. */
  list: { mode: Mode | null; call: string; line: number }[];
}

export type Sort = "event" | "function" | "action";

/** A `state` or `parent` of `null` is the machine itself. */
export type Edit =
  | { edit: "addMachine" | "deleteEvent"; name: string }
  | { edit: "declare"; sort: Sort; name: string; fields: string }
  | { edit: "addState"; parent: string | null; name: string }
  | { edit: "renameState"; state: string; name: string }
  | { edit: "setKind"; state: string; kind: string }
  | { edit: "setInitial" | "deleteState"; state: string }
  | { edit: "nestState"; state: string; parent: string | null }
  | { edit: "addTransition"; state: string | null; trigger: string; target: string }
  | { edit: "retarget"; at: At; target: string; old: string | null }
  | { edit: "setTrigger"; at: At; trigger: string }
  | { edit: "setGuard"; at: At; guard: string }
  | { edit: "setUrgent"; at: At; urgent: boolean }
  | { edit: "deleteTransition"; at: At }
  | { edit: "addAction"; state: string | null; mode: Mode; call: string }
  | { edit: "setAction"; state: string | null; index: number; mode: Mode; call: string }
  | { edit: "swapActions" | "removeAction"; state: string | null; index: number };

export interface Edited {
  text: string;
  reading: Reading;
  others: Record<string, string>;
  scenes: string[];
}

export interface Reading {
  machines: Sketch[];
  problems: Problem[];
  highlights: Highlight[];
  events: Signature[];
  externs: Signature[];
  transitions: Parts[];
  actions: Actions[];
}

export interface Listing {
  machines: string[];
  scenes: string[];
}

export interface Opened {
  text: string;
  version: string | null;
}
