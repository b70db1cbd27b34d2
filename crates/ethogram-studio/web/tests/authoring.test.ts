import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import type { Page } from "playwright-core";
import { enter, header, nudge } from "./door";
import { eventually, folderOf, saveAs, serve, source, state, visit } from "./harness";

/** Gives a function that waits for the next change to the text. */
function changes(page: Page, text: string): (old: string, now: string) => Promise<void> {
  return (old, now) => {
    assert.ok(text.includes(old), old);
    return eventually(source(page), (text = text.replace(old, now)));
  };
}

test("files and machines are made in a folder that did not exist", async (t) => {
  const folder = join(folderOf(t, {}), "new game");
  const page = await visit(t, await serve(t, folder));
  await enter(page, "Name of the new file", "doors/trap_door");
  await page.getByRole("button", { name: "Add machine" }).click();
  await page.getByLabel("Machine", { exact: true }).waitFor();
  await page.getByLabel("New", { exact: true }).selectOption("Machine");
  await enter(page, "Name of the new machine", "Lever");
  await eventually(() => page.getByLabel("Machine", { exact: true }).inputValue(), "Lever");
  const text = "machine TrapDoor { }\n\nmachine Lever { }\n";
  await saveAs(page, join(folder, "doors/trap_door.fsm"), text);

  await page.getByLabel("New", { exact: true }).selectOption("File");
  await enter(page, "Name of the new file", "doors/trap_door.fsm");
  await page.getByText("there is a file `doors/trap_door.fsm` already").waitFor();
  await enter(page, "Name of the new file", "../out");
  await page.getByText("is no .fsm file in the open folder").waitFor();
  assert.deepEqual(readdirSync(join(folder, "..")), ["new game"]);

  const alone = await visit(t, await serve(t, join(folder, "more/bat.fsm")));
  await eventually(() => alone.getByLabel("Machine name").inputValue(), "Bat");
});

test("variables, events and externs are made, changed, renamed and deleted", async (t) => {
  const text = "event hit\n\nmachine M {\n    state A { on hit -> A }\n}\n";
  const page = await visit(t, await serve(t, folderOf(t, { "m.fsm": text })));
  const becomes = changes(page, text);
  await page.getByRole("tab", { name: "Variables" }).click();
  await page.getByLabel("New name").fill("hp");
  await enter(page, "New value", "1.5");
  await becomes("    state", "    var hp = 1.5\n    state");
  assert.equal(await page.getByLabel("Type of hp").getAttribute("placeholder"), "float");
  await enter(page, "Type of hp", "float");
  await becomes("hp =", "hp: float =");

  await page.getByRole("tab", { name: "Externs" }).click();
  await page.getByLabel("New name").fill("sees");
  await enter(page, "New result", "bool");
  await becomes("machine", "extern fn sees() -> bool\n\nmachine");
  await state(page, "A").locator(".row").click();
  await enter(page, "Guard", "sees() && hp > 0");
  await becomes("on hit", "on hit if sees() && hp > 0");
  await page.getByText("No problems").waitFor();

  await page.getByRole("tab", { name: "Events" }).click();
  await enter(page, "Fields of hit", "force: float");
  await becomes("event hit", "event hit(force: float)");
  await enter(page, "Name of hit", "struck");
  await page.getByLabel("Delete struck").click();
  await eventually(
    source(page),
    "extern fn sees() -> bool\n\nmachine M {\n    var hp: float = 1.5\n" +
      "    state A { on struck if sees() && hp > 0 -> A }\n}\n",
  );
  await state(page, "A").locator(".error-mark").waitFor();
});

test("an action has a field for each value, and its card says what it does", async (t) => {
  const text = `enum Mood { Calm, Angry }
event ring
extern fn say(line: text, mood: Mood)
machine M {
    var n = 0
    state A { }
}
`;
  const page = await visit(t, await serve(t, folderOf(t, { "m.fsm": text })));
  const becomes = changes(page, text);
  const add = (label: string) => page.getByLabel("Add action").selectOption({ label });
  const next = "\n" + " ".repeat(16);
  await header(page, "A").click();
  await add("say");
  await becomes(
    "A { }",
    `A {\n        run {\n            all {${next}say("", Calm)\n            }\n        }\n    }`,
  );
  await enter(page, "line", "Who goes there?");
  await becomes('""', '"Who goes there?"');
  await page.getByLabel("mood").selectOption("Angry");
  await becomes(", Calm)", ", Angry)");
  await add("n");
  await enter(page, "value", "n + 1");
  await becomes("Angry)", `Angry)${next}n = n + 1`);
  await add("for a time");
  await enter(page, "time", "2s");
  await becomes("+ 1", `+ 1${next}wait 2s`);
  await add("ring to all");
  await becomes("2s", `2s${next}broadcast ring`);
  assert.match(
    (await state(page, "A").locator(".deed").textContent()) ?? "",
    /^run: say, set n, wait/,
  );
});

test("a transition pushes, pops or restarts, and changes its order", async (t) => {
  const long = "when now > 1s && now > 2s && now > 3s && now > 4s && now > 5s -> push B";
  const text = `machine M {\n    ${long}\n    state A {\n        after 1s -> B\n        after 2s -> A\n    }\n    state B { }\n}\n`;
  const page = await visit(t, await serve(t, folderOf(t, { "m.fsm": text })));
  const becomes = changes(page, text);
  assert.match((await state(page, "B").locator(".tag text").textContent()) ?? "", /… · push$/);
  await state(page, "A").locator(".row").first().click();
  await page.getByLabel("Way").selectOption("push");
  await becomes("1s -> B", "1s -> push B");
  await page.getByLabel("Ask it later").click();
  await becomes("1s -> push B\n        after 2s -> A", "2s -> A\n        after 1s -> push B");
  await eventually(() => page.getByLabel("Ask it later").isDisabled(), true);
  await page.getByLabel("Way").selectOption("pop");
  await becomes("1s -> push B", "1s -> pop");
  await page.getByLabel("Way").selectOption("restart");
  await becomes("pop", "restart A");
});

test("cards are renamed in place, and moved, copied and deleted together", async (t) => {
  const text = "machine M {\n    state A { after 1s -> B }\n    state B { }\n    state C { }\n}\n";
  const page = await visit(t, await serve(t, folderOf(t, { "m.fsm": text })));
  const becomes = changes(page, text);
  await header(page, "C").dblclick();
  await page.getByLabel("Name on the card").waitFor();
  for (const key of ["Backspace", "Z", "Enter"]) await page.keyboard.press(key);
  await becomes("state C", "state Z");

  const tops = () =>
    Promise.all(["A", "B", "Z"].map(async (it) => (await state(page, it).boundingBox())?.y ?? 0));
  await header(page, "A").click();
  await header(page, "B").click({ modifiers: ["Shift"] });
  const before = await tops();
  await nudge(page, header(page, "A"), 0, -90);
  await eventually(
    async () => (await tops()).map((top, index) => top < (before[index] ?? 0) - 40),
    [true, true, false],
  );
  await page.keyboard.press("Control+c");
  await page.keyboard.press("Control+v");
  const pasted = "    state A2 { after 1s -> B2 }\n    state B2 { }\n";
  await becomes("Z { }\n", `Z { }\n${pasted}`);
  await page.getByText("Selected: A2, B2.").waitFor();
  await page.keyboard.press("Delete");
  await becomes(pasted, "");

  await header(page, "Z").click({ button: "right" });
  await page.getByRole("menuitem", { name: "Start here" }).click();
  await becomes("M {\n", "M {\n    initial Z\n");
});

test("a use is one card that opens, and what is written elsewhere is not changed here", async (t) => {
  const page = await visit(t, await serve(t, folderOf(t, "roster")));
  await page.getByLabel("File").selectOption("roster.fsm");
  await page.getByLabel("Machine", { exact: true }).selectOption("Brute");
  const note = (name: string) => header(page, name).locator(".note").textContent();
  await eventually(
    () => Promise.all(["Attack", "Idle"].map(note)),
    ["overridden · Melee", "inherited"],
  );
  assert.deepEqual(await state(page, "Attack").locator(".row title").allTextContents(), [
    "after recovery → Chase",
  ]);
  assert.equal(await state(page, "Attack.WindUp").count(), 0);

  const text = await source(page)();
  await state(page, "Attack").locator(".fold").click();
  await state(page, "Attack.WindUp").locator(".row").click();
  await page.keyboard.press("Delete");
  await page.getByText("that is written in Melee, in attacks.fsm").waitFor();
  assert.equal(await page.getByRole("button", { name: "Save", exact: true }).isDisabled(), true);
  await page.getByText("A change there changes every use").waitFor();
  await page.getByRole("button", { name: /^attacks.fsm:/ }).click();
  await eventually(
    () => page.locator(".cm-activeLine").textContent(),
    "        after wind_up -> Strike",
  );
  assert.notEqual(await source(page)(), text);
});
