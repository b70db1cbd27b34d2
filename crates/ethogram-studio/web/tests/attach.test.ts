import { spawn } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { test, type TestContext } from "node:test";
import { active, field, press, retype } from "./debugging";
import { eventually, folderOf, REPOSITORY, serve, state, TARGET, visit } from "./harness";

const SENTRY = readFileSync(join(REPOSITORY, "crates/ethogram/examples/attach/sentry.fsm"), "utf8");

/** The example game, in a process of its own. `said` gains each line that it prints. */
async function startGame(t: TestContext) {
  const game = spawn(join(TARGET, "examples", "attach"), { stdio: ["ignore", "pipe", "inherit"] });
  t.after(() => game.kill());
  const said: string[] = [];
  createInterface(game.stdout).on("line", (line) => said.push(line));
  await eventually(() => said.length, 1);
  return { game, said, address: said.pop() ?? "" };
}

test("the studio watches a game, sends it events and pushes an edit", async (t) => {
  const { game, said, address } = await startGame(t);
  const page = await visit(t, await serve(t, folderOf(t, { "ai/sentry.fsm": SENTRY })));
  await press(page, "Attach…");
  await page.getByLabel("The game's address").fill(`${address}0`);
  await press(page, "Attach");
  await page.getByText("the token is wrong").waitFor();
  await page.getByLabel("The game's address").fill(address);
  await press(page, "Attach");

  await field(page, "loudness").fill("2");
  await press(page, "Send");
  await eventually(() => said, ["north: Who goes there?"]);
  await page.locator(".record", { hasText: "→ Alert" }).waitFor();

  await retype(page, SENTRY.replace("Who goes there?", "Halt!"));
  await page.getByText("Reloaded").waitFor();
  await page.locator(".agents").getByText("south").click();
  await page.getByRole("heading", { name: "south" }).waitFor();
  await press(page, "Send");
  await eventually(() => said, ["north: Who goes there?", "south: Halt!"]);

  await page.locator(".agents").getByText("torch").click();
  await page.getByText("Torch is view only").waitFor();
  await eventually(active(page), ["Burning"]);

  game.kill();
  await page.getByText("The game has gone").waitFor();
  await state(page, "Patrol").waitFor();
});

test("--attach opens the page on the game", async (t) => {
  const { address } = await startGame(t);
  const folder = folderOf(t, { "sentry.fsm": SENTRY });
  const page = await visit(t, await serve(t, folder, "--attach", address));
  await eventually(active(page), ["Patrol"]);
});
