import assert from "node:assert/strict";
import { readdirSync, readFileSync, symlinkSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { test } from "node:test";
import type { Stored } from "../src/model";
import { folderOf, serve } from "./harness";

/** Not `fetch`, which will not set `Host`. */
function post(
  url: string,
  body: object | null,
  headers = {},
): Promise<[number | undefined, string]> {
  const options = { method: "POST", headers: { "content-type": "application/json", ...headers } };
  return new Promise((resolve, reject) => {
    request(
      url,
      options,
      (answer) => void text(answer).then((it) => resolve([answer.statusCode, it])),
    )
      .on("error", reject)
      .end(JSON.stringify(body));
  });
}

test("a request needs the token, and the server's own host and origin", async (t) => {
  const folder = folderOf(t, { "m.fsm": "" });
  const url = await serve(t, folder);
  const { origin, port, pathname } = new URL(url);
  const status = async (base: string, headers = {}) =>
    (await post(`${base}api/list`, null, headers))[0];
  assert.match(url, /^http:\/\/127\.0\.0\.1:\d+\/[0-9a-f]{32}\/$/);
  assert.notEqual(new URL(await serve(t, folder)).pathname, pathname);

  assert.equal(await status(url, { origin }), 200);
  assert.equal(await status(url, { host: `localhost:${port}` }), 200);
  assert.equal(await status(`${origin}/`), 403);
  assert.equal(await status(`${origin}/${"0".repeat(32)}/`), 403);
  assert.equal((await fetch(origin)).status, 403);
  assert.equal(await status(url, { host: `other.invalid:${port}` }), 403);
  assert.equal(await status(url, { origin: "http://other.invalid" }), 403);
  assert.equal(await status(url, { origin: "null" }), 403);
});

test("nothing outside the folder is listed, read, imported or written", async (t) => {
  const secret = "machine Hidden { }\n";
  const top = folderOf(t, { "out.fsm": secret, "in/m.fsm": "", "in/notes.txt": "" });
  symlinkSync(join(top, "out.fsm"), join(top, "in/link.fsm"));
  symlinkSync(join(top, "new.fsm"), join(top, "in/dangling.fsm"));
  symlinkSync(join(top, "out.fsm"), join(top, "in/m.layout.json"));
  symlinkSync(join(top, "out.fsm"), join(top, "in/.m.fsm.unsaved"));
  symlinkSync(top, join(top, "in/up"));
  const api = `${await serve(t, join(top, "in"))}api/`;

  assert.match((await post(`${api}list`, null))[1], /^{"machines":\["m.fsm"],"scenes":\[],/);
  const work = { text: "x", positions: { M: { A: [0, 0] } }, oldVersion: null, oldPositions: {} };
  const outside = ["../out.fsm", join(top, "out.fsm"), "link.fsm", "up/out.fsm"];
  for (const file of [...outside, "up/new.fsm", "dangling.fsm", "notes.txt"]) {
    assert.equal((await post(`${api}open`, { file }))[0], 400, file);
    assert.equal((await post(`${api}save`, { file, work }))[0], 400, file);
    assert.equal((await post(`${api}keep`, { file, work }))[0], 400, file);
  }
  for (const file of outside) {
    const texts = { "m.fsm": `import ${JSON.stringify(file)}` };
    assert.match(
      (await post(`${api}read`, { file: "m.fsm", texts }))[1],
      /is no file in the open folder/,
    );
  }
  const { version } = JSON.parse((await post(`${api}open`, { file: "m.fsm" }))[1]) as Stored;
  const saved = await post(`${api}save`, { file: "m.fsm", work: { ...work, oldVersion: version } });
  assert.match(saved[1], /`m.layout.json` is a link/);
  assert.equal((await post(`${api}keep`, { file: "m.fsm", work }))[0], 400);
  assert.deepEqual(readdirSync(top).sort(), ["in", "out.fsm"]);
  assert.equal(readFileSync(join(top, "out.fsm"), "utf8"), secret);
});

test("opened on one file, it opens no other", async (t) => {
  const api = `${await serve(t, join(folderOf(t, { "a.fsm": "", "b.fsm": "" }), "a.fsm"))}api/`;
  assert.equal((await post(`${api}open`, { file: "a.fsm" }))[0], 200);
  assert.deepEqual(await post(`${api}open`, { file: "b.fsm" }), [
    400,
    "`b.fsm` is not among the open files",
  ]);
});
