// Cards and arrows as plain SVG, so that the page and an exported picture are drawn by the same code.

import { type CSSProperties, memo, type ReactNode } from "react";
import type { Arrow } from "./arrows";
import { type Card, HEADER, INSET, LINE, type Row, TAG, type Tag } from "./cards";
import { printable } from "./lettering";
import { ARROWHEAD } from "./routes";

const RADIUS = 8;
const KEYWORDS = /^((?:urgent )?(?:on|when|after|always|observe|label)(?: |$))?(.*)$/s;

export const classes = (names: Record<string, unknown>): string =>
  Object.keys(names)
    .filter((name) => names[name])
    .join(" ");

const tinted = (card: Card): CSSProperties => ({ "--hue": card.hue }) as CSSProperties;

interface CardProps {
  card: Card;
  /** The transition that is selected, if it is this state's or the machine's. */
  selected?: string;
  /** The same, for the one that the picked agent took last. */
  taken?: string;
}

/** How the page finds the transition under the pointer. */
export const nameOf = (id: Row["id"]): string => `${id.state}:${id.transition}`;

/** Drawn from the card's own corner. */
export function CardShape({ card, selected, taken }: CardProps): ReactNode {
  const marksOf = (id: Tag["id"]): string =>
    id ? classes({ selected: nameOf(id) === selected, taken: nameOf(id) === taken }) : "";
  const { width, height, state, parent } = card;
  const kinds = {
    card: true,
    inherited: state.inheritance === "inherited",
    holder: card.children.length > 0,
    region: parent?.state.kind === "parallel" && !state.kind.endsWith("history"),
  };
  const showsStart = card.isInitial && parent !== null;
  return (
    <g className={classes(kinds)} style={tinted(card)}>
      <rect className="halo" x={-4} y={-4} width={width + 8} height={height + 8} rx={RADIUS + 4} />
      <rect className="body" width={width} height={height} rx={RADIUS} />
      <g className="grip">
        <title>{printable(state.name)}</title>
        <rect className="header" width={width} height={HEADER} rx={RADIUS} />
        {height > HEADER && (
          <rect className="header" y={RADIUS} width={width} height={HEADER - RADIUS} />
        )}
        {showsStart && <path className="start" d={`M${INSET} 10.5l8 4.5l-8 4.5z`} />}
        <text className="title" x={INSET + (showsStart ? 13 : 0)} y={20}>
          {card.title}
        </text>
        <text className="note" x={width - INSET - (card.fold ? 18 : 0)} y={19} textAnchor="end">
          {card.badge}
        </text>
      </g>
      {card.fold && (
        <g className="fold nodrag" transform={`translate(${width - 18} 15)`}>
          <title>{card.fold === "open" ? "Close it" : "Open it"}</title>
          <circle r={9} />
          <path d={card.fold === "open" ? "M-4 -2l4 4l4 -4" : "M-2 -4l4 4l-4 4"} />
        </g>
      )}
      {card.deeds.map((deed, index) => (
        <text key={index} className="deed" x={INSET} y={HEADER + (index + 1) * LINE}>
          {deed}
        </text>
      ))}
      {card.rows.map((row) => (
        <RowShape key={nameOf(row.id)} {...{ card, row }} marks={marksOf(row.id)} />
      ))}
      <rect className="border" width={width} height={height} rx={RADIUS} />
      {state.kind === "final" && (
        <rect
          className="border"
          x={3}
          y={3}
          width={width - 6}
          height={height - 6}
          rx={RADIUS - 3}
        />
      )}
      {state.has_error && (
        <g className="error-mark" transform="translate(1 1)">
          <title>It has an error</title>
          <circle r={8} />
          <path d="M0 -4.5v5.5M0 3v2" />
        </g>
      )}
      {card.tags.map((tag, level) => (
        <TagShape key={level} {...{ tag, level }} marks={marksOf(tag.id)} />
      ))}
    </g>
  );
}

function RowShape({ card, row, marks }: { card: Card; row: Row; marks: string }): ReactNode {
  const [, keyword, rest] = KEYWORDS.exec(row.lines[0] ?? "") ?? [];
  return (
    <g
      className={classes({ row: true, statement: row.isStatement, [marks]: marks })}
      transform={`translate(0 ${row.top})`}
      data-transition={nameOf(row.id)}
    >
      <title>{printable(row.tooltip)}</title>
      <rect className="band" x={3} y={2} width={card.width - 6} height={row.height - 4} rx={5} />
      {row.top > HEADER && <path className="rule" d={`M0 0H${card.width}`} />}
      {card.children.length > 0 && <path className="rule" d={`M0 ${row.height}H${card.width}`} />}
      <text x={INSET} y={16}>
        <tspan className="note">{keyword}</tspan>
        {rest}
      </text>
      {row.lines.slice(1).map((line, index) => (
        <text key={index} x={INSET} y={16 + (index + 1) * LINE}>
          {line}
        </text>
      ))}
      <text className="effect" x={card.head.width - INSET} y={row.height / 2 + 4} textAnchor="end">
        {row.effect}
      </text>
    </g>
  );
}

function TagShape({ tag, level, marks }: { tag: Tag; level: number; marks: string }): ReactNode {
  const kinds = { tag: true, global: tag.id, statement: tag.isStatement, [marks]: marks };
  return (
    <g
      className={classes(kinds)}
      transform={`translate(0 ${-6 - (level + 1) * TAG})`}
      data-transition={tag.id ? nameOf(tag.id) : undefined}
    >
      <title>{printable(tag.tooltip)}</title>
      <rect y={2} width={tag.width} height={TAG - 3} rx={5} />
      {level === 0 && <path d={`M14 ${TAG - 1.5}h12l-6 6.5z`} />}
      <text x={9} y={15.5}>
        {tag.text}
      </text>
    </g>
  );
}

export const ArrowShape = memo(function ArrowShape(props: { arrow: Arrow; emphasis?: string }) {
  const { from, row, start, end, path } = props.arrow;
  const angle = (Math.atan2(end.dy, end.dx) * 180) / Math.PI;
  return (
    <g
      className={`arrow ${classes({ dashed: row.isDashed })} ${props.emphasis ?? ""}`}
      style={tinted(from)}
      data-transition={nameOf(row.id)}
      data-target={props.arrow.to.index}
    >
      <path className="reach" d={path} />
      <path className="shaft" d={path} />
      <circle className="port" cx={start.x} cy={start.y} r={3.5} />
      <path
        className="tip"
        d={`M0.5 0l${ARROWHEAD + 1} -4.5v9z`}
        transform={`translate(${end.x} ${end.y}) rotate(${angle})`}
      />
    </g>
  );
});
