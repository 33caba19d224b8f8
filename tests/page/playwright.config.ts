import { execSync } from "node:child_process";
import { defineConfig } from "@playwright/test";

const chromium =
  process.env.CHROMIUM ??
  execSync("command -v chromium chromium-browser google-chrome || true", { shell: "bash" })
    .toString()
    .split("\n")[0];
if (!chromium) throw new Error("Install Chromium, or name one in CHROMIUM.");

export default defineConfig({
  outputDir: "../../build/page-tests",
  reporter: "list",
  forbidOnly: true,
  workers: 1,
  timeout: 180_000,
  expect: { timeout: 15_000 },
  use: { launchOptions: { executablePath: chromium }, reducedMotion: "reduce" },
});
