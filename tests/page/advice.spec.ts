// Advice looks as sure as it is, and Analyse keeps what it is given.

import { expect } from "@playwright/test";
import { button, choice, linkTo, phone, playedMoves, testInBoth } from "./both_browsers";

const rows = ".candidates tbody tr";

testInBoth("a hint shows which is best, and stays while a piece is held", async (tab) => {
  await tab.page.setViewport(phone);
  const fills = () =>
    tab.page.$$eval(".badge circle", (all) => all.map((each) => getComputedStyle(each).fill));
  await tab.start({ game: "connect4", position: "17273", seat: "1" });
  await tab.tap(button("Hint"));
  await tab.text(".badge.best text").toBe("A");
  await tab.text(".badge.loses text").toBe("B\nC");
  const [best, ...rest] = await fills();
  expect(rest).not.toContain(best);

  const position = "rg race r R3,3 R3,5 R11,6 R13,7 G6,1 G12,4 G11,9";
  await tab.start({ game: "billabong", position });
  await tab.tap(button("Hint"));
  await tab.count(".badge").toBe(3);
  await tab.tap(choice("piece 0 3,5"));
  await tab.count(".held").toBe(1);
  await tab.count(".trail.advice").toBe(3);
  const onTop = (selector: string) =>
    tab.page.$$eval(selector, (all) =>
      all.every((each) => {
        const { x, y, width } = each.getBoundingClientRect();
        const top = document.elementFromPoint(x + width / 2, y + width / 2);
        return top?.closest(".badge, .target") === each.closest(".badge, .target");
      }),
    );
  expect([await onTop(".badge circle"), await onTop(".target rect")]).toEqual([true, true]);
  const advised = await tab.texts(".candidates b.move");
  await tab.tap(".badge.best circle");
  await tab.text(`.moves li:first-child .move`).toBe(advised[0]);
});

testInBoth("a move that was barely searched has no figure", async (tab) => {
  const asked = { game: "connect4", position: "44", bot: "mcts:sims=200" };
  const { candidates } = await tab.answer("analysis", asked);
  await tab.open("analyse", asked);
  await tab.count(rows).toBe(candidates.length);
  const figures = await tab.texts(`${rows} td:nth-child(3)`);
  const few = [...figures.keys()].filter((i) => candidates[i].visits < 20);
  expect(few.length).toBeGreaterThan(0);
  for (const i of few) expect(figures[i]).toBe("unsure");
  expect(figures[0]).toMatch(/%/);

  await tab.open("analyse", { ...asked, bot: "mcts:sims=4" });
  await tab.text(".candidates").toContain("too short to give a chance");
  await tab.text(".candidates").not.toContain("%");
});

testInBoth("a copied position gives the same analysis, and a wrong one no blank", async (tab) => {
  await tab.start({
    game: "jackaroo",
    position: "H,H,12,30/H,H,H,H/H,H,H,H/H,H,H,H 357/23/23/23 AAAA 0 1",
  });
  await tab.click(linkTo("Analyse"));
  await tab.count(".holdings").toBe(1);
  const shown = (await tab.texts(".holdings, .candidates")).join("\n");
  const copied = await tab.field("Position");

  await tab.open("analyse", { game: "jackaroo" });
  await tab.type("Position", copied);
  await tab.text(".holdings, .candidates").toBe(shown);
  await tab.type("Position", "H,H");
  await tab.text("[role=alert]").toContain("H,H");
  await tab.count(choice("piece 0 30")).toBe(1);
  expect(await tab.field("Position")).toBe("H,H");
  await tab.click(button("Take back"));
  await tab.count(playedMoves).toBe(2);
});

testInBoth("the first deal leaves alone what is being typed", async (tab) => {
  await tab.open("runs");
  await tab.page.waitForSelector("h1");
  const held = await tab.page.evaluateHandle(() => {
    const [{ promise, resolve }, send] = [Promise.withResolvers<undefined>(), fetch];
    window.fetch = (path, options) => promise.then(() => send(path, options));
    location.hash = "#/analyse?game=jackaroo";
    return { release: resolve };
  });
  await tab.click('[aria-label="Position"]');
  await tab.page.$eval('[aria-label="Position"]', (input) => (input as HTMLInputElement).select());
  await held.evaluate(({ release }) => release(undefined));
  await tab.count(".candidates").toBe(1);
  await tab.page.keyboard.type("H,H,12");
  expect(await tab.field("Position")).toBe("H,H,12");
});

testInBoth(
  "a replay's move is marked in its analysis, however low it ranks",
  async (tab, outback) => {
    outback.run("match", "billabong", "random", "random", "--games", "2", "--out", "runs/match");
    const [{ id }] = await tab.answer("folders");
    const { moves } = await tab.answer(`folders/${id}/games/1/replay`);
    await tab.open("replay", { folder: id, game: "1" });
    await tab.click(linkTo("Analyse"));
    await tab.text(".played").toContain("The game's move was");
    await tab.text(`${rows}:has([data-offer="${moves[0].move}"])`).toContain("Played");
    await tab.count(`.badge[data-offer="${moves[0].move}"]`).toBe(1);
    await tab.count(rows).toBe(13);
    await tab.click(".candidates button");
    await tab.count(playedMoves).toBe(1);
    await tab.count(rows).toBeGreaterThan(0);
    await tab.count(".played").toBe(0);
  },
);

testInBoth("a plan is stepped through on the board, and leaves the position alone", async (tab) => {
  const position = "rg race r R3,3 R3,5 G6,1 G12,4";
  const { frames, moves, optimal } = await tab.answer("plan", { game: "billabong", position });
  expect([optimal, frames.length]).toEqual([true, moves.length + 1]);
  const shows = (step: number) =>
    tab.count(`.table[data-position="${frames[step].position}"]`).toBe(1);
  await tab.open("analyse", { game: "billabong", position });
  await tab.click(button("Plan the finish"));
  await tab
    .text(".plan")
    .toBe(`${moves.length} moves to finish, if the others stand still. No plan is shorter.`);
  await tab.click(button("Next"));
  await shows(1);
  await tab.page.keyboard.press("ArrowRight");
  await shows(2);
  await tab.click(".moves li:last-child");
  await shows(moves.length);
  await tab.click(button("Close the plan"));
  await shows(0);
  await tab.count(rows).toBeGreaterThan(0);

  await tab.open("analyse", { game: "connect4" });
  await tab.count(rows).toBeGreaterThan(0);
  await tab.count(button("Plan the finish")).toBe(0);
});
