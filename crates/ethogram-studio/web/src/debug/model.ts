// What `api/session` takes and gives. The `View` and the `Catalogue` are those of the game's protocol.

import type { Sketch } from "../model";

export type Point = [x: number, y: number];

export interface Line {
  file: string;
  line: number;
}

export interface Wait {
  kind: string;
  label: string | null;
  source: string | null;
  subject: string | null;
  place: Line;
  left: string | null;
  locals: [name: string, value: string][];
}

export interface RunningState {
  name: string;
  depth: number;
  place: Line;
  elapsed: string;
  waits: Wait[];
}

export interface Field {
  name: string;
  type: string;
  variants: string[];
}

export interface Variable extends Field {
  value: string;
}

export interface Inspection {
  id: string;
  name: string;
  machine: string;
  group: string;
  status: string;
  fault: string | null;
  active: RunningState[];
  paused: RunningState[][];
  variables: Variable[];
  mail: { kind: string; text: string; party: string | null; left: string | null }[];
  unlisted_mail: number;
}

export interface Entry {
  number: number;
  tick: number;
  agent: string;
  name: string;
  kind: string;
  state: string | null;
  text: string;
  cause: string | null;
  place: Line | null;
}

export interface View {
  tick: number;
  time: string;
  population: number;
  is_crowd: boolean;
  matches: number;
  agents: { id: string; name: string; machine: string; status: string; states: string }[];
  census: [machine: string, state: string, agents: number][];
  inspected: Inspection | null;
  timeline: Entry[];
}

export interface Catalogue {
  revision: string;
  machines: Sketch[];
  /** For each of the machines' files that is among the open ones, its name there. */
  files: Record<string, string>;
  events: { name: string; fields: Field[] }[];
}

export interface Picture {
  bounds: [Point, Point];
  areas: { kind: "wall" | "volume" | "water"; name: string; corners: [Point, Point] }[];
  /** Each body is its id, x, y and radius, the last three in hundredths. */
  crowds: [machine: string, bodies: string][];
  labels: { at: Point; radius: number; name: string; state: string | null }[];
  focus: {
    at: Point;
    radius: number;
    sight: number;
    cone: [facing: Point, angle: number] | null;
    path: Point[];
  } | null;
  projectiles: [position: Point, velocity: Point][];
  cursor: Point | null;
  aim: Point | null;
}

export interface Choice {
  file: string;
  machine: string | null;
}

export interface Run {
  choice: Choice;
  isPlaying: boolean;
  first: number;
  last: number;
  bytes: number;
  stop: Entry | null;
  answers: Variable[];
  picture: Picture | null;
}

export interface Notice {
  tone: "plain" | "bad";
  title: string;
  details: string;
}

export interface Frame {
  mode: "idle" | "run" | "attached";
  view?: View;
  /** Why there is no view. */
  silence?: string;
  catalogue?: Catalogue | null;
  run?: Run;
  game?: string;
  notice?: Notice | null;
}

export interface Look {
  agent: string | null;
  search: string;
  alone: boolean;
  until: number | null;
}

export type Control =
  | { press: string }
  | { release: string }
  | { cursor: Point }
  | { aim: Point }
  | "action"
  | "pause"
  | "resume"
  | "save"
  | "load"
  | "restart";

export type Command =
  | { start: Choice }
  | { attach: string }
  | { tell: { ask: "send"; agent: string | null; event: string; payload: string[] } }
  | { tell: { ask: "set"; agent: string; variable: string; value: string } }
  | { play: number }
  | { seek: number }
  | { controls: Control[] }
  | { answer: { name: string; value: string } }
  | "stop"
  | "reload"
  | "pause"
  | "step";
