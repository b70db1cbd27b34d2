export interface Point {
  x: number;
  y: number;
}

export interface Box extends Point {
  width: number;
  height: number;
}

export function distance(a: Point, b: Point): number {
  return Math.sqrt((a.x - b.x) ** 2 + (a.y - b.y) ** 2);
}

/** The point at `length` along the way from one to the other. */
export function toward(from: Point, to: Point, length: number): Point {
  const part = length / (distance(from, to) || 1);
  return { x: from.x + (to.x - from.x) * part, y: from.y + (to.y - from.y) * part };
}

export function grown({ x, y, width, height }: Box, by: number): Box {
  return { x: x - by, y: y - by, width: width + 2 * by, height: height + 2 * by };
}

export function contains(box: Box, { x, y }: Point): boolean {
  return x > box.x && x < box.x + box.width && y > box.y && y < box.y + box.height;
}

export function overlaps(a: Box, b: Box): boolean {
  return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
}

export function around(boxes: readonly (Point & Partial<Box>)[]): Box {
  if (boxes.length === 0) return { x: 0, y: 0, width: 0, height: 0 };
  let [x, y, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
  for (const box of boxes) {
    [x, y] = [Math.min(x, box.x), Math.min(y, box.y)];
    right = Math.max(right, box.x + (box.width ?? 0));
    bottom = Math.max(bottom, box.y + (box.height ?? 0));
  }
  return { x, y, width: right - x, height: bottom - y };
}

/** Whether the line from `a` to `b` passes through the box. */
export function crosses(box: Box, a: Point, b: Point): boolean {
  const [right, bottom] = [box.x + box.width, box.y + box.height];
  if (Math.max(a.x, b.x) <= box.x || Math.min(a.x, b.x) >= right) return false;
  if (Math.max(a.y, b.y) <= box.y || Math.min(a.y, b.y) >= bottom) return false;
  const [dx, dy] = [b.x - a.x, b.y - a.y];
  const aside = dx * (box.y + box.height / 2 - a.y) - dy * (box.x + box.width / 2 - a.x);
  return 2 * Math.abs(aside) < Math.abs(dx) * box.height + Math.abs(dy) * box.width;
}
