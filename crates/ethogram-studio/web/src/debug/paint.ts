// Draws a picture of the stage.

import type { Camera, Point } from "./Camera";
import type { Picture } from "../model";

/** One for each machine. They read on both themes, and apart for the colour-blind. */
const COLOURS = ["#e8762c", "#3b8fdd", "#1fa67a", "#c76fb0", "#c9a50a", "#8577e0"];
/** Pixels. A body that is no larger is a square, which is much quicker to draw. */
const SPECK = 1.5;
/** Up to this many of a machine are never drawn as specks. */
const FEW = 20;
const TURN = 2 * Math.PI;

type Pen = CanvasRenderingContext2D;

export function bodiesOf(crowd: string): { id: string; at: Point; radius: number }[] {
  const words = crowd.split(" ");
  const number = (index: number): number => Number(words[index]) / 100;
  return Array.from({ length: Math.floor(words.length / 4) }, (_, body) => ({
    id: words[4 * body] ?? "",
    at: [number(4 * body + 1), number(4 * body + 2)],
    radius: number(4 * body + 3),
  }));
}

export function paint(canvas: HTMLCanvasElement, camera: Camera, picture: Picture | null): void {
  const { clientWidth, clientHeight } = canvas;
  [canvas.width, canvas.height] = [clientWidth * devicePixelRatio, clientHeight * devicePixelRatio];
  const pen = canvas.getContext("2d");
  if (!pen || !picture) return;
  // The theme's colours, which only an element's own properties give in resolved form.
  const { color: ink, caretColor: accent, backgroundColor: ground } = getComputedStyle(canvas);
  pen.scale(devicePixelRatio, devicePixelRatio);
  camera.frame(picture.bounds, [clientWidth, clientHeight]);
  [pen.font, pen.lineJoin] = ["11px system-ui, sans-serif", "round"];

  for (const area of picture.areas) paintArea(pen, camera, area, ink);
  pen.fillStyle = pen.strokeStyle = accent;
  if (picture.focus) paintSenses(pen, camera, picture.focus);
  picture.crowds.forEach(([, bodies], index) => {
    pen.fillStyle = COLOURS[index % COLOURS.length] ?? ink;
    const crowd = bodiesOf(bodies);
    const least = crowd.length > FEW ? 0 : 2 * SPECK;
    for (const { at, radius } of crowd) {
      const [[x, y], size] = [camera.toCanvas(at), Math.max(least, radius * camera.scale)];
      if (size <= SPECK) pen.fillRect(x - SPECK, y - SPECK, 2 * SPECK, 2 * SPECK);
      else circle(pen, [x, y], size).fill();
    }
  });

  [pen.strokeStyle, pen.lineWidth] = [ink, 1.5];
  if (picture.focus) {
    const { at, radius } = picture.focus;
    circle(pen, camera.toCanvas(at), Math.max(2 * SPECK, radius * camera.scale) + 3).stroke();
  }
  for (const [[x, y], [dx, dy]] of picture.projectiles) {
    line(pen, [camera.toCanvas([x, y]), camera.toCanvas([x - dx / 30, y - dy / 30])]);
  }
  if (picture.cursor) circle(pen, camera.toCanvas(picture.cursor), 2).stroke();
  if (picture.aim) paintCross(pen, camera.toCanvas(picture.aim));
  [pen.fillStyle, pen.strokeStyle, pen.lineWidth] = [ink, ground, 3];
  paintLabels(pen, camera, picture.labels, clientWidth);
}

function paintArea(pen: Pen, camera: Camera, area: Picture["areas"][number], ink: string): void {
  const [left, bottom] = camera.toCanvas(area.corners[0]);
  const [right, top] = camera.toCanvas(area.corners[1]);
  const box = [left, top, right - left, bottom - top] as const;
  pen.save();
  pen.fillStyle = pen.strokeStyle = area.kind === "water" ? "#3b8fdd" : ink;
  pen.setLineDash(area.kind === "volume" ? [4, 3] : []);
  pen.globalAlpha = area.kind === "wall" ? 0.35 : area.kind === "water" ? 0.2 : 0.04;
  pen.fillRect(...box);
  pen.globalAlpha = 0.5;
  pen.strokeRect(...box);
  // Below it, since bodies have their labels above them.
  pen.fillText(area.name, left, bottom + 16);
  pen.restore();
}

function paintSenses(pen: Pen, camera: Camera, focus: NonNullable<Picture["focus"]>): void {
  const [x, y] = camera.toCanvas(focus.at);
  const [[dx, dy], angle] = focus.cone ?? [[1, 0], TURN];
  const heading = Math.atan2(-dy, dx);
  pen.save();
  pen.globalAlpha = 0.12;
  pen.beginPath();
  pen.moveTo(x, y);
  pen.arc(x, y, Math.max(0, focus.sight * camera.scale), heading - angle / 2, heading + angle / 2);
  pen.fill();
  pen.globalAlpha = 0.8;
  pen.setLineDash([3, 3]);
  line(pen, [[x, y], ...focus.path.map((it) => camera.toCanvas(it))]);
  pen.restore();
}

/** Each goes above its body, or as much higher as clears those before it. */
function paintLabels(pen: Pen, camera: Camera, labels: Picture["labels"], right: number): void {
  const HEIGHT = 13;
  const taken: { left: number; width: number; base: number }[] = [];
  for (const { at, radius, name, state } of labels) {
    const text = state ? `${name}: ${state}` : name;
    const [[x, y], { width }] = [camera.toCanvas(at), pen.measureText(text)];
    if (x < 0 || x > right) continue;
    const left = Math.max(2, Math.min(x - width / 2, right - width - 2));
    let base = Math.max(HEIGHT, y - Math.max(2 * SPECK, radius * camera.scale) - 7);
    const step = base > 3 * HEIGHT ? -HEIGHT : HEIGHT;
    const hits = (it: (typeof taken)[number]): boolean =>
      it.left < left + width && left < it.left + it.width && Math.abs(it.base - base) < HEIGHT - 1;
    while (taken.some(hits)) base += step;
    taken.push({ left, width, base });
    pen.strokeText(text, left, base);
    pen.fillText(text, left, base);
  }
}

function paintCross(pen: Pen, [x, y]: Point): void {
  pen.strokeRect(x - 6, y, 12, 0);
  pen.strokeRect(x, y - 6, 0, 12);
}

function circle(pen: Pen, [x, y]: Point, radius: number): Pen {
  pen.beginPath();
  pen.arc(x, y, radius, 0, TURN);
  return pen;
}

function line(pen: Pen, points: Point[]): void {
  pen.beginPath();
  for (const [x, y] of points) pen.lineTo(x, y);
  pen.stroke();
}
