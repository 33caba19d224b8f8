// A whole game and a report in Firefox.

import { pathToFileURL } from "node:url";
import { expect } from "@playwright/test";
import type { Page } from "puppeteer-core";
import { testIn } from "./both_browsers";

const press = (page: Page, name: string) => page.locator(`button::-p-text(${name})`).click();
const headline = (page: Page) => page.$eval("h1", ({ textContent }) => textContent);

testIn("Firefox", "a game is played to its end", async ({ page, url }) => {
  await page.goto(`${url}#/play?game=connect4&bot=greedy`);
  await page.waitForSelector(".rack");
  await press(page, "Start");
  await press(page, "Hint");
  await page.locator(".badge circle").click();
  await page.waitForSelector(".moves li:nth-child(2)");
  for (let moves = 2; ; moves += 2) {
    const end = "a.button.primary";
    await page.waitForSelector(`.stage:has(.moves li:nth-child(${moves})) .target, ${end}`);
    if (await page.$(end)) break;
    await page.click(".target");
  }
  expect(await headline(page)).toMatch(/win|draw/);
});

testIn("Firefox", "a report leads to a replay", async ({ page }, outback) => {
  outback.run("match", "jackaroo", "greedy", "random", "--games", "2", "--out", "runs/match");
  outback.run("report", "runs", "--out", "report.html", "--games", "1");
  await page.goto(pathToFileURL(outback.path("report.html")).href);
  await page.locator(".games a").click();
  await page.waitForSelector("canvas");
  await page.keyboard.press("End");
  await expect.poll(() => headline(page)).toMatch(/win/);
});
