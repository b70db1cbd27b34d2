import { test } from "node:test";
import { field, press, tick } from "./debugging";
import { enter, header } from "./door";
import { eventually, folderOf, serve, state, visit } from "./harness";

const TEXT = `enum Mood { Calm, Cross }
extern fn mood() -> Mood
machine M {
    var n = 0
    update { n += 1 }
    state A { after 3 ticks -> B }
    state B { when mood() == Cross -> A }
}
`;

test("a break outlives a reload, a rename and its undoing, and stops at a first state", async (t) => {
  const url = await serve(t, folderOf(t, { "m.fsm": TEXT }));
  const page = await visit(t, url);
  await state(page, "A").locator(".breakpoint-dot").click();
  await page.locator(".state.breakpoint").waitFor();
  await page.reload();
  await header(page, "A").click();
  await enter(page, "Name", "First");
  await page.locator(`.state.breakpoint[data-state="First"]`).waitFor();
  await press(page, "Undo");
  await page.locator(`.state.breakpoint[data-state="A"]`).waitFor();

  const other = await visit(t, url);
  await other.locator(`.state.breakpoint[data-state="A"]`).waitFor();
  await press(other, "Run");
  await page.getByText("Stopped in tick 0 at M#0: enter A").waitFor();
  await eventually(tick(other), 0);
});

test("a break is on a transition or a value, and the list takes it away", async (t) => {
  const page = await visit(t, await serve(t, folderOf(t, { "m.fsm": TEXT })));
  const breaks = () => page.locator(".break code").allTextContents();
  await state(page, "A").locator(".transition-dot").click();
  await press(page, "Run");
  await page.getByText("Stopped in tick 3 at M#0: exit A").waitFor();
  await field(page, "Comparison").selectOption(">");
  await enter(page, "Compared with", "many");
  await page.getByText("Never met: `many` is no int").waitFor();
  await enter(page, "Compared with", "11");
  await press(page, "Remove n > many");
  await eventually(breaks, ["A: after 3 ticks → B", "n > 11"]);
  await page.keyboard.press("F8");
  await page.getByText("Stopped in tick 12 at M#0: n = 12").waitFor();

  await field(page, "mood").selectOption("Cross");
  await page.keyboard.press("F8");
  await page.getByText("Stopped in tick 16 at M#0: exit A").waitFor();
});

test("a break is on a line, an action is finished by hand, and a guard says no", async (t) => {
  const text = `event poke
extern action pick() -> int
machine M {
    var n = 0
    state A {
        run {
            wait 2 ticks
            n = await pick()
            log "got {n}"
        }
        on poke if n > 9 -> A
    }
}
`;
  const page = await visit(t, await serve(t, folderOf(t, { "m.fsm": text })));
  const number = (line: string) =>
    page.locator(".cm-gutterElement:visible", { hasText: line }).first();
  await state(page, "A").waitFor();
  await number("7").click();
  await page.getByText("A break goes on a state").waitFor();
  await number("9").click();
  await page.locator(".broken-line", { hasText: "got" }).waitFor();
  await press(page, "Start paused");
  await page.getByLabel("Actions to hold").getByLabel("pick").click();
  await page.getByLabel("What the game would answer").getByLabel("pick").fill("4");
  await page.keyboard.press("Enter");
  await press(page, "Continue");
  await eventually(async () => (await tick(page)()) > 10, true);
  await press(page, "Finish pick");
  await page.getByText(/^Stopped in tick .*: log got 4$/).waitFor();
  await page.getByText(/^until tick \d+: 0$/).waitFor();
  await press(page, "Send");
  await press(page, "Step one tick");
  await page.locator(".record.dropped", { hasText: "n > 9" }).waitFor();
});
