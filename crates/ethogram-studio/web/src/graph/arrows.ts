// Where each arrow leaves its row and meets its target.

import { type Card, extentOf, HEADER, isWithin, type Row } from "./cards";
import { ahead, curve, type End, isClear, route } from "./routes";
import { around, type Box, crosses, distance, type Point } from "./geometry";

export interface Arrow {
  from: Card;
  to: Card;
  row: Row;
  start: End;
  end: End;
  /** In SVG's notation. */
  path: string;
  bounds: Box;
}

export function arrowsOf(cards: readonly Card[]): Arrow[] {
  const byIndex = new Map(cards.map((card) => [card.index, card]));
  const extents = new Map(cards.map((card) => [card, extentOf(card)]));
  const arrivals = new Map<string, number>();
  const arrows = cards.flatMap((from) =>
    from.rows.flatMap((row) =>
      row.targets.flatMap((target) => {
        const to = byIndex.get(target);
        if (!to) return [];
        const obstacles = obstaclesFor(from, to, extents);
        const crowd = (end: End): number => arrivals.get(sideOf(to, end)) ?? 0;
        const { start, end } = nearestEnds(from, row, to, obstacles, crowd);
        arrivals.set(sideOf(to, end), crowd(end) + 1);
        return { from, to, row, obstacles, start, end };
      }),
    ),
  );
  spread(arrows);
  return arrows.map(({ obstacles, ...arrow }, index) => {
    const { path, points } = route(arrow.start, arrow.end, obstacles, index);
    return { ...arrow, path, bounds: around(points) };
  });
}

/** The arrow while one of its ends is being dragged: quick, and blind to what is in the way. */
export function stretched(arrow: Arrow, isMoved: (card: Card) => boolean, by: Point): Arrow {
  if (!isMoved(arrow.from) && !isMoved(arrow.to)) return arrow;
  const move = (end: End, card: Card): End =>
    isMoved(card) ? { ...end, x: end.x + by.x, y: end.y + by.y } : end;
  const [start, end] = [move(arrow.start, arrow.from), move(arrow.end, arrow.to)];
  return { ...arrow, start, end, path: curve(start, end).path };
}

function nearestEnds(
  from: Card,
  row: Row,
  to: Card,
  obstacles: Box[],
  crowd: (end: End) => number,
): { start: End; end: End } {
  const y = from.y + row.top + row.height / 2;
  const isInward = from !== to && isWithin(to, from);
  const starts: End[] = isInward
    ? [{ x: from.x + from.head.width, y, dx: 1, dy: 0 }]
    : [
        { x: from.x + from.width, y, dx: 1, dy: 0 },
        { x: from.x, y, dx: -1, dy: 0 },
      ];
  const ends: End[] = [
    { x: to.x + to.width, y: to.y + HEADER / 2, dx: 1, dy: 0 },
    { x: to.x, y: to.y + HEADER / 2, dx: -1, dy: 0 },
  ];
  if (!isWithin(from, to)) {
    const x = to.x + to.width / 2;
    const clearOfTags = to.x + Math.max(0, ...to.tags.map((tag) => tag.width)) + 24;
    if (clearOfTags < x) ends.push({ x, y: to.y, dx: 0, dy: -1 });
    ends.push({ x, y: to.y + to.height, dx: 0, dy: 1 });
  }
  const isCramped = (end: End): boolean =>
    obstacles.some((box) => crosses(box, ahead(end, 1), ahead(end, end.dx ? 28 : 44)));
  const pairs = starts.flatMap((start) =>
    ends.map((end) => {
      const length = distance(ahead(start, 40), ahead(end, 40)) + (end.dx ? 0 : 50);
      const detour = isClear(curve(start, end), obstacles) ? 0 : 90;
      // A header has room for three arrowheads.
      const squeeze = end.dx && crowd(end) >= 3 ? 300 : 0;
      const cost =
        length + detour + squeeze + (isCramped(start) ? 600 : 0) + (isCramped(end) ? 600 : 0);
      return { start, end: { ...end }, cost };
    }),
  );
  const { start, end } = pairs.reduce((best, pair) => (pair.cost < best.cost ? pair : best));
  return { start, end };
}

function sideOf(card: Card, { dx, dy }: End): string {
  return [card.index, dx, dy].join();
}

/** Arrows that meet one side of a card share it out, in the order in which they come. */
function spread(arrows: Pick<Arrow, "to" | "start" | "end">[]): void {
  const sides = new Map<string, typeof arrows>();
  for (const arrow of arrows) {
    const side = sideOf(arrow.to, arrow.end);
    sides.set(side, [...(sides.get(side) ?? []), arrow]);
  }
  for (const side of sides.values()) {
    const along = side[0]?.end.dx === 0 ? "x" : "y";
    side.sort((a, b) => a.start[along] - b.start[along]);
    side.forEach(({ to, end }, index) => {
      const room = along === "x" ? to.width - 24 : HEADER;
      end[along] += (index - (side.length - 1) / 2) * Math.min(16, room / side.length);
    });
  }
}

/** An arrow may cross the states that hold its ends, but not their words. */
function obstaclesFor(from: Card, to: Card, extents: Map<Card, Box>): Box[] {
  const holders = new Set<Card | null>([null]);
  for (const end of [from, to]) for (let it = end.parent; it; it = it.parent) holders.add(it);
  const obstacles: Box[] = [];
  for (const [card, extent] of extents) {
    if (holders.has(card)) {
      const width = Math.max(card.head.width, ...card.tags.map((tag) => tag.width));
      obstacles.push({ ...extent, width, height: card.y - extent.y + card.head.height });
    } else if (holders.has(card.parent)) {
      obstacles.push(card);
      const width = Math.max(0, ...card.tags.map((tag) => tag.width));
      if (width > 0) obstacles.push({ ...extent, width, height: card.y - extent.y });
    }
  }
  return obstacles;
}
