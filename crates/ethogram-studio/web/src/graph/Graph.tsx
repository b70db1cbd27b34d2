// A machine on a canvas. React Flow pans, zooms and drags; the places and arrows are our own.

import {
  Background,
  Controls,
  MiniMap,
  type Node,
  ReactFlow,
  ReactFlowProvider,
  ViewportPortal,
} from "@xyflow/react";
import { type ReactNode, useMemo } from "react";
import { type Arrow, stretched } from "./arrows";
import { useGestures } from "./gestures";
import type { GraphProps } from "./props";
import { ArrowShape, classes, nameOf } from "./shapes";
import { type StateData, StateNode } from "./StateNode";
import { useFraming } from "./framing";
import "@xyflow/react/dist/style.css";
import "./graph.css";

const NODE_TYPES = { state: StateNode };
/** A machine with more states than this gets a map. */
const FEW = 24;

export function Graph(props: GraphProps): ReactNode {
  return (
    <ReactFlowProvider>
      <Canvas {...props} />
    </ReactFlowProvider>
  );
}

function Canvas(props: GraphProps): ReactNode {
  const { drawing, marks, selection, editing } = props;
  const { breaks, taken } = marks ?? {};
  const { flow, frame, drag, wire, dropTarget } = useGestures(props);
  const { holder, fit } = useFraming(drawing, props.framing);
  const selected =
    selection?.transition === undefined ? undefined : nameOf({ transition: 0, ...selection });

  const nodes = drawing.cards.map((card): Node<StateData> => {
    const { index, state, width, height } = card;
    const by = drag?.moves(card) ? drag.by : null;
    const own = [...card.rows, ...card.tags].flatMap(({ id }) => (id ? nameOf(id) : []));
    const data = {
      card,
      marks: classes({
        selected: (selection?.state === index && !selected) || props.also.includes(state.name),
        active: index > 0 && marks?.active.has(state.name),
        paused: index > 0 && marks?.paused.has(state.name),
        breakpoint: index > 0 && marks?.breaks?.states.has(state.name),
        "drop-target": dropTarget === card,
      }),
      selected: own.find((it) => it === selected),
      canConnect: !!editing && (state.kind === "state" || state.kind === "parallel"),
      breaks: breaks && ` ${own.filter((it) => breaks.transitions.has(it)).join(" ")} `,
      taken: own.find((it) => it === taken),
      canForce: !!marks?.force,
    };
    const position = { x: card.x + (by?.x ?? 0), y: card.y + (by?.y ?? 0) };
    const size = { width, height, measured: { width, height } };
    const zIndex = card.depth + (by ? 100 : 0);
    return {
      id: String(index),
      type: "state",
      data,
      position,
      zIndex,
      dragHandle: ".grip",
      ...size,
    };
  });

  const arrows = useMemo(() => {
    const emphasis = ({ from, to, row }: Arrow): string => {
      if (nameOf(row.id) === taken) return "taken";
      if (!selection || selection.state === 0) return "";
      const touches = from.index === selection.state || to.index === selection.state;
      return (selected ? nameOf(row.id) === selected : touches) ? "strong" : "faint";
    };
    return drawing.arrows.map((arrow, key) => {
      const shown = drag ? stretched(arrow, drag.moves, drag.by) : arrow;
      return <ArrowShape key={key} arrow={shown} emphasis={emphasis(arrow)} />;
    });
  }, [drawing, drag, selection, selected, taken]);

  return (
    <div className={classes({ graph: true, editable: editing })} ref={holder} {...frame}>
      <ReactFlow
        nodes={nodes}
        nodeTypes={NODE_TYPES}
        nodesDraggable={!!editing}
        nodesFocusable={false}
        elementsSelectable={false}
        deleteKeyCode={null}
        selectionKeyCode={null}
        panActivationKeyCode={null}
        zoomOnDoubleClick={false}
        minZoom={0.05}
        maxZoom={2}
        attributionPosition="bottom-center"
        {...flow}
      >
        <Background gap={20} />
        <Controls showInteractive={false} onFitView={fit} />
        {drawing.cards.length > FEW && <MiniMap pannable zoomable />}
        <ViewportPortal>
          <svg className="arrows">
            {arrows}
            {wire && <path className="wire" d={wire} />}
          </svg>
          {props.children}
        </ViewportPortal>
      </ReactFlow>
    </div>
  );
}
