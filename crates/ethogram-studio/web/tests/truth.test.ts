// The debugger shows what runs, whatever has been edited, picked or turned back.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { active, field, lines, pick, press, retype, send, tick, waiting } from "./debugging";
import { nudge } from "./door";
import { eventually, folderOf, serve, state, visit } from "./harness";

test("a run follows files that are not open, and a step first saves a mend", async (t) => {
  const scene = (extra: string) => `machines = ["a.fsm"]\nagent = [{ machine = "M" }]\n${extra}`;
  const text = `import "z.fsm"\nmachine M { var n = 0; state A { update { n += STEP } } }\n`;
  const folder = folderOf(t, { "a.fsm": text, "z.fsm": "const STEP = 1", "scene.toml": scene("") });
  const page = await visit(t, await serve(t, folder));
  const stepTo = async (n: string): Promise<void> => {
    await press(page, "Step one tick");
    await eventually(() => field(page, "n").inputValue(), n);
  };
  await press(page, "Start paused");
  await stepTo("1");
  writeFileSync(join(folder, "z.fsm"), "const STEP = 10");
  await stepTo("11");

  await page.locator(".cm-content").fill(text.replace("+=", "-="));
  await page.getByText("Your edits run once they are saved").waitFor();
  await stepTo("1");
  writeFileSync(join(folder, "scene.toml"), scene("no scene"));
  await page.getByText("Not reloaded").waitFor();
});

test("marks and causes keep to their lines through an edit, and a step replays", async (t) => {
  const text = `event go
machine M {
    state A { on go -> B }
    state B { run { wait 9s } }
}`;
  const page = await visit(t, await serve(t, folderOf(t, { "m.fsm": text })));
  await press(page, "Start paused");
  await eventually(tick(page), 0);
  for (const now of [1, 2, 3]) {
    if (now === 2) await send(page, "go");
    await page.keyboard.press("F10");
    await page.locator(".timeline output b", { hasText: String(now) }).waitFor();
  }
  await retype(page, `// One.\n// Two.\n${text}`);
  await page.getByText("Reloaded").waitFor();

  const slider = page.getByRole("slider", { name: "Time" });
  const box = await slider.boundingBox();
  await slider.fill("0");
  await eventually(active(page), ["A"]);
  assert.deepEqual(await slider.boundingBox(), box);
  for (const now of [1, 2]) {
    await press(page, "Step one tick");
    await eventually(tick(page), now);
  }
  await page.getByText("This tick ran another text of m.fsm").waitFor();
  await eventually(waiting(page), ["state B { run { wait 9s } }"]);
  await state(page, "A").locator(".row.taken").waitFor();
  await press(page, "on go -> B");
  await eventually(
    () => page.locator(".cm-activeLine").textContent(),
    "    state A { on go -> B }",
  );

  await page.getByLabel("Lanes").check();
  const bars = page.locator(".lane > div > button");
  await eventually(
    () => bars.evaluateAll((all) => all.map((it) => it.getAttribute("title"))),
    ["A, ticks 0 to 1", "B, ticks 2 to 2"],
  );
  await bars.first().click();
  await eventually(tick(page), 0);
});

test("only the user changes the pick", async (t) => {
  const files = {
    "scene.toml": `machines = ["m.fsm"]
agent = [{ name = "ann", machine = "M" }, { name = "bob", machine = "M" }]`,
    "m.fsm": `event go
machine M {
    var position: vec2
    state A { on go -> B }
    state B { on go { despawn } }
}`,
  };
  const page = await visit(t, await serve(t, folderOf(t, files)));
  const heading = () => page.locator(".debug-panel h2 span").allTextContents();
  await press(page, "Start paused");
  await pick(page, "bob");
  await nudge(page, page.locator(".stage canvas"), 30, 0);
  await state(page, "B").locator(".breakpoint-dot").click();
  await field(page, "Event").selectOption("go");
  await press(page, "To all");
  await press(page, "Continue");
  await page.getByText("Stopped in tick 1 at ann").waitFor();
  await page.reload();
  await eventually(heading, ["bob"]);

  await press(page, "Send");
  await press(page, "Step one tick");
  await page.getByText("bob is not in the world at this tick").waitFor();
  await page.getByRole("button", { name: "Send", disabled: true }).waitFor();
  await pick(page, "ann");
  await state(page, "A").locator(".force").click();
  await eventually(active(page), ["A"]);
  assert.equal(
    (await lines(page.locator(".record"))()).at(-1),
    "2 | ann | change | B → A | force by the host",
  );
});
