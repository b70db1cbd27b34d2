// The way that an arrow takes: one curve if nothing is in the way, or else the shortest line round
// the corners of what is, with its bends rounded. It works for any places, not only automatic ones.

import {
  around,
  type Box,
  contains,
  crosses,
  distance,
  grown,
  overlaps,
  type Point,
  toward,
} from "./geometry";

/** A point on a card's border, and the direction that leads away from the card. */
export interface End extends Point {
  dx: number;
  dy: number;
}

export interface Route {
  path: string;
  points: Point[];
}

export const ARROWHEAD = 8;
/** The least room between an arrow and a card that it passes. */
const CLEARANCE = 4;
const ROUNDING = 30;
/** A search that has met this many cards gives up, and the arrow crosses the rest. */
const MOST_OBSTACLES = 24;

export const ahead = (end: End, by: number): Point => ({
  x: end.x + end.dx * by,
  y: end.y + end.dy * by,
});
const written = ({ x, y }: Point): string => `${x.toFixed(1)} ${y.toFixed(1)}`;

export function curve(start: End, end: End): Route {
  const tip = ahead(end, ARROWHEAD);
  const reach = (from: End): number => {
    const along = Math.abs(from.dx ? tip.x - start.x : tip.y - start.y);
    return Math.min(140, Math.max(26, along / 2, distance(start, tip) / 5));
  };
  const [a, b] = [ahead(start, reach(start)), ahead(end, ARROWHEAD + reach(end))];
  const points = Array.from({ length: 15 }, (_, step) => {
    const [t, u] = [(step + 1) / 16, 1 - (step + 1) / 16];
    const mix = (axis: "x" | "y"): number =>
      u ** 3 * start[axis] + 3 * u * u * t * a[axis] + 3 * u * t * t * b[axis] + t ** 3 * tip[axis];
    return { x: mix("x"), y: mix("y") };
  });
  return { path: `M${written(start)}C${[a, b, tip].map(written).join(" ")}`, points };
}

export function isClear({ points }: Route, obstacles: Box[]): boolean {
  const bounds = grown(around(points), CLEARANCE);
  const near = obstacles.filter((box) => overlaps(box, bounds)).map((box) => grown(box, CLEARANCE));
  return blocking(near, points.slice(1, -1)).length === 0;
}

/** Arrows with different `lane`s keep different distances, so they do not hide each other. */
export function route(start: End, end: End, obstacles: Box[], lane: number): Route {
  const direct = curve(start, end);
  if (isClear(direct, obstacles)) return direct;
  const solid = obstacles.map((box) => grown(box, CLEARANCE));

  const margin = 9 + (lane % 4) * 4;
  const [first, last] = [ahead(start, CLEARANCE + margin), ahead(end, CLEARANCE + margin + 8)];
  const passable = solid.filter((box) => !contains(box, first) && !contains(box, last));
  // Only what a way has run into is searched, which is little even in a large machine.
  const met: Box[] = [];
  let way = [first, last];
  while (met.length < MOST_OBSTACLES) {
    const found = blocking(passable, way);
    if (found.length === 0) break;
    met.push(...found.slice(0, MOST_OBSTACLES));
    const corners = met.flatMap((box) => cornersOf(grown(box, margin)));
    const better = shortest(first, last, corners, met);
    if (!better) return direct;
    way = better;
  }
  const points = [start, ...way, ahead(end, ARROWHEAD)];
  return { path: rounded(points), points };
}

function blocking(boxes: Box[], way: Point[]): Box[] {
  return boxes.filter((box) => way.some((to, index) => crosses(box, way[index - 1] ?? to, to)));
}

function cornersOf({ x, y, width, height }: Box): Point[] {
  return [x, x + width].flatMap((x) => [y, y + height].map((y) => ({ x, y })));
}

/** A* over the corners that can see each other. */
function shortest(from: Point, to: Point, corners: Point[], boxes: Box[]): Point[] | null {
  interface Stop {
    point: Point;
    cost: number;
    left: number;
    before: Stop | null;
  }
  const stop = (point: Point, cost: number): Stop => ({
    point,
    cost,
    left: distance(point, to),
    before: null,
  });
  const open = new Set([stop(from, 0), ...[to, ...corners].map((point) => stop(point, Infinity))]);
  for (;;) {
    let here: Stop | null = null;
    for (const it of open) if (!here || it.cost + it.left < here.cost + here.left) here = it;
    if (!here || here.cost === Infinity) return null;
    if (here.point === to) {
      const way: Point[] = [];
      for (let it: Stop | null = here; it; it = it.before) way.unshift(it.point);
      return way;
    }
    open.delete(here);
    const { point } = here;
    for (const next of open) {
      // Each bend costs a little, so that a way does not wriggle to save a pixel.
      const cost = here.cost + distance(point, next.point) + 12;
      if (cost < next.cost && !boxes.some((box) => crosses(box, point, next.point))) {
        [next.cost, next.before] = [cost, here];
      }
    }
  }
}

function rounded(points: Point[]): string {
  const parts = points.map((corner, index) => {
    const [before, after] = [points[index - 1], points[index + 1]];
    if (!before || !after) return (before ? "L" : "M") + written(corner);
    const cut = (other: Point, isEnd: boolean): Point =>
      toward(corner, other, Math.min(ROUNDING, distance(corner, other) / (isEnd ? 1 : 2)));
    const [from, to] = [cut(before, index === 1), cut(after, index === points.length - 2)];
    return `L${written(from)}Q${written(corner)} ${written(to)}`;
  });
  return parts.join("");
}
