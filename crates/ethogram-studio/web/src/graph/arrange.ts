// Automatic places for one set of siblings. Dagre ranks them; then the ranks are folded into bands,
// since a long chain of states would otherwise be a ribbon that no window can show.

import { Graph, layout } from "@dagrejs/dagre";
import { type Card, extentOf } from "./cards";
import { around } from "./geometry";

const BETWEEN_RANKS = 60;
const BETWEEN_CARDS = 30;
const BETWEEN_BANDS = 64;
/** The shape to aim for, as width over height. */
const SHAPE = 1.3;
/** No band is folded to less than this width. */
const NARROWEST_BAND = 900;

export interface Link {
  from: Card;
  to: Card;
  /** How far the top of `to` would be below that of `from`, if the arrow were level. */
  drop: () => number;
}

export function arrange(cards: Card[], links: Link[]): void {
  const ranks = rank(cards, links);
  level(ranks, links);
  const gaps = gapsAfter(ranks, links);
  const heights = new Map(cards.map((card) => [card, card.y]));
  const widthOf = (rank: Card[]): number =>
    around(rank.map(extentOf)).width + (gaps.get(rank) ?? 0);
  const whole = ranks.reduce((sum, rank) => sum + widthOf(rank), 0);

  // The best fold is the one that a window of the wanted shape can show the largest.
  let best = { limit: Infinity, size: Infinity };
  for (let limit = Math.max(whole, NARROWEST_BAND); limit >= NARROWEST_BAND; limit *= 0.85) {
    fold(gaps, heights, limit);
    const { width, height } = around(cards.map(extentOf));
    const size = Math.max(width, height * SHAPE);
    // A fold makes arrows longer, so it has to earn that.
    if (size < best.size * 0.85) best = { limit, size };
  }
  fold(gaps, heights, best.limit);
}

/** The cards by rank, each at its height within the rank. */
function rank(cards: Card[], links: Link[]): Card[][] {
  const graph = new Graph();
  graph.setGraph({ rankdir: "LR", nodesep: BETWEEN_CARDS, edgesep: 10, ranksep: BETWEEN_RANKS });
  // Dagre breaks each cycle where its search meets it, so the search must begin at the start.
  const startFirst = cards.toSorted((a, b) => Number(b.isInitial) - Number(a.isInitial));
  const id = (card: Card): string => `s${card.index}`;
  for (const card of startFirst) graph.setNode(id(card), { ...extentOf(card) });
  for (const [from, to] of shortLinks(startFirst, links)) graph.setEdge(id(from), id(to), {});
  if (cards.length > 0) layout(graph);

  const ranks = new Map<number, Card[]>();
  for (const card of cards) {
    const { x, y, height } = graph.node(id(card)) as { x: number; y: number; height: number };
    [card.x, card.y] = [0, y + height / 2 - card.height];
    ranks.set(x, [...(ranks.get(x) ?? []), card]);
  }
  return [...ranks].sort(([a], [b]) => a - b).map(([, rank]) => rank);
}

/**
 * The links that lead one step further from the start. The others would each cost Dagre a node in
 * every rank that they span, and arrows are routed afterwards anyway.
 */
function shortLinks(cards: Card[], links: Link[]): [Card, Card][] {
  const next = new Map<Card, Card[]>(cards.map((card) => [card, []]));
  for (const { from, to } of links) if (next.has(to)) next.get(from)?.push(to);
  const steps = new Map<Card, number>();
  const short: [Card, Card][] = [];
  for (const start of cards) {
    if (steps.has(start)) continue;
    // What only a global transition reaches goes just before the state that it leads to.
    const reached = new Map([[start, 0]]);
    for (const [from, step] of reached) {
      for (const to of next.get(from) ?? []) {
        if (!reached.has(to) && !steps.has(to)) reached.set(to, step + 1);
        if (reached.get(to) === step + 1 || (from === start && steps.has(to)))
          short.push([from, to]);
      }
    }
    for (const [card, step] of reached) steps.set(card, step);
  }
  return short;
}

/** Slides cards within their ranks to level their arrows. Dagre knows only the middles of boxes. */
function level(ranks: Card[][], links: Link[]): void {
  const pulls = new Map<Card, [other: Card, drop: number][]>(
    ranks.flat().map((card) => [card, []]),
  );
  const rankOf = new Map(
    ranks.flatMap((rank, index) => rank.map((card) => [card, index] as const)),
  );
  for (const { from, to, drop } of links) {
    if (Math.abs((rankOf.get(from) ?? NaN) - (rankOf.get(to) ?? NaN)) !== 1) continue;
    pulls.get(to)?.push([from, drop()]);
    pulls.get(from)?.push([to, -drop()]);
  }
  // Targets go in the order of the rows that lead to them, so those arrows do not cross.
  const wanted = (card: Card): number => {
    const forward = links.find(
      ({ from, to }) => to === card && (rankOf.get(from) ?? NaN) + 1 === rankOf.get(to),
    );
    return forward ? forward.from.y + forward.drop() : card.y;
  };
  for (const rank of ranks) {
    const keys = new Map(rank.map((card) => [card, wanted(card)]));
    const heights = rank.map((card) => card.y).sort((a, b) => a - b);
    rank.sort((a, b) => (keys.get(a) ?? 0) - (keys.get(b) ?? 0));
    rank.forEach((card, index) => (card.y = heights[index] ?? 0));
  }
  for (let sweep = 0; sweep < 8; sweep++) {
    for (const rank of sweep % 2 ? ranks.toReversed() : ranks) {
      // Cards that would overlap join into one block, which rests where their pulls balance.
      // So does a card that nothing pulls, since its wish is not a number.
      const blocks: { cards: [Card, number][]; sum: number; weight: number }[] = [];
      let packed = 0;
      for (const card of rank) {
        packed += card.y - extentOf(card).y;
        const wishes = (pulls.get(card) ?? []).map(([other, drop]) => other.y + drop - packed);
        const sum = wishes.reduce((a, b) => a + b, 0);
        let block = { cards: [[card, packed]] as [Card, number][], sum, weight: wishes.length };
        for (
          let last;
          (last = blocks.at(-1)) && !(last.sum / last.weight < block.sum / block.weight);
          blocks.pop()
        ) {
          block = {
            cards: [...last.cards, ...block.cards],
            sum: last.sum + block.sum,
            weight: last.weight + block.weight,
          };
        }
        blocks.push(block);
        packed += card.height + BETWEEN_CARDS;
      }
      for (const { cards, sum, weight } of blocks)
        for (const [card, offset] of cards) card.y = (sum / weight || 0) + offset;
    }
  }
}

/** The room after each rank, which grows with the number of arrows that must cross it. */
function gapsAfter(ranks: Card[][], links: Link[]): Map<Card[], number> {
  const gap = (rank: Card[], next: Card[] = []): number => {
    const joins = (a: Card, b: Card): boolean => rank.includes(a) && next.includes(b);
    const crossing = links.filter(({ from, to }) => joins(from, to) || joins(to, from)).length;
    return BETWEEN_RANKS + 12 * Math.min(crossing, 11);
  };
  return new Map(ranks.map((rank, index) => [rank, gap(rank, ranks[index + 1])]));
}

function fold(gaps: Map<Card[], number>, heights: Map<Card, number>, limit: number): void {
  const bands: Card[][] = [];
  let x = 0;
  for (const [rank, gap] of gaps) {
    const width = Math.max(...rank.map((card) => extentOf(card).width));
    if (x + width > limit || bands.length === 0) {
      x = 0;
      bands.push([]);
    }
    for (const card of rank) [card.x, card.y] = [x, heights.get(card) ?? 0];
    bands.at(-1)?.push(...rank);
    x += width + gap;
  }
  let y = 0;
  for (const band of bands) {
    const box = around(band.map(extentOf));
    for (const card of band) card.y += y - box.y;
    y += box.height + BETWEEN_BANDS;
  }
}
