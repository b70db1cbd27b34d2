// The text of the open file. The file owns the editor's state, and this only shows it.

import { EditorView, showDialog } from "@codemirror/view";
import { type KeyboardEvent, type ReactNode, useEffect, useRef } from "react";
import type { OpenFile } from "../document/OpenFile";
import { type At, placeOf } from "../document/places";
import { showWaiting, type WaitingLine } from "../document/waiting";
import "./text.css";

interface Props {
  file: OpenFile;
  revealed: { line: number } | null;
  waiting: readonly WaitingLine[];
  broken: readonly number[];
  onLine: (line: number) => void;
  onRename: (at: At, name: string) => void;
}

export function TextPane(props: Props): ReactNode {
  const { file, revealed, waiting, broken, onLine, onRename } = props;
  const holder = useRef<HTMLDivElement>(null);

  useEffect(() => {
    const view = new EditorView({
      state: file.state,
      parent: holder.current ?? undefined,
      dispatchTransactions(transactions) {
        // A timer of a view that has gone would put back the text which that view last had.
        if (transactions[0]?.startState === file.state) file.dispatch(...transactions);
      },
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
  const lines = JSON.stringify([waiting, broken]);
  useEffect(() => {
    file.dispatch(
      file.state.update(
        showWaiting(file.state, ...(JSON.parse(lines) as [WaitingLine[], number[]])),
      ),
    );
  }, [file, lines]);

  const rename = async ({ key, currentTarget }: KeyboardEvent<HTMLElement>): Promise<void> => {
    const view = key === "F2" && EditorView.findFromDOM(currentTarget);
    if (!view) return;
    const { doc, selection } = view.state;
    const word = view.state.wordAt(selection.main.head) ?? selection.main;
    const input = { name: "name", value: doc.sliceString(word.from, word.to) };
    const dialog = { label: "Rename to", input, focus: true, submitLabel: "Rename" };
    const form = await showDialog(view, dialog).result;
    const name = form && new FormData(form).get("name");
    if (typeof name === "string" && doc === file.state.doc) {
      onRename(placeOf(doc, selection.main.head), name.trim());
    }
  };
  return (
    <div
      className="text-pane"
      ref={holder}
      onClick={({ target }) => {
        const number = (target as Element).closest(
          ".cm-lineNumbers .cm-gutterElement",
        )?.textContent;
        if (number) onLine(Number(number));
      }}
      onKeyDown={(event) => void rename(event)}
    />
  );
}
