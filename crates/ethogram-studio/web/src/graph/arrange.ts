// Automatic places for one set of siblings. Dagre ranks them; then the ranks are folded into bands,
// since a long chain of states would otherwise be a ribbon that no window can show.

import { Graph, layout } from "@dagrejs/dagre";
import { type Card, extentOf } from "./cards";
import { around } from "./geometry";

const BETWEEN_RANKS = 76;
const BETWEEN_CARDS = 30;
const BETWEEN_BANDS = 64;
/** The shape to aim for, as width over height. */
const SHAPE = 1.3;
/** No band is folded to less than this width. */
const NARROWEST_BAND = 900;

export function arrange(cards: Card[], links: [Card, Card][]): void {
  const ranks = rank(cards, links);
  const widthOf = (rank: Card[]): number => around(rank.map(extentOf)).width + BETWEEN_RANKS;
  const whole = ranks.reduce((sum, rank) => sum + widthOf(rank), 0);

  // The best fold is the one that a window of the wanted shape can show the largest.
  let best = { limit: Infinity, size: Infinity };
  for (let limit = Math.max(whole, NARROWEST_BAND); limit >= NARROWEST_BAND; limit *= 0.85) {
    fold(ranks, limit);
    const { width, height } = around(cards.map(extentOf));
    const size = Math.max(width, height * SHAPE);
    // A fold makes arrows longer, so it has to earn that.
    if (size < best.size * 0.85) best = { limit, size };
  }
  fold(ranks, best.limit);
}

/** The cards by rank, each at its height within the rank. */
function rank(cards: Card[], links: [Card, Card][]): Card[][] {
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
function shortLinks(cards: Card[], links: [Card, Card][]): [Card, Card][] {
  const next = new Map<Card, Card[]>(cards.map((card) => [card, []]));
  for (const [from, to] of links) if (next.has(to)) next.get(from)?.push(to);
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

function fold(ranks: Card[][], limit: number): void {
  const bands: Card[][] = [];
  let x = Infinity;
  for (const rank of ranks) {
    const width = Math.max(...rank.map((card) => extentOf(card).width));
    if (x + width > limit || bands.length === 0) [x] = [0, bands.push([])];
    for (const card of rank) card.x = x;
    bands.at(-1)?.push(...rank);
    x += width + BETWEEN_RANKS;
  }
  let y = 0;
  for (const band of bands) {
    const box = around(band.map(extentOf));
    for (const card of band) card.y += y - box.y;
    y += box.height + BETWEEN_BANDS;
  }
}
