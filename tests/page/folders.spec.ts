import { appendFileSync, cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, type Page } from "@playwright/test";
import { type Outback, root, test } from "./outback";

const markup = "<img src=x onerror=alert(1)><!--<script>";
const markupBot = `</script>${markup}`;

function playCup(outback: Outback) {
  const bots = ["greedy", "alphabeta:depth=4", `random:name="${markupBot}"`];
  return outback.run("tournament", "connect4", ...bots, "--games", "30", "--out", "runs/cup");
}

const training = (name: string) => ["train", "connect4", "--out", `runs/${name}`, "--threads", "1"];

async function expectCup(page: Page, { ratings }: { ratings: { name: string; elo: number }[] }) {
  await expect(page.locator(".ratings a")).toHaveText(ratings.map(({ name }) => name));
  await expect(page.locator(".ratings b").first()).toHaveText(`+${Math.round(ratings[0].elo)}`);
  await expect(page.locator(".interval")).toHaveCount(3);
  await page.locator(".crosstable tbody tr").first().getByRole("link").last().click();
  await expect(page.getByText(`Games of alphabeta:depth=4 against ${markupBot}`)).toBeVisible();
  await expect(page.locator(".games tbody")).not.toContainText("greedy");
  await page.locator(".games a").first().click();
}

async function expectReplay(page: Page) {
  const pieces = page.locator(".piece");
  await expect(page.locator(".seats")).toContainText(markupBot);
  await expect(pieces).toHaveCount(4);
  for (const key of ["ArrowRight", "ArrowRight", "ArrowLeft"]) await page.keyboard.press(key);
  await expect(pieces).toHaveCount(5);
  await page.keyboard.press("End");
  await expect(page.getByRole("heading", { level: 1 })).toHaveText(/wins|draw/);
  await page.locator(".u-over").click({ position: { x: 1, y: 20 } });
  await expect(pieces).toHaveCount(4);
  await page.keyboard.press("w");
  await expect(page.locator(".moves [aria-current=true] .flag")).toBeVisible();
  await expect(page.locator("img")).toHaveCount(0);
}

test("a tournament leads to its games, and a game to its analysis", async ({
  page,
  outback,
  url,
}) => {
  const cup = playCup(outback);
  await page.goto(`${url}#/tournaments`);
  await expectCup(page, cup);
  await expectReplay(page);
  // It is at one of the worst moves, so the analysis is of the position before.
  const after = await page.locator(".table").getAttribute("data-position");
  await page.getByRole("main").getByRole("link", { name: "Analyse" }).click();
  await expect(page.getByLabel("Position")).toHaveValue(after?.slice(0, -1) ?? "");
  await page.getByRole("link", { name: "Back to the game" }).click();
  await expect(page.locator(".table")).toHaveAttribute("data-position", after ?? "");
});

test("the page has the terminal's figures, anchor and warning", async ({ page, outback, url }) => {
  const bots = ["connect4", "mcts:sims=20", "greedy"];
  const match = outback.run("match", ...bots, "--games", "100", "--out", "runs/match");
  const cup = outback.run(
    "tournament",
    ...bots,
    "random",
    "--anchor",
    "random",
    "--out",
    "runs/cup",
  );
  outback.run(
    "match",
    "connect4",
    "net:sims=4",
    "net:sims=0",
    "--opening",
    "none",
    "--out",
    "runs/same",
  );
  await page.goto(`${url}#/tournaments`);
  const choose = (label: string) => page.getByRole("combobox").selectOption({ label });

  await choose("runs/match");
  await expect(page.locator(".ratings")).toContainText(`± ${Math.round(match.elo_error)}`);
  await expect(page.getByText(`wins by seat ${match.wins_by_seat.join(" / ")}`)).toBeVisible();

  await choose("runs/cup");
  await expect(page.getByText("relative to random")).toBeVisible();
  const top = page.locator(".ratings tbody tr").first();
  await expect(top).toContainText(`+${Math.round(cup.ratings[0].elo)}`);
  await expect(top).toContainText(`± ${Math.round(cup.evidence[0].elo_error_in_field)}`);

  await choose("runs/same");
  await expect(page.getByText("2 of the 120 games are distinct")).toBeVisible();
  await expect(page.locator(".ratings")).not.toContainText("±");
});

test("runs are watched as they start and grow", async ({ page, outback, url }) => {
  await page.goto(`${url}#/runs`);
  await expect(page.getByText("No runs here yet")).toBeVisible();
  outback.run(...training(markup), "--time", "3s");
  const rows = page.locator(".run");
  const live = rows.filter({ hasText: "runs/live" });
  await expect(rows).toContainText([markup]);
  await expect(page.getByRole("figure", { name: "Score on the ladder" })).toBeVisible();

  outback.start(...training("live"), "--time", "10m", "--set", "storage.metrics_seconds=0.5");
  await expect(live.locator(".live")).toBeVisible();
  await expect(live.getByRole("checkbox")).toBeChecked();
  const games = live.locator("td").nth(3);
  await expect(games).toHaveText(/[1-9]/);
  await expect(games).not.toHaveText(await games.innerText());
  const lengths = page.getByRole("figure", { name: "Moves in a game" });
  await expect(lengths.locator(".u-label")).toHaveText(["Time", `runs/${markup}`, "runs/live"]);

  await live.getByRole("checkbox").uncheck();
  await expect(lengths.locator(".u-label")).toHaveText(["Time", `runs/${markup}`]);
  await page.locator(".games a").first().click();
  await expect(page.locator(".ply")).toContainText("0 /");
});

test("runs say which is stronger, and other games keep to their own charts", async ({
  page,
  outback,
  url,
}) => {
  // Each line of metrics is at [seconds, games], and the last has a ladder round.
  const write = (game: string, name: string, score: number, points: number[][]) => {
    outback.run("train", game, "--out", `runs/${name}`, "--games", "0");
    const lines = points.map(([seconds, games], i) => ({
      version: 1,
      seconds,
      games,
      game_length: 30,
      games_per_second: seconds % 10 === 0 ? 100 : 9000,
      ...(i === points.length - 1 && {
        ladder: [{ opponent: "greedy", score, score_error: 0.05 }],
      }),
    }));
    writeFileSync(
      outback.path(`runs/${name}/metrics.jsonl`),
      lines.map((line) => JSON.stringify(line) + "\n").join(""),
    );
  };
  write("connect4", "long", 0.8, [
    [10, 1000],
    [10.3, 1100],
    [20, 2000],
  ]);
  write("connect4", "short", 0.6, [
    [10, 500],
    [20, 900],
  ]);
  write("jackaroo", "other", 0.9, [[10, 100]]);
  await page.goto(`${url}#/runs?across=games`);
  await expect(page.locator(".runs")).toContainText(
    /connect4, against greedy.*runs\/long.*80.0% \(75.0% to 85.0%\)/,
  );
  await expect(page.locator(".comparison")).toContainText(
    /runs\/long is stronger than runs\/short.*a lead of 20.0 ± 7.1 points/,
  );
  const [{ id }] = await (await fetch(`${url}api/folders`)).json();
  const { series } = await (await fetch(`${url}api/folders/${id}`)).json();
  expect(series.games_per_second).toEqual([100, null, 100]);

  const chart = page
    .getByLabel("Runs of connect4")
    .getByRole("figure", { name: "Moves in a game" });
  await expect(chart.locator(".u-label")).toHaveText(["Games", "runs/long", "runs/short"]);
  const { width } = (await chart.locator(".u-over").boundingBox()) ?? { width: 0 };
  await chart.locator(".u-over").hover({ position: { x: width - 2, y: 20 } });
  await expect(chart.locator(".u-value")).toHaveText([/K/, /\d/, "–"]);
});

test("with three players, a report's cell lists its own games", async ({ page, outback }) => {
  outback.run(
    "tournament",
    "billabong:players=3",
    "greedy",
    "alphabeta:depth=1,name=ab",
    "--games",
    "3",
    "--out",
    "runs/cup",
  );
  outback.run("report", "runs", "--out", "report.html");
  await page.goto(pathToFileURL(outback.path("report.html")).href);
  const row = page.locator(".crosstable tbody tr").filter({ hasText: "greedy" });
  await row.getByRole("link").click();
  await expect(page.getByText("Games of greedy alone among copies of ab")).toBeVisible();
  await expect(page.locator(".games tbody td:nth-child(2)")).toHaveText([
    "greedy · ab · ab",
    "ab · greedy · ab",
    "ab · ab · greedy",
  ]);
});

test("a damaged line of metrics is counted, and the rest are shown", async ({
  page,
  outback,
  url,
}) => {
  outback.run(...training("a"), "--games", "50");
  const path = outback.path("runs/a/metrics.jsonl");
  appendFileSync(path, "{\n" + readFileSync(path, "utf8") + '{"half a li');
  await page.goto(`${url}#/runs`);
  await expect(page.getByRole("alert")).toContainText("1 line of its metrics");
  await expect(page.locator(".run td").nth(3)).toHaveText("50");
});

test("a forfeit is replayed, and a damaged record is left out", async ({ page, outback, url }) => {
  const crasher = `ugi:cmd=python3 "${join(root, "tests/support/mock_engine.py")}" crash`;
  outback.run("match", "connect4", "greedy", crasher, "--games", "2", "--out", "runs/match");
  appendFileSync(outback.path("runs/match/games.jsonl"), "{}\n");
  await page.goto(`${url}#/tournaments`);
  await expect(page.getByRole("alert")).toContainText("leave out 1 line");
  await expect(page.locator(".games tbody tr")).toContainText(["crash", "crash"]);
  await page.locator(".games a").first().click();
  await page.getByRole("button", { name: "Last" }).click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Yellow forfeits");
  await expect(page.getByRole("alert")).toContainText("the mock has crashed");
});

test("a folder that is made again shows its new games", async ({ page, outback, url }) => {
  await page.goto(`${url}#/runs`);
  for (const bot of ["greedy", "random"]) {
    outback.run("selfplay", "connect4", "--bot", bot, "--games", "2", "--out", bot);
    cpSync(outback.path(bot), outback.path("runs/data"), { recursive: true });
    await expect(page.locator(".games tbody tr")).toContainText([bot, bot]);
  }
});

test("a study shows the terminal's table, and saves its figure", async ({ page, outback, url }) => {
  const { arms } = outback.run(
    ...["study", "connect4", "--vary", `seats.against="","random:name=<b>&"`, "--games", "80"],
    ...["--seeds", "2", "--rating-games", "40", "--out", "runs/study"],
  );
  outback.run("report", "runs/study", "--out", "report.html", "--games", "1");
  for (const address of [`${url}#/studies`, pathToFileURL(outback.path("report.html")).href]) {
    await page.goto(address);
    const last = page.locator(".arms tbody tr").last();
    await expect(last).toContainText(arms[1].name);
    await expect(last).toContainText(`± ${Math.round(arms[1].elo_error).toLocaleString("en")}`);
    await expect(page.getByRole("figure").locator("canvas")).toBeVisible();
    const saved = page.waitForEvent("download");
    await page.getByRole("link", { name: "Save as SVG" }).click();
    const svg = readFileSync(await (await saved).path(), "utf8");
    expect(svg).toBe(readFileSync(outback.path("runs/study/curves.svg"), "utf8"));
    expect(svg).not.toContain("<b>");
    await page.getByRole("link", { name: "Runs" }).click();
    await page.getByRole("link", { name: "runs/study" }).click();
    await expect(page.locator(".runs")).toContainText("base-seed2");
  }
});

test("a report shows the same from one file, offline", async ({ page, context, outback }) => {
  const cup = playCup(outback);
  outback.run(...training(markup), "--games", "200");
  expect(outback.run("report", "runs", "--out", "report.html").folders).toBe(2);

  const requests: string[] = [];
  page.on("request", (request) => requests.push(request.url()));
  await context.setOffline(true);
  const address = pathToFileURL(outback.path("report.html")).href;
  await page.goto(address);
  await expect(page.getByRole("navigation").getByRole("link")).toHaveText(["Runs", "Tournaments"]);
  await expect(page.locator(".runs b")).toHaveText(`runs/${markup}`);
  await expect(page.getByRole("figure", { name: "Value loss" }).locator("canvas")).toBeVisible();
  await page.getByRole("link", { name: "Tournaments" }).click();
  await expectCup(page, cup);
  await expectReplay(page);
  expect(requests).toEqual([address]);
});
