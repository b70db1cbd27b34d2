import { type ReactNode, useState } from "react";

interface Props {
  label: string;
  value: string;
  placeholder?: string;
  autoFocus?: boolean;
  /** Says whether the text was taken. One that was refused stays, to be mended. */
  onCommit: (text: string) => Promise<boolean>;
}

/** A line of text that is handed in on Enter or on leaving it, and put back on Escape. */
export function Field(props: Props): ReactNode {
  const { label, value, placeholder, autoFocus, onCommit } = props;
  /** What was typed over a value. It lapses when the value changes. */
  const [typed, setTyped] = useState<{ over: string; text: string; isRefused?: boolean } | null>(
    null,
  );
  const draft = typed?.over === value ? typed : null;

  const commit = async (): Promise<void> => {
    if (!draft || draft.isRefused || draft.text.trim() === value) return;
    const isTaken = await onCommit(draft.text.trim());
    setTyped((now) => (now !== draft ? now : isTaken ? null : { ...draft, isRefused: true }));
  };
  return (
    <input
      className="code"
      aria-label={label}
      aria-invalid={draft?.isRefused}
      spellCheck={false}
      value={draft?.text ?? value}
      {...{ placeholder, autoFocus }}
      onFocus={(event) => autoFocus && event.target.select()}
      onChange={(event) => setTyped({ over: value, text: event.target.value })}
      onBlur={() => void commit()}
      onKeyDown={(event) => {
        if (event.key === "Enter" && !event.nativeEvent.isComposing) event.currentTarget.blur();
        if (event.key === "Escape") setTyped(null);
      }}
    />
  );
}
