// Between the stage, whose y points up, and the canvas.

export type Point = [x: number, y: number];

/** Pixels around what is shown, and the least of the stage that is shown. */
const MARGIN = 22;
const SMALLEST = 6;

export class Camera {
  scale = 1;
  private centre: Point = [0, 0];
  private size: Point = [0, 0];
  /** All that has been on the stage. It only grows, so the picture does not breathe. */
  private seen: [Point, Point] | null = null;
  private isMoved = false;

  frame([low, high]: [Point, Point], size: Point): void {
    const [a, b] = this.seen ?? [low, high];
    const [left, bottom] = [Math.min(a[0], low[0]), Math.min(a[1], low[1])];
    const [right, top] = [Math.max(b[0], high[0]), Math.max(b[1], high[1])];
    this.seen = [
      [left, bottom],
      [right, top],
    ];
    this.size = size;
    if (this.isMoved) return;
    const fit = (pixels: number, length: number): number =>
      Math.max(1, pixels - 2 * MARGIN) / Math.max(SMALLEST, length);
    this.centre = [(left + right) / 2, (bottom + top) / 2];
    this.scale = Math.min(fit(size[0], right - left), fit(size[1], top - bottom));
  }

  reset(): void {
    [this.seen, this.isMoved] = [null, false];
  }

  pan(x: number, y: number): void {
    this.centre = [this.centre[0] - x / this.scale, this.centre[1] + y / this.scale];
    this.isMoved = true;
  }

  /** The point stays where it is on the canvas. */
  zoom([x, y]: Point, by: number): void {
    this.centre = [x + (this.centre[0] - x) / by, y + (this.centre[1] - y) / by];
    this.scale *= by;
    this.isMoved = true;
  }

  toCanvas([x, y]: Point): Point {
    const { centre, size, scale } = this;
    return [size[0] / 2 + (x - centre[0]) * scale, size[1] / 2 - (y - centre[1]) * scale];
  }

  toStage([x, y]: Point): Point {
    const { centre, size, scale } = this;
    return [centre[0] + (x - size[0] / 2) / scale, centre[1] - (y - size[1] / 2) / scale];
  }
}
