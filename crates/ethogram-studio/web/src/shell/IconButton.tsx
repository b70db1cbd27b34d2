import type { ButtonHTMLAttributes, ReactNode } from "react";

const ICONS = {
  undo: "M5.5 3 2.5 6l3 3M3 6h6.5a3.5 3.5 0 0 1 0 7H7",
  redo: "m10.5 3 3 3-3 3M13 6H6.5a3.5 3.5 0 0 0 0 7H9",
  theme: "M13.5 9.5a5.8 5.8 0 1 1-7-7 4.8 4.8 0 0 0 7 7z",
  side: "M2 3h12v10H2zM10 3v10",
  up: "m4 10 4-4 4 4",
  down: "m4 6 4 4 4-4",
  remove: "m4 4 8 8m0-8-8 8",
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
