import { useEffect } from "react";
import type { Studio } from "../document/Studio";

/** Save, undo and redo work anywhere on the page, and unsaved work is not left without a word. */
export function usePageKeys(studio: Studio): void {
  useEffect(() => {
    const done = new AbortController();
    const press = (event: KeyboardEvent): void => {
      if (!(event.ctrlKey || event.metaKey) || event.altKey) return;
      const key = event.key.toLowerCase();
      const field = event.target instanceof HTMLInputElement ? event.target : null;
      if (key === "s") {
        // A field hands in what was typed when it is left.
        field?.blur();
        field?.focus();
        void studio.save();
      } else if (field) return;
      else if (key === "y" || (key === "z" && event.shiftKey)) studio.file?.redo();
      else if (key === "z") studio.file?.undo();
      else return;
      event.preventDefault();
    };
    const leave = (event: Event): void => {
      if (studio.unsaved.length > 0) event.preventDefault();
    };
    addEventListener("keydown", press, { signal: done.signal });
    addEventListener("beforeunload", leave, { signal: done.signal });
    return () => done.abort();
  }, [studio]);
}
