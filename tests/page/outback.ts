// The real program, and a page that fails its test on any console error.

import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { test as base, expect } from "@playwright/test";

export const root = join(import.meta.dirname, "../..");
export const program = join(root, "build/outback");

/** Runs commands in a scratch folder, which holds `runs`. */
export class Outback {
  readonly started: ChildProcess[] = [];

  constructor(readonly folder: string) {
    mkdirSync(this.path("runs"), { recursive: true });
  }

  path(name: string) {
    return join(this.folder, name);
  }

  /** The last line that it prints. */
  run(...words: string[]) {
    const out = execFileSync(program, [...words, "--json"], { cwd: this.folder, stdio: "pipe" });
    return JSON.parse(out.toString().trim().split("\n").at(-1) ?? "");
  }

  start(...words: string[]) {
    const child = spawn(program, [...words, "--json"], {
      cwd: this.folder,
      stdio: ["ignore", "pipe", "ignore"],
    });
    this.started.push(child);
    return child;
  }

  /** Its address. */
  async serve(...options: string[]): Promise<string> {
    const { stdout } = this.start("serve", "runs", "--port", "0", "--seed", "1", ...options);
    for await (const line of createInterface(stdout)) return JSON.parse(line).url;
    throw new Error("the server did not start");
  }
}

export const test = base.extend<{ outback: Outback; url: string; consoleErrors: string[] }>({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from the pattern
  async outback({}, use, info) {
    const outback = new Outback(info.outputPath());
    await use(outback);
    const running = outback.started.filter(
      (child) => (child.exitCode ?? child.signalCode) === null,
    );
    await Promise.all(running.map((child) => child.kill() && once(child, "exit")));
  },
  async url({ outback }, use) {
    await use(await outback.serve());
  },
  // eslint-disable-next-line no-empty-pattern -- as above
  async consoleErrors({}, use) {
    const errors: string[] = [];
    await use(errors);
    expect(errors).toEqual([]);
  },
  // eslint-disable-next-line @typescript-eslint/no-unused-vars -- so that servers outlive the page
  async page({ page, consoleErrors, outback }, use) {
    page.on("pageerror", (error) => consoleErrors.push(error.message));
    page.on("console", (message) => {
      if (["error", "warning"].includes(message.type())) consoleErrors.push(message.text());
    });
    await use(page);
    await page.close();
  },
});
