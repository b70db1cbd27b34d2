// A value that can be changed while the run goes on changing it.

import { type ReactNode, useState } from "react";
import type { Field } from "../model";

interface Props {
  field: Field;
  value: string;
  onChange: (value: string) => void;
}

export function ValueRow(props: Props): ReactNode {
  const { name, type } = props.field;
  return (
    <label className="value" title={`${name}: ${type}`}>
      <code>{name}</code>
      <ValueField {...props} />
    </label>
  );
}

function ValueField({ field, value, onChange }: Props): ReactNode {
  /** What is being typed, which no frame may overwrite. */
  const [draft, setDraft] = useState<{ text: string; isChanged: boolean } | null>(null);
  const common = { "aria-label": field.name };
  if (field.type === "bool") {
    const toggle = (): void => onChange(String(value !== "true"));
    return <input {...common} type="checkbox" checked={value === "true"} onChange={toggle} />;
  }
  if (field.variants.length > 0) {
    return (
      <select {...common} value={value} onChange={(event) => onChange(event.target.value)}>
        {field.variants.map((variant) => (
          <option key={variant} value={variant}>
            {variant}
          </option>
        ))}
      </select>
    );
  }
  const commit = (): void => {
    if (draft?.isChanged) onChange(draft.text);
    setDraft(null);
  };
  return (
    <input
      {...common}
      spellCheck={false}
      value={draft?.text ?? (/^(float|vec2|vec3)$/.test(field.type) ? rounded(value) : value)}
      onFocus={() => setDraft({ text: value, isChanged: false })}
      onChange={(event) => setDraft({ text: event.target.value, isChanged: true })}
      onBlur={commit}
      onKeyDown={({ key }) => {
        if (key === "Enter") commit();
        // The function keys move time, and so the value.
        if (key === "Escape" || (/^F\d+$/.test(key) && !draft?.isChanged)) setDraft(null);
      }}
    />
  );
}

/** So that a vector fits its field. Every digit shows once the field has the focus. */
function rounded(value: string): string {
  return value.replace(/\d+\.\d{4,}/g, (digits) => {
    const number = Number(digits);
    return String(Number(number < 1 ? number.toPrecision(3) : number.toFixed(2)));
  });
}

const ZEROS = new Map([
  ["bool", "false"],
  ["int", "0"],
  ["float", "0"],
  ["duration", "0s"],
  ["vec2", "(0, 0)"],
  ["vec3", "(0, 0, 0)"],
  ["agent", "none"],
]);

/** What a field holds before anything is typed. */
export function zeroOf(field: Field): string {
  return field.variants[0] ?? ZEROS.get(field.type) ?? "";
}
