import { spawn } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { test, type TestContext } from "node:test";
import { active, field, pick, press, retype, tick, waiting } from "./debugging";
import { eventually, folderOf, kill, REPOSITORY, serve, state, TARGET, visit } from "./harness";

const SENTRY = readFileSync(join(REPOSITORY, "crates/ethogram/examples/attach/sentry.fsm"), "utf8");

/** The example game, in a process of its own. `said` gains each line that it prints. */
async function startGame(t: TestContext) {
  const game = spawn(join(TARGET, "examples", "attach"), { stdio: ["ignore", "pipe", "inherit"] });
  t.after(() => kill(game));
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
  await pick(page, "south");
  await press(page, "Send");
  await eventually(() => said, ["north: Who goes there?", "south: Halt!"]);

  await page.locator(".agents").getByText("torch").click();
  await page.getByText("Torch is view only").waitFor();
  await eventually(active(page), ["Burning"]);

  game.kill();
  await page.getByText("The game has gone").waitFor();
  await state(page, "Patrol").waitFor();
});

test("a game stops at a break and is stepped, and its lines are found in another text", async (t) => {
  const { address } = await startGame(t);
  const folder = folderOf(t, { "sentry.fsm": `// Newer.\n// Than the game.\n${SENTRY}` });
  const page = await visit(t, await serve(t, folder, "--attach", address));
  await page.getByText("The game runs another text of sentry.fsm").waitFor();
  await state(page, "Patrol").locator(".breakpoint-dot").click();
  await page.getByText("at north: enter Patrol").waitFor();
  await eventually(waiting(page), ["await walk(120)"]);
  const stop = await tick(page)();
  await press(page, "Step one tick");
  await eventually(tick(page), stop + 1);
  await press(page, "Push this one");
  await page.locator(".notice.stale").waitFor({ state: "detached" });
  await eventually(tick(page), stop + 1);
});

test("a game that halts is waited for, and a studio that leaves resumes it", async (t) => {
  const { game, said, address } = await startGame(t);
  const page = await visit(
    t,
    await serve(t, folderOf(t, { "sentry.fsm": SENTRY }), "--attach", address),
  );
  await press(page, "Pause");
  await page.getByRole("button", { name: "Continue" }).waitFor();
  await field(page, "loudness").fill("2");
  game.kill("SIGSTOP");
  await page.getByText("the game does not answer").waitFor();
  await press(page, "Send");
  game.kill("SIGCONT");
  await page.locator(".letter", { hasText: "alarm(2" }).waitFor();

  game.kill("SIGSTOP");
  await press(page, "Detach");
  await page.getByRole("button", { name: "Attach…" }).waitFor();
  await eventually(() => said, []);
  game.kill("SIGCONT");
  await eventually(() => said, ["north: Who goes there?"]);
});
