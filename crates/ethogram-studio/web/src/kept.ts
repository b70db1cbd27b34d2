// State that outlives a reload of the page. It is the tab's own, and goes when that is closed.

import { type Dispatch, type SetStateAction, useMemo, useSyncExternalStore } from "react";
import { Store } from "./Store";

const store = new Store();

export function kept<Value>(key: string): Value | null {
  return JSON.parse(sessionStorage.getItem(key) ?? "null") as Value | null;
}

export function keep(key: string, value: unknown): void {
  if (value === null) sessionStorage.removeItem(key);
  else sessionStorage.setItem(key, JSON.stringify(value));
  store.changed();
}

/** Like `useState`, for plain data. All that use one key share its value. */
export function useKept<Value>(
  key: string,
  initial: Value,
): [Value, Dispatch<SetStateAction<Value>>] {
  const stored = useSyncExternalStore(store.subscribe, () => sessionStorage.getItem(key));
  const value = useMemo(() => JSON.parse(stored ?? "null") as Value | null, [stored]);
  const set = (next: SetStateAction<Value>): void =>
    keep(key, next instanceof Function ? next(kept<Value>(key) ?? initial) : next);
  return [value ?? initial, set];
}
