// Starts the real program on a folder of its own, and opens its page in Chromium.

import assert from "node:assert/strict";
import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { after, type TestContext } from "node:test";
import { type Browser, chromium, type Locator, type Page } from "playwright-core";

export const REPOSITORY = resolve(import.meta.dirname, "../../../..");
export const TARGET = join(process.env.CARGO_TARGET_DIR ?? join(REPOSITORY, "target"), "debug");
const PATIENCE = 30_000;

// A studio and a game leave word for each other in the user's folder.
export const ENVIRONMENT = { ...process.env, HOME: mkdtempSync(join(tmpdir(), "home-")) };

let browser: Promise<Browser> | undefined;
const folders = [ENVIRONMENT.HOME];
// Folders go last, when no server can still be writing to one.
after(async () => {
  await (await browser)?.close();
  for (const folder of folders) rmSync(folder, { recursive: true });
});

/** A folder with these files, or a copy of the example of this name. It is gone after the tests. */
export function folderOf(
  t: TestContext,
  content: string | Record<string, string | Buffer>,
): string {
  const folder = mkdtempSync(join(tmpdir(), "studio-"));
  t.after(() => folders.push(folder));
  if (typeof content === "string") {
    cpSync(join(REPOSITORY, "examples", content), folder, { recursive: true });
    return folder;
  }
  for (const [name, text] of Object.entries(content)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
  return folder;
}

const servers = new Map<string, ChildProcess>();

/** Gives the address that the program prints. */
export async function serve(t: TestContext, path: string, ...options: string[]): Promise<string> {
  const server = spawn(join(TARGET, "ethogram-studio"), [path, "--no-open", ...options], {
    stdio: ["ignore", "pipe", "inherit"],
    env: ENVIRONMENT,
  });
  t.after(() => kill(server));
  await once(server, "spawn");
  for await (const url of createInterface(server.stdout)) {
    servers.set(url, server);
    return url;
  }
  throw new Error("the studio printed no address");
}

/** Ends the program at an address, with no chance to tidy up. */
export function crash(url: string): Promise<void> {
  return kill(servers.get(url));
}

export async function kill(program: ChildProcess | undefined): Promise<void> {
  if (program?.kill("SIGKILL")) await once(program, "exit");
}

/** The test fails if the page throws, or asks for anything from another address. */
export async function visit(
  t: TestContext,
  url: string,
  colorScheme: "light" | "dark" = "light",
): Promise<Page> {
  browser ??= chromium.launch({ executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium" });
  const page = await (
    await browser
  ).newPage({
    viewport: { width: 1600, height: 950 },
    colorScheme,
    permissions: ["clipboard-read", "clipboard-write"],
  });
  page.setDefaultTimeout(PATIENCE);
  const faults: string[] = [];
  page.on("dialog", (dialog) => void dialog.accept());
  page.on("pageerror", (error) => faults.push(error.stack ?? error.message));
  page.on("request", (request) => request.url().startsWith(url) || faults.push(request.url()));
  t.after(async () => {
    await page.close();
    assert.deepEqual(faults, []);
  });
  await page.goto(url);
  return page;
}

export function state(page: Page, name: string): Locator {
  return page.locator(`[data-state=${JSON.stringify(name)}]`);
}

/** The text in the text pane. */
export function source(page: Page): () => Promise<string> {
  return async () => (await page.locator(".cm-line").allTextContents()).join("\n");
}

/** Waits until `look` gives what is expected, and fails with the difference if it never does. */
export async function eventually<Value>(
  look: () => Value | Promise<Value>,
  expected: Value,
): Promise<void> {
  for (const deadline = Date.now() + PATIENCE; ;) {
    try {
      return assert.deepEqual(await look(), expected);
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await new Promise((resolve) => setTimeout(resolve, 50));
    }
  }
}

/** Presses Save, and waits for the file to hold `expected`. */
export async function saveAs(page: Page, path: string, expected: string): Promise<void> {
  await page.getByRole("button", { name: "Save", exact: true }).click();
  await eventually(() => readFileSync(path, "utf8"), expected);
}
