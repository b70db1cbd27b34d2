import { defineConfig } from "vite";

export default defineConfig({
  // The server's token is part of the page's path, so every address must be relative.
  base: "./",
  logLevel: "error",
  build: { reportCompressedSize: false },
});
