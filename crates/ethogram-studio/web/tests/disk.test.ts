// Work that meets a reload of the page, a crash of the server, or another program.

import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { press } from "./debugging";
import { enter, header } from "./door";
import { crash, eventually, folderOf, saveAs, serve, source, state, visit } from "./harness";

const machine = (name: string) => `machine M { state ${name} { after 1s -> ${name} } }\n`;

test("text in a field outlives a change on disk and a reload of the page", async (t) => {
  const path = join(folderOf(t, { "m.fsm": machine("A") }), "m.fsm");
  const page = await visit(t, await serve(t, path));
  await state(page, "A").locator(".row").click();
  await page.getByLabel("Trigger", { exact: true }).fill("after 3s");
  writeFileSync(path, machine("A").replace("1s", "2s"));
  await state(page, "A").locator(".row", { hasText: "2s" }).waitFor();
  await page.reload();
  await page.getByLabel("Trigger", { exact: true }).press("Enter");
  await eventually(source(page), machine("A").replace("1s", "3s"));
});

test("unsaved work outlives the server, and still never overwrites in silence", async (t) => {
  const folder = folderOf(t, { "a.fsm": "", "m.fsm": machine("A") });
  const [path, url] = [join(folder, "m.fsm"), await serve(t, folder)];
  const first = await visit(t, url);
  await first.getByLabel("File").selectOption("m.fsm");
  await header(first, "A").click();
  await enter(first, "Name", "Mine");
  await eventually(() => existsSync(join(folder, ".m.fsm.unsaved")), true);
  await crash(url);
  await first.getByText("The studio has stopped").waitFor();

  const again = await serve(t, folder);
  const second = await visit(t, again);
  await second.getByText("Your unsaved work on m.fsm is back").waitFor();
  await state(second, "Mine").waitFor();
  await crash(again);

  writeFileSync(path, machine("Theirs"));
  const third = await visit(t, await serve(t, folder));
  await press(third, "Overwrite with mine");
  await eventually(() => readFileSync(path, "utf8"), machine("Mine"));
  await eventually(() => readdirSync(folder).sort(), ["a.fsm", "m.fsm", "m.layout.json"]);
});

test("when only the layout conflicts nothing is written, and loading it keeps the text", async (t) => {
  const folder = folderOf(t, { "m.fsm": machine("A") });
  const page = await visit(t, await serve(t, folder));
  await header(page, "A").click();
  await enter(page, "Name", "Mine");
  await state(page, "Mine").waitFor();
  const layout = `{ "positions": { "M": { "A": [5, 5] } } }`;
  writeFileSync(join(folder, "m.layout.json"), layout);
  const refused = page.waitForResponse((it) => it.url().endsWith("/save"));
  await press(page, "Save");
  assert.equal((await refused).status(), 409);
  await page.getByText("The layout of m.fsm has changed on disk").waitFor();
  assert.equal(readFileSync(join(folder, "m.fsm"), "utf8"), machine("A"));

  await press(page, "Load from disk");
  await saveAs(page, join(folder, "m.fsm"), machine("Mine"));
  assert.equal(readFileSync(join(folder, "m.layout.json"), "utf8"), layout);
});

test("a deleted file is called that, and can be saved again or closed", async (t) => {
  const folder = folderOf(t, { "a.fsm": machine("A"), "b.fsm": machine("B") });
  const page = await visit(t, await serve(t, folder));
  await state(page, "A").waitFor();
  rmSync(join(folder, "a.fsm"));
  await page.getByText("a.fsm has been deleted or moved").waitFor();
  await press(page, "Save it again");
  await eventually(() => readFileSync(join(folder, "a.fsm"), "utf8"), machine("A"));
  await page.getByRole("button", { name: "Save", exact: true, disabled: true }).waitFor();

  rmSync(join(folder, "a.fsm"));
  await press(page, "Close it");
  await state(page, "B").waitFor();
  assert.deepEqual(readdirSync(folder), ["b.fsm"]);
});
