import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { test, type TestContext } from "node:test";
import { active, field, pick, press, retype, tick, waiting } from "./debugging";
import {
  ENVIRONMENT,
  eventually,
  folderOf,
  kill,
  REPOSITORY,
  serve,
  state,
  TARGET,
  visit,
} from "./harness";

const SENTRY = readFileSync(join(REPOSITORY, "crates/ethogram/examples/attach/sentry.fsm"), "utf8");

/** The example game, in a process of its own. `said` gains each line that it prints. */
async function startGame(
  t: TestContext,
  program = join(TARGET, "examples", "attach"),
  ...options: string[]
) {
  const game = spawn(program, options, { stdio: ["ignore", "pipe", "inherit"], env: ENVIRONMENT });
  t.after(() => kill(game));
  const said: string[] = [];
  createInterface(game.stdout).on(
    "line",
    (line) => /^Initialize godot/.test(line) || said.push(line),
  );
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

  const notes = join(ENVIRONMENT.HOME, ".ethogram");
  const modes = () => readdirSync(notes).map((it) => statSync(join(notes, it)).mode & 0o777);
  assert.deepEqual(modes(), [0o600]);
  const again = await startGame(t);
  assert.notEqual(again.address.split("/")[1], address.split("/")[1]);
  await page.getByText(`Attached to ${again.address.split("/")[0]}`).waitFor();
  await press(page, "Detach");
  await eventually(modes, []);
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

const COUNTER = join(import.meta.dirname, "games/counter.fsm");

/** Each runs `counter.fsm`, and prints its address, and then whether it is paused as that changes. */
const GAMES: Record<string, (t: TestContext) => string[]> = {
  C(t) {
    const [game, built] = [join(folderOf(t, {}), "game"), join(TARGET, "../dist/c")];
    const source = join(import.meta.dirname, "games/game.c");
    const link = [`-L${built}/lib`, `-Wl,-rpath,${built}/lib`, "-lethogram_c"];
    execFileSync("cc", [source, "-o", game, `-I${built}/include`, ...link]);
    return [game, readFileSync(COUNTER, "utf8")];
  },
  Godot() {
    const godot = process.env.GODOT ?? join(TARGET, "../godot/godot");
    const project = ["--path", join(TARGET, "../godot/project")];
    return [
      godot,
      "--headless",
      "--no-header",
      ...project,
      "-s",
      "tests/attached.gd",
      "--",
      COUNTER,
    ];
  },
};

for (const [name, command] of Object.entries(GAMES)) {
  test(`a game in ${name} stops at a break, knows it, and has a past to look at`, async (t) => {
    const { said, address } = await startGame(t, ...command(t));
    const folder = folderOf(t, { "counter.fsm": readFileSync(COUNTER) });
    const page = await visit(t, await serve(t, folder, "--attach", address));
    await eventually(active(page), ["Waiting"]);
    await state(page, "Done").locator(".breakpoint-dot").click();
    await press(page, "Send");
    await page.getByText(/^Stopped in tick .*: enter Done$/).waitFor();
    await eventually(() => said, ["paused"]);
    const stop = await tick(page)();
    await eventually(() => field(page, "count").inputValue(), "5");

    await page.getByRole("slider").fill(String(stop - 2));
    await eventually(() => field(page, "count").inputValue(), "3");
    await eventually(active(page), ["Counting"]);
    await page.getByText(`until tick ${stop - 2}: 2`).waitFor();
    await press(page, "Continue");
    await eventually(() => said, ["paused", "going"]);
    await eventually(active(page), ["Done"]);
  });
}
