// A card on the canvas, with what only the page shows: marks, and things to press.

import { memo, type ReactNode } from "react";
import type { Node, NodeProps } from "@xyflow/react";
import { type Card, TAG } from "./cards";
import { CardShape, classes, nameOf } from "./shapes";

export type StateData = {
  card: Card;
  /** Class names, such as `active` and `selected`. */
  marks: string;
  selected: string | undefined;
  canConnect: boolean;
  /** The transitions that have a break, between spaces. With none, it has no dots. */
  breaks: string | undefined;
  taken: string | undefined;
  canForce: boolean;
};

/** A break needs a change of state, so a transition that stays has no dot. */
function TransitionDots({ card, breaks }: { card: Card; breaks: string }): ReactNode {
  const dots = [
    ...card.rows
      .filter((row) => row.effect !== "stay" && row.id.transition >= 0)
      .map(({ id, top }) => ({ id, cx: 6.5, cy: top + 12 })),
    ...card.tags.flatMap(({ id, width }, level) =>
      id ? { id, cx: width + 6, cy: 5.5 - (level + 1) * TAG } : [],
    ),
  ];
  return dots.map(({ id, ...centre }, index) => (
    <circle
      key={index}
      className={classes({
        "transition-dot nodrag": true,
        set: breaks.includes(` ${nameOf(id)} `),
      })}
      data-transition={nameOf(id)}
      r={4}
      {...centre}
    >
      <title>Break on this transition</title>
    </circle>
  ));
}

function Drawn(props: StateData): ReactNode {
  const { card, marks, selected, taken, canConnect, breaks, canForce } = props;
  const { width, height, index, state } = card;
  return (
    <svg
      className={`state ${marks}`}
      {...{ width, height }}
      data-state={index > 0 ? state.name : undefined}
    >
      <CardShape {...{ card, selected, taken }} />
      {breaks !== undefined && <TransitionDots {...{ card, breaks }} />}
      {canForce && index > 0 && (
        <g className="force nodrag" transform={`translate(${width - 20} 2)`}>
          <title>Force the picked agent into this state</title>
          <circle r={7} />
          <path d="M-2 -3.5l5.5 3.5l-5.5 3.5z" />
        </g>
      )}
      {breaks !== undefined && index > 0 && (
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
