// What the debugger's tests read from the page, and do to it.

import type { Locator, Page } from "playwright-core";

export function press(page: Page, name: string): Promise<void> {
  return page.getByRole("button", { name, exact: true }).click();
}

/** The states that the graph marks as active. */
export function active(page: Page): () => Promise<(string | null)[]> {
  const states = page.locator(".state.active");
  return () => states.evaluateAll((all) => all.map((it) => it.getAttribute("data-state")));
}

export function tick(page: Page): () => Promise<number> {
  return async () => Number(await page.locator(".timeline output b").textContent());
}

/** For each element, the texts of its children on one line. */
export function lines(of: Locator): () => Promise<string[]> {
  return () =>
    of.evaluateAll((all) =>
      all.map((it) => [...it.children].flatMap((cell) => cell.textContent || []).join(" | ")),
    );
}

export function field(page: Page, name: string): Locator {
  return page.locator(".debug-panel").getByLabel(name, { exact: true });
}

export async function send(page: Page, event: string): Promise<void> {
  await field(page, "Event").selectOption(event);
  await press(page, "Send");
}

/** Types over the text pane, and saves. */
export async function retype(page: Page, text: string): Promise<void> {
  await page.locator(".cm-content").click();
  await page.keyboard.press("Control+a");
  await page.keyboard.insertText(text);
  await press(page, "Save");
}

export async function pick(page: Page, name: string): Promise<void> {
  await page.locator(".agents").getByText(name).click();
  await page.getByRole("heading", { name }).waitFor();
}

/** The lines of the text that are marked as waiting. */
export function waiting(page: Page): () => Promise<string[]> {
  return async () => (await page.locator(".waiting-line").allTextContents()).map((it) => it.trim());
}
