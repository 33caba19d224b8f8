// Only what was meant is played, and the player is told all that happened.

import { expect } from "@playwright/test";
import { button, choice, linkTo, phone, playedMoves, type Tab, testInBoth } from "./both_browsers";

const hand = (cards: string, own = "H,H,12,30") => ({
  game: "jackaroo",
  position: `${own}/H,H,H,50/H,H,40,41/H,H,H,H ${cards}/2345/2345/2345 - 3 0`,
});

/** Counts the page's requests to play from now on, which are sent as soon as a click is heard. */
async function countMovesSent(tab: Tab): Promise<() => Promise<number>> {
  const counter = await tab.page.evaluateHandle(() => {
    const [sent, send] = [{ moves: 0 }, fetch];
    window.fetch = (path, options) => {
      if (String(path).endsWith("/move")) ++sent.moves;
      return send(path, options);
    };
    return sent;
  });
  return () => counter.evaluate(({ moves }) => moves);
}

testInBoth("a tap on something beside a marked square plays nothing", async (tab) => {
  await tab.page.setViewport(phone);
  await tab.start({ game: "billabong", position: "rg race r R6,7 R2,2 G5,9 G12,4" });
  let sent = await countMovesSent(tab);
  await tab.tap(choice("piece 0 6,7"));
  const [left, below] = [
    await tab.centre(choice("target 5,7")),
    await tab.centre(choice("target 5,8")),
  ];
  const square = below.y - left.y;
  await tab.tap(choice("piece 1 5,9"));
  await tab.tap({ x: left.x - Math.round(0.7 * square), y: left.y }); // an empty square
  await tab.tap({ x: below.x + Math.round(1.7 * square), y: below.y }); // the lake
  expect(await sent()).toBe(0);
  await tab.tap(below);
  await tab.text(playedMoves).toMatch(/^W 6,7 5,8/);

  await tab.start(hand("237J"));
  sent = await countMovesSent(tab);
  await tab.tap(choice("card 2"));
  await tab.tap(choice("piece 0 12"));
  const [from, to] = [
    await tab.centre(choice("piece 0 12")),
    await tab.centre(choice("target 14")),
  ];
  await tab.tap({ x: Math.round((from.x + to.x) / 2), y: to.y }); // the cell before
  expect(await sent()).toBe(0);
  await tab.tap({ x: to.x, y: to.y + 14 }); // bare ground, nearest to the marked cell
  await tab.text(playedMoves).toMatch(/^2 12-14/);
});

testInBoth("a double click, a double tap and a held key each play one move", async (tab) => {
  const { mouse, keyboard } = tab.page;
  await tab.start({ game: "connect4" });
  const sent = await countMovesSent(tab);
  const answered = (moves: number) =>
    tab.page.waitForSelector(`.stage:has(.moves li:nth-child(${moves})) .target`);
  // However long the bot takes to answer, the page sees the second press just after the first.
  const fixEvents = (detail: number) =>
    tab.page.evaluate((value) => {
      Object.defineProperty(Event.prototype, "timeStamp", { value: 0 });
      Object.defineProperty(UIEvent.prototype, "detail", { value });
    }, detail);

  const column = await tab.centre(choice("target 1,1"));
  await mouse.click(column.x, column.y);
  await answered(2);
  await fixEvents(2);
  await mouse.click(column.x, column.y);
  expect(await sent()).toBe(1);

  await fixEvents(1);
  const other = await tab.centre('[data-click^="target 7"]');
  await tab.tap(other);
  await answered(4);
  await tab.tap(other);
  expect(await sent()).toBe(2);

  await tab.focus('[data-click^="target 2"]');
  await keyboard.down("Enter");
  await answered(6);
  await tab.count(".target:focus").toBe(1);
  await keyboard.down("Enter");
  await keyboard.up("Enter");
  expect(await sent()).toBe(3);
  await keyboard.press("Enter");
  await expect.poll(sent).toBe(4);
});

testInBoth("every move since the player's turn is told", async (tab) => {
  await tab.page.setViewport(phone);
  const position = "H,H,H,10/H,H,H,9/H,H,H,40/H,H,H,60 2/3/6688/9966 - 3 0";
  await tab.start({ game: "jackaroo", position });
  await tab.tap(choice("target 12"));
  await tab.text(".told").toContain("New cards are dealt");
  await tab.text("h1").toBe("Your move");
  const moves = await tab.texts(playedMoves);
  expect(moves.length).toBeGreaterThan(9);
  await tab.count(".told li").toBe(moves.length);
  await tab.text(".told .captures").toContain("sent one of your pieces Home");
});

testInBoth("a piece shows its cards, and a split 7 rings its own victim", async (tab) => {
  await tab.start(hand("237K", "H,H,10,13"));
  await tab.click(choice("piece 0 10"));
  await tab.text(".hand :enabled").toMatch(/^2.*\n3.*\n7.*$/);
  await tab.text(".prompt").toContain("Choose a card to move it");
  await tab.click(choice("card 7"), choice("target 15"));
  await tab.count(".board .threat").toBe(1);
  await tab.text(".prompt").toContain("would be captured: your own");
  await tab.click(choice("target 15"), choice("Send it Home"));
  await tab.text(playedMoves).toMatch(/^7 1.-15 1.-15/);
});

testInBoth("the keyboard keeps its place, and comes to the better way first", async (tab) => {
  await tab.setUp({ game: "connect4" });
  await tab.enterOn(button("Start"));
  await tab.count(".board:focus").toBe(1);
  await tab.enterOn(button("Hint"));
  await tab.count(".candidates").toBe(1);
  await tab.text("button:focus").toBe("Hint");
  await tab.enterOn(".candidates button");
  await tab.count(playedMoves).toBe(2);
  await tab.count(".board:focus").toBe(1);
  await tab.enterOn(button("Undo"));
  await tab.count(playedMoves).toBe(0);
  await tab.text("button:focus").toBe("Undo");

  const position =
    "rgby race b R5,7 R7,9 r7,10 r10,10 r10,12 G4,5 g9,10 g9,11 g8,12 g9,12 b9,9 b8,10 B5,10 b8,11 b7,12 Y4,9 y8,9 y10,9 y11,10 y7,13";
  await tab.start({ game: "billabong:players=4", position, seat: "2" });
  await tab.enterOn(choice("piece 2 8,10"));
  await tab.enterOn(choice("target 6,6"));
  await tab.text("button:focus").toContain("with the line crossed");
});

testInBoth("a lost move and a dropped game are told, and play goes on", async (tab) => {
  await tab.start({ game: "connect4" });
  const network = await tab.page.evaluateHandle(() => {
    const [since, send] = [{ isLost: false, polls: 0 }, fetch];
    window.fetch = (path, options) => {
      if (since.isLost && String(path).endsWith("/state")) ++since.polls;
      if (since.isLost || !String(path).endsWith("/move")) return send(path, options);
      since.isLost = true;
      return Promise.reject(new TypeError("lost"));
    };
    return since;
  });
  await tab.click(choice("target 1,1"));
  await expect.poll(() => network.evaluate(({ polls }) => polls)).toBeGreaterThan(1);
  await tab.text("[role=alert]").toContain("do it again");
  await tab.click(choice("target 2,1"));
  await tab.count(playedMoves).toBe(2);
  await tab.count("[role=alert]").toBe(0);

  const id = /id=(\w+)/.exec(await tab.page.evaluate(() => location.hash))?.[1];
  await tab.answer(`games/${id}/close`, {});
  await tab.text("h1").toBe("This game is no longer open");
  await tab.count(".target").toBe(0);
  await tab.click(linkTo("Play on from here"), button("Start"));
  await tab.text("h1").toBe("Your move");
  await tab.count(".board .piece").toBe(2);
});

testInBoth("on a phone's side Resume is in view, and Animate is remembered", async (tab) => {
  await tab.page.setViewport({ ...phone, width: 720, height: 330 });
  await tab.start({ game: "billabong" });
  await tab.page.evaluate(() => scrollTo(0, document.body.scrollHeight));
  await tab.tap(linkTo("New game"));
  const resume = await tab.page.waitForSelector(linkTo("Resume it"));
  expect(await resume?.isIntersectingViewport({ threshold: 1 })).toBe(true);

  await tab.count("footer :checked").toBe(0);
  await tab.tap("footer input");
  await tab.count("footer :checked").toBe(1);
  await tab.page.reload();
  await tab.count("footer :checked").toBe(1);
});

testInBoth("every seat's Safe places can be seen in the dark", async (tab) => {
  await tab.setUp({ game: "jackaroo" });
  await tab.page.evaluate(() => (document.documentElement.style.colorScheme = "dark"));
  const picture = await tab.page.screenshot({ encoding: "base64" });
  const contrasts = await tab.page.evaluate(async (encoded) => {
    const bytes = Uint8Array.from(atob(encoded), (letter) => letter.charCodeAt(0));
    const image = await createImageBitmap(new Blob([bytes]));
    const canvas = new OffscreenCanvas(image.width, image.height).getContext("2d");
    canvas?.drawImage(image, 0, 0);
    const light = (x: number, y: number) => {
      const [r, g, b] = canvas?.getImageData(x, y, 1, 1).data ?? [];
      return 0.21 * r + 0.72 * g + 0.07 * b;
    };
    // From the middle of each seat's first Safe place, to between it and the second.
    return [0, 1, 2, 3].map((seat) => {
      const [first, , second] = [...document.querySelectorAll(`.look-${seat} .hole.own`)]
        .map((hole) => hole.getBoundingClientRect())
        .map(({ x, y, width }) => [x + width / 2, y + width / 2]);
      const between = light((first[0] + second[0]) / 2, (first[1] + second[1]) / 2);
      return Math.abs(light(first[0], first[1]) - between);
    });
  }, picture);
  expect(Math.min(...contrasts)).toBeGreaterThan(20);
});
