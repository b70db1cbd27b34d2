import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { buildDoor, DOOR, drag, enter, header } from "./door";
import { eventually, folderOf, saveAs, serve, source, state, visit } from "./harness";

test("a door is built from an empty file with the mouse, and stays where it was put", async (t) => {
  const folder = folderOf(t, { "door.fsm": "" });
  const page = await visit(t, await serve(t, join(folder, "door.fsm")));
  await buildDoor(page);
  await saveAs(page, join(folder, "door.fsm"), DOOR);

  const places = () =>
    page.locator(".react-flow__node").evaluateAll((all) => all.map((it) => it.style.transform));
  const before = await places();
  await page.getByRole("button", { name: "Save", disabled: true }).waitFor();
  await page.reload();
  await eventually(places, before);
});

test("edits in the graph and in the text share one history", async (t) => {
  const path = join(folderOf(t, { "door.fsm": DOOR }), "door.fsm");
  const page = await visit(t, await serve(t, path));
  const texts = [DOOR];
  const becomes = async (old: string | RegExp, now: string): Promise<void> => {
    texts.push(texts.at(-1)?.replace(old, now) ?? "");
    await eventually(source(page), texts.at(-1));
  };

  await drag(page, state(page, "Open").locator(".row"), header(page, "Opening"));
  await becomes("1s -> Closed", "1s -> Opening");
  await state(page, "Closed").locator(".row").click();
  await enter(page, "Guard", "now > 2s");
  await becomes("on knock", "on knock if now > 2s");
  await drag(page, header(page, "Open"), header(page, "Opening"));
  await becomes(
    / {4}}\n {4}state Open {[^}]*}/,
    "\n        state Open {\n            after 1s -> Opening\n        }\n    }",
  );
  await header(page, "Open").click();
  await page.keyboard.press("Delete");
  await becomes(/ {8}on FINISHED[^}]*}\n/, "");
  await page.locator(".cm-line").first().click();
  await page.keyboard.insertText(" ?");
  await becomes("event knock", "event knock ?");
  await page.locator(".problems .error").waitFor();

  for (const text of texts.toReversed().slice(1)) {
    await page.keyboard.press("Control+z");
    await eventually(source(page), text);
  }
  await state(page, "Open").waitFor();
  await page.getByRole("button", { name: "Redo" }).click();
  await saveAs(page, path, texts[1] ?? "");
});

test("a rename reaches another file, and each keeps its encoding and line ends", async (t) => {
  const fox = (name: string) =>
    Buffer.from(`\ufeff// é\r\nmachine Fox {\r\n\tstate ${name} { }\r\n}\r\n`, "utf16le");
  const dog = (name: string) =>
    `import "a.fsm"\r\nmachine Dog { enter { force self -> Fox.${name} } }\n`;
  const folder = folderOf(t, { "a.fsm": fox("Old"), "b.fsm": dog("Old") });
  const page = await visit(t, await serve(t, folder));
  await header(page, "Old").click();
  await enter(page, "Name", "New");
  await page.getByText("Also renamed in b.fsm").waitFor();
  await saveAs(page, join(folder, "b.fsm"), dog("New"));
  await eventually(() => readFileSync(join(folder, "a.fsm")), fox("New"));
});

test("a file that changed on disk is followed, and never overwritten in silence", async (t) => {
  const machine = (name: string) => `machine M { state ${name} { } }\n`;
  const path = join(folderOf(t, { "m.fsm": machine("A") }), "m.fsm");
  const page = await visit(t, await serve(t, path));
  await state(page, "A").waitFor();
  writeFileSync(path, machine("B"));
  await header(page, "B").click();
  await enter(page, "Name", "Mine");
  await state(page, "Mine").waitFor();

  writeFileSync(path, machine("Theirs"));
  const refused = page.waitForResponse((it) => it.url().endsWith("/save"));
  await page.keyboard.press("Control+s");
  assert.equal((await refused).status(), 409);
  assert.equal(readFileSync(path, "utf8"), machine("Theirs"));
  await page.getByRole("button", { name: "Overwrite with mine" }).click();
  await eventually(() => readFileSync(path, "utf8"), machine("Mine"));
});
