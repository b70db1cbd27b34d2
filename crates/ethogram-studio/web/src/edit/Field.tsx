import { createContext, type ReactNode, useContext, useRef } from "react";
import { useKept } from "../kept";

interface Props {
  label: string;
  /** What its draft is kept under, if its label can change. */
  part?: string;
  value: string;
  placeholder?: string;
  autoFocus?: boolean;
  /** Says whether the text was taken. One that was refused stays, to be mended. */
  onCommit: (text: string) => Promise<boolean>;
}

interface Draft {
  text: string;
  isRefused?: boolean;
}

const Subject = createContext("");

/** Says what the fields inside it are of, so that each finds its draft again. */
export function Of({ subject, children }: { subject: unknown; children: ReactNode }): ReactNode {
  return <Subject value={useContext(Subject) + JSON.stringify(subject)}>{children}</Subject>;
}

export function useDraft<Value>(label: string, initial: Value): ReturnType<typeof useKept<Value>> {
  return useKept(`draft ${useContext(Subject)} ${label}`, initial);
}

/**
 * A line of text that is handed in on Enter or on leaving it, and put back on Escape. Until then
 * it stays, through a change to the file or a reload of the page.
 */
export function Field(props: Props): ReactNode {
  const { label, part = label, value, placeholder, autoFocus, onCommit } = props;
  const [draft, setDraft] = useDraft<Draft | null>(part, null);
  /** Whether the draft has been typed in since it was last handed in. */
  const isFresh = useRef(false);

  const commit = async (): Promise<boolean> => {
    if (!draft) return true;
    isFresh.current = false;
    const { text } = draft;
    const isTaken = text.trim() === value || (await onCommit(text.trim()));
    setDraft((now) => (now?.text !== text ? now : isTaken ? null : { text, isRefused: true }));
    return isTaken;
  };
  return (
    <input
      className={draft ? "code draft" : "code"}
      aria-label={label}
      aria-invalid={draft?.isRefused}
      spellCheck={false}
      value={draft?.text ?? value}
      {...{ placeholder, autoFocus }}
      onFocus={(event) => autoFocus && !draft && event.target.select()}
      onChange={(event) => {
        isFresh.current = true;
        setDraft({ text: event.target.value });
      }}
      onBlur={() => isFresh.current && void commit()}
      onKeyDown={({ key, nativeEvent, currentTarget: field }) => {
        if (key === "Escape") setDraft(null);
        if (key !== "Enter" || nativeEvent.isComposing) return;
        void commit().then((isTaken) => isTaken && !isFresh.current && field.blur());
      }}
    />
  );
}
