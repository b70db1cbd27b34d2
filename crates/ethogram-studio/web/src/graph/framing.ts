// Fits the view to the machine, tags and arrows included, which React Flow knows nothing of.

import { getViewportForBounds, useReactFlow } from "@xyflow/react";
import { type RefObject, useEffect, useEffectEvent, useRef } from "react";
import { extentOf } from "./cards";
import { around, type Box, grown } from "./geometry";
import type { Drawing } from "./drawing";

export function boundsOf({ cards, arrows }: Drawing): Box {
  return grown(around([...cards.map(extentOf), ...arrows.map((arrow) => arrow.bounds)]), 24);
}

export function useFraming(
  drawing: Drawing,
  framing: string,
): { holder: RefObject<HTMLDivElement | null>; fit: () => void } {
  const holder = useRef<HTMLDivElement>(null);
  const flow = useReactFlow();
  /** The view as it was last fitted. Once the user has moved it, it is theirs. */
  const fitted = useRef("");
  const view = (): string => JSON.stringify(flow.getViewport());

  const fit = (): void => {
    if (!holder.current?.clientWidth) return;
    const { clientWidth, clientHeight } = holder.current;
    const viewport = getViewportForBounds(boundsOf(drawing), clientWidth, clientHeight, 0.05, 1.1, {
      top: "44px",
      bottom: "12px",
      x: "12px",
    });
    void flow.setViewport(viewport).then(() => (fitted.current = view()));
  };
  const reframe = useEffectEvent(fit);
  const follow = useEffectEvent(() => fitted.current === view() && fit());

  const isReady = flow.viewportInitialized;
  useEffect(() => {
    if (!isReady || !holder.current) return;
    reframe();
    const observer = new ResizeObserver(() => follow());
    observer.observe(holder.current);
    return () => observer.disconnect();
  }, [framing, isReady]);
  return { holder, fit };
}
