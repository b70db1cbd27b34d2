// The text of the open file. The file owns the editor's state, and this only shows it.

import { EditorView } from "@codemirror/view";
import { type ReactNode, useEffect, useRef } from "react";
import type { OpenFile } from "../document/OpenFile";
import { showWaiting, type WaitingLine } from "../document/waiting";
import "./text.css";

interface Props {
  file: OpenFile;
  revealed: { line: number } | null;
  waiting: readonly WaitingLine[];
}

export function TextPane({ file, revealed, waiting }: Props): ReactNode {
  const holder = useRef<HTMLDivElement>(null);

  useEffect(() => {
    const view = new EditorView({
      state: file.state,
      parent: holder.current ?? undefined,
      dispatchTransactions: (transactions) => file.dispatch(...transactions),
    });
    file.onTransactions = (transactions) => view.update(transactions);
    return () => {
      file.onTransactions = null;
      view.destroy();
    };
  }, [file]);

  useEffect(() => {
    if (!revealed) return;
    const { doc } = file.state;
    const anchor = doc.line(Math.max(1, Math.min(revealed.line, doc.lines))).from;
    const effects = EditorView.scrollIntoView(anchor, { y: "center" });
    file.dispatch(file.state.update({ selection: { anchor }, effects }));
  }, [file, revealed]);

  // A dispatch renders the page again, so equal lines in a new array must not cause another.
  const lines = JSON.stringify(waiting);
  useEffect(() => {
    file.dispatch(file.state.update(showWaiting(file.state, JSON.parse(lines) as WaitingLine[])));
  }, [file, lines]);

  return <div className="text-pane" ref={holder} />;
}
