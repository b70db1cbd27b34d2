// What the debugger adds to the page.

import type { ReactNode } from "react";
import type { Studio } from "../document/Studio";
import type { Marks } from "../graph/Graph";
import type { Sketch } from "../model";
import type { WaitingLine } from "../text/waiting";

export interface DebugView {
  /** In the middle of the top bar. */
  toolbar?: ReactNode;
  /** A column at the right. */
  panel?: ReactNode;
  /** Across the bottom. */
  timeline?: ReactNode;
  /** Over the graph's canvas, to be placed absolutely. */
  overlay?: ReactNode;
  marks?: Marks;
  /** Lines of the open file. */
  waiting?: readonly WaitingLine[];
  /** A machine to show, view only, in place of the open file's. */
  sketch?: Sketch;
}

export const useDebugView: (studio: Studio) => DebugView = () => ({});
