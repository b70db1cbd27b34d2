import type { ButtonHTMLAttributes, ReactNode } from "react";

const ICONS = {
  undo: "M5.5 3 2.5 6l3 3M3 6h6.5a3.5 3.5 0 0 1 0 7H7",
  redo: "m10.5 3 3 3-3 3M13 6H6.5a3.5 3.5 0 0 0 0 7H9",
  theme: "M13.5 9.5a5.8 5.8 0 1 1-7-7 4.8 4.8 0 0 0 7 7z",
  side: "M2 3h12v10H2zM10 3v10",
  up: "m4 10 4-4 4 4",
  down: "m4 6 4 4 4-4",
  add: "M8 3v10M3 8h10",
  remove: "m4 4 8 8m0-8-8 8",
  step: "m4 3.5 6 4.5-6 4.5zM12.5 3.5v9",
  back: "m12 3.5-6 4.5 6 4.5zM3.5 3.5v9",
  again: "M3 8a5 5 0 1 0 1.6-3.7L3 5.8M3 2.5v3.3h3.3",
  stop: "M4 4h8v8H4z",
};

interface Props extends ButtonHTMLAttributes<HTMLButtonElement> {
  icon: keyof typeof ICONS;
  label: string;
}

export function IconButton({ icon, label, ...rest }: Props): ReactNode {
  return (
    <button type="button" className="icon" title={label} aria-label={label} {...rest}>
      <svg viewBox="0 0 16 16">
        <path d={ICONS[icon]} />
      </svg>
    </button>
  );
}
