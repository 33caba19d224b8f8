// Every verdict is the library's, and Runs answers its two questions however many there are.

import { cpSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { expect } from "@playwright/test";
import { linkTo, phone, testInBoth } from "./both_browsers";
import type { Outback } from "./outback";

interface Written {
  sims?: number;
  /** Against greedy, after each thousand games. */
  scores: number[];
  /** More keys for the line of that index. */
  more?: (line: number) => object;
}

function writeRun(outback: Outback, name: string, { sims = 32, scores, more }: Written): void {
  mkdirSync(outback.path(`runs/${name}`));
  writeFileSync(
    outback.path(`runs/${name}/config.toml`),
    `game = "connect4"\n[ladder]\nopponents = ["greedy"]\nsims = ${sims}\n`,
  );
  const lines = scores.map((score, i) => ({
    version: 1,
    seconds: 10 * (i + 1),
    games: 1000 * (i + 1),
    value_loss: 1 - score,
    ladder: [{ opponent: "greedy", score, score_error: 0.05 }],
    ...more?.(i),
  }));
  writeFileSync(
    outback.path(`runs/${name}/metrics.jsonl`),
    lines.map((line) => JSON.stringify(line) + "\n").join(""),
  );
}

const rowOf = (name: string) => `::-p-xpath(//tr[.//b="runs/${name}"])`;

testInBoth("a pairing that went 36 to 4 is clear, as in the terminal", async (tab, outback) => {
  const bots = ["a", "b", "c", "d"].map((name) => `random:name=${name}`);
  const command = ["tournament", "connect4", ...bots, "--games", "40", "--out", "runs/cup"];
  outback.run(...command);
  // Both leaders sweep the rest, which leaves their own ratings far less sure than their gap.
  const path = outback.path("runs/cup/games.jsonl");
  const games = readFileSync(path, "utf8").trim().split("\n");
  const seen = new Map<string, number>();
  const rewritten = games.map((line) => {
    const game = JSON.parse(line);
    const [first, second] = game.sides.toSorted();
    const nth = seen.get(first + second) ?? 0;
    seen.set(first + second, nth + 1);
    const upset = { ab: nth % 10 === 0, cd: nth % 4 < 2 }[`${first}${second}`];
    const result = game.bots.map((bot: string) => Number(bot === (upset ? second : first)));
    return JSON.stringify({ ...game, result, end: "win" }) + "\n";
  });
  writeFileSync(path, rewritten.join(""));
  const { lead, evidence } = outback.run(...command);
  expect(evidence[0].elo_error_in_field + evidence[1].elo_error_in_field).toBeGreaterThan(lead.elo);
  expect(lead.text).toMatch(/^a is rated highest, .* above b. That is clear/);
  await tab.open("tournaments");
  await tab.text(".comparison").toBe(lead.text);
});

testInBoth("runs are compared only on the same terms, in a report too", async (tab, outback) => {
  writeRun(outback, "deep", { sims: 400, scores: [0.9] });
  writeRun(outback, "quick", { scores: [0.6] });
  await tab.open("runs");
  await tab.text(".comparison").toMatch(/^Not compared: runs\/deep, runs\/quick\.[^\n]*$/);
  await tab.text(".charts h2").toContain("Score against greedy, at 400 simulations");

  // Its first score came before its ladder was changed, so that one is like the quick run's.
  const changed = [{ key: "ladder.sims", from: "32", to: "400" }];
  writeRun(outback, "resumed", {
    sims: 400,
    scores: [0.4, 0.88],
    more: (i) => (i ? { changed } : {}),
  });
  const expectVerdicts = async () => {
    await tab.text(".comparison").toMatch(/cannot tell.*at 400 simulations, runs\/deep scores 90/);
    await tab
      .text(".comparison")
      .toMatch(/runs\/quick is stronger than runs\/resumed.* 20.0 ± 7.1/);
    await tab.count(".comparison").toBe(2);
  };
  await expectVerdicts();
  await tab.text(rowOf("resumed")).toContain("Too early to say");
  outback.run("report", "runs", "--out", "report.html");
  await tab.page.goto(pathToFileURL(outback.path("report.html")).href);
  await expectVerdicts();
});

testInBoth("fifty runs are ranked and told apart, each with its trend", async (tab, outback) => {
  for (let i = 0; i < 47; ++i)
    writeRun(outback, `flat-${i}`, { scores: Array(4).fill(0.2 + i / 100) });
  writeRun(outback, "rising", { scores: [0.6, 0.7, 0.8, 0.9] });
  writeRun(outback, "falling", { scores: [0.5, 0.5, 0.3, 0.1] });
  const ladder = (i: number) => [
    { opponent: "greedy", score: 0.8, score_error: 0.05 },
    { opponent: `checkpoint ${500 * (i + 1)}`, score: 0.6, score_error: 0.05 },
  ];
  writeRun(outback, "ahead", { scores: [0, 0, 0, 0], more: (i) => ({ ladder: ladder(i) }) });
  await tab.page.setViewport(phone);
  await tab.open("runs", { hide: "" });
  await tab.text(".run b").toMatch(/^runs\/rising\nruns\/ahead\nruns\/flat-46\n/);
  await tab.text(rowOf("rising")).toContain("90.0% (85.0% to 95.0%)Yes");
  await tab.text(rowOf("ahead")).toContain("Yes");
  await tab.text(rowOf("flat-3")).toContain("No clear gain");
  await tab.text(rowOf("falling")).toContain("Getting weaker");
  await tab.text(".comparison").toContain("runs/rising is stronger than runs/ahead");
  for (const marks of [".swatch", '[aria-label^="Value loss"] tr:not(:first-child) .u-marker']) {
    await tab.count(marks).toBe(50);
    const looks = await tab.page.$$eval(marks, (all) =>
      all.map((each) => getComputedStyle(each).backgroundImage),
    );
    expect(new Set(looks).size).toBe(50);
  }
  expect(await tab.page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(
    phone.width,
  );
});

testInBoth(
  "a run's charts have its own losses, its feeding and no spikes",
  async (tab, outback) => {
    const name = "<b>aux</b>";
    const more = (i: number) => ({
      seconds: [0.05, 10, 10.1, 20][i],
      losses: { [name]: [9, 0.5, 9, 0.25][i], unused: null },
      mean_batch: 48,
      games_in_flight: 64,
    });
    writeRun(outback, "module", { scores: [0.8, 0.85, 0.9, 0.95], more });
    const [{ id }] = await tab.answer("folders");
    expect((await tab.answer(`folders/${id}`)).losses).toEqual([
      { name, values: [null, 0.5, null, 0.25] },
    ]);
    await tab.open("runs");
    await tab
      .text(".charts h2")
      .toBe(
        `Score on the ladder\nValue loss\nOwn loss: ${name}\nPositions in each call to the network\nGames in flight on each thread`,
      );
    await tab.text(".comparison").toContain("since half the games it has gained 12.5");
    // The line of an even score is the only row that is solid grey.
    const hasEvenLine = () =>
      tab.page.$eval("canvas", (canvas) => {
        const { width, height } = canvas;
        const column = canvas.getContext("2d")?.getImageData(width / 2, 0, 1, height).data ?? [];
        return `,${column.join()},`.includes(",136,136,136,255,");
      });
    await tab.count(".chart canvas").toBe(5);
    await expect.poll(hasEvenLine).toBe(true);
  },
);

testInBoth("a study is one entry, and says what is still to come", async (tab, outback) => {
  outback.run(
    ...["study", "connect4", "--vary", "targets.lambda=0.7,1", "--games", "80", "--seeds", "2"],
    ...["--rating-games", "4", "--versus", "greedy", "--out", "runs/study"],
  );
  writeRun(outback, "plain", { scores: [0.5] });
  await tab.open("runs");
  await tab
    .text(".runs td:first-child")
    .toMatch(/^runs\/study a study, with 4 runs\nruns\/plain[^\n]*$/);
  await tab.click(linkTo("runs/study"));
  await tab.count(".run").toBe(4);

  await tab.open("studies");
  await tab
    .text(".arms td:nth-child(5)")
    .toMatch(/^([\d.]+% \(([\d.]+% to [\d.]+%|no interval)\)\n?){2}$/);
  await tab.count(".pending").toBe(0);
  const [first] = (await tab.answer("folders")).filter(
    ({ kind, study }: never) => study && kind === "run",
  );
  const added = outback.path("runs/study/runs/added-seed1");
  cpSync(outback.path(first.name), added, { recursive: true });
  for (const stage of [3, 4]) rmSync(`${added}/checkpoints/stage-${stage}.safetensors`);
  await tab.text(".pending").toMatch(/1 run .* not yet rated[^]*added-seed1 past 25%/);

  // The stages double, so on a linear axis the gaps between them do.
  const svg = readFileSync(outback.path("runs/study/curves.svg"), "utf8");
  const points = /<polyline points="([^"]*)"/.exec(svg)?.[1].split(" ") ?? [];
  const [, b, c, d] = points.map(parseFloat);
  expect((d - c) / (c - b)).toBeCloseTo(2, 1);
});
