import { useMemo } from "react";
import type { Places } from "../document/positions";
import type { Sketch, State } from "../model";
import { type Arrow, arrowsOf } from "./arrows";
import type { Card } from "./cards";
import { layOut } from "./layout";

export interface Drawing {
  sketch: Sketch;
  cards: Card[];
  arrows: Arrow[];
}

/** Lays a machine out. Most typing only moves lines, and that is no reason to do it again. */
export function useDrawing(
  sketch: Sketch | null,
  places: Places,
  opened: readonly string[],
): Drawing | null {
  const shape = useMemo(
    () =>
      JSON.stringify(sketch?.states ?? [], (key, it: unknown) =>
        key === "line" || key === "column" ? 0 : it,
      ),
    [sketch],
  );
  const picture = useMemo(() => {
    const cards = layOut(
      { name: "", file: "", states: JSON.parse(shape) as State[] },
      places,
      opened,
    );
    return { cards, arrows: arrowsOf(cards) };
  }, [shape, places, opened]);
  return useMemo(() => sketch && { sketch, ...picture }, [sketch, picture]);
}
