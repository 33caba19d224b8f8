// Phones, keyboards, and axe's checks.

import { AxeBuilder } from "@axe-core/playwright";
import { expect, type Page } from "@playwright/test";
import { clickable, headline, moves, press, prompt, startAt, told } from "./actions";
import { test } from "./outback";

const midDeal = "H,H,12,30/H,H,H,50/H,H,40,41/H,H,H,H 237J/2345/2345/2345 - 3 0";

async function expectNothingSerious(page: Page) {
  const { violations } = await new AxeBuilder({ page }).analyze();
  const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
  expect(serious.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`))).toEqual([]);
}

for (const colorScheme of ["light", "dark"] as const) {
  test(`axe finds nothing serious, in the ${colorScheme}`, async ({ page, outback, url }) => {
    await page.emulateMedia({ colorScheme });
    outback.run(
      "tournament",
      "connect4",
      "random",
      "greedy",
      "net:sims=0",
      "--games",
      "20",
      "--out",
      "runs/cup",
    );
    outback.run("train", "connect4", "--games", "100", "--out", "runs/run");
    await startAt(page, url, { game: "jackaroo", position: midDeal });
    await press(page, "Hint");
    await page.locator(".candidates").waitFor();
    await expectNothingSerious(page);
    await press(page, "How to play");
    await expectNothingSerious(page);
    for (const [view, last] of [
      ["play", ".board"],
      ["analyse", ".candidates"],
      ["runs", ".games"],
      ["tournaments", ".games"],
    ]) {
      await page.goto(`${url}#/${view}`);
      await page.locator(last).waitFor();
      await expectNothingSerious(page);
    }
    await page.locator(".games a").first().click();
    await page.locator("canvas").waitFor();
    await expectNothingSerious(page);
  });
}

test("the board is one stop for Tab, and keeps the focus from move to move", async ({
  page,
  url,
}) => {
  await startAt(page, url, { game: "billabong" });
  await expect(page.locator(".table [tabindex='0']")).toHaveCount(1);
  await page.locator(".board").focus();
  for (const key of ["ArrowUp", "ArrowUp"]) await page.keyboard.press(key);
  const [x, y] =
    (await page.locator(":focus").getAttribute("data-click"))?.match(/\d+/g)?.map(Number) ?? [];
  for (const key of ["ArrowUp", "ArrowRight", "Enter"]) await page.keyboard.press(key);
  await expect(moves(page).first()).toHaveText(`P ${x + 1},${y - 1}`);
  await expect(page.locator(".target:focus")).toHaveCount(1);
});

test("a whole game of Jackaroo is played with Enter alone", async ({ page, url }) => {
  const position = "60,S2,S3,S4/H,H,H,50/30,S2,S3,S4/H,H,H,H 237J/2345/2345/2345 - 3 0";
  await startAt(page, url, { game: "jackaroo:max-turns=12", position });
  await page.locator(".board").focus();
  await page.keyboard.press("ArrowDown");
  const end = page.getByRole("link", { name: "Review the game" });
  for (;;) {
    await page.locator("[data-click]:focus").or(end).first().waitFor({ state: "attached" });
    if (await end.isVisible()) break;
    await page.keyboard.press("Enter");
  }
  await expect(headline(page)).toHaveText(/win|draw/);
});

test.describe("on a phone", () => {
  test.use({ hasTouch: true, isMobile: true });

  for (const [width, height] of [
    [390, 720],
    [720, 390],
  ]) {
    test(`a turn needs no scrolling at ${width} by ${height}, and a near miss counts`, async ({
      page,
      url,
    }) => {
      await page.setViewportSize({ width, height });
      await startAt(page, url, { game: "jackaroo", position: midDeal });
      await clickable(page, "card 3").tap();
      const piece = await clickable(page, "piece 0 12").boundingBox();
      if (!piece) throw new Error("the piece is not drawn");
      // Below it is bare ground. Above it is a Safe place, and a tap there means that place.
      await page.touchscreen.tap(piece.x + piece.width / 2, piece.y + piece.height + 10);
      await clickable(page, "target 15").tap();
      await expect(moves(page)).toHaveCount(4);
      for (const part of [page.locator(".board"), page.locator(".hand"), prompt(page), told(page)])
        await expect(part).toBeInViewport({ ratio: 0.99 });
    });
  }

  test("ratings are on the screen", async ({ page, outback, url }) => {
    await page.setViewportSize({ width: 390, height: 720 });
    outback.run(
      "tournament",
      "connect4",
      "random:name=a-name-that-is-very-long-indeed",
      "greedy",
      "net:sims=0",
      "--games",
      "20",
      "--out",
      "runs/cup",
    );
    await page.goto(`${url}#/tournaments`);
    await expect(page.getByRole("columnheader", { name: "Score" })).toBeInViewport({ ratio: 1 });
  });
});
