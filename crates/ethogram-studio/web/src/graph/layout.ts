// Gives each card its place. The children of each state are laid out on their own, innermost first,
// so a nested state is a plain box to its siblings.

import type { Place, Places } from "../document/positions";
import type { Sketch } from "../model";
import { arrange, type Link } from "./arrange";
import { type Card, cardsOf, extentOf, HEADER } from "./cards";
import { around, grown, overlaps, type Point } from "./geometry";

/** Between a state's border and its children: room for their arrows. */
const PADDING = { x: 36, y: 22 };
/** The least room between two cards. */
const GAP = 16;

export function layOut(sketch: Sketch, places: Places, opened: readonly string[]): Card[] {
  const cards = cardsOf(sketch, opened);
  const links = linksOf(cards);
  for (const card of cards.filter((it) => it.children.length > 0).reverse()) {
    place(card.children, links.get(card) ?? [], places);
    const inside = around(card.children.map(extentOf));
    for (const child of card.children)
      [child.x, child.y] = [child.x - inside.x, child.y - inside.y];
    card.width = Math.max(card.head.width, inside.width + 2 * PADDING.x);
    card.height = card.head.height + inside.height + 2 * PADDING.y;
  }
  const outermost = cards.filter((card) => !card.parent);
  place(outermost, links.get(null) ?? [], places);
  for (const card of cards) {
    const origin = insideOf(card.parent);
    [card.x, card.y] = [Math.round(card.x + origin.x), Math.round(card.y + origin.y)];
  }
  return cards;
}

/** The point from which the places of a state's children count. */
function insideOf(parent: Card | null): Point {
  if (!parent) return { x: 0, y: 0 };
  return { x: parent.x + PADDING.x, y: parent.y + parent.head.height + PADDING.y };
}

/** The machine's own card has the empty name, which no state can. */
export function keyOf(card: Card): string {
  return card.index === 0 ? "" : card.state.name;
}

/** The places that keep every card where it is now. */
export function placesOf(cards: readonly Card[]): Map<string, Place> {
  return new Map(
    cards.map((card) => {
      const origin = insideOf(card.parent);
      return [keyOf(card), [Math.round(card.x - origin.x), Math.round(card.y - origin.y)]];
    }),
  );
}

/** The same, with a state put at a point in a parent, and some siblings moved along. The states around it stretch or shrink. */
export function placesWith(
  cards: readonly Card[],
  key: string,
  at: Point,
  parent: Card | null,
  along: readonly Card[] = [],
): Places {
  const places = placesOf(cards);
  const moved = cards.find((card) => keyOf(card) === key);
  for (const other of along.map(keyOf)) {
    const [x = 0, y = 0] = places.get(other) ?? [];
    if (moved) places.set(other, [Math.round(x + at.x - moved.x), Math.round(y + at.y - moved.y)]);
  }
  const origin = insideOf(parent);
  const isFirst = parent?.children.length === 0;
  places.set(key, isFirst ? [0, 0] : [Math.round(at.x - origin.x), Math.round(at.y - origin.y)]);

  const above = new Map(cards.map((card) => [keyOf(card), card.y - extentOf(card).y]));
  const placeOf = (key: string): Place => places.get(key) ?? [0, 0];
  // Layout draws a parent tightly round its children, so it is the parent that has to move.
  const refit = (holder: Card | null): void => {
    if (!holder) return;
    const inside = holder.children.map(keyOf).filter((it) => it !== key);
    if (holder === parent) inside.push(key);
    const corner = around(
      inside.map((it) => ({ x: placeOf(it)[0], y: placeOf(it)[1] - (above.get(it) ?? 0) })),
    );
    const shift = (key: string, by: number): unknown =>
      places.set(key, [placeOf(key)[0] + by * corner.x, placeOf(key)[1] + by * corner.y]);
    for (const child of inside) shift(child, -1);
    if (holder.children.length > 0) shift(keyOf(holder), 1);
    refit(holder.parent);
  };
  refit(moved?.parent ?? null);
  refit(parent);
  return places;
}

/** Each arrow as a link between two siblings, by their parent. */
function linksOf(cards: Card[]): Map<Card | null, Link[]> {
  const byIndex = new Map(cards.map((card) => [card.index, card]));
  const links = new Map<Card | null, Link[]>();
  // Asked for once the children have their places, which until the end are within their parents.
  const depthIn = (outer: Card, card: Card): number =>
    card === outer || !card.parent
      ? 0
      : card.y + card.parent.head.height + PADDING.y + depthIn(outer, card.parent);
  for (const source of cards) {
    for (const row of source.rows) {
      for (const target of row.targets.flatMap((index) => byIndex.get(index) ?? [])) {
        let [from, to] = [source, target];
        while (from.parent !== to.parent) {
          if (from.depth > to.depth) from = from.parent ?? from;
          else to = to.parent ?? to;
        }
        const drop = (): number =>
          depthIn(from, source) + row.top + row.height / 2 - depthIn(to, target) - HEADER / 2;
        if (!links.has(from.parent)) links.set(from.parent, []);
        if (from !== to) links.get(from.parent)?.push({ from, to, drop });
      }
    }
  }
  return links;
}

function place(siblings: Card[], links: Link[], places: Places): void {
  const pinned = siblings.filter((card) => places.has(keyOf(card)));
  const free = siblings.filter((card) => !places.has(keyOf(card)));
  for (const card of pinned) [card.x, card.y] = places.get(keyOf(card)) ?? [0, 0];
  arrange(free, links);
  if (pinned.length === 0) return;

  const taken = around(pinned.map(extentOf));
  for (const card of free)
    [card.x, card.y] = [card.x + taken.x, card.y + taken.y + taken.height + 48];
  separate(siblings);
}

/** A card grows with its text and its children. Those that it would cover give way. */
function separate(siblings: Card[]): void {
  const settled: Card[] = [];
  for (const card of siblings.toSorted((a, b) => a.x + a.y - (b.x + b.y))) {
    for (;;) {
      const own = extentOf(card);
      const other = settled.map(extentOf).find((box) => overlaps(grown(box, GAP), own));
      if (!other) break;
      const right = other.x + other.width + 3 * GAP - own.x;
      const down = other.y + other.height + 2 * GAP - own.y;
      if (right < down) card.x += right;
      else card.y += down;
    }
    settled.push(card);
  }
}
