// The stage on a canvas. The pointer is its cursor, and while it has the focus, keys are its buttons.

import { type KeyboardEvent, type MouseEvent, type ReactNode, useEffect, useRef } from "react";
import { Camera, type Point } from "./Camera";
import type { Picture } from "../model";
import { bodiesOf, paint } from "./paint";
import type { Session } from "./Session";

/** A click picks a body that is no more pixels away than this. */
const REACH = 12;
/** A press that moves by more pixels than this is a pan, and no click. */
const SLACK = 5;

interface Props {
  session: Session;
  picture: Picture | null;
}

export function Stage({ session, picture }: Props): ReactNode {
  const canvas = useRef<HTMLCanvasElement>(null);
  const camera = useRef(new Camera()).current;
  const keys = useRef(new Set<string>()).current;
  const panned = useRef(0);
  const draw = useRef<() => void>(null);

  useEffect(() => {
    draw.current = () => canvas.current && paint(canvas.current, camera, picture);
    draw.current();
  }, [camera, picture]);

  // A paused stage must still follow its size and the theme.
  useEffect(() => {
    const again = (): void => void draw.current?.();
    const [resize, theme] = [new ResizeObserver(again), new MutationObserver(again)];
    const scheme = matchMedia("(prefers-color-scheme: dark)");
    if (canvas.current) resize.observe(canvas.current);
    theme.observe(document.documentElement, { attributes: true });
    scheme.addEventListener("change", again);
    return () => {
      resize.disconnect();
      theme.disconnect();
      scheme.removeEventListener("change", again);
    };
  }, []);

  const pointOf = ({ nativeEvent }: MouseEvent): Point =>
    camera.toStage([nativeEvent.offsetX, nativeEvent.offsetY]);

  const pick = ([x, y]: Point): void => {
    let [nearest, least] = ["", REACH / camera.scale];
    for (const body of picture?.crowds.flatMap(([, bodies]) => bodiesOf(bodies)) ?? []) {
      const distance = Math.hypot(body.at[0] - x, body.at[1] - y) - body.radius;
      if (distance < least) [nearest, least] = [body.id, distance];
    }
    if (nearest) session.lookAt({ agent: nearest });
  };

  const release = (name: string): void => {
    if (keys.delete(name)) session.control({ release: name });
  };

  return (
    <canvas
      ref={canvas}
      tabIndex={0}
      aria-label="The stage. Click an agent to pick it, right-click to aim, and press keys for buttons."
      onPointerDown={() => (panned.current = 0)}
      onClick={(event) => panned.current <= SLACK && pick(pointOf(event))}
      onDoubleClick={() => {
        camera.reset();
        draw.current?.();
      }}
      onContextMenu={(event) => {
        event.preventDefault();
        session.control({ aim: pointOf(event) });
      }}
      onPointerMove={(event) => {
        if (event.buttons !== 1) return session.control({ cursor: pointOf(event) });
        panned.current += Math.hypot(event.movementX, event.movementY);
        camera.pan(event.movementX, event.movementY);
        draw.current?.();
      }}
      onWheel={(event) => {
        camera.zoom(pointOf(event), Math.exp(-event.deltaY / 500));
        draw.current?.();
      }}
      onKeyDown={(event) => {
        const isThePages = /^(Tab|F\d+)$/.test(event.key);
        if (event.ctrlKey || event.metaKey || event.altKey || isThePages) return;
        event.preventDefault();
        if (!event.repeat) session.control({ press: buttonOf(event) });
        keys.add(buttonOf(event));
      }}
      onKeyUp={(event) => release(buttonOf(event))}
      onBlur={() => keys.forEach(release)}
    />
  );
}

function buttonOf({ key }: KeyboardEvent): string {
  return key === " " ? "space" : key.toLowerCase().replace(/^arrow/, "");
}
