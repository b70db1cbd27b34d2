// The size of text. Cards are measured before they are drawn, so layout never waits for the page.

const widths = new Map<string, number>();
const canvas = document.createElement("canvas").getContext("2d");

/** These must agree with `graph.css`. */
const FONTS = { title: "600 14px", row: "12px", tag: "600 11px" };
export type Font = keyof typeof FONTS;

export function widthOf(text: string, font: Font): number {
  let width = widths.get(font + text);
  if (width === undefined && canvas) {
    canvas.font = `${FONTS[font]} ${getComputedStyle(document.body).fontFamily}`;
    width = Math.ceil(canvas.measureText(text).width);
    widths.set(font + text, width);
  }
  return width ?? 0;
}

/** Control characters have no place in a picture, and none at all in an SVG file. */
export function printable(text: string): string {
  return text.replace(/[\p{Cc}\ufffe\uffff]/gu, "\ufffd");
}

/** The text, cut with an ellipsis if it is wider than `width`. */
export function clipped(text: string, font: Font, width: number): string {
  const letters = [...printable(text.slice(0, width))];
  if (widthOf(letters.join(""), font) <= width) return letters.join("");
  while (letters.length > 1 && widthOf(letters.join("") + "…", font) > width) letters.pop();
  return letters.join("").trimEnd() + "…";
}

/** The text, broken at spaces into at most `most` lines. */
export function wrapped(text: string, font: Font, width: number, most: number): string[] {
  const lines: string[] = [];
  for (const word of text.slice(0, width * most).split(" ")) {
    const joined = `${lines.at(-1)} ${word}`;
    if (lines.length === most || (lines.length > 0 && widthOf(joined, font) <= width)) {
      lines[lines.length - 1] = joined;
    } else lines.push(word);
  }
  return lines.map((line) => clipped(line, font, width));
}
