import { test } from "node:test";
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
