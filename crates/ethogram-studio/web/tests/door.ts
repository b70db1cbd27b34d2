// Builds a door from an empty file with the mouse. The keyboard only types names.

import type { Locator, Page } from "playwright-core";
import { state } from "./harness";

export const DOOR = `event knock

extern action swing()

machine Door {
    state Closed {
        on knock -> Opening
    }
    state Opening {
        run {
            all {
                await swing()
            }
        }
        on FINISHED -> Open
    }
    state Open {
        after 1s -> Closed
    }
}
`;

export async function drag(page: Page, from: Locator, to: Locator): Promise<void> {
  await from.hover();
  await page.mouse.down();
  const box = await to.boundingBox();
  if (!box) throw new Error("there is nothing to drop on");
  await page.mouse.move(box.x + box.width / 2, box.y + box.height / 2, { steps: 4 });
  await page.mouse.up();
}

/** Presses in the middle of something, moves by some pixels and lets go. */
export async function nudge(page: Page, what: Locator, x: number, y: number): Promise<void> {
  await what.hover();
  const box = await what.boundingBox();
  if (!box) throw new Error("there is nothing to press");
  await page.mouse.down();
  await page.mouse.move(box.x + box.width / 2 + x, box.y + box.height / 2 + y, { steps: 3 });
  await page.mouse.up();
}

export function header(page: Page, name: string): Locator {
  return state(page, name).locator(".grip");
}

export async function enter(page: Page, label: string, text: string): Promise<void> {
  await page.getByLabel(label, { exact: true }).fill(text);
  await page.keyboard.press("Enter");
}

export async function buildDoor(page: Page): Promise<void> {
  await page.getByRole("button", { name: "Add machine" }).click();
  for (const [name, x, y] of [
    ["Closed", 150, 200],
    ["Opening", 450, 200],
    ["Open", 300, 400],
  ] as const) {
    await page.locator(".react-flow__pane").dblclick({ position: { x, y } });
    await page.locator(`.state.selected[data-state="State1"]`).waitFor();
    await enter(page, "Name", name);
    await state(page, name).waitFor();
  }

  for (const [tab, name] of [
    ["Events", "knock"],
    ["Externs", "swing"],
  ] as const) {
    await page.getByRole("tab", { name: tab }).click();
    if (tab === "Externs") await page.getByLabel("Sort").selectOption("action");
    await page.getByLabel("New name").fill(name);
    await page.getByRole("button", { name: "Create" }).click();
    await page.getByLabel(`Name of ${name}`).waitFor();
  }

  const transitions = [
    ["Closed", "on knock", "Opening"],
    ["Opening", "on FINISHED", "Open"],
    ["Open", "after 1s", "Closed"],
  ] as const;
  for (const [from, trigger, to] of transitions) {
    await drag(page, state(page, from).locator(".connector"), header(page, to));
    await state(page, from).locator(".row.selected").waitFor();
    await page.getByLabel("Pick a trigger").selectOption(trigger);
    await state(page, from).locator(".row", { hasText: trigger }).waitFor();
  }

  await header(page, "Opening").click();
  await page.getByLabel("Add action").selectOption("swing (timed)");
  await page.getByLabel("Move up").waitFor();
}
