import { test } from "node:test";
import { active, press } from "./debugging";
import { eventually, folderOf, serve, state, visit } from "./harness";

const FILES = {
  "a.fsm": `import "base.fsm"
machine Heir extends Base { }
`,
  "base.fsm": `import "parts.fsm"
machine Base {
    state Idle { after 1 tick -> One }
    state One = Blow(then: Two)
    state Two = Blow(then: Idle)
}
`,
  "parts.fsm": `template Blow(then: state) {
    state Raise { after 1 tick -> Strike }
    state Strike { after 1 tick -> then }
}
`,
};

test("the graph keeps to an heir, and a break in its base stops it", async (t) => {
  const page = await visit(t, await serve(t, folderOf(t, FILES)));
  const file = page.getByLabel("File", { exact: true });
  await file.selectOption("base.fsm");
  await state(page, "Two").locator(".breakpoint-dot").first().click();
  await page.locator(".state.breakpoint").waitFor();
  await file.selectOption("a.fsm");
  await page.getByText("inherited").first().waitFor();
  await press(page, "Run");
  await page.getByText("Stopped in tick 3 at Heir#0: enter Two").waitFor();
  await page.keyboard.press("F10");
  await page.keyboard.press("F10");
  await eventually(active(page), ["Idle"]);
  await eventually(() => file.inputValue(), "a.fsm");
});

test("a break on a template's line is in each of its uses", async (t) => {
  const page = await visit(t, await serve(t, folderOf(t, FILES)));
  await state(page, "Idle").waitFor();
  await press(page, "Start paused");
  await eventually(active(page), ["Idle"]);
  await page.getByLabel("File", { exact: true }).selectOption("parts.fsm");
  await page.getByText("This file has no machine").waitFor();
  await page.locator(".cm-gutterElement:visible", { hasText: "3" }).first().click();
  await page.locator(".broken-line", { hasText: "state Strike" }).waitFor();
  await page.keyboard.press("F8");
  await page.getByText("Stopped in tick 2 at Heir#0: enter One.Strike").waitFor();
  await page.keyboard.press("F8");
  await page.getByText("Stopped in tick 4 at Heir#0: enter Two.Strike").waitFor();
});
