import type { JSX } from "preact";
import { useLayoutEffect, useMemo } from "preact/hooks";
import type { Comparison, Folder, Run } from "../answers";
import { type Answer, isReport, pollMs, useAnswer, useAnswers } from "../ask";
import { counted } from "../format";
import { Chart, type Plot } from "../parts/chart";
import { Select } from "../parts/fields";
import { newest, NoFolders } from "../parts/folders";
import { GameList } from "../parts/game_list";
import { Panel, Problem } from "../parts/panel";
import { penOf } from "../parts/pens";
import { amend, change, link } from "../route";
import { type Across, type Charted, ladderPlots, metricPlots } from "./run_plots";
import { RunTable, trends } from "./run_table";

/** The server's verdict on the two runs that did best by one measure. */
function BestTwo({ measure, ids }: { measure: string; ids: string[] }): JSX.Element {
  const path = `folders/${ids.slice(0, 2).toSorted().join("/versus/")}`;
  const { value, stale } = useAnswer<Comparison[]>({ path }, pollMs);
  const text = stale ? undefined : value?.find((each) => each.measure === measure)?.text;
  return <p class="comparison">{text}</p>;
}

function Verdicts({ runs }: { runs: Charted[] }): JSX.Element {
  const scores = runs.flatMap(({ id, run }) =>
    run.ladder
      .filter(({ fixed }) => fixed)
      .map(({ measure, score }) => ({ id, measure, score: score.at(-1) ?? 0 })),
  );
  const best = scores.toSorted((a, b) => b.score - a.score);
  const shared = [...Map.groupBy(best, ({ measure }) => measure)].filter(
    ([, { length }]) => length > 1,
  );
  const isAlone = (id: string): boolean =>
    !shared.some(([, like]) => like.some((each) => each.id === id));
  const scored = runs.filter(({ run }) => run.standing);
  const unlike = scored.length > 1 ? scored.filter(({ id }) => isAlone(id)) : [];
  const [only, other] = runs;
  return (
    <>
      {shared.map(([measure, like]) => (
        <BestTwo key={measure} measure={measure} ids={like.map(({ id }) => id)} />
      ))}
      {unlike.length > 0 && (
        <p class="comparison">
          Not compared: {unlike.map(({ name }) => name).join(", ")}. No other ticked run met the
          same opponent on the same terms, so only a match could say which is stronger.
        </p>
      )}
      {!other && only?.run.trend && (
        <p class="comparison">
          Is {only.name} still improving? {trends[only.run.trend.verdict]}: {only.run.trend.text}.
        </p>
      )}
    </>
  );
}

function Charts({ plots }: { plots: Plot[] }): JSX.Element {
  return (
    <div class="charts">
      {plots.map((plot, i) => (
        <Panel key={`${i} ${plot.y.label}`} title={plot.y.label}>
          <Chart plot={plot} />
        </Panel>
      ))}
    </div>
  );
}

function Remarks({ name, answer }: { name: string; answer?: Answer<Run> }): JSX.Element {
  const damaged = answer?.value?.damaged;
  const remarks = [
    answer?.error,
    answer?.value?.warning,
    damaged && `${counted(damaged, "line")} of its metrics could not be read`,
  ];
  return (
    <>{remarks.map((remark) => (remark ? <Problem error={`run ${name}: ${remark}`} /> : null))}</>
  );
}

/** The charts of runs that are all of one game. */
function Curves(props: { game: string; runs: Charted[]; across: Across }): JSX.Element {
  const { game, runs, across } = props;
  const [ladders, metrics] = useMemo(
    () => [ladderPlots(runs, across), metricPlots(runs, across)],
    [runs, across],
  );
  return (
    <section class="sheet" aria-label={`Runs of ${game}`}>
      <h2>{game}</h2>
      <Verdicts runs={runs} />
      {ladders.length > 0 && <Charts plots={ladders} />}
      <Charts plots={metrics} />
    </section>
  );
}

function Chosen(props: { runs: Folder[]; folded: Folder[]; query: URLSearchParams }): JSX.Element {
  const { runs, folded, query } = props;
  const study = runs[0]?.study;
  // Until some are chosen: the newest few, and any that start later. The address hides the rest.
  const isSettled = query.has("show") || query.has("hide");
  const older = isSettled
    ? query.getAll("hide")
    : newest(runs)
        .slice(isReport ? 7 : 3)
        .map(({ id }) => id);
  useLayoutEffect(() => {
    if (!isSettled) amend({ hide: older.length > 0 ? older : "" });
  });
  const usual = runs.map(({ id }) => id).filter((id) => !older.includes(id));
  const wanted = query.has("show") ? query.getAll("show") : usual;
  const across: Across = query.get("across") === "games" ? "games" : "seconds";
  const shown = runs.filter(({ id }) => wanted.includes(id));
  const asked = useAnswers<Run>(
    shown.map(({ id }) => ({ path: `folders/${id}` })),
    pollMs,
  );
  const answers = asked.stale ? undefined : asked.answers;
  const names = JSON.stringify(shown.map(({ id, name }) => [id, name]));
  const byGame = useMemo(() => {
    const charted = (JSON.parse(names) as [string, string][]).flatMap(([id, name], i) => {
      const run = answers?.[i]?.value;
      return run ? [{ id, name, pen: penOf(i), run }] : [];
    });
    return [...Map.groupBy(charted, ({ run }) => run.game ?? "")];
  }, [names, answers]);

  const source = shown.find(({ id }) => id === query.get("games")) ?? shown[0];
  const show = (ids: string[], axis = across): void => {
    change({ show: ids.length > 0 ? ids : "", hide: null, across: axis });
  };

  return (
    <div class="sheet">
      <Panel>
        <div class="row">
          <h1 class="grow">{study ? `Runs of ${study.name}` : "Runs"}</h1>
          {query.has("study") && <a href={link("runs")}>All runs</a>}
          <Select
            label="Horizontal axis"
            value={across}
            options={[
              ["By time", "seconds"],
              ["By games", "games"],
            ]}
            onChange={(axis) => {
              show(wanted, axis as Across);
            }}
          />
        </div>
        <RunTable {...{ runs, folded, shown }} onShow={show} />
        {shown.map(({ id, name }, i) => (
          <Remarks key={id} name={name} answer={answers?.[i]} />
        ))}
        <small>
          A run is improving if it is clearly stronger than at half its games. Ranges, bands and
          bars are 95% intervals, and the grey line is an even score. Drag across a chart to zoom.
        </small>
      </Panel>
      {byGame.map(([game, own]) => (
        <Curves key={game} {...{ game, across }} runs={own} />
      ))}
      {source && (
        <Panel title="Games against itself">
          {shown.length > 1 && (
            <Select
              label="Whose games"
              value={source.id}
              options={shown.map(({ name, id }) => [name, id])}
              onChange={(games) => {
                amend({ games, skip: null });
              }}
            />
          )}
          <GameList key={source.id} folder={source.id} query={query} />
        </Panel>
      )}
    </div>
  );
}

export function Runs(props: { folders: Answer<Folder[]>; query: URLSearchParams }): JSX.Element {
  const { folders, query } = props;
  const all = folders.value?.filter(({ kind }) => kind === "run");
  if (!all) return <Problem error={folders.error} />;
  if (all.length === 0)
    return <NoFolders kinds="runs" command="outback train billabong --out runs/first --time 2m" />;
  const study = query.get("study");
  const runs = all.filter((run) => (run.study?.id ?? null) === study);
  const folded = study === null ? all.filter((run) => run.study) : [];
  return <Chosen {...{ runs, folded, query }} />;
}
