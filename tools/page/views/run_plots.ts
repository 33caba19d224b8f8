// The charts of one run, or of several laid over each other.

import type { Column, Run } from "../answers";
import { compact, percent } from "../format";
import { gamesAxis, timeAxis } from "../parts/axes";
import type { Line, Plot } from "../parts/chart";
import { type Pen, penOf } from "../parts/pens";

export interface Charted {
  id: string;
  name: string;
  pen: Pen;
  run: Run;
}

export type Across = "seconds" | "games";

interface Metric {
  title: string;
  of: (run: Run) => Line["y"] | undefined;
  /** The same, on games that have not been trained on. */
  fresh?: Column;
}

function metric(title: string, column: Column, fresh?: Column): Metric {
  return { title, of: ({ series }) => series[column], fresh };
}

const learning = [
  metric("Value loss", "value_loss", "fresh_value_loss"),
  metric("Policy loss", "policy_loss", "fresh_policy_loss"),
];
const playing = [
  metric("Policy entropy", "policy_entropy"),
  metric("Moves in a game", "game_length"),
  metric("Games a second", "games_per_second"),
  metric("Simulations a second", "sims_per_second"),
];
const feeding = [
  metric("Positions in each call to the network", "mean_batch"),
  metric("Games in flight on each thread", "games_in_flight"),
];

function plotOf(title: string, across: Across, lines: Line[]): Plot {
  return {
    x: across === "seconds" ? timeAxis : gamesAxis,
    y: { label: title, format: compact },
    lines: lines.filter(({ y }) => y.some((value) => value !== null)),
  };
}

/** One run's opponents share a chart. Several runs get a chart for each measure. */
export function ladderPlots(runs: Charted[], across: Across): Plot[] {
  const isAlone = runs.length === 1;
  const mostBands = 7;
  const rungs = runs.flatMap(({ name, pen, run: { ladder } }) =>
    ladder.map((rung, i) => {
      const hasOtherTerms = ladder.some((each) => each !== rung && each.opponent === rung.opponent);
      const own = { ...penOf(i), label: hasOtherTerms ? rung.title : rung.opponent };
      return { rung, line: isAlone ? own : { ...pen, label: name } };
    }),
  );
  const fixedFirst = rungs.toSorted((a, b) => Number(b.rung.fixed) - Number(a.rung.fixed));
  const charts = Map.groupBy(fixedFirst, ({ rung }) => (isAlone ? "" : rung.measure));
  return [...charts.values()].map((like) => {
    const label = isAlone ? "Score on the ladder" : `Score against ${like[0]?.rung.title ?? ""}`;
    const lines = like.map(({ rung, line }) => ({
      ...line,
      x: rung[across],
      y: rung.score,
      error: like.length > mostBands ? undefined : rung.error,
    }));
    return {
      ...plotOf(label, across, lines),
      y: { label, format: percent, range: [0, 1], mark: runs[0]?.run.even ?? undefined },
      height: 260,
    };
  });
}

export function metricPlots(runs: Charted[], across: Across): Plot[] {
  const names = new Set(runs.flatMap(({ run }) => run.losses.map(({ name }) => name)));
  const own = [...names].map((name): Metric => ({
    title: `Own loss: ${name}`,
    of: ({ losses }) => losses.find((loss) => loss.name === name)?.values,
  }));
  // A network that is asked about one position at a time has nothing to be fed.
  const isBatched = runs.some(({ run }) =>
    feeding.some(({ of }) => of(run)?.some((value) => (value ?? 0) > 1)),
  );
  const linesOf = (of: Metric["of"]): Line[] =>
    runs.map(({ name, pen, run }) => ({
      ...pen,
      label: name,
      x: run.series[across],
      y: of(run) ?? [],
    }));
  const plots = [...learning, ...own, ...playing, ...(isBatched ? feeding : [])].flatMap(
    ({ title, of, fresh }) => {
      const lines = linesOf(of);
      const onNew = fresh ? linesOf(({ series }) => series[fresh]) : [];
      if (runs.length > 1)
        return [plotOf(title, across, lines), plotOf(`${title} on new games`, across, onNew)];
      const second = onNew.map((line) => ({ ...line, ...penOf(1), label: "on new games" }));
      return [plotOf(title, across, [...lines, ...second])];
    },
  );
  return plots.filter(({ lines }) => lines.length > 0);
}
