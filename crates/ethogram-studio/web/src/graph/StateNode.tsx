// A card on the canvas, with what only the page shows: marks, and things to press.

import { memo, type ReactNode } from "react";
import type { Node, NodeProps } from "@xyflow/react";
import { type Card } from "./cards";
import { CardShape } from "./shapes";

export type StateData = {
  card: Card;
  /** Class names, such as `active` and `selected`. */
  marks: string;
  selected: string | undefined;
  canConnect: boolean;
  canBreak: boolean;
};

function Drawn({ card, marks, selected, canConnect, canBreak }: StateData): ReactNode {
  const { width, height, index, state } = card;
  return (
    <svg
      className={`state ${marks}`}
      {...{ width, height }}
      data-state={index > 0 ? state.name : undefined}
    >
      <CardShape card={card} selected={selected} />
      {canBreak && index > 0 && (
        <circle className="breakpoint-dot nodrag" cx={width - 2} cy={2} r={6}>
          <title>Break on entering this state</title>
        </circle>
      )}
      {canConnect && (
        <g className="connector nodrag nopan" transform={`translate(${width - 18} ${height + 3})`}>
          <title>Drag to a state to add a transition</title>
          <circle r={8} />
          <path d="M-4 0h8M0 -4v8" />
        </g>
      )}
    </svg>
  );
}

/** A running game marks states many times a second, and only those that change are drawn again. */
const Remembered = memo(Drawn);

export function StateNode({ data }: NodeProps<Node<StateData>>): ReactNode {
  return <Remembered {...data} />;
}
