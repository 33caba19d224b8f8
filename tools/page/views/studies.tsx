import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import type { Folder, Study } from "../answers";
import type { Answer } from "../ask";
import { counted, percent, plusOrMinus, signedWhole } from "../format";
import { gamesAxis, timeAxis } from "../parts/axes";
import { Chart, type Plot } from "../parts/chart";
import { FolderHeading, newest, NoFolders, useChosenFolder } from "../parts/folders";
import { Panel, Problem } from "../parts/panel";
import { penOf } from "../parts/pens";
import { link } from "../route";

function Arms({ study: { arms } }: { study: Study }): JSX.Element {
  return (
    <Panel title="Arms">
      <div class="scroll" tabindex={0}>
        <table class="arms">
          <thead>
            <tr>
              <th class="text">Arm</th>
              <th>Elo</th>
              <th>95%</th>
              <th class="text">Verdict</th>
              {arms[0]?.versus.map(({ bot }) => (
                <th key={bot}>Against {bot}</th>
              ))}
              <th class="text">Each seed</th>
            </tr>
          </thead>
          <tbody>
            {arms.map((arm, i) => (
              <tr key={arm.name}>
                <td class="text">{arm.name}</td>
                <td>
                  <b>{signedWhole(arm.elo)}</b>
                </td>
                <td class="faint">{plusOrMinus(arm.elo_error)}</td>
                <td class="text">{i === 0 ? "baseline" : (arm.verdict ?? "none")}</td>
                {arm.versus.map(({ bot, text }) => (
                  <td key={bot}>{text}</td>
                ))}
                <td class="text faint">{arm.runs.map(({ elo }) => signedWhole(elo)).join(" ")}</td>
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      <small>
        Elo is from the first arm. Intervals cover seeds as well as games, and verdicts allow for
        the number of arms.
      </small>
    </Panel>
  );
}

function curvesOf({ arms, budget }: Study): Plot {
  const lines = arms.map(({ name, curve }, i) => ({
    label: name,
    ...penOf(i),
    x: curve.map((point) => point[budget]),
    y: curve.map(({ elo }) => elo),
    error: curve.map(({ elo_error: error }) => error),
  }));
  const y = { label: "Learning curves", format: signedWhole, mark: 0 };
  return { x: budget === "games" ? gamesAxis : timeAxis, y, lines, height: 320 };
}

function Curves({ study }: { study: Study }): JSX.Element {
  const plot = useMemo(() => curvesOf(study), [study]);
  return (
    <Panel title={plot.y.label}>
      <Chart plot={plot} />
      <small>
        Each arm's mean Elo, with its 95% band across seeds.{" "}
        {study.svg !== undefined && (
          <a href={`data:image/svg+xml,${encodeURIComponent(study.svg)}`} download="curves.svg">
            Save as SVG
          </a>
        )}
      </small>
    </Panel>
  );
}

function Pending({ study: { arms, pending } }: { study: Study }): JSX.Element {
  const training = pending.filter(({ trained }) => trained < 1);
  return (
    <Panel title="Still to come">
      <p class="pending">
        {counted(pending.length, "run")} begun and not yet rated
        {arms.length > 0 && ", which the figures below leave out"}.{" "}
        {training.length < pending.length &&
          `Training is over for ${pending.length - training.length}.`}
      </p>
      <ul class="pending">
        {training.map(({ name, trained }) => (
          <li key={name}>
            {name}{" "}
            <small>{trained > 0 ? `past ${percent(trained)} of its training` : "begun"}</small>
          </li>
        ))}
      </ul>
      <small>
        Results come when every run has been trained and rated. If the study has stopped, repeat its
        command to go on.
      </small>
    </Panel>
  );
}

function Chosen(props: { all: Folder[]; folders: Folder[]; query: URLSearchParams }): JSX.Element {
  const { all, folders, query } = props;
  const { id, summary: study, error } = useChosenFolder<Study>(folders, query);
  const parts = all.filter((folder) => folder.study?.id === id);
  const games = newest(parts).find(({ kind }) => kind === "tournament");
  const rated = study && study.arms.length > 0;
  return (
    <div class="sheet">
      <Panel>
        <FolderHeading view="studies" label="Study" {...{ folders, id }} />
        <Problem error={error} />
        {study && !rated && study.pending.length === 0 && (
          <p>Its results will appear once its runs are trained and rated.</p>
        )}
        {rated && (
          <p class="faint">
            {study.game} · {counted(study.arms[0]?.seeds ?? 0, "seed")} · rated as {study.bot} in{" "}
            {counted(study.rating_games, "game")}
            {study.correct_luck && " · the luck of the deals is taken out"}
          </p>
        )}
        <Problem error={study?.warning ?? undefined} />
        <p>
          {parts.length > 0 && <a href={link("runs", { study: id })}>Its training</a>}
          {games && [" · ", <a href={link("tournaments", { id: games.id })}>Its games</a>]}
        </p>
      </Panel>
      {study && study.pending.length > 0 && <Pending study={study} />}
      {rated && <Arms study={study} />}
      {rated && <Curves study={study} />}
    </div>
  );
}

export function Studies(props: { folders: Answer<Folder[]>; query: URLSearchParams }): JSX.Element {
  const folders = props.folders.value?.filter(({ kind }) => kind === "study");
  if (!folders) return <Problem error={props.folders.error} />;
  if (folders.length > 0)
    return <Chosen all={props.folders.value ?? []} folders={folders} query={props.query} />;
  return (
    <NoFolders
      kinds="studies"
      command="outback study connect4 --vary targets.lambda=0.7,1 --games 10000 --out runs/lambda"
    />
  );
}
