// The graph as an SVG file. It is drawn off screen by the page's own shapes, and the styles that it
// gets there are written into it, so it needs no style sheet and opens in any program.

import { flushSync } from "react-dom";
import { createRoot } from "react-dom/client";
import { boundsOf } from "./framing";
import type { Drawing } from "./drawing";
import { ArrowShape, CardShape } from "./shapes";

const PAINTS = ["fill", "stroke"];
const OF_SHAPES = ["fill-opacity", "stroke-width", "stroke-dasharray"];
const OF_TEXT = ["font-family", "font-size", "font-weight", "font-style"];

function pictureOf(drawing: Drawing): string {
  const { x, y, width, height } = boundsOf(drawing);
  const holder = document.body.appendChild(document.createElement("div"));
  holder.hidden = true;
  const root = createRoot(holder);
  flushSync(() =>
    root.render(
      <svg viewBox={[x, y, width, height].join(" ")} {...{ width, height }}>
        <rect {...{ x, y, width, height }} className="paper" />
        {drawing.cards.map((card) => (
          <g key={card.index} transform={`translate(${card.x} ${card.y})`}>
            <CardShape card={card} />
          </g>
        ))}
        {drawing.arrows.map((arrow, key) => (
          <ArrowShape key={key} arrow={arrow} />
        ))}
      </svg>,
    ),
  );
  const picture = holder.firstElementChild?.cloneNode(true) as SVGElement;
  const copies = picture.querySelectorAll("*");
  const portable = portableColours();
  holder.querySelectorAll("svg *").forEach((element, index) => {
    const [copy, style] = [copies[index], getComputedStyle(element)];
    for (const name of ["class", "style", "data-transition", "data-target"])
      copy?.removeAttribute(name);
    if (element.matches("g, title")) return;
    const paints = PAINTS.map((name) => [name, portable(style.getPropertyValue(name))] as const);
    if (paints.every(([, paint]) => paint === "none")) return copy?.remove();
    for (const [name, paint] of paints) copy?.setAttribute(name, paint);
    for (const name of element.matches("text, tspan") ? OF_TEXT : OF_SHAPES) {
      copy?.setAttribute(name, style.getPropertyValue(name));
    }
  });
  root.unmount();
  holder.remove();
  return new XMLSerializer().serializeToString(picture);
}

/** Few programs other than browsers know `oklch`, so each colour is painted and read back. */
function portableColours(): (colour: string) => string {
  const canvas = document.createElement("canvas").getContext("2d", { willReadFrequently: true });
  return (colour) => {
    if (colour === "none" || !canvas) return colour;
    canvas.fillStyle = colour;
    canvas.fillRect(0, 0, 1, 1);
    return `rgb(${canvas.getImageData(0, 0, 1, 1).data.slice(0, 3).join()})`;
  };
}

export function exportPicture(drawing: Drawing): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([pictureOf(drawing)], { type: "image/svg+xml" }));
  link.download = `${drawing.sketch.name}.svg`;
  link.click();
  URL.revokeObjectURL(link.href);
}
