import assert from "node:assert/strict";
import { test } from "node:test";
import { active, field, lines, pick, press, retype, send, tick } from "./debugging";
import { buildDoor, DOOR } from "./door";
import { eventually, folderOf, serve, state, visit } from "./harness";

test("a door that was drawn runs, breaks, goes back in time and is reloaded", async (t) => {
  const page = await visit(t, await serve(t, folderOf(t, { "door.fsm": "" })));
  await buildDoor(page);
  await state(page, "Open").hover();
  await state(page, "Open").locator(".breakpoint-dot").click();
  await press(page, "Run");
  await eventually(async () => (await tick(page)()) > 10, true);
  await send(page, "knock");

  await page.getByText("Door#0: enter Open").waitFor();
  await eventually(active(page), ["Open"]);
  const stop = await tick(page)();
  await eventually(lines(page.locator(".record")), [
    "0 | Door#0 | spawn",
    "0 | Door#0 | change | → Closed | start by the host",
    `${stop - 1} | Door#0 | event | knock`,
    `${stop - 1} | Door#0 | change | Closed → Opening | on knock -> Opening`,
    `${stop - 1} | Door#0 | action start | swing | line 12`,
    `${stop} | Door#0 | action finish | swing | line 12`,
    `${stop} | Door#0 | change | Opening → Open | on FINISHED -> Open`,
  ]);
  await press(page, "Step one tick");
  await eventually(lines(page.locator(".wait")), ["18 | after 1s -> Closed | 983ms"]);

  const slider = await page.getByRole("slider", { name: "Time" }).boundingBox();
  assert(slider);
  await page.mouse.move(slider.x + slider.width - 4, slider.y + slider.height / 2);
  await page.mouse.down();
  await page.mouse.move(slider.x - 20, slider.y, { steps: 8 });
  await page.mouse.up();
  await eventually(tick(page), 0);
  await eventually(active(page), ["Closed"]);

  // Another future: the knock comes at once.
  await send(page, "knock");
  await press(page, "Continue");
  await page.getByText("Stopped in tick 2 at").waitFor();
  await retype(page, DOOR.replace("after 1s", "on knock"));
  await page
    .getByText("Door: the timer `after 1s -> Closed` of `Open` is lost (1 agent)")
    .waitFor();
  await send(page, "knock");
  await press(page, "Step one tick");
  await eventually(active(page), ["Closed"]);

  await retype(page, DOOR.replace("-> Opening", "-> Ajar"));
  await page.getByText("Not reloaded; the old machines run on").waitFor();
});

test("variables and the game's answers can be set, and text stays text", async (t) => {
  const text = `extern fn is_dark() -> bool
machine Lamp {
    var power = 0.0
    state Off { when is_dark() && power > 1.0 -> "<b>On</b>" }
    state "<b>On</b>" { enter { log "<img src=x>" } }
}`;
  const page = await visit(t, await serve(t, folderOf(t, { "lamp.fsm": text })));
  await press(page, "Start paused");
  await field(page, "power").fill("lots");
  await page.keyboard.press("Enter");
  await page.getByText("`lots` is no float, such as 1.5").waitFor();
  await field(page, "power").fill("2.5");
  await field(page, "is_dark").click();
  await press(page, "Step one tick");
  await eventually(active(page), ["<b>On</b>"]);
  assert.equal(await page.locator(".record.log span").textContent(), "<img src=x>");
  assert.equal(await page.locator(".state-name b").textContent(), "<b>On</b>");
});

test("the stage's buttons, keys and cursor reach the agents", async (t) => {
  const files = {
    "scene.toml": `machines = ["cat.fsm"]\n[[agent]]\nname = "cat"\nmachine = "Cat"\n`,
    "cat.fsm": `import engine
machine Cat {
    var position: vec2
    state Asleep { on BUTTON_PRESSED(button) if button == "feed" -> Fed }
    state Fed { on CURSOR_OVER -> Purring }
    state Purring { on BUTTON_RELEASED(button) if button == "space" -> Asleep }
}`,
  };
  const page = await visit(t, await serve(t, folderOf(t, files)));
  await press(page, "Run");
  await press(page, "feed");
  await eventually(active(page), ["Fed"]);
  await page.locator(".stage canvas").click();
  await eventually(active(page), ["Purring"]);
  await page.keyboard.press("Space");
  await eventually(active(page), ["Asleep"]);
});

test("one of ten thousand agents can be found, has a past and is turned back", async (t) => {
  const files = {
    "scene.toml": `machines = ["ant.fsm"]
agent = [{ name = "ant", machine = "Ant", count = 10000, scatter = { from = [0, 0], to = [99, 99] } }]`,
    "ant.fsm": `machine Ant {
    var position: vec2
    state Out { after 1 tick -> Home }
    state Home { }
}`,
  };
  const page = await visit(t, await serve(t, folderOf(t, files)));
  await press(page, "Start paused");
  await press(page, "Step one tick");
  await eventually(() => page.locator(".census button").allTextContents(), ["Home 10,000"]);
  await page.getByLabel("Picked agent only").check();
  await page.getByLabel("Find agents").fill("9876");
  await eventually(() => page.locator(".agents button").count(), 1);
  await pick(page, "9876");
  assert.match(
    (await lines(page.locator(".record"))()).join("\n"),
    /^1 \| \S*9876 .*Out → Home.*$/,
  );
  await press(page, "One tick back");
  await eventually(active(page), ["Out"]);
});
