// @ts-check
// Runs the WebAssembly build: node run.mjs ethogram-platforms.wasm
import { readFileSync } from "node:fs";

const print = (/** @type {number} */ start, /** @type {number} */ length) =>
  console.log(new TextDecoder().decode(new Uint8Array(memory.buffer, start, length)));
const { instance } = await WebAssembly.instantiate(readFileSync(process.argv[2]), { host: { print } });
const { memory, main } = /** @type {{ memory: WebAssembly.Memory, main: () => number }} */ (instance.exports);
process.exitCode = main();
