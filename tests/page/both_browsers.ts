// Tests that run alike in Chromium and Firefox. Puppeteer drives both, since Playwright needs a
// Firefox of its own.

import { expect } from "@playwright/test";
import { type Browser, launch, type Page, type Viewport } from "puppeteer-core";
import { findBrowser } from "./browsers";
import { type Outback, test as base } from "./outback";

type BrowserName = "Chromium" | "Firefox";

export interface Point {
  x: number;
  y: number;
}

export const desktop: Viewport = { width: 1280, height: 800 };
export const phone: Viewport = { width: 390, height: 720, hasTouch: true };

function launchBrowser(name: BrowserName): Promise<Browser> {
  return launch({
    timeout: 120_000,
    ...(name === "Firefox"
      ? {
          browser: "firefox",
          executablePath: findBrowser("FIREFOX", "firefox-esr firefox"),
          extraPrefsFirefox: { "ui.prefersReducedMotion": 1 },
        }
      : {
          executablePath: findBrowser("CHROMIUM", "chromium chromium-browser google-chrome"),
          // Playwright's Chromium has no sandbox either, so that it starts in a container.
          args: ["--no-sandbox", "--force-prefers-reduced-motion"],
        }),
  });
}

export const choice = (id: string): string => `[data-click="${id}"]`;
export const button = (name: string): string => `::-p-xpath(//button[normalize-space()="${name}"])`;
export const linkTo = (name: string): string =>
  `::-p-xpath(//main//a[normalize-space()="${name}"])`;
export const playedMoves = ".moves .move";

/** A page of the server at `url`. Whatever it expects, it waits for. */
export class Tab {
  constructor(
    readonly page: Page,
    readonly url: string,
  ) {}

  async open(view: string, query: Record<string, string> = {}): Promise<void> {
    await this.page.goto("about:blank");
    await this.page.goto(`${this.url}#/${view}?${new URLSearchParams(query)}`);
  }

  async setUp(choices: Record<string, string>): Promise<void> {
    await this.open("play", { bot: "greedy", partner: "greedy", ...choices });
    await this.page.waitForSelector(".board");
  }

  async start(choices: Record<string, string>): Promise<void> {
    await this.setUp(choices);
    await this.click(button("Start"));
    await this.text("h1").toBe("Your move");
  }

  texts(selector: string): Promise<string[]> {
    return this.page.$$eval(selector, (all) => all.map((each) => each.textContent.trim()));
  }

  /** Of all that match, a line each. */
  text(selector: string): ReturnType<typeof expect.poll<string>> {
    return expect.poll(async () => (await this.texts(selector)).join("\n"), selector);
  }

  count(selector: string): ReturnType<typeof expect.poll<number>> {
    return expect.poll(async () => (await this.texts(selector)).length, selector);
  }

  async centre(selector: string): Promise<Point> {
    await this.page.waitForSelector(selector);
    return this.page.$eval(selector, (element) => {
      element.scrollIntoView({ block: "nearest" });
      const { x, y, width, height } = element.getBoundingClientRect();
      return { x: Math.round(x + width / 2), y: Math.round(y + height / 2) };
    });
  }

  async click(...selectors: string[]): Promise<void> {
    for (const selector of selectors) {
      const { x, y } = await this.centre(selector);
      await this.page.mouse.click(x, y);
    }
  }

  /** It ends once the browser has made a click of it. */
  async tap(where: string | Point): Promise<void> {
    const { x, y } = typeof where === "string" ? await this.centre(where) : where;
    const heard = await this.page.evaluateHandle(() => ({
      click: new Promise((resolve) => addEventListener("click", () => setTimeout(resolve), true)),
    }));
    await this.page.touchscreen.tap(x, y);
    await heard.evaluate(({ click }) => click);
  }

  async focus(selector: string): Promise<void> {
    await this.page.waitForSelector(selector);
    await this.page.$eval(selector, (element) => (element as HTMLElement).focus());
  }

  /** Presses it by keyboard. */
  async enterOn(selector: string): Promise<void> {
    await this.focus(selector);
    await this.page.keyboard.press("Enter");
  }

  async type(label: string, text: string): Promise<void> {
    const selector = `input[aria-label="${label}"]`;
    await this.click(selector);
    await this.page.$eval(selector, (input) => (input as HTMLInputElement).select());
    await this.page.keyboard.type(text);
    await this.page.keyboard.press("Enter");
  }

  field(label: string): Promise<string> {
    return this.page.$eval(`[aria-label="${label}"]`, (input) => (input as HTMLInputElement).value);
  }

  /** The server's JSON. */
  async answer(path: string, body?: object): Promise<Awaited<ReturnType<Response["json"]>>> {
    const headers = { "Content-Type": "application/json" };
    const posted = body && { method: "POST", headers, body: JSON.stringify(body) };
    return (await fetch(`${this.url}api/${path}`, posted)).json();
  }
}

const test = base.extend<object, { browsers: Map<BrowserName, Browser> }>({
  browsers: [
    // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from the pattern
    async ({}, use) => {
      const browsers = new Map<BrowserName, Browser>();
      await use(browsers);
      for (const browser of browsers.values()) await browser.close();
    },
    { scope: "worker" },
  ],
});

type Body = (tab: Tab, outback: Outback) => Promise<void>;

export function testIn(name: BrowserName, title: string, body: Body): void {
  test(`${title}, in ${name}`, async ({ browsers, url, outback, consoleErrors }) => {
    const browser = browsers.get(name) ?? (await launchBrowser(name));
    browsers.set(name, browser);
    const page = await browser.newPage();
    page.on("pageerror", (error) => consoleErrors.push(String(error)));
    try {
      await page.setViewport(desktop);
      await body(new Tab(page, url), outback);
    } finally {
      await page.close();
    }
  });
}

export function testInBoth(title: string, body: Body): void {
  testIn("Chromium", title, body);
  testIn("Firefox", title, body);
}
