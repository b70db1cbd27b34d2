// Slips of the hand in the graph and the forms. None may lose work, or change it unseen.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { press } from "./debugging";
import { drag, enter, header, nudge } from "./door";
import { eventually, folderOf, saveAs, serve, source, state, visit } from "./harness";

const TWO = `machine M {
    // About A.
    state A { after 1s -> B }
    // About B.
    state B { }
}
`;

test("Backspace after a name mends the name, whether that was refused or taken", async (t) => {
  const page = await visit(t, await serve(t, folderOf(t, { "m.fsm": TWO })));
  await header(page, "A").click();
  await enter(page, "Name", "B");
  await page.getByText("there is a state `B` already").waitFor();
  await page.keyboard.press("Backspace");
  await page.keyboard.type("C\n");
  await state(page, "C").waitFor();
  await page.keyboard.press("Backspace");
  await enter(page, "Name", "D");
  await eventually(source(page), TWO.replace("state A", "state D"));
});

test("a click that strays selects, and a deletion takes its comment and says what it did", async (t) => {
  const page = await visit(t, await serve(t, folderOf(t, { "m.fsm": TWO })));
  await header(page, "B").click();
  await nudge(page, header(page, "A"), 3, 0);
  await page.getByRole("button", { name: "Save", disabled: true }).waitFor();
  await page.keyboard.press("Delete");
  await eventually(source(page), "machine M {\n    // About B.\n    state B { }\n}\n");
  await page.getByText("Deleted A, with 1 transition. M now starts in B.").waitFor();
  await press(page, "Undo that");
  await eventually(source(page), TWO);
});

test("a parent stretches to keep its child, and nesting leaves START where it was", async (t) => {
  const text = "machine M {\n    state A { }\n    state P {\n        state B { }\n    }\n}\n";
  const page = await visit(t, await serve(t, folderOf(t, { "m.fsm": text })));
  await drag(page, header(page, "A"), header(page, "P"));
  await page.getByText("A is now inside P.", { exact: true }).waitFor();
  await state(page, "A").getByText("START").last().waitFor();
  const nested = await source(page)();
  assert.match(nested, /^machine M {\n {4}initial A\n {4}state P {/);

  const width = async () => Number(await state(page, "P").getAttribute("width"));
  const before = await width();
  await nudge(page, header(page, "B"), 350, 0);
  await eventually(async () => (await width()) > before + 100, true);
  assert.equal(await source(page)(), nested);

  await page.keyboard.down("Alt");
  await nudge(page, header(page, "B"), 0, 250);
  await page.getByText("B is now at the top of the machine. P now starts in A.").waitFor();
});

test("an action goes before a loop, and one that is moved after it is marked", async (t) => {
  const text = (...lines: string[]) =>
    `extern fn bark()\nmachine M {\n  state A {\n    run {\n      ${lines.join("\n      ")}\n    }\n  }\n}\n`;
  const page = await visit(t, await serve(t, folderOf(t, { "m.fsm": text("loop { wait 1s }") })));
  await header(page, "A").click();
  await page.getByLabel("Add action").selectOption("bark");
  await eventually(source(page), text("bark()", "loop { wait 1s }"));
  assert.equal(await page.locator(".unreached").count(), 0);
  await page.getByLabel("Move down").first().click();
  await page.locator(".actions li").nth(1).getByText("never runs").waitFor();
});

test("undoing a rename undoes it in other files, and keeps what was typed there since", async (t) => {
  const dog = (name: string) =>
    `import "a.fsm"\nmachine Dog { enter { force self -> Fox.${name} } }\n`;
  const folder = folderOf(t, { "a.fsm": "machine Fox { state Old { } }\n", "b.fsm": dog("Old") });
  const page = await visit(t, await serve(t, folder));
  await header(page, "Old").click();
  await enter(page, "Name", "New");
  await page.getByText("Also renamed in b.fsm").waitFor();
  await page.getByLabel("File").selectOption("b.fsm");
  await eventually(source(page), dog("New"));
  await page.locator(".cm-content").press("Control+Home");
  await page.keyboard.insertText("// Later.\n");
  await page.getByLabel("File").selectOption("a.fsm");
  await state(page, "New").waitFor();

  await press(page, "Undo");
  await saveAs(page, join(folder, "b.fsm"), `// Later.\n${dog("Old")}`);
  await press(page, "Redo");
  await saveAs(page, join(folder, "b.fsm"), `// Later.\n${dog("New")}`);
});

test("the problems are those of every file and scene in the folder", async (t) => {
  const scene = (last: string) =>
    `machines = ["a.fsm"]\nagent = [{ machine = "M" }]\nend = [{ state = "${last}" }]\n`;
  const folder = folderOf(t, { "a.fsm": TWO, "scene.toml": scene("B") });
  const page = await visit(t, await serve(t, folder));
  await page.getByText("No problems").waitFor();
  writeFileSync(join(folder, "z.fsm"), "machine Z {\n    state A { after 1s -> Gone }\n}\n");
  writeFileSync(join(folder, "scene.toml"), scene("Gone"));
  const places = page.locator(".problems .error small:not(.help)");
  await eventually(() => places.allTextContents(), ["z.fsm:2", "scene.toml:3"]);
  await places.first().click();
  await eventually(() => page.getByLabel("File").inputValue(), "z.fsm");
});

test("two tabs each get their own unsaved work back", async (t) => {
  const url = await serve(t, folderOf(t, { "m.fsm": "machine M { state A { } }\n" }));
  const [one, other] = [await visit(t, url), await visit(t, url)];
  for (const [page, name] of [
    [one, "Mine"],
    [other, "Theirs"],
  ] as const) {
    await header(page, "A").click();
    const isKept = page.waitForResponse((it) => it.url().endsWith("/keep"));
    await enter(page, "Name", name);
    await isKept;
  }
  await one.reload();
  await eventually(source(one), "machine M { state Mine { } }\n");
});
