import { test } from "node:test";
import { DOOR } from "./door";
import { eventually, folderOf, serve, source, visit } from "./harness";

test("typing indents, closes braces and completes, and leaves no error behind", async (t) => {
  const page = await visit(t, await serve(t, folderOf(t, { "door.fsm": DOOR })));
  await page.locator(".cm-line", { hasText: "state Open {" }).click();
  for (const key of ["ArrowDown", "ArrowDown", "End", "Enter", "Shift+Home", "Backspace"]) {
    await page.keyboard.press(key);
  }
  await page.keyboard.type("state Alarm {\nafter 2s -> Op");
  const offered = page.locator(".cm-completionLabel");
  await eventually(() => offered.allTextContents(), ["Open", "Opening", "pop"]);
  await offered.nth(1).click();
  const alarm = "    state Alarm {\n        after 2s -> Opening\n    }\n";
  await eventually(source(page), DOOR.replace(/}\n$/, `${alarm}}\n`));
  await eventually(() => page.locator(".problems b").allTextContents(), ["warning"]);
});

test("a hover describes a name, and F2 renames it in every file", async (t) => {
  const own = (name: string) => `import "b.fsm"\nmachine M { on ${name} { log "🦊" } }\n`;
  const other = (name: string) => `// <b>Someone</b> is there.\nevent ${name}(force: float)\n`;
  const folder = folderOf(t, { "a.fsm": own("knock"), "b.fsm": other("knock") });
  const page = await visit(t, await serve(t, folder));
  await page.locator(".cm-line .token-event").hover();
  await eventually(
    () => page.locator(".description > *").allTextContents(),
    ["event knock(force: float)", "<b>Someone</b> is there."],
  );
  await page.locator(".cm-line .token-event").click();
  await page.keyboard.press("F2");
  await page.getByLabel("Rename to").fill("ring");
  await page.keyboard.press("Enter");
  await page.getByText("Also renamed in b.fsm").waitFor();
  await eventually(source(page), own("ring"));
  await page.getByLabel("File").selectOption("b.fsm");
  await eventually(source(page), other("ring"));
});
