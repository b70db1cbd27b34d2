import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { enter, header } from "./door";
import { eventually, folderOf, serve, state, visit } from "./harness";

test("a state lists its transitions, and global ones are tags on their targets", async (t) => {
  const page = await visit(t, await serve(t, folderOf(t, "boss")));
  const tooltips = (name: string, part: string) => () =>
    state(page, name).locator(`${part} title`).allTextContents();
  await eventually(tooltips("Dash", ".row"), [
    "run goto Skid",
    "run goto Rebound",
    "run goto Land",
  ]);
  await eventually(tooltips("Evade", ".row"), ["on FINISHED → Idle"]);
  await eventually(tooltips("Defeated", ".tag.global"), ["urgent on hit if health <= 0"]);
});

test("a name is never markup, on the page or in the exported picture", async (t) => {
  const name = "<i>&amp;</i>";
  const text = `machine M { state "${name}" { after 1s -> __proto__ }; state __proto__ { } }`;
  const page = await visit(t, await serve(t, folderOf(t, { "m.fsm": text })));
  await header(page, name).click();
  assert.equal(await page.locator("i").count(), 0);

  const download = page.waitForEvent("download");
  await page.getByRole("button", { name: "Export SVG" }).click();
  const picture = readFileSync(await (await download).path(), "utf8");
  const words = await page.evaluate((svg) => {
    const texts = new DOMParser().parseFromString(svg, "image/svg+xml").querySelectorAll("text");
    return [...texts].map((it) => it.textContent).filter(Boolean);
  }, picture);
  assert.deepEqual(words, [name, "after 1s", "START", "__proto__"]);
  assert.doesNotMatch(picture, /var\(|oklch|class=/);
});

test("a machine of 200 states is drawn with no overlap, and can be edited", async (t) => {
  const states = Array.from({ length: 200 }, (_, n) => {
    const far = n % 3 === 0 ? `; on far -> S${(n * 37 + 11) % 200}` : "";
    return `state S${n} { after 1s -> S${(n + 1) % 200}; on back -> S${n - (n % 5)}${far} }`;
  });
  const text = `event far\nevent back\nmachine M {\n${states.join("\n")}\n}\n`;
  const url = await serve(t, folderOf(t, { "m.fsm": text }));
  const page = await visit(t, url);
  await state(page, "S199").waitFor();
  t.diagnostic(`drawn after ${Math.round(await page.evaluate(() => performance.now()))} ms`);
  assert.equal(await page.locator(".arrow").count(), 467);
  const overlapping = await page.locator("[data-state]").evaluateAll((cards) => {
    const boxes = cards.map((card) => card.getBoundingClientRect());
    return boxes.filter((a) =>
      boxes.some(
        (b) =>
          a !== b && a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom,
      ),
    ).length;
  });
  assert.equal(overlapping, 0);

  await header(page, "S100").evaluate((it) =>
    it.dispatchEvent(new MouseEvent("mousedown", { bubbles: true, view: window })),
  );
  const started = performance.now();
  await enter(page, "Name", "Middle");
  await state(page, "Middle").waitFor();
  t.diagnostic(`renamed in ${Math.round(performance.now() - started)} ms`);
});
