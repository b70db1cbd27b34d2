// What the pointer does in the graph. Hits are found by geometry and `data-` attributes, so the
// shapes stay plain pictures with no handlers.

import { type Node, type ReactFlowProps, useReactFlow } from "@xyflow/react";
import { type HTMLAttributes, type MouseEvent, useState } from "react";
import { type Card, isWithin, type TransitionId } from "./cards";
import { contains, distance, type Point } from "./geometry";
import type { GraphProps } from "./props";
import { curve } from "./routes";
import type { StateData } from "./StateNode";

interface Gestures {
  flow: ReactFlowProps<Node<StateData>>;
  frame: HTMLAttributes<HTMLDivElement>;
  drag: { moves: (card: Card) => boolean; by: Point } | null;
  /** The path of an arrow that is being drawn. */
  wire: string | null;
  dropTarget: Card | null;
}

/** Pixels that the pointer may stray in a click. */
const SLACK = 5;
/** To press these selects nothing. */
const BUTTONS = ".breakpoint-dot, .transition-dot, .force, .fold";

export function useGestures({
  drawing,
  editing,
  marks,
  onSelect,
  onFold,
  onKeyDown,
}: GraphProps): Gestures {
  const { screenToFlowPosition } = useReactFlow();
  const [drag, setDrag] = useState<Gestures["drag"]>(null);
  const [wire, setWire] = useState<string | null>(null);
  const [dropTarget, setDropTarget] = useState<Card | null>(null);

  const pointOf = (event: { clientX: number; clientY: number } | TouchEvent): Point => {
    const { clientX = 0, clientY = 0 } =
      ("clientX" in event ? event : event.changedTouches[0]) ?? {};
    return screenToFlowPosition({ x: clientX, y: clientY });
  };
  const stateAt = (point: Point, except?: Card): Card | null =>
    drawing.cards.findLast(
      (card) => card.index > 0 && contains(card, point) && !(except && isWithin(card, except)),
    ) ?? null;
  const cardOf = (target: Element): Card | undefined => {
    const id = target.closest(".react-flow__node")?.getAttribute("data-id");
    return drawing.cards.find((card) => String(card.index) === id);
  };

  /** Follows the pointer with a wire, until it is let go on a state or elsewhere. */
  const pull = (press: MouseEvent, drop: (to: Card) => void): void => {
    const [from, pressed] = [pointOf(press), { x: press.clientX, y: press.clientY }];
    const done = new AbortController();
    const listen = { signal: done.signal };
    let isPulled = false;
    const end = (): void => [done.abort(), setWire(null), setDropTarget(null)][0];
    const move = (event: PointerEvent): void => {
      isPulled ||= distance(pressed, { x: event.clientX, y: event.clientY }) > SLACK;
      if (!isPulled) return;
      const to = pointOf(event);
      const dx = to.x < from.x ? -1 : 1;
      setWire(curve({ ...from, dx, dy: 0 }, { ...to, dx: -dx, dy: 0 }).path);
      setDropTarget(stateAt(to));
    };
    const release = (event: PointerEvent): void => {
      const to = isPulled && stateAt(pointOf(event));
      end();
      if (to) drop(to);
    };
    addEventListener("pointermove", move, listen);
    addEventListener("pointerup", release, listen);
    addEventListener("pointercancel", end, listen);
    addEventListener("keydown", (event) => event.key === "Escape" && end(), listen);
  };

  const frame: Gestures["frame"] = {
    tabIndex: -1,
    onKeyDown: (event) => event.target instanceof HTMLInputElement || onKeyDown(event),
    // What is pressed is selected at once, however far the pointer then strays.
    onMouseDownCapture(event) {
      const target = event.target as Element;
      const [card, id] = [cardOf(target), transitionOf(target)];
      if (target instanceof HTMLInputElement) return;
      // A field hands in its text as it loses the focus, which must be before its form goes.
      event.currentTarget.focus({ preventScroll: true });
      if (event.button === 1 || target.closest(BUTTONS)) return;
      if (id) onSelect(id.transition < 0 ? { state: id.state } : id);
      else if (card) onSelect({ state: card.index }, event.shiftKey ? "toggling" : "keeping");
      if (!editing || event.button !== 0) return;
      const transition = id && drawing.sketch.states[id.state]?.transitions[id.transition];
      if (card && target.closest(".connector")) {
        pull(event, (to) => editing.connect(card, to));
      } else if (id && transition) {
        const old = target.closest(".tag")
          ? card?.index
          : target.closest<SVGElement>(".arrow")?.dataset.target;
        pull(event, (to) => editing.retarget(id, to, old === undefined ? null : Number(old)));
      } else return;
      // Or the canvas would pan too.
      event.stopPropagation();
    },
    onClick(event) {
      const target = event.target as Element;
      const [card, id] = [cardOf(target), transitionOf(target)];
      const state = card?.state.name;
      if (state && target.closest(".breakpoint-dot")) marks?.breaks?.toggleState(state);
      else if (id && target.closest(".transition-dot")) marks?.breaks?.toggleTransition(id);
      else if (state && target.closest(".force")) marks?.force?.(state);
      else if (state && target.closest(".fold")) onFold(state);
      else if (target.matches(".react-flow__pane")) onSelect(null);
      else if (card && target.closest(".grip") && !event.shiftKey) onSelect({ state: card.index });
    },
    onContextMenu(event) {
      const [target, at] = [event.target as Element, pointOf(event)];
      if (!editing || target instanceof HTMLInputElement) return;
      event.preventDefault();
      if (target.matches(".react-flow__pane")) onSelect(null);
      editing.offer({ x: event.clientX, y: event.clientY }, at, stateAt(at));
    },
    onDoubleClick(event) {
      const [target, point] = [event.target as Element, pointOf(event)];
      const card = target.closest(".grip") && cardOf(target);
      if (card) editing?.beginRename(card);
      else if (target.matches(".react-flow__pane")) editing?.add(point, stateAt(point));
    },
  };

  /** A parent stretches to keep its child, unless that is dropped on another state or with Alt. */
  const parentAt = (event: globalThis.MouseEvent | TouchEvent, card: Card): Card | null => {
    const under = card.index > 0 ? stateAt(pointOf(event), card) : null;
    if (editing?.companionsOf(card).length) return card.parent;
    const canHold = under?.state.kind === "state" || under?.state.kind === "parallel";
    const holder = !under || canHold ? under : under.parent;
    const isOutward = !holder || isWithin(card, holder);
    return isOutward && !event.altKey ? card.parent : holder;
  };
  const flow: Gestures["flow"] = {
    nodeDragThreshold: SLACK,
    paneDragThreshold: SLACK,
    onNodeDrag(event, { position, data: { card } }) {
      const all = [card, ...(editing?.companionsOf(card) ?? [])];
      const moves = (it: Card): boolean => all.some((moved) => isWithin(it, moved));
      setDrag({ moves, by: { x: position.x - card.x, y: position.y - card.y } });
      const parent = parentAt(event, card);
      setDropTarget(parent === card.parent ? null : parent);
    },
    onNodeDragStop(event, { position, data: { card } }) {
      setDrag(null);
      setDropTarget(null);
      editing?.move(card, position, parentAt(event, card));
    },
  };
  return { flow, frame, drag, wire, dropTarget };
}

function transitionOf(target: Element): TransitionId | null {
  const name = target.closest<SVGElement>("[data-transition]")?.dataset.transition;
  const [state, transition] = name?.split(":").map(Number) ?? [];
  return state === undefined || transition === undefined ? null : { state, transition };
}
