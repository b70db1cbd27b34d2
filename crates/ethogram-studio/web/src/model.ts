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
  isStatement: boolean;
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
  isAction: boolean;
  isOwn: boolean;
}

export type Highlight = [from: number, to: number, name: string];

export interface Reading {
  machines: Sketch[];
  problems: Problem[];
  highlights: Highlight[];
  events: Signature[];
  externs: Signature[];
}

export interface Listing {
  machines: string[];
  scenes: string[];
}

export interface Opened {
  text: string;
  version: string | null;
}
